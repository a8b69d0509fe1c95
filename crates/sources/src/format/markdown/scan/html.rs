//! Reads the tags in angle brackets. Most HTML is copied for the HTML reader, but that reader
//! cannot see the Markdown inside an element or follow an element across blank lines.

use super::{
    Found, Scanner,
    containers::{Container, Shape},
    elements::StartTag,
    end_tags::name_at,
    output::Title,
};
use crate::format::{
    markdown::{
        attributes::Attributes,
        box_kinds::kind_of,
        is_icon_in_sentence,
        rewritten::{Marker, NOTHING, escaped},
    },
    table::Span,
};

/// These elements only group blocks.
const WRAPPERS: &[&str] = &[
    "article",
    "aside",
    "blockquote",
    "center",
    "div",
    "figcaption",
    "figure",
    "footer",
    "header",
    "main",
    "p",
    "section",
];

/// These elements hold no text of the document.
const WITHOUT_TEXT: &[&str] = &[
    "audio", "head", "iframe", "noscript", "object", "script", "select", "style", "svg", "video",
];

/// These elements show nothing, and have no end tag.
const EMPTY: &[&str] = &["col", "embed", "input", "link", "meta", "source", "track"];

const TABLE_PARTS: &[&str] = &[
    "caption", "colgroup", "tbody", "td", "tfoot", "th", "thead", "tr",
];

/// The further elements that start a block of HTML, apart from the headings.
const OTHER_BLOCKS: &[&str] = &[
    "address", "dd", "details", "dl", "dt", "form", "hr", "li", "nav", "ol", "pre", "summary",
    "table", "textarea", "ul",
];

/// The elements inside a paragraph that the HTML reader knows.
const INLINE: &[&str] = &[
    "a", "abbr", "b", "br", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd", "mark",
    "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var", "wbr",
];

/// The attributes that mean something to the HTML reader.
const MEANINGFUL_ATTRIBUTES: &[&str] = &["class", "colspan", "href", "rowspan", "start"];

impl<'a> Scanner<'a> {
    /// Reads a tag of HTML or JSX.
    pub(super) fn angle_tag(&mut self) -> Found {
        let rest = self.rest();
        if self.context.dialect.mdx && (rest.starts_with("<>") || rest.starts_with("</>")) {
            self.skip(rest.find('>')? + 1);
            return Some(());
        }
        let is_end_tag = rest.starts_with("</");
        let name_start = if is_end_tag { 2 } else { 1 };
        let name = name_at(&rest[name_start..]);
        let after_name = &rest[name_start + name.len()..];
        if !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || name.contains('/')
            || !after_name.starts_with([' ', '\t', '\n', '/', '>'])
        {
            return None;
        }
        let arguments = &after_name[..self.arguments_length(after_name)?];
        let length = name_start + name.len() + arguments.len() + 1;
        if is_end_tag {
            return self.end_tag(name, length);
        }
        let closes_itself = arguments.ends_with('/');
        let tag = StartTag {
            name,
            attributes: Attributes::parse(arguments.trim_end_matches('/')),
            length,
            has_content: !closes_itself && self.paired_names.contains(name),
        };
        if is_html(name) {
            return self.html_start_tag(&tag);
        }
        if !(closes_itself || tag.has_content) || !self.may_be_component(name) {
            return None;
        }
        if self.partial(&tag).is_none() {
            self.start_element(&tag);
        }
        Some(())
    }

    /// Outside MDX, a name in capitals is old-fashioned HTML or a placeholder.
    fn may_be_component(&self, name: &str) -> bool {
        self.context.dialect.mdx || name.contains(char::is_lowercase)
    }

