//! Moves through the text of a paragraph, and looks ahead for the signs that close markup.

use std::collections::BTreeSet;

/// A stretch of markup, and how far it has been read.
pub(super) struct Cursor<'t> {
    text: &'t str,
    at: usize,
    /// The source line at `at`.
    pub(super) line: u32,
    /// The closing signs that were sought in vain. Seeking them again would take quadratic time.
    absent: BTreeSet<&'static str>,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, line: u32) -> Self {
        Self {
            text,
            at: 0,
            line,
            absent: BTreeSet::new(),
        }
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    pub(super) fn previous(&self) -> Option<char> {
        self.passed().chars().next_back()
    }

    /// The text before the cursor.
    pub(super) fn passed(&self) -> &str {
        &self.text[..self.at]
    }

    pub(super) fn advance(&mut self, length: usize) {
        self.line += self.rest()[..length].matches('\n').count() as u32;
        self.at += length;
    }

    /// The text from `skip` bytes ahead to the first `closing` that no backslash escapes.
    pub(super) fn until(&mut self, skip: usize, closing: &'static str) -> Option<&'t str> {
        self.until_accepted(skip, closing, |content, _| !content.ends_with('\\'))
    }

    /// Like `until`, but `accepts` decides by the text before and after each `closing`.
    pub(super) fn until_accepted(
        &mut self,
        skip: usize,
        closing: &'static str,
        accepts: impl Fn(&str, &str) -> bool,
    ) -> Option<&'t str> {
        if self.absent.contains(closing) {
            return None;
        }
        let text = &self.rest()[skip..];
        for (offset, _) in text.match_indices(closing) {
            if accepts(&text[..offset], &text[offset + closing.len()..]) {
                return Some(&text[..offset]);
            }
        }
        self.absent.insert(closing);
        None
    }
}
