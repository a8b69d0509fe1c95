//! Recovers a document's text and structure from where its pages put each glyph.
//!
//! 1. Each page's glyphs become words (`span`) and lines (`assembly`).
//! 2. What is not the text is removed: headers and footers (`margins`) and labels (`figures`).
//! 3. Each page is cut into tables (`table`) and columns (`columns`), and these into paragraphs
//!    (`page_reader`, with `breaks`, `fragments`, `formulas` and `frames`).
//! 4. Over the whole document, `headings` are found and interrupted paragraphs joined (`flow`).
//! 5. `output` writes the text, and leaves out what cannot be quoted faithfully.

mod assembly;
mod breaks;
mod columns;
mod figures;
mod flow;
mod formulas;
mod fragments;
mod frames;
mod headings;
mod hyphens;
mod line;
mod margins;
mod markers;
mod output;
mod page_reader;
mod paragraph;
mod sheet;
mod span;
mod spelling;
mod table;

use self::{
    hyphens::Vocabulary,
    page_reader::Context,
    sheet::{Body, Sheet},
};
use super::{
    content::{Content, Omission},
    page::{Page, Rect, ShapeKind},
};

/// Text that runs sideways within this share of the page's width from an edge is a stamp.
const STAMP_MARGIN: f64 = 0.1;

/// Fewer sideways glyphs than this are the label of an axis or a watermark.
const MIN_TURNED_GLYPHS: usize = 80;

/// A page without text is taken for a scan if images cover this share of it.
const MIN_SCAN_COVER: f64 = 0.5;

/// A page without text but with this many drawings may have had its letters turned into outlines.
const MIN_OUTLINES: usize = 200;

/// A scan may have a page number stamped on it.
const MAX_GLYPHS_ON_SCAN: usize = 4;

/// Reads a document. `report` is told the number of each page when work on it starts, which is
/// twice: for its lines, and for its paragraphs.
pub(super) fn read(pages: impl Iterator<Item = Page>, mut report: impl FnMut(u32)) -> Content {
    let mut content = Content::default();
    let mut sheets = Vec::new();
    for (page, number) in pages.zip(1..) {
        for omission in omissions(&page) {
            content.omit(omission, number);
        }
        sheets.push(Sheet::new(number, page));
        report(number + 1);
    }

    let body = Body::of(&sheets);
    margins::remove(&mut sheets, &body);
    let vocabulary = Vocabulary::of(&sheets);
    let context = Context {
        body: &body,
        vocabulary: &vocabulary,
        pages: sheets.len(),
    };
    let mut items = Vec::new();
    for mut sheet in sheets {
        report(sheet.number);
        if figures::remove_labels(&mut sheet, &body) {
            content.omit(Omission::Figure, sheet.number);
        }
        items.extend(page_reader::items(sheet, &context));
    }
    headings::mark(&mut items, &body);
    frames::mark_titles(&mut items);
    output::write(flow::join(items), &vocabulary, &mut content);
    content
}

/// What a page has that is not read at all.
fn omissions(page: &Page) -> Vec<Omission> {
    let mut omissions = Vec::new();
    let images = page
        .shapes
        .iter()
        .filter(|shape| shape.kind == ShapeKind::Image);
    let image_area: f64 = images.map(|image| image.bounds.area()).sum();
    let drawings = page
        .shapes
        .iter()
        .filter(|shape| shape.kind == ShapeKind::Drawing);
    let is_picture =
        image_area > MIN_SCAN_COVER * page.bounds.area() || drawings.count() >= MIN_OUTLINES;
    if page.is_damaged {
        omissions.push(Omission::Damaged);
    } else if page.glyphs.len() <= MAX_GLYPHS_ON_SCAN && is_picture {
        omissions.push(Omission::Scan);
    }
    let inner = page
        .bounds
        .inflate(-STAMP_MARGIN * page.bounds.width(), 0.0);
    let is_inside = |glyph: &&Rect| inner.contains(glyph.center());
    if page.turned.iter().filter(is_inside).count() >= MIN_TURNED_GLYPHS {
        omissions.push(Omission::Turned);
    }
    if page.has_filled_fields {
        omissions.push(Omission::FormFields);
    }
    omissions
}
