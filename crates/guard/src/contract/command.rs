//! The pattern of a `command` trigger.

use serde::{Deserialize, Serialize};

use crate::{effects::Command, shell::Arguments, wildcard};

/// More letters than this after one dash are a word, as in `-delete`.
const MAX_CLUSTER: usize = 4;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct CommandPattern {
    pub(crate) text: String,
    program: String,
    /// The words before the pattern's first flag: the first operands, in order.
    leading: Vec<String>,
    /// The words from that flag on: each must be somewhere.
    anywhere: Vec<String>,
    pub(crate) any_flag: Vec<String>,
    pub(crate) no_flag: Vec<String>,
    pub(crate) any_argument: Vec<String>,
}

impl CommandPattern {
    pub(crate) fn new(text: &str) -> Result<Self, String> {
        let mut words = text.split_whitespace().map(str::to_owned);
        let program = words
            .next()
            .filter(|first| !first.starts_with('-'))
            .ok_or("it must start with a program")?;
        let mut leading: Vec<String> = words.collect();
        if let Some(sign) = text.chars().find(|sign| "|&;<>\"'`$".contains(*sign)) {
            return Err(format!(
                "it holds `{sign}`, but it is matched against the plain words of one command"
            ));
        }
        if program.contains('=') {
            return Err("variables are no part of a command; start it with the program".to_owned());
        }
        if text.starts_with('^') || text.contains("\\s") || text.contains(".*") {
            return Err(
                "it reads like a regular expression, but it is words with `*` as a wildcard"
                    .to_owned(),
            );
        }
        text.split_whitespace()
            .try_for_each(|word| wildcard::compile(word).map(drop).map_err(|error| error.msg))?;
        let anywhere = leading.split_off(
            leading
                .iter()
                .take_while(|word| !word.starts_with('-'))
                .count(),
        );
        let program = program.rsplit('/').next().unwrap_or_default().to_owned();
        Ok(Self {
            text: text.to_owned(),
            program,
            leading,
            anywhere,
            ..Self::default()
        })
    }

    /// Tells it from the same text with other exceptions.
    pub(crate) fn key(&self) -> String {
        self.no_flag
            .iter()
            .fold(self.text.clone(), |key, flag| format!("{key} !{flag}"))
    }

    pub(crate) fn matches(&self, command: &Command) -> bool {
        let arguments = &command.arguments;
        let has = |word: &String| {
            if word.starts_with('-') {
                has_flag(arguments, word)
            } else {
                has_argument(arguments, word)
            }
        };
        wildcard::fits(&self.program, &command.program)
            && !arguments.has("--help")
            && !(arguments.has("--version") && arguments.operands.len() <= self.leading.len())
            && self.leads(arguments)
            && self.anywhere.iter().all(has)
            && (self.any_flag.is_empty() || self.any_flag.iter().any(has))
            && (self.any_argument.is_empty()
                || self
                    .any_argument
                    .iter()
                    .any(|word| has_argument(arguments, word)))
            && !self.no_flag.iter().any(has)
    }

    fn leads(&self, arguments: &Arguments) -> bool {
        let mut operands = arguments.operands.iter();
        self.leading.iter().all(|word| {
            // `+nightly` chooses a toolchain, and is no subcommand.
            let mut candidates = operands
                .by_ref()
                .map(|operand| (wildcard::fits(word, &operand.text), operand));
            let next = candidates.find(|(fits, operand)| {
                *fits || !(operand.may_be_value || operand.text.starts_with('+'))
            });
            next.is_some_and(|(fits, _)| fits)
        })
    }
}

fn has_argument(arguments: &Arguments, pattern: &str) -> bool {
    let operands = arguments.operands.iter().map(|operand| &operand.text);
    operands
        .chain(arguments.flags.iter().flat_map(|flag| &flag.value))
        .any(|text| wildcard::fits(pattern, text))
}

fn has_flag(arguments: &Arguments, pattern: &str) -> bool {
    let (name, value) = pattern
        .split_once('=')
        .map_or((pattern, None), |(name, value)| (name, Some(value)));
    let has_whole = arguments.flags.iter().any(|flag| {
        wildcard::fits(name, &flag.name)
            && value.is_none_or(|value| {
                flag.value
                    .as_ref()
                    .is_some_and(|given| wildcard::fits(value, given))
            })
    });
    let letters = &pattern[1..];
    let is_cluster = (2..=MAX_CLUSTER).contains(&letters.len())
        && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    has_whole
        || (is_cluster
            && letters
                .chars()
                .all(|letter| arguments.has(&format!("-{letter}"))))
}
