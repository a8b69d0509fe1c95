//! Checks that the proper names in a statement are not invented.
//!
//! A name is told by its capital letters. The first word of a sentence has one anyway, so it counts
//! only if it is an acronym, a well-known name, or a name elsewhere in the sources. In a language
//! that capitalises its nouns, only acronyms and well-known names count.

use std::{collections::BTreeSet, sync::LazyLock};

use foldhash::HashSet;

use super::{
    Texts,
    lexemes::Kind,
    prose::{Sentence, Token},
    vocabulary::Sense,
};
use crate::normalize;

/// After these signs, any word can have a capital. A table's cells are joined by semicolons.
const SIGNS_BEFORE_CAPITALS: &[&str] = &[":", ";", ".", "!", "?", "\"", "“", "„", "‘", "«", "—"];

/// A name of at least this many letters may differ from a known word in its ending.
const MIN_INFLECTED_LETTERS: usize = 5;

/// An acronym stands for at most this many words.
const MAX_ACRONYM_LETTERS: usize = 6;

/// A well-known name of at least this many letters is known by a word that starts with it, as "Rust"
/// is by "rustc".
const MIN_LEADING_LETTERS: usize = 4;

static WELL_KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("vocabulary/names.txt").lines();
    let lines = lines.filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

/// What the sources as a whole tell about proper names.
#[derive(Debug, Default)]
pub struct Names {
    /// A text with the names that need not be in a passage, such as the project's own.
    pub familiar: String,
    /// The words that the sources capitalise within a sentence, and never write in lower case.
    pub certain: BTreeSet<String>,
}

impl Names {
    /// Whether a word is the name of a famous product, company or place, as it is written.
    pub fn is_well_known(word: &str) -> bool {
        WELL_KNOWN.contains(word) || WELL_KNOWN.contains(&*normalize::lowercase(word))
    }
}

/// The words that a name can be found among.
struct Known<'a> {
    texts: &'a Texts,
    words: BTreeSet<String>,
}

/// Whether every proper name in the statement is in its evidence, their context, or is familiar.
pub(super) fn are_known(texts: &Texts, names: Option<&Names>) -> bool {
    let no_names = Names::default();
    let Names { familiar, certain } = names.unwrap_or(&no_names);
    let mut sentences = texts.statement.sentences().iter();
    if sentences.all(|sentence| names_in(sentence, certain).next().is_none()) {
        return true;
    }
    let written = texts.known_tokens().map(|token| token.written.as_str());
    let parts = written.chain([familiar.as_str()]).flat_map(|text| {
        let whole = crate::words(text).map(|word| word.text);
        whole.chain(crate::identifier::split(text))
    });
    let known = Known {
        texts,
        words: parts.map(str::to_lowercase).collect(),
    };
    let mut sentences = texts.statement.sentences().iter();
    sentences.all(|sentence| names_in(sentence, certain).all(|index| known.has(sentence, index)))
}

/// The positions of the words in a sentence that are written as names.
fn names_in(sentence: &Sentence, certain: &BTreeSet<String>) -> impl Iterator<Item = usize> {
    let tokens = &sentence.tokens;
    let first_word = tokens.iter().position(|token| token.kind != Kind::Sign);
    (0..tokens.len()).filter(move |index| {
        let token = &tokens[*index];
        // The check of identifiers covers code, and a single letter is a label or a variable.
        if token.is_code || token.stem.is_none() || token.written.chars().count() < 2 {
            return false;
        }
        let is_first =
            Some(*index) == first_word || tokens[index - 1].is_among(SIGNS_BEFORE_CAPITALS);
        let has_telling_capital = is_capitalised(token)
            && !sentence.vocabulary().capitalises_nouns
            && (!is_first || certain.contains(&token.written));
        let is_name =
            is_acronym(token) || has_telling_capital || Names::is_well_known(&token.written);
        is_name && !token.has(Sense::CommonName)
    })
}

fn is_capitalised(token: &Token) -> bool {
    token.written.starts_with(char::is_uppercase)
}

/// This holds for `VPC` and for its plural `VPCs`.
fn is_acronym(token: &Token) -> bool {
    let letters = token.written.trim_end_matches('s');
    letters.chars().count() > 1 && letters.chars().all(char::is_uppercase)
}

impl Known<'_> {
    fn has(&self, sentence: &Sentence, index: usize) -> bool {
        let name = &sentence.tokens[index];
        self.has_form_of(name)
            || self.has_month(name)
            // The check of quantities covers a unit like `MB`.
            || name.senses.iter().any(|it| matches!(it, Sense::Unit(_)))
            || (is_acronym(name) && self.has_words_for(name))
            || self.has_acronym_of(&sentence.tokens, index)
    }

    /// Whether the name is known, if need be with another ending, as "European" is by "Europe".
    fn has_form_of(&self, name: &Token) -> bool {
        let lowercase = name.lowercase.as_str();
        if self.words.contains(lowercase) || self.words.contains(lowercase.trim_end_matches('s')) {
            return true;
        }
        let is_inflected = |word: &String| {
            let pairs = word.chars().zip(lowercase.chars());
            let shorter = pairs.clone().count();
            let shared = pairs.take_while(|(a, b)| a == b).count();
            shorter >= MIN_INFLECTED_LETTERS && shared + 1 >= shorter
        };
        let can_lead =
            lowercase.len() >= MIN_LEADING_LETTERS && Names::is_well_known(&name.written);
        self.words.contains(&format!("{lowercase}s"))
            || (can_lead && self.words.iter().any(|word| word.starts_with(lowercase)))
            || self.words.iter().any(is_inflected)
            || self.texts.known_tokens().any(|it| it.stem == name.stem)
    }

    /// Whether the name is a month that is known in another spelling, or as a part of a date.
    fn has_month(&self, name: &Token) -> bool {
        let Some(Sense::Month(month)) = name.senses.first().copied() else {
            return false;
        };
        let is_month = |digits: &str| digits.len() <= 2 && digits.parse() == Ok(month);
        let mut numerals = self
            .texts
            .known_tokens()
            .filter(|it| it.kind == Kind::Numeral);
        numerals.any(|numeral| numeral.written.split('.').any(is_month))
            || self
                .texts
                .known_tokens()
                .any(|it| it.has(Sense::Month(month)))
    }

    /// Whether known words in a row have the acronym's letters as their initials.
    fn has_words_for(&self, acronym: &Token) -> bool {
        let letters = acronym.written.trim_end_matches('s').to_lowercase();
        let words = self.texts.known_tokens().filter(|it| it.stem.is_some());
        // Two initials in a row are found by chance in any passage, unless both are capitals.
        let initial = |word: &Token| {
            if letters.len() > 2 || is_capitalised(word) {
                word.lowercase.chars().next()
            } else {
                Some(' ')
            }
        };
        String::from_iter(words.filter_map(initial)).contains(&letters)
    }

    /// Whether the name is one of several in a row that spell out a known acronym.
    fn has_acronym_of(&self, tokens: &[Token], index: usize) -> bool {
        let capitalised = |token: &&Token| is_capitalised(token);
        let start = index - tokens[..index].iter().rev().take_while(capitalised).count();
        let run = tokens[start..].iter().take_while(capitalised);
        let initials: Vec<_> = run.filter_map(|it| it.lowercase.chars().next()).collect();
        // The run can start with a word like "The".
        (start..=index).any(|from| {
            let letters = String::from_iter(&initials[from - start..]);
            let mut known = self.texts.known_tokens();
            letters.len() <= MAX_ACRONYM_LETTERS
                && known.any(|token| is_acronym(token) && token.lowercase == letters)
        })
    }
}
