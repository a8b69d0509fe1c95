//! Rewrites the markup of every dialect into CommonMark, in one pass over the lines.
//!
//! The scanner follows lists, quotes and boxes, so that it knows which lines are code. The other
//! files of this folder each add the markup of one dialect, or of one kind, to [`Scanner`].

mod boxes;
mod comments;
mod containers;
mod cursor;
mod directives;
mod elements;
mod end_tags;
mod fences;
mod html;
mod include;
mod inline;
mod lines;
mod liquid;
mod mdx;
mod myst;
mod obsidian;
mod output;
mod pandoc;
mod shortcodes;
mod symbols;
mod templates;

use std::{cell::Cell, collections::BTreeSet};

use project::RelPath;

pub(super) use self::templates::variables;
use self::{containers::Container, elements::InlineElement, inline::Closer};
pub(in crate::format) use self::{directives::HIDING_TAGS, fences::shown_cell_code};
use super::{Context, rewritten::Rewritten};
use crate::format::{collector::Collector, line_index::LineIndex};

/// Searches for the ends of markup may read the text this many times over. No real file needs
/// that, and without a limit a file full of unclosed markup would take quadratic time.
const SEARCH_PASSES: usize = 32;

/// Even the searches in a small text may read this much.
const MIN_SEARCH_BYTES: usize = 256 << 10;

/// Titles, link texts and included files nest at most this deep.
const MAX_NESTING: usize = 12;

/// `Some` if a method found its markup and moved past it. With `None` it has changed nothing, and
/// the next kind of markup is tried.
type Found = Option<()>;

/// Rewrites `body`. Images, anchors, tags and warnings go straight to `blocks`.
pub(super) fn rewrite(
    body: &str,
    first_line: u32,
    context: &Context<'_>,
    blocks: &mut Collector,
) -> Rewritten {
    let mut findings = Findings::default();
    let numbering = Numbering::From(first_line);
    Scanner::new(
        body,
        context.path,
        numbering,
        context,
        &mut findings,
        blocks,
    )
    .scan();
    if let Some(line) = findings.first_gap {
        let what = match findings.gaps {
            1 => "text that the site's generator fills in".to_owned(),
            count => format!("text that the site's generator fills in at {count} places"),
        };
        blocks.warn_of_unread_text(&what, line);
    }
    if !findings.tags.is_empty() {
        let tags: Vec<_> = findings.tags.into_iter().collect();
        blocks
            .reading
            .fields
            .push(("tags".to_owned(), tags.join(", ")));
    }
    findings.rewritten
}

/// What the scanners of a source and of the files that it includes produce together.
#[derive(Default)]
struct Findings {
    rewritten: Rewritten,
    tags: BTreeSet<String>,
    gaps: usize,
    /// The line of the first gap.
    first_gap: Option<u32>,
}

/// How the lines of a text relate to those of the source.
#[derive(Clone, Copy)]
enum Numbering {
    /// The text is part of the source, and starts on this line.
    From(u32),
    /// All of the text counts as standing on this line.
    Fixed(u32),
}

struct Scanner<'a> {
    text: &'a str,
    /// The file that `text` comes from, at which the paths of its includes start.
    file: &'a RelPath,
    numbering: Numbering,
    lines: LineIndex,
    context: &'a Context<'a>,
    findings: &'a mut Findings,
    blocks: &'a mut Collector,
    /// How many scanners wait for this one.
    nesting: usize,

    /// The offset in `text` of what is read next.
    at: usize,
    /// The offset of the end of the line that `at` is in.
    line_end: usize,
    /// The end of the paragraph that was last searched.
    paragraph_end: Cell<usize>,
    search_bytes_left: Cell<usize>,

    /// The lists, quotes and boxes around the current line, the outermost first.
    containers: Vec<Container<'a>>,
    /// What starts each line of the output because of the containers around an include.
    outer_prefix: String,
    /// The spaces that the current line has beyond those of its containers.
    indent: usize,
    /// Whether the current line of the output has text.
    line_has_text: bool,
    /// Whether the text is a title or a label, in which no block can start.
    is_phrase: bool,
    in_paragraph: bool,
    /// Whether a line since the last blank one started with an HTML tag.
    in_html: bool,
    /// Whether the template language is switched off, as after Liquid's `raw`.
    in_raw: bool,
    /// The ends of the inline markup that is open, the innermost last.
    closers: Vec<Closer>,
    /// Whether the latest set of tabs is one of the Docsy theme that holds code.
    in_code_pane: bool,
    /// Whether the text comes from a substitution of MyST.
    in_substitution: bool,
    /// The elements that are open inside the paragraph, the innermost last.
    inline_elements: Vec<InlineElement<'a>>,
    /// The names for which the text has an end tag.
    paired_names: BTreeSet<&'a str>,
    /// The components that show another Markdown file, with its path.
    partials: Vec<(&'a str, &'a str)>,
}

