//! A text's language, with its stop words and stems.

use std::{borrow::Cow, sync::LazyLock};

use foldhash::HashMap;
use frostem::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

use crate::words;

/// The languages that are stemmed. Any other counts as English, whose stemmer leaves it mostly alone.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Language {
    #[default]
    English,
    German,
    French,
    Spanish,
    Italian,
    Portuguese,
    Dutch,
    Swedish,
    Russian,
}

/// In the order of the enum.
const LANGUAGES: [(Language, &str, Algorithm); 9] = [
    (Language::English, "en", Algorithm::English),
    (Language::German, "de", Algorithm::German),
    (Language::French, "fr", Algorithm::French),
    (Language::Spanish, "es", Algorithm::Spanish),
    (Language::Italian, "it", Algorithm::Italian),
    (Language::Portuguese, "pt", Algorithm::Portuguese),
    (Language::Dutch, "nl", Algorithm::Dutch),
    (Language::Swedish, "sv", Algorithm::Swedish),
    (Language::Russian, "ru", Algorithm::Russian),
];

/// Each stop word, with one bit for each language that has it.
static STOP_WORDS: LazyLock<HashMap<&str, u16>> = LazyLock::new(|| {
    let mut table = HashMap::default();
    for (language, code, _) in LANGUAGES {
        for word in stop_words::get(code) {
            *table.entry(*word).or_default() |= language.bit();
        }
    }
    table
});

const SAMPLE_WORDS: usize = 400;

impl Language {
    /// The language with the most stop words at the start of `prose`.
    pub fn detect<'a>(prose: impl IntoIterator<Item = &'a str>) -> Self {
        let mut votes = [0; LANGUAGES.len()];
        let sample = prose
            .into_iter()
            .flat_map(words)
            .filter(|word| word.text.len() > 1);
        for word in sample.take(SAMPLE_WORDS) {
            let languages = STOP_WORDS
                .get(word.text.to_lowercase().as_str())
                .copied()
                .unwrap_or(0);
            for (language, ..) in LANGUAGES {
                votes[language as usize] += u32::from(languages & language.bit() != 0);
            }
        }
        let by_votes = LANGUAGES.into_iter().map(|(language, ..)| language);
        by_votes
            .min_by_key(|language| std::cmp::Reverse(votes[*language as usize]))
            .unwrap_or_default()
    }

    /// Its two letters in ISO 639-1.
    pub fn code(self) -> &'static str {
        LANGUAGES[self as usize].1
    }

    pub fn is_stop_word(self, lowercase: &str) -> bool {
        STOP_WORDS
            .get(lowercase)
            .is_some_and(|languages| languages & self.bit() != 0)
    }

    /// What all forms of a word and its close derivations share.
    pub fn stem(self, lowercase: &str) -> String {
        Stemmer::new(LANGUAGES[self as usize].2)
            .stem(lowercase)
            .into_owned()
    }

    /// What a noun's singular and plural share. In English that is stricter than the stem, which
    /// would make "iterator" and "iteration" one word.
    pub fn noun_key(self, lowercase: &str) -> Cow<'_, str> {
        match self {
            Self::English => english_singular(lowercase),
            _ => self.stem(lowercase).into(),
        }
    }

    fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// Drops a final `e` after a sibilant too, so that "caches" and "matches" both meet their singular.
fn english_singular(word: &str) -> Cow<'_, str> {
    if word.len() < 4 {
        return word.into();
    }
    if let Some(root) = word.strip_suffix("ies").filter(|root| root.len() > 1) {
        return format!("{root}y").into();
    }
    let is_plural =
        word.ends_with('s') && !["ss", "us", "sis"].iter().any(|end| word.ends_with(end));
    let word = if is_plural {
        &word[..word.len() - 1]
    } else {
        word
    };
    let sibilant = ["sse", "xe", "che", "she"]
        .iter()
        .any(|end| word.ends_with(end));
    word[..word.len() - usize::from(sibilant)].into()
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
