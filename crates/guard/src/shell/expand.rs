//! From words to the arguments that a program gets.

use std::rc::Rc;

use super::{
    budget::TOKEN,
    syntax::{Part, Piece, Word},
    walk::{Walked, Walker},
};
use crate::{effects::UNKNOWN, wildcard};

/// The file that the last `<(…)` prints to.
const PROCESS_FILE: &str = "/dev/fd/63";

impl Walker<'_> {
    pub(super) fn fields(&mut self, words: &[Word]) -> Walked<Vec<String>> {
        let mut fields = Vec::new();
        for word in words {
            let bare_texts = || word.iter().map(bare_text);
            let (has_braces, starts_bare) = (
                bare_texts().flatten().any(|text| text.contains('{')),
                bare_texts().next().flatten().is_some(),
            );
            for field in self.split(word)? {
                let choices = if has_braces {
                    wildcard::expand_braces(field, |length| self.budget.spend(length + TOKEN))?
                } else {
                    vec![field]
                };
                fields.extend(choices.into_iter().map(|field| {
                    if starts_bare {
                        self.untilde(field)
                    } else {
                        field
                    }
                }));
            }
        }
        Ok(fields)
    }

    /// A word as one text, as in an assignment or a redirection.
    pub(super) fn joined(&mut self, word: &Word) -> Walked<String> {
        let mut text = String::new();
        for part in word {
            text += &self.values(&part.piece)?.join(" ");
        }
        Ok(if word.first().and_then(bare_text).is_some() {
            self.untilde(text)
        } else {
            text
        })
    }

    /// A variable that the line has set, or else that the host has.
    pub(super) fn variable(&self, name: &str) -> Option<Rc<[String]>> {
        if let Some(values) = self.scope.variables.get(name) {
            return Some(values.clone());
        }
        let value = match name {
            "*" => return self.variable("@"),
            "PWD" => self.scope.folder.display().to_string(),
            "HOME" => self.around.home.display().to_string(),
            "TMPDIR" => self.around.temporary_folder().display().to_string(),
            "$" | "!" | "?" | "#" | "RANDOM" | "UID" | "PPID" => "0".to_owned(),
            // The hook's own values of these say nothing of the agent's shell.
            "" | "_" | "OLDPWD" => return None,
            _ => match name.parse::<usize>() {
                Ok(position) => self.variable("@")?.get(position.checked_sub(1)?)?.clone(),
                Err(_) => self.around.machine.variable(name)?,
            },
        };
        Some(Rc::new([value]))
    }

    fn split(&mut self, word: &Word) -> Walked<Vec<String>> {
        let (mut fields, mut open) = (Vec::new(), None::<String>);
        for part in word {
            for (index, value) in self.values(&part.piece)?.into_iter().enumerate() {
                if index > 0 {
                    fields.extend(open.take());
                }
                if part.is_quoted || matches!(part.piece, Piece::Text(_)) {
                    open.get_or_insert_default().push_str(&value);
                    continue;
                }
                for (index, piece) in value.split([' ', '\t', '\n']).enumerate() {
                    if index > 0 {
                        fields.extend(open.take());
                    }
                    if !piece.is_empty() {
                        self.budget.spend(TOKEN)?;
                        open.get_or_insert_default().push_str(piece);
                    }
                }
            }
        }
        fields.extend(open);
        Ok(fields)
    }

    fn values(&mut self, piece: &Piece) -> Walked<Vec<String>> {
        let values = match piece {
            Piece::Text(text) => vec![text.clone()],
            Piece::Arithmetic(expression) => self
                .nested(|walker| walker.joined(expression))
                .map(|_| vec!["0".into()])?,
            Piece::Output(script) | Piece::Process(script) => {
                let input = UNKNOWN.to_string();
                let output = self
                    .unproven(|walker| walker.subshell(|walker| walker.script(script, &input)))?;
                if matches!(piece, Piece::Process(_)) {
                    self.written.insert(PROCESS_FILE.into(), output.into());
                    vec![PROCESS_FILE.to_owned()]
                } else {
                    vec![output.trim_end_matches('\n').to_owned()]
                }
            }
            Piece::Variable {
                name,
                index,
                operator,
                operand,
            } => {
                let operand = self.nested(|walker| walker.joined(operand))?;
                let values = self.variable(name).map(|values| {
                    match index.as_deref().map(str::parse::<usize>) {
                        Some(Ok(index)) => values.get(index).cloned().into_iter().collect(),
                        _ => values.to_vec(),
                    }
                });
                apply(operator, values, operand)
            }
        };
        self.budget
            .spend(values.iter().map(|value| value.len() + TOKEN).sum())
            .map(|()| values)
    }

    fn untilde(&self, text: String) -> String {
        let Some(rest) = text.strip_prefix('~') else {
            return text;
        };
        let (user, rest) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let folder = match user {
            "" => self.variable("HOME").unwrap_or_default().concat(),
            "+" => self.scope.folder.display().to_string(),
            _ if user.starts_with(char::is_alphabetic) => {
                self.around.home.with_file_name(user).display().to_string()
            }
            _ => return text,
        };
        folder + rest
    }
}

fn bare_text(part: &Part) -> Option<&str> {
    match &part.piece {
        Piece::Text(text) if !part.is_quoted => Some(text),
        _ => None,
    }
}

/// `${name<operator>operand}`. A variable that is not known counts as unset where there is a default.
fn apply(operator: &str, values: Option<Vec<String>>, operand: String) -> Vec<String> {
    let is_set = values
        .as_ref()
        .is_some_and(|values| !operator.starts_with(':') || !values.concat().is_empty());
    match (operator.trim_start_matches(':'), values) {
        ("-" | "=", _) if !is_set => vec![operand],
        ("+", _) => vec![operand],
        ("" | "-" | "=" | "?", Some(values)) => values,
        ("%" | "%%" | "#" | "##", Some(values)) => values
            .iter()
            .map(|value| trim(operator, value, &operand))
            .collect(),
        _ => vec![UNKNOWN.to_string()],
    }
}

fn trim(operator: &str, value: &str, pattern: &str) -> String {
    // Each cut is tried in turn, which is too slow for long texts.
    if value.len() + pattern.len() > TOKEN {
        return UNKNOWN.to_string();
    }
    let cuts = (0..=value.len()).filter_map(|at| value.split_at_checked(at));
    let mut kept = cuts.filter_map(|(start, end)| {
        let (cut, kept) = if operator.starts_with('#') {
            (start, end)
        } else {
            (end, start)
        };
        wildcard::fits(pattern, cut).then_some(kept)
    });
    if matches!(operator, "#" | "%%") {
        kept.next()
    } else {
        kept.next_back()
    }
    .unwrap_or(value)
    .to_owned()
}

/// Replaces backslash escapes, as `$'…'` and `printf` do.
pub(super) fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, escape)) = rest.split_once('\\') {
        let coded = |from: usize, to: usize, radix| {
            let code = u8::from_str_radix(escape.get(from..to)?, radix).ok()?;
            Some((char::from(code), to))
        };
        let (letter, length) = match escape.chars().next() {
            Some('n') => Some(('\n', 1)),
            Some('t') => Some(('\t', 1)),
            Some('x') => coded(1, 3, 16),
            // Lists that are separated by NUL bytes are read as lines.
            Some('0'..='3') => coded(0, 3, 8).or(Some(('\n', 1))),
            Some(sign @ ('\\' | '\'' | '"')) => Some((sign, 1)),
            _ => None,
        }
        .unwrap_or(('\\', 0));
        plain.push_str(before);
        plain.push(letter);
        rest = &escape[length..];
    }
    plain + rest
}
