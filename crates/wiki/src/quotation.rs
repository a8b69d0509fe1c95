//! What a digest quotes from a passage: a sentence that stands on its own, or a short list.

use evidence::{Block, Content, Passage, Text, ends_sentence, introduces, length_in_words, sentences, words};

use crate::{document::Document, vocabulary};

const MOST_ITEMS: usize = 15;
const LONGEST_SENTENCE_BYTES: usize = 700;
const LONGEST_DESCRIPTION_CHARS: usize = 300;

/// First words that lean on the sentence before.
const LEANING: &[&str] = &[
    "additionally",
    "again",
    "also",
    "alternatively",
    "and",
    "another",
    "both",
    "but",
    "consequently",
    "conversely",
    "finally",
    "further",
    "furthermore",
    "he",
    "hence",
    "here",
    "however",
    "instead",
    "it",
    "its",
    "lastly",
    "likewise",
    "moreover",
    "nevertheless",
    "next",
    "nonetheless",
    "now",
    "or",
    "otherwise",
    "second",
    "secondly",
    "she",
    "similarly",
    "so",
    "such",
    "that",
    "their",
    "then",
    "therefore",
    "these",
    "they",
    "third",
    "this",
    "those",
    "thus",
    "which",
    "yet",
    "aber",
    "allerdings",
    "also",
    "andernfalls",
    "auch",
    "außerdem",
    "dabei",
    "dadurch",
    "daher",
    "danach",
    "dann",
    "dazu",
    "deshalb",
    "dies",
    "diese",
    "dieser",
    "dieses",
    "doch",
    "er",
    "hier",
    "jetzt",
    "nun",
    "oder",
    "schließlich",
    "sie",
    "stattdessen",
    "und",
];
/// "This RFC" and "Dieses Kapitel" lean on nothing.
const SELF_NAMES: &[&str] = &[
    "adr",
    "article",
    "chapter",
    "command",
    "document",
    "guide",
    "page",
    "paper",
    "proposal",
    "record",
    "report",
    "rfc",
    "section",
    "study",
    "abschnitt",
    "anhang",
    "buch",
    "dokument",
    "kapitel",
];
/// Words that point to something beside the sentence.
const POINTING: &[&str] = &[
    "above",
    "below",
    "figure",
    "following",
    "follows",
    "former",
    "latter",
    "listing",
    "abbildung",
    "folgende",
    "folgenden",
    "folgendes",
    "folgt",
    "oben",
    "obige",
    "obigen",
    "unten",
];
const SUMMARY_HEADINGS: &[&str] = &["abstract", "executive summary", "summary", "tl dr", "kurzfassung"];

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
        if plain.len() <= LONGEST_SENTENCE_BYTES {
            return Self { text: sentence, is_cut: false };
        }
        let limit = plain.floor_char_boundary(LONGEST_SENTENCE_BYTES / 2);
        Self { text: sentence.slice(0..plain[..limit].rfind(' ').unwrap_or(limit)), is_cut: true }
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
        let mut best: Option<(u32, Self)> = None;
        for (position, candidate) in Self::candidates(passage).enumerate() {
            // Later sentences are details, so the first is forgiven a small flaw.
            let cost = candidate.flaws + u32::from(position > 0) * 2;
            if best.as_ref().is_none_or(|(lowest, _)| cost < *lowest) {
                best = Some((cost, candidate));
            }
            if cost <= 2 {
                break;
            }
        }
        best.map(|(_, quotation)| quotation)
    }

    /// Every way to quote the passage, in order.
    pub(crate) fn candidates(passage: &Passage) -> impl Iterator<Item = Self> {
        let blocks = &*passage.blocks;
        blocks.iter().enumerate().filter_map(|(index, block)| Some((index, block, block.prose()?))).flat_map(
            move |(index, block, text)| {
                let opens_list = block.is_item() && (index == 0 || !blocks[index - 1].is_item());
                let list = opens_list.then(|| list_at(&blocks[index..])).filter(|items| items.len() > 1);
                let is_introduced = index > 0 && introduces(&blocks[index - 1].plain());
                let list =
                    list.map(|items| Self { sentence: None, items, flaws: 1 + 3 * u32::from(is_introduced) });
                let ranges = sentences(text);
                let count = ranges.len();
                list.into_iter().chain(ranges.into_iter().enumerate().map(move |(position, range)| {
                    let following = if position + 1 == count { &blocks[index + 1..] } else { &[] };
                    let mut quotation = Self::of_sentence(text.slice(range), following);
                    quotation.flaws += u32::from(block.is_item());
                    quotation
                }))
            },
        )
    }

    fn of_sentence(sentence: Text, following: &[Block]) -> Self {
        let plain = sentence.plain();
        let items = if ends_sentence(plain) { Vec::new() } else { list_at(following) };
        let is_completed =
            !items.is_empty() || introduces(plain) && following.first().is_some_and(is_short_exhibit);
        let ending = match is_completed {
            true => u32::from(items.is_empty()) * 2,
            false if introduces(plain) => 7,
            false if !ends_sentence(plain) => 5,
            false => 4 * u32::from(plain.ends_with(['?', '？'])),
        };
        let points = !is_completed
            && words(plain)
                .any(|word| POINTING.iter().any(|pointer| word.text.eq_ignore_ascii_case(pointer)));
        let length = match length_in_words(plain) {
            _ if !items.is_empty() => 0,
            0..=2 => 6,
            3..=4 => 3,
            5..=60 => 0,
            _ => 2,
        };
        let flaws = ending + length + opening_flaws(&sentence) + 3 * u32::from(points);
        Self { sentence: Some(Excerpt::of(sentence)), items, flaws }
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &Text> {
        self.sentence.iter().chain(self.items.iter().map(|item| &item.text)).map(|excerpt| &excerpt.text)
    }

    /// The quotation as one plain line of bounded length.
    pub(crate) fn as_description(&self) -> String {
        let mut line = String::new();
        for text in self.texts().map(Text::plain) {
            if !line.is_empty() {
                line.push_str(if line.ends_with(char::is_alphanumeric) { "; " } else { " " });
            }
            line.push_str(text);
            if ends_sentence(text) {
                break;
            }
        }
        match line.char_indices().nth(LONGEST_DESCRIPTION_CHARS) {
            Some((limit, _)) => format!("{} …", &line[..line[..limit].rfind(' ').unwrap_or(limit)]),
            None if introduces(&line) => format!("{} …", line.trim_end_matches([':', '：'])),
            None => line,
        }
    }
}

