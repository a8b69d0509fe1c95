//! Sentence boundaries.

use std::ops::Range;

use crate::{Language, Text, words};

const CLOSERS: &[char] = &[
    '"', '\'', ')', ']', '”', '’', '“', '»', '«', '」', '』', '）',
];
const WIDE_STOPS: &[char] = &['。', '！', '？', '।', '؟'];
const STOPS: &[char] = &['.', '!', '?'];

/// Words whose full stop ends no sentence. Single letters and dotted forms (`e.g.`) need no entry.
const ABBREVIATIONS: &[&str] = &[
    "abb", "abs", "al", "approx", "bspw", "bzgl", "bzw", "ca", "cf", "co", "dr", "eg", "eq",
    "evtl", "fig", "ggf", "ie", "inc", "incl", "inkl", "jr", "kap", "ltd", "mio", "mr", "mrd",
    "mrs", "ms", "nr", "pp", "prof", "resp", "sog", "st", "vgl", "viz", "vol", "vs",
];

/// A German ordinal (`am 3. Mai`) is known by the word before it.
const BEFORE_ORDINALS: &[&str] = &[
    "am", "bis", "das", "dem", "den", "der", "des", "die", "im", "vom", "zum", "zur",
];

/// A bracket left open for longer than this was never meant to close.
const MAX_ASIDE: usize = 300;

/// The ranges of the sentences in `text`, in order and without the spaces between them.
pub fn sentences(text: &Text) -> Vec<Range<usize>> {
    let plain = text.plain();
    let mut code = text.code().peekable();
    let mut found = Vec::new();
    let mut start = 0;
    let mut aside: Option<usize> = None;
    for (at, character) in plain.char_indices() {
        while code.next_if(|range| range.end <= at).is_some() {}
        if at < start || code.peek().is_some_and(|range| range.start <= at) {
            continue;
        }
        match character {
            '(' | '（' | '「' => aside = Some(at),
            ')' | '）' | '」' => aside = None,
            _ => {}
        }
        let is_wide = WIDE_STOPS.contains(&character);
        if !is_wide && !STOPS.contains(&character) {
            continue;
        }
        let after = plain[at + character.len_utf8()..].trim_start_matches(CLOSERS);
        let end = plain.len() - after.len();
        let next = after.trim_start();
        let next_start = plain.len() - next.len();
        let next_is_code = code.peek().is_some_and(|range| range.start == next_start);
        let in_aside = aside.is_some_and(|opened| {
            at - opened < MAX_ASIDE && (opened > start || !plain[at..end].contains([')', '）']))
        });
        let breaks = is_wide
            || (after.starts_with(' ')
                && (next_is_code || !next.starts_with(char::is_lowercase))
                && (character != '.' || !is_abbreviated(&plain[start..at], next)));
        if breaks && !in_aside {
            found.push(start..end);
            (start, aside) = (next_start, None);
        }
    }
    if start < plain.len() {
        found.push(start..plain.len());
    }
    found
}

/// Whether a full stop after `before` belongs to its last word.
fn is_abbreviated(before: &str, next: &str) -> bool {
    let mut backwards = before.rsplit([' ', '(']);
    let last = backwards.next().unwrap_or_default();
    if (1..=2).contains(&last.len()) && last.bytes().all(|byte| byte.is_ascii_digit()) {
        return backwards
            .next()
            .is_none_or(|word| BEFORE_ORDINALS.contains(&word.to_lowercase().as_str()));
    }
    let is_letter = |part: &str| part.chars().count() == 1 && part.chars().all(char::is_alphabetic);
    if is_letter(last) {
        // An initial is followed by a name, but "option B." by a word that starts a sentence.
        let following = words(next)
            .next()
            .map(|word| word.text.to_lowercase())
            .unwrap_or_default();
        return following.len() < 2 || !Language::English.is_stop_word(&following);
    }
    last.split('.').all(is_letter)
        || ABBREVIATIONS
            .iter()
            .any(|short| last.eq_ignore_ascii_case(short))
}

/// Whether `text` ends as a whole sentence does.
pub fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(CLOSERS);
    text.ends_with(STOPS) || text.ends_with(WIDE_STOPS)
}

/// Whether `text` ends by pointing to what follows it.
pub fn introduces(text: &str) -> bool {
    text.ends_with([':', '：'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_splits(expected: &[&str], separator: &str) {
        let text = Text::from_plain(&expected.join(separator));
        let found: Vec<_> = sentences(&text)
            .into_iter()
            .map(|range| &text.plain()[range])
            .collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn abbreviations_and_ordinals_end_nothing() {
        assert_splits(
            &[
                "Dr. Maier kam am 3. Mai, z. B. mit dem Zug.",
                "Es gab Gleis 4.",
                "Gut?",
            ],
            " ",
        );
        assert_splits(
            &[
                "Use v1.2, e.g. Debian's.",
                "He said \"stop.\"",
                "Then he left",
            ],
            " ",
        );
        assert_splits(&["Ask J. Doe about plan B.", "It is better."], " ");
    }

    #[test]
    fn an_aside_stays_in_its_sentence() {
        assert_splits(
            &[
                "It works (really! I tried.) On Linux.",
                "(So does this.)",
                "Done.",
            ],
            " ",
        );
    }

    #[test]
    fn wide_stops_need_no_space() {
        assert_splits(&["これは文です。", "次の文です。"], "");
    }
}
