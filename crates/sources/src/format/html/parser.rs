//! Builds a [`Tree`] from HTML's tags, and adds the end tags that HTML lets authors leave out.
//!
//! It follows the standard's rules for what ends an element. Unlike a browser, it never moves a
//! node, so that the tree keeps the order of the source.

use html5gum::{DefaultEmitter, StartTag, State, Token, Tokenizer};

use super::{
    elements::{
        heading_level, is_block, is_cell, is_formatting, is_row_group, is_table_part, is_void,
    },
    tree::{NodeId, NodeKind, ROOT, Tree},
};
use crate::format::line_index::LineIndex;

/// This bounds the recursion of every walk through the tree. A page gets so deep by leaving out end
/// tags, so the inner half of the open elements is then ended, which makes room for more tables.
const MAX_DEPTH: usize = 256;

/// The most elements and texts in one tree. Each takes about 80 bytes while a page is read.
pub(super) const MAX_NODES: usize = 8_000_000;

/// Further attributes of an element are ignored, so that looking one up takes a bounded time.
const MAX_ATTRIBUTES: usize = 64;

/// A longer value, such as an embedded picture, is cut for the same reason.
const MAX_ATTRIBUTE_BYTES: usize = 8 << 10;

/// The tree of `html`, which starts on `first_line`. It is `None` if it would exceed [`MAX_NODES`].
pub(super) fn parse(html: &str, first_line: u32) -> Option<Tree> {
    let lines = LineIndex::new(html);
    let line_at = |offset| lines.line_at(offset) + first_line - 1;
    let mut parser = Parser::default();
    parser.tree.add(NodeKind::Element, "body", ROOT, first_line);

    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    // This keeps a `<` inside a script or a style sheet from being read as a tag.
    emitter.naively_switch_states(true);
    let mut tokens = Tokenizer::new_with_emitter(html, emitter);
    while let Some(Ok(token)) = tokens.next() {
        match token {
            Token::StartTag(tag) => {
                parser.line = line_at(tag.span.start);
                parser.start(&tag);
                // XHTML's `<script/>` has no end tag to wait for.
                if tag.self_closing {
                    tokens.set_state(State::Data);
                }
            }
            Token::EndTag(tag) => {
                parser.line = line_at(tag.span.start);
                parser.end(&String::from_utf8_lossy(&tag.name));
            }
            Token::String(text) => {
                parser.line = line_at(text.span.start);
                let id = parser.add(NodeKind::Text, &String::from_utf8_lossy(&text));
                parser.tree.close(id, line_at(text.span.end));
            }
            _ => {}
        }
        if parser.tree.len() > MAX_NODES {
            return None;
        }
    }
    parser.line = line_at(html.trim_end().len().saturating_sub(1));
    Some(parser.finish())
}

/// XHTML with each CDATA section written as ordinary text, since HTML takes one for a comment.
pub(super) fn without_cdata(xhtml: &str) -> String {
    let mut html = String::new();
    let mut rest = xhtml;
    while let Some((before, section)) = rest.split_once("<![CDATA[")
        && let Some((text, after)) = section.split_once("]]>")
    {
        html.push_str(before);
        html.push_str(&text.replace('&', "&amp;").replace('<', "&lt;"));
        rest = after;
    }
    html + rest
}

struct OpenElement {
    id: NodeId,
    /// Its end tag came inside a block that it holds, so it ends with that block.
    is_overdue: bool,
}

#[derive(Default)]
struct Parser {
    tree: Tree,
    /// The outermost element comes first. The root is not listed.
    open: Vec<OpenElement>,
    /// How many of the open elements are paragraphs. Most tags need no search for one.
    open_paragraphs: usize,
    /// The line of the current token.
    line: u32,
}

impl Parser {
    fn add(&mut self, kind: NodeKind, string: &str) -> NodeId {
        let parent = self.open.last().map_or(ROOT, |element| element.id);
        self.tree.add(kind, string, parent, self.line)
    }

    fn start(&mut self, tag: &StartTag<usize>) {
        let name = &*String::from_utf8_lossy(&tag.name);
        if is_page_frame(name) {
            return;
        }
        self.close_elements_ended_by(name);
        if self.open.len() == MAX_DEPTH {
            self.close_from(MAX_DEPTH / 2);
        }
        let id = self.add(NodeKind::Element, name);
        for (key, value) in tag.attributes.iter().take(MAX_ATTRIBUTES) {
            let value = String::from_utf8_lossy(value);
            let value = &value[..value.floor_char_boundary(MAX_ATTRIBUTE_BYTES)];
            self.tree
                .add_attribute(&String::from_utf8_lossy(key), value);
        }
        if !tag.self_closing && !is_void(name) {
            self.open_paragraphs += usize::from(name == "p");
            self.open.push(OpenElement {
                id,
                is_overdue: false,
            });
        }
    }

