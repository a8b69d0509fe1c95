//! GitHub Copilot CLI. VS Code reads the same file of hooks.
//!
//! The events are registered under Claude Code's names. They then come in its form, and with its
//! names for the tools, though with other arguments.

use std::path::PathBuf;

use diagnostic::Diagnostic;
use serde_json::Value;

use super::{
    shared::{
        command_hooks::{CommandHooks, OffSwitch, USUAL_EVENTS},
        json_servers::JsonServers,
        json_settings::read_json,
        reply::json_reply,
    },
    spec::{Abilities, Envelope, HookPlace, HostSpec, Protection, Scope, ToolNames, hook_skipped},
};
use crate::{
    surroundings::{Machine, Surroundings},
    verdict::Verdict,
};

const NAME: &str = "copilot";
const PROJECT_VARIABLE: &str = "COPILOT_PROJECT_DIR";
const OFF_SWITCH: &str = "disableAllHooks";

pub(super) static SPEC: HostSpec = HostSpec {
    name: NAME,
    program: "copilot",
    project_variable: Some(PROJECT_VARIABLE),
    is_sender: Some(is_sender),
    abilities: Abilities::ALL,
    tools: ToolNames {
        shell: &["Bash", "bash", "powershell"],
        read: &["Read", "view"],
        write: &["Write", "create"],
        edit: &["Edit", "edit"],
        search: &["Grep", "grep", "rg"],
        other: &[
            "sql",
            "session_store_sql",
            "read_bash",
            "stop_bash",
            "read_agent",
            "write_agent",
        ],
        ..ToolNames::NONE
    },
    // Nearly every repository has `.github`, so only this folder shows that the host is in use.
    project_folder: ".github/hooks",
    user_folder,
    hook_file: |scope| match scope {
        Scope::Project | Scope::Shared => "beleg.json",
        Scope::User => "hooks/beleg.json",
    },
    hook: &CommandHooks {
        host_name: NAME,
        events: USUAL_EVENTS,
        shell_tool: "Bash",
        has_succeeded: Some(has_succeeded),
        is_hosts_own_prompt: |prompt| prompt.trim_start().starts_with("<system_notification>"),
        reply,
        is_flat: true,
        off_switch: Some(OffSwitch {
            setting: OFF_SWITCH,
            value: true,
        }),
        ..CommandHooks::USUAL
    },
    server: &JsonServers::usual(".mcp.json"),
    install_note: |scope| match scope {
        Scope::Project | Scope::Shared => Some(
            "start `copilot` here once, and trust the folder; until then it skips the hook \
             without a word",
        ),
        Scope::User => None,
    },
    find_gaps,
    ask_about_hook: None,
    anchors_folders: None,
    protection: Protection {
        files: &[
            "**/{.github,.copilot}/hooks/beleg.json",
            "**/.github/copilot/settings{,.local}.json",
            "**/.copilot/{settings,config}.json",
        ],
        passing_examples: &["touch .github/workflows/ci.yml"],
        ..Protection::NONE
    },
};

fn user_folder(around: &Surroundings<'_>) -> PathBuf {
    around
        .folder_in_variable("COPILOT_HOME")
        .unwrap_or_else(|| around.home.join(".copilot"))
}

/// The variable alone proves nothing, since Copilot may have started Claude Code. But Claude Code's
/// events have no time.
fn is_sender(event: &Envelope, machine: &dyn Machine) -> bool {
    event.camel_case_tool_name.is_some()
        || (event.timestamp.is_some() && machine.variable(PROJECT_VARIABLE).is_some())
}

/// The exit status is only at the end of the text for the model.
fn has_succeeded(response: &str) -> bool {
    let response: Value = serde_json::from_str(response).unwrap_or_default();
    let text = response["text_result_for_llm"]
        .as_str()
        .or(response["textResultForLlm"].as_str());
    text.is_some_and(|text| text.trim_end().ends_with(" with exit code 0>"))
}

/// The CLI reads some fields only at the top level, and VS Code only in `hookSpecificOutput`.
fn reply(event_name: &str, verdict: &Verdict) -> String {
    let Ok(Value::Object(mut reply)) = serde_json::from_str(&json_reply(event_name, verdict))
    else {
        return String::new();
    };
    if let Some(Value::Object(specific)) = reply.get("hookSpecificOutput").cloned() {
        reply.extend(
            specific
                .into_iter()
                .filter(|(key, _)| key != "hookEventName"),
        );
    }
    format!("{}\n", Value::Object(reply))
}

fn find_gaps(place: &HookPlace<'_>) -> Vec<Diagnostic> {
    let around = &place.around;
    let own = ["settings.json", "config.json"].map(|name| user_folder(around).join(name));
    let of_project = ["settings.json", "settings.local.json"]
        .map(|name| around.root.join(".github/copilot").join(name));
    let mut found = Vec::new();
    for file in own.iter().chain(&of_project) {
        if read_json(file)[OFF_SWITCH] == true {
            found.push(hook_skipped(format!(
                "`{OFF_SWITCH}` in {} turns all hooks off",
                around.show(file)
            )));
        }
    }
    let lists_project = |file: &PathBuf| {
        let settings = read_json(file);
        let mut folders = settings["trustedFolders"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        folders.any(|folder| around.root.starts_with(folder))
    };
    let trusts_all = around.machine.variable("COPILOT_ALLOW_ALL").as_deref() == Some("true");
    if place.scope != Scope::User && !trusts_all && !own.iter().any(lists_project) {
        let gap = hook_skipped("this folder is not trusted yet, so its hooks are skipped");
        found.push(
            gap.with_hint("start `copilot` here, and trust the folder")
                .into_warning(),
        );
    }
    found
}
