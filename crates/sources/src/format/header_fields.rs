//! Finds a header in the style of an email, as a PEP has, in text or reStructuredText.

use evidence::length_in_words;

use crate::field_line;

/// A longer value, such as an abstract, is text that can be quoted.
pub(super) const MAX_VALUE_WORDS: usize = 40;

/// The key that makes lines of `Key: value` a header. Without it they stay text, in which the
/// document's facts are found all the same.
pub(super) const TITLE_KEY: &str = "title";

/// A field of a header.
pub(super) struct HeaderField<'a> {
    pub(super) key: &'a str,
    pub(super) value: String,
    /// The index of its first line.
    pub(super) start: usize,
    pub(super) line_count: usize,
}

impl HeaderField<'_> {
    /// Whether the value is short enough to be a fact about the document.
    pub(super) fn is_brief(&self) -> bool {
        length_in_words(&self.value) <= MAX_VALUE_WORDS
    }
}

/// The fields in the lines before the first blank one, if all those lines are fields or their
/// indented continuations, and one field is the title.
pub(super) fn header_fields(text: &str) -> Vec<HeaderField<'_>> {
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
