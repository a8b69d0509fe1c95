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
    cited::Cited,
    offer::{Offer, Offered, Support},
    session::ShowsSources,
    table::{Table, basis},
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

/// The room for an answer is a base amount, for a model's reasoning, and some for each page.
const BASE_OUTPUT_TOKENS: u64 = 1500;
const OUTPUT_TOKENS_PER_PAGE: u64 = 900;

/// How many faults of each page's answer the next request names.
const MAX_FAULTS_PER_PAGE: usize = 3;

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
    /// The material for the page at `index`, which has been asked for `round` times before.
    pub(super) fn of(plan: &Plan<'_>, index: usize, round: u32, table: &Table) -> Self {
        let page = &plan.pages[index];
        let accepted = table.accepted_on(plan, page);
        let offer = |cited: &Cited<'_>, max_claims: usize| {
            let offered = Offered {
                page: Some(page.title.clone()),
                ..Offered::new(
                    cited.origin(plan),
                    cited.section,
                    claims_text(table, cited, max_claims),
                )
            };
            (cited.passage.digest, offered)
        };
        let mut passages: Vec<_> = accepted
            .iter()
            .map(|cited| offer(cited, usize::MAX))
            .collect();
        // A long page gives one claim for each passage, and then only every few passages.
        if bytes(&passages) > PAGE_BYTES {
            let shortened: Vec<_> = accepted.iter().map(|cited| offer(cited, 1)).collect();
            let step = bytes(&shortened).div_ceil(PAGE_BYTES);
            passages.clear();
            for (at, passage) in shortened.into_iter().enumerate() {
                let opens_source = at == 0 || accepted[at - 1].source != accepted[at].source;
                if at % step == 0 || opens_source {
                    passages.push(passage);
                }
            }
        }
        // A gathered source is recognized by this passage or, if that changes, by its first.
        let mut source_fingerprints = Vec::new();
        for cited in accepted.iter().filter(|cited| cited.is_gathered) {
            if let Some(first) = Cited::in_source(plan, cited.source).next() {
                source_fingerprints.push(first.fingerprint(plan));
            }
            source_fingerprints.push(cited.fingerprint(plan));
        }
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

/// The first `max_claims` claims on a passage, as one text.
fn claims_text(table: &Table, cited: &Cited<'_>, max_claims: usize) -> String {
    let Some(worded) = table.of(cited.source, cited.passage) else {
        return String::new();
    };
    let claims = worded.claims.iter().take(max_claims);
    let texts: Vec<_> = claims.map(|claim| claim.text.as_str()).collect();
    texts.join(" ")
}

fn bytes(passages: &[(Digest, Offered)]) -> usize {
    passages.iter().map(|(_, offered)| offered.bytes()).sum()
}

/// One page's overview while it is being asked for.
struct Draft {
    basis: Digest,
    source_fingerprints: Vec<Digest>,
    round: u32,
    /// What passed of the latest answer whose opening passed.
    sentences: Vec<Sentence>,
    /// Whether a whole answer for the page has passed.
    is_final: bool,
}

impl Draft {
    fn into_overview(self, model: &str) -> Overview {
        let wording = if self.is_final || !self.sentences.is_empty() {
            Wording::Accepted
        } else {
            Wording::Refused
        };
        Overview {
            basis: self.basis,
            source_fingerprints: self.source_fingerprints,
            wording,
            model: model.to_owned(),
            rounds: self.round + 1,
            sentences: self.sentences,
        }
    }
}

/// What an offered passage stands for.
#[derive(Clone, Copy)]
struct PassageOnPage {
    page: usize,
    digest: Digest,
}

/// One request for the overviews of several pages.
pub(super) struct OverviewTask {
    offer: Offer,
    /// One entry for each offered passage.
    origins: Vec<PassageOnPage>,
    /// The drafts by the index of their page.
    drafts: BTreeMap<usize, Draft>,
    /// The own sources of all its pages.
    own_sources: BTreeSet<RelPathBuf>,
    pub(super) tally: Tally,
}

