//! `guard install`, `guard uninstall` and `guard status`.

use diagnostic::{Diagnostic, Result};
use guard::{Change, Guard, Host, InForce, Scope, Session};
use serde_json::json;

use crate::{
    Outcome,
    cli::{InstallArgs, UninstallArgs},
    terminal::{Terminal, count},
};

pub(super) fn install(
    guard: &Guard<'_>,
    args: &InstallArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let policy = guard.policy()?;
    let hosts = if args.hosts.is_empty() {
        guard.hosts_in_use()
    } else {
        args.hosts.clone()
    };
    if hosts.is_empty() {
        let names = Host::ALL.map(Host::name).join(", ");
        return Err(Diagnostic::error("no-host", "no coding agent was found")
            .with_hint(format!("name yours: {names}")));
    }
    let scope = match (args.user, args.shared) {
        (true, _) => Scope::User,
        (_, true) => Scope::Shared,
        _ => Scope::Project,
    };
    let (changes, errors) = each_host(&hosts, |host| Ok(vec![guard.install(host, scope)?]));
    terminal.report(&[&policy.warnings[..], &errors].concat());
    terminal.show(
        &json!({ "hosts": changes, "errors": errors, "warnings": policy.warnings }),
        || {
            let mut lines = Vec::new();
            for Change {
                host,
                file,
                changed,
                notes,
            } in &changes
            {
                lines.push(format!(
                    "{host}: {} {file}",
                    if *changed {
                        "registered in"
                    } else {
                        "already registered in"
                    }
                ));
                lines.extend(notes.iter().map(|note| format!("  note: {note}")));
            }
            let contracts = count(policy.contracts.len(), "contract");
            lines.extend((!changes.is_empty()).then(|| {
                format!(
                    "There are {contracts}; `beleg guard status` lists them. Restart the agent."
                )
            }));
            lines
        },
    );
    Ok(if errors.is_empty() {
        Outcome::Done
    } else {
        Outcome::Failed
    })
}

pub(super) fn uninstall(
    guard: &Guard<'_>,
    args: &UninstallArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let hosts = if args.hosts.is_empty() {
        &Host::ALL[..]
    } else {
        &args.hosts
    };
    let (changes, errors) = each_host(hosts, |host| guard.uninstall(host, args.user));
    terminal.report(&errors);
    terminal.show(&json!({ "hosts": changes, "errors": errors }), || {
        let removed = changes
            .iter()
            .map(|change| format!("{}: removed from {}", change.host, change.file));
        let left = guard
            .registrations()
            .into_iter()
            .filter(|found| hosts.contains(&found.host));
        let lines: Vec<_> = removed
            .chain(left.map(|found| format!("{}: still registered in {}", found.host, found.file)))
            .collect();
        if lines.is_empty() {
            vec!["No hook was registered.".to_owned()]
        } else {
            lines
        }
    });
    Ok(if errors.is_empty() {
        Outcome::Done
    } else {
        Outcome::Failed
    })
}

/// One host's broken settings do not keep the others from their turn.
fn each_host(
    hosts: &[Host],
    change: impl Fn(Host) -> Result<Vec<Change>>,
) -> (Vec<Change>, Vec<Diagnostic>) {
    let (mut changes, mut errors) = (Vec::new(), Vec::new());
    for host in hosts {
        change(*host).map_or_else(|error| errors.push(error), |more| changes.extend(more));
    }
    (changes, errors)
}

pub(super) fn status(guard: &Guard<'_>, terminal: &Terminal) -> Result<Outcome> {
    let InForce { policy, broken } = guard.policy().map_or_else(
        |_| guard.policy_in_force(),
        |policy| InForce {
            policy,
            broken: None,
        },
    );
    let hooks = guard.registrations();
    let latest = guard.log()?.pop();
    let session = latest
        .as_ref()
        .and_then(|entry| guard.session(entry.host, &entry.session))
        .unwrap_or_default();
    terminal.report(&[broken.as_slice(), &policy.warnings].concat());

    let contracts: Vec<_> = (policy.contracts.iter())
        .map(|contract| json!({ "id": contract.id, "mode": contract.mode, "description": contract.description, "from": contract.origin }))
        .collect();
    let Session {
        counts,
        totals,
        grants,
        ..
    } = &session;
    let latest_session = latest.as_ref().map(|entry| {
        json!({ "host": entry.host, "id": entry.session, "at": entry.at, "counts": counts, "totals": totals, "unusedOverrides": grants })
    });
    let result = json!({
        "root": guard.root.to_string_lossy(), "profiles": policy.profiles, "contracts": contracts, "error": broken,
        "warnings": policy.warnings, "hooks": hooks, "session": latest_session,
    });
    terminal.show(&result, || {
        let mut lines = vec![format!("Contracts in {}", guard.root.display())];
        let width = policy
            .contracts
            .iter()
            .map(|contract| contract.id.len())
            .max()
            .unwrap_or_default();
        lines.extend(policy.contracts.iter().map(|contract| {
            format!(
                "  {:<5}  {:<width$}  {}",
                contract.mode, contract.id, contract.origin
            )
        }));
        lines.push(
            if hooks.is_empty() {
                "No hook is registered; run `beleg guard install`."
            } else {
                "Hooks"
            }
            .to_owned(),
        );
        for hook in &hooks {
            lines.push(format!("  {:<11}  {}", hook.host, hook.file));
            lines.extend(
                hook.problems
                    .iter()
                    .map(|problem| format!("    problem: {problem}")),
            );
        }
        match &latest {
            Some(entry) => lines.push(format!(
                "Latest session: {} {}, at {}",
                entry.host, entry.session, entry.at
            )),
            None => lines.push("No event has reached the guard yet.".to_owned()),
        }
        lines.extend(
            totals
                .iter()
                .map(|(total, number)| format!("  {}: {number}", total.in_words())),
        );
        lines.extend(
            counts
                .iter()
                .map(|(id, number)| format!("  counted for {id}: {number}")),
        );
        lines.extend(
            grants
                .iter()
                .map(|(id, number)| format!("  unused overrides of {id}: {number}")),
        );
        lines
    });
    Ok(if broken.is_some() {
        Outcome::Failed
    } else {
        Outcome::done_if(hooks.iter().all(|hook| hook.problems.is_empty()))
    })
}
