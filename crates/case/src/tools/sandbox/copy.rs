//! Makes the scratch copy of a repository in which a command runs.
//!
//! Ignored files are copied too, since a build often needs generated ones. Protected files and
//! caches are left out, and installed dependencies are only linked.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use crate::{repository::Repository, tools::patch::PatchedFiles};

/// The three folders inside the scratch folder: the copy, and the command's `HOME` and `TMPDIR`.
pub(super) const COPY_FOLDER: &str = "repository";
pub(super) const HOME_FOLDER: &str = "home";
pub(super) const TEMPORARY_FOLDER: &str = "tmp";

/// The starts of the names of caches that tools write inside `node_modules`.
const DEPENDENCY_CACHES: [&str; 2] = [".cache", ".vite"];

/// Fills `scratch`, and returns the folders of the repository that the copy only links to.
pub(super) fn prepare(
    repository: &Repository,
    patched: &PatchedFiles,
    scratch: &Path,
) -> io::Result<Vec<PathBuf>> {
    for folder in [COPY_FOLDER, HOME_FOLDER, TEMPORARY_FOLDER] {
        fs::create_dir(scratch.join(folder))?;
    }
    let root = repository.root();
    let copy = scratch.join(COPY_FOLDER);
    let mut files = Vec::new();
    let mut linked = Vec::new();
    let mut unvisited = vec![PathBuf::new()];
    while let Some(folder) = unvisited.pop() {
        // A folder that cannot be read stays empty in the copy.
        let Ok(entries) = fs::read_dir(root.join(&folder)) else {
            continue;
        };
        for entry in entries {
            let entry = entry?;
            let kind = entry.file_type()?;
            let path = folder.join(entry.file_name());
            let from = entry.path();
            let to = copy.join(&path);
            // The scratch folder itself lies in the repository if `TMPDIR` does.
            if repository.check_path(&path).is_err() || from == scratch {
                continue;
            }
            if kind.is_symlink() {
                copy_link(&from, &to, root, &copy)?;
            } else if kind.is_file() {
                files.push(path);
            } else if kind.is_dir() && holds_dependencies(&from) && !holds_patch(&path, patched) {
                link_entries(&from, &to)?;
                linked.push(from);
            } else if kind.is_dir() && !is_cache(&from) {
                fs::create_dir(&to)?;
                unvisited.push(path);
            }
        }
    }
    files.par_iter().try_for_each(|path| -> io::Result<()> {
        fs::copy(root.join(path), copy.join(path))?;
        Ok(())
    })?;
    Ok(linked)
}

/// Writes the patched files into the copy.
pub(super) fn write_patch(patched: &PatchedFiles, scratch: &Path) -> io::Result<()> {
    for (path, file) in patched {
        let target = scratch.join(COPY_FOLDER).join(path);
        if let Some(folder) = target.parent() {
            fs::create_dir_all(folder)?;
        }
        // Replacing the file works on a read-only one too. An executable one must stay executable.
        let earlier = fs::metadata(&target);
        project::atomic::write(&target, file.after.as_bytes())?;
        if let Ok(earlier) = earlier {
            fs::set_permissions(&target, earlier.permissions())?;
        }
    }
    Ok(())
}

/// Whether a folder holds installed packages, which are too large to copy for each run.
fn holds_dependencies(folder: &Path) -> bool {
    folder.ends_with("node_modules") || folder.join("pyvenv.cfg").exists()
}

fn holds_patch(folder: &Path, patched: &PatchedFiles) -> bool {
    patched
        .keys()
        .any(|file| Path::new(file).starts_with(folder))
}

/// Whether a folder holds build output, which could be stale and hide a patch.
fn is_cache(folder: &Path) -> bool {
    folder.ends_with("__pycache__") || folder.join("CACHEDIR.TAG").exists()
}

/// Copies a symbolic link. One that points into the repository is made to point into the copy.
fn copy_link(from: &Path, to: &Path, root: &Path, copy: &Path) -> io::Result<()> {
    let target = fs::read_link(from)?;
    match target.strip_prefix(root) {
        Ok(inside) => symlink(&copy.join(inside), to),
        Err(_) => symlink(&target, to),
    }
}

/// Makes a folder of links to the entries of `from`, so that tools can write caches beside them.
fn link_entries(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let original = entry.path();
        let link = to.join(entry.file_name());
        let name = entry.file_name().to_string_lossy().into_owned();
        if DEPENDENCY_CACHES
            .iter()
            .any(|cache| name.starts_with(cache))
        {
            continue;
        }
        if name.starts_with('@') && original.is_dir() {
            // An npm scope is a further folder of packages.
            link_entries(&original, &link)?;
        } else {
            // A workspace's own packages are relative links. Kept so, they lead into the copy.
            let target = fs::read_link(&original).unwrap_or(original);
            symlink(&target, &link)?;
        }
    }
    Ok(())
}

#[cfg(unix)]
fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    let message = format!("cannot link {} to {}", link.display(), target.display());
    Err(io::Error::other(message))
}
