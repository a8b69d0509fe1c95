//! Decides what each line starts: code, a box, a line of markup that shows nothing, or prose.

use super::{
    Found, Scanner,
    containers::{CODE_INDENT, Shape},
    cursor::Cursor,
    output::Title,
};

/// CommonMark allows at most this many digits in the number of a list item.
const MAX_NUMBER_DIGITS: usize = 9;

/// A footnote's label is short, so its end need not be looked for further away.
const MAX_FOOTNOTE_LABEL_BYTES: usize = 100;

/// A generator puts a table of contents in place of these lines, or cuts a summary at them.
const PLACEHOLDERS: &[&str] = &[
    "[toc]",
    "[[toc]]",
    "[[_toc_]]",
    "+++",
    "\\newpage",
    "\\pagebreak",
    ". . .",
];

/// A line that starts with one of these starts a block of some dialect.
const DIALECT_OPENINGS: &[&str] = &[
    "<", ">", "{{<", "{{%", "{%", "!!! ", "??? ", "???+ ", "=== ",
];

/// A line that starts with one of these is no part of the paragraph above it.
const BLOCK_OPENINGS: &[&str] = &["```", "~~~", ":::", "|"];

impl<'a> Scanner<'a> {
    /// Reads one line, or several if they are one piece of markup, up to the last one's end.
    pub(super) fn scan_line(&mut self) {
        if self.stop_if_overworked().is_some() {
            return;
        }
        let (mut line, continued) = self.line_in_containers(self.at);
        if continued < self.containers.len() && (line.is_blank() || !self.is_lazy(line, continued))
        {
            self.close_containers(continued);
        }
        if line.is_blank() {
            self.write_blank_line();
            self.in_html = false;
            return;
        }
        self.skip_definition_marker(&mut line);
        let mut opens_quote = false;
        while self.open_quote_or_item(&mut line) {
            opens_quote = matches!(self.innermost_shape(), Some(Shape::Quote));
        }
        self.go_to(line.content_start());
        self.indent = line.indent();
        if self.indents_freely() {
            self.indent = 0;
        }
        if self.indent >= CODE_INDENT && !self.in_paragraph {
            self.copy_indented_code(line);
        } else if !(opens_quote && self.callout().is_some()) && self.block_markup(line).is_none() {
            self.scan_prose();
        }
    }