    /// The offset of the `>` that ends a tag. One in quotes or braces does not.
    fn arguments_length(&self, text: &str) -> Option<usize> {
        let mut quote = None;
        let mut braces = 0_usize;
        let mut previous = b' ';
        let mut length = text.len();
        for (offset, byte) in text.bytes().enumerate() {
            let is_blank_line = byte == b'\n' && previous == b'\n';
            match (quote, byte) {
                _ if is_blank_line && braces == 0 && !self.context.dialect.mdx => {
                    length = offset;
                    break;
                }
                (Some(open), _) if byte == open => quote = None,
                (Some(_), _) => {}
                (None, b'{') => braces += 1,
                (None, b'}') => braces = braces.saturating_sub(1),
                (None, _) if braces > 0 => {}
                (None, b'"' | b'\'') if previous == b'=' => quote = Some(byte),
                (None, b'>' | b'<' | b'`') => {
                    length = offset;
                    break;
                }
                _ => {}
            }
            if byte != b' ' {
                previous = byte;
            }
        }
        self.count_search(length);
        if text[length..].starts_with('>') {
            Some(length)
        } else {
            None
        }
    }

    fn end_tag(&mut self, name: &str, length: usize) -> Found {
        if self.end_element(name, length).is_some() {
            return Some(());
        }
        if TABLE_PARTS.contains(&name) && self.in_html_table() {
            self.break_paragraph();
            self.skip(length);
        } else if is_html(name) {
            self.note_html_block(name, length);
            self.copy(length);
        } else if name.starts_with(char::is_uppercase) && self.stands_alone(length) {
            // Its element ended with the list or the quote that it started in.
            self.skip(length);
        } else {
            return None;
        }
        Some(())
    }

    fn html_start_tag(&mut self, tag: &StartTag<'a>) -> Found {
        let name = tag.name;
        let attributes = &tag.attributes;
        // In a sentence, a bare `<script>` or `<input>` is rather talked about than used.
        let is_used = !self.line_has_text || !attributes.named.is_empty();
        let is_invisible = attributes.hide() || (WITHOUT_TEXT.contains(&name) && is_used);
        if is_invisible && tag.has_content && self.skip_element(name, tag.length).is_some() {
            return Some(());
        }
        let is_empty = EMPTY.contains(&name) || (WITHOUT_TEXT.contains(&name) && !tag.has_content);
        let box_kind = attributes.classes().find_map(kind_of);
        match name {
            _ if is_empty && !attributes.named.is_empty() => self.skip(tag.length),
            "img" => {
                let description = attributes.get("alt").unwrap_or_default();
                if let Some(source) = attributes.get("src") {
                    self.add_image(source, description);
                }
                let follows_word = self.text[..self.at]
                    .trim_end_matches(' ')
                    .ends_with(char::is_alphanumeric);
                if follows_word && is_icon_in_sentence(description, &self.rest()[tag.length..]) {
                    self.write(&format!(" {} ", escaped(description)));
                }
                self.skip_picture(tag.length);
            }
            "details" if tag.has_content && !self.in_table_row() => self.details(tag),
            "pre" | "code" if tag.has_content && !self.context.dialect.mdx => {
                self.note_html_block(name, tag.length);
                let content = self.content_of(name, tag.length);
                let reach = if name == "pre" {
                    self.rest()
                } else {
                    self.rest_of_paragraph()
                };
                let end = content
                    .map(|content| content.end)
                    .filter(|end| *end <= reach.len());
                self.copy(end.unwrap_or(tag.length));
            }
            "table" if !self.line_has_text && self.table_holds_markdown(tag) => {
                self.push_container(Shape::Element { name });
                self.write_marker(Marker::OpenTable);
                self.at_container_end(Marker::CloseTable);
                self.skip(tag.length);
            }
            _ if TABLE_PARTS.contains(&name) && self.in_html_table() => self.table_part(tag),
            _ if WRAPPERS.contains(&name)
                && tag.has_content
                && !self.in_table_row()
                && (box_kind.is_some() || self.holds_markdown(tag)) =>
            {
                self.push_container(Shape::Element { name });
                if let Some(kind) = box_kind {
                    self.open_box(Title::Kind(kind));
                }
                self.skip(tag.length);
            }
            _ => self.copy_tag(tag),
        }
        Some(())
    }

    /// Whether the content of a wrapper is Markdown even without blank lines around it.
    fn holds_markdown(&self, tag: &StartTag<'_>) -> bool {
        // Inside an element that is followed here, each end tag must meet its own start tag.
        let mut open_elements = self.containers.iter().filter_map(Container::element_name);
        self.context.dialect.mdx || tag.attributes.has("markdown") || open_elements.any(is_html)
    }

