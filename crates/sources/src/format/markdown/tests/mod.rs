//! Tests the reader on small files. Each file here has the tests of one group of dialects.

mod commonmark;
mod mdx;
mod mkdocs;
mod myst;
mod obsidian;
mod quarto;
mod robustness;
mod templates;

use evidence::{Block, Text};

use crate::format::{
    Reading, outline,
    testing::{links, read_texts},
};

/// The outline of a file, without its line numbers.
fn blocks(path: &str, markdown: &str) -> Vec<String> {
    let outline = outline(&read_texts(&[(path, markdown)]));
    outline
        .iter()
        .map(|block| block.split_once(' ').unwrap().1.to_owned())
        .collect()
}

/// The text of a file, with backticks around inline code.
fn prose(path: &str, markdown: &str) -> String {
    let reading = read_texts(&[(path, markdown)]);
    let texts = reading.blocks.iter().filter_map(Block::prose);
    texts
        .map(Text::with_backticks)
        .collect::<Vec<_>>()
        .join("\n")
}

fn images(reading: &Reading) -> Vec<&str> {
    reading
        .images
        .iter()
        .map(|image| image.target.as_str())
        .collect()
}
