//! Decides what becomes of one page, given its file, its record and its new rendering. It is pure.
//!
//! As in `merge`, `base` is the page last rendered, `ours` the new one, and `theirs` the file.

mod edits;
mod record;

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use sources::frontmatter;

pub(super) use self::record::dated;
use super::Operation;
use crate::bundle::{
    index::{Group, Listing},
    lock::{Kind, Record, Rendering, Signature},
    merge::{OnConflict, origins, peoples_blocks},
    page::{Block, Imprint, Location, Page},
    verification,
};

/// Keys that a person may have given a page before beleg did. They are then left to the person.
const YIELDED_KEYS: &[&str] = &["type", "title", "description", "status"];

/// The code of a warning that an edit's source has changed. Only the run that finds that gives it.
pub(super) const REVIEW_EDIT: &str = "review-edit";

/// The code of the error for a page that is left as it is.
const HELD: &str = "held";

/// All that is known of one page before its update.
pub(super) struct PageUpdate<'a> {
    pub(super) location: Location<'a>,
    /// The page's text, or why it has none that can be read.
    pub(super) file: Option<Result<String>>,
    pub(super) record: Option<&'a Record>,
    /// Whether a person wrote the page, and sources only add to it.
    pub(super) is_adopted: bool,
    pub(super) on_conflict: OnConflict,
    /// All sources that have changed since the last compile.
    pub(super) changed_sources: &'a BTreeSet<&'a RelPath>,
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
    /// The changed sources that are behind the operation.
    pub(super) changed_sources: Vec<RelPathBuf>,
    pub(super) hold: Option<Diagnostic>,
    pub(super) notices: Vec<Diagnostic>,
    pub(super) listing: Option<Listing>,
    /// What people wrote on the page, without markup, if they changed it at all.
    pub(super) peoples_text: Option<String>,
    /// The claims of the page's sources that cannot be read now, without markup.
    pub(super) unreadable_text: Vec<String>,
    /// The new page, unless people have a part in it.
    pub(super) unedited_page: Option<Page>,
}

/// A rendering as a page, with what its frontmatter has beside the rendering's own keys.
struct Stamped {
    page: Page,
    at: String,
    yielded_keys: Vec<String>,
    signature: Option<Signature>,
}

impl Stamped {
    fn remove_verification(&mut self) {
        verification::remove(&mut self.page);
        self.signature = None;
    }
}

