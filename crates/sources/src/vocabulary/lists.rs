//! The short word lists. The first line of each file says what its words are for.

use std::sync::LazyLock;

/// The entries of a list, in the order of its file.
pub(crate) type List = LazyLock<Vec<&'static str>>;

pub(crate) static CONTENTS_HEADINGS: List =
    LazyLock::new(|| entries(include_str!("contents_headings.txt")).collect());
pub(crate) static DECISION_HEADINGS: List =
    LazyLock::new(|| entries(include_str!("decision_headings.txt")).collect());
pub(crate) static DESCRIPTION_KEYS: List =
    LazyLock::new(|| entries(include_str!("description_keys.txt")).collect());
pub(crate) static DOCUMENT_SERIES: List =
    LazyLock::new(|| entries(include_str!("document_series.txt")).collect());
pub(crate) static KEYWORD_KEYS: List =
    LazyLock::new(|| entries(include_str!("keyword_keys.txt")).collect());
pub(crate) static NOTHING_QUALIFIERS: List =
    LazyLock::new(|| entries(include_str!("nothing_qualifiers.txt")).collect());
pub(crate) static NOTHING_WORDS: List =
    LazyLock::new(|| entries(include_str!("nothing_words.txt")).collect());
pub(crate) static PEOPLE_KEYS: List =
    LazyLock::new(|| entries(include_str!("people_keys.txt")).collect());
pub(crate) static REPLACEMENT_PHRASES: List =
    LazyLock::new(|| entries(include_str!("replacement_phrases.txt")).collect());
pub(crate) static STATUS_HEADINGS: List =
    LazyLock::new(|| entries(include_str!("status_headings.txt")).collect());
pub(crate) static STATUS_KEYS: List =
    LazyLock::new(|| entries(include_str!("status_keys.txt")).collect());
pub(crate) static SUMMARY_HEADINGS: List =
    LazyLock::new(|| entries(include_str!("summary_headings.txt")).collect());
pub(crate) static TITLE_KEYS: List =
    LazyLock::new(|| entries(include_str!("title_keys.txt")).collect());

/// The entries of a list's file. Commas and line ends separate them, and `#` starts a comment line.
pub(super) fn entries(file: &'static str) -> impl Iterator<Item = &'static str> {
    file.lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(|line| line.split(','))
        .map(str::trim)
        .filter(|entry| !entry.is_empty())
}
