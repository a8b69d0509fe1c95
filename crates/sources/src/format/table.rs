//! Lays out a table's cells so that each value stands under its heading.
//!
//! A cell that spans columns or rows has its text repeated in every position that it covers. A row
//! can then be quoted alone and still say all that the source says about it.

use std::collections::BTreeMap;

use evidence::Text;

/// The widest span that HTML allows. A row span needs no limit, since it ends with the table.
const MAX_COLUMN_SPAN: usize = 1000;

/// Repeating cells may make a table this many times as large as it was written. Without a limit, a
/// small file could fill the memory.
const MAX_GROWTH: usize = 64;

/// In a word processor, a box around a note is a table with the note and perhaps a title above it.
const MAX_NOTE_BOX_ROWS: usize = 2;

/// The positions that a cell covers. A count of 0 is taken as 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub(super) columns: usize,
    pub(super) rows: usize,
    /// The cell is a placeholder that repeats the cell above it. DOCX writes a row span this way,
    /// where HTML gives `rows` and leaves the covered cells out.
    pub(super) continues_above: bool,
}

impl Span {
    /// The span of an ordinary cell.
    pub(super) const SINGLE: Self = Self {
        columns: 1,
        rows: 1,
        continues_above: false,
    };
}

/// What a table turned out to be.
pub(super) enum Layout {
    /// The rows of a table of data. A row may be shorter than the others.
    Grid(Vec<Vec<Text>>),
    /// The texts of a box around a note, or of a table whose spans are too large to lay out. They
    /// are to be read as paragraphs, so that none is lost and none gets a wrong heading.
    Paragraphs(Vec<Text>),
}

struct Cell {
    text: Text,
    span: Span,
}

/// Collects the cells of one table in the order in which the source writes them.
#[derive(Default)]
pub(super) struct TableBuilder {
    rows: Vec<Vec<Cell>>,
}

impl TableBuilder {
    pub(super) fn begin_row(&mut self) {
        self.rows.push(Vec::new());
    }

    /// Adds an empty cell to the last row.
    pub(super) fn begin_cell(&mut self, span: Span) {
        if let Some(row) = self.rows.last_mut() {
            row.push(Cell {
                text: Text::default(),
                span,
            });
        }
    }

    /// Gives the last cell its text. Text outside any cell, such as a caption, gets its own row.
    pub(super) fn set_text(&mut self, text: Text) {
        match self.rows.last_mut().and_then(|row| row.last_mut()) {
            Some(cell) => cell.text = text,
            None => self.rows.push(vec![Cell {
                text,
                span: Span::SINGLE,
            }]),
        }
    }

    /// Lays out the table. Rows without any text of their own are left out.
    pub(super) fn finish(self) -> Layout {
        if !self.is_note_box()
            && let Some(grid) = self.grid()
        {
            return Layout::Grid(grid);
        }
        let texts = self.rows.into_iter().flatten().map(|cell| cell.text);
        Layout::Paragraphs(texts.filter(|text| !text.is_empty()).collect())
    }

    fn is_note_box(&self) -> bool {
        let counts = self.rows.iter().map(|row| filled_cells(row));
        let counts: Vec<_> = counts.filter(|count| *count > 0).collect();
        counts.len() <= MAX_NOTE_BOX_ROWS && counts.iter().all(|count| *count == 1)
    }

    /// The rows with their spans repeated, or `None` if they would grow beyond `MAX_GROWTH`.
    fn grid(&self) -> Option<Vec<Vec<Text>>> {
        let written: usize = self
            .rows
            .iter()
            .flatten()
            .map(|cell| size_of_text(&cell.text))
            .sum();
        let empty = Text::default();
        let mut placer = Placer {
            empty: &empty,
            row: Vec::new(),
            row_spans: BTreeMap::new(),
            width: 0,
            bytes_left: written.saturating_mul(MAX_GROWTH),
        };
        let mut grid = Vec::new();
        for (row_index, cells) in self.rows.iter().enumerate() {
            placer.place_row(row_index, cells)?;
            if filled_cells(cells) > 0 {
                grid.push(placer.row.clone());
            }
        }
        // People write a large span to mean "the whole width", so it adds no columns of its own.
        let width = placer.width;
        Some(
            grid.into_iter()
                .map(|row| row.into_iter().take(width).cloned().collect())
                .collect(),
        )
    }
}

fn filled_cells(row: &[Cell]) -> usize {
    row.iter().filter(|cell| !cell.text.is_empty()).count()
}

/// Roughly the memory that a copy of `text` takes.
fn size_of_text(text: &Text) -> usize {
    let link_bytes: usize = text.links().map(|(_, target)| target.len()).sum();
    size_of::<Text>() + text.plain().len() + link_bytes
}

/// A cell that reaches down into later rows.
#[derive(Clone, Copy)]
struct RowSpan<'a> {
    text: &'a Text,
    /// The index of the first row that it does not cover.
    end_row: usize,
}

/// Places cells row by row. Its methods return `None` when `bytes_left` runs out.
struct Placer<'a> {
    /// The text of a position that no cell covers.
    empty: &'a Text,
    /// The text in each column of the current row.
    row: Vec<&'a Text>,
    /// The open row spans, by column.
    row_spans: BTreeMap<usize, RowSpan<'a>>,
    /// The number of columns up to the last one in which a cell starts.
    width: usize,
    bytes_left: usize,
}

