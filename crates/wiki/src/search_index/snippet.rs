//! Chooses the stretch of a chunk that shows best why it was found.

use std::collections::BTreeSet;

use evidence::{Text, sentences};

use super::{
    entry::{Chunk, Piece},
    terms::{Analyzer, Query, Token},
};

const MAX_BYTES: usize = 280;

/// Among equal matches, a whole sentence says more than a heading or a line of code.
const WHOLE_SENTENCE_BONUS: f32 = 0.01;

/// The sentence with the most of the query in it. `weights` has one weight for each clause.
pub(super) fn choose(chunk: &Chunk, query: &Query, weights: &[f32]) -> Piece {
    let mut analyzer = Analyzer::default();
    let mut best = Piece::default();
    let mut best_score = None;
    for piece in &chunk.pieces {
        for sentence in sentences_of(piece) {
            let matches = Matches::of(analyzer.tokens(&sentence, chunk.language), query);
            let mut score: f32 = matches.clauses.iter().map(|clause| weights[*clause]).sum();
            if evidence::ends_sentence(&sentence) {
                score += WHOLE_SENTENCE_BONUS;
            }
            if best_score.is_none_or(|highest| score > highest) {
                best_score = Some(score);
                best = Piece {
                    place: piece.place.clone(),
                    text: window(&sentence, matches.first.unwrap_or(0)),
                    label: None,
                };
            }
        }
    }
    best
}

/// The sentences of a piece. In a box each starts with the box's title, without which it could mean
/// the opposite.
fn sentences_of(piece: &Piece) -> Vec<String> {
    let label_line = piece.label.as_ref().map(|label| format!("{label}:"));
    let mut found = Vec::new();
    for line in piece.text.lines() {
        if Some(line) == label_line.as_deref() {
            continue;
        }
        let line = Text::from_plain(line);
        for range in sentences(&line) {
            let sentence = &line.plain()[range];
            found.push(match &label_line {
                Some(label) => format!("{label} {sentence}"),
                None => sentence.to_owned(),
            });
        }
    }
    found
}

/// What a sentence has of a query.
#[derive(Default)]
struct Matches {
    clauses: BTreeSet<usize>,
    /// The offset of the first word that matches.
    first: Option<usize>,
}

impl Matches {
    fn of(tokens: impl Iterator<Item = Token>, query: &Query) -> Self {
        let mut matches = Self::default();
        for token in tokens {
            for (index, clause) in query.clauses.iter().enumerate() {
                if token.terms().any(|term| clause.terms.contains(&term)) {
                    matches.clauses.insert(index);
                    matches.first.get_or_insert(token.start);
                }
            }
        }
        matches
    }
}

/// Cuts a long sentence so that its first match stands a quarter of the way in.
fn window(sentence: &str, first_match: usize) -> String {
    let start = first_match
        .saturating_sub(MAX_BYTES / 4)
        .min(sentence.len().saturating_sub(MAX_BYTES));
    let end = sentence.floor_char_boundary(start + MAX_BYTES);
    let start = sentence.floor_char_boundary(start);
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    format!(
        "{}{}{}",
        mark(start > 0),
        &sentence[start..end],
        mark(end < sentence.len())
    )
}
