//! Finds where sentences end.

use std::ops::Range;

use crate::{language::Language, text::Text, words::words};

/// These signs can end a sentence if a space follows.
const STOPS: &[char] = &['.', '!', '?'];

/// These signs, from Chinese, Japanese, Hindi and Arabic, end a sentence whatever follows.
const CERTAIN_STOPS: &[char] = &['。', '！', '？', '।', '؟'];

/// These quotation marks and brackets still belong to a sentence when they follow its stop.
const CLOSERS: &[char] = &[
    '"', '\'', ')', ']', '”', '’', '“', '»', '«', '」', '』', '）',
];

/// A full stop after these words ends no sentence. Single letters and forms like `e.g.` need no
/// entry.
const ABBREVIATIONS: &[&str] = &[
    "abb", "abs", "al", "approx", "bspw", "bzgl", "bzw", "ca", "cf", "co", "dr", "eg", "eq",
    "evtl", "fig", "ggf", "ie", "inc", "incl", "inkl", "jr", "kap", "ltd", "mio", "mr", "mrd",
    "mrs", "ms", "nr", "pp", "prof", "resp", "sog", "st", "vgl", "viz", "vol", "vs",
];

/// After these words, a number with a full stop is a German ordinal, as in `am 3. Mai`.
const WORDS_BEFORE_ORDINALS: &[&str] = &[
    "am", "bis", "das", "dem", "den", "der", "des", "die", "im", "vom", "zum", "zur",
];

/// A longer number before a full stop is more likely a year or an amount than an ordinal.
const MAX_ORDINAL_DIGITS: usize = 2;

/// A bracket that stays open for longer than this is probably never closed.
const MAX_ASIDE_BYTES: usize = 300;

/// The ranges of the sentences in `text`, in order and without the spaces between them.
///
/// No sentence ends within inline code, or within an aside in brackets.
pub fn sentences(text: &Text) -> Vec<Range<usize>> {
    let plain = text.plain();
    let mut code_spans = text.code().peekable();
    let mut found = Vec::new();
    let mut start = 0;
    let mut open_bracket = None;
    for (at, character) in plain.char_indices() {
        while code_spans.peek().is_some_and(|code| code.end <= at) {
            code_spans.next();
        }
        let code_start = code_spans.peek().map(|code| code.start);
        let is_in_code = code_start.is_some_and(|code_start| code_start <= at);
        if at < start || is_in_code {
            continue;
        }
        match character {
            '(' | '（' | '「' => open_bracket = Some(at),
            ')' | '）' | '」' => open_bracket = None,
            _ => {}
        }
        if !STOPS.contains(&character) && !CERTAIN_STOPS.contains(&character) {
            continue;
        }
        let stop = Stop::new(plain, start, at, character);
        let is_in_aside = open_bracket.is_some_and(|bracket| stop.is_in_aside(bracket));
        if !is_in_aside && stop.ends_sentence(code_start) {
            found.push(start..stop.end);
            start = stop.next_start;
            open_bracket = None;
        }
    }
    if start < plain.len() {
        found.push(start..plain.len());
    }
    found
}

/// A sign that may end a sentence. All positions are byte offsets into `plain`.
struct Stop<'a> {
    plain: &'a str,
    sentence_start: usize,
    at: usize,
    sign: char,
    /// Where the sentence would end, which is after any closers.
    end: usize,
    /// Where the next sentence would start.
    next_start: usize,
}

impl<'a> Stop<'a> {
    fn new(plain: &'a str, sentence_start: usize, at: usize, sign: char) -> Self {
        let after = plain[at + sign.len_utf8()..].trim_start_matches(CLOSERS);
        Self {
            plain,
            sentence_start,
            at,
            sign,
            end: plain.len() - after.len(),
            next_start: plain.len() - after.trim_start().len(),
        }
    }

    /// Whether the sign is within the aside that was opened at `bracket`.
    fn is_in_aside(&self, bracket: usize) -> bool {
        // In "(So does this.)", the brackets hold a whole sentence, which ends with them.
        let encloses_sentence =
            bracket == self.sentence_start && self.plain[self.at..self.end].contains([')', '）']);
        self.at - bracket < MAX_ASIDE_BYTES && !encloses_sentence
    }

    /// `next_code` is where the next piece of inline code starts.
    fn ends_sentence(&self, next_code: Option<usize>) -> bool {
        if CERTAIN_STOPS.contains(&self.sign) {
            return true;
        }
        if !self.plain[self.end..].starts_with(' ') {
            return false;
        }
        // Only code can start a sentence in lower case.
        let next = &self.plain[self.next_start..];
        if next.starts_with(char::is_lowercase) && next_code != Some(self.next_start) {
            return false;
        }
        let before = &self.plain[self.sentence_start..self.at];
        self.sign != '.' || !is_abbreviation(before, next)
    }
}

/// Whether a full stop between `before` and `next` belongs to the last word of `before`.
fn is_abbreviation(before: &str, next: &str) -> bool {
    let mut words_backwards = before.rsplit([' ', '(']);
    let last = words_backwards.next().unwrap_or_default();
    if could_be_ordinal(last) {
        return match words_backwards.next() {
            Some(word) => WORDS_BEFORE_ORDINALS.contains(&word.to_lowercase().as_str()),
            // A number with nothing before it numbers the sentence that follows.
            None => true,
        };
    }
    if is_single_letter(last) {
        // An initial is followed by a name, but "option B." by a word that starts a sentence.
        return !starts_with_stop_word(next);
    }
    last.split('.').all(is_single_letter)
        || ABBREVIATIONS
            .iter()
            .any(|short| last.eq_ignore_ascii_case(short))
}

fn could_be_ordinal(word: &str) -> bool {
    (1..=MAX_ORDINAL_DIGITS).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_single_letter(word: &str) -> bool {
    word.chars().count() == 1 && word.chars().all(char::is_alphabetic)
}

/// "A" and "I" do not count, because they could be further initials.
fn starts_with_stop_word(text: &str) -> bool {
    let Some(first) = words(text).next() else {
        return false;
    };
    let first = first.text.to_lowercase();
    first.len() > 1 && Language::English.is_stop_word(&first)
}

/// Whether `text` ends as a whole sentence does.
pub fn ends_sentence(text: &str) -> bool {
    let text = text.trim_end_matches(CLOSERS);
    text.ends_with(STOPS) || text.ends_with(CERTAIN_STOPS)
}

/// Whether `text` ends with a colon, and so introduces what follows it.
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
