//! The blocks of a page, of the index and of the log.

use std::borrow::Cow;

use evidence::Digest;
use project::RelPath;

use crate::bundle::page::{self, escape, markers};

/// A paragraph, a heading, a list item, a table or a listing.
#[derive(Clone, Debug)]
pub struct Block(pub(super) page::Block);

/// See [`Block::key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockKey(u32, Digest);

impl Block {
    /// A heading of the index.
    pub fn index_heading(text: &str) -> Self {
        Self(page::Block::new(escape::heading(1, &escape::plain(text))))
    }

    /// An entry of the index that links to the page at `path`.
    pub fn index_entry(title: &str, path: &RelPath) -> Self {
        Self(page::Block::new(format!("* {}", escape::link(title, path))))
    }

    /// The Markdown of several blocks, with their citations, as a page has them.
    pub fn join<'a>(blocks: impl IntoIterator<Item = &'a Self>) -> String {
        let mut markdown = String::new();
        page::push_blocks(&mut markdown, blocks.into_iter().map(|block| &block.0));
        markdown
    }

    /// What tells the block from the others of its page, and sorts it by its line.
    pub fn key(&self) -> BlockKey {
        BlockKey(self.0.line, self.0.imprint.digest)
    }

    /// The Markdown without the citation.
    pub fn markdown(&self) -> &str {
        &self.0.text
    }

    /// The Markdown with the citation.
    pub fn markdown_with_citation(&self) -> Cow<'_, str> {
        self.0.to_markdown()
    }

    /// The text without markup.
    pub fn plain(&self) -> String {
        self.0.plain()
    }

    /// Whether the block is a heading.
    pub fn is_heading(&self) -> bool {
        self.0.is_heading()
    }

    /// How many `#` signs the block starts with.
    pub fn heading_level(&self) -> usize {
        self.0.text.bytes().take_while(|sign| *sign == b'#').count()
    }

    /// Whether the block is the heading of one source's section.
    pub fn opens_source_section(&self) -> bool {
        markers::opens_source_section(&self.0.text)
    }

    /// Whether the block is the heading above the list of the sources that a page gathers from.
    pub fn opens_source_list(&self) -> bool {
        self.0.text == markers::SOURCES_HEADING
    }

    /// Whether the block is the note that says whose words the page has.
    pub fn is_authorship_notice(&self) -> bool {
        [markers::DIGEST_NOTICE, markers::MODEL_NOTICE].contains(&self.0.text.as_str())
    }

    /// Whether the block belongs to the paragraph, list or table that `before` is a part of.
    pub fn continues(&self, before: &Self) -> bool {
        self.0.continues(&before.0)
    }

    /// Whether the block is an item of a list.
    pub fn is_list_item(&self) -> bool {
        self.0.is_list_item()
    }

    /// Whether the block is a table, or a part of one.
    pub fn is_table(&self) -> bool {
        self.0.is_table()
    }

    /// Whether the block is a block quote.
    pub fn is_quotation(&self) -> bool {
        self.0.is_quotation()
    }

    /// The id of the footnote that the block defines.
    pub fn defined_footnote(&self) -> Option<&str> {
        self.0.defined_footnote()
    }

    /// The target of the first link in a list's item.
    pub fn item_link(&self) -> Option<String> {
        self.0.item_link().map(str::to_owned)
    }

    /// Splits an entry of the index into the Markdown of its link and that of its description.
    pub fn link_and_description(&self) -> (String, String) {
        match self.0.text.split_once(".md) - ") {
            Some((link, description)) => (
                format!("{link}.md)"),
                escape::at_line_start(description.to_owned()),
            ),
            None => (self.0.text.clone(), String::new()),
        }
    }

    /// Splits an entry that beleg wrote into the log into its operation and the Markdown after it.
    pub fn operation_and_details(&self) -> Option<(&str, &str)> {
        self.0
            .text
            .get("* ".len()..)?
            .strip_prefix("**")?
            .split_once("**: ")
    }
}
