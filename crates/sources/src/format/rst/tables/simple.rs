//! Finds the cells of a simple table, whose columns are marked by runs of `=` above and below.

use std::ops::Range;

use super::{super::lines::Line, DrawnCell, columns::Columns};
use crate::format::table::Span;

/// Every row has a cell in each column, so many columns above many short rows would take quadratic
/// memory. A wider table is shown as a listing.
const MAX_COLUMNS: usize = 64;

/// How many lines the simple table at the start of `lines` has, if there is one. It ends at its
/// third border, or at a border above a blank line.
pub(super) fn length(lines: &[Line<'_>]) -> Option<usize> {
    if !is_drawn_with('=', &lines[0]) || !lines[0].text.contains(' ') {
        return None;
    }
    let mut has_header = false;
    for (index, line) in lines.iter().enumerate().skip(1) {
        if !is_drawn_with('=', line) {
            continue;
        }
        // The underline of a later title is not the end of this table.
        if !line.text.contains(' ') && line.text.len() != lines[0].text.len() {
            break;
        }
        if has_header || lines.get(index + 1).is_none_or(Line::is_blank) {
            return Some(index + 1);
        }
        has_header = true;
    }
    Some(super::super::lines::count_filled(lines))
}

fn is_drawn_with(sign: char, line: &Line<'_>) -> bool {
    line.text.starts_with(sign) && line.text.chars().all(|c| c == sign || c == ' ')
}

/// The cells of each row, or `None` if some text does not keep to the columns.
pub(super) fn cells<'a>(lines: &[Line<'a>]) -> Option<Vec<Vec<DrawnCell<'a>>>> {
    let columns = runs(lines[0].text);
    if columns.len() > MAX_COLUMNS || lines.len() < 3 || !is_drawn_with('=', lines.last()?) {
        return None;
    }
    let mut rows = Vec::new();
    let mut row: Vec<Columns<'a>> = Vec::new();
    for line in &lines[1..] {
        // A line of signs ends a row, and its runs say which columns the row's cells span.
        let is_underline = is_drawn_with('-', line) && line.text.len() >= columns.last()?.start;
        if is_underline && fits(&runs(line.text), &columns) || is_drawn_with('=', line) {
            if !row.is_empty() {
                rows.push(row_cells(&row, &runs(line.text), &columns)?);
                row.clear();
            }
            continue;
        }
        if line.is_blank() && row.is_empty() {
            continue;
        }
        // A line with nothing in its first column continues the row above.
        let line = Columns::new(*line);
        if !row.is_empty() && !line.cut(columns[0].clone()).is_blank() {
            rows.push(row_cells(&row, &columns, &columns)?);
            row.clear();
        }
        row.push(line);
    }
    Some(rows)
}

/// The columns that the runs of signs in a border cover.
fn runs(border: &str) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut start = 0;
    for run in border.split(' ') {
        if !run.is_empty() {
            runs.push(start..start + run.len());
        }
        start += run.len() + 1;
    }
    runs
}

/// Whether each of `spans` starts and ends with a column, as the runs of an underline do and a row
/// of dashes as values does not.
fn fits(spans: &[Range<usize>], columns: &[Range<usize>]) -> bool {
    let end = columns.last().map_or(0, |column| column.end);
    spans.iter().all(|span| {
        columns.iter().any(|column| column.start == span.start)
            && (span.end >= end || columns.iter().any(|column| column.end == span.end))
    })
}

fn row_cells<'a>(
    row: &[Columns<'a>],
    spans: &[Range<usize>],
    columns: &[Range<usize>],
) -> Option<Vec<DrawnCell<'a>>> {
    let mut cells = Vec::new();
    let mut covered = 0;
    for (index, span) in spans.iter().enumerate() {
        if columns.get(covered)?.start != span.start {
            return None;
        }
        let count = columns[covered..]
            .iter()
            .take_while(|column| column.start < span.end)
            .count();
        covered += count;
        // Text may run past the end of the last column, but not into the gap between two.
        let end = match spans.get(index + 1) {
            Some(next)
                if row
                    .iter()
                    .any(|line| !line.cut(span.end..next.start).is_blank()) =>
            {
                return None;
            }
            Some(_) => span.end,
            None => usize::MAX,
        };
        cells.push(DrawnCell {
            span: Span {
                columns: count,
                ..Span::SINGLE
            },
            lines: row.iter().map(|line| line.cut(span.start..end)).collect(),
        });
    }
    Some(cells)
}
