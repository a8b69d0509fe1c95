//! Reads the boxes and tabs of MkDocs, Docusaurus, VitePress and Pandoc.

use super::{
    Found, Scanner,
    containers::{CODE_INDENT, Shape},
    cursor::Cursor,
    fences::Fence,
    output::Title,
};
use crate::format::markdown::{
    attributes::{Attributes, is_name},
    box_kinds::kind_of,
};

/// These start a box of MkDocs.
const ADMONITION_SIGNS: &[&str] = &["!!!", "???", "???+"];

/// These start a tab of MkDocs.
const TAB_SIGNS: &[&str] = &["===", "===+", "===!"];

/// The headings in this division of Quarto name its tabs. A box keeps them from starting sections.
const TAB_SET: &str = "panel-tabset";

/// This division of Quarto holds what the speaker says, which the slide does not show.
const NOTES: &str = "notes";
const NOTES_LABEL: &str = "Speaker notes";

/// What follows these names in a `///` block configures it, and is no title.
const UNTITLED_BLOCKS: &[&str] = &[
    "html",
    "define",
    "caption",
    "figure-caption",
    "table-caption",
];

impl<'a> Scanner<'a> {
    /// Opens a box such as `!!! warning "Title"` or a tab such as `=== "Linux"`.
    pub(super) fn indented_box(&mut self, line: Cursor<'a>) -> Found {
        let content = line.content().trim_end();
        let rest = content.trim_start_matches(['!', '?', '=', '+']);
        let sign = &content[..content.len() - rest.len()];
        let (classes, quoted) = match rest.split_once(['"', '\'']) {
            Some((classes, title)) => (classes, Some(title.strip_suffix(['"', '\''])?)),
            None => (rest, None),
        };
        let title = if TAB_SIGNS.contains(&sign) && classes.trim().is_empty() {
            Title::Name(quoted?)
        } else if ADMONITION_SIGNS.contains(&sign) {
            let mut words = classes.split_whitespace();
            let kind = words.next().or(quoted.map(|_| "note"))?;
            let has_body = self.has_indented_body(line);
            let is_plain_opening = is_name(kind) && (kind_of(kind).is_some() || has_body);
            if quoted.is_none() && !is_plain_opening {
                return None;
            }
            // Further words are classes such as `inline end`, unless they read as a sentence.
            let further = classes.trim()[kind.len().min(classes.trim().len())..].trim();
            let is_sentence = !has_body || further.contains(char::is_uppercase);
            Title::or_kind(
                quoted.unwrap_or(if is_sentence { further } else { "" }),
                kind,
            )
        } else {
            return None;
        };
        let width = line.indent() + CODE_INDENT;
        // Python-Markdown counts in fours from the margin, so text in a list may be indented less.
        let body_indent = self.next_text_line(line).map_or(0, Cursor::indent);
        let width = if body_indent > line.indent() {
            width.min(body_indent)
        } else {
            width
        };
        self.push_container(Shape::Indented { width });
        self.open_box(title);
        self.skip_line();
        Some(())
    }

    fn has_indented_body(&self, line: Cursor<'a>) -> bool {
        self.next_text_line(line)
            .is_some_and(|next| next.indent() > line.indent())
    }

