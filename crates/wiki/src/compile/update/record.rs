//! Makes the lock's record and the log's entry for a page that was updated.

use std::collections::BTreeSet;

use evidence::Digest;
use project::RelPath;

use super::{Operation, Outcome, PageUpdate, Stamped, group};
use crate::bundle::{
    index::Listing,
    lock::{Record, Rendering},
    merge::OnConflict,
    page::{Block, Imprint, Role, day_of},
};

impl PageUpdate<'_> {
    /// The record, the log entry and the listing for a page that is now `ours`.
    pub(super) fn record_rendering(&self, ours: &Stamped, rendering: &Rendering) -> Outcome {
        let imprints = rendering.imprints();
        let mut outcome = Outcome {
            unedited_page: Some(ours.page.clone()),
            ..Outcome::default()
        };
        let changed_sources = || {
            self.changed_sources_of(rendering)
                .map(RelPath::to_owned)
                .collect()
        };
        match self.record {
            Some(record) if record.rendering == imprints => {}
            Some(record) if record.rendering.differs_only_in_related(&imprints) => {
                outcome.operation = Some(Operation::Update);
                outcome.changed_sources = changed_sources();
            }
            Some(record) if !differ_in_structure(&record.rendering, &imprints) => {
                outcome.operation = Some(Operation::Wording);
            }
            // The page was there, and only its record has been lost.
            None if self.file.is_some()
                && !self.is_adopted
                && self.on_conflict != OnConflict::DropEdit => {}
            _ => {
                let operation = self.operation(rendering);
                outcome.operation = Some(operation);
                outcome.log_entry = Some(self.log_entry(operation, rendering));
                outcome.changed_sources = changed_sources();
            }
        }
        outcome.listing = Some(Listing {
            page: self.location.page.to_owned(),
            title: rendering.title.clone(),
            description: rendering.description.clone(),
            group: group(Some(&imprints)),
        });
        outcome.record = Some(Record {
            at: ours.at.clone(),
            adopted: self.is_adopted,
            held: false,
            yielded_keys: ours.yielded_keys.clone(),
            history: self.history(outcome.log_entry.as_deref()),
            former: self
                .record
                .map_or(Vec::new(), |it| it.former_blocks_of(&imprints)),
            rendering: imprints,
            wording: self.record.map_or(Vec::new(), |it| it.wording.clone()),
            former_wording: self
                .record
                .map_or(Vec::new(), |it| it.former_wording.clone()),
            article: self.record.and_then(|record| record.article.clone()),
            signature: ours.signature.clone(),
            mentions: self
                .record
                .map(|it| it.mentions.clone())
                .unwrap_or_default(),
            orphan_blocks: self.orphan_blocks(rendering),
            ..Record::default()
        });
        outcome
    }

    /// The outcome for a page that goes, with its record.
    pub(super) fn remove(&self, record: &Record) -> Outcome {
        let rendering = record.rendering.with_text_of(&[]);
        Outcome {
            operation: Some(Operation::Removal),
            log_entry: Some(self.log_entry(Operation::Removal, &rendering)),
            changed_sources: self
                .changed_sources_of(&rendering)
                .map(RelPath::to_owned)
                .collect(),
            ..Outcome::default()
        }
    }

    /// What the record keeps of a deprecated page: the blocks that were beleg's when it became one.
    fn orphan_blocks(&self, rendering: &Rendering) -> Vec<String> {
        match self.record {
            _ if !rendering.orphan => Vec::new(),
            Some(record) if record.rendering.orphan => record.orphan_blocks.clone(),
            _ => rendering
                .blocks()
                .filter(|block| Block::new(&block.text).imprint.digest == block.imprint.digest)
                .map(|block| block.to_markdown().into_owned())
                .collect(),
        }
    }

    /// What the log calls a change in structure that leads to `rendering`.
    fn operation(&self, rendering: &Rendering) -> Operation {
        if rendering.orphan {
            return Operation::Orphan;
        }
        let has_further_source = match self.record {
            Some(record) => rendering.sources.len() > record.rendering.sources.len(),
            None if self.is_adopted => true,
            None => return Operation::Creation,
        };
        if has_further_source {
            Operation::Synthesis
        } else {
            Operation::Update
        }
    }

    /// The changed sources that the page draws on, or has drawn on until now.
    fn changed_sources_of<'r>(
        &'r self,
        rendering: &'r Rendering,
    ) -> impl Iterator<Item = &'r RelPath> {
        let mut sources = BTreeSet::new();
        if let Some(record) = self.record {
            sources = record.rendering.source_paths();
            sources.extend(rendering.source_paths());
        }
        let sources = sources.into_iter();
        sources.filter(|source| self.changed_sources.contains(source))
    }

    /// The entry names the sources that have changed, or all if the cause lies elsewhere.
    pub(super) fn log_entry(&self, operation: Operation, rendering: &Rendering) -> String {
        let mut sources: BTreeSet<_> = self.changed_sources_of(rendering).collect();
        if sources.is_empty() {
            sources = rendering.source_paths();
        }
        operation.entry(self.location.page, &rendering.title, &sources, self.commit)
    }

    /// The record's history with `new_entry` added.
    pub(super) fn history(&self, new_entry: Option<&str>) -> Vec<String> {
        let mut history = self
            .record
            .map(|record| record.history.clone())
            .unwrap_or_default();
        if let Some(entry) = new_entry.map(|entry| dated(entry, self.now))
            && !history.contains(&entry)
        {
            history.push(entry);
        }
        history
    }
}

/// A log entry as a page's history holds it: after the day of `time`.
pub(crate) fn dated(entry: &str, time: &str) -> String {
    format!("{} {entry}", day_of(time))
}

/// Whether a change gets a log entry. That must not depend on whether a model ran, or which.
fn differ_in_structure(old: &Rendering<Imprint>, new: &Rendering<Imprint>) -> bool {
    (old.kind, old.orphan) != (new.kind, new.orphan)
        || (&old.title, &old.description) != (&new.title, &new.description)
        || old.sources != new.sources
        || !fixed_blocks(old).eq(fixed_blocks(new))
}

/// The links under "See also" are left out, since a change in them alone gets no entry either.
fn fixed_blocks(rendering: &Rendering<Imprint>) -> impl Iterator<Item = Digest> {
    rendering
        .blocks()
        .filter(|imprint| imprint.role == Role::Fixed && !rendering.related.contains(imprint))
        .map(|imprint| imprint.digest)
}
