//! Finds tables, by their rules or by the alignment of their cells.

mod cells;
mod columns;
mod ruled;
mod rules;

pub(super) use self::{
    ruled::take_ruled_tables,
    rules::{Rule, Rules},
};
use super::{
    line::Line,
    markers::{caption, is_equation_number, lone_marker, section_depth},
};
use crate::format::pdf::page::Rect;

/// The widest step from one row of a table without rules to the next, in font sizes.
const MAX_ROW_STEP: f64 = 3.0;

/// The fewest rows with several cells that make a table when no rules announce one.
const MIN_ALIGNED_ROWS: usize = 3;

/// Justification stretches a space to at most this many font sizes.
const MAX_STRETCH: f64 = 2.0;

/// A cell's text wraps onto a line at most this many font sizes below.
const MAX_WRAP_STEP: f64 = 1.5;

/// The lines of one cell, from top to bottom.
pub(super) type Cell = Vec<Line>;

pub(super) struct Table {
    pub(super) bounds: Rect,
    /// Rows of equal length. The first is the header.
    pub(super) rows: Vec<Vec<Cell>>,
}

/// The table with which `rows` start, if they do, and how many of them it takes.
pub(super) fn aligned_table(rows: &[Vec<Line>], rules: &Rules) -> Option<(Table, usize)> {
    if !has_cells(&rows[0]) {
        return None;
    }
    let mut length = 1;
    for (index, row) in rows.iter().enumerate().skip(1) {
        let step = (row[0].baseline - rows[index - 1][0].baseline) / row[0].size;
        if step > MAX_ROW_STEP || caption(&row[0].text).is_some() {
            break;
        }
        if has_cells(row) {
            length = index + 1;
        } else if row.len() > 1 || !fits_one_column(&row[0], &rows[..length]) {
            break;
        } else if length == index && step < MAX_WRAP_STEP && row[0].left > rows[0][0].right {
            // The last row's text may wrap. A line at the left edge may be a new paragraph.
            length = index + 1;
        }
    }
    let rows = &rows[..length];
    let full_rows = rows.iter().filter(|row| row.len() > 1).count();
    let is_wide = rows[0].len() >= 3;
    if full_rows < MIN_ALIGNED_ROWS && !(full_rows == 2 && is_wide) {
        return None;
    }
    if rows.iter().all(|row| could_be_justified(row)) {
        return None;
    }
    Some((cells::table(rows, rules)?, length))
}

/// Whether a row could be a line of a paragraph whose spaces are stretched.
fn could_be_justified(row: &[Line]) -> bool {
    let is_space = |pair: &[Line]| pair[1].left - pair[0].right < MAX_STRETCH * pair[0].size;
    row.windows(2).all(is_space) && row.iter().any(Line::is_prose)
}

/// Whether a row has several parts for another reason than a bullet, a number or stretched spaces.
fn has_cells(row: &[Line]) -> bool {
    let [first, .., last] = row else {
        return false;
    };
    let is_section_number = last.style.is_bold
        && !first.text.contains(' ')
        && section_depth(&format!("{} ", first.text)).is_some();
    let is_label = lone_marker(&first.text).is_some() || is_section_number;
    let is_labelled_text = row.len() == 2 && is_label;
    !is_labelled_text && !is_equation_number(&last.text) && caption(&first.text).is_none()
}

/// Whether a line stays clear of all but one of the cells in each of `rows`.
fn fits_one_column(line: &Line, rows: &[Vec<Line>]) -> bool {
    let overlaps = |cell: &&Line| cell.left < line.right && cell.right > line.left;
    let mut recent = rows.iter().rev().take(20);
    recent.all(|row| row.iter().filter(overlaps).count() <= 1)
}
