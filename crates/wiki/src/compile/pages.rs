//! Reads each page, has it updated, and stages the result.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;

use super::{
    Operation,
    moves::{self, Move},
    previous::PreviousWiki,
    settled::{OpenPages, PageFacts, SettledPages},
    summaries::Summaries,
    unreadable,
    update::{Outcome, PageUpdate, dated},
};
use crate::{
    bundle::{
        Change, Folder, PageFiles, Snapshot, Transaction,
        lock::{self, Record},
        merge::{OnConflict, origins},
        page::{Block, INDEX_FILE, Page},
    },
    corpus::Corpus,
    plan::{PagePlan, Plan},
    progress::Progress,
    render::Renderer,
    wording::PlanWording,
};

/// All that the pages of one run share.
pub(super) struct PageUpdater<'a> {
    pub(super) previous: &'a PreviousWiki<'a>,
    pub(super) open: &'a OpenPages<'a>,
    pub(super) settled: &'a SettledPages<'a>,
    pub(super) summaries: Summaries<'a>,
    pub(super) folder: &'a Folder,
    pub(super) snapshot: &'a Snapshot,
    pub(super) plan: &'a Plan<'a>,
    pub(super) wording: &'a PlanWording<'a>,
    pub(super) renderer: &'a Renderer<'a>,
    pub(super) corpus: &'a Corpus,
    /// The sources that a contract forbids reading.
    pub(super) protected: &'a BTreeSet<RelPathBuf>,
    /// The folders and files that were purged.
    pub(super) purged: &'a BTreeSet<RelPathBuf>,
    pub(super) resolutions: &'a BTreeMap<RelPathBuf, OnConflict>,
    /// Whether the log has been deleted, and is made again from the pages' records.
    pub(super) restores_log: bool,
    /// The sources that have changed since the last compile.
    pub(super) changed_sources: BTreeSet<&'a RelPath>,
    pub(super) now: String,
    pub(super) commit: Option<String>,
    pub(super) transaction: &'a Transaction<'a>,
}

/// What the rest of a run needs from each page, once its text is staged.
#[derive(Default)]
pub(super) struct UpdatedPage {
    pub(super) path: RelPathBuf,
    pub(super) changes: Vec<Change>,
    pub(super) operation: Option<Operation>,
    /// The changed sources that are behind the operation.
    pub(super) changed_sources: Vec<RelPathBuf>,
    /// Entries for the log, each after its date.
    pub(super) history: Vec<String>,
    /// Why the page was left as it is.
    pub(super) hold: Option<Diagnostic>,
    pub(super) notices: Vec<Diagnostic>,
    pub(super) facts: PageFacts,
}

impl UpdatedPage {
    pub(super) fn unchanged(path: &RelPath, facts: PageFacts) -> Self {
        Self {
            path: path.to_owned(),
            facts,
            ..Self::default()
        }
    }
}

