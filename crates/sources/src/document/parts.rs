//! Groups a document's blocks under their headings.

use evidence::{Block, Content, Place, Text};

use crate::format::Image;

/// Anything longer is a paragraph that was formatted as a heading.
pub(super) const MAX_HEADING_BYTES: usize = 400;

/// The blocks under one heading, before they are cut into passages.
#[derive(Default)]
pub(super) struct Part {
    /// The headings from the outermost one to this part's own.
    pub(super) headings: Vec<Text>,
    /// Where its heading stands. The part before the first heading has none.
    start: Option<Place>,
    pub(super) blocks: Vec<Block>,
    pub(super) images: Vec<Image>,
}

/// Starts a part at each heading. The first part holds what stands before any heading, and may be
/// empty. A heading without text only ends the open sections of its level and below.
pub(super) fn split_at_headings(blocks: Vec<Block>) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut current = Part::default();
    let mut open_headings: Vec<(u8, Text)> = Vec::new();
    for Block {
        content,
        place,
        label,
    } in blocks
    {
        match content {
            Content::Heading { text, .. } if text.plain().len() > MAX_HEADING_BYTES => {
                let content = Content::Paragraph(text);
                current.blocks.push(Block {
                    content,
                    place,
                    label,
                });
            }
            Content::Heading { level, text } => {
                open_headings.retain(|(outer_level, _)| *outer_level < level);
                if !text.is_empty() {
                    open_headings.push((level, text));
                }
                parts.push(current);
                current = Part {
                    headings: open_headings.iter().map(|(_, text)| text.clone()).collect(),
                    start: Some(place),
                    ..Part::default()
                };
            }
            content => current.blocks.push(Block {
                content,
                place,
                label,
            }),
        }
    }
    parts.push(current);
    parts
}

/// Gives each image to the part that it stands in. No section comes before the first text, so the
/// images above that go to its part.
pub(super) fn add_images(parts: &mut [Part], images: Vec<Image>) {
    let Some(first_with_text) = parts.iter().position(|part| !part.blocks.is_empty()) else {
        return;
    };
    for image in images {
        let starts_before = |part: &Part| {
            part.start
                .is_none_or(|start| start.first <= image.place.first)
        };
        let index = parts.partition_point(starts_before).saturating_sub(1);
        parts[index.max(first_with_text)].images.push(image);
    }
}
