//! Finds the text that is struck through. A PDF knows no such style, and only draws a line.

use crate::format::pdf::page::{Page, ShapeKind};

// Distances are in font sizes.

/// A line through the letters runs this far above their baseline.
const HEIGHTS: std::ops::Range<f64> = 0.15..0.48;

/// A line that reaches further beyond the text belongs to a drawing or a table.
const MAX_OVERHANG: f64 = 1.0;

/// Marks the struck glyphs, and removes their lines so that none is taken for a table's rule.
pub(super) fn mark_struck_glyphs(page: &mut Page) {
    let glyphs = &mut page.glyphs;
    let largest = glyphs.iter().map(|glyph| glyph.size).fold(0.0, f64::max);
    let mut from_top: Vec<usize> = (0..glyphs.len()).collect();
    from_top.sort_by(|a, b| glyphs[*a].baseline.total_cmp(&glyphs[*b].baseline));
    page.shapes.retain(|shape| {
        let line = shape.bounds;
        if shape.kind != ShapeKind::Rule || line.width() <= line.height() {
            return true;
        }
        let y = line.center().y;
        let first = from_top.partition_point(|index| glyphs[*index].baseline < y);
        let crossed: Vec<usize> = from_top[first..]
            .iter()
            .copied()
            .take_while(|index| glyphs[*index].baseline < y + HEIGHTS.end * largest)
            .filter(|index| {
                let glyph = &glyphs[*index];
                HEIGHTS.contains(&((glyph.baseline - y) / glyph.size))
                    && (line.x0..line.x1).contains(&glyph.left.midpoint(glyph.right))
            })
            .collect();
        let text = || crossed.iter().map(|index| &glyphs[*index]);
        let is_strike = text().any(|glyph| glyph.left - line.x0 < MAX_OVERHANG * glyph.size)
            && text().any(|glyph| line.x1 - glyph.right < MAX_OVERHANG * glyph.size)
            && text().any(|glyph| !glyph.style.is_math && !glyph.text.trim().is_empty());
        if is_strike {
            for index in crossed {
                glyphs[index].style.is_struck = true;
            }
        }
        !is_strike
    });
}
