//! Turns a tool's name and its JSON arguments into a [`Call`].
//!
//! A name that any host knows is understood in every host, since plugins often copy the tools of
//! another host. For the same reason the keys of the arguments are one list. A tool that no host
//! knows, such as one from an MCP server, is classified by the words in its name.

use std::{
    path::{Path, PathBuf},
    slice,
};

use serde_json::Value;

use crate::{
    effects::Use,
    event::{Action, Call, Details},
    host::{Host, spec::ToolNames},
    search::Search,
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
const FOLDER_KEYS: &[&str] = &["workdir", "dir_path", "directory", "working_directory"];
const BACKGROUND_KEYS: &[&str] = &["run_in_background", "is_background", "background"];
const PATCH_KEYS: &[&str] = &["command", "patchText"];
const TEXT_KEYS: &[&str] = &[
    "content",
    "new_string",
    "newString",
    "new_source",
    "newText",
    "new_str",
    "file_text",
    "contents",
];
const OLD_TEXT_KEYS: &[&str] = &["old_string", "oldString", "oldText", "old_str"];
const PATH_KEYS: &[&str] = &[
    "file_path",
    "filePath",
    "path",
    "notebook_path",
    "absolute_path",
];
/// Search tools and unknown tools may also have paths under these keys.
const MORE_PATH_KEYS: &[&str] = &[
    "paths",
    "dir_path",
    "file",
    "files",
    "filename",
    "relative_path",
    "source",
    "destination",
];
/// These keys hold globs. A search tool opens what fits them, and so may an unknown tool.
const GLOB_KEYS: &[&str] = &["include", "include_pattern", "glob"];

/// A text under one of these keys is for a database, whatever the tool is called.
const SQL_KEYS: &[&str] = &[
    "sql",
    "sql_query",
    "sqlStatements",
    "statement",
    "statements",
];
/// A text under `query` is for a database if the tool's whole name has one of these words.
const DATABASE_WORDS: &[&str] = &[
    "sql",
    "query",
    "execute",
    "migration",
    "database",
    "postgres",
    "db",
];

// These words in the name of an unknown tool tell what it does.
const SHELL_WORDS: &[&str] = &["shell", "bash", "command", "terminal", "exec"];
const DELETING_WORDS: &[&str] = &["delete", "remove"];
const WRITING_WORDS: &[&str] = &[
    "write", "edit", "create", "move", "rename", "replace", "insert", "update",
];
const LISTING_WORDS: &[&str] = &["list", "tree"];
/// A writing tool with one of these words leaves nothing of the file that was there.
const REPLACING_WORDS: &[&str] = &["write", "create", "move", "rename"];
/// These words are hardly ever nouns, so the tool's own name starts with them at the latest.
const READING_VERBS: &[&str] = &["read", "get", "fetch"];
/// With the lists above, these tell a tool's own name from a server's.
const OTHER_VERBS: &[&str] = &["search", "find", "view", "show", "open", "query"];

/// Picks the names of one kind of tool.
type ToolKind = fn(&ToolNames) -> &'static [&'static str];