    fn table_holds_markdown(&self, tag: &StartTag<'_>) -> bool {
        self.content_of(tag.name, tag.length)
            .is_some_and(|content| {
                let table = &self.rest()[..content.end];
                self.context.dialect.mdx
                    || self.in_html_table()
                    || table.contains(" markdown")
                    || table.lines().any(|line| line.trim().is_empty())
            })
    }

    fn in_html_table(&self) -> bool {
        self.innermost_table().is_some()
    }

    fn innermost_table(&self) -> Option<usize> {
        self.containers
            .iter()
            .rposition(|container| matches!(container.shape, Shape::Element { name: "table" }))
    }

    fn table_part(&mut self, tag: &StartTag<'_>) {
        if let Some(table) = self.innermost_table() {
            self.close_containers(table + 1);
        }
        let count = |key| {
            tag.attributes
                .first_of(key)
                .and_then(|text| text.parse().ok())
        };
        match tag.name {
            "tr" => self.write_marker(Marker::Row),
            "td" | "th" => self.write_marker(Marker::Cell(Span {
                columns: count(&["colspan", "colSpan"]).unwrap_or(1),
                rows: count(&["rowspan", "rowSpan"]).unwrap_or(1),
                ..Span::SINGLE
            })),
            _ => {}
        }
        self.skip(tag.length);
    }

    /// Opens a box whose title is the `<summary>` that follows.
    fn details(&mut self, tag: &StartTag<'a>) {
        self.push_container(Shape::Element { name: tag.name });
        self.in_html = true;
        self.skip(tag.length);
        let rest = self
            .rest()
            .trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let Some(summary) = self.between(rest, "<summary", "</summary>") else {
            return;
        };
        self.skip(self.rest().len() - rest.len());
        let (_, title) = summary.split_once('>').unwrap_or_default();
        self.open_box(Title::Name(title.trim().trim_start_matches('#')));
        self.skip(summary.len() + "<summary</summary>".len());
    }

    fn copy_tag(&mut self, tag: &StartTag<'_>) {
        self.note_html_block(tag.name, tag.length);
        let written = &self.rest()[..tag.length];
        if !written.contains('{') && !self.context.dialect.mdx {
            self.copy(tag.length);
            return;
        }
        // With JavaScript or a template in it, the parser would not take the tag for HTML.
        let mut output = format!("<{}", tag.name);
        for key in MEANINGFUL_ATTRIBUTES {
            let stated = tag
                .attributes
                .named
                .iter()
                .find(|(known, _)| known.eq_ignore_ascii_case(key));
            if let Some(value) = stated.and_then(|(known, _)| tag.attributes.get(known)) {
                let value = self.expand_target(value).replace(['"', '\n'], "");
                output.push_str(&format!(" {key}=\"{value}\""));
            }
        }
        output.push('>');
        if written.ends_with("/>") && !["br", "hr", "wbr"].contains(&tag.name) {
            output.push_str(&format!("</{}>", tag.name));
        }
        self.replace(tag.length, &output);
    }

    /// Notes whether the parser will start a block of HTML at the tag that is read next.
    fn note_html_block(&mut self, name: &str, length: usize) {
        let is_block = WRAPPERS.contains(&name)
            || TABLE_PARTS.contains(&name)
            || is_heading(name)
            || OTHER_BLOCKS.contains(&name);
        if !self.line_has_text && is_block {
            self.in_html = true;
        } else if self.stands_alone(length) {
            // Alone on its line, even `<br>` would turn the Markdown below it into HTML.
            self.write(NOTHING);
        }
    }
}

fn is_html(name: &str) -> bool {
    let lists = [
        WRAPPERS,
        WITHOUT_TEXT,
        EMPTY,
        TABLE_PARTS,
        OTHER_BLOCKS,
        INLINE,
    ];
    is_heading(name) || lists.iter().any(|list| list.contains(&name))
}

fn is_heading(name: &str) -> bool {
    matches!(name.as_bytes(), [b'h', b'1'..=b'6'])
}
