//! Contracts, checked and ready to judge with. No other module sees raw configuration.
//!
//! `written` has the keys of a file, and `check` turns them into the types here.

mod anchors;
mod check;
mod check_trigger;
mod command;
mod expression;
mod mistakes;
mod path;
mod profiles;
mod protect_guard;
#[cfg(test)]
mod tests;
pub mod written;

use std::path::Path;

use diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

pub(crate) use self::{anchors::AnchorsText, command::CommandPattern, protect_guard::Installation};
use self::{expression::Expression, path::PathRule};
use crate::{
    effects::{Access, Use},
    surroundings::{BlankMachine, Surroundings},
    verdict::Mode,
};

/// All contracts of a project, with the settings that apply to them.
#[derive(Debug, Serialize, Deserialize)]
pub struct Policy {
    /// The project's own contracts, followed by the built-in ones.
    pub contracts: Vec<Contract>,
    /// The names of the built-in profiles that are in force.
    pub profiles: Vec<String>,
    /// How often the user may override in one session, apart from contracts with their own limit.
    pub max_overrides: u64,
    /// The wiki's folder, from the project's root.
    pub(crate) wiki: String,
    /// What an internal error, or a line that cannot be analysed, leads to.
    pub on_error: Mode,
    /// What the files say that has no effect, or is probably a mistake.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

/// One rule for the agent.
#[derive(Debug, Serialize, Deserialize)]
pub struct Contract {
    /// The name by which messages and overrides refer to it.
    pub id: String,
    /// What a match leads to.
    pub mode: Mode,
    /// The rule, as the agent is told it.
    pub description: String,
    /// What the agent should do instead.
    pub instead: Option<String>,
    /// Terms to name in the message, each with its page in the wiki if it has one.
    pub anchor_refs: Vec<String>,
    /// The profile or file that it comes from.
    pub origin: String,
    /// The contract matches if any one of these does.
    pub(crate) triggers: Vec<Trigger>,
    pub(crate) unless: Option<Unless>,
    /// Its own limit on overrides, which are then counted apart from the others.
    pub(crate) max_overrides: Option<u64>,
    #[serde(skip)]
    pub(crate) examples: Vec<Example>,
}

/// A text that a contract must match, or must let pass.
#[derive(Debug)]
pub(crate) struct Example {
    pub(crate) text: String,
    pub(crate) should_match: bool,
    /// Its line in the contract's file.
    pub(crate) line: u32,
}

/// A condition under which a contract objects.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Trigger {
    /// A tool call matches the rule. With a `count`, that many matching calls pass first.
    Call { rule: CallRule, count: Option<u64> },
    /// A prompt or an answer matches the rule.
    Message(MessageRule),
    /// A total of the session has reached `count`.
    State { total: Total, count: u64 },
    /// The agent ends its turn.
    Stop { only_after_edit: bool },
}

/// What a trigger looks for in a tool call.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum CallRule {
    /// The tool's name fits one of these patterns.
    Tool(Vec<String>),
    /// The call runs a command that fits one of these patterns.
    Command(Vec<CommandPattern>),
    /// The call touches such a path.
    Path(PathRule),
    /// The call writes such a text to such a file.
    Content {
        expression: Expression,
        files: PathRule,
    },
}

/// What a trigger looks for in a prompt or an answer.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct MessageRule {
    pub(crate) speaker: Speaker,
    /// The rule applies only to messages that match this. Without it, it applies to all.
    pub(crate) pattern: Option<Expression>,
    /// The rule objects to a message that does not match this.
    pub(crate) required: Option<Expression>,
    /// The rule objects to a message that cites nothing.
    pub(crate) requires_source: bool,
}

/// Whose messages a rule is about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Speaker {
    User,
    Agent,
    Both,
}

/// Something that is counted over a whole session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Total {
    /// The calls that were let through.
    ToolCalls,
    /// The calls that changed the project's files.
    Edits,
    /// The different files that were changed.
    FilesTouched,
    /// The calls and the ends of turns that were blocked.
    Blocks,
    /// The overrides that the user gave.
    Overrides,
}

impl Total {
    /// How contracts spell each total.
    const NAMES: [(&str, Self); 5] = [
        ("toolCalls", Self::ToolCalls),
        ("edits", Self::Edits),
        ("filesTouched", Self::FilesTouched),
        ("blocks", Self::Blocks),
        ("overrides", Self::Overrides),
    ];

    /// The total of this name. `tool_calls` and `tool calls` also mean `toolCalls`.
    fn named(name: &str) -> Option<Self> {
        let letters = name.replace([' ', '_', '-'], "");
        let mut names = Self::NAMES.into_iter();
        let (_, total) = names.find(|(known, _)| known.eq_ignore_ascii_case(&letters))?;
        Some(total)
    }

    /// Its name within a sentence.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::ToolCalls => "tool calls",
            Self::Edits => "edits",
            Self::FilesTouched => "files touched",
            Self::Blocks => "blocks",
            Self::Overrides => "overrides",
        }
    }
}

/// Commands whose success lifts a contract.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Unless {
    /// Any one of these will do.
    pub(crate) ran: Vec<CommandPattern>,
    pub(crate) since: Since,
}

/// How recent that success must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Since {
    /// It came after the last edit.
    Edit,
    /// It came after the user's last prompt.
    Prompt,
    /// It came at any time in the session.
    Session,
}

impl Policy {
    pub(crate) fn contract(&self, id: &str) -> Option<&Contract> {
        self.contracts.iter().find(|contract| contract.id == id)
    }

    /// Whether a `path` trigger would stop this use of `path`. The path is absolute, and is taken
    /// as it is spelled, without a look at the disk.
    pub fn forbids(&self, kind: Use, path: &Path, root: &Path, home: &Path) -> bool {
        let around = Surroundings {
            root,
            home,
            machine: &BlankMachine,
        };
        let access = Access::resolved(kind, path.to_owned(), path.to_owned());
        self.contracts
            .iter()
            .filter(|contract| contract.mode > Mode::Warn)
            .flat_map(|contract| &contract.triggers)
            .any(|trigger| match trigger {
                Trigger::Call {
                    rule: CallRule::Path(rule),
                    count: None,
                } => rule.matches(&access, &around),
                _ => false,
            })
    }
}
