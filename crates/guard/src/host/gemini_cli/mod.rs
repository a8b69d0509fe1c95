//! Gemini CLI.

use std::path::PathBuf;

use diagnostic::Diagnostic;
use serde::Deserialize;

use super::{
    shared::{
        command_hooks::{CommandHooks, OffSwitch},
        gaps,
        json_servers::JsonServers,
        json_settings::read_json,
    },
    spec::{Abilities, EventKind, HookPlace, HostSpec, Protection, Scope, ToolNames, hook_skipped},
};
use crate::surroundings::Surroundings;

const NAME: &str = "gemini-cli";
const FOLDER: &str = ".gemini";
const SETTINGS_FILE: &str = "settings.json";

pub(super) static SPEC: HostSpec = HostSpec {
    name: NAME,
    program: "gemini",
    project_variable: Some("GEMINI_PROJECT_DIR"),
    is_sender: None,
    abilities: Abilities {
        // A headless run that is told to ask ends without a word.
        can_ask: false,
        warns_before_call: false,
        tells_exit_status: true,
        repeats_refused_answer: true,
    },
    tools: ToolNames {
        shell: &["run_shell_command"],
        read: &["read_file"],
        write: &["write_file"],
        edit: &["replace"],
        listing: &["glob", "list_directory"],
        search: &["grep_search"],
        other: &[
            "read_many_files",
            "web_fetch",
            "google_web_search",
            "invoke_agent",
            "write_todos",
            "activate_skill",
            "ask_user",
        ],
        ..ToolNames::NONE
    },
    project_folder: FOLDER,
    user_folder,
    hook_file: |_| SETTINGS_FILE,
    hook: &CommandHooks {
        host_name: NAME,
        events: &[
            ("BeforeTool", EventKind::Call),
            ("AfterTool", EventKind::Result),
            ("BeforeAgent", EventKind::Prompt),
            ("AfterAgent", EventKind::Stop),
        ],
        shell_tool: "run_shell_command",
        timeout_units_per_second: 1000,
        has_succeeded: Some(has_succeeded),

        off_switch: Some(OffSwitch {
            setting: "hooksConfig.enabled",
            value: false,
        }),
        disabled_list: Some("hooksConfig.disabled"),
        ..CommandHooks::USUAL
    },
    server: &JsonServers::usual(".gemini/settings.json"),
    install_note,
    find_gaps,
    ask_about_hook: None,
    anchors_folders: None,
    protection: Protection {
        files: &["**/.gemini/{settings,trustedFolders}.json"],
        commands: &["gemini --skip-trust"],
        ..Protection::NONE
    },
};

fn user_folder(around: &Surroundings<'_>) -> PathBuf {
    match around.folder_in_variable("GEMINI_CLI_HOME") {
        Some(home) => home.join(FOLDER),
        None => around.home.join(FOLDER),
    }
}

fn install_note(scope: Scope) -> Option<&'static str> {
    match scope {
        Scope::Project | Scope::Shared => Some(
            "Gemini CLI reads this file only if it is started in the project's root and trusts \
             it; `--user` has neither gap",
        ),
        Scope::User => None,
    }
}

/// The exit status is only in the text for the model, which names it if the line failed.
fn has_succeeded(response: &str) -> bool {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct ShellResponse {
        llm_content: String,
    }

    let response: ShellResponse = serde_json::from_str(response).unwrap_or_default();
    let text = response.llm_content;
    text.contains("Output: ") && !text.contains("\nExit Code: ") && !text.contains("\nSignal: ")
}

fn find_gaps(place: &HookPlace<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    // The hooks in the user's own settings always run.
    if place.scope == Scope::User {
        return found;
    }
    if !is_folder_trusted(&place.around) {
        let gap = hook_skipped("this folder is not trusted, so its hooks are skipped");
        found.push(gap.with_hint("start `gemini` here, and trust the folder"));
    }
    found.push(gaps::overlooked_in_subfolders(&SPEC));
    found.extend(gaps::aliases_with_flag(
        &place.around,
        &SPEC,
        "--skip-trust",
    ));
    found
}

fn is_folder_trusted(around: &Surroundings<'_>) -> bool {
    let folder = user_folder(around);
    let settings = read_json(&folder.join(SETTINGS_FILE));
    if settings["security"]["folderTrust"]["enabled"] == false
        || gaps::is_switched_on(around, "GEMINI_CLI_TRUST_WORKSPACE")
    {
        return true;
    }
    gaps::listed_trust(around, &folder.join("trustedFolders.json")) == Some(true)
}