impl OverviewTask {
    /// Spreads `pages` over as few requests as their size allows.
    pub(super) fn for_all(pages: Vec<Material>, max_pages: usize) -> Vec<Self> {
        let size = |material: &Material| bytes(&material.passages);
        batches(pages, size, PAGE_BYTES, max_pages)
            .into_iter()
            .map(Self::new)
            .collect()
    }

    fn new(pages: Vec<Material>) -> Self {
        let mut task = Self {
            offer: Offer::new(Vec::new()),
            origins: Vec::new(),
            drafts: BTreeMap::new(),
            own_sources: BTreeSet::new(),
            tally: Tally::default(),
        };
        for material in pages {
            let page = material.page;
            task.own_sources.extend(material.own_sources);
            task.drafts.insert(page, material.draft);
            for (digest, offered) in material.passages {
                task.origins.push(PassageOnPage { page, digest });
                task.offer.passages.push(offered);
            }
        }
        task
    }

    /// The overviews that have passed and, if the task was given up, what is left of the others.
    pub(super) fn into_overviews(self, model: &str, is_given_up: bool) -> Vec<(usize, Overview)> {
        self.drafts
            .into_iter()
            .filter(|(_, draft)| draft.is_final || is_given_up)
            .map(|(page, draft)| (page, draft.into_overview(model)))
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
        if cited.iter().any(|origin| origin.page != cited[0].page) {
            return Err(Fault::new(
                format!("/claims/{position}/support"),
                "must cite passages of one page only",
            ));
        }
        let offered = &self.offer.passages[checked.support[0].0];
        let heading = check_heading(&proposed.heading, offered).ok_or_else(|| {
            Fault::new(
                format!("/claims/{position}/heading"),
                "must be empty, or a few plain words that name no file and add no fact",
            )
        })?;
        let mut passages: Vec<_> = cited.into_iter().map(|origin| origin.digest).collect();
        passages.dedup();
        Ok(Sentence {
            heading,
            text: checked.statement.text().with_backticks(),
            passages,
        })
    }
}

/// The heading as plain text, if it is short, adds no fact and cannot be mistaken for one that
/// beleg writes.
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
            |index| !self.drafts[&self.origins[index].page].is_final,
            faults,
        )
    }

    fn output_tokens(&self) -> u64 {
        let open = self.drafts.values().filter(|draft| !draft.is_final).count();
        BASE_OUTPUT_TOKENS + OUTPUT_TOKENS_PER_PAGE * open as u64
    }

    fn judge(&mut self, answer: Sentences) -> Vec<Fault> {
        let mut by_page: BTreeMap<Option<usize>, Vec<Result<Sentence, Fault>>> = BTreeMap::new();
        for (position, proposed) in answer.claims.iter().enumerate() {
            let page = proposed
                .support
                .iter()
                .find_map(|support| self.offer.named_by(support))
                .map(|index| self.origins[index].page);
            by_page
                .entry(page)
                .or_default()
                .push(self.tally.count(self.check(position, proposed)));
        }
        // A sentence that cites nothing known may have been meant for any page that got no other.
        let unplaced = by_page.remove(&None).unwrap_or_default();
        let unplaced_fault = unplaced.into_iter().find_map(Result::err);
        let mut faults = Vec::new();
        for (page, draft) in self.drafts.iter_mut().filter(|(_, draft)| !draft.is_final) {
            let mut results = by_page.remove(&Some(*page)).unwrap_or_default();
            if results.is_empty()
                && let Some(fault) = &unplaced_fault
            {
                results.push(Err(fault.clone()));
            }
            draft.is_final = results.iter().all(Result::is_ok);
            let page_faults = results.iter().filter_map(|result| result.as_ref().err());
            faults.extend(page_faults.take(MAX_FAULTS_PER_PAGE).cloned());
            // Later sentences build on the first, so they are kept only if that one passed.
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
