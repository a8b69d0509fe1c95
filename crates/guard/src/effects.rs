//! What a tool call would do: the commands that it runs and the files that it touches.

use std::{
    iter,
    path::{Path, PathBuf},
    rc::Rc,
};

use serde::{Deserialize, Serialize};

use crate::{
    arguments::Arguments,
    surroundings::{Surroundings, normalise},
    text::UNKNOWN,
};

/// All that a call may do. A *step* is an index into `commands`.
#[derive(Default)]
pub struct Effects {
    /// The commands that it may run, in order.
    pub commands: Vec<Command>,
    /// The files that it may touch.
    pub accesses: Vec<Access>,
    /// What could not be worked out, in words.
    pub doubts: Vec<String>,
    /// The last step that must have succeeded if the whole line has. In `a && b` that is `b`, and
    /// in `a || b` there is none.
    pub(crate) last_success: Option<usize>,
}

/// One run of a program.
pub struct Command {
    /// The program's name, without its folder.
    pub program: String,
    pub(crate) arguments: Arguments,
    /// The start of the command as it was written, for messages.
    pub source: Rc<str>,
    /// The last step that must have succeeded for this one to run.
    pub(crate) after: Option<usize>,
}

/// What is done to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    /// Its content is read.
    Read,
    /// It is made or changed.
    Write,
    /// It is removed.
    Delete,
}

/// One use of one path.
pub struct Access {
    /// What is done to the path.
    pub kind: Use,
    /// The path as it was spelled, made absolute.
    pub path: PathBuf,
    /// The path with its symlinks resolved.
    pub real: PathBuf,
    /// Whether it reaches all that is below the path, too.
    pub is_recursive: bool,
    /// The text that it writes, as far as that is known.
    pub(crate) text: Option<Rc<str>>,
    /// The step that it belongs to.
    pub(crate) step: usize,
}

impl Access {
    /// An access to the absolute `path`, whose symlinks are looked up on the disk.
    pub(crate) fn new(kind: Use, path: &Path, around: &Surroundings<'_>) -> Self {
        // Deleting a symlink leaves its target alone, unless a slash leads into it.
        let follows_last_link =
            kind != Use::Delete || path.to_string_lossy().trim_end_matches('.').ends_with('/');
        let real = if follows_last_link {
            around.resolve(path)
        } else {
            around.resolve_parent(path)
        };
        Self::resolved(kind, normalise(path), real)
    }

    /// An access whose real path is already known.
    pub(crate) fn resolved(kind: Use, path: PathBuf, real: PathBuf) -> Self {
        Self {
            kind,
            path,
            real,
            is_recursive: false,
            text: None,
            step: 0,
        }
    }

    /// Whether the path starts with something unknown, and so may lie anywhere.
    pub(crate) fn may_be_anywhere(&self) -> bool {
        self.path
            .to_string_lossy()
            .trim_start_matches('/')
            .starts_with(UNKNOWN)
    }

    /// Whether it changes the project's own files, as opposed to git's.
    pub(crate) fn is_edit(&self, around: &Surroundings<'_>) -> bool {
        let Ok(in_project) = self.real.strip_prefix(around.root) else {
            return false;
        };
        self.kind != Use::Read && !in_project.starts_with(".git")
    }
}

impl Effects {
    /// The step `last` and the steps that had to succeed before it, latest first.
    pub(crate) fn successes_up_to(&self, last: Option<usize>) -> impl Iterator<Item = usize> {
        iter::successors(last, |step| self.commands[*step].after)
    }
}
