//! Finds the reading order of a page by cutting it along the gutters between columns of text.
//!
//! A gutter is a vertical strip that no line crosses. The page is cut into what lies above the best
//! gutter, left of it, right of it and below it, and each part is cut again. The gap between the
//! columns of a table is such a strip too, so a gutter must have text that flows on beside it.

use super::{
    line::{Line, vertical_overlap},
    markers::list_marker,
    table::Table,
};
use crate::format::pdf::page::Rect;

/// Left edges within this many points of each other are those of one column.
const EDGE_TOLERANCE: f64 = 1.0;

/// Lines whose tops are within this many points of each other are in one row.
const ROW_TOLERANCE: f64 = 3.0;

/// The widest step between two lines that flow into each other, in font sizes.
const MAX_STEP: f64 = 2.5;

/// White space of this many points across all columns may separate them from what is above.
const MIN_BAND_GAP: f64 = 10.0;

/// One side of a gutter is at most this many times as wide as the other, as when it holds two of
/// three columns.
const MAX_WIDTH_RATIO: f64 = 2.5;

/// A side with less than this share of the other's width is no column.
const MIN_WIDTH_SHARE: f64 = 0.2;

/// Two sides are a table if more than this share of their paragraphs start level with each other.
/// The second share holds where they otherwise look like columns.
const MIN_PAIRED_SHARE: f64 = 0.5;
const MIN_PAIRED_SHARE_IN_COLUMNS: f64 = 0.8;

/// The cells of a table seldom have this many words in a line.
const MIN_LONG_LINE_WORDS: usize = 7;

/// Lines on the two sides of a gap are level if their baselines are within this many points.
const BASELINE_TOLERANCE: f64 = 1.5;

/// Something that has one place in the reading order.
pub(super) enum Element {
    Line(Line),
    Table(Table),
}

impl Element {
    fn bounds(&self) -> Rect {
        match self {
            Self::Line(line) => line.bounds(),
            Self::Table(table) => table.bounds,
        }
    }

    fn line(&self) -> Option<&Line> {
        match self {
            Self::Line(line) => Some(line),
            Self::Table(_) => None,
        }
    }
}

/// A strip at `x` between the heights `top` and `bottom`.
struct Gutter {
    x: f64,
    top: f64,
    bottom: f64,
    score: usize,
}

/// Splits a page into regions of one column each, in reading order.
pub(super) fn regions(mut elements: Vec<Element>) -> Vec<Vec<Element>> {
    if elements.is_empty() {
        return Vec::new();
    }
    elements.sort_by(|a, b| a.bounds().y0.total_cmp(&b.bounds().y0));
    let Some(gutter) = best_gutter(&elements) else {
        return vec![elements];
    };
    let [mut above, mut left, mut right, mut below] = [const { Vec::new() }; 4];
    for element in elements {
        let bounds = element.bounds();
        if bounds.y0 < gutter.top {
            above.push(element);
        } else if bounds.y0 > gutter.bottom {
            below.push(element);
        } else if bounds.x0 < gutter.x {
            left.push(element);
        } else {
            right.push(element);
        }
    }
    [above, left, right, below]
        .into_iter()
        .flat_map(regions)
        .collect()
}

/// Whether the lines are set in several columns of running text.
pub(super) fn has_columns(lines: &[Line]) -> bool {
    regions(lines.iter().cloned().map(Element::Line).collect()).len() > 1
}

/// `elements` are sorted from top to bottom.
fn best_gutter(elements: &[Element]) -> Option<Gutter> {
    let mut edges: Vec<f64> = elements.iter().map(|element| element.bounds().x0).collect();
    edges.sort_by(f64::total_cmp);
    let mut best: Option<Gutter> = None;
    for aligned in edges.chunk_by(|a, b| b - a < EDGE_TOLERANCE / 2.0) {
        let x = aligned[0] - EDGE_TOLERANCE;
        for stretch in free_stretches(elements, x) {
            let stretch = without_other_bands(stretch, x);
            let starts_here = |element: &Element| (x..x + 3.0).contains(&element.bounds().x0);
            if !stretch.iter().any(starts_here) {
                continue;
            }
            let score = score(stretch, x);
            if score > best.as_ref().map_or(0, |best| best.score) {
                let top = stretch[0].bounds().y0;
                let bottom = stretch[stretch.len() - 1].bounds().y0;
                best = Some(Gutter {
                    x,
                    top,
                    bottom,
                    score,
                });
            }
        }
    }
    best
}

