//! What beleg knows about the words of human languages. The lists are the text files beside this.

pub mod grammar;
pub(crate) mod lists;

use std::sync::LazyLock;

use evidence::words;
use foldhash::HashSet;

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
        normal.push_str(&evidence::normalize::lowercase(word.text));
    }
    normal
}

/// Whether `text` is a heading that templates give to sections, such as "Summary" or "Decision".
pub(crate) fn is_section_heading(text: &str) -> bool {
    SECTION_HEADINGS.contains(normalize(text).as_str())
}

/// Whether `text` heads the section in which a record says what was decided.
pub fn is_decision_heading(text: &str) -> bool {
    is_one_of(text, &lists::DECISION_HEADINGS)
}

/// Whether `text` heads a section that describes its whole document.
pub fn is_summary_heading(text: &str) -> bool {
    is_one_of(text, &lists::SUMMARY_HEADINGS)
}

/// The series of numbered documents that are known everywhere, such as "RFC".
pub fn document_series() -> impl Iterator<Item = &'static str> {
    lists::DOCUMENT_SERIES.iter().copied()
}

/// Whether `word` names a series of numbered documents, as "RFC" and "adrs" do.
pub fn is_document_series(word: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let mut series = lists::DOCUMENT_SERIES.iter();
    series.any(|name| name.eq_ignore_ascii_case(singular))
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
