//! What becomes of one page, given its file, its record and its new rendering. Pure.

use std::collections::BTreeSet;

use diagnostic::{Diagnostic, Result};

use super::Operation;
use crate::{
    bundle::{
        index::{Group, Listing},
        lock::{Kind, Record, Rendered, Rendering},
        merge::{Conflict, OnConflict, Origin, merge, origins},
        page::{Block, Page, layers::Layers},
        verification,
    },
    paths,
    render::{self, Location},
};
use sources::frontmatter::{self, find};

/// Keys that a person may have given a page before beleg did. They are then left to the person.
const YIELDED_KEYS: &[&str] = &["type", "title", "description", "status"];

/// The code of warnings that are given once, by the run that moves the ground under an edit.
pub(super) const REVIEW_EDIT: &str = "review-edit";

pub(super) struct PageUpdate<'a> {
    pub(super) location: Location<'a>,
    /// The page's text, or why it has none that can be read.
    pub(super) file: Option<Result<String>>,
    pub(super) record: Option<&'a Record>,
    pub(super) is_adopted: bool,
    pub(super) on_conflict: OnConflict,
    /// The time as `generated.at` shows it.
    pub(super) now: &'a str,
    pub(super) commit: Option<&'a str>,
    /// Whether the whole wiki is being made again from its lock.
    pub(super) is_rebuild: bool,
}

#[derive(Default)]
pub(super) struct Outcome {
    /// The file's new text, if it changes.
    pub(super) text: Option<String>,
    pub(super) record: Option<Record>,
    pub(super) operation: Option<Operation>,
    pub(super) log_entry: Option<String>,
    pub(super) hold: Option<Diagnostic>,
    pub(super) notices: Vec<Diagnostic>,
    pub(super) listing: Option<Listing>,
    /// What people wrote on the page, without markup, if they changed it at all.
    pub(super) peoples_text: Option<String>,
}

