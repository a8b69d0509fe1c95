//! `guard test` and `guard explain`, which try the contracts outside any session.

use diagnostic::Result;
use guard::{Decision, ExampleFailure, Finding, Guard, Use};
use serde::Serialize;

use crate::{
    Outcome,
    terminal::{Terminal, count},
};

pub(super) fn test(guard: &Guard<'_>, terminal: &Terminal) -> Result<Outcome> {
    let report = guard::try_examples(&guard.policy()?, &guard.surroundings());
    let mut diagnostics = report.warnings.clone();
    diagnostics.extend(report.failures.iter().map(ExampleFailure::to_diagnostic));
    terminal.report(&diagnostics);
    terminal.show(&report, || {
        let contracts = count(report.contracts, "contract");
        let examples = count(report.examples, "example");
        vec![format!(
            "{contracts}, {examples}, {} failed.",
            report.failures.len()
        )]
    });
    Ok(Outcome::done_if(report.failures.is_empty()))
}

/// What `guard explain` prints.
#[derive(Serialize)]
struct Explanation {
    verdict: Decision,
    matches: Vec<Finding>,
    message: Option<String>,
    commands: Vec<ExplainedCommand>,
    paths: Vec<ExplainedPath>,
    unanalysed: Vec<String>,
}

#[derive(Serialize)]
struct ExplainedCommand {
    program: String,
    source: String,
}

#[derive(Serialize)]
struct ExplainedPath {
    access: Use,
    path: String,
    recursive: bool,
}

pub(super) fn explain(guard: &Guard<'_>, line: &str, terminal: &Terminal) -> Result<Outcome> {
    let around = guard.surroundings();
    let (effects, verdict) = guard::explain(&guard.policy()?, &guard.shell_call(line), &around);
    let commands = effects
        .commands
        .into_iter()
        .map(|command| ExplainedCommand {
            program: command.program,
            source: command.source.to_string(),
        });
    let paths = effects.accesses.iter().map(|access| ExplainedPath {
        access: access.kind,
        path: around.show(&access.real),
        recursive: access.is_recursive,
    });
    let explanation = Explanation {
        verdict: verdict.decision,
        matches: verdict.findings,
        message: verdict.to_model,
        commands: commands.collect(),
        paths: paths.collect(),
        unanalysed: effects.doubts,
    };
    terminal.show(&explanation, || describe(&explanation));
    Ok(Outcome::done_if(explanation.verdict == Decision::Allow))
}

fn describe(explanation: &Explanation) -> Vec<String> {
    let mut lines = Vec::new();
    for command in &explanation.commands {
        lines.push(format!(
            "runs     {:<8} in `{}`",
            command.program, command.source
        ));
    }
    for path in &explanation.paths {
        let verb = match path.access {
            Use::Read => "reads",
            Use::Write => "writes",
            Use::Delete => "deletes",
        };
        let reach = if path.recursive {
            ", and all below"
        } else {
            ""
        };
        lines.push(format!("{verb:<8} {}{reach}", path.path));
    }
    lines.push(format!("\nVerdict: {}", explanation.verdict));
    if let Some(message) = &explanation.message {
        lines.push(message.clone());
    }
    lines
}
