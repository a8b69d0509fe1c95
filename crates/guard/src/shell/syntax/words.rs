//! Parses words, with their quotes, escapes, variables and substitutions.

use std::mem;

use super::{
    Part, Piece, Script, Word,
    cursor::{Parsed, Parser, ends_word},
    name_length,
};
use crate::shell::{
    budget::{Fault, WORD_COST},
    escapes::unescape,
};

/// The operators in `${…}` whose result the analysis works out. Longer ones stand first.
const VARIABLE_OPERATORS: [&str; 12] = [
    ":-", ":=", ":?", ":+", "-", "=", "?", "+", "%%", "%", "##", "#",
];
/// Stands for every other operator.
const OTHER_OPERATOR: &str = "other";

/// What encloses the text being read. That decides where it ends, and what is special in it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Nothing,
    DoubleQuotes,
    Heredoc,
    /// The operand in `${name:-operand}`.
    Braces,
}

impl Within {
    fn ends_at(self, c: char) -> bool {
        match self {
            Self::Nothing => ends_word(c),
            Self::DoubleQuotes => c == '"',
            Self::Heredoc => false,
            Self::Braces => c == '}',
        }
    }

    fn is_quoted(self) -> bool {
        matches!(self, Self::DoubleQuotes | Self::Heredoc)
    }
}

impl Parser<'_> {
    /// The word `"$@"`.
    pub(super) fn all_arguments() -> Word {
        vec![Part {
            piece: plain_variable("@"),
            is_quoted: true,
        }]
    }

    /// Whether a process substitution starts here.
    pub(super) fn is_at_process(&self) -> bool {
        self.rest.starts_with("<(") || self.rest.starts_with(">(")
    }

    pub(super) fn is_at_word(&self) -> bool {
        self.peek().is_some_and(|c| !ends_word(c)) || self.is_at_process()
    }

    pub(super) fn word(&mut self) -> Parsed<Word> {
        if self.is_at_word() {
            self.parts(Within::Nothing)
        } else {
            Err(Fault::Syntax)
        }
    }

    /// Reads all the rest, as text in which only `$`, backticks and backslashes mean anything.
    pub(super) fn expanding_text(&mut self) -> Parsed<Word> {
        self.parts(Within::Heredoc)
    }

    /// Reads `((…))`, unless the brackets turn out to be two subshells.
    pub(super) fn arithmetic(&mut self) -> Parsed<Option<Word>> {
        if !self.rest.starts_with("((") {
            return Ok(None);
        }
        let length = match self.bracketed_length(1, b'(', b')') {
            Err(Fault::Syntax) => return Ok(None),
            length => length?,
        };
        if !self.rest[1 + length..].starts_with(')') {
            return Ok(None);
        }
        let expression = self.take(length + 2);
        let word = self.nested(|parser| Parser::new(expression, parser.budget).expanding_text())?;
        Ok(Some(word))
    }

    fn parts(&mut self, within: Within) -> Parsed<Word> {
        let is_quoted = within.is_quoted();
        let mut word = Word::new();
        while let Some(next) = self.peek() {
            let piece = match next {
                '<' | '>' if within == Within::Nothing && self.is_at_process() => {
                    self.take_char();
                    Piece::Process(self.substitution()?)
                }
                _ if within.ends_at(next) => break,
                '`' => Piece::Output(self.backticks()?),
                '$' if is_quoted || !self.is_at_dollar_quote() => self.dollar()?,
                '\\' | '\'' | '"' | '$' if !is_quoted => {
                    self.quoted(&mut word)?;
                    continue;
                }
                _ => {
                    let text = self.plain_text(within)?;
                    self.push_text(&mut word, text, is_quoted)?;
                    continue;
                }
            };
            self.budget.spend(WORD_COST)?;
            word.push(Part { piece, is_quoted });
        }
        Ok(word)
    }

    fn is_at_dollar_quote(&self) -> bool {
        self.rest.starts_with("$'") || self.rest.starts_with("$\"")
    }

    /// Adds `text` to `word`, as part of its last piece if that is text of the same kind.
    fn push_text(&mut self, word: &mut Word, text: &str, is_quoted: bool) -> Parsed<()> {
        if let Some(last) = word.last_mut()
            && last.is_quoted == is_quoted
            && let Piece::Text(last_text) = &mut last.piece
        {
            last_text.push_str(text);
            return Ok(());
        }
        word.push(Part {
            piece: Piece::Text(text.to_owned()),
            is_quoted,
        });
        self.budget.spend(WORD_COST)
    }

    /// Adds the escaped character or the quoted text that starts here to `word`.
    fn quoted(&mut self, word: &mut Word) -> Parsed<()> {
        match self.eat_any(&["\\\n", "\\", "'", "$'", "\"", "$\""]) {
            Some("\\") => {
                let escaped = self.take_char();
                self.push_text(word, escaped, true)
            }
            Some("'") => {
                let text = self.take_until(|c| c == '\'');
                self.push_text(word, text, true)?;
                self.expect("'")
            }
            Some("$'") => {
                let text = self.until_unescaped('\'')?;
                self.push_text(word, &unescape(text), true)
            }
            Some("\"" | "$\"") => {
                let parts = self.nested(|parser| parser.parts(Within::DoubleQuotes))?;
                // Empty quotes still make an argument.
                if parts.is_empty() {
                    self.push_text(word, "", true)?;
                }
                word.extend(parts);
                self.expect("\"")
            }
            // An escaped line end stands for nothing.
            _ => Ok(()),
        }
    }

    /// Reads a variable or a substitution, or else a `$` that stands for itself.
    fn dollar(&mut self) -> Parsed<Piece> {
        self.expect("$")?;
        if let Some(expression) = self.arithmetic()? {
            Ok(Piece::Arithmetic(expression))
        } else if self.rest.starts_with('(') {
            self.substitution().map(Piece::Output)
        } else if self.eat("{") {
            self.nested(Self::braced_variable)
        } else {
            let name = self.variable_name();
            Ok(if name.is_empty() {
                Piece::Text("$".to_owned())
            } else {
                plain_variable(name)
            })
        }
    }

    fn braced_variable(&mut self) -> Parsed<Piece> {
        // `${#a}` and `${!a}` give something other than the value of `a`.
        let is_derived = !self.rest.starts_with("#}") && self.eat_any(&["#", "!"]).is_some();
        let name = self.variable_name().to_owned();
        let index = if self.rest.starts_with('[') {
            let length = self.bracketed_length(0, b'[', b']')?;
            Some(self.take(length)[1..length - 1].to_owned())
        } else {
            None
        };
        let operator = match self.eat_any(&VARIABLE_OPERATORS) {
            Some(operator) if !is_derived => operator,
            None if !is_derived && self.rest.starts_with('}') => "",
            _ => OTHER_OPERATOR,
        };
        let operand = self.parts(Within::Braces)?;
        self.expect("}")?;
        Ok(Piece::Variable {
            name,
            index,
            operator,
            operand,
        })
    }

    /// Reads the brackets of `$(…)` or `<(…)`. Heredocs opened outside them start after them.
    fn substitution(&mut self) -> Parsed<Script> {
        self.expect("(")?;
        let outer_heredocs = mem::take(&mut self.open_heredocs);
        let was_in_substitution = mem::replace(&mut self.is_in_substitution, true);
        let script = self.script()?;
        self.open_heredocs = outer_heredocs;
        self.is_in_substitution = was_in_substitution;
        self.expect(")")?;
        Ok(script)
    }

    fn backticks(&mut self) -> Parsed<Script> {
        self.expect("`")?;
        // Within backticks, a backslash escapes only itself, a backtick and `$`.
        let pieces = self.until_unescaped('`')?.split(r"\\");
        let text = pieces
            .map(|piece| piece.replace("\\`", "`").replace("\\$", "$"))
            .collect::<Vec<_>>()
            .join("\\");
        self.budget.spend(text.len())?;
        let mut script = Vec::new();
        self.nested(|parser| Parser::new(&text, parser.budget).whole_text(&mut script))?;
        Ok(script)
    }
}

