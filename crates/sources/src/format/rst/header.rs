//! Finds the field list at the top with which a document describes itself.

use evidence::length_in_words;

use super::{
    tree::{Field, Node},
    writer::Writer,
};
use crate::{
    field_line,
    format::header_fields::{MAX_VALUE_WORDS, TITLE_KEY},
};

/// Moves the opening field list from `nodes` to the reading's fields.
///
/// Above the title, such a list is metadata that no reader sees. Below the title it is shown, so
/// there only the fields that become the document's facts leave the text.
pub(super) fn take_opening_fields(nodes: &mut [Node], writer: &mut Writer<'_>) {
    let mut is_below_title = false;
    // Fields may stand above the title, below it, and below a subtitle.
    let mut headings_left = 2;
    for node in nodes {
        match node {
            Node::Heading { .. } if headings_left > 0 => {
                is_below_title = true;
                headings_left -= 1;
            }
            Node::Fields(fields) => {
                fields.retain(|field| !take_field(field, is_below_title, writer));
                if is_below_title {
                    return;
                }
            }
            Node::Module(_) | Node::Image { .. } => {}
            _ => return,
        }
    }
}

/// Adds a field to the reading, if it is one about the document.
fn take_field(field: &Field, is_below_title: bool, writer: &mut Writer<'_>) -> bool {
    let key = &field.name.text;
    let is_about_document = field_line::is_known_key(key) || key.eq_ignore_ascii_case(TITLE_KEY);
    if is_below_title && !is_about_document {
        return false;
    }
    let value = match &field.body[..] {
        [] => String::new(),
        [Node::Paragraph(text)] if length_in_words(&text.text) <= MAX_VALUE_WORDS => {
            writer.text_of(text).plain().to_owned()
        }
        _ => return false,
    };
    writer.collector.reading.fields.push((key.clone(), value));
    true
}
