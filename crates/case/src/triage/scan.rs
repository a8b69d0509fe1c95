//! One pass over a text that notes everything it shares with the report. This stands in for an index.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::{
    report::{PHRASE_WORDS, Report},
    terms::{identifiers, terms},
};

/// Words that are followed by the name they define, in one language or another.
const DEFINING_WORDS: [&str; 12] = [
    "def",
    "class",
    "fn",
    "func",
    "function",
    "struct",
    "enum",
    "trait",
    "interface",
    "type",
    "define",
    "macro_rules",
];

/// Bounds the memory that a repository of data files can take.
const MAX_REMEMBERED: usize = 200_000;

/// What a text shares with the report. Terms, words and phrases go by their numbers there.
#[derive(Clone, Debug, Default)]
pub(super) struct Scan {
    /// In identifiers.
    pub length: usize,
    /// Each term with its count, by number.
    pub terms: Vec<(usize, u32)>,
    /// The words that the text seems to define.
    pub defined: BTreeSet<usize>,
    /// Each phrase with the offset of its first occurrence, by number.
    pub phrases: Vec<(usize, usize)>,
}

/// What an identifier has to do with the report.
struct Meaning {
    terms: Box<[usize]>,
    word: Option<usize>,
}

pub(super) struct Scanner<'a> {
    report: &'a Report,
    /// Splitting and stemming are dear, and code repeats its identifiers all the time.
    remembered: HashMap<Box<str>, Meaning>,
    counts: Vec<u32>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(report: &'a Report) -> Self {
        Self {
            report,
            remembered: HashMap::default(),
            counts: vec![0; report.terms.len()],
        }
    }

    pub(super) fn scan(&mut self, text: &str) -> Scan {
        if self.remembered.len() > MAX_REMEMBERED {
            self.remembered.clear();
        }
        let mut scan = Scan::default();
        // The latest identifiers as words of the report, and where each of them starts.
        let (mut words, mut starts, mut shared_in_a_row) =
            ([0; PHRASE_WORDS], [0; PHRASE_WORDS], 0);
        let mut previous = (0, "");
        for (start, identifier) in identifiers(text) {
            scan.length += 1;
            if let Some(word) = self.count(identifier) {
                if self.report.words[word].emphasis > 0.0
                    && seems_defined(text, previous, (start, identifier))
                {
                    scan.defined.insert(word);
                }
                words = [words[1], words[2], words[3], word];
                starts = [starts[1], starts[2], starts[3], start];
                shared_in_a_row += 1;
                if shared_in_a_row >= PHRASE_WORDS {
                    scan.phrases
                        .extend(self.report.phrase(&words).map(|phrase| (phrase, starts[0])));
                }
            } else {
                shared_in_a_row = 0;
            }
            previous = (start, identifier);
        }
        let counts = self.counts.iter_mut().map(std::mem::take).enumerate();
        scan.terms = counts.filter(|(_, count)| *count > 0).collect();
        scan.phrases.sort_unstable();
        scan.phrases.dedup_by_key(|(phrase, _)| *phrase);
        scan
    }

    /// Counts the identifier's terms, and gives its number if the report has it too.
    fn count(&mut self, identifier: &str) -> Option<usize> {
        let meaning = match self.remembered.get(identifier) {
            Some(meaning) => meaning,
            None => self.remembered.entry(identifier.into()).or_insert(Meaning {
                terms: terms(identifier)
                    .filter_map(|stem| self.report.term(&stem))
                    .collect(),
                word: self.report.word(identifier),
            }),
        };
        meaning
            .terms
            .iter()
            .for_each(|term| self.counts[*term] += 1);
        meaning.word
    }
}

/// A guess that needs no parser: the name follows a defining word, or is assigned at the margin.
fn seems_defined(
    text: &str,
    (previous_start, previous): (usize, &str),
    (start, name): (usize, &str),
) -> bool {
    if DEFINING_WORDS.contains(&previous) {
        let line_so_far = text[..previous_start].trim_end_matches([' ', '\t', '#']);
        let is_declaration = line_so_far.is_empty()
            || ["\n", "pub", ")", "async", "export", "public", "default"]
                .iter()
                .any(|end| line_so_far.ends_with(end));
        return is_declaration
            && matches!(&text[previous_start + previous.len()..start], " " | "! ");
    }
    (start == 0 || text[..start].ends_with('\n')) && text[start + name.len()..].starts_with(" = ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_terms_definitions_and_phrases() {
        let report = Report::new(
            "add_line and MAX_LINES fail in ShoppingCart\nError: the cart is full today",
        );
        let text = "MAX_LINES = 9\n# A class ShoppingCart calls it.\ndef add_line():\n  fail('the cart '\n  'is full')";
        let scan = Scanner::new(&report).scan(text);
        let defined: Vec<_> = scan
            .defined
            .iter()
            .map(|word| &report.words[*word].text)
            .collect();
        assert_eq!(defined, ["add_line", "MAX_LINES"]);
        assert!(scan.terms.contains(&(report.term("line").unwrap(), 2)));
        assert_eq!(
            scan.phrases
                .iter()
                .map(|(_, start)| &text[*start..][..8])
                .collect::<Vec<_>>(),
            ["the cart"]
        );
    }
}
