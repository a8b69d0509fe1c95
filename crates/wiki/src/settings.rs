//! Where a project keeps its sources and its wiki, and what the program around this crate supplies.

use std::path::{Path, PathBuf};

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use crate::paths;
use project::{Cache, FileLock, LockKind, local};
use sources::format::pdf::PdfReader;

/// The folder that a compile reads if none is named.
pub(crate) const DEFAULT_SOURCES: &str = "raw";

/// The file in `.beleg` whose lock keeps two runs apart.
const RUN_LOCK: &str = "compile.lock";

/// The `compile` section of `beleg.yaml`.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Compile")]
pub struct Settings {
    /// Folders and files to compile, beside those that the wiki remembers.
    pub sources: Vec<String>,
    /// Patterns of files to skip, written as in `.gitignore`.
    pub exclude: Vec<String>,
    /// The wiki's folder.
    pub output: String,
    /// Whether to append discovered terms to `terms.yaml`.
    pub discover: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sources: Vec::new(),
            exclude: Vec::new(),
            output: project::root::DEFAULT_WIKI_FOLDER.to_owned(),
            discover: true,
        }
    }
}

#[derive(Debug)]
pub struct Project {
    pub(crate) root: PathBuf,
    /// With all its paths relative to the root.
    pub(crate) settings: Settings,
    pub(crate) pdf: PdfReader,
    build: String,
}

impl Project {
    /// `root` is absolute and has no symbolic links. `build` tells this program from any other
    /// build of it, whose caches are not trusted.
    pub fn new(
        root: PathBuf,
        mut settings: Settings,
        pdf: PdfReader,
        build: String,
    ) -> Result<Self> {
        let from_root = |path: &str| relative_to(&root, &root.join(path.replace('\\', "/")));
        settings.sources = settings
            .sources
            .iter()
            .map(|path| from_root(path))
            .collect();
        settings.output = from_root(&settings.output);
        if settings.output.is_empty() || !paths::is_within(&settings.output, "") {
            return Err(Diagnostic::error(
                "invalid-setting",
                "`compile.output` must be a folder inside the project",
            )
            .in_file("beleg.yaml")
            .with_hint("remove the key to use `wiki`"));
        }
        Ok(Self {
            root,
            settings,
            pdf,
            build,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn wiki_folder(&self) -> PathBuf {
        self.root.join(&self.settings.output)
    }

    /// Where models' answers are kept. It ignores itself in git once anything has been compiled.
    pub fn answers_folder(&self) -> PathBuf {
        self.root.join(local::FOLDER).join("answers")
    }

    /// An absolute path as seen from the root.
    pub fn relative(&self, path: &Path) -> String {
        relative_to(&self.root, path)
    }

    /// A file of the wiki as seen from the root.
    pub(crate) fn in_wiki(&self, file: &str) -> String {
        format!("{}/{file}", self.settings.output)
    }

    pub(crate) fn cache(&self, is_writable: bool) -> Cache {
        let cache = Cache::new(&self.root, &self.build);
        if is_writable {
            cache
        } else {
            cache.read_only()
        }
    }

    /// Waits until no other run writes the wiki, and keeps writers out until the result is dropped.
    /// A reader gets no lock where nothing was ever compiled, so that it leaves no file behind.
    pub fn lock(&self, kind: LockKind, progress: &dyn Progress) -> Result<Option<FileLock>> {
        let name = format!("{}/{RUN_LOCK}", local::FOLDER);
        let path = self.root.join(&name);
        let failed = |cause| Diagnostic::io("lock", &name, &cause);
        if kind == LockKind::Exclusive {
            local::create(&self.root).map_err(failed)?;
        } else if !path.exists() {
            return Ok(None);
        }
        if let Some(lock) = FileLock::try_acquire(&path, kind).map_err(failed)? {
            return Ok(Some(lock));
        }
        progress.waiting();
        FileLock::acquire(&path, kind).map(Some).map_err(failed)
    }
}

/// Keeps a symbolic link inside the project as it was named, and sees through one that leads into it.
fn relative_to(root: &Path, path: &Path) -> String {
    let named = paths::join("", &paths::relative(root, path));
    let real = || Some(paths::relative(root, &path.canonicalize().ok()?));
    if paths::is_within(&named, "") {
        named
    } else {
        real().unwrap_or(named)
    }
}

/// Hears how far a long job has come.
pub trait Progress: Sync {
    fn start(&self, _stage: &str, _steps: usize) {}
    fn advance(&self) {}
    /// Another run holds the wiki, and this one waits for it.
    fn waiting(&self) {}
}
