//! Decides which rows head a table, and gives each column one heading.

use evidence::Text;

use super::{Cell, Row};

/// A header has at most this many rows.
const MAX_HEADER_ROWS: usize = 3;

/// These stand in a column of numbers for a missing one.
const MISSING_VALUES: &[&str] = &["n/a", "na", "n.a.", "nan", "null", "none", "tbd", "#n/a"];

/// Whether a cell holds a number, an amount or a date, rather than a name.
pub(super) fn is_value(cell: &Cell) -> bool {
    let plain = cell.text.plain();
    let unsigned = plain.trim_start_matches(|c: char| !c.is_alphanumeric());
    unsigned.starts_with(|c: char| c.is_ascii_digit())
        || MISSING_VALUES
            .iter()
            .any(|missing| plain.eq_ignore_ascii_case(missing))
}

pub(super) fn is_year(cell: &Cell) -> bool {
    matches!(cell.text.plain().parse(), Ok(1900..=2100))
}

/// Whether a row holds only names, or names and several years that head columns.
pub(super) fn could_be_header(row: &Row) -> bool {
    let values: Vec<&Cell> = row.own_cells().filter(|cell| is_value(cell)).collect();
    values.len() != 1 && values.into_iter().all(is_year)
}

/// How many of a table's rows are its header.
pub(super) fn height(rows: &[Row]) -> usize {
    let mut height = 1;
    while height < MAX_HEADER_ROWS
        && let [above, row, below, ..] = &rows[height - 1..]
        && could_be_header(row)
        && (divides_merged_heading(above, row) || fills_gaps(above, row, below))
    {
        height += 1;
    }
    height
}

/// Whether `row` divides a merged cell above it, as "Adult" and "Child" divide "Fare". Under the
/// other headings it has nothing new, which tells it from a first row of data.
fn divides_merged_heading(above: &Row, row: &Row) -> bool {
    let continues = |column: u32| above.cell(column).is_some_and(|cell| cell.continues_left);
    let is_new = |cell: &Cell| {
        let is_under_merged = continues(cell.column) || continues(cell.column.saturating_add(1));
        !is_under_merged
            && above
                .cell(cell.column)
                .is_some_and(|upper| upper.text != cell.text)
    };
    row.own_cells().any(|cell| continues(cell.column)) && !row.own_cells().any(is_new)
}

/// Whether `row` names the columns of numbers that `above` leaves blank. A merged heading is saved
/// to CSV in this way.
fn fills_gaps(above: &Row, row: &Row, below: &Row) -> bool {
    row.own_cells().any(|cell| {
        above.cell(cell.column).is_none()
            && below
                .cell(cell.column)
                .is_some_and(|cell| is_value(cell) && !is_year(cell))
    })
}

/// The texts that head a column, from the top down, such as "Fare" and "Adult".
pub(super) fn headings(header: &[Row], column: u32) -> Vec<&Text> {
    let mut texts: Vec<&Text> = Vec::new();
    for (index, row) in header.iter().enumerate() {
        let below = header.get(index + 1);
        let cell = row
            .cell(column)
            .or_else(|| spreading_heading(row, below?, column));
        if let Some(cell) = cell
            && texts
                .last()
                .is_none_or(|last| last.plain() != cell.text.plain())
        {
            texts.push(&cell.text);
        }
    }
    texts
}

/// The heading to the left of a blank position, if the row below names each column from it to here.
fn spreading_heading<'a>(row: &'a Row, below: &Row, column: u32) -> Option<&'a Cell> {
    let left = row.cells[..row.cells.partition_point(|cell| cell.column < column)].last()?;
    let count_up_to = |end: u32| below.cells.partition_point(|cell| cell.column < end);
    let named = count_up_to(column.saturating_add(1)) - count_up_to(left.column);
    // A merged heading says itself how far it reaches.
    if !left.continues_left && named == (column - left.column) as usize + 1 {
        Some(left)
    } else {
        None
    }
}
