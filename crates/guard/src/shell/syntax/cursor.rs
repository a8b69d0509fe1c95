//! The parser's place in the text, and the small steps by which it moves on.
//!
//! A `take` method returns the text that it passes. An `eat` method passes a token if it is there,
//! and an `expect` method fails if it is not. Nothing is parsed twice, and the budget bounds each
//! look ahead, so the time stays linear.

use super::redirects::OpenHeredoc;
use crate::shell::budget::{Budget, Fault};

pub(super) type Parsed<T> = Result<T, Fault>;

pub(super) struct Parser<'a> {
    /// The text that has not been read yet.
    pub(super) rest: &'a str,
    pub(super) budget: &'a mut Budget,
    /// The heredocs of the current line, whose bodies start on the next.
    pub(super) open_heredocs: Vec<OpenHeredoc>,
    /// The parser is within `$(…)` or `<(…)`.
    pub(super) is_in_substitution: bool,
}

pub(super) fn ends_word(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t' | '\n' | ';' | '&' | '|' | '<' | '>' | '(' | ')'
    )
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, budget: &'a mut Budget) -> Self {
        Self {
            rest: text,
            budget,
            open_heredocs: Vec::new(),
            is_in_substitution: false,
        }
    }

    /// Runs `parse` one level deeper in the budget.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.budget.descend()?;
        let parsed = parse(self);
        self.budget.ascend();
        parsed
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub(super) fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub(super) fn take_char(&mut self) -> &'a str {
        self.take(self.peek().map_or(0, char::len_utf8))
    }

    pub(super) fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// Passes the first of `tokens` that is there, so a longer token must be listed first.
    pub(super) fn eat_any(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    pub(super) fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(Fault::Syntax)
        }
    }

    pub(super) fn is_at_keyword(&self, keyword: &str) -> bool {
        self.rest
            .strip_prefix(keyword)
            .is_some_and(|rest| rest.chars().next().is_none_or(ends_word))
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        let is_there = self.is_at_keyword(keyword) && self.eat(keyword);
        if is_there {
            self.skip_blanks();
        }
        is_there
    }

    pub(super) fn expect_keyword(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            Err(Fault::Syntax)
        }
    }

    /// Skips spaces, escaped line ends and a comment.
    pub(super) fn skip_blanks(&mut self) {
        while self.eat_any(&[" ", "\t", "\\\n"]).is_some() {}
        if self.rest.starts_with('#') {
            self.take_until(|c| c == '\n');
        }
    }

    /// Skips blanks and line ends, and reads the heredocs that start after those.
    pub(super) fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs()?;
            self.skip_blanks();
        }
        Ok(())
    }

    /// The length of the bracketed text that starts `offset` bytes ahead, brackets included.
    pub(super) fn bracketed_length(&mut self, offset: usize, open: u8, close: u8) -> Parsed<usize> {
        let mut depth = 0;
        for (index, byte) in self.rest.bytes().skip(offset).enumerate() {
            if byte == open {
                depth += 1;
            } else if byte == close {
                depth -= 1;
            }
            if depth == 0 {
                self.budget.spend(index)?;
                return Ok(index + 1);
            }
        }
        self.budget.spend(self.rest.len())?;
        Err(Fault::Syntax)
    }
}
