//! Reads PPTX: the visible slides in their order, each with its speaker notes.
//!
//! Blocks are placed by the slide's position in the presentation, where hidden slides count too.

mod diagram;
mod layouts;
mod order;
mod shapes;
mod slide;
#[cfg(test)]
mod tests;
mod text;

use diagnostic::Result;
use evidence::{Place, Unit};

use self::{layouts::Layouts, order::Frame, slide::SlideReader};
use super::{
    DEFAULT_MAX_BYTES, Format, Reading, collector::Collector, image_only, office::Package,
};

pub(super) const FORMAT: Format = Format {
    name: "PPTX",
    extensions: &["pptx"],
    max_bytes: DEFAULT_MAX_BYTES,
    read: |input| read(input.bytes),
};

fn read(bytes: &[u8]) -> Result<Reading> {
    let mut package = Package::open(bytes, FORMAT.name, "ppt", FORMAT.max_bytes)?;
    let (presentation, slides) = package.main_part("ppt/presentation.xml", "presentation")?;
    let Some(list) = presentation.root().child("sldIdLst") else {
        return Ok(Reading::default());
    };
    let page = presentation.root().child("sldSz").and_then(Frame::of_page);
    let mut layouts = Layouts::default();
    let mut blocks = Collector::default();
    let mut has_pictures = false;
    for (number, entry) in (1..).zip(list.children()) {
        let Some(name) = entry.relationship_id().and_then(|id| slides.part(&id)) else {
            return Err(package.corrupt(format!("slide {number} is missing")));
        };
        let slide = package.required_part(name)?;
        if slide.root().flag("show") == Some(false) {
            continue;
        }
        has_pictures |= slide.root().descendant("pic").is_some();
        blocks.place = Some(Place {
            unit: Unit::Slide,
            first: number,
            last: number,
        });
        let relationships = package.relationships(name)?;
        let layout = layouts.of_slide(&mut package, &relationships)?;
        let mut reader = SlideReader {
            package: &mut package,
            relationships: &relationships,
            blocks: &mut blocks,
        };
        reader.read_slide(slide.root(), &layout, page)?;
        reader.read_notes()?;
    }
    let mut reading = blocks.into_reading();
    reading.warnings.dedup_by(|a, b| a.message == b.message);
    let has_text = reading.blocks.iter().any(|block| !block.plain().is_empty());
    if !has_text && reading.warnings.is_empty() && has_pictures {
        return Err(image_only(FORMAT.name));
    }
    Ok(reading)
}
