//! Writes what stands inside a paragraph: text, links, images and formulas.

use evidence::Style;

use super::{
    Writer,
    scripts::{is_note_link, is_numerator},
};
use crate::format::{
    collector::MAX_ICON_DESCRIPTION_BYTES,
    html::{
        elements::{inline_style, is_block},
        hidden::is_tex,
        math,
        styles::Properties,
        tree::Node,
    },
};

/// The characters that the font Symbol shows in place of others, as pairs.
const SYMBOL_FONT: &str = "aαbβcχdδeεfφgγhηiιjϕkκlλmμnνoοpπqθrρsσtτuυvϖwωxξyψzζ\
                           DΔFΦGΓLΛPΠQΘSΣWΩXΞYΨCΧHΗRΡ£≤³≥´×¸÷¹≠»≈¥∞®→¬←Ö√·•º≡@≅¢′²″";

/// What the writer must remember between the texts of a block.
#[derive(Default)]
pub(super) struct State {
    /// The last character of the open block that is no whitespace.
    pub(super) last: Option<char>,
    pub(super) follows_space: bool,
    /// A digit directly after a script would be read as part of it.
    pub(super) follows_script: bool,
    is_struck: bool,
    is_in_symbol_font: bool,
    /// The letter or numeral of a list item, which waits for the item's first text.
    pub(super) item_marker: Option<String>,
}

impl State {
    pub(super) fn start_block(&mut self) {
        self.last = None;
        self.follows_script = false;
    }

    pub(super) fn follows_digit(&self) -> bool {
        self.last.is_some_and(char::is_numeric)
    }
}

impl<'a> Writer<'a> {
    pub(super) fn space(&mut self) {
        self.blocks.text.space();
        self.inline.follows_space = true;
    }

    pub(super) fn push(&mut self, text: &str, line: u32) {
        if text.is_empty() {
            return;
        }
        if !text.trim().is_empty()
            && let Some(marker) = self.inline.item_marker.take()
        {
            self.blocks.text.push(&format!("({marker}) "), line);
        }
        if self.inline.follows_script && text.starts_with(char::is_numeric) {
            self.blocks.text.space();
        }
        // A struck element may hold several blocks, and each of them needs the mark.
        if self.inline.is_struck {
            self.blocks.text.open(Style::Struck);
        }
        self.blocks.text.push(text, line);
        self.inline.last = text.trim_end().chars().next_back().or(self.inline.last);
        self.inline.follows_space = text.ends_with(char::is_whitespace);
        self.inline.follows_script = false;
    }

    pub(super) fn write_text(&mut self, text: &str, node: Node<'_>) {
        if self.inline.is_in_symbol_font {
            let shown: String = text.chars().map(in_symbol_font).collect();
            self.push(&shown, node.line());
            return;
        }
        // A line end that is written as `&#10;` starts no line of the source.
        let source_line_ends = node.last_line().saturating_sub(node.line());
        if text.matches('\n').count() > source_line_ends as usize {
            self.push(&text.replace('\n', " "), node.line());
            self.blocks.text.reach(node.last_line());
        } else {
            self.push(text, node.line());
        }
    }

    /// Writes an element with regard to the styles that change what its text means.
    pub(super) fn write_styled(&mut self, element: Node<'a>) {
        let properties = self.styles.properties(element);
        let starts_struck = !self.inline.is_struck && is_struck(element, &properties);
        self.inline.is_struck |= starts_struck;
        let was_in_symbol_font = self.inline.is_in_symbol_font;
        let font = element
            .attribute("face")
            .unwrap_or(properties.get("font-family"));
        if !font.is_empty() {
            let name = font.trim_matches(['"', '\'']);
            self.inline.is_in_symbol_font = name.eq_ignore_ascii_case("symbol");
        }

        let alignment = properties.get("vertical-align");
        let is_inline = !is_block(element.name());
        let stands_apart = matches!(properties.get("display"), "block" | "flex" | "table-cell");
        if stands_apart || (self.inline.follows_digit() && is_numerator(element)) {
            self.space();
        }
        if is_picture_font(font) && is_inline && element.first_text().is_some() {
            self.blocks
                .warn_of_unread_text("text in a font of pictures", element.line());
        } else if element.name() == "sup" || (is_inline && alignment == "super") {
            self.write_superscript(element);
        } else if element.name() == "sub" || (is_inline && alignment == "sub") {
            self.write_subscript(element);
        } else if properties.get("mso-list").contains("level") && !self.is_one_text {
            self.write_word_item(element, properties.get("mso-list"));
        } else {
            self.write_element(element);
        }

        if stands_apart {
            self.space();
        }
        self.inline.is_in_symbol_font = was_in_symbol_font;
        if starts_struck {
            self.inline.is_struck = false;
            self.blocks.text.close(&Style::Struck);
        }
    }

