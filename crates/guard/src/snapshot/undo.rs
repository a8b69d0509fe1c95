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

/// What an undo did. All paths are absolute.
#[derive(Debug, Default, Serialize)]
pub struct Undone {
    /// The snapshot that the files came from.
    pub id: String,
    /// The files that were written.
    pub restored: Vec<PathBuf>,
    /// The files that already were as the snapshot has them.
    pub unchanged: Vec<PathBuf>,
    /// The files that were left alone, since what is in their place could not be saved first.
    pub skipped: Vec<SkippedFile>,
    /// The new snapshot with the files that were replaced, if there were any.
    pub saved: Option<String>,
}

impl Guard<'_> {
    /// Restores files. `arguments` are an id and then paths, and either may be missing. Without an
    /// id, the latest snapshot that has such files is meant.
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
        let snapshot = self.choose_snapshot(id, &paths)?;
        let content = SnapshotStore::new(&self.setup.user_state)
            .content(&snapshot.id)
            .map_err(|cause| {
                Diagnostic::io("read", format!("the snapshot {}", snapshot.id), &cause)
            })?;

        // The contracts may be broken by the very change that is being undone.
        let policy = self.policy_in_force().policy;
        let mut replaced = Collector::new(&policy, &around);
        let mut undone = Undone {
            id: snapshot.id.clone(),
            ..Undone::default()
        };
        let mut to_write = Vec::new();
        let mut rest = &content[..];
        for file in &snapshot.files {
            let bytes;
            (bytes, rest) = rest.split_at(file.bytes);
            if !is_among(file, &paths) {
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
        restore_all(&snapshot, &to_write)
            .map_err(|(path, cause)| Diagnostic::io("write", around.show(path), &cause))?;
        undone.restored = to_write.iter().map(|(file, _)| file.path.clone()).collect();
        Ok(undone)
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

fn is_among(file: &SavedFile, paths: &[PathBuf]) -> bool {
    paths.is_empty() || paths.iter().any(|path| file.path.starts_with(path))
}

fn is_as_saved(file: &SavedFile, bytes: &[u8]) -> bool {
    fs::symlink_metadata(&file.path).is_ok_and(|metadata| {
        metadata.is_symlink() == file.symlink
            && metadata.len() == bytes.len() as u64
            && mode_of(&metadata) == file.mode
            && content_of(&file.path, &metadata).is_ok_and(|content| content == bytes)
    })
}

fn restore_all<'a>(
    snapshot: &'a Snapshot,
    files: &[(&'a SavedFile, &[u8])],
) -> Result<(), (&'a Path, io::Error)> {
    let missing_folders: Vec<_> = snapshot
        .folders
        .iter()
        .filter(|(folder, _)| !folder.exists())
        .collect();
    for (file, bytes) in files {
        restore(file, bytes).map_err(|cause| (file.path.as_path(), cause))?;
    }
    // A folder gets its mode last, since that may forbid writing to it.
    for (folder, mode) in missing_folders
        .into_iter()
        .rev()
        .filter(|(folder, _)| folder.exists())
    {
        set_mode(folder, *mode).map_err(|cause| (folder.as_path(), cause))?;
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
