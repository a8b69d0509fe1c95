//! Finding the project, and reading `beleg.yaml` and the environment.

use std::{
    collections::BTreeMap,
    env, fs, io,
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result, text::decode, yaml};
use guard::{CONFIG_FILE, Setup, ThisMachine, written};
use jiff::Timestamp;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Deserialize;
use wiki::Project;

use crate::pdf_worker;

/// The configuration of beleg.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Config {
    compile: Option<wiki::Settings>,
    /// By model. There is no key for a model or its URL: a project's files must not spend or redirect a key.
    prices: Option<BTreeMap<String, model::Price>>,
    /// Built-in contracts.
    #[schemars(with = "Option<Vec<String>>", extend("items" = {"enum": ["safety", "secrets", "socratic"]}))]
    profiles: Option<Vec<written::Spanned<String>>>,
    contracts: Option<Vec<written::Contract>>,
    settings: Option<written::Settings>,
    /// Of this file's format.
    #[serde(rename = "version")]
    #[schemars(with = "Option<serde_json::Value>", extend("enum" = [1, "1"]))]
    _version: Option<Version>,
}

#[derive(Deserialize)]
enum Version {
    #[serde(rename = "1")]
    First,
}

pub(crate) struct Workspace {
    /// What paths on the command line start from.
    start: PathBuf,
    pub(crate) project: Project,
    pub(crate) prices: BTreeMap<String, model::Price>,
}

impl Workspace {
    pub(crate) fn open(directory: Option<&Path>) -> Result<Self> {
        let start = start_folder(directory)?;
        let root = find_root(&start).to_owned();
        let config = read_config(&root).map_err(|error| error.in_file(CONFIG_FILE))?;

        let (program, build) = this_program()?;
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
            && path
                .canonicalize()
                .is_ok_and(|real| real.starts_with(self.project.wiki_folder()))
        {
            self.project.relative(&path)
        } else {
            name.to_owned()
        }
    }
}

/// For editors, which know draft 7 best.
pub(crate) fn schema() -> serde_json::Value {
    SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<Config>()
        .to_value()
}

pub(crate) fn guard_setup(directory: Option<&Path>) -> Result<Setup<'static>> {
    let real = |folder: PathBuf| folder.canonicalize().unwrap_or(folder);
    let home = real(
        env::home_dir()
            .filter(|home| home.is_absolute())
            .unwrap_or_else(|| "/".into()),
    );
    let state = env::var_os("XDG_STATE_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute());
    let (program, build) = this_program()?;
    Ok(Setup {
        start: start_folder(directory)?,
        user_state: state
            .unwrap_or_else(|| home.join(".local/state"))
            .join("beleg"),
        home,
        program,
        build,
        machine: &ThisMachine {
            page_name: sources::slug::slug,
        },
        read_config: |text| {
            let Config {
                compile,
                profiles,
                contracts,
                settings,
                ..
            } = yaml::parse(text)?;
            let wiki = compile.unwrap_or_default().output;
            Ok(written::Config {
                profiles,
                contracts,
                settings: settings.unwrap_or_default(),
                wiki,
            })
        },
    })
}

fn start_folder(directory: Option<&Path>) -> Result<PathBuf> {
    let Some(directory) = directory else {
        return env::current_dir().map_err(|cause| Diagnostic::io("enter", ".", &cause));
    };
    let start = fs::read_dir(directory).and_then(|_| directory.canonicalize());
    start.map_err(|cause| Diagnostic::io("enter", directory.display(), &cause))
}

/// The program's path, and a text that differs between its builds.
fn this_program() -> Result<(PathBuf, String)> {
    let program =
        env::current_exe().map_err(|cause| Diagnostic::io("find", "the beleg program", &cause))?;
    let built = fs::metadata(&program)
        .and_then(|file| Ok((file.len(), file.modified()?)))
        .ok();
    Ok((program, format!("{} {built:?}", env!("CARGO_PKG_VERSION"))))
}

/// The nearest folder with a `beleg.yaml` or a wiki, within the repository; else the start itself.
pub(crate) fn find_root(start: &Path) -> &Path {
    for folder in start.ancestors() {
        if folder.join(CONFIG_FILE).exists() || project::root::has_default_wiki(folder) {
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

#[expect(
    clippy::disallowed_methods,
    reason = "this is the one place that reads the date"
)]
pub(crate) fn clock() -> Timestamp {
    Timestamp::now()
}

/// `SOURCE_DATE_EPOCH`, or else the clock.
pub(crate) fn now() -> Result<Timestamp> {
    let Some(epoch) = env::var_os("SOURCE_DATE_EPOCH").filter(|epoch| !epoch.is_empty()) else {
        return Ok(clock());
    };
    let seconds = epoch
        .to_str()
        .and_then(|epoch| epoch.trim().parse::<i64>().ok())
        .filter(|seconds| *seconds >= 0);
    seconds
        .and_then(|seconds| Timestamp::from_second(seconds).ok())
        .ok_or_else(|| {
            Diagnostic::error(
                "invalid-setting",
                "SOURCE_DATE_EPOCH is not a number of seconds since 1970",
            )
            .with_hint("unset it, or set it to the output of `git log -1 --format=%ct`")
        })
}
