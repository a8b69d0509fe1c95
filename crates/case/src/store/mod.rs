//! Keeps cases on disk, each in a folder of its own under `.beleg/cases`.
//!
//! A folder holds the journal, the texts of the evidence under their digests, and a few small JSON
//! files. A text is written before the entry that names it, and an entry is one appended line. So
//! a case stays whole wherever a process dies.

mod choices;
mod export;
mod folder;
mod journal_file;
mod record;

use std::{
    fs,
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result, closest};

use self::folder::{CASES_FOLDER, EVIDENCE_FOLDER};
pub use self::{
    choices::LocalChoices,
    folder::{Folder, Spending},
    record::Record,
};

/// The name that stands for the case that changed last.
const LAST: &str = "last";
const MAX_ID_BYTES: usize = 64;

/// All cases of a project.
#[derive(Clone)]
pub struct Cases {
    root: PathBuf,
    build: String,
}

impl Cases {
    /// The cases of the project at `root`. `build` must differ between any two builds of beleg,
    /// because a snapshot of a state is trusted only by the build that wrote it.
    pub fn new(root: &Path, build: String) -> Self {
        Self {
            root: root.to_owned(),
            build,
        }
    }

    /// Every case, in the order in which they last changed.
    pub fn all(&self) -> Vec<Folder> {
        let Ok(entries) = fs::read_dir(self.root.join(CASES_FOLDER)) else {
            return Vec::new();
        };
        let mut folders: Vec<Folder> = entries
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| is_id(name))
            .map(|id| self.folder(&id))
            .collect();
        folders.sort_by_cached_key(|folder| (folder.last_change(), folder.id.clone()));
        folders
    }

    /// Finds a case by its id, by a start of its id that no other case shares, or as `last`.
    pub fn find(&self, name: &str) -> Result<Folder> {
        if is_id(name) && self.folder(name).path.is_dir() {
            return Ok(self.folder(name));
        }
        let all = self.all();
        let matching: Vec<&Folder> = all
            .iter()
            .filter(|folder| folder.id.starts_with(name))
            .collect();
        if !name.is_empty()
            && let [only] = matching[..]
        {
            return Ok(only.clone());
        }
        if name == LAST
            && let Some(last) = all.last()
        {
            return Ok(last.clone());
        }
        let hint = match closest(name, all.iter().map(|folder| folder.id.as_str())) {
            Some(id) => format!("did you mean `{id}`?"),
            None => "`beleg case list` shows the cases of this repository".to_owned(),
        };
        Err(
            Diagnostic::error("unknown-case", format!("there is no one case `{name}`"))
                .with_hint(hint),
        )
    }

    /// Makes a case's folder. `fill` writes into a temporary folder, which is then renamed, so the
    /// case appears whole or not at all.
    pub(crate) fn create(
        &self,
        id: &str,
        fill: impl FnOnce(&Folder) -> Result<()>,
    ) -> Result<Folder> {
        let cannot_write = |cause| Diagnostic::io("write", CASES_FOLDER, &cause);
        let cases_folder = self.root.join(CASES_FOLDER);
        project::local::create(&self.root).map_err(cannot_write)?;
        fs::create_dir_all(&cases_folder).map_err(cannot_write)?;
        let staged = tempfile::tempdir_in(&cases_folder).map_err(cannot_write)?;
        fs::create_dir(staged.path().join(EVIDENCE_FOLDER)).map_err(cannot_write)?;

        let folder = self.folder(id);
        fill(&Folder {
            path: staged.path().to_owned(),
            ..folder.clone()
        })?;
        fs::rename(staged.path(), &folder.path).map_err(cannot_write)?;
        log::debug!("created {}", folder.path.display());
        Ok(folder)
    }

    fn folder(&self, id: &str) -> Folder {
        Folder {
            id: id.to_owned(),
            path: self.root.join(CASES_FOLDER).join(id),
            build: self.build.clone(),
        }
    }
}

/// Whether `name` can be a case's id. An id is safe to use as the name of a folder.
fn is_id(name: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&name.len())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}
