//! Cutting a section into passages whose borders depend on nearby text only.
//!
//! Every border between two blocks has a strength, drawn from the text that follows it. A border
//! is cut if the stretch in which it is the strongest is too long for one passage. That stretch is
//! decided within [`PASSAGE_CHARS`] on either side, so an edit cannot move a border further away.

use crate::{Block, Content, Digest, Place, Text, Unit, sentences};

/// The most prose that a passage holds, in characters.
pub const PASSAGE_CHARS: usize = 2000;

/// Code and tables are never cut, and count for no more than this, so that they keep their lead-in.
const EXHIBIT_CHARS: usize = 800;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Passage {
    pub blocks: Box<[Block]>,
    pub place: Place,
    /// Blind to spacing and markup, so that re-wrapping a source changes none.
    pub digest: Digest,
}

impl Passage {
    /// Cuts the blocks under one heading into passages. No block is left out.
    pub fn cut(section: Vec<Block>) -> Vec<Self> {
        let mut pieces = Vec::with_capacity(section.len());
        section
            .into_iter()
            .for_each(|block| split_block(block, &mut pieces));
        let cuts = cut_before(&pieces);

        let mut passages = Vec::new();
        let mut blocks = Vec::new();
        for (piece, is_cut) in pieces.into_iter().zip(cuts) {
            if is_cut {
                passages.extend(Self::new(std::mem::take(&mut blocks)));
            }
            blocks.push(piece.block);
        }
        passages.extend(Self::new(blocks));
        passages
    }

    fn new(blocks: Vec<Block>) -> Option<Self> {
        let place = Place {
            last: blocks.last()?.place.last,
            ..blocks.first()?.place
        };
        let mut unspaced = String::new();
        for block in &blocks {
            unspaced.extend(block.plain().split_whitespace());
        }
        Some(Self {
            blocks: blocks.into(),
            place,
            digest: Digest::of(unspaced),
        })
    }

    /// The text without markup, a block a line.
    pub fn plain(&self) -> String {
        self.blocks
            .iter()
            .map(Block::plain)
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn prose(&self) -> impl Iterator<Item = &Text> {
        self.blocks.iter().filter_map(Block::prose)
    }

    /// The prose and the cells of tables.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let tables = self.blocks.iter().filter_map(|block| match &block.content {
            Content::Table(rows) => Some(rows),
            _ => None,
        });
        self.prose().chain(tables.flatten().flatten())
    }
}

/// How good a place the start of a piece is for a cut.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Border {
    BeforeExhibit,
    WithinParagraph,
    BeforeItem,
    BeforeParagraph,
}

struct Piece {
    block: Block,
    size: usize,
    border: Border,
}

impl Piece {
    /// Looks at the opening only, so that a sentence added to a paragraph moves no border.
    fn strength(&self) -> (Border, Digest) {
        let opening: String = self
            .block
            .plain()
            .chars()
            .filter(|c| !c.is_whitespace())
            .take(48)
            .collect();
        (self.border, Digest::of(opening))
    }
}

/// Adds a block as one piece or, if it is too long for a passage, as a piece for each sentence.
fn split_block(block: Block, pieces: &mut Vec<Piece>) {
    let size = block.plain().chars().count();
    let border = if block.is_item() {
        Border::BeforeItem
    } else {
        Border::BeforeParagraph
    };
    let Some(text) = block.prose() else {
        return pieces.push(Piece {
            block,
            size: size.min(EXHIBIT_CHARS),
            border: Border::BeforeExhibit,
        });
    };
    if size <= PASSAGE_CHARS {
        return pieces.push(Piece {
            block,
            size,
            border,
        });
    }
    let parts = sentences(text)
        .into_iter()
        .flat_map(|sentence| split_run_on(text, sentence));
    for (index, text) in parts.enumerate() {
        let place = match (block.place.unit, text.line_span()) {
            (Unit::Line, Some((first, last))) => Place {
                first,
                last,
                ..block.place
            },
            _ => block.place,
        };
        pieces.push(Piece {
            size: text.plain().chars().count(),
            border: if index == 0 {
                border
            } else {
                Border::WithinParagraph
            },
            block: Block {
                content: Content::Paragraph(text),
                place,
            },
        });
    }
}

