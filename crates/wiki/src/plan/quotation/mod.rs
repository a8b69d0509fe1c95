//! Chooses what a page quotes from a passage: a sentence that stands on its own, or a short list.
//!
//! An exhibit is a listing or a table. It is never quoted, but carried over or linked.

mod flaws;

use std::sync::Arc;

use evidence::{Block, Content, Passage, Text, ends_sentence, introduces, sentences};
use sources::{document::Document, vocabulary};

use self::flaws::Sequel;

/// A quoted list is cut after this many items, or once it has more than [`MAX_LIST_BYTES`].
const MAX_ITEMS: usize = 12;

const MAX_LIST_BYTES: usize = 700;
/// A longer sentence is cut to half of this.
const MAX_SENTENCE_BYTES: usize = 700;
const MAX_DESCRIPTION_CHARS: usize = 300;

/// An exhibit within both of these limits is shown on the page, and a larger one is linked.
const MAX_EXHIBIT_LINES: usize = 15;
const MAX_EXHIBIT_BYTES: usize = 3000;

/// Flaws for a list that is quoted alone. A sound sentence is better.
const FOR_BARE_LIST: u32 = 1;
/// Further flaws if that leaves out the sentence which introduces the list.
const FOR_OMITTED_LEAD_IN: u32 = 3;
/// Flaws for a sentence within a list or after an exhibit, which is usually a detail.
const FOR_DETAIL: u32 = 1;
/// Flaws for a description that is not the document's first sentence. An opening "This is …" speaks
/// of the document, so it is forgiven more.
const FOR_LATER_DESCRIPTION: u32 = 5;

/// A summary is looked for in this many sections, and a description in this many passages.
const OPENING_LENGTH: usize = 3;
const MAX_DESCRIPTION_CANDIDATES: usize = 30;

/// A description that ends in one of these was cut before its examples.
const EXAMPLE_OPENERS: [&str; 2] = ["i.e.", "e.g."];

/// Headings of a section that describes its whole document.
const SUMMARY_HEADINGS: &[&str] = &[
    "abstract",
    "executive summary",
    "summary",
    "tl dr",
    "kurzfassung",
];

/// The first sentence of a list's item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub(crate) depth: u8,
    pub(crate) number: Option<u32>,
    pub(crate) text: Excerpt,
}

/// A sentence or, if it is very long, its start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub(crate) text: Text,
    pub(crate) is_cut: bool,
}

impl Excerpt {
    fn of(sentence: Text) -> Self {
        let plain = sentence.plain();
        if plain.len() <= MAX_SENTENCE_BYTES {
            return Self {
                text: sentence,
                is_cut: false,
            };
        }
        let limit = plain.floor_char_boundary(MAX_SENTENCE_BYTES / 2);
        Self {
            text: sentence.slice(0..plain[..limit].rfind(' ').unwrap_or(limit)),
            is_cut: true,
        }
    }
}

/// A sentence, a list, or a sentence with the list that it introduces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Quotation {
    /// The title of the box or entry that it stands in.
    pub(crate) label: Option<Arc<Text>>,
    pub(crate) sentence: Option<Excerpt>,
    pub(crate) items: Vec<Item>,
    /// How badly it stands on its own. Up to [`Quotation::SOUND`] a reader needs nothing else.
    pub(crate) flaws: u32,
}

impl Quotation {
    /// The most flaws that a quotation can have and still be understood alone.
    pub(crate) const SOUND: u32 = 2;

    /// The earliest of the passage's soundest quotations. A passage without prose has none.
    pub(crate) fn choose(passage: &Passage) -> Option<Self> {
        let mut candidates = Self::candidates(passage);
        let first = candidates.next()?;
        if first.flaws <= Self::SOUND {
            return Some(first);
        }
        // Later sentences are details, so they must be clearly sounder than the first.
        let later = candidates.min_by_key(|candidate| candidate.flaws);
        Some(
            later
                .filter(|later| later.flaws + Self::SOUND < first.flaws)
                .unwrap_or(first),
        )
    }

    /// Every way to quote the passage, in order.
    pub(crate) fn candidates(passage: &Passage) -> impl Iterator<Item = Self> {
        let first_exhibit = passage.blocks.iter().position(Block::is_exhibit);
        (0..passage.blocks.len())
            .flat_map(move |index| Self::from_block(&passage.blocks, index, first_exhibit))
    }

