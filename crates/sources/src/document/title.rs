//! Which heading, if any, titles a document.

use evidence::{Block, length_in_words, words};

use super::MAX_HEADING_BYTES;
use crate::{
    names::{bare_stem, without_serial},
    slug::slug,
    vocabulary,
};

/// Badges, bylines and breadcrumbs may stand above a title; a paragraph of this length may not.
const MAX_PREAMBLE_WORDS: usize = 25;

/// Removes the heading that titles the document, and returns its text.
pub(super) fn take(blocks: &mut Vec<Block>, stem: &str, stated: Option<&str>) -> Option<String> {
    let position = blocks.iter().position(|block| block.heading().is_some())?;
    let (level, text) = blocks[position].heading()?;
    let text = text.plain();
    let names = |other: &str| slug(without_serial(text)) == slug(other);
    let spans_document = || {
        titles_all(
            &blocks[..position],
            level,
            text,
            &blocks[position + 1..],
            stem,
        )
    };
    let is_title = match stated {
        Some(stated) => names(without_serial(stated)) || level <= 1 && spans_document(),
        None => names(bare_stem(stem)) || spans_document(),
    };
    let title = (is_title && !text.is_empty() && text.len() <= MAX_HEADING_BYTES)
        .then(|| text.to_owned())?;
    blocks.remove(position);
    Some(title)
}

fn titles_all(before: &[Block], level: u8, text: &str, after: &[Block], stem: &str) -> bool {
    if vocabulary::is_section_heading(text) {
        return false;
    }
    let headings = after.iter().filter_map(Block::heading);
    let peers: Vec<_> = headings
        .filter(|(other, _)| *other <= level)
        .map(|(_, peer)| peer.plain())
        .collect();
    if peers.is_empty() {
        let is_preamble = |block: &Block| length_in_words(&block.plain()) < MAX_PREAMBLE_WORDS;
        return level <= 1 || before.iter().all(is_preamble);
    }
    // Among equals, a heading is a title only at the very top, and if the others read as its
    // sections or the file is named after it.
    let is_numbered = |heading: &str| heading.starts_with(|c: char| c.is_ascii_digit());
    let sections = peers
        .iter()
        .filter(|peer| vocabulary::is_generic(peer) || (is_numbered(peer) && !is_numbered(text)));
    let has_no_text = after
        .first()
        .and_then(Block::heading)
        .is_some_and(|(next, _)| next <= level);
    let echoes_stem = words(stem).any(|part| {
        part.text.len() > 3 && words(text).any(|word| word.text.eq_ignore_ascii_case(part.text))
    });
    before.is_empty()
        && !vocabulary::is_generic(text)
        && (has_no_text || echoes_stem || sections.count() * 2 >= peers.len())
}

#[cfg(test)]
mod tests {
    use crate::document::Document;

    fn title(markdown: &str) -> Option<String> {
        Document::from_markdown("file", markdown).title
    }

    #[test]
    fn a_heading_over_everything_is_the_title_at_any_level() {
        assert_eq!(
            title("## Vektoren\n\nText.\n\n### Lesen\n\nText.\n\n## Zusammenfassung\n\nText.")
                .unwrap(),
            "Vektoren"
        );
        assert_eq!(
            title("# Tool\n\nText.\n\n# Installation\n\nText.\n\n# Plugins\n\nText.").unwrap(),
            "Tool"
        );
        assert_eq!(
            title("---\ntitle: Stated\n---\n# Heading\n\nText.").unwrap(),
            "Stated"
        );
    }

    #[test]
    fn a_heading_over_one_section_is_not() {
        assert_eq!(title("## Summary\n\nText."), None);
        assert_eq!(title("## Apples\n\nText.\n\n## Pears\n\nText."), None);
        assert_eq!(
            title("- Date: 2020\n\n## Later withdrawn\n\nText.\n\n## Summary\n\nText."),
            None
        );
    }
}
