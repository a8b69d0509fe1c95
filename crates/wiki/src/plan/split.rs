//! Splits a very long source at its top headings, so that no page is too long to read.
//!
//! Neighbouring sections are joined from the end at which the source does not grow, and a part is
//! named by its heading at that end. So a new release or chapter renames no part.

use std::ops::Range;

use sources::document::{Document, Section};

/// A source is split if it has more text or more passages than this.
const MAX_PAGE_BYTES: usize = 60_000;
const MAX_PAGE_PASSAGES: usize = 120;

/// Each passage takes room on a page, so it counts as at least this long.
const MIN_PASSAGE_BYTES: usize = MAX_PAGE_BYTES / MAX_PAGE_PASSAGES;

/// A part takes further sections until it has this size.
const PART_BYTES: usize = 15_000;

/// Anything smaller joins its neighbour, however large that is.
const MIN_PART_BYTES: usize = PART_BYTES / 5;

/// Some sections of a long source that get a page of their own.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Part<'a> {
    /// The indices into the document's sections.
    pub(crate) sections: Range<usize>,
    /// The headings that it joins, from the oldest or first on. The first one names its page.
    pub(crate) headings: Vec<&'a str>,
}

impl Part<'_> {
    /// What the part is called within its source.
    pub(crate) fn label(&self) -> String {
        match self.headings[..] {
            [first, .., last] => format!("{first} – {last}"),
            _ => self.headings.concat(),
        }
    }
}

/// A heading with all below it.
struct Chapter<'a> {
    heading: Option<&'a str>,
    sections: Range<usize>,
    bytes: usize,
}

/// The parts of a document in its own order. The sections before the first stay on its main page.
/// Most documents have none.
pub(super) fn parts(document: &Document) -> Vec<Part<'_>> {
    let passages = || document.passages().map(|(_, passage)| passage);
    let is_long = passages().count() > MAX_PAGE_PASSAGES
        || passages().map(|it| it.plain().len()).sum::<usize>() > MAX_PAGE_BYTES;
    if !is_long {
        return Vec::new();
    }
    let chapters = chapters(&document.sections, 0, 0);
    // The main page keeps the opening, or the first chapter of a source that has none.
    let rest = &chapters[1..];
    let parts = if is_newest_first(rest) {
        let mut parts = join(rest.iter().rev());
        // The newest entries still change, so they stay on the main page until others follow.
        parts.pop();
        parts.reverse();
        parts
    } else {
        // A brief note above the first heading is not the whole opening.
        let is_note = chapters[0].heading.is_none() && chapters[0].bytes < MIN_PART_BYTES;
        let has_abstract = is_note && rest.first().is_some_and(|it| it.bytes < PART_BYTES);
        join(rest.iter().skip(usize::from(has_abstract)))
    };
    if parts.len() < 2 || parts.iter().any(|part| part.headings.is_empty()) {
        return Vec::new();
    }
    parts
}

/// Divides `sections`, which start at the index `offset`, at their headings of this depth. A
/// chapter that would be too long for a page is divided further.
fn chapters(sections: &[Section], offset: usize, depth: usize) -> Vec<Chapter<'_>> {
    let mut found = Vec::new();
    let mut start = offset;
    // Text without a heading of this depth resumes after an aside, and belongs with it.
    let continues = |a: &Section, b: &Section| {
        b.headings.len() <= depth || a.headings.get(depth) == b.headings.get(depth)
    };
    for run in sections.chunk_by(continues) {
        let passages = run.iter().flat_map(|section| &section.passages);
        let bytes = passages
            .map(|passage| passage.plain().len().max(MIN_PASSAGE_BYTES))
            .sum();
        let has_subheadings = run.iter().any(|it| it.headings.len() > depth + 1);
        if bytes > MAX_PAGE_BYTES && has_subheadings {
            found.extend(chapters(run, start, depth + 1));
        } else {
            let headings = &run[0].headings;
            found.push(Chapter {
                heading: headings.get(depth).or(headings.last()).map(|it| it.plain()),
                sections: start..start + run.len(),
                bytes,
            });
        }
        start += run.len();
    }
    found
}

