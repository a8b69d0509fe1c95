//! Replaces a file whole or not at all.
//!
//! The new content goes into a temporary file beside the target, and one rename puts it in place.
//! So neither a kill nor a full disk leaves half a file. The functions here differ only in the
//! permissions of the new file and in what they do with a symbolic link.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

/// Writes a file with the user's usual permissions. A symbolic link is replaced, not followed.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let staged =
        tempfile::Builder::new().make_in(folder_of(path), |name| File::create_new(name))?;
    fill_and_rename(staged, path, |file| file.write_all(bytes))
}

/// Like [`write()`], but the temporary file is `staging`, which must be on the same file system.
///
/// This suits a folder that gets published: the next run reuses the name, so killed runs cannot
/// pile up stray files there.
pub fn write_through(staging: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Whatever is there could be a symbolic link, which must not be followed.
    let _ = fs::remove_file(staging);
    File::create_new(staging)?.write_all(bytes)?;
    fs::rename(staging, path)
}

/// Writes a file that only its owner can read. A symbolic link is replaced, not followed.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_private_with(path, |file| file.write_all(bytes))
}

/// Like [`write_private`], for content that `fill` writes piece by piece.
pub fn write_private_with(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    fill_and_rename(NamedTempFile::new_in(folder_of(path))?, path, fill)
}

/// Changes a file that belongs to someone else, and keeps its permissions.
///
/// A symbolic link is followed and stays a link, because people often link their settings into a
/// repository of dotfiles. The file must exist.
pub fn rewrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = path.canonicalize()?;
    let permissions = fs::metadata(&target)?.permissions();
    write_private_with(&target, |file| {
        file.write_all(bytes)?;
        file.set_permissions(permissions)
    })
}

fn fill_and_rename(
    mut staged: NamedTempFile,
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    fill(staged.as_file_mut())?;
    staged.persist(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new("."))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write_private(&path, b"old").unwrap();

        let result = write_private_with(&path, |file| {
            file.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });

        assert!(result.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(mode(&path), 0o600);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn only_rewrite_follows_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("target");
        let link = folder.path().join("link");
        fs::write(&target, "old").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&target, &link).unwrap();

        rewrite(&link, b"rewritten").unwrap();
        assert!(link.is_symlink());
        assert_eq!(mode(&target), 0o640);

        write(&link, b"replaced").unwrap();
        assert!(!link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"rewritten");
    }

    #[test]
    fn a_link_left_as_the_staging_file_is_not_followed() {
        let folder = tempfile::tempdir().unwrap();
        let [other, staging, page] =
            ["other", "staging", "page"].map(|name| folder.path().join(name));
        fs::write(&other, "untouched").unwrap();
        symlink(&other, &staging).unwrap();

        write_through(&staging, &page, b"new").unwrap();

        assert_eq!(fs::read(&page).unwrap(), b"new");
        assert_eq!(fs::read(&other).unwrap(), b"untouched");
    }
}
