//! Finds the comment that documents something, and turns it into plain text.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

/// Lines that speak to a tool and not to a reader, once their comment signs are gone.
#[rustfmt::skip]
const DIRECTIVES: &[&str] = &[
    "eslint-", "eslint ", "@ts-", "prettier-ignore", "biome-ignore", "oxlint-", "tslint:",
    "jshint ", "istanbul ignore", "c8 ignore", "v8 ignore", "@flow", "@jsx", "<reference ",
    "#__PURE__", "@__PURE__", "@__NO_SIDE_EFFECTS__", "#__NO_SIDE_EFFECTS__", "#region",
    "#endregion", "go:", "+build ", "nolint", "lint:", "clang-format o", "NOLINT", "IWYU ",
    "-*-", "vim:", "coding:", "coding=", "noqa", "type: ignore", "pylint:", "mypy:", "pyright:",
    "ruff:", "flake8:", "isort:", "fmt: o", "pragma:",
];

/// Tags that only say that a comment is about its whole file.
const FILE_TAGS: [&str; 6] = [
    "@fileoverview",
    "@packageDocumentation",
    "@file",
    "\\file",
    "@brief",
    "\\brief",
];

/// A comment that starts so is a note among the authors, and does not describe its file.
const REMARKS: [&str; 6] = ["TODO", "FIXME", "XXX", "HACK", "NOTE:", "Note:"];

