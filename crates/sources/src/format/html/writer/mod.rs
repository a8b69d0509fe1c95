//! Walks through a tree, and hands its text to a [`Collector`] as blocks.

mod inline;
mod lists;
mod scripts;
mod tables;

use std::mem;

use evidence::{Content, Text};

pub(super) use self::tables::is_data_table;
use super::{
    elements::{heading_level, is_block},
    notices::{self, Title},
    styles::StyleSheet,
    tabs::Tabs,
    tree::{Node, NodeId, Tree},
};
use crate::format::{
    boxes::MAX_TITLE_BYTES,
    code::language_name,
    collector::{Collector, Kind},
};

/// A document's title stands above the headings of level 1.
const TITLE_LEVEL: u8 = 0;

/// What the HTML is in its file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Page,
    /// One block in a file of another format. An element may start in one fragment and end in a
    /// later one.
    Fragment,
}

pub(super) struct Writer<'a> {
    tree: &'a Tree,
    styles: &'a StyleSheet,
    tabs: &'a Tabs,
    blocks: &'a mut Collector,
    extent: Extent,
    /// The titles of the open boxes, which are not written again as their text.
    used_titles: Vec<NodeId>,
    /// Whether blocks only separate words, as they do in a title or in a table's cell.
    is_one_text: bool,
    inline: inline::State,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        tree: &'a Tree,
        styles: &'a StyleSheet,
        tabs: &'a Tabs,
        blocks: &'a mut Collector,
        extent: Extent,
    ) -> Self {
        Self {
            tree,
            styles,
            tabs,
            blocks,
            extent,
            used_titles: Vec::new(),
            is_one_text: false,
            inline: inline::State::default(),
        }
    }

    pub(super) fn write_all(mut self) {
        self.write_children(self.tree.root());
    }

    fn write_children(&mut self, element: Node<'a>) {
        for child in element.children() {
            self.write(child);
        }
    }

    fn write(&mut self, node: Node<'a>) {
        if let Some(text) = node.as_text() {
            self.write_text(text, node);
        } else if let Some(name) = node.as_stray_end_tag() {
            self.end_earlier_element(name);
        } else if !self.used_titles.contains(&node.id) && !self.tabs.is_label(node) {
            self.write_styled(node);
        }
    }

    /// Writes an element that is no superscript or subscript.
    fn write_element(&mut self, element: Node<'a>) {
        let name = element.name();
        if let Some(label) = self.tabs.label_of(element) {
            let title = self.text_of(&[self.tree.node(label)]);
            self.write_box(title, |writer| writer.write_children(element));
        } else if !is_block(name) {
            self.write_inline(element);
        } else if self.is_one_text {
            self.space();
            self.write_children(element);
            self.space();
        } else if let Some(title) = notices::title_of(element) {
            self.write_notice(element, title);
        } else if let Some(level) = self.heading_level_of(element) {
            self.begin(Kind::Heading(level));
            self.write_children(element);
            self.end(element);
        } else {
            match name {
                "details" => self.write_details(element),
                "dl" => self.write_definitions(element),
                "li" => self.write_item(element),
                "menu" | "ol" | "ul" => self.write_list(element),
                "pre" | "xmp" => self.write_listing(element),
                "table" if is_data_table(element) => self.write_table(element),
                _ => self.write_paragraphs(element),
            }
        }
    }

    /// Word processors export a document's title as its first paragraph, with a class that says so.
    fn heading_level_of(&self, element: Node<'_>) -> Option<u8> {
        let is_title = element.name() == "p"
            && self.extent == Extent::Page
            && self.blocks.reading.blocks.is_empty()
            && (element.has("class", "title") || element.has("class", "MsoTitle"));
        if is_title {
            Some(TITLE_LEVEL)
        } else {
            heading_level(element.name())
        }
    }

    fn write_paragraphs(&mut self, element: Node<'a>) {
        self.end_text();
        self.write_children(element);
        self.end_text();
    }

    fn begin(&mut self, kind: Kind) {
        self.space();
        self.blocks.begin(kind);
        self.inline.start_block();
    }

    fn end_text(&mut self) {
        self.space();
        if !self.is_one_text {
            self.blocks.end_text();
            self.inline.start_block();
        }
    }

    /// Whether an element goes on in a later fragment.
    fn continues(&self, element: Node<'_>) -> bool {
        self.extent == Extent::Fragment && element.is_left_open()
    }

    /// Ends a heading or a list item.
    fn end(&mut self, element: Node<'_>) {
        if !self.continues(element) {
            self.begin(Kind::Paragraph);
        }
    }

    fn end_earlier_element(&mut self, name: &str) {
        if self.extent == Extent::Page || self.is_one_text {
            // Browsers ignore every other end tag that has no start tag.
            if name == "p" {
                self.end_text();
            }
            return;
        }
        match name {
            "menu" | "ol" | "ul" => self.blocks.close_list(),
            _ if name == "li" || heading_level(name).is_some() => self.begin(Kind::Paragraph),
            _ => self.end_text(),
        }
    }

    /// The text of some elements as one title, with commas between them.
    fn text_of(&mut self, elements: &[Node<'a>]) -> Text {
        let outer_text = mem::take(&mut self.blocks.text);
        let was_one_text = mem::replace(&mut self.is_one_text, true);
        self.inline.start_block();
        for element in elements {
            if !self.blocks.text.is_empty() {
                self.push(", ", element.line());
            }
            self.write_children(*element);
        }
        self.is_one_text = was_one_text;
        mem::replace(&mut self.blocks.text, outer_text).finish()
    }

    /// Writes a box. A title that labels nothing is written as text, so that it is not lost.
    fn write_box(&mut self, title: Text, write_content: impl FnOnce(&mut Self)) {
        if self.is_one_text {
            self.space();
            if let Some((line, _)) = title.line_span() {
                self.push(&format!("{}: ", title.plain()), line);
            }
            write_content(self);
            self.space();
            return;
        }
        if title.is_empty() {
            self.end_text();
            write_content(self);
            self.end_text();
            return;
        }
        self.begin(Kind::Paragraph);
        let block_count = self.blocks.reading.blocks.len();
        let is_long = title.plain().len() > MAX_TITLE_BYTES;
        if is_long {
            self.add_paragraph(title.clone());
        }
        self.blocks.open_box(title.clone());
        write_content(self);
        self.blocks.close_box();
        self.inline.start_block();
        if self.blocks.reading.blocks.len() == block_count {
            self.add_paragraph(title);
        }
    }

    fn add_paragraph(&mut self, text: Text) {
        if let Some((first, last)) = text.line_span() {
            self.blocks.add(Content::Paragraph(text), first, last);
        }
    }

    /// Writes the children of `element` in a box that one of its descendants titles.
    fn write_titled(&mut self, element: Node<'a>, title: Node<'a>) {
        let text = self.text_of(&[title]);
        self.used_titles.push(title.id);
        self.write_box(text, |writer| writer.write_children(element));
        self.used_titles.pop();
    }

    fn write_notice(&mut self, element: Node<'a>, title: Title<'a>) {
        match title {
            Title::Element(title) if !self.used_titles.contains(&title.id) => {
                self.write_titled(element, title);
            }
            Title::Kind(kind) if element.first_text().is_some() => {
                let mut title = evidence::TextBuilder::default();
                title.push(&kind, element.line());
                self.write_box(title.finish(), |writer| writer.write_children(element));
            }
            _ => self.write_paragraphs(element),
        }
    }

    fn write_details(&mut self, details: Node<'a>) {
        let summary = details.children().find(|child| child.name() == "summary");

        match summary {
            Some(summary) if notices::is_mere_toggle(summary) => {
                self.used_titles.push(summary.id);
                self.write_paragraphs(details);
                self.used_titles.pop();
            }
            Some(summary) => self.write_titled(details, summary),
            None => self.write_paragraphs(details),
        }
    }

    fn write_listing(&mut self, listing: Node<'a>) {
        let mut code = String::new();
        add_code(listing, &mut code);
        let inner_first = listing.elements().chain([listing]);
        let language = inner_first
            .filter_map(|element| element.attribute("class")?.split_once("language-"))
            .map(|(_, language)| language_name(language))
            .next();
        self.blocks.add_code(
            language.unwrap_or_default(),
            &code,
            listing.line(),
            listing.last_line(),
        );
        self.inline.start_block();
    }
}

/// Appends the text inside a listing. Highlighters end a line with `<br>` or put it in a block.
fn add_code(element: Node<'_>, code: &mut String) {
    for child in element.children() {
        if let Some(text) = child.as_text() {
            code.push_str(text);
        } else if child.name() == "br" {
            code.push('\n');
        } else {
            if is_block(child.name()) && !code.is_empty() && !code.ends_with('\n') {
                code.push('\n');
            }
            if child.name() == "sup" && code.ends_with(char::is_numeric) {
                code.push('^');
            }
            add_code(child, code);
            let next_text = child.next_sibling().and_then(Node::as_text);
            let has_line_end =
                code.ends_with('\n') || next_text.is_some_and(|t| t.starts_with('\n'));
            if is_block(child.name()) && !has_line_end {
                code.push('\n');
            }
        }
    }
}
