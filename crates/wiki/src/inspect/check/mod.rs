//! Validates any OKF bundle, and for beleg's own also the citations and the log.

mod okf;

use std::{collections::BTreeSet, path::PathBuf};

use diagnostic::{Diagnostic, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    Progress, Project,
    bundle::{
        Folder,
        lock::{self, MANIFEST_FILE, Record},
        log::Log,
        page::{self, INDEX_FILE, LOG_FILE, Page},
    },
    inspect::audit::{self, Passages, Sources, Standing},
    paths,
};

#[derive(Debug, Serialize)]
pub struct Findings {
    /// Whether there is no error. Warnings are what OKF tolerates.
    pub ok: bool,
    pub pages: usize,
    pub citations: usize,
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks the bundle in the folder at the absolute `path`.
pub fn check(project: &Project, path: PathBuf, progress: &dyn Progress) -> Result<Findings> {
    let folder = Folder::existing(project, path)?;
    let mut files = folder.list()?;
    files.retain(|file| file.ends_with(".md"));
    if files.is_empty() {
        return Err(
            Diagnostic::error("no-wiki", "the folder holds no Markdown file")
                .in_file(folder.name_of(""))
                .with_hint("name a wiki's folder"),
        );
    }
    let has_lock = folder.path.join(MANIFEST_FILE).exists();
    let cited_by = |file: &String| {
        let page = Page::parse(&folder.read_text(file).ok()??);
        let cited = page
            .body
            .iter()
            .filter_map(|block| Some(audit::source_of(file, block.citation.as_ref()?)));
        (has_lock || page.is_generated()).then(|| cited.collect::<BTreeSet<_>>())
    };
    let cited: Vec<_> = files
        .par_iter()
        .filter(|file| page::is_page(file))
        .filter_map(cited_by)
        .collect();
    let is_ours = has_lock || !cited.is_empty();
    let cited: BTreeSet<_> = cited.into_iter().flatten().collect();

    progress.start("Checking", cited.len() + files.len());
    let read = |source: String| (source.clone(), Passages::read(project, &folder, &source));
    let sources = cited
        .into_par_iter()
        .map(read)
        .inspect(|_| progress.advance())
        .collect();
    let bundle = Bundle {
        folder,
        sources,
        is_ours,
    };
    let checked: Vec<_> = files
        .par_iter()
        .map(|file| bundle.check_file(file))
        .inspect(|_| progress.advance())
        .collect();

    let citations = checked.iter().map(|(citations, _)| citations).sum();
    let diagnostics: Vec<_> = checked.into_iter().flat_map(|(_, found)| found).collect();
    let pages = files.iter().filter(|file| page::is_page(file)).count();
    Ok(Findings {
        ok: !diagnostics.iter().any(Diagnostic::is_error),
        pages,
        citations,
        diagnostics,
    })
}

struct Bundle {
    folder: Folder,
    sources: Sources,
    is_ours: bool,
}

impl Bundle {
    /// How many citations a file has, and what is wrong with it.
    fn check_file(&self, file: &str) -> (usize, Vec<Diagnostic>) {
        let text = match self.folder.read_text(file) {
            Ok(text) => text.unwrap_or_default(),
            Err(cause) => return (0, vec![cause]),
        };
        let page = Page::parse(&text);
        let (citations, mut found) = match paths::file_name(file) {
            INDEX_FILE => (0, okf::index_faults(&page, file == INDEX_FILE)),
            LOG_FILE => (0, self.log_faults(&text, &page, file == LOG_FILE)),
            _ => self.page_faults(file, &page),
        };
        // Our log also tells of pages that people have deleted since.
        if !self.is_ours || file != LOG_FILE {
            found.extend(okf::broken_links(&self.folder, file, &text, &page));
        }
        found.sort_by_key(|found| found.line);
        (
            citations,
            found
                .into_iter()
                .map(|found| {
                    if found.file.is_some() {
                        found
                    } else {
                        found.in_file(self.folder.name_of(file))
                    }
                })
                .collect(),
        )
    }

