//! Updates a page that people have edited, and words what they should know about their edits.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use sources::frontmatter;

use super::{HELD, Operation, Outcome, PageUpdate, REVIEW_EDIT, Stamped, listing_of, peoples_text};
use crate::{
    bundle::{
        lock::Rendering,
        merge::{Conflict, OnConflict, Origin, merge, origins, with_todays_text},
        page::{Block, Page},
        verification,
    },
    compile::first_layout,
};

impl Outcome {
    /// Applies the edits that turned another page from `base` into `edited` to this page.
    /// Returns false, and changes nothing, if this page has edits of its own or they conflict.
    pub(crate) fn take_edits(&mut self, base: &Page, edited: &Page) -> bool {
        let (Some(record), Some(ours)) = (&self.record, &self.unedited_page) else {
            return false;
        };
        if edited.conflict_marker().is_some() {
            return false;
        }
        let Ok(mut merged) = merge(base, ours, edited, OnConflict::Hold) else {
            return false;
        };
        if frontmatter::values(&merged.front).is_err() {
            return false;
        }
        if verification::is_void(edited, &merged, None) {
            verification::remove(&mut merged);
        }
        self.peoples_text = Some(peoples_text(&ours.body, &merged));
        if let Some(listing) = &mut self.listing {
            *listing = listing_of(&listing.page, &merged, Some(&record.rendering));
        }
        self.text = Some(merged.to_markdown());
        true
    }
}