/// Breaks a sentence that is itself too long at spaces, or anywhere if it has none.
fn split_run_on(text: &Text, sentence: std::ops::Range<usize>) -> Vec<Text> {
    let mut parts = Vec::new();
    let mut start = sentence.start;
    while start < sentence.end {
        let rest = &text.plain()[start..sentence.end];
        let length = match rest.char_indices().nth(PASSAGE_CHARS) {
            Some((limit, _)) => rest[..limit]
                .rfind(' ')
                .filter(|space| *space > 0)
                .unwrap_or(limit),
            None => rest.len(),
        };
        parts.push(text.slice(start..start + length));
        start += length;
    }
    parts
}

/// For each piece, whether a new passage starts with it.
fn cut_before(pieces: &[Piece]) -> Vec<bool> {
    let mut offsets = vec![0];
    for piece in pieces {
        offsets.push(offsets[offsets.len() - 1] + piece.size);
    }
    let is_too_long = |from: usize, to: usize| offsets[to] - offsets[from] > PASSAGE_CHARS;
    let mut cuts = vec![false; pieces.len()];
    if is_too_long(0, pieces.len()) {
        let strengths: Vec<_> = pieces.iter().map(Piece::strength).collect();
        let starts = nearest_stronger(&strengths, 1..pieces.len(), 0);
        let ends = nearest_stronger(&strengths, (1..pieces.len()).rev(), pieces.len());
        let mut borders: Vec<_> = (1..pieces.len())
            .filter(|at| is_too_long(starts[*at], ends[*at]))
            .collect();
        borders.push(pieces.len());

        // Repeated text ties at every border, and would fall into passages of one block each.
        let mut previous = 0;
        for pair in borders.windows(2) {
            let is_repeat = strengths[pair[0]] == strengths[previous];
            if !is_repeat || is_too_long(previous, pair[1]) {
                cuts[pair[0]] = true;
                previous = pair[0];
            }
        }
    }
    for at in 1..pieces.len() {
        let place = pieces[at].block.place;
        cuts[at] |= place.unit == Unit::Page && place != pieces[at - 1].block.place;
    }
    cuts
}

/// For each border, the last stronger one that comes before it in `order`, or else `edge`.
fn nearest_stronger<S: Ord>(
    strengths: &[S],
    order: impl Iterator<Item = usize>,
    edge: usize,
) -> Vec<usize> {
    let mut nearest = vec![edge; strengths.len()];
    let mut stronger: Vec<usize> = Vec::new();
    for at in order {
        while stronger
            .pop_if(|other| strengths[*other] <= strengths[at])
            .is_some()
        {}
        nearest[at] = stronger.last().copied().unwrap_or(edge);
        stronger.push(at);
    }
    nearest
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn cut(paragraphs: &[String]) -> Vec<Passage> {
        let block = |(text, line): (&String, u32)| Block {
            content: Content::Paragraph(Text::from_plain(text)),
            place: Place {
                unit: Unit::Line,
                first: line,
                last: line,
            },
        };
        Passage::cut(paragraphs.iter().zip(1..).map(block).collect())
    }

    #[test]
    fn text_without_any_break_is_still_cut() {
        assert_eq!(cut(&["字".repeat(5000)]).len(), 3);
    }

    #[test]
    fn repeated_paragraphs_fill_their_passages() {
        assert_eq!(cut(&vec!["x".repeat(100); 200]).len(), 10);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn nothing_is_dropped_and_no_passage_is_too_long(
            paragraphs in prop::collection::vec("([A-Z][a-z ]{0,400}\\. ){1,14}", 1..8),
        ) {
            let unspaced = |text: String| text.split_whitespace().collect::<String>();
            let passages = cut(&paragraphs);
            prop_assert_eq!(unspaced(passages.iter().map(Passage::plain).collect()), unspaced(paragraphs.concat()));
            prop_assert!(passages.iter().all(|passage| unspaced(passage.plain()).len() <= PASSAGE_CHARS));
        }

        #[test]
        fn an_insertion_moves_only_neighbouring_borders(
            mut paragraphs in prop::collection::vec("[a-z]{200,400}", 60),
            at in 0..60_usize,
            added in "[a-z]{200,400}",
        ) {
            let before: Vec<_> = cut(&paragraphs).iter().map(|passage| passage.digest).collect();
            paragraphs.insert(at, added);
            let changed = cut(&paragraphs).into_iter().filter(|passage| !before.contains(&passage.digest));
            prop_assert!(changed.map(|passage| passage.plain().len()).sum::<usize>() <= 3 * PASSAGE_CHARS);
        }
    }
}
