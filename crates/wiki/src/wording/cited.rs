//! Lists the passages of a plan that can get a model's wording.

use evidence::{Digest, Passage};
use sources::document::Section;

use super::offer::{Offered, SourceLabel};
use crate::plan::{PagePlan, Plan};

/// A passage that a page cites.
#[derive(Clone, Copy)]
pub(super) struct Cited<'a> {
    pub(super) source: usize,
    pub(super) section: &'a Section,
    pub(super) passage: &'a Passage,
    pub(super) is_gathered: bool,
}

impl<'a> Cited<'a> {
    /// The passages of one source that have prose. Code alone needs no words.
    pub(super) fn in_source(
        plan: &Plan<'a>,
        source: usize,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let passages = plan.sources[source]
            .document
            .passages()
            .filter(|(_, passage)| passage.prose().next().is_some());
        passages.map(move |(section, passage)| Self {
            source,
            section,
            passage,
            is_gathered: false,
        })
    }

    pub(super) fn in_all(plan: &Plan<'a>) -> impl Iterator<Item = Self> {
        (0..plan.sources.len()).flat_map(|source| Self::in_source(plan, source))
    }

    pub(super) fn on_page(plan: &Plan<'a>, page: &PagePlan<'a>) -> Vec<Self> {
        let picks = page
            .gathered
            .picks
            .iter()
            .filter(|pick| pick.quotation.is_some());
        let gathered = picks.map(|pick| Self {
            source: pick.source,
            section: pick.section,
            passage: pick.passage,
            is_gathered: true,
        });
        page.own
            .iter()
            .flat_map(|source| Self::in_source(plan, *source))
            .chain(gathered)
            .collect()
    }

    pub(super) fn origin(self, plan: &Plan<'_>) -> SourceLabel {
        SourceLabel::of(&plan.sources[self.source], &plan.source_titles[self.source])
    }

    pub(super) fn offered(self, plan: &Plan<'_>) -> Offered {
        Offered::of_passage(self.origin(plan), self.section, self.passage)
    }

    /// A digest that changes with the passage and with its source's date or status, but not with
    /// the source's path.
    pub(super) fn fingerprint(self, plan: &Plan<'_>) -> Digest {
        Digest::of(format!(
            "{} {}",
            self.passage.digest,
            plan.sources[self.source].document.facts_digest()
        ))
    }
}
