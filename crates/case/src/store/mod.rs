//! A case's folder: its journal, the evidence by digest, and what it has spent.
//!
//! Evidence is written before the entry that names it, and an entry is one appended line. So a case
//! is whole wherever a process dies. Spending stands apart, because it differs between runs of one case.

pub(crate) mod export;
mod journal;

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result, closest};
use evidence::Digest;
use model::Account;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

pub(crate) use self::journal::fold;
use crate::{journal::Evidence, window::Texts};

const CASES: &str = ".beleg/cases";
const EVIDENCE: &str = "evidence";
const SPENDING: &str = "spending.json";

/// All cases of a repository.
#[derive(Clone)]
pub struct Cases {
    root: PathBuf,
    /// Tells this program from other builds, whose snapshots are not trusted.
    build: String,
}

#[derive(Clone)]
pub struct Folder {
    pub id: String,
    path: PathBuf,
    build: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spending {
    pub account: Account,
    /// The time that beleg has worked on the case.
    pub milliseconds: u64,
}

pub(crate) struct Lock(File);

impl Drop for Lock {
    /// Closing would not do: a child that another thread is just starting still shares the file.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Cases {
    pub fn new(root: &Path, build: String) -> Self {
        Self {
            root: root.to_owned(),
            build,
        }
    }

    /// The one that changed last comes last.
    pub fn all(&self) -> Vec<Folder> {
        let names = fs::read_dir(self.root.join(CASES))
            .into_iter()
            .flatten()
            .flatten();
        let ids = names
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|id| is_id(id));
        let mut folders: Vec<_> = ids.map(|id| self.folder(&id)).collect();
        folders.sort_by_cached_key(|folder| (folder.changed(), folder.id.clone()));
        folders
    }

    /// By its id, by the start of only its id, or as `last`.
    pub fn find(&self, name: &str) -> Result<Folder> {
        if is_id(name) && self.folder(name).path.is_dir() {
            return Ok(self.folder(name));
        }
        let mut all = self.all();
        let mut starting = all
            .iter()
            .filter(|folder| !name.is_empty() && folder.id.starts_with(name));
        if let (Some(only), None) = (starting.next(), starting.next()) {
            return Ok(only.clone());
        }
        let hint = closest(name, all.iter().map(|folder| folder.id.as_str()))
            .map(|id| format!("did you mean `{id}`?"));
        all.pop().filter(|_| name == "last").ok_or_else(|| {
            let hint = hint.unwrap_or_else(|| {
                "`beleg case list` shows the cases of this repository".to_owned()
            });
            Diagnostic::error("unknown-case", format!("there is no one case `{name}`"))
                .with_hint(hint)
        })
    }

    /// Makes a case's folder appear at once, with all that `fill` writes.
    pub(crate) fn create(
        &self,
        id: &str,
        fill: impl FnOnce(&Folder) -> Result<()>,
    ) -> Result<Folder> {
        let (cases, folder) = (self.root.join(CASES), self.folder(id));
        let failed = |cause| Diagnostic::io("write", CASES, &cause);
        project::local::create(&self.root)
            .and_then(|_| fs::create_dir_all(&cases))
            .map_err(failed)?;
        let staged = tempfile::tempdir_in(&cases).map_err(failed)?;
        fs::create_dir(staged.path().join(EVIDENCE)).map_err(failed)?;
        fill(&Folder {
            path: staged.path().to_owned(),
            ..folder.clone()
        })?;
        fs::rename(staged.path(), &folder.path)
            .map_err(failed)
            .map(|()| folder)
    }

    fn folder(&self, id: &str) -> Folder {
        Folder {
            id: id.to_owned(),
            path: self.root.join(CASES).join(id),
            build: self.build.clone(),
        }
    }
}

fn is_id(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

impl Folder {
    /// Where the model's answers are kept before they are judged.
    pub fn answers(&self) -> PathBuf {
        self.path.join("answers")
    }

    /// Keeps other processes from driving the case, until the lock is dropped or the process dies.
    pub(crate) fn lock(&self) -> Result<Lock> {
        let file = File::options()
            .create(true)
            .append(true)
            .open(self.path.join("lock"))
            .map_err(|cause| self.failure("write", "lock", &cause))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock(file)),
            Err(fs::TryLockError::Error(cause)) => Err(self.failure("lock", "lock", &cause)),
            Err(fs::TryLockError::WouldBlock) => Err(Diagnostic::error(
                "case-in-use",
                format!("another process is working on the case {}", self.id),
            )
            .with_hint("wait for it to end; `beleg case show` works meanwhile")),
        }
    }

    pub fn spending(&self) -> Result<Spending> {
        Ok(self.note(SPENDING)?.unwrap_or_default())
    }

    pub(crate) fn save_spending(&self, spending: &Spending) -> Result<()> {
        self.save_note(SPENDING, spending)
    }

    /// A small JSON file beside the journal.
    pub fn note<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        match fs::read(self.path.join(name)) {
            Ok(bytes) => serde_json::from_slice(&bytes)
                .map(Some)
                .map_err(|cause| self.damage(name, cause)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(self.failure("read", name, &cause)),
        }
    }

    pub fn save_note(&self, name: &str, note: &impl Serialize) -> Result<()> {
        self.replace(
            name,
            &serde_json::to_vec(note).expect("notes are strings, lists and numbers"),
        )
    }

    /// A piece of evidence's whole text.
    pub fn text_of(&self, evidence: &Evidence) -> Result<String> {
        self.text(evidence)
    }

    pub(crate) fn save_text(&self, text: &str) -> Result<()> {
        self.replace(&text_name(Digest::of(text)), text.as_bytes())
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let write = || {
            let mut file = NamedTempFile::new_in(&self.path)?;
            file.write_all(bytes)?;
            file.persist(self.path.join(name))
                .map(drop)
                .map_err(io::Error::from)
        };
        write().map_err(|cause| self.failure("write", name, &cause))
    }

    fn name(&self, file: &str) -> String {
        format!("{CASES}/{}/{file}", self.id)
    }

    fn failure(&self, verb: &str, file: &str, cause: &io::Error) -> Diagnostic {
        Diagnostic::io(verb, self.name(file), cause)
    }

    fn damage(&self, file: &str, cause: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error("damaged-case", format!("the file is damaged: {cause}"))
            .in_file(self.name(file))
    }
}

fn text_name(digest: Digest) -> String {
    format!("{EVIDENCE}/{digest}.txt")
}

impl Texts for Folder {
    fn text(&self, evidence: &Evidence) -> Result<String> {
        let name = text_name(evidence.text);
        let text = fs::read_to_string(self.path.join(&name))
            .map_err(|cause| self.failure("read", &name, &cause))?;
        if Digest::of(&text) == evidence.text {
            Ok(text)
        } else {
            Err(self.damage(&name, "it is not what was stored"))
        }
    }
}

impl Spending {
    /// All tokens read and written.
    pub(crate) fn tokens(&self) -> u64 {
        self.account.spent.input_tokens + self.account.spent.output_tokens
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.milliseconds as f64 / 1000.0
    }
}