    /// Ends the open elements that cannot hold an element of this name.
    fn close_elements_ended_by(&mut self, name: &str) {
        if is_block(name) && self.open_paragraphs > 0 {
            self.close_innermost(|open| open == "p", is_scope);
        }
        let ends_item_search = |open: &str| is_block(open) && !matches!(open, "div" | "p");
        let is_table = |open: &str| open == "table";
        match name {
            "li" => self.close_innermost(|open| open == "li", ends_item_search),
            "dd" | "dt" => {
                self.close_innermost(|open| matches!(open, "dd" | "dt"), ends_item_search);
            }
            "a" => self.close_innermost(|open| open == "a", is_block),
            "rp" | "rt" => self.close_innermost(|open| matches!(open, "rp" | "rt"), |_| true),
            _ if heading_level(name).is_some() => {
                self.close_innermost(|open| heading_level(open).is_some(), is_block);
            }
            _ if is_table_part(name) => {
                self.close_innermost(|open| is_cell(open) || open == "caption", is_table);
                if !is_cell(name) {
                    self.close_innermost(|open| open == "tr", is_table);
                }
                if is_row_group(name) {
                    self.close_innermost(is_row_group, is_table);
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        if is_page_frame(name) {
            return;
        }
        // Browsers read `</br>` as `<br>`, and any heading's end tag ends any heading.
        if name == "br" {
            self.add(NodeKind::Element, name);
            return;
        }
        let is_heading = heading_level(name).is_some();
        let is_match = |open: &str| open == name || (is_heading && heading_level(open).is_some());
        let found = match name {
            "template" => self.find(is_match, |_| false),
            "li" => self.find(is_match, |open| {
                is_scope(open) || matches!(open, "ol" | "ul")
            }),
            _ if name == "table" || is_table_part(name) => {
                self.find(is_match, |open| open == "table")
            }
            _ => self.find(is_match, is_scope),
        };
        let Some(depth) = found else {
            if is_block(name) {
                self.add(NodeKind::StrayEndTag, name);
            }
            return;
        };

        if is_formatting(name)
            && (depth..self.open.len()).any(|inner| is_block(self.name_at(inner)))
        {
            self.open[depth].is_overdue = true;
        } else {
            self.close_from(depth);
        }
    }

    fn name_at(&self, depth: usize) -> &str {
        self.tree.node(self.open[depth].id).name()
    }

    /// The depth of the innermost open element that is wanted, unless a barrier stands inside it.
    fn find(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        is_barrier: impl Fn(&str) -> bool,
    ) -> Option<usize> {
        for depth in (0..self.open.len()).rev() {
            let name = self.name_at(depth);
            if is_wanted(name) {
                return Some(depth);
            }
            if is_barrier(name) {
                break;
            }
        }
        None
    }

    fn close_innermost(
        &mut self,
        is_wanted: impl Fn(&str) -> bool,
        is_barrier: impl Fn(&str) -> bool,
    ) {
        if let Some(depth) = self.find(is_wanted, is_barrier) {
            self.close_from(depth);
        }
    }

    /// Ends the element at `depth` and all inside it.
    fn close_from(&mut self, mut depth: usize) {
        while depth > 0 && self.open[depth - 1].is_overdue {
            depth -= 1;
        }
        for element in self.open.drain(depth..) {
            self.open_paragraphs -= usize::from(self.tree.node(element.id).name() == "p");
            self.tree.close(element.id, self.line);
        }
    }

    fn finish(mut self) -> Tree {
        for element in &self.open {
            self.tree.mark_left_open(element.id);
        }
        self.close_from(0);
        self.tree.close(ROOT, self.line);
        self.tree
    }
}

/// The tags of these elements are optional and often misplaced, so the root stands for all three.
fn is_page_frame(name: &str) -> bool {
    matches!(name, "html" | "head" | "body")
}

/// Whether tags inside this element cannot end the elements around it.
fn is_scope(name: &str) -> bool {
    is_cell(name) || matches!(name, "caption" | "object" | "table" | "template")
}
