//! Adds the hook to a host's settings, finds it there, and takes it out again.

use std::{fs, path::PathBuf};

use diagnostic::{Diagnostic, Result};
use serde::Serialize;

use super::{Change, Changes, file::remove_empty_folders};
use crate::{
    guard::Guard,
    host::{Host, PROGRAM, Scope},
};

/// A hook that was found in a host's settings.
#[derive(Debug, Serialize)]
pub struct Registration {
    /// The host whose settings these are.
    pub host: Host,
    /// The file, as a person would write its path.
    pub file: String,
    /// Whose settings these are.
    pub scope: Scope,
    /// The program that the hook runs.
    pub program: String,
    /// Reasons why the hook does not run, as far as the files show them.
    pub problems: Vec<String>,
}

/// One of the files in which a host's hook can be registered.
pub(super) struct HookFile {
    pub(super) path: PathBuf,
    scope: Scope,
}

impl Guard<'_> {
    /// Registers the hook with each of `hosts`, or with those in use if none is named.
    pub fn install_all(&self, hosts: &[Host], scope: Scope) -> Result<Changes> {
        let hosts = if hosts.is_empty() {
            self.hosts_in_use()
        } else {
            hosts.to_vec()
        };
        if hosts.is_empty() {
            let hint = format!("name yours: {}", Host::names().join(", "));
            return Err(Diagnostic::error("no-host", "no coding agent was found").with_hint(hint));
        }
        let mut changes = Changes::default();
        for host in hosts {
            match self.install(host, scope) {
                Ok(change) => changes.done.push(change),
                Err(error) => changes.errors.push(error),
            }
        }
        Ok(changes)
    }

    /// Registers the hook with one host. A second run changes nothing.
    pub fn install(&self, host: Host, scope: Scope) -> Result<Change> {
        let spec = host.spec();
        let file = self.hook_file(host, scope);
        // Sharing the hook moves it out of the personal file, if the host has one.
        let personal = self.hook_file(host, Scope::Project);
        if scope == Scope::Shared && personal.path != file.path {
            self.remove_hook(host, &personal)?;
        }

        let name = self.show(&file.path);
        let registered = self.registrations_of(host);
        let elsewhere = registered.iter().find(|found| found.file != name);
        // Two hooks would count each call twice, so a plain install leaves it at the other one.
        if scope == Scope::Project
            && let Some(other) = elsewhere
            && self.registration(host, &file).is_none()
        {
            return Ok(Change {
                host,
                file: other.file.clone(),
                changed: false,
                notes: Vec::new(),
            });
        }

        let program = self.program_for(scope);
        let changed = self.edit_settings(&file.path, |text| spec.hook.register(text, &program))?;
        let mut notes = Vec::new();
        if let Some(registration) = self.registration(host, &file) {
            notes.extend(registration.problems);
        }
        if let Some(other) = elsewhere {
            notes.push(format!(
                "it is also in {}; take it out there, or each call may count twice",
                other.file
            ));
        }
        if let Some(note) = (spec.install_note)(scope) {
            notes.push(note.to_owned());
        }
        if program != PROGRAM && scope != Scope::User {
            let note = "the file names beleg by its place on this machine; `--shared` writes one \
                        to commit";
            notes.push(note.to_owned());
        }
        Ok(Change {
            host,
            file: name,
            changed,
            notes,
        })
    }

    /// Takes the hook out of the user's settings for [`Scope::User`], and else out of all of the
    /// project's.
    pub fn uninstall_all(&self, hosts: &[Host], scope: Scope) -> Changes {
        let mut changes = Changes::default();
        for host in hosts {
            match self.uninstall(*host, scope) {
                Ok(done) => changes.done.extend(done),
                Err(error) => changes.errors.push(error),
            }
        }
        changes
    }

    fn uninstall(&self, host: Host, scope: Scope) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for file in self.hook_files(host) {
            let is_in_scope = match scope {
                Scope::User => file.scope == Scope::User,
                Scope::Project | Scope::Shared => file.scope != Scope::User,
            };
            if is_in_scope {
                changes.extend(self.remove_hook(host, &file)?);
            }
        }
        Ok(changes)
    }

    /// Returns `None` if the hook is not in that file.
    fn remove_hook(&self, host: Host, file: &HookFile) -> Result<Option<Change>> {
        let Some(registration) = self.registration(host, file) else {
            return Ok(None);
        };
        let spec = host.spec();
        let changed = self.edit_settings(&file.path, |text| spec.hook.unregister(text))?;
        remove_empty_folders(spec, &file.path, (spec.hook_file)(file.scope));
        Ok(Some(Change {
            host,
            file: registration.file,
            changed,
            notes: Vec::new(),
        }))
    }

    /// All hooks of all hosts, in the project's settings and in the user's.
    pub fn registrations(&self) -> Vec<Registration> {
        Host::ALL
            .iter()
            .flat_map(|host| self.registrations_of(*host))
            .collect()
    }

    pub(crate) fn registrations_of(&self, host: Host) -> Vec<Registration> {
        let files = self.hook_files(host);
        files
            .iter()
            .filter_map(|file| self.registration(host, file))
            .collect()
    }

    fn registration(&self, host: Host, file: &HookFile) -> Option<Registration> {
        let text = fs::read_to_string(&file.path).ok()?;
        let found = host.spec().hook.find(&text)?;
        let mut problems = found.problems;
        if let Some(program) = &found.program {
            if self.surroundings().find_program(program).is_none() {
                problems.push(format!(
                    "it runs `{program}`, which is not to be found; install it again"
                ));
            }
            problems.extend(self.disabling_settings(host));
        }
        Some(Registration {
            host,
            file: self.show(&file.path),
            scope: file.scope,
            program: found.program.unwrap_or_else(|| PROGRAM.to_owned()),
            problems,
        })
    }

    /// A setting in any one of a host's files can turn off the hooks in all of them.
    fn disabling_settings(&self, host: Host) -> Vec<String> {
        let mut problems = Vec::new();
        for file in self.hook_files(host) {
            if let Ok(text) = fs::read_to_string(&file.path)
                && let Some(setting) = host.spec().hook.disabling_setting(&text)
            {
                let name = self.show(&file.path);
                problems.push(format!("`{setting}` in {name} turns all hooks off"));
            }
        }
        problems
    }

    /// The host's files for all scopes, each of them once.
    fn hook_files(&self, host: Host) -> Vec<HookFile> {
        let scopes = [Scope::Project, Scope::Shared, Scope::User];
        let mut files = Vec::from(scopes.map(|scope| self.hook_file(host, scope)));
        files.dedup_by(|next, previous| next.path == previous.path);
        files
    }

    /// Several scopes can have the same file. It then counts as the user's if it is theirs, as in
    /// a project that is the home folder, and otherwise as the project's.
    pub(super) fn hook_file(&self, host: Host, scope: Scope) -> HookFile {
        let path_for = |scope| host.spec().hook_path(scope, &self.surroundings());
        let path = path_for(scope);
        let scope = if path == path_for(Scope::User) {
            Scope::User
        } else if path == path_for(Scope::Project) {
            Scope::Project
        } else {
            Scope::Shared
        };
        HookFile { path, scope }
    }
}
