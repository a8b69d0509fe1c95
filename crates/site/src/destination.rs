//! Checks where a site may go: not into the wiki, and not where a compile would read it as a
//! source.

use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

use diagnostic::{Diagnostic, Result};
use project::RelPathBuf;
use wiki::Project;

/// The real path of `folder`, if a site can be written there. `roots` are the sources' folders.
pub(crate) fn resolve(
    project: &Project,
    folder: &Path,
    roots: &BTreeSet<RelPathBuf>,
) -> Result<PathBuf> {
    let folder = real_path(folder);
    if folder.starts_with(real_path(&project.wiki_folder())) {
        let message = "the site cannot be written into the wiki";
        return Err(Diagnostic::error("site-in-wiki", message)
            .in_file(project.relative(&folder))
            .with_hint("name another folder, or none for `.beleg/site`"));
    }
    for root in roots {
        if let Ok(below) = folder.strip_prefix(real_path(&project.root().join(root)))
            && !is_hidden(below)
        {
            let message = format!("the next compile of `./{root}` would read the site as a source");
            let hint = "name a folder outside the sources or a hidden one, \
                        or none for `.beleg/site`";
            return Err(Diagnostic::error("site-in-sources", message)
                .in_file(project.relative(&folder))
                .with_hint(hint));
        }
    }
    Ok(folder)
}

/// Whether a compile passes over `path`, because a name in it starts with a dot.
fn is_hidden(path: &Path) -> bool {
    path.iter()
        .any(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Resolves links and `..` in a path whose end need not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
        }
        if real.has_root()
            && let Ok(resolved) = real.canonicalize()
        {
            real = resolved;
        }
    }
    real
}
