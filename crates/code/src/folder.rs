//! A project's files on disk, without those that must not be read.

use std::{
    fs,
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result, text::read_text};
use ignore::WalkBuilder;
use project::{RelPath, RelPathBuf};

use crate::Files;

/// A larger file is data or generated, not something that a person wrote.
pub const MAX_FILE_BYTES: usize = 4 << 20;

/// Folders of installed packages, which are skipped even where no `.gitignore` names them.
const INSTALLED: [&str; 2] = ["node_modules", "site-packages"];

/// The files below a folder, except hidden, ignored and protected ones and symbolic links.
pub struct Folder {
    root: PathBuf,
    paths: Vec<RelPathBuf>,
    /// A warning for each folder that could not be listed.
    pub diagnostics: Vec<Diagnostic>,
}

impl Folder {
    /// Lists the files below the absolute path `root`. `is_protected` gets absolute paths.
    pub fn open(root: &Path, is_protected: impl Fn(&Path) -> bool) -> Self {
        let mut folder = Self {
            root: root.to_owned(),
            paths: Vec::new(),
            diagnostics: Vec::new(),
        };
        // Inside a repository, the `.gitignore` files between its top and the root count too.
        let is_in_repository = root.ancestors().any(|above| above.join(".git").exists());
        let walk = WalkBuilder::new(root)
            .standard_filters(false)
            .hidden(true)
            .git_ignore(true)
            .parents(is_in_repository)
            .require_git(is_in_repository)
            .filter_entry(|entry| !INSTALLED.iter().any(|name| entry.file_name() == *name))
            .sort_by_file_name(Ord::cmp)
            .build();
        for entry in walk {
            match entry {
                Ok(entry) => {
                    let path = entry.path();
                    // A symbolic link is no regular file. It could lead to a protected one.
                    let is_regular = entry.file_type().is_some_and(|kind| kind.is_file());
                    if is_regular && path.to_str().is_some() && !is_protected(path) {
                        folder.paths.push(RelPathBuf::between(root, path));
                    }
                }
                Err(error) if error.io_error().is_some() => {
                    let message = error
                        .to_string()
                        .replace(&format!("{}/", root.display()), "");
                    let warning = Diagnostic::warning("io", format!("cannot list {message}"));
                    folder.diagnostics.push(warning);
                }
                // git passes over a faulty line of a `.gitignore` too.
                Err(_) => {}
            }
        }
        folder
    }
}

impl Files for Folder {
    fn paths(&self) -> Vec<&RelPath> {
        self.paths.iter().map(|path| &**path).collect()
    }

    fn read(&self, path: &RelPath) -> Result<String> {
        let file = fs::File::open(self.root.join(path))
            .map_err(|cause| Diagnostic::io("read", path, &cause))?;
        read_text(file, MAX_FILE_BYTES).map_err(|error| error.in_file(path))
    }
}