fn opening_flaws(sentence: &Text) -> u32 {
    let plain = sentence.plain();
    let starts_with_code = sentence.code().next().is_some_and(|range| range.start == 0);
    let mut opening = words(plain).map(|word| word.text.to_lowercase());
    let (first, second) = (opening.next().unwrap_or_default(), opening.next().unwrap_or_default());
    if starts_with_code {
        0
    } else if is_label(plain)
        || plain.starts_with(char::is_lowercase)
        || plain.starts_with(['(', '…', '.', ','])
    {
        5
    } else if SELF_NAMES.contains(&second.as_str()) {
        0
    } else {
        let is_example = matches!(
            (first.as_str(), second.as_str()),
            ("for", "example" | "instance") | ("zum", "beispiel") | ("das", "ist" | "bedeutet" | "heißt")
        );
        4 * u32::from(is_example || LEANING.contains(&first.as_str()))
    }
}

/// "Listing 8-1: …" or "More information: https://…": a caption, not a statement.
fn is_label(text: &str) -> bool {
    text.split_once(": ").is_some_and(|(label, rest)| {
        length_in_words(label) <= 4 && (label.ends_with(|c: char| c.is_ascii_digit()) || !rest.contains(' '))
    })
}

/// The first sentence of each item of the list that `blocks` starts with.
fn list_at(blocks: &[Block]) -> Vec<Item> {
    let mut items = Vec::new();
    for (index, block) in blocks.iter().enumerate().take(MOST_ITEMS) {
        let Content::Item { depth, number, text } = &block.content else { break };
        let leads_to_exhibit = blocks.get(index + 1).is_some_and(Block::is_exhibit);
        let Some(first) = sentences(text).into_iter().next().filter(|_| !leads_to_exhibit) else { break };
        items.push(Item { depth: *depth, number: *number, text: Excerpt::of(text.slice(first)) });
    }
    if items.len() == MOST_ITEMS && blocks.get(MOST_ITEMS).is_some_and(Block::is_item) {
        items[MOST_ITEMS - 1].text.is_cut = true;
    }
    items
}

const MOST_EXHIBIT_LINES: usize = 15;
const MOST_EXHIBIT_BYTES: usize = 3000;

/// Whether a block is code or a table small enough to carry over.
pub(crate) fn is_short_exhibit(block: &Block) -> bool {
    block.is_exhibit() && {
        let plain = block.plain();
        plain.len() <= MOST_EXHIBIT_BYTES && plain.lines().count() <= MOST_EXHIBIT_LINES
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
    let earlier = last_sentences.next().filter(|_| is_label(nearest.plain()));
    Some(Excerpt::of(earlier.unwrap_or(nearest)))
}

/// One sentence from the document that says what it is about.
pub(crate) fn describe(document: &Document) -> Option<String> {
    if let Some(stated) = &document.description {
        let sentence = Some(Excerpt { text: Text::from_plain(stated), is_cut: false });
        return Some(Quotation { sentence, items: Vec::new(), flaws: 0 }.as_description());
    }
    let is_summary = |headings: &[Text]| {
        headings.last().is_some_and(|heading| vocabulary::is_one_of(heading.plain(), SUMMARY_HEADINGS))
    };
    let start =
        document.sections.iter().take(3).position(|section| is_summary(&section.headings)).unwrap_or(0);
    let opening = document.sections[start..].iter().flat_map(|section| &section.passages).take(3);
    let is_note = |quotation: &Quotation| {
        quotation.texts().any(|text| document.facts.iter().any(|fact| fact.value.plain() == text.plain()))
    };
    let candidates = opening.flat_map(Quotation::candidates).filter(|quotation| !is_note(quotation)).take(30);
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
        quotation.iter().flat_map(Quotation::texts).map(|text| text.plain().to_owned()).collect()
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
            assert_eq!(quoted(&format!("{opening}{good} More follows in the next part.")), [good]);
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
        assert_eq!(describe(&Document::from_markdown("file", markdown)).unwrap(), "Add these: maps; sets");
    }
}
