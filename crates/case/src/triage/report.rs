//! A bug report, reduced to what files can be compared with.

use std::{collections::BTreeMap, sync::LazyLock};

use foldhash::HashMap;
use regex::Regex;

use super::{
    clues::{best, saturate},
    lines::{Part, parts},
    pattern,
    terms::{forms, identifiers, is_compound, stem},
};

/// Of a longer report, half of this is taken from each end: a log's failure is at its start or finish.
const MAX_BYTES: usize = 128 << 10;
const MAX_TERMS: usize = 1000;

/// How much more a name counts in the title than in prose.
const TITLE_EMPHASIS: f64 = 3.0;

/// So many words in a row are rarely shared by chance.
pub(super) const PHRASE_WORDS: usize = 4;

/// The instructions of an issue template, and invisible characters.
static INVISIBLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)<!--.*?-->|\x1b\[[0-9;]*m|[\u{200B}\u{FEFF}\r]"));
static URL: LazyLock<Regex> = LazyLock::new(|| pattern(r"https?://\S+"));

#[derive(Default)]
pub(super) struct Report {
    pub text: String,
    pub terms: Vec<Term>,
    /// Each identifier, as it is spelled.
    pub words: Vec<Word>,
    term_by_stem: HashMap<String, usize>,
    word_by_text: HashMap<String, usize>,
    phrases: HashMap<[usize; PHRASE_WORDS], usize>,
}

pub(super) struct Term {
    /// As the report first has it.
    pub spelling: String,
    pub in_title: bool,
    /// How often the report uses it, each use weighted by where it stands.
    uses: f64,
}

impl Term {
    /// One use in prose gives 1, and no number of them more than 3. The title adds 2.
    pub(super) fn weight(&self) -> f64 {
        3.0 * saturate(self.uses, 2.0) + if self.in_title { 2.0 } else { 0.0 }
    }
}

pub(super) struct Word {
    pub text: String,
    /// How strongly the report uses it as a name from the code; 0 for a word of prose.
    pub emphasis: f64,
}

impl Report {
    pub(super) fn new(text: &str) -> Self {
        let text = INVISIBLE
            .replace_all(&both_ends(text), "")
            .trim()
            .to_owned();
        let without_urls = URL.replace_all(&text, "");
        let lines = parts(&without_urls);
        let mut report = Self::default();
        report.take_terms(&lines);
        lines
            .iter()
            .for_each(|(line, part)| report.take_words(line, *part));
        Self { text, ..report }
    }

    pub(super) fn term(&self, stem: &str) -> Option<usize> {
        self.term_by_stem.get(stem).copied()
    }

    pub(super) fn word(&self, identifier: &str) -> Option<usize> {
        self.word_by_text.get(identifier).copied()
    }

    /// The number of a phrase that the report holds. Phrases are numbered as they appear.
    pub(super) fn phrase(&self, words: &[usize; PHRASE_WORDS]) -> Option<usize> {
        self.phrases.get(words).copied()
    }

    fn take_terms(&mut self, lines: &[(&str, Part)]) {
        let mut terms = BTreeMap::new();
        for &(line, part) in lines {
            let mut note = |form: &str, spelling: &str| {
                let unused = || Term {
                    spelling: spelling.to_owned(),
                    in_title: false,
                    uses: 0.0,
                };
                let term = terms.entry(stem(form)).or_insert_with(unused);
                term.in_title |= part == Part::Title;
                term.uses += part.weight();
            };
            let words: Vec<_> = identifiers(line).map(|(_, word)| word).collect();
            for word in &words {
                let whole = word.replace('_', "").to_lowercase();
                forms(word)
                    .iter()
                    .for_each(|form| note(form, if *form == whole { word } else { form }));
            }
            // What a title calls "line item", code calls `LineItem`.
            for pair in words.windows(2).filter(|_| part == Part::Title) {
                note(&pair.concat().to_lowercase(), &pair.join(" "));
            }
        }
        let weighted = terms.into_iter().map(|(stem, term)| {
            let weight = term.weight();
            ((stem, term), weight)
        });
        for ((stem, term), _) in best(weighted, MAX_TERMS) {
            self.term_by_stem.insert(stem, self.terms.len());
            self.terms.push(term);
        }
    }

    fn take_words(&mut self, line: &str, part: Part) {
        let weight = if part == Part::Title {
            TITLE_EMPHASIS
        } else {
            part.weight()
        };
        let mut sequence = Vec::new();
        for (start, text) in identifiers(line) {
            let index = *self
                .word_by_text
                .entry(text.to_owned())
                .or_insert(self.words.len());
            if index == self.words.len() {
                self.words.push(Word {
                    text: text.to_owned(),
                    emphasis: 0.0,
                });
            }
            let emphasis = &mut self.words[index].emphasis;
            *emphasis = emphasis
                .max(weight * code_likeness(&line[..start], text, &line[start + text.len()..]));
            sequence.push(index);
        }
        if !matches!(part, Part::Trace | Part::Import) {
            for phrase in sequence.array_windows() {
                let number = self.phrases.len();
                self.phrases.entry(*phrase).or_insert(number);
            }
        }
    }
}

fn both_ends(text: &str) -> String {
    if text.len() <= MAX_BYTES {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(MAX_BYTES / 2)];
    let end = &text[text.ceil_char_boundary(text.len() - MAX_BYTES / 2)..];
    format!("{start}\n{end}")
}

/// How sure it is that `word` is a name from the code, going by its spelling and its neighbours.
fn code_likeness(before: &str, word: &str, after: &str) -> f64 {
    let is_member = before.ends_with("::")
        || before
            .strip_suffix('.')
            .is_some_and(|rest| !rest.ends_with(['.', ' ']));
    let is_marked =
        is_member || before.ends_with('`') || after.starts_with('(') || after.starts_with("::");
    if word.len() < 3 {
        0.0
    } else if is_marked || is_compound(word) {
        1.0
    } else if word.starts_with(char::is_uppercase) && !before.trim().is_empty() {
        0.5
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_outweighs_the_body_and_the_body_a_trace() {
        let report = Report::new(
            "Cart is wrong\nThe tax too. <!-- template -->\n  File \"a.py\", line 1, in dispatch",
        );
        let weight = |stem| report.terms[report.term(stem).unwrap()].weight();
        assert!(weight("cart") > weight("tax") && weight("tax") > weight("dispatch"));
        assert_eq!(report.term("templat"), None);
    }

    #[test]
    fn tells_names_from_prose() {
        let report =
            Report::new("Bug\nCalling total() or `clear` breaks add_line and cart.items badly.");
        let names = report
            .words
            .iter()
            .filter(|word| word.emphasis > 0.0)
            .map(|word| &word.text);
        assert_eq!(
            names.collect::<Vec<_>>(),
            ["total", "clear", "add_line", "items"]
        );
    }

    #[test]
    fn keeps_both_ends_of_a_long_log() {
        let report = Report::new(&format!("opening\n{}closing", "ä noise\n".repeat(500_000)));
        assert!(report.text.len() <= MAX_BYTES + 1);
        assert!(report.word("opening").is_some() && report.word("closing").is_some());
    }
}
