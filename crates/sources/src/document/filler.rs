//! Removes the only text that a document loses: tables of contents and empty sections.

use evidence::{Block, ends_sentence};

use super::parts::Part;
use crate::{
    format::LABEL_SEPARATOR,
    vocabulary::{
        self,
        lists::{CONTENTS_HEADINGS, NOTHING_QUALIFIERS, NOTHING_WORDS},
    },
};

/// This many bare links in a row are a table of contents. Fewer are a pointer worth quoting.
const MIN_CONTENTS_LINKS: usize = 3;

/// A text of this length says something, whatever its words are.
const MIN_MEANINGFUL_BYTES: usize = 60;

/// Removes the filler from a part, and returns the targets of the lists of links that it removed.
pub(super) fn remove(part: &mut Part) -> Vec<String> {
    if let Some(heading) = part.headings.last()
        && vocabulary::is_one_of(heading.plain(), &CONTENTS_HEADINGS)
    {
        part.blocks.retain(|block| !is_contents_entry(block));
    }
    let targets = remove_link_lists(&mut part.blocks);
    if !part.headings.is_empty()
        && let [only] = part.blocks.as_slice()
        && !has_telling_label(only)
        && says_nothing(only)
    {
        part.blocks.clear();
    }
    targets
}

/// Removes each run of blocks that is a table of contents made of links, and returns their targets.
fn remove_link_lists(blocks: &mut Vec<Block>) -> Vec<String> {
    let link_counts: Vec<usize> = blocks.iter().map(count_bare_links).collect();
    let mut unsorted = std::mem::take(blocks).into_iter();
    let mut targets = Vec::new();
    for counts in link_counts.chunk_by(|a, b| (*a > 0) == (*b > 0)) {
        let run = unsorted.by_ref().take(counts.len());
        if counts.iter().sum::<usize>() < MIN_CONTENTS_LINKS {
            blocks.extend(run);
            continue;
        }
        for block in run {
            if let Some(text) = block.prose() {
                targets.extend(text.links().map(|(_, target)| target.to_owned()));
            }
        }
    }
    targets
}

/// Whether a block under a heading such as "Contents" is an entry. Either all its lines end in a
/// page number, or it is no sentence and has a link or a section number.
fn is_contents_entry(block: &Block) -> bool {
    let plain = block.plain();
    if plain.lines().all(ends_in_page_number) {
        return true;
    }
    let is_linked = block
        .prose()
        .is_some_and(|text| text.links().next().is_some());
    let is_numbered = plain.starts_with(|c: char| c.is_ascii_digit());
    !ends_sentence(&plain) && (is_linked || is_numbered)
}

fn ends_in_page_number(line: &str) -> bool {
    line.trim_end_matches([' ', '|'])
        .ends_with(|c: char| c.is_ascii_digit())
}

/// How many links to the project's own files or headings a block has. It is 0 if the block also
/// has other words, in its text or in its label, or a link to the web.
fn count_bare_links(block: &Block) -> usize {
    let Some(text) = block.prose() else {
        return 0;
    };
    if has_telling_label(block) {
        return 0;
    }
    let mut count = 0;
    let mut position = 0;
    for (link, target) in text.links() {
        if project::link::is_url(target) || has_letters(&text.plain()[position..link.start]) {
            return 0;
        }
        count += 1;
        position = link.end;
    }
    if has_letters(&text.plain()[position..]) {
        0
    } else {
        count
    }
}

/// Whether a block has a label that says something about it, such as "Deprecated". A label such as
/// "Contents" does not.
fn has_telling_label(block: &Block) -> bool {
    let Some(label) = &block.label else {
        return false;
    };
    let mut titles = label.plain().split(LABEL_SEPARATOR);
    !titles.any(|title| vocabulary::is_one_of(title, &CONTENTS_HEADINGS))
}

fn has_letters(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// Whether a block is only a placeholder, such as "None so far." or a dash.
fn says_nothing(block: &Block) -> bool {
    let Some(text) = block.prose() else {
        return false;
    };
    let text = text.plain();
    if text.len() >= MIN_MEANINGFUL_BYTES {
        return false;
    }
    if !text.contains(char::is_alphanumeric) {
        return true;
    }
    let normal = vocabulary::normalize(text);
    let nothing: &[&str] = &NOTHING_WORDS;
    let qualifiers: &[&str] = &NOTHING_QUALIFIERS;
    normal.split(' ').any(|word| nothing.contains(&word))
        && normal
            .split(' ')
            .all(|word| nothing.contains(&word) || qualifiers.contains(&word))
}

#[cfg(test)]
mod tests {
    use crate::document::Document;

    #[test]
    fn contents_and_empty_sections_go_and_all_else_stays() {
        let markdown = "# T\n\n1. [A](#a)\n2. [B](#b)\n3. [C](c.md)\n\n## A\n\nNone so far.\n\n\
            ## B\n\nNone of these work.\n\n\
            - [x](https://a.example)\n- [y](https://b.example)\n\
            - [z](https://c.example)\n";
        assert_eq!(
            Document::from_markdown("file", markdown).text(),
            "None of these work.\nx\ny\nz"
        );
    }

    #[test]
    fn a_label_keeps_its_links_and_its_placeholder_unless_it_names_the_contents() {
        let text_of_box = |title: &str, content: &str| {
            let markdown = format!(
                "# T\n\n## A\n\n<details>\n<summary>{title}</summary>\n\n{content}\n\n</details>\n"
            );
            Document::from_markdown("file", &markdown).text()
        };
        let links = "- [A](a.md)\n- [B](b.md)\n- [C](c.md)";
        assert_eq!(text_of_box("Withdrawn", links), "Withdrawn:\nA\nB\nC");
        assert_eq!(text_of_box("Table of Contents", links), "");
        assert_eq!(text_of_box("Fees", "None."), "Fees:\nNone.");
    }
}
