//! The only text that is dropped: tables of contents and empty sections.

use evidence::{Block, ends_sentence};

use super::Part;
use crate::vocabulary;

const CONTENTS_HEADINGS: &[&str] = &[
    "contents",
    "table of contents",
    "list of figures",
    "list of tables",
    "toc",
    "inhalt",
    "inhaltsverzeichnis",
    "sommaire",
    "目次",
    "目录",
];

/// An empty section has one of the first words, and otherwise only the second: "None so far."
const NOTHING: &[&str] = &[
    "none",
    "nothing",
    "n",
    "na",
    "tbc",
    "tbd",
    "todo",
    "keine",
    "keiner",
    "entfällt",
];
const QUALIFIERS: &[&str] = &[
    "a",
    "are",
    "at",
    "bekannt",
    "bisher",
    "currently",
    "far",
    "for",
    "known",
    "moment",
    "now",
    "particularly",
    "present",
    "really",
    "right",
    "so",
    "the",
    "there",
    "this",
    "time",
    "yet",
];

const MIN_CONTENTS_LINKS: usize = 3;

/// Removes the filler from a part, and returns the targets of the links that went with it.
pub(super) fn remove(part: &mut Part) -> Vec<String> {
    let is_contents = part
        .headings
        .last()
        .is_some_and(|heading| vocabulary::is_one_of(heading.plain(), CONTENTS_HEADINGS));
    if is_contents {
        part.blocks.retain(|block| !is_contents_entry(block));
    }
    let is_link: Vec<_> = part
        .blocks
        .iter()
        .map(|block| own_links(block).is_some())
        .collect();
    let mut keep = Vec::new();
    for run in is_link.chunk_by(|a, b| a == b) {
        let links: usize = part.blocks[keep.len()..][..run.len()]
            .iter()
            .filter_map(own_links)
            .sum();
        keep.extend(run.iter().map(|_| links < MIN_CONTENTS_LINKS));
    }
    let mut keep = keep.into_iter();
    let (blocks, dropped): (Vec<_>, Vec<_>) = part
        .blocks
        .drain(..)
        .partition(|_| keep.next() == Some(true));
    part.blocks = blocks;
    if matches!(&part.blocks[..], [only] if !part.headings.is_empty() && says_nothing(only)) {
        part.blocks.clear();
    }
    dropped
        .iter()
        .filter_map(Block::prose)
        .flat_map(|text| text.links())
        .map(|(_, target)| target.to_owned())
        .collect()
}

/// Under "Contents", a line that ends in a page number, starts with a section number, or is a bare link.
fn is_contents_entry(block: &Block) -> bool {
    let plain = block.plain();
    let is_entry = |line: &str| {
        line.trim_end_matches([' ', '|'])
            .ends_with(|c: char| c.is_ascii_digit())
    };
    let is_linked = block
        .prose()
        .is_some_and(|text| text.links().next().is_some());
    plain.lines().all(is_entry)
        || !ends_sentence(&plain) && (is_linked || plain.starts_with(|c: char| c.is_ascii_digit()))
}

/// How many links to the project's own files or headings a block has, if it has no other words.
fn own_links(block: &Block) -> Option<usize> {
    let text = block.prose()?;
    let (mut count, mut position) = (0, 0);
    for (range, target) in text.links() {
        if project::link::is_url(target)
            || text.plain()[position..range.start].contains(char::is_alphabetic)
        {
            return None;
        }
        (count, position) = (count + 1, range.end);
    }
    (count > 0 && !text.plain()[position..].contains(char::is_alphabetic)).then_some(count)
}

fn says_nothing(block: &Block) -> bool {
    let Some(text) = block
        .prose()
        .map(|text| text.plain())
        .filter(|text| text.len() < 60)
    else {
        return false;
    };
    let normal = vocabulary::normalize(text);
    let is_blank = !text.contains(char::is_alphanumeric);
    is_blank
        || normal.split(' ').any(|word| NOTHING.contains(&word))
            && normal
                .split(' ')
                .all(|word| NOTHING.contains(&word) || QUALIFIERS.contains(&word))
}

#[cfg(test)]
mod tests {
    use crate::document::Document;

    #[test]
    fn contents_and_empty_sections_go_and_all_else_stays() {
        let markdown = "# T\n\n1. [A](#a)\n2. [B](#b)\n3. [C](c.md)\n\n## A\n\nNone so far.\n\n## B\n\nNone of these work.\n\n\
                        - [x](https://a.example)\n- [y](https://b.example)\n- [z](https://c.example)\n";
        assert_eq!(
            Document::from_markdown("file", markdown).text(),
            "None of these work.\nx\ny\nz"
        );
    }
}
