//! Splits delimited text into records, as RFC 4180 describes them.
//!
//! Common parsers let a quotation mark that is never closed swallow the following rows, and pass
//! over blank lines. Here the first is an error, and the second can part two tables.

use std::borrow::Cow;

use diagnostic::{Diagnostic, Result};

pub(super) struct Record<'a> {
    pub(super) first_line: u32,
    pub(super) last_line: u32,
    /// The fields that hold more than spaces, each with its column.
    pub(super) fields: Vec<(u32, Cow<'a, str>)>,
    /// How many fields there are, empty ones included.
    pub(super) width: u32,
    /// The record as it is written.
    pub(super) written: &'a str,
}

/// The records of a text. They end after an error.
pub(super) struct Records<'a> {
    rest: &'a str,
    /// The number of the line on which `rest` starts.
    line: u32,
    delimiter: char,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, first_line: u32, delimiter: char) -> Self {
        Self {
            rest: text,
            line: first_line,
            delimiter,
        }
    }

    fn record(&mut self) -> Result<Record<'a>> {
        let start = self.rest;
        let first_line = self.line;
        let mut fields = Vec::new();
        let mut width = 0;
        loop {
            let field = self.field()?;
            if !field.trim().is_empty() {
                fields.push((width, field));
            }
            width += 1;
            match self.rest.strip_prefix(self.delimiter) {
                Some(rest) => self.rest = rest,
                None => break,
            }
        }
        let written = &start[..start.len() - self.rest.len()];
        let last_line = self.line;
        self.rest = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        self.line += 1;
        Ok(Record {
            first_line,
            last_line,
            fields,
            width,
            written,
        })
    }

    /// Reads up to the next delimiter or line end.
    fn field(&mut self) -> Result<Cow<'a, str>> {
        let ends = [self.delimiter, '\n'];
        if let Some(quoted) = self.rest.trim_start_matches(' ').strip_prefix('"') {
            let length = quoted_length(quoted).ok_or_else(|| self.unclosed_quote())?;
            let inner = &quoted[..length];
            let after = quoted[length + 1..].trim_start_matches(' ');
            if after.is_empty() || after.starts_with(ends) {
                self.line += inner.matches('\n').count() as u32;
                self.rest = after;
                return Ok(inner.replace("\"\"", "\"").into());
            }
            // Text follows the second mark. In `"Big" Joe`, the marks are part of the value. If
            // they enclose a delimiter, the second one more likely opens a later field.
            if inner.contains(ends) || inner.ends_with('\\') {
                return Err(self.unclosed_quote());
            }
        }
        let (field, rest) = self
            .rest
            .split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        Ok(field.into())
    }

    fn unclosed_quote(&self) -> Diagnostic {
        Diagnostic::error(
            "unclosed-quote",
            "a value starts with a quotation mark but does not end with one",
        )
        .at_line(self.line)
        .with_hint("close the value, and write a quotation mark inside it as \"\"")
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Result<Record<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let record = self.record();
        if record.is_err() {
            self.rest = "";
        }
        Some(record)
    }
}

/// The offset of the first quotation mark that is not doubled.
fn quoted_length(text: &str) -> Option<usize> {
    let mut offset = 0;
    loop {
        offset += text[offset..].find('"')?;
        if !text[offset + 1..].starts_with('"') {
            return Some(offset);
        }
        offset += 2;
    }
}
