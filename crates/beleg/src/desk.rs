//! What an investigation needs of the other two jobs and of this machine.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use case::{Cases, Folder, Hint, Repository, Sandbox};
use diagnostic::{Diagnostic, Result};
use guard::{Guard, Use};
use serde::{Deserialize, Serialize};

use crate::config::{self, Workspace};

/// The hidden command that supervises a `--repro` command.
pub(crate) const SUPERVISOR: &str = "internal-supervise";
const CHOICES: &str = "local.json";
const WIKI_PAGES: usize = 3;
const QUERY_BYTES: usize = 2_000;

pub(crate) struct Desk {
    pub(crate) workspace: Workspace,
    pub(crate) repository: Repository,
    pub(crate) cases: Cases,
    start: PathBuf,
    home: PathBuf,
    program: PathBuf,
    forbids: Arc<Forbids>,
}

type Forbids = dyn Fn(Use, &Path) -> bool + Send + Sync;

/// What the user chose for a case on this machine. It is never exported, and never names a URL.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Choices {
    /// Choices that came with a copied or committed folder do not count.
    root: String,
    pub(crate) model: String,
    pub(crate) had_own_url: bool,
    pub(crate) trusts_command: bool,
    pub(crate) readable: Vec<PathBuf>,
}

impl Desk {
    pub(crate) fn open(directory: Option<&Path>) -> Result<Self> {
        let setup = config::guard_setup(directory)?;
        let guard = Guard::new(&setup);
        let wikis_root = config::find_root(&setup.start);
        let root = if guard.root.starts_with(wikis_root) {
            wikis_root.to_owned()
        } else {
            guard.root.clone()
        };

        let (policy, contracts_root, home) =
            (guard.policy()?, guard.root.clone(), setup.home.clone());
        let forbids: Arc<Forbids> =
            Arc::new(move |kind, path| policy.forbids(kind, path, &contracts_root, &home));
        let protection = |kind| -> case::Protection {
            let (forbids, root) = (forbids.clone(), root.clone());
            Box::new(move |path| forbids(kind, &root.join(path)))
        };
        Ok(Self {
            workspace: Workspace::open(Some(&root))?,
            repository: Repository::open(&root, protection(Use::Read))?
                .with_read_only(protection(Use::Write))
                .with_generated(|folder| wiki::is_wiki(folder) || site::is_site(folder)),
            cases: Cases::new(&root, setup.build.clone()),
            start: setup.start.clone(),
            home: setup.home.clone(),
            program: setup.program.clone(),
            forbids,
        })
    }

    /// A path from the command line.
    pub(crate) fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        self.start.join(path)
    }

    /// The wiki's best pages for a report. A project may have no wiki.
    pub(crate) fn pages_about(&self, report: &str, progress: &dyn wiki::Progress) -> Vec<Hint> {
        let query = &report[..report.floor_char_boundary(QUERY_BYTES)];
        let hits = wiki::search::search(&self.workspace.project, query, WIKI_PAGES, progress)
            .unwrap_or_default();
        hits.into_iter()
            .filter(|hit| !self.hides_any([&hit.source.clone().into()]))
            .filter_map(|hit| {
                Some(Hint {
                    text: self.repository.text(&hit.page)?,
                    origin: hit.page,
                })
            })
            .collect()
    }

    /// Whether a contract keeps tools from reading one of these paths, which start at the root.
    pub(crate) fn hides_any<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a serde_json::Value>,
    ) -> bool {
        let mut paths = paths.into_iter().filter_map(serde_json::Value::as_str);
        paths.any(|path| (self.forbids)(Use::Read, &self.repository.root().join(path)))
    }

    pub(crate) fn choices(&self, folder: &Folder) -> Result<Choices> {
        Ok(folder
            .note::<Choices>(CHOICES)?
            .filter(|choices| choices.root == self.root_name())
            .unwrap_or_default())
    }

    pub(crate) fn keep_choices(&self, folder: &Folder, choices: Choices) -> Result<()> {
        folder.save_note(
            CHOICES,
            &Choices {
                root: self.root_name(),
                ..choices
            },
        )
    }

    pub(crate) fn readable(&self, path: &Path) -> Result<PathBuf> {
        fs::canonicalize(self.absolute(path))
            .map_err(|cause| Diagnostic::io("find", path.display(), &cause))
    }

    /// `is_off` is never stored, so that no file and no later caller can inherit it.
    pub(crate) fn sandbox(&self, choices: &Choices, is_off: bool) -> Sandbox {
        let forbids = self.forbids.clone();
        let texts = env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        Sandbox {
            supervisor: (self.program.clone(), SUPERVISOR),
            variables: texts.collect(),
            home: self.home.clone(),
            readable: choices.readable.clone(),
            trusts_command: choices.trusts_command,
            is_off,
            is_protected: Box::new(move |path| forbids(Use::Read, path)),
        }
    }

    fn root_name(&self) -> String {
        self.repository.root().display().to_string()
    }
}
