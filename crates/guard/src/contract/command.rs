//! The pattern of a `command` trigger, such as `git push --force`.

use serde::{Deserialize, Serialize};

use super::expression::Expression;
use crate::{
    arguments::{Arguments, Operand},
    effects::Command,
    text::{last_part, split_at_equals},
    wildcard,
};

/// In a pattern, up to this many letters after one dash may be separate flags, as in `-rf`. More
/// are a word, as in `-delete`.
const MAX_CLUSTER: usize = 4;
/// These mean something to a shell, so they never are part of a command's plain words.
const SHELL_SIGNS: &str = "|&;<>\"'`$";

/// The rule of a `command` trigger.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct CommandRule {
    /// The command must fit one of these.
    pub(super) patterns: Vec<CommandPattern>,
    /// An argument must match this.
    pub(super) match_args: Option<Expression>,
    /// No argument may match this.
    pub(super) except_args: Option<Expression>,
    /// The rule objects if no argument matches this.
    pub(crate) required_args: Option<Expression>,
    /// A variable that the line has set must match this, as `NAME=value`.
    pub(super) match_env: Option<Expression>,
    /// No such variable may match this.
    pub(super) except_env: Option<Expression>,
    /// The command counts only if work or commits would be lost by it.
    pub(crate) only_if_lost: bool,
    /// It counts only if what it prints reaches the agent.
    pub(super) only_if_printed: bool,
    /// If there are any, it must be given the value of a variable that fits one of these.
    pub(super) variables: Vec<String>,
}

/// A set of programs, in a form that is quick to decode and to search.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Programs {
    /// The plain names, each followed by a space.
    names: String,
    wildcards: Vec<String>,
}

impl Programs {
    pub(super) fn of(patterns: &[CommandPattern]) -> Self {
        let mut programs = Self::default();
        for name in patterns
            .iter()
            .flat_map(|pattern| choices_in(&pattern.program))
        {
            if wildcard::is_pattern(name) {
                programs.wildcards.push(name.to_owned());
            } else if !programs.contains(name) {
                programs.names.extend([name, " "]);
            }
        }
        programs
    }

    pub(crate) fn contains(&self, program: &str) -> bool {
        (self.names.contains(program) && self.names.split(' ').any(|name| name == program))
            || self
                .wildcards
                .iter()
                .any(|pattern| wildcard::fits(pattern, program))
    }
}

impl CommandRule {
    /// Whether the command's words match. What it would lose is left to the caller.
    pub(crate) fn matches(&self, command: &Command) -> bool {
        let Some(pattern) = self
            .patterns
            .iter()
            .find(|pattern| pattern.matches(command))
        else {
            return false;
        };
        let in_arguments =
            |expression: &Expression| pattern.has_matching_argument(command, expression);
        let in_environment = |expression: &Expression| {
            let mut variables = command.environment.iter();
            variables.any(|(name, values)| {
                values
                    .iter()
                    .any(|value| expression.is_match(&format!("{name}={value}")))
            })
        };
        let is_expanded = |pattern: &String| {
            command
                .expanded
                .iter()
                .any(|name| wildcard::fits(pattern, name))
        };
        !(self.only_if_printed && command.is_captured)
            && (self.variables.is_empty() || self.variables.iter().any(is_expanded))
            && self.match_args.as_ref().is_none_or(in_arguments)
            && !self.except_args.as_ref().is_some_and(in_arguments)
            && !self.required_args.as_ref().is_some_and(in_arguments)
            && self.match_env.as_ref().is_none_or(in_environment)
            && !self.except_env.as_ref().is_some_and(in_environment)
    }
}

/// A program with its first operands and its flags.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct CommandPattern {
    /// The pattern as it was written.
    pub(crate) text: String,
    program: String,
    /// The words before the pattern's first flag. They must be the first operands, in order.
    subcommands: Vec<String>,
    /// The words from that flag on. Each must be somewhere in the command.
    anywhere: Vec<String>,
    /// If there are any, the command must have one of these flags.
    pub(super) any_flag: Vec<String>,
    /// The command must have none of these flags.
    pub(super) except_flags: Vec<String>,
    /// If there are any, an operand or a flag's value must fit one of these.
    pub(super) any_argument: Vec<String>,
}

impl CommandPattern {
    /// Parses a pattern. The error says in a few words what is wrong with it.
    pub(super) fn new(text: &str) -> Result<Self, String> {
        let words: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
        let (program, rest) = match words.split_first() {
            Some((program, rest)) if !program.starts_with('-') => (program, rest),
            _ => return Err("it must start with a program".to_owned()),
        };
        if let Some(sign) = text.chars().find(|sign| SHELL_SIGNS.contains(*sign)) {
            return Err(format!(
                "it holds `{sign}`, but it is matched against the plain words of one command"
            ));
        }
        if program.contains('=') {
            return Err("variables are no part of a command; start it with the program".to_owned());
        }
        if text.starts_with('^') || text.contains("\\s") || text.contains(".*") {
            let cause =
                "it reads like a regular expression, but it is words with `*` as a wildcard";
            return Err(cause.to_owned());
        }
        for word in &words {
            wildcard::validate(word)?;
        }
        let first_flag = rest.iter().position(|word| word.starts_with('-'));
        let (subcommands, anywhere) = rest.split_at(first_flag.unwrap_or(rest.len()));
        Ok(Self {
            text: text.to_owned(),
            program: last_part(program).to_owned(),
            subcommands: subcommands.to_vec(),
            anywhere: anywhere.to_vec(),
            ..Self::default()
        })
    }

