//! Reads each page, has it updated, and stages the result.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;

use super::{
    Operation,
    moves::{self, Move},
    previous::PreviousWiki,
    update::{Outcome, PageUpdate, dated},
};
use crate::{
    bundle::{
        Change, Folder, Snapshot, Transaction,
        index::Listing,
        lock::{self, Record, Rendered, Rendering, SourceSection},
        merge::OnConflict,
        page::{Block, INDEX_FILE, LOG_FILE, Page},
    },
    corpus::Corpus,
    plan::{PagePlan, Plan},
    progress::Progress,
    render::{Location, render},
    wording::Table,
};

/// All that the pages of one run share.
pub(super) struct PageUpdater<'a> {
    pub(super) previous: &'a PreviousWiki,
    pub(super) folder: &'a Folder,
    pub(super) snapshot: &'a Snapshot,
    pub(super) plan: &'a Plan<'a>,
    pub(super) wording: &'a Table,
    pub(super) corpus: &'a Corpus,
    /// The pages that people wrote.
    pub(super) adopted: BTreeSet<&'a RelPath>,
    pub(super) resolutions: BTreeMap<&'a RelPath, OnConflict>,
    pub(super) now: String,
    pub(super) commit: Option<String>,
    pub(super) transaction: &'a Transaction<'a>,
}

/// What the rest of a run needs from each page, once its text is staged.
pub(super) struct UpdatedPage {
    pub(super) path: RelPathBuf,
    pub(super) changes: Vec<Change>,
    pub(super) operation: Option<Operation>,
    /// Entries for the log, each after its date.
    pub(super) history: Vec<String>,
    /// Why the page was left as it is.
    pub(super) hold: Option<Diagnostic>,
    pub(super) notices: Vec<Diagnostic>,
    pub(super) listing: Option<Listing>,
    /// What search must take from the page itself: people's text, and claims of unreadable sources.
    pub(super) other_text: String,
}

