//! Text as search terms: stems, pairs of neighbouring stems, and whole titles, each as a hash.

use std::collections::BTreeSet;

use evidence::{Digest, Language, words};
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use sources::slug::slug;

pub(super) type Term = u64;

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) term: Term,
    /// The term for this word together with the one before it.
    pub(super) pair: Option<Term>,
    pub(super) start: usize,
    pub(super) is_stop_word: bool,
    pub(super) is_single_sign: bool,
}

/// Remembers the term of each word, because stemming is slow.
#[derive(Default)]
pub(super) struct Analyzer(HashMap<Language, HashMap<Box<str>, (Term, bool)>>);

impl Analyzer {
    pub(super) fn tokens<'a>(
        &'a mut self,
        text: &'a str,
        language: Language,
    ) -> impl Iterator<Item = Token> + 'a {
        let known = self.0.entry(language).or_default();
        let mut previous: Option<(Term, usize)> = None;
        words(text).map(move |word| {
            let (term, is_stop_word) = known.get(word.text).copied().unwrap_or_else(|| {
                let analyzed = analyze(word.text, language);
                known.insert(word.text.into(), analyzed);
                analyzed
            });
            let neighbour = previous
                .take()
                .filter(|(_, end)| word.start - end <= 2 && !is_stop_word);
            previous = (!is_stop_word).then_some((term, word.end()));
            let pair = neighbour.map(|(before, _)| {
                (before.rotate_left(21) ^ term).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            });
            Token {
                term,
                pair,
                start: word.start,
                is_stop_word,
                is_single_sign: word.is_single_sign,
            }
        })
    }
}

fn analyze(word: &str, language: Language) -> (Term, bool) {
    let lowercase = word.nfkc().collect::<String>().to_lowercase();
    let without_accents: String = language
        .stem(&lowercase)
        .nfd()
        .filter(|c| !('\u{300}'..='\u{36F}').contains(c))
        .collect();
    (
        Digest::of(without_accents).number(),
        language.is_stop_word(&lowercase),
    )
}

/// The term that only a query for exactly this title has.
pub(super) fn title_term(title: &str) -> Term {
    Digest::of_parts(["title", &slug(title)]).number()
}

/// A word or pair of a query, as each of the wiki's languages would stem it.
pub(super) struct Clause {
    pub(super) terms: BTreeSet<Term>,
    pub(super) weight: f32,
}

pub(super) struct Query {
    pub(super) clauses: Vec<Clause>,
    pub(super) title: Term,
}

const PAIR_WEIGHT: f32 = 0.25;

impl Query {
    pub(super) fn parse(query: &str, languages: &[Language]) -> Self {
        let query: String = query.nfkc().collect();
        let mut analyzer = Analyzer::default();
        let readings: Vec<Vec<_>> = languages
            .iter()
            .map(|language| analyzer.tokens(&query, *language).collect())
            .collect();
        let count = readings.first().map_or(0, Vec::len);
        let at = |position: usize| {
            readings
                .iter()
                .filter_map(move |tokens| tokens.get(position))
        };
        let is_stop_word = |position: usize| at(position).all(|token| token.is_stop_word);
        let has_content = !(0..count).all(is_stop_word);
        let joins_signs = |position: usize| {
            position > 0
                && at(position)
                    .chain(at(position - 1))
                    .all(|token| token.is_single_sign)
                && at(position).any(|token| token.pair.is_some())
        };

        let mut clauses: Vec<Clause> = Vec::new();
        for position in (0..count).filter(|position| !has_content || !is_stop_word(*position)) {
            // In Chinese and Japanese, a pair of signs is the nearest thing to a word.
            let is_paired_sign = joins_signs(position) || joins_signs(position + 1);
            let word = Clause {
                terms: at(position).map(|token| token.term).collect(),
                weight: 1.0,
            };
            let pair = Clause {
                terms: at(position).filter_map(|token| token.pair).collect(),
                weight: if joins_signs(position) {
                    1.0
                } else {
                    PAIR_WEIGHT
                },
            };
            for clause in (!is_paired_sign).then_some(word).into_iter().chain([pair]) {
                if !clause.terms.is_empty()
                    && clauses.iter().all(|other| other.terms != clause.terms)
                {
                    clauses.push(clause);
                }
            }
        }
        Self {
            clauses,
            title: title_term(&query),
        }
    }
}
