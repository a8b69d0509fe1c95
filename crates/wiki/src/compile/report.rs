//! What a run did, or would do.

use diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

use super::{Operation, update::REVIEW_EDIT};
use crate::wording;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The wiki's folder, from the project's root.
    pub wiki: String,
    /// Source files found.
    pub sources: usize,
    /// Source files that this run parsed.
    pub parsed: usize,
    /// Files of other formats, passed over.
    pub skipped: usize,
    /// Live pages that draw on sources, topics among them.
    pub pages: usize,
    pub topics: usize,
    pub passages: usize,
    /// About what a model would read and write to word the passages that have no wording yet.
    pub estimated_tokens: u64,
    /// Whether no file had to change.
    pub up_to_date: bool,
    pub changes: Vec<PageChange>,
    /// Terms appended to `terms.yaml`.
    pub discovered: Vec<String>,
    /// Pages left as they are because of a conflict.
    pub held: Vec<String>,
    pub wording: wording::Summary,
    /// None without a model.
    pub spent: Option<model::Spent>,
    /// How many requests wait for the caller's answer.
    pub waiting: usize,
    #[serde(skip)]
    pub next_request: Option<model::Prompt>,
    /// The source files, from the project's root, whose text or title `next_request` shows.
    #[serde(skip)]
    pub next_request_sources: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageChange {
    /// Within the wiki.
    pub page: String,
    pub operation: Operation,
}

impl Report {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The report of running again with nothing changed.
    pub(super) fn repeated(&self) -> Self {
        let is_passing =
            |code: &str| [REVIEW_EDIT, wording::REFUSED, wording::OVER_LIMIT].contains(&code);
        Self {
            parsed: 0,
            up_to_date: true,
            changes: Vec::new(),
            discovered: Vec::new(),
            wording: wording::Summary {
                claims: wording::Tally::default(),
                ..self.wording
            },
            spent: None,
            waiting: 0,
            diagnostics: self
                .diagnostics
                .iter()
                .filter(|found| !is_passing(&found.code))
                .cloned()
                .collect(),
            ..self.clone()
        }
    }
}
