//! Reads tables. Their cells are written one after the other, and the number of columns says where
//! a row ends.

use super::{
    attribute_list::AttributeList,
    reader::{Metadata, Reader},
    syntax::{Delimited, Line},
};
use crate::format::{inline_csv, table::Span};

/// A wider table is shown as a listing.
const MAX_COLUMNS: usize = 1000;

/// Spans and repeats may fill this many positions for each cell that is written. A table with more
/// is shown as a listing, so that a few bytes make no huge table.
const MAX_POSITIONS_PER_CELL: usize = 16;

/// The letters that give a cell or a column its style.
const STYLES: [char; 7] = ['a', 'd', 'e', 'h', 'l', 'm', 's'];

/// The style of a cell that holds blocks and not only text.
const BLOCKS_STYLE: char = 'a';

/// The style of a cell that holds a listing.
const LITERAL_STYLE: char = 'l';

/// What stands before a cell's separator, such as `2+` or `.3+^a`.
#[derive(Clone, Copy)]
struct CellSpec {
    span: Span,
    repeats: usize,
    style: Option<char>,
}

const PLAIN_CELL: CellSpec = CellSpec {
    span: Span::SINGLE,
    repeats: 1,
    style: None,
};

struct Cell {
    spec: CellSpec,
    lines: Vec<Line>,
    /// The index of the table's line in which it starts.
    start: usize,
}

impl Reader<'_> {
    /// Reads the table that covers `whole`, whose lines between the delimiters are `content`.
    pub(super) fn table(&mut self, whole: &[Line], content: &[Line], metadata: &Metadata) {
        let cells = cells_of(&whole[0], content, &metadata.attributes);
        let mut styles = column_styles(metadata.attributes.named("cols").unwrap_or_default());
        if styles.is_empty() {
            let first_line = cells.iter().take_while(|cell| cell.start == cells[0].start);
            let widths = first_line.map(|cell| cell.spec.span.columns * cell.spec.repeats);
            styles = vec![
                None;
                widths
                    .fold(0, usize::saturating_add)
                    .clamp(1, MAX_COLUMNS + 1)
            ];
        }
        let sizes = cells
            .iter()
            .map(|cell| cell.spec.span.columns * cell.spec.span.rows * cell.spec.repeats);
        let positions = sizes.fold(0, usize::saturating_add);
        if styles.len() > MAX_COLUMNS || positions > cells.len() * MAX_POSITIONS_PER_CELL {
            let shown: Vec<_> = content
                .iter()
                .filter(|line| !line.is_comment())
                .cloned()
                .collect();
            self.verbatim(Delimited::Listing, &shown, "", metadata);
            return;
        }
        if self.is_in_table {
            for cell in &cells {
                self.cell(cell, cell.spec.style);
            }
            return;
        }
        self.is_in_table = true;
        self.collector.open_table(whole[0].number);
        self.rows(&cells, &styles);
        self.collector.close_table(whole[whole.len() - 1].number);
        self.is_in_table = false;
    }

    /// Starts a new row whenever all columns are covered, by new cells or by cells from above.
    fn rows(&mut self, cells: &[Cell], styles: &[Option<char>]) {
        // This is the first row that no cell covers yet, for each column.
        let mut free_rows = vec![0; styles.len()];
        let mut row = 0;
        let mut column = 0;
        self.collector.begin_row();
        for cell in cells
            .iter()
            .flat_map(|cell| std::iter::repeat_n(cell, cell.spec.repeats))
        {
            while free_rows.get(column).is_none_or(|free| *free > row) {
                column += 1;
                if column >= styles.len() {
                    column = 0;
                    row += 1;
                    self.collector.begin_row();
                }
            }
            let span = cell.spec.span;
            self.collector.begin_spanning_cell(span);
            self.cell(cell, cell.spec.style.or(styles[column]));
            let end = styles.len().min(column + span.columns);
            free_rows[column..end].fill(row + span.rows);
        }
    }

    fn cell(&mut self, cell: &Cell, style: Option<char>) {
        match style {
            Some(BLOCKS_STYLE) => self.blocks(&cell.lines),
            Some(LITERAL_STYLE) => {
                for line in &cell.lines {
                    self.collector.text.push(&line.text, line.number);
                    self.collector.text.space();
                }
            }
            _ => self.inline.write(&cell.lines, &mut self.collector.text),
        }
        self.collector.end_text();
    }
}

