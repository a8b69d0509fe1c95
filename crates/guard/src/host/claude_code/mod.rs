//! Claude Code.

use std::path::{Path, PathBuf};

use diagnostic::Diagnostic;
use serde::Deserialize;

use super::{
    shared::{
        command_hooks::{CommandHooks, OffSwitch, USUAL_EVENTS},
        gaps,
        json_servers::JsonServers,
        json_settings::read_json,
    },
    spec::{Abilities, HookPlace, HostSpec, Protection, Scope, ToolNames, hook_skipped},
};
use crate::surroundings::Surroundings;

const NAME: &str = "claude-code";
const FOLDER: &str = ".claude";
/// This variable moves the user's settings to another folder.
const FOLDER_VARIABLE: &str = "CLAUDE_CONFIG_DIR";
/// The settings that an organisation sets for its users, on Linux and on macOS.
const MANAGED_SETTINGS: [&str; 2] = [
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
];

pub(super) static SPEC: HostSpec = HostSpec {
    name: NAME,
    program: "claude",
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    is_sender: None,
    abilities: Abilities::ALL,
    tools: ToolNames {
        shell: &["Bash", "PowerShell"],
        background_shell: &["Monitor"],
        read: &["Read"],
        write: &["Write"],
        edit: &["Edit", "MultiEdit", "NotebookEdit"],
        patch: &[],
        listing: &["Glob", "LS"],
        search: &["Grep"],
        other: &[
            "WebFetch",
            "WebSearch",
            "Agent",
            "Task",
            "TodoWrite",
            "Skill",
            "AskUserQuestion",
            "ExitPlanMode",
        ],
    },
    project_folder: FOLDER,
    user_folder,
    hook_file,
    hook: &CommandHooks {
        host_name: NAME,
        events: USUAL_EVENTS,
        shell_tool: "Bash",
        timeout_units_per_second: 1,
        has_succeeded: Some(has_succeeded),
        // Such a prompt announces the end of background work.
        is_hosts_own_prompt: |prompt| prompt.trim_start().starts_with("<task-notification>"),
        off_switch: Some(OffSwitch {
            setting: "disableAllHooks",
            value: true,
        }),
        ..CommandHooks::USUAL
    },
    server: &JsonServers::usual(".mcp.json"),
    install_note,
    find_gaps,
    ask_about_hook: None,
    anchors_folders: None,
    protection: Protection {
        files: &["**/.claude/settings{,.local}.json"],
        commands: &["claude --bare"],
        arguments: &["*disableAllHooks*"],
        matching_examples: &[
            r#"echo '{"disableAllHooks": true}' | tee .claude/settings.local.json"#,
        ],
        passing_examples: &[
            "cat beleg.yaml .claude/settings.json",
            "mkdir -p .claude/commands",
        ],
        ..Protection::NONE
    },
};

fn user_folder(around: &Surroundings<'_>) -> PathBuf {
    around
        .folder_in_variable(FOLDER_VARIABLE)
        .unwrap_or_else(|| around.home.join(FOLDER))
}

fn hook_file(scope: Scope) -> &'static str {
    match scope {
        // Claude Code overlooks the root's `settings.json` when it is started in a subfolder.
        Scope::Project => "settings.local.json",
        Scope::Shared | Scope::User => "settings.json",
    }
}

fn install_note(scope: Scope) -> Option<&'static str> {
    match scope {
        Scope::Shared => {
            Some("Claude Code reads this file only if it is started in the project's root")
        }
        Scope::Project | Scope::User => None,
    }
}

/// A failed call has an event of its own, so it is enough that the call has run to its end.
fn has_succeeded(response: &str) -> bool {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct BashResponse {
        interrupted: bool,
        background_task_id: Option<String>,
    }

    let response: BashResponse = serde_json::from_str(response).unwrap_or_default();
    !response.interrupted && response.background_task_id.is_none()
}

fn find_gaps(place: &HookPlace<'_>) -> Vec<Diagnostic> {
    let around = &place.around;
    let mut found = Vec::new();
    if MANAGED_SETTINGS
        .iter()
        .any(|file| forbids_own_hooks(Path::new(file)))
    {
        let gap = hook_skipped("your organisation's managed settings forbid this hook");
        found.push(gap.with_hint("ask whoever manages them"));
    }
    if !is_folder_trusted(around) {
        let gap = hook_skipped("this folder is not trusted yet, and no hook runs before it is");
        found.push(
            gap.with_hint("start `claude` here, and trust the folder")
                .into_warning(),
        );
    }
    if place.scope == Scope::Shared {
        found.push(gaps::overlooked_in_subfolders(&SPEC));
    }
    found.extend(gaps::disabling_variable(around, "CLAUDE_CODE_SIMPLE"));
    found.extend(gaps::aliases_with_flag(around, &SPEC, "--bare"));
    found
}

fn forbids_own_hooks(managed_settings: &Path) -> bool {
    let settings = read_json(managed_settings);
    settings["disableAllHooks"] == true || settings["allowManagedHooksOnly"] == true
}

/// Whether the user has trusted the project's folder, or a folder above it.
fn is_folder_trusted(around: &Surroundings<'_>) -> bool {
    let state_folder = match around.machine.variable(FOLDER_VARIABLE) {
        Some(folder) => PathBuf::from(folder),
        None => around.home.to_owned(),
    };
    let state = read_json(&state_folder.join(".claude.json"));
    around.root.ancestors().any(|folder| {
        state["projects"][&*folder.to_string_lossy()]["hasTrustDialogAccepted"] == true
    })
}
