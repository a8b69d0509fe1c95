//! Saves work before a call deletes or overwrites it, and brings it back.
//!
//! `at_risk` finds what git could not restore, `collect` reads it, `store` keeps it in the user's
//! state folder, and `undo` writes it back.

mod at_risk;
mod collect;
mod store;
mod undo;

use std::{collections::BTreeMap, io, path::PathBuf};

use diagnostic::{Diagnostic, Result};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub(crate) use self::store::FOLDER;
pub use self::undo::Undone;
use self::{collect::Collector, store::SnapshotStore};
use crate::{contract::Policy, effects::Effects, guard::Guard};

/// What was saved before one call. This is stored, so a change to it needs a new version.
#[derive(Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// Its name. A later snapshot has a greater one.
    pub id: String,
    /// The time in UTC, to the second.
    pub at: String,
    /// The folder of the project whose agent made the call.
    pub project: String,
    /// The call, in a few words.
    pub before: String,
    /// The files that it holds.
    pub files: Vec<SavedFile>,
    /// What was at risk too, but is not in it.
    pub skipped: Vec<SkippedFile>,
    /// How many more were left out than `skipped` names.
    #[serde(default)]
    pub more_skipped: usize,
    /// The permissions of the folders around the files, by their absolute paths.
    pub folders: BTreeMap<PathBuf, u32>,
}

/// One file of a snapshot.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedFile {
    /// Its absolute path.
    pub path: PathBuf,
    /// The length of its content.
    pub bytes: usize,
    /// Its permissions, as `chmod` takes them.
    pub mode: u32,
    /// It is a symlink, whose content is its target.
    pub symlink: bool,
}

/// A file or a folder that was not saved, or not restored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SkippedFile {
    /// Its absolute path.
    pub path: PathBuf,
    /// Why it was left out.
    pub reason: SkipReason,
}

/// Why a file was left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// A contract protects it from reading.
    Protected,
    /// It is beyond a limit on size or number.
    TooLarge,
    /// It could not be read, or its name is no valid UTF-8.
    Unreadable,
    /// Something that cannot be saved first, such as a folder, stands in its place.
    InTheWay,
    /// It could not be written back.
    Unwritable,
}

impl SkipReason {
    /// The reason within a sentence.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Protected => "protected by a contract",
            Self::TooLarge => "too large",
            Self::Unreadable => "not readable",
            Self::InTheWay => "something else is in its place",
            Self::Unwritable => "not writable",
        }
    }
}

impl Guard<'_> {
    /// The project's snapshots, oldest first.
    pub fn snapshots(&self) -> Result<Vec<Snapshot>> {
        let store = SnapshotStore::new(&self.setup.user_state);
        let mut snapshots = store
            .list()
            .map_err(|cause| Diagnostic::io("read", store.folder().display(), &cause))?;
        snapshots.retain(|snapshot| snapshot.project == self.root.to_string_lossy());
        Ok(snapshots)
    }

    /// Saves what a call with these effects may destroy. A call that destroys nothing costs no
    /// more than a look at its accesses.
    pub(crate) fn save_work_at_risk(
        &self,
        effects: &Effects,
        policy: &Policy,
        occasion: &str,
        now: Timestamp,
    ) -> io::Result<()> {
        let around = self.surroundings();
        let mut collector = Collector::new(policy, &around);
        collector.add_all(&at_risk::work_at_risk(effects, &around));
        self.store_snapshot(collector, occasion, now)?;
        Ok(())
    }

    /// Returns the new snapshot's id, or `None` if there was nothing to tell of.
    fn store_snapshot(
        &self,
        collector: Collector<'_>,
        occasion: &str,
        now: Timestamp,
    ) -> io::Result<Option<String>> {
        let Collector {
            files,
            skipped,
            more_skipped,
            folders,
            content,
            ..
        } = collector;
        if files.is_empty() && skipped.is_empty() {
            return Ok(None);
        }
        let snapshot = Snapshot {
            id: store::id_at(now),
            at: format!("{now:.0}"),
            project: self.root.to_string_lossy().into_owned(),
            before: occasion.to_owned(),
            files,
            skipped,
            more_skipped,
            folders,
        };
        SnapshotStore::new(&self.setup.user_state).add(&snapshot, &content, now)?;
        Ok(Some(snapshot.id))
    }
}
