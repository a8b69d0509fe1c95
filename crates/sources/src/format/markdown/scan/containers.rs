//! Follows the quotes, list items and boxes that the current line stands in.

use super::{Scanner, cursor::Cursor, lines};
use crate::format::markdown::rewritten::Marker;

/// Deeper containers are not followed, which bounds the work for each line.
const MAX_CONTAINERS: usize = 48;

/// A line that is indented by this many columns is code.
pub(super) const CODE_INDENT: usize = 4;

/// How a container tells which lines belong to it.
pub(super) enum Shape<'a> {
    /// Its lines start with `>`.
    Quote,
    /// A list item or a footnote, whose lines are indented by `width`.
    Item {
        width: usize,
        /// The indentation of its lines in the output.
        output_width: usize,
        /// Its bullet or number, until the output has a line for it.
        unwritten_marker: Option<String>,
    },
    /// A box whose lines are indented by `width`, which the output's lines are not.
    Indented { width: usize },
    /// The definitions of a term, each of which starts with a colon or is indented by `width`.
    Definition { width: usize },
    /// It ends at a line of at least `length` times `sign`.
    Fenced {
        sign: char,
        length: usize,
        /// The name of its directive or its kind.
        name: &'a str,
    },
    /// It ends at the end tag for `name`.
    Element { name: &'a str },
}

pub(super) struct Container<'a> {
    pub(super) shape: Shape<'a>,
    /// The markers that its end adds to the output, in reverse order.
    pub(super) endings: Vec<Marker>,
}

impl<'a> Container<'a> {
    /// Its name, if it is an element of HTML, a component or a shortcode.
    pub(super) fn element_name(&self) -> Option<&'a str> {
        match self.shape {
            Shape::Element { name } => Some(name),
            _ => None,
        }
    }
}

impl Shape<'_> {
    /// Moves past what continues this container on `line`, and says whether it is there.
    fn continues(&self, line: &mut Cursor<'_>) -> bool {
        match self {
            Shape::Quote => {
                if line.indent() >= CODE_INDENT || !line.content().starts_with('>') {
                    return false;
                }
                line.skip_marker(1);
                line.skip_columns(1);
            }
            Shape::Item { width, .. } | Shape::Indented { width } | Shape::Definition { width } => {
                let is_definition = matches!(self, Shape::Definition { .. })
                    && line.indent() < *width
                    && line.content().starts_with(": ");
                if is_definition {
                    return true;
                }
                if !line.is_blank() && line.indent() < *width {
                    return false;
                }
                line.skip_columns(*width);
            }
            Shape::Fenced { .. } | Shape::Element { .. } => {}
        }
        true
    }
}

impl<'a> Scanner<'a> {
    /// The line that starts at `start` without the prefixes of the open containers, and how many of
    /// them it continues.
    pub(super) fn line_in_containers(&self, start: usize) -> (Cursor<'a>, usize) {
        let mut line = Cursor::new(self.text, start);
        let continued = self
            .containers
            .iter()
            .take_while(|container| container.shape.continues(&mut line))
            .count();
        (line, continued)
    }

    /// The line after the one that ends at `end`, if it continues all open containers.
    pub(super) fn line_after(&self, end: usize) -> Option<Cursor<'a>> {
        if end + 1 >= self.text.len() {
            return None;
        }
        let (line, continued) = self.line_in_containers(end + 1);
        if continued < self.containers.len() {
            return None;
        }
        Some(line)
    }

    /// Whether a line that continues only some containers still belongs to the open paragraph.
    pub(super) fn is_lazy(&self, line: Cursor<'_>, continued: usize) -> bool {
        let ends_box = self.containers[continued..]
            .iter()
            .any(|container| matches!(container.shape, Shape::Indented { .. }));
        self.in_paragraph
            && !self.in_html
            && !ends_box
            && !lines::starts_block(line.content())
            && self.definition_after(line, continued).is_none()
    }

    /// Opens the quote or the list item that `line` starts with, and says whether there is one.
    pub(super) fn open_quote_or_item(&mut self, line: &mut Cursor<'a>) -> bool {
        let mut indent = line.indent();
        if !self.has_room() || (indent >= CODE_INDENT && !self.indents_freely()) {
            return false;
        }
        let content = line.content();
        if content.starts_with('>') {
            line.skip_marker(1);
            line.skip_columns(1);
            self.push_container(Shape::Quote);
            return true;
        }
        let footnote = lines::footnote_label(content);
        let Some(marker) = footnote.or_else(|| lines::list_marker(content)) else {
            return false;
        };
        let mut after = *line;
        after.skip_marker(marker.len());
        let is_later_number = marker.starts_with(|c: char| c.is_ascii_digit())
            && marker.trim_end_matches(['.', ')']) != "1";
        if self.in_paragraph && (after.is_blank() || is_later_number) {
            return false;
        }
        let mut spaces = after.indent();
        if after.is_blank() || (spaces > CODE_INDENT && !self.indents_freely()) {
            spaces = 1;
        }
        after.skip_columns(spaces);
        *line = after;
        let mut width = indent + marker.len() + spaces;
        if self.indents_freely() {
            indent = 0;
        }
        let output_marker = format!("{}{marker} ", " ".repeat(indent));
        let mut output_width = output_marker.len();
        if footnote.is_some() {
            width = CODE_INDENT;
            output_width = CODE_INDENT;
        }
        self.push_container(Shape::Item {
            width,
            output_width,
            unwritten_marker: Some(output_marker),
        });
        true
    }

    /// Whether indentation is only layout here, so that it makes no code.
    pub(super) fn indents_freely(&self) -> bool {
        let mut open_elements = self.containers.iter().filter_map(Container::element_name);
        self.context.dialect.mdx || self.in_html || open_elements.any(|name| name != "details")
    }

    /// Whether another container can be opened.
    pub(super) fn has_room(&self) -> bool {
        self.containers.len() < MAX_CONTAINERS
    }

    /// Opens a container. Boxes that are nested too deeply end the innermost container first.
    pub(super) fn push_container(&mut self, shape: Shape<'a>) {
        if !self.has_room() {
            self.close_containers(MAX_CONTAINERS - 1);
        }
        self.end_line();
        if !matches!(shape, Shape::Quote | Shape::Item { .. }) {
            self.break_paragraph();
        }
        self.in_paragraph = false;
        self.containers.push(Container {
            shape,
            endings: Vec::new(),
        });
    }

    /// Has the innermost container write `marker` when it ends.
    pub(super) fn at_container_end(&mut self, marker: Marker) {
        if let Some(container) = self.containers.last_mut() {
            container.endings.push(marker);
        }
    }

    /// Closes containers until only `count` are left.
    pub(super) fn close_containers(&mut self, count: usize) {
        while self.containers.len() > count {
            self.end_line();
            let innermost = self.containers.last().map(|container| &container.shape);
            let is_commonmark = matches!(innermost, Some(Shape::Quote | Shape::Item { .. }));
            if let Some(Shape::Item {
                unwritten_marker: Some(_),
                ..
            }) = innermost
            {
                // An empty item still counts, but a bare dash could underline the line above.
                self.write("<!-- -->");
                self.end_line();
            }
            let endings = self.containers.pop().map(|container| container.endings);
            for marker in endings.into_iter().flatten().rev() {
                self.write_marker(marker);
            }
            if !is_commonmark {
                self.break_paragraph();
            }
            self.in_paragraph = false;
        }
    }
}
