//! Checks whether each host in use would run the hook and find the MCP server.

use std::process::Command;

use diagnostic::{Diagnostic, Result};
use project::root::CONFIG_FILE;
use serde_json::json;

use super::Registration;
use crate::{
    guard::Guard,
    host::{HookPlace, Host, hook_skipped},
    judge::CALL_BLOCKED,
    probe,
};

/// The result of one check.
#[derive(Debug)]
pub struct HostCheck {
    /// The host that was checked, or `None` for the finding that no host is in use.
    pub host: Option<Host>,
    /// What works, or else an error or a warning.
    pub result: Result<Passed>,
}

/// Something that was tried and works.
#[derive(Debug)]
pub enum Passed {
    /// The hook blocked a forbidden call.
    Hook {
        /// The file that registers the hook.
        file: String,
    },
    /// The MCP server listed its tools.
    Server {
        /// How many tools it offers.
        tools: usize,
    },
}

impl Guard<'_> {
    /// Checks every host in use. This starts the registered hook and server, and may start a host.
    pub fn check_hosts(&self) -> Vec<HostCheck> {
        let hosts = self.hosts_in_use();
        if hosts.is_empty() {
            let hint = format!("name yours, as in `beleg init {}`", Host::ALL[0]);
            let warning = Diagnostic::warning("no-host", "none was found").with_hint(hint);
            return vec![HostCheck {
                host: None,
                result: Err(warning),
            }];
        }
        let mut checks = Vec::new();
        for host in hosts {
            for result in self.check_host(host) {
                checks.push(HostCheck {
                    host: Some(host),
                    result,
                });
            }
        }
        checks
    }

    fn check_host(&self, host: Host) -> Vec<Result<Passed>> {
        let init_hint = format!("run `beleg init {host}`");
        let registrations = self.registrations_of(host);
        let mut results = Vec::new();
        if registrations.is_empty() {
            let error = Diagnostic::error("no-hook", "the guard is not registered");
            results.push(Err(error.with_hint(&init_hint)));
        }
        if let [first, second, ..] = &registrations[..] {
            let message = format!(
                "the hook is in both {} and {}, so calls may count twice",
                first.file, second.file
            );
            let hint = format!("`beleg guard uninstall {host}` takes it out of the project");
            results.push(Err(
                Diagnostic::warning("two-hooks", message).with_hint(hint)
            ));
        }
        for registration in &registrations {
            let gaps = self.gaps(registration);
            if !gaps.iter().any(Diagnostic::is_error) {
                results.push(self.try_hook(registration));
            }
            for gap in gaps {
                results.push(Err(gap.in_file(&registration.file)));
            }
        }
        if let Some(server) = self.registered_server(host) {
            let result = self.try_server(&server.program);
            results.push(result.map_err(|error| error.in_file(server.file)));
        } else {
            let warning = Diagnostic::warning("no-server", "the MCP server is not registered");
            results.push(Err(warning.with_hint(init_hint)));
        }
        results
    }

    /// The reasons why the host may skip this hook.
    fn gaps(&self, registration: &Registration) -> Vec<Diagnostic> {
        let spec = registration.host.spec();
        let file = self.hook_file(registration.host, registration.scope);
        let place = HookPlace {
            around: self.surroundings(),
            scope: registration.scope,
            file: &file.path,
        };
        let mut gaps = (spec.find_gaps)(&place);
        gaps.extend(registration.problems.iter().map(hook_skipped));
        // Starting the host is slow, and adds nothing if the files already show a gap.
        if gaps.is_empty()
            && let Some(ask) = spec.ask_about_hook
        {
            gaps.extend(ask(&place.around));
        }
        gaps
    }

    /// Has the hook judge a change to the contracts. It does so in a scratch folder, so that the
    /// project's log stays as it is.
    fn try_hook(&self, registration: &Registration) -> Result<Passed> {
        let Registration {
            host,
            file,
            program,
            ..
        } = registration;
        let scratch = tempfile::tempdir()
            .map_err(|cause| Diagnostic::io("write", "a temporary folder", &cause))?;
        let mut command = self
            .own_command(program)
            .map_err(|error| error.in_file(file))?;
        command
            .args(["guard", "hook", host.name()])
            .env_clear()
            .env("HOME", scratch.path())
            .current_dir(scratch.path());
        let forbidden_line = format!("touch {CONFIG_FILE}");
        let event = host
            .spec()
            .hook
            .sample_event(&forbidden_line, scratch.path());
        let reply = probe::call_hook(command, &event).unwrap_or_default();
        if !reply.to_string().contains(CALL_BLOCKED) {
            let error = Diagnostic::error("hook-failed", "the hook did not block a forbidden call");
            return Err(error.in_file(file));
        }
        Ok(Passed::Hook { file: file.clone() })
    }

    fn try_server(&self, program: &str) -> Result<Passed> {
        let mut command = self.own_command(program)?;
        command.arg("mcp").current_dir(&self.root);
        let result = probe::call_server(
            command,
            "notifications/initialized",
            "tools/list",
            json!({}),
        );
        match result.unwrap_or_default()["tools"].as_array() {
            Some(tools) => Ok(Passed::Server { tools: tools.len() }),
            None => Err(Diagnostic::error(
                "server-failed",
                "the MCP server does not answer",
            )),
        }
    }

    /// A command for the program that a host's settings name, if that is the running beleg.
    /// A project's files must not be able to make this check run any other program.
    fn own_command(&self, program: &str) -> Result<Command> {
        let Some(path) = self.real_path_of(program) else {
            let message = format!("it runs `{program}`, which is not to be found");
            return Err(Diagnostic::error("no-program", message)
                .with_hint("remove the entry, and run `beleg init` again"));
        };
        if path != self.setup.program {
            let message = format!(
                "it runs {}, which is not this program, and was not tried",
                path.display()
            );
            return Err(Diagnostic::warning("other-program", message));
        }
        Ok(Command::new(path))
    }
}
