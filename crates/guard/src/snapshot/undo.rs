//! Writes the files of a snapshot back.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result};
use jiff::Timestamp;
use serde::Serialize;

use super::{
    SavedFile, SkipReason, SkippedFile, Snapshot,
    collect::{Collector, content_of, mode_of},
    store::{SnapshotStore, is_id},
};
use crate::guard::Guard;

/// The bits of a mode that concern the group and everybody else.
const RIGHTS_OF_OTHERS: u32 = 0o077;

/// What an undo did. All paths are absolute.
#[derive(Debug, Default, Serialize)]
pub struct Undone {
    /// The snapshot that the files came from.
    pub id: String,
    /// The files that were written.
    pub restored: Vec<PathBuf>,
    /// The files that already were as the snapshot has them.
    pub unchanged: Vec<PathBuf>,
    /// The files that were left alone, since what is in their place could not be saved first or
    /// cannot be written.
    pub skipped: Vec<SkippedFile>,
    /// What was at risk in that call too, but is not in the snapshot.
    pub never_saved: Vec<SkippedFile>,
    /// How many more such files the snapshot does not name.
    pub more_never_saved: usize,
    /// The new snapshot with the files that were replaced, if there were any.
    pub saved: Option<String>,
}

impl Guard<'_> {
    /// Restores files. `arguments` are an id and then paths, and either may be missing. Without an
    /// id, the latest snapshot that has such files is meant, and without either the very latest.
    pub fn undo(&self, arguments: &[String], now: Timestamp) -> Result<Undone> {
        let (id, paths) = match arguments {
            [first, rest @ ..] if is_id(first) => (Some(first.as_str()), rest),
            paths => (None, paths),
        };
        let around = self.surroundings();
        let paths: Vec<PathBuf> = paths
            .iter()
            .map(|path| around.resolve_parent(&self.setup.start.join(path)))
            .collect();
        let snapshot = if arguments.is_empty() {
            self.latest_snapshot()?
        } else {
            self.choose_snapshot(id, &paths)?
        };
        let content = SnapshotStore::new(&self.setup.user_state)
            .content(&snapshot.id)
            .map_err(|cause| {
                Diagnostic::io("read", format!("the snapshot {}", snapshot.id), &cause)
            })?;

        // The contracts may be broken by the very change that is being undone.
        let policy = self.policy_in_force().policy;
        let mut replaced = Collector::new(&policy, &around);
        let never_saved = snapshot
            .skipped
            .iter()
            .filter(|file| is_among(&file.path, &paths));
        let mut undone = Undone {
            id: snapshot.id.clone(),
            never_saved: never_saved.cloned().collect(),
            more_never_saved: snapshot.more_skipped,
            ..Undone::default()
        };
        let mut to_write = Vec::new();
        let mut rest = &content[..];
        for file in &snapshot.files {
            let bytes;
            (bytes, rest) = rest.split_at(file.bytes);
            if !is_among(&file.path, &paths) {
                continue;
            }
            if is_as_saved(file, bytes) {
                undone.unchanged.push(file.path.clone());
                continue;
            }
            match self
                .check_place(&file.path)
                .and_then(|()| replaced.add_before_undo(&file.path))
            {
                Ok(()) => to_write.push((file, bytes)),
                Err(reason) => undone.skipped.push(SkippedFile {
                    path: file.path.clone(),
                    reason,
                }),
            }
        }
        undone.saved = self
            .store_snapshot(replaced, &format!("beleg guard undo {}", snapshot.id), now)
            .map_err(|cause| {
                Diagnostic::io("save", "the files that the undo would replace", &cause)
            })?;
        restore_all(&snapshot, &to_write, &mut undone);
        Ok(undone)
    }

    /// An older snapshot never stands in for the latest, since it would revert unrelated work.
    fn latest_snapshot(&self) -> Result<Snapshot> {
        let refuse = |message: String| {
            Diagnostic::error("no-snapshot", message)
                .with_hint("`beleg guard snapshots` lists what was saved; name an id or a path")
        };
        let latest = self.snapshots()?.pop();
        let latest_id = latest.as_ref().map_or("", |snapshot| &snapshot.id);
        let store = SnapshotStore::new(&self.setup.user_state);
        if let Some((id, cause)) = store.unreadable_after(latest_id) {
            return Err(refuse(format!(
                "the snapshot {id} may be the latest, and cannot be read: {cause}"
            )));
        }
        let Some(latest) = latest else {
            return Err(refuse("this project has no snapshot".to_owned()));
        };
        if let ([], [first, ..]) = (&latest.files[..], &latest.skipped[..]) {
            return Err(refuse(format!(
                "the latest snapshot holds no file; {} was not saved: {}",
                self.surroundings().show(&first.path),
                first.reason.in_words()
            )));
        }
        Ok(latest)
    }

    fn choose_snapshot(&self, id: Option<&str>, paths: &[PathBuf]) -> Result<Snapshot> {
        let has_paths = |snapshot: &Snapshot| {
            let has_path = |path| {
                snapshot
                    .files
                    .iter()
                    .any(|file| file.path.starts_with(path))
            };
            !snapshot.files.is_empty() && paths.iter().all(has_path)
        };
        let mut latest_first = self.snapshots()?.into_iter().rev();
        let chosen = latest_first
            .find(|snapshot| id.is_none_or(|id| snapshot.id == id) && has_paths(snapshot));
        chosen.ok_or_else(|| {
            let which = id.map(|id| format!(" {id}")).unwrap_or_default();
            let what = if paths.is_empty() {
                "any file"
            } else {
                "all of these paths"
            };
            Diagnostic::error(
                "no-snapshot",
                format!("this project has no snapshot{which} that holds {what}"),
            )
            .with_hint("`beleg guard snapshots` lists what was saved")
        })
    }

    /// A file must not replace a folder, nor go through a link that has replaced one.
    fn check_place(&self, path: &Path) -> Result<(), SkipReason> {
        let is_folder = fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_dir());
        let is_below_a_file = path.ancestors().skip(1).any(Path::is_file);
        if is_folder || is_below_a_file || self.surroundings().resolve_parent(path) != path {
            return Err(SkipReason::InTheWay);
        }
        Ok(())
    }
}

