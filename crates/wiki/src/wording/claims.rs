//! Asking for the claims of passages.

use std::{collections::BTreeSet, sync::LazyLock};

use model::{Fault, Message, Schema, Task};

use super::{
    Tally,
    offer::{Claims, Offer, Proposed, batches},
    session::ShowsSources,
    table::Cited,
};
use crate::{
    bundle::lock::{Claim, Worded, Wording},
    plan::Plan,
};

/// With the answer, this fits a model that has a context of 8,000 tokens.
const REQUEST_BYTES: usize = 10_000;
const MAX_FAULTS: usize = 12;
const MAX_CLAIMS_A_PASSAGE: usize = 4;

/// In the first pass over the passages, and in each further one.
pub(super) const PASSAGES_A_REQUEST: [usize; 3] = [12, 4, 1];

pub(crate) static CLAIMS_SCHEMA: LazyLock<Schema<Claims>> = LazyLock::new(Schema::default);

/// Which passage is asked for.
#[derive(Clone, Copy)]
pub(super) struct Wanted<'a> {
    pub(super) cited: Cited<'a>,
    /// How often it has been asked for before.
    pub(super) round: u32,
}

pub(super) struct ClaimsTask<'a> {
    wanted: Vec<Wanted<'a>>,
    offer: Offer,
    /// For each passage, the claims that have passed.
    claims: Vec<Vec<Claim>>,
    pub(super) tally: Tally,
}

impl<'a> ClaimsTask<'a> {
    pub(super) fn for_all(
        plan: &Plan<'_>,
        wanted: impl Iterator<Item = Wanted<'a>>,
        most_passages: usize,
    ) -> Vec<Self> {
        let task = |batch: Vec<_>| {
            let (wanted, offered): (Vec<_>, _) = batch.into_iter().unzip();
            Self {
                claims: vec![Vec::new(); wanted.len()],
                wanted,
                offer: Offer(offered),
                tally: Tally::default(),
            }
        };
        let passages = wanted
            .map(|wanted| (wanted, wanted.cited.offered(plan)))
            .collect();
        batches(
            passages,
            |(_, offered)| offered.bytes(),
            REQUEST_BYTES,
            most_passages,
        )
        .into_iter()
        .map(task)
        .collect()
    }

    /// What has passed and, if the task was given up, a refusal for each other passage.
    pub(super) fn into_wording(self, model: &str, is_given_up: bool) -> Vec<(Cited<'a>, Worded)> {
        let settled = self
            .wanted
            .into_iter()
            .zip(self.claims)
            .filter(|(_, claims)| is_given_up || !claims.is_empty());
        let worded = |(Wanted { cited, round }, claims): (Wanted<'a>, Vec<Claim>)| {
            let wording = if claims.is_empty() {
                Wording::Refused
            } else {
                Wording::Accepted
            };
            (
                cited,
                Worded {
                    passage: cited.passage.digest,
                    wording,
                    model: model.to_owned(),
                    rounds: round + 1,
                    claims,
                },
            )
        };
        settled.map(worded).collect()
    }

    fn check(&self, position: usize, proposed: &Proposed) -> Result<(usize, Claim), Fault> {
        let checked = self
            .offer
            .check(position, &proposed.text, &proposed.support)?;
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
            .unless_copied_from(&self.offer.0[index].text)
            .map_err(|objection| fault("text", objection.rule()))?;
        let quotes = checked
            .support
            .iter()
            .map(|(_, quote)| quote.as_str().to_owned())
            .collect();
        Ok((
            index,
            Claim {
                text: statement.text().with_backticks(),
                quotes,
            },
        ))
    }
}

impl ShowsSources for ClaimsTask<'_> {
    fn shown_sources(&self) -> BTreeSet<String> {
        self.offer
            .0
            .iter()
            .map(|offered| offered.origin.file.clone())
            .collect()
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
        1500 + 350
            * self
                .claims
                .iter()
                .filter(|claims| claims.is_empty())
                .count() as u64
    }

    fn judge(&mut self, answer: Claims) -> Vec<Fault> {
        let was_open: Vec<_> = self.claims.iter().map(Vec::is_empty).collect();
        let mut refusals = Vec::new();
        for (position, proposed) in answer.claims.iter().enumerate() {
            match self.tally.count(self.check(position, proposed)) {
                Ok((index, claim)) => {
                    let claims = &mut self.claims[index];
                    let has_room = was_open[index] && claims.len() < MAX_CLAIMS_A_PASSAGE;
                    claims.extend(
                        (has_room && claims.iter().all(|other| other.text != claim.text))
                            .then_some(claim),
                    );
                }
                Err(fault) => refusals.push((
                    proposed
                        .support
                        .first()
                        .and_then(|support| self.offer.named_by(support)),
                    fault,
                )),
            }
        }
        let open: Vec<_> = (0..self.claims.len())
            .filter(|index| self.claims[*index].is_empty())
            .collect();
        if open.is_empty() {
            return Vec::new();
        }
        let relevant = refusals
            .into_iter()
            .filter(|(index, _)| index.is_none_or(|index| open.contains(&index)))
            .map(|(_, fault)| fault);
        let ids: Vec<_> = open.iter().copied().map(Offer::id).collect();
        relevant
            .take(MAX_FAULTS)
            .chain([Fault::new(
                "/claims",
                format!("needs a claim on {}", ids.join(", ")),
            )])
            .collect()
    }

    fn round(&self) -> u32 {
        self.wanted.iter().map(|wanted| wanted.round).sum()
    }
}
