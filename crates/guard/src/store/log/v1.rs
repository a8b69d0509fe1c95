//! Version 1 of a line in the log.
//!
//! These types are frozen, because they say what the lines in existing logs mean. When a live type
//! changes, change only the conversions at the end of this file.

use std::path::PathBuf;

use serde::{
    Deserialize,
    de::{Error, IgnoredAny},
};

use super::Entry;
use crate::{
    effects::Use,
    event::{Action, Call, Event},
    verdict::{Decision, Finding, Mode},
};

/// The fields that every line has. Those of its [`EventV1`] stand beside them.
#[derive(Deserialize)]
struct EntryV1 {
    version: u32,
    at: String,
    host: String,
    session: String,
    /// This is missing if the host's input could not be read.
    event: Option<IgnoredAny>,
    #[serde(default)]
    partial: bool,
    verdict: DecisionV1,
    matches: Vec<FindingV1>,
    r#override: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum EventV1 {
    Call(CallV1),
    Result {
        call: CallV1,
        succeeded: Option<bool>,
    },
    Prompt {
        text: String,
        is_from_agent: bool,
    },
    Stop {
        answer: String,
    },
}

#[derive(Deserialize)]
struct CallV1 {
    tool: String,
    id: String,
    part_of: Option<String>,
    folder: PathBuf,
    action: ActionV1,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum ActionV1 {
    Shell {
        line: String,
        in_background: bool,
    },
    Read {
        path: String,
    },
    Write {
        path: String,
        text: String,
    },
    Edit {
        path: String,
        text: String,
    },
    Patch {
        text: String,
    },
    Other {
        kind: UseV1,
        paths: Vec<String>,
        text: Option<String>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum UseV1 {
    Read,
    Write,
    Delete,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum DecisionV1 {
    Allow,
    Warn,
    Ask,
    Block,
}

#[derive(Deserialize)]
struct FindingV1 {
    contract: String,
    mode: ModeV1,
    matched: String,
    #[serde(default)]
    overridden: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum ModeV1 {
    Warn,
    Ask,
    Block,
}

pub(super) fn decode(line: &[u8]) -> serde_json::Result<Entry> {
    let entry: EntryV1 = serde_json::from_slice(line)?;
    // The event is decoded on its own, because a flattened `Option` turns any error into `None`.
    let event = match entry.event {
        Some(_) => Some(serde_json::from_slice::<EventV1>(line)?.into()),
        None => None,
    };
    Ok(Entry {
        version: entry.version,
        at: entry.at,
        host: entry.host.parse().map_err(serde_json::Error::custom)?,
        session: entry.session,
        event,
        partial: entry.partial,
        verdict: entry.verdict.into(),
        matches: entry.matches.into_iter().map(Finding::from).collect(),
        granted: entry.r#override,
        observed: Default::default(),
    })
}

impl From<EventV1> for Event {
    fn from(event: EventV1) -> Self {
        match event {
            EventV1::Call(call) => Self::Call(call.into()),
            EventV1::Result { call, succeeded } => Self::Result {
                call: call.into(),
                succeeded,
            },
            EventV1::Prompt {
                text,
                is_from_agent,
            } => Self::Prompt {
                text,
                is_from_agent,
            },
            EventV1::Stop { answer } => Self::Stop { answer },
        }
    }
}

impl From<CallV1> for Call {
    fn from(call: CallV1) -> Self {
        Self {
            tool: call.tool,
            id: call.id,
            part_of: call.part_of,
            folder: call.folder,
            action: call.action.into(),
            details: Box::default(),
        }
    }
}

impl From<ActionV1> for Action {
    fn from(action: ActionV1) -> Self {
        match action {
            ActionV1::Shell {
                line,
                in_background,
            } => Self::Shell {
                line,
                in_background,
            },
            ActionV1::Read { path } => Self::Read { path },
            ActionV1::Write { path, text } => Self::Write { path, text },
            ActionV1::Edit { path, text } => Self::Edit { path, text },
            ActionV1::Patch { text } => Self::Patch { text },
            ActionV1::Other { kind, paths, text } => Self::Other {
                kind: kind.into(),
                paths,
                text,
            },
        }
    }
}

impl From<UseV1> for Use {
    fn from(kind: UseV1) -> Self {
        match kind {
            UseV1::Read => Self::Read,
            UseV1::Write => Self::Write,
            UseV1::Delete => Self::Delete,
        }
    }
}

impl From<DecisionV1> for Decision {
    fn from(decision: DecisionV1) -> Self {
        match decision {
            DecisionV1::Allow => Self::Allow,
            DecisionV1::Warn => Self::Warn,
            DecisionV1::Ask => Self::Ask,
            DecisionV1::Block => Self::Block,
        }
    }
}

impl From<FindingV1> for Finding {
    fn from(finding: FindingV1) -> Self {
        let mode = match finding.mode {
            ModeV1::Warn => Mode::Warn,
            ModeV1::Ask => Mode::Ask,
            ModeV1::Block => Mode::Block,
        };
        Self {
            contract: finding.contract,
            mode,
            matched: finding.matched,
            overridden: finding.overridden,
        }
    }
}
