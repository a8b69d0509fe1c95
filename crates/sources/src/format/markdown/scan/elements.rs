//! Reads components and shortcodes, which sites define for themselves. Their names and arguments
//! follow common habits, and these decide what each of them shows.

use super::{Found, Scanner, containers::Shape, output::Title};
use crate::format::markdown::{
    attributes::Attributes,
    box_kinds::{is_generic, kind_of},
    rewritten::{Marker, code, escaped, link},
};

/// The arguments that hold the title of a box, a tab or a card.
const TITLE_KEYS: &[&str] = &["title", "label", "header", "heading", "summary", "tabName"];

/// The arguments that name a tab, or the parameter that an entry of a reference describes.
const NAME_KEYS: &[&str] = &["name", "path", "query", "body", "value"];

/// An element whose name has one of these parts is a tab or an entry of a reference.
const NAMED_ELEMENTS: &[&str] = &[
    "tab", "field", "param", "property", "details", "expand", "step",
];

/// The arguments that give the kind of a generic box.
const KIND_KEYS: &[&str] = &[
    "type", "kind", "style", "variant", "color", "level", "severity",
];

/// The arguments that hold the words which an element without content shows.
const TEXT_KEYS: &[&str] = &["text", "label", "title", "caption", "content"];

/// The arguments that hold the target of a link.
const TARGET_KEYS: &[&str] = &["href", "to", "link", "url"];

/// An element without content whose name has one of these parts shows no words.
const DECORATIONS: &[&str] = &["icon", "logo", "anchor", "spacer", "pagebreak"];

/// The elements whose content readers do not see.
const HIDDEN_ELEMENTS: &[&str] = &["comment", "Head", "hidden"];

/// The elements whose content is code.
const CODE_ELEMENTS: &[&str] = &[
    "highlight",
    "code",
    "codeblock",
    "code-toggle",
    "mermaid",
    "math",
];

/// The elements that show an image.
const IMAGE_ELEMENTS: &[&str] = &["figure", "image", "img"];

/// The tag that starts a component or a shortcode.
pub(super) struct StartTag<'a> {
    pub(super) name: &'a str,
    pub(super) attributes: Attributes<'a>,
    /// How many bytes of the text it takes.
    pub(super) length: usize,
    /// Whether content and an end tag follow.
    pub(super) has_content: bool,
}

impl<'a> StartTag<'a> {
    fn is_one_of(&self, names: &[&str]) -> bool {
        names
            .iter()
            .any(|name| name.eq_ignore_ascii_case(self.name))
    }

    fn name_has_part(&self, parts: &[&str]) -> bool {
        let name = self.name.to_ascii_lowercase();
        !name.contains("table") && parts.iter().any(|part| name.contains(part))
    }

    /// The title of the box that this element is, unless it is mere layout.
    fn title(&self) -> Option<Title<'a>> {
        let attributes = &self.attributes;
        let written = attributes.first_of(TITLE_KEYS);
        let first_argument = attributes.bare.first().copied();
        let stated_kind = attributes.first_of(KIND_KEYS).or(first_argument);
        let kind = if is_generic(self.name) {
            Some(stated_kind.and_then(kind_of).unwrap_or("note"))
        } else {
            kind_of(self.name)
        };
        if let Some(kind) = kind {
            let second_argument = attributes.bare.get(1).filter(|_| is_generic(self.name));
            let written = written.or(second_argument.copied());
            return Some(Title::or_kind(written.unwrap_or_default(), kind));
        }
        // The name of a whole set of tabs only tells it from other sets.
        let is_set = self.name.to_ascii_lowercase().ends_with("tabs") || self.name == "tabpane";
        if written.is_none() && self.name_has_part(NAMED_ELEMENTS) && !is_set {
            return attributes
                .first_of(NAME_KEYS)
                .or(first_argument)
                .map(Title::Name);
        }
        written.map(Title::Name)
    }
}

impl<'a> Scanner<'a> {
    pub(super) fn start_element(&mut self, tag: &StartTag<'a>) {
        if tag.name == "tabpane" {
            self.in_code_pane = tag.attributes.get("text") != Some("true")
                && tag.attributes.get("code") != Some("false");
        }
        if !tag.has_content {
            self.empty_element(tag);
        } else if HIDDEN_ELEMENTS.contains(&tag.name) || tag.attributes.hide() {
            if self.skip_element(tag.name, tag.length).is_none() {
                self.skip(tag.length);
            }
        } else if self.code_element(tag).is_none() {
            self.element_with_prose(tag, tag.title());
        }
    }

    /// Reads the start of an element whose content is Markdown.
    pub(super) fn element_with_prose(&mut self, tag: &StartTag<'a>, title: Option<Title<'_>>) {
        let target = tag
            .attributes
            .first_of(TARGET_KEYS)
            .map(|target| self.expand_target(target));
        let after_tag = self.rest()[tag.length..].trim_start_matches(' ');
        let precedes_block = self.line_ends_after(tag.length) || after_tag.starts_with(['<', '{']);
        let is_box = matches!(title, Some(Title::Kind(_) | Title::Statement(_)));
        let is_block = is_box || (!self.line_has_text && (precedes_block || title.is_some()));
        if is_block && !self.is_phrase && !self.in_table_row() {
            self.push_container(Shape::Element { name: tag.name });
            if let Some(title) = title {
                self.open_box(title);
            }
            if let Some(target) = target {
                let target = self.context.link_target(&target);
                self.blocks.reading.contents_links.push(target);
            }
        } else {
            if is_box && let Some(title) = title {
                self.write_phrase(&format!("{}:", title.markdown()));
                self.write(" ");
            }
            if let Some(target) = &target {
                self.write(link("", target).trim_end_matches("</a>"));
            }
            self.inline_elements.push(InlineElement {
                name: tag.name,
                is_link: target.is_some(),
            });
        }
        self.skip(tag.length);
    }

