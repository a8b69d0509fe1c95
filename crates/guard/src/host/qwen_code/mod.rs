//! Qwen Code.

use std::path::PathBuf;

use diagnostic::Diagnostic;
use serde_json::Value;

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

const NAME: &str = "qwen-code";
const FOLDER: &str = ".qwen";
const SETTINGS_FILE: &str = "settings.json";

pub(super) static SPEC: HostSpec = HostSpec {
    name: NAME,
    program: "qwen",
    project_variable: Some("QWEN_PROJECT_DIR"),
    is_sender: None,
    abilities: Abilities {
        // It denies a call that it is told to ask about, and asks nobody.
        can_ask: false,
        warns_before_call: false,
        ..Abilities::ALL
    },
    tools: ToolNames {
        shell: &["run_shell_command"],
        background_shell: &["monitor"],
        read: &["read_file"],
        write: &["write_file"],
        edit: &["edit"],
        patch: &[],
        listing: &["glob", "list_directory"],
        search: &["grep_search"],
        other: &[
            "agent",
            "web_fetch",
            "todo_write",
            "skill",
            "tool_search",
            "ask_user_question",
        ],
    },
    project_folder: FOLDER,
    user_folder,
    hook_file: |_| SETTINGS_FILE,
    hook: &CommandHooks {
        host_name: NAME,
        events: USUAL_EVENTS,
        shell_tool: "run_shell_command",
        timeout_units_per_second: 1000,
        has_succeeded: Some(has_succeeded),
        // It reports an empty prompt each time that it hands the model a tool's result.
        is_hosts_own_prompt: |prompt| {
            prompt.is_empty() || prompt.trim_start().starts_with("<task-notification>")
        },
        off_switch: Some(OffSwitch {
            setting: "disableAllHooks",
            value: true,
        }),
        ..CommandHooks::USUAL
    },
    server: &JsonServers::usual(".qwen/settings.json"),
    install_note: |scope| match scope {
        Scope::Project | Scope::Shared => {
            Some("Qwen Code reads this file only if it is started in the project's root")
        }
        Scope::User => None,
    },
    find_gaps,
    ask_about_hook: None,
    anchors_folders: None,
    protection: Protection {
        files: &["**/.qwen/{settings,trustedFolders}.json"],
        commands: &["qwen --bare"],
        ..Protection::NONE
    },
};

fn user_folder(around: &Surroundings<'_>) -> PathBuf {
    around
        .folder_in_variable("QWEN_HOME")
        .unwrap_or_else(|| around.home.join(FOLDER))
}

/// The exit status is only in the text for the model, after the line's own output.
fn has_succeeded(response: &str) -> bool {
    let response: Value = serde_json::from_str(response).unwrap_or_default();
    let text = response["llmContent"].as_str().unwrap_or_default();
    text.rsplit_once("\nExit Code: ")
        .is_some_and(|(_, rest)| rest.lines().next() == Some("0"))
}

fn find_gaps(place: &HookPlace<'_>) -> Vec<Diagnostic> {
    let around = &place.around;
    let mut found = Vec::new();
    found.extend(gaps::disabling_variable(around, "QWEN_CODE_SIMPLE"));
    found.extend(gaps::aliases_with_flag(around, &SPEC, "--bare"));
    if place.scope == Scope::User {
        return found;
    }
    let folder = user_folder(around);
    let asks_for_trust =
        read_json(&folder.join(SETTINGS_FILE))["security"]["folderTrust"]["enabled"] == true;
    if asks_for_trust
        && gaps::listed_trust(around, &folder.join("trustedFolders.json")) == Some(false)
    {
        let gap = hook_skipped("this folder is not trusted, so its hooks are skipped");
        found.push(gap.with_hint("start `qwen` here, and trust the folder"));
    }
    found.push(gaps::overlooked_in_subfolders(&SPEC));
    found
}
