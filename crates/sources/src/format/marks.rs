//! Copies a finished text into another one without losing its marks.

use evidence::{Block, Text, TextBuilder};

/// Appends `text` with its code, its links and what is struck in it. All of it stands on `line`.
pub(super) fn push_with_marks(text: &Text, line: u32, out: &mut TextBuilder) {
    let mut edges = Vec::new();
    for mark in text.marks() {
        edges.push((mark.range.start, Edge::Start, &mark.style));
        edges.push((mark.range.end, Edge::End, &mark.style));
    }
    edges.sort_by_key(|(offset, edge, _)| (*offset, *edge));

    let mut copied = 0;
    for (offset, edge, style) in edges {
        out.push(&text.plain()[copied..offset], line);
        copied = offset;
        match edge {
            Edge::Start => out.open(style.clone()),
            Edge::End => out.close(style),
        }
    }
    out.push(&text.plain()[copied..], line);
}

/// Appends blocks as one text, for a place that has no room for blocks, such as a table's cell.
pub(super) fn push_blocks(blocks: &[Block], line: u32, out: &mut TextBuilder) {
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 {
            out.space();
        }
        let label_before = blocks[..index].last().and_then(|last| last.label.as_ref());
        if let Some(label) = &block.label
            && Some(label) != label_before
        {
            push_with_marks(label, line, out);
            out.push(": ", line);
        }
        match block.prose() {
            Some(text) => push_with_marks(text, line, out),
            None => out.push(&block.plain().replace('\n', " "), line),
        }
    }
}

/// Where two marks meet, the first ends before the second starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    End,
    Start,
}

#[cfg(test)]
mod tests {
    use crate::format::testing::read_texts;

    #[test]
    fn html_inside_a_sentence_keeps_what_is_struck_and_the_titles_of_its_boxes() {
        let sentence = |text| {
            let reading = read_texts(&[("a.adoc", text)]);
            reading.blocks[0].prose().unwrap().with_backticks()
        };
        assert_eq!(
            sentence("Pay +++<del>9</del> 5+++ euros."),
            "Pay ~~9~~ 5 euros."
        );
        assert_eq!(
            sentence("Mind: +++<details><summary>Never</summary>Jump.</details>+++"),
            "Mind: Never: Jump."
        );
    }
}
