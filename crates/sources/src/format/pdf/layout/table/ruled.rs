//! Finds the tables that lie between horizontal rules of equal length.

use super::{
    super::{
        columns::has_columns,
        line::{Line, into_rows},
        markers::caption,
        span::Span,
    },
    Table, cells, has_cells,
    rules::{Rule, Rules, TOUCH},
};
use crate::format::pdf::page::Rect;

/// A shorter rule, in points, underlines a word or divides a fraction.
const MIN_TABLE_WIDTH: f64 = 50.0;

/// Inside a table, a gap of this many font sizes separates cells.
const MIN_CELL_GAP: f64 = 0.75;

/// The widest gap, in font sizes, between a table and a row of it that lies outside its rules.
const MAX_OUTER_ROW_GAP: f64 = 1.0;

/// A line without cells that fills this share of a band's width is running text.
const MIN_WIDE_TEXT_SHARE: f64 = 0.85;

/// A band of a table has at most this many font sizes of height for each row.
const MAX_ROW_HEIGHT: f64 = 3.0;

/// A band with only a title in it is at most this many font sizes high.
const MAX_TITLE_HEIGHT: f64 = 2.5;

/// Removes the lines of each ruled table from `lines`, and returns the tables.
pub(crate) fn take_ruled_tables(lines: &mut Vec<Line>, rules: &Rules) -> Vec<Table> {
    let mut tables = Vec::new();
    for stack in rules.stacks(MIN_TABLE_WIDTH) {
        let bands = stack.windows(2).map(|pair| {
            Rect::new(
                pair[0].from - TOUCH,
                pair[0].at,
                pair[0].to + TOUCH,
                pair[1].at,
            )
        });
        let bands: Vec<Rect> = bands.collect();
        let runs: Vec<&[Rect]> = bands
            .split(|band| !is_table_band(*band, lines, rules))
            .collect();
        for run in runs {
            let Some(area) = run.iter().copied().reduce(|all, next| all.union(next)) else {
                continue;
            };
            let area = with_outer_rows(area, lines, rules);
            let inside = lines.iter().filter(|line| is_in(line, area));
            let rows = into_rows(
                inside
                    .flat_map(|line| cut_into_cells(line, rules))
                    .collect(),
            );
            if rows.iter().filter(|row| has_cells(row)).count() >= 2
                && let Some(table) = cells::table(&rows, rules)
            {
                lines.retain(|line| !is_in(line, area));
                tables.push(table);
            }
        }
    }
    tables
}

/// Extends a table by the rows of cells just above its first rule and below its last, since many
/// tables have a rule under their header but none over it.
fn with_outer_rows(mut area: Rect, lines: &[Line], rules: &Rules) -> Rect {
    let is_within_width = |line: &&Line| line.right > area.x0 && line.left < area.x1;
    let beside = lines.iter().filter(is_within_width);
    let rows = into_rows(
        beside
            .flat_map(|line| cut_into_cells(line, rules))
            .collect(),
    );
    let (left, right) = (area.x0, area.x1);
    let is_table_row = |row: &[Line]| {
        has_cells(row)
            && row
                .iter()
                .all(|line| line.left > left && line.right < right && line.words < 6)
    };
    let inner = area;
    for row in rows
        .iter()
        .rev()
        .filter(|row| row[0].bounds().center().y < inner.y0)
    {
        if !is_table_row(row) || area.y0 - row[0].baseline > MAX_OUTER_ROW_GAP * row[0].size {
            break;
        }
        area.y0 = row[0].bounds().y0;
    }
    for row in rows
        .iter()
        .filter(|row| row[0].bounds().center().y > inner.y1)
    {
        if !is_table_row(row) || row[0].bounds().y0 - area.y1 > MAX_OUTER_ROW_GAP * row[0].size {
            break;
        }
        area.y1 = row[0].bounds().y1;
    }
    area
}

fn is_in(line: &Line, area: Rect) -> bool {
    area.contains(line.bounds().center())
}

/// Whether the band between two rules is part of a table, and not the text between two tables.
fn is_table_band(band: Rect, lines: &[Line], rules: &Rules) -> bool {
    let inside: Vec<Line> = lines
        .iter()
        .filter(|line| is_in(line, band))
        .cloned()
        .collect();
    let sticks_out =
        |line: &Line| line.left < band.x0 - line.size || line.right > band.x1 + line.size;
    if inside.iter().any(sticks_out) {
        return false;
    }
    let spans_band = |rule: &&Rule| rule.from < band.y0 + TOUCH && rule.to > band.y1 - TOUCH;
    let walls = rules.vertical.iter().filter(spans_band);
    let walls = walls.filter(|rule| (band.x0..band.x1).contains(&rule.at));
    if walls.count() >= 3 {
        return true;
    }
    if inside.is_empty() {
        return band.height() < 3.0 * TOUCH;
    }
    if inside.iter().any(|line| caption(&line.text).is_some()) || has_columns(&inside) {
        return false;
    }
    let rows = into_rows(
        inside
            .iter()
            .flat_map(|line| cut_into_cells(line, rules))
            .collect(),
    );
    let is_wide_text = |row: &Vec<Line>| {
        !has_cells(row)
            && row[row.len() - 1].right - row[0].left > MIN_WIDE_TEXT_SHARE * band.width()
    };
    let is_snug = band.height() < MAX_ROW_HEIGHT * rows[0][0].size * rows.len() as f64;
    let is_one_title = rows.len() == 1 && band.height() < MAX_TITLE_HEIGHT * rows[0][0].size;
    is_one_title
        || (is_snug && rows.iter().any(|row| has_cells(row)) && !rows.iter().any(is_wide_text))
}

/// Cuts a line at vertical rules and wide gaps.
fn cut_into_cells(line: &Line, rules: &Rules) -> Vec<Line> {
    let is_one_cell = |before: &Span, after: &Span| {
        let is_wide = after.left - before.right > MIN_CELL_GAP * line.size;
        let y = line.baseline - 0.3 * line.size;
        (!is_wide || line.is_prose()) && rules.walls(y, before.right, after.left).next().is_none()
    };
    let parts = line.spans.chunk_by(is_one_cell);
    parts.map(|spans| Line::new(spans.to_vec())).collect()
}
