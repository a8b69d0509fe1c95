//! Asking for overviews. A page's accepted claims are the passages of this request.

use std::{collections::BTreeMap, sync::LazyLock};

use evidence::{Digest, Grounds, Statement, length_in_words};
use model::{Fault, Message, Schema, Task};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Tally,
    offer::{Offer, Offered, Support, batches},
};
use crate::{lock::Sentence, page::layers::opens_source_section};

/// A page's claims are thinned out to this, so that no overview costs more, however long the page.
pub(super) const PAGE_BYTES: usize = 10_000;
const REQUEST_PAGES: usize = 5;
const MOST_SENTENCES: usize = 12;
const LONGEST_HEADING_WORDS: usize = 8;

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

/// One page's material: the claims of each passage as one text.
pub(super) struct Material {
    pub(super) page: usize,
    pub(super) round: u32,
    pub(super) passages: Vec<(Digest, Offered)>,
}

pub(super) struct OverviewTask {
    offer: Offer,
    /// For each offered passage, its page and its digest.
    origins: Vec<(usize, Digest)>,
    round: u32,
    /// For each page, the best that has passed so far.
    pub(super) drafts: BTreeMap<usize, Draft>,
    pub(super) tally: Tally,
}

#[derive(Default)]
pub(super) struct Draft {
    pub(super) sentences: Vec<Sentence>,
    /// Whether a whole answer for the page has passed.
    pub(super) is_final: bool,
}

impl OverviewTask {
    pub(super) fn for_all(pages: Vec<Material>) -> Vec<Self> {
        let bytes = |material: &Material| material.passages.iter().map(|(_, offered)| offered.bytes()).sum();
        let task = |batch: Vec<Material>| {
            let drafts = batch.iter().map(|material| (material.page, Draft::default())).collect();
            let round = batch.iter().map(|material| material.round).sum();
            let passages = batch.into_iter().flat_map(|Material { page, passages, .. }| {
                passages.into_iter().map(move |(digest, offered)| ((page, digest), offered))
            });
            let (origins, offered) = passages.unzip();
            Self { offer: Offer(offered), origins, round, drafts, tally: Tally::default() }
        };
        batches(pages, bytes, PAGE_BYTES, REQUEST_PAGES).into_iter().map(task).collect()
    }

    fn check(&self, position: usize, proposed: &Proposed) -> Result<Sentence, Fault> {
        let checked = self.offer.check(position, &proposed.text, &proposed.support)?;
        let cited: Vec<_> = checked.support.iter().map(|(index, _)| self.origins[*index]).collect();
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
        Ok(Sentence { heading, text: checked.statement.text().with_backticks(), passages })
    }
}

/// A heading must not pass for one of the page's own.
fn check_heading(proposed: &str, offered: &Offered) -> Option<String> {
    if proposed.trim().is_empty() {
        return Some(String::new());
    }
    let statement = Statement::check(
        proposed,
        Grounds { evidence: &offered.text, context: &offered.context(), quotes: &[] },
    )
    .ok()?;
    let heading = statement.text().plain();
    let is_the_pages_own = opens_source_section(&format!("## {heading}")) || heading == "See also";
    (!is_the_pages_own && length_in_words(heading) <= LONGEST_HEADING_WORDS).then(|| heading.to_owned())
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
            by_page.entry(page).or_default().push(self.tally.count(self.check(position, proposed)));
        }
        // A sentence that cites nothing known may have been meant for any page that got no other.
        let strays: Vec<_> = by_page.remove(&None).into_iter().flatten().filter_map(Result::err).collect();
        let mut faults = Vec::new();
        for (page, draft) in self.drafts.iter_mut().filter(|(_, draft)| !draft.is_final) {
            let results = by_page
                .remove(&Some(*page))
                .unwrap_or_else(|| strays.iter().take(1).cloned().map(Err).collect());
            draft.is_final = results.iter().all(Result::is_ok);
            faults.extend(results.iter().filter_map(|result| result.as_ref().err()).take(3).cloned());
            // Without its opening, the rest would lead with what no longer holds.
            if results.first().is_none_or(Result::is_ok) {
                draft.sentences = results.into_iter().flatten().take(MOST_SENTENCES).collect();
            }
        }
        faults.dedup();
        faults
    }

    fn round(&self) -> u32 {
        self.round
    }
}
