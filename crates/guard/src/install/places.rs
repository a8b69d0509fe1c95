//! Where each host keeps its settings, and how they name the program.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::{PROGRAM, Scope};
use crate::{host::Host, project::Guard};

impl Guard<'_> {
    /// A file that may be committed names the program without its folder, if that finds it.
    pub(super) fn program_for(&self, scope: Scope) -> String {
        let on_path = self
            .on_path(PROGRAM)
            .and_then(|path| path.canonicalize().ok());
        let is_bare = scope == Scope::Shared
            || (scope == Scope::Project && on_path.as_ref() == Some(&self.setup.program));
        if is_bare {
            PROGRAM.to_owned()
        } else {
            self.setup.program.display().to_string()
        }
    }

    pub(super) fn file(&self, host: Host, scope: Scope) -> PathBuf {
        let (folder, name) = match (host, scope) {
            // Claude Code overlooks the root's `settings.json` when it is started in a subfolder.
            (Host::ClaudeCode, Scope::Project) => (".claude", "settings.local.json"),
            (Host::ClaudeCode, _) => (".claude", "settings.json"),
            (Host::Codex, _) => (".codex", "hooks.json"),
            (Host::GeminiCli, _) => (".gemini", "settings.json"),
            (Host::Opencode, _) => (".opencode", "plugins/beleg.js"),
        };
        if scope == Scope::User {
            self.user_folder(host)
        } else {
            self.root.join(folder)
        }
        .join(name)
    }

    pub(super) fn files(&self, host: Host) -> Vec<PathBuf> {
        let mut files = [Scope::Project, Scope::Shared, Scope::User]
            .map(|scope| self.file(host, scope))
            .to_vec();
        files.dedup();
        files
    }

    pub(super) fn user_folder(&self, host: Host) -> PathBuf {
        let chosen = |name| {
            self.setup
                .machine
                .variable(name)
                .map(PathBuf::from)
                .filter(|folder| folder.is_absolute())
        };
        let home = &self.setup.home;
        match host {
            Host::ClaudeCode => chosen("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude")),
            Host::Codex => chosen("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
            Host::GeminiCli => chosen("GEMINI_CLI_HOME")
                .unwrap_or_else(|| home.clone())
                .join(".gemini"),
            Host::Opencode => chosen("XDG_CONFIG_HOME")
                .unwrap_or_else(|| home.join(".config"))
                .join("opencode"),
        }
    }

    pub fn on_path(&self, program: &str) -> Option<PathBuf> {
        let folders = self.setup.machine.variable("PATH").unwrap_or_default();
        env::split_paths(&folders)
            .map(|folder| folder.join(program))
            .find(|path| path.is_absolute() && path.is_file())
    }

    pub(super) fn show(&self, file: &Path) -> String {
        self.surroundings().show(file)
    }
}
