//! What happens in an agent's session, in a form that is the same for every host.
//!
//! The log is written from these types, so a change to their JSON needs a new version of the log.

use std::path::PathBuf;

use serde::Serialize;

use serde_json::Value;

use crate::{effects::Use, patch, search::Search, text::excerpt};

/// Something that a host tells the guard about.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// A tool is about to run.
    Call(Call),
    /// A tool has run.
    Result {
        /// The call that this is the result of.
        call: Call,
        /// This is `None` if the host does not tell.
        succeeded: Option<bool>,
    },
    /// A prompt is about to reach the model.
    Prompt {
        /// The prompt's text.
        text: String,
        /// An agent or the host wrote it, and not the user.
        is_from_agent: bool,
    },
    /// The agent is about to end its turn.
    Stop {
        /// The agent's last message.
        answer: String,
    },
}

/// One use of a tool.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Call {
    /// The host's own name for the tool.
    pub tool: String,
    /// The id that a call and its result have in common.
    pub id: String,
    /// The id of a call that has already been judged, if this one is a part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part_of: Option<String>,
    /// The folder that relative paths start from.
    pub folder: PathBuf,
    /// What the tool is asked to do.
    pub action: Action,
    /// What contracts may need to know beyond that.
    #[serde(skip)]
    pub(crate) details: Box<Details>,
}

/// The parts of a call that the log leaves out. It has what verdicts have observed of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Details {
    /// The tool's arguments as the host gave them.
    pub(crate) input: Value,
    /// The text that an edit takes out.
    pub(crate) replaced: Option<String>,
    /// The tool puts a whole file in the place of whatever is at its paths.
    pub(crate) replaces_files: bool,
    /// What a search tool looks through, if it prints lines. Its folders may be relative.
    pub(crate) search: Option<Search>,
    /// The texts that the tool sends to a database.
    pub(crate) queries: Vec<String>,
}

/// What a tool is asked to do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Action {
    /// Run a shell line.
    Shell {
        /// The line, which may be a whole script.
        line: String,
        /// The tool does not wait for its end.
        in_background: bool,
    },
    /// Read a file.
    Read {
        /// The file, as the agent named it.
        path: String,
    },
    /// Write a whole file.
    Write {
        /// The file, as the agent named it.
        path: String,
        /// Its new content.
        text: String,
    },
    /// Change parts of a file.
    Edit {
        /// The file, as the agent named it.
        path: String,
        /// The text that the edits put in.
        text: String,
    },
    /// Apply a patch.
    Patch {
        /// The patch.
        text: String,
    },
    /// Any other tool.
    Other {
        /// What the tool's name suggests that it does to files.
        kind: Use,
        /// The paths among its arguments.
        paths: Vec<String>,
        /// The text among its arguments, if it writes.
        text: Option<String>,
    },
}

impl Call {
    /// A call that runs `line`, under the portable name for the shell.
    pub(crate) fn shell(line: &str, folder: PathBuf) -> Self {
        Self {
            tool: "shell".to_owned(),
            id: String::new(),
            part_of: None,
            folder,
            details: Box::default(),
            action: Action::Shell {
                line: line.to_owned(),
                in_background: false,
            },
        }
    }

    /// The names that a `tool` trigger can match: the host's own, and the portable ones.
    pub(crate) fn names(&self) -> Vec<&str> {
        let portable: &[&str] = match &self.action {
            Action::Shell { .. } => &["shell"],
            Action::Read { .. } => &["read"],
            Action::Write { .. } => &["write"],
            Action::Patch { text } if !patch::changes_existing_file(text) => &["write"],
            Action::Patch { text } if patch::adds_file(text) => &["write", "edit"],
            Action::Edit { .. } | Action::Patch { .. } => &["edit"],
            Action::Other { .. } => &[],
        };
        let mut names = vec![self.tool.as_str()];
        names.extend(portable);
        names
    }

    /// The line or the files, in a few words.
    pub fn summary(&self) -> String {
        match &self.action {
            Action::Shell { line, .. } => excerpt(line),
            Action::Read { path } | Action::Write { path, .. } | Action::Edit { path, .. } => {
                excerpt(path)
            }
            Action::Patch { text } => {
                let changes = patch::file_changes(text);
                let paths: Vec<String> = changes.into_iter().map(|change| change.path).collect();
                excerpt(&paths.join(" "))
            }
            Action::Other { paths, .. } => excerpt(&paths.join(" ")),
        }
    }
}