/// The runs of elements that leave the strip at `x` free. A line that crosses it ends a run, and
/// takes the other lines of its row with it.
fn free_stretches(elements: &[Element], x: f64) -> impl Iterator<Item = &[Element]> {
    let crosses = |element: &&Element| element.bounds().x0 < x && element.bounds().x1 > x;
    let crossing_rows: Vec<f64> = elements
        .iter()
        .filter(crosses)
        .map(|element| element.bounds().y0)
        .collect();
    elements.split(move |element| {
        let top = element.bounds().y0;
        let next = crossing_rows.partition_point(|row| *row < top - ROW_TOLERANCE);
        crossing_rows
            .get(next)
            .is_some_and(|row| *row < top + ROW_TOLERANCE)
    })
}

/// Trims what only happens to leave the gutter free, such as a list of authors or a wide table
/// that stands above or below the columns.
fn without_other_bands(stretch: &[Element], x: f64) -> &[Element] {
    let mut bands: Vec<&[Element]> = Vec::new();
    let mut start = 0;
    let mut bottom = f64::MAX;
    for (index, element) in stretch.iter().enumerate() {
        let bounds = element.bounds();
        if bounds.y0 - bottom > MIN_BAND_GAP {
            bands.push(&stretch[start..index]);
            start = index;
        }
        bottom = if index == start {
            bounds.y1
        } else {
            bottom.max(bounds.y1)
        };
    }
    bands.push(&stretch[start..]);

    let is_foreign = |band: &&&[Element]| {
        let (left, right) = sides(band, x);
        left.lines >= 2 && right.lines >= 2 && left.flowing + right.flowing == 0
    };
    let above: usize = bands
        .iter()
        .take_while(is_foreign)
        .map(|band| band.len())
        .sum();
    let below: usize = bands
        .iter()
        .rev()
        .take_while(is_foreign)
        .map(|band| band.len())
        .sum();
    stretch
        .get(above..stretch.len() - below)
        .unwrap_or_default()
}

/// How many lines flow on beside a gutter at `x`, or 0 if it does not divide columns.
fn score(stretch: &[Element], x: f64) -> usize {
    let (left, right) = sides(stretch, x);
    let (Some(left_bounds), Some(right_bounds)) = (left.bounds, right.bounds) else {
        return 0;
    };
    if vertical_overlap(left_bounds, right_bounds) <= 0.0 {
        return 0;
    }
    let flowing = left.flowing + right.flowing;
    let widths = [left_bounds.width(), right_bounds.width()];
    let is_balanced = widths[0].max(widths[1]) < MAX_WIDTH_RATIO * widths[0].min(widths[1]);
    if is_balanced && left.is_running_text() && right.is_running_text() {
        return flowing.max(1);
    }
    if flowing < 2 {
        return 0;
    }
    // In a table or a list, whatever starts on one side has its partner starting on the other.
    let has_partner = |y: &&f64| {
        right
            .starts
            .iter()
            .any(|other| (*y - other).abs() < BASELINE_TOLERANCE)
    };
    let partners = left.starts.iter().filter(has_partner).count();
    // Two columns of short paragraphs on one grid of baselines have many partners by chance.
    let could_be_columns = is_balanced && left.flowing > 0 && right.flowing > 0;
    let needed_share = if could_be_columns {
        MIN_PAIRED_SHARE_IN_COLUMNS
    } else {
        MIN_PAIRED_SHARE
    };
    let is_paired =
        partners as f64 > needed_share * left.starts.len().max(right.starts.len()) as f64;
    // The numbers of equations, or bullets, are too narrow to be a column.
    let is_narrow = widths[0].min(widths[1]) < MIN_WIDTH_SHARE * widths[0].max(widths[1]);
    let narrow_side = if widths[0] < widths[1] { &left } else { &right };
    if is_paired || (is_narrow && narrow_side.flowing == 0 && !narrow_side.is_unrelated) {
        return 0;
    }
    flowing
}

