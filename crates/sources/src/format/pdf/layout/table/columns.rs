//! Finds a table's columns, and the columns that each piece of its text stands in.

use std::ops::Range;

use super::{super::line::Line, rules::Rules};

/// Text is centred over some columns if it is within this many font sizes of their middle.
const CENTER_TOLERANCE: f64 = 0.8;

/// The horizontal extent of the text in a column.
#[derive(Clone, Copy)]
pub(super) struct Column {
    pub(super) left: f64,
    pub(super) right: f64,
}

impl Column {
    pub(super) fn center(self) -> f64 {
        self.left.midpoint(self.right)
    }

    fn overlaps(self, line: &Line) -> bool {
        line.left < self.right && line.right > self.left
    }
}

/// The columns from left to right: the strips that text covers, apart from text across columns.
pub(super) fn find(rows: &[Vec<Line>], header_rows: usize, rules: &Rules) -> Vec<Column> {
    let is_spanning = |line: &Line| {
        let extent = extent(line);
        let mut rows = rows.iter();
        rows.any(|row| row.iter().filter(|other| extent.overlaps(other)).count() > 1)
    };
    // A heading over a group of columns may fit into the gap between two of them.
    let (groups, rest) = rows.split_at(header_rows - 1);
    let plain = rest.iter().flatten().filter(|line| !is_spanning(line));
    let mut extents: Vec<Column> = plain.map(extent).collect();
    extents.sort_by(|a, b| a.left.total_cmp(&b.left));

    let mut columns: Vec<Column> = Vec::new();
    for next in extents {
        match columns.last_mut() {
            Some(last) if next.left < last.right || are_one_column(*last, next, rest, rules) => {
                last.right = last.right.max(next.right);
            }
            _ => columns.push(next),
        }
    }
    let columns = without_false_gaps(columns, rest);
    let mut columns = with_headings_over_values(columns, rest, rules);
    // A column whose only text is a heading in an upper row.
    for line in groups.iter().flatten() {
        if columns.last().is_some_and(|last| line.left > last.right) {
            columns.push(extent(line));
        }
    }
    columns
}

fn extent(line: &Line) -> Column {
    Column {
        left: line.left,
        right: line.right,
    }
}

/// In a grid, two strips of text with no vertical rule between them are one column, unless a row
/// fills both.
fn are_one_column(left: Column, right: Column, rows: &[Vec<Line>], rules: &Rules) -> bool {
    let fills = |row: &[Line], column: Column| row.iter().any(|line| column.overlaps(line));
    let is_boxed_together = |row: &Vec<Line>| {
        let y = row[0].bounds().center().y;
        let (start, end) = (row[0].left, row[row.len() - 1].right);
        rules.walls(y, left.right, right.left).next().is_none()
            && (row.len() == 1 || rules.walls(y, start, end).count() + 1 >= row.len())
            && !(fills(row, left) && fills(row, right))
    };
    let y = rows[0][0].bounds().center().y;
    let has_walls = rules.walls(y, rows[0][0].right, f64::MAX).next().is_some();
    has_walls && rows.iter().all(is_boxed_together)
}

/// Merges two strips if more rows run across the gap between them than stop at it. Such a gap is
/// only padding in a few cells.
fn without_false_gaps(columns: Vec<Column>, rows: &[Vec<Line>]) -> Vec<Column> {
    let mut merged: Vec<Column> = Vec::new();
    for column in columns {
        let Some(last) = merged.last_mut() else {
            merged.push(column);
            continue;
        };
        let crosses = |line: &Line| last.overlaps(line) && column.overlaps(line);
        let is_in_column = |line: &Line| column.overlaps(line) && !crosses(line);
        let across = rows
            .iter()
            .filter(|row| row.len() > 1 && row.iter().any(crosses));
        if across.count()
            > rows
                .iter()
                .filter(|row| row.iter().any(is_in_column))
                .count()
        {
            last.right = column.right;
        } else {
            merged.push(column);
        }
    }
    merged
}

