//! MCP servers that are listed by name in one section of a JSON settings file.

use std::path::{Path, PathBuf};

use diagnostic::Result;
use jsonc_parser::{cst::CstInputValue, json};

use super::json_settings::JsonSettings;
use crate::host::spec::{PROGRAM, ServerSettings};

/// Where and how one host lists its servers.
pub(crate) struct JsonServers {
    /// The settings file, relative to the project's root.
    pub(crate) file: &'static str,
    /// Another name for that file, which is used if the project has a file of that name.
    pub(crate) other_file: Option<&'static str>,
    /// The top-level key of the list.
    pub(crate) section: &'static str,
    /// Makes the entry that runs this program as an MCP server.
    pub(crate) entry: fn(&str) -> CstInputValue,
}

impl JsonServers {
    /// The form that most hosts use, in the given file.
    pub(crate) const fn usual(file: &'static str) -> Self {
        Self {
            file,
            other_file: None,
            section: "mcpServers",
            entry: |program| json!({ "command": program, "args": ["mcp"] }),
        }
    }
}

impl ServerSettings for JsonServers {
    fn file(&self, root: &Path) -> PathBuf {
        match self.other_file {
            Some(other) if root.join(other).exists() => root.join(other),
            _ => root.join(self.file),
        }
    }

    fn register(&self, file_text: &str, program: &str, _variables: &[&str]) -> Result<String> {
        let settings = JsonSettings::parse(file_text)?;
        let servers = settings.section_or_create(self.section)?;
        if servers.get(PROGRAM).is_none() {
            servers.append(PROGRAM, (self.entry)(program));
        }
        Ok(settings.text())
    }

    fn find_program(&self, file_text: &str) -> Option<String> {
        let servers = JsonSettings::parse(file_text).ok()?.get(self.section);
        // The command is either the program, or a list that starts with it.
        let command = &servers[PROGRAM]["command"];
        let program = command.as_str().or(command[0].as_str())?;
        Some(program.to_owned())
    }
}
