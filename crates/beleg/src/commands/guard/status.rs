//! `guard status`, which shows the contracts, the hooks and the latest session.

use diagnostic::Result;
use guard::{Guard, LatestSession, Status};

use crate::{Outcome, terminal::Terminal};

pub(super) fn status(guard: &Guard<'_>, terminal: &Terminal) -> Result<Outcome> {
    let status = guard.status()?;
    terminal.report(&[status.error.as_slice(), &status.warnings].concat());
    terminal.show(&status, || describe(&status));
    if status.error.is_some() {
        return Ok(Outcome::Failed);
    }
    Ok(Outcome::done_if(status.all_hooks_can_run()))
}

fn describe(status: &Status) -> Vec<String> {
    let mut lines = vec![format!("Contracts in {}", status.root)];
    let id_lengths = status.contracts.iter().map(|contract| contract.id.len());
    let width = id_lengths.max().unwrap_or_default();
    for contract in &status.contracts {
        lines.push(format!(
            "  {:<5}  {:<width$}  {}",
            contract.mode, contract.id, contract.origin
        ));
    }

    if status.hooks.is_empty() {
        lines.push("No hook is registered; run `beleg guard install`.".to_owned());
    } else {
        lines.push("Hooks".to_owned());
    }
    for hook in &status.hooks {
        lines.push(format!("  {:<11}  {}", hook.host, hook.file));
        for problem in &hook.problems {
            lines.push(format!("    problem: {problem}"));
        }
    }

    match &status.session {
        Some(session) => lines.extend(describe_session(session)),
        None => lines.push("No event has reached the guard yet.".to_owned()),
    }
    lines
}

fn describe_session(session: &LatestSession) -> Vec<String> {
    let LatestSession { host, id, at, .. } = session;
    let mut lines = vec![format!("Latest session: {host} {id}, at {at}")];
    for (total, number) in &session.totals {
        lines.push(format!("  {}: {number}", total.in_words()));
    }
    for (contract, number) in &session.counts {
        lines.push(format!("  counted for {contract}: {number}"));
    }
    for (contract, number) in &session.unused_overrides {
        lines.push(format!("  unused overrides of {contract}: {number}"));
    }
    lines
}