/// Merges a strip that holds only a heading with the neighbour that holds only values, as happens
/// when numbers are aligned to the right under a heading that is aligned to the left.
fn with_headings_over_values(
    columns: Vec<Column>,
    rows: &[Vec<Line>],
    rules: &Rules,
) -> Vec<Column> {
    let (header, body) = (&rows[0], &rows[1..]);
    let has_heading = |column: Column| header.iter().any(|line| column.overlaps(line));
    let has_values = |column: Column| body.iter().flatten().any(|line| column.overlaps(line));
    let is_bare_heading = |column: Column| has_heading(column) && !has_values(column);
    let y = header[0].bounds().center().y;
    let mut merged: Vec<Column> = Vec::new();
    for column in columns {
        match merged.last_mut() {
            Some(last)
                if rules.walls(y, last.right, column.left).next().is_none()
                    && ((is_bare_heading(*last) && !has_heading(column))
                        || (!has_heading(*last) && is_bare_heading(column))) =>
            {
                last.right = column.right;
            }
            _ => merged.push(column),
        }
    }
    merged
}

/// The columns that `line` stands in: those that it overlaps, or else the nearest one. Where
/// vertical rules separate columns elsewhere but not in its row, it spans those too.
pub(super) fn place(line: &Line, row: &[Line], columns: &[Column], rules: &Rules) -> Range<usize> {
    let y = line.bounds().center().y;
    let left_wall = rules.walls(y, f64::MIN, line.left).last();
    let right_wall = rules.walls(y, line.right, f64::MAX).next();
    if let (Some(left), Some(right)) = (left_wall, right_wall) {
        let is_alone = row
            .iter()
            .filter(|other| other.left > left && other.left < right)
            .count()
            == 1;
        let boxed = between(columns, left, right);
        let is_divided_elsewhere = |pair: &[Column]| {
            let gap = pair[0].right..=pair[1].left;
            rules.vertical.iter().any(|rule| gap.contains(&rule.at))
        };
        let is_centered = (line.bounds().center().x - left.midpoint(right)).abs() < line.size;
        if is_alone
            && !boxed.is_empty()
            && (is_centered || columns[boxed.clone()].windows(2).all(is_divided_elsewhere))
        {
            return boxed;
        }
    }
    let first = columns.iter().position(|column| column.overlaps(line));
    let last = columns.iter().rposition(|column| column.overlaps(line));
    if let (Some(first), Some(last)) = (first, last) {
        return first..last + 1;
    }
    let distance = |index: &usize| (columns[*index].center() - extent(line).center()).abs();
    let nearest = (0..columns.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let nearest = nearest.unwrap_or(0);
    nearest..nearest + 1
}

/// Cuts a line that has exactly one word over each of three or more columns into those words. They
/// are cells that stand too close to have been told apart.
pub(super) fn split_tight_cells(line: &Line, columns: &[Column]) -> Vec<Line> {
    let covered: Vec<&Column> = columns
        .iter()
        .filter(|column| column.overlaps(line))
        .collect();
    let words = line.spans.chunk_by(|_, next| !next.follows_space);
    let words: Vec<Line> = words.map(|spans| Line::new(spans.to_vec())).collect();
    let is_aligned = words.len() == covered.len()
        && covered
            .iter()
            .zip(&words)
            .all(|(column, word)| column.overlaps(word));
    if is_aligned && words.len() >= 3 {
        words
    } else {
        vec![line.clone()]
    }
}

/// The columns whose centres lie between two positions.
pub(super) fn between(columns: &[Column], left: f64, right: f64) -> Range<usize> {
    let index_at = |x: f64| columns.partition_point(|column| column.center() < x);
    index_at(left)..index_at(right)
}

/// The widest group of columns that a heading is centred over, among those that `free` allows.
pub(super) fn centered_group(
    line: &Line,
    own: Range<usize>,
    free: Range<usize>,
    columns: &[Column],
) -> Range<usize> {
    let mut best = own.clone();
    for first in free.start..=own.start {
        for last in own.end - 1..free.end {
            let center = columns[first].left.midpoint(columns[last].right);
            let is_centered = (center - extent(line).center()).abs() < CENTER_TOLERANCE * line.size;
            if is_centered && last + 1 - first > best.len() {
                best = first..last + 1;
            }
        }
    }
    best
}
