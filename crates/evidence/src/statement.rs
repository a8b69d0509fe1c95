//! A sentence in a model's own words, checked against the text that it speaks of.
//!
//! The checks catch invented particulars and copying. They cannot show that a sentence follows
//! from its evidence.

use std::collections::BTreeSet;

use crate::{Quote, Style, Text, TextBuilder, numbers, words};

const MAX_CHARS: usize = 700;

/// A run of this many words makes a sentence a copy. Two signs count as a word.
const COPIED_WORDS: usize = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Objection {
    Empty,
    TooLong,
    Markup,
    Number,
    Name,
    Copy,
}

impl Objection {
    /// The rule that was broken, for the model.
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

/// What a statement may draw on.
#[derive(Clone, Copy)]
pub struct Grounds<'a> {
    pub evidence: &'a str,
    /// Names and numbers may come from here too: the file's name, its headings, its facts.
    pub context: &'a str,
    pub quotes: &'a [Quote],
}

/// Only [`Statement::check`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement(Text);

impl Statement {
    pub fn check(proposed: &str, grounds: Grounds<'_>) -> Result<Self, Objection> {
        if proposed.chars().count() > MAX_CHARS {
            return Err(Objection::TooLong);
        }
        let text = with_code_spans(proposed);
        // The lock keeps this form, and it is checked again from there.
        let kept = text.with_backticks();
        let is_stable = with_code_spans(&kept).marks() == text.marks()
            && with_code_spans(&kept).plain() == text.plain();
        let known = format!("{}\n{}", grounds.evidence, grounds.context);
        if !text.plain().contains(char::is_alphanumeric) {
            Err(Objection::Empty)
        } else if !is_stable || has_markup(proposed, &known) || has_markup(&kept, &known) {
            Err(Objection::Markup)
        } else if !names(&text).all(|name| is_known_name(name, &known)) {
            Err(Objection::Name)
        } else if !numbers::agree(text.plain(), grounds) {
            Err(Objection::Number)
        } else {
            Ok(Self(text))
        }
    }

    /// The same statement, unless it repeats a long run of `source`.
    pub fn unless_copied_from(self, source: &str) -> Result<Self, Objection> {
        let spell = |text| {
            words(text)
                .map(|word| (word.text.to_lowercase(), word.is_single_sign))
                .collect::<Vec<_>>()
        };
        let own = spell(self.0.plain());
        let is_in_signs = own.iter().filter(|(_, is_sign)| *is_sign).count() * 2 > own.len();
        let run = COPIED_WORDS * if is_in_signs { 2 } else { 1 };
        let runs: BTreeSet<_> = own.windows(run).collect();
        if !runs.is_empty() && spell(source).windows(run).any(|words| runs.contains(words)) {
            Err(Objection::Copy)
        } else {
            Ok(self)
        }
    }

    pub fn text(&self) -> &Text {
        &self.0
    }
}

/// The pieces of a line between its backticks, each with whether it is code.
fn pieces(proposed: &str) -> impl Iterator<Item = (&str, bool)> {
    let closed = proposed.matches('`').count() / 2 * 2;
    proposed
        .splitn(closed + 1, '`')
        .enumerate()
        .map(|(index, piece)| (piece, index % 2 == 1))
}

/// A model's line as text: backticks mark code, and bold is dropped.
pub fn with_code_spans(proposed: &str) -> Text {
    let mut text = TextBuilder::default();
    for (piece, is_code) in pieces(proposed) {
        if is_code {
            text.open(Style::Code);
            text.push(piece, 1);
            text.close(&Style::Code);
        } else {
            text.push(&piece.replace("**", ""), 1);
        }
    }
    text.finish()
}

/// Links, tags and the starts of blocks. Signs that the source has itself, as in `Vec<T>`, are text.
fn has_markup(proposed: &str, known: &str) -> bool {
    let opens_block = |line: &str| {
        ["# ", "## ", "### ", "> ", "- ", "* ", "|", "---", "```"]
            .iter()
            .any(|start| line.trim_start().starts_with(start))
    };
    let is_tag = |rest: &str| {
        let tag = &rest[..rest.find('>').map_or(rest.len(), |end| end + 1)];
        rest[1..].starts_with(|c: char| c.is_alphabetic() || "/!?".contains(c))
            && !known.contains(tag)
            && !tag.starts_with("<http")
    };
    let in_prose = |(piece, is_code): (&str, bool)| {
        !is_code
            && (["](", "[^", "[["].iter().any(|sign| piece.contains(sign))
                || piece.match_indices('<').any(|(at, _)| is_tag(&piece[at..])))
    };
    proposed.trim().contains("\n\n")
        || proposed.lines().any(opens_block)
        || pieces(proposed).any(in_prose)
}

