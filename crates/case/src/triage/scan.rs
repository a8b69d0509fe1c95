//! Notes in one pass over a text everything that it shares with the report.
//!
//! This takes the place of an index, which would have to be built and kept up to date.

use std::collections::BTreeSet;

use evidence::identifier;
use foldhash::HashMap;

use super::{
    bug_report::{BugReport, PHRASE_WORDS},
    terms::terms,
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

/// What may stand before a defining word in a declaration. The bracket ends `pub(crate)`.
const BEFORE_DECLARATION: [&str; 7] = ["\n", "pub", ")", "async", "export", "public", "default"];

/// A scanner remembers at most this many identifiers, since data files can hold millions.
const MAX_REMEMBERED: usize = 200_000;

/// What a text shares with the report. Terms, words and phrases go by their numbers there.
#[derive(Clone, Debug, Default)]
pub(super) struct Scan {
    /// How many identifiers the text has.
    pub length: usize,
    /// The shared terms, sorted by number.
    pub terms: Vec<TermCount>,
    /// The words that the text seems to define.
    pub defined: BTreeSet<usize>,
    /// The first occurrence of each shared phrase, sorted by number.
    pub phrases: Vec<PhraseAt>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct TermCount {
    pub term: usize,
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PhraseAt {
    pub phrase: usize,
    /// The byte at which the phrase starts in the text.
    pub offset: usize,
}

/// An identifier in a text.
#[derive(Clone, Copy, Default)]
struct Token<'a> {
    start: usize,
    text: &'a str,
}

/// The latest identifiers of a text, as long as each is a word of the report.
#[derive(Default)]
struct SharedRun {
    words: [usize; PHRASE_WORDS],
    starts: [usize; PHRASE_WORDS],
    length: usize,
}

impl SharedRun {
    /// Adds a word, and returns the phrase of the report that it completes, if any.
    fn push(&mut self, word: usize, start: usize, report: &BugReport) -> Option<PhraseAt> {
        self.words.copy_within(1.., 0);
        self.starts.copy_within(1.., 0);
        self.words[PHRASE_WORDS - 1] = word;
        self.starts[PHRASE_WORDS - 1] = start;
        self.length += 1;
        if self.length < PHRASE_WORDS {
            return None;
        }
        Some(PhraseAt {
            phrase: report.phrase(&self.words)?,
            offset: self.starts[0],
        })
    }
}

/// The terms and the word of the report that an identifier matches.
struct IdentifierMatch {
    terms: Box<[usize]>,
    word: Option<usize>,
}

/// Scans texts for one report. It gets faster as it goes, so it pays to keep one for many texts.
pub(super) struct Scanner<'a> {
    report: &'a BugReport,
    /// What the identifiers seen before match. Splitting and stemming are slow, and code repeats
    /// its identifiers all the time.
    remembered: HashMap<Box<str>, IdentifierMatch>,
    /// How often the current text has used each term.
    counts: Vec<u32>,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(report: &'a BugReport) -> Self {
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
        let mut run = SharedRun::default();
        let mut previous = Token::default();
        for (start, identifier) in identifier::find_all(text) {
            let token = Token {
                start,
                text: identifier,
            };
            scan.length += 1;
            if let Some(word) = self.count_terms(identifier) {
                if self.report.words[word].emphasis > 0.0 && seems_defined(text, previous, token) {
                    scan.defined.insert(word);
                }
                if let Some(phrase) = run.push(word, start, self.report) {
                    scan.phrases.push(phrase);
                }
            } else {
                run.length = 0;
            }
            previous = token;
        }
        for (term, count) in self.counts.iter_mut().enumerate() {
            if *count > 0 {
                scan.terms.push(TermCount {
                    term,
                    count: *count,
                });
                *count = 0;
            }
        }
        scan.phrases.sort_unstable();
        scan.phrases.dedup_by_key(|found| found.phrase);
        scan
    }

    /// Counts the identifier's terms, and returns its number as a word if the report has it too.
    fn count_terms(&mut self, identifier: &str) -> Option<usize> {
        let matched = match self.remembered.get(identifier) {
            Some(matched) => matched,
            None => self
                .remembered
                .entry(identifier.into())
                .or_insert(IdentifierMatch {
                    terms: terms(identifier)
                        .filter_map(|stem| self.report.term(&stem))
                        .collect(),
                    word: self.report.word(identifier),
                }),
        };
        for term in &matched.terms {
            self.counts[*term] += 1;
        }
        matched.word
    }
}

/// Guesses without a parser whether `text` defines `name`. It does if the name follows a defining
/// word in a declaration, or is assigned to at the start of a line.
fn seems_defined(text: &str, previous: Token, name: Token) -> bool {
    if DEFINING_WORDS.contains(&previous.text) {
        // The `#` is that of `#define`, and the `!` that of `macro_rules!`.
        let before = text[..previous.start].trim_end_matches([' ', '\t', '#']);
        let between = &text[previous.start + previous.text.len()..name.start];
        let is_declaration =
            before.is_empty() || BEFORE_DECLARATION.iter().any(|end| before.ends_with(end));
        return is_declaration && matches!(between, " " | "! ");
    }
    let starts_line = name.start == 0 || text[..name.start].ends_with('\n');
    starts_line && text[name.start + name.text.len()..].starts_with(" = ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_terms_definitions_and_phrases() {
        let report = BugReport::new(
            "add_line and MAX_LINES fail in ShoppingCart\nError: the cart is full today",
        );
        let text = "MAX_LINES = 9\n# A class ShoppingCart calls it.\n\
                    def add_line():\n  fail('the cart '\n  'is full')";
        let scan = Scanner::new(&report).scan(text);
        let defined: Vec<_> = scan
            .defined
            .iter()
            .map(|word| &report.words[*word].text)
            .collect();
        assert_eq!(defined, ["add_line", "MAX_LINES"]);
        let term = report.term("line").unwrap();
        assert!(scan.terms.contains(&TermCount { term, count: 2 }));
        assert_eq!(
            scan.phrases
                .iter()
                .map(|found| &text[found.offset..][..8])
                .collect::<Vec<_>>(),
            ["the cart"]
        );
    }
}