    /// The quotations that start in the block at `index`.
    fn from_block(
        blocks: &[Block],
        index: usize,
        first_exhibit: Option<usize>,
    ) -> impl Iterator<Item = Self> {
        // On the page a claim comes first, so only the first exhibit stands right below it.
        let precedes_shown_exhibit =
            first_exhibit == Some(index + 1) && is_short_exhibit(&blocks[index + 1]);
        let is_detail =
            blocks[index].is_item() || first_exhibit.is_some_and(|exhibit| exhibit < index);
        let of_sentences = blocks[index].prose().into_iter().flat_map(move |text| {
            sentences(text).into_iter().map(move |range| {
                let is_last = range.end == text.plain().len();
                let sentence = text.slice(range);
                let items = if is_last && !ends_sentence(sentence.plain()) {
                    list_below(blocks, index)
                } else {
                    Vec::new()
                };
                let sequel = if !items.is_empty() {
                    Sequel::List
                } else if is_last && precedes_shown_exhibit {
                    Sequel::Exhibit
                } else {
                    Sequel::Nothing
                };
                let mut flaws = flaws::of(&sentence, sequel);
                if is_detail {
                    flaws += FOR_DETAIL;
                }
                Self {
                    label: blocks[index].label.clone(),
                    sentence: Some(Excerpt::of(sentence)),
                    items,
                    flaws,
                }
            })
        });
        Self::bare_list(blocks, index)
            .into_iter()
            .chain(of_sentences)
    }

    /// The list that starts at `index`, if one with several items does.
    fn bare_list(blocks: &[Block], index: usize) -> Option<Self> {
        let before = blocks[..index].last();
        if !blocks[index].is_item() || before.is_some_and(Block::is_item) {
            return None;
        }
        let items = list_at(&blocks[index..]);
        if items.len() < 2 {
            return None;
        }
        let mut flaws = FOR_BARE_LIST;
        if before.is_some_and(|before| introduces(&before.plain())) {
            flaws += FOR_OMITTED_LEAD_IN;
        }
        Some(Self {
            label: blocks[index].label.clone(),
            sentence: None,
            items,
            flaws,
        })
    }

    /// The sentence that the quotation ends in, unless it ends in a list.
    pub(crate) fn last_sentence(&self) -> Option<&Excerpt> {
        self.sentence.as_ref().filter(|_| self.items.is_empty())
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        self.sentence
            .iter()
            .chain(self.items.iter().map(|item| &item.text))
            .map(|excerpt| &excerpt.text)
    }

    /// The quotation as one plain line of bounded length.
    pub(crate) fn as_description(&self) -> String {
        let mut line = match &self.label {
            Some(label) => format!("{}:", label.with_strikes()),
            None => String::new(),
        };
        for text in self.texts() {
            if !line.is_empty() {
                line.push_str(if line.ends_with(char::is_alphanumeric) {
                    "; "
                } else {
                    " "
                });
            }
            line.push_str(&text.with_strikes());
            if ends_sentence(text.plain()) {
                break;
            }
        }
        match line.char_indices().nth(MAX_DESCRIPTION_CHARS) {
            Some((limit, _)) => format!("{} …", &line[..line[..limit].rfind(' ').unwrap_or(limit)]),
            None if introduces(&line)
                || EXAMPLE_OPENERS.iter().any(|word| line.ends_with(word)) =>
            {
                format!("{} …", line.trim_end_matches([':', '：']))
            }
            None if self.items.len() > 1 && !ends_sentence(&line) => line + ".",
            None => line,
        }
    }
}

/// The list that the block at `index` introduces. An item introduces only those nested in it.
fn list_below(blocks: &[Block], index: usize) -> Vec<Item> {
    let mut items = list_at(&blocks[index + 1..]);
    if let Content::Item { depth, .. } = blocks[index].content {
        let nested = items.iter().take_while(|item| item.depth > depth).count();
        items.truncate(nested);
    }
    items
}

/// The first sentence of each item of the list that `blocks` starts with.
fn list_at(blocks: &[Block]) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    let mut bytes = 0;
    for (index, block) in blocks.iter().enumerate() {
        let Content::Item {
            depth,
            number,
            text,
        } = &block.content
        else {
            break;
        };
        if items.len() == MAX_ITEMS || bytes > MAX_LIST_BYTES {
            if let Some(last) = items.last_mut() {
                last.text.is_cut = true;
            }
            break;
        }
        // An item that leads to an exhibit makes no sense without it.
        if blocks.get(index + 1).is_some_and(Block::is_exhibit) {
            break;
        }
        let Some(first) = sentences(text).into_iter().next() else {
            break;
        };
        bytes += first.len();
        items.push(Item {
            depth: *depth,
            number: *number,
            text: Excerpt::of(text.slice(first)),
        });
    }
    items
}

