//! Connects investigations to the guard's contracts, to the wiki and to this machine.

use std::{
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use case::{Cases, Hint, LocalChoices, Protection, Repository, Sandbox, Supervisor, WikiHit};
use diagnostic::Result;
use guard::{Guard, Use};

use crate::config::{self, Workspace};

/// The hidden command that supervises a `--repro` command.
pub(crate) const SUPERVISOR: &str = "internal-supervise";

/// Everything that the commands for cases need.
pub(crate) struct CaseContext {
    pub(crate) workspace: Workspace,
    pub(crate) repository: Repository,
    pub(crate) cases: Cases,
    /// The folder from which paths on the command line start.
    start: PathBuf,
    home: PathBuf,
    program: PathBuf,
    forbids: Forbids,
}

/// Says whether a contract forbids this use of an absolute path.
type Forbids = Arc<dyn Fn(Use, &Path) -> bool + Send + Sync>;

impl CaseContext {
    /// Opens the project that `directory`, or else the current folder, belongs to.
    pub(crate) fn open(directory: Option<&Path>) -> Result<Self> {
        let setup = config::guard_setup(directory)?;
        let root = project::root::for_cases(&setup.start);
        let guard = Guard::new(&setup);
        let policy = guard.policy()?;
        let contracts_root = guard.root.clone();
        let home = setup.home.clone();
        let forbids: Forbids =
            Arc::new(move |kind, path| policy.forbids(kind, path, &contracts_root, &home));

        let workspace = Workspace::open(Some(&root))?;
        let repository = Repository::open(&root, protection(&forbids, Use::Read, &root))?
            .with_read_only(protection(&forbids, Use::Write, &root))
            .with_generated(|folder| wiki::is_wiki(folder) || site::is_site(folder));
        Ok(Self {
            workspace,
            repository,
            cases: Cases::new(&root, setup.build.clone()),
            start: setup.start.clone(),
            home: setup.home.clone(),
            program: setup.program.clone(),
            forbids,
        })
    }

    /// Makes a path from the command line absolute.
    pub(crate) fn absolute(&self, path: impl AsRef<Path>) -> PathBuf {
        self.start.join(path)
    }

    /// The wiki's best pages for a report. A project without a wiki has none.
    pub(crate) fn hints(&self, report: &str, progress: &dyn wiki::Progress) -> Vec<Hint> {
        case::find_hints(&self.repository, report, |query, limit| {
            let hits = wiki::search::search(&self.workspace.project, query, limit, progress);
            hits.unwrap_or_default()
                .into_iter()
                .map(|hit| WikiHit {
                    page: hit.page,
                    source: hit.source,
                })
                .collect()
        })
    }

    /// Whether a contract keeps tools from reading one of these paths, which start at the root.
    pub(crate) fn hides_any<'a>(
        &self,
        paths: impl IntoIterator<Item = &'a serde_json::Value>,
    ) -> bool {
        let mut paths = paths.into_iter().filter_map(serde_json::Value::as_str);
        paths.any(|path| (self.forbids)(Use::Read, &self.repository.root().join(path)))
    }

    /// The sandbox for a case with these choices. `is_off` is no stored choice, so that neither a
    /// file nor a later caller can inherit it.
    pub(crate) fn sandbox(&self, choices: &LocalChoices, is_off: bool) -> Sandbox {
        let forbids = Arc::clone(&self.forbids);
        let variables = env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        Sandbox {
            supervisor: Supervisor {
                program: self.program.clone(),
                argument: SUPERVISOR,
            },
            variables: variables.collect(),
            home: self.home.clone(),
            readable: choices.readable.clone(),
            trusts_command: choices.trusts_command,
            is_off,
            is_protected: Box::new(move |path| forbids(Use::Read, path)),
        }
    }
}

/// Asks the contracts about one kind of use, for paths that start at `root`.
fn protection(forbids: &Forbids, kind: Use, root: &Path) -> Protection {
    let forbids = Arc::clone(forbids);
    let root = root.to_owned();
    Box::new(move |path| forbids(kind, &root.join(path)))
}