impl PageUpdate<'_> {
    /// `wanted` is none if the plan has no such page.
    pub(super) fn apply(mut self, wanted: Option<Rendering>) -> Outcome {
        // A crash of the machine can leave a new file empty.
        self.file.take_if(|file| {
            self.record.is_some() && file.as_ref().is_ok_and(|text| text.trim().is_empty())
        });
        let rendering = match (wanted, self.record) {
            (Some(rendering), _) => rendering,
            (None, None) => return self.leave_to_people(),
            (None, Some(record))
                if self.file.is_none()
                    && (record.adopted || record.rendering.orphan && !self.is_rebuild) =>
            {
                return Outcome::default();
            }
            (None, Some(record)) => Rendering {
                orphan: true,
                ..record.rendering.clone()
            },
        };
        let base = self.record.map(Record::page);
        let theirs = match &self.file {
            Some(Ok(text)) if base.as_ref().is_none_or(|base| base.to_markdown() != *text) => {
                Some(Page::parse(text))
            }
            Some(Err(cause)) => return self.hold(cause.clone(), &rendering),
            _ => None,
        };
        match theirs {
            None => self.replace(base, rendering),
            Some(theirs) => self
                .merge_into(base, rendering.clone(), &theirs)
                .unwrap_or_else(|cause| self.hold(cause, &rendering)),
        }
    }

    /// For a page that nobody edited, or that is not there.
    fn replace(&self, base: Option<Page>, rendering: Rendering) -> Outcome {
        let (mut ours, at) = self.stamp(base.as_ref(), &rendering, None);
        if base
            .as_ref()
            .is_some_and(|base| verification::is_void(base, &ours, self.record))
        {
            verification::remove(&mut ours);
        }
        let mut outcome = self.settle(base.as_ref(), &ours, at, rendering);
        outcome.text =
            (base.as_ref() != Some(&ours) || self.file.is_none()).then(|| ours.to_markdown());
        outcome.operation = outcome
            .operation
            .or(self.file.is_none().then_some(Operation::Restoration));
        outcome
    }

    fn merge_into(
        &self,
        base: Option<Page>,
        rendering: Rendering,
        theirs: &Page,
    ) -> Result<Outcome> {
        frontmatter::values(&theirs.front).map_err(|error| Diagnostic {
            message: format!("its frontmatter is no valid YAML: {}", error.message),
            ..error
        })?;
        theirs.conflict_marker().map_or(Ok(()), Err)?;
        let (base, (ours, at)) = match base {
            None if !self.is_adopted => self.without_record(&rendering, theirs)?,
            base => (
                base.clone().unwrap_or_default(),
                self.stamp(base.as_ref(), &rendering, Some(theirs)),
            ),
        };
        // A person's page is not deprecated when its sources go: it gets back its own form.
        let is_released = self.is_adopted && rendering.orphan;
        let mut ours = if is_released { Page::default() } else { ours };
        let mut merged = merge(&base, &ours, theirs, self.on_conflict)
            .map_err(|conflict| self.describe(conflict))?;

        // Keys are merged one by one, which a value that spans or refers to others does not survive.
        if merged.front != theirs.front && frontmatter::values(&merged.front).is_err() {
            return Err(
                Diagnostic::error("held", "its frontmatter cannot be merged key by key").with_hint(
                    "write it without anchors, and with each key at the start of a line",
                ),
            );
        }
        if verification::is_void(theirs, &merged, self.record) {
            [&mut ours, &mut merged]
                .into_iter()
                .for_each(verification::remove);
        }
        let notices = self.edits_to_review(&base, theirs, &rendering);
        let mut outcome = Outcome {
            notices,
            ..self.settle(Some(&base), &ours, at, rendering)
        };
        outcome.record.take_if(|_| is_released);
        outcome.text = Some(merged.to_markdown()).filter(|text| *text != theirs.to_markdown());
        let is_mended = outcome.text.is_some().then_some(Operation::Restoration);
        outcome.operation = outcome.operation.or(is_mended);
        outcome.listing = Some(self.listing(
            &merged,
            outcome.record.as_ref().map(|record| &record.rendering),
        ));
        outcome.peoples_text = Some(peoples_text(&ours, &merged));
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
                    "the passage under this edited claim has changed; see that the claim still holds"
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

    fn file_name(&self) -> String {
        paths::join(self.location.wiki, self.location.page)
    }

    /// The rendering as a page, and its time: the old one unless something that it shows has changed.
    fn stamp(
        &self,
        base: Option<&Page>,
        rendering: &Rendering,
        theirs: Option<&Page>,
    ) -> (Page, String) {
        let is_yielded = |key: &str| {
            let is_in =
                |page: Option<&Page>| page.is_some_and(|page| find(&page.front, key).is_some());
            YIELDED_KEYS.contains(&key) && is_in(theirs) && !is_in(base)
        };
        let verified = base.and_then(|base| find(&base.front, verification::KEY));
        let front_at = |at: &str| {
            render::frontmatter(rendering, self.location, at)
                .into_iter()
                .filter(|entry| !is_yielded(&entry.key))
                .chain(verified.cloned())
                .collect()
        };
        let at = self.record.map_or(self.now, |record| &record.at);
        let page = Page {
            front: front_at(at),
            body: rendering.body(),
        };
        if base.is_none_or(|base| *base == page) {
            (page, at.to_owned())
        } else {
            (
                Page {
                    front: front_at(self.now),
                    ..page
                },
                self.now.to_owned(),
            )
        }
    }

    /// A base for a page of beleg's whose record is lost. Edits cannot be told from old wording
    /// then, so the page is taken up again only if its claims are those of today.
    fn without_record(
        &self,
        rendering: &Rendering,
        theirs: &Page,
    ) -> Result<(Page, (Page, String))> {
        let generated = find(&theirs.front, "generated")
            .map(|entry| entry.value())
            .unwrap_or_default();
        let at = generated["at"]
            .as_str()
            .and_then(|at| at.parse::<jiff::Timestamp>().ok())
            .map_or(self.now.to_owned(), |at| at.to_string());
        let ours = Page {
            front: render::frontmatter(rendering, self.location, &at),
            body: rendering.body(),
        };
        let claims = |page: &Page| {
            page.body
                .iter()
                .filter(|block| block.citation.is_some())
                .map(|block| (block.gist(), block.citation.clone()))
                .collect::<Vec<_>>()
        };
        match self.on_conflict {
            OnConflict::DropEdit => Ok((theirs.clone(), self.stamp(None, rendering, None))),
            OnConflict::Hold if claims(&ours) != claims(theirs) => {
                Err(Diagnostic::error("held", "it differs from its sources and has no record in the lock, so edits cannot be told from old wording")
                    .with_hint(format!("restore the lock from git, or write the page anew with `beleg compile --drop-edits {}`", self.location.page)))
            }
            _ => Ok((ours.clone(), (ours, at))),
        }
    }

    /// The record and log entry for a page that now agrees with `ours`.
    fn settle(
        &self,
        base: Option<&Page>,
        ours: &Page,
        at: String,
        rendering: Rendering,
    ) -> Outcome {
        let logged = Self::changes_structure(base, ours).then(|| self.operation(&rendering));
        let log_entry = logged.map(|operation| self.log_entry(operation, &rendering));
        let operation = logged.or((base != Some(ours)).then_some(Operation::Wording));
        let listing = Listing {
            page: self.location.page.to_owned(),
            title: rendering.title.clone(),
            description: rendering.description.clone(),
            group: group(Some(&rendering)),
        };
        let frontmatter = ours.front.iter().map(|entry| entry.text.clone()).collect();
        let (wording, overview) = self
            .record
            .map(|record| (record.wording.clone(), record.overview.clone()))
            .unwrap_or_default();
        let verified = self
            .record
            .and_then(|record| record.verified)
            .filter(|_| find(&ours.front, verification::KEY).is_some());
        let history = self.history(log_entry.as_deref());
        let record = Record {
            at,
            adopted: self.is_adopted,
            held: false,
            history,
            frontmatter,
            rendering,
            wording,
            overview,
            verified,
        };
        Outcome {
            record: Some(record),
            operation,
            log_entry,
            listing: Some(listing),
            ..Outcome::default()
        }
    }

    /// Whether the log must hear of it. That may not depend on whether a model ran, or which.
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

    fn history(&self, new_entry: Option<&str>) -> Vec<String> {
        let mut history = self
            .record
            .map(|record| record.history.clone())
            .unwrap_or_default();
        history.extend(
            new_entry
                .map(|entry| dated(entry, self.now))
                .filter(|entry| !history.contains(entry)),
        );
        history
    }

    fn describe(&self, conflict: Conflict) -> Diagnostic {
        let page = self.location.page;
        let hint = format!(
            "run `beleg compile --keep-edits {page}` to keep the edit, or `--drop-edits {page}` to follow the source"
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

    fn leave_to_people(&self) -> Outcome {
        let page = self.parsed_file();
        let message = "this is a renamed or copied page of beleg's, and is not kept up to date";
        let hint = "a page is named by its source's title; change that and delete this file, \
                    or remove its `generated` key to make it yours";
        let stray = Diagnostic::warning("stray-page", message).with_hint(hint);
        Outcome {
            notices: page
                .is_generated()
                .then(|| stray.in_file(self.file_name()))
                .into_iter()
                .collect(),
            listing: Some(self.listing(&page, None)),
            peoples_text: Some(peoples_text(&Page::default(), &page)),
            ..Outcome::default()
        }
    }

    fn parsed_file(&self) -> Page {
        self.file
            .as_ref()
            .and_then(|file| file.as_ref().ok())
            .map(|text| Page::parse(text))
            .unwrap_or_default()
    }

    fn listing(&self, page: &Page, rendering: Option<&Rendering>) -> Listing {
        let group = if page.field("status").as_deref() == Some("deprecated") {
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
    format!(
        "{} {entry}",
        time.split_once('T').map_or(time, |(date, _)| date)
    )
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
                .map_or("", |section| paths::folder(&section.source))
                .to_owned(),
        ),
    }
}

fn peoples_text(rendered: &Page, page: &Page) -> String {
    let blocks = origins(&rendered.body, &page.body)
        .into_iter()
        .zip(&page.body);
    blocks
        .filter(|(origin, _)| !matches!(origin, Origin::Rendered(_)))
        .map(|(_, block)| block.plain())
        .collect::<Vec<_>>()
        .join("\n")
}
