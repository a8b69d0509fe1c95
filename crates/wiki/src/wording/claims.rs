//! Asks a model to put passages into claims, and checks them.

use std::{collections::BTreeSet, sync::LazyLock};

use model::{Fault, Message, Schema, Task};
use project::RelPathBuf;

use super::{
    Tally,
    batch::batches,
    cited::Cited,
    offer::{Claims, Offer, Proposed},
    session::ShowsSources,
};
use crate::{
    bundle::lock::{Worded, WordedClaim, Wording},
    plan::Plan,
};

/// With the answer, this fits a model that has a context of 8,000 tokens.
const REQUEST_BYTES: usize = 10_000;

/// How many faults of an answer the next request names.
const MAX_FAULTS: usize = 12;

/// The room for an answer is a base amount, for a model's reasoning, and some for each passage.
const BASE_OUTPUT_TOKENS: u64 = 1500;
const OUTPUT_TOKENS_PER_PASSAGE: u64 = 350;

const MAX_CLAIMS_PER_PASSAGE: usize = 4;

/// How many passages a request has in each pass. Later passes take what was too long for the model
/// or the budget, and shared passages whose claims did not hold in every source.
pub(super) const PASSAGES_PER_REQUEST: [usize; 3] = [12, 4, 1];

pub(crate) static CLAIMS_SCHEMA: LazyLock<Schema<Claims>> = LazyLock::new(Schema::default);

/// A passage that needs wording.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) cited: Cited<'a>,
    /// How often it has been asked for before.
    pub(super) round: u32,
}

/// One request for the claims of several passages.
pub(super) struct ClaimsTask<'a> {
    wanted: Vec<Wanted<'a>>,
    offer: Offer,
    /// For each passage, the claims that have passed.
    claims: Vec<Vec<WordedClaim>>,
    pub(super) tally: Tally,
}

impl<'a> ClaimsTask<'a> {
    /// Spreads the `wanted` passages over as few requests as their size allows.
    pub(super) fn for_all(
        plan: &Plan<'_>,
        wanted: impl Iterator<Item = Wanted<'a>>,
        max_passages: usize,
    ) -> Vec<Self> {
        let passages: Vec<_> = wanted
            .map(|wanted| (wanted, wanted.cited.offered(plan)))
            .collect();
        let mut tasks = Vec::new();
        for batch in batches(
            passages,
            |(_, offered)| offered.bytes(),
            REQUEST_BYTES,
            max_passages,
        ) {
            let (wanted, offered): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
            tasks.push(Self {
                claims: vec![Vec::new(); wanted.len()],
                wanted,
                offer: Offer::new(offered),
                tally: Tally::default(),
            });
        }
        tasks
    }

    /// What has passed and, if the task was given up, a refusal for each other passage.
    pub(super) fn into_wording(self, model: &str, is_given_up: bool) -> Vec<(Cited<'a>, Worded)> {
        let mut settled = Vec::new();
        for (Wanted { cited, round }, claims) in self.wanted.into_iter().zip(self.claims) {
            let wording = if !claims.is_empty() {
                Wording::Accepted
            } else if is_given_up {
                Wording::Refused
            } else {
                continue;
            };
            let worded = Worded {
                passage: cited.passage.digest,
                wording,
                model: model.to_owned(),
                rounds: round + 1,
                claims,
            };
            settled.push((cited, worded));
        }
        settled
    }

    /// The passages that have no claim yet.
    fn open_passages(&self) -> Vec<usize> {
        (0..self.claims.len())
            .filter(|index| self.claims[*index].is_empty())
            .collect()
    }

    /// Checks a proposed claim, and returns it with the index of its passage.
    fn check(&self, position: usize, proposed: &Proposed) -> Result<(usize, WordedClaim), Fault> {
        let checked = self.offer.check(
            &format!("/claims/{position}"),
            &proposed.text,
            &proposed.support,
        )?;
        let index = checked.support[0].0;
        let fault = |at: &str, rule: &str| {
            Fault::new(
                format!("/claims/{position}/{at}"),
                format!("the claim on {} {rule}", Offer::id(index)),
            )
        };
        if checked.support.iter().any(|(other, _)| *other != index) {
            return Err(fault("support", "must rest on that passage alone"));
        }
        let statement = checked
            .statement
            .unless_copied_from(&self.offer.passages[index].text)
            .map_err(|objection| fault("text", objection.rule()))?;
        let quotes = checked
            .support
            .iter()
            .map(|(_, quote)| quote.as_str().to_owned())
            .collect();
        Ok((
            index,
            WordedClaim {
                text: statement.text().with_backticks(),
                quotes,
            },
        ))
    }
}

impl ShowsSources for ClaimsTask<'_> {
    fn shown_sources(&self) -> BTreeSet<RelPathBuf> {
        self.offer.sources()
    }
}

impl Task for ClaimsTask<'_> {
    type Answer = Claims;

    fn phase(&self) -> &'static str {
        "claims"
    }

    fn schema(&self) -> &'static Schema<Claims> {
        &CLAIMS_SCHEMA
    }

    fn messages(&self, faults: &[Fault]) -> Vec<Message> {
        self.offer.messages(
            include_str!("prompts/claims.txt"),
            None,
            |index| self.claims[index].is_empty(),
            faults,
        )
    }

    fn output_tokens(&self) -> u64 {
        BASE_OUTPUT_TOKENS + OUTPUT_TOKENS_PER_PASSAGE * self.open_passages().len() as u64
    }

    fn judge(&mut self, answer: Claims) -> Vec<Fault> {
        let asked_for = self.open_passages();
        let mut refusals = Vec::new();
        for (position, proposed) in answer.claims.iter().enumerate() {
            match self.tally.count(self.check(position, proposed)) {
                Ok((index, claim)) => {
                    let claims = &mut self.claims[index];
                    let is_new = claims.iter().all(|other| other.text != claim.text);
                    if asked_for.contains(&index) && is_new && claims.len() < MAX_CLAIMS_PER_PASSAGE
                    {
                        claims.push(claim);
                    }
                }
                Err(fault) => {
                    let passage = proposed
                        .support
                        .first()
                        .and_then(|support| self.offer.named(&support.passage));
                    refusals.push((passage, fault));
                }
            }
        }
        let open = self.open_passages();
        if open.is_empty() {
            return Vec::new();
        }
        // A fault does not matter if another claim on its passage has passed.
        let mut faults: Vec<_> = refusals
            .into_iter()
            .filter(|(passage, _)| passage.is_none_or(|index| open.contains(&index)))
            .map(|(_, fault)| fault)
            .take(MAX_FAULTS)
            .collect();
        let ids: Vec<_> = open.into_iter().map(Offer::id).collect();
        faults.push(Fault::new(
            "/claims",
            format!("needs a claim on {}", ids.join(", ")),
        ));
        faults
    }

    fn round(&self) -> u32 {
        self.wanted.iter().map(|wanted| wanted.round).sum()
    }
}
