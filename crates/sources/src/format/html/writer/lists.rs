//! Writes lists with the numbers that the page shows, and definitions under their terms.

use super::Writer;
use crate::format::{
    collector::{Kind, MAX_LIST_DEPTH},
    html::tree::Node,
};

/// The values of the Roman numerals, from the greatest to the least.
const ROMAN_VALUES: [i64; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
const ROMAN_NUMERALS: [&str; 13] = [
    "m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i",
];

/// Browsers show a greater number in digits.
const MAX_ROMAN: i64 = 3999;

impl<'a> Writer<'a> {
    pub(super) fn write_list(&mut self, list: Node<'a>) {
        if list.name() == "ol" {
            self.write_numbered_items(list);
        } else {
            self.blocks.open_list(None);
            self.write_children(list);
        }
        if !self.continues(list) {
            self.blocks.close_list();
        }
    }

    fn write_numbered_items(&mut self, list: Node<'a>) {
        let is_item = |node: &Node<'_>| node.name() == "li";
        let is_reversed = list.attribute("reversed").is_some();
        let mut number = match integer(list, "start") {
            Some(start) => start,
            None if is_reversed => list.children().filter(is_item).count() as i64,
            None => 1,
        };
        self.blocks.open_list(u32::try_from(number).ok());
        for child in list.children() {
            if !is_item(&child) {
                self.write(child);
                continue;
            }
            number = integer(child, "value").unwrap_or(number);
            let kind = child.attribute("type").or(list.attribute("type"));
            let marker = marker(number, kind.unwrap_or_default());
            // The collector only counts upwards, so each item restarts the list at its number.
            self.blocks.close_list();
            match marker {
                Some(marker) => {
                    self.blocks.open_list(None);
                    self.blocks.begin_item();
                    self.inline.item_marker = Some(marker);
                    self.write_children(child);
                    self.inline.item_marker = None;
                    self.end(child);
                }
                None => {
                    self.blocks.open_list(u32::try_from(number).ok());
                    self.write(child);
                }
            }
            number = number.saturating_add(if is_reversed { -1 } else { 1 });
        }
    }

    pub(super) fn write_item(&mut self, item: Node<'a>) {
        self.blocks.begin_item();
        self.inline.start_block();
        self.write_children(item);
        self.end(item);
    }

    /// Word writes an item as a paragraph that starts with its bullet or number. `list_style` is
    /// the paragraph's `mso-list` property, such as `l0 level2 lfo1`.
    pub(super) fn write_word_item(&mut self, item: Node<'a>, list_style: &str) {
        let is_marker = |node: &Node<'_>| self.styles.properties(*node).get("mso-list") == "ignore";
        let marker = item.elements().find(is_marker);
        let is_bullet = |marker: &Node<'_>| marker.short_text().chars().count() == 1;
        let bullet = marker.filter(|marker| {
            is_bullet(marker) && !marker.short_text().starts_with(char::is_numeric)
        });
        let Some(bullet) = bullet.filter(|_| item.name() == "p") else {
            self.write_element(item);
            return;
        };
        let level = list_style
            .split_ascii_whitespace()
            .find_map(|part| part.strip_prefix("level")?.parse::<u8>().ok());
        self.begin(Kind::Item {
            depth: level.unwrap_or(1).saturating_sub(1).min(MAX_LIST_DEPTH),
            number: None,
        });
        self.used_titles.push(bullet.id);
        self.write_children(item);
        self.used_titles.pop();
        self.begin(Kind::Paragraph);
    }

    /// Writes each run of definitions in a box that the terms before it title.
    pub(super) fn write_definitions(&mut self, list: Node<'a>) {
        let parts: Vec<Node<'a>> = list
            .children()
            .filter(|child| child.is_element() || child.is_visible_text())
            .collect();
        self.end_text();
        let mut rest = parts.as_slice();
        while let Some(first) = rest.first() {
            let term_count = rest.iter().take_while(|part| is_term(**part)).count();
            let (terms, after_terms) = rest.split_at(term_count);
            let is_definition = |part: &&Node<'_>| part.name() == "dd";
            let count = after_terms.iter().take_while(is_definition).count();
            let (definitions, after) = after_terms.split_at(count);
            if terms.is_empty() && definitions.is_empty() {
                // HTML allows a `<div>` around each term and its definitions.
                if first.name() == "div" {
                    self.write_definitions(*first);
                } else {
                    self.write(*first);
                }
                rest = &rest[1..];
                continue;
            }
            self.write_entry(terms, definitions);
            rest = after;
        }
        self.end_text();
    }

    fn write_entry(&mut self, terms: &[Node<'a>], definitions: &[Node<'a>]) {
        let write_each = |writer: &mut Self, parts: &[Node<'a>]| {
            for part in parts {
                writer.write(*part);
            }
        };
        // A table of contents is often a list of terms, with lists of terms as their definitions.
        let is_defined = definitions.iter().any(|part| part.first_text().is_some());
        if is_defined {
            let title = self.text_of(terms);
            self.write_box(title, |writer| write_each(writer, definitions));
        } else {
            write_each(self, terms);
            write_each(self, definitions);
        }
    }
}

/// Old pages use a `<dt>` to indent whole sections, and such a one is no term.
fn is_term(part: Node<'_>) -> bool {
    part.name() == "dt" && !part.elements().any(Node::is_heading)
}

fn integer(element: Node<'_>, attribute: &str) -> Option<i64> {
    element.attribute(attribute)?.trim().parse().ok()
}

/// The marker of an item that a block's number cannot hold: a letter, a Roman numeral or a
/// negative number. `kind` is the list's `type` attribute.
fn marker(number: i64, kind: &str) -> Option<String> {
    match kind {
        "a" if number > 0 => Some(letters(number)),
        "A" if number > 0 => Some(letters(number).to_uppercase()),
        "i" if (1..=MAX_ROMAN).contains(&number) => Some(roman(number)),
        "I" if (1..=MAX_ROMAN).contains(&number) => Some(roman(number).to_uppercase()),
        _ if u32::try_from(number).is_err() => Some(number.to_string()),
        _ => None,
    }
}

/// Counts a to z, then aa, ab and so on.
fn letters(mut number: i64) -> String {
    let mut letters = String::new();
    while number > 0 {
        number -= 1;
        letters.insert(0, char::from(b'a' + (number % 26) as u8));
        number /= 26;
    }
    letters
}

fn roman(mut number: i64) -> String {
    let mut roman = String::new();
    for (value, numeral) in ROMAN_VALUES.into_iter().zip(ROMAN_NUMERALS) {
        while number >= value {
            roman.push_str(numeral);
            number -= value;
        }
    }
    roman
}