    /// The name under which a session records runs that fit this pattern. It has the excepted
    /// flags, since two contracts may have the same text with different exceptions.
    pub(crate) fn key(&self) -> String {
        let mut key = self.text.clone();
        for flag in &self.except_flags {
            key.extend([" !", flag]);
        }
        key
    }

    pub(crate) fn matches(&self, command: &Command) -> bool {
        let arguments = &command.arguments;
        if !fits_word(&self.program, &command.program)
            || self.only_asks_for_information(arguments)
            || !starts_with_words(&arguments.operands, &self.subcommands)
        {
            return false;
        }
        let has_any_flag = |flags: &[String]| flags.iter().any(|flag| has_flag(arguments, flag));
        let is_excepted = |flag: &String| match flag.as_str() {
            "--dry-run" => arguments.is_dry_run(),
            flag => has_flag(arguments, flag),
        };
        self.anywhere.iter().all(|word| has_word(arguments, word))
            && (self.any_flag.is_empty() || has_any_flag(&self.any_flag))
            && !self.except_flags.iter().any(is_excepted)
            && (self.any_argument.is_empty()
                || self
                    .any_argument
                    .iter()
                    .any(|pattern| has_argument(arguments, pattern)))
    }

    /// Whether `expression` matches a flag, a flag's value, both as `name=value`, or an operand
    /// that is not one of the pattern's subcommands.
    fn has_matching_argument(&self, command: &Command, expression: &Expression) -> bool {
        let mut subcommands = self.subcommands.iter().peekable();
        let mut operands = command.arguments.operands.iter().filter(|operand| {
            subcommands
                .next_if(|word| fits_word(word, &operand.text))
                .is_none()
        });
        operands.any(|operand| expression.is_match(&operand.text))
            || command.arguments.flags.iter().any(|flag| {
                expression.is_match(&flag.name)
                    || flag.value.as_ref().is_some_and(|value| {
                        expression.is_match(value)
                            || expression.is_match(&format!("{}={value}", flag.name))
                    })
            })
    }

    /// With further operands, `--version` may choose a version, as in `cargo install --version 1`.
    fn only_asks_for_information(&self, arguments: &Arguments) -> bool {
        arguments.has("--help")
            || (arguments.has("--version") && arguments.operands.len() <= self.subcommands.len())
    }
}

fn starts_with_words(operands: &[Operand], words: &[String]) -> bool {
    // Entry `n` says whether the operands so far can stand for the first `n` words.
    let mut reached = vec![false; words.len() + 1];
    reached[0] = true;
    for operand in operands {
        if reached[words.len()] || !reached.contains(&true) {
            break;
        }
        // Neither a flag's value nor a toolchain, such as `+nightly`, is a subcommand.
        let can_be_skipped = operand.may_be_value || operand.text.starts_with('+');
        for (index, word) in words.iter().enumerate().rev() {
            reached[index + 1] |= reached[index] && fits_word(word, &operand.text);
            reached[index] &= can_be_skipped;
        }
    }
    reached[words.len()]
}

/// Whether `text` fits a word of a pattern.
fn fits_word(word: &str, text: &str) -> bool {
    choices_in(word).any(|choice| wildcard::fits(choice, text))
}

/// A whole word in braces offers choices, as `{a,b}` does. Any other word is its only choice.
fn choices_in(word: &str) -> impl Iterator<Item = &str> {
    match word
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
    {
        Some(choices) if choices.contains(',') => choices.split(','),
        // A word holds no space, so this leaves it whole.
        _ => word.split(' '),
    }
}

fn has_word(arguments: &Arguments, pattern: &str) -> bool {
    if pattern.starts_with('-') {
        has_flag(arguments, pattern)
    } else {
        has_argument(arguments, pattern)
    }
}

/// Whether an operand, or the value of a flag, fits `pattern`.
fn has_argument(arguments: &Arguments, pattern: &str) -> bool {
    let operands = arguments.operands.iter().map(|operand| &operand.text);
    let values = arguments.flags.iter().flat_map(|flag| &flag.value);
    operands
        .chain(values)
        .any(|text| wildcard::fits(pattern, text))
}

/// `pattern` is a flag's name, `name=value`, or a cluster of one-letter flags.
fn has_flag(arguments: &Arguments, pattern: &str) -> bool {
    let (name, wanted_value) = split_at_equals(pattern);
    let mut named = arguments
        .flags
        .iter()
        .filter(|flag| wildcard::fits(name, &flag.name));
    let has_whole_flag = named.any(|flag| match (wanted_value, &flag.value) {
        (None, _) => true,
        (Some(wanted), Some(value)) => wildcard::fits(wanted, value),
        (Some(_), None) => false,
    });
    if has_whole_flag {
        return true;
    }
    let letters = &pattern[1..];
    let is_cluster = (2..=MAX_CLUSTER).contains(&letters.len())
        && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_cluster
        && letters
            .chars()
            .all(|letter| arguments.has(&format!("-{letter}")))
}