/// The marks that generators leave, and their usual ways to start a line.
static GENERATED_NOTICE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?mx) @generated | DO\ NOT\ EDIT
        | ^[\ \t/*\#!]* (?i: (auto-?|automatically\ )?generated\ (by|from|file)
            | this\ file\ (is|was|has\ been)\ (auto-?|automatically\ )?generated )";
    Regex::new(pattern).expect("a built-in pattern is valid")
});

/// Words that only a notice of copyright or licence has, and not a text about licences.
static LICENCE_NOTICE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?imx)
        ^[\ :@*]*(copyright[\ :]|\(c\)\ *[0-9]{4}|licen[sc]e\ *:)
        | © | copyright\ ?(\(c\)|[0-9]{4})
        | spdx- | @licen[sc]e | all\ rights\ reserved | permission\ is\ hereby | is\ free\ software
        | licen[sc]ed\s+(under|to)\s | (^|\ )(mit|bsd|isc)\ licen[sc]e | redistribution\ and\ use
        | (governed\s+by | subject\s+to\s+the\s+terms
            | (released|distributed|available|this\s+file)\s+under)
            [^.]{0,60}licen[sc]e";
    Regex::new(pattern).expect("a built-in pattern is valid")
});

/// Within such a notice, a paragraph with one of these words belongs to it.
#[rustfmt::skip]
const LICENCE_WORDS: &[&str] = &[
    "copyright", "©", "(c)", "licens", "licenc", "warrant", " liab", "permission", "redistribut",
    "rights reserved", "spdx-", "this file is part of", "public domain", "this notice",
];

/// A file's comments, in source order.
pub(crate) struct Comments<'text> {
    text: &'text str,
    /// Line comments on neighbouring lines count as one.
    blocks: Vec<Range<usize>>,
}

impl<'text> Comments<'text> {
    pub(super) fn new(text: &'text str) -> Self {
        Self {
            text,
            blocks: Vec::new(),
        }
    }

    /// Notes the next comment of the file.
    pub(crate) fn push(&mut self, bytes: Range<usize>) {
        let Some(comment) = self.text.get(bytes.clone()) else {
            return;
        };
        let bytes = bytes.start..bytes.start + comment.trim_end().len();
        if let Some(last) = self.blocks.last()
            && !comment.starts_with("/*")
            && !self.text[last.start..].starts_with("/*")
            && self.line_breaks_in(last.end..bytes.start) == Some(1)
            && self.starts_line(last.start)
        {
            let start = last.start;
            self.blocks.pop();
            self.blocks.push(start..bytes.end);
        } else {
            self.blocks.push(bytes);
        }
    }

    /// The comments that start at `offset` or later.
    pub(super) fn from(&self, offset: usize) -> &[Range<usize>] {
        &self.blocks[self.blocks.partition_point(|block| block.start < offset)..]
    }

    /// The start and the text of the comment that documents the code at `offset`.
    pub(crate) fn above(&self, mut offset: usize) -> Option<(usize, String)> {
        let count = self.blocks.partition_point(|block| block.end <= offset);
        // A remark may stand between a `/** */` and its code, so the nearest is only a fallback.
        let mut nearest = None;
        for (index, block) in self.blocks[..count].iter().enumerate().rev() {
            let comment = &self.text[block.clone()];
            // Some styles leave an empty line below `/** */`. At the top of a file, that line
            // shows the comment to be about the file.
            let may_stand_apart = comment.starts_with("/**") && !self.is_in_header(index);
            let max_breaks = if may_stand_apart { 2 } else { 1 };
            let breaks = self.line_breaks_in(block.end..offset);
            if breaks.is_none_or(|breaks| breaks > max_breaks) || !self.starts_line(block.start) {
                break;
            }
            let doc = without_licence(&clean(comment));
            if !doc.is_empty() {
                if comment.starts_with("/**") {
                    return Some((block.start, doc));
                }
                nearest.get_or_insert((block.start, doc));
            }
            offset = block.start;
        }
        nearest
    }

    /// The comments that stand before any code.
    pub(super) fn header(&self) -> impl Iterator<Item = &Range<usize>> {
        let mut end = 0;
        self.blocks.iter().take_while(move |block| {
            let gap = end..block.start;
            end = block.end;
            self.line_breaks_in(gap).is_some()
        })
    }

    /// The first comment of the header that says something and ends before `limit`.
    pub(super) fn about_file(&self, limit: usize) -> String {
        self.header()
            .filter(|block| block.end <= limit && !self.is_about_import(block))
            .map(|block| without_licence(&clean(&self.text[block.clone()])))
            .find(|doc| !doc.is_empty() && !REMARKS.iter().any(|start| doc.starts_with(start)))
            .unwrap_or_default()
    }

    /// Whether the header says that a program wrote the file.
    pub(super) fn says_generated(&self) -> bool {
        let mut comments = self.header().map(|block| &self.text[block.clone()]);
        comments.any(|comment| GENERATED_NOTICE.is_match(comment))
    }

    /// A `//` comment directly above an import or an export explains that statement.
    fn is_about_import(&self, block: &Range<usize>) -> bool {
        let rest = &self.text[block.end..];
        self.text[block.start..].starts_with("//")
            && (rest.starts_with("\nimport ") || rest.starts_with("\nexport "))
    }

    fn is_in_header(&self, index: usize) -> bool {
        /// A licence, some directives and a description. The limit keeps this check constant.
        const MAX_HEADER_COMMENTS: usize = 8;
        index < MAX_HEADER_COMMENTS && self.header().nth(index).is_some()
    }

    /// How many line breaks lie in `gap`, or `None` if it holds more than white space.
    fn line_breaks_in(&self, gap: Range<usize>) -> Option<usize> {
        let gap = self.text.get(gap)?;
        if gap.bytes().all(|byte| byte.is_ascii_whitespace()) {
            Some(gap.matches('\n').count())
        } else {
            None
        }
    }

    fn starts_line(&self, offset: usize) -> bool {
        let before = self.text[..offset].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    }
}

/// The text of a block comment or of some line comments, without comment signs and directives.
pub(crate) fn clean(comment: &str) -> String {
    let mut lines = match comment.strip_prefix("/*") {
        Some(rest) => block_comment_lines(rest),
        None => comment.lines().map(line_comment_text).collect(),
    };
    lines.retain(|line| !is_directive(line) && !is_ruler(line));
    for line in &mut lines {
        *line = without_file_tag(line);
    }
    dedent(&lines)
}

