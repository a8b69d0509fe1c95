//! Detects a text's language, and gives that language's stop words and stems.

use std::{borrow::Cow, cmp::Reverse, sync::LazyLock};

use foldhash::HashMap;
use frostem::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

use crate::{normalize, words::words};

/// Stop words are so frequent that this many words are enough to tell a text's language.
const SAMPLE_WORDS: usize = 400;

/// A shorter English word that ends in `s`, such as "gas" or "its", is rarely a plural.
const MIN_PLURAL_BYTES: usize = 4;

/// English words with these endings are singular, like "class", "status" and "analysis".
const SINGULAR_ENDINGS: &[&str] = &["ss", "us", "sis"];

/// After these sounds, the `e` of an English plural may or may not belong to the singular.
const SIBILANT_ENDINGS: &[&str] = &["sse", "xe", "che", "she"];

/// The languages that have a stemmer.
///
/// Any other language counts as English, whose stemmer leaves foreign words mostly alone.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Language {
    /// English, and every language that is not listed here.
    #[default]
    English,
    /// German.
    German,
    /// French.
    French,
    /// Spanish.
    Spanish,
    /// Italian.
    Italian,
    /// Portuguese.
    Portuguese,
    /// Dutch.
    Dutch,
    /// Swedish.
    Swedish,
    /// Russian.
    Russian,
}

/// Maps each stop word to the languages that have it, as a set of [`Language::bit`]s.
static STOP_WORDS: LazyLock<HashMap<&str, u16>> = LazyLock::new(|| {
    let mut table = HashMap::default();
    for language in Language::ALL {
        for word in stop_words::get(language.code()) {
            *table.entry(*word).or_default() |= language.bit();
        }
    }
    table
});

impl Language {
    const ALL: [Self; 9] = [
        Self::English,
        Self::German,
        Self::French,
        Self::Spanish,
        Self::Italian,
        Self::Portuguese,
        Self::Dutch,
        Self::Swedish,
        Self::Russian,
    ];

    /// The language with the most stop words at the start of `prose`.
    ///
    /// A tie goes to the language that is listed first.
    pub fn detect<'a>(prose: impl IntoIterator<Item = &'a str>) -> Self {
        Self::most_voted(&Self::votes(prose))
    }

    /// Like [`Self::detect`], for a text that is `likely` in one language. Another must have more
    /// than twice its stop words, since a single sentence has few, and some by chance.
    pub fn detect_or<'a>(prose: impl IntoIterator<Item = &'a str>, likely: Self) -> Self {
        let votes = Self::votes(prose);
        let winner = Self::most_voted(&votes);
        if votes[winner as usize] > 2 * votes[likely as usize] {
            winner
        } else {
            likely
        }
    }

    /// For each language, how many of its stop words stand at the start of `prose`.
    fn votes<'a>(prose: impl IntoIterator<Item = &'a str>) -> [u32; Self::ALL.len()] {
        // A single ASCII letter is as likely a variable or a label as a word.
        let sample = prose
            .into_iter()
            .flat_map(words)
            .filter(|word| word.text.len() > 1)
            .take(SAMPLE_WORDS);
        let mut votes = [0_u32; Self::ALL.len()];
        for word in sample {
            let Some(languages) = STOP_WORDS.get(&*normalize::lowercase(word.text)) else {
                continue;
            };
            for language in Self::ALL {
                if languages & language.bit() != 0 {
                    votes[language as usize] += 1;
                }
            }
        }
        votes
    }

    fn most_voted(votes: &[u32]) -> Self {
        // Of equal elements, `min_by_key` takes the first and `max_by_key` would take the last.
        Self::ALL
            .into_iter()
            .min_by_key(|language| Reverse(votes[*language as usize]))
            .unwrap_or_default()
    }

    /// The language's two letters in ISO 639-1.
    pub fn code(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::German => "de",
            Self::French => "fr",
            Self::Spanish => "es",
            Self::Italian => "it",
            Self::Portuguese => "pt",
            Self::Dutch => "nl",
            Self::Swedish => "sv",
            Self::Russian => "ru",
        }
    }

    /// Whether a word is too common in this language to say anything about a text's subject.
    pub fn is_stop_word(self, lowercase: &str) -> bool {
        STOP_WORDS
            .get(lowercase)
            .is_some_and(|languages| languages & self.bit() != 0)
    }

    /// What all forms of a word and its close derivations share.
    pub fn stem(self, lowercase: &str) -> String {
        let algorithm = match self {
            Self::English => Algorithm::English,
            Self::German => Algorithm::German,
            Self::French => Algorithm::French,
            Self::Spanish => Algorithm::Spanish,
            Self::Italian => Algorithm::Italian,
            Self::Portuguese => Algorithm::Portuguese,
            Self::Dutch => Algorithm::Dutch,
            Self::Swedish => Algorithm::Swedish,
            Self::Russian => Algorithm::Russian,
        };
        Stemmer::new(algorithm).stem(lowercase).into_owned()
    }

    /// What a noun's singular and plural share.
    ///
    /// In English this is stricter than the stem, which makes "iterator" and "iteration" one word.
    pub fn noun_key(self, lowercase: &str) -> Cow<'_, str> {
        match self {
            Self::English => english_noun_key(lowercase),
            _ => self.stem(lowercase).into(),
        }
    }

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

fn english_noun_key(word: &str) -> Cow<'_, str> {
    if word.len() < MIN_PLURAL_BYTES {
        return word.into();
    }
    // "libraries" becomes "library", but "ties" must not become "ty".
    if let Some(root) = word.strip_suffix("ies")
        && root.len() > 1
    {
        return format!("{root}y").into();
    }
    let mut key = word;
    if key.ends_with('s') && !ends_with_any(key, SINGULAR_ENDINGS) {
        key = &key[..key.len() - 1];
    }
    // Spelling cannot tell "cache-s" from "match-es", so all such words lose their `e`.
    if ends_with_any(key, SIBILANT_ENDINGS) {
        key = &key[..key.len() - 1];
    }
    key.into()
}

fn ends_with_any(word: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| word.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detects_by_stop_words() {
        assert_eq!(
            Language::detect(["Die Häuser stehen an der Straße."]),
            Language::German
        );
        assert_eq!(
            Language::detect(["The houses stand by the road."]),
            Language::English
        );
        assert_eq!(Language::detect(["東京"]), Language::English);
    }

    #[test]
    fn singular_and_plural_meet() {
        let key = |word| Language::English.noun_key(word);
        for (one, many) in [
            ("cache", "caches"),
            ("box", "boxes"),
            ("class", "classes"),
            ("library", "libraries"),
        ] {
            assert_eq!(key(one), key(many));
        }
        assert_ne!(key("iterator"), key("iteration"));
        assert_eq!(
            Language::German.noun_key("häuser"),
            Language::German.noun_key("haus")
        );
    }
}
