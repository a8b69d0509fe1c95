//! `ask`: an answer whose quotes are checked, from the passages that a search finds.

use diagnostic::{Diagnostic, Result};
use model::{Exchange, Fault, Message, Schema, Task};
use serde::Serialize;

use crate::wording::{
    claims::CLAIMS_SCHEMA,
    offer::{Checked, Claims, Offer, Offered, Origin},
    run_alone,
};
use crate::{Progress, Project, search};

const PAGES_SEARCHED: usize = 6;
const REQUEST_BYTES: usize = 16_000;
const QUOTED_WITHOUT_MODEL: usize = 3;
const MAX_QUESTION_BYTES: usize = 2000;

#[derive(Debug, Serialize)]
pub struct Answer {
    /// False if the sources do not say.
    pub answered: bool,
    /// None if the claims are only the sentences closest to the question.
    pub model: Option<String>,
    pub claims: Vec<Claim>,
}

#[derive(Debug, Serialize)]
pub struct Claim {
    pub text: String,
    pub support: Vec<Support>,
}

#[derive(Debug, Serialize)]
pub struct Support {
    pub page: String,
    pub source: Option<String>,
    pub place: Option<String>,
    pub quote: String,
}

pub fn ask(
    project: &Project,
    question: &str,
    exchange: Option<&Exchange>,
    progress: &dyn Progress,
) -> Result<Answer> {
    if question.trim().is_empty() || question.len() > MAX_QUESTION_BYTES {
        return Err(Diagnostic::error(
            "invalid-question",
            format!("a question must have between 1 and {MAX_QUESTION_BYTES} bytes"),
        ));
    }
    let hits = search::search(project, question, PAGES_SEARCHED, progress)?;
    let claims = match exchange.filter(|_| !hits.is_empty()) {
        Some(exchange) => answer_from(&hits, question, exchange, progress)?,
        None => {
            let quoted = |hit: search::Hit| Claim {
                text: hit.snippet.clone(),
                support: vec![Support {
                    page: hit.page,
                    source: hit.source,
                    place: hit.place,
                    quote: hit.snippet,
                }],
            };
            hits.into_iter()
                .take(QUOTED_WITHOUT_MODEL)
                .map(quoted)
                .collect()
        }
    };
    Ok(Answer {
        answered: !claims.is_empty(),
        model: exchange.map(|exchange| exchange.model().to_owned()),
        claims,
    })
}

fn answer_from(
    hits: &[search::Hit],
    question: &str,
    exchange: &Exchange,
    progress: &dyn Progress,
) -> Result<Vec<Claim>> {
    let mut room = REQUEST_BYTES;
    let pieces = hits.iter().flat_map(|hit| {
        hit.pieces
            .iter()
            .map(move |(place, text)| (hit, place, text))
    });
    let pieces: Vec<_> = pieces
        .filter(|(.., text)| {
            room.checked_sub(text.len())
                .inspect(|left| room = *left)
                .is_some()
        })
        .collect();
    let offered = |(hit, _, text): &(&search::Hit, _, &String)| {
        let origin = Origin {
            file: hit.source.clone().unwrap_or_else(|| hit.page.clone()),
            title: hit.title.clone(),
            facts: hit.facts.clone(),
        };
        Offered {
            origin,
            section: String::new(),
            page: None,
            text: (*text).clone(),
            unshown: String::new(),
        }
    };
    let mut task = AskTask {
        question,
        offer: Offer(pieces.iter().map(offered).collect()),
        passed: Vec::new(),
    };
    progress.start("Asking", 0);
    // Sentences that passed are worth showing, even if others never did.
    run_alone(exchange, &mut task).or_else(|failure| {
        if task.passed.is_empty() {
            Err(failure)
        } else {
            Ok(())
        }
    })?;
    let claim = |Checked { statement, support }| {
        let support = support.into_iter().map(|(index, quote)| {
            let (hit, place, _) = pieces[index];
            Support {
                page: hit.page.clone(),
                source: hit.source.clone(),
                place: place.clone(),
                quote: quote.as_str().to_owned(),
            }
        });
        Claim {
            text: statement.text().with_backticks(),
            support: support.collect(),
        }
    };
    Ok(task.passed.into_iter().map(claim).collect())
}

struct AskTask<'a> {
    question: &'a str,
    offer: Offer,
    passed: Vec<Checked>,
}

impl Task for AskTask<'_> {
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
        2500
    }

    fn judge(&mut self, answer: Claims) -> Vec<Fault> {
        let mut faults = Vec::new();
        let checked = answer
            .claims
            .iter()
            .enumerate()
            .map(|(position, claim)| self.offer.check(position, &claim.text, &claim.support));
        let passed: Vec<_> = checked
            .filter_map(|result| result.map_err(|fault| faults.push(fault)).ok())
            .collect();
        if faults.is_empty() || passed.len() >= self.passed.len() {
            self.passed = passed;
        }
        faults.truncate(8);
        faults
    }
}
