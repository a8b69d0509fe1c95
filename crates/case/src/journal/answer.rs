//! What a model may answer. These types alone give each phase's schema, decoder and feedback.
//!
//! A doc comment on a type that derives `JsonSchema` becomes part of its schema, and can even
//! change the schema's shape. Further explanations are therefore plain comments.

#![expect(missing_docs, reason = "doc comments would change the schemas")]

use std::{fmt, sync::LazyLock};

use model::Schema;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The kind of request that the model gets, which decides what it may answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    /// The usual request for the next action.
    Step,
    /// The window is nearly full, so the model also writes down its working state.
    Checkpoint,
    /// The model is asked, once in a case, whether its diagnosis is already sound.
    Assessment,
}

// One answer of the model: what it has learnt, and what it wants to do next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    /// A finding, or at a checkpoint the working state.
    #[serde(default)]
    pub note: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 8))]
    pub hypotheses: Vec<Update>,
    pub next: Action,
}

/// A new hypothesis, or more about a known one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Update {
    #[schemars(length(min = 1, max = 24))]
    pub id: String,
    #[serde(default)]
    #[schemars(length(max = 600))]
    pub claim: String,
    #[serde(default)]
    #[schemars(length(max = 8))]
    pub support: Vec<Citation>,
    #[serde(default)]
    #[schemars(length(max = 8))]
    pub against: Vec<Citation>,
    #[serde(default)]
    pub status: Status,
}

// How a hypothesis stands. At most one is selected at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Open,
    Selected,
    RuledOut,
}

// A quote, with the id of the evidence that holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    pub evidence: String,
    #[schemars(length(max = 1000))]
    pub quote: String,
}

// What the model wants to do next. `state/window/instructions.md` explains each action to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    // These actions run a tool, whose result becomes evidence.
    Search {
        #[schemars(length(min = 1, max = 300))]
        query: String,
        #[serde(default)]
        #[schemars(length(max = 500))]
        path: String,
    },
    Read {
        #[schemars(length(max = 500))]
        path: String,
        #[serde(default)]
        #[schemars(range(max = 1_000_000_000))]
        line: u32,
    },
    Outline {
        #[schemars(length(max = 500))]
        path: String,
    },
    History {
        #[serde(default)]
        #[schemars(length(max = 500))]
        path: String,
    },
    Run {
        #[serde(default)]
        #[schemars(length(max = 20))]
        patch: Vec<Edit>,
    },
    // These actions run no tool.
    Recall {
        evidence: String,
        #[serde(default)]
        #[schemars(range(max = 1_000_000_000))]
        page: u32,
    },
    Continue {},
    Conclude(Conclusion),
    GiveUp {
        #[serde(default)]
        reason: String,
    },
}

// The cause of the bug, its place, the quotes that show it, and perhaps a fix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conclusion {
    #[schemars(length(min = 1))]
    pub cause: String,
    #[schemars(length(max = 500))]
    pub path: String,
    #[schemars(range(min = 1, max = 1_000_000_000))]
    pub line: u32,
    #[schemars(length(min = 1, max = 12))]
    pub quotes: Vec<Citation>,
    #[serde(default)]
    pub rebuttals: Vec<Rebuttal>,
    #[serde(default)]
    #[schemars(length(max = 20))]
    pub patch: Vec<Edit>,
}

/// Why a piece of counter-evidence does not overturn the conclusion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rebuttal {
    pub counter: String,
    #[schemars(length(min = 1))]
    pub answer: String,
}

/// Replaces the one place where `old` stands.
// Models get such edits right far more often than the line counts of a diff.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    #[schemars(length(max = 500))]
    pub path: String,
    pub old: String,
    pub new: String,
}

impl Phase {
    /// The phase's name in requests, reports and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Checkpoint => "checkpoint",
            Self::Assessment => "assessment",
        }
    }

    /// The schema of this phase's answers. `can_run` says whether the case has a repro command.
    /// Steps and checkpoints share a schema, because a change of schema empties a provider's cache.
    pub(crate) fn schema(self, can_run: bool) -> &'static Schema<Answer> {
        static WITH_RUN: LazyLock<Schema<Answer>> =
            LazyLock::new(|| Schema::with_kinds(|kind| kind != "continue"));
        static WITHOUT_RUN: LazyLock<Schema<Answer>> =
            LazyLock::new(|| Schema::with_kinds(|kind| !matches!(kind, "continue" | "run")));
        static ASSESSMENT: LazyLock<Schema<Answer>> =
            LazyLock::new(|| Schema::with_kinds(|kind| matches!(kind, "continue" | "conclude")));
        match self {
            Self::Step | Self::Checkpoint if can_run => &WITH_RUN,
            Self::Step | Self::Checkpoint => &WITHOUT_RUN,
            Self::Assessment => &ASSESSMENT,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Open => "open",
            Self::Selected => "selected",
            Self::RuledOut => "ruled out",
        })
    }
}

impl Action {
    /// Gives actions that have the same result the same spelling, so that a repeat is recognised.
    pub(crate) fn normalise(&mut self) {
        match self {
            Self::Search { path, .. } | Self::Outline { path } | Self::History { path } => {
                normalise_path(path)
            }
            Self::Read { path, line } => {
                normalise_path(path);
                *line = (*line).max(1);
            }
            Self::Run { patch } => normalise_patch(patch),
            Self::Conclude(conclusion) => {
                normalise_path(&mut conclusion.path);
                normalise_patch(&mut conclusion.patch);
            }
            Self::Recall { .. } | Self::Continue {} | Self::GiveUp { .. } => {}
        }
    }
}

fn normalise_patch(patch: &mut [Edit]) {
    for edit in patch {
        normalise_path(&mut edit.path);
    }
}

/// Drops `.` and needless slashes. A leading slash and `..` stay, so that the tools refuse them.
fn normalise_path(path: &mut String) {
    let written = path.trim();
    let root = if written.starts_with('/') { "/" } else { "" };
    let names: Vec<&str> = written
        .split('/')
        .filter(|name| !matches!(*name, "" | "."))
        .collect();
    *path = format!("{root}{}", names.join("/"));
}

/// The empty path means the repository's root.
fn path_or_dot(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Search { query, path } if path.is_empty() => write!(out, "search {query}"),
            Self::Search { query, path } => write!(out, "search {query} in {path}"),
            Self::Read { path, line } => write!(out, "read {path}:{line}"),
            Self::Outline { path } => write!(out, "outline {}", path_or_dot(path)),
            Self::History { path } => write!(out, "history {}", path_or_dot(path)),
            Self::Run { patch } => match patch.first() {
                Some(edit) => write!(out, "run with a patch to {}", edit.path),
                None => write!(out, "run"),
            },
            Self::Recall { evidence, page } => write!(out, "recall {evidence}, page {page}"),
            Self::Continue {} => write!(out, "continue"),
            Self::Conclude(Conclusion { path, line, .. }) => {
                write!(out, "conclude at {path}:{line}")
            }
            Self::GiveUp { .. } => write!(out, "give up"),
        }
    }
}
