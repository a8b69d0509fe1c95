//! What beleg knows about the words of human languages. The lists are the text files beside this.

pub(crate) mod lists;

use std::sync::LazyLock;

use evidence::{Language, words};
use foldhash::{HashMap, HashSet};

use self::lists::entries;

/// A set of words that is built on first use.
pub type Words = LazyLock<HashSet<&'static str>>;

/// Makes [`Words`] of a string in which spaces separate the words.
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

/// The breadth of each broad word, by its language and noun key.
static BROAD_WORDS: LazyLock<HashMap<(Language, String), Breadth>> = LazyLock::new(|| {
    let files = [
        (Language::English, include_str!("broad_english.txt")),
        (Language::German, include_str!("broad_german.txt")),
    ];
    let mut broad_words = HashMap::default();
    for (language, file) in files {
        for entry in entries(file) {
            // The files mark technical words with a plus sign.
            let (word, breadth) = match entry.strip_prefix('+') {
                Some(word) => (word, Breadth::Technical),
                None => (entry, Breadth::Everyday),
            };
            broad_words.insert((language, language.noun_key(word).into_owned()), breadth);
        }
    }
    broad_words
});

/// Why a word is too broad to be a topic.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Breadth {
    /// The word occurs in all kinds of writing. No topic starts or ends with it.
    Everyday,
    /// The word occurs in every technical field. It can be part of a topic, as in "public key".
    Technical,
}

/// `text` in lower case, without numbers and punctuation, which is the form that the lists are in.
pub(crate) fn normalize(text: &str) -> String {
    let mut normal = String::new();
    for word in words(text) {
        if word.text.bytes().all(|byte| byte.is_ascii_digit()) {
            continue;
        }
        if !normal.is_empty() && !word.is_single_sign {
            normal.push(' ');
        }
        normal.push_str(&word.text.to_lowercase());
    }
    normal
}

/// Whether `text` is a heading that templates give to sections, such as "Summary" or "Decision".
pub(crate) fn is_section_heading(text: &str) -> bool {
    SECTION_HEADINGS.contains(normalize(text).as_str())
}

/// Whether `text` names no subject: it is a section heading, or a title such as "Overview".
pub fn is_generic(text: &str) -> bool {
    let normal = normalize(text);
    SECTION_HEADINGS.contains(normal.as_str()) || GENERIC_TITLES.contains(normal.as_str())
}

/// Whether `text`, whatever its case, numbering and punctuation, is one of `phrases`.
pub fn is_one_of(text: &str, phrases: &[&str]) -> bool {
    phrases.contains(&normalize(text).as_str())
}

/// How broad the word with this noun key is. It is `None` for a word that can be a topic.
pub fn breadth(key: &str, language: Language) -> Option<Breadth> {
    BROAD_WORDS.get(&(language, key.to_owned())).copied()
}
