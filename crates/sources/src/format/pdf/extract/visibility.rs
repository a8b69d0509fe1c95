//! Decides which of the drawn glyphs a person can see.

use std::mem;

use super::{
    canvas::{Canvas, DrawnGlyph, Fill, Ink},
    color::Color,
    redactions,
};
use crate::format::pdf::page::{Rect, ShapeKind};

/// Nobody can read text that is smaller than this many points.
const MIN_SIZE: f64 = 3.0;

/// Images cover at least this share of a scanned page.
const MIN_SCAN_COVER: f64 = 0.25;

/// Removes the glyphs that are invisible, tiny, painted over or of their background's colour.
///
/// On a scan the invisible glyphs stay, because they spell what the image shows. Returns whether
/// the page is such a scan.
pub(super) fn remove_hidden_glyphs(canvas: &mut Canvas) -> bool {
    let images: Vec<Rect> = canvas
        .shapes
        .iter()
        .filter(|shape| shape.kind == ShapeKind::Image)
        .map(|shape| shape.bounds)
        .collect();
    let is_on_image = |glyph: &DrawnGlyph| {
        let center = glyph.center();
        images.iter().any(|image| image.contains(center))
    };
    let is_ocr = |glyph: &&DrawnGlyph| glyph.ink == Ink::Invisible && is_on_image(glyph);
    let cover = images.iter().map(Rect::area).sum::<f64>() / canvas.bounds.area();
    let is_scan = cover >= MIN_SCAN_COVER
        && canvas.glyphs.iter().filter(is_ocr).count() * 2 > canvas.glyphs.len();

    let fills = &canvas.fills;
    canvas.glyphs.retain(|glyph| {
        let is_shown = match glyph.ink {
            Ink::Invisible => is_scan && is_on_image(glyph),
            Ink::Plain(color) if color.looks_like(Color::WHITE) => {
                !blends_in(glyph, color, &fills[..glyph.fills_below])
            }
            _ => true,
        };
        is_shown && glyph.size >= MIN_SIZE
    });
    // A reader sees that something is missing under a box, or in a box of the text's own colour.
    canvas.glyphs = redactions::replace_covered(mem::take(&mut canvas.glyphs), |glyph| {
        let (below, above) = fills.split_at(glyph.fills_below);
        is_painted_over(glyph, above)
            || matches!(glyph.ink, Ink::Plain(color) if blends_in(glyph, color, below))
    });
    redactions::mark_bars(&mut canvas.glyphs, fills);
    is_scan
}

fn is_painted_over(glyph: &DrawnGlyph, above: &[Fill]) -> bool {
    let center = glyph.center();
    above.iter().any(|fill| {
        // A thinner bar only strikes the text through.
        let is_thick = fill.bounds.width().min(fill.bounds.height()) > 0.5 * glyph.size;
        fill.color.is_some() && is_thick && fill.bounds.contains(center)
    })
}

fn blends_in(glyph: &DrawnGlyph, color: Color, below: &[Fill]) -> bool {
    let center = glyph.center();
    let background = match below.iter().rfind(|fill| fill.bounds.contains(center)) {
        Some(fill) => fill.color,
        None => Some(Color::WHITE),
    };
    background.is_some_and(|background| background.looks_like(color))
}
