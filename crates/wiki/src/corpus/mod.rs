//! The sources: finding the files and reading them into documents.

mod walk;

use diagnostic::Diagnostic;
use evidence::Digest;
use rayon::prelude::*;
use sources::file::{read_bytes, read_document};

pub(crate) use self::walk::{Found, find};
use crate::{Progress, Project, paths};
use project::Cache;
use sources::document::Document;

#[derive(Debug)]
pub(crate) struct Source {
    /// From the project's root.
    pub(crate) path: String,
    pub(crate) document: Document,
}

#[cfg(test)]
impl Source {
    pub(crate) fn from_markdown(path: &str, markdown: &str) -> Self {
        Self {
            path: path.to_owned(),
            document: Document::from_markdown(paths::stem(path), markdown),
        }
    }
}

#[derive(Default)]
pub(crate) struct Corpus {
    /// Those with something to cite, sorted by path.
    pub(crate) sources: Vec<Source>,
    /// An error here means that its file, or all in its folder, could not be read.
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Corpus {
    pub(crate) fn read(
        project: &Project,
        found: &Found,
        cache: &Cache,
        progress: &dyn Progress,
    ) -> Self {
        progress.start("Reading sources", found.files.len());
        let read = |path: &String| {
            let result = read_document(&project.root.join(path), path, &project.pdf, Some(cache));
            progress.advance();
            result
        };
        let results: Vec<_> = found.files.par_iter().map(read).collect();
        let mut corpus = Self {
            sources: Vec::new(),
            diagnostics: found.diagnostics.clone(),
        };
        for (path, result) in found.files.iter().zip(results) {
            match result {
                Err(error) => corpus.diagnostics.push(error),
                Ok((document, _)) if document.sections.is_empty() => {
                    corpus.diagnostics.push(
                        Diagnostic::warning("empty", "it has no text to cite, so it gets no page")
                            .in_file(path)
                            .with_hint(
                                "list it under `compile.exclude` in beleg.yaml to pass over it",
                            ),
                    );
                }
                Ok((document, warning)) => {
                    corpus.diagnostics.extend(warning);
                    corpus.sources.push(Source {
                        path: path.clone(),
                        document,
                    });
                }
            }
        }
        corpus
    }

    pub(crate) fn is_unreadable(&self, path: &str) -> bool {
        let mut failures = self.diagnostics.iter().filter(|found| found.is_error());
        failures.any(|failure| {
            failure
                .file
                .as_ref()
                .is_some_and(|file| paths::is_within(path, file))
        })
    }
}

/// The digest of each file's bytes, or of the reason that it has none.
pub(crate) fn digests(project: &Project, files: &[String]) -> Vec<Digest> {
    let digest = |path: &String| {
        read_bytes(&project.root.join(path), path)
            .map_or_else(|error| Digest::of(error.message), Digest::of)
    };
    files.par_iter().map(digest).collect()
}
