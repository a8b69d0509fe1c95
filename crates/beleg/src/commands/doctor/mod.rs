//! `beleg doctor`: tries each part, and looks for the ways in which one can be off without a word.

mod agents;
mod talk;

use std::path::Path;

use diagnostic::{Diagnostic, Result};
use guard::Guard;
use serde::Serialize;
use wiki::compile::Request;

use crate::{
    Outcome, config,
    desk::{Choices, Desk},
    terminal::{Terminal, count},
};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Warning,
    Problem,
}

#[derive(Serialize)]
struct Check {
    part: String,
    status: Status,
    message: String,
    hint: Option<String>,
}

#[derive(Default)]
struct Checks(Vec<Check>);

impl Checks {
    fn add(&mut self, part: &str, result: Result<String>) {
        let (status, message, hint) = match result {
            Ok(message) => (Status::Ok, message, None),
            Err(found) => {
                let status = if found.is_error() {
                    Status::Problem
                } else {
                    Status::Warning
                };
                let place = [found.file, found.line.map(|line| line.to_string())]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(":");
                (
                    status,
                    if place.is_empty() {
                        found.message
                    } else {
                        format!("{place}: {}", found.message)
                    },
                    found.hint,
                )
            }
        };
        self.0.push(Check {
            part: part.to_owned(),
            status,
            message,
            hint,
        });
    }

    fn add_all(&mut self, part: &str, findings: impl IntoIterator<Item = Diagnostic>) {
        findings
            .into_iter()
            .for_each(|found| self.add(part, Err(found)));
    }
}

pub(super) fn doctor(directory: Option<&Path>, terminal: &Terminal) -> Result<Outcome> {
    let setup = config::guard_setup(directory)?;
    let guard = Guard::new(&setup);
    let mut checks = Checks::default();
    checks.add("contracts", contracts(&guard));
    checks.add_all(
        "contracts",
        guard
            .policy()
            .map(|policy| policy.warnings)
            .unwrap_or_default(),
    );
    checks.add("state", state(&guard.root));
    // A broken configuration has been reported above.
    match Desk::open(directory) {
        Ok(desk) => wiki_and_cases(&desk, terminal, &mut checks),
        Err(error) => checks.add_all("wiki", guard.policy().is_ok().then_some(error)),
    }
    agents::check(&guard, &setup, &mut checks);

    let problems = checks
        .0
        .iter()
        .filter(|check| check.status == Status::Problem)
        .count();
    terminal.show(
        &serde_json::json!({ "ok": problems == 0, "checks": checks.0 }),
        || {
            let mut lines = Vec::new();
            for Check {
                part,
                status,
                message,
                hint,
            } in &checks.0
            {
                let word = match status {
                    Status::Ok => "ok",
                    Status::Warning => "warning",
                    Status::Problem => "PROBLEM",
                };
                lines.push(format!("{word:<7}  {part:<11}  {message}"));
                lines.extend(hint.iter().map(|hint| format!("{:22}{hint}", "")));
            }
            lines.push(format!("\n{}.", count(problems, "problem")));
            lines
        },
    );
    Ok(Outcome::done_if(problems == 0))
}

fn wiki_and_cases(desk: &Desk, terminal: &Terminal, checks: &mut Checks) {
    checks.add("wiki", wiki(desk, terminal));
    checks.add(
        "investigate",
        Ok(format!(
            "triage can read {}",
            count(desk.repository.files().len(), "file")
        )),
    );
    let sandbox = desk.sandbox(&Choices::default(), false);
    let proof = sandbox
        .check()
        .map_err(Diagnostic::tolerated)
        .and_then(|()| sandbox.prove());
    checks.add(
        "investigate",
        proof.map(|()| "the sandbox runs a command, and stops its write outside".to_owned()),
    );
}

fn contracts(guard: &Guard<'_>) -> Result<String> {
    let policy = guard.policy()?;
    match guard::try_examples(&policy, &guard.surroundings()).len() {
        0 => Ok(format!(
            "{}, whose examples hold",
            count(policy.contracts.len(), "contract")
        )),
        failed => Err(Diagnostic::error(
            "failed-example",
            format!("{} failed", count(failed, "example")),
        )
        .with_hint("`beleg guard test` names them")),
    }
}

fn state(root: &Path) -> Result<String> {
    let written = project::local::create(root).and_then(tempfile::tempfile_in);
    written
        .map(|_| ".beleg can be written".to_owned())
        .map_err(|cause| Diagnostic::io("write", ".beleg", &cause))
}

fn wiki(desk: &Desk, terminal: &Terminal) -> Result<String> {
    let project = &desk.workspace.project;
    if !project.wiki_folder().is_dir() {
        return Err(Diagnostic::warning("no-wiki", "there is none yet")
            .with_hint("`beleg compile FOLDER` makes it"));
    }
    let plan = wiki::compile::compile(
        project,
        &Request {
            dry_run: true,
            now: config::now()?,
            ..Request::default()
        },
        terminal,
    )?;
    if !plan.up_to_date {
        return Err(Diagnostic::warning("outdated", "it is behind its sources")
            .with_hint("run `beleg compile`"));
    }
    let findings = wiki::check::check(project, project.wiki_folder(), terminal)?;
    if !findings.ok {
        return Err(
            Diagnostic::error("invalid-wiki", "it does not pass its check")
                .with_hint("`beleg check` says why"),
        );
    }
    wiki::search::search(project, "index", 1, terminal)?;
    Ok(format!(
        "{} and {}, up to date and searchable",
        count(findings.pages, "page"),
        count(findings.citations, "citation")
    ))
}
