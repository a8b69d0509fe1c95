//! OpenCode 1 and 2. They have no command hooks, so beleg installs a plugin that calls it.

mod events;
mod plugin;

use std::path::PathBuf;

use diagnostic::Diagnostic;
use jsonc_parser::json;

use super::{
    shared::{gaps, json_servers::JsonServers},
    spec::{Abilities, AnchorsFolders, ForbiddenText, HookPlace, HostSpec, Protection, ToolNames},
};
use crate::surroundings::Surroundings;

const FOLDER: &str = ".opencode";
const FOLDER_IN_HOME: &str = ".config/opencode";

pub(super) static SPEC: HostSpec = HostSpec {
    name: "opencode",
    program: "opencode",
    project_variable: None,
    is_sender: None,
    abilities: Abilities {
        // Version 1 has no way to ask, and with `--auto` version 2 answers for itself.
        can_ask: false,
        warns_before_call: false,
        ..Abilities::ALL
    },
    tools: ToolNames {
        shell: &["shell", "bash"],
        background_shell: &[],
        read: &["read"],
        write: &["write"],
        edit: &["edit", "multiedit"],
        patch: &["apply_patch", "patch"],
        listing: &["glob", "list"],
        search: &["grep"],
        other: &[
            "webfetch",
            "websearch",
            "task",
            "subagent",
            "todowrite",
            "skill",
            "question",
            "execute",
        ],
    },
    project_folder: FOLDER,
    user_folder,
    hook_file: |_| "plugins/beleg.js",
    hook: &plugin::Plugin,
    server: &JsonServers {
        file: "opencode.json",
        other_file: Some("opencode.jsonc"),
        section: "mcp",
        entry: |program| json!({ "type": "local", "command": [program, "mcp"] }),
    },
    install_note: |_| None,
    find_gaps,
    ask_about_hook: None,
    anchors_folders: Some(AnchorsFolders {
        in_project: FOLDER,
        in_home: FOLDER_IN_HOME,
    }),
    protection: Protection {
        files: &[
            "**/.opencode/opencode-semantic-anchors.yaml",
            "**/{.opencode,.config/opencode}/plugins/beleg.js",
        ],
        // In the list of plugins, a name after a minus sign turns that plugin off.
        texts: &[ForbiddenText {
            files: "opencode.json{,c}",
            expression: r#""-(beleg|\*)""#,
        }],
        commands: &["opencode --pure"],
        ..Protection::NONE
    },
};

fn user_folder(around: &Surroundings<'_>) -> PathBuf {
    match around.folder_in_variable("XDG_CONFIG_HOME") {
        Some(config_home) => config_home.join("opencode"),
        None => around.home.join(FOLDER_IN_HOME),
    }
}

fn find_gaps(place: &HookPlace<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    found.extend(gaps::disabling_variable(&place.around, "OPENCODE_PURE"));
    found.extend(gaps::aliases_with_flag(&place.around, &SPEC, "--pure"));
    found
}
