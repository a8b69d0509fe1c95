//! What a run did, or would do.

use diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};

use super::Operation;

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
    /// About what a model would read to word every passage.
    pub estimated_tokens: u64,
    /// Whether no file had to change.
    pub up_to_date: bool,
    pub changes: Vec<PageChange>,
    /// Terms appended to `terms.yaml`.
    pub discovered: Vec<String>,
    /// Pages left as they are because of a conflict.
    pub held: Vec<String>,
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
        let diagnostics = self
            .diagnostics
            .iter()
            .filter(|found| found.code != super::update::REVIEW_EDIT)
            .cloned()
            .collect();
        Self {
            diagnostics,
            parsed: 0,
            up_to_date: true,
            changes: Vec::new(),
            discovered: Vec::new(),
            ..self.clone()
        }
    }
}
