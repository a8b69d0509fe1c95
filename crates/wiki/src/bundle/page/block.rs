//! A page's body as paragraphs, headings, list items and code blocks.

use std::borrow::Cow;

use evidence::Digest;

use super::Citation;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// The Markdown, less the citation.
    pub text: String,
    pub citation: Option<Citation>,
    /// The passage of a claim that comes from a rendering, not from a file.
    pub passage: Option<Digest>,
    /// Where in the text the citation stands.
    citation_at: usize,
    /// Whether no blank line stands before it.
    pub(super) is_tight: bool,
    /// Its first line in the file that it was read from.
    pub line: u32,
}

impl Block {
    pub fn new(markdown: impl Into<String>) -> Self {
        let mut text = markdown.into();
        let found = Some(&text)
            .filter(|text| fence_of(text).is_none())
            .and_then(|text| Citation::find(text));
        let citation_at = found.as_ref().map_or(text.len(), |(range, _)| range.start);
        let citation = found.map(|(range, citation)| {
            text.replace_range(range, "");
            citation
        });
        Self {
            text,
            citation,
            passage: None,
            citation_at,
            is_tight: true,
            line: 0,
        }
    }

    pub fn to_markdown(&self) -> Cow<'_, str> {
        let (before, after) = self.text.split_at(self.citation_at);
        self.citation
            .as_ref()
            .map_or(Cow::from(&self.text), |citation| {
                format!("{before}{citation}{after}").into()
            })
    }

    pub fn resting_on(self, passage: Option<Digest>) -> Self {
        Self { passage, ..self }
    }

    pub fn with_citation(&self, citation: Option<Citation>) -> Self {
        Self {
            citation,
            ..self.clone()
        }
    }

    /// The text less what a formatter changes: wrapping, and the signs of bullets and table rules.
    pub fn gist(&self) -> String {
        if self.is_code() {
            return self.text.clone();
        }
        let is_layout = |word: &str| word.chars().all(|c| ">-*+:|".contains(c));
        self.text
            .split_whitespace()
            .filter(|word| !is_layout(word))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The text without markup, with a line for each paragraph or list item.
    pub fn plain(&self) -> String {
        sources::format::markdown_as_plain(&self.text)
    }

    /// The same, less any remark that a person put after the citation.
    pub fn plain_before_citation(&self) -> String {
        sources::format::markdown_as_plain(&self.text[..self.citation_at])
    }

    /// What stays the same when a block's words change: a claim's citation, or a list entry's link.
    pub fn anchor(&self) -> Option<String> {
        let link = || {
            Some(
                self.text
                    .split_once("](")
                    .filter(|_| self.is_list_item())?
                    .1
                    .split_once(')')?
                    .0
                    .to_owned(),
            )
        };
        self.citation
            .as_ref()
            .map(Citation::to_string)
            .or_else(link)
    }

    pub fn is_code(&self) -> bool {
        fence_of(&self.text).is_some()
    }

    pub fn is_heading(&self) -> bool {
        is_heading(&self.text)
    }

    pub fn is_quotation(&self) -> bool {
        self.text.starts_with('>')
    }

    pub fn is_list_item(&self) -> bool {
        is_list_item(&self.text)
    }

    /// The id of the footnote that this block defines.
    pub fn defined_footnote(&self) -> Option<&str> {
        defined_footnote(&self.text)
    }

    /// The ids of all footnotes that it refers to.
    pub fn footnotes(&self) -> Vec<&str> {
        let text = if self.is_code() { "" } else { &self.text };
        let inline = super::citation::footnotes(text)
            .into_iter()
            .skip(usize::from(self.defined_footnote().is_some()));
        inline
            .map(|(_, id)| id)
            .chain(self.citation.iter().map(|citation| citation.id.as_str()))
            .collect()
    }
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn is_list_item(line: &str) -> bool {
    line.starts_with("* ") || line.starts_with("- ")
}

fn defined_footnote(line: &str) -> Option<&str> {
    Some(
        line.strip_prefix("[^")?
            .split_once(']')
            .filter(|(_, rest)| rest.starts_with(':'))?
            .0,
    )
}

/// The backticks or tildes with which `text` opens a code block.
fn fence_of(text: &str) -> Option<&str> {
    let line = text.lines().next()?.trim_start();
    let sign = line
        .chars()
        .next()
        .filter(|sign| matches!(sign, '`' | '~'))?;
    let info = line.trim_start_matches(sign);
    Some(&line[..line.len() - info.len()]).filter(|fence| fence.len() >= 3 && !info.contains('`'))
}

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
        let is_tight = start > 0 && !lines[start - 1].trim().is_empty()
            || !blocks.last().is_some_and(Block::is_list_item);
        blocks.push(Block {
            is_tight,
            line: first_line + start as u32,
            ..Block::new(lines[start..end].join("\n"))
        });
        start = end;
    }
    blocks
}

fn block_length(lines: &[&str]) -> usize {
    if let Some(fence) = fence_of(lines[0]) {
        let closes = |line: &&str| {
            line.trim().starts_with(fence) && line.trim().trim_start_matches(&fence[..1]).is_empty()
        };
        return lines[1..]
            .iter()
            .position(closes)
            .map_or(lines.len(), |inside| inside + 2);
    }
    let ends_claim = |line: &str| {
        line.trim_end().ends_with(')')
            && Citation::find(line).is_some_and(|(range, _)| range.end == line.trim_end().len())
    };
    let is_border = |pair: &[&str]| {
        let (line, next) = (pair[0], pair[1]);
        let opens_block = is_heading(next)
            || is_list_item(next)
            || defined_footnote(next).is_some()
            || next.starts_with(['`', '~']) && fence_of(next).is_some();
        next.trim().is_empty()
            || opens_block
            || is_heading(line)
            || ends_claim(line)
            || next.starts_with('>') && !line.starts_with('>')
    };
    lines
        .windows(2)
        .position(is_border)
        .map_or(lines.len(), |last| last + 1)
}

#[cfg(test)]
mod tests {
    use crate::bundle::page::Page;

    #[test]
    fn a_page_reads_back_byte_for_byte() {
        let file = "---\ntype: T\n---\n\n# T\n\n> One:\n>\n> - a[^s] [L1](s.md#L1)\n\n````\n```\n\n[^s] [L1](s.md#L1)\n````\n\n* x\n* y\n  more\n\n* z\n";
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
