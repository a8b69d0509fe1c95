//! What a model may answer. These types alone give each phase's schema, decoder and feedback.

use std::{fmt, sync::LazyLock};

use model::Schema;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Step,
    Checkpoint,
    Assessment,
}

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Open,
    Selected,
    RuledOut,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Citation {
    pub evidence: String,
    #[schemars(length(max = 1000))]
    pub quote: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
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

/// Replaces the one place where `old` stands. Models get these right far more often than a diff's counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    #[schemars(length(max = 500))]
    pub path: String,
    pub old: String,
    pub new: String,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Checkpoint => "checkpoint",
            Self::Assessment => "assessment",
        }
    }

    /// Steps and checkpoints share a schema, because a change of schema empties a provider's cache.
    pub(crate) fn schema(self, can_run: bool) -> &'static Schema<Answer> {
        static WITH_RUN: LazyLock<Schema<Answer>> =
            LazyLock::new(|| Schema::allowing(|kind| kind != "continue"));
        static WITHOUT_RUN: LazyLock<Schema<Answer>> =
            LazyLock::new(|| Schema::allowing(|kind| !matches!(kind, "continue" | "run")));
        static ASSESSMENT: LazyLock<Schema<Answer>> =
            LazyLock::new(|| Schema::allowing(|kind| matches!(kind, "continue" | "conclude")));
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
    /// One spelling for actions that give the same result.
    pub(crate) fn normalised(self) -> Self {
        let plain = |path: String| {
            let names: Vec<_> = path
                .trim()
                .split('/')
                .enumerate()
                .filter(|(at, name)| *name != "." && (*at == 0 || !name.is_empty()))
                .map(|(_, name)| name)
                .collect();
            if names == [""] && !path.trim().is_empty() {
                "/".to_owned()
            } else {
                names.join("/")
            }
        };
        let plain_patch = |patch: Vec<Edit>| {
            patch
                .into_iter()
                .map(|edit| Edit {
                    path: plain(edit.path),
                    ..edit
                })
                .collect()
        };
        match self {
            Self::Search { query, path } => Self::Search {
                query,
                path: plain(path),
            },
            Self::Read { path, line } => Self::Read {
                path: plain(path),
                line: line.max(1),
            },
            Self::Outline { path } => Self::Outline { path: plain(path) },
            Self::History { path } => Self::History { path: plain(path) },
            Self::Run { patch } => Self::Run {
                patch: plain_patch(patch),
            },
            Self::Conclude(conclusion) => Self::Conclude(Conclusion {
                path: plain(conclusion.path),
                patch: plain_patch(conclusion.patch),
                ..conclusion
            }),
            other => other,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |path: &str| {
            if path.is_empty() {
                ".".to_owned()
            } else {
                path.to_owned()
            }
        };
        match self {
            Self::Search { query, path } if path.is_empty() => write!(out, "search {query}"),
            Self::Search { query, path } => write!(out, "search {query} in {path}"),
            Self::Read { path, line } => write!(out, "read {path}:{line}"),
            Self::Outline { path } => write!(out, "outline {}", shown(path)),
            Self::History { path } => write!(out, "history {}", shown(path)),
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
