//! Word lists: what reads as boilerplate in any document.

use std::sync::LazyLock;

use evidence::{Language, words};
use foldhash::HashSet;

type WordList = LazyLock<HashSet<&'static str>>;

static SECTION_HEADINGS: WordList = LazyLock::new(|| entries(include_str!("section_headings.txt")).collect());
static GENERIC_TITLES: WordList = LazyLock::new(|| entries(include_str!("generic_titles.txt")).collect());
static EVERYDAY_WORDS: LazyLock<HashSet<(Language, String)>> = LazyLock::new(|| {
    let lists = [
        (Language::English, include_str!("everyday_english.txt")),
        (Language::German, include_str!("everyday_german.txt")),
    ];
    let keys = |(language, list): (Language, _)| {
        entries(list).map(move |word| (language, language.noun_key(word).into_owned()))
    };
    lists.into_iter().flat_map(keys).collect()
});

fn entries(list: &'static str) -> impl Iterator<Item = &'static str> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(|line| line.split(',')).map(str::trim).filter(|entry| !entry.is_empty())
}

/// `text` in lower case, without numbers and punctuation: the form that the lists are in.
pub(crate) fn normalize(text: &str) -> String {
    let mut normal = String::new();
    for word in words(text).filter(|word| !word.text.bytes().all(|byte| byte.is_ascii_digit())) {
        if !normal.is_empty() && !word.is_single_sign {
            normal.push(' ');
        }
        normal.push_str(&word.text.to_lowercase());
    }
    normal
}

/// Summary, Motivation, Decision and the like.
pub(crate) fn is_section_heading(text: &str) -> bool {
    SECTION_HEADINGS.contains(normalize(text).as_str())
}

/// A section heading, or Overview, README and the like.
pub(crate) fn is_generic(text: &str) -> bool {
    let normal = normalize(text);
    SECTION_HEADINGS.contains(normal.as_str()) || GENERIC_TITLES.contains(normal.as_str())
}

/// Whether `text`, whatever its case, numbering and punctuation, is one of `phrases`.
pub(crate) fn is_one_of(text: &str, phrases: &[&str]) -> bool {
    phrases.contains(&normalize(text).as_str())
}

/// Whether a word, given by its noun key, belongs to writing in general and to no field.
pub(crate) fn is_everyday(key: &str, language: Language) -> bool {
    EVERYDAY_WORDS.contains(&(language, key.to_owned()))
}
