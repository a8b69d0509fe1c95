//! `beleg check`.

use diagnostic::Result;
use serde::Serialize;
use wiki::{check::Findings, conflicts::Conflict};

use super::source_with_place;
use crate::{
    Outcome,
    cli::CheckArgs,
    terminal::{Terminal, count},
    workspace::Workspace,
};

/// What `check` prints under `--json`.
#[derive(Serialize)]
struct Output<'a> {
    #[serde(flatten)]
    findings: &'a Findings,
    #[serde(skip_serializing_if = "Option::is_none")]
    conflicts: Option<&'a [Conflict]>,
}

pub(crate) fn run(workspace: &Workspace, args: &CheckArgs, terminal: &Terminal) -> Result<Outcome> {
    let folder = match &args.wiki {
        Some(path) => workspace.absolute(path),
        None => workspace.project.wiki_folder(),
    };
    let findings = wiki::check::check(&workspace.project, folder.clone(), terminal)?;
    let mut conflicts = None;
    if args.conflicts {
        conflicts = Some(wiki::conflicts::conflicts(&workspace.project, folder)?);
    }
    let diagnostics = &findings.diagnostics;
    let errors = diagnostics.iter().filter(|found| found.is_error()).count();
    let summary = format!(
        "Checked {} and {}: {}, {}.",
        count(findings.pages, "page"),
        count(findings.citations, "citation"),
        count(errors, "error"),
        count(diagnostics.len() - errors, "warning")
    );
    terminal.report(diagnostics);
    let output = Output {
        findings: &findings,
        conflicts: conflicts.as_deref(),
    };
    terminal.show(&output, || {
        let mut lines = output.conflicts.map(describe).unwrap_or_default();
        lines.push(summary);
        lines
    });
    Ok(Outcome::done_if(findings.ok))
}

fn describe(conflicts: &[Conflict]) -> Vec<String> {
    let mut lines = Vec::new();
    for conflict in conflicts {
        lines.push(format!(
            "{}:{}  {}",
            conflict.page, conflict.line, conflict.text
        ));
        for citation in &conflict.citations {
            let source = source_with_place(&citation.source, citation.place.as_deref());
            for quote in &citation.quotes {
                lines.push(format!("  {source}: \"{quote}\""));
            }
        }
        lines.push(String::new());
    }
    lines.push(format!(
        "Articles record {}.",
        count(conflicts.len(), "conflict")
    ));
    lines
}
