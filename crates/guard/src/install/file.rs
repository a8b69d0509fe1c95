//! Changing a file of someone else's.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use diagnostic::{Diagnostic, Result};
use tempfile::NamedTempFile;

use crate::project::Guard;

impl Guard<'_> {
    /// Changes a file's text as a whole or not at all. No text means no file. Returns whether it changed.
    pub(super) fn edit(
        &self,
        file: &Path,
        change: impl FnOnce(&str) -> Result<String>,
    ) -> Result<bool> {
        let old = match fs::read_to_string(file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|cause| Diagnostic::io("read", self.show(file), &cause))?,
        };
        let new = change(&old).map_err(|error| error.in_file(self.show(file)))?;
        if new != old {
            replace(file, &new)
                .map_err(|cause| Diagnostic::io("write", self.show(file), &cause))?;
        }
        Ok(new != old)
    }
}

fn replace(file: &Path, text: &str) -> io::Result<()> {
    if text.is_empty() && !file.is_symlink() {
        fs::remove_file(file)?;
        // Only empty folders go.
        let _ = file
            .ancestors()
            .skip(1)
            .take(2)
            .take_while(|folder| is_hosts_own(folder))
            .try_for_each(fs::remove_dir);
        return Ok(());
    }
    // Settings are often links into a repository of dotfiles, and must stay so.
    let Ok(real) = file.canonicalize() else {
        return file
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(file, text));
    };
    let mut staged = NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
    staged.write_all(if text.is_empty() {
        b"{}\n"
    } else {
        text.as_bytes()
    })?;
    staged
        .as_file()
        .set_permissions(fs::metadata(&real)?.permissions())?;
    staged.persist(real).map(drop).map_err(io::Error::from)
}

fn is_hosts_own(folder: &Path) -> bool {
    [".claude", ".codex", ".gemini", ".opencode", "plugins"]
        .iter()
        .any(|name| folder.ends_with(name))
}
