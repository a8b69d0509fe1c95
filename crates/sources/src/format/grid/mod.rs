//! Turns the rows of a sheet or a CSV file into tables, with the titles and notes around them.
//!
//! A long table is cut into blocks that each repeat its header, so that a page can show a whole
//! block and its citation names just those rows.

mod header;
mod sections;
#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, rc::Rc};

use diagnostic::{Diagnostic, Result};
use evidence::{Content, Place, Text, TextBuilder, Unit, ends_sentence, length_in_words};

use self::sections::Section;
use super::{collector::Collector, office::append, too_large};

/// A block has at most this many rows under its header.
const BLOCK_ROWS: usize = 14;

/// A file's tables may have this many cells, empty ones included. Anything larger is data for a
/// program rather than a document.
pub(super) const MAX_CELLS: usize = 200_000;

/// One long text can fill many cells, so all cells together have a limit too.
const MAX_TEXT_BYTES: usize = 32 << 20;

/// The lines above a table label its blocks if they are this few and this short. Others are notes.
const MAX_TITLES: usize = 3;
const MAX_TITLE_WORDS: usize = 12;
const MAX_TITLE_BYTES: usize = 90;

/// A cell that has text. A merged cell stands in every position that it covers.
#[derive(Clone)]
pub(super) struct Cell {
    pub(super) column: u32,
    pub(super) text: Rc<Text>,
    /// It repeats the cell to its left, because the two are merged.
    pub(super) continues_left: bool,
    pub(super) is_bold: bool,
}

/// A row that has text.
pub(super) struct Row {
    /// The row's number. A row of a CSV file has the numbers of its first and last lines.
    pub(super) first: u32,
    pub(super) last: u32,
    pub(super) blank_rows_above: u32,
    /// There is at least one cell, and they are sorted by column.
    pub(super) cells: Vec<Cell>,
}

impl Row {
    /// The cells without the repetitions of merged ones.
    fn own_cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| !cell.continues_left)
    }

    fn cell(&self, column: u32) -> Option<&Cell> {
        let index = self.cells.binary_search_by_key(&column, |cell| cell.column);
        Some(&self.cells[index.ok()?])
    }
}

/// The error for a file with more than [`MAX_CELLS`].
pub(super) fn too_many_cells() -> Diagnostic {
    Diagnostic::error(
        "too-large",
        format!("it is over the limit of {MAX_CELLS} cells"),
    )
    .with_hint("split it, or list it under `compile.exclude` in beleg.yaml")
}

/// Adds the tables of one file to its blocks, within the limits.
#[derive(Default)]
pub(super) struct GridWriter {
    pub(super) blocks: Collector,
    cells: usize,
    text_bytes: usize,
}

impl GridWriter {
    /// Adds the rows of one sheet, whose numbers count `unit`.
    pub(super) fn add_rows(&mut self, rows: Vec<Row>, unit: Unit) -> Result<()> {
        for section in sections::find(rows) {
            self.add_section(&section, unit)?;
        }
        Ok(())
    }

    fn add_section(&mut self, section: &Section, unit: Unit) -> Result<()> {
        let mut lines = Vec::new();
        for row in &section.lines {
            lines.push((row, self.line_of(row)?));
        }
        let mut titles = Vec::new();
        let has_titles = !section.table.is_empty()
            && lines.iter().filter(|(_, text)| is_title(text)).count() <= MAX_TITLES;
        for (row, text) in lines {
            if has_titles && is_title(&text) {
                titles.push((text, row.first));
            } else {
                let place = Place {
                    unit,
                    first: row.first,
                    last: row.last,
                };
                self.blocks.add_at(Content::Paragraph(text), place);
            }
        }
        // Each block of the table needs its title, which may give the year or the currency.
        for (title, line) in &titles {
            self.blocks.open_titled_box(title.plain(), *line);
        }
        self.add_table(&section.table, unit)?;
        for _ in &titles {
            self.blocks.close_box();
        }
        Ok(())
    }

    /// The text of a row that is no part of a table, such as "Exported: | 2024-03-01".
    fn line_of(&mut self, row: &Row) -> Result<Text> {
        let texts: Vec<&Text> = row.own_cells().map(|cell| &*cell.text).collect();
        for text in &texts {
            self.count(text)?;
        }
        Ok(joined(&texts, " ", row.first))
    }

    fn add_table(&mut self, rows: &[Row], unit: Unit) -> Result<()> {
        let Some(top) = rows.first() else {
            return Ok(());
        };
        let own_cells = rows.iter().flat_map(Row::own_cells);
        let columns: BTreeSet<u32> = own_cells.map(|cell| cell.column).collect();
        let (header_rows, body) = rows.split_at(header::height(rows));
        let mut header = Vec::new();
        for column in &columns {
            let text = joined(&header::headings(header_rows, *column), " › ", top.first);
            self.count_bytes(&text)?;
            header.push(text);
        }
        let mut chunks: Vec<&[Row]> = body.chunks(BLOCK_ROWS).collect();
        if chunks.is_empty() {
            chunks.push(&[]);
        }
        for (index, chunk) in chunks.into_iter().enumerate() {
            let mut table = vec![header.clone()];
            for text in &header {
                self.count_bytes(text)?;
            }
            for row in chunk {
                let mut texts = Vec::with_capacity(columns.len());
                for column in &columns {
                    let text = row
                        .cell(*column)
                        .map(|cell| Text::clone(&cell.text))
                        .unwrap_or_default();
                    self.count(&text)?;
                    texts.push(text);
                }
                table.push(texts);
            }
            let first = if index == 0 {
                top.first
            } else {
                chunk[0].first
            };
            let last = chunk
                .last()
                .or(header_rows.last())
                .map_or(first, |row| row.last);
            self.blocks
                .add_at(Content::Table(table), Place { unit, first, last });
        }
        Ok(())
    }

    fn count(&mut self, cell: &Text) -> Result<()> {
        self.cells += 1;
        if self.cells > MAX_CELLS {
            return Err(too_many_cells());
        }
        self.count_bytes(cell)
    }

    fn count_bytes(&mut self, cell: &Text) -> Result<()> {
        self.text_bytes += cell.plain().len();
        if self.text_bytes > MAX_TEXT_BYTES {
            return Err(too_large("the text of its cells", MAX_TEXT_BYTES as u64));
        }
        Ok(())
    }
}

fn is_title(text: &Text) -> bool {
    let plain = text.plain();
    plain.len() <= MAX_TITLE_BYTES
        && length_in_words(plain) <= MAX_TITLE_WORDS
        && !ends_sentence(plain)
        && text.marks().is_empty()
}

fn joined(texts: &[&Text], separator: &str, line: u32) -> Text {
    if let [only] = texts {
        return Text::clone(only);
    }
    let mut builder = TextBuilder::default();
    for text in texts {
        if !builder.is_empty() {
            builder.push(separator, line);
        }
        append(&mut builder, text, line);
    }
    builder.finish()
}