fn cells_of(opening: &Line, content: &[Line], attributes: &AttributeList) -> Vec<Cell> {
    let sign = opening.text.chars().next().unwrap_or('|');
    let separator = attributes
        .named("separator")
        .and_then(|text| text.chars().next());
    let default_delimiter = match (attributes.named("format"), sign) {
        (Some("tsv"), _) => '\t',
        (Some("csv"), _) | (None, ',') => ',',
        (Some("dsv"), _) | (None, ':') => ':',
        _ => return separated_cells(content, separator.unwrap_or(sign)),
    };
    let dialect = inline_csv::Dialect {
        delimiter: separator.unwrap_or(default_delimiter),
        ..inline_csv::COMMAS
    };
    let lines = content.iter().filter(|line| !line.is_comment());
    let texts: Vec<_> = lines.map(|line| line.text.as_str()).collect();
    let mut records = inline_csv::records(&texts.join("\n"), dialect);
    // Lines have lost the tabs at their ends, and with them their last empty cells.
    let width = records.first().map_or(0, Vec::len);
    let mut cells = Vec::new();
    for (start, record) in records.iter_mut().enumerate() {
        if dialect.delimiter == '\t' && record.len() < width {
            record.resize(
                width.min(record.len() * MAX_POSITIONS_PER_CELL),
                String::new(),
            );
        }
        for value in record {
            let lines = value.lines().map(|text| opening.with_text(text)).collect();
            cells.push(Cell {
                spec: PLAIN_CELL,
                lines,
                start,
            });
        }
    }
    cells
}

/// The cells of a table in which `separator` stands before each.
fn separated_cells(content: &[Line], separator: char) -> Vec<Cell> {
    let mut cells: Vec<Cell> = Vec::new();
    for (start, line) in content
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.is_comment())
    {
        let pieces = split_unescaped(&line.text, separator);
        for (index, piece) in pieces.iter().enumerate() {
            let is_last = index + 1 == pieces.len();
            let (text, spec) = if is_last {
                (&piece[..], None)
            } else {
                split_spec(piece, index == 0)
            };
            let text = if index == 0 {
                text.trim_end()
            } else {
                text.trim()
            };
            match cells.last_mut() {
                Some(cell) => cell.lines.push(line.with_text(text)),
                // Asciidoctor also makes a cell of text before the first separator.
                None if !text.is_empty() => {
                    cells.push(Cell {
                        spec: PLAIN_CELL,
                        lines: vec![line.with_text(text)],
                        start,
                    });
                }
                None => {}
            }
            if !is_last {
                cells.push(Cell {
                    spec: spec.unwrap_or(PLAIN_CELL),
                    lines: Vec::new(),
                    start,
                });
            }
        }
    }
    cells
}

fn split_unescaped(line: &str, separator: char) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    for piece in line.split(separator) {
        match pieces.last_mut() {
            Some(previous) if previous.ends_with('\\') => {
                previous.pop();
                previous.push(separator);
                previous.push_str(piece);
            }
            _ => pieces.push(piece.to_owned()),
        }
    }
    pieces
}

/// Splits what stands before a separator into the end of one cell and the spec of the next. A spec
/// follows a space, or starts its line.
fn split_spec(piece: &str, starts_line: bool) -> (&str, Option<CellSpec>) {
    let (text, last_word) = match piece.rsplit_once([' ', '\t']) {
        Some(split) => split,
        None if starts_line => ("", piece),
        None => return (piece, None),
    };
    match parse_spec(last_word) {
        Some(spec) => (text, Some(spec)),
        None => (piece, None),
    }
}

fn parse_spec(word: &str) -> Option<CellSpec> {
    let mut spec = PLAIN_CELL;
    let mut rest = word;
    if let Some((counts, after)) = word.split_once(['+', '*']) {
        let (columns, rows) = counts.split_once('.').unwrap_or((counts, ""));
        let count = |digits: &str| match digits {
            "" => Some(1),
            _ => Some(usize::from(digits.parse::<u16>().ok()?.max(1))),
        };
        if !counts.contains(|c: char| c.is_ascii_digit()) {
            return None;
        } else if word[counts.len()..].starts_with('*') {
            spec.repeats = count(columns)?;
        } else {
            spec.span.columns = count(columns)?;
            spec.span.rows = count(rows)?;
        }
        rest = after;
    }
    let alignment = rest.strip_suffix(STYLES).unwrap_or(rest);
    spec.style = rest[alignment.len()..].chars().next();
    let vertical = alignment.strip_prefix(['<', '^', '>']).unwrap_or(alignment);
    ["", ".<", ".^", ".>"].contains(&vertical).then_some(spec)
}

/// The style of each column that a value such as `3` or `1,2*a` describes.
fn column_styles(cols: &str) -> Vec<Option<char>> {
    if cols.trim().is_empty() {
        return Vec::new();
    }
    if let Ok(count) = cols.trim().parse::<usize>() {
        return vec![None; count.min(MAX_COLUMNS + 1)];
    }
    let mut styles = Vec::new();
    for column in cols.split([',', ';']).map(str::trim).take(MAX_COLUMNS + 1) {
        let count = column
            .split_once('*')
            .and_then(|(count, _)| count.parse().ok());
        let style = column
            .chars()
            .next_back()
            .filter(|last| STYLES.contains(last));
        styles.extend(std::iter::repeat_n(
            style,
            count.unwrap_or(1).min(MAX_COLUMNS),
        ));
    }
    styles
}
