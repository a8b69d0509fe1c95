//! Reads `git status`.

use std::path::{Path, PathBuf};

use crate::surroundings::Surroundings;

/// Which files are listed beside the tracked ones that have changed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Listed {
    OnlyTracked,
    Untracked,
    UntrackedAndIgnored,
}

/// A file that differs from the last commit. An ignored folder or another repository is one entry.
pub(crate) struct Change {
    /// Its absolute path.
    pub(crate) path: PathBuf,
    /// Git's letter for how the index differs from the commit.
    index: u8,
    /// Git's letter for how the file differs from the index.
    worktree: u8,
}

impl Change {
    pub(crate) fn is_ignored(&self) -> bool {
        self.index == b'!'
    }

    pub(crate) fn is_untracked(&self) -> bool {
        self.index == b'?'
    }

    /// Whether the file holds something that the index does not.
    pub(super) fn has_unstaged_work(&self, around: &Surroundings<'_>) -> bool {
        match self.worktree {
            b' ' => false,
            // Git calls a file deleted if a folder has taken its place.
            b'D' => around.machine.exists(&self.path),
            _ => true,
        }
    }

    /// Whether the file or the index holds something that the commit does not.
    pub(super) fn has_work(&self, around: &Surroundings<'_>) -> bool {
        !matches!(self.index, b' ' | b'D')
            || self.has_unstaged_work(around)
            // After `git rm --cached`, the file is still there.
            || around.machine.exists(&self.path)
    }
}

/// The changes that fit `pathspecs`, which start at `folder`. Without any, all changes are listed.
pub(crate) fn list_changes(
    folder: &Path,
    listed: Listed,
    pathspecs: &[&str],
    around: &Surroundings<'_>,
) -> Option<Vec<Change>> {
    let top = around.worktree_of(folder)?;
    let mut arguments = vec![
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--ignore-submodules=none",
    ];
    arguments.extend(match listed {
        Listed::OnlyTracked => &["-uno"][..],
        Listed::Untracked => &["-uall"],
        Listed::UntrackedAndIgnored => &["-uall", "--ignored=matching"],
    });
    arguments.push("--");
    arguments.extend(pathspecs);
    let output = around.machine.git(folder, &arguments)?;
    let mut changes = Vec::new();
    for entry in output.split_terminator('\0') {
        let (letters, path) = entry.split_at_checked("XY ".len())?;
        let letters = letters.as_bytes();
        changes.push(Change {
            path: top.join(path.trim_end_matches('/')),
            index: letters[0],
            worktree: letters[1],
        });
    }
    changes.extend(unwatched_files(top, folder, pathspecs, around)?);
    Some(changes)
}

/// The files that are marked `--assume-unchanged` or `--skip-worktree`. `git status` never lists
/// them, and people mark a file because they have changed it, so each counts as modified.
fn unwatched_files(
    top: &Path,
    folder: &Path,
    pathspecs: &[&str],
    around: &Surroundings<'_>,
) -> Option<Vec<Change>> {
    // Without a pathspec, `ls-files` would look only below the folder that it runs in.
    let folder = if pathspecs.is_empty() { top } else { folder };
    let arguments = [&["ls-files", "-z", "-v", "--full-name", "--"], pathspecs].concat();
    let output = around.machine.git(folder, &arguments)?;
    let mut changes = Vec::new();
    for entry in output.split_terminator('\0') {
        let (tag, path) = entry.split_once(' ')?;
        if matches!(tag, "h" | "s" | "S") && around.machine.exists(&top.join(path)) {
            changes.push(Change {
                path: top.join(path),
                index: b' ',
                worktree: b'M',
            });
        }
    }
    Some(changes)
}