/// What stands next to a gutter on one side.
#[derive(Default)]
struct Side {
    bounds: Option<Rect>,
    lines: usize,
    /// How many lines carry on the line above them.
    flowing: usize,
    /// How many lines have many words and end in mid-sentence.
    long_lines: usize,
    /// The baselines of the lines that do not flow.
    starts: Vec<f64>,
    /// Whether most of its lines have words and stand beside the middle of the other side's
    /// paragraphs, as notes in a margin do.
    is_unrelated: bool,
}

fn sides(stretch: &[Element], x: f64) -> (Side, Side) {
    let (left, right): (Vec<&Element>, Vec<&Element>) =
        stretch.iter().partition(|element| element.bounds().x0 < x);
    let left_lines = nearest_lines(&left, x);
    let right_lines = nearest_lines(&right, x);
    let mut left = Side::new(&left, &left_lines);
    let mut right = Side::new(&right, &right_lines);
    left.is_unrelated = is_unrelated(&left_lines, &right);
    right.is_unrelated = is_unrelated(&right_lines, &left);
    (left, right)
}

fn is_unrelated(lines: &[&Line], other: &Side) -> bool {
    let is_note = |line: &&&Line| {
        line.text.chars().filter(|c| c.is_alphabetic()).count() > 3
            && other
                .starts
                .iter()
                .all(|y| (y - line.baseline).abs() > BASELINE_TOLERANCE)
    };
    lines.iter().filter(is_note).count() * 2 >= lines.len()
}

/// Of each row, the line that is nearest to the gutter.
fn nearest_lines<'a>(elements: &[&'a Element], x: f64) -> Vec<&'a Line> {
    let distance = |line: &Line| (line.left - x).abs();
    let mut nearest: Vec<&Line> = Vec::new();
    for line in elements.iter().filter_map(|element| element.line()) {
        match nearest.last_mut() {
            Some(last) if last.is_level_with(line) => {
                if distance(line) < distance(last) {
                    *last = line;
                }
            }
            _ => nearest.push(line),
        }
    }
    nearest
}

impl Side {
    fn new(elements: &[&Element], lines: &[&Line]) -> Self {
        let boxes = elements.iter().map(|element| element.bounds());
        let mut side = Self {
            bounds: boxes.reduce(|all, next| all.union(next)),
            lines: lines.len(),
            long_lines: lines
                .iter()
                .filter(|line| line.words >= MIN_LONG_LINE_WORDS && !line.is_finished())
                .count(),
            ..Self::default()
        };
        for (index, line) in lines.iter().enumerate() {
            let nearby = &lines[index.saturating_sub(4)..lines.len().min(index + 4)];
            let margin = nearby
                .iter()
                .map(|line| line.right)
                .fold(f64::MIN, f64::max);
            if index > 0 && flows_into(lines[index - 1], line, margin) {
                side.flowing += 1;
            } else {
                side.starts.push(line.baseline);
            }
        }
        side
    }

    /// Whether its paragraphs or its lines are longer than the cells of a table usually are.
    fn is_running_text(&self) -> bool {
        let has_long_lines = self.long_lines >= 2 && self.long_lines * 5 >= self.lines * 3;
        self.flowing >= (2 * self.starts.len()).clamp(1, 20) || has_long_lines
    }
}

fn flows_into(line: &Line, next: &Line, margin: f64) -> bool {
    // A capital letter may start a new cell, unless the line is justified up to the margin.
    let is_justified = margin - line.right < 0.5 && line.words > 5 && !line.is_finished();
    let starts_afresh = next
        .text
        .starts_with(|c: char| c.is_uppercase() || c.is_numeric());
    // Centred lines, such as names and addresses, are broken by hand.
    let is_centered = (line.bounds().center().x - next.bounds().center().x).abs() < 1.0
        && (line.left - next.left).abs() > 1.0;
    line.is_prose()
        && !is_centered
        && next.has_size(line.size)
        && next.baseline - line.baseline < MAX_STEP * line.size
        && line.is_full(next, margin)
        && (is_justified || !starts_afresh)
        && list_marker(&next.text).is_none()
}