impl PageUpdate<'_> {
    /// Updates the page to the `wanted` rendering, which is `None` if the plan has no such page.
    pub(super) fn apply(self, wanted: Option<Rendering>) -> Outcome {
        let rendering = match (wanted, self.record) {
            (Some(rendering), _) => rendering,
            (None, None) => return self.leave_to_people(),
            (None, Some(record)) if self.stays_deleted(record) => return Outcome::default(),
            (None, Some(record)) if self.goes_with_its_code(record) => return self.remove(record),
            (None, Some(record)) => self.deprecated(record),
        };
        let text = match &self.file {
            None => return self.write_anew(&rendering),
            Some(Err(cause)) => return self.hold(cause.clone(), &rendering),
            Some(Ok(text)) => text,
        };
        // Most pages of most runs are as they should be, and need not be taken apart.
        if self.record.is_some() && !rendering.orphan && !rendering.first_layout {
            let ours = self.stamp(&rendering, None);
            if ours.yielded_keys.is_empty() && ours.page.to_markdown() == *text {
                return self.record_rendering(&ours, &rendering);
            }
        }
        match self.merge_into(&rendering, &Page::parse(text)) {
            Ok(outcome) => outcome,
            Err(cause) => self.hold(cause, &rendering),
        }
    }

    /// Whether a page without sources has been deleted, and is not to come back. Only a deprecated
    /// page can, when the whole wiki is rebuilt.
    fn stays_deleted(&self, record: &Record) -> bool {
        self.file.is_none()
            && (record.adopted || record.orphan_blocks.is_empty() || !self.is_rebuild)
    }

    /// Files of code come and go too often for each to leave a deprecated page. Only one that people
    /// have written on stays.
    fn goes_with_its_code(&self, record: &Record) -> bool {
        let (Kind::Module, Some(Ok(text))) = (record.rendering.kind, &self.file) else {
            return false;
        };
        let page = Page::parse(text);
        let base = record.base_for(self.location, &page, &[]);
        let origins = origins(&base.body, &page.body);
        !record.adopted && page.front == base.front && origins.iter().all(|it| it.is_unedited())
    }

    /// The page as it was, but marked as one for which no passage is left.
    fn deprecated(&self, record: &Record) -> Rendering {
        let rendering = if self.file.is_some() {
            let page = self.parsed_file();
            let mut rendering = record.rendering.with_text_of(&page.body);
            // What a merge has dropped must not count as deleted if the page comes to life again.
            let base = record.base_for(self.location, &page, &[]);
            let known: BTreeSet<_> = base.body.iter().map(|it| it.imprint.digest).collect();
            rendering.retain(|block| known.contains(&block.imprint.digest));
            rendering
        } else {
            let blocks = Vec::from_iter(record.orphan_blocks.iter().map(Block::new));
            record.rendering.with_text_of(&blocks)
        };
        Rendering {
            orphan: true,
            ..rendering
        }
    }

    /// Writes a page that has no file.
    fn write_anew(&self, rendering: &Rendering) -> Outcome {
        let mut ours = self.stamp(rendering, None);
        ours.page.body.retain(|block| !block.text.is_empty());
        if verification::is_void(&ours.page, &ours.page, self.record) {
            ours.remove_verification();
        }
        let mut outcome = self.record_rendering(&ours, rendering);
        outcome.text = Some(ours.page.to_markdown());
        outcome.operation.get_or_insert(Operation::Restoration);
        outcome
    }

    fn file_name(&self) -> RelPathBuf {
        self.location.wiki.join(self.location.page)
    }

    /// Makes a page of the rendering, with its old time or with today's.
    fn stamp(&self, rendering: &Rendering, theirs: Option<&Page>) -> Stamped {
        let at = match self.record {
            Some(record) if record.rendering.keeps_its_time_as(&rendering.imprints()) => &record.at,
            _ => self.now,
        };
        let was_rendered = |key: &str| {
            let mut versions = self.record.into_iter().flat_map(Record::versions);
            versions.any(|it| frontmatter::find(&it.frontmatter(self.location), key).is_some())
        };
        let is_yielded = |key: &str| {
            YIELDED_KEYS.contains(&key)
                && theirs.is_some_and(|theirs| theirs.has_key(key))
                && !was_rendered(key)
        };
        let (yielded, mut front): (Vec<_>, Vec<_>) = rendering
            .frontmatter(self.location, at)
            .into_iter()
            .partition(|entry| is_yielded(&entry.key));
        let signature = self.record.and_then(|record| record.signature.clone());
        front.extend(signature.as_ref().and_then(Signature::entry));
        Stamped {
            page: Page {
                front,
                body: rendering.body(),
            },
            at: at.to_owned(),
            yielded_keys: yielded.into_iter().map(|entry| entry.key).collect(),
            signature,
        }
    }

    /// Leaves the file and the text last rendered as they are. Only the start of a hold is logged.
    fn hold(&self, cause: Diagnostic, wanted: &Rendering) -> Outcome {
        log::debug!("holding {}: {}", self.location.page, cause.message);
        let mut outcome = Outcome::default();
        let mut base = Vec::new();
        let mut rendering = &wanted.imprints();
        if let Some(record) = self.record {
            if !record.held {
                outcome.operation = Some(Operation::Hold);
                outcome.log_entry = Some(self.log_entry(Operation::Hold, wanted));
            }
            outcome.record = Some(Record {
                held: true,
                history: self.history(outcome.log_entry.as_deref()),
                is_stored_in_first_format: false,
                ..record.clone()
            });
            base = record.rendering.base();
            rendering = &record.rendering;
        }
        let theirs = self.parsed_file();
        outcome.hold = Some(self.hold_error(cause));
        outcome.listing = Some(self.listing(&theirs, Some(rendering)));
        outcome.peoples_text = Some(peoples_text(&base, &theirs));
        outcome
    }

    fn hold_error(&self, cause: Diagnostic) -> Diagnostic {
        let error = Diagnostic {
            code: HELD.to_owned(),
            message: format!("the page is held as it is: {}", cause.message),
            ..cause
        };
        error.in_file(self.file_name())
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
        let conflict = page.conflict_marker();
        Outcome {
            hold: conflict.map(|it| self.hold_error(self.two_edits_error(it))),
            notices,
            listing: Some(self.listing(&page, None)),
            peoples_text: Some(peoples_text(&[], &page)),
            ..Outcome::default()
        }
    }

    fn parsed_file(&self) -> Page {
        match &self.file {
            Some(Ok(text)) => Page::parse(text),
            _ => Page::default(),
        }
    }

    fn listing(&self, page: &Page, rendering: Option<&Rendering<Imprint>>) -> Listing {
        listing_of(self.location.page, page, rendering)
    }
}

/// What the index shows of a page that people may have edited.
fn listing_of(path: &RelPath, page: &Page, rendering: Option<&Rendering<Imprint>>) -> Listing {
    let group = if page.is_deprecated() {
        Group::Deprecated
    } else {
        group(rendering)
    };
    Listing {
        page: path.to_owned(),
        title: page.title(path),
        description: page.field("description"),
        group,
    }
}

/// The heading of the index under which a page with this rendering stands.
fn group(rendering: Option<&Rendering<Imprint>>) -> Group {
    match rendering {
        None => Group::Written,
        Some(rendering) if rendering.orphan => Group::Deprecated,
        Some(rendering) if rendering.kind == Kind::Topic => Group::Topics,
        Some(rendering) if rendering.kind == Kind::Answer => Group::Answers,
        Some(rendering) if rendering.kind == Kind::Module => Group::Code,
        Some(rendering) => Group::Folder(
            rendering
                .sources
                .first()
                .map(|source| source.path.folder().to_owned())
                .unwrap_or_default(),
        ),
    }
}

/// The plain text of the blocks in `page` that people wrote or edited.
fn peoples_text(rendered: &[Block], page: &Page) -> String {
    let blocks = peoples_blocks(rendered, &page.body).into_iter();
    Vec::from_iter(blocks.map(Block::plain)).join("\n")
}
