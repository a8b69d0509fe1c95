//! Validates any OKF bundle, and for beleg's own also the citations and the log.

mod gone_symbols;
mod okf;
mod places;
mod refusable;

use std::{collections::BTreeSet, path::PathBuf};

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;
use serde::Serialize;

use self::refusable::WordedBlock;
use crate::{
    bundle::{
        Folder,
        lock::{MANIFEST_FILE, Record},
        log::Log,
        page::{self, INDEX_FILE, LOG_FILE, Page},
    },
    corpus::SourceReader,
    inspect::audit::{self, AuditedClaim, Author, Passages, Sources, Standing},
    progress::Progress,
    settings::Project,
};

/// The result of checking a bundle.
#[derive(Debug, Serialize)]
pub struct Findings {
    /// Whether there is no error. Warnings are what OKF tolerates.
    pub ok: bool,
    /// How many pages were checked.
    pub pages: usize,
    /// How many citations were checked.
    pub citations: usize,
    /// What is wrong, in the order of the files.
    pub diagnostics: Vec<Diagnostic>,
}

/// Checks the bundle in the folder at the absolute `path`.
pub fn check(project: &Project, path: PathBuf, progress: &dyn Progress) -> Result<Findings> {
    let folder = project.existing_bundle(path)?;
    let mut files = folder.list()?;
    files.retain(|file| file.ends_with(".md"));
    if files.is_empty() {
        return Err(
            Diagnostic::error("no-wiki", "the folder holds no Markdown file")
                .in_file(&folder.name)
                .with_hint("name a wiki's folder"),
        );
    }
    let has_lock = folder.path.join(MANIFEST_FILE).exists();
    // Only beleg's own pages have citations to check.
    let cited_by = |file: &RelPathBuf| {
        let page = Page::parse(&folder.read_text(file).ok()??);
        (has_lock || page.is_generated()).then(|| page.cited_sources(file))
    };
    let cited: Vec<_> = files
        .par_iter()
        .filter(|file| page::is_page(file))
        .filter_map(cited_by)
        .collect();
    let is_ours = has_lock || !cited.is_empty();
    let cited: BTreeSet<_> = cited.into_iter().flatten().collect();

    progress.start("Checking", cited.len() + files.len());
    let reader = SourceReader::new(project);
    let read = |source: RelPathBuf| {
        let passages = Passages::read(&reader, &folder, &source);
        progress.advance();
        (source, passages)
    };
    let sources = cited.into_par_iter().map(read).collect();
    let bundle = Bundle {
        folder,
        sources,
        is_ours,
    };
    let checked: Vec<_> = files
        .par_iter()
        .map(|file| {
            let checked = bundle.check_file(file);
            progress.advance();
            checked
        })
        .collect();

    let mut all = Checked::default();
    for file in checked {
        all.citations += file.citations;
        all.found.extend(file.found);
        all.worded.extend(file.worded);
    }
    let mut diagnostics = places::add_faults(all.found, project, &bundle.folder, &files);
    diagnostics.extend(gone_symbols::find(
        project,
        &bundle.folder,
        &files,
        progress,
    )?);
    diagnostics.extend(refusable::find(
        project,
        &bundle.folder,
        &all.worded,
        progress,
    ));
    let pages = files.iter().filter(|file| page::is_page(file)).count();
    Ok(Findings {
        ok: !diagnostics.iter().any(Diagnostic::is_error),
        pages,
        citations: all.citations,
        diagnostics,
    })
}

/// The result of checking some files.
#[derive(Default)]
struct Checked {
    citations: usize,
    found: Vec<Diagnostic>,
    worded: Vec<WordedBlock>,
}

impl From<Vec<Diagnostic>> for Checked {
    fn from(found: Vec<Diagnostic>) -> Self {
        Self {
            found,
            ..Self::default()
        }
    }
}

struct Bundle {
    folder: Folder,
    sources: Sources,
    /// Whether beleg wrote the bundle, so that its own rules apply too.
    is_ours: bool,
}

