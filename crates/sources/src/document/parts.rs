//! Groups a document's blocks under their headings.

use evidence::{Block, Content, Text};

/// Anything longer is a paragraph that was formatted as a heading.
pub(super) const MAX_HEADING_BYTES: usize = 400;

/// The blocks under one heading, before they are cut into passages.
pub(super) struct Part {
    /// The headings from the outermost one to this part's own.
    pub(super) headings: Vec<Text>,
    pub(super) blocks: Vec<Block>,
}

/// Starts a part at each heading. The first part holds what stands before any heading, and may be
/// empty. A heading without text only ends the open sections of its level and below.
pub(super) fn split_at_headings(blocks: Vec<Block>) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut current = Part {
        headings: Vec::new(),
        blocks: Vec::new(),
    };
    let mut open_headings: Vec<(u8, Text)> = Vec::new();
    for Block { content, place } in blocks {
        match content {
            Content::Heading { text, .. } if text.plain().len() > MAX_HEADING_BYTES => {
                let content = Content::Paragraph(text);
                current.blocks.push(Block { content, place });
            }
            Content::Heading { level, text } => {
                open_headings.retain(|(outer_level, _)| *outer_level < level);
                if !text.is_empty() {
                    open_headings.push((level, text));
                }
                parts.push(current);
                current = Part {
                    headings: open_headings.iter().map(|(_, text)| text.clone()).collect(),
                    blocks: Vec::new(),
                };
            }
            content => current.blocks.push(Block { content, place }),
        }
    }
    parts.push(current);
    parts
}
