//! Reading each source format into the same blocks.

mod admonitions;
mod collector;
mod docx;
mod html;
pub mod markdown;
pub mod pdf;
mod plain;

use diagnostic::{Diagnostic, Result, text::decode};
use evidence::Block;

use self::pdf::PdfReader;
use project::Cache;

/// The largest source that is read, and the most that a DOCX may unpack to.
pub const MAX_SOURCE_BYTES: u64 = 128 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
    Text,
    Html,
    Pdf,
    Docx,
}

/// What a file says, before anything is made of it.
#[derive(Debug, Default)]
pub struct Reading {
    /// Frontmatter: keys and values, in order.
    pub fields: Vec<(String, String)>,
    /// A title from outside the text, such as HTML's `<title>`. A heading goes before it.
    pub window_title: Option<String>,
    pub blocks: Vec<Block>,
    /// What could not be read, and where.
    pub warnings: Vec<Diagnostic>,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "md" | "markdown" | "mdx" => Some(Self::Markdown),
            "txt" | "text" | "rst" => Some(Self::Text),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "pdf" => Some(Self::Pdf),
            "docx" => Some(Self::Docx),
            _ => None,
        }
    }

    pub fn read(self, bytes: &[u8], pdf: &PdfReader, cache: Option<&Cache>) -> Result<Reading> {
        match self {
            Self::Markdown => Ok(markdown::read(&decode(bytes)?)),
            Self::Text => Ok(plain::read(&decode(bytes)?)),
            Self::Html => Ok(html::read(&decode(bytes)?)),
            Self::Pdf => pdf.read(bytes, cache),
            Self::Docx => docx::read(bytes),
        }
    }
}

/// A piece of Markdown without its markup, a block a line.
pub fn markdown_as_plain(markdown: &str) -> String {
    markdown::read(markdown)
        .blocks
        .iter()
        .map(Block::plain)
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn too_large(what: &str) -> Diagnostic {
    Diagnostic::error(
        "too-large",
        format!(
            "{what} is over the size limit of {} MiB",
            MAX_SOURCE_BYTES >> 20
        ),
    )
    .with_hint("split it, or list it under `compile.exclude` in beleg.yaml")
}

fn corrupt(format: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        "corrupt",
        format!("the file is corrupt or is no {format}: {cause}"),
    )
    .with_hint("export it again from the program that made it")
}

fn encrypted(format: &str) -> Diagnostic {
    Diagnostic::error("encrypted", format!("the {format} is encrypted"))
        .with_hint("save a copy without the password")
}

fn image_only(format: &str) -> Diagnostic {
    Diagnostic::error(
        "image-only",
        format!("the {format} has no text, only images"),
    )
    .with_hint("add a text layer with an OCR program")
}

#[cfg(test)]
fn outline(reading: &Reading) -> Vec<String> {
    use evidence::Content;
    let describe = |block: &Block| {
        let kind = match &block.content {
            Content::Heading { level, .. } => format!("h{level}"),
            Content::Paragraph(_) => "p".to_owned(),
            Content::Item { depth, .. } => format!("li{depth}"),
            Content::Code { .. } => "code".to_owned(),
            Content::Table(_) => "table".to_owned(),
        };
        format!("{} {kind} {}", block.place, block.plain())
    };
    reading.blocks.iter().map(describe).collect()
}
