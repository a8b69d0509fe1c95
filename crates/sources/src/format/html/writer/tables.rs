//! Tells tables of data from those that lay out a page, and writes the former cell by cell.

use std::mem;

use super::Writer;
use crate::format::{
    collector::MAX_ICON_DESCRIPTION_BYTES,
    html::{
        elements::{is_cell, is_row_group},
        tree::Node,
    },
    table::Span,
};

/// A cell with more text than this, in a table without headings, is a column of the page.
const MAX_DATA_CELL_BYTES: usize = 1500;

/// A table with this many rows of several values holds data, even if a cell holds much else.
const MIN_GRID_ROWS: usize = 3;

/// The parts of a table, without those of the tables inside it.
#[derive(Default)]
struct Parts<'a> {
    caption: Option<Node<'a>>,
    /// The cells of each row in each group, such as `<thead>`, in the order that browsers show.
    groups: Vec<Vec<Vec<Node<'a>>>>,
    /// What stands in the table but in no cell. Browsers show it above the table.
    strays: Vec<Node<'a>>,
}

impl<'a> Parts<'a> {
    fn of(table: Node<'a>) -> Self {
        let mut parts = Self::default();
        let mut children: Vec<_> = table.children().collect();
        children.sort_by_key(|child| match child.name() {
            "thead" => 0,
            "tfoot" => 2,
            _ => 1,
        });
        parts.groups.push(Vec::new());
        for child in children {
            parts.add(child);
        }
        parts
    }

    fn add(&mut self, node: Node<'a>) {
        let Some(rows) = self.groups.last_mut() else {
            return;
        };
        match node.name() {
            "caption" if self.caption.is_none() => self.caption = Some(node),
            "tr" => {
                rows.push(Vec::new());
                self.add_children(node);
            }
            name if is_cell(name) => match rows.last_mut() {
                Some(row) => row.push(node),
                None => rows.push(vec![node]),
            },
            name if is_row_group(name) => {
                self.groups.push(Vec::new());
                self.add_children(node);
                self.groups.push(Vec::new());
            }
            // Old pages put a `<form>` or a `<font>` around rows and cells.
            "table" => self.strays.push(node),
            _ if node.elements().any(|inner| is_cell(inner.name())) => self.add_children(node),
            _ => self.strays.push(node),
        }
    }

    fn add_children(&mut self, element: Node<'a>) {
        for child in element.children() {
            self.add(child);
        }
    }

    fn rows(&self) -> impl Iterator<Item = &Vec<Node<'a>>> {
        self.groups.iter().flatten()
    }

    fn cells(&self) -> impl Iterator<Item = Node<'a>> {
        self.rows().flatten().copied()
    }
}

/// Whether a table holds data in rows and columns, and does not just place things on the page.
pub(in crate::format::html) fn is_data_table(table: Node<'_>) -> bool {
    if table.has("role", "presentation") || table.has("role", "none") {
        return false;
    }
    let parts = Parts::of(table);
    let heading_cells = parts.cells().filter(|cell| cell.name() == "th").count();
    if parts.caption.is_some() || heading_cells > 1 {
        return true;
    }
    let has_text = |cell: &&Node<'_>| cell.first_text().is_some();
    let full_rows = parts
        .rows()
        .filter(|row| row.iter().filter(has_text).count() > 1)
        .count();
    let is_grid = full_rows >= MIN_GRID_ROWS;
    let is_page_part = |cell: Node<'_>| {
        let texts = cell.descendants().filter_map(Node::as_text);
        let is_long = texts.map(|text| text.trim().len()).sum::<usize>() > MAX_DATA_CELL_BYTES;
        (is_long && !is_grid)
            || cell.elements().any(|inner| match inner.name() {
                "h1" => true,
                "pre" | "ul" | "ol" => full_rows == 0,
                name => (name == "table" || inner.is_heading()) && !is_grid,
            })
    };
    !parts.cells().any(is_page_part)
}

impl<'a> Writer<'a> {
    pub(super) fn write_table(&mut self, table: Node<'a>) {
        let parts = Parts::of(table);
        self.end_text();
        for stray in &parts.strays {
            self.write(*stray);
        }
        let caption = self.text_of(parts.caption.as_slice());
        self.write_box(caption, |writer| writer.write_grid(table, &parts));
    }

    fn write_grid(&mut self, table: Node<'a>, parts: &Parts<'a>) {
        self.blocks.open_table(table.line());
        let was_one_text = mem::replace(&mut self.is_one_text, true);
        for rows in &parts.groups {
            for (index, row) in rows.iter().enumerate() {
                self.blocks.begin_row();
                for cell in row {
                    self.write_cell(*cell, rows.len() - index);
                }
            }
        }
        self.is_one_text = was_one_text;
        self.blocks.close_table(table.last_line());
        self.inline.start_block();
    }

    /// Writes a cell that can span at most `rows_left` rows, since a span ends with its group.
    fn write_cell(&mut self, cell: Node<'a>, rows_left: usize) {
        let rows = match span(cell, "rowspan") {
            0 => rows_left,
            rows => rows.min(rows_left),
        };
        self.blocks.begin_spanning_cell(Span {
            columns: span(cell, "colspan"),
            rows,
            ..Span::SINGLE
        });
        self.inline.start_block();
        self.write_styled(cell);
        if self.blocks.text.is_empty()
            && let Some(description) = cell.elements().find_map(|inner| inner.attribute("alt"))
            && description.len() <= MAX_ICON_DESCRIPTION_BYTES
        {
            self.push(description, cell.line());
        }
    }
}

/// The number at the start of a span's attribute, or 1 if there is none.
fn span(cell: Node<'_>, attribute: &str) -> usize {
    let value = cell.attribute(attribute).unwrap_or_default().trim();
    let digits = value.split(|c: char| !c.is_ascii_digit()).next();
    digits.and_then(|digits| digits.parse().ok()).unwrap_or(1)
}
