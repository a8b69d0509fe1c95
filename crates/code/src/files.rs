//! How a project's files come in.

use std::collections::BTreeMap;

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};

/// The files of a project that may be read.
pub trait Files: Sync {
    /// Their paths from the project's root: the code, the manifests and any others. A file that is
    /// not listed is never read, and no import leads to it.
    fn paths(&self) -> Vec<&RelPath>;

    /// The decoded text of a listed file.
    fn read(&self, path: &RelPath) -> Result<String>;
}

impl Files for BTreeMap<RelPathBuf, String> {
    fn paths(&self) -> Vec<&RelPath> {
        self.keys().map(|path| &**path).collect()
    }

    fn read(&self, path: &RelPath) -> Result<String> {
        let missing = || Diagnostic::io("read", path, &std::io::ErrorKind::NotFound.into());
        self.get(path).cloned().ok_or_else(missing)
    }
}
