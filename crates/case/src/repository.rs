//! The files that an investigation may see, and the one way to read them.

use std::{
    fmt,
    fs::{self, File},
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use diagnostic::{Diagnostic, Result};
use ignore::WalkBuilder;

use crate::History;

/// A larger file is data or generated, not something a person wrote.
pub(crate) const MAX_FILE_BYTES: u64 = 2 << 20;

const INTERNAL_FOLDERS: [&str; 2] = [".git", ".beleg"];

/// Says whether a file, given relative to the root and with `/`, must not be seen.
pub type Protection = Box<dyn Fn(&str) -> bool + Send + Sync>;

pub struct Repository {
    root: PathBuf,
    is_protected: Protection,
    is_read_only: Protection,
    is_generated: fn(&Path) -> bool,
}

/// What a file holds. It displays as the text, or as a short note in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Text(String),
    Binary { bytes: u64 },
    Huge { bytes: u64 },
}

/// Why a path was not read. The wording never repeats the path, which may be a model's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Absolute,
    ParentFolder,
    LeadsOutside,
    Internal,
    Protected,
    NotAFile,
    Missing,
    Unreadable(io::ErrorKind),
}

impl Repository {
    pub fn open(root: impl AsRef<Path>, is_protected: Protection) -> Result<Self> {
        let named = root.as_ref();
        let cannot_open = |cause| Diagnostic::io("open", named.display(), &cause);
        let root = named.canonicalize().map_err(cannot_open)?;
        fs::read_dir(&root).map_err(cannot_open)?;
        Ok(Self {
            root,
            is_protected,
            is_read_only: Box::new(|_| false),
            is_generated: |_| false,
        })
    }

    /// Names the files that no patch may change.
    pub fn with_read_only(self, is_read_only: Protection) -> Self {
        Self {
            is_read_only,
            ..self
        }
    }

    /// Names, by their absolute paths, the folders that only repeat others. They can be read, but are not listed.
    pub fn with_generated(self, is_generated: fn(&Path) -> bool) -> Self {
        Self {
            is_generated,
            ..self
        }
    }

    /// Like `admit`, for a file that is to be changed.
    pub(crate) fn admit_change(&self, path: &Path) -> Result<String, Refusal> {
        self.admit(path).and_then(|plain| {
            if (self.is_read_only)(&plain) {
                Err(Refusal::Protected)
            } else {
                Ok(plain)
            }
        })
    }

