//! `guard install` and `guard uninstall`.

use diagnostic::{Diagnostic, Result};
use guard::{Change, Changes, Guard, Host, Scope};
use serde::Serialize;

use crate::{
    Outcome,
    cli::{InstallArgs, UninstallArgs},
    terminal::{Terminal, count},
};

/// What both commands print as JSON.
#[derive(Serialize)]
struct ChangeReport<'a> {
    hosts: &'a [Change],
    errors: &'a [Diagnostic],
    /// Only `install` reads the contracts, and so has warnings about them.
    #[serde(skip_serializing_if = "Option::is_none")]
    warnings: Option<&'a [Diagnostic]>,
}

pub(super) fn install(
    guard: &Guard<'_>,
    args: &InstallArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let policy = guard.policy()?;
    let scope = if args.user {
        Scope::User
    } else if args.shared {
        Scope::Shared
    } else {
        Scope::Project
    };
    let changes = guard.install_all(&args.hosts, scope)?;
    terminal.report(&[&policy.warnings[..], &changes.errors].concat());
    let report = ChangeReport {
        hosts: &changes.done,
        errors: &changes.errors,
        warnings: Some(&policy.warnings),
    };
    terminal.show(&report, || {
        describe_install(&changes.done, policy.contracts.len())
    });
    Ok(outcome(&changes))
}

fn describe_install(changes: &[Change], contracts: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for change in changes {
        let state = if change.changed {
            "registered"
        } else {
            "already registered"
        };
        lines.push(format!("{}: {state} in {}", change.host, change.file));
        for note in &change.notes {
            lines.push(format!("  note: {note}"));
        }
    }
    if !changes.is_empty() {
        let contracts = count(contracts, "contract");
        lines.push(format!(
            "There are {contracts}; `beleg guard status` lists them. Restart the agent."
        ));
    }
    lines
}

pub(super) fn uninstall(
    guard: &Guard<'_>,
    args: &UninstallArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let hosts = if args.hosts.is_empty() {
        Host::ALL
    } else {
        &args.hosts
    };
    let scope = if args.user {
        Scope::User
    } else {
        Scope::Project
    };
    let changes = guard.uninstall_all(hosts, scope);
    terminal.report(&changes.errors);
    let report = ChangeReport {
        hosts: &changes.done,
        errors: &changes.errors,
        warnings: None,
    };
    terminal.show(&report, || describe_uninstall(guard, hosts, &changes.done));
    Ok(outcome(&changes))
}

fn describe_uninstall(guard: &Guard<'_>, hosts: &[Host], changes: &[Change]) -> Vec<String> {
    let mut lines = Vec::new();
    for change in changes {
        lines.push(format!("{}: removed from {}", change.host, change.file));
    }
    for left in guard.registrations() {
        if hosts.contains(&left.host) {
            lines.push(format!("{}: still registered in {}", left.host, left.file));
        }
    }
    if lines.is_empty() {
        lines.push("No hook was registered.".to_owned());
    }
    lines
}

fn outcome(changes: &Changes) -> Outcome {
    if changes.errors.is_empty() {
        Outcome::Done
    } else {
        Outcome::Failed
    }
}
