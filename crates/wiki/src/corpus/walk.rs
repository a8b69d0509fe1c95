//! Finding the source files. Nothing outside the project, such as a global git setting, has a say.

use std::{collections::BTreeSet, fs, path::Path};

use diagnostic::{Diagnostic, Result};
use ignore::{
    WalkBuilder,
    gitignore::{Gitignore, GitignoreBuilder},
};

use crate::{Project, paths};
use sources::file::unknown_format;
use sources::format::Format;

#[derive(Default)]
pub(crate) struct Found {
    /// From the project's root, sorted bytewise.
    pub(crate) files: Vec<String>,
    /// How many files were of no format that can be read.
    pub(crate) others: usize,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Lists the sources in `roots`, which all exist.
pub(crate) fn find(project: &Project, roots: &BTreeSet<String>) -> Result<Found> {
    let excluded = exclusions(project)?;
    let mut found = Found::default();
    for root in roots {
        if project.root.join(root).is_dir() {
            walk(project, root, &excluded, &mut found);
        } else if Format::of(root).is_some() && project.root.join(root).is_file() {
            found.files.push(root.clone());
        } else {
            return Err(unknown_format(root));
        }
    }
    found.files.sort();
    found.files.dedup();
    let is_named = |file: &String| roots.contains(file);
    found.diagnostics.retain(|diagnostic| {
        diagnostic.is_error() || !diagnostic.file.as_ref().is_some_and(is_named)
    });
    found.diagnostics.sort();
    found.diagnostics.dedup();
    Ok(found)
}

fn exclusions(project: &Project) -> Result<Gitignore> {
    let invalid = |cause: ignore::Error| {
        Diagnostic::error("invalid-setting", format!("`compile.exclude`: {cause}"))
            .in_file("beleg.yaml")
    };
    let mut builder = GitignoreBuilder::new(&project.root);
    for pattern in &project.settings.exclude {
        builder.add_line(None, pattern).map_err(invalid)?;
    }
    builder.build().map_err(invalid)
}

fn walk(project: &Project, root: &str, excluded: &Gitignore, found: &mut Found) {
    let start = project.root.join(root);
    // The walker would look for `.gitignore` files all the way up, so those above the start are read here.
    let above = Path::new(root)
        .ancestors()
        .skip(1)
        .filter(|_| paths::is_within(root, ""));
    let ignores: Vec<_> = above
        .map(|folder| Gitignore::new(project.root.join(folder).join(".gitignore")).0)
        .collect();
    let (excluded, wiki) = (excluded.clone(), project.wiki_folder());
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let verdict = [&excluded]
            .into_iter()
            .chain(&ignores)
            .map(|rules| rules.matched(entry.path(), is_folder))
            .find(|verdict| !verdict.is_none());
        let is_wiki = is_folder
            && (entry.path() == wiki
                || entry
                    .path()
                    .join(crate::bundle::lock::MANIFEST_FILE)
                    .exists());
        // Word keeps `~$name.docx` beside a document while it is open.
        !is_wiki
            && !verdict.is_some_and(|verdict| verdict.is_ignore())
            && !entry.file_name().as_encoded_bytes().starts_with(b"~$")
    };
    let mut walker = WalkBuilder::new(&start);
    walker
        .standard_filters(false)
        .hidden(true)
        .git_ignore(true)
        .require_git(false)
        .filter_entry(is_wanted);

    let name_of = |path: &Path| paths::join(root, &paths::relative(&start, path));
    for entry in walker.build() {
        match entry {
            Ok(entry)
                if entry.depth() == 0 || entry.file_type().is_some_and(|kind| kind.is_dir()) => {}
            Ok(entry) => note_file(&entry, name_of(entry.path()), found),
            Err(error) => {
                let name = failed_path(&error).map_or_else(|| root.to_owned(), name_of);
                found.diagnostics.extend(
                    error
                        .io_error()
                        .map(|cause| Diagnostic::io("list", name, &cause.kind().into())),
                );
            }
        }
    }
}

fn note_file(entry: &ignore::DirEntry, name: String, found: &mut Found) {
    let is_source = Format::of(&name).is_some();
    if entry.path_is_symlink()
        && (is_source || fs::metadata(entry.path()).is_ok_and(|target| target.is_dir()))
    {
        // A link can lead to private files, and the wiki is meant to be committed.
        let skipped = Diagnostic::warning(
            "symlink",
            "a symbolic link is not followed unless it is named",
        );
        found.diagnostics.push(
            skipped
                .in_file(name)
                .with_hint("give its path to `beleg compile` to include it"),
        );
    } else if !is_source || !entry.file_type().is_some_and(|kind| kind.is_file()) {
        found.others += 1;
    } else if entry.path().to_str().is_none() {
        found.diagnostics.push(
            Diagnostic::error("undecodable", "its name is not valid UTF-8")
                .in_file(name)
                .with_hint("rename it"),
        );
    } else {
        found.files.push(name);
    }
}

fn failed_path(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => failed_path(err),
        _ => None,
    }
}
