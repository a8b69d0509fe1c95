//! Sorts the lines of a table into cells, so that each value stays under its heading.
//!
//! A cell that spans columns or rows is repeated in each of them. Several rows of headings become
//! one, in which each column has the headings of its groups before its own.

use std::ops::Range;

use super::{
    super::line::Line,
    Cell, Table,
    columns::{self, Column},
    rules::Rules,
};
use crate::format::pdf::page::Rect;

/// The most printed rows that a header has.
const MAX_HEADER_ROWS: usize = 3;

/// The widest step between the lines of one cell, in font sizes.
const MAX_WRAP_STEP: f64 = 1.45;

/// Two rows are at least this many font sizes apart.
const MIN_ROW_STEP: f64 = 0.85;

/// A rule that covers this share of a table's width runs across all of it.
const MIN_FULL_RULE_SHARE: f64 = 0.95;

/// A printed row: one line of text across the table.
struct PrintedRow {
    cells: Vec<Cell>,
    baseline: f64,
    /// For each column, whether a rule separates it from the row above.
    is_ruled_off: Vec<bool>,
}

impl PrintedRow {
    fn has_rule_above(&self) -> bool {
        self.is_ruled_off.contains(&true)
    }
}

/// Makes a table of printed rows, unless they do not line up in at least two columns.
pub(super) fn table(rows: &[Vec<Line>], rules: &Rules) -> Option<Table> {
    let boxes = rows.iter().flatten().map(Line::bounds);
    let bounds = boxes.reduce(|all, next| all.union(next))?;
    let header_rows = count_header_rows(rows, bounds, rules);
    let columns = columns::find(rows, header_rows, rules);
    if columns.len() < 2 {
        return None;
    }

    let mut printed = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let row: &Vec<Line> = &row
            .iter()
            .flat_map(|line| columns::split_tight_cells(line, &columns))
            .collect();
        let mut places: Vec<Range<usize>> = Vec::new();
        for line in row {
            places.push(columns::place(line, row, &columns, rules));
        }
        if index + 1 < header_rows {
            widen_group_headings(&mut places, row, &rows[index + 1], &columns, rules);
        }
        let mut cells = vec![Cell::new(); columns.len()];
        for (line, mut place) in row.iter().zip(places) {
            // A title across the body of the table is no value of any column.
            if row.len() == 1 && index >= header_rows && place.start == 0 {
                place = 0..1;
            }
            for cell in &mut cells[place] {
                cell.push(line.clone());
            }
        }
        let baseline = row[0].baseline;
        // A cell that is centred over two rows stands level with the rule between them, so the
        // search starts at the middle of the row above and not at its baseline.
        let above = &rows[index.saturating_sub(1)][0];
        let above = above.baseline - 0.5 * above.size;
        let is_ruled_off = |column: &Column| {
            let gap = Rect::new(
                column.left,
                above,
                column.right,
                baseline - 0.5 * row[0].size,
            );
            let mut rules = rules.across(gap);
            rules.any(|rule| rule.from < column.left + 1.0 && rule.to > column.right - 1.0)
        };
        printed.push(PrintedRow {
            cells,
            baseline,
            is_ruled_off: columns.iter().map(is_ruled_off).collect(),
        });
    }
    // Text that only has wide spaces puts several pieces of a row into one column.
    let crowded = printed
        .iter()
        .filter(|row| row.cells.iter().any(|cell| cell.len() > 1));
    if crowded.count() * 2 > printed.len() {
        return None;
    }

    let body = printed.split_off(header_rows);
    let mut header = vec![Cell::new(); columns.len()];
    for row in printed {
        append(&mut header, row.cells);
    }
    let mut rows = vec![header];
    rows.extend(logical_rows(body, &columns));
    Some(Table { bounds, rows })
}

/// The header ends at the first rule across the whole table, if one comes soon enough.
fn count_header_rows(rows: &[Vec<Line>], bounds: Rect, rules: &Rules) -> usize {
    for (index, pair) in rows.windows(2).take(MAX_HEADER_ROWS).enumerate() {
        let numbers = pair[0].iter().filter(|line| is_number(line)).count();
        // A row of numbers under a full row of headings is a row of values.
        if index > 0 && numbers > 0 && rows[0].len() >= pair[0].len() {
            break;
        }
        let gap = Rect::new(
            bounds.x0,
            pair[0][0].baseline,
            bounds.x1,
            pair[1][0].baseline,
        );
        let mut rules = rules.across(gap);
        if rules.any(|rule| rule.to - rule.from > MIN_FULL_RULE_SHARE * bounds.width()) {
            let is_group_row = index == 0 && rows.len() > 2 && heads_groups(&pair[0], &pair[1]);
            if !is_group_row {
                return index + 1;
            }
        }
    }
    if rows.len() > 2 && heads_groups(&rows[0], &rows[1]) {
        2
    } else {
        1
    }
}

/// Whether `row` has fewer cells than `next`, which holds headings and no numbers.
fn heads_groups(row: &[Line], next: &[Line]) -> bool {
    let covers_several = |line: &Line| {
        let is_under = |other: &&Line| other.left < line.right && other.right > line.left;
        next.iter().filter(is_under).count() > 1
    };
    let has_fewer = row.len() + 1 < next.len() || row.iter().any(covers_several);
    has_fewer && !next.iter().any(is_number)
}

