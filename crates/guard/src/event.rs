//! What happens in an agent's session, in no host's words.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{effects::Use, patch};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// A tool is about to run.
    Call(Call),
    /// A tool has run. Not every host tells whether it succeeded.
    Result {
        call: Call,
        succeeded: Option<bool>,
    },
    Prompt {
        text: String,
        is_from_agent: bool,
    },
    /// The agent is about to end its turn.
    Stop {
        answer: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The host's own name for it.
    pub tool: String,
    /// The same in a call and its result.
    pub id: String,
    /// The call that has already been judged, of which this one is a part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part_of: Option<String>,
    pub folder: PathBuf,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Action {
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
    /// Any other tool, with the paths among its arguments.
    Other {
        kind: Use,
        paths: Vec<String>,
        text: Option<String>,
    },
}

impl Call {
    pub(crate) fn shell(line: &str, folder: PathBuf) -> Self {
        let action = Action::Shell {
            line: line.to_owned(),
            in_background: false,
        };
        Self {
            tool: "shell".to_owned(),
            id: String::new(),
            part_of: None,
            folder,
            action,
        }
    }

    /// The host's name for the tool, and the portable ones.
    pub(crate) fn names(&self) -> Vec<&str> {
        let portable: &[&str] = match &self.action {
            Action::Shell { .. } => &["shell"],
            Action::Read { .. } => &["read"],
            Action::Write { .. } => &["write"],
            Action::Patch { text } if !patch::changes_a_file(text) => &["write"],
            Action::Patch { text } if patch::adds_a_file(text) => &["write", "edit"],
            Action::Edit { .. } | Action::Patch { .. } => &["edit"],
            Action::Other { .. } => &[],
        };
        [&[self.tool.as_str()], portable].concat()
    }

    /// The line or the files, in a few words.
    pub fn summary(&self) -> String {
        crate::excerpt(&match &self.action {
            Action::Shell { line, .. } => line.clone(),
            Action::Read { path } | Action::Write { path, .. } | Action::Edit { path, .. } => {
                path.clone()
            }
            Action::Patch { text } => patch::changes(text)
                .into_iter()
                .map(|change| change.path + " ")
                .collect(),
            Action::Other { paths, .. } => paths.join(" "),
        })
    }
}