impl Bundle {
    fn check_file(&self, file: &RelPath) -> Checked {
        let text = match self.folder.read_text(file) {
            Ok(text) => text.unwrap_or_default(),
            Err(cause) => return vec![cause].into(),
        };
        let page = Page::parse(&text);
        let name = RelPath::new(file.file_name());
        let mut checked = if name == INDEX_FILE {
            okf::index_faults(&page, file == INDEX_FILE).into()
        } else if name == LOG_FILE {
            self.log_faults(&text, &page, file == LOG_FILE).into()
        } else {
            self.page_faults(file, &page)
        };
        let found = &mut checked.found;
        // Our log also tells of pages that people have deleted since.
        if !self.is_ours || file != LOG_FILE {
            found.extend(okf::broken_links(&self.folder, file, &text, &page));
        }
        found.sort_by_key(|found| found.line);
        for diagnostic in found {
            diagnostic
                .file
                .get_or_insert_with(|| self.folder.name_of(file).into());
        }
        checked
    }

    fn log_faults(&self, text: &str, page: &Page, is_at_root: bool) -> Vec<Diagnostic> {
        let log = Log::parse(text);
        let mut found = log.date_faults();
        if self.is_ours && is_at_root {
            found.extend(log.order_faults());
            found.extend(log.clock_faults());
            if !page.front.is_empty() {
                found.push(
                    Diagnostic::warning("log-frontmatter", "a log needs no frontmatter").at_line(1),
                );
            }
        }
        found
    }

    fn page_faults(&self, file: &RelPath, page: &Page) -> Checked {
        let (declared, mut found) = okf::page_faults(page);
        if !self.is_ours {
            return found.into();
        }
        let record = match self.folder.read_record(file) {
            Ok(record) => record,
            Err(cause) => {
                found.push(cause);
                None
            }
        };
        let is_orphan = match &record {
            Some(record) => record.rendering.orphan,
            None => page.is_deprecated(),
        };
        let claims = audit::claims(
            self.folder.location(file),
            page,
            record.as_ref(),
            &self.sources,
        );
        for claim in &claims {
            let Some(mut fault) = claim_fault(claim, page, &declared) else {
                continue;
            };
            if is_orphan {
                fault = fault
                    .into_warning()
                    .with_hint("the page is deprecated; delete it when nobody needs it");
            }
            found.push(fault.at_line(claim.block.line));
        }
        if !is_orphan && let Some(record) = &record {
            found.extend(self.stale_facts(file, record, &declared));
        }
        if let Some(conflict) = page.conflict_marker() {
            found.push(conflict);
        }
        let worded = claims.iter().filter(|claim| claim.author == Author::Model);
        Checked {
            citations: claims.iter().map(|claim| claim.grounds.len()).sum(),
            found,
            worded: worded
                .map(|it| WordedBlock::new(file.to_owned(), it.block))
                .collect(),
        }
    }

    /// An error for each source whose date or status differs from what the page shows.
    fn stale_facts(
        &self,
        file: &RelPath,
        record: &Record,
        declared: &okf::Declared,
    ) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for cited in &record.rendering.sources {
            if let Some(Some(resource)) = declared.get(&cited.id)
                && let Some(Ok(source)) = self.sources.get(&file.folder().join(resource))
                && source.facts != cited.facts
            {
                let source = &cited.path;
                let message = format!("the date, status or other facts of {source} have changed");
                found.push(
                    Diagnostic::error("stale-citation", message).with_hint("run `beleg compile`"),
                );
            }
        }
        found
    }
}

/// What is wrong with a claim, or else with the frontmatter's entry for its source.
fn claim_fault(
    claim: &AuditedClaim<'_>,
    page: &Page,
    declared: &okf::Declared,
) -> Option<Diagnostic> {
    if let Some(fault) = &claim.fault {
        return Some(describe(claim.standing, fault));
    }
    for citation in &claim.block.citations {
        let Some(id) = &citation.id else { continue };
        let resource = declared.get(id).and_then(Option::as_deref);
        if resource != Some(citation.resource().as_str()) && page.is_generated() {
            let fault = format!("`sources` has no entry `{id}` for the cited file");
            return Some(describe(Standing::Broken, &fault));
        }
    }
    None
}

fn describe(standing: Standing, fault: &str) -> Diagnostic {
    match standing {
        Standing::Misquoted => Diagnostic::warning(
            "misquoted",
            format!("a person edited this claim, and {fault}"),
        )
        .with_hint("remove the `>` to make it your own words"),
        Standing::Overtaken => {
            Diagnostic::warning("overtaken", fault).with_hint("edit it to agree, or delete it")
        }
        Standing::Stale => Diagnostic::error("stale-citation", format!("stale citation: {fault}"))
            .with_hint("run `beleg compile`"),
        _ => Diagnostic::error("broken-citation", format!("broken citation: {fault}")).with_hint(
            "run `beleg compile`; a citation that a person wrote must be mended by hand",
        ),
    }
}
