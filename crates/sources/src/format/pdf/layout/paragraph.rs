//! The paragraphs and tables that a document's pages are cut into.

use super::line::Line;
use crate::format::pdf::page::Rect;

/// A line that starts further to the right than its neighbour by this many font sizes is indented.
pub(super) const MIN_INDENT: f64 = 0.6;

/// No monospaced font has narrower letters than this share of its size.
const MIN_MONOSPACE_WIDTH: f64 = 0.4;

/// One printed line of a column.
pub(super) struct Row {
    pub(super) line: Line,
    /// The text as it is quoted.
    pub(super) text: String,
    pub(super) margins: Margins,
    pub(super) page: u32,
    /// The box that it stands in.
    pub(super) frame: Option<Rect>,
}

/// The edges of the text around a row.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub(super) left: f64,
    pub(super) right: f64,
}

impl Row {
    /// How far it starts from the left margin, in font sizes.
    pub(super) fn indent(&self) -> f64 {
        (self.line.left - self.margins.left) / self.line.size
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    Text,
    Item,
    Caption,
    Footnote,
    Code,
    Formula,
    Heading(u8),
    /// The title of a box.
    FrameTitle,
}

/// Rows that belong together. There is at least one.
pub(super) struct Paragraph {
    pub(super) role: Role,
    pub(super) rows: Vec<Row>,
}

impl Paragraph {
    pub(super) fn first(&self) -> &Row {
        &self.rows[0]
    }

    pub(super) fn last(&self) -> &Row {
        &self.rows[self.rows.len() - 1]
    }

    pub(super) fn words(&self) -> usize {
        self.rows.iter().map(|row| row.line.words).sum()
    }

    /// The rows of a listing, with their indentation and their columns.
    pub(super) fn listing(&self) -> String {
        let margin = self
            .rows
            .iter()
            .map(|row| row.line.left)
            .fold(f64::MAX, f64::min);
        let mut text = String::new();
        for Row { line, .. } in &self.rows {
            let letters = line.spans[0].text.chars().count() as f64;
            let measured = (line.spans[0].right - line.spans[0].left) / letters;
            let letter_width = measured.max(MIN_MONOSPACE_WIDTH * line.size);
            let mut right = margin;
            for (index, span) in line.spans.iter().enumerate() {
                let spaces = ((span.left - right) / letter_width)
                    .round()
                    .clamp(0.0, 80.0) as usize;
                text += &" ".repeat(spaces.max(usize::from(index > 0 && span.follows_space)));
                text += &span.text;
                right = span.right;
            }
            text.push('\n');
        }
        text
    }
}

pub(super) enum Item {
    Paragraph(Paragraph),
    Table(WrittenTable),
}

pub(super) struct WrittenTable {
    pub(super) rows: Vec<Vec<String>>,
    pub(super) bounds: Rect,
    pub(super) first_page: u32,
    pub(super) last_page: u32,
}