impl PageUpdate<'_> {
    /// Merges the rendering into the page's file. An error is a reason to hold the page.
    pub(super) fn merge_into(&self, rendering: &Rendering, file: &Page) -> Result<Outcome> {
        let without_repeats = self.record.map(|record| record.without_repeats(file));
        let theirs = without_repeats.as_ref().unwrap_or(file);
        if let Some(conflict) = theirs.conflict_marker() {
            return Err(self.two_edits_error(conflict));
        }
        if let Err(error) = frontmatter::values(&theirs.front) {
            let message = format!("its frontmatter is no valid YAML: {}", error.message);
            return Err(Diagnostic { message, ..error });
        }
        if theirs.has_frontmatter_as_text() {
            let message = "a formatter has turned its frontmatter into text";
            let hint = "restore the wiki from git, and give the formatter support for frontmatter \
                        and footnotes, such as mdformat-frontmatter and mdformat-footnote";
            return Err(Diagnostic::error(HELD, message).with_hint(hint));
        }
        let mut ours = self.stamp(rendering, Some(theirs));
        let base = match self.record {
            Some(record) => record.base_for(self.location, theirs, &ours.page.body),
            None if self.is_adopted => Page::default(),
            None => self.base_without_record(rendering, theirs, &mut ours)?,
        };
        // A person's page is not deprecated when its sources go. It only loses what beleg added.
        let returns_to_person = self.is_adopted && rendering.orphan;
        if returns_to_person {
            ours.page = Page::default();
        }
        let mut merged = merge(&base, &ours.page, theirs, self.on_conflict)
            .map_err(|conflict| self.conflict_error(conflict))?;
        // Of a deprecated page's blocks, beleg has only the text that the file has.
        merged.body.retain(|block| !block.text.is_empty());

        // Keys are merged one by one, which breaks a value that spans or refers to others.
        if merged.front != theirs.front && frontmatter::values(&merged.front).is_err() {
            let message = "its frontmatter cannot be merged key by key";
            let hint = "write it without anchors, and with each key at the start of a line";
            return Err(Diagnostic::error(HELD, message).with_hint(hint));
        }
        let mut notices = self.edits_to_review(&base, theirs, rendering);
        notices.extend(self.settle_verification(theirs, rendering, &mut ours, &mut merged));
        let mut outcome = self.record_rendering(&ours, rendering);
        outcome.notices = notices;
        if let (Some(new), Some(old)) = (&mut outcome.record, self.record) {
            // Deleting a claim is no reason to write the lock, or it would need a compile.
            new.deleted = if new.rendering == old.rendering && old.rivals.is_empty() {
                old.deleted.clone()
            } else {
                deleted_blocks(&ours.page, &merged)
            };
        }
        if returns_to_person {
            outcome.record = None;
        }
        let text = merged.to_markdown();
        if text != file.to_markdown() {
            // Where the lock sees no change, either line numbers have shifted or a key was put back.
            let operation = if merged.front == theirs.front {
                Operation::Update
            } else {
                Operation::Restoration
            };
            outcome.operation.get_or_insert(operation);
        }
        if text != ours.page.to_markdown() {
            let rendering = outcome.record.as_ref().map(|record| &record.rendering);
            outcome.listing = Some(self.listing(&merged, rendering));
            outcome.peoples_text = Some(peoples_text(&ours.page.body, &merged));
            outcome.unedited_page = None;
        }
        if text != file.to_markdown() {
            outcome.text = Some(text);
        }
        Ok(outcome)
    }

    /// Ends a verification whose claims have changed. If only the layout has, it is carried over,
    /// and where that cannot be done, the result is a warning.
    fn settle_verification(
        &self,
        theirs: &Page,
        rendering: &Rendering,
        ours: &mut Stamped,
        merged: &mut Page,
    ) -> Option<Diagnostic> {
        if !verification::is_void(theirs, merged, self.record) {
            return None;
        }
        let upgraded = self.record.filter(|record| {
            record.rendering.first_layout && !verification::is_void(theirs, theirs, self.record)
        });
        if upgraded.is_some_and(|it| first_layout::keeps_verification(it, theirs, rendering)) {
            if let Some(signature) = &mut ours.signature {
                signature.claims = verification::claims_digest(merged);
            }
            return None;
        }
        ours.remove_verification();
        verification::remove(merged);
        let message =
            "the page makes other claims in its new layout, so its verification has ended";
        upgraded.map(|_| Diagnostic::warning(REVIEW_EDIT, message).in_file(self.file_name()))
    }

    /// The base for a page of beleg's whose record is lost. Edits cannot be told from old wording
    /// then, so the page is taken up again only if its claims are those of today. It keeps its time.
    fn base_without_record(
        &self,
        rendering: &Rendering,
        theirs: &Page,
        ours: &mut Stamped,
    ) -> Result<Page> {
        *ours = self.stamp(rendering, None);
        if self.on_conflict == OnConflict::DropEdit {
            return Ok(theirs.clone());
        }
        let generated = theirs.value("generated");
        if let Some(Ok(time)) = generated["at"].as_str().map(str::parse::<jiff::Timestamp>) {
            ours.at = time.to_string();
            ours.page.front = rendering.frontmatter(self.location, &ours.at);
        }
        let claims = |page: &Page| -> Vec<_> {
            let cited = page.body.iter().filter(|block| block.is_cited());
            cited
                .map(|block| (block.citations.clone(), block.imprint.digest))
                .collect()
        };
        if self.on_conflict == OnConflict::Hold && claims(&ours.page) != claims(theirs) {
            let message = "it differs from its sources and has no record in the lock, \
                           so edits cannot be told from old wording";
            let hint = format!(
                "restore the lock from git, \
                 or write the page anew with `beleg compile --drop-edits {}`",
                self.location.page
            );
            return Err(Diagnostic::error(HELD, message).with_hint(hint));
        }
        Ok(ours.page.clone())
    }

    /// Edits that stay, though what they were written about has changed or has left the page.
    fn edits_to_review(
        &self,
        base: &Page,
        theirs: &Page,
        rendering: &Rendering,
    ) -> Vec<Diagnostic> {
        let Some(record) = self.record else {
            return Vec::new();
        };
        let passages_of = |block: &Block| block.imprint.passages.clone();
        let current: BTreeSet<_> = rendering.blocks().flat_map(passages_of).collect();
        let is_newly_deprecated = rendering.orphan && !record.rendering.orphan && !self.is_adopted;
        let base = with_todays_text(&base.body, &rendering.body());
        let mut notices = Vec::new();
        for (origin, block) in origins(&base, &theirs.body).into_iter().zip(&theirs.body) {
            let message = if is_newly_deprecated && !origin.is_unedited() {
                "this edit stays on a page that is deprecated now; move it if it still holds"
            } else if let Origin::Edited(old) = origin
                && passages_of(&base[old])
                    .iter()
                    .any(|it| !current.contains(it))
            {
                "the passage under this edited claim has changed; see that the claim still holds"
            } else {
                continue;
            };
            let notice = Diagnostic::warning(REVIEW_EDIT, message);
            notices.push(notice.in_file(self.file_name()).at_line(block.line));
        }
        notices
    }

    /// The marks that a compile leaves are those around two people's edits of one claim or key.
    pub(super) fn two_edits_error(&self, conflict: Diagnostic) -> Diagnostic {
        let page = self.location.page;
        conflict.with_hint(format!(
            "`beleg compile` resolves all but two people's edits of one claim or key; choose \
             between those, or keep both with `--keep-edits {page}`"
        ))
    }

    fn conflict_error(&self, conflict: Conflict) -> Diagnostic {
        let error = match conflict {
            Conflict::Key(key) => {
                let message = format!("`{key}` was edited here and has changed in the source too");
                Diagnostic::error(HELD, message)
            }
            Conflict::Block(line) => {
                let message = "this was edited here and has changed in the source too";
                Diagnostic::error(HELD, message).at_line(line)
            }
        };
        let page = self.location.page;
        error.with_hint(format!(
            "run `beleg compile --keep-edits {page}` to keep the edit, \
             or `--drop-edits {page}` to follow the source"
        ))
    }
}

/// The blocks of the rendering that the merged page has in no form.
fn deleted_blocks(rendered: &Page, merged: &Page) -> BTreeSet<Digest> {
    let origins = origins(&rendered.body, &merged.body).into_iter();
    let kept: BTreeSet<_> = origins.filter_map(Origin::base).collect();
    let blocks = rendered.body.iter().enumerate();
    let deleted = blocks.filter(|(index, _)| !kept.contains(index));
    deleted.map(|(_, block)| block.imprint.digest).collect()
}
