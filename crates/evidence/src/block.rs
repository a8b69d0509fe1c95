//! The blocks that every source format is read into, and their places in the source.

use std::{borrow::Cow, fmt};

use crate::text::Text;

/// What a format's places are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    /// Lines of a text file.
    Line,
    /// Pages, as in a PDF.
    Page,
    /// Paragraphs, for a format that has neither lines nor fixed pages.
    Paragraph,
}

/// An inclusive range of lines, pages or paragraphs, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// What `first` and `last` count.
    pub unit: Unit,
    /// The number at which the range starts.
    pub first: u32,
    /// The last number within the range.
    pub last: u32,
}

impl Place {
    /// The place as the fragment of a link: `L12-L18`, `page=3` or `paragraph=4-6`.
    pub fn fragment(self) -> String {
        match self.unit {
            Unit::Line => self.format("L", "-L"),
            Unit::Page => self.format("page=", "-"),
            Unit::Paragraph => self.format("paragraph=", "-"),
        }
    }

    /// Reads what [`Place::fragment`] writes, and gives `None` for any other fragment.
    pub fn from_fragment(fragment: &str) -> Option<Self> {
        let (unit, numbers) = if let Some(numbers) = fragment.strip_prefix('L') {
            (Unit::Line, numbers)
        } else if let Some(numbers) = fragment.strip_prefix("page=") {
            (Unit::Page, numbers)
        } else {
            (Unit::Paragraph, fragment.strip_prefix("paragraph=")?)
        };
        let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
        Some(Self {
            unit,
            first: first.parse().ok()?,
            last: last.trim_start_matches('L').parse().ok()?,
        })
    }

    fn format(self, prefix: &str, separator: &str) -> String {
        let Self { first, last, .. } = self;
        if first == last {
            format!("{prefix}{first}")
        } else {
            format!("{prefix}{first}{separator}{last}")
        }
    }
}

/// The short label that people read: `L12-18`, `p. 3` or `¶4-6`.
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.unit {
            Unit::Line => "L",
            Unit::Page => "p. ",
            Unit::Paragraph => "¶",
        };
        out.write_str(&self.format(prefix, "-"))
    }
}

/// What a block holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A heading. One without text starts no section, and only ends those of its level and below.
    Heading {
        /// The level, where a lower number is a higher heading.
        level: u8,
        /// The heading's words.
        text: Text,
    },
    /// Running text.
    Paragraph(Text),
    /// One item of a list.
    Item {
        /// How deeply its list is nested in others.
        depth: u8,
        /// Its number, if the list is numbered.
        number: Option<u32>,
        /// The item's words, without its bullet or number.
        text: Text,
    },
    /// A listing, which keeps its lines and its indentation.
    Code {
        /// The language that the source names for it. This may be empty.
        language: Box<str>,
        /// The listing's lines.
        text: Box<str>,
    },
    /// Rows of cells. The first row is the header.
    Table(Vec<Vec<Text>>),
}

/// One heading, paragraph, list item, listing or table of a source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// What the block holds.
    pub content: Content,
    /// Where it stands in its source.
    pub place: Place,
}

impl Block {
    /// The text, if this is a paragraph or a list item.
    pub fn prose(&self) -> Option<&Text> {
        match &self.content {
            Content::Paragraph(text) | Content::Item { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The level and the text, if this is a heading.
    pub fn heading(&self) -> Option<(u8, &Text)> {
        match &self.content {
            Content::Heading { level, text } => Some((*level, text)),
            _ => None,
        }
    }

    /// Whether this is an item of a list.
    pub fn is_item(&self) -> bool {
        matches!(self.content, Content::Item { .. })
    }

    /// Whether this is code or a table. Those are shown as they are, and never reworded.
    pub fn is_exhibit(&self) -> bool {
        matches!(self.content, Content::Code { .. } | Content::Table(_))
    }

    /// The text without markup. A table has one row on each line, with `|` between its cells.
    pub fn plain(&self) -> Cow<'_, str> {
        match &self.content {
            Content::Heading { text, .. }
            | Content::Paragraph(text)
            | Content::Item { text, .. } => Cow::Borrowed(text.plain()),
            Content::Code { text, .. } => Cow::Borrowed(text),
            Content::Table(rows) => {
                let lines: Vec<String> = rows.iter().map(|row| plain_row(row)).collect();
                Cow::Owned(lines.join("\n"))
            }
        }
    }
}

fn plain_row(cells: &[Text]) -> String {
    let cells: Vec<&str> = cells.iter().map(Text::plain).collect();
    cells.join(" | ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fragments_read_back() {
        for fragment in ["L12-L18", "L7", "page=3", "paragraph=4-6"] {
            assert_eq!(Place::from_fragment(fragment).unwrap().fragment(), fragment);
        }
        assert_eq!(Place::from_fragment("Limits"), None);
    }
}