impl<'a> Placer<'a> {
    fn place_row(&mut self, row_index: usize, cells: &'a [Cell]) -> Option<()> {
        let row_above = std::mem::take(&mut self.row);
        self.row_spans.retain(|_, span| row_index < span.end_row);
        for cell in cells {
            while self.row_spans.contains_key(&self.row.len()) {
                self.push_covered()?;
            }
            let column = self.row.len();
            self.width = self.width.max(column + 1);
            let text = match row_above.get(column) {
                Some(above) if cell.span.continues_above && cell.text.is_empty() => *above,
                _ => &cell.text,
            };
            for _ in 0..cell.span.columns.clamp(1, MAX_COLUMN_SPAN) {
                if cell.span.rows > 1 {
                    let end_row = row_index.saturating_add(cell.span.rows);
                    self.row_spans
                        .insert(self.row.len(), RowSpan { text, end_row });
                }
                self.push(text)?;
            }
        }
        // Cells from above may also reach down to the right of this row's last cell.
        while self.row_spans.range(self.row.len()..).next().is_some() {
            self.push_covered()?;
        }
        Some(())
    }

    /// Fills the next position with the cell that covers it from above, or leaves it empty.
    fn push_covered(&mut self) -> Option<()> {
        let span = self.row_spans.get(&self.row.len());
        let text = span.map_or(self.empty, |span| span.text);
        self.push(text)
    }

    fn push(&mut self, text: &'a Text) -> Option<()> {
        self.bytes_left = self.bytes_left.checked_sub(size_of_text(text))?;
        self.row.push(text);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cell(text: &str) -> (&str, Span) {
        (text, Span::SINGLE)
    }

    fn spanning(text: &str, columns: usize, rows: usize) -> (&str, Span) {
        (
            text,
            Span {
                columns,
                rows,
                ..Span::SINGLE
            },
        )
    }

    /// Each row with `|` between its cells, or each paragraph after a `¶`.
    fn lay_out(rows: &[&[(&str, Span)]]) -> Vec<String> {
        let mut table = TableBuilder::default();
        for row in rows {
            table.begin_row();
            for (text, span) in *row {
                table.begin_cell(*span);
                table.set_text(Text::from_plain(text));
            }
        }
        let join = |row: &Vec<Text>| row.iter().map(Text::plain).collect::<Vec<_>>().join("|");
        match table.finish() {
            Layout::Grid(rows) => rows.iter().map(join).collect(),
            Layout::Paragraphs(texts) => texts
                .iter()
                .map(|text| format!("¶{}", text.plain()))
                .collect(),
        }
    }

    #[test]
    fn each_value_stays_under_its_heading() {
        let rows = lay_out(&[
            &[spanning("Drug", 1, 2), spanning("Dose", 2, 1)],
            &[cell("Adult"), cell("Child")],
            &[cell("A"), spanning("none", 2, 2)],
            &[cell("B")],
            &[cell("C"), cell(""), cell("5")],
        ]);
        assert_eq!(
            rows,
            [
                "Drug|Dose|Dose",
                "Drug|Adult|Child",
                "A|none|none",
                "B|none|none",
                "C||5"
            ]
        );
    }

    #[test]
    fn a_short_row_is_padded_up_to_a_cell_from_above() {
        let rows = lay_out(&[&[cell("a"), cell("b"), spanning("c", 1, 2)], &[cell("d")]]);
        assert_eq!(rows, ["a|b|c", "d||c"]);
    }

    #[test]
    fn a_row_without_text_counts_for_spans_and_is_left_out() {
        let rows = lay_out(&[
            &[spanning("a", 1, 2), cell("b")],
            &[],
            &[cell("c"), cell("d")],
        ]);
        assert_eq!(rows, ["a|b", "c|d"]);
    }

    #[test]
    fn a_placeholder_repeats_the_cell_above() {
        let placeholder = (
            "",
            Span {
                continues_above: true,
                ..Span::SINGLE
            },
        );
        let rows = lay_out(&[
            &[cell("a"), cell("1")],
            &[placeholder, cell("2")],
            &[placeholder, cell("3")],
        ]);
        assert_eq!(rows, ["a|1", "a|2", "a|3"]);
    }

    #[test]
    fn spans_end_at_the_edges_of_the_table() {
        let rows = lay_out(&[
            &[spanning("all", 100, 0)],
            &[spanning("a", 0, usize::MAX), cell("b")],
            &[cell("c")],
        ]);
        assert_eq!(rows, ["all|all", "a|b", "a|c"]);
    }

    #[test]
    fn a_table_with_absurd_spans_is_read_as_paragraphs() {
        let rows = lay_out(&[
            &[spanning("a", usize::MAX, usize::MAX), cell("b")],
            &[cell("c")],
        ]);
        assert_eq!(rows, ["¶a", "¶b", "¶c"]);
    }

    #[test]
    fn a_note_in_a_box_is_not_repeated() {
        let rows = lay_out(&[&[cell(""), cell("Note")], &[spanning("Mind it.", 2, 1)]]);
        assert_eq!(rows, ["¶Note", "¶Mind it."]);
    }
}
