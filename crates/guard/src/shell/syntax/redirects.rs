//! Redirections, and the bodies of heredocs.

use std::{cell::OnceCell, mem, rc::Rc};

use super::{
    Part, Piece, Redirect, Word,
    cursor::{Parsed, Parser},
};

const OPERATORS: [&str; 12] = [
    "<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">|", ">&", ">",
];

/// A heredoc whose body starts on the next line.
pub(super) struct OpenHeredoc {
    delimiter: String,
    strips_tabs: bool,
    expands: bool,
    body: Rc<OnceCell<Word>>,
}

impl Parser<'_> {
    /// Reads a redirection, if one starts here.
    pub(super) fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<bool> {
        let start = self.rest;
        let descriptor = self.take_until(|c| !c.is_ascii_digit());
        let operator = if self.is_at_process() {
            None
        } else {
            self.eat_any(&OPERATORS)
        };
        let Some(operator) = operator else {
            self.rest = start;
            return Ok(false);
        };
        self.skip_blanks();
        let before = self.rest;
        let word = self.word()?;
        let written = &before[..before.len() - self.rest.len()];
        match operator {
            "<<" | "<<-" => {
                let body = Rc::new(OnceCell::new());
                let delimiter = written.replace(['\'', '"', '\\'], "");
                let (strips_tabs, expands) = (operator == "<<-", delimiter == written);
                self.open_heredocs.push(OpenHeredoc {
                    delimiter,
                    strips_tabs,
                    expands,
                    body: body.clone(),
                });
                redirects.push(Redirect::Heredoc(body));
            }
            "<<<" => redirects.push(Redirect::Text(word)),
            "<" => redirects.push(Redirect::From(word)),
            "<&" | ">&"
                if written
                    .bytes()
                    .all(|byte| byte.is_ascii_digit() || byte == b'-') => {}
            _ => redirects.push(Redirect::To {
                file: word,
                takes_output: matches!(descriptor, "" | "1"),
            }),
        }
        Ok(true)
    }

    pub(super) fn read_heredocs(&mut self) -> Parsed<()> {
        for heredoc in mem::take(&mut self.open_heredocs) {
            let text = self.heredoc_text(&heredoc);
            let body = if heredoc.expands {
                self.nested(|parser| Parser::new(&text, parser.budget).expanding_text())?
            } else {
                vec![Part {
                    piece: Piece::Text(text),
                    is_quoted: true,
                }]
            };
            heredoc.body.get_or_init(|| body);
        }
        Ok(())
    }

    fn heredoc_text(&mut self, heredoc: &OpenHeredoc) -> String {
        let mut text = String::new();
        while !self.rest.is_empty() {
            if heredoc.strips_tabs {
                self.take_until(|c| c != '\t');
            }
            let after = self.rest.strip_prefix(&heredoc.delimiter);
            // Bash also accepts `EOF)` as the end of a heredoc within `$(…)`.
            let ends = |next: char| next == '\n' || (next == ')' && self.is_in_substitution);
            if let Some(after) = after.filter(|after| after.chars().next().is_none_or(ends)) {
                self.rest = after.strip_prefix('\n').unwrap_or(after);
                break;
            }
            text += self.take(self.rest.find('\n').map_or(self.rest.len(), |end| end + 1));
        }
        text
    }
}
