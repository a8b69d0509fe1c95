//! Marked content, which puts what it encloses on a layer or says what it stands for.

use hayro_syntax::object::{self, Dict, Name};

use super::Interpreter;
use crate::format::pdf::extract::font;

/// The most glyphs, and characters, of a replacement text. That is enough for a ligature or a
/// syllable; a longer one could say something else than the page shows.
const MAX_REPLACEMENT_LENGTH: usize = 6;

/// Marked content, from `BMC` or `BDC` to `EMC`.
#[derive(Default)]
pub(super) struct MarkedSection {
    /// Whether it lies on a hidden layer, or is tagged as a header, a footer or a watermark.
    is_skipped: bool,
    /// What its glyphs stand for, if the file says so.
    replacement: Option<String>,
    first_glyph: usize,
}

impl Interpreter<'_, '_> {
    pub(super) fn begin_section(&mut self, tag: &Name<'_>, properties: &Dict<'_>, is_hidden: bool) {
        let is_pagination = tag.as_str() == "Artifact"
            && properties.get::<Name<'_>>("Type").as_deref() == Some(b"Pagination");
        let replacement = properties.get::<object::String<'_>>("ActualText");
        self.sections.push(MarkedSection {
            is_skipped: is_hidden || is_pagination || self.is_skipping(),
            replacement: replacement.and_then(|text| decode_text_string(&text)),
            first_glyph: self.canvas.glyphs.len(),
        });
    }

    pub(super) fn end_section(&mut self) {
        let section = self.sections.pop().unwrap_or_default();
        let Some(text) = section.replacement else {
            return;
        };
        let glyphs = &mut self.canvas.glyphs;
        let is_short = |length: usize| (1..=MAX_REPLACEMENT_LENGTH).contains(&length);
        if is_short(glyphs.len() - section.first_glyph) && is_short(text.chars().count()) {
            let end = glyphs[glyphs.len() - 1].end;
            glyphs.truncate(section.first_glyph + 1);
            glyphs[section.first_glyph].end = end;
            glyphs[section.first_glyph].text = font::normalize(text.chars());
        }
    }

    pub(super) fn is_skipping(&self) -> bool {
        let innermost = self.sections.last();
        innermost.is_some_and(|section| section.is_skipped)
    }
}

/// Decodes a string that is UTF-16 with a byte order mark, or ASCII.
fn decode_text_string(bytes: &[u8]) -> Option<String> {
    if let Some(utf16) = bytes.strip_prefix(b"\xFE\xFF") {
        let units = utf16.as_chunks().0.iter().copied().map(u16::from_be_bytes);
        return char::decode_utf16(units).collect::<Result<_, _>>().ok();
    }
    String::from_utf8(bytes.to_vec()).ok()
}
