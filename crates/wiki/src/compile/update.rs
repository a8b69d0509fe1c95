//! Decides what becomes of one page, given its file, its record and its new rendering. It is pure.
//!
//! As in `merge`, `base` is the page last rendered, `ours` the new one, and `theirs` the file.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use project::RelPathBuf;
use sources::frontmatter::{self, find};

use super::Operation;
use crate::{
    bundle::{
        index::{Group, Listing},
        lock::{Kind, Record, Rendered, Rendering},
        merge::{Conflict, OnConflict, Origin, merge, origins},
        page::{Block, Page, day_of, layers::Layers},
        verification,
    },
    render::{self, Location},
};

/// Keys that a person may have given a page before beleg did. They are then left to the person.
const YIELDED_KEYS: &[&str] = &["type", "title", "description", "status"];

/// The code of a warning that an edit's source has changed. Only the run that finds that gives it.
pub(super) const REVIEW_EDIT: &str = "review-edit";

/// All that is known of one page before its update.
pub(super) struct PageUpdate<'a> {
    pub(super) location: Location<'a>,
    /// The page's text, or why it has none that can be read.
    pub(super) file: Option<Result<String>>,
    pub(super) record: Option<&'a Record>,
    /// Whether a person wrote the page, and sources only add to it.
    pub(super) is_adopted: bool,
    pub(super) on_conflict: OnConflict,
    /// The time as `generated.at` shows it.
    pub(super) now: &'a str,
    pub(super) commit: Option<&'a str>,
    /// Whether the whole wiki is being made again from its lock.
    pub(super) is_rebuild: bool,
}

/// What is to be written and reported for one page.
#[derive(Default)]
pub(super) struct Outcome {
    /// The file's new text, if it changes.
    pub(super) text: Option<String>,
    /// The page's new record. `None` removes it.
    pub(super) record: Option<Record>,
    pub(super) operation: Option<Operation>,
    pub(super) log_entry: Option<String>,
    pub(super) hold: Option<Diagnostic>,
    pub(super) notices: Vec<Diagnostic>,
    pub(super) listing: Option<Listing>,
    /// What people wrote on the page, without markup, if they changed it at all.
    pub(super) peoples_text: Option<String>,
}

impl Outcome {
    /// Applies the edits that turned another page from `rendered` into `edited` to this page.
    /// Returns false, and changes nothing, if this page has edits of its own or they conflict.
    pub(super) fn take_edits(&mut self, rendered: &Page, edited: &Page) -> bool {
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
        self.text = Some(merged.to_markdown());
        true
    }
}

/// A rendering as a page, with the time that its frontmatter shows.
struct Stamped {
    page: Page,
    at: String,
}

