//! Registering the hook with a host, and taking it out again. `server` does the same for the MCP server.

mod file;
mod gaps;
mod places;
mod server;
mod settings;

use std::{
    fs,
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result};
use serde::Serialize;

use self::settings::Settings;
use crate::{
    host::{Host, SHIM},
    project::Guard,
};

const PROGRAM: &str = "beleg";
const PROGRAM_IN_SHIM: &str = "const PROGRAM = ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// This project, in the file that the host reads most reliably.
    Project,
    /// This project, in a file that a team commits.
    Shared,
    User,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub host: Host,
    pub file: String,
    pub changed: bool,
    /// What the user still has to do or know.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Registration {
    pub host: Host,
    pub file: String,
    pub scope: Scope,
    pub program: String,
    /// Reasons why the hook does not run, as far as the files show them.
    pub problems: Vec<String>,
}

impl Guard<'_> {
    /// The hosts that the project or the user has settings for, or that are on the `PATH`.
    pub fn hosts_in_use(&self) -> Vec<Host> {
        let is_in_use = |host: &Host| {
            let program = host.program();
            self.on_path(program).is_some()
                || [
                    format!(".{program}"),
                    format!("{program}.json"),
                    format!("{program}.jsonc"),
                    format!("{}.md", program.to_uppercase()),
                ]
                .iter()
                .any(|name| self.root.join(name).exists())
                || self.user_folder(*host).is_dir()
        };
        Host::ALL.into_iter().filter(is_in_use).collect()
    }

    pub fn install(&self, host: Host, scope: Scope) -> Result<Change> {
        let file = self.file(host, scope);
        let personal = self.file(host, Scope::Project);
        if scope == Scope::Shared
            && personal != file
            && self.registration(host, &personal).is_some()
        {
            self.edit(&personal, |text| {
                Ok(Settings::parse(text)?.without_hooks(host))
            })?;
        }
        let mut others = self
            .files(host)
            .into_iter()
            .filter(|other| *other != file && self.registration(host, other).is_some());
        let other = others.next().map(|other| self.show(&other));
        if let Some(other) = other
            .clone()
            .filter(|_| scope == Scope::Project && self.registration(host, &file).is_none())
        {
            return Ok(Change {
                host,
                file: other,
                changed: false,
                notes: Vec::new(),
            });
        }

        let program = self.program_for(scope);
        let changed = self.edit(&file, |text| match host {
            Host::Opencode if text.is_empty() || text.contains(PROGRAM_IN_SHIM) => {
                Ok(shim(&program))
            }
            Host::Opencode => Err(Diagnostic::error("foreign-file", "beleg did not write it")
                .with_hint("move it away")),
            _ => Settings::parse(text)?
                .with_hooks(host, &format!("{} guard hook {host}", shell_word(&program))),
        })?;
        let mut notes = self
            .registration(host, &file)
            .map(|found| found.problems)
            .unwrap_or_default();
        notes.extend(other.map(|other| {
            format!("it is also in {other}; take it out there, or each call may count twice")
        }));
        notes.extend(caveat(host, scope).map(str::to_owned));
        if program != PROGRAM && scope != Scope::User {
            notes.push(
                "the file names beleg by its place on this machine; `--shared` writes one to commit"
                    .to_owned(),
            );
        }
        Ok(Change {
            host,
            file: self.show(&file),
            changed,
            notes,
        })
    }

    /// Takes the hook out of the project's files, or out of the user's.
    pub fn uninstall(&self, host: Host, is_for_user: bool) -> Result<Vec<Change>> {
        let files = self
            .files(host)
            .into_iter()
            .filter(|file| (*file == self.file(host, Scope::User)) == is_for_user);
        let mut changes = Vec::new();
        for file in files.filter(|file| self.registration(host, file).is_some()) {
            let changed = self.edit(&file, |text| match host {
                Host::Opencode => Ok(String::new()),
                _ => Ok(Settings::parse(text)?.without_hooks(host)),
            })?;
            changes.push(Change {
                host,
                file: self.show(&file),
                changed,
                notes: Vec::new(),
            });
        }
        Ok(changes)
    }

    pub fn registrations(&self) -> Vec<Registration> {
        let of_host = |host| {
            self.files(host)
                .into_iter()
                .filter_map(move |file| self.registration(host, &file))
        };
        Host::ALL.into_iter().flat_map(of_host).collect()
    }

    fn registration(&self, host: Host, file: &Path) -> Option<Registration> {
        let text = fs::read_to_string(file).ok()?;
        let scope = [Scope::User, Scope::Project, Scope::Shared]
            .into_iter()
            .find(|scope| self.file(host, *scope) == file)?;
        let found = |program, problems| Registration {
            host,
            file: self.show(file),
            scope,
            program,
            problems,
        };
        let mut problems = Vec::new();
        let program = if host == Host::Opencode {
            let line = text
                .lines()
                .find_map(|line| line.strip_prefix(PROGRAM_IN_SHIM))?;
            let program =
                serde_json::from_str::<String>(line.trim_end().trim_end_matches(';')).ok()?;
            let is_current = text.replace('\r', "") == shim(&program);
            problems.extend((!is_current).then(|| {
                "the plugin is edited or out of date, and may not load; install it again".to_owned()
            }));
            program
        } else {
            let Ok(settings) = Settings::parse(&text) else {
                let problems = vec!["the file is not valid JSON".to_owned()];
                return text
                    .contains(&format!("guard hook {host}"))
                    .then(|| found(PROGRAM.to_owned(), problems));
            };
            problems.extend(settings.handicaps(host));
            let missing = host
                .events()
                .iter()
                .filter(|event| settings.command(host, event).is_none());
            problems.extend(
                missing.map(|event| format!("there is no hook for {event}; install it again")),
            );
            let command = host
                .events()
                .iter()
                .find_map(|event| settings.command(host, event))?;
            command
                .split(" guard hook")
                .next()?
                .replace("'\\''", "\0")
                .replace('\'', "")
                .replace('\0', "'")
        };
        if self.on_path(&program).is_none() {
            problems.push(format!(
                "it runs `{program}`, which is not to be found; install it again"
            ));
        }
        let switched_off = |file: &PathBuf| {
            let settings = Settings::parse(&fs::read_to_string(file).ok()?).ok()?;
            settings
                .switch_that_is_off()
                .map(|key| format!("`{key}` in {} turns all hooks off", self.show(file)))
        };
        problems.extend(self.files(host).iter().filter_map(switched_off));
        Some(found(program, problems))
    }
}

fn shim(program: &str) -> String {
    let line = |program: &str| format!("{PROGRAM_IN_SHIM}{};", serde_json::Value::from(program));
    SHIM.replacen(&line(PROGRAM), &line(program), 1)
}

fn shell_word(text: &str) -> String {
    let is_plain = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}

fn caveat(host: Host, scope: Scope) -> Option<&'static str> {
    match (host, scope) {
        (Host::ClaudeCode, Scope::Shared) => {
            Some("Claude Code reads this file only if it is started in the project's root")
        }
        (Host::Codex, _) => Some(
            "start `codex` here once, and trust the folder and the hooks; until then it skips them without a word",
        ),
        (Host::GeminiCli, Scope::Project | Scope::Shared) => Some(
            "Gemini CLI reads this file only if it is started in the project's root and trusts it; `--user` has neither gap",
        ),
        _ => None,
    }
}
