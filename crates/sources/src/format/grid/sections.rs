//! Finds where one table of a sheet ends and the next begins.
//!
//! People put blank rows both between tables and within one. After a blank row, a new table starts
//! only if its first row looks like a header.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use evidence::ends_sentence;

use super::{
    Cell, Row,
    header::{could_be_header, is_value, is_year},
};

/// This many blank rows part two tables, even if nothing else tells them apart.
const WIDE_GAP: u32 = 2;

/// Above a header of this many columns, rows of two cells are fields such as "Date | 1 May".
const MIN_COLUMNS_UNDER_FIELDS: usize = 4;

/// Such fields are looked for in this many rows.
const MAX_FIELDS: usize = 10;

/// This many short lines in one column are a table with that column.
const MIN_ROWS_OF_ONE_COLUMN: usize = 3;

/// Splitting takes a pass over the rows for each table, so no more are found side by side.
const MAX_TABLES_SIDE_BY_SIDE: usize = 8;

/// Lines of text, and the table below them. Either may be empty.
#[derive(Default)]
pub(super) struct Section {
    pub(super) lines: Vec<Row>,
    pub(super) table: Vec<Row>,
}

pub(super) fn find(rows: Vec<Row>) -> Vec<Section> {
    let mut sections = Vec::new();
    for mut section in split_at_blank_rows(rows) {
        if section.table.is_empty() {
            sections.extend(with_single_columns(section.lines));
            continue;
        }
        let field_count = count_fields(&section.table);
        section.lines.extend(section.table.drain(..field_count));
        for _ in 1..MAX_TABLES_SIDE_BY_SIDE {
            let Some(right) = split_off_right(&mut section.table) else {
                break;
            };
            sections.push(mem::take(&mut section));
            section.table = right;
        }
        sections.push(section);
    }
    for section in &mut sections {
        // Tables side by side each have their title in the same row.
        let titles = section.table.iter().take_while(|row| is_line(row)).count();
        if section.table.iter().any(|row| !is_line(row)) {
            section.lines.extend(section.table.drain(..titles));
        }
        if let Some(header) = section
            .lines
            .pop_if(|line| is_lone_heading(line, &section.table))
        {
            section.table.insert(0, header);
        }
    }
    sections
}

fn split_at_blank_rows(rows: Vec<Row>) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut current = Section::default();
    // These lines follow a blank row. The next full row decides whether they are titles of a new
    // table or subheadings within the current one.
    let mut lines = Vec::new();
    let mut rows = rows.into_iter().peekable();
    while let Some(row) = rows.next() {
        let is_attached =
            !current.table.is_empty() && lines.is_empty() && row.blank_rows_above == 0;
        if is_attached {
            current.table.push(row);
        } else if is_line(&row) {
            lines.push(row);
        } else if current.table.is_empty()
            || starts_table(&row, rows.peek(), &current.table, !lines.is_empty())
        {
            let next = Section {
                lines: mem::take(&mut lines),
                table: vec![row],
            };
            sections.push(mem::replace(&mut current, next));
        } else {
            current.table.append(&mut lines);
            current.table.push(row);
        }
    }
    sections.push(current);
    sections.push(Section {
        lines,
        table: Vec::new(),
    });
    sections
}

fn is_line(row: &Row) -> bool {
    row.own_cells().nth(1).is_none()
}

/// Whether a line right above rows of data heads one of their columns, as in `,Fare`. A title would
/// stand in the first column.
fn is_lone_heading(line: &Row, table: &[Row]) -> bool {
    table.first().is_some_and(|row| {
        line.cells.len() == 1
            && row.blank_rows_above == 0
            && extent(line).0 > extent(row).0
            && !could_be_header(row)
    })
}

fn is_bold(row: &Row) -> bool {
    row.cells.iter().all(|cell| cell.is_bold)
}

/// The first and the last column of a row.
fn extent(row: &Row) -> (u32, u32) {
    (row.cells[0].column, row.cells[row.cells.len() - 1].column)
}

