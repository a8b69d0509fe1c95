//! The folder `.beleg`, which holds what stays on this machine and out of git.
//!
//! It has caches that beleg can make again, but also cases, paid answers and the guard's log.

use std::{
    fs::{self, DirBuilder},
    io,
    path::{Path, PathBuf},
};

/// The folder's name within the project's root.
pub const FOLDER: &str = ".beleg";

/// Makes the project's `.beleg` if it is missing, and returns its path.
///
/// The folder gets a `.gitignore` of its own, so the project's needs no entry for it.
pub fn create(root: &Path) -> io::Result<PathBuf> {
    let folder = root.join(FOLDER);
    let ignore_file = folder.join(".gitignore");
    // A full disk can leave the file empty, and an empty one ignores nothing.
    if fs::metadata(&ignore_file).is_ok_and(|file| file.len() > 0) {
        return Ok(folder);
    }
    // This does not make missing parents, so it never brings back a project that was deleted.
    if let Err(cause) = fs::create_dir(&folder)
        && !folder.is_dir()
    {
        return Err(cause);
    }
    fs::write(ignore_file, "*\n")?;
    Ok(folder)
}

/// Makes a folder and its missing parents so that only their owner can enter them.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
