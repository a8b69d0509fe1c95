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

use crate::format::{Reading, outline, testing::read_first};

/// Reads the first of `files`, which can include the others.
fn read_files(files: &[(&str, &str)]) -> Reading {
    let files: Vec<_> = files
        .iter()
        .map(|(path, text)| (*path, text.as_bytes()))
        .collect();
    read_first(&files).unwrap()
}

/// The outline of a file, without its line numbers.
fn blocks(path: &str, markdown: &str) -> Vec<String> {
    let outline = outline(&read_files(&[(path, markdown)]));
    outline
        .iter()
        .map(|block| block.split_once(' ').unwrap().1.to_owned())
        .collect()
}

/// The text of a file, with backticks around inline code.
fn prose(path: &str, markdown: &str) -> String {
    let reading = read_files(&[(path, markdown)]);
    let texts = reading.blocks.iter().filter_map(Block::prose);
    texts
        .map(Text::with_backticks)
        .collect::<Vec<_>>()
        .join("\n")
}

fn links(reading: &Reading) -> Vec<&str> {
    let texts = reading.blocks.iter().filter_map(Block::prose);
    texts
        .flat_map(Text::links)
        .map(|(_, target)| target)
        .collect()
}

fn images(reading: &Reading) -> Vec<&str> {
    reading
        .images
        .iter()
        .map(|image| image.target.as_str())
        .collect()
}
