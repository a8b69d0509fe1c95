//! `beleg search`.

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};
use wiki::search::Hit;

use super::source_with_place;
use crate::{Outcome, cli::SearchArgs, terminal::Terminal, workspace::Workspace};

/// What the command prints under `--json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct SearchOutput {
    pub(crate) hits: Vec<Hit>,
}

pub(crate) fn run(
    workspace: &Workspace,
    args: &SearchArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let query = args.words.join(" ");
    if query.trim().is_empty() {
        return Err(Diagnostic::error("empty-query", "the query is empty")
            .with_hint("give some words: `beleg search WORDS`"));
    }
    let hits = wiki::search::search(&workspace.project, &query, args.limit, terminal)?;
    let output = SearchOutput { hits };
    terminal.show(&output, || describe(&output.hits));
    Ok(Outcome::Done)
}

fn describe(hits: &[Hit]) -> Vec<String> {
    if hits.is_empty() {
        return vec!["No page matches.".to_owned()];
    }
    let mut lines = Vec::new();
    for hit in hits {
        lines.push(format!(
            "{}  {}{}",
            hit.page,
            hit.title,
            status_mark(hit.status.as_deref(), &hit.superseded_by)
        ));
        lines.push(format!("    {}", hit.snippet));
        if let Some(source) = &hit.source {
            lines.push(format!(
                "    {}",
                source_with_place(source, hit.place.as_deref())
            ));
        }
        if !hit.conflicts.is_empty() {
            lines.push(format!(
                "    Sources disagree: see {}",
                hit.conflicts.join(", ")
            ));
        }
    }
    lines
}

/// What follows a result to say whether its source holds, with the space before it.
pub(super) fn status_mark(status: Option<&str>, superseded_by: &[String]) -> String {
    match status {
        None => String::new(),
        Some(status) if superseded_by.is_empty() => format!("  [{status}]"),
        Some(status) => format!("  [{status}: see {}]", superseded_by.join(", ")),
    }
}
