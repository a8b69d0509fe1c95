//! The wording that each passage and page has: from the lock, and then from this run's answers.

use std::collections::{BTreeMap, BTreeSet};

use evidence::{Digest, Grounds, Passage, Statement};
use rayon::prelude::*;

use super::offer::{Offered, Origin};
use crate::{
    bundle::lock::{Overview, Sentence, Worded, Wording},
    plan::{PagePlan, Plan},
};
use sources::document::Section;

/// All wording in the lock, whichever page holds it.
#[derive(Default)]
pub(crate) struct Known {
    passages: BTreeMap<Digest, Vec<Worded>>,
    overviews: BTreeMap<Digest, Vec<Overview>>,
}

impl Known {
    /// Accepted wording goes before refused, and a later round before an earlier. Else the first wins.
    pub(crate) fn add(&mut self, passages: Vec<Worded>, overview: Option<Overview>) {
        passages.into_iter().for_each(|worded| {
            self.passages
                .entry(worded.passage)
                .or_default()
                .push(worded)
        });
        if let Some(overview) = overview {
            self.overviews
                .entry(overview.basis)
                .or_default()
                .push(overview);
        }
    }

    pub(super) fn has_round_after(&self, passage: Digest, round: u32) -> bool {
        self.passages
            .get(&passage)
            .is_some_and(|all| all.iter().any(|worded| worded.rounds > round))
    }
}

pub(crate) struct Table {
    /// For each source, by passage.
    passages: Vec<BTreeMap<Digest, Worded>>,
    /// By page path.
    pub(super) overviews: BTreeMap<String, Overview>,
}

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

    pub(super) fn origin(self, plan: &Plan<'_>) -> Origin {
        Origin::of(&plan.sources[self.source], &plan.source_titles[self.source])
    }

    pub(super) fn offered(self, plan: &Plan<'_>) -> Offered {
        Offered::of_passage(self.origin(plan), self.section, self.passage)
    }

    /// Changes with the passage, and with its source's date or status.
    pub(super) fn mark(self, plan: &Plan<'_>) -> Digest {
        Digest::of(format!(
            "{} {}",
            self.passage.digest,
            plan.sources[self.source].document.facts_digest()
        ))
    }
}

impl Table {
    pub(super) fn new(plan: &Plan<'_>) -> Self {
        Self {
            passages: vec![BTreeMap::new(); plan.sources.len()],
            overviews: BTreeMap::new(),
        }
    }

    /// Gives each passage the best known wording that holds in its own context too.
    pub(super) fn take_claims(&mut self, plan: &Plan<'_>, known: &Known) {
        self.passages
            .par_iter_mut()
            .enumerate()
            .for_each(|(source, table)| {
                for cited in Cited::in_source(plan, source) {
                    let Some(candidates) = known.passages.get(&cited.passage.digest) else {
                        continue;
                    };
                    let offered = cited.offered(plan);
                    let grounds = Grounds {
                        evidence: &offered.text,
                        context: &offered.context(),
                        quotes: &[],
                    };
                    let holds = |worded: &&Worded| {
                        worded
                            .claims
                            .iter()
                            .all(|claim| Statement::check(&claim.text, grounds).is_ok())
                    };
                    let best = candidates.iter().filter(holds);
                    let best = best
                        .min_by_key(|worded| {
                            (
                                worded.wording != Wording::Accepted,
                                std::cmp::Reverse(worded.rounds),
                            )
                        })
                        .cloned();
                    table.extend(best.map(|worded| (worded.passage, worded)));
                }
            });
    }

    /// Gives each page the known overview that still fits it.
    pub(super) fn take_overviews(&mut self, plan: &Plan<'_>, known: &Known) {
        let fitting = |page: &PagePlan<'_>| {
            let cited = self.accepted_on(plan, page);
            let present: BTreeSet<_> = cited.iter().map(|cited| cited.passage.digest).collect();
            let stands = |sentence: &Sentence| {
                sentence
                    .passages
                    .iter()
                    .all(|passage| present.contains(passage))
            };
            let fits = |overview: &&Overview| {
                // A further source can change what holds. Another passage of the same source rarely does.
                let was_seen = |source: usize| {
                    Cited::in_source(plan, source)
                        .any(|other| overview.gathered.contains(&other.mark(plan)))
                };
                cited
                    .iter()
                    .all(|cited| !cited.is_gathered || was_seen(cited.source))
                    && overview.sentences.first().is_none_or(stands)
            };
            let candidates = known
                .overviews
                .get(&basis(plan, page, &cited))?
                .iter()
                .filter(fits);
            let overview = candidates.min_by_key(|overview| std::cmp::Reverse(overview.rounds))?;
            let sentences = overview
                .sentences
                .iter()
                .filter(|sentence| stands(sentence))
                .cloned()
                .collect();
            Some((
                page.path.clone(),
                Overview {
                    sentences,
                    ..overview.clone()
                },
            ))
        };
        self.overviews = if known.overviews.is_empty() {
            BTreeMap::new()
        } else {
            plan.pages.par_iter().filter_map(fitting).collect()
        };
    }

    pub(super) fn accepted_on<'a>(&self, plan: &Plan<'a>, page: &PagePlan<'a>) -> Vec<Cited<'a>> {
        let mut cited = Cited::on_page(plan, page);
        cited.retain(|cited| {
            self.of(cited.source, cited.passage)
                .is_some_and(|worded| worded.wording == Wording::Accepted)
        });
        cited
    }

    pub(crate) fn of(&self, source: usize, passage: &Passage) -> Option<&Worded> {
        self.passages[source].get(&passage.digest)
    }

    pub(crate) fn overview(&self, page: &str) -> Option<&Overview> {
        self.overviews.get(page)
    }

    /// What a page's record keeps: the wording of the sources that it cites in full, in their order.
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

/// What an overview is found by: the page's own passages, whatever their files are called, or else its name.
pub(super) fn basis(plan: &Plan<'_>, page: &PagePlan<'_>, accepted: &[Cited<'_>]) -> Digest {
    let own: BTreeSet<_> = accepted
        .iter()
        .filter(|cited| !cited.is_gathered)
        .map(|cited| cited.mark(plan).to_string())
        .collect();
    if own.is_empty() {
        Digest::of(&page.path)
    } else {
        Digest::of_parts(own)
    }
}
