//! Finds the source files. Nothing outside the project, such as a global git setting, has a say.

use std::{collections::BTreeSet, fs, path::Path};

use diagnostic::{Diagnostic, Result};
use ignore::{
    WalkBuilder,
    gitignore::{Gitignore, GitignoreBuilder},
};
use project::{RelPath, RelPathBuf};
use sources::{file::unknown_format, format::Format};

use crate::{bundle::lock::MANIFEST_FILE, settings::Project};

/// The result of listing the sources.
#[derive(Default)]
pub(crate) struct SourceFiles {
    /// The paths from the project's root, sorted bytewise.
    pub(crate) files: Vec<RelPathBuf>,
    /// How many files were of no format that can be read.
    pub(crate) others: usize,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Lists the sources in `roots`, which all exist.
pub(crate) fn find(project: &Project, roots: &BTreeSet<RelPathBuf>) -> Result<SourceFiles> {
    let excluded = exclusions(project)?;
    let mut found = SourceFiles::default();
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
    // A symbolic link that is named is followed, so it needs no warning.
    let is_named = |file: &String| roots.contains(RelPath::new(file));
    found.diagnostics.retain(|diagnostic| {
        diagnostic.is_error() || !diagnostic.file.as_ref().is_some_and(is_named)
    });
    found.diagnostics.sort();
    found.diagnostics.dedup();
    log::debug!("found {} sources in {roots:?}", found.files.len());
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

/// Adds the sources below the folder `root` to `found`.
fn walk(project: &Project, root: &RelPath, excluded: &Gitignore, found: &mut SourceFiles) {
    let start = project.root.join(root);
    let mut rules = vec![excluded.clone()];
    // The walker would look for `.gitignore` files beyond the project's root, so those above the
    // start are read here.
    if !root.leads_up() {
        for folder in Path::new(root.as_str()).ancestors().skip(1) {
            let (ignored, _) = Gitignore::new(project.root.join(folder).join(".gitignore"));
            rules.push(ignored);
        }
    }
    let wiki = project.wiki_folder();
    let mut walker = WalkBuilder::new(&start);
    walker
        .standard_filters(false)
        .hidden(true)
        .git_ignore(true)
        .require_git(false)
        .filter_entry(move |entry| is_wanted(entry, &rules, &wiki));

    let name_of = |path: &Path| root.join(&RelPathBuf::between(&start, path));
    for entry in walker.build() {
        match entry {
            Ok(entry) if entry.depth() == 0 || is_folder(&entry) => {}
            Ok(entry) => note_file(&entry, name_of(entry.path()), found),
            Err(error) => {
                if let Some(cause) = error.io_error() {
                    let name = failed_path(&error).map_or_else(|| root.to_owned(), name_of);
                    found
                        .diagnostics
                        .push(Diagnostic::io("list", name, &cause.kind().into()));
                }
            }
        }
    }
}

fn is_folder(entry: &ignore::DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// Whether the walk visits an entry. The first of `rules` that matches it decides.
fn is_wanted(entry: &ignore::DirEntry, rules: &[Gitignore], wiki: &Path) -> bool {
    let path = entry.path();
    let is_ignored = rules
        .iter()
        .map(|rules| rules.matched(path, is_folder(entry)))
        .find(|verdict| !verdict.is_none())
        .is_some_and(|verdict| verdict.is_ignore());
    let is_wiki = is_folder(entry) && (path == wiki || path.join(MANIFEST_FILE).exists());
    // Word keeps `~$name.docx` beside a document while it is open.
    let is_word_lock = entry.file_name().as_encoded_bytes().starts_with(b"~$");
    !is_ignored && !is_wiki && !is_word_lock
}

/// Counts a file that the walk has reached as a source, as another file or as a problem.
fn note_file(entry: &ignore::DirEntry, name: RelPathBuf, found: &mut SourceFiles) {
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
