//! Splits the values of a `csv-table`. Unlike in a CSV file, spaces may stand before a quote.

use super::super::directive::Directive;

#[derive(Clone, Copy)]
pub(in crate::format) struct Dialect {
    pub(in crate::format) delimiter: char,
    pub(in crate::format) quote: char,
    /// Makes the next character an ordinary one.
    pub(in crate::format) escape: Option<char>,
}

pub(in crate::format) const COMMAS: Dialect = Dialect {
    delimiter: ',',
    quote: '"',
    escape: None,
};

impl Dialect {
    pub(super) fn of(directive: &Directive<'_>) -> Self {
        let character = |key: &str| match directive.option(key)? {
            "tab" => Some('\t'),
            "space" => Some(' '),
            text => super::super::explicit::characters(text).chars().next(),
        };
        Self {
            delimiter: character("delim").unwrap_or(COMMAS.delimiter),
            quote: character("quote").unwrap_or(COMMAS.quote),
            escape: character("escape"),
        }
    }
}

/// The values of each record. Blank lines are no records.
pub(in crate::format) fn records(text: &str, dialect: Dialect) -> Vec<Vec<String>> {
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
