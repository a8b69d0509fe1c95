//! The scratch copy of a repository. Ignored files are copied too, since builds generate some that are needed.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use crate::{Repository, tools::patch::Patched};

pub(super) const COPY: &str = "repository";
pub(super) const HOME: &str = "home";
pub(super) const TEMPORARY: &str = "tmp";

/// Fills `scratch`, and returns the folders of the repository that the copy only links to.
pub(super) fn prepare(
    repository: &Repository,
    patched: &Patched,
    scratch: &Path,
) -> io::Result<Vec<PathBuf>> {
    let (root, copy) = (repository.root(), scratch.join(COPY));
    [COPY, HOME, TEMPORARY]
        .iter()
        .try_for_each(|name| fs::create_dir(scratch.join(name)))?;
    let (mut files, mut linked, mut ahead) = (Vec::new(), Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = ahead.pop() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten() {
            let entry = entry?;
            let (path, kind, from) = (
                folder.join(entry.file_name()),
                entry.file_type()?,
                entry.path(),
            );
            let to = copy.join(&path);
            let holds_a_patch = || {
                patched
                    .keys()
                    .any(|file| Path::new(file).starts_with(&path))
            };
            if repository.admit(&path).is_err() || from == scratch {
            } else if kind.is_symlink() {
                let target = fs::read_link(&from)?;
                link(
                    &target
                        .strip_prefix(root)
                        .map_or_else(|_| target.clone(), |inside| copy.join(inside)),
                    &to,
                )?;
            } else if kind.is_file() {
                files.push((from, to));
            } else if kind.is_dir() && holds_dependencies(&from) && !holds_a_patch() {
                link_entries(&from, &to)?;
                linked.push(from);
            } else if kind.is_dir() && !is_cache(&from) {
                fs::create_dir(&to)?;
                ahead.push(path);
            }
        }
    }
    files
        .par_iter()
        .try_for_each(|(from, to)| fs::copy(from, to).map(drop))?;
    Ok(linked)
}

pub(super) fn patch(patched: &Patched, scratch: &Path) -> io::Result<()> {
    for (path, (_, text)) in patched {
        let file = scratch.join(COPY).join(path);
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        // A file may be read-only, or need to stay executable.
        let permissions =
            fs::metadata(&file).and_then(|old| fs::remove_file(&file).map(|()| old.permissions()));
        fs::write(&file, text)?;
        permissions.map_or(Ok(()), |permissions| {
            fs::set_permissions(&file, permissions)
        })?;
    }
    Ok(())
}

/// Too large to copy for each run, and only read.
fn holds_dependencies(folder: &Path) -> bool {
    folder.ends_with("node_modules") || folder.join("pyvenv.cfg").exists()
}

/// Stale build output could hide a patch.
fn is_cache(folder: &Path) -> bool {
    folder.ends_with("__pycache__") || folder.join("CACHEDIR.TAG").exists()
}

/// Links each entry, so that tools can still make their caches beside them. A workspace's own packages
/// are relative links there, which must lead into the copy.
fn link_entries(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let (entry, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        match name.to_string_lossy() {
            name if name.starts_with(".cache") || name.starts_with(".vite") => {}
            name if name.starts_with('@') && entry.is_dir() => {
                link_entries(&entry, &to.join(&*name))?
            }
            _ => link(&fs::read_link(&entry).unwrap_or(entry), &to.join(name))?,
        }
    }
    Ok(())
}

fn link(target: &Path, at: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, at);
    #[cfg(not(unix))]
    return Err(io::Error::other(format!(
        "cannot link {} to {}",
        at.display(),
        target.display()
    )));
}
