//! Contracts, checked and ready to judge with. Nothing past this module sees raw configuration.

mod anchors;
mod check;
mod check_trigger;
pub(crate) mod command;
pub(crate) mod expression;
pub(crate) mod path;
mod profiles;
#[cfg(test)]
mod tests;
pub mod written;

use std::{fmt, path::Path};

use diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

pub(crate) use self::{
    anchors::FILE as ANCHORS_FILE,
    check::{Installation, Sources},
};
use self::{command::CommandPattern, expression::Expression, path::PathPattern};
use crate::{
    effects::{Access, Use},
    surroundings::{BlankMachine, Surroundings},
};

#[derive(Debug, Serialize, Deserialize)]
pub struct Policy {
    pub contracts: Vec<Contract>,
    pub profiles: Vec<String>,
    pub max_overrides: u64,
    /// The wiki's folder, from the project's root.
    pub(crate) wiki: String,
    /// What an internal error or a line that cannot be analysed leads to.
    pub on_error: Mode,
    /// What the files say without effect.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Contract {
    pub id: String,
    pub mode: Mode,
    pub description: String,
    pub instead: Option<String>,
    pub anchor_refs: Vec<String>,
    /// The profile or file that it comes from.
    pub origin: String,
    pub(crate) triggers: Vec<Trigger>,
    pub(crate) unless: Option<Unless>,
    pub(crate) max_overrides: Option<u64>,
    #[serde(skip)]
    pub examples: Vec<Example>,
}

#[derive(Debug)]
pub struct Example {
    pub(crate) text: String,
    pub(crate) should_match: bool,
    pub(crate) line: u32,
}

/// From the mildest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Mode {
    Warn,
    Ask,
    Block,
}

impl fmt::Display for Mode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&format!("{self:?}").to_uppercase())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Trigger {
    /// With a `count`, that many matching calls pass first.
    Call {
        rule: CallRule,
        count: Option<u64>,
    },
    Message(MessageRule),
    State {
        total: Total,
        count: u64,
    },
    Stop {
        only_after_edit: bool,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum CallRule {
    Tool(Vec<String>),
    Command(Vec<CommandPattern>),
    Path(PathRule),
    Content {
        expression: Expression,
        files: PathRule,
    },
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct PathRule {
    /// None means every path.
    pub(crate) patterns: Vec<PathPattern>,
    pub(crate) except: Vec<PathPattern>,
    pub(crate) access: Option<Use>,
    pub(crate) only_recursive: bool,
    pub(crate) only_outside: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct MessageRule {
    pub(crate) of_user: bool,
    pub(crate) of_agent: bool,
    /// None means every message.
    pub(crate) pattern: Option<Expression>,
    pub(crate) required: Option<Expression>,
    pub(crate) requires_source: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Total {
    ToolCalls,
    Edits,
    FilesTouched,
    Blocks,
    Overrides,
}

impl Total {
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("toolCalls", Self::ToolCalls),
        ("edits", Self::Edits),
        ("filesTouched", Self::FilesTouched),
        ("blocks", Self::Blocks),
        ("overrides", Self::Overrides),
    ];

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

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Unless {
    /// Any one of them will do.
    pub(crate) ran: Vec<CommandPattern>,
    pub(crate) since: Since,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Since {
    Edit,
    Prompt,
    Session,
}

impl Policy {
    pub(crate) fn contract(&self, id: &str) -> Option<&Contract> {
        self.contracts.iter().find(|contract| contract.id == id)
    }

    /// Whether a `path` trigger would stop this use of `path`, which is absolute and taken as it is spelled.
    pub fn forbids(&self, kind: Use, path: &Path, root: &Path, home: &Path) -> bool {
        let around = &Surroundings {
            root,
            home,
            machine: &BlankMachine,
        };
        let access = Access::at(kind, path.to_owned(), path.to_owned());
        let stopping = self
            .contracts
            .iter()
            .filter(|contract| contract.mode > Mode::Warn);
        stopping.flat_map(|contract| &contract.triggers).any(|trigger| {
            matches!(trigger, Trigger::Call { rule: CallRule::Path(rule), count: None } if rule.matches(&access, around))
        })
    }
}