/// Whether a block is code or a table small enough to carry over.
pub(crate) fn is_short_exhibit(block: &Block) -> bool {
    if !block.is_exhibit() {
        return false;
    }
    let plain = block.plain();
    plain.len() <= MAX_EXHIBIT_BYTES && plain.lines().count() <= MAX_EXHIBIT_LINES
}

/// The sentence that leads up to the code or table after `before`. A label between them is passed
/// over.
pub(crate) fn lead_in(before: &[Block]) -> Option<Excerpt> {
    let mut last_sentences = before
        .iter()
        .rev()
        .map_while(Block::prose)
        .filter_map(|text| Some(text.slice(sentences(text).pop()?)));
    let nearest = last_sentences.next()?;
    if flaws::is_label(nearest.plain())
        && let Some(earlier) = last_sentences.next()
    {
        return Some(Excerpt::of(earlier));
    }
    Some(Excerpt::of(nearest))
}

/// One sentence from the document that says what it is about.
pub(crate) fn describe(document: &Document) -> Option<String> {
    if let Some(stated) = &document.description {
        let sentence = Some(Excerpt {
            text: Text::from_plain(stated),
            is_cut: false,
        });
        return Some(
            Quotation {
                label: None,
                sentence,
                items: Vec::new(),
                flaws: 0,
            }
            .as_description(),
        );
    }
    let is_summary = |headings: &[Text]| {
        headings
            .last()
            .is_some_and(|heading| vocabulary::is_one_of(heading.plain(), SUMMARY_HEADINGS))
    };
    let start = document
        .sections
        .iter()
        .take(OPENING_LENGTH)
        .position(|section| is_summary(&section.headings))
        .unwrap_or(0);
    let opening = document.sections[start..]
        .iter()
        .flat_map(|section| &section.passages)
        .take(OPENING_LENGTH);
    let repeats_fact = |quotation: &Quotation| {
        quotation.texts().any(|text| {
            document
                .facts
                .iter()
                .any(|fact| fact.value.plain() == text.plain())
        })
    };
    let candidates = opening
        .flat_map(Quotation::candidates)
        .filter(|quotation| !repeats_fact(quotation))
        .take(MAX_DESCRIPTION_CANDIDATES);

    let best = candidates.enumerate().min_by_key(|(position, quotation)| {
        let mut flaws = quotation.flaws;
        if *position > 0 {
            flaws += FOR_LATER_DESCRIPTION;
        }
        // A note or an entry speaks of a detail, even where it comes first.
        if quotation.label.is_some() {
            flaws += 2 * FOR_LATER_DESCRIPTION;
        }
        flaws
    });
    best.map(|(_, quotation)| quotation.as_description())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(markdown: &str) -> Vec<String> {
        let document = Document::from_markdown("file", markdown);
        let quotation = Quotation::choose(document.passages().next().unwrap().1);
        quotation
            .iter()
            .flat_map(Quotation::texts)
            .map(|text| text.plain().to_owned())
            .collect()
    }

    #[test]
    fn the_first_sentence_that_stands_alone_is_quoted() {
        let good = "Vectors keep their values side by side.";
        for opening in [
            "",
            "However, that is not all of it. ",
            "Listing 3: A vector of numbers\n\n",
            "Why is that so very useful? ",
        ] {
            assert_eq!(
                quoted(&format!("{opening}{good} More follows in the next part.")),
                [good]
            );
        }
        assert_eq!(
            quoted("This RFC removes the keyword. It is unused there."),
            ["This RFC removes the keyword."]
        );
    }

    #[test]
    fn a_list_comes_with_its_lead_in() {
        assert_eq!(
            quoted("We will use:\n\n- one VPC. It is cheap.\n- three subnets\n"),
            ["We will use:", "one VPC.", "three subnets"]
        );
    }

    #[test]
    fn code_alone_has_no_quotation() {
        assert!(quoted("```\nls\n```").is_empty());
    }

    #[test]
    fn the_summary_describes_a_document() {
        let markdown = "- Start Date: 2014\n\n## Note\n\nAn editor was here before us.\n\n\
                        ## Summary\n\nAdd these:\n\n- maps\n- sets\n";
        assert_eq!(
            describe(&Document::from_markdown("file", markdown)).unwrap(),
            "Add these: maps; sets."
        );
    }
}