impl<'a> Scanner<'a> {
    fn new(
        text: &'a str,
        file: &'a RelPath,
        numbering: Numbering,
        context: &'a Context<'a>,
        findings: &'a mut Findings,
        blocks: &'a mut Collector,
    ) -> Self {
        Self {
            text,
            file,
            numbering,
            lines: LineIndex::new(text),
            context,
            findings,
            blocks,
            nesting: 0,
            at: 0,
            line_end: line_end(text, 0),
            paragraph_end: Cell::new(0),
            search_bytes_left: Cell::new(MIN_SEARCH_BYTES + text.len() * SEARCH_PASSES),
            containers: Vec::new(),
            outer_prefix: String::new(),
            indent: 0,
            line_has_text: false,
            is_phrase: false,
            in_paragraph: false,
            in_html: false,
            in_raw: false,
            closers: Vec::new(),
            in_code_pane: false,
            in_substitution: false,
            inline_elements: Vec::new(),
            paired_names: end_tags::paired_names(text),
            partials: Vec::new(),
        }
    }

    /// A scanner for a text that counts as standing on the current line.
    fn nested<'b>(&'b mut self, text: &'b str, file: &'b RelPath) -> Option<Scanner<'b>> {
        let line = self.line();
        if self.nesting >= MAX_NESTING {
            self.blocks.warn_of_unread_text("deeply nested text", line);
            return None;
        }
        let numbering = Numbering::Fixed(line);
        let mut nested = Scanner::new(
            text,
            file,
            numbering,
            self.context,
            self.findings,
            self.blocks,
        );
        nested.nesting = self.nesting + 1;
        nested.in_substitution = self.in_substitution;
        Some(nested)
    }

    fn scan(&mut self) {
        while self.at < self.text.len() {
            self.scan_line();
            self.end_line();
            self.go_to(self.line_end + 1);
        }
        self.close_containers(0);
    }

    /// The line of the source that is being read.
    fn line(&self) -> u32 {
        self.line_of(self.at.min(self.text.len().saturating_sub(1)))
    }

    fn line_of(&self, offset: usize) -> u32 {
        match self.numbering {
            Numbering::From(first) => first + self.lines.line_at(offset) - 1,
            Numbering::Fixed(line) => line,
        }
    }

    /// Moves forward to `offset`, which may be on a later line.
    fn go_to(&mut self, offset: usize) {
        self.at = offset.min(self.text.len());
        if self.at > self.line_end {
            self.line_end = line_end(self.text, self.at);
        }
    }

    fn skip(&mut self, bytes: usize) {
        self.go_to(self.at + bytes);
    }

    fn skip_line(&mut self) {
        self.at = self.line_end;
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn rest_of_line(&self) -> &'a str {
        &self.text[self.at..self.line_end]
    }

    /// The text up to the end of the paragraph, which inline markup cannot reach beyond.
    fn rest_of_paragraph(&self) -> &'a str {
        if self.paragraph_end.get() < self.line_end {
            let mut end = self.line_end;
            while end < self.text.len() {
                let next_end = line_end(self.text, end + 1);
                if lines::ends_paragraph(
                    self.text[end + 1..next_end].trim_start_matches(['>', ' ', '\t']),
                ) {
                    break;
                }
                end = next_end;
            }
            self.paragraph_end.set(end);
        }
        &self.text[self.at..self.paragraph_end.get()]
    }

    /// The character before the current one. The start of the text counts as a line end.
    fn previous(&self) -> char {
        self.text[..self.at].chars().next_back().unwrap_or('\n')
    }

    /// Whether the line holds nothing after the next `length` bytes.
    fn line_ends_after(&self, length: usize) -> bool {
        let after = self.rest()[length..].trim_start_matches([' ', '\t']);
        after.is_empty() || after.starts_with('\n')
    }

    /// Whether the next `length` bytes are all that their line shows.
    fn stands_alone(&self, length: usize) -> bool {
        !self.line_has_text && self.line_ends_after(length)
    }

    /// The offset of `needle` in `haystack`. The search counts against the limit for searches.
    fn find(&self, haystack: &str, needle: &str) -> Option<usize> {
        let found = haystack.find(needle);
        self.count_search(found.unwrap_or(haystack.len()));
        found
    }

    fn count_search(&self, bytes: usize) {
        let left = self.search_bytes_left.get();
        self.search_bytes_left.set(left.saturating_sub(bytes));
    }

    /// What stands between `opening`, with which `text` must start, and the next `closing`.
    fn between(&self, text: &'a str, opening: &str, closing: &str) -> Option<&'a str> {
        let inner = text.strip_prefix(opening)?;
        Some(&inner[..self.find(inner, closing)?])
    }

    /// Leaves out the rest of the text if the searches have used up their limit.
    fn stop_if_overworked(&mut self) -> Found {
        if self.search_bytes_left.get() > 0 || self.at == self.text.len() {
            return None;
        }
        self.warn("the rest of the text, which has too much unclosed markup,");
        self.go_to(self.text.len());
        Some(())
    }

    fn warn(&mut self, what: &str) {
        let line = self.line();
        self.blocks.warn_of_unread_text(what, line);
    }
}

/// The end of the line that holds `offset`.
fn line_end(text: &str, offset: usize) -> usize {
    text[offset..]
        .find('\n')
        .map_or(text.len(), |length| offset + length)
}
