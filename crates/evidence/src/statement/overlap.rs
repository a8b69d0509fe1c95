//! Checks that a statement speaks of its evidence at all.

use std::collections::BTreeSet;

use super::{Texts, lexemes::Kind, prose::Token, vocabulary::Sense};

/// Of this many content words, one at least must be known. A free paraphrase keeps more than that.
const WORDS_PER_KNOWN_WORD: usize = 4;

/// Words that share this many letters at their start, or of which one is a part of the other that
/// long, are taken as related, like "default" and "defaulting" or "Fehler" and "Fehlersuche".
const MIN_SHARED_LETTERS: usize = 5;

/// Whether the statement has a content word or a number of its evidence, and is not nearly all new.
pub(super) fn is_sufficient(texts: &Texts) -> bool {
    // A unit or a number in words can have been converted.
    let is_converted = |it: &Token| {
        it.senses
            .iter()
            .any(|it| matches!(it, Sense::Unit(_) | Sense::Number(_)))
    };
    let stated: BTreeSet<_> = keys(texts.statement.tokens()).collect();
    let own_words = keys(texts.statement.tokens().filter(|it| !is_converted(it)));
    let own_words: BTreeSet<_> = own_words.collect();
    let in_evidence: Vec<_> = keys(texts.evidence.tokens()).collect();
    // The check of quantities has seen to it that a number is known, in digits or in words.
    let is_number = |key: &str| key.starts_with(|c: char| c.is_ascii_digit());
    let is_in = |key: &str, known: &[&str]| {
        known.contains(&key) || known.iter().any(|other| are_related(key, other))
    };
    let (shared, rest): (Vec<&str>, Vec<&str>) = stated
        .iter()
        .partition(|key| is_number(key) || is_in(key, &in_evidence));
    let is_enough = |known: usize| known * WORDS_PER_KNOWN_WORD >= own_words.len();
    let from_context = || {
        let in_context: Vec<_> = keys(texts.context.tokens()).collect();
        rest.iter().filter(|key| is_in(key, &in_context)).count()
    };
    let has_nothing_to_share = in_evidence.is_empty();
    has_nothing_to_share
        || (!shared.is_empty()
            && (is_enough(shared.len()) || is_enough(shared.len() + from_context())))
}

/// The stems, the numerals and the number words among `tokens`.
fn keys<'a>(tokens: impl Iterator<Item = &'a Token>) -> impl Iterator<Item = &'a str> {
    let key = |token: &'a Token| {
        // In code, even a stop word like `for` or `if` is a name.
        let is_name = token.is_code && token.kind == Kind::Word;
        if token.stem.is_none() && (token.is_number() || is_name) {
            return Some(token.lowercase.as_str());
        }
        token.stem.as_deref()
    };
    tokens.filter_map(key)
}

fn are_related(one: &str, other: &str) -> bool {
    let shared_start = one.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    let is_part =
        |part: &str, whole: &str| part.len() >= MIN_SHARED_LETTERS && whole.contains(part);
    shared_start.count() >= MIN_SHARED_LETTERS || is_part(one, other) || is_part(other, one)
}
