//! Takes a source out of the wiki for good: its text leaves the pages, the lock and the caches.
//!
//! An ordinary compile without the source already clears the live pages. What is left then are the
//! deprecated pages, the quotes in the records, the log and the caches.

use std::{collections::BTreeSet, fs, io};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use project::{LockKind, RelPath, RelPathBuf};
use serde::{Deserialize, Serialize};
use sources::frontmatter::{self, Entry};

use super::{Report, Request, update::REVIEW_EDIT, update_wiki};
use crate::{
    bundle::{
        Change, Folder, Snapshot, Transaction,
        lock::{self, LockFile, MANIFEST_FILE, Record},
        log::Log,
        merge::peoples_blocks,
        page::{LOG_FILE, Page},
    },
    progress::Progress,
    settings::Project,
    stamps::Stamps,
};

/// The code for a page that still has text of a purged source.
const NOT_PURGED: &str = "not-purged";

/// What a purge has done.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Purged {
    /// The pages that it has deleted, by their path within the wiki.
    pub removed: Vec<String>,
    /// What people wrote on the pages that drew on the source. It may repeat the source's words.
    pub notes: Vec<LeftNote>,
}

/// A person's text that a purge has left in place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeftNote {
    /// The page's path from the project's root.
    pub page: String,
    /// The line on which the text starts.
    pub line: u32,
}

/// Compiles the wiki without the request's purged paths, and removes what is left of them.
pub(super) fn purge_and_compile(
    project: &Project,
    request: &Request<'_>,
    progress: &dyn Progress,
) -> Result<Report> {
    let mut purge = Purge {
        project,
        folder: project.existing_wiki()?,
        paths: Vec::from_iter(request.purge.iter().map(|path| RelPath::new(path))),
        passages: BTreeSet::new(),
    };
    let affected = change_wiki(project, progress, |snapshot, it| purge.forget(snapshot, it))?;
    // A page that became held now would keep the source's text. An older hold is not ours to decide.
    let not_held = affected.iter().filter(|(_, record)| !record.held);
    let without_model = Request {
        keep_edits: not_held.map(|(page, _)| page.to_string()).collect(),
        now: request.now,
        baseline_commit: request.baseline_commit,
        ..Request::default()
    };
    let first = update_wiki(project, &without_model, progress)?;
    let removed = change_wiki(project, progress, |snapshot, it| purge.scrub(snapshot, it))?;
    purge.delete_caches(progress)?;

    let mut report = update_wiki(project, request, progress)?;
    report.changes.splice(0..0, first.changes);
    report.changes.retain(|it| !removed.contains(&it.page));
    let said_once = first.diagnostics.into_iter();
    report
        .diagnostics
        .extend(said_once.filter(|it| it.code == REVIEW_EDIT && !purge.has_cleared(it)));
    report.up_to_date = false;
    let mut notes = Vec::new();
    for (page, _) in &affected {
        let record = purge.folder.read_record(page)?;
        if record.as_ref().is_some_and(|record| purge.is_in(record)) {
            let error = Diagnostic::error(NOT_PURGED, "this held page still has the source's text");
            let hint = "settle the hold, and purge again";
            report
                .diagnostics
                .push(error.in_file(purge.folder.name_of(page)).with_hint(hint));
        }
        notes.extend(purge.notes_on(page, record.as_ref())?);
    }
    report.purged = Some(Purged {
        removed: Vec::from_iter(removed),
        notes,
    });
    Ok(report)
}

/// The warning for a page of a purged source, which a merge has brought back.
pub(super) fn has_come_back(folder: &Folder, page: &RelPath) -> Diagnostic {
    Diagnostic::warning(
        NOT_PURGED,
        "a merge has brought back text of a purged source",
    )
    .in_file(folder.name_of(page))
    .with_hint("purge that source again")
}

