//! What the readers' tests share.

use evidence::{Block, Content, Text};

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};

use super::{Format, Input, Reading, includes::ProjectFiles, pdf::PdfReader};

/// Reads the first of `files` by its extension. It can include the others.
pub(super) fn read_first(files: &[(&str, &[u8])]) -> Result<Reading> {
    let (path, bytes) = files[0];
    let pdf = PdfReader {
        program: "unused".into(),
        arguments: Vec::new(),
        patience: std::time::Duration::ZERO,
    };
    let format = Format::of(path).expect("the test names a file of a known format");
    let files = FilesInMemory(files);
    let input = Input {
        path,
        bytes,
        pdf: &pdf,
        cache: None,
        includes: &super::Includes::new(RelPath::new(path), &files),
    };
    (format.read)(&input)
}

/// Like [`read_first`], for files of text that can be read.
pub(super) fn read_texts(files: &[(&str, &str)]) -> Reading {
    let files: Vec<_> = files
        .iter()
        .map(|(path, text)| (*path, text.as_bytes()))
        .collect();
    read_first(&files).unwrap()
}

/// The target of each link in the paragraphs and list items.
pub(super) fn links(reading: &Reading) -> Vec<&str> {
    let texts = reading.blocks.iter().filter_map(Block::prose);
    texts
        .flat_map(Text::links)
        .map(|(_, target)| target)
        .collect()
}

pub(super) struct FilesInMemory<'a>(pub(super) &'a [(&'a str, &'a [u8])]);

impl ProjectFiles for FilesInMemory<'_> {
    fn exists(&self, path: &RelPath) -> bool {
        self.0.iter().any(|(known, _)| path == *known)
    }

    fn read(&self, path: &RelPath, _max_bytes: u64) -> Result<Vec<u8>> {
        match self.0.iter().find(|(known, _)| path == *known) {
            Some((_, bytes)) => Ok(bytes.to_vec()),
            None => Err(Diagnostic::error("missing-source", "there is no such file")),
        }
    }

    fn find_by_name(&self, name: &str) -> Option<RelPathBuf> {
        let mut paths = self.0.iter().map(|(path, _)| RelPath::new(path));
        paths
            .find(|path| path.file_name() == name)
            .map(ToOwned::to_owned)
    }
}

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
    match &block.label {
        Some(label) => format!(
            "{} {kind} [{}] {}",
            block.place,
            label.plain(),
            block.plain()
        ),
        None => format!("{} {kind} {}", block.place, block.plain()),
    }
}
