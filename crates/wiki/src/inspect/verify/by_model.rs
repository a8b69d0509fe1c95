//! Has a second model check the claims that a model or a person has worded.

use std::{collections::BTreeMap, sync::LazyLock};

use diagnostic::{Diagnostic, Result};
use model::{Exchange, Fault, Message, Schema, Task};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    bundle::lock::Record,
    inspect::audit::{AuditedClaim, Author},
    wording::{batches, run_alone},
};

/// The most text and the most claims that one request has.
const REQUEST_BYTES: usize = 14_000;
const REQUEST_CLAIMS: usize = 20;

/// The room for an answer is a base amount, for a model's reasoning, and some for each verdict.
const BASE_OUTPUT_TOKENS: u64 = 2000;
const OUTPUT_TOKENS_PER_CLAIM: u64 = 100;

/// Asks a model whether each claim that is no quotation follows from its passage.
pub(super) fn model_doubts(
    exchange: &Exchange,
    claims: &[AuditedClaim<'_>],
    record: Option<&Record>,
) -> Result<Vec<Diagnostic>> {
    if record.is_some_and(|record| record.has_words_of(exchange.model())) {
        let doubt = Diagnostic::error("same-model", "this model wrote the page's claims");
        return Ok(vec![doubt.with_hint("verify with another model")]);
    }
    if claims.iter().all(|claim| claim.passage.is_none()) {
        let message = "the page cites nothing that a model could check it against";
        return Ok(vec![Diagnostic::error("nothing-to-verify", message)]);
    }
    let mut shown: Vec<ShownClaim> = Vec::new();
    for claim in claims {
        // A formatter can put several sentences on one line.
        let on_same_line = shown
            .iter()
            .rev()
            .take_while(|it| it.line == claim.block.line);
        let suffix = "+".repeat(on_same_line.count());
        // The audit has found each quotation in its passage already.
        if claim.author != Author::Source
            && let Some(passage) = &claim.passage
        {
            shown.push(ShownClaim {
                id: format!("c{}{suffix}", claim.block.line),
                text: claim.block.with_strikes(),
                evidence: passage.clone(),
                context: claim.context.clone(),
                line: claim.block.line,
            });
        }
    }
    let bytes = |claim: &ShownClaim| claim.text.len() + claim.evidence.len();
    let mut doubts = Vec::new();
    for claims in batches(shown, bytes, REQUEST_BYTES, REQUEST_CLAIMS) {
        let mut task = VerifyTask {
            claims,
            follows: BTreeMap::new(),
        };
        run_alone(exchange, &mut task)?;
        for claim in task.claims.iter().filter(|claim| !task.follows[&claim.id]) {
            let message = "the model finds that this does not follow from its source";
            doubts.push(Diagnostic::error("doubted", message).at_line(claim.line));
        }
    }
    Ok(doubts)
}

static SCHEMA: LazyLock<Schema<Verdicts>> = LazyLock::new(Schema::default);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Verdicts {
    verdicts: Vec<Verdict>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Verdict {
    claim: String,
    follows: bool,
}

#[derive(Serialize)]
struct ShownClaim {
    id: String,
    text: String,
    evidence: String,
    context: String,
    #[serde(skip)]
    line: u32,
}

struct VerifyTask {
    claims: Vec<ShownClaim>,
    follows: BTreeMap<String, bool>,
}

impl Task for VerifyTask {
    type Answer = Verdicts;

    fn phase(&self) -> &'static str {
        "verify"
    }

    fn schema(&self) -> &'static Schema<Verdicts> {
        &SCHEMA
    }

    fn messages(&self, faults: &[Fault]) -> Vec<Message> {
        let problems: Vec<_> = faults.iter().map(Fault::to_string).collect();
        Message::instructions_and_data(
            include_str!("../prompts/verify.txt"),
            &serde_json::json!({"claims": self.claims, "problems": problems}),
        )
    }

    fn output_tokens(&self) -> u64 {
        BASE_OUTPUT_TOKENS + OUTPUT_TOKENS_PER_CLAIM * self.claims.len() as u64
    }

    fn judge(&mut self, answer: Verdicts) -> Vec<Fault> {
        for Verdict { claim, follows } in answer.verdicts {
            // If the model judges a claim twice, a doubt wins.
            *self.follows.entry(claim).or_insert(true) &= follows;
        }
        let missing: Vec<_> = self
            .claims
            .iter()
            .map(|claim| claim.id.as_str())
            .filter(|id| !self.follows.contains_key(*id))
            .collect();
        if missing.is_empty() {
            return Vec::new();
        }
        let rule = format!("needs a verdict on {}", missing.join(", "));
        vec![Fault::new("/verdicts", rule)]
    }
}
