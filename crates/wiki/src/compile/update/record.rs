//! Makes the lock's record and the log's entry for a page that was updated.

use evidence::Digest;
use sources::frontmatter::Entry;

use super::{Operation, Outcome, PageUpdate, Stamped, group};
use crate::bundle::{
    index::Listing,
    lock::{Record, Rendering},
    page::{Page, day_of, layers::Layers},
    verification,
};

impl PageUpdate<'_> {
    /// The record, the log entry and the listing for a page that has changed from `base` to `ours`.
    pub(super) fn record_rendering(
        &self,
        base: Option<&Page>,
        ours: &Stamped,
        rendering: Rendering,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        if base.is_none_or(|base| differ_in_structure(base, &ours.page)) {
            let operation = self.operation(&rendering);
            outcome.operation = Some(operation);
            outcome.log_entry = Some(self.log_entry(operation, &rendering));
        } else if base != Some(&ours.page) {
            outcome.operation = Some(Operation::Wording);
        }
        outcome.listing = Some(Listing {
            page: self.location.page.to_owned(),
            title: rendering.title.clone(),
            description: rendering.description.clone(),
            group: group(Some(&rendering)),
        });
        let front = &ours.page.front;
        let mut record = Record {
            at: ours.at.clone(),
            adopted: self.is_adopted,
            held: false,
            history: self.history(outcome.log_entry.as_deref()),
            frontmatter: front.iter().map(|entry| entry.text.clone()).collect(),
            rendering,
            wording: Vec::new(),
            overview: None,
            verified: None,
        };
        if let Some(previous) = self.record {
            record.wording = previous.wording.clone();
            record.overview = previous.overview.clone();
            if ours.page.has_key(verification::KEY) {
                record.verified = previous.verified;
            }
        }
        outcome.record = Some(record);
        outcome
    }

    /// What the log calls a change in structure that leads to `rendering`.
    fn operation(&self, rendering: &Rendering) -> Operation {
        if rendering.orphan {
            return Operation::Orphan;
        }
        let has_further_source = match self.record {
            Some(record) => rendering.sections.len() > record.rendering.sections.len(),
            None if self.is_adopted => true,
            None => return Operation::Creation,
        };
        if has_further_source {
            Operation::Synthesis
        } else {
            Operation::Update
        }
    }

    pub(super) fn log_entry(&self, operation: Operation, rendering: &Rendering) -> String {
        operation.entry(
            self.location.page,
            &rendering.title,
            &rendering.sources(),
            self.commit,
        )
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
fn differ_in_structure(base: &Page, ours: &Page) -> bool {
    if base == ours {
        return false;
    }
    structural_keys(base) != structural_keys(ours)
        || cited_passages(base) != cited_passages(ours)
        || Layers::of(&base.body).structure != Layers::of(&ours.body).structure
}

/// The frontmatter without the keys that tell when the page was written and who checked it.
fn structural_keys(page: &Page) -> Vec<&Entry> {
    page.front
        .iter()
        .filter(|entry| entry.key != "generated" && entry.key != verification::KEY)
        .collect()
}

fn cited_passages(page: &Page) -> Vec<Digest> {
    page.body.iter().filter_map(|block| block.passage).collect()
}
