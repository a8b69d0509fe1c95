//! How far a page can be trusted.

use std::collections::{BTreeMap, BTreeSet};

use evidence::Digest;
use project::RelPathBuf;
use sources::{document::Document, frontmatter};

use super::{Claim, Standing};
use crate::bundle::{
    lock::{CitedSource, Record},
    page::{Page, day_of},
    verification,
};

/// What a reader should know about a page as a whole.
#[derive(Debug)]
pub struct Status {
    /// Whether a source has changed since the compile. A deprecated page is never stale.
    pub is_stale: bool,
    /// Whether a conflict between an edit and the sources keeps the page from being updated.
    pub is_held: bool,
    /// Whether the page is no longer current.
    pub is_deprecated: bool,
    /// Whether people have marked the page as a draft.
    pub is_draft: bool,
    /// Whether a citation is broken or a quotation is not in its passage, on a live page.
    pub is_faulty: bool,
    /// Who has verified the page.
    pub checks: Vec<Check>,
    /// Whether a claim has changed since those checks.
    pub are_checks_void: bool,
    /// The time after which the page counts as stale, as its frontmatter has it.
    pub stale_after: Option<String>,
    /// The program that wrote the page, if it says so and that is not beleg.
    pub generator: Option<String>,
}

/// One verification of a page.
#[derive(Debug)]
pub struct Check {
    /// The person's id or the model's name.
    pub by: String,
    /// Whether a person checked, and not a model.
    pub is_by_person: bool,
    /// The date, like `2026-01-31`.
    pub day: String,
}

impl Status {
    pub(super) fn new(
        page: &Page,
        record: Option<&Record>,
        claims: &[Claim],
        changed: &ChangedSources,
    ) -> Self {
        let lifecycle = page.field("status");
        let is_deprecated = page.is_deprecated();
        let has = |standing| claims.iter().any(|claim| claim.standing == standing);
        let mut sources = record.iter().flat_map(|record| &record.rendering.sources);
        let has_changed_source = sources.any(|source| changed.affects(source));
        let generator = match page.value("generated")["by"].as_str() {
            Some(by) if !page.is_generated() && !verification::is_person(by) => Some(by.to_owned()),
            _ => None,
        };
        Self {
            is_stale: !is_deprecated && (has(Standing::Stale) || has_changed_source),
            is_held: record.is_some_and(|record| record.held),
            is_deprecated,
            is_draft: lifecycle.as_deref() == Some("draft"),
            is_faulty: !is_deprecated && (has(Standing::Broken) || has(Standing::Misquoted)),
            checks: checks(page),
            are_checks_void: verification::is_void(page, page, record),
            stale_after: page.field("stale_after"),
            generator,
        }
    }

    /// The date of [`Status::stale_after`].
    pub fn stale_after_day(&self) -> Option<&str> {
        self.stale_after.as_deref().map(day_of)
    }
}

fn checks(page: &Page) -> Vec<Check> {
    let mut checks = Vec::new();
    for check in frontmatter::as_list(&page.value(verification::KEY)) {
        if let Some(by) = check["by"].as_str() {
            checks.push(Check {
                by: by.strip_prefix("human:").unwrap_or(by).to_owned(),
                is_by_person: verification::is_person(by),
                day: day_of(check["at"].as_str().unwrap_or_default()).to_owned(),
            });
        }
    }
    checks
}

/// The changes that no citation shows: a new passage, or a new date or status.
#[derive(Default)]
pub(super) struct ChangedSources {
    /// The digest of each source's facts today.
    facts: BTreeMap<RelPathBuf, Digest>,
    with_new_passages: BTreeSet<RelPathBuf>,
}

impl ChangedSources {
    /// `records` are those of all live pages, since a long source is spread over several.
    pub(super) fn find<'a>(
        records: impl Iterator<Item = &'a Record>,
        documents: &BTreeMap<RelPathBuf, Document>,
    ) -> Self {
        let mut cited = BTreeSet::new();
        for section in records.flat_map(|record| &record.rendering.sections) {
            let passages = section.blocks.iter().flat_map(|block| &block.passages);
            cited.extend(passages.map(|passage| (&section.source, *passage)));
        }
        let mut changed = Self::default();
        for (path, document) in documents {
            changed.facts.insert(path.clone(), document.facts_digest());
            // A module's page cites only a part of it.
            let is_code = code::Language::of(path).is_some();
            let is_cited = |(_, it): (_, &evidence::Passage)| cited.contains(&(path, it.digest));
            if !is_code && !document.passages().all(is_cited) {
                changed.with_new_passages.insert(path.clone());
            }
        }
        changed
    }

    fn affects(&self, source: &CitedSource) -> bool {
        let facts = self.facts.get(&source.path);
        facts.is_some_and(|facts| *facts != source.facts)
            || (!source.gathered && self.with_new_passages.contains(&source.path))
    }
}
