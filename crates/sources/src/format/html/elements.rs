//! What HTML's elements mean for the text inside them.

use evidence::Style;
use html5gum::StartTag;

/// Elements that have no content and no end tag.
pub(super) const VOID: &[&str] = &[
    "area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr",
];

/// Elements that start and end a paragraph.
pub(super) const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "caption",
    "center",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "figcaption",
    "figure",
    "footer",
    "form",
    "header",
    "hr",
    "main",
    "p",
    "section",
    "summary",
];

/// Elements inside a paragraph that give their text no [`Style`] by their name alone.
pub(super) const FORMATTING: &[&str] = &[
    "a", "abbr", "b", "br", "cite", "em", "font", "i", "img", "ins", "mark", "small", "span",
    "strong", "sub", "sup", "u", "var", "wbr",
];

/// The style that an element gives to its text, if it is one that changes the meaning.
pub(super) fn inline_style(name: &str) -> Option<Style> {
    match name {
        "code" | "kbd" | "samp" | "tt" => Some(Style::Code),
        "del" | "s" | "strike" => Some(Style::Struck),
        _ => None,
    }
}

/// Whether an element can stand inside a paragraph without ending it.
pub(super) fn is_inline(name: &str) -> bool {
    inline_style(name).is_some() || FORMATTING.contains(&name)
}

/// The level of the elements `h1` to `h6`.
pub(super) fn heading_level(name: &str) -> Option<u8> {
    match name.as_bytes() {
        [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
        _ => None,
    }
}

pub(super) fn attribute(tag: &StartTag<usize>, name: &str) -> Option<String> {
    let value = tag.attributes.get(name.as_bytes())?;
    Some(String::from_utf8_lossy(value).into_owned())
}
