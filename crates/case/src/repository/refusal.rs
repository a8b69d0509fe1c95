//! The reasons why a path is not read, in the words that a model is told.

use std::{fmt, io};

/// Why a path was not read. The wording never repeats the path, which may be a model's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The path is absolute.
    Absolute,
    /// The path holds `..`.
    ParentFolder,
    /// A symbolic link leads out of the repository.
    LeadsOutside,
    /// The path leads into `.git` or `.beleg`.
    Internal,
    /// A contract protects the file.
    Protected,
    /// The path names a folder or a special file.
    NotAFile,
    /// Nothing has this path.
    Missing,
    /// The system could not read the file.
    Unreadable(io::ErrorKind),
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            kind => Self::Unreadable(kind),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Absolute => "the path is absolute; give it relative to the repository's root",
            Self::ParentFolder => "the path holds `..`; give it from the repository's root down",
            Self::LeadsOutside => "the path leads outside the repository",
            Self::Internal => "the path leads into `.git` or `.beleg`",
            Self::Protected => "a contract protects the file",
            Self::NotAFile => "it is not a regular file",
            Self::Missing => "there is no such file",
            Self::Unreadable(kind) => return write!(out, "it cannot be read: {kind}"),
        })
    }
}

impl std::error::Error for Refusal {}