fn is_among(file: &Path, paths: &[PathBuf]) -> bool {
    paths.is_empty() || paths.iter().any(|path| file.starts_with(path))
}

fn is_as_saved(file: &SavedFile, bytes: &[u8]) -> bool {
    fs::symlink_metadata(&file.path).is_ok_and(|metadata| {
        metadata.is_symlink() == file.symlink
            && metadata.len() == bytes.len() as u64
            && mode_of(&metadata) == file.mode
            && content_of(&file.path, &metadata).is_ok_and(|content| content == bytes)
    })
}

/// A file that cannot be written is noted in `undone`, and does not keep the others back.
fn restore_all(snapshot: &Snapshot, files: &[(&SavedFile, &[u8])], undone: &mut Undone) {
    let mut made_folders = Vec::new();
    for (file, bytes) in files {
        let written = prepare_folders(snapshot, &file.path, &mut made_folders)
            .and_then(|()| restore(file, bytes));
        match written {
            Ok(()) => undone.restored.push(file.path.clone()),
            Err(_) => undone.skipped.push(unwritable(&file.path)),
        }
    }
    // A folder gets its own mode last, since that may forbid writing to it.
    for (folder, mode) in made_folders.into_iter().rev() {
        if set_mode(folder, mode).is_err() {
            undone.skipped.push(unwritable(folder));
        }
    }
}

fn unwritable(path: &Path) -> SkippedFile {
    SkippedFile {
        path: path.to_owned(),
        reason: SkipReason::Unwritable,
    }
}

/// Leaves no folder above `file` more open to others than it was. Git may have made one anew.
/// Those that were missing are added to `made`, with their saved modes.
fn prepare_folders<'s>(
    snapshot: &'s Snapshot,
    file: &Path,
    made: &mut Vec<(&'s Path, u32)>,
) -> io::Result<()> {
    let folders: Vec<_> = file
        .ancestors()
        .filter_map(|folder| snapshot.folders.get_key_value(folder))
        .collect();
    for (folder, &saved_mode) in folders.into_iter().rev() {
        if !folder.exists() {
            fs::create_dir_all(folder)?;
            made.push((folder, saved_mode));
        }
        let mode = mode_of(&fs::metadata(folder)?);
        let gained = mode & !saved_mode & RIGHTS_OF_OTHERS;
        if gained != 0 {
            set_mode(folder, mode & !gained)?;
        }
    }
    Ok(())
}

/// The file is made beside its place and then renamed, so that it is whole or not there at all.
fn restore(file: &SavedFile, bytes: &[u8]) -> io::Result<()> {
    let folder = file.path.parent().unwrap_or(&file.path);
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    if file.symlink {
        let target: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(bytes);
        let link = tempfile::Builder::new()
            .make_in(folder, |path| std::os::unix::fs::symlink(target, path))?;
        link.persist(&file.path)?;
        return Ok(());
    }
    let mut new = tempfile::NamedTempFile::new_in(folder)?;
    new.write_all(bytes)?;
    set_mode(new.path(), file.mode)?;
    new.persist(&file.path)?;
    Ok(())
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}
