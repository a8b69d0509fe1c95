//! What the readers' tests share.

use evidence::{Block, Content};

use super::Reading;

/// Describes each block by its place, kind and text, such as `L3 h1 Setup`.
pub(super) fn outline(reading: &Reading) -> Vec<String> {
    reading.blocks.iter().map(describe).collect()
}

fn describe(block: &Block) -> String {
    let kind = match &block.content {
        Content::Heading { level, .. } => format!("h{level}"),
        Content::Paragraph(_) => "p".to_owned(),
        Content::Item { depth, .. } => format!("li{depth}"),
        Content::Code { .. } => "code".to_owned(),
        Content::Table(_) => "table".to_owned(),
    };
    format!("{} {kind} {}", block.place, block.plain())
}
