//! The parser's place in the text. It never goes back, and the budget bounds each look ahead.

use super::redirects::OpenHeredoc;
use crate::shell::budget::{Budget, Fault};

pub(super) type Parsed<T> = Result<T, Fault>;

pub(super) struct Parser<'a> {
    pub(super) rest: &'a str,
    pub(super) budget: &'a mut Budget,
    pub(super) open_heredocs: Vec<OpenHeredoc>,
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
        self.rest
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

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

    pub(super) fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs()?;
            self.skip_blanks();
        }
        Ok(())
    }

    /// The length of the bracketed text that starts here, brackets included.
    pub(super) fn bracketed_length(
        &mut self,
        from: usize,
        [open, close]: [u8; 2],
    ) -> Parsed<usize> {
        let mut depth = 0;
        let end = self.rest.bytes().skip(from).position(|byte| {
            depth += i64::from(byte == open) - i64::from(byte == close);
            depth == 0
        });
        self.budget.spend(end.unwrap_or(self.rest.len()))?;
        end.map(|end| end + 1).ok_or(Fault::Syntax)
    }
}
