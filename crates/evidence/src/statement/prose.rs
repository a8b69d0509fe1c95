//! Reads a text as sentences of tokens, each with what the vocabulary knows of it.

use std::{cell::OnceCell, ops::Deref, rc::Rc};

use super::{
    lexemes::{Kind, lexemes},
    lexicon::{MIN_BASE_LETTERS, Word},
    vocabulary::{Bound, Sense, Vocabulary},
};
use crate::{language::Language, normalize, sentences::sentences, text::Text};

/// This line opens or closes a listing.
const FENCE: &str = "```";

/// Outside code, these signs end a clause.
const CLAUSE_SIGNS: &[&str] = &[",", ";", ":", "(", ")", "|", "–", "—"];

/// A word, a phrase of the vocabulary, a numeral or a sign.
#[derive(Debug)]
pub(super) struct Token {
    word: Rc<Word>,
    pub(super) senses: &'static [Sense],
    /// Whether no space stands before it.
    pub(super) is_attached: bool,
    pub(super) is_code: bool,
}

impl Deref for Token {
    type Target = Word;

    fn deref(&self) -> &Word {
        &self.word
    }
}

impl Token {
    pub(super) fn has(&self, sense: Sense) -> bool {
        self.senses.contains(&sense)
    }

    /// Whether it is one of these signs.
    pub(super) fn is_among(&self, signs: &[&str]) -> bool {
        signs.contains(&self.written.as_str())
    }

    /// Whether `other` is this word in any form, or this number in any spelling.
    pub(super) fn is_same_word(&self, other: &Self) -> bool {
        match (&self.stem, self.value()) {
            (Some(_), _) => other.stem == self.stem,
            (None, Some(value)) => other.value() == Some(value),
            (None, None) => other.lowercase == self.lowercase,
        }
    }

    pub(super) fn is_in(&self, tokens: &[Self]) -> bool {
        tokens.iter().any(|other| self.is_same_word(other))
    }

    /// Whether `other` is this word or a near relative, as "failure" is of "fails".
    pub(super) fn is_akin_to(&self, other: &Self) -> bool {
        let starts = |one: &str, word: &str| one.len() >= MIN_BASE_LETTERS && word.starts_with(one);
        match (&self.stem, &other.stem) {
            (Some(own), Some(theirs)) => {
                own == theirs || starts(own, theirs) || starts(theirs, own)
            }
            _ => self.is_same_word(other),
        }
    }

    /// The value of a number word, or of a numeral that has nothing but digits.
    fn value(&self) -> Option<f64> {
        let in_words = self.senses.iter().find_map(|sense| match sense {
            Sense::Number(value) => Some(*value),
            _ => None,
        });
        in_words.or_else(|| self.written.parse::<u32>().ok().map(f64::from))
    }

    /// The bound that it gives to a number after it.
    pub(super) fn bound_before(&self) -> Option<Bound> {
        self.senses.iter().find_map(|sense| match sense {
            Sense::BoundBefore(bound) => Some(*bound),
            _ => None,
        })
    }

    /// The bound that it gives to a number before it.
    pub(super) fn bound_after(&self) -> Option<Bound> {
        self.senses.iter().find_map(|sense| match sense {
            Sense::BoundAfter(bound) => Some(*bound),
            _ => None,
        })
    }

    /// Whether it is a numeral or a number word.
    pub(super) fn is_number(&self) -> bool {
        self.kind == Kind::Numeral || self.senses.iter().any(|it| matches!(it, Sense::Number(_)))
    }

    /// Whether it is like "and" or "but", which a negation does not reach across.
    pub(super) fn separates_parts(&self) -> bool {
        !self.is_code && (self.has(Sense::Coordinator) || self.is_among(&[";"]))
    }

    /// Whether it stands between two clauses.
    pub(super) fn separates_clauses(&self) -> bool {
        let conjunctions = [Sense::Coordinator, Sense::Subordinator, Sense::Condition];
        let is_conjunction = conjunctions.into_iter().any(|sense| self.has(sense));
        !self.is_code && (is_conjunction || self.is_among(CLAUSE_SIGNS))
    }
}

/// A sentence, or a line of a table or a listing.
pub(super) struct Sentence {
    pub(super) tokens: Vec<Token>,
    pub(super) language: Language,
}

