//! Turns text into search terms: stems, pairs of neighbouring stems, and whole titles.

use std::collections::BTreeSet;

use evidence::{Digest, Language, normalize, words};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use sources::{slug::slug, vocabulary::is_document_series};

/// The hash of a stem, a pair or a title.
pub(super) type Term = u64;

/// Two words form a pair if no more than this many bytes stand between them, as in `a, b`.
const MAX_PAIR_GAP: usize = 2;

/// One word of a text.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) term: Term,
    /// The term for this word together with the one before it.
    pub(super) pair: Option<Term>,
    pub(super) start: usize,
    pub(super) is_stop_word: bool,
    /// Whether it is one sign of a script that has no spaces.
    pub(super) is_single_sign: bool,
}

impl Token {
    /// The word's own term, and that of its pair if it has one.
    pub(super) fn terms(&self) -> impl Iterator<Item = Term> {
        std::iter::once(self.term).chain(self.pair)
    }
}

#[derive(Clone, Copy)]
struct Analysis {
    term: Term,
    is_stop_word: bool,
}

/// Remembers the term of each word, because stemming is slow.
#[derive(Default)]
pub(super) struct Analyzer(HashMap<Language, HashMap<Box<str>, Analysis>>);

impl Analyzer {
    pub(super) fn tokens<'a>(
        &'a mut self,
        text: &'a str,
        language: Language,
    ) -> impl Iterator<Item = Token> + 'a {
        let known = self.0.entry(language).or_default();
        // The term and the end of the word before, unless that is a stop word.
        let mut previous: Option<(Term, usize)> = None;
        words(text).map(move |word| {
            let Analysis { term, is_stop_word } = match known.get(word.text) {
                Some(analysis) => *analysis,
                None => {
                    let analysis = analyze(word.text, language);
                    known.insert(word.text.into(), analysis);
                    analysis
                }
            };
            let pair = match previous {
                Some((before, end)) if !is_stop_word && word.start - end <= MAX_PAIR_GAP => {
                    Some(pair_term(before, term))
                }
                _ => None,
            };
            previous = if is_stop_word {
                None
            } else {
                Some((term, word.end()))
            };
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

fn analyze(word: &str, language: Language) -> Analysis {
    let folded = normalize::folded(word);
    let stem = normalize::without_accents(&language.stem(&folded));
    Analysis {
        term: Digest::of(stem).number(),
        is_stop_word: language.is_stop_word(&folded),
    }
}

/// Mixes two hashes. The rotation makes their order count, and the odd factor spreads the bits.
fn pair_term(first: Term, second: Term) -> Term {
    (first.rotate_left(21) ^ second).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The term that only a query for exactly this title has.
pub(super) fn title_term(title: &str) -> Term {
    Digest::of_parts(["title", &slug(title)]).number()
}

/// A document's number, as in "ADR 4".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Serial {
    /// The word before the number in lower case, or nothing if that is unknown.
    pub(crate) series: String,
    pub(crate) number: u64,
}

impl Serial {
    /// The term that only a query for exactly this document has. A bare number has none, because
    /// it as often means a port or a year.
    pub(super) fn term(&self) -> Option<Term> {
        let number = self.number.to_string();
        (!self.series.is_empty())
            .then(|| Digest::of_parts(["serial", &self.series, &number]).number())
    }

    /// Whether a query that has this serial may be asking for the document with the `other`.
    pub(super) fn may_mean(&self, other: &Self) -> bool {
        let is_same_series = self.series == other.series
            || self.series.is_empty()
            || other.series.is_empty() && is_document_series(&self.series);
        self.number == other.number && is_same_series
    }

    /// Each number in a query with the word before it. A number that is padded with zeros, or is
    /// the whole query, may be of any series.
    fn all_in(query: &str) -> Vec<Self> {
        let query = query.to_lowercase();
        let mut serials = Vec::new();
        let mut previous = "";
        for word in words(&query) {
            let digits = word.text.trim_start_matches(char::is_alphabetic);
            let letters = &word.text[..word.text.len() - digits.len()];
            if let Ok(number) = digits.parse() {
                let named = if letters.is_empty() {
                    previous
                } else {
                    letters
                };
                let is_bare = digits.starts_with('0') || digits == query.trim();
                let series = [(!named.is_empty()).then_some(named), is_bare.then_some("")];
                serials.extend(series.into_iter().flatten().map(|series| Self {
                    series: series.to_owned(),
                    number,
                }));
            }
            previous = word.text;
        }
        serials
    }
}

/// A word or pair of a query, as each of the wiki's languages would stem it.
pub(super) struct Clause {
    pub(super) terms: BTreeSet<Term>,
    pub(super) weight: f32,
}

pub(super) struct Query {
    pub(super) clauses: Vec<Clause>,
    pub(super) title: Term,
    /// What may be the numbers of documents.
    pub(super) serials: Vec<Serial>,
    /// The term of the document's number that is the whole query, if it is one.
    pub(super) whole_serial: Option<Term>,
}

/// A series and a number.
const WORDS_IN_SERIAL: usize = 2;

/// How much a pair counts beside its two words.
const PAIR_WEIGHT: f32 = 0.25;

impl Query {
    /// Reads a query in each of the wiki's `languages`, since its own is unknown.
    pub(super) fn parse(query: &str, languages: &[Language]) -> Self {
        let text = normalize::plain_characters(query);
        let mut analyzer = Analyzer::default();
        // For each word of the query, its token in each language.
        let mut readings: Vec<Vec<Token>> = Vec::new();
        for language in languages {
            for (position, token) in analyzer.tokens(&text, *language).enumerate() {
                if position == readings.len() {
                    readings.push(Vec::new());
                }
                readings[position].push(token);
            }
        }
        let is_stop_word = |tokens: &[Token]| tokens.iter().all(|token| token.is_stop_word);
        let has_content = !readings.iter().all(|tokens| is_stop_word(tokens));

        let serials = Serial::all_in(&text);
        let is_short = words(&text).count() <= WORDS_IN_SERIAL;
        let mut query = Self {
            clauses: Vec::new(),
            title: title_term(&text),
            whole_serial: if is_short {
                serials.first().and_then(Serial::term)
            } else {
                None
            },
            serials,
        };
        for (position, tokens) in readings.iter().enumerate() {
            if has_content && is_stop_word(tokens) {
                continue;
            }
            // In Chinese and Japanese, a pair of signs is the nearest thing to a word.
            let ends_pair = ends_pair_of_signs(&readings, position);
            if !ends_pair && !ends_pair_of_signs(&readings, position + 1) {
                query.add(tokens.iter().map(|token| token.term).collect(), 1.0);
            }
            let weight = if ends_pair { 1.0 } else { PAIR_WEIGHT };
            query.add(
                tokens.iter().filter_map(|token| token.pair).collect(),
                weight,
            );
        }
        query
    }

    /// Adds a clause, unless it is empty or the query has it already.
    fn add(&mut self, terms: BTreeSet<Term>, weight: f32) {
        if !terms.is_empty() && self.clauses.iter().all(|other| other.terms != terms) {
            self.clauses.push(Clause { terms, weight });
        }
    }
}

/// Whether the word at `position` and the one before it are single signs that form a pair.
fn ends_pair_of_signs(readings: &[Vec<Token>], position: usize) -> bool {
    if position == 0 || position >= readings.len() {
        return false;
    }
    let (before, tokens) = (&readings[position - 1], &readings[position]);
    before
        .iter()
        .chain(tokens)
        .all(|token| token.is_single_sign)
        && tokens.iter().any(|token| token.pair.is_some())
}
