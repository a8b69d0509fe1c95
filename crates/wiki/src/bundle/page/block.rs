//! Splits a page's body into blocks: paragraphs, headings, list items and code.
//!
//! A Markdown parser would not do here, because each block must keep its exact text.

use std::borrow::Cow;

use evidence::Digest;

use super::{
    Citation,
    markers::{CUT_MARK, MIN_FENCE_LENGTH, SECTION_HEADING, TITLE_HEADING},
};

/// The signs of block quotes, bullets and table rules.
const LAYOUT_SIGNS: &str = ">-*+:|";

/// The unit in which a page's body is compared and merged.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Block {
    /// The Markdown without the citation.
    pub(crate) text: String,
    pub(crate) citation: Option<Citation>,
    /// The passage that a claim cites. Only a block from a rendering knows it, not one from a file.
    pub(crate) passage: Option<Digest>,
    /// The offset in `text` at which the citation stands.
    citation_at: usize,
    /// Whether no blank line stands before it.
    pub(super) is_tight: bool,
    /// Its first line in the file that it was read from.
    pub(crate) line: u32,
}

impl Block {
    pub(crate) fn new(markdown: impl Into<String>) -> Self {
        let text = markdown.into();
        let mut block = Self {
            citation_at: text.len(),
            text,
            is_tight: true,
            ..Self::default()
        };
        if !block.is_code()
            && let Some((range, citation)) = Citation::find(&block.text)
        {
            block.citation_at = range.start;
            block.citation = Some(citation);
            block.text.replace_range(range, "");
        }
        block
    }