    pub(super) fn innermost_shape(&self) -> Option<&Shape<'a>> {
        self.containers.last().map(|container| &container.shape)
    }

    fn copy_indented_code(&mut self, mut line: Cursor<'_>) {
        line.skip_columns(CODE_INDENT);
        let mut text = self.take_prefix() + &" ".repeat(CODE_INDENT);
        line.append_to(&mut text);
        let number = self.line();
        self.findings.rewritten.push(&text, number);
        self.skip_line();
    }

    fn block_markup(&mut self, line: Cursor<'a>) -> Found {
        let content = line.content();
        if PLACEHOLDERS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(content.trim_end()))
        {
            self.skip_line();
            return Some(());
        }
        let found = match content.as_bytes().first()? {
            b'`' | b'~' if self.indent < CODE_INDENT => self.fence(line),
            b':' => self.colon_fence(line).or_else(|| self.myst_field()),
            b'/' => self.slash_fence(),
            b'!' | b'?' | b'=' => self.indented_box(line),
            b'%' => self.percent_line(),
            b'(' => self.myst_target(),
            b'+' => self.myst_block_break(),
            b'-' => self.snippet(),
            b'[' => self.comment_definition().or_else(|| self.link_definition()),
            b'*' => self.abbreviation(),
            b'i' | b'e' => self.module_statement(),
            b'\\' => self.math_environment(),
            _ => None,
        };
        found
            .or_else(|| self.contents_placeholder())
            .or_else(|| self.term(line))
    }

    fn scan_prose(&mut self) {
        let content = self.rest_of_line();
        let underlines_heading = self.in_paragraph && content.trim_end().bytes().all(|b| b == b'=');
        if underlines_heading || is_rule(content) {
            self.copy(content.len());
            self.in_paragraph = false;
            return;
        }
        self.scan_inline();
        if is_heading(content) {
            self.in_paragraph = false;
        }
    }

    /// Copies `[label]: target`, in whose target only templates are markup.
    fn link_definition(&mut self) -> Found {
        let line = self.rest_of_line();
        let label = self.between(line, "[", "]")?;
        let written = line[label.len() + 1..].strip_prefix("]:")?.trim();
        let target = self.expand_target(written);
        let title = target
            .split_once(' ')
            .map_or("", |(_, title)| title.trim_start());
        if !title.is_empty() && !title.starts_with(['"', '\'', '(']) {
            return None;
        }
        self.write(&format!("[{label}]: {target}"));
        self.skip_line();
        Some(())
    }

    /// Leaves out `*[HTML]: Hyper Text Markup Language`, which only defines a tooltip.
    fn abbreviation(&mut self) -> Found {
        self.between(self.rest_of_line(), "*[", "]:")?;
        self.skip_line();
        Some(())
    }

    /// Leaves out the item that kramdown replaces with a table of contents.
    fn contents_placeholder(&mut self) -> Found {
        if self.in_paragraph || !matches!(self.innermost_shape(), Some(Shape::Item { .. })) {
            return None;
        }
        let next = Cursor::new(self.text, self.text.len().min(self.line_end + 1));
        if next.content().trim_end() != "{:toc}" {
            return None;
        }
        self.go_to(next.end);
        Some(())
    }

    /// Opens a box for the term of a definition list or a glossary.
    fn term(&mut self, line: Cursor<'a>) -> Found {
        let term = line.content();
        let in_glossary = matches!(
            self.innermost_shape(),
            Some(Shape::Fenced {
                name: "glossary",
                ..
            })
        );
        let width = match self.definition_after(line, self.containers.len()) {
            Some(definition) => definition_width(definition),
            None if in_glossary => {
                let next_indent = self.line_after(line.end).map_or(0, Cursor::indent);
                next_indent.max(line.indent() + 1)
            }
            None => return None,
        };
        self.push_container(Shape::Definition { width });
        self.open_box(Title::Statement(term));
        self.skip_line();
        Some(())
    }

    /// The line with a definition of the term on `line`, which stands in `depth` containers.
    pub(super) fn definition_after(&self, line: Cursor<'_>, depth: usize) -> Option<Cursor<'a>> {
        let term = line.content();
        if ends_paragraph(term) || term.starts_with(['<', '%', ':']) {
            return None;
        }
        let (mut next, mut continued) = self.line_in_containers(self.text.len().min(line.end + 1));
        let may_skip_blank = !self.in_paragraph && next.end < self.text.len();
        if next.is_blank() && may_skip_blank {
            (next, continued) = self.line_in_containers(next.end + 1);
        }
        // Inside a definition, such a line starts the next definition of the same term.
        let in_definition = self.containers[..depth]
            .last()
            .is_some_and(|container| matches!(container.shape, Shape::Definition { .. }));
        let is_definition = next.content().starts_with(": ") && next.indent() < CODE_INDENT;
        if is_definition && continued >= depth && !in_definition {
            return Some(next);
        }
        None
    }

    fn skip_definition_marker(&mut self, line: &mut Cursor<'_>) {
        if !line.content().starts_with(": ") || line.indent() >= CODE_INDENT {
            return;
        }
        if !matches!(self.innermost_shape(), Some(Shape::Definition { .. })) {
            // Without a term, this is the caption of a table, or the term shows nothing.
            if self.in_paragraph && !self.context.dialect.quarto {
                return;
            }
            let width = definition_width(*line);
            self.push_container(Shape::Definition { width });
        }
        line.skip_marker(1);
        line.skip_columns(CODE_INDENT);
        self.break_paragraph();
    }
}

/// The column at which the text starts in a line such as `:   Text`.
fn definition_width(mut line: Cursor<'_>) -> usize {
    let indent = line.indent();
    line.skip_marker(1);
    indent + 1 + line.indent().min(CODE_INDENT)
}

/// Whether a line that has lost its indentation is no part of the paragraph above it.
pub(super) fn ends_paragraph(line: &str) -> bool {
    line.is_empty()
        || is_heading(line)
        || is_rule(line)
        || list_marker(line).is_some()
        || footnote_label(line).is_some()
        || BLOCK_OPENINGS.iter().any(|sign| line.starts_with(sign))
}

/// Like [`ends_paragraph`], but also for lines that may start a block of some dialect.
pub(super) fn starts_block(line: &str) -> bool {
    ends_paragraph(line) || DIALECT_OPENINGS.iter().any(|sign| line.starts_with(sign))
}

/// The bullet or the number, with its full stop, that starts a list item.
pub(super) fn list_marker(line: &str) -> Option<&str> {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let signs = if digits == 0 { "-+*" } else { ".)" };
    let after = line[digits..].strip_prefix(|c| signs.contains(c))?;
    let is_separated = after.is_empty() || after.starts_with([' ', '\t']);
    if !is_separated || digits > MAX_NUMBER_DIGITS || is_rule(line) {
        return None;
    }
    Some(&line[..=digits])
}

/// The `[^label]:` that starts the text of a footnote.
pub(super) fn footnote_label(line: &str) -> Option<&str> {
    let label = line.strip_prefix("[^")?;
    let length = label
        .bytes()
        .take(MAX_FOOTNOTE_LABEL_BYTES)
        .position(|byte| byte == b']')?;
    let after = label[length..].strip_prefix("]:")?;
    Some(&line[..line.len() - after.len()])
}

pub(super) fn is_heading(line: &str) -> bool {
    let text = line.trim_start_matches('#');
    let level = line.len() - text.len();
    (1..=6).contains(&level) && (text.is_empty() || text.starts_with([' ', '\t']))
}

fn is_rule(line: &str) -> bool {
    ['-', '*', '_'].into_iter().any(|sign| {
        line.chars().all(|c| c == sign || c == ' ' || c == '\t') && line.matches(sign).count() >= 3
    })
}