    /// Whether the output's line is a row of a Markdown table, which a block would break.
    pub(super) fn in_table_row(&self) -> bool {
        self.line_has_text && self.start_of_line().trim_start().starts_with('|')
    }

    /// Ends the innermost element called `name`, if one is open.
    pub(super) fn end_element(&mut self, name: &str, length: usize) -> Found {
        if let Some(element) = self.inline_elements.pop_if(|element| element.name == name) {
            self.replace(length, if element.is_link { "</a>" } else { "" });
            return Some(());
        }
        let index = self.containers.iter().rposition(
            |container| matches!(container.shape, Shape::Element { name: open } if open == name),
        )?;
        self.close_containers(index);
        self.skip(length);
        Some(())
    }

    fn empty_element(&mut self, tag: &StartTag<'a>) {
        let attributes = &tag.attributes;
        let text = attributes.first_of(TEXT_KEYS);
        if tag.is_one_of(IMAGE_ELEMENTS) {
            if let Some(source) = attributes.get("src").or(attributes.bare.first().copied()) {
                self.add_image(source, attributes.get("alt").or(text).unwrap_or_default());
            }
            if let Some(caption) = attributes.get("caption")
                && self.stands_alone(tag.length)
            {
                self.write_paragraph(caption);
            }
        } else if let Some(text) = text {
            let is_alone = self.stands_alone(tag.length) && !self.in_paragraph;
            let target = attributes.first_of(TARGET_KEYS);
            let description = attributes.get("description").filter(|_| is_alone);
            if let (None, Some(description)) = (target, description) {
                self.start_box(Title::Name(text));
                self.write_paragraph(description);
                self.write_marker(Marker::CloseBox);
                self.skip(tag.length);
                return;
            }
            match target {
                Some(target) => self.write_phrase(&link(text, &self.expand_target(target))),
                // By itself, such an element is a widget, and its text is no statement.
                None if is_alone && attributes.first_of(&["text", "content"]).is_none() => {}
                None => self.write_phrase(text),
            }
            if let Some(description) = description {
                self.write(": ");
                self.write_phrase(description);
            }
        } else if tag.is_one_of(&["kbd"]) {
            self.write(&code(&attributes.bare.join(" ")));
        } else if !tag.name_has_part(DECORATIONS) && !self.ends_heading(tag.length) {
            self.leave_gap(tag.length);
            return;
        }
        self.skip_picture(tag.length);
    }

    /// Reads an element such as `{{< highlight go >}}`, whose content is code.
    fn code_element(&mut self, tag: &StartTag<'a>) -> Found {
        // A component called `Highlight` or `Code` may as well be a marker pen or a wrapper.
        let is_component = tag.name.starts_with(char::is_uppercase);
        let is_code = tag.is_one_of(CODE_ELEMENTS) || self.is_code_tab(tag);
        if !is_code || (is_component && tag.name != "CodeBlock") {
            return None;
        }
        let content = self.content_of(tag.name, tag.length)?;
        let written = self.rest()[tag.length..][..content.length].trim();
        if written.starts_with("```") {
            return None;
        }
        let is_block = !self.line_has_text && self.line_ends_after(content.end);
        let first_line = self.line();
        let end = self.at + content.end;
        let title = if is_block { tag.title() } else { None };
        if let Some(title) = title {
            self.start_box(title);
        }
        let text = self.take_lines(tag.length, content.length);
        self.go_to(end);
        // JSX passes code as a string in braces, and any other expression stands for unknown code.
        let expression = written.strip_prefix('{').filter(|_| is_component);
        let text = match expression.and_then(|rest| rest.strip_suffix('}')) {
            Some(expression) => expression.trim().strip_prefix('`').unwrap_or_default(),
            None => &text,
        };
        let text = if is_component {
            text.trim_end_matches('`')
        } else {
            text
        };
        let text = self
            .unescape_templates(text)
            .unwrap_or_else(|| text.to_owned());
        if is_block {
            let stated = tag.attributes.first_of(&["language", "lang"]);
            let first_argument = tag.attributes.bare.first().copied();
            let language = match tag.name {
                "mermaid" | "math" => tag.name,
                _ => stated.or(first_argument).unwrap_or_default(),
            };
            self.write_code(
                crate::format::code::language_name(language),
                text,
                first_line,
            );
        } else {
            self.write(&code(text.trim()));
        }
        if title.is_some() {
            self.write_marker(Marker::CloseBox);
        }
        Some(())
    }

    /// Whether this is a tab whose content Hugo's themes show as code.
    fn is_code_tab(&self, tag: &StartTag<'_>) -> bool {
        let attributes = &tag.attributes;
        let in_code_pane = self.in_code_pane && !attributes.has("text");
        tag.name == "tab"
            && self.rest().starts_with("{{<")
            && (in_code_pane || attributes.has("codelang"))
    }

    /// Writes the value of a variable, or a gap if it has none, in place of `length` bytes.
    pub(super) fn write_variable(&mut self, value: Option<&str>, length: usize) {
        match value {
            Some(value) => {
                // This keeps a long value that is used very often from filling the memory.
                self.count_search(value.len());
                self.replace(length, &escaped(value));
            }
            None => self.leave_gap(length),
        }
    }
}

/// An element that is open inside a paragraph.
pub(super) struct InlineElement<'a> {
    name: &'a str,
    is_link: bool,
}