    fn next_text_line(&self, line: Cursor<'a>) -> Option<Cursor<'a>> {
        let mut next = self.line_after(line.end)?;
        while next.is_blank() {
            next = self.line_after(next.end)?;
        }
        Some(next)
    }

    /// Reads a line that starts with three or more colons.
    pub(super) fn colon_fence(&mut self, line: Cursor<'a>) -> Found {
        let fence = Fence::of(line)?;
        if self.close_fenced(fence).is_some() || self.myst_directive(fence).is_some() {
            return Some(());
        }
        let info = fence.info.trim_end_matches([':', ' ']);
        if info.is_empty() {
            self.break_paragraph();
        } else if let Some(list) = info.strip_prefix('{') {
            self.division(fence, &Attributes::parse(list.trim_end_matches('}')));
        } else if self.names_documented_object(info, line) {
            self.skip_indented_lines(line);
        } else {
            self.named_container(fence, info);
        }
        self.skip_line();
        Some(())
    }

    /// Opens `:::note[Title]`, `:::note{title="Title"}` or `::: warning Title`.
    fn named_container(&mut self, fence: Fence<'a>, info: &'a str) {
        let (name, rest) = info.split_at(info.find([' ', '[', '{']).unwrap_or(info.len()));
        let mut title = rest.trim();
        if let Some(start) = title.rfind('{')
            && let Some(list) = title[start + 1..].strip_suffix('}')
        {
            let stated = Attributes::parse(list).first_of(&["title", "label"]);
            title = stated.unwrap_or(title[..start].trim_end());
        }
        if let Some(bracketed) = title.strip_prefix('[') {
            title = bracketed.strip_suffix(']').unwrap_or(title);
        }
        self.push_container(fence.shape(name));
        match kind_of(name) {
            Some(kind) => self.open_box(Title::or_kind(title, kind)),
            None if !title.is_empty() => self.open_box(Title::Statement(title)),
            None if self.holds_notes(name) => self.open_box(Title::Name(NOTES_LABEL)),
            None if name == TAB_SET => self.open_box(Title::Name("")),
            None => {}
        }
        // Some people write a whole box on one line.
        if fence.info.ends_with(":::") && title.contains(' ') {
            self.close_containers(self.containers.len() - 1);
        }
    }

    fn holds_notes(&self, class: &str) -> bool {
        self.context.dialect.quarto && class == NOTES
    }

    /// Whether `::: name` asks mkdocstrings for the documentation of an object in the code.
    fn names_documented_object(&self, name: &str, line: Cursor<'a>) -> bool {
        if !is_name(name) || kind_of(name).is_some() {
            return false;
        }
        let has_options = self.line_after(line.end).is_some_and(|next| {
            next.indent() > line.indent() && next.content().trim_end().ends_with(':')
        });
        name.contains('.') || has_options
    }

    fn skip_indented_lines(&mut self, line: Cursor<'a>) {
        while let Some(next) = self.line_after(self.line_end)
            && !next.is_blank()
            && next.indent() > line.indent()
        {
            self.go_to(next.end);
        }
        self.break_paragraph();
    }

    /// Opens Pandoc's `::: {.class}`.
    fn division(&mut self, fence: Fence<'a>, attributes: &Attributes<'a>) {
        if attributes.hide() {
            self.skip_division();
            return;
        }
        self.push_container(fence.shape(""));
        let title = attributes.first_of(&["title", "name"]).unwrap_or_default();
        match attributes.classes().find_map(kind_of) {
            Some(kind) => self.open_box(Title::or_kind(title, kind)),
            None if !title.is_empty() => self.open_box(Title::Name(title)),
            None if attributes.classes().any(|class| self.holds_notes(class)) => {
                self.open_box(Title::Name(NOTES_LABEL))
            }
            None if attributes.classes().any(|class| class == TAB_SET) => {
                self.open_box(Title::Name(""))
            }
            None => {}
        }
    }

    fn skip_division(&mut self) {
        let mut depth = 1;
        while depth > 0
            && let Some(line) = self.line_after(self.line_end)
        {
            self.go_to(line.end);
            match Fence::of(line) {
                Some(fence) if fence.sign != ':' => {}
                Some(fence) if fence.info.is_empty() => depth -= 1,
                Some(_) => depth += 1,
                None => {}
            }
        }
        self.break_paragraph();
    }

    /// Reads a line of a PyMdown block, such as `/// tab | Linux`.
    pub(super) fn slash_fence(&mut self) -> Found {
        let fence = Fence::of(Cursor::new(self.text, self.at))?;
        if self.close_fenced(fence).is_some() {
            return Some(());
        }
        let (name, title) = fence.info.split_once('|').unwrap_or((fence.info, ""));
        let name = name.trim();
        // Without its closing line, this is rather a comment from some program.
        let closing = format!("{}\n", "/".repeat(fence.length));
        let is_closed = || {
            self.find(self.rest(), &closing).is_some() || self.text.ends_with(closing.trim_end())
        };
        if !is_name(name) || !is_closed() {
            return None;
        }
        self.push_container(fence.shape(name));
        match kind_of(name) {
            Some(kind) => self.open_box(Title::or_kind(title, kind)),
            None if title.is_empty() || UNTITLED_BLOCKS.contains(&name) => {}
            None => self.open_box(Title::Name(title)),
        }
        self.skip_line();
        while let Some(option) = self.line_after(self.line_end)
            && option.indent() >= CODE_INDENT
            && option.content().contains(':')
        {
            self.go_to(option.end);
        }
        Some(())
    }
}
