//! Reads XLSX: each visible sheet under its name, with the values that its cells show.
//!
//! Blocks are placed by sheet and row. Hidden sheets and rows count in these numbers.

mod number_format;
mod sheet;
#[cfg(test)]
mod tests;
mod values;

use diagnostic::Result;
use evidence::{Content, Place, Text, Unit};

use self::{number_format::DateSystem, sheet::Sheet, values::Values};
use super::{
    Format, Reading,
    collector::Collector,
    grid::GridWriter,
    office::{Element, Package, Tree},
};

pub(super) const FORMAT: Format = Format {
    name: "XLSX",
    extensions: &["xlsx"],
    max_bytes: 8 << 20,
    read: |input| read(input.bytes),
};

/// A cell takes about 50 bytes of XML, and empty cells with a style take them too.
const MAX_UNPACKED_BYTES: u64 = 64 << 20;

const SHEET_LEVEL: u8 = 1;

fn read(bytes: &[u8]) -> Result<Reading> {
    let mut package = Package::open(bytes, FORMAT.name, "xls", MAX_UNPACKED_BYTES)?;
    let (workbook, relationships) = package.main_part("xl/workbook.xml", "workbook")?;
    let styles = package.related_part(&relationships, "styles")?;
    let strings = package.related_part(&relationships, "sharedStrings")?;
    let mut values = Values::new(
        styles.as_ref().map(Tree::root),
        strings.as_ref().map(Tree::root),
        date_system(workbook.root()),
    );
    let mut writer = GridWriter::default();
    let entries = workbook
        .root()
        .children_named("sheets")
        .flat_map(Element::children);
    for (number, entry) in (1..=u16::MAX).zip(entries) {
        if entry
            .attribute("state")
            .is_some_and(|state| state != "visible")
        {
            continue;
        }
        // A module of macros is listed like a sheet, but has no part.
        if entry.relationship_id().is_some_and(|id| id.is_empty()) {
            continue;
        }
        let Some(part) = entry
            .relationship_id()
            .and_then(|id| relationships.part(&id))
        else {
            return Err(package.corrupt(format!("sheet {number} is missing")));
        };
        let sheet = Sheet::read(package.required_part(part)?.root(), &mut values)?;
        let unit = Unit::Row { sheet: number };
        for (what, (first, last)) in sheet.unread() {
            writer.blocks.place = Some(Place { unit, first, last });
            writer.blocks.warn_of_unread_text(what, 1);
        }
        writer.blocks.place = Some(Place {
            unit,
            first: 1,
            last: 1,
        });
        if has_text_box(&mut package, part)? {
            writer
                .blocks
                .warn_of_unread_text("a text box that floats over the cells", 1);
        }
        let rows = sheet.rows();
        if !rows.is_empty() {
            add_name(
                &mut writer.blocks,
                &entry.attribute("name").unwrap_or_default(),
            );
            writer.add_rows(rows, unit)?;
        }
    }
    Ok(writer.blocks.into_reading())
}

fn date_system(workbook: Element<'_>) -> DateSystem {
    let properties = workbook.child("workbookPr");
    match properties.and_then(|properties| properties.flag("date1904")) {
        Some(true) => DateSystem::From1904,
        _ => DateSystem::From1900,
    }
}

fn add_name(blocks: &mut Collector, name: &str) {
    let heading = |text| Content::Heading {
        level: SHEET_LEVEL,
        text,
    };
    // An empty first heading keeps a name such as "Sheet1" from becoming the document's title.
    if blocks.reading.blocks.is_empty() {
        blocks.add(heading(Text::default()), 1, 1);
    }
    blocks.add(heading(Text::from_plain(name)), 1, 1);
}

fn has_text_box(package: &mut Package<'_>, sheet: &str) -> Result<bool> {
    let relationships = package.relationships(sheet)?;
    let Some(drawing) = package.related_part(&relationships, "drawing")? else {
        return Ok(false);
    };
    let mut texts = drawing
        .root()
        .descendants()
        .filter(|element| element.name() == "t");
    Ok(texts.any(|text| !text.text().trim().is_empty()))
}
