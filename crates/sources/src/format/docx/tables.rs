//! Reads a table (`tbl`), which holds rows (`tr`) of cells (`tc`).

use super::{backdrop::has_shading, body::PartReader, boxes::BoxTitle, runs::shows_placeholder};
use crate::format::{office::Element, table::Span};

/// Word allows no more columns.
const MAX_COLUMNS: usize = 63;

/// A box around a note is a table with one column: the note, and perhaps a title above it.
const MAX_BOX_ROWS: usize = 2;

/// A cell, or the blank positions before a row's first cell.
struct Cell<'a> {
    /// What the cell shows, unless it shows nothing of its own.
    content: Option<Element<'a>>,
    span: Span,
}

impl<'a> PartReader<'a> {
    pub(super) fn read_table(&mut self, table: Element<'a>) {
        let style = table
            .child("tblPr")
            .and_then(|properties| properties.property("tblStyle"));
        let is_shaded =
            has_shading(table) || style.is_some_and(|id| self.styles.get(&id).run.has_contrast);
        let was_on_white = self.progress.is_on_white;
        self.progress.is_on_white &= !is_shaded;
        self.read_rows(table);
        self.progress.is_on_white = was_on_white;
    }

    fn read_rows(&mut self, table: Element<'a>) {
        let rows = rows(table);
        if self.open_tables > 0 {
            self.read_inner_table(&rows);
            return;
        }
        if rows.len() <= MAX_BOX_ROWS && rows.iter().all(|row| row.len() == 1) {
            let contents: Vec<_> = rows.iter().filter_map(|row| row[0].content).collect();
            if table.descendant("tbl").is_some() || self.title_of(&contents) != BoxTitle::None {
                self.read_box(&contents);
                return;
            }
        }
        let place = self.places.of(table);
        self.open_tables += 1;
        self.progress.blocks.open_table(place.first);
        for row in &rows {
            self.progress.blocks.begin_row();
            for cell in row {
                self.progress.blocks.begin_spanning_cell(cell.span);
                if let Some(content) = cell.content {
                    self.read_blocks(content);
                }
            }
        }
        self.progress.blocks.place = Some(place);
        self.progress.blocks.close_table(place.last);
        self.open_tables -= 1;
    }

    /// Writes a table inside a cell as text, such as `[ Adult ; Child ] [ 8 ; 4 ]`. Every column
    /// keeps its position, so that each value can be matched with its heading.
    fn read_inner_table(&mut self, rows: &[Vec<Cell<'a>>]) {
        let has_columns = rows.iter().any(|row| row.len() > 1);
        for row in rows {
            let mut separator = " [ ".to_owned();
            for cell in row {
                if has_columns {
                    self.progress.blocks.text.push(&separator, 1);
                }
                if let Some(content) = cell.content {
                    self.read_blocks(content);
                }
                separator = " ; ".repeat(cell.span.columns);
            }
            if has_columns && !row.is_empty() {
                self.progress.blocks.text.push(" ] ", 1);
            }
        }
    }
}

fn rows(table: Element<'_>) -> Vec<Vec<Cell<'_>>> {
    let mut found = Vec::new();
    find(table, "tr", false, &mut found);
    found.retain(|row| row.element.at(&["trPr", "del"]).is_none());
    let rows = found.iter().enumerate();
    rows.map(|(index, row)| cells(row, index == 0)).collect()
}

fn cells<'a>(row: &Found<'a>, is_first_row: bool) -> Vec<Cell<'a>> {
    let mut cells = Vec::new();
    let row_properties = row.element.child("trPr");
    let skipped = row_properties.and_then(|row| row.number_property::<usize>("gridBefore"));
    if let Some(columns @ 1..) = skipped {
        let span = Span {
            columns: columns.min(MAX_COLUMNS),
            ..Span::SINGLE
        };
        cells.push(Cell {
            content: None,
            span,
        });
    }
    let mut found = Vec::new();
    find(row.element, "tc", row.is_placeholder, &mut found);
    for Found {
        element,
        is_placeholder,
    } in found
    {
        let properties = element.child("tcPr");
        let continues = |merge: &str| {
            let merge = properties.and_then(|properties| properties.child(merge));
            merge.is_some_and(|merge| !merge.attribute_is("val", "restart"))
        };
        let columns = properties.and_then(|properties| properties.number_property("gridSpan"));
        let columns = columns.unwrap_or(1_usize).clamp(1, MAX_COLUMNS);
        if continues("hMerge")
            && let Some(left) = cells.last_mut()
        {
            left.span.columns += columns;
            continue;
        }
        // Word does not show the text of a cell that is merged into the one above.
        let continues_above = continues("vMerge") && !is_first_row;
        let is_deleted = element.at(&["tcPr", "cellDel"]).is_some();
        let is_blank = continues_above || is_deleted || is_placeholder;
        cells.push(Cell {
            content: if is_blank { None } else { Some(element) },
            span: Span {
                columns,
                rows: 1,
                continues_above,
            },
        });
    }
    cells
}

/// A row or a cell, and whether it is in a content control that is not filled in.
struct Found<'a> {
    element: Element<'a>,
    is_placeholder: bool,
}

/// Collects the rows or the cells in `parent`, which content controls may wrap.
fn find<'a>(parent: Element<'a>, name: &str, is_placeholder: bool, found: &mut Vec<Found<'a>>) {
    for element in parent.children().map(Element::first_alternative) {
        if element.name() == name {
            found.push(Found {
                element,
                is_placeholder,
            });
        } else {
            find(
                element,
                name,
                is_placeholder || shows_placeholder(element),
                found,
            );
        }
    }
}