/// The names of the portable tools, and of those of `hosts`.
pub(crate) fn tool_names(hosts: &'static [Host]) -> impl Iterator<Item = &'static str> {
    let kinds: [ToolKind; 9] = [
        |tools| tools.search,
        |tools| tools.shell,
        |tools| tools.background_shell,
        |tools| tools.read,
        |tools| tools.write,
        |tools| tools.edit,
        |tools| tools.patch,
        |tools| tools.listing,
        |tools| tools.other,
    ];
    kinds
        .into_iter()
        .flat_map(move |kind| names_of(kind, hosts))
}

/// The names of one kind of tool, with the portable name first.
fn names_of(kind: ToolKind, hosts: &'static [Host]) -> impl Iterator<Item = &'static str> {
    let of_hosts = hosts.iter().flat_map(move |host| kind(&host.spec().tools));
    kind(&PORTABLE_NAMES).iter().chain(of_hosts).copied()
}

/// The call of `tool` by an agent that is working in `folder`.
pub(crate) fn read_call(
    tool: &str,
    id: String,
    arguments: Value,
    folder: &Path,
) -> Result<Call, String> {
    let tool_use = ToolUse {
        tool,
        own_name: own_name(tool),
        arguments: &arguments,
    };
    let action = tool_use.action()?;
    let mut folder = folder.to_owned();
    if let Action::Shell { .. } = action
        && let Some(own_folder) = tool_use.argument(FOLDER_KEYS)
    {
        folder.push(own_folder);
    }
    let details = Details {
        replaced: tool_use.texts(OLD_TEXT_KEYS),
        replaces_files: matches!(action, Action::Other { .. })
            && tool_use.name_has(REPLACING_WORDS),
        search: tool_use.search(),
        queries: tool_use.queries(),
        input: arguments,
    };
    Ok(Call {
        tool: tool.to_owned(),
        id,
        part_of: None,
        folder,
        action,
        details: Box::new(details),
    })
}

/// A tool's name in small letters, without the MCP server that hosts put in front of it as
/// `mcp__server__tool`, `mcp_server_tool` or `server_tool`.
fn own_name(tool: &str) -> String {
    let name = tool.to_lowercase();
    if let Some((_, own)) = name.rsplit_once("__").or(name.rsplit_once(':')) {
        return own.to_owned();
    }
    let words: Vec<&str> = name.split('_').collect();
    let verbs = [DELETING_WORDS, WRITING_WORDS, LISTING_WORDS, OTHER_VERBS];
    let is_verb = |word: &&str| verbs.iter().any(|list| list.contains(word));
    let start = match words.iter().position(|word| READING_VERBS.contains(word)) {
        Some(verb) => verb,
        None if words[0] == "mcp" && words.len() > 2 => 2,
        // Without a prefix, the first word may be the verb of a plugin's tool, as in `delete_file`.
        None if words.len() > 2
            && words[1..].iter().any(is_verb)
            && words[1] != "and"
            && words[1] != "or" =>
        {
            1
        }
        None => 0,
    };
    words[start..].join("_")
}

/// A tool's name with the arguments of one call.
struct ToolUse<'a> {
    tool: &'a str,
    /// The name without a server's.
    own_name: String,
    arguments: &'a Value,
}

impl ToolUse<'_> {
    fn action(&self) -> Result<Action, String> {
        let is_background_shell = self.is(|tools| tools.background_shell);
        let is_shell = self.is(|tools| tools.shell)
            || is_background_shell
            || (self.arguments["command"].is_string() && self.may_be_shell());
        // Copilot CLI reports its tool for patches under the name of the one for edits.
        let bare_patch = self
            .arguments
            .as_str()
            .or(self.argument(&["input", "patch"]));
        let action = if let Some(patch) =
            bare_patch.filter(|text| text.trim_start().starts_with("*** Begin Patch"))
        {
            Action::Patch {
                text: patch.to_owned(),
            }
        } else if is_shell {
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
        let mut paths = self.listed(PATH_KEYS);
        paths.extend(self.listed(MORE_PATH_KEYS));
        if !self.is(|tools| tools.search) {
            paths.extend(self.listed(GLOB_KEYS));
        }
        // A glob that starts with `!` leaves files out, and `.env*` takes in `.env`.
        let included = paths.into_iter().filter(|path| !path.starts_with('!'));
        included
            .map(|path| path.trim_end_matches('*').to_owned())
            .collect()
    }

    /// The texts under `keys`, each of which may hold one or a list.
    fn listed(&self, keys: &[&str]) -> Vec<&str> {
        let mut texts = Vec::new();
        for key in keys {
            let values = match &self.arguments[key] {
                Value::Array(values) => values.as_slice(),
                value => slice::from_ref(value),
            };
            texts.extend(values.iter().filter_map(Value::as_str));
        }
        texts
    }

    fn queries(&self) -> Vec<String> {
        // A host's own tool for SQL works on its notes for the session.
        if self.is(|tools| tools.other) {
            return Vec::new();
        }
        let mut queries = self.listed(SQL_KEYS);
        let name = self.tool.to_lowercase();
        // A search of a database's manual may well ask about `DROP TABLE`.
        if DATABASE_WORDS.iter().any(|word| name.contains(word))
            && !self.name_has(&["search", "docs"])
        {
            queries.extend(self.listed(&["query", "queries"]));
        }
        queries.into_iter().map(str::to_owned).collect()
    }

    /// The hosts' search tools take hidden files in, and leave out what git ignores.
    fn search(&self) -> Option<Search> {
        if !self.is(|tools| tools.search) {
            return None;
        }
        // Claude Code's tool prints only the files' names, unless it is asked for their lines.
        let prints_lines = match self.argument(&["output_mode"]) {
            Some(mode) => mode == "content",
            None => self.tool != "Grep" && self.arguments["names_only"] != true,
        };
        if !prints_lines {
            return None;
        }
        let owned = |texts: Vec<&str>| texts.into_iter().map(str::to_owned).collect();
        let globs = self.listed(GLOB_KEYS);
        let mut folders = self.listed(&["path", "dir_path", "paths"]);
        if folders.is_empty() {
            folders.push(".");
        }
        Some(Search {
            folders: folders.into_iter().map(PathBuf::from).collect(),
            globs: owned(globs.into_iter().flat_map(str::split_whitespace).collect()),
            types: owned(self.listed(&["type"])),
            skips_ignored: self.arguments["no_ignore"] != true,
            skips_hidden: false,
        })
    }

    /// All new text in the call, which may hold a list of edits.
    fn written_text(&self) -> String {
        self.texts(TEXT_KEYS).unwrap_or_default()
    }

    /// What the call and its list of edits have under `keys`, if they have anything.
    fn texts(&self, keys: &[&str]) -> Option<String> {
        let mut edits = vec![self.arguments];
        if let Some(listed) = self.arguments["edits"].as_array() {
            edits.extend(listed);
        }
        let mut texts = Vec::new();
        for edit in edits {
            texts.extend(keys.iter().filter_map(|key| edit[key].as_str()));
        }
        if texts.is_empty() {
            None
        } else {
            Some(texts.join("\n"))
        }
    }

    fn is(&self, kind: ToolKind) -> bool {
        names_of(kind, Host::ALL).any(|name| name == self.tool)
    }

    /// Whether the tool's own name holds one of `words`.
    fn name_has(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.own_name.contains(word))
    }

    /// It does no harm to judge a command, so a name that may be the server's counts too.
    fn may_be_shell(&self) -> bool {
        let name = self
            .tool
            .rsplit("__")
            .next()
            .unwrap_or(self.tool)
            .to_lowercase();
        SHELL_WORDS.iter().any(|word| name.contains(word))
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
