//! What a verdict may know of the machine: the project's place, variables and a view of the disk.

mod machine;
mod repository;
mod run_git;

use std::{
    env,
    path::{Component, Path, PathBuf},
};

pub(crate) use self::machine::BlankMachine;
pub use self::machine::{Machine, ThisMachine};
use crate::text::UNKNOWN;

/// Linux follows no more symlinks in one path. The limit also ends a loop of links.
const MAX_LINKS: usize = 40;
const DEFAULT_TEMPORARY_FOLDER: &str = "/tmp";
/// The folders for temporary files on Linux and on macOS.
const TEMPORARY_FOLDERS: [&str; 6] = [
    DEFAULT_TEMPORARY_FOLDER,
    "/var/tmp",
    "/dev/shm",
    "/private/tmp",
    "/private/var/tmp",
    "/private/var/folders",
];

/// A project's place on a machine. Variables of this type are called `around`.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// The project's folder. It is absolute and holds no symlink.
    pub root: &'a Path,
    /// The user's home folder. It is absolute and holds no symlink.
    pub home: &'a Path,
    /// The view of the disk and the variables.
    pub machine: &'a dyn Machine,
}

/// What to do if the last part of a path is a symlink.
#[derive(Clone, Copy, PartialEq)]
enum LastLink {
    Follow,
    Keep,
}

impl Surroundings<'_> {
    /// Where the absolute `path` leads, whether or not anything is there yet.
    pub(crate) fn resolve(&self, path: &Path) -> PathBuf {
        self.follow_links(path, LastLink::Follow)
    }

    /// Like [`Self::resolve`], but if `path` itself is a symlink, the result is that link.
    pub(crate) fn resolve_parent(&self, path: &Path) -> PathBuf {
        self.follow_links(path, LastLink::Keep)
    }

    fn follow_links(&self, path: &Path, last_link: LastLink) -> PathBuf {
        // The root holds no symlink, so its parts need no look at the disk.
        let (mut real, rest) = match path.strip_prefix(self.root) {
            Ok(rest) => (self.root.to_owned(), rest),
            Err(_) => (PathBuf::new(), path),
        };
        let mut remaining = parts_in_reverse(rest);
        let mut links = 0;
        while let Some(part) = remaining.pop() {
            push_part(&mut real, &part);
            if (last_link == LastLink::Follow || !remaining.is_empty())
                && links < MAX_LINKS
                && let Some(target) = self.machine.link_target(&real)
            {
                links += 1;
                real.pop();
                remaining.extend(parts_in_reverse(&target));
            }
        }
        real
    }

    /// Whether `path` lies below the project's folder. A folder that holds the whole home folder
    /// is too wide to count as a project.
    pub(crate) fn is_in_project(&self, path: &Path) -> bool {
        path != self.root && path.starts_with(self.root) && !self.home.starts_with(self.root)
    }

    /// Whether `path` lies in a folder for temporary files.
    pub(crate) fn is_temporary(&self, path: &Path) -> bool {
        let chosen = self.resolve(&self.temporary_folder());
        self.is_disposable_in(&chosen, path)
            || TEMPORARY_FOLDERS
                .iter()
                .any(|folder| self.is_disposable_in(folder.as_ref(), path))
    }

    /// Whether `path` lies in an entry of the temporary `folder` that holds neither the project
    /// nor the home folder.
    fn is_disposable_in(&self, folder: &Path, path: &Path) -> bool {
        // Pointing `TMPDIR` at one of these does not make all that is in it disposable.
        if folder == self.home || folder.parent().is_none() {
            return false;
        }
        let Some(name) = path
            .strip_prefix(folder)
            .ok()
            .and_then(|rest| rest.iter().next())
        else {
            return false;
        };
        let entry = folder.join(name);
        !self.root.starts_with(&entry) && !self.home.starts_with(&entry)
    }

    /// The folder in which programs make their temporary files.
    pub(crate) fn temporary_folder(&self) -> PathBuf {
        self.folder_in_variable("TMPDIR")
            .unwrap_or_else(|| DEFAULT_TEMPORARY_FOLDER.into())
    }

    /// The value of a variable, if it is an absolute path.
    pub(crate) fn folder_in_variable(&self, name: &str) -> Option<PathBuf> {
        self.machine
            .variable(name)
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute())
    }

    /// The file that the command `program` runs, which is a path or a name on the `PATH`. This
    /// looks at the real disk, so it is for checking an installation, and not for verdicts.
    pub(crate) fn find_program(&self, program: &str) -> Option<PathBuf> {
        let folders = self.machine.variable("PATH").unwrap_or_default();
        env::split_paths(&folders)
            .map(|folder| folder.join(program))
            .find(|path| path.is_absolute() && path.is_file())
    }

    /// `text` with a leading `~` spelled out.
    pub(crate) fn expand_home(&self, text: &str) -> String {
        if text == "~" || text.starts_with("~/") {
            format!("{}{}", self.home.display(), &text[1..])
        } else {
            text.to_owned()
        }
    }

    /// A path as a person would write it.
    pub fn show(&self, path: &Path) -> String {
        let shown = if path == self.root {
            "the project's folder".to_owned()
        } else if let Ok(in_project) = path.strip_prefix(self.root) {
            in_project.display().to_string()
        } else if let Ok(in_home) = path.strip_prefix(self.home)
            && self.home.parent().is_some()
        {
            format!("~/{}", in_home.display())
        } else {
            path.display().to_string()
        };
        shown.replace(UNKNOWN, "…")
    }
}

/// `path` without `.` and `..`, going by its text alone.
pub(crate) fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        push_part(&mut normal, part.as_ref());
    }
    normal
}

fn parts_in_reverse(path: &Path) -> Vec<PathBuf> {
    path.components()
        .rev()
        .map(|part| part.as_os_str().into())
        .collect()
}

fn push_part(path: &mut PathBuf, part: &Path) {
    match part.components().next() {
        Some(Component::ParentDir) => {
            path.pop();
        }
        Some(Component::CurDir) | None => {}
        Some(_) => path.push(part),
    }
}
