//! Expands words into the arguments that a program gets: variables, substitutions, braces and `~`.
//!
//! Wildcards stay as they are. `paths` matches them once it is clear that a word names files.

use std::rc::Rc;

use super::{
    budget::WORD_COST,
    syntax::{Part, Piece, Script, Word},
    walker::{Output, POSITIONAL, Walked, Walker},
};
use crate::{text::unknown_text, wildcard};

/// The file that the last `<(…)` prints to.
const PROCESS_FILE: &str = "/dev/fd/63";
/// Stands for any number, since no verdict depends on which one it is.
pub(super) const SOME_NUMBER: &str = "0";
/// `${a%b}` tries every place to cut at, which is too slow for more bytes than this.
const MAX_TRIM_BYTES: usize = 256;

impl Walker<'_> {
    /// The arguments that `words` give. One word can give none, or several.
    pub(super) fn expand_words(&mut self, words: &[Word]) -> Walked<Vec<String>> {
        let mut arguments = Vec::new();
        for word in words {
            let has_braces = word
                .iter()
                .filter_map(unquoted_text)
                .any(|text| text.contains('{'));
            for field in self.split_into_fields(word)? {
                let choices = if has_braces {
                    wildcard::expand_braces(field, |length| self.budget.spend(length + WORD_COST))?
                } else {
                    vec![field]
                };
                for choice in choices {
                    arguments.push(self.expand_tilde(word, choice));
                }
            }
        }
        Ok(arguments)
    }

    /// A word as one text, as in an assignment or a redirection.
    pub(super) fn expand_to_text(&mut self, word: &Word) -> Walked<String> {
        let mut text = String::new();
        for part in word {
            text += &self.values_of(&part.piece)?.join(" ");
        }
        Ok(self.expand_tilde(word, text))
    }

    /// A variable that the line has set, or else one that the hook has from its host.
    pub(super) fn variable(&self, name: &str) -> Option<Rc<[String]>> {
        if let Some(values) = self.state.variables.get(name) {
            return Some(values.clone());
        }
        let value = match name {
            "*" => return self.variable(POSITIONAL),
            "PWD" => self.state.folder.display().to_string(),
            "HOME" => self.around.home.display().to_string(),
            "TMPDIR" => self.around.temporary_folder().display().to_string(),
            "$" | "!" | "?" | "#" | "RANDOM" | "UID" | "PPID" => SOME_NUMBER.to_owned(),
            // The hook's own values of these say nothing of the agent's shell.
            "" | "_" | "OLDPWD" => return None,
            _ => match name.parse::<usize>() {
                Ok(position) => self
                    .variable(POSITIONAL)?
                    .get(position.checked_sub(1)?)?
                    .clone(),
                Err(_) => {
                    let value = self.around.machine.variable(name)?;
                    if name != "PATH" {
                        self.uses_host_variable.set(true);
                    }
                    value
                }
            },
        };
        Some(Rc::new([value]))
    }

    /// The variables that the line has not set, and whose whole values are among `words`.
    pub(super) fn outer_variables_in(&self, words: &[Word]) -> Vec<String> {
        let mut names = Vec::new();
        for part in words.iter().flatten() {
            if let Piece::Variable { name, operator, .. } = &part.piece
                && matches!(*operator, "" | "-" | ":-" | "?" | ":?")
                && !self.state.variables.contains_key(name)
            {
                names.push(name.clone());
            }
        }
        names
    }

    /// A word is split between the items of a list, and at the blanks in an unquoted value.
    fn split_into_fields(&mut self, word: &Word) -> Walked<Vec<String>> {
        let mut fields = Vec::new();
        let mut current: Option<String> = None;
        for part in word {
            let stays_whole = part.is_quoted || matches!(part.piece, Piece::Text(_));
            for (index, value) in self.values_of(&part.piece)?.into_iter().enumerate() {
                if index > 0 {
                    fields.extend(current.take());
                }
                if stays_whole {
                    current.get_or_insert_default().push_str(&value);
                    continue;
                }
                for (index, text) in value.split([' ', '\t', '\n']).enumerate() {
                    if index > 0 {
                        fields.extend(current.take());
                    }
                    if !text.is_empty() {
                        self.budget.spend(WORD_COST)?;
                        current.get_or_insert_default().push_str(text);
                    }
                }
            }
        }
        fields.extend(current);
        Ok(fields)
    }

    fn values_of(&mut self, piece: &Piece) -> Walked<Vec<String>> {
        let values = match piece {
            Piece::Text(text) => vec![text.clone()],
            Piece::Arithmetic(expression) => {
                // The expression may hold substitutions, which run.
                self.nested(|walker| walker.expand_to_text(expression))?;
                vec![SOME_NUMBER.to_owned()]
            }
            Piece::Output(script) => {
                let output = self.walk_substitution(script)?;
                vec![output.trim_end_matches('\n').to_owned()]
            }
            Piece::Process(script) => {
                let output = self.walk_substitution(script)?;
                self.written_files
                    .insert(PROCESS_FILE.into(), output.into());
                vec![PROCESS_FILE.to_owned()]
            }
            Piece::Variable {
                name,
                index,
                operator,
                operand,
            } => {
                let operand = self.nested(|walker| walker.expand_to_text(operand))?;
                let values = self
                    .variable(name)
                    .map(|values| select(&values, index.as_deref()));
                apply_operator(operator, values, operand)
            }
        };
        self.budget.spend_on_words(&values)?;
        Ok(values)
    }

    fn walk_substitution(&mut self, script: &Script) -> Output {
        self.detached(|walker| walker.walk_script(script, &unknown_text()))
    }

    /// Spells out a `~` at the start of `text`, if `word` has it outside quotes and variables.
    fn expand_tilde(&self, word: &Word, text: String) -> String {
        if !text.starts_with('~') || word.first().and_then(unquoted_text).is_none() {
            return text;
        }
        let first_slash = text.find('/').unwrap_or(text.len());
        let folder = match &text[1..first_slash] {
            "" => self.variable("HOME").unwrap_or_default().concat(),
            "+" => self.state.folder.display().to_string(),
            // Another user's home folder is taken to lie beside this user's.
            user if user.starts_with(char::is_alphabetic) => {
                self.around.home.with_file_name(user).display().to_string()
            }
            _ => return text,
        };
        folder + &text[first_slash..]
    }
}

