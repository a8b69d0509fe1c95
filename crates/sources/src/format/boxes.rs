//! Keeps track of the boxes, tabs and reference entries that are open, and of the label that they
//! give to the blocks inside them.

use std::sync::Arc;

use evidence::{Text, TextBuilder};

use super::marks::push_with_marks;

/// A label names at most this many boxes, the innermost ones, so that it stays short.
const MAX_TITLES: usize = 4;

/// A longer title is cut in the label, because every passage in its box repeats it. A reader can
/// write such a title whole inside the box.
pub(super) const MAX_TITLE_BYTES: usize = 300;

/// What stands between the titles in the label of a box within a box.
pub(crate) const LABEL_SEPARATOR: &str = " › ";

#[derive(Default)]
pub(super) struct OpenBoxes {
    /// The outermost box comes first.
    boxes: Vec<OpenBox>,
    /// The titles of all open boxes, joined.
    label: Option<Arc<Text>>,
    /// The line of the outermost title that no block has followed yet.
    title_line: Option<u32>,
}

struct OpenBox {
    title: Text,
    /// The latest heading inside the box.
    heading: Text,
}

impl OpenBoxes {
    pub(super) fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    pub(super) fn open(&mut self, title: Text) {
        self.note_line_of(&title);
        self.boxes.push(OpenBox {
            title,
            heading: Text::default(),
        });
        self.update_label();
    }

    /// A heading inside a box must not end the document's section, so it joins the label instead.
    pub(super) fn set_heading(&mut self, heading: Text) {
        self.note_line_of(&heading);
        if let Some(innermost) = self.boxes.last_mut() {
            innermost.heading = heading;
        }
        self.update_label();
    }

    pub(super) fn close(&mut self) {
        self.boxes.pop();
        self.title_line = None;
        self.update_label();
    }

    pub(super) fn label(&self) -> Option<Arc<Text>> {
        self.label.clone()
    }

    /// The line at which the next block's citation should start, so that it covers the title.
    pub(super) fn take_title_line(&mut self) -> Option<u32> {
        self.title_line.take()
    }

    fn note_line_of(&mut self, title: &Text) {
        if self.title_line.is_none() {
            self.title_line = title.line_span().map(|(first, _)| first);
        }
    }

    fn update_label(&mut self) {
        let innermost = &self.boxes[self.boxes.len().saturating_sub(MAX_TITLES)..];
        let mut label = TextBuilder::default();
        for title in innermost
            .iter()
            .flat_map(|open| [&open.title, &open.heading])
        {
            push_title(title, &mut label);
        }
        let label = label.finish();
        self.label = if label.is_empty() {
            None
        } else {
            Some(Arc::new(label))
        };
    }
}

/// The label of what stands under `title`, inside the boxes whose label is `outer`.
pub(crate) fn label_within(outer: Option<&Text>, title: &Text) -> Arc<Text> {
    let mut label = TextBuilder::default();
    if let Some(outer) = outer {
        push_with_marks(outer, 1, &mut label);
    }
    push_title(title, &mut label);
    Arc::new(label.finish())
}

fn push_title(title: &Text, label: &mut TextBuilder) {
    let shown = shortened(title);
    if shown.is_empty() {
        return;
    }
    if !label.is_empty() {
        label.push(LABEL_SEPARATOR, 1);
    }
    push_with_marks(&shown, 1, label);
    if title.plain().len() > MAX_TITLE_BYTES {
        label.push(" …", 1);
    }
}

/// A title within the size limit, and without a colon at its end, which pages add themselves.
fn shortened(title: &Text) -> Text {
    let plain = title.plain();
    let mut start = &plain[..plain.floor_char_boundary(MAX_TITLE_BYTES)];
    // A cut inside a word could turn 500 into 50.
    if start.len() < plain.len()
        && let Some((whole_words, _)) = start.rsplit_once(' ')
    {
        start = whole_words;
    }
    title.slice(0..start.trim_end_matches([':', '：']).len())
}

#[cfg(test)]
mod tests {
    use crate::format::{
        collector::{Collector, Kind},
        markdown, outline,
        testing::read_texts,
    };

    #[test]
    fn blocks_carry_the_titles_of_the_boxes_around_them() {
        let mut blocks = Collector::default();
        blocks.open_titled_box("Never do this:", 1);
        blocks.text.push("Board while the ramp moves.", 2);
        blocks.open_titled_box("Linux", 3);
        blocks.begin(Kind::Heading(2));
        blocks.text.push("As root", 4);
        blocks.begin(Kind::Paragraph);
        blocks.text.push("Pull the plug.", 5);
        blocks.close_box();
        blocks.close_box();
        blocks.text.push("Wait for the signal.", 7);
        assert_eq!(
            outline(&blocks.into_reading()),
            [
                "L1-2 p [Never do this] Board while the ramp moves.",
                "L3-5 p [Never do this › Linux › As root] Pull the plug.",
                "L7 p Wait for the signal.",
            ]
        );
    }

    #[test]
    fn a_label_keeps_its_links_and_what_is_struck() {
        let reading =
            markdown::read("!!! note \"~~Free~~ [`paid`](fares.md) seats\"\n\n    Book.\n");
        let label = reading.blocks[0].label.as_ref().unwrap();
        assert!(label.with_backticks().ends_with("~~Free~~ `paid` seats"));
        let targets: Vec<_> = label.links().map(|(_, target)| target).collect();
        assert_eq!(targets, ["fares.md"]);
    }

    #[test]
    fn the_end_of_a_long_title_is_not_lost() {
        let title = format!("{}never", "word ".repeat(super::MAX_TITLE_BYTES));
        let markdown = format!("!!! note \"{title}\"\n\n    Book.\n");
        let asciidoc = format!(".{title}\nBook.\n");
        for file in [("a.md", markdown.as_str()), ("a.adoc", asciidoc.as_str())] {
            let blocks = read_texts(&[file]).blocks;
            assert!(blocks[0].plain().ends_with("never"), "in {}", file.0);
            assert_eq!(blocks[1].plain(), "Book.");
        }
    }

    #[test]
    fn a_long_title_is_cut_between_words_and_shows_it() {
        let start = "x".repeat(super::MAX_TITLE_BYTES - 3);
        let mut blocks = Collector::default();
        blocks.open_titled_box(&format!("{start} 500 mg"), 1);
        blocks.text.push("Text.", 2);
        assert_eq!(
            outline(&blocks.into_reading()),
            [format!("L1-2 p [{start} …] Text.")]
        );
    }
}
