//! Splits a table that reStructuredText or AsciiDoc writes as CSV.
//!
//! The reader of CSV files has a parser of its own, because a file with an unclosed quote is
//! refused. Here the document around the table must still be read, and it chooses the signs.

/// The signs that part and enclose values.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub(super) delimiter: char,
    pub(super) quote: char,
    /// Makes the next character an ordinary one.
    pub(super) escape: Option<char>,
}

pub(super) const COMMAS: Dialect = Dialect {
    delimiter: ',',
    quote: '"',
    escape: None,
};

/// The values of each record. Blank lines are no records.
pub(super) fn records(text: &str, dialect: Dialect) -> Vec<Vec<String>> {
    let mut records = Vec::new();
    let mut record = Vec::new();
    let mut value = String::new();
    let mut is_quoted = false;
    let mut characters = text.chars().chain(['\n']).peekable();
    while let Some(character) = characters.next() {
        if Some(character) == dialect.escape {
            value.extend(characters.next());
        } else if character == dialect.quote && is_quoted {
            match characters.next_if_eq(&dialect.quote) {
                Some(doubled) => value.push(doubled),
                None => is_quoted = false,
            }
        } else if is_quoted {
            value.push(character);
        } else if character == dialect.quote && value.is_empty() {
            is_quoted = true;
        } else if character == dialect.delimiter {
            record.push(std::mem::take(&mut value));
        } else if character == '\n' {
            if !record.is_empty() || !value.is_empty() {
                record.push(std::mem::take(&mut value));
                records.push(std::mem::take(&mut record));
            }
        } else if !value.is_empty() || !character.is_whitespace() {
            value.push(character);
        }
    }
    // A quote that is never closed takes the rest of the text.
    if is_quoted {
        record.push(value);
        records.push(record);
    }
    records
}
