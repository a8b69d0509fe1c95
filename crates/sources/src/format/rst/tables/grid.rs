//! Finds the cells of a grid table by following the lines around each of them.

use std::collections::BTreeSet;

use super::{super::lines::Line, DrawnCell, columns::Columns};
use crate::format::table::Span;

/// Following the lines may take this many steps for each character of the table. A real table needs
/// about two, but a drawing with many false corners would take quadratic time.
const MAX_STEPS_PER_CHARACTER: usize = 16;

/// The lines and the columns on which a cell's borders lie.
#[derive(Clone, Copy)]
struct Frame {
    top: usize,
    left: usize,
    bottom: usize,
    right: usize,
}

/// How many lines the grid table at the start of `lines` has, if there is one.
pub(super) fn length(lines: &[Line<'_>]) -> Option<usize> {
    let top = lines[0].text;
    let is_border = (top.starts_with("+-") || top.starts_with("+="))
        && top.ends_with('+')
        && top.bytes().all(|sign| b"+-=".contains(&sign));
    let rows = lines
        .iter()
        .take_while(|line| line.text.starts_with(['+', '|']));
    is_border.then(|| rows.count())
}

/// The cells that start in each row, or `None` if the lines do not part the table into cells.
pub(super) fn cells<'a>(lines: &[Line<'a>]) -> Option<Vec<Vec<DrawnCell<'a>>>> {
    let rows: Vec<_> = lines.iter().map(|line| Columns::new(*line)).collect();
    let width = rows[0].width();
    if rows.len() < 3 || rows.iter().any(|row| row.width() != width) {
        return None;
    }
    let mut grid = Grid {
        rows: &rows,
        steps_left: rows.len() * width * MAX_STEPS_PER_CHARACTER,
    };
    let frames = grid.frames()?;
    let tops = sorted(frames.iter().map(|frame| frame.top));
    let lefts = sorted(frames.iter().map(|frame| frame.left));
    let count_within = |borders: &[usize], start: usize, end: usize| {
        borders.partition_point(|at| *at < end) - borders.partition_point(|at| *at < start)
    };
    let cell_of = |frame: &Frame| DrawnCell {
        span: Span {
            columns: count_within(&lefts, frame.left, frame.right),
            rows: count_within(&tops, frame.top, frame.bottom),
            ..Span::SINGLE
        },
        lines: rows[frame.top + 1..frame.bottom]
            .iter()
            .map(|row| row.cut(frame.left + 1..frame.right))
            .collect(),
    };
    let table_rows = frames.chunk_by(|a, b| a.top == b.top);
    Some(
        table_rows
            .map(|row| row.iter().map(cell_of).collect())
            .collect(),
    )
}

fn sorted(borders: impl Iterator<Item = usize>) -> Vec<usize> {
    borders.collect::<BTreeSet<_>>().into_iter().collect()
}

struct Grid<'g, 'a> {
    rows: &'g [Columns<'a>],
    steps_left: usize,
}

impl Grid<'_, '_> {
    /// The frames of all cells, from left to right and from top to bottom.
    fn frames(&mut self) -> Option<Vec<Frame>> {
        let last_line = self.rows.len() - 1;
        let last_column = self.rows[0].width() - 1;
        // This is the line down to which the cells so far cover each column.
        let mut covered = vec![0; last_column];
        let mut corners = BTreeSet::from([(0, 0)]);
        let mut frames = Vec::new();
        while let Some((top, left)) = corners.pop_first() {
            if top == last_line || left == last_column || covered[left] != top {
                continue;
            }
            let Some(frame) = self.frame_at(top, left) else {
                continue;
            };
            let columns = &mut covered[left..frame.right];
            if columns.iter().any(|line| *line != top) {
                return None;
            }
            columns.fill(frame.bottom);
            corners.extend([(top, frame.right), (frame.bottom, left)]);
            frames.push(frame);
        }
        covered
            .iter()
            .all(|line| *line == last_line)
            .then_some(frames)
    }

    /// The smallest closed frame with this top left corner.
    fn frame_at(&mut self, top: usize, left: usize) -> Option<Frame> {
        for right in left + 1..self.rows[0].width() {
            match self.sign(top, right)? {
                b'+' => {}
                b'-' | b'=' => continue,
                _ => return None,
            }
            for bottom in top + 1..self.rows.len() {
                let frame = Frame {
                    top,
                    left,
                    bottom,
                    right,
                };
                match self.sign(bottom, right)? {
                    b'+' if self.is_closed(frame) => return Some(frame),
                    b'+' | b'|' => {}
                    _ => break,
                }
            }
        }
        None
    }

    /// Whether the bottom and the left border of `frame` are drawn.
    fn is_closed(&mut self, frame: Frame) -> bool {
        self.sign(frame.bottom, frame.left) == Some(b'+')
            && (frame.left..frame.right)
                .all(|column| matches!(self.sign(frame.bottom, column), Some(b'+' | b'-' | b'=')))
            && (frame.top..frame.bottom)
                .all(|line| matches!(self.sign(line, frame.left), Some(b'+' | b'|')))
    }

    /// The sign at a position, unless the steps have run out.
    fn sign(&mut self, line: usize, column: usize) -> Option<u8> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(self.rows[line].sign(column))
    }
}
