//! Reads the visible rows of one sheet.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
    rc::Rc,
};

use diagnostic::Result;

use super::{
    MAX_UNPACKED_BYTES,
    values::{Shown, Values},
};
use crate::format::{
    grid::{Cell, MAX_CELLS, Row, too_many_cells},
    office::Element,
    too_large,
};

/// The number of Excel's last column, XFD.
const MAX_COLUMN: u32 = 16_384;

/// A position on a sheet. Both numbers count from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Address {
    row: u32,
    column: u32,
}

impl Address {
    /// Reads an address such as `B12`.
    fn parse(written: &str) -> Option<Self> {
        let (letters, digits) = written.split_at(written.find(|c: char| c.is_ascii_digit())?);
        let mut column = 0;
        for letter in letters.chars().filter(char::is_ascii_alphabetic) {
            column = column * 26 + letter.to_digit(36)? - 9;
            if column > MAX_COLUMN {
                return None;
            }
        }
        Some(Self {
            row: digits.parse().ok()?,
            column,
        })
    }
}

/// The cells of one sheet that hold something.
#[derive(Default)]
pub(super) struct Sheet {
    /// What each position shows, and whether it repeats a merged cell to its left.
    cells: BTreeMap<Address, (Shown, bool)>,
    hidden_rows: BTreeSet<u32>,
    /// The last hidden column of each range of them, by its first.
    hidden_columns: BTreeMap<u32, u32>,
    /// The last row that merged cells reach, by the row in which they start.
    merged_rows: BTreeMap<u32, u32>,
}

impl Sheet {
    pub(super) fn read(root: Element<'_>, values: &mut Values<'_>) -> Result<Self> {
        let mut sheet = Self::default();
        for columns in root.children_named("cols").flat_map(Element::children) {
            if is_hidden(columns, "width")
                && let (Some(first), Some(last)) = (columns.number("min"), columns.number("max"))
            {
                sheet.hidden_columns.insert(first, last);
            }
        }
        let merges = merged_ranges(root);
        let origins: BTreeSet<Address> = merges.iter().map(|range| *range.start()).collect();
        let mut row_number = 0_u32;
        for row in root.children_named("sheetData").flat_map(Element::children) {
            row_number = row.number("r").unwrap_or(row_number.saturating_add(1));
            if is_hidden(row, "ht") {
                sheet.hidden_rows.insert(row_number);
            }
            let mut column = 0;
            for cell in row.children_named("c") {
                let stated = cell
                    .attribute("r")
                    .and_then(|address| Address::parse(&address));
                column = stated.map_or(column + 1, |address| address.column);
                let address = Address {
                    row: row_number,
                    column,
                };
                // A merged cell shows its text even if its first row or column is hidden.
                if sheet.is_visible(address) || origins.contains(&address) {
                    sheet.add(address, cell, values)?;
                }
            }
        }
        sheet.merge(&merges)?;
        Ok(sheet)
    }

    fn add(&mut self, address: Address, cell: Element<'_>, values: &mut Values<'_>) -> Result<()> {
        if let Some(shown) = values.show(cell) {
            self.cells.insert(address, (shown, false));
        }
        if self.cells.len() > MAX_CELLS {
            return Err(too_many_cells());
        }
        if values.string_bytes as u64 > MAX_UNPACKED_BYTES {
            return Err(too_large("the text of its cells", MAX_UNPACKED_BYTES));
        }
        Ok(())
    }

    fn is_visible(&self, address: Address) -> bool {
        !self.hidden_rows.contains(&address.row) && !self.hides_column(address.column)
    }

    fn hides_column(&self, column: u32) -> bool {
        let range = self.hidden_columns.range(..=column).next_back();
        range.is_some_and(|(_, last)| column <= *last)
    }

    /// Repeats each merged cell in the rows and columns that it covers and that hold anything.
    fn merge(&mut self, merges: &[RangeInclusive<Address>]) -> Result<()> {
        let mut rows: BTreeSet<u32> = self.cells.keys().map(|address| address.row).collect();
        let mut columns: BTreeSet<u32> = self.cells.keys().map(|address| address.column).collect();
        rows.retain(|row| !self.hidden_rows.contains(row));
        columns.retain(|column| !self.hides_column(*column));
        let mut covered = 0;
        for range in merges {
            let (first, last) = (*range.start(), *range.end());
            let origin = self.cells.remove(&first);
            if origin.is_some() {
                let reach = self.merged_rows.entry(first.row).or_default();
                *reach = last.row.max(*reach);
            }
            let covered_columns = columns.range(first.column..=last.column);
            if covered_columns.clone().next().is_none() {
                continue;
            }
            for &row in rows.range(first.row..=last.row) {
                for (index, &column) in covered_columns.clone().enumerate() {
                    covered += 1;
                    if covered > MAX_CELLS {
                        return Err(too_many_cells());
                    }
                    let address = Address { row, column };
                    match &origin {
                        Some((shown, _)) => self.cells.insert(address, (shown.clone(), index > 0)),
                        None => self.cells.remove(&address),
                    };
                }
            }
        }
        Ok(())
    }

    /// For each kind of thing that is left out, the first and the last row that have it.
    pub(super) fn unread(&self) -> BTreeMap<&'static str, (u32, u32)> {
        let mut unread = BTreeMap::new();
        for (address, (shown, _)) in &self.cells {
            if let Some(what) = shown.unread {
                unread.entry(what).or_insert((address.row, 0)).1 = address.row;
            }
        }
        unread
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        // Neither hidden rows nor those that a merged cell covers are seen as blank.
        let mut filled_to = 0_u32;
        for (address, (shown, continues_left)) in &self.cells {
            let number = address.row;
            if rows.last().is_none_or(|row| row.first != number) {
                let between = filled_to.saturating_add(1).min(number)..number;
                let hidden = self.hidden_rows.range(between.clone()).count();
                rows.push(Row {
                    first: number,
                    last: number,
                    blank_rows_above: (between.len() - hidden) as u32,
                    cells: Vec::new(),
                });
                filled_to = filled_to.max(*self.merged_rows.get(&number).unwrap_or(&number));
            }
            if let Some(row) = rows.last_mut() {
                row.cells.push(Cell {
                    column: address.column,
                    text: Rc::clone(&shown.text),
                    continues_left: *continues_left,
                    is_bold: shown.is_bold,
                });
            }
        }
        rows
    }
}

/// Whether a row or a column is hidden, or has no `size`.
fn is_hidden(element: Element<'_>, size: &str) -> bool {
    element.flag("hidden") == Some(true) || element.number(size) == Some(0.0)
}

fn merged_ranges(root: Element<'_>) -> Vec<RangeInclusive<Address>> {
    let mut ranges = Vec::new();
    for merge in root
        .children_named("mergeCells")
        .flat_map(Element::children)
    {
        if let Some(written) = merge.attribute("ref")
            && let Some((first, last)) = written.split_once(':')
            && let (Some(first), Some(last)) = (Address::parse(first), Address::parse(last))
            && first.row <= last.row
            && first.column <= last.column
        {
            ranges.push(first..=last);
        }
    }
    ranges
}