/// Whether most headings hold a version or a date that is higher than the next one's.
fn is_newest_first(chapters: &[Chapter<'_>]) -> bool {
    let numbers = |chapter: &Chapter<'_>| -> Vec<u64> {
        let heading = chapter.heading.unwrap_or_default();
        let runs = heading.split(|sign: char| !sign.is_ascii_digit());
        runs.filter_map(|digits| digits.parse().ok()).collect()
    };
    let descends = |pair: &&[Chapter<'_>]| {
        let next = numbers(&pair[1]);
        !next.is_empty() && numbers(&pair[0]) > next
    };
    2 * chapters.windows(2).filter(descends).count() >= chapters.len()
}

/// Joins neighbouring chapters in the order given. Whether one starts a part depends only on it and
/// on those before it.
fn join<'c, 'a: 'c>(chapters: impl Iterator<Item = &'c Chapter<'a>>) -> Vec<Part<'a>> {
    let mut parts: Vec<Part<'_>> = Vec::new();
    let mut bytes = 0;
    for chapter in chapters {
        let stands_alone = chapter.bytes >= PART_BYTES && bytes >= MIN_PART_BYTES;
        match parts.last_mut() {
            Some(part) if bytes < PART_BYTES && !stands_alone => {
                part.sections.start = part.sections.start.min(chapter.sections.start);
                part.sections.end = part.sections.end.max(chapter.sections.end);
                part.headings.extend(chapter.heading);
                bytes += chapter.bytes;
            }
            _ => {
                parts.push(Part {
                    sections: chapter.sections.clone(),
                    headings: Vec::from_iter(chapter.heading),
                });
                bytes = chapter.bytes;
            }
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A document with one short passage under each heading.
    fn document(headings: impl Iterator<Item = String>) -> Document {
        let sections: String = headings
            .map(|heading| format!("{heading}\n\nThe ferry sails.\n\n"))
            .collect();
        Document::from_markdown("file", &format!("# Title\n\n{sections}"))
    }

    fn changelog(releases: usize) -> Document {
        let released = (1..=releases).rev().map(|minor| format!("## 1.{minor}"));
        document(["## Unreleased".to_owned()].into_iter().chain(released))
    }

    fn spans(document: &Document) -> Vec<String> {
        let span = |part: &Part<'_>| {
            let last = part.headings.last().unwrap();
            format!("{}-{last}", part.headings[0])
        };
        parts(document).iter().map(span).collect()
    }

    #[test]
    fn only_a_very_long_source_with_headings_is_split() {
        assert_eq!(parts(&changelog(MAX_PAGE_PASSAGES - 1)), []);
        let text = "The ferry sails across the wide grey sea.\n\n".repeat(2000);
        assert_eq!(parts(&Document::from_markdown("file", &text)), []);
    }

    #[test]
    fn a_new_release_leaves_every_part_as_it_is() {
        let mut before = spans(&changelog(125));
        assert_eq!(before, ["1.91-1.120", "1.61-1.90", "1.31-1.60", "1.1-1.30"]);
        for releases in 126..190 {
            let after = spans(&changelog(releases));
            assert!(after.ends_with(&before), "{releases}: {after:?}");
            before = after;
        }
        assert_eq!(before.len(), 6);
    }

    #[test]
    fn the_parts_follow_the_opening_without_a_gap() {
        let manual = document((0..130).map(|number| format!("## Step {number}")));
        assert_eq!(spans(&manual)[0], "Step 1-Step 30");
        for document in [manual, changelog(130)] {
            let parts = parts(&document);
            assert!(parts[0].sections.start > 0);
            for pair in parts.windows(2) {
                assert_eq!(pair[0].sections.end, pair[1].sections.start);
            }
            assert_eq!(parts.last().unwrap().sections.end, document.sections.len());
        }
    }

    #[test]
    fn the_first_section_stays_with_a_note_above_it() {
        let steps = (0..130).map(|number| format!("## Step {number}"));
        let manual = document(["Withdrawn.".to_owned()].into_iter().chain(steps));
        assert_eq!(spans(&manual)[0], "Step 1-Step 30");
    }

    #[test]
    fn a_chapter_that_is_too_long_is_split_at_its_own_headings() {
        let entries = (1..=130).map(|number| format!("### Call {number}"));
        let opening = ["## Usage", "## Reference"].map(String::from);
        let spans = spans(&document(opening.into_iter().chain(entries)));
        assert_eq!(spans[..2], ["Reference-Call 29", "Call 30-Call 59"]);
    }
}
