//! Word lists: what reads as boilerplate in any document.

use std::sync::LazyLock;

use evidence::{Language, words};
use foldhash::{HashMap, HashSet};

pub type Words = LazyLock<HashSet<&'static str>>;

/// A set of the words in a string.
#[macro_export]
macro_rules! word_set {
    ($words:literal) => {
        std::sync::LazyLock::new(|| $words.split_whitespace().collect())
    };
}
pub use word_set;

static SECTION_HEADINGS: Words =
    LazyLock::new(|| entries(include_str!("section_headings.txt")).collect());
static GENERIC_TITLES: Words =
    LazyLock::new(|| entries(include_str!("generic_titles.txt")).collect());
static BROAD_WORDS: LazyLock<HashMap<(Language, String), Breadth>> = LazyLock::new(|| {
    let lists = [
        (Language::English, include_str!("broad_english.txt")),
        (Language::German, include_str!("broad_german.txt")),
    ];
    let entry = |language: Language, word: &str| {
        let breadth = if word.starts_with('+') {
            Breadth::Technical
        } else {
            Breadth::Everyday
        };
        (
            (
                language,
                language.noun_key(word.trim_start_matches('+')).into_owned(),
            ),
            breadth,
        )
    };
    lists
        .into_iter()
        .flat_map(|(language, list)| entries(list).map(move |word| entry(language, word)))
        .collect()
});

/// Why a word is too broad to be a topic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    /// All writing has it. No topic starts or ends with it.
    Everyday,
    /// Every technical field has it. It can be part of a topic, as in "public key".
    Technical,
}

fn entries(list: &'static str) -> impl Iterator<Item = &'static str> {
    let lines = list.lines().filter(|line| !line.starts_with('#'));
    lines
        .flat_map(|line| line.split(','))
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}

/// `text` in lower case, without numbers and punctuation: the form that the lists are in.
pub fn normalize(text: &str) -> String {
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
pub fn is_section_heading(text: &str) -> bool {
    SECTION_HEADINGS.contains(normalize(text).as_str())
}

/// A section heading, or Overview, README and the like.
pub fn is_generic(text: &str) -> bool {
    let normal = normalize(text);
    SECTION_HEADINGS.contains(normal.as_str()) || GENERIC_TITLES.contains(normal.as_str())
}

/// Whether `text`, whatever its case, numbering and punctuation, is one of `phrases`.
pub fn is_one_of(text: &str, phrases: &[&str]) -> bool {
    phrases.contains(&normalize(text).as_str())
}

/// How broad a word is, given by its noun key. A field's own words have no breadth.
pub fn breadth(key: &str, language: Language) -> Option<Breadth> {
    BROAD_WORDS.get(&(language, key.to_owned())).copied()
}
