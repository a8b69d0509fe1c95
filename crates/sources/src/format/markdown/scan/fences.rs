//! Reads fenced code, and the chunks of Quarto and R Markdown.

use super::{
    Found, Scanner,
    containers::{CODE_INDENT, Shape},
    cursor::Cursor,
    output::Title,
};
use crate::format::{
    code::language_name,
    markdown::{attributes::Attributes, rewritten::Marker},
};

const MIN_FENCE_LENGTH: usize = 3;

/// The attributes that give a listing a title.
const TITLE_KEYS: &[&str] = &["title", "filename", "tab"];

/// A line at the start of a chunk that begins with one of these holds an option.
const CHUNK_OPTION_SIGNS: &[&str] = &["#|", "# |", "//|", "%%|", "--|"];

/// A chunk's code is not shown if one of these options is false.
const SHOWING_OPTIONS: &[&str] = &["echo", "include"];

/// The line that opens a block of code or a directive.
#[derive(Clone, Copy)]
pub(super) struct Fence<'a> {
    pub(super) sign: char,
    pub(super) length: usize,
    pub(super) indent: usize,
    /// What follows the signs.
    pub(super) info: &'a str,
}

impl<'a> Fence<'a> {
    pub(super) fn of(line: Cursor<'a>) -> Option<Self> {
        let content = line.content();
        let sign = content.chars().next()?;
        let info = content.trim_start_matches(sign);
        let length = content.len() - info.len();
        if length < MIN_FENCE_LENGTH
            || (sign == '`' && info.contains('`') && !info.starts_with('{'))
        {
            return None;
        }
        Some(Self {
            sign,
            length,
            indent: line.indent(),
            info: info.trim(),
        })
    }

    /// The container for a fence whose content is Markdown.
    pub(super) fn shape(self, name: &'a str) -> Shape<'a> {
        Shape::Fenced {
            sign: self.sign,
            length: self.length,
            name,
        }
    }

    fn is_closed_by(self, other: Self) -> bool {
        other.sign == self.sign && other.length >= self.length && other.info.is_empty()
    }
}

impl<'a> Scanner<'a> {
    /// Reads what a line of backticks or tildes starts or ends.
    pub(super) fn fence(&mut self, line: Cursor<'a>) -> Found {
        let fence = Fence::of(line)?;
        if self.close_fenced(fence).is_some() || self.myst_directive(fence).is_some() {
            return Some(());
        }
        if fence.sign == '`' && fence.info.contains('`') {
            return None;
        }
        if fence.info == "mdx-code-block" {
            // Docusaurus hides markup from other tools in such a block, and then unwraps it.
            let body = self.take_fenced_text(fence);
            self.scan_in_place(&body, self.file);
        } else {
            self.code_block(fence);
        }
        Some(())
    }

    /// Closes the innermost fenced container, if `fence` ends it.
    pub(super) fn close_fenced(&mut self, fence: Fence<'_>) -> Found {
        let index = self.containers.iter().rposition(
            |container| matches!(container.shape, Shape::Fenced { sign, .. } if sign == fence.sign),
        )?;
        let Shape::Fenced { length, .. } = self.containers[index].shape else {
            return None;
        };
        // Pandoc ends a division at any line of colons, and nothing else could start there.
        if !fence.info.is_empty() || (fence.length < length && fence.sign != ':') {
            return None;
        }
        self.close_containers(index);
        self.skip_line();
        Some(())
    }

    /// Moves to the end of the line that closes `fence`, and returns the lines in between.
    pub(super) fn take_fenced_text(&mut self, fence: Fence<'_>) -> String {
        self.take_fenced_block(fence).0
    }

