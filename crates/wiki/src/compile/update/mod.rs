//! Decides what becomes of one page, given its file, its record and its new rendering. It is pure.
//!
//! As in `merge`, `base` is the page last rendered, `ours` the new one, and `theirs` the file.

mod edits;
mod record;

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use sources::frontmatter::find;

pub(super) use self::record::dated;
use super::Operation;
use crate::{
    bundle::{
        index::{Group, Listing},
        lock::{Kind, Record, Rendering},
        merge::{OnConflict, origins},
        page::Page,
        verification,
    },
    render::{self, Location},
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
        let text = match &self.file {
            None => return self.replace(base, rendering),
            Some(Err(cause)) => return self.hold(cause.clone(), &rendering),
            Some(Ok(text)) => text,
        };
        let is_unedited = base
            .as_ref()
            .is_some_and(|base| base.to_markdown() == *text);
        if is_unedited {
            return self.replace(base, rendering);
        }
        match self.merge_into(base, rendering.clone(), &Page::parse(text)) {
            Ok(outcome) => outcome,
            Err(cause) => self.hold(cause, &rendering),
        }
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
        let mut outcome = self.record_rendering(base.as_ref(), &ours, rendering);
        if self.file.is_none() || base.as_ref() != Some(&ours.page) {
            outcome.text = Some(ours.page.to_markdown());
        }
        if self.file.is_none() {
            outcome.operation.get_or_insert(Operation::Restoration);
        }
        outcome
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

    /// Leaves the file and the text last rendered as they are. Only the start of a hold is logged.
    fn hold(&self, cause: Diagnostic, wanted: &Rendering) -> Outcome {
        log::debug!("holding {}: {}", self.location.page, cause.message);
        let mut outcome = Outcome::default();
        let mut base = Page::default();
        let mut rendering = wanted;
        if let Some(record) = self.record {
            if !record.held {
                outcome.operation = Some(Operation::Hold);
                outcome.log_entry = Some(self.log_entry(Operation::Hold, wanted));
            }
            outcome.record = Some(Record {
                held: true,
                history: self.history(outcome.log_entry.as_deref()),
                ..record.clone()
            });
            base = record.page();
            rendering = &record.rendering;
        }
        let hold = Diagnostic {
            code: HELD.to_owned(),
            message: format!("the page is held as it is: {}", cause.message),
            ..cause
        };
        let theirs = self.parsed_file();
        outcome.hold = Some(hold.in_file(self.file_name()));
        outcome.listing = Some(self.listing(&theirs, Some(rendering)));
        outcome.peoples_text = Some(peoples_text(&base, &theirs));
        outcome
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
        listing_of(self.location.page, page, rendering)
    }
}

/// What the index shows of a page that people may have edited.
fn listing_of(path: &RelPath, page: &Page, rendering: Option<&Rendering>) -> Listing {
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
    let mut texts = Vec::new();
    for (origin, block) in origins(&rendered.body, &page.body).iter().zip(&page.body) {
        if !origin.is_unedited() {
            texts.push(block.plain());
        }
    }
    texts.join("\n")
}
