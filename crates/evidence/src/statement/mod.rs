//! A sentence in a model's own words, checked against the text that it speaks of.
//!
//! The checks catch markup, invented names and numbers, and copying. They cannot show that a
//! sentence follows from its evidence.

mod markup;
mod names;
mod numbers;

use std::collections::BTreeSet;

pub use self::markup::with_code_spans;
use crate::{
    quote::Quote,
    text::Text,
    words::{SIGNS_PER_WORD, words},
};

/// A longer statement is no single claim. [`Objection::rule`] repeats this number.
const MAX_CHARS: usize = 700;

/// This many words in a row make a statement a copy. [`Objection::rule`] repeats this number.
const MIN_COPIED_WORDS: usize = 25;

/// Why a statement was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    /// It has no letter or digit.
    Empty,
    /// It has too many characters.
    TooLong,
    /// It has a link, an HTML tag or block markup.
    Markup,
    /// It has a number that its grounds lack.
    Number,
    /// It has an identifier, code or a URL that its grounds lack.
    Name,
    /// It repeats a long run of its source.
    Copy,
}

impl Objection {
    /// The rule that was broken, in the words that the model is told.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Empty => "must be a sentence",
            Self::TooLong => "must be shorter than 700 characters",
            Self::Markup => {
                "must be one line of plain text, with no Markdown or HTML except `code`"
            }
            Self::Number => "has a number that its passage does not have",
            Self::Name => "has an identifier, `code` or URL that its passage does not have",
            Self::Copy => "copies 25 words in a row; use your own words",
        }
    }
}

/// The texts that a statement may draw on.
#[derive(Clone, Copy)]
pub struct Grounds<'a> {
    /// The passages that the statement speaks of.
    pub evidence: &'a str,
    /// The file's name, its headings and its facts. Names and numbers may come from here too.
    pub context: &'a str,
    /// The parts of the evidence that the model gave as its support.
    pub quotes: &'a [Quote],
}

/// A sentence that has passed the checks. Only [`Statement::check`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement(Text);

impl Statement {
    /// Accepts a proposed sentence, or gives the first objection to it.
    pub fn check(proposed: &str, grounds: Grounds<'_>) -> Result<Self, Objection> {
        let Grounds {
            evidence,
            context,
            quotes,
        } = grounds;
        if proposed.chars().count() > MAX_CHARS {
            return Err(Objection::TooLong);
        }
        let text = with_code_spans(proposed);
        if !text.plain().contains(char::is_alphanumeric) {
            return Err(Objection::Empty);
        }
        let known = format!("{evidence}\n{context}");
        if markup::has_markup(proposed, &known) || !can_be_stored(&text, &known) {
            return Err(Objection::Markup);
        }
        if !names::are_known(&text, &known) {
            return Err(Objection::Name);
        }
        if !numbers::are_backed(text.plain(), evidence, context, quotes) {
            return Err(Objection::Number);
        }
        Ok(Self(text))
    }

    /// The same statement, unless it repeats a long run of `source`. Case and punctuation are
    /// ignored.
    pub fn unless_copied_from(self, source: &str) -> Result<Self, Objection> {
        let own_words = lowercase_words(self.0.plain());
        let signs = words(self.0.plain()).filter(|word| word.is_single_sign);
        let is_mostly_signs = signs.count() > own_words.len() / 2;
        let run_length = if is_mostly_signs {
            MIN_COPIED_WORDS * SIGNS_PER_WORD
        } else {
            MIN_COPIED_WORDS
        };
        if own_words.len() < run_length {
            return Ok(self);
        }
        let own_runs: BTreeSet<&[String]> = own_words.windows(run_length).collect();
        let is_copy = lowercase_words(source)
            .windows(run_length)
            .any(|run| own_runs.contains(run));
        if is_copy {
            return Err(Objection::Copy);
        }
        Ok(self)
    }

    /// The sentence, with its inline code marked.
    pub fn text(&self) -> &Text {
        &self.0
    }
}

