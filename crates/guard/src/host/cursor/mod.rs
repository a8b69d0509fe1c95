//! Cursor. This was written from its documentation alone, and has not run in the real program.

use serde_json::{Value, json};

use super::{
    shared::{command_hooks::CommandHooks, json_servers::JsonServers},
    spec::{Abilities, Envelope, EventKind, HostSpec, Protection, ToolNames},
};
use crate::{
    surroundings::Machine,
    verdict::{Decision, Verdict},
};

const NAME: &str = "cursor";
const FOLDER: &str = ".cursor";
const PROMPT_EVENT: &str = "beforeSubmitPrompt";
const RESULT_EVENT: &str = "postToolUse";
const STOP_EVENT: &str = "stop";
const EVENTS: &[(&str, EventKind)] = &[
    ("preToolUse", EventKind::Call),
    (RESULT_EVENT, EventKind::Result),
    ("postToolUseFailure", EventKind::Failure),
    (PROMPT_EVENT, EventKind::Prompt),
    (STOP_EVENT, EventKind::Stop),
];

pub(super) static SPEC: HostSpec = HostSpec {
    name: NAME,
    program: "cursor-agent",
    project_variable: Some("CURSOR_PROJECT_DIR"),
    is_sender: Some(is_sender),
    abilities: Abilities {
        // It accepts `ask` before a tool, but runs the call.
        can_ask: false,
        warns_before_call: false,
        ..Abilities::ALL
    },
    tools: ToolNames {
        shell: &["Shell"],
        read: &["Read"],
        write: &["Write"],
        search: &["Grep"],
        other: &["Delete", "Task"],
        ..ToolNames::NONE
    },
    project_folder: FOLDER,
    user_folder: |around| around.home.join(FOLDER),
    hook_file: |_| "hooks.json",
    hook: &CommandHooks {
        host_name: NAME,
        events: EVENTS,
        shell_tool: "Shell",
        has_succeeded: Some(has_succeeded),
        reply,
        is_flat: true,
        add_defaults,
        ..CommandHooks::USUAL
    },
    server: &JsonServers::usual(".cursor/mcp.json"),
    install_note: |_| {
        Some(
            "beleg knows Cursor only from its documentation, so check with `beleg guard log` \
             that calls arrive",
        )
    },
    find_gaps: |_| Vec::new(),
    ask_about_hook: None,
    anchors_folders: None,
    protection: Protection {
        files: &["**/.cursor/hooks.json"],
        ..Protection::NONE
    },
};

fn is_sender(event: &Envelope, _machine: &dyn Machine) -> bool {
    EVENTS
        .iter()
        .any(|(name, _)| event.hook_event_name.as_deref() == Some(name))
}

/// The output is a text that holds JSON.
fn has_succeeded(output: &str) -> bool {
    let text: String = serde_json::from_str(output).unwrap_or_default();
    serde_json::from_str::<Value>(&text).is_ok_and(|result| result["exitCode"] == 0)
}

/// Nothing says that a search prints only names, as it does in Claude Code.
fn add_defaults(tool: &str, arguments: &mut Value) {
    if tool == "Grep"
        && let Some(arguments) = arguments.as_object_mut()
    {
        arguments.entry("output_mode").or_insert("content".into());
    }
}

fn reply(event_name: &str, verdict: &Verdict) -> String {
    let Some(message) = verdict.to_model.as_ref().or(verdict.to_user.as_ref()) else {
        return String::new();
    };
    let reply = match (event_name, verdict.decision == Decision::Block) {
        (PROMPT_EVENT, true) => json!({ "continue": false, "user_message": message }),
        (STOP_EVENT, true) => json!({ "followup_message": message }),
        (_, true) => {
            json!({ "permission": "deny", "user_message": message, "agent_message": message })
        }
        (RESULT_EVENT, false) => json!({ "additional_context": message }),
        (PROMPT_EVENT, false) => json!({ "continue": true, "user_message": message }),
        (_, false) => json!({ "user_message": message }),
    };
    format!("{reply}\n")
}
