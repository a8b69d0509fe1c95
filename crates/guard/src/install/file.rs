//! Changes a host's settings file, whole or not at all.

use std::{fs, io, path::Path};

use diagnostic::{Diagnostic, Result};
use project::atomic;

use crate::{guard::Guard, host::HostSpec};

impl Guard<'_> {
    /// Replaces the text of `file` with what `edit` makes of it, and returns whether that differs.
    /// An empty text stands for a missing file, both before and after.
    pub(super) fn edit_settings(
        &self,
        file: &Path,
        edit: impl FnOnce(&str) -> Result<String>,
    ) -> Result<bool> {
        let name = self.show(file);
        let old = match fs::read_to_string(file) {
            Ok(text) => text,
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            Err(cause) => return Err(Diagnostic::io("read", name, &cause)),
        };
        let new = edit(&old).map_err(|error| error.in_file(&name))?;
        if new == old {
            return Ok(false);
        }
        log::debug!("writing {}", file.display());
        write_or_remove(file, &new).map_err(|cause| Diagnostic::io("write", name, &cause))?;
        Ok(true)
    }

    pub(super) fn show(&self, file: &Path) -> String {
        self.surroundings().show(file)
    }
}

fn write_or_remove(file: &Path, text: &str) -> io::Result<()> {
    if text.is_empty() {
        // Settings are often links into a repository of dotfiles, and must stay so.
        if file.is_symlink() {
            return atomic::rewrite(file, b"{}\n");
        }
        return fs::remove_file(file);
    }
    if file.exists() {
        return atomic::rewrite(file, text.as_bytes());
    }
    if let Some(folder) = file.parent() {
        fs::create_dir_all(folder)?;
    }
    // There is nothing to lose here, and a plain write follows a link whose target is missing.
    fs::write(file, text)
}

/// Removes the empty folders that installing a hook at `file` may have made. `hook_file` is the
/// end of that path which lies within the host's folder.
pub(super) fn remove_empty_folders(host: &HostSpec, file: &Path, hook_file: &str) {
    let subfolders = Path::new(hook_file).iter().count() - 1;
    for (level, folder) in file.ancestors().skip(1).enumerate() {
        // A folder of another name, such as one that a variable chose, is the user's own.
        let is_hosts_own =
            level < subfolders || (level == subfolders && folder.ends_with(host.project_folder));
        if !is_hosts_own || fs::remove_dir(folder).is_err() {
            break;
        }
    }
}
