//! Changing many files so that a kill or a full disk at any moment loses nothing.
//!
//! New contents are first written to a pending folder. One rename then makes their list appear,
//! which commits them, and each is renamed into place. The next run finishes a committed
//! transaction and discards any other.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{
        OnceLock,
        atomic::{AtomicUsize, Ordering},
    },
};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use serde::{Deserialize, Serialize};

use super::{Folder, Snapshot};
use crate::{bundle::lock, paths::stays_inside};

/// Inside the wiki, because a rename works only within one file system.
const PENDING_FOLDER: &str = ".lock/.pending";
const COMMIT_FILE: &str = ".lock/.pending/commit.json";

/// One file's change, already written to the pending folder.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) file: String,
    before: Option<Digest>,
    /// None removes the file.
    after: Option<Digest>,
    /// The new content's path within the pending folder.
    staged: String,
}

pub(crate) struct Transaction<'a> {
    folder: &'a Folder,
    snapshot: &'a Snapshot,
    is_dry: bool,
    staged: AtomicUsize,
    prepared: OnceLock<io::Result<()>>,
}

impl<'a> Transaction<'a> {
    /// A dry transaction tells what would change, and writes nothing.
    pub(crate) fn new(folder: &'a Folder, snapshot: &'a Snapshot, is_dry: bool) -> Self {
        Self {
            folder,
            snapshot,
            is_dry,
            staged: AtomicUsize::new(0),
            prepared: OnceLock::new(),
        }
    }

    /// Prepares `file` to hold `content`, or to be removed. Returns nothing if that is so already.
    /// What people wrote cannot be made again, so it is flushed to the disk as well.
    pub(crate) fn stage(
        &self,
        file: &str,
        content: Option<&str>,
        holds_peoples_text: bool,
    ) -> Result<Option<Change>> {
        let (before, after) = (self.snapshot.digest(file), content.map(Digest::of));
        if before == after {
            return Ok(None);
        }
        // Small folders, and one for each thread: a file system locks and searches a folder for each new file.
        let number = self.staged.fetch_add(1, Ordering::Relaxed);
        let staged = format!(
            "{}-{}/{number}",
            number / 128,
            rayon::current_thread_index().unwrap_or(0)
        );
        if let Some(content) = content.filter(|_| !self.is_dry) {
            let written = self
                .prepare()
                .and_then(|()| write(&self.pending().join(&staged), content, holds_peoples_text));
            written.map_err(|cause| Diagnostic::io("write", self.folder.name_of(file), &cause))?;
        }
        Ok(Some(Change {
            file: file.to_owned(),
            before,
            after,
            staged,
        }))
    }

    /// Compares values, so that a lock which git checked out with other line ends is left alone.
    pub(crate) fn stage_lock<T: PartialEq + Serialize>(
        &self,
        file: &str,
        new: Option<&T>,
        old: Option<&T>,
    ) -> Result<Option<Change>> {
        if new == old {
            Ok(None)
        } else {
            self.stage(file, new.map(lock::encode).as_deref(), false)
        }
    }

    fn pending(&self) -> PathBuf {
        self.folder.path.join(PENDING_FOLDER)
    }

    fn prepare(&self) -> io::Result<()> {
        let create = || {
            fs::create_dir_all(self.pending())
                .and_then(|()| fs::write(self.pending().join(".gitignore"), "*\n"))
        };
        self.prepared
            .get_or_init(create)
            .as_ref()
            .copied()
            .map_err(|cause| io::Error::new(cause.kind(), cause.to_string()))
    }

    /// Makes the changes, group by group. Returns the files that someone changed meanwhile: such a
    /// file is left alone, and so is the rest of its group.
    pub(crate) fn commit(self, groups: &[Vec<Change>]) -> Result<Vec<String>> {
        if self.is_dry || groups.is_empty() {
            return Ok(Vec::new());
        }
        let draft = self.pending().join("commit.draft");
        let committed = self
            .prepare()
            .and_then(|()| write(&draft, &lock::encode(&groups), false))
            .and_then(|()| fs::rename(&draft, self.folder.path.join(COMMIT_FILE)));
        committed
            .map_err(|cause| Diagnostic::io("write", self.folder.name_of(COMMIT_FILE), &cause))?;
        publish(self.folder, groups, false)
    }

    pub(crate) fn is_unfinished(folder: &Folder) -> bool {
        folder.path.join(COMMIT_FILE).exists()
    }

    /// Finishes or discards what an interrupted run left.
    pub(crate) fn recover(folder: &Folder) -> Result<()> {
        if folder.path.join(PENDING_FOLDER).exists() {
            publish(
                folder,
                &folder
                    .read_lock::<Vec<Vec<Change>>>(COMMIT_FILE)?
                    .unwrap_or_default(),
                true,
            )?;
        }
        Ok(())
    }
}

/// Frees the space of a transaction that failed before it was committed.
impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if self.prepared.get().is_some() && !Self::is_unfinished(self.folder) {
            let _ = fs::remove_dir_all(self.pending());
        }
    }
}

impl Snapshot {
    pub(crate) fn apply(&mut self, change: &Change) {
        match change.after {
            Some(digest) => self.0.insert(change.file.clone(), digest),
            None => self.0.remove(&change.file),
        };
    }
}

fn write(path: &Path, content: &str, flush: bool) -> io::Result<()> {
    let mut file = making_folder_of(path, || File::create(path))?;
    file.write_all(content.as_bytes())?;
    if flush { file.sync_data() } else { Ok(()) }
}

/// Runs `create`, and once more after making the folder for `path` if that was missing.
fn making_folder_of<T>(path: &Path, create: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match (create(), path.parent()) {
        (Err(cause), Some(folder)) if cause.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| create())
        }
        (result, _) => result,
    }
}

/// Safe to repeat from the start at any point.
fn publish(folder: &Folder, groups: &[Vec<Change>], is_recovery: bool) -> Result<Vec<String>> {
    let mut left_alone = Vec::new();
    for group in groups {
        for change in group {
            if !publish_one(folder, change, is_recovery)? {
                left_alone.push(change.file.clone());
                break;
            }
        }
    }
    // The list goes first: without it, whatever is left in the folder means nothing.
    let _ = fs::remove_file(folder.path.join(COMMIT_FILE));
    fs::remove_dir_all(folder.path.join(PENDING_FOLDER))
        .map_err(|cause| Diagnostic::io("remove", folder.name_of(PENDING_FOLDER), &cause))?;
    Ok(left_alone)
}

fn publish_one(folder: &Folder, change: &Change, is_recovery: bool) -> Result<bool> {
    if !stays_inside(&change.file) || !stays_inside(&change.staged) {
        return Ok(false);
    }
    let (staged, target) = (
        folder.path.join(PENDING_FOLDER).join(&change.staged),
        folder.path.join(&change.file),
    );
    let present = folder.read(&change.file)?.map(Digest::of);
    if present != change.before {
        // An interrupted run may have put it in place already.
        return Ok(present == change.after || change.after.is_some() && !staged.exists());
    }
    let done = match change.after {
        // Put in place by an interrupted run, and undone by a person since.
        Some(_) if is_recovery && !staged.exists() => return Ok(false),
        None => fs::remove_file(&target),
        Some(_) => making_folder_of(&target, || fs::rename(&staged, &target)),
    };
    done.map(|()| true)
        .map_err(|cause| Diagnostic::io("write", folder.name_of(&change.file), &cause))
}