impl<'a> Parser<'a> {
    /// Reads at least one character that stands for itself, or an escape within quotes.
    fn plain_text(&mut self, within: Within) -> Parsed<&'a str> {
        if self.eat("\\\n") {
            return Ok("");
        }
        if let Some(escaped) = self.rest.strip_prefix('\\') {
            if escaped.starts_with(['$', '`', '\\']) || escaped.starts_with(|c| within.ends_at(c)) {
                self.take_char();
            }
            return Ok(self.take_char());
        }
        let is_special =
            |c| matches!(c, '\\' | '$' | '`') || (!within.is_quoted() && matches!(c, '\'' | '"'));
        let mut length = self
            .rest
            .find(|c| is_special(c) || within.ends_at(c))
            .unwrap_or(self.rest.len());
        let (text, after) = self.rest.split_at(length);
        // The brackets of an extended glob, such as `!(a|b)`, are part of the word.
        let opens_pattern_list =
            text.ends_with(['?', '*', '+', '@', '!']) && after.starts_with('(');
        if within == Within::Nothing && opens_pattern_list {
            length += self.bracketed_length(length, b'(', b')')?;
        }
        Ok(self.take(length))
    }

    fn variable_name(&mut self) -> &'a str {
        let is_special = self
            .rest
            .starts_with(|c: char| c.is_ascii_digit() || "@*#?$!-".contains(c));
        if is_special {
            return self.take_char();
        }
        self.take(name_length(self.rest))
    }

    /// Takes the text up to the next `end` that has no backslash before it, and passes that `end`.
    fn until_unescaped(&mut self, end: char) -> Parsed<&'a str> {
        let mut is_escaped = false;
        let length = self.rest.find(|c| {
            let is_end = c == end && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        });
        let text = self.take(length.ok_or(Fault::Syntax)?);
        self.take_char();
        Ok(text)
    }
}

fn plain_variable(name: &str) -> Piece {
    Piece::Variable {
        name: name.to_owned(),
        index: None,
        operator: "",
        operand: Vec::new(),
    }
}
