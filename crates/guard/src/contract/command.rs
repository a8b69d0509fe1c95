//! The pattern of a `command` trigger, such as `git push --force`.

use serde::{Deserialize, Serialize};

use crate::{
    arguments::Arguments,
    effects::Command,
    text::{last_part, split_at_equals},
    wildcard,
};

/// In a pattern, up to this many letters after one dash may be separate flags, as in `-rf`. More
/// are a word, as in `-delete`.
const MAX_CLUSTER: usize = 4;
/// These mean something to a shell, so they never are part of a command's plain words.
const SHELL_SIGNS: &str = "|&;<>\"'`$";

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
        if !wildcard::fits(&self.program, &command.program)
            || self.only_asks_for_information(arguments)
            || !self.has_subcommands(arguments)
        {
            return false;
        }
        let has_any_flag = |flags: &[String]| flags.iter().any(|flag| has_flag(arguments, flag));
        self.anywhere.iter().all(|word| has_word(arguments, word))
            && (self.any_flag.is_empty() || has_any_flag(&self.any_flag))
            && !has_any_flag(&self.except_flags)
            && (self.any_argument.is_empty()
                || self
                    .any_argument
                    .iter()
                    .any(|pattern| has_argument(arguments, pattern)))
    }

    /// With further operands, `--version` may choose a version, as in `cargo install --version 1`.
    fn only_asks_for_information(&self, arguments: &Arguments) -> bool {
        arguments.has("--help")
            || (arguments.has("--version") && arguments.operands.len() <= self.subcommands.len())
    }

    fn has_subcommands(&self, arguments: &Arguments) -> bool {
        let mut wanted = &self.subcommands[..];
        for operand in &arguments.operands {
            let Some((next, later)) = wanted.split_first() else {
                break;
            };
            // Neither a flag's value nor a toolchain, such as `+nightly`, is a subcommand.
            let can_be_skipped = operand.may_be_value || operand.text.starts_with('+');
            if wildcard::fits(next, &operand.text) {
                wanted = later;
            } else if !can_be_skipped {
                return false;
            }
        }
        wanted.is_empty()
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
