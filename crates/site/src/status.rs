//! How far a page can be trusted, as marks and notices.

use std::collections::BTreeSet;

use maud::{Markup, html};

use sources::frontmatter;
use wiki::view::{Entry, Library};
use wiki::view::{
    audit::{Author, Claim, Standing},
    lock::{Rendered, SourceSection},
    verification,
};

pub(crate) struct Status {
    pub(crate) is_stale: bool,
    pub(crate) is_held: bool,
    pub(crate) is_deprecated: bool,
    is_draft: bool,
    /// Whether a citation is broken or a quotation is not in its passage.
    is_faulty: bool,
    /// Who checked the page, and on which day.
    checks: Vec<(String, String)>,
    /// Whether a claim has changed since those checks.
    are_checks_void: bool,
    /// Only the reader's clock can tell whether this time has passed.
    stale_after: Option<String>,
    authors: Vec<Author>,
    /// The program that wrote the page, if it says so and that is not beleg.
    generator: Option<String>,
}

impl Status {
    pub(crate) fn of(library: &Library, entry: &Entry, claims: &[Claim<'_>]) -> Self {
        let Entry { page, record, .. } = entry;
        let lifecycle = page.field("status");
        let is_deprecated = lifecycle.as_deref() == Some("deprecated");
        let has =
            |standing| !is_deprecated && claims.iter().any(|claim| claim.standing == standing);
        let mut sections = record.iter().flat_map(|record| &record.rendering.sections);
        let verified = frontmatter::find(&page.front, verification::KEY).map(|entry| entry.value());
        let checks = verified
            .iter()
            .flat_map(frontmatter::as_list)
            .filter_map(|check| {
                Some((
                    check["by"].as_str()?.to_owned(),
                    day(check["at"].as_str().unwrap_or_default()).to_owned(),
                ))
            });
        let generated = frontmatter::find(&page.front, "generated").map(|entry| entry.value());
        let generator = generated
            .as_ref()
            .and_then(|generated| generated["by"].as_str());
        let generator = generator.filter(|by| !page.is_generated() && !verification::is_person(by));
        let authors = [Author::Source, Author::Model, Author::Person].into_iter();
        Self {
            is_stale: has(Standing::Stale)
                || !is_deprecated && sections.any(|section| has_changed(library, section)),
            is_held: record.as_ref().is_some_and(|record| record.held),
            is_deprecated,
            is_draft: lifecycle.as_deref() == Some("draft"),
            is_faulty: has(Standing::Broken) || has(Standing::Misquoted),
            checks: checks.collect(),
            are_checks_void: verification::is_void(page, page, record.as_ref()),
            stale_after: page.field("stale_after"),
            authors: authors
                .filter(|author| claims.iter().any(|claim| claim.author == *author))
                .collect(),
            generator: generator.map(str::to_owned),
        }
    }

    /// What sets the page apart, as each mark's tone and words.
    pub(crate) fn labels(&self) -> Vec<(&'static str, &'static str)> {
        let is_verified = !self.checks.is_empty() && !self.are_checks_void;
        let by_person = self
            .checks
            .iter()
            .any(|(by, _)| verification::is_person(by));
        let labels = [
            (self.is_deprecated, "quiet", "Deprecated"),
            (self.is_draft, "quiet", "Draft"),
            (self.is_held, "bad", "Held"),
            (self.is_stale, "warn", "Stale"),
            (self.is_faulty, "bad", "Faulty citation"),
            (is_verified && by_person, "good", "Verified by a person"),
            (is_verified && !by_person, "good", "Verified by a model"),
        ];
        labels
            .into_iter()
            .filter(|(applies, ..)| *applies)
            .map(|(_, tone, words)| (tone, words))
            .collect()
    }

    pub(crate) fn marks(&self) -> Markup {
        html! {
            @for (tone, words) in self.labels() { " " span class={ "badge " (tone) } { (words) } }
            @if let Some(time) = &self.stale_after {
                " " span.badge.quiet data-stale-after=(time) { "Stale after " (day(time)) }
            }
        }
    }

    /// Whose words the page holds, and who has checked them.
    pub(crate) fn provenance(&self) -> Vec<String> {
        let authors = self.authors.iter().map(|author| match author {
            Author::Source => "Quoted from sources",
            Author::Model => "Worded by a model",
            Author::Person if self.authors.len() == 1 => "Written by people",
            Author::Person => "Edited by people",
        });
        let check = |(by, day): &(String, String)| {
            format!(
                "Checked by {} {day}",
                by.strip_prefix("human:").unwrap_or(by)
            )
        };
        let checks = match (self.checks.is_empty(), self.are_checks_void) {
            (true, _) => vec!["Not verified".to_owned()],
            (false, true) => vec!["Changed since it was verified".to_owned()],
            (false, false) => self.checks.iter().map(check).collect(),
        };
        match &self.generator {
            Some(generator) => [format!("Generated by {generator}")]
                .into_iter()
                .chain(checks)
                .collect(),
            None => authors.map(str::to_owned).chain(checks).collect(),
        }
    }

    pub(crate) fn notices(&self) -> Markup {
        html! {
            @if self.is_deprecated {
                p.notice.quiet { "This page is no longer current. It is kept for its history and its links." }
            }
            @if self.is_held {
                p.notice.bad {
                    "A person's edit conflicts with the sources. "
                    "The page stays as it is until someone decides."
                }
            } @else if self.is_stale {
                p.notice.warn { "A source has changed since this page was compiled." }
            }
        }
    }
}

/// The date of a time like `2026-01-31T12:00:00Z`.
pub(crate) fn day(time: &str) -> &str {
    time.split_once('T').map_or(time, |(day, _)| day)
}

/// Finds what no citation shows: a new passage, or a new date or status.
fn has_changed(library: &Library, section: &SourceSection) -> bool {
    library
        .documents
        .get(&section.source)
        .is_some_and(|document| {
            let cited: BTreeSet<_> = section
                .blocks
                .iter()
                .filter_map(Rendered::passage)
                .collect();
            document.facts_digest() != section.facts
                || !section.gathered
                    && document
                        .passages()
                        .any(|(_, passage)| !cited.contains(&passage.digest))
        })
}