fn is_number(line: &Line) -> bool {
    // A short unit may follow the digits.
    line.text.matches(char::is_numeric).count() > line.text.matches(char::is_alphabetic).count()
}

/// Extends each heading to the columns of its group: those that a short rule beneath it covers, or
/// else those that it is centred over.
fn widen_group_headings(
    places: &mut [Range<usize>],
    row: &[Line],
    next_row: &[Line],
    columns: &[Column],
    rules: &Rules,
) {
    for (index, line) in row.iter().enumerate() {
        let own = places[index].clone();
        let start = if index == 0 { 1 } else { places[index - 1].end };
        let end = places
            .get(index + 1)
            .map_or(columns.len(), |next| next.start);
        let free = start.min(own.start)..end.max(own.end);
        let gap = Rect::new(line.left, line.baseline, line.right, next_row[0].baseline);
        let underlined = rules.across(gap).next();
        let underlined = underlined.map(|rule| columns::between(columns, rule.from, rule.to));
        places[index] = match underlined {
            Some(group)
                if group.len() > 1 && free.start <= group.start && group.end <= free.end =>
            {
                group
            }
            _ if own.start == 0 => own,
            _ => columns::centered_group(line, own, free, columns),
        };
    }
}

/// Merges the printed rows over which the text of one row wraps.
fn logical_rows(printed: Vec<PrintedRow>, columns: &[Column]) -> Vec<Vec<Cell>> {
    let ruled = printed
        .iter()
        .skip(1)
        .filter(|row| row.has_rule_above())
        .count();
    // With a rule under every row, only the rules count. Numbers stacked in a cell show that the
    // rules separate groups of rows instead.
    let has_stacked_numbers = printed.windows(2).any(|pair| {
        let mut cells = pair[0].cells.iter().zip(&pair[1].cells);
        let is_numeric = |cell: &Cell| cell.first().is_some_and(is_number);
        !pair[1].has_rule_above() && cells.any(|(a, b)| is_numeric(a) && is_numeric(b))
    });
    let is_grid = ruled > 0 && ruled * 5 >= printed.len() && !has_stacked_numbers;

    let mut rows: Vec<PrintedRow> = Vec::new();
    for row in printed {
        match rows.last_mut() {
            Some(last) if !row.has_rule_above() && wraps(last, &row, columns, is_grid) => {
                last.baseline = row.baseline;
                append(&mut last.cells, row.cells);
            }
            _ => rows.push(row),
        }
    }
    for column in 0..columns.len() {
        repeat_down(&mut rows, column);
    }
    rows.into_iter().map(|row| row.cells).collect()
}

/// Whether `next` only carries on the cells of `row`.
fn wraps(row: &PrintedRow, next: &PrintedRow, columns: &[Column], is_grid: bool) -> bool {
    // A cell of one line may be centred beside a cell of two.
    let mut lines = next.cells.iter().flatten();
    if lines.any(|line| next.baseline - row.baseline < MIN_ROW_STEP * line.size) {
        return true;
    }
    let mut filled = 0;
    let mut carried_on = 0;
    for ((above, below), column) in row.cells.iter().zip(&next.cells).zip(columns) {
        let Some(below) = below.first() else {
            continue;
        };
        filled += 1;
        let carries_on = above.last().is_some_and(|above| {
            (above.words > 1 || above.text.ends_with('-'))
                && !is_number(below)
                && above.is_full(below, column.right)
                && next.baseline - row.baseline < MAX_WRAP_STEP * below.size
                && (is_grid || next.cells[0].is_empty() || below.starts_in_lower_case())
        });
        carried_on += usize::from(carries_on);
    }
    let is_complete = filled == columns.len() && row.cells.iter().all(|cell| !cell.is_empty());
    if is_grid && !is_complete {
        return true;
    }
    let are_long =
        next.cells.iter().zip(&row.cells).all(|(below, above)| {
            below.is_empty() || above.last().is_some_and(|line| line.words > 2)
        });
    carried_on == filled && (is_grid || !is_complete || are_long)
}

/// Repeats a cell in each row that it spans, which are rows whose rules leave its column out.
fn repeat_down(rows: &mut [PrintedRow], column: usize) {
    let is_merged = |_: &PrintedRow, row: &PrintedRow| {
        let ruled = row
            .is_ruled_off
            .iter()
            .filter(|is_ruled| **is_ruled)
            .count();
        !row.is_ruled_off[column] && ruled * 2 >= row.cells.len()
    };
    for group in rows.chunk_by_mut(is_merged) {
        let mut filled = group
            .iter()
            .map(|row| &row.cells[column])
            .filter(|cell| !cell.is_empty());
        if let (Some(only), None) = (filled.next().cloned(), filled.next()) {
            for row in group {
                row.cells[column] = only.clone();
            }
        }
    }
}

fn append(row: &mut [Cell], more: Vec<Cell>) {
    for (cell, lines) in row.iter_mut().zip(more) {
        cell.extend(lines);
    }
}
