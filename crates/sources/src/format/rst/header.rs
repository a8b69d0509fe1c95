//! Finds the fields with which a document describes itself: a header in the style of an email, as a
//! PEP has, or a field list at the top.

use evidence::length_in_words;

use super::{
    tree::{Field, Node},
    writer::Writer,
};
use crate::field_line;

/// A longer value, such as an abstract, is text that can be quoted.
const MAX_VALUE_WORDS: usize = 40;

/// The key that makes lines of `Key: value` a header. Without it they stay text, in which the
/// document's facts are found all the same.
const TITLE_KEY: &str = "title";

/// A field of a header.
pub(in crate::format) struct HeaderField<'a> {
    pub(in crate::format) key: &'a str,
    pub(in crate::format) value: String,
    /// The index of its first line, and the number of its lines.
    pub(in crate::format) start: usize,
    pub(in crate::format) line_count: usize,
}

impl HeaderField<'_> {
    pub(in crate::format) fn is_brief(&self) -> bool {
        length_in_words(&self.value) <= MAX_VALUE_WORDS
    }
}

/// The fields in the lines before the first blank one, if all those lines are fields or their
/// indented continuations, and one field is the title.
pub(in crate::format) fn header_fields(text: &str) -> Vec<HeaderField<'_>> {
    let mut fields: Vec<HeaderField<'_>> = Vec::new();
    let is_blank = |(_, line): &(usize, &str)| line.trim().is_empty();
    let lines = text.lines().enumerate().skip_while(is_blank);
    for (index, line) in lines.take_while(|line| !is_blank(line)) {
        if line.starts_with([' ', '\t'])
            && let Some(field) = fields.last_mut()
        {
            field.value.push('\n');
            field.value.push_str(line.trim());
            field.line_count += 1;
        } else if line.starts_with(char::is_alphabetic)
            && let Some(field) = field_line::parse(line)
        {
            let value = line[field.value_start..].trim().to_owned();
            fields.push(HeaderField {
                key: field.key,
                value,
                start: index,
                line_count: 1,
            });
        } else {
            return Vec::new();
        }
    }
    if !fields
        .iter()
        .any(|field| field.key.eq_ignore_ascii_case(TITLE_KEY))
    {
        fields.clear();
    }
    fields
}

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
