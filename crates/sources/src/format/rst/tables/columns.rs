//! Addresses a line by the columns in which an editor shows it, where a Chinese character takes two
//! and a combining accent none.

use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::super::lines::Line;

pub(super) struct Columns<'a> {
    line: Line<'a>,
    /// The byte at which each column starts. The second half of a wide character starts at its end.
    starts: Vec<u32>,
}

impl<'a> Columns<'a> {
    pub(super) fn new(line: Line<'a>) -> Self {
        let mut starts = Vec::with_capacity(line.text.len());
        for (offset, character) in line.text.char_indices() {
            let width = character.width().unwrap_or(1);
            if width > 0 {
                starts.push(offset as u32);
            }
            if width > 1 {
                starts.push((offset + character.len_utf8()) as u32);
            }
        }
        Self { line, starts }
    }

    pub(super) fn width(&self) -> usize {
        self.starts.len()
    }

    fn offset(&self, column: usize) -> usize {
        self.starts
            .get(column)
            .map_or(self.line.text.len(), |start| *start as usize)
    }

    /// The first byte in a column, or a space if there is none.
    pub(super) fn sign(&self, column: usize) -> u8 {
        let bytes = &self.line.text.as_bytes()[self.offset(column)..self.offset(column + 1)];
        bytes.first().copied().unwrap_or(b' ')
    }

    pub(super) fn cut(&self, columns: Range<usize>) -> Line<'a> {
        let text = &self.line.text[self.offset(columns.start)..self.offset(columns.end)];
        Line {
            text: text.trim_end(),
            ..self.line
        }
    }
}
