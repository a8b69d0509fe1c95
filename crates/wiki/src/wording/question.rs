//! Asks a model to answer a question from given passages, and checks its quotes.

use diagnostic::Result;
use model::{Exchange, Fault, Message, Schema, Task};

use super::{
    claims::CLAIMS_SCHEMA,
    offer::{Checked, Claims, Offer, Offered, SourceLabel},
    run_alone,
};

const OUTPUT_TOKENS: u64 = 2500;

/// How many faults of an answer the next request names.
const MAX_FAULTS: usize = 8;

/// The sentences of the model's answer that passed. Their quotes name `passages` by index.
pub(crate) fn answer_question(
    exchange: &Exchange,
    question: &str,
    passages: Vec<(SourceLabel, String)>,
) -> Result<Vec<Checked>> {
    let offered = passages
        .into_iter()
        .map(|(origin, text)| Offered::without_section(origin, text));
    let mut task = QuestionTask {
        question,
        offer: Offer::new(offered.collect()),
        passed: Vec::new(),
    };
    match run_alone(exchange, &mut task) {
        Err(failure) if task.passed.is_empty() => Err(failure),
        // Sentences that passed are worth showing, even if others never did.
        _ => Ok(task.passed),
    }
}

struct QuestionTask<'a> {
    question: &'a str,
    offer: Offer,
    /// What passed of the best answer so far.
    passed: Vec<Checked>,
}

impl Task for QuestionTask<'_> {
    type Answer = Claims;

    fn phase(&self) -> &'static str {
        "ask"
    }

    fn schema(&self) -> &'static Schema<Claims> {
        &CLAIMS_SCHEMA
    }

    fn messages(&self, faults: &[Fault]) -> Vec<Message> {
        self.offer.messages(
            include_str!("prompts/ask.txt"),
            Some(self.question),
            |_| true,
            faults,
        )
    }

    fn output_tokens(&self) -> u64 {
        OUTPUT_TOKENS
    }

    fn judge(&mut self, answer: Claims) -> Vec<Fault> {
        let mut passed = Vec::new();
        let mut faults = Vec::new();
        for (position, claim) in answer.claims.iter().enumerate() {
            match self
                .offer
                .check(&format!("/claims/{position}"), &claim.text, &claim.support)
            {
                Ok(checked) => passed.push(checked),
                Err(fault) => faults.push(fault),
            }
        }
        if faults.is_empty() || passed.len() >= self.passed.len() {
            self.passed = passed;
        }
        faults.truncate(MAX_FAULTS);
        faults
    }
}
