//! Registering the hook with a host, and taking it out again.

mod settings;

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result};
use serde::Serialize;
use tempfile::NamedTempFile;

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
    /// Reasons why the hook does not run, as far as the files show them.
    pub problems: Vec<String>,
}

impl Guard<'_> {
    /// The hosts that the project or the user has settings for, or that are on the `PATH`.
    pub fn hosts_in_use(&self) -> Vec<Host> {
        let is_in_use = |host: &Host| {
            let program = host.name().split('-').next().unwrap_or_default();
            self.on_path(program).is_some()
                || self.root.join(format!(".{program}")).is_dir()
                || self.user_folder(*host).is_dir()
        };
        Host::ALL.into_iter().filter(is_in_use).collect()
    }

    pub fn install(&self, host: Host, scope: Scope) -> Result<Change> {
        let file = self.file(host, scope);
        let mut others = self
            .files(host)
            .into_iter()
            .filter(|other| *other != file && self.registration(host, other).is_some());
        let other = others.next().map(|other| self.show(&other));
        if let Some(other) =
            other.clone().filter(|_| scope == Scope::Project && self.registration(host, &file).is_none())
        {
            return Ok(Change { host, file: other, changed: false, notes: Vec::new() });
        }

        // A file that may be committed names the program without its folder, if that finds it.
        let is_personal = scope == Scope::User || (host, scope) == (Host::ClaudeCode, Scope::Project);
        let is_on_path = self.on_path(PROGRAM).and_then(|path| path.canonicalize().ok()).as_ref()
            == Some(&self.setup.program);
        let is_bare = scope == Scope::Shared || (is_on_path && !is_personal);
        let program = if is_bare { PROGRAM.to_owned() } else { self.setup.program.display().to_string() };

        let changed = self.edit(&file, |text| match host {
            Host::Opencode if text.is_empty() || text.contains(PROGRAM_IN_SHIM) => {
                let line = |program: &str| format!("{PROGRAM_IN_SHIM}{};", serde_json::Value::from(program));
                Ok(SHIM.replacen(&line(PROGRAM), &line(&program), 1))
            }
            Host::Opencode => {
                Err(Diagnostic::error("foreign-file", "beleg did not write it").with_hint("move it away"))
            }
            _ => Settings::parse(text)?
                .with_hooks(host, &format!("{} guard hook {host}", shell_word(&program))),
        })?;
        let mut notes = self.registration(host, &file).map(|found| found.problems).unwrap_or_default();
        notes.extend(
            other.map(|other| {
                format!("it is also in {other}; take it out there, or each call may count twice")
            }),
        );
        notes.extend(caveat(host, scope).map(str::to_owned));
        if !is_bare && !is_personal {
            notes.push(
                "the file names beleg by its place on this machine; `--shared` writes one to commit"
                    .to_owned(),
            );
        }
        Ok(Change { host, file: self.show(&file), changed, notes })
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
            changes.push(Change { host, file: self.show(&file), changed, notes: Vec::new() });
        }
        Ok(changes)
    }

    pub fn registrations(&self) -> Vec<Registration> {
        let of_host =
            |host| self.files(host).into_iter().filter_map(move |file| self.registration(host, &file));
        Host::ALL.into_iter().flat_map(of_host).collect()
    }

    fn registration(&self, host: Host, file: &Path) -> Option<Registration> {
        let text = fs::read_to_string(file).ok()?;
        let mut problems = Vec::new();
        let program = if host == Host::Opencode {
            let line = text.lines().find_map(|line| line.strip_prefix(PROGRAM_IN_SHIM))?;
            serde_json::from_str::<String>(line.trim_end_matches(';')).ok()?
        } else {
            let Ok(settings) = Settings::parse(&text) else {
                let problems = vec!["the file is not valid JSON".to_owned()];
                return text.contains(&format!("guard hook {host}")).then(|| Registration {
                    host,
                    file: self.show(file),
                    problems,
                });
            };
            let missing = host.events().iter().filter(|event| settings.command(host, event).is_none());
            problems.extend(missing.map(|event| format!("there is no hook for {event}; install it again")));
            let command = host.events().iter().find_map(|event| settings.command(host, event))?;
            command.split(" guard hook").next()?.replace("'\\''", "\0").replace('\'', "").replace('\0', "'")
        };
        if self.on_path(&program).is_none() {
            problems.push(format!("it runs `{program}`, which is not to be found"));
        }
        let switched_off = |file: &PathBuf| {
            let settings = Settings::parse(&fs::read_to_string(file).ok()?).ok()?;
            settings
                .switch_that_is_off()
                .map(|key| format!("`{key}` in {} turns all hooks off", self.show(file)))
        };
        problems.extend(self.files(host).iter().filter_map(switched_off));
        Some(Registration { host, file: self.show(file), problems })
    }

    fn file(&self, host: Host, scope: Scope) -> PathBuf {
        let (folder, name) = match (host, scope) {
            // Claude Code overlooks the root's `settings.json` when it is started in a subfolder.
            (Host::ClaudeCode, Scope::Project) => (".claude", "settings.local.json"),
            (Host::ClaudeCode, _) => (".claude", "settings.json"),
            (Host::Codex, _) => (".codex", "hooks.json"),
            (Host::GeminiCli, _) => (".gemini", "settings.json"),
            (Host::Opencode, _) => (".opencode", "plugins/beleg.js"),
        };
        if scope == Scope::User { self.user_folder(host) } else { self.root.join(folder) }.join(name)
    }

    fn files(&self, host: Host) -> Vec<PathBuf> {
        let mut files =
            [Scope::Project, Scope::Shared, Scope::User].map(|scope| self.file(host, scope)).to_vec();
        files.dedup();
        files
    }

    fn user_folder(&self, host: Host) -> PathBuf {
        let chosen =
            |name| self.setup.machine.variable(name).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let home = &self.setup.home;
        match host {
            Host::ClaudeCode => chosen("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude")),
            Host::Codex => chosen("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
            Host::GeminiCli => chosen("GEMINI_CLI_HOME").unwrap_or_else(|| home.clone()).join(".gemini"),
            Host::Opencode => {
                chosen("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")).join("opencode")
            }
        }
    }

    fn on_path(&self, program: &str) -> Option<PathBuf> {
        let folders = self.setup.machine.variable("PATH").unwrap_or_default();
        env::split_paths(&folders)
            .map(|folder| folder.join(program))
            .find(|path| path.is_absolute() && path.is_file())
    }

    fn show(&self, file: &Path) -> String {
        self.surroundings().show(file)
    }

    /// Changes a file's text as a whole or not at all. No text means no file. Returns whether it changed.
    fn edit(&self, file: &Path, change: impl FnOnce(&str) -> Result<String>) -> Result<bool> {
        let old = match fs::read_to_string(file) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|cause| Diagnostic::io("read", self.show(file), &cause))?,
        };
        let new = change(&old).map_err(|error| error.in_file(self.show(file)))?;
        if new != old {
            replace(file, &new).map_err(|cause| Diagnostic::io("write", self.show(file), &cause))?;
        }
        Ok(new != old)
    }
}

fn replace(file: &Path, text: &str) -> io::Result<()> {
    if text.is_empty() && !file.is_symlink() {
        fs::remove_file(file)?;
        // Only empty folders go.
        return Ok(drop(
            file.ancestors()
                .skip(1)
                .take(2)
                .take_while(|folder| is_hosts_own(folder))
                .try_for_each(fs::remove_dir),
        ));
    }
    // Settings are often links into a repository of dotfiles, and must stay so.
    let Ok(real) = file.canonicalize() else {
        return file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(file, text));
    };
    let mut staged = NamedTempFile::new_in(real.parent().unwrap_or(&real))?;
    staged.write_all(if text.is_empty() { b"{}\n" } else { text.as_bytes() })?;
    staged.as_file().set_permissions(fs::metadata(&real)?.permissions())?;
    staged.persist(real).map(drop).map_err(io::Error::from)
}

fn is_hosts_own(folder: &Path) -> bool {
    [".claude", ".codex", ".gemini", ".opencode", "plugins"].iter().any(|name| folder.ends_with(name))
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', "'\\''")) }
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
