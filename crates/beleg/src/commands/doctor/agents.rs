//! Whether each agent in use would run the hook and find the MCP server.

use std::process::Command;

use diagnostic::{Diagnostic, Result};
use guard::{Guard, Host, Registration, Setup};
use serde_json::{Value, json};

use super::{Checks, talk::talk};
use crate::terminal::count;

pub(super) fn check(guard: &Guard<'_>, setup: &Setup<'_>, checks: &mut Checks) {
    let (hosts, registrations) = (guard.hosts_in_use(), guard.registrations());
    if hosts.is_empty() {
        checks.add(
            "agents",
            Err(Diagnostic::warning("no-host", "none was found")
                .with_hint("name yours, as in `beleg init claude-code`")),
        );
    }
    for host in hosts {
        let (part, init) = (host.name(), format!("run `beleg init {host}`"));
        let own: Vec<_> = registrations
            .iter()
            .filter(|registration| registration.host == host)
            .collect();
        match &own[..] {
            [] => checks.add(
                part,
                Err(Diagnostic::error("no-hook", "the guard is not registered").with_hint(&init)),
            ),
            [first, second, ..] => {
                let message = format!(
                    "the hook is in both {} and {}, so calls may count twice",
                    first.file, second.file
                );
                checks.add(
                    part,
                    Err(Diagnostic::warning("two-hooks", message).with_hint(format!(
                        "`beleg guard uninstall {host}` takes it out of the project"
                    ))),
                );
            }
            [_] => {}
        }
        for registration in own {
            let mut gaps = guard.gaps(registration);
            let problems = registration
                .problems
                .iter()
                .map(|problem| Diagnostic::error("hook-skipped", problem));
            gaps.extend(problems);
            if host == Host::Codex && gaps.is_empty() {
                gaps.extend(ask_codex(guard));
            }
            if !gaps.iter().any(Diagnostic::is_error) {
                checks.add(part, try_hook(guard, setup, registration));
            }
            checks.add_all(
                part,
                gaps.into_iter().map(|gap| gap.in_file(&registration.file)),
            );
        }
        checks.add(
            part,
            match guard.server(host) {
                Some((file, program)) => {
                    try_server(guard, setup, &program).map_err(|error| error.in_file(file))
                }
                None => Err(
                    Diagnostic::warning("no-server", "the MCP server is not registered")
                        .with_hint(init),
                ),
            },
        );
    }
}

/// A command for the program that a host's settings name. A project's files do not get to run any other.
fn own_program(guard: &Guard<'_>, setup: &Setup<'_>, named: &str) -> Result<Command> {
    match guard
        .on_path(named)
        .and_then(|path| path.canonicalize().ok())
    {
        Some(path) if path == setup.program => Ok(Command::new(path)),
        Some(path) => Err(Diagnostic::warning(
            "other-program",
            format!(
                "it runs {}, which is not this program, and was not tried",
                path.display()
            ),
        )),
        None => Err(Diagnostic::error(
            "no-program",
            format!("it runs `{named}`, which is not to be found"),
        )
        .with_hint("remove the entry, and run `beleg init` again")),
    }
}

/// Has the hook judge a change to the contracts, in a scratch folder so that the project's log stays as it is.
fn try_hook(guard: &Guard<'_>, setup: &Setup<'_>, registration: &Registration) -> Result<String> {
    let Registration {
        host,
        file,
        program,
        ..
    } = registration;
    let scratch = tempfile::tempdir()
        .map_err(|cause| Diagnostic::io("write", "a temporary folder", &cause))?;
    let mut command = own_program(guard, setup, program).map_err(|error| error.in_file(file))?;
    command
        .args(["guard", "hook", host.name()])
        .env_clear()
        .env("HOME", scratch.path())
        .current_dir(scratch.path());
    let reply = talk(
        command,
        &[host.sample_event("touch beleg.yaml", scratch.path())],
        true,
        |_| true,
    );
    if reply.is_some_and(|reply| reply.to_string().contains("beleg blocked this call")) {
        return Ok(format!("the hook in {file} blocks a forbidden call"));
    }
    Err(Diagnostic::error("hook-failed", "the hook did not block a forbidden call").in_file(file))
}

fn try_server(guard: &Guard<'_>, setup: &Setup<'_>, program: &str) -> Result<String> {
    let mut command = own_program(guard, setup, program)?;
    command.arg("mcp").current_dir(&guard.root);
    let tools = request(
        command,
        "notifications/initialized",
        "tools/list",
        json!({}),
    );
    let tools = tools.as_ref().and_then(|result| result["tools"].as_array());
    tools
        .map(|tools| format!("the MCP server offers {}", count(tools.len(), "tool")))
        .ok_or_else(|| Diagnostic::error("server-failed", "the MCP server does not answer"))
}

/// Codex trusts a hook by a hash of it, so only Codex can tell whether that trust still holds.
fn ask_codex(guard: &Guard<'_>) -> Option<Diagnostic> {
    let unknown = || {
        Some(Diagnostic::warning(
            "hook-unchecked",
            "Codex could not be asked whether it still trusts the hooks",
        ))
    };
    let Some(mut command) = guard.on_path("codex").map(Command::new) else {
        return unknown();
    };
    command.arg("app-server");
    let Some(result) = request(
        command,
        "initialized",
        "hooks/list",
        json!({"cwds": [guard.root.to_string_lossy()]}),
    ) else {
        return unknown();
    };
    let hooks = result["data"][0]["hooks"].as_array().into_iter().flatten();
    let own: Vec<_> = hooks
        .filter(|hook| {
            hook["command"]
                .as_str()
                .is_some_and(|command| command.ends_with(" guard hook codex"))
        })
        .collect();
    let all_run = !own.is_empty()
        && own
            .iter()
            .all(|hook| hook["enabled"] == true && hook["trustStatus"] == "trusted");
    (!all_run).then(|| {
        Diagnostic::error(
            "hook-skipped",
            "Codex says that a hook is disabled, or has changed since it was trusted",
        )
        .with_hint("start `codex` here, and review the hooks")
    })
}

/// The result of one JSON-RPC request, after the greeting that MCP and Codex have in common.
fn request(command: Command, greeted: &str, method: &str, parameters: Value) -> Option<Value> {
    let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "beleg", "version": env!("CARGO_PKG_VERSION")}});
    let messages = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
        json!({"jsonrpc": "2.0", "method": greeted}),
        json!({"jsonrpc": "2.0", "id": 2, "method": method, "params": parameters}),
    ];
    talk(command, &messages, false, |reply| reply["id"] == 2)?
        .get("result")
        .cloned()
}
