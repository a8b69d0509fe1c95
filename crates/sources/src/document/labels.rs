//! Labels the text that a bold line or a lead-in governs, so that it is never quoted without it.

use std::{collections::BTreeMap, mem};

use evidence::{Block, Content, Passage, Place, Text, Unit, introduces, sentences};

use crate::format::label_within;

/// Turns each of `titles` into the label of the blocks that it covers. This must come after the
/// facts are taken, since a bold line may be one, as "Accepted" is under the heading "Status".
pub(super) fn apply_bold_titles(
    blocks: &mut Vec<Block>,
    titles: &BTreeMap<(Place, String), usize>,
) {
    if titles.is_empty() {
        return;
    }
    let mut rest = mem::take(blocks).into_iter();
    while let Some(block) = rest.next() {
        let count = titles.get(&(block.place, block.plain().into_owned()));
        let (Some(&count), Some(title), 1..) = (count, block.prose(), rest.len()) else {
            blocks.push(block);
            continue;
        };
        let label = label_within(block.label.as_deref(), title);
        for (index, mut covered) in rest.by_ref().take(count).enumerate() {
            if index == 0 && covered.place.unit == Unit::Line {
                covered.place.first = covered.place.first.min(block.place.first);
            }
            covered.label = Some(label.clone());
            blocks.push(covered);
        }
    }
}

/// Cuts a section into passages. Where a cut parts items from the sentence that leads to their
/// list, that sentence becomes their label.
pub(super) fn cut_keeping_lead_ins(section: Vec<Block>) -> Vec<Passage> {
    let mut passages = Vec::new();
    // The paragraph before the list that is open at the end of the latest passage.
    let mut before_list: Option<Block> = None;
    for passage in Passage::cut(section) {
        let first = &passage.blocks[0];
        let label = before_list
            .as_ref()
            .filter(|paragraph| continues_list_of(first, paragraph))
            .and_then(|paragraph| Some(label_within(first.label.as_deref(), &lead_in(paragraph)?)));
        let is_paragraph = |block: &Block| matches!(block.content, Content::Paragraph(_));
        if let Some(index) = passage.blocks.iter().rposition(is_paragraph) {
            let leads_to_list = passage.blocks.get(index + 1).is_none_or(Block::is_item);
            before_list = leads_to_list.then(|| passage.blocks[index].clone());
        } else if label.is_none() {
            before_list = None;
        }
        let Some(label) = label else {
            passages.push(passage);
            continue;
        };
        let mut blocks = passage.blocks.into_vec();
        for block in blocks.iter_mut().take_while(|block| !is_paragraph(block)) {
            block.label = Some(label.clone());
        }
        passages.extend(Passage::cut(blocks));
    }
    passages
}

/// Whether `block` is an item in the same box and on the same slide as `paragraph`.
fn continues_list_of(block: &Block, paragraph: &Block) -> bool {
    let is_other_slide = block.place.unit == Unit::Slide && block.place != paragraph.place;
    block.is_item() && block.label == paragraph.label && !is_other_slide
}

/// The last sentence of a paragraph that ends with a colon.
fn lead_in(paragraph: &Block) -> Option<Text> {
    let text = paragraph.prose().filter(|text| introduces(text.plain()))?;
    Some(text.slice(sentences(text).into_iter().next_back()?))
}

#[cfg(test)]
mod tests {
    use crate::document::Document;

    /// Each passage as its label in brackets, and its blocks with slashes between them.
    fn passages(markdown: &str) -> Vec<String> {
        let document = Document::from_markdown("file", markdown);
        let describe = |(_, passage): (_, &evidence::Passage)| {
            let texts: Vec<_> = passage.blocks.iter().map(|block| block.plain()).collect();
            let label = passage.label().map_or("", |label| label.plain());
            format!("[{label}] {}", texts.join(" / "))
        };
        document.passages().map(describe).collect()
    }

    #[test]
    fn a_bold_line_labels_the_next_block_and_its_list() {
        assert_eq!(
            passages(
                "**Never**\n\nJump.\n\nWait.\n\n**Avoid**:\n\n- Run.\n\n  Far.\n- Hop.\n\nSit.\n"
            ),
            [
                "[Never] Jump.",
                "[] Wait.",
                "[Avoid] Run. / Far. / Hop.",
                "[] Sit."
            ]
        );
    }

    #[test]
    fn a_bold_line_labels_all_of_the_quote_or_box_that_it_starts() {
        for (markdown, label) in [
            ("> **Never**\n>\n> Jump.\n>\n> Run.\n", "Never"),
            (
                "> [!CAUTION]\n> **Never**\n>\n> Jump.\n>\n> Run.\n",
                "Caution › Never",
            ),
            (
                "<div class=\"alert alert-danger\"><b>Never:</b>\n\nJump.\n\nRun.\n</div>\n",
                "Danger › Never",
            ),
        ] {
            assert_eq!(
                passages(&format!("{markdown}\nSit.\n")),
                [&format!("[{label}] Jump. / Run."), "[] Sit."]
            );
        }
    }

    #[test]
    fn bold_text_that_titles_nothing_stays_text() {
        assert_eq!(
            passages("**Stay seated.**\n\n**Dogs** and **cats**\n\nSit.\n\n**The end**\n"),
            ["[] Stay seated. / Dogs and cats / Sit. / The end"]
        );
        let record = "# T\n\n## Status\n\n**Accepted**\n\nIn May.\n\n## Why\n\nIt is cheap.\n";
        let facts = Document::from_markdown("file", record).facts_line();
        assert!(facts.contains("Accepted"), "{facts}");
    }

    #[test]
    fn every_later_part_of_a_long_list_has_its_lead_in_as_label() {
        let items: String = (0..200)
            .map(|number| format!("- Open valve {number} while the pump is running.\n"))
            .collect();
        let found = passages(&format!("Take care. Never do these:\n\n{items}\nSit.\n"));
        let [first, later @ .., last] = found.as_slice() else {
            panic!("the list was not cut");
        };
        assert!(first.starts_with("[] Take care."));
        assert!(later.len() > 1);
        assert!(
            later
                .iter()
                .all(|part| part.starts_with("[Never do these] Open"))
        );
        assert_eq!(last, "[] Sit.");
    }
}