/// The wiki's lock stores a statement with backticks, and it is checked again from there. So that
/// form must be free of markup too, and must read back as the same text.
fn can_be_stored(text: &Text, known: &str) -> bool {
    let stored = text.with_backticks();
    let read_back = with_code_spans(&stored);
    read_back.plain() == text.plain()
        && read_back.marks() == text.marks()
        && !markup::has_markup(&stored, known)
}

fn lowercase_words(text: &str) -> Vec<String> {
    words(text).map(|word| word.text.to_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const EVIDENCE: &str = "The pool_size of Vec<T> holds 1,000 items, \
        or seven on EC2 in 10.2.0.0/16. It needs 1.5, three disks and ４０ 000 blocks. \
        See https://a.example/docs.";

    fn check(proposed: &str) -> Result<String, Objection> {
        let quotes = [Quote::find("or seven on EC2", EVIDENCE).unwrap()];
        let grounds = Grounds {
            evidence: EVIDENCE,
            context: "0033-ranges.md\nDate: 2018-09-26",
            quotes: &quotes,
        };
        Statement::check(proposed, grounds).map(|statement| statement.text().with_backticks())
    }

    #[test]
    fn honest_statements_pass_however_they_are_typed() {
        for proposed in [
            "A Vec<T> holds 1000 items, e.g. in `pool_size`.",
            "ADR 33 of 26 September 2018 allows 7 EC2-based hosts in 10.2.0.0/16.",
            "Der Pool fasst 1.000 Einträge und braucht 1,5 (siehe https://a.example/docs).",
            "On v1.5 it takes 40,000 blocks.",
            "Both limits, seven and the other, are two parts\nof the EC2s’ setup.",
        ] {
            assert_eq!(check(proposed), Ok(proposed.replace('\n', " ")));
        }
        assert_eq!(check("It is **small**.").unwrap(), "It is small.");
    }

    #[test]
    fn invented_particulars_and_markup_do_not() {
        for (proposed, objection) in [
            ("It holds 100 items.", Objection::Number),
            ("It lives in 10.12.0.0/16.", Objection::Number),
            ("It holds eight there.", Objection::Number),
            ("It holds ９９ or ٩٩.", Objection::Number),
            ("It holds -7 there.", Objection::Number),
            ("It holds seven million.", Objection::Number),
            ("Seven hosts need five disks.", Objection::Number),
            ("It needs 9 disks.", Objection::Number),
            ("Pass --force, or edit /etc/pool.", Objection::Name),
            ("It runs on EC3.", Objection::Name),
            ("Set `pool_max` or so.", Objection::Name),
            ("Call poolSize.", Objection::Name),
            ("See https://a.example/doc.", Objection::Name),
            ("See [docs](https://a.example/docs).", Objection::Markup),
            ("Fine <img src=x>.", Objection::Markup),
            ("Fine.\n# Heading", Objection::Markup),
            ("Fine.[^x]", Objection::Markup),
            (" ** ", Objection::Empty),
        ] {
            assert_eq!(check(proposed), Err(objection), "{proposed}");
        }
    }

    /// Matches short jumbles of markup, punctuation, numbers and names.
    const JUMBLE: &str =
        r"(`|\*\*|<|>|-|/|\.|,| |\n|é|İ|日|½|1|000|7|seven|pool_size|EC2|it){1,12}";

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn whatever_passes_once_passes_again_from_the_lock(proposed in JUMBLE) {
            let grounds = Grounds { evidence: EVIDENCE, context: "", quotes: &[] };
            if let Ok(statement) = Statement::check(&proposed, grounds) {
                let stored = statement.text().with_backticks();
                prop_assert!(Statement::check(&stored, grounds).is_ok(), "{stored}");
            }
        }
    }

    #[test]
    fn a_long_run_is_a_copy_whatever_its_punctuation() {
        let words: Vec<String> = ('a'..='z').map(|letter| format!("word{letter}")).collect();
        let source = words.join(" ");
        let repeating = |count: usize| {
            Statement(Text::from_plain(&words[..count].join(", "))).unless_copied_from(&source)
        };
        assert!(repeating(24).is_ok());
        assert_eq!(repeating(25), Err(Objection::Copy));
    }
}
