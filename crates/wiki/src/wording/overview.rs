//! Asks a model for overviews. A page's accepted claims are the passages of such a request.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use evidence::{Digest, Grounds, Statement, length_in_words};
use model::{Fault, Message, Schema, Task};
use project::RelPathBuf;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Tally,
    batch::batches,
    offer::{Offer, Offered, Support},
    session::ShowsSources,
    table::{Cited, Table, basis},
};
use crate::{
    bundle::{
        lock::{Overview, Sentence, Wording},
        page::markers::{RELATED_HEADING, SECTION_HEADING, opens_source_section},
    },
    plan::Plan,
};

/// A page's claims are thinned out to this, so that no overview costs more, however long the page.
const PAGE_BYTES: usize = 10_000;

/// How many pages a request has in each pass.
pub(super) const PAGES_PER_REQUEST: [usize; 2] = [5, 1];

const MAX_SENTENCES: usize = 12;
const MAX_HEADING_WORDS: usize = 8;

static SCHEMA: LazyLock<Schema<Sentences>> = LazyLock::new(Schema::default);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Sentences {
    #[schemars(length(max = 200))]
    claims: Vec<Proposed>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Proposed {
    #[serde(default)]
    heading: String,
    support: Vec<Support>,
    text: String,
}

/// What an overview is written from, and what it is found by later.
pub(super) struct Material {
    page: usize,
    draft: Draft,
    /// The claims of each passage as one text.
    passages: Vec<(Digest, Offered)>,
    /// The page's own sources. The request shows the page's title, which may come from any of them.
    own_sources: Vec<RelPathBuf>,
}

impl Material {
    /// A long page gives fewer claims, and then fewer passages.
    pub(super) fn of(plan: &Plan<'_>, index: usize, round: u32, table: &Table) -> Self {
        let page = &plan.pages[index];
        let accepted = table.accepted_on(plan, page);
        let offer = |max_claims: usize, step: usize| -> Vec<_> {
            let opens_source =
                |index: usize| index == 0 || accepted[index - 1].source != accepted[index].source;
            let kept = accepted
                .iter()
                .enumerate()
                .filter(|(index, _)| index % step == 0 || opens_source(*index));
            let offered = |(_, cited): (_, &Cited<'_>)| {
                let claims = table
                    .of(cited.source, cited.passage)
                    .into_iter()
                    .flat_map(|worded| &worded.claims);
                let text = claims
                    .take(max_claims)
                    .map(|claim| claim.text.as_str())
                    .collect::<Vec<_>>()
                    .join(" ");
                (
                    cited.passage.digest,
                    Offered {
                        page: Some(page.title.clone()),
                        ..Offered::new(cited.origin(plan), cited.section, text)
                    },
                )
            };
            kept.map(offered).collect()
        };
        let whole = offer(usize::MAX, 1);
        let passages = if bytes(&whole) <= PAGE_BYTES {
            whole
        } else {
            offer(1, bytes(&offer(1, 1)).div_ceil(PAGE_BYTES))
        };
        // A gathered source is recognized by this passage or, if that changes, by its first.
        let marked = accepted
            .iter()
            .filter(|cited| cited.is_gathered)
            .flat_map(|cited| Cited::in_source(plan, cited.source).take(1).chain([*cited]));
        let source_fingerprints = marked.map(|cited| cited.fingerprint(plan)).collect();
        Self {
            page: index,
            draft: Draft {
                basis: basis(plan, page, &accepted),
                source_fingerprints,
                round,
                sentences: Vec::new(),
                is_final: false,
            },
            passages,
            own_sources: page
                .own
                .iter()
                .map(|source| plan.sources[*source].path.clone())
                .collect(),
        }
    }
}

fn bytes(passages: &[(Digest, Offered)]) -> usize {
    passages.iter().map(|(_, offered)| offered.bytes()).sum()
}

struct Draft {
    basis: Digest,
    source_fingerprints: Vec<Digest>,
    round: u32,
    /// What passed of the latest answer whose opening passed.
    sentences: Vec<Sentence>,
    /// Whether a whole answer for the page has passed.
    is_final: bool,
}

pub(super) struct OverviewTask {
    offer: Offer,
    /// For each offered passage, its page and its digest.
    origins: Vec<(usize, Digest)>,
    /// By page.
    drafts: BTreeMap<usize, Draft>,
    /// The own sources of all its pages.
    own_sources: BTreeSet<RelPathBuf>,
    pub(super) tally: Tally,
}

impl OverviewTask {
    pub(super) fn for_all(pages: Vec<Material>, max_pages: usize) -> Vec<Self> {
        let task = |batch: Vec<Material>| {
            let mut task = Self {
                offer: Offer(Vec::new()),
                origins: Vec::new(),
                drafts: BTreeMap::new(),
                own_sources: BTreeSet::new(),
                tally: Tally::default(),
            };
            for Material {
                page,
                draft,
                passages,
                own_sources,
            } in batch
            {
                task.own_sources.extend(own_sources);
                task.drafts.insert(page, draft);
                for (digest, offered) in passages {
                    task.origins.push((page, digest));
                    task.offer.0.push(offered);
                }
            }
            task
        };
        batches(
            pages,
            |material| bytes(&material.passages),
            PAGE_BYTES,
            max_pages,
        )
        .into_iter()
        .map(task)
        .collect()
    }

    /// The overviews that have passed and, if the task was given up, what is left of the others.
    pub(super) fn into_overviews(self, model: &str, is_given_up: bool) -> Vec<(usize, Overview)> {
        let overview = |(
            page,
            Draft {
                basis,
                source_fingerprints,
                round,
                sentences,
                is_final,
            },
        )| {
            let wording = if !is_final && Vec::is_empty(&sentences) {
                Wording::Refused
            } else {
                Wording::Accepted
            };
            (
                page,
                Overview {
                    basis,
                    source_fingerprints,
                    wording,
                    model: model.to_owned(),
                    rounds: round + 1,
                    sentences,
                },
            )
        };
        self.drafts
            .into_iter()
            .filter(|(_, draft)| draft.is_final || is_given_up)
            .map(overview)
            .collect()
    }

    fn check(&self, position: usize, proposed: &Proposed) -> Result<Sentence, Fault> {
        let checked = self
            .offer
            .check(position, &proposed.text, &proposed.support)?;
        let cited: Vec<_> = checked
            .support
            .iter()
            .map(|(index, _)| self.origins[*index])
            .collect();
        if cited.iter().any(|(page, _)| *page != cited[0].0) {
            return Err(Fault::new(
                format!("/claims/{position}/support"),
                "must cite passages of one page only",
            ));
        }
        let offered = &self.offer.0[checked.support[0].0];
        let heading = check_heading(&proposed.heading, offered).ok_or_else(|| {
            Fault::new(
                format!("/claims/{position}/heading"),
                "must be empty, or a few plain words that name no file and add no fact",
            )
        })?;
        let mut passages: Vec<_> = cited.into_iter().map(|(_, digest)| digest).collect();
        passages.dedup();
        Ok(Sentence {
            heading,
            text: checked.statement.text().with_backticks(),
            passages,
        })
    }
}

/// A heading must not pass for one of the page's own.
fn check_heading(proposed: &str, offered: &Offered) -> Option<String> {
    if proposed.trim().is_empty() {
        return Some(String::new());
    }
    let statement = Statement::check(
        proposed,
        Grounds {
            evidence: &offered.text,
            context: &offered.context(),
            quotes: &[],
        },
    )
    .ok()?;
    let heading = statement.text().plain();
    let markdown = format!("{SECTION_HEADING}{heading}");
    let is_the_pages_own = opens_source_section(&markdown) || markdown == RELATED_HEADING;
    (!is_the_pages_own && length_in_words(heading) <= MAX_HEADING_WORDS).then(|| heading.to_owned())
}

impl ShowsSources for OverviewTask {
    fn shown_sources(&self) -> BTreeSet<RelPathBuf> {
        let mut sources = self.own_sources.clone();
        sources.extend(self.offer.sources());
        sources
    }
}

impl Task for OverviewTask {
    type Answer = Sentences;

    fn phase(&self) -> &'static str {
        "overview"
    }

    fn schema(&self) -> &'static Schema<Sentences> {
        &SCHEMA
    }

    fn messages(&self, faults: &[Fault]) -> Vec<Message> {
        self.offer.messages(
            include_str!("prompts/overview.txt"),
            None,
            |index| !self.drafts[&self.origins[index].0].is_final,
            faults,
        )
    }

    fn output_tokens(&self) -> u64 {
        1500 + 900 * self.drafts.values().filter(|draft| !draft.is_final).count() as u64
    }

    fn judge(&mut self, answer: Sentences) -> Vec<Fault> {
        let mut by_page: BTreeMap<Option<usize>, Vec<Result<Sentence, Fault>>> = BTreeMap::new();
        for (position, proposed) in answer.claims.iter().enumerate() {
            let page = proposed
                .support
                .iter()
                .find_map(|support| self.offer.named_by(support))
                .map(|index| self.origins[index].0);
            by_page
                .entry(page)
                .or_default()
                .push(self.tally.count(self.check(position, proposed)));
        }
        // A sentence that cites nothing known may have been meant for any page that got no other.
        let strays: Vec<_> = by_page
            .remove(&None)
            .into_iter()
            .flatten()
            .filter_map(Result::err)
            .collect();
        let mut faults = Vec::new();
        for (page, draft) in self.drafts.iter_mut().filter(|(_, draft)| !draft.is_final) {
            let results = by_page
                .remove(&Some(*page))
                .unwrap_or_else(|| strays.iter().take(1).cloned().map(Err).collect());
            draft.is_final = results.iter().all(Result::is_ok);
            faults.extend(
                results
                    .iter()
                    .filter_map(|result| result.as_ref().err())
                    .take(3)
                    .cloned(),
            );
            // Without its opening, the rest would lead with what no longer holds.
            if results.first().is_none_or(Result::is_ok) {
                draft.sentences = results.into_iter().flatten().take(MAX_SENTENCES).collect();
            }
        }
        faults.dedup();
        faults
    }

    fn round(&self) -> u32 {
        self.drafts.values().map(|draft| draft.round).sum()
    }
}
