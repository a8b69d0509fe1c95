//! Opens a PDF and finds the glyphs and shapes that a person sees on each page.

mod bitmap;
mod canvas;
mod color;
mod font;
mod interpreter;
mod layers;
mod path;
mod redactions;
mod strikes;
mod visibility;

use diagnostic::Result;
use hayro_font::kurbo::Affine;
use hayro_syntax::{
    LoadPdfError, Pdf,
    object::{Array, Dict, Object, Stream},
};

use self::{canvas::Canvas, font::Fonts, interpreter::Interpreter, layers::Layers};
use super::page::{Page, Rect};
use crate::format::{corrupt, encrypted};

/// Parses the file. One that only restricts printing or copying opens without a password.
pub(super) fn open(bytes: Vec<u8>) -> Result<Pdf> {
    match Pdf::new(bytes) {
        Ok(pdf) if pdf.pages().is_empty() => Err(corrupt("PDF", "it has no pages")),
        Ok(pdf) => Ok(pdf),
        Err(LoadPdfError::Decryption(_)) => Err(encrypted("PDF")),
        Err(LoadPdfError::Invalid) => Err(corrupt("PDF", "its pages cannot be found")),
    }
}

/// Extracts the pages one by one. Annotations, such as comments and stamps, are never drawn.
pub(super) fn pages(pdf: &Pdf) -> impl Iterator<Item = Page> {
    let mut fonts = Fonts::new();
    let layers = Layers::of(pdf);
    pdf.pages().iter().map(move |source| {
        let crop = source.intersected_crop_box();
        let mut canvas = Canvas::new(Rect::new(0.0, 0.0, crop.x1 - crop.x0, crop.y1 - crop.y0));
        let top_left_origin = Affine::new([1.0, 0.0, 0.0, -1.0, -crop.x0, crop.y1]);
        let content = source.page_stream().unwrap_or_default();
        Interpreter::new(&mut fonts, &layers, &mut canvas, top_left_origin)
            .run(content, source.resources());

        let mut page = canvas.into_page();
        page.is_damaged |= content.is_empty() && has_unreadable_content(source.raw());
        page.has_filled_fields = has_filled_fields(source.raw());
        page
    })
}

/// Whether the page names a content stream that is missing or cannot be unpacked.
fn has_unreadable_content(page: &Dict<'_>) -> bool {
    match page.get::<Stream<'_>>("Contents") {
        Some(stream) => stream.decoded_data().is_err(),
        None => page.contains_key("Contents") && page.get::<Array<'_>>("Contents").is_none(),
    }
}

fn has_filled_fields(page: &Dict<'_>) -> bool {
    let annotations = page.get::<Array<'_>>("Annots").unwrap_or_default();
    annotations.iter::<Dict<'_>>().any(|annotation| {
        matches!(annotation.get("V"), Some(Object::String(value)) if !value.is_empty())
    })
}