/// Code, addresses and words that are spelled like identifiers.
fn names(text: &Text) -> impl Iterator<Item = &str> {
    let plain = text.plain();
    let is_border = |c: char| !c.is_ascii_graphic() || "()[]<>\"',;".contains(c);
    let tokens = plain
        .split(is_border)
        .map(|token| token.trim_end_matches(['.', ':', '!', '?']));
    let parts =
        tokens.flat_map(|token| token.split(move |c| !is_kept_whole(token) && "-/".contains(c)));
    let in_code = text.code().flat_map(|range| {
        plain[range.clone()].split(|c: char| !crate::is_word_character(c) && c != '_')
    });
    parts.filter(|part| is_identifier(part)).chain(in_code)
}

/// An address, an absolute path or a long option.
fn is_kept_whole(token: &str) -> bool {
    token.contains("://")
        || token
            .strip_prefix("--")
            .or(token.strip_prefix('/'))
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

fn is_identifier(word: &str) -> bool {
    let has_pair = |first: fn(&u8) -> bool, second: fn(&u8) -> bool| {
        word.as_bytes()
            .windows(2)
            .any(|pair| first(&pair[0]) && second(&pair[1]))
    };
    // `setup.py`, and not "e.g" or "3.5".
    let is_dotted = word.rsplit_once('.').is_some_and(|(name, ending)| {
        name.len() > 1 && ending.len() > 1 && ending.starts_with(char::is_lowercase)
    });
    let is_version = word
        .strip_prefix('v')
        .is_some_and(|number| number.chars().all(|c| c.is_ascii_digit() || c == '.'));
    is_dotted
        || is_kept_whole(word)
        || word.contains("::")
        || word.trim_matches('_').contains('_')
        || has_pair(u8::is_ascii_lowercase, u8::is_ascii_uppercase)
        || has_pair(u8::is_ascii_alphabetic, u8::is_ascii_digit) && !is_version
}

/// Whether `known` has the name, or its singular, and not only as a part of a longer one.
fn is_known_name(name: &str, known: &str) -> bool {
    let (name, known) = (
        name.trim_matches(['*', '_']).to_lowercase(),
        known.to_lowercase(),
    );
    let has_plural = !name.contains("://");
    let is_whole = |name: &str| {
        known.match_indices(name).any(|(at, _)| {
            let after = &known[at + name.len()..];
            let joins = |c: char| c.is_ascii_alphanumeric();
            !known[..at].ends_with(joins)
                && !after
                    .strip_prefix('s')
                    .filter(|_| has_plural)
                    .unwrap_or(after)
                    .starts_with(joins)
        })
    };
    name.is_empty() || is_whole(&name) || has_plural && name.strip_suffix('s').is_some_and(is_whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVIDENCE: &str = "The pool_size of Vec<T> holds 1,000 items, or seven on EC2 in 10.2.0.0/16. It needs 1.5, three disks and ４０ 000 blocks. See https://a.example/docs.";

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

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn whatever_passes_once_passes_again_from_the_lock(proposed in r"(`|\*\*|<|>|-|/|\.|,| |\n|é|İ|日|½|1|000|7|seven|pool_size|EC2|it){1,12}") {
            let again = |text: &str| Statement::check(text, Grounds { evidence: EVIDENCE, context: "", quotes: &[] });
            if let Ok(statement) = again(&proposed) {
                let locked = statement.text().with_backticks();
                proptest::prop_assert!(again(&locked).is_ok(), "{locked}");
            }
        }
    }

    #[test]
    fn a_long_run_is_a_copy_whatever_its_punctuation() {
        let source = ('a'..='z')
            .map(|letter| format!("word{letter} "))
            .collect::<String>();
        let statement = |count: usize| {
            Statement(Text::from_plain(
                &source.split(' ').take(count).collect::<Vec<_>>().join(", "),
            ))
        };
        assert!(statement(24).unless_copied_from(&source).is_ok());
        assert_eq!(
            statement(25).unless_copied_from(&source),
            Err(Objection::Copy)
        );
    }
}