    pub(super) fn write_inline(&mut self, element: Node<'a>) {
        match element.name() {
            "br" => self.space(),
            "img" => {
                self.write_icon(element);
                self.add_image(element);
            }
            "a" => self.write_link(element),
            "math" | "m:math" | "mml:math" => self.write_formula(element),
            _ if is_tex(element) => self.write_marked(element, Style::Code),
            name if inline_style(name) == Some(Style::Code) => {
                self.write_marked(element, Style::Code);
            }
            _ => self.write_children(element),
        }
    }

    fn write_marked(&mut self, element: Node<'a>, style: Style) {
        self.blocks.text.open(style.clone());
        self.write_children(element);
        self.blocks.text.close(&style);
    }

    fn write_link(&mut self, link: Node<'a>) {
        let Some(target) = link.attribute("href") else {
            self.write_children(link);
            return;
        };
        if is_note_link(link) && self.write_note_mark(link) {
            return;
        }
        self.write_marked(link, Style::Link(target.trim().to_owned()));
    }

    /// Writes the description of an icon that stands in a line of text, since it may say "not".
    fn write_icon(&mut self, image: Node<'_>) {
        let description = image.attribute("alt").unwrap_or_default().trim();
        let precedes_text = image.next_sibling().is_some_and(Node::is_visible_text);
        // An image in a heading is a logo or a badge, and text flows around one that is aligned.
        let is_apart = image.ancestors().any(Node::is_heading)
            || image.has("align", "left")
            || image.has("align", "right");
        if (1..=MAX_ICON_DESCRIPTION_BYTES).contains(&description.len())
            && (precedes_text || !self.blocks.text.is_empty())
            && !is_apart
        {
            self.space();
            self.push(description, image.line());
            let next_text = image.next_sibling().and_then(Node::as_text);
            if next_text.is_none_or(|text| text.starts_with(char::is_alphanumeric)) {
                self.space();
            }
        }
    }

    fn add_image(&mut self, image: Node<'_>) {
        // A page that loads its pictures late has a placeholder in `src`.
        let target = ["data-src", "src"]
            .iter()
            .filter_map(|name| image.attribute(name))
            .map(str::trim)
            .find(|target| !target.is_empty() && !target.starts_with("data:"));
        if let Some(target) = target {
            let description = image.attribute("alt").unwrap_or_default();
            self.blocks.add_image(target, description, image.line());
        }
    }

    fn write_formula(&mut self, formula: Node<'_>) {
        let line = formula.line();
        let alternative = formula.attribute("alttext");
        match math::linear(formula).or(alternative.map(str::to_owned)) {
            Some(text) => {
                self.inline.follows_script = self.inline.follows_digit();
                self.push(&text.trim().replace('\n', " "), line);
                self.inline.follows_script = true;
            }
            None => {
                self.push(" […] ", line);
                self.blocks.warn_of_unread_text("a formula", line);
            }
        }
    }
}

fn is_struck(element: Node<'_>, properties: &Properties) -> bool {
    inline_style(element.name()) == Some(Style::Struck)
        || properties.get("text-decoration").contains("line-through")
        || properties.get("text-decoration-line") == "line-through"
}

/// Whether a font shows pictures, such as a tick for the letter "ü".
fn is_picture_font(font: &str) -> bool {
    let name = font.trim_start_matches(['"', '\'']).to_ascii_lowercase();
    name.starts_with("wingdings") || name.starts_with("webdings")
}

fn in_symbol_font(written: char) -> char {
    let mut pairs = SYMBOL_FONT.chars();
    while let (Some(key), Some(shown)) = (pairs.next(), pairs.next()) {
        if key == written {
            return shown;
        }
    }
    written
}
