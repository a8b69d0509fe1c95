//! Cuts a text into words, numerals and single signs.

use std::ops::Range;

use crate::words::{is_read_by_sign, is_word_character};

/// What a token is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Letters, or a phrase of the vocabulary.
    Word,
    /// ASCII digits, with the dots and commas between them.
    Numeral,
    /// Anything else.
    Sign,
}

pub(super) fn kind_of(written: &str) -> Kind {
    if written.starts_with(|c: char| c.is_ascii_digit()) {
        Kind::Numeral
    } else if written.contains(is_word_character) {
        Kind::Word
    } else {
        Kind::Sign
    }
}

/// The ranges of the words, numerals and single signs of a text. `EC2` is a word and a numeral.
pub(super) fn lexemes(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_letter = |c: char| is_word_character(c) && !c.is_ascii_digit() && !is_read_by_sign(c);
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        let first = rest.chars().next()?;
        let length = if first.is_ascii_digit() {
            numeral_length(rest.as_bytes())
        } else if is_letter(first) {
            rest.find(|c| !is_letter(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        end = start + length;
        Some(start..end)
    })
}

/// The numerals of a text, as they are written.
pub(super) fn numerals(text: &str) -> impl Iterator<Item = &str> {
    let all = lexemes(text).map(|range| &text[range]);
    all.filter(|written| kind_of(written) == Kind::Numeral)
}

/// A dot or a comma belongs to a numeral only between two digits, so `1..5` has two.
fn numeral_length(text: &[u8]) -> usize {
    let mut length = 0;
    while let [b'0'..=b'9', ..] | [b'.' | b',', b'0'..=b'9', ..] = &text[length..] {
        length += 1;
    }
    length
}
