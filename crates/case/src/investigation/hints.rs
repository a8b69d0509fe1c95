//! Chooses the pages of the wiki that a new case gets as hints.

use std::collections::BTreeSet;

use evidence::Language;

use crate::{repository::Repository, text::head, triage::Hint};

const MAX_PAGES: usize = 3;

/// A report says at its start what it is about. The rest is mostly logs and traces.
const COMPARED_BYTES: usize = 2_000;

/// A page is about a report if it has at least one in this many of the title's words.
const TITLE_WORDS_PER_MATCH: usize = 2;
/// It also is if it has at least one in this many of the words at the report's start.
const REPORT_WORDS_PER_MATCH: usize = 3;

/// A single shared word may be chance.
const MIN_SHARED_WORDS: usize = 2;
const MIN_WORD_BYTES: usize = 3;

/// A page that a search of the wiki has found. Both paths start at the repository's root.
pub struct WikiHit {
    /// The page's path.
    pub page: String,
    /// The path of the source that the page was compiled from, if it has a single one.
    pub source: Option<String>,
}

/// The wiki's best pages for a report, as far as the case may read them.
///
/// `search` gets a query and the most hits to return. A page is left out if a contract protects
/// its source, since the page quotes that source.
pub fn find_hints(
    repository: &Repository,
    report: &str,
    search: impl FnOnce(&str, usize) -> Vec<WikiHit>,
) -> Vec<Hint> {
    let mut hints = Vec::new();
    for WikiHit { page, source } in search(head(report, COMPARED_BYTES), MAX_PAGES) {
        if source.is_some_and(|source| repository.is_protected(&source)) {
            log::debug!("the page {page} is no hint, because its source is protected");
        } else if let Some(text) = repository.text(&page) {
            hints.push(Hint { text, origin: page });
        }
    }
    hints
}

/// Whether a page is about a report. A search also returns its best pages when none fits well.
pub(super) fn is_about(report: &str, page: &str) -> bool {
    let page_stems = stems(page);
    let title = report.lines().next().unwrap_or_default();
    shares_enough(title, &page_stems, TITLE_WORDS_PER_MATCH)
        || shares_enough(report, &page_stems, REPORT_WORDS_PER_MATCH)
}

fn shares_enough(text: &str, page_stems: &BTreeSet<String>, words_per_match: usize) -> bool {
    let own_stems = stems(head(text, COMPARED_BYTES));
    let needed = own_stems
        .len()
        .div_ceil(words_per_match)
        .max(MIN_SHARED_WORDS);
    own_stems.intersection(page_stems).count() >= needed
}

fn stems(text: &str) -> BTreeSet<String> {
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.len() >= MIN_WORD_BYTES && !Language::English.is_stop_word(word))
        .map(|word| Language::English.stem(word))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scratch::Scratch;

    #[test]
    fn a_page_of_a_protected_source_is_no_hint() {
        let scratch = Scratch::with(&[("wiki/a.md", "A"), ("wiki/b.md", "B")]);
        let hit = |page: &str, source: &str| WikiHit {
            page: page.to_owned(),
            source: Some(source.to_owned()),
        };
        let hits = vec![hit("wiki/a.md", "secret.md"), hit("wiki/b.md", "b.md")];
        let hints = find_hints(&scratch.open(""), "report", |_, _| hits);
        assert_eq!(
            hints,
            [Hint {
                text: "B".to_owned(),
                origin: "wiki/b.md".to_owned()
            }]
        );
    }
}
