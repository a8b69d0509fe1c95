//! The list of results that `beleg doctor` prints.

use diagnostic::{Diagnostic, Result};
use serde::Serialize;

use crate::terminal::count;

/// A hint starts in the column of the messages.
const HINT_INDENT: usize = 22;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Warning,
    Problem,
}

#[derive(Serialize)]
struct Check {
    /// What was checked, such as `wiki` or a host's name.
    part: String,
    status: Status,
    message: String,
    hint: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Checks {
    /// No check has found a problem. Warnings do not count.
    pub(super) ok: bool,
    checks: Vec<Check>,
}

impl Checks {
    pub(super) fn new() -> Self {
        Self {
            ok: true,
            checks: Vec::new(),
        }
    }

    /// Adds the result of one check, which says either what works or what is wrong.
    pub(super) fn add(&mut self, part: &str, result: Result<String>) {
        let part = part.to_owned();
        let check = match result {
            Ok(message) => Check {
                part,
                status: Status::Ok,
                message,
                hint: None,
            },
            Err(finding) => Check {
                part,
                status: if finding.is_error() {
                    Status::Problem
                } else {
                    Status::Warning
                },
                message: message_with_place(&finding),
                hint: finding.hint,
            },
        };
        self.ok &= check.status != Status::Problem;
        self.checks.push(check);
    }

    pub(super) fn describe(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for check in &self.checks {
            let status = match check.status {
                Status::Ok => "ok",
                Status::Warning => "warning",
                Status::Problem => "PROBLEM",
            };
            lines.push(format!(
                "{status:<7}  {:<11}  {}",
                check.part, check.message
            ));
            if let Some(hint) = &check.hint {
                lines.push(format!("{:HINT_INDENT$}{hint}", ""));
            }
        }
        let problems = self
            .checks
            .iter()
            .filter(|check| check.status == Status::Problem);
        lines.push(format!("\n{}.", count(problems.count(), "problem")));
        lines
    }
}

fn message_with_place(finding: &Diagnostic) -> String {
    let message = &finding.message;
    match (&finding.file, finding.line) {
        (Some(file), Some(line)) => format!("{file}:{line}: {message}"),
        (Some(file), None) => format!("{file}: {message}"),
        (None, Some(line)) => format!("{line}: {message}"),
        (None, None) => message.clone(),
    }
}