fn block_comment_lines(after_opening: &str) -> Vec<&str> {
    let inner = after_opening.strip_suffix("*/").unwrap_or(after_opening);
    let inner = inner.trim_start_matches(['*', '!']).trim_end_matches('*');
    let mut lines: Vec<&str> = inner.lines().collect();
    let Some((first, rest)) = lines.split_first_mut() else {
        return lines;
    };
    let has_margin = rest
        .iter()
        .all(|line| line.trim().is_empty() || line.trim_start().starts_with('*'));
    if has_margin {
        for line in rest.iter_mut() {
            *line = line.trim_start().trim_start_matches('*');
        }
    }
    // The first line shares its line with the opening sign, so its indentation says nothing.
    *first = first.trim_start();
    let margin = common_indentation(rest);
    for line in rest {
        *line = line.get(margin..).unwrap_or_default();
    }
    lines
}

fn line_comment_text(line: &str) -> &str {
    let line = line.trim_start();
    if line.starts_with("#!") {
        return "";
    }
    match line.strip_prefix("//") {
        Some(rest) => rest
            .strip_prefix('!')
            .unwrap_or(rest.trim_start_matches('/')),
        None => line
            .strip_prefix("#:")
            .unwrap_or(line.trim_start_matches('#')),
    }
}

fn is_directive(line: &str) -> bool {
    let line = line.trim_start();
    DIRECTIVES.iter().any(|start| line.starts_with(start))
}

/// Whether a line only draws a frame, as `-----------` does.
fn is_ruler(line: &str) -> bool {
    /// Shorter runs are Markdown, such as a rule or an ellipsis.
    const MIN_RULER_CHARS: usize = 8;
    let line = line.trim();
    line.len() >= MIN_RULER_CHARS && line.chars().all(|sign| "-=*/#_+~".contains(sign))
}

fn without_file_tag(line: &str) -> &str {
    for tag in FILE_TAGS {
        if let Some(rest) = line.trim_start().strip_prefix(tag)
            && (rest.is_empty() || rest.starts_with(' '))
        {
            let only_names_file = tag.ends_with("file") && !rest.trim().contains(' ');
            return if only_names_file { "" } else { rest.trim() };
        }
    }
    line
}

/// The text of a Python docstring, given without its quotes.
pub(crate) fn clean_docstring(content: &str) -> String {
    let mut lines: Vec<&str> = content.lines().collect();
    if let Some((first, rest)) = lines.split_first_mut() {
        *first = if *first == "\\" { "" } else { first.trim() };
        let margin = common_indentation(rest);
        for line in rest {
            *line = line.get(margin..).unwrap_or_default();
        }
    }
    dedent(&lines)
}

/// Joins lines without their common indentation and without empty lines at either end.
pub(crate) fn dedent(lines: &[&str]) -> String {
    let margin = common_indentation(lines);
    let mut text = String::new();
    for line in lines {
        text.push_str(line.get(margin..).unwrap_or_default().trim_end());
        text.push('\n');
    }
    text.trim_matches('\n').to_owned()
}

fn common_indentation(lines: &[&str]) -> usize {
    lines
        .iter()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0)
}

/// `doc` without the paragraphs from the first to the last of its licence notice, if it has one.
pub(crate) fn without_licence(doc: &str) -> String {
    if !LICENCE_NOTICE.is_match(doc) {
        return doc.to_owned();
    }
    // A Go package's comment may go on to credit someone within its first paragraph.
    if doc.starts_with("Package ") {
        return doc.to_owned();
    }
    let is_legal = |paragraph: &&str| {
        let paragraph = paragraph.to_lowercase();
        LICENCE_WORDS.iter().any(|word| paragraph.contains(word))
    };
    let mut paragraphs: Vec<&str> = doc.split("\n\n").collect();
    let opens_notice = |paragraph: &&str| {
        LICENCE_NOTICE.is_match(paragraph) || paragraph.starts_with("This file is part of")
    };
    let first = paragraphs.iter().position(opens_notice).unwrap_or(0);
    let last = paragraphs
        .iter()
        .rposition(is_legal)
        .filter(|last| *last >= first);
    paragraphs.drain(first..last.map_or(paragraphs.len(), |last| last + 1));
    paragraphs.join("\n\n").trim().to_owned()
}
