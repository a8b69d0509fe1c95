//! Writes superscripts, subscripts and the marks of footnotes, so that none joins a number.

use super::Writer;
use crate::{
    format::{
        html::{classes::has_class_word, tree::Node},
        scripts::{MAX_SCRIPT_BYTES, RAISED_ENDINGS, grouped},
    },
    vocabulary::{Words, word_set},
};

/// Words in the classes of a footnote's mark.
static NOTE_WORDS: Words = word_set!("fnref footnote noteref");

/// A footnote's mark is one letter, or a number of at most this many digits.
const MAX_MARK_DIGITS: usize = 3;

impl<'a> Writer<'a> {
    /// Writes a footnote's mark in brackets. It returns false if the text is not a bare mark.
    pub(super) fn write_note_mark(&mut self, element: Node<'_>) -> bool {
        let mark = element.short_text();
        let is_number = mark.len() <= MAX_MARK_DIGITS && mark.parse::<u32>().is_ok();
        let is_bare = is_number || (mark.len() == 1 && mark.starts_with(char::is_alphabetic));
        if is_bare {
            self.push(&format!("[{mark}]"), element.line());
        }
        is_bare
    }

    pub(super) fn write_superscript(&mut self, element: Node<'a>) {
        let text = element.short_text();
        let is_note = has_class_word(element, &NOTE_WORDS)
            || element.parent().is_some_and(is_link_within_page)
            || element.elements().any(is_link_within_page);
        if is_note && self.write_note_mark(element) {
            return;
        }
        if text.is_empty() || text.starts_with('[') {
            self.write_children(element);
            return;
        }
        let is_attached = !self.inline.follows_space;
        let last = self.inline.last.unwrap_or(' ');
        let has_base = last.is_alphanumeric() || matches!(last, ')' | ']' | '|');
        let is_numeric = text.starts_with(|c: char| c.is_numeric() || "-−–+".contains(c));
        if text.len() > MAX_SCRIPT_BYTES || is_numerator(element) {
            if self.inline.follows_digit() {
                self.space();
            }
            self.write_children(element);
        } else if !text.contains(char::is_alphanumeric)
            || RAISED_ENDINGS.contains(text.to_lowercase().as_str())
        {
            self.write_children(element);
        } else if !is_note && has_base && (is_attached || last.is_numeric()) {
            self.write_script(element, "^", &text);
        } else if is_numeric && is_attached && self.inline.last.is_some() {
            // A raised number after punctuation is a footnote's mark, as in "since 2019.³".
            self.push(&format!("[{text}]"), element.line());
        } else {
            self.write_children(element);
        }
        self.inline.follows_script = true;
    }

    pub(super) fn write_subscript(&mut self, element: Node<'a>) {
        let text = element.short_text();
        // "H2O" is how people write it, but the base in "101₂" must not become a digit.
        let follows_number = self.inline.follows_digit() && !self.inline.follows_space;
        if follows_number && (1..=MAX_SCRIPT_BYTES).contains(&text.len()) {
            self.write_script(element, "_", &text);
        } else {
            self.write_children(element);
        }
        self.inline.follows_script = true;
    }

    /// Writes an exponent or an index after its sign, in parentheses if it has several parts.
    fn write_script(&mut self, element: Node<'a>, sign: &str, text: &str) {
        let is_compound = grouped(text) != text;
        self.push(sign, element.line());
        if is_compound {
            self.push("(", element.line());
        }
        self.write_children(element);
        if is_compound {
            self.push(")", element.last_line());
        }
    }
}

fn is_link_within_page(element: Node<'_>) -> bool {
    element.name() == "a" && element.attribute("href").is_some_and(|to| to.contains('#'))
}

pub(super) fn is_note_link(link: Node<'_>) -> bool {
    let target = link.attribute("href").unwrap_or_default();
    link.has("role", "doc-noteref")
        || has_class_word(link, &NOTE_WORDS)
        || ["#fn", "#footnote", "#_ftn", "#_edn"]
            .iter()
            .any(|start| target.starts_with(start))
}

/// Whether an element is the upper half of a fraction such as ¹⁄₂.
pub(super) fn is_numerator(element: Node<'_>) -> bool {
    let Some(slash) = element.next_sibling() else {
        return false;
    };
    let has_denominator = slash
        .next_sibling()
        .is_some_and(|next| next.name() == "sub");
    match slash.as_text().map(str::trim) {
        Some("/") => has_denominator,
        Some(text) => text.starts_with('⁄'),
        None => false,
    }
}
