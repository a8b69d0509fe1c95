//! Reads CSV and TSV. Values stay as they are written, and blocks are placed by line.

mod delimiter;
mod records;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use diagnostic::{Diagnostic, Result, text::decode};
use evidence::{TextBuilder, Unit};

use self::records::{Record, Records};
use super::{
    Format, Reading,
    grid::{Cell, GridWriter, MAX_CELLS, Row, too_many_cells},
};

pub(super) const FORMAT: Format = Format {
    name: "CSV",
    extensions: &["csv", "tsv"],
    max_bytes: 4 << 20,
    read: |input| read(input.bytes),
};

fn read(bytes: &[u8]) -> Result<Reading> {
    let text = decode(bytes)?;
    let records = match delimiter::declared(&text) {
        Some((delimiter, rest)) => Records::new(rest, 2, delimiter),
        None => Records::new(&text, 1, delimiter::detect(&text)),
    };
    let mut writer = GridWriter::default();
    let mut rows = Vec::new();
    let mut widths = Vec::new();
    let mut cells = 0;
    let mut blank_rows = 0;
    for record in records {
        let record = record?;
        cells += record.fields.len();
        if cells > MAX_CELLS {
            return Err(too_many_cells());
        }
        if record.fields.is_empty() {
            blank_rows += 1;
            continue;
        }
        widths.push(record.width);
        rows.push(row(&record, blank_rows));
        blank_rows = 0;
    }
    if let Some(line) = line_with_extra_value(&rows, &widths) {
        let message =
            "this row has more values than the header, so some may stand under the wrong heading";
        let warning = Diagnostic::warning("ragged-row", message)
            .at_line(line)
            .with_hint("put quotation marks around each value that holds the delimiter");
        writer.blocks.reading.warnings.push(warning);
    }
    writer.add_rows(rows, Unit::Line)?;
    Ok(writer.blocks.into_reading())
}

fn row(record: &Record<'_>, blank_rows_above: u32) -> Row {
    let mut cells = Vec::new();
    for (column, field) in &record.fields {
        let mut text = TextBuilder::default();
        text.push(field, record.first_line);
        cells.push(Cell {
            column: *column,
            text: Rc::new(text.finish()),
            continues_left: false,
            is_bold: false,
        });
    }
    Row {
        first: record.first_line,
        last: record.last_line,
        blank_rows_above,
        cells,
    }
}

/// The first row with a value beyond the fields of all rows above it, back to a blank one. If the
/// next row is as wide, the row is taken for a header below titles.
fn line_with_extra_value(rows: &[Row], widths: &[u32]) -> Option<u32> {
    let mut widest = 0;
    for (index, (row, width)) in rows.iter().zip(widths).enumerate() {
        if row.blank_rows_above > 0 {
            widest = 0;
        }
        let is_longer = row.cells.last().is_some_and(|last| last.column >= widest);
        let next_is_as_wide = widths.get(index + 1) == Some(width);
        if widest > 1 && is_longer && !next_is_as_wide {
            return Some(row.first);
        }
        widest = widest.max(*width);
    }
    None
}
