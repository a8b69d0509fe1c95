//! What a digest quotes from a passage: a sentence that stands on its own, or a short list.

mod flaws;

use evidence::{Block, Content, Passage, Text, ends_sentence, introduces, sentences};

use sources::{document::Document, vocabulary};

const MAX_ITEMS: usize = 12;
const MAX_LIST_BYTES: usize = 700;
const MAX_SENTENCE_BYTES: usize = 700;
const MAX_DESCRIPTION_CHARS: usize = 300;

const SUMMARY_HEADINGS: &[&str] = &[
    "abstract",
    "executive summary",
    "summary",
    "tl dr",
    "kurzfassung",
];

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Quotation {
    pub(crate) sentence: Option<Excerpt>,
    pub(crate) items: Vec<Item>,
    /// How badly it stands on its own. Up to [`Quotation::SOUND`] a reader needs nothing else.
    pub(crate) flaws: u32,
}

impl Quotation {
    pub(crate) const SOUND: u32 = 2;

    /// The earliest of the passage's soundest quotations. Code alone has none.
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

    fn from_block(
        blocks: &[Block],
        index: usize,
        first_exhibit: Option<usize>,
    ) -> impl Iterator<Item = Self> {
        let (block, before) = (&blocks[index], blocks[..index].last());
        let opens_list = block.is_item() && !before.is_some_and(Block::is_item);
        let list = opens_list
            .then(|| list_at(&blocks[index..]))
            .filter(|items| items.len() > 1);
        let lacks_lead_in = before.is_some_and(|before| introduces(&before.plain()));
        let list = list.map(|items| Self {
            sentence: None,
            items,
            flaws: 1 + 3 * u32::from(lacks_lead_in),
        });

        // On the page a claim comes first, so only the first exhibit stands right below it.
        let next_is_shown =
            first_exhibit == Some(index + 1) && is_short_exhibit(&blocks[index + 1]);
        let is_detail = block.is_item() || first_exhibit.is_some_and(|exhibit| exhibit < index);
        let in_sentences = block.prose().into_iter().flat_map(move |text| {
            sentences(text).into_iter().map(move |range| {
                let is_last = range.end == text.plain().len();
                let sentence = text.slice(range);
                let opens_list = is_last && !ends_sentence(sentence.plain());
                let mut items = if opens_list {
                    list_at(&blocks[index + 1..])
                } else {
                    Vec::new()
                };
                if let Content::Item { depth, .. } = block.content {
                    items.truncate(items.iter().take_while(|item| item.depth > depth).count());
                }
                let flaws = flaws::of(&sentence, !items.is_empty(), is_last && next_is_shown)
                    + u32::from(is_detail);
                Self {
                    sentence: Some(Excerpt::of(sentence)),
                    items,
                    flaws,
                }
            })
        });
        list.into_iter().chain(in_sentences)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        self.sentence
            .iter()
            .chain(self.items.iter().map(|item| &item.text))
            .map(|excerpt| &excerpt.text)
    }

    /// The quotation as one plain line of bounded length.
    pub(crate) fn as_description(&self) -> String {
        let mut line = String::new();
        for text in self.texts().map(Text::plain) {
            if !line.is_empty() {
                line.push_str(if line.ends_with(char::is_alphanumeric) {
                    "; "
                } else {
                    " "
                });
            }
            line.push_str(text);
            if ends_sentence(text) {
                break;
            }
        }
        match line.char_indices().nth(MAX_DESCRIPTION_CHARS) {
            Some((limit, _)) => format!("{} …", &line[..line[..limit].rfind(' ').unwrap_or(limit)]),
            None if introduces(&line) || line.ends_with("i.e.") || line.ends_with("e.g.") => {
                format!("{} …", line.trim_end_matches([':', '：']))
            }
            None if self.items.len() > 1 && !ends_sentence(&line) => line + ".",
            None => line,
        }
    }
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
            items
                .last_mut()
                .into_iter()
                .for_each(|last| last.text.is_cut = true);
            break;
        }
        let leads_to_exhibit = blocks.get(index + 1).is_some_and(Block::is_exhibit);
        let Some(first) = sentences(text)
            .into_iter()
            .next()
            .filter(|_| !leads_to_exhibit)
        else {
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

const MAX_EXHIBIT_LINES: usize = 15;
const MAX_EXHIBIT_BYTES: usize = 3000;

/// Whether a block is code or a table small enough to carry over.
pub(crate) fn is_short_exhibit(block: &Block) -> bool {
    block.is_exhibit() && {
        let plain = block.plain();
        plain.len() <= MAX_EXHIBIT_BYTES && plain.lines().count() <= MAX_EXHIBIT_LINES
    }
}

/// The sentence that leads up to the code or table after `before`. A label between them is passed over.
pub(crate) fn lead_in(before: &[Block]) -> Option<Excerpt> {
    let mut last_sentences = before
        .iter()
        .rev()
        .map_while(Block::prose)
        .filter_map(|text| Some(text.slice(sentences(text).pop()?)));
    let nearest = last_sentences.next()?;
    let earlier = last_sentences
        .next()
        .filter(|_| flaws::is_label(nearest.plain()));
    Some(Excerpt::of(earlier.unwrap_or(nearest)))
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
        .take(3)
        .position(|section| is_summary(&section.headings))
        .unwrap_or(0);
    let opening = document.sections[start..]
        .iter()
        .flat_map(|section| &section.passages)
        .take(3);
    let is_note = |quotation: &Quotation| {
        quotation.texts().any(|text| {
            document
                .facts
                .iter()
                .any(|fact| fact.value.plain() == text.plain())
        })
    };
    let candidates = opening
        .flat_map(Quotation::candidates)
        .filter(|quotation| !is_note(quotation))
        .take(30);
    // An opening "This is …" speaks of the document, so the first sentence is forgiven more.
    let best = candidates
        .enumerate()
        .min_by_key(|(position, quotation)| quotation.flaws + if *position == 0 { 0 } else { 5 });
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
        let markdown = "- Start Date: 2014\n\n## Note\n\nAn editor was here before us.\n\n## Summary\n\nAdd these:\n\n- maps\n- sets\n";
        assert_eq!(
            describe(&Document::from_markdown("file", markdown)).unwrap(),
            "Add these: maps; sets."
        );
    }
}
