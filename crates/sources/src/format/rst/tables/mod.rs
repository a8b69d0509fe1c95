//! Parses the four ways to write a table: as a grid, as simple columns, as a list and as CSV.

mod columns;
mod grid;
mod simple;

use super::{
    directive::Directive,
    directives::DirectiveKind,
    explicit,
    lines::{self, Line},
    parser::Parser,
    tree::{Cell, Node, Snippet, Title},
};
use crate::format::{inline_csv, table::Span};

/// A cell of a table that is drawn with signs.
struct DrawnCell<'a> {
    span: Span,
    lines: Vec<Line<'a>>,
}

impl Parser<'_> {
    /// Reads a grid table or a simple table. One whose lines do not fit together becomes a listing,
    /// which loses no text and puts no value under a wrong heading.
    pub(super) fn drawn_table(&mut self, lines: &[Line<'_>], out: &mut Vec<Node>) -> Option<usize> {
        let (used, drawn) = if let Some(used) = grid::length(lines) {
            (used, grid::cells(&lines[..used]))
        } else {
            let used = simple::length(lines)?;
            (used, simple::cells(&lines[..used]))
        };
        let Some(drawn) = drawn else {
            let text = Snippet::of(&lines[..used]);
            out.push(Node::Code {
                language: String::new(),
                text,
            });
            return Some(used);
        };
        let mut rows = Vec::new();
        for row in drawn {
            let cells = row.iter().map(|cell| self.cell(cell.span, &cell.lines));
            rows.push(cells.collect());
        }
        out.push(Node::Table {
            rows,
            first: lines[0].number,
            last: lines[used - 1].number,
        });
        Some(used)
    }

    fn cell(&mut self, span: Span, lines: &[Line<'_>]) -> Cell {
        let lines = lines::dedent(lines);
        let body = match lines::trim(&lines) {
            // A lone sign such as `-` or `*` is a value, not an empty list.
            [only] if only.text.chars().count() == 1 => vec![Node::Paragraph(Snippet::of(&lines))],
            _ => self.parse(&lines),
        };
        Cell { span, body }
    }

    pub(super) fn table_directive(
        &mut self,
        kind: DirectiveKind,
        directive: &Directive<'_>,
        out: &mut Vec<Node>,
    ) {
        let title = Title::Prose(self.prose(&directive.argument));
        let first = directive.line;
        let last = lines::trim(&directive.content)
            .last()
            .map_or(first, |line| line.number);
        let body = if kind == DirectiveKind::CsvTable {
            vec![Node::Table {
                rows: self.csv_rows(directive),
                first,
                last,
            }]
        } else {
            let mut nodes = self.parse(&directive.content);
            if kind == DirectiveKind::ListTable
                && let Some(rows) = take_list_rows(&mut nodes)
            {
                nodes = vec![Node::Table { rows, first, last }];
            }
            nodes
        };
        out.push(Node::Titled { title, body });
    }

    fn csv_rows(&mut self, directive: &Directive<'_>) -> Vec<Vec<Cell>> {
        let dialect = csv_dialect(directive);
        let header = directive.option("header").unwrap_or_default();
        // Before version 0.21, docutils parted the header at commas whatever the table's dialect.
        let header_dialect = if header.contains(dialect.delimiter) {
            dialect
        } else {
            inline_csv::COMMAS
        };
        let mut records = inline_csv::records(header, header_dialect);
        records.extend(inline_csv::records(
            &lines::join(&directive.content),
            dialect,
        ));
        if let Some(name) = directive.option("file") {
            self.with_file(name, directive.line, |_, text| {
                records.extend(inline_csv::records(text, dialect));
            });
        } else if directive.option("url").is_some() {
            self.collector
                .warn_of_unread_text("a table from the web", directive.line);
        }
        let mut rows = Vec::new();
        for record in records {
            let cells = record.iter().map(|value| {
                let lines = lines::numbered(value, std::iter::repeat(directive.line));
                self.cell(Span::SINGLE, &lines)
            });
            rows.push(cells.collect());
        }
        rows
    }
}

/// Takes the cells out of `nodes`, if those are lists whose items each hold one list.
fn take_list_rows(nodes: &mut [Node]) -> Option<Vec<Vec<Cell>>> {
    let is_row = |item: &Vec<Node>| item.iter().all(|node| matches!(node, Node::List { .. }));
    let is_rows =
        |node: &Node| matches!(node, Node::List { items, .. } if items.iter().all(is_row));
    if !nodes.iter().all(is_rows) {
        return None;
    }
    let mut rows = Vec::new();
    for mut row in take_items(nodes) {
        let cells = take_items(&mut row).into_iter();
        rows.push(
            cells
                .map(|body| Cell {
                    span: flat_table_span(&body),
                    body,
                })
                .collect(),
        );
    }
    Some(rows)
}

fn take_items(lists: &mut [Node]) -> Vec<Vec<Node>> {
    let mut all_items = Vec::new();
    for list in lists {
        if let Node::List { items, .. } = list {
            all_items.append(items);
        }
    }
    all_items
}

/// In a `flat-table`, the roles `cspan` and `rspan` say how many further positions a cell covers.
fn flat_table_span(body: &[Node]) -> Span {
    let Some(Node::Paragraph(text)) = body.first() else {
        return Span::SINGLE;
    };
    let further = |role: &str| {
        let (_, rest) = text.text.split_once(role)?;
        rest.split('`').next()?.parse::<u16>().ok()
    };
    Span {
        columns: 1 + usize::from(further(":cspan:`").unwrap_or(0)),
        rows: 1 + usize::from(further(":rspan:`").unwrap_or(0)),
        ..Span::SINGLE
    }
}

/// The signs that the options of a `csv-table` choose.
fn csv_dialect(directive: &Directive<'_>) -> inline_csv::Dialect {
    let character = |key: &str| match directive.option(key)? {
        "tab" => Some('\t'),
        "space" => Some(' '),
        text => explicit::characters(text).chars().next(),
    };
    inline_csv::Dialect {
        delimiter: character("delim").unwrap_or(inline_csv::COMMAS.delimiter),
        quote: character("quote").unwrap_or(inline_csv::COMMAS.quote),
        escape: character("escape"),
    }
}
