//! Which folders and files a run reads: those named now, configured, or remembered.

use std::{collections::BTreeSet, fs};

use diagnostic::{Diagnostic, Result, closest};

use super::Request;
use crate::{
    Project,
    bundle::{
        Folder,
        lock::{MANIFEST_FILE, Manifest},
    },
    corpus::{self, Found},
    paths,
    settings::DEFAULT_SOURCES,
};

pub(super) struct Roots {
    /// The wiki's manifest with the paths of this run.
    pub(super) manifest: Manifest,
    all: BTreeSet<String>,
    /// Those that the wiki has not seen before.
    new: BTreeSet<String>,
}

impl Roots {
    /// Fails if any is missing, so that a slip or an unmounted disk cannot orphan the wiki.
    pub(super) fn resolve(
        project: &Project,
        folder: &Folder,
        request: &Request<'_>,
    ) -> Result<Self> {
        let earlier: Option<Manifest> = folder.read_lock(MANIFEST_FILE)?;
        let is_first_run = earlier.is_none();
        let mut manifest = earlier.unwrap_or_default();
        for path in &request.forget {
            if !manifest.paths.remove(path) {
                let known: Vec<_> = manifest.paths.iter().map(|path| shown(path)).collect();
                return Err(Diagnostic::error(
                    "unknown-path",
                    "the wiki does not remember this path",
                )
                .in_file(shown(path))
                .with_hint(format!("it remembers: {}", known.join(", "))));
            }
        }
        let mut new: BTreeSet<_> = request
            .paths
            .iter()
            .filter(|path| !manifest.paths.contains(*path))
            .cloned()
            .collect();
        let uses_default = is_first_run && new.is_empty() && project.settings.sources.is_empty();
        new.extend(uses_default.then(|| DEFAULT_SOURCES.to_owned()));

        let mut all: BTreeSet<_> = manifest
            .paths
            .iter()
            .chain(&project.settings.sources)
            .cloned()
            .collect();
        for path in new.iter().chain(&all) {
            check(project, path, manifest.paths.contains(path))?;
        }
        // What a known folder's walk finds anyway is not remembered: deleting it later is no error.
        if new
            .iter()
            .any(|path| all.iter().any(|known| paths::is_within(path, known)))
        {
            let known = corpus::find(project, &all)?.files;
            new.retain(|path| {
                !known.iter().any(|file| paths::is_within(file, path))
                    || !all.iter().any(|root| paths::is_within(path, root))
            });
        }
        manifest.paths.extend(new.iter().cloned());
        all.extend(new.iter().cloned());
        Ok(Self {
            manifest,
            new: if is_first_run { all.clone() } else { new },
            all,
        })
    }

    pub(super) fn find_sources(&self, project: &Project) -> Result<Found> {
        let found = corpus::find(project, &self.all)?;
        let mentioned = || {
            found.files.iter().chain(
                found
                    .diagnostics
                    .iter()
                    .filter(|found| found.is_error())
                    .filter_map(|found| found.file.as_ref()),
            )
        };
        match self
            .new
            .iter()
            .find(|root| !mentioned().any(|file| paths::is_within(file, root)))
        {
            None => Ok(found),
            Some(root) => Err(Diagnostic::error(
                "no-sources",
                "it holds no Markdown, text, HTML, PDF or DOCX file",
            )
            .in_file(shown(root))
            .with_hint("hidden files, symbolic links and what .gitignore names are skipped")),
        }
    }
}

/// Whether a compile would find a source at `path`, which starts at the project's root.
pub fn holds_sources(project: &Project, path: &str) -> bool {
    corpus::find(project, &BTreeSet::from([path.to_owned()]))
        .is_ok_and(|found| !found.files.is_empty())
}

/// The folder for new sources, and whether the next compile reads it unasked. That is `raw`, unless the
/// wiki reads other folders only.
pub fn source_folder(project: &Project) -> Result<(String, bool)> {
    let remembered = match Folder::existing(project, project.wiki_folder()) {
        Ok(folder) => {
            folder
                .read_lock::<Manifest>(MANIFEST_FILE)?
                .unwrap_or_default()
                .paths
        }
        Err(_) => BTreeSet::new(),
    };
    let all: Vec<&str> = project
        .settings
        .sources
        .iter()
        .chain(&remembered)
        .map(String::as_str)
        .collect();
    let is_usable = |path: &&str| paths::is_within(path, "") && project.root.join(path).is_dir();
    let is_default_read = all.is_empty() || all.contains(&DEFAULT_SOURCES);
    let other = all.into_iter().find(is_usable).filter(|_| !is_default_read);
    Ok((
        other.unwrap_or(DEFAULT_SOURCES).to_owned(),
        is_default_read || other.is_some(),
    ))
}

fn shown(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

fn check(project: &Project, path: &str, is_remembered: bool) -> Result<()> {
    if paths::is_within(path, &project.settings.output) {
        return Err(
            Diagnostic::error("source-in-wiki", "the wiki cannot be its own source")
                .in_file(path)
                .with_hint("to write the wiki elsewhere, set `compile.output` in beleg.yaml"),
        );
    }
    if project.root.join(path).exists() {
        return Ok(());
    }
    let parent = paths::folder(path);
    let siblings = fs::read_dir(project.root.join(parent))
        .into_iter()
        .flatten()
        .flatten();
    let siblings: Vec<_> = siblings
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    let hint = match closest(paths::file_name(path), siblings.iter().map(String::as_str)) {
        _ if is_remembered => {
            format!("restore it, or give it up with `beleg compile --forget {path}`")
        }
        Some(similar) => format!("did you mean `{}`?", paths::join(parent, similar)),
        None => "name the folder that holds your documents: `beleg compile PATH`".to_owned(),
    };
    Err(
        Diagnostic::error("missing-source", "there is no such folder or file")
            .in_file(path)
            .with_hint(hint),
    )
}
