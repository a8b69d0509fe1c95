//! What a tool call would do: the commands it runs and the files it touches.

use std::{
    iter,
    path::{Path, PathBuf},
    rc::Rc,
};

use serde::{Deserialize, Serialize};

use crate::{
    event::{Action, Call},
    patch, shell,
    shell::Arguments,
    surroundings::{Surroundings, normalise},
};

/// Stands for text that is known only when the line runs. No real argument can hold it.
pub(crate) const UNKNOWN: char = '\0';

#[derive(Default)]
pub struct Effects {
    pub commands: Vec<Command>,
    pub accesses: Vec<Access>,
    /// What could not be worked out.
    pub doubts: Vec<String>,
    /// The last command that has succeeded if the whole line has.
    pub(crate) proven: Option<usize>,
}

pub struct Command {
    /// Without its folder.
    pub program: String,
    pub(crate) arguments: Arguments,
    pub source: Rc<str>,
    /// The last command that has succeeded whenever this one runs.
    pub(crate) after: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Use {
    Read,
    Write,
    Delete,
}

pub struct Access {
    pub kind: Use,
    /// Absolute, as it was spelled.
    pub path: PathBuf,
    /// With symlinks resolved.
    pub real: PathBuf,
    /// Whether it reaches all that is below the path, too.
    pub is_recursive: bool,
    pub(crate) text: Option<Rc<str>>,
    /// The index of the command that it belongs to.
    pub(crate) step: usize,
}

impl Access {
    pub(crate) fn new(kind: Use, path: &Path, around: &Surroundings<'_>) -> Self {
        // Deleting a symlink leaves its target alone, unless a slash leads into it.
        let follows_last =
            kind != Use::Delete || path.to_string_lossy().trim_end_matches('.').ends_with('/');
        let real = around.resolve(path, follows_last);
        Self::at(kind, normalise(path), real)
    }

    pub(crate) fn at(kind: Use, path: PathBuf, real: PathBuf) -> Self {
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
    pub(crate) fn is_anywhere(&self) -> bool {
        self.path
            .to_string_lossy()
            .trim_start_matches('/')
            .starts_with(UNKNOWN)
    }

    /// Whether it changes the project's own files.
    pub(crate) fn is_edit(&self, around: &Surroundings<'_>) -> bool {
        let inside = self.real.strip_prefix(around.root);
        self.kind != Use::Read && inside.is_ok_and(|inside| !inside.starts_with(".git"))
    }
}

impl Effects {
    pub fn of(call: &Call, around: &Surroundings<'_>) -> Self {
        let access = |kind, path: &str, text: Option<&str>| {
            // Hosts differ on whether their file tools know `~`.
            let path = call.folder.join(around.expand_home(path));
            Access {
                text: text.map(Rc::from),
                ..Access::new(kind, &path, around)
            }
        };
        let accesses = match &call.action {
            Action::Shell {
                line,
                in_background,
            } => {
                let effects = shell::analyse(line, &call.folder, around);
                return Self {
                    proven: effects.proven.filter(|_| !in_background),
                    ..effects
                };
            }
            Action::Read { path } => vec![access(Use::Read, path, None)],
            Action::Write { path, text } | Action::Edit { path, text } => {
                vec![access(Use::Write, path, Some(text))]
            }
            Action::Patch { text } => {
                let changes = patch::changes(text).into_iter().take(patch::MAX_FILES + 1);
                changes
                    .map(|change| access(change.kind, &change.path, Some(&change.added)))
                    .collect()
            }
            Action::Other { kind, paths, text } => {
                let accesses = paths
                    .iter()
                    .take(patch::MAX_FILES + 1)
                    .map(|path| access(*kind, path, text.as_deref()));
                accesses
                    .map(|access| Access {
                        is_recursive: true,
                        ..access
                    })
                    .collect()
            }
        };
        let too_many =
            (accesses.len() > patch::MAX_FILES).then(|| "it names too many files".to_owned());
        Self {
            accesses,
            doubts: too_many.into_iter().collect(),
            ..Self::default()
        }
    }

    /// `last` and the commands that had to succeed before it, latest first.
    pub(crate) fn succeeded(&self, last: Option<usize>) -> impl Iterator<Item = usize> {
        iter::successors(last, |index| self.commands[*index].after)
    }
}
