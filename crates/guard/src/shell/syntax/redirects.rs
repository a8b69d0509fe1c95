//! Parses redirections, and the bodies of heredocs.

use std::{cell::OnceCell, mem, rc::Rc};

use super::{
    Part, Piece, Redirect, Word,
    cursor::{Parsed, Parser},
};

/// Each operator stands before those that it starts with.
const OPERATORS: [&str; 12] = [
    "<<<", "<<-", "<<", "<>", "<&", "<", "&>>", "&>", ">>", ">|", ">&", ">",
];

/// A heredoc whose body starts on the next line.
pub(super) struct OpenHeredoc {
    delimiter: String,
    /// It was opened with `<<-`.
    strips_tabs: bool,
    /// Its delimiter has no quotes, so variables and substitutions in its body count.
    expands: bool,
    body: Rc<OnceCell<Word>>,
}

impl Parser<'_> {
    /// Adds the redirection that starts here to `redirects`. Returns whether there was one.
    pub(super) fn try_redirect(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<bool> {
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
                self.open_heredocs.push(OpenHeredoc {
                    strips_tabs: operator == "<<-",
                    expands: delimiter == written,
                    delimiter,
                    body: body.clone(),
                });
                redirects.push(Redirect::Heredoc(body));
            }
            "<<<" => redirects.push(Redirect::HereString(word)),
            "<" => redirects.push(Redirect::From(word)),
            // `2>&1` copies a stream and `>&-` closes one, so neither names a file.
            "<&" | ">&" if written.chars().all(|c| c.is_ascii_digit() || c == '-') => {}
            _ => redirects.push(Redirect::To {
                file: word,
                appends: matches!(operator, ">>" | "&>>" | "<>"),
                takes_output: matches!(descriptor, "" | "1"),
            }),
        }
        Ok(true)
    }

    /// Reads the bodies of the heredocs that the line just ended has opened.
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
            // Bash also accepts `EOF)` as the end of a heredoc within `$(…)`.
            let ends = |next: char| next == '\n' || (next == ')' && self.is_in_substitution);
            if let Some(after) = self.rest.strip_prefix(&heredoc.delimiter)
                && after.chars().next().is_none_or(ends)
            {
                self.rest = after.strip_prefix('\n').unwrap_or(after);
                break;
            }
            text += self.take_until(|c| c == '\n');
            text += self.take_char();
        }
        text
    }
}
