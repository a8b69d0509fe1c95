//! The guard's view of the disk and the variables, which tests and examples replace with a blank.

use std::{
    env, fs,
    io::Read,
    path::{Path, PathBuf},
};

use super::run_git::run_git;
use crate::search::Search;

// These two limits bound the time that a huge file or folder can cost a hook.
const MAX_FILE_BYTES: u64 = 16 << 20;
const MAX_NAMES_IN_FOLDER: usize = 20_000;

/// A read-only view of a machine. The defaults describe one with no variables and no files.
pub trait Machine {
    /// The value of an environment variable.
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    /// Where `path` points, if it is a symlink.
    fn link_target(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether `path` leads to a file or a folder.
    fn exists(&self, _path: &Path) -> bool {
        false
    }

    /// Whether `path` leads to a folder.
    fn is_folder(&self, _path: &Path) -> bool {
        false
    }

    /// The sorted names of a folder's entries.
    fn names_in(&self, _folder: &Path) -> Vec<String> {
        Vec::new()
    }

    /// What the wiki's page on `term` would be called, without its extension.
    fn page_name(&self, term: &str) -> String {
        term.to_owned()
    }

    /// The text of a regular file.
    fn text_of(&self, _file: &Path) -> Option<String> {
        None
    }

    /// The text of a regular file that has at most `max_bytes`. A larger one is not opened.
    fn small_text_of(&self, _file: &Path, _max_bytes: usize) -> Option<String> {
        None
    }

    /// The files that a search would open. Without a disk, each of its globs stands for a file.
    fn files_searched(&self, search: &Search) -> Vec<PathBuf> {
        search.files_by_name()
    }

    /// What a git command that changes nothing prints in `folder`, if it succeeds in time.
    fn git(&self, _folder: &Path, _arguments: &[&str]) -> Option<String> {
        None
    }
}

/// Examples are judged on this machine, so that they give the same result everywhere.
pub(crate) struct BlankMachine;

impl Machine for BlankMachine {}

/// The machine that the program runs on.
pub struct ThisMachine {
    /// The wiki's rule for naming the page on a term.
    pub page_name: fn(&str) -> String,
}

impl Machine for ThisMachine {
    fn variable(&self, name: &str) -> Option<String> {
        env::var(name).ok()
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        fs::read_link(path).ok()
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let Ok(entries) = fs::read_dir(folder) else {
            return Vec::new();
        };
        let mut names: Vec<String> = entries
            .flatten()
            .take(MAX_NAMES_IN_FOLDER)
            .map(|entry| entry.file_name().to_string_lossy().into())
            .collect();
        names.sort();
        names
    }

    fn page_name(&self, term: &str) -> String {
        (self.page_name)(term)
    }

    fn small_text_of(&self, file: &Path, max_bytes: usize) -> Option<String> {
        if file.metadata().ok()?.len() > max_bytes as u64 {
            return None;
        }
        self.text_of(file)
    }

    fn files_searched(&self, search: &Search) -> Vec<PathBuf> {
        search.files_on_disk()
    }

    fn git(&self, folder: &Path, arguments: &[&str]) -> Option<String> {
        run_git(folder, arguments)
    }

    fn text_of(&self, file: &Path) -> Option<String> {
        // Opening a named pipe would wait for a writer.
        if !file.is_file() {
            return None;
        }
        let file = fs::File::open(file).ok()?;
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).into())
    }
}