    fn log_faults(&self, text: &str, page: &Page, is_at_root: bool) -> Vec<Diagnostic> {
        let log = Log::parse(text);
        let mut found = log.date_faults();
        if self.is_ours && is_at_root {
            found.extend(log.order_faults().into_iter().chain(log.clock_faults()));
            found.extend((!page.front.is_empty()).then(|| {
                Diagnostic::warning("log-frontmatter", "a log needs no frontmatter").at_line(1)
            }));
        }
        found
    }

    fn page_faults(&self, file: &str, page: &Page) -> (usize, Vec<Diagnostic>) {
        let (declared, mut found) = okf::page_faults(page);
        if !self.is_ours {
            return (0, found);
        }
        let record: Option<Record> = self
            .folder
            .read_lock(&lock::record_file(file))
            .unwrap_or_else(|cause| {
                found.push(cause);
                None
            });
        let is_orphan = record.as_ref().map_or(
            page.field("status").as_deref() == Some("deprecated"),
            |record| record.rendering.orphan,
        );
        let mut citations = 0;
        for claim in audit::claims(file, page, record.as_ref(), &self.sources) {
            let citation = claim.block.citation.as_ref();
            citations += usize::from(citation.is_some());
            let undeclared = citation.filter(|citation| {
                page.is_generated()
                    && declared.get(&citation.id) != Some(&Some(citation.resource()))
            });
            let undeclared = undeclared.map(|citation| {
                (
                    Standing::Broken,
                    format!(
                        "`sources` has no entry `{}` for the cited file",
                        citation.id
                    ),
                )
            });
            let Some((standing, fault)) = claim
                .fault
                .map(|fault| (claim.standing, fault))
                .or(undeclared)
            else {
                continue;
            };
            let diagnostic = match standing {
                Standing::Misquoted => Diagnostic::warning(
                    "misquoted",
                    format!("a person edited this claim, and {fault}"),
                )
                .with_hint("remove the `>` to make it your own words"),
                Standing::Overtaken => Diagnostic::warning("overtaken", fault)
                    .with_hint("edit it to agree, or delete it"),
                Standing::Stale => {
                    Diagnostic::error("stale-citation", format!("stale citation: {fault}"))
                        .with_hint("run `beleg compile`")
                }
                _ => Diagnostic::error("broken-citation", format!("broken citation: {fault}"))
                    .with_hint("run `beleg compile`, and mend what it reports"),
            };
            let diagnostic = diagnostic.at_line(claim.block.line);
            found.push(if is_orphan {
                diagnostic
                    .tolerated()
                    .with_hint("the page is deprecated; delete it when nobody needs it")
            } else {
                diagnostic
            });
        }
        found.extend(
            record
                .iter()
                .filter(|_| !is_orphan)
                .flat_map(|record| self.stale_facts(file, record, &declared)),
        );
        found.extend(page.conflict_marker());
        (citations, found)
    }

    fn stale_facts(
        &self,
        file: &str,
        record: &Record,
        declared: &okf::Declared,
    ) -> Vec<Diagnostic> {
        let is_stale = |section: &&lock::SourceSection| {
            let resource = declared.get(&section.id).and_then(Option::as_ref);
            let source = resource.and_then(|resource| {
                self.sources
                    .get(&paths::join(paths::folder(file), resource))?
                    .as_ref()
                    .ok()
            });
            source.is_some_and(|source| source.facts != section.facts)
        };
        let describe = |section: &lock::SourceSection| {
            Diagnostic::error(
                "stale-citation",
                format!(
                    "the date, status or other facts of {} have changed",
                    section.source
                ),
            )
            .with_hint("run `beleg compile`")
        };
        record
            .rendering
            .sections
            .iter()
            .filter(is_stale)
            .map(describe)
            .collect()
    }
}
