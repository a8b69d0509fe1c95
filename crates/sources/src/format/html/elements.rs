//! What HTML's elements mean for the text inside them.

use evidence::Style;

/// Whether an element has no content and no end tag.
pub(super) fn is_void(name: &str) -> bool {
    matches!(name, "area" | "base" | "basefont" | "br" | "col" | "embed")
        || matches!(name, "frame" | "hr" | "img" | "input" | "link" | "meta")
        || matches!(name, "param" | "source" | "track" | "wbr")
}

/// Whether an element starts and ends a paragraph.
pub(super) fn is_block(name: &str) -> bool {
    is_container(name)
        || is_table_part(name)
        || heading_level(name).is_some()
        || matches!(name, "address" | "blockquote" | "details" | "summary")
        || matches!(name, "dd" | "dl" | "dt" | "li" | "menu" | "ol" | "ul")
        || matches!(name, "figcaption" | "figure" | "hgroup" | "hr" | "legend")
        || matches!(name, "p" | "pre" | "table" | "xmp")
}

/// Whether an element only groups other blocks, as the parts of a page's layout do.
pub(super) fn is_container(name: &str) -> bool {
    matches!(name, "article" | "aside" | "center" | "dialog" | "div")
        || matches!(name, "fieldset" | "footer" | "form" | "header")
        || matches!(name, "main" | "nav" | "search" | "section")
}

/// Whether an element belongs directly to a table or to one of its rows.
pub(super) fn is_table_part(name: &str) -> bool {
    is_cell(name) || is_row_group(name) || matches!(name, "caption" | "tr")
}

pub(super) fn is_row_group(name: &str) -> bool {
    matches!(name, "tbody" | "tfoot" | "thead")
}

pub(super) fn is_cell(name: &str) -> bool {
    matches!(name, "td" | "th")
}

/// Whether an element stands inside a paragraph and gives its text no [`Style`] by its name alone.
pub(super) fn is_formatting(name: &str) -> bool {
    matches!(name, "a" | "abbr" | "b" | "big" | "cite" | "dfn" | "em")
        || matches!(name, "font" | "i" | "img" | "ins" | "mark" | "small")
        || matches!(
            name,
            "span" | "strong" | "sub" | "sup" | "u" | "var" | "wbr"
        )
}

/// The style that an element gives to its text, if it is one that changes the meaning.
pub(super) fn inline_style(name: &str) -> Option<Style> {
    match name {
        "code" | "kbd" | "samp" | "tt" => Some(Style::Code),
        "del" | "s" | "strike" => Some(Style::Struck),
        _ => None,
    }
}

/// The level of the elements `h1` to `h6`.
pub(super) fn heading_level(name: &str) -> Option<u8> {
    match name.as_bytes() {
        [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
        _ => None,
    }
}