impl PageUpdater<'_> {
    /// Updates every open page.
    pub(super) fn update_all(&self, progress: &dyn Progress) -> Result<Vec<UpdatedPage>> {
        let mut paths: BTreeSet<_> = self.open.inputs.keys().copied().collect();
        progress.start("Writing pages", paths.len());
        let mut all = Vec::new();
        for Move { old, new } in moves::find(self.open, self.plan) {
            // A page takes the edits of only one other.
            if paths.contains(new)
                && let Some(moved) = self.move_edits(old, new)?
            {
                paths.remove(old);
                paths.remove(new);
                all.extend(moved);
            }
        }
        let others: Vec<_> = paths
            .into_par_iter()
            .map(|path| {
                let outcome = self.outcome(path, self.read(path));
                progress.advance();
                self.stage(path, outcome)
            })
            .collect::<Result<_>>()?;
        all.extend(others);
        Ok(all)
    }

    /// Updates a page and its successor so that the edits of the one stand on the other. It does
    /// nothing if there are none, or if they do not fit.
    fn move_edits(&self, old: &RelPath, new: &RelPath) -> Result<Option<[UpdatedPage; 2]>> {
        let Some(Ok(edited)) = self.read(old) else {
            return Ok(None);
        };
        let edited = Page::parse(&edited);
        let base = self.open.records[old].base_for(self.folder.location(old), &edited, &[]);
        let origins = origins(&base.body, &edited.body);
        let mut unedited = Page {
            front: base.front.clone(),
            body: Vec::new(),
        };
        for (origin, block) in origins.iter().zip(&edited.body) {
            if origin.is_unedited() {
                unedited.body.push(block.clone());
            }
        }
        let has_edits = unedited != edited || edited.body.len() != base.body.len();
        let mut successor = self.outcome(new, self.read(new));
        if !has_edits || !successor.take_edits(&base, &edited) {
            return Ok(None);
        }
        log::debug!("moving the edits of {old} to {new}");
        let mut without_edits = self.outcome(old, Some(Ok(unedited.to_markdown())));
        // The claims that have moved must not count as deleted if this page comes to life again.
        if let Some(record) = &mut without_edits.record {
            let left: BTreeSet<_> = unedited.body.iter().map(|it| it.imprint.digest).collect();
            record.rendering.retain(|it| left.contains(&it.digest));
            record.deleted.clear();
        }
        let mut successor = self.stage(new, successor)?;
        let mut deprecated = self.stage(old, without_edits)?;
        // As one group, the edits leave the old page only once the new page has them.
        successor.changes.append(&mut deprecated.changes);
        Ok(Some([successor, deprecated]))
    }

    /// The page's text, or why it cannot be read, or `None` if it has no file.
    fn read(&self, page: &RelPath) -> Option<Result<String>> {
        if !self.snapshot.contains(page) {
            return None;
        }
        let file = self.folder.read_text(page).transpose()?;
        // A crash of the machine can leave a new file empty. It counts as missing.
        let is_empty = file.as_ref().is_ok_and(|text| text.trim().is_empty());
        if is_empty && self.open.records.contains_key(page) {
            return None;
        }
        Some(file)
    }

    /// Decides what becomes of a page whose file is `file`.
    fn outcome(&self, page: &RelPath, file: Option<Result<String>>) -> Outcome {
        let record = self.open.records.get(page).copied();
        let is_adopted = self.previous.is_written(page);
        let planned = self.plan.page(page).filter(|it| self.has_passages(it));
        let mut rendering = planned.map(|planned| self.renderer.render(planned, is_adopted));
        let mut unreadable = Vec::new();
        if let Some(record) = record
            && unreadable::is_cited_by(record, self.corpus)
        {
            let Some(Ok(text)) = &file else {
                return Outcome {
                    record: Some(record.clone()),
                    ..Outcome::default()
                };
            };
            let last = unreadable::keep_last(record, &Page::parse(text), rendering);
            unreadable = unreadable::blocks(&last, self.corpus);
            rendering = Some(last);
        }
        let update = PageUpdate {
            location: self.folder.location(page),
            file,
            record,
            is_adopted,
            on_conflict: self.on_conflict(page),
            changed_sources: &self.changed_sources,
            now: &self.now,
            commit: self.commit.as_deref(),
            is_rebuild: !self.snapshot.contains(INDEX_FILE),
        };
        let mut outcome = update.apply(rendering);
        // Even a held page's record takes the new wording, or it would be paid for again.
        let old_record = record;
        if let (Some(record), Some(planned)) = (&mut outcome.record, planned) {
            self.store_wording(record, planned, &unreadable);
            if let Some(old) = old_record {
                record.former_wording = old.former_wording_of(&record.wording);
            }
            // A name is remembered for as long as the document has it.
            if unreadable.is_empty() {
                let mentions = planned.mentions.iter();
                let kept = mentions.filter(|(name, leads_to_code)| {
                    **leads_to_code || record.mentions.contains(*name)
                });
                record.mentions = kept.map(|(name, _)| name.clone()).collect();
            }
        }
        if let Some(record) = &mut outcome.record {
            record
                .former_wording
                .retain(|it| self.may_keep_text_of(&it.source));
        }
        outcome.unreadable_text = unreadable.iter().map(Block::with_strikes).collect();
        outcome
    }

    /// An agent may read a record if it may read its page's sources, and a former source need not be
    /// among those. A merge can bring back the wording of a purged one.
    fn may_keep_text_of(&self, former_source: &RelPath) -> bool {
        let is_purged = self.purged.iter().any(|path| former_source.is_within(path));
        !is_purged && !self.protected.contains(former_source)
    }

    /// How the page's conflicts are settled. A new layout is nobody's change, so it holds no page.
    fn on_conflict(&self, page: &RelPath) -> OnConflict {
        match (
            self.resolutions.get(page),
            self.open.records.get(page).copied(),
        ) {
            (Some(resolution), _) => *resolution,
            (None, Some(record)) if record.rendering.first_layout && !record.held => {
                OnConflict::KeepEdit
            }
            (None, _) => OnConflict::Hold,
        }
    }

    /// Stages the page's file and its record.
    fn stage(&self, page: &RelPath, outcome: Outcome) -> Result<UpdatedPage> {
        let record = self.open.records.get(page).copied();
        let mut files = self
            .previous
            .page(page)
            .map(|it| it.files)
            .unwrap_or_default();
        let mut changes = Vec::new();
        if let Some(text) = &outcome.text {
            let holds_peoples_text = outcome.peoples_text.is_some();
            changes.extend(
                self.transaction
                    .stage(page, Some(text), holds_peoples_text)?,
            );
        }
        if outcome.operation == Some(Operation::Removal) {
            changes.extend(self.transaction.stage(page, None, false)?);
        }
        let record_file = lock::record_file(page);
        changes.extend(self.transaction.stage_lock(
            &record_file,
            outcome.record.as_ref(),
            record,
        )?);
        for change in &changes {
            if *change.file == *page {
                files.page = change.digest();
            } else {
                files.record = change.digest();
            }
        }
        if let (Some(record), Some(file)) = (&outcome.record, files.record)
            && changes.iter().any(|change| change.file == record_file)
        {
            self.summaries.remember(record, file);
        }

        let mut history = Vec::new();
        if let Some(entry) = &outcome.log_entry {
            history.push(dated(entry, &self.now));
        }
        if self.restores_log
            && let Some(record) = outcome.record
        {
            history.extend(record.history);
        }

        let is_complete = outcome.unreadable_text.is_empty();
        let mut other_text = Vec::from_iter(outcome.peoples_text);
        other_text.extend(outcome.unreadable_text);
        let conflicts = self.plan.page(page).map(|it| self.wording.conflicts_of(it));
        let conflict_pages: BTreeSet<_> = conflicts
            .into_iter()
            .flatten()
            .map(|conflict| self.plan.pages[conflict.page].path.clone())
            .collect();
        let updated = UpdatedPage {
            path: page.to_owned(),
            changes,
            operation: outcome.operation,
            changed_sources: outcome.changed_sources,
            history,
            hold: outcome.hold,
            notices: outcome.notices,
            facts: PageFacts {
                listing: outcome.listing,
                other_text: other_text.join("\n"),
                conflict_pages: Vec::from_iter(conflict_pages),
            },
        };
        self.remember_if_settled(&updated, files, is_complete);
        Ok(updated)
    }

    /// Lets the next run skip a page that now has these `files`, unless it has something to report.
    fn remember_if_settled(&self, page: &UpdatedPage, files: PageFiles, is_complete: bool) {
        if let Some(Some(inputs)) = self.open.inputs.get(&*page.path)
            && is_complete
            && page.hold.is_none()
            && page.notices.is_empty()
        {
            self.settled.remember(*inputs, files, &page.facts);
        }
    }

    /// Whether a planned page cites anything but placeholders for unreadable sources.
    fn has_passages(&self, planned: &PagePlan<'_>) -> bool {
        let is_readable = |source: &usize| !self.plan.sources[*source].document.sections.is_empty();
        let is_about_code =
            planned.code().is_some() || (planned.is_start() && self.plan.code_guide.is_some());
        is_about_code || planned.own.iter().any(is_readable) || !planned.gathered.picks.is_empty()
    }

    /// Replaces a record's wording by this run's, except that of the `unreadable` blocks.
    fn store_wording(&self, record: &mut Record, planned: &PagePlan<'_>, unreadable: &[Block]) {
        let kept: BTreeSet<_> = unreadable
            .iter()
            .flat_map(|block| &block.imprint.passages)
            .collect();
        record.wording.retain(|it| kept.contains(&it.passage));
        let mut current = self.wording.kept_by(planned);
        current.retain(|it| !kept.contains(&it.passage));
        record.wording.extend(current);
        record.article = self.wording.article(&planned.path).cloned();
        record.rival_articles.clear();
    }
}