    /// Absolute, with symlinks resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn history(&self) -> History<'_> {
        History::of(self)
    }

    /// Every regular file that is neither ignored nor protected, sorted bytewise.
    pub fn files(&self) -> Vec<String> {
        // Ignore files above the root count only inside the same work tree, and the user's own
        // never do: two people must get the same list.
        let is_in_work_tree = self
            .root
            .ancestors()
            .any(|folder| folder.join(".git").exists());
        let is_generated = self.is_generated;
        let walk = WalkBuilder::new(&self.root)
            .standard_filters(false)
            .git_ignore(true)
            .parents(is_in_work_tree)
            .require_git(is_in_work_tree)
            .filter_entry(move |entry| {
                let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
                !(entry.file_name().to_str().is_some_and(is_internal)
                    || (is_folder && is_generated(entry.path())))
            })
            .build();
        let mut files: Vec<_> = walk
            .flatten()
            .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
            .filter_map(|entry| self.admit(entry.path().strip_prefix(&self.root).ok()?).ok())
            .collect();
        files.sort_unstable();
        files
    }

    pub fn read(&self, path: &str) -> Result<Content, Refusal> {
        let target = self
            .root
            .join(self.admit(Path::new(path))?)
            .canonicalize()?;
        self.admit(
            target
                .strip_prefix(&self.root)
                .map_err(|_| Refusal::LeadsOutside)?,
        )?;
        // Asked before opening, because opening a FIFO waits for a writer.
        let metadata = fs::metadata(&target)?;
        let bytes = metadata.len();
        if !metadata.is_file() {
            return Err(Refusal::NotAFile);
        }
        if bytes > MAX_FILE_BYTES {
            return Ok(Content::Huge { bytes });
        }
        let mut content = Vec::with_capacity(bytes as usize);
        File::open(target)?
            .take(MAX_FILE_BYTES)
            .read_to_end(&mut content)?;
        Ok(match memchr::memchr(0, &content) {
            Some(_) => Content::Binary { bytes },
            None => Content::Text(String::from_utf8_lossy(&content).into_owned()),
        })
    }

    /// The start of a file that `files` has listed, and so needs none of the checks of `read`.
    pub(crate) fn bytes_of_listed(&self, path: &str) -> Option<Vec<u8>> {
        let file = File::open(self.root.join(path)).ok()?;
        let mut bytes =
            Vec::with_capacity(file.metadata().ok()?.len().min(MAX_FILE_BYTES) as usize);
        file.take(MAX_FILE_BYTES)
            .read_to_end(&mut bytes)
            .ok()
            .map(|_| bytes)
    }

    /// The file's text, for callers that pass over whatever has none.
    pub fn text(&self, path: &str) -> Option<String> {
        match self.read(path) {
            Ok(Content::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// Judges a path by its spelling alone, and gives its plain form.
    pub(crate) fn admit(&self, path: &Path) -> Result<String, Refusal> {
        let mut names = Vec::new();
        for component in path.components() {
            match component {
                Component::Prefix(_) | Component::RootDir => return Err(Refusal::Absolute),
                Component::ParentDir => return Err(Refusal::ParentFolder),
                Component::CurDir => {}
                Component::Normal(name) => {
                    names.push(
                        name.to_str()
                            .ok_or(Refusal::Unreadable(io::ErrorKind::InvalidFilename))?,
                    );
                }
            }
        }
        if names.iter().copied().any(is_internal) {
            return Err(Refusal::Internal);
        }
        let plain = names.join("/");
        if (self.is_protected)(&plain) {
            Err(Refusal::Protected)
        } else {
            Ok(plain)
        }
    }
}

/// In any case, because macOS and Windows open `.GIT` as `.git`.
fn is_internal(name: &str) -> bool {
    INTERNAL_FOLDERS
        .iter()
        .any(|folder| name.eq_ignore_ascii_case(folder))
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

impl fmt::Display for Content {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(text),
            Self::Binary { bytes } => write!(out, "a binary file of {bytes} bytes"),
            Self::Huge { bytes } => write!(out, "a file of {bytes} bytes, too large to read"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scratch::Scratch;

    #[test]
    fn lists_what_may_be_seen_without_git() {
        let names = [
            "b.rs",
            "a/z.rs",
            "a.log",
            ".github/ci.yml",
            ".beleg/x",
            "sub/.git/config",
            "a/secret",
        ];
        let scratch = Scratch::with(&names.map(|name| (name, "")));
        scratch.write(".gitignore", "*.log");
        assert_eq!(
            scratch.open("").files(),
            [".github/ci.yml", ".gitignore", "a/z.rs", "b.rs"]
        );
    }

    #[test]
    fn ignore_files_above_the_root_count_only_in_a_work_tree() {
        let scratch =
            Scratch::with(&[(".gitignore", "*.log"), ("app/a.log", ""), ("app/a.rs", "")]);
        assert_eq!(scratch.open("app").files(), ["a.log", "a.rs"]);
        scratch.git(&["init"]);
        assert_eq!(scratch.open("app").files(), ["a.rs"]);
    }

    #[test]
    fn a_root_must_be_a_folder() {
        let scratch = Scratch::with(&[("file", "")]);
        for name in ["file", "missing"] {
            assert!(Repository::open(scratch.root().join(name), Box::new(|_| false)).is_err());
        }
    }

    #[test]
    fn refuses_by_spelling() {
        let scratch = Scratch::with(&[("a/b.rs", ""), (".git/config", ""), ("secret.pem", "")]);
        let absolute = scratch.root().join("a/b.rs");
        for (path, refusal) in [
            (absolute.to_str().unwrap(), Refusal::Absolute),
            ("a/../a/b.rs", Refusal::ParentFolder),
            ("./.git/config", Refusal::Internal),
            (".GIT/config", Refusal::Internal),
            ("a/.beleg/case", Refusal::Internal),
            ("secret.pem", Refusal::Protected),
            ("a", Refusal::NotAFile),
            ("", Refusal::NotAFile),
            ("a/c.rs", Refusal::Missing),
            ("a/b.rs/c", Refusal::Missing),
            ("a\0", Refusal::Unreadable(io::ErrorKind::InvalidInput)),
        ] {
            assert_eq!(scratch.open("").read(path), Err(refusal), "{path}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn judges_a_symlink_by_where_it_leads() {
        let names = [
            "outside",
            "app/.git/config",
            "app/.beleg/case",
            "app/secret.pem",
            "app/a.rs",
        ];
        let scratch = Scratch::with(&names.map(|name| (name, "text")));
        let links = [
            ("up", ".."),
            ("git", ".git"),
            ("b", ".beleg"),
            ("key", "secret.pem"),
            ("same", "a.rs"),
        ];
        for (link, target) in links {
            std::os::unix::fs::symlink(target, scratch.root().join("app").join(link)).unwrap();
        }
        let repository = scratch.open("app");
        assert_eq!(repository.read("up/outside"), Err(Refusal::LeadsOutside));
        assert_eq!(repository.read("git/config"), Err(Refusal::Internal));
        assert_eq!(repository.read("b/case"), Err(Refusal::Internal));
        assert_eq!(repository.read("key"), Err(Refusal::Protected));
        assert_eq!(repository.text("same").unwrap(), "text");
        assert_eq!(repository.files(), ["a.rs"]);
    }

    #[cfg(unix)]
    #[test]
    fn never_opens_a_fifo() {
        let scratch = Scratch::with(&[]);
        let made = std::process::Command::new("mkfifo")
            .arg(scratch.root().join("pipe"))
            .status();
        assert!(made.unwrap().success());
        assert_eq!(scratch.open("").read("pipe"), Err(Refusal::NotAFile));
        assert!(scratch.open("").files().is_empty());
    }

    #[test]
    fn gives_a_note_for_what_is_no_text() {
        let scratch = Scratch::with(&[("image", "PNG\0")]);
        scratch.write("dump", "x".repeat(MAX_FILE_BYTES as usize + 1));
        scratch.write("latin", b"Gr\xF6sse");
        let repository = scratch.open("");
        assert_eq!(
            repository.read("image").unwrap().to_string(),
            "a binary file of 4 bytes"
        );
        assert_eq!(
            repository.read("dump"),
            Ok(Content::Huge {
                bytes: MAX_FILE_BYTES + 1
            })
        );
        assert_eq!(repository.text("latin").unwrap(), "Gr\u{FFFD}sse");
    }
}
