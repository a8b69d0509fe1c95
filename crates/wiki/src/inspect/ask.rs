//! Answers a question from the passages that a search finds, with checked quotes.

use diagnostic::{Diagnostic, Result};
use model::Exchange;
use serde::Serialize;

use super::search::{Hit, search};
use crate::{
    progress::Progress,
    search_index::Piece,
    settings::Project,
    wording::{self, SourceLabel},
};

const PAGES_SEARCHED: usize = 6;
/// The room for passages in the request.
const REQUEST_BYTES: usize = 16_000;
/// How many of the closest sentences stand for an answer when there is no model.
const QUOTED_WITHOUT_MODEL: usize = 3;
const MAX_QUESTION_BYTES: usize = 2000;

/// What the sources say about a question.
#[derive(Debug, Serialize)]
pub struct Answer {
    /// False if the sources do not say.
    pub answered: bool,
    /// The model that was asked. Without one, the claims are the sentences closest to the question.
    pub model: Option<String>,
    /// The sentences of the answer.
    pub claims: Vec<AnswerClaim>,
}

/// One sentence of an answer.
#[derive(Debug, Serialize)]
pub struct AnswerClaim {
    /// Plain text, with backticks around code.
    pub text: String,
    /// The quotes that it rests on.
    pub support: Vec<Support>,
}

/// A quote, and where it was found.
#[derive(Debug, Serialize)]
pub struct Support {
    /// The page's path from the project's root.
    pub page: String,
    /// The source's path from the project's root, unless the words are a person's.
    pub source: Option<String>,
    /// The place in the source, as a link's fragment.
    pub place: Option<String>,
    /// The words as they stand there.
    pub quote: String,
    /// Whether the source holds, as in [`Hit::status`].
    pub status: Option<String>,
    /// The pages of what replaces or amends the source now.
    pub superseded_by: Vec<String>,
}

/// Answers `question` with a model's claims, or without a model by quoting.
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
    let hits = search(project, question, PAGES_SEARCHED, progress)?;
    let claims = match exchange {
        Some(exchange) if !hits.is_empty() => {
            progress.start("Asking", 0);
            ask_model(&hits, question, exchange)?
        }
        _ => hits
            .into_iter()
            .take(QUOTED_WITHOUT_MODEL)
            .map(quote_snippet)
            .collect(),
    };
    Ok(Answer {
        answered: !claims.is_empty(),
        model: exchange.map(|exchange| exchange.model().to_owned()),
        claims,
    })
}

fn quote_snippet(hit: Hit) -> AnswerClaim {
    AnswerClaim {
        text: hit.snippet.clone(),
        support: vec![Support {
            page: hit.page,
            source: hit.source,
            place: hit.place,
            quote: hit.snippet,
            status: hit.status,
            superseded_by: hit.superseded_by,
        }],
    }
}

fn ask_model(hits: &[Hit], question: &str, exchange: &Exchange) -> Result<Vec<AnswerClaim>> {
    let pieces = pieces_that_fit(hits);
    let passages = pieces
        .iter()
        .map(|(hit, piece)| (label(hit), piece.text.clone()))
        .collect();
    let mut claims = Vec::new();
    for checked in wording::answer_question(exchange, question, passages)? {
        let mut support = Vec::new();
        for (index, quote) in checked.support {
            let (hit, piece) = pieces[index];
            support.push(Support {
                page: hit.page.clone(),
                source: hit.source.clone(),
                place: piece.place.clone(),
                quote: quote.as_str().to_owned(),
                status: hit.status.clone(),
                superseded_by: hit.superseded_by.clone(),
            });
        }
        let text = checked.statement.text().with_backticks();
        claims.push(AnswerClaim { text, support });
    }
    Ok(claims)
}

/// The hits' passages in order, without those for which the request has no room left.
fn pieces_that_fit(hits: &[Hit]) -> Vec<(&Hit, &Piece)> {
    let mut room = REQUEST_BYTES;
    let mut pieces = Vec::new();
    for hit in hits {
        for piece in &hit.pieces {
            if piece.text.len() <= room {
                room -= piece.text.len();
                pieces.push((hit, piece));
            }
        }
    }
    pieces
}

fn label(hit: &Hit) -> SourceLabel {
    SourceLabel {
        file: hit.source.as_deref().unwrap_or(&hit.page).into(),
        title: hit.title.clone(),
        facts: hit.facts.clone(),
    }
}