impl PageUpdate<'_> {
    /// Updates the page to the `wanted` rendering, which is `None` if the plan has no such page.
    pub(super) fn apply(mut self, wanted: Option<Rendering>) -> Outcome {
        // A crash of the machine can leave a new file empty. It counts as missing.
        if self.record.is_some() && matches!(&self.file, Some(Ok(text)) if text.trim().is_empty()) {
            self.file = None;
        }
        let rendering = match (wanted, self.record) {
            (Some(rendering), _) => rendering,
            (None, None) => return self.leave_to_people(),
            (None, Some(record)) if self.stays_deleted(record) => return Outcome::default(),
            (None, Some(record)) => Rendering {
                orphan: true,
                ..record.rendering.clone()
            },
        };
        let base = self.record.map(Record::page);
        let theirs = match &self.file {
            Some(Err(cause)) => return self.hold(cause.clone(), &rendering),
            Some(Ok(text)) if base.as_ref().is_none_or(|base| base.to_markdown() != *text) => {
                Page::parse(text)
            }
            _ => return self.replace(base, rendering),
        };
        self.merge_into(base, rendering.clone(), &theirs)
            .unwrap_or_else(|cause| self.hold(cause, &rendering))
    }

    /// Whether a person has deleted a page without sources that is theirs or is deprecated.
    fn stays_deleted(&self, record: &Record) -> bool {
        self.file.is_none() && (record.adopted || (record.rendering.orphan && !self.is_rebuild))
    }

    /// Writes a page that nobody edited, or that is not there.
    fn replace(&self, base: Option<Page>, rendering: Rendering) -> Outcome {
        let mut ours = self.stamp(base.as_ref(), &rendering, None);
        if let Some(base) = &base
            && verification::is_void(base, &ours.page, self.record)
        {
            verification::remove(&mut ours.page);
        }
        let mut outcome = self.settle(base.as_ref(), &ours, rendering);
        if self.file.is_none() || base.as_ref() != Some(&ours.page) {
            outcome.text = Some(ours.page.to_markdown());
        }
        if self.file.is_none() {
            outcome.operation.get_or_insert(Operation::Restoration);
        }
        outcome
    }

    /// Merges the rendering into a page that people edited. An error is a reason to hold the page.
    fn merge_into(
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
        let is_released = self.is_adopted && rendering.orphan;
        if is_released {
            ours.page = Page::default();
        }
        let mut merged = merge(&base, &ours.page, theirs, self.on_conflict)
            .map_err(|conflict| self.describe(conflict))?;

        // Keys are merged one by one, which breaks a value that spans or refers to others.
        if merged.front != theirs.front && frontmatter::values(&merged.front).is_err() {
            let message = "its frontmatter cannot be merged key by key";
            let hint = "write it without anchors, and with each key at the start of a line";
            return Err(Diagnostic::error("held", message).with_hint(hint));
        }
        if verification::is_void(theirs, &merged, self.record) {
            verification::remove(&mut ours.page);
            verification::remove(&mut merged);
        }
        let notices = self.edits_to_review(&base, theirs, &rendering);
        let mut outcome = self.settle(Some(&base), &ours, rendering);
        outcome.notices = notices;
        if is_released {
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

    /// Edits that stay, though what they were written about has changed or has left the page.
    fn edits_to_review(
        &self,
        base: &Page,
        theirs: &Page,
        rendering: &Rendering,
    ) -> Vec<Diagnostic> {
        let Some(earlier) = self.record.map(|record| &record.rendering) else {
            return Vec::new();
        };
        let current: BTreeSet<_> = rendering.blocks().filter_map(Rendered::passage).collect();
        let is_deprecated_now = rendering.orphan && !earlier.orphan && !self.is_adopted;
        let notice = |(origin, block): (Origin, &Block)| {
            let message = match origin {
                Origin::Edited(_) | Origin::Written if is_deprecated_now => {
                    "this edit stays on a page that is deprecated now; move it if it still holds"
                }
                Origin::Edited(at)
                    if base.body[at]
                        .passage
                        .is_some_and(|passage| !current.contains(&passage)) =>
                {
                    "the passage under this edited claim has changed; \
                     see that the claim still holds"
                }
                _ => return None,
            };
            Some(
                Diagnostic::warning(REVIEW_EDIT, message)
                    .in_file(self.file_name())
                    .at_line(block.line),
            )
        };
        origins(&base.body, &theirs.body)
            .into_iter()
            .zip(&theirs.body)
            .filter_map(notice)
            .collect()
    }

    fn file_name(&self) -> RelPathBuf {
        self.location.wiki.join(self.location.page)
    }

    /// Makes a page of the rendering. It keeps its old time unless something on it has changed.
    fn stamp(&self, base: Option<&Page>, rendering: &Rendering, theirs: Option<&Page>) -> Stamped {
        let is_yielded = |key: &str| {
            YIELDED_KEYS.contains(&key)
                && theirs.is_some_and(|theirs| theirs.has_key(key))
                && !base.is_some_and(|base| base.has_key(key))
        };
        let front_at = |at: &str| {
            let mut front = render::frontmatter(rendering, self.location, at);
            front.retain(|entry| !is_yielded(&entry.key));
            if let Some(verified) = base.and_then(|base| find(&base.front, verification::KEY)) {
                front.push(verified.clone());
            }
            front
        };
        let mut at = self.record.map_or(self.now, |record| &record.at);
        let mut page = Page {
            front: front_at(at),
            body: rendering.body(),
        };
        if base.is_some_and(|base| *base != page) {
            at = self.now;
            page.front = front_at(at);
        }
        Stamped {
            page,
            at: at.to_owned(),
        }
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
            return Err(Diagnostic::error("held", message).with_hint(hint));
        }
        Ok((page.clone(), Stamped { page, at }))
    }

    /// The record and the log entry for a page that now agrees with `ours`.
    fn settle(&self, base: Option<&Page>, ours: &Stamped, rendering: Rendering) -> Outcome {
        let mut outcome = Outcome::default();
        if Self::changes_structure(base, &ours.page) {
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
        let mut record = Record {
            at: ours.at.clone(),
            adopted: self.is_adopted,
            held: false,
            history: self.history(outcome.log_entry.as_deref()),
            frontmatter: ours
                .page
                .front
                .iter()
                .map(|entry| entry.text.clone())
                .collect(),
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

    /// Whether the change gets a log entry. That must not depend on whether a model ran, or which.
    fn changes_structure(base: Option<&Page>, ours: &Page) -> bool {
        let Some(base) = base else { return true };
        let passages = |page: &Page| {
            page.body
                .iter()
                .filter_map(|block| block.passage)
                .collect::<Vec<_>>()
        };
        let keys = |page: &Page| {
            page.front
                .iter()
                .filter(|entry| !["generated", verification::KEY].contains(&entry.key.as_str()))
                .cloned()
                .collect::<Vec<_>>()
        };
        base != ours
            && (keys(base) != keys(ours)
                || passages(base) != passages(ours)
                || Layers::of(&base.body).structure != Layers::of(&ours.body).structure)
    }

    fn operation(&self, rendering: &Rendering) -> Operation {
        let earlier = self.record.map(|record| &record.rendering);
        match earlier {
            _ if rendering.orphan => Operation::Orphan,
            None if !self.is_adopted => Operation::Creation,
            Some(earlier) if earlier.sections.len() >= rendering.sections.len() => {
                Operation::Update
            }
            _ => Operation::Synthesis,
        }
    }

    fn log_entry(&self, operation: Operation, rendering: &Rendering) -> String {
        operation.entry(
            self.location.page,
            &rendering.title,
            &rendering.sources(),
            self.commit,
        )
    }

    /// The record's history with `new_entry` added.
    fn history(&self, new_entry: Option<&str>) -> Vec<String> {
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

    fn describe(&self, conflict: Conflict) -> Diagnostic {
        let page = self.location.page;
        let hint = format!(
            "run `beleg compile --keep-edits {page}` to keep the edit, \
             or `--drop-edits {page}` to follow the source"
        );
        match conflict {
            Conflict::Key(key) => Diagnostic::error(
                "held",
                format!("`{key}` was edited here and has changed in the source too"),
            ),
            Conflict::Block(line) => Diagnostic::error(
                "held",
                "this was edited here and has changed in the source too",
            )
            .at_line(line),
        }
        .with_hint(hint)
    }

    /// Leaves the file and the text last rendered as they are. Only the start of a hold is logged.
    fn hold(&self, cause: Diagnostic, wanted: &Rendering) -> Outcome {
        log::debug!("holding {}: {}", self.location.page, cause.message);
        let starts = self.record.is_some_and(|record| !record.held);
        let log_entry = starts.then(|| self.log_entry(Operation::Hold, wanted));
        let record = self.record.cloned().map(|record| Record {
            held: true,
            history: self.history(log_entry.as_deref()),
            ..record
        });
        let page = self.parsed_file();
        let hold = Diagnostic {
            code: "held".to_owned(),
            message: format!("the page is held as it is: {}", cause.message),
            ..cause
        };
        Outcome {
            text: None,
            notices: Vec::new(),
            operation: starts.then_some(Operation::Hold),
            log_entry,
            hold: Some(hold.in_file(self.file_name())),
            listing: Some(self.listing(
                &page,
                Some(record.as_ref().map_or(wanted, |record| &record.rendering)),
            )),
            peoples_text: Some(peoples_text(
                &record.as_ref().map(Record::page).unwrap_or_default(),
                &page,
            )),
            record,
        }
    }

    /// Lists a page that has neither sources nor a record, and does not touch it.
    fn leave_to_people(&self) -> Outcome {
        let page = self.parsed_file();
        let message = "this is a renamed or copied page of beleg's, and is not kept up to date";
        let hint = "a page is named by its source's title; change that and delete this file, \
                    or remove its `generated` key to make it yours";
        let stray = Diagnostic::warning("stray-page", message).with_hint(hint);
        let mut notices = Vec::new();
        if page.is_generated() {
            notices.push(stray.in_file(self.file_name()));
        }
        Outcome {
            notices,
            listing: Some(self.listing(&page, None)),
            peoples_text: Some(peoples_text(&Page::default(), &page)),
            ..Outcome::default()
        }
    }

    fn parsed_file(&self) -> Page {
        match &self.file {
            Some(Ok(text)) => Page::parse(text),
            _ => Page::default(),
        }
    }

    fn listing(&self, page: &Page, rendering: Option<&Rendering>) -> Listing {
        let group = if page.is_deprecated() {
            Group::Deprecated
        } else {
            group(rendering)
        };
        Listing {
            page: self.location.page.to_owned(),
            title: page.title(self.location.page),
            description: page.field("description"),
            group,
        }
    }
}

/// A log entry as a page's history holds it: after the day of `time`.
pub(super) fn dated(entry: &str, time: &str) -> String {
    format!("{} {entry}", day_of(time))
}

fn group(rendering: Option<&Rendering>) -> Group {
    match rendering {
        None => Group::Written,
        Some(rendering) if rendering.orphan => Group::Deprecated,
        Some(rendering) if rendering.kind == Kind::Topic => Group::Topics,
        Some(rendering) => Group::Folder(
            rendering
                .sections
                .first()
                .map(|section| section.source.folder().to_owned())
                .unwrap_or_default(),
        ),
    }
}

/// The plain text of the blocks in `page` that people wrote or edited.
fn peoples_text(rendered: &Page, page: &Page) -> String {
    let blocks = origins(&rendered.body, &page.body)
        .into_iter()
        .zip(&page.body);
    blocks
        .filter(|(origin, _)| !origin.is_unedited())
        .map(|(_, block)| block.plain())
        .collect::<Vec<_>>()
        .join("\n")
}