fn unquoted_text(part: &Part) -> Option<&str> {
    match &part.piece {
        Piece::Text(text) if !part.is_quoted => Some(text),
        _ => None,
    }
}

/// The values that `${name[index]}` stands for. An index that is no plain number may mean any.
fn select(values: &[String], index: Option<&str>) -> Vec<String> {
    match index.map(str::parse::<usize>) {
        Some(Ok(index)) => match values.get(index) {
            Some(value) => vec![value.clone()],
            None => Vec::new(),
        },
        _ => values.to_vec(),
    }
}

/// The result of `${name<operator>operand}`. `values` is `None` for a variable that is not known,
/// which counts as unset where there is a default.
fn apply_operator(operator: &str, values: Option<Vec<String>>, operand: String) -> Vec<String> {
    let is_set = match &values {
        // With a colon, an empty variable counts as unset.
        Some(values) if operator.starts_with(':') => values.iter().any(|value| !value.is_empty()),
        Some(_) => true,
        None => false,
    };
    match (operator.trim_start_matches(':'), values) {
        ("-" | "=", _) if !is_set => vec![operand],
        ("+", _) => vec![operand],
        ("" | "-" | "=" | "?", Some(values)) => values,
        ("%" | "%%" | "#" | "##", Some(values)) => values
            .iter()
            .map(|value| trim(operator, value, &operand))
            .collect(),
        _ => vec![unknown_text()],
    }
}

/// `#` removes the shortest start that fits `pattern`, and `%` the shortest end. Doubled, they
/// remove the longest.
fn trim(operator: &str, value: &str, pattern: &str) -> String {
    if value.len() + pattern.len() > MAX_TRIM_BYTES {
        return unknown_text();
    }
    let mut cuts: Vec<(&str, &str)> = (0..=value.len())
        .filter_map(|at| value.split_at_checked(at))
        .collect();
    if matches!(operator, "##" | "%") {
        cuts.reverse();
    }
    for (start, end) in cuts {
        let (removed, kept) = if operator.starts_with('#') {
            (start, end)
        } else {
            (end, start)
        };
        if wildcard::fits(pattern, removed) {
            return kept.to_owned();
        }
    }
    value.to_owned()
}
