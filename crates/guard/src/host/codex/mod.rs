//! Codex.

mod server;
mod trust;

use std::path::PathBuf;

use super::{
    shared::command_hooks::CommandHooks,
    spec::{Abilities, EventKind, HostSpec, Protection, ToolNames},
};
use crate::surroundings::Surroundings;

const NAME: &str = "codex";
const FOLDER: &str = ".codex";
const CONFIG_FILE: &str = "config.toml";
const INSTALL_NOTE: &str = "start `codex` here once, and trust the folder and the hooks; until \
                            then it skips them without a word";

pub(super) static SPEC: HostSpec = HostSpec {
    name: NAME,
    program: "codex",
    project_variable: None,
    is_sender: None,
    abilities: Abilities {
        // Codex runs a call that it is told to ask about.
        can_ask: false,
        tells_exit_status: false,
        ..Abilities::ALL
    },
    tools: ToolNames {
        shell: &["Bash", "exec_command"],
        read: &["view_image"],
        patch: &["apply_patch"],
        other: &["web_search", "spawn_agent", "update_plan"],
        ..ToolNames::NONE
    },
    project_folder: FOLDER,
    user_folder,
    hook_file: |_| "hooks.json",
    hook: &CommandHooks {
        host_name: NAME,
        events: &[
            ("PreToolUse", EventKind::Call),
            ("PostToolUse", EventKind::Result),
            ("UserPromptSubmit", EventKind::Prompt),
            ("Stop", EventKind::Stop),
        ],
        shell_tool: "Bash",
        ..CommandHooks::USUAL
    },
    server: &server::TomlServers,
    install_note: |_| Some(INSTALL_NOTE),
    find_gaps: trust::find_gaps,
    ask_about_hook: Some(trust::ask_codex),
    anchors_folders: None,
    protection: Protection {
        files: &["**/.codex/{hooks.json,config.toml}"],
        matching_examples: &["mv .codex .codex.off", "echo '{}' | beleg guard hook codex"],
        ..Protection::NONE
    },
};

fn user_folder(around: &Surroundings<'_>) -> PathBuf {
    around
        .folder_in_variable("CODEX_HOME")
        .unwrap_or_else(|| around.home.join(FOLDER))
}
