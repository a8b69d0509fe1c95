//! Reads DOCX: paragraphs, headings, lists, tables, text boxes and notes.
//!
//! The text is read as Word shows it with all tracked changes accepted. A DOCX has neither lines
//! nor fixed pages, so its blocks are placed by paragraph number.

mod backdrop;
mod body;
mod boxes;
mod fields;
mod numbering;
mod places;
mod runs;
mod styles;
mod tables;
#[cfg(test)]
mod tests;

use diagnostic::Result;
use evidence::{Block, Content};

use self::{
    body::{PartReader, Progress},
    numbering::Numbering,
    styles::Styles,
};
use super::{
    DEFAULT_MAX_BYTES, Format, Reading, image_only,
    office::{Package, Relationships},
};

pub(super) const FORMAT: Format = Format {
    name: "DOCX",
    extensions: &["docx"],
    max_bytes: DEFAULT_MAX_BYTES,
    read: |input| read(input.bytes),
};

/// The kind of each part with notes, and the element that refers to one of its notes.
const NOTES: &[(&str, &str)] = &[
    ("footnotes", "footnoteReference"),
    ("endnotes", "endnoteReference"),
];

fn read(bytes: &[u8]) -> Result<Reading> {
    let mut package = Package::open(bytes, FORMAT.name, "doc", FORMAT.max_bytes)?;
    let (document, relationships) = package.main_part("word/document.xml", "document")?;
    let styles = match package.related_part(&relationships, "styles")? {
        Some(part) => Styles::read(part.root()),
        None => Styles::default(),
    };
    let mut progress = Progress::default();
    if let Some(part) = package.related_part(&relationships, "numbering")? {
        progress.numbering = Numbering::read(part.root(), &styles);
    }
    let body = document.root();
    progress.is_on_white = backdrop::has_white_pages(body, &mut package, &relationships);
    PartReader::new(body, &styles, &relationships, &mut progress).read_story(body);
    read_notes(&mut package, &relationships, &styles, &mut progress)?;

    let mut reading = progress.blocks.into_reading();
    keep_empty_sections(&mut reading.blocks, &progress.outlined_headings);
    if reading.blocks.is_empty() && reading.warnings.is_empty() && progress.has_pictures {
        return Err(image_only(FORMAT.name));
    }
    Ok(reading)
}

/// A heading with nothing under it appears on no page. Where only an outline level made it one, it
/// is more likely a line of text, and becomes a paragraph. The first block may be the title.
fn keep_empty_sections(blocks: &mut [Block], outlined_headings: &[usize]) {
    for &index in outlined_headings.iter().rev() {
        let Some((level, text)) = blocks[index].heading() else {
            continue;
        };
        let is_empty = match blocks.get(index + 1) {
            Some(next) => next
                .heading()
                .is_some_and(|(next_level, _)| next_level <= level),
            None => true,
        };
        if is_empty && index > 0 {
            blocks[index].content = Content::Paragraph(text.clone());
        }
    }
}

/// Reads the notes that the text refers to. One whose reference is hidden or deleted is so too.
fn read_notes(
    package: &mut Package<'_>,
    of_document: &Relationships,
    styles: &Styles,
    progress: &mut Progress,
) -> Result<()> {
    for (kind, reference) in NOTES {
        let Some(name) = of_document.part_of_kind(kind) else {
            continue;
        };
        let Some(part) = package.part(name)? else {
            continue;
        };
        let relationships = package.relationships(name)?;
        let mut reader = PartReader::new(part.root(), styles, &relationships, progress);
        for note in part.root().children() {
            let id = note.attribute("id").unwrap_or_default().into_owned();
            if reader
                .progress
                .note_references
                .contains(&(reference.to_string(), id))
            {
                reader.read_story(note);
            }
        }
    }
    Ok(())
}
