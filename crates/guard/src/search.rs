//! A search that prints lines of the files below some folders, and the files that it would open.

use std::path::{Path, PathBuf};

use ignore::{WalkBuilder, overrides::OverrideBuilder, types::TypesBuilder};

/// Of each folder, at most this many entries are looked at in each of the two passes.
const MAX_ENTRIES: usize = 20_000;
/// The first pass goes only this deep, so that a huge folder cannot hide the files near the top.
const FIRST_PASS_DEPTH: usize = 3;
/// These folders are huge, and the keys in them are other people's test data.
const FOREIGN_FOLDERS: [&str; 5] = [
    ".git",
    "node_modules",
    "site-packages",
    "__pycache__",
    "target",
];

/// Where a search looks, and which files it leaves out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    /// The folders that it starts in.
    pub(crate) folders: Vec<PathBuf>,
    /// Globs as `rg -g` takes them: one picks files, and one that starts with `!` leaves them out.
    pub(crate) globs: Vec<String>,
    /// The kinds of file that it is limited to, by ripgrep's names.
    pub(crate) types: Vec<String>,
    /// It leaves out what `.gitignore` and its kin name.
    pub(crate) skips_ignored: bool,
    /// It leaves out names that start with a dot.
    pub(crate) skips_hidden: bool,
}

impl Search {
    /// The files on the disk that it would open.
    pub(crate) fn files_on_disk(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for folder in self.folders.iter().filter(|folder| folder.is_dir()) {
            let mut walk = self.walk_of(folder);
            if !collect_files(&walk, &mut files) {
                collect_files(walk.max_depth(Some(FIRST_PASS_DEPTH)), &mut files);
            }
        }
        files.sort();
        files
    }

    /// The files that its globs ask for, whether or not there are any.
    pub(crate) fn files_by_name(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for glob in self
            .globs
            .iter()
            .filter(|glob| !glob.starts_with('!') && *glob != "*")
        {
            files.extend(self.folders.iter().map(|folder| folder.join(glob)));
        }
        files
    }

    /// A glob or a type that cannot be understood is left aside, which can only add files.
    fn walk_of(&self, folder: &Path) -> WalkBuilder {
        let mut walk = WalkBuilder::new(folder);
        walk.standard_filters(self.skips_ignored)
            .hidden(self.skips_hidden);
        // The library would otherwise count the cores, which costs more than a small walk.
        walk.threads(1);
        walk.filter_entry(|entry| {
            !FOREIGN_FOLDERS
                .iter()
                .any(|name| entry.file_name() == *name)
        });
        let mut globs = OverrideBuilder::new(folder);
        if self.globs.iter().all(|glob| globs.add(glob).is_ok())
            && let Ok(globs) = globs.build()
        {
            walk.overrides(globs);
        }
        if !self.types.is_empty() {
            let mut types = TypesBuilder::new();
            types.add_defaults();
            for name in &self.types {
                types.select(name);
            }
            if let Ok(types) = types.build() {
                walk.types(types);
            }
        }
        walk
    }
}

/// Returns whether the walk has reached its end.
fn collect_files(walk: &WalkBuilder, files: &mut Vec<PathBuf>) -> bool {
    let mut entries = walk.build().flatten();
    for entry in entries.by_ref().take(MAX_ENTRIES) {
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            files.push(entry.into_path());
        }
    }
    entries.next().is_none()
}
