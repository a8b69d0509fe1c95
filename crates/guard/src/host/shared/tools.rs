//! Turns a tool's name and its JSON arguments into a [`Call`].
//!
//! A name that any host knows is understood in every host, since plugins often copy the tools of
//! another host. For the same reason the keys of the arguments are one list. A tool that no host
//! knows, such as one from an MCP server, is classified by the words in its name.

use std::{path::Path, slice};

use serde_json::Value;

use crate::{
    effects::Use,
    event::{Action, Call},
    host::{Host, spec::ToolNames},
};

/// The names that contracts can use whatever the host is.
const PORTABLE_NAMES: ToolNames = ToolNames {
    shell: &["shell"],
    read: &["read"],
    write: &["write"],
    edit: &["edit"],
    ..ToolNames::NONE
};

// These are the keys under which tools take their arguments. If a call has none of the keys that
// it needs, the error names the first.
const LINE_KEYS: &[&str] = &["command", "cmd"];
const FOLDER_KEYS: &[&str] = &["workdir", "dir_path"];
const BACKGROUND_KEYS: &[&str] = &["run_in_background", "is_background", "background"];
const PATCH_KEYS: &[&str] = &["command", "patchText"];
const TEXT_KEYS: &[&str] = &[
    "content",
    "new_string",
    "newString",
    "new_source",
    "newText",
];
const PATH_KEYS: &[&str] = &[
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "absolute_path",
];
/// Search tools and unknown tools may also have paths or globs under these keys.
const MORE_PATH_KEYS: &[&str] = &[
    "paths",
    "dir_path",
    "file",
    "filename",
    "relative_path",
    "source",
    "destination",
    "include",
    "include_pattern",
    "glob",
];

// These words in the name of an unknown tool tell what it does.
const SHELL_WORDS: &[&str] = &["shell", "bash", "command", "terminal", "exec"];
const DELETING_WORDS: &[&str] = &["delete", "remove"];
const WRITING_WORDS: &[&str] = &[
    "write", "edit", "create", "move", "rename", "replace", "insert", "update",
];
const LISTING_WORDS: &[&str] = &["list", "tree"];

/// Picks the names of one kind of tool.
type ToolKind = fn(&ToolNames) -> &'static [&'static str];

/// The names of all known tools.
pub(crate) fn tool_names() -> impl Iterator<Item = &'static str> {
    let kinds: [ToolKind; 8] = [
        |tools| tools.shell,
        |tools| tools.background_shell,
        |tools| tools.read,
        |tools| tools.write,
        |tools| tools.edit,
        |tools| tools.patch,
        |tools| tools.listing,
        |tools| tools.other,
    ];
    kinds.into_iter().flat_map(names_of)
}

/// The names of one kind of tool, with the portable name first.
fn names_of(kind: ToolKind) -> impl Iterator<Item = &'static str> {
    let of_hosts = Host::ALL
        .iter()
        .flat_map(move |host| kind(&host.spec().tools));
    kind(&PORTABLE_NAMES).iter().chain(of_hosts).copied()
}

/// The call of `tool` by an agent that is working in `folder`.
pub(crate) fn read_call(
    tool: &str,
    id: String,
    arguments: &Value,
    folder: &Path,
) -> Result<Call, String> {
    let tool_use = ToolUse { tool, arguments };
    let action = tool_use.action()?;
    let mut folder = folder.to_owned();
    if let Action::Shell { .. } = action
        && let Some(own_folder) = tool_use.argument(FOLDER_KEYS)
    {
        folder.push(own_folder);
    }
    Ok(Call {
        tool: tool.to_owned(),
        id,
        part_of: None,
        folder,
        action,
    })
}

/// A tool's name with the arguments of one call.
struct ToolUse<'a> {
    tool: &'a str,
    arguments: &'a Value,
}

impl ToolUse<'_> {
    fn action(&self) -> Result<Action, String> {
        let is_background_shell = self.is(|tools| tools.background_shell);
        let is_shell = self.is(|tools| tools.shell)
            || is_background_shell
            || (self.name_has(SHELL_WORDS) && self.arguments["command"].is_string());
        let action = if is_shell {
            let asks_for_background = BACKGROUND_KEYS
                .iter()
                .any(|key| self.arguments[key] == true);
            Action::Shell {
                line: self.required(LINE_KEYS)?,
                in_background: is_background_shell || asks_for_background,
            }
        } else if self.is(|tools| tools.read) {
            Action::Read {
                path: self.required(PATH_KEYS)?,
            }
        } else if self.is(|tools| tools.write) {
            Action::Write {
                path: self.required(PATH_KEYS)?,
                text: self.written_text(),
            }
        } else if self.is(|tools| tools.edit) {
            Action::Edit {
                path: self.required(PATH_KEYS)?,
                text: self.written_text(),
            }
        } else if self.is(|tools| tools.patch) {
            Action::Patch {
                text: self.required(PATCH_KEYS)?,
            }
        } else {
            self.other_action()
        };
        Ok(action)
    }

    fn other_action(&self) -> Action {
        let kind = if self.name_has(DELETING_WORDS) {
            Use::Delete
        } else if self.name_has(WRITING_WORDS) {
            Use::Write
        } else {
            Use::Read
        };
        let only_lists =
            self.is(|tools| tools.listing) || (kind == Use::Read && self.name_has(LISTING_WORDS));
        let paths = if only_lists { Vec::new() } else { self.paths() };
        let text = if kind == Use::Write {
            Some(self.written_text())
        } else {
            None
        };
        Action::Other { kind, paths, text }
    }

    fn paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for key in PATH_KEYS.iter().chain(MORE_PATH_KEYS) {
            let values = match &self.arguments[key] {
                Value::Array(values) => values.as_slice(),
                value => slice::from_ref(value),
            };
            for path in values.iter().filter_map(Value::as_str) {
                // A glob that starts with `!` leaves files out, and `.env*` takes in `.env`.
                if !path.starts_with('!') {
                    paths.push(path.trim_end_matches('*').to_owned());
                }
            }
        }
        paths
    }

    /// All new text in the call, which may hold a list of edits.
    fn written_text(&self) -> String {
        let mut edits = vec![self.arguments];
        if let Some(listed) = self.arguments["edits"].as_array() {
            edits.extend(listed);
        }
        let mut texts = Vec::new();
        for edit in edits {
            texts.extend(TEXT_KEYS.iter().filter_map(|key| edit[key].as_str()));
        }
        texts.join("\n")
    }

    fn is(&self, kind: ToolKind) -> bool {
        names_of(kind).any(|name| name == self.tool)
    }

    /// Whether the tool's name holds one of `words`. The server in `mcp__server__tool` is left out.
    fn name_has(&self, words: &[&str]) -> bool {
        let name = self
            .tool
            .rsplit("__")
            .next()
            .unwrap_or(self.tool)
            .to_lowercase();
        words.iter().any(|word| name.contains(word))
    }

    /// The text under the first of `keys` that has one.
    fn argument(&self, keys: &[&str]) -> Option<&str> {
        keys.iter().find_map(|key| self.arguments[key].as_str())
    }

    fn required(&self, keys: &[&str]) -> Result<String, String> {
        match self.argument(keys) {
            Some(text) => Ok(text.to_owned()),
            None => Err(format!("the call of {} has no `{}`", self.tool, keys[0])),
        }
    }
}
