//! What a page shows, before any layout is recovered. Lengths are in points, and `y` grows down.

pub(super) use hayro_font::kurbo::{Point, Rect};

/// Stands for a glyph whose character is not known.
pub(super) const UNKNOWN: char = char::REPLACEMENT_CHARACTER;

/// Stands for a part of a formula that no text can spell, because it is stacked or is a picture.
pub(super) const TANGLED: char = '\u{FFFC}';

/// Stands on both sides of struck text while it is a plain string. Unicode reserves this code for
/// a program's own use.
pub(super) const STRIKE: char = '\u{FDD0}';

/// A page, turned so that most of its text is upright.
#[derive(Debug, Default)]
pub(super) struct Page {
    pub(super) bounds: Rect,
    /// The visible upright glyphs, in the order in which they are drawn.
    pub(super) glyphs: Vec<Glyph>,
    /// The boxes of the visible glyphs that run in another direction.
    pub(super) turned: Vec<Rect>,
    pub(super) shapes: Vec<Shape>,
    /// Whether the glyphs are the invisible text that an OCR program laid over a scan.
    pub(super) is_scan: bool,
    /// Whether a part of the page's content could not be unpacked.
    pub(super) is_damaged: bool,
    /// Whether the page has form fields that somebody filled in.
    pub(super) has_filled_fields: bool,
}

/// One drawn character, or several for a ligature.
#[derive(Clone, Debug)]
pub(super) struct Glyph {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
    pub(super) style: Style,
}

/// How a glyph looks, which is mostly what its font's name and description say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Style {
    pub(super) is_bold: bool,
    pub(super) is_italic: bool,
    pub(super) is_monospace: bool,
    pub(super) is_math: bool,
    pub(super) is_struck: bool,
}

/// The extent of something drawn that is not text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) bounds: Rect,
    pub(super) kind: ShapeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ShapeKind {
    /// A horizontal or vertical line, as in a table or a fraction.
    Rule,
    /// A filled rectangle, such as a shaded cell or a bar in a chart.
    Panel,
    /// A path with curves or slanted lines.
    Drawing,
    Image,
}
