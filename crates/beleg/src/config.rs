//! Finding the project, and reading `beleg.yaml` and the environment.

use std::{
    collections::BTreeMap,
    env, fs, io,
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result, text::decode, yaml};
use jiff::Timestamp;
use serde::Deserialize;
use wiki::Project;

use crate::pdf_worker;

const CONFIG_FILE: &str = "beleg.yaml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    compile: Option<wiki::Settings>,
    /// By model. There is no key for a model or its URL: a project's files must not spend or redirect a key.
    prices: Option<BTreeMap<String, model::Price>>,
}

pub(crate) struct Workspace {
    /// What paths on the command line start from.
    start: PathBuf,
    pub(crate) project: Project,
    pub(crate) prices: BTreeMap<String, model::Price>,
}

impl Workspace {
    pub(crate) fn open(directory: Option<&Path>) -> Result<Self> {
        let directory = directory.unwrap_or(Path::new("."));
        let start = fs::read_dir(directory).and_then(|_| directory.canonicalize());
        let start = start.map_err(|cause| Diagnostic::io("enter", directory.display(), &cause))?;
        let root = find_root(&start).to_owned();
        let config = read_config(&root).map_err(|error| error.in_file(CONFIG_FILE))?;

        let program =
            env::current_exe().map_err(|cause| Diagnostic::io("find", "the beleg program", &cause))?;
        let built = fs::metadata(&program).and_then(|file| Ok((file.len(), file.modified()?))).ok();
        let build = format!("{} {built:?}", env!("CARGO_PKG_VERSION"));
        Ok(Self {
            start,
            prices: config.prices.unwrap_or_default(),
            project: Project::new(
                root,
                config.compile.unwrap_or_default(),
                pdf_worker::reader(program),
                build,
            )?,
        })
    }

    pub(crate) fn absolute(&self, path: &Path) -> PathBuf {
        self.start.join(path)
    }

    /// A path from the command line, as seen from the project's root.
    pub(crate) fn relative(&self, path: &Path) -> String {
        self.project.relative(&self.absolute(path))
    }

    /// A page's name from the command line. If it is a file's path, it is made to start at the root.
    pub(crate) fn page_name(&self, name: &str) -> String {
        let path = self.absolute(Path::new(name));
        if path.is_file()
            && path.canonicalize().is_ok_and(|real| real.starts_with(self.project.wiki_folder()))
        {
            self.project.relative(&path)
        } else {
            name.to_owned()
        }
    }
}

/// The nearest folder with a `beleg.yaml` or a wiki, within the repository; else the start itself.
fn find_root(start: &Path) -> &Path {
    for folder in start.ancestors() {
        if folder.join(CONFIG_FILE).exists() || Project::has_default_wiki(folder) {
            return folder;
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    start
}

fn read_config(root: &Path) -> Result<Config> {
    match fs::read(root.join(CONFIG_FILE)) {
        Ok(bytes) => yaml::parse(&decode(&bytes)?),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Config::default()),
        Err(cause) => Err(Diagnostic::io("read", CONFIG_FILE, &cause)),
    }
}

/// `SOURCE_DATE_EPOCH`, or else the clock.
#[expect(clippy::disallowed_methods, reason = "this is the one place that reads the clock")]
pub(crate) fn now() -> Result<Timestamp> {
    let Some(epoch) = env::var_os("SOURCE_DATE_EPOCH").filter(|epoch| !epoch.is_empty()) else {
        return Ok(Timestamp::now());
    };
    let seconds =
        epoch.to_str().and_then(|epoch| epoch.trim().parse::<i64>().ok()).filter(|seconds| *seconds >= 0);
    seconds.and_then(|seconds| Timestamp::from_second(seconds).ok()).ok_or_else(|| {
        Diagnostic::error("invalid-setting", "SOURCE_DATE_EPOCH is not a number of seconds since 1970")
            .with_hint("unset it, or set it to the output of `git log -1 --format=%ct`")
    })
}