impl PageUpdater<'_> {
    /// Updates every page that is planned or was there before, in the order of their paths.
    pub(super) fn update_all(&self, progress: &dyn Progress) -> Result<Vec<UpdatedPage>> {
        let mut paths: BTreeSet<_> = self.previous.pages.iter().map(|page| &**page).collect();
        paths.extend(self.plan.pages.iter().map(|page| &*page.path));
        progress.start("Writing pages", paths.len());
        let mut all = Vec::new();
        for Move { old, new } in moves::find(self.previous, self.plan) {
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
        all.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(all)
    }

    /// Updates a page and its successor so that the edits of the one stand on the other. It does
    /// nothing if there are none, or if they do not fit.
    fn move_edits(&self, old: &RelPath, new: &RelPath) -> Result<Option<[UpdatedPage; 2]>> {
        let Some(Ok(edited)) = self.read(old) else {
            return Ok(None);
        };
        let rendered = self.previous.records[old].page();
        let mut successor = self.outcome(new, self.read(new));
        if edited == rendered.to_markdown()
            || !successor.take_edits(&rendered, &Page::parse(&edited))
        {
            return Ok(None);
        }
        log::debug!("moving the edits of {old} to {new}");
        let without_edits = self.outcome(old, Some(Ok(rendered.to_markdown())));
        let mut successor = self.stage(new, successor)?;
        let mut deprecated = self.stage(old, without_edits)?;
        // As one group, the edits leave the old page only once the new page has them.
        successor.changes.append(&mut deprecated.changes);
        Ok(Some([successor, deprecated]))
    }

    /// The page's text, or why it cannot be read, or `None` if it has no file.
    fn read(&self, page: &RelPath) -> Option<Result<String>> {
        if self.snapshot.contains(page) {
            self.folder.read_text(page).transpose()
        } else {
            None
        }
    }

    /// What the page showed after the last run, unless it was deprecated.
    fn live_rendering(&self, page: &RelPath) -> Option<&Rendering> {
        let rendering = &self.previous.records.get(page)?.rendering;
        if rendering.orphan {
            None
        } else {
            Some(rendering)
        }
    }

    /// The sections of sources that cannot be read now. They stay as they were.
    fn kept_sections(&self, page: &RelPath) -> Vec<&SourceSection> {
        self.live_rendering(page)
            .into_iter()
            .flat_map(|rendering| &rendering.sections)
            .filter(|section| self.corpus.is_unreadable(&section.source))
            .collect()
    }

    /// Decides what becomes of a page whose file is `file`.
    fn outcome(&self, page: &RelPath, file: Option<Result<String>>) -> Outcome {
        let record = self.previous.records.get(page);
        let kept = self.kept_sections(page);
        let planned = self
            .plan
            .page(page)
            .filter(|planned| self.has_passages(planned));
        let update = PageUpdate {
            location: Location {
                wiki: &self.folder.name,
                page,
            },
            file,
            record,
            is_adopted: self.adopted.contains(page),
            on_conflict: self.resolutions.get(page).copied().unwrap_or_default(),
            now: &self.now,
            commit: self.commit.as_deref(),
            is_rebuild: !self.snapshot.contains(INDEX_FILE),
        };
        let mut outcome = update.apply(self.rendering(planned, self.live_rendering(page), &kept));
        // Even a held page's record takes the new wording, or it would be paid for again.
        if let (Some(record), Some(planned)) = (&mut outcome.record, planned) {
            self.store_wording(record, planned, &kept);
        }
        outcome
    }

    /// Stages the page's file and its record.
    fn stage(&self, page: &RelPath, outcome: Outcome) -> Result<UpdatedPage> {
        let record = self.previous.records.get(page);
        let mut changes = Vec::new();
        if let Some(text) = &outcome.text {
            let holds_peoples_text = outcome.peoples_text.is_some();
            changes.extend(
                self.transaction
                    .stage(page, Some(text), holds_peoples_text)?,
            );
        }
        let record_file = lock::record_file(page);
        changes.extend(self.transaction.stage_lock(
            &record_file,
            outcome.record.as_ref(),
            record,
        )?);

        let mut history = Vec::new();
        if let Some(entry) = &outcome.log_entry {
            history.push(dated(entry, &self.now));
        }
        // A deleted log is restored from the pages' records.
        if !self.snapshot.contains(LOG_FILE)
            && let Some(record) = outcome.record
        {
            history.extend(record.history);
        }

        let mut other_text = Vec::from_iter(outcome.peoples_text);
        for section in self
            .kept_sections(page)
            .iter()
            .filter(|section| !section.gathered)
        {
            for block in &section.blocks {
                other_text.push(Block::new(block.text()).with_strikes());
            }
        }
        Ok(UpdatedPage {
            path: page.to_owned(),
            changes,
            operation: outcome.operation,
            history,
            hold: outcome.hold,
            notices: outcome.notices,
            listing: outcome.listing,
            other_text: other_text.join("\n"),
        })
    }

    /// Whether a planned page cites anything but placeholders for unreadable sources.
    fn has_passages(&self, planned: &PagePlan<'_>) -> bool {
        let is_readable = |source: &usize| !self.plan.sources[*source].document.sections.is_empty();
        planned.own.iter().any(is_readable) || !planned.gathered.picks.is_empty()
    }

    /// Replaces a record's wording by this run's, except that of the `kept` sections.
    fn store_wording(&self, record: &mut Record, planned: &PagePlan<'_>, kept: &[&SourceSection]) {
        let kept_passages: BTreeSet<_> = kept
            .iter()
            .flat_map(|section| &section.blocks)
            .filter_map(Rendered::passage)
            .collect();
        record
            .wording
            .retain(|worded| kept_passages.contains(&worded.passage));
        record
            .wording
            .extend(self.wording.kept_by(self.plan, planned));
        if kept.is_empty() {
            record.overview = self.wording.overview(&planned.path).cloned();
        }
    }

    /// The page as the plan has it. If it has `kept` sections, the parts that may draw on them stay
    /// as in the `previous` rendering.
    fn rendering(
        &self,
        planned: Option<&PagePlan<'_>>,
        previous: Option<&Rendering>,
        kept: &[&SourceSection],
    ) -> Option<Rendering> {
        let previous = if kept.is_empty() { None } else { previous };
        let Some(planned) = planned else {
            return previous.cloned();
        };
        let is_adopted = self.adopted.contains(&*planned.path);
        let kept = kept.iter().copied().cloned().collect();
        let wiki = &self.folder.name;
        let mut rendering = render(self.plan, self.wording, planned, wiki, kept, is_adopted);
        if let Some(previous) = previous {
            rendering.description = previous.description.clone();
            rendering.opening = previous.opening.clone();
            rendering.related = previous.related.clone();
        }
        Some(rendering)
    }
}