impl Sentence {
    pub(super) fn vocabulary(&self) -> &'static Vocabulary {
        Vocabulary::of(self.language)
    }

    /// Whether one of its tokens is any form of a word that has `sense`.
    pub(super) fn has_form_of(&self, token: &Token, sense: Sense) -> bool {
        let has_sense = |stem: &str| self.vocabulary().senses_of_stem(stem).contains(&sense);
        token.has(sense) || token.stem.as_deref().is_some_and(has_sense)
    }
}

/// A text as the checks read it. Most checks end before they need all texts, so the tokens are made
/// on first use.
pub(super) struct Prose {
    text: String,
    language: Language,
    /// Whether a line's own words can speak for another language.
    is_mixed: bool,
    sentences: OnceCell<Vec<Sentence>>,
}

impl Prose {
    /// Reads a text that has backticks around its code. A line counts as written in `language`
    /// unless its own words speak for another, since a sentence can cite sources in several.
    pub(super) fn read(text: &str, language: Language) -> Self {
        Self {
            is_mixed: true,
            ..Self::read_as(text, language)
        }
    }

    /// Like [`Self::read`], with `language` for every line.
    pub(super) fn read_as(text: &str, language: Language) -> Self {
        Self {
            text: normalize::plain_characters(text).into_owned(),
            language,
            is_mixed: false,
            sentences: OnceCell::new(),
        }
    }

    pub(super) fn sentences(&self) -> &[Sentence] {
        self.sentences.get_or_init(|| self.split())
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = &Token> {
        let sentences = self.sentences().iter();
        sentences.flat_map(|sentence| &sentence.tokens)
    }

    /// Whether any of its lines counts as written in `language`.
    pub(super) fn has_line_in(&self, language: Language) -> bool {
        let mut lines = self.text.lines();
        lines.any(|it| it != FENCE && !it.trim().is_empty() && self.language_of(it) == language)
    }

    fn language_of(&self, line: &str) -> Language {
        if self.is_mixed {
            Language::detect_or([line], self.language)
        } else {
            self.language
        }
    }

    fn split(&self) -> Vec<Sentence> {
        let mut found = Vec::new();
        let mut is_in_listing = false;
        for line in self.text.lines() {
            if line == FENCE {
                is_in_listing = !is_in_listing;
                continue;
            }
            let language = self.language_of(line);
            let line = Text::from_plain(&line.replace('’', "'"));
            let mut is_in_span = false;
            for range in sentences(&line) {
                let mut tokens = tokens(&line.plain()[range], language, &mut is_in_span);
                for token in &mut tokens {
                    token.is_code |= is_in_listing;
                }
                found.push(Sentence { tokens, language });
            }
        }
        found
    }
}

/// The stems of the content words among `tokens`.
pub(super) fn stems(tokens: &[Token]) -> impl Iterator<Item = &str> {
    tokens.iter().filter_map(|token| token.stem.as_deref())
}

/// `is_in_span` says whether inline code is open. It can stay open from one sentence to the next.
fn tokens(sentence: &str, language: Language, is_in_span: &mut bool) -> Vec<Token> {
    let ranges: Vec<_> = lexemes(sentence).collect();
    let written = ranges.iter().map(|range| &sentence[range.clone()]);
    let lowercase: Vec<_> = written.map(normalize::lowercase).collect();
    let mut tokens = Vec::with_capacity(ranges.len());
    let mut index = 0;
    while index < ranges.len() {
        if lowercase[index] == "`" {
            *is_in_span = !*is_in_span;
            index += 1;
            continue;
        }
        let rest = &lowercase[index..];
        let entry = Vocabulary::of(language).entry_at(&sentence[ranges[index].clone()], rest);
        let length = entry.map_or(1, |entry| entry.parts.len());
        let senses = entry.map_or(&[][..], |entry| &entry.senses);

        let start = ranges[index].start;
        let written = &sentence[start..ranges[index + length - 1].end];
        let before = sentence[..start].trim_end_matches('`');
        tokens.push(Token {
            word: Word::of(written, language),
            senses,
            is_attached: !before.is_empty() && !before.ends_with(' '),
            is_code: *is_in_span,
        });
        index += length;
    }
    tokens
}
