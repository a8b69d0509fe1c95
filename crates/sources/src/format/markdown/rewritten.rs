//! CommonMark that stands for the text of a source, with what CommonMark cannot express beside it.

use crate::format::table::Span;

/// Stands in a sentence for text that only the site's generator knows.
pub(super) const GAP: &str = "[…]";

/// A character that blocks drop. It takes the place of markup that shows nothing, where the parser
/// must still see something, as at the start of emphasis.
pub(super) const NOTHING: &str = "\u{200B}";

/// Something that the parser cannot be told in CommonMark. The text holds a heading in its place,
/// because a heading ends a paragraph, may stand in any list, and takes exactly one line.
#[derive(Debug)]
pub(super) enum Marker {
    /// A box starts. The heading holds its title.
    OpenBox {
        /// Whether the title is worth quoting by itself if the box has nothing else.
        title_is_statement: bool,
    },
    CloseBox,
    Code {
        language: String,
        text: String,
        last_line: u32,
    },
    /// A piece of reStructuredText.
    Rst(String),
    OpenTable,
    /// A table starts whose rows are the items of a list, and whose cells are their items.
    OpenListTable,
    Row,
    Cell(Span),
    CloseTable,
}

#[derive(Default)]
pub(super) struct Rewritten {
    pub(super) text: String,
    /// Each offset in `text` at which the source's line changes, with the new line.
    lines: Vec<(usize, u32)>,
    /// The markers, with the offsets of their headings.
    markers: Vec<(usize, Marker)>,
}

impl Rewritten {
    /// Takes text that is CommonMark already.
    pub(super) fn unchanged(commonmark: &str) -> Self {
        let mut rewritten = Self::default();
        for (text, line) in commonmark.split_inclusive('\n').zip(1..) {
            rewritten.push(text, line);
        }
        rewritten
    }

    /// Appends text that comes from `line` of the source.
    pub(super) fn push(&mut self, text: &str, line: u32) {
        if self.lines.last().is_none_or(|(_, last)| *last != line) {
            self.lines.push((self.text.len(), line));
        }
        self.text.push_str(text);
    }

    /// Appends the start of a marker's heading.
    pub(super) fn push_marker(&mut self, marker: Marker, line: u32) {
        self.markers.push((self.text.len(), marker));
        self.push("# ", line);
    }

    /// The line of the source that the byte at `offset` comes from.
    pub(super) fn line_at(&self, offset: usize) -> u32 {
        let count = self.lines.partition_point(|(start, _)| *start <= offset);
        self.lines[..count].last().map_or(1, |(_, line)| *line)
    }

    /// The marker whose heading starts at `offset`.
    pub(super) fn marker_at(&self, offset: usize) -> Option<&Marker> {
        let index = self
            .markers
            .binary_search_by_key(&offset, |(start, _)| *start)
            .ok()?;
        Some(&self.markers[index].1)
    }
}

/// `text` on one line, written so that it stays text both in Markdown and in a block of HTML.
pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_ascii_punctuation() {
            escaped.push_str(&format!("&#{};", character as u32));
        } else if character == '\n' {
            escaped.push(' ');
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// `text` as inline code.
pub(super) fn code(text: &str) -> String {
    format!("<code>{}</code>", escaped(text))
}

/// A link whose label is already Markdown or HTML.
pub(super) fn link(label: &str, target: &str) -> String {
    let target = target.replace(['"', '|', '<', '>', '\n'], "");
    format!("<a href=\"{target}\">{label}</a>")
}
