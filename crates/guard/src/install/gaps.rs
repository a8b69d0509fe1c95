//! The ways in which a host skips a registered hook without a word, as far as files and variables show them.

use std::{fs, path::Path};

use diagnostic::Diagnostic;
use serde_json::Value;
use toml_edit::DocumentMut;

use super::{Registration, Scope, settings::Settings};
use crate::{host::Host, project::Guard};

const SHELL_FILES: [&str; 5] = [
    ".bashrc",
    ".bash_aliases",
    ".zshrc",
    ".profile",
    ".config/fish/config.fish",
];
const MANAGED_SETTINGS: [&str; 2] = [
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
];

impl Guard<'_> {
    /// An error means that the hook does not run, and a warning that it does not always.
    pub fn gaps(&self, registration: &Registration) -> Vec<Diagnostic> {
        let (host, scope) = (registration.host, registration.scope);
        let mut gaps = match host {
            Host::ClaudeCode => self.claude_gaps(scope),
            Host::Codex => self.codex_gaps(scope),
            Host::GeminiCli => self.gemini_gaps(scope),
            Host::Opencode => Vec::new(),
        };
        let (flag, variable) = match host {
            Host::ClaudeCode => ("--bare", "CLAUDE_CODE_SIMPLE"),
            Host::GeminiCli if scope != Scope::User => ("--skip-trust", ""),
            Host::Opencode => ("--pure", "OPENCODE_PURE"),
            _ => return gaps,
        };
        if !variable.is_empty() && self.is_set(variable) {
            gaps.push(off(
                format!("{variable} is set, which turns hooks off"),
                "unset it",
            ));
        }
        let uses_flag = |line: &str| {
            !line.trim_start().starts_with('#')
                && line.contains(host.program())
                && line.contains(flag)
        };
        let files = SHELL_FILES.iter().filter(|file| {
            fs::read_to_string(self.setup.home.join(file))
                .is_ok_and(|text| text.lines().any(uses_flag))
        });
        gaps.extend(files.map(|file| {
            off(
                format!("~/{file} starts it with {flag}, which skips the hook"),
                "remove that flag",
            )
            .tolerated()
        }));
        gaps
    }

    fn claude_gaps(&self, scope: Scope) -> Vec<Diagnostic> {
        let own = self
            .setup
            .machine
            .variable("CLAUDE_CONFIG_DIR")
            .map_or_else(|| self.setup.home.clone(), Into::into);
        let projects = &json(&own.join(".claude.json"))["projects"];
        let is_trusted = self
            .root
            .ancestors()
            .any(|folder| projects[&*folder.to_string_lossy()]["hasTrustDialogAccepted"] == true);
        let is_forbidden = MANAGED_SETTINGS
            .iter()
            .map(|file| json(file.as_ref()))
            .any(|managed| {
                managed["disableAllHooks"] == true || managed["allowManagedHooksOnly"] == true
            });
        [
            is_forbidden.then(|| {
                off(
                    "your organisation's managed settings forbid this hook",
                    "ask whoever manages them",
                )
            }),
            (!is_trusted).then(|| {
                off(
                    "this folder is not trusted yet, and no hook runs before it is",
                    "start `claude` here, and trust the folder",
                )
                .tolerated()
            }),
            (scope == Scope::Shared).then(|| in_subfolders(Host::ClaudeCode)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn codex_gaps(&self, scope: Scope) -> Vec<Diagnostic> {
        let read = |folder: &Path| {
            fs::read_to_string(folder.join("config.toml"))
                .ok()?
                .parse::<DocumentMut>()
                .ok()
        };
        let (user, project) = (
            read(&self.user_folder(Host::Codex)).unwrap_or_default(),
            read(&self.root.join(".codex")).unwrap_or_default(),
        );
        let value = |document: &DocumentMut, keys: &[&str]| {
            keys.iter()
                .try_fold(document.as_item(), |item, key| item.get(key))
                .cloned()
        };
        let is_trusted = |folder: &Path| {
            value(
                &user,
                &["projects", &folder.to_string_lossy(), "trust_level"],
            )
            .is_some_and(|level| level.as_str() == Some("trusted"))
        };
        let hook_prefix = format!("{}:pre_tool_use:", self.file(Host::Codex, scope).display());
        let states = value(&user, &["hooks", "state"]);
        let is_reviewed = states
            .as_ref()
            .and_then(|states| states.as_table_like())
            .is_some_and(|states| states.iter().any(|(key, _)| key.starts_with(&hook_prefix)));
        let is_disabled = [&user, &project].iter().any(|document| {
            value(document, &["features", "hooks"]).and_then(|on| on.as_bool()) == Some(false)
        });
        let trust = "start `codex` here, and trust the folder and the hooks";
        [
            is_disabled.then(|| {
                off(
                    "`features.hooks` is false in its config.toml",
                    "remove that line",
                )
            }),
            (scope != Scope::User && !is_trusted(&self.root)).then(|| {
                off(
                    "this folder is not trusted, so its hooks are skipped",
                    trust,
                )
            }),
            (!is_reviewed).then(|| {
                off(
                    "the hooks are not trusted, so `codex exec` skips them",
                    trust,
                )
            }),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn gemini_gaps(&self, scope: Scope) -> Vec<Diagnostic> {
        if scope == Scope::User {
            return Vec::new();
        }
        let own = self.user_folder(Host::GeminiCli);
        let rules = json(&own.join("trustedFolders.json"));
        let covers = |(folder, level): &(&String, &Value)| {
            self.root.starts_with(
                Path::new(folder)
                    .ancestors()
                    .nth(usize::from(*level == "TRUST_PARENT"))
                    .unwrap_or(Path::new(folder)),
            )
        };
        let rule = rules
            .as_object()
            .into_iter()
            .flatten()
            .filter(covers)
            .max_by_key(|(folder, _)| folder.len());
        let is_trusted = rule.is_some_and(|(_, level)| level != "DO_NOT_TRUST")
            || self.is_set("GEMINI_CLI_TRUST_WORKSPACE")
            || json(&own.join("settings.json"))["security"]["folderTrust"]["enabled"] == false;
        let untrusted = off(
            "this folder is not trusted, so its hooks are skipped",
            "start `gemini` here, and trust the folder",
        );
        (!is_trusted)
            .then_some(untrusted)
            .into_iter()
            .chain([in_subfolders(Host::GeminiCli)])
            .collect()
    }

    fn is_set(&self, variable: &str) -> bool {
        self.setup
            .machine
            .variable(variable)
            .is_some_and(|value| !matches!(value.as_str(), "" | "0" | "false"))
    }
}

fn in_subfolders(host: Host) -> Diagnostic {
    let hint = format!(
        "start it in the project's root, or move the hook with `beleg guard uninstall {host}` and `beleg guard install {host} --user`"
    );
    off("started in a subfolder, it overlooks this file", &hint).tolerated()
}

fn off(message: impl Into<String>, hint: &str) -> Diagnostic {
    Diagnostic::error("hook-skipped", message).with_hint(hint)
}

fn json(file: &Path) -> Value {
    fs::read_to_string(file)
        .ok()
        .and_then(|text| Settings::parse(&text).ok())
        .map(|settings| settings.value())
        .unwrap_or_default()
}