/// Lets a compile read the purged paths again that the user has named to it.
pub(super) fn take_back(
    project: &Project,
    request: &Request<'_>,
    progress: &dyn Progress,
) -> Result<()> {
    let named = Vec::from_iter(request.paths.iter().chain(&request.code));
    let Ok(Some(mut manifest)) = project.wiki().read_manifest() else {
        return Ok(());
    };
    let purged_before = manifest.purged.len();
    manifest
        .purged
        .retain(|path| !named.iter().any(|it| *it == path.as_str()));
    for path in named.into_iter().map(|path| RelPath::new(path)) {
        if let Some(folder) = manifest.purged.iter().find(|it| path.is_within(it)) {
            let error = Diagnostic::error("purged", "it lies in a folder that was purged");
            let hint = format!("`beleg compile {folder}` takes that back");
            return Err(error.in_file(path).with_hint(hint));
        }
    }
    if manifest.purged.len() == purged_before {
        return Ok(());
    }
    change_wiki(project, progress, |_, transaction| {
        let change = transaction.stage(MANIFEST_FILE, Some(&manifest.encode()), false)?;
        Ok((Vec::from_iter(change), ()))
    })
}

/// Makes the changes that `stage` prepares, while no other run can.
fn change_wiki<T>(
    project: &Project,
    progress: &dyn Progress,
    stage: impl FnOnce(&Snapshot, &Transaction<'_>) -> Result<(Vec<Change>, T)>,
) -> Result<T> {
    let folder = project.wiki();
    let _running = project.lock(LockKind::Exclusive, progress)?;
    Transaction::recover(&folder)?;
    let snapshot = Snapshot::take(&folder, &Stamps::open(&project.cache().read_only(), true))?;
    let transaction = Transaction::new(&folder, &snapshot, false);
    let (changes, result) = stage(&snapshot, &transaction)?;
    transaction.commit_all(changes)?;
    Ok(result)
}

/// Some pages, each with its record.
type Records = Vec<(RelPathBuf, Record)>;

struct Purge<'a> {
    project: &'a Project,
    folder: Folder,
    paths: Vec<&'a RelPath>,
    /// The passages that the wiki has from these paths.
    passages: BTreeSet<Digest>,
}

