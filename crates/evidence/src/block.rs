//! The blocks that every source format is read into, and their places in the source.

use std::{borrow::Cow, fmt};

use crate::Text;

/// What a format's places are counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    Line,
    Page,
    Paragraph,
}

/// An inclusive range of lines, pages or paragraphs, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub unit: Unit,
    pub first: u32,
    pub last: u32,
}

impl Place {
    /// The place as the fragment of a link: `L12-L18`, `page=3` or `paragraph=4-6`.
    pub fn fragment(self) -> String {
        match self.unit {
            Unit::Line => self.spell("L", "-L"),
            Unit::Page => self.spell("page=", "-"),
            Unit::Paragraph => self.spell("paragraph=", "-"),
        }
    }

    pub fn from_fragment(fragment: &str) -> Option<Self> {
        let (unit, numbers) = [
            (Unit::Line, "L"),
            (Unit::Page, "page="),
            (Unit::Paragraph, "paragraph="),
        ]
        .into_iter()
        .find_map(|(unit, prefix)| Some((unit, fragment.strip_prefix(prefix)?)))?;
        let (first, last) = numbers.split_once('-').unwrap_or((numbers, numbers));
        Some(Self {
            unit,
            first: first.parse().ok()?,
            last: last.trim_start_matches('L').parse().ok()?,
        })
    }

    fn spell(self, prefix: &str, to: &str) -> String {
        let Self { first, last, .. } = self;
        if first == last {
            format!("{prefix}{first}")
        } else {
            format!("{prefix}{first}{to}{last}")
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
        out.write_str(&self.spell(prefix, "-"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// One with no text only ends the sections of its level and below.
    Heading {
        level: u8,
        text: Text,
    },
    Paragraph(Text),
    Item {
        depth: u8,
        number: Option<u32>,
        text: Text,
    },
    Code {
        language: Box<str>,
        text: Box<str>,
    },
    /// Rows of cells; the first row is the header.
    Table(Vec<Vec<Text>>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub content: Content,
    pub place: Place,
}

impl Block {
    /// The text of a paragraph or a list item.
    pub fn prose(&self) -> Option<&Text> {
        match &self.content {
            Content::Paragraph(text) | Content::Item { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn heading(&self) -> Option<(u8, &Text)> {
        match &self.content {
            Content::Heading { level, text } => Some((*level, text)),
            _ => None,
        }
    }

    pub fn is_item(&self) -> bool {
        matches!(self.content, Content::Item { .. })
    }

    /// Code and tables: shown as they are, never reworded.
    pub fn is_exhibit(&self) -> bool {
        matches!(self.content, Content::Code { .. } | Content::Table(_))
    }

    pub fn plain(&self) -> Cow<'_, str> {
        match &self.content {
            Content::Heading { text, .. }
            | Content::Paragraph(text)
            | Content::Item { text, .. } => text.plain().into(),
            Content::Code { text, .. } => Cow::Borrowed(text),
            Content::Table(rows) => {
                let row = |cells: &Vec<Text>| {
                    cells
                        .iter()
                        .map(Text::plain)
                        .collect::<Vec<_>>()
                        .join(" | ")
                };
                rows.iter().map(row).collect::<Vec<_>>().join("\n").into()
            }
        }
    }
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
