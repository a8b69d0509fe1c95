//! Updates a page that people have edited, and words what they should know about their edits.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use sources::frontmatter;

use super::{HELD, Operation, Outcome, PageUpdate, REVIEW_EDIT, Stamped, listing_of, peoples_text};
use crate::{
    bundle::{
        lock::{Rendered, Rendering},
        merge::{Conflict, OnConflict, Origin, merge, origins},
        page::Page,
        verification,
    },
    render,
};

impl Outcome {
    /// Applies the edits that turned another page from `rendered` into `edited` to this page.
    /// Returns false, and changes nothing, if this page has edits of its own or they conflict.
    pub(crate) fn take_edits(&mut self, rendered: &Page, edited: &Page) -> bool {
        let Some(record) = &self.record else {
            return false;
        };
        if self.hold.is_some() || self.peoples_text.is_some() || edited.conflict_marker().is_some()
        {
            return false;
        }
        let ours = record.page();
        let Ok(mut merged) = merge(rendered, &ours, edited, OnConflict::Hold) else {
            return false;
        };
        if frontmatter::values(&merged.front).is_err() {
            return false;
        }
        if verification::is_void(edited, &merged, None) {
            verification::remove(&mut merged);
        }
        self.peoples_text = Some(peoples_text(&ours, &merged));
        if let Some(listing) = &mut self.listing {
            *listing = listing_of(&listing.page, &merged, Some(&record.rendering));
        }
        self.text = Some(merged.to_markdown());
        true
    }
}

impl PageUpdate<'_> {
    /// Merges the rendering into a page that people edited. An error is a reason to hold the page.
    pub(super) fn merge_into(
        &self,
        base: Option<Page>,
        rendering: Rendering,
        theirs: &Page,
    ) -> Result<Outcome> {
        if let Err(error) = frontmatter::values(&theirs.front) {
            let message = format!("its frontmatter is no valid YAML: {}", error.message);
            return Err(Diagnostic { message, ..error });
        }
        if let Some(conflict) = theirs.conflict_marker() {
            return Err(conflict);
        }
        let (base, mut ours) = if base.is_none() && !self.is_adopted {
            self.without_record(&rendering, theirs)?
        } else {
            let ours = self.stamp(base.as_ref(), &rendering, Some(theirs));
            (base.unwrap_or_default(), ours)
        };
        // A person's page is not deprecated when its sources go. It only loses what beleg added.
        let returns_to_person = self.is_adopted && rendering.orphan;
        if returns_to_person {
            ours.page = Page::default();
        }
        let mut merged = merge(&base, &ours.page, theirs, self.on_conflict)
            .map_err(|conflict| self.conflict_error(conflict))?;

        // Keys are merged one by one, which breaks a value that spans or refers to others.
        if merged.front != theirs.front && frontmatter::values(&merged.front).is_err() {
            let message = "its frontmatter cannot be merged key by key";
            let hint = "write it without anchors, and with each key at the start of a line";
            return Err(Diagnostic::error(HELD, message).with_hint(hint));
        }
        if verification::is_void(theirs, &merged, self.record) {
            verification::remove(&mut ours.page);
            verification::remove(&mut merged);
        }
        let notices = self.edits_to_review(&base, theirs, &rendering);
        let mut outcome = self.record_rendering(Some(&base), &ours, rendering);
        outcome.notices = notices;
        if returns_to_person {
            outcome.record = None;
        }
        let text = merged.to_markdown();
        if text != theirs.to_markdown() {
            outcome.text = Some(text);
            outcome.operation.get_or_insert(Operation::Restoration);
        }
        let rendering = outcome.record.as_ref().map(|record| &record.rendering);
        outcome.listing = Some(self.listing(&merged, rendering));
        outcome.peoples_text = Some(peoples_text(&ours.page, &merged));
        Ok(outcome)
    }

    /// The base and the new page for a page of beleg's whose record is lost. Edits cannot be told
    /// from old wording then, so the page is taken up again only if its claims are those of today.
    fn without_record(&self, rendering: &Rendering, theirs: &Page) -> Result<(Page, Stamped)> {
        if self.on_conflict == OnConflict::DropEdit {
            return Ok((theirs.clone(), self.stamp(None, rendering, None)));
        }
        let generated = theirs.value("generated");
        let at = match generated["at"].as_str().map(str::parse::<jiff::Timestamp>) {
            Some(Ok(time)) => time.to_string(),
            _ => self.now.to_owned(),
        };
        let page = Page {
            front: render::frontmatter(rendering, self.location, &at),
            body: rendering.body(),
        };
        let claims = |page: &Page| -> Vec<_> {
            page.body
                .iter()
                .filter_map(|block| Some((block.citation.clone()?, block.gist())))
                .collect()
        };
        if self.on_conflict == OnConflict::Hold && claims(&page) != claims(theirs) {
            let message = "it differs from its sources and has no record in the lock, \
                           so edits cannot be told from old wording";
            let hint = format!(
                "restore the lock from git, \
                 or write the page anew with `beleg compile --drop-edits {}`",
                self.location.page
            );
            return Err(Diagnostic::error(HELD, message).with_hint(hint));
        }
        Ok((page.clone(), Stamped { page, at }))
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
        let current: BTreeSet<_> = rendering.blocks().filter_map(Rendered::passage).collect();
        let is_newly_deprecated = rendering.orphan && !record.rendering.orphan && !self.is_adopted;
        let mut notices = Vec::new();
        for (origin, block) in origins(&base.body, &theirs.body)
            .into_iter()
            .zip(&theirs.body)
        {
            let message = if is_newly_deprecated && !origin.is_unedited() {
                "this edit stays on a page that is deprecated now; move it if it still holds"
            } else if let Origin::Edited(old) = origin
                && let Some(passage) = base.body[old].passage
                && !current.contains(&passage)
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