    /// Like [`Scanner::take_fenced_text`], but also tells whether a line closes the fence.
    fn take_fenced_block(&mut self, fence: Fence<'_>) -> (String, bool) {
        let indent_limit = if self.indents_freely() {
            fence.indent + CODE_INDENT
        } else {
            CODE_INDENT
        };
        let mut text = String::new();
        self.skip_line();
        while let Some(mut line) = self.line_after(self.line_end) {
            self.go_to(line.end);
            let closes = Fence::of(line).is_some_and(|other| fence.is_closed_by(other));
            if closes && line.indent() < indent_limit {
                return (text, true);
            }
            line.skip_columns(fence.indent);
            line.append_to(&mut text);
        }
        (text, false)
    }

    fn code_block(&mut self, fence: Fence<'a>) {
        let first_line = self.line();
        let is_chunk = fence.info.starts_with('{');
        let info = fence
            .info
            .trim_start_matches(['{', ' '])
            .trim_end_matches('}');
        let attributes = Attributes::parse(info);
        let title = code_title(info, &attributes);
        if let Some(title) = title {
            self.start_box(Title::Name(title));
        }
        let (text, is_closed) = self.take_fenced_block(fence);
        let shown = if is_chunk {
            shown_code(&text, &attributes, self.context)
        } else {
            Some(text.as_str())
        };
        // `{=html}` and its like hold raw output for one format.
        if let Some(code) = shown
            && !info.starts_with('=')
        {
            let code = self.expand_code(code, first_line);
            self.write_code(
                language_name(info.trim_start_matches('.')),
                code,
                first_line,
            );
        } else if !is_closed {
            let what = "the text after a hidden block of code that is never closed";
            self.blocks.warn_of_unread_text(what, first_line);
        }
        if title.is_some() {
            self.write_marker(Marker::CloseBox);
        }
    }
}

/// The title from `title="a.js"`, or from `js [npm]` as VitePress writes it.
fn code_title<'a>(info: &'a str, attributes: &Attributes<'a>) -> Option<&'a str> {
    if let Some(title) = attributes.first_of(TITLE_KEYS) {
        return Some(title);
    }
    let (_, title) = info.strip_suffix(']')?.split_once(" [")?;
    Some(title)
}

/// The code of a chunk without its options, unless readers do not see it.
fn shown_code<'t>(
    chunk: &'t str,
    attributes: &Attributes<'_>,
    context: &super::Context<'_>,
) -> Option<&'t str> {
    let (options, code) = split_chunk_options(chunk);
    let is_diagram = matches!(attributes.bare.first(), Some(&"mermaid" | &"dot"));
    let is_shown = SHOWING_OPTIONS.iter().all(|key| {
        let in_chunk = options.iter().find(|(known, _)| known == key);
        let setting = in_chunk.map(|(_, value)| *value).or(attributes.get(key));
        let default = context.variable(&format!("execute.{key}"));
        match setting {
            Some(value) => !is_false(value),
            None => is_diagram || !default.is_some_and(is_false),
        }
    });
    if is_shown { Some(code) } else { None }
}

/// The code of a notebook's cell without its options, unless they hide it.
pub(in crate::format) fn shown_cell_code(cell: &str) -> Option<&str> {
    let (options, code) = split_chunk_options(cell);
    let hides = |(key, value): &(&str, &str)| SHOWING_OPTIONS.contains(key) && is_false(value);
    if options.iter().any(hides) {
        None
    } else {
        Some(code)
    }
}

/// The keys and values of the lines such as `#| echo: false` that start a chunk, and its code.
fn split_chunk_options(chunk: &str) -> (Vec<(&str, &str)>, &str) {
    let mut options = Vec::new();
    let mut code = chunk;
    for line in chunk.split_inclusive('\n') {
        let mut signs = CHUNK_OPTION_SIGNS.iter();
        let Some(option) = signs.find_map(|sign| line.strip_prefix(sign)) else {
            break;
        };
        if let Some((key, value)) = option.split_once([':', '=']) {
            options.push((key.trim(), value.trim().trim_end_matches(',')));
        }
        code = &code[line.len()..];
    }
    (options, code)
}

fn is_false(value: &str) -> bool {
    value.eq_ignore_ascii_case("false") || value == "F"
}
