//! Recognises header lines such as `Date: 2024-05-01`.

use evidence::length_in_words;

use crate::vocabulary::{self, lists};

/// More words before a colon are the start of a sentence, not a key.
pub(crate) const MAX_KEY_WORDS: usize = 3;

/// A line of the form `Key: value`.
pub(crate) struct FieldLine<'a> {
    pub(crate) key: &'a str,
    /// The offset in the line of what follows the colon.
    pub(crate) value_start: usize,
}

/// Splits a line at its first colon, whether or not the key is a known one.
pub(crate) fn parse(line: &str) -> Option<FieldLine<'_>> {
    let (key, value) = line.split_once([':', '：'])?;
    let is_url = value.starts_with("//");
    if is_url || !(1..=MAX_KEY_WORDS).contains(&length_in_words(key)) {
        return None;
    }
    Some(FieldLine {
        key: key.trim_end_matches([' ', '#']),
        value_start: line.len() - value.len(),
    })
}

/// Whether a line is a field with a known key.
pub(crate) fn is_known_field(line: &str) -> bool {
    parse(line).is_some_and(|field| is_known_key(field.key))
}

/// Whether a key names a document's status or its people.
pub(crate) fn is_known_key(key: &str) -> bool {
    is_status_key(key) || has_word_of(key, &lists::PEOPLE_KEYS)
}

/// Whether a key says when or whether a document holds, as "Start Date" does.
pub(crate) fn is_status_key(key: &str) -> bool {
    has_word_of(key, &lists::STATUS_KEYS)
}

fn has_word_of(key: &str, list: &[&str]) -> bool {
    vocabulary::normalize(key)
        .split(' ')
        .any(|word| list.contains(&word))
}
