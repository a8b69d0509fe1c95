//! Holds the wording that each passage and page has, from the lock and from this run's answers.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use evidence::{Digest, Grounds, Passage, Statement};
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;

use super::cited::Cited;
use crate::{
    bundle::lock::{Overview, Sentence, Worded, Wording},
    plan::{PagePlan, Plan},
};

/// All wording in the lock, whichever page holds it.
#[derive(Default)]
pub(crate) struct StoredWording {
    passages: BTreeMap<Digest, Vec<Worded>>,
    overviews: BTreeMap<Digest, Vec<Overview>>,
}

impl StoredWording {
    /// Adds wording. Where two candidates are equally good, the one added first is used.
    pub(crate) fn add(&mut self, passages: Vec<Worded>, overview: Option<Overview>) {
        for worded in passages {
            self.passages
                .entry(worded.passage)
                .or_default()
                .push(worded);
        }
        if let Some(overview) = overview {
            self.overviews
                .entry(overview.basis)
                .or_default()
                .push(overview);
        }
    }

    /// Whether the passage has been answered since it was asked for `round` times.
    pub(super) fn has_round_after(&self, passage: Digest, round: u32) -> bool {
        self.passages
            .get(&passage)
            .is_some_and(|all| all.iter().any(|worded| worded.rounds > round))
    }

    /// The best wording whose claims hold for `cited`. Accepted wording goes before refused, and a
    /// later round before an earlier one.
    fn best_for(&self, plan: &Plan<'_>, cited: Cited<'_>) -> Option<&Worded> {
        let candidates = self.passages.get(&cited.passage.digest)?;
        let offered = cited.offered(plan);
        let grounds = Grounds {
            evidence: &offered.text,
            context: &offered.context(),
            quotes: &[],
        };
        candidates
            .iter()
            .filter(|worded| {
                worded
                    .claims
                    .iter()
                    .all(|claim| Statement::check(&claim.text, grounds).is_ok())
            })
            .min_by_key(|worded| (worded.wording != Wording::Accepted, Reverse(worded.rounds)))
    }
}

/// The wording that this run's pages get.
pub(crate) struct Table {
    /// For each source, the wording by the passage's digest.
    passages: Vec<BTreeMap<Digest, Worded>>,
    /// The overviews by their page's path.
    pub(super) overviews: BTreeMap<RelPathBuf, Overview>,
}

impl Table {
    pub(super) fn new(plan: &Plan<'_>) -> Self {
        Self {
            passages: vec![BTreeMap::new(); plan.sources.len()],
            overviews: BTreeMap::new(),
        }
    }

    /// Gives each passage the best stored wording that holds in its own context too.
    pub(super) fn take_claims(&mut self, plan: &Plan<'_>, stored: &StoredWording) {
        self.passages
            .par_iter_mut()
            .enumerate()
            .for_each(|(source, table)| {
                for cited in Cited::in_source(plan, source) {
                    if let Some(worded) = stored.best_for(plan, cited) {
                        table.insert(worded.passage, worded.clone());
                    }
                }
            });
    }

    /// Gives each page the stored overview that still fits it.
    pub(super) fn take_overviews(&mut self, plan: &Plan<'_>, stored: &StoredWording) {
        if stored.overviews.is_empty() {
            return;
        }
        self.overviews = plan
            .pages
            .par_iter()
            .filter_map(|page| {
                Some((
                    page.path.clone(),
                    self.fitting_overview(plan, page, stored)?,
                ))
            })
            .collect();
    }

    /// The latest overview that fits the page, without sentences whose passages have left it.
    fn fitting_overview(
        &self,
        plan: &Plan<'_>,
        page: &PagePlan<'_>,
        stored: &StoredWording,
    ) -> Option<Overview> {
        let accepted = self.accepted_on(plan, page);
        let present: BTreeSet<_> = accepted.iter().map(|cited| cited.passage.digest).collect();
        let is_supported = |sentence: &Sentence| {
            sentence
                .passages
                .iter()
                .all(|passage| present.contains(passage))
        };
        let candidates = stored.overviews.get(&basis(plan, page, &accepted))?;
        let mut overview = candidates
            .iter()
            .filter(|overview| knows_gathered_sources(overview, plan, &accepted))
            .filter(|overview| overview.sentences.first().is_none_or(is_supported))
            .min_by_key(|overview| Reverse(overview.rounds))?
            .clone();
        overview.sentences.retain(is_supported);
        Some(overview)
    }

    /// The passages on a page that have a model's claims.
    pub(super) fn accepted_on<'a>(&self, plan: &Plan<'a>, page: &PagePlan<'a>) -> Vec<Cited<'a>> {
        let mut cited = Cited::on_page(plan, page);
        cited.retain(|cited| {
            self.of(cited.source, cited.passage)
                .is_some_and(|worded| worded.wording == Wording::Accepted)
        });
        cited
    }

    /// The wording of a passage in the source at this index, if a model was asked for it.
    pub(crate) fn of(&self, source: usize, passage: &Passage) -> Option<&Worded> {
        self.passages[source].get(&passage.digest)
    }

    pub(crate) fn overview(&self, page: &RelPath) -> Option<&Overview> {
        self.overviews.get(page)
    }

    /// What a page's record keeps: the wording of the sources that it cites in full, in their
    /// order.
    pub(crate) fn kept_by(&self, plan: &Plan<'_>, page: &PagePlan<'_>) -> Vec<Worded> {
        let cited = page
            .own
            .iter()
            .flat_map(|source| Cited::in_source(plan, *source));
        cited
            .filter_map(|cited| self.of(cited.source, cited.passage).cloned())
            .collect()
    }
}

/// The key by which a page's overview is found. It covers the page's own passages, whatever their
/// files are called. A page that has none goes by its path.
pub(super) fn basis(plan: &Plan<'_>, page: &PagePlan<'_>, accepted: &[Cited<'_>]) -> Digest {
    let own: BTreeSet<_> = accepted
        .iter()
        .filter(|cited| !cited.is_gathered)
        .map(|cited| cited.fingerprint(plan).to_string())
        .collect();
    if own.is_empty() {
        Digest::of(page.path.as_str())
    } else {
        Digest::of_parts(own)
    }
}

/// Whether an overview was written from every source that the page gathers from. A further source
/// can change what holds, but another passage of the same source rarely does.
fn knows_gathered_sources(overview: &Overview, plan: &Plan<'_>, accepted: &[Cited<'_>]) -> bool {
    accepted
        .iter()
        .filter(|cited| cited.is_gathered)
        .all(|cited| {
            Cited::in_source(plan, cited.source).any(|other| {
                overview
                    .source_fingerprints
                    .contains(&other.fingerprint(plan))
            })
        })
}
