//! Reads each page and its record, has it updated, and stages the result.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::{Diagnostic, Result};

use super::{
    Operation,
    update::{PageUpdate, dated},
};
use crate::{
    bundle::{
        Change, Folder, Snapshot, Transaction,
        index::Listing,
        lock::{self, Record, Rendering, SourceSection},
        merge::OnConflict,
        page::{Block, INDEX_FILE, LOG_FILE},
    },
    corpus::Corpus,
    plan::{PagePlan, Plan},
    render::{Location, render},
    wording::Table,
};

/// All that the pages of one run share.
pub(super) struct Pages<'a> {
    /// The wiki's folder, from the project's root.
    pub(super) wiki: &'a str,
    pub(super) folder: &'a Folder,
    pub(super) snapshot: &'a Snapshot,
    pub(super) plan: &'a Plan<'a>,
    pub(super) wording: &'a Table,
    pub(super) corpus: &'a Corpus,
    pub(super) adopted: BTreeSet<&'a str>,
    pub(super) resolutions: BTreeMap<&'a str, OnConflict>,
    pub(super) now: String,
    pub(super) commit: Option<String>,
    pub(super) transaction: &'a Transaction<'a>,
}

/// What the rest of a run needs from each page, once its text is staged.
pub(super) struct Updated {
    pub(super) page: String,
    pub(super) changes: Vec<Change>,
    pub(super) operation: Option<Operation>,
    /// Entries for the log, each after its date.
    pub(super) history: Vec<String>,
    pub(super) hold: Option<Diagnostic>,
    pub(super) notices: Vec<Diagnostic>,
    pub(super) listing: Option<Listing>,
    /// What search must take from the page itself: people's text, and claims of unreadable sources.
    pub(super) other_text: String,
}

impl Pages<'_> {
    pub(super) fn update(&self, page: &str) -> Result<Updated> {
        let record_file = lock::record_file(page);
        let exists = |file: &str| self.snapshot.digest(file).is_some();
        let record: Option<Record> = if exists(&record_file) {
            self.folder.read_lock(&record_file)?
        } else {
            None
        };
        let earlier = record
            .as_ref()
            .map(|record| &record.rendering)
            .filter(|earlier| !earlier.orphan);
        let sections = earlier.into_iter().flat_map(|earlier| &earlier.sections);
        let kept: Vec<_> = sections
            .filter(|section| self.corpus.is_unreadable(&section.source))
            .collect();
        let is_readable = |source: &usize| !self.plan.sources[*source].document.sections.is_empty();
        let planned = self.plan.page(page).filter(|planned| {
            planned.own.iter().any(is_readable) || !planned.gathered.picks.is_empty()
        });

        let update = PageUpdate {
            location: Location {
                wiki: self.wiki,
                page,
            },
            file: if exists(page) {
                self.folder.read_text(page).transpose()
            } else {
                None
            },
            record: record.as_ref(),
            is_adopted: self.adopted.contains(page),
            on_conflict: self.resolutions.get(page).copied().unwrap_or_default(),
            now: &self.now,
            commit: self.commit.as_deref(),
            is_rebuild: !exists(INDEX_FILE),
        };
        let mut outcome = update.apply(self.rendering(planned, earlier, &kept));
        // Even a held page's record takes the new wording, or it would be paid for again.
        if let Some((record, planned)) = outcome.record.as_mut().zip(planned) {
            let kept_passages: BTreeSet<_> = kept
                .iter()
                .flat_map(|section| &section.blocks)
                .filter_map(|block| block.passage())
                .collect();
            record
                .wording
                .retain(|worded| kept_passages.contains(&worded.passage));
            record
                .wording
                .extend(self.wording.kept_by(self.plan, planned));
            if kept.is_empty() {
                record.overview = self.wording.overview(page).cloned();
            }
        }

        let page_change = outcome
            .text
            .map(|text| {
                self.transaction
                    .stage(page, Some(&text), outcome.peoples_text.is_some())
            })
            .transpose()?;
        let record_change =
            self.transaction
                .stage_lock(&record_file, outcome.record.as_ref(), record.as_ref())?;
        let new_entry = outcome.log_entry.map(|entry| dated(&entry, &self.now));
        let lost_entries = outcome
            .record
            .filter(|_| !exists(LOG_FILE))
            .into_iter()
            .flat_map(|record| record.history);
        let kept_blocks = kept
            .iter()
            .filter(|section| !section.gathered)
            .flat_map(|section| &section.blocks);
        let other_text: Vec<_> = outcome
            .peoples_text
            .into_iter()
            .chain(kept_blocks.map(|block| Block::new(block.text()).plain()))
            .collect();
        Ok(Updated {
            page: page.to_owned(),
            changes: page_change
                .flatten()
                .into_iter()
                .chain(record_change)
                .collect(),
            operation: outcome.operation,
            history: new_entry.into_iter().chain(lost_entries).collect(),
            hold: outcome.hold,
            notices: outcome.notices,
            listing: outcome.listing,
            other_text: other_text.join("\n"),
        })
    }

    /// The page as the plan has it. With `kept` sections of unreadable sources, all that may draw on them stays too.
    fn rendering(
        &self,
        planned: Option<&PagePlan<'_>>,
        earlier: Option<&Rendering>,
        kept: &[&SourceSection],
    ) -> Option<Rendering> {
        let earlier = earlier.filter(|_| !kept.is_empty());
        let Some(planned) = planned else {
            return earlier.cloned();
        };
        let is_adopted = self.adopted.contains(planned.path.as_str());
        let fresh = render(
            self.plan,
            self.wording,
            planned,
            self.wiki,
            kept.iter().copied().cloned().collect(),
            is_adopted,
        );
        let Some(Rendering {
            description,
            opening,
            related,
            ..
        }) = earlier.cloned()
        else {
            return Some(fresh);
        };
        Some(Rendering {
            description,
            opening,
            related,
            ..fresh
        })
    }
}
