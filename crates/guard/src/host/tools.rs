//! The hosts' tools, and which of their arguments matter.

use std::path::Path;

use serde_json::Value;

use crate::{
    effects::Use,
    event::{Action, Call},
};

const SHELL: &str = "shell Bash bash run_shell_command exec_command Monitor PowerShell";
const READ: &str = "read Read read_file view_image";
const WRITE: &str = "write Write write_file";
const EDIT: &str = "edit Edit replace MultiEdit multiedit NotebookEdit";
const PATCH: &str = "apply_patch patch";
/// They name paths, but show only what files there are.
const LISTING: &str = "Glob glob LS list list_directory";
const OTHERS: &str = "Grep grep grep_search read_many_files WebFetch webfetch web_fetch WebSearch websearch web_search \
                      google_web_search Agent Task task subagent spawn_agent invoke_agent TodoWrite todowrite write_todos \
                      update_plan Skill skill activate_skill AskUserQuestion ask_user question ExitPlanMode execute";

const PATH_KEYS: [&str; 5] = [
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "absolute_path",
];
const MORE_PATH_KEYS: [&str; 9] = [
    "paths",
    "dir_path",
    "file",
    "filename",
    "relative_path",
    "source",
    "destination",
    "include",
    "include_pattern",
];
const TEXT_KEYS: [&str; 5] = [
    "content",
    "new_string",
    "newString",
    "new_source",
    "newText",
];
const FOLDER_KEYS: [&str; 2] = ["workdir", "dir_path"];

pub(crate) fn tool_names() -> impl Iterator<Item = &'static str> {
    [SHELL, READ, WRITE, EDIT, PATCH, LISTING, OTHERS]
        .into_iter()
        .flat_map(str::split_whitespace)
}

pub(super) fn call(
    tool: &str,
    id: String,
    arguments: &Value,
    folder: &Path,
) -> Result<Call, String> {
    let is_among = |names: &str| crate::is_among(names, tool);
    let first = |keys: &[&str]| {
        keys.iter()
            .find_map(|key| arguments[key].as_str())
            .map(str::to_owned)
    };
    let needed = |keys: &[&str]| {
        first(keys).ok_or_else(|| format!("the call of {tool} has no `{}`", keys[0]))
    };
    // Tools from MCP servers are known only by what their names say.
    let says = |words: &[&str]| {
        let name = tool.rsplit("__").next().unwrap_or(tool).to_lowercase();
        words.iter().any(|word| name.contains(word))
    };
    let mut folder = folder.to_owned();

    let runs_a_line =
        says(&["shell", "bash", "command", "terminal", "exec"]) && arguments["command"].is_string();
    let action = if is_among(SHELL) || runs_a_line {
        folder.extend(first(&FOLDER_KEYS));
        let in_background = ["run_in_background", "is_background", "background"]
            .iter()
            .any(|key| arguments[key] == true);
        Action::Shell {
            line: needed(&["command", "cmd"])?,
            in_background: in_background || tool == "Monitor",
        }
    } else if is_among(READ) {
        Action::Read {
            path: needed(&PATH_KEYS)?,
        }
    } else if is_among(WRITE) {
        Action::Write {
            path: needed(&PATH_KEYS)?,
            text: written_text(arguments),
        }
    } else if is_among(EDIT) {
        Action::Edit {
            path: needed(&PATH_KEYS)?,
            text: written_text(arguments),
        }
    } else if is_among(PATCH) {
        Action::Patch {
            text: needed(&["command", "patchText"])?,
        }
    } else {
        let kind = if says(&["delete", "remove"]) {
            Use::Delete
        } else if says(&[
            "write", "edit", "create", "move", "rename", "replace", "insert", "update",
        ]) {
            Use::Write
        } else {
            Use::Read
        };
        let values = PATH_KEYS
            .iter()
            .chain(&MORE_PATH_KEYS)
            .chain(&["glob"])
            .map(|key| &arguments[key]);
        let values = values.flat_map(|value| {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
        });
        let is_listing = is_among(LISTING) || (kind == Use::Read && says(&["list", "tree"]));
        let paths = values
            .filter_map(Value::as_str)
            .filter(|path| !is_listing && !path.starts_with('!'));
        let text = (kind == Use::Write).then(|| written_text(arguments));
        // A filter like `.env*` takes in `.env`.
        Action::Other {
            kind,
            paths: paths
                .map(|path| path.trim_end_matches('*').to_owned())
                .collect(),
            text,
        }
    };
    Ok(Call {
        tool: tool.to_owned(),
        id,
        part_of: None,
        folder,
        action,
    })
}

fn written_text(arguments: &Value) -> String {
    let edits = [arguments]
        .into_iter()
        .chain(arguments["edits"].as_array().into_iter().flatten());
    edits
        .flat_map(|edit| TEXT_KEYS.iter().filter_map(|key| edit[key].as_str()))
        .collect::<Vec<_>>()
        .join("\n")
}