impl Purge<'_> {
    fn covers(&self, source: &RelPath) -> bool {
        self.paths.iter().any(|path| source.is_within(path))
    }

    /// Whether a page draws on the purged sources. A deprecated one may know them by an earlier
    /// path, and does if most of its passages are theirs.
    fn is_in(&self, record: &Record) -> bool {
        let passages = Vec::from_iter(record.rendering.blocks().flat_map(|it| &it.passages));
        let shared = passages
            .iter()
            .filter(|it| self.passages.contains(it))
            .count();
        record.sources_of_page().any(|source| self.covers(source))
            || (record.rendering.orphan && 2 * shared > passages.len())
    }

    /// Whether a warning is about a page that has lost its record.
    fn has_cleared(&self, warning: &Diagnostic) -> bool {
        let file = RelPath::new(warning.file.as_deref().unwrap_or_default());
        matches!(
            self.folder
                .read_record(&file.relative_to(&self.folder.name)),
            Ok(None)
        )
    }

    fn records(&self, snapshot: &Snapshot) -> Result<Records> {
        let mut records = Vec::new();
        for page in snapshot.files().filter_map(lock::page_of) {
            let record = self.folder.read_record(&page)?;
            records.extend(record.map(|record| (page, record)));
        }
        Ok(records)
    }

    /// Takes the paths out of the manifest, and returns the pages that draw on them.
    fn forget(
        &mut self,
        snapshot: &Snapshot,
        transaction: &Transaction<'_>,
    ) -> Result<(Vec<Change>, Records)> {
        let mut records = self.records(snapshot)?;
        let sections = records.iter().flat_map(|(_, it)| &it.rendering.sections);
        let blocks = sections
            .filter(|it| self.covers(&it.source))
            .flat_map(|it| &it.blocks);
        self.passages = blocks.flat_map(|block| block.passages.clone()).collect();

        let mut manifest = self.folder.read_manifest()?.unwrap_or_default();
        for path in &self.paths {
            let exists = self.project.root.join(path).exists();
            let mut sources = records.iter().flat_map(|(_, record)| record.all_sources());
            let is_source = sources.any(|source| source.is_within(path));
            // A file that is no source may still be one that a source includes.
            if path.is_empty() || !(is_source || self.project.root.join(path).is_file()) {
                let error = Diagnostic::error("unknown-path", "the wiki has nothing from it");
                let hint = "name a source's file or folder, as its page does under `sources`";
                return Err(error.in_file(path).with_hint(hint));
            }
            // A file that is gone needs no ban, which would also hit a later file of that name.
            if exists {
                manifest.purged.insert(RelPath::to_owned(path));
            }
        }
        manifest.paths.retain(|root| !self.covers(root));
        manifest.code.retain(|root| !self.covers(root));
        let change = transaction.stage(MANIFEST_FILE, Some(&manifest.encode()), false)?;
        records.retain(|(_, record)| self.is_in(record));
        Ok((Vec::from_iter(change), records))
    }

    /// Clears the deprecated pages, the records and the log. Returns the deleted pages.
    fn scrub(
        &self,
        snapshot: &Snapshot,
        transaction: &Transaction<'_>,
    ) -> Result<(Vec<Change>, BTreeSet<String>)> {
        let mut changes = Vec::new();
        let (mut cleared, mut removed) = (BTreeSet::new(), BTreeSet::new());
        for (page, old) in self.records(snapshot)? {
            let file = lock::record_file(&page);
            if !old.rendering.orphan || !self.is_in(&old) {
                let new = self.without_quotes(old.clone());
                changes.extend(transaction.stage_lock(&file, Some(&new), Some(&old))?);
                continue;
            }
            let notes = self.notes_alone(&page, &old)?;
            changes.extend(transaction.stage(&page, notes.as_deref(), true)?);
            changes.extend(transaction.stage(&file, None, false)?);
            if notes.is_none() {
                removed.insert(page.to_string());
            }
            cleared.insert(page);
        }
        if let Some(text) = self.folder.read_text(LOG_FILE)? {
            // An entry repeats its page's title. The pages of code have gone with the compile.
            let mut log = Log::parse(&text);
            log.remove_entries(|page, entry| {
                cleared.contains(page) || (!snapshot.contains(page) && self.is_named_in(entry))
            });
            changes.extend(transaction.stage(LOG_FILE, Some(&log.to_markdown()), true)?);
        }
        Ok((changes, removed))
    }

    /// Any stored reply of a model may quote the source. The compile before this has taken all
    /// accepted wording into the lock.
    fn delete_caches(&self, progress: &dyn Progress) -> Result<()> {
        let _running = self.project.lock(LockKind::Exclusive, progress)?;
        for folder in [self.project.cache().path(""), self.project.answers_folder()] {
            if let Err(cause) = fs::remove_dir_all(&folder)
                && cause.kind() != io::ErrorKind::NotFound
            {
                let name = self.project.relative(&folder);
                return Err(Diagnostic::io("remove", name, &cause));
            }
        }
        Ok(())
    }

    /// Whether a line of the log has one of the purged sources in a code span.
    fn is_named_in(&self, entry: &str) -> bool {
        entry.split('`').any(|span| self.covers(RelPath::new(span)))
    }

    /// The record without any wording that may quote the purged sources.
    fn without_quotes(&self, mut record: Record) -> Record {
        // All of it goes, since it may know a source by an earlier path.
        record.former_wording.clear();
        if let Some(article) = &mut record.article {
            for section in &mut article.sections {
                section.retain(|it| !it.support.iter().any(|quote| self.covers(&quote.source)));
            }
            article.sections.retain(|section| !section.parts.is_empty());
        }
        record
    }

    /// A page with only what people have written on it, or `None` if that is nothing.
    fn notes_alone(&self, path: &RelPath, record: &Record) -> Result<Option<String>> {
        let file = Page::parse(&self.folder.read_text(path)?.unwrap_or_default());
        let location = self.folder.location(path);
        let mut front = file.front.clone();
        front.retain(|it| it.key != "sources" && !record.has_rendered_entry(location, it));
        let mut body = Vec::from_iter(
            peoples_blocks(&record.rendering.base(), &file.body)
                .into_iter()
                .cloned(),
        );
        if front.is_empty() && body.is_empty() {
            return Ok(None);
        }
        body.iter_mut().for_each(|block| block.citations.clear());
        if frontmatter::find(&front, "type").is_none() {
            front.insert(0, Entry::new("type", "Note"));
        }
        Ok(Some(Page { front, body }.to_markdown()))
    }

    fn notes_on(&self, path: &RelPath, record: Option<&Record>) -> Result<Vec<LeftNote>> {
        let file = Page::parse(&self.folder.read_text(path)?.unwrap_or_default());
        let base = record.map(|it| it.rendering.base()).unwrap_or_default();
        let notes = peoples_blocks(&base, &file.body)
            .into_iter()
            .map(|block| LeftNote {
                page: self.folder.name_of(path).into(),
                line: block.line,
            });
        Ok(notes.collect())
    }
}