/// Whether `row`, which follows a gap below `table`, is the header of another table.
fn starts_table(row: &Row, next: Option<&Row>, table: &[Row], has_title: bool) -> bool {
    let header = &table[0];
    let last = &table[table.len() - 1];
    let (first_column, last_column) = extent(row);
    let is_wider = last_column > extent(header).1.max(extent(last).1);
    if is_wider && table.len() == 1 {
        return true;
    }
    let Some(next) = next.filter(|next| next.blank_rows_above == 0) else {
        return false;
    };
    // A bold row of sums is followed by a gap or by nothing, and a bold header by plain rows.
    let stands_out = is_bold(row) && !is_bold(next) && !is_line(next);
    if !could_be_header(row) {
        return is_wider || (stands_out && has_title);
    }
    let has_value_under_name = |other: &Row| {
        row.own_cells().any(|cell| {
            other
                .cell(cell.column)
                .is_some_and(|other| is_value(other) && !is_year(other))
        })
    };
    let has_other_columns = (first_column, last_column) == extent(next)
        && extent(row) != extent(header)
        && extent(row) != extent(last);
    let has_body = table.len() > 1;
    stands_out
        || is_wider
        || has_value_under_name(next)
        || (has_body && (has_value_under_name(last) || has_other_columns))
        || (has_body && !is_bold(header) && (has_title || row.blank_rows_above >= WIDE_GAP))
}

/// How many rows at the top of a table are fields such as "Date | 1 May", above its real header.
fn count_fields(table: &[Row]) -> usize {
    let is_short = |row: &&Row| row.own_cells().nth(2).is_none();
    let count = table.iter().take(MAX_FIELDS).take_while(is_short).count();
    let Some(header) = table.get(count) else {
        return 0;
    };
    let first_column = extent(header).0;
    let is_label = |row: &Row| row.cells[0].text.plain().ends_with([':', '：']);
    let has_labels = table[..count].iter().any(is_label);
    let is_field = |row: &Row| {
        let is_narrow = extent(row) == (first_column, first_column + 1)
            && header.cells.len() >= MIN_COLUMNS_UNDER_FIELDS;
        has_labels || is_narrow || is_line(row)
    };
    if could_be_header(header) && table[..count].iter().all(is_field) {
        count
    } else {
        0
    }
}

/// Makes a table of each run of short lines in one column, and leaves the other lines as text.
fn with_single_columns(lines: Vec<Row>) -> Vec<Section> {
    let mut runs: Vec<Vec<Row>> = Vec::new();
    for row in lines {
        match runs.last_mut() {
            Some(run) if row.blank_rows_above == 0 && extent(&run[0]) == extent(&row) => {
                run.push(row)
            }
            _ => runs.push(vec![row]),
        }
    }
    let mut sections = Vec::new();
    for run in runs {
        let has_sentence = run
            .iter()
            .any(|row| ends_sentence(row.cells[0].text.plain()));
        let mut section = Section::default();
        if run.len() >= MIN_ROWS_OF_ONE_COLUMN && !has_sentence {
            section.table = run;
        } else {
            section.lines = run;
        }
        sections.push(section);
    }
    sections
}

/// Takes out the rows of a second table to the right, if there is one.
///
/// An empty column alone may be mere spacing. So both sides need two columns. They must also start
/// with the same heading, or else differ in length while the right side starts with names.
fn split_off_right(table: &mut Vec<Row>) -> Option<Vec<Row>> {
    let mut by_column: BTreeMap<u32, Vec<&Cell>> = BTreeMap::new();
    for cell in table.iter().flat_map(|row| &row.cells) {
        by_column.entry(cell.column).or_default().push(cell);
    }
    let columns: Vec<u32> = by_column.keys().copied().collect();
    let top_texts = |column: u32| -> BTreeSet<&str> {
        let names = by_column[&column]
            .iter()
            .take(2)
            .filter(|cell| !is_value(cell));
        names.map(|cell| cell.text.plain()).collect()
    };
    let starts_second_table = |border: &u32| {
        let has_names = !by_column[border].iter().any(|cell| is_value(cell));
        let is_on_one_side = |row: &Row| extent(row).1 < *border || extent(row).0 >= *border;
        !top_texts(columns[0]).is_disjoint(&top_texts(*border))
            || (has_names && table.iter().any(is_on_one_side))
    };
    let border = columns
        .windows(4)
        .filter(|four| four[2] > four[1] + 1 && four[3] == four[2] + 1)
        .map(|four| four[2])
        .take(MAX_TABLES_SIDE_BY_SIDE)
        .find(starts_second_table)?;
    let mut right = Vec::new();
    for row in table.iter_mut() {
        let cells = row
            .cells
            .split_off(row.cells.partition_point(|cell| cell.column < border));
        if !cells.is_empty() {
            right.push(Row { cells, ..*row });
        }
    }
    table.retain(|row| !row.cells.is_empty());
    Some(right)
}
