//! Decides whether a document's first heading is its title or only that of a section.

use evidence::{Block, ends_sentence, length_in_words, words};

use super::parts::MAX_HEADING_BYTES;
use crate::{
    names::{bare_stem, without_serial},
    slug::slug,
    vocabulary,
};

/// Badges, bylines and breadcrumbs may stand above a title. A paragraph of this length may not.
const MAX_PREAMBLE_WORDS: usize = 25;

/// Shorter words, such as "the", occur in both a file's name and a heading by chance.
const MIN_SHARED_WORD_BYTES: usize = 4;

/// Headings of this level or further out are the ones that people use for titles.
const TOP_LEVEL: u8 = 1;

/// A document's first heading, with the blocks around it.
struct FirstHeading<'a> {
    level: u8,
    text: &'a str,
    before: &'a [Block],
    after: &'a [Block],
}

/// Removes the heading that titles the document, and returns its text. `stem` is the file's name
/// without its extension, and `stated` is the title in the frontmatter.
pub(super) fn take(blocks: &mut Vec<Block>, stem: &str, stated: Option<&str>) -> Option<String> {
    let position = blocks.iter().position(|block| block.heading().is_some())?;
    let (level, text) = blocks[position].heading()?;
    let heading = FirstHeading {
        level,
        text: text.plain(),
        before: &blocks[..position],
        after: &blocks[position + 1..],
    };
    if heading.text.is_empty() || heading.text.len() > MAX_HEADING_BYTES {
        return None;
    }
    let is_title = match stated {
        Some(stated) => {
            heading.spells(without_serial(stated))
                || (level <= TOP_LEVEL && heading.covers_document(stem))
        }
        None => heading.spells(bare_stem(stem)) || heading.covers_document(stem),
    };
    if !is_title {
        return None;
    }
    let title = heading.text.to_owned();
    blocks.remove(position);
    Some(title)
}

impl FirstHeading<'_> {
    /// Whether the heading is `name`, apart from a serial number, case and punctuation.
    fn spells(&self, name: &str) -> bool {
        slug(without_serial(self.text)) == slug(name)
    }

    /// Whether the heading stands for the whole document.
    fn covers_document(&self, stem: &str) -> bool {
        if vocabulary::is_section_heading(self.text) {
            return false;
        }
        // A peer is a later heading that ends this one's section.
        let peers: Vec<_> = self
            .after
            .iter()
            .filter_map(Block::heading)
            .filter(|(level, _)| *level <= self.level)
            .map(|(_, peer)| peer.plain())
            .collect();
        if peers.is_empty() {
            return self.level <= TOP_LEVEL || self.before.iter().all(is_preamble);
        }
        // Some authors give the title and the sections one level. Then the title must stand at the
        // very top, name a subject, and differ from its peers in some way.
        self.before.is_empty()
            && !vocabulary::is_generic(self.text)
            && (self.has_no_text() || self.shares_word_with(stem) || self.has_sections_in(&peers))
    }

    /// Whether a peer follows at once, so that the heading would title an empty section.
    fn has_no_text(&self) -> bool {
        let next_heading = self.after.first().and_then(Block::heading);
        next_heading.is_some_and(|(level, _)| level <= self.level)
    }

    fn shares_word_with(&self, stem: &str) -> bool {
        words(stem)
            .filter(|part| part.text.len() >= MIN_SHARED_WORD_BYTES)
            .any(|part| words(self.text).any(|word| word.text.eq_ignore_ascii_case(part.text)))
    }

    /// Whether at least half of `peers` read as sections: they are generic, or they are numbered
    /// while this heading is not.
    fn has_sections_in(&self, peers: &[&str]) -> bool {
        let sections = peers.iter().filter(|peer| {
            vocabulary::is_generic(peer) || (is_numbered(peer) && !is_numbered(self.text))
        });
        sections.count() * 2 >= peers.len()
    }
}

/// Whether a block can stand above a title. A sentence, a listing or a table opens the text itself.
fn is_preamble(block: &Block) -> bool {
    block.prose().is_some_and(|text| {
        length_in_words(text.plain()) < MAX_PREAMBLE_WORDS && !ends_sentence(text.plain())
    })
}

fn is_numbered(heading: &str) -> bool {
    heading.starts_with(|c: char| c.is_ascii_digit())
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
    fn a_header_field_names_the_document() {
        let document = Document::from_markdown(
            "pep-0333",
            "PEP: 333\nTitle: Web gateways\nStatus: Final\n\n## Preface\n\nText.",
        );
        assert_eq!(document.title.as_deref(), Some("Web gateways"));
        assert_eq!(document.facts_line(), "Status: Final");
        assert!(document.facts.iter().all(|fact| fact.key != "Title"));
        assert_eq!(
            title("Title: Ferries\n\nThey sail daily.").unwrap(),
            "Ferries"
        );
        assert_eq!(
            title("# Staff\n\nTitle: Captain\n\nShe steers.").unwrap(),
            "Staff"
        );
    }

    #[test]
    fn a_lone_lower_heading_is_a_title_only_above_the_text() {
        assert_eq!(title("It shows each boat.\n\n## Settings\n\nText."), None);
        assert_eq!(
            title("Home › Boats\n\n## Cards view\n\nText.").unwrap(),
            "Cards view"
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