    pub(crate) fn to_markdown(&self) -> Cow<'_, str> {
        let Some(citation) = &self.citation else {
            return Cow::Borrowed(&self.text);
        };
        let (before, after) = self.text.split_at(self.citation_at);
        Cow::Owned(format!("{before}{citation}{after}"))
    }

    /// The same block, marked as a claim about `passage`.
    pub(crate) fn resting_on(self, passage: Option<Digest>) -> Self {
        Self { passage, ..self }
    }

    pub(crate) fn with_citation(&self, citation: Option<Citation>) -> Self {
        Self {
            citation,
            ..self.clone()
        }
    }

    /// The text without what a formatter may change: wrapping, bullets and table rules. Two blocks
    /// with the same gist say the same.
    pub(crate) fn gist(&self) -> String {
        if self.is_code() {
            return self.text.clone();
        }
        let is_layout = |word: &str| word.chars().all(|c| LAYOUT_SIGNS.contains(c));
        self.text
            .split_whitespace()
            .filter(|word| !is_layout(word))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The text without markup, with a line for each paragraph or list item.
    pub(crate) fn plain(&self) -> String {
        sources::format::markdown_as_plain(&self.text)
    }

    /// Like [`Self::plain`], but struck words keep `~~` around them.
    pub(crate) fn with_strikes(&self) -> String {
        sources::format::markdown_with_strikes(&self.text)
    }

    /// The passage's words that this block quotes, a line for each sentence or list item. A remark
    /// that a person put after the citation is left out.
    pub(crate) fn quoted_lines(&self) -> Vec<String> {
        let plain = sources::format::markdown_as_plain(&self.text[..self.citation_at]);
        plain
            .lines()
            .map(|line| line.trim_end_matches(CUT_MARK).to_owned())
            .collect()
    }

    /// What stays the same when a block's words change: a claim's citation, or a list entry's link.
    pub(crate) fn anchor(&self) -> Option<String> {
        if let Some(citation) = &self.citation {
            return Some(citation.to_string());
        }
        if !self.is_list_item() {
            return None;
        }
        let (_, after_label) = self.text.split_once("](")?;
        let (target, _) = after_label.split_once(')')?;
        Some(target.to_owned())
    }

    /// Whether the block is a heading of the first level.
    pub(crate) fn is_title_heading(&self) -> bool {
        self.text.starts_with(TITLE_HEADING)
    }

    /// Whether the block is a heading of the second level.
    pub(crate) fn is_section_heading(&self) -> bool {
        self.text.starts_with(SECTION_HEADING)
    }

    pub(crate) fn is_code(&self) -> bool {
        fence_of(&self.text).is_some()
    }

    pub(crate) fn is_heading(&self) -> bool {
        is_heading(&self.text)
    }

    /// Whether the block is a block quote, which claims to hold a source's own words.
    pub(crate) fn is_quotation(&self) -> bool {
        self.text.starts_with('>')
    }

    pub(crate) fn is_list_item(&self) -> bool {
        is_list_item(&self.text)
    }

    /// The id of the footnote that this block defines.
    pub(crate) fn defined_footnote(&self) -> Option<&str> {
        defined_footnote(&self.text)
    }

    /// The ids of all footnotes that the block refers to.
    pub(crate) fn footnotes(&self) -> Vec<&str> {
        let mut ids = Vec::new();
        if !self.is_code() {
            // A definition starts with its own id, which is no reference.
            let own_ids = usize::from(self.defined_footnote().is_some());
            let found = super::citation::footnotes(&self.text);
            ids.extend(found.into_iter().skip(own_ids).map(|(_, id)| id));
        }
        if let Some(citation) = &self.citation {
            ids.push(citation.id.as_str());
        }
        ids
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn is_list_item(line: &str) -> bool {
    line.starts_with("* ") || line.starts_with("- ")
}

fn defined_footnote(line: &str) -> Option<&str> {
    let (id, rest) = line.strip_prefix("[^")?.split_once(']')?;
    rest.starts_with(':').then_some(id)
}

/// The backticks or tildes with which `text` opens a code block.
fn fence_of(text: &str) -> Option<&str> {
    let line = text.lines().next()?.trim_start();
    let sign = line.chars().next()?;
    if !matches!(sign, '`' | '~') {
        return None;
    }
    let language = line.trim_start_matches(sign);
    let fence = &line[..line.len() - language.len()];
    (fence.len() >= MIN_FENCE_LENGTH && !language.contains('`')).then_some(fence)
}

/// Splits `body`, which starts on line `first_line` of its file.
pub(super) fn split(body: &str, first_line: u32) -> Vec<Block> {
    let lines: Vec<_> = body.lines().collect();
    let mut blocks = Vec::new();
    let mut start = 0;
    while start < lines.len() {
        if lines[start].trim().is_empty() {
            start += 1;
            continue;
        }
        let end = start + block_length(&lines[start..]);
        let follows_text = start > 0 && !lines[start - 1].trim().is_empty();
        // A blank line matters only within a list. Elsewhere one is always written.
        let is_tight = follows_text || !blocks.last().is_some_and(Block::is_list_item);
        blocks.push(Block {
            is_tight,
            line: first_line + start as u32,
            ..Block::new(lines[start..end].join("\n"))
        });
        start = end;
    }
    blocks
}

/// How many of `lines` belong to the block that starts with the first.
fn block_length(lines: &[&str]) -> usize {
    if let Some(fence) = fence_of(lines[0]) {
        let closing = lines[1..].iter().position(|line| closes_fence(line, fence));
        return closing.map_or(lines.len(), |code_lines| code_lines + 2);
    }
    let last = lines
        .windows(2)
        .position(|pair| is_boundary(pair[0], pair[1]));
    last.map_or(lines.len(), |last| last + 1)
}

fn closes_fence(line: &str, fence: &str) -> bool {
    let line = line.trim();
    line.starts_with(fence) && line.trim_start_matches(&fence[..1]).is_empty()
}

/// Whether a block ends between `line` and `next`.
fn is_boundary(line: &str, next: &str) -> bool {
    let opens_code = next.starts_with(['`', '~']) && fence_of(next).is_some();
    let opens_quotation = next.starts_with('>') && !line.starts_with('>');
    let opens_block = opens_code
        || opens_quotation
        || is_heading(next)
        || is_list_item(next)
        || defined_footnote(next).is_some();
    next.trim().is_empty() || opens_block || is_heading(line) || ends_with_citation(line)
}

fn ends_with_citation(line: &str) -> bool {
    let line = line.trim_end();
    line.ends_with(')') && Citation::find(line).is_some_and(|(range, _)| range.end == line.len())
}

#[cfg(test)]
mod tests {
    use crate::bundle::page::Page;

    #[test]
    fn a_page_reads_back_byte_for_byte() {
        let file = "---\ntype: T\n---\n\n# T\n\n> One:\n>\n> - a[^s] [L1](s.md#L1)\n\n\
                    ````\n```\n\n[^s] [L1](s.md#L1)\n````\n\n* x\n* y\n  more\n\n* z\n";
        let page = Page::parse(file);
        assert_eq!(page.to_markdown(), file);
        assert_eq!(
            page.body
                .iter()
                .map(|block| (block.line, block.citation.is_some()))
                .collect::<Vec<_>>(),
            [
                (5, false),
                (7, true),
                (11, false),
                (17, false),
                (18, false),
                (21, false)
            ]
        );
    }

    #[test]
    fn a_line_typed_right_below_a_claim_is_a_block_of_its_own() {
        let page = Page::parse("> Claim.[^s] [L1](s.md#L1)\nMy note.\n");
        assert_eq!(
            page.body
                .iter()
                .map(|block| block.text.as_str())
                .collect::<Vec<_>>(),
            ["> Claim.", "My note."]
        );
    }
}
