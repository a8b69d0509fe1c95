//! The stretch of a chunk that shows best why it was found.

use std::collections::BTreeSet;

use evidence::{Text, sentences};

use super::{
    index::Chunk,
    terms::{Analyzer, Query},
};

const MAX_BYTES: usize = 280;

/// The sentence with the most of the query in it, and its place in the source.
pub(super) fn choose(chunk: &Chunk, query: &Query, weights: &[f32]) -> (Option<String>, String) {
    let mut analyzer = Analyzer::default();
    let mut best: Option<(f32, &Option<String>, String)> = None;
    for (place, line) in chunk.pieces.iter().flat_map(|(place, text)| {
        text.lines()
            .map(move |line| (place, Text::from_plain(line)))
    }) {
        for sentence in sentences(&line)
            .into_iter()
            .map(|range| &line.plain()[range])
        {
            let mut matched = BTreeSet::new();
            let mut first_match = None;
            for token in analyzer.tokens(sentence, chunk.language) {
                let matches = |clause: &usize| {
                    [token.term]
                        .iter()
                        .chain(&token.pair)
                        .any(|term| query.clauses[*clause].terms.contains(term))
                };
                for clause in (0..query.clauses.len()).filter(matches) {
                    matched.insert(clause);
                    first_match.get_or_insert(token.start);
                }
            }
            // Among equals, a whole sentence says more than a heading or a line of code.
            let score = matched
                .into_iter()
                .map(|clause| weights[clause])
                .sum::<f32>()
                + if evidence::ends_sentence(sentence) {
                    0.01
                } else {
                    0.0
                };
            if best.as_ref().is_none_or(|(highest, ..)| score > *highest) {
                best = Some((score, place, window(sentence, first_match.unwrap_or(0))));
            }
        }
    }
    best.map(|(_, place, snippet)| (place.clone(), snippet))
        .unwrap_or_default()
}

fn window(sentence: &str, first_match: usize) -> String {
    let start = first_match
        .saturating_sub(MAX_BYTES / 4)
        .min(sentence.len().saturating_sub(MAX_BYTES));
    let (start, end) = (
        sentence.floor_char_boundary(start),
        sentence.floor_char_boundary(start + MAX_BYTES),
    );
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    format!(
        "{}{}{}",
        mark(start > 0),
        &sentence[start..end],
        mark(end < sentence.len())
    )
}
