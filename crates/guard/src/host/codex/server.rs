//! The MCP server's entry in the project's `config.toml`.

use std::path::{Path, PathBuf};

use diagnostic::Result;
use toml_edit::{Array, DocumentMut, Item, Table, TomlError, value};

use super::{CONFIG_FILE, FOLDER};
use crate::host::{
    shared::json_settings::unusable_settings,
    spec::{PROGRAM, ServerSettings},
};

const SECTION: &str = "mcp_servers";

pub(super) struct TomlServers;

impl ServerSettings for TomlServers {
    fn file(&self, root: &Path) -> PathBuf {
        root.join(FOLDER).join(CONFIG_FILE)
    }

    fn register(&self, file_text: &str, program: &str, variables: &[&str]) -> Result<String> {
        let mut document: DocumentMut = file_text
            .parse()
            .map_err(|error: TomlError| unusable_settings(error.message()))?;
        // An implicit table gets no heading of its own above `[mcp_servers.beleg]`.
        let mut new_section = Table::new();
        new_section.set_implicit(true);
        let section = document.entry(SECTION).or_insert(Item::Table(new_section));
        let Some(servers) = section.as_table_like_mut() else {
            return Err(unusable_settings(&format!("`{SECTION}` is no table")));
        };
        if !servers.contains_key(PROGRAM) {
            let server = Table::from_iter([
                ("command", value(program)),
                ("args", value(Array::from_iter(["mcp"]))),
                // Codex passes a server only a few variables of its own choice, and these.
                (
                    "env_vars",
                    value(Array::from_iter(variables.iter().copied())),
                ),
            ]);
            servers.insert(PROGRAM, Item::Table(server));
        }
        let text = document.to_string();
        // The TOML library ends the lines that it writes with a bare line feed.
        if file_text.contains("\r\n") {
            return Ok(text.replace("\r\n", "\n").replace('\n', "\r\n"));
        }
        Ok(text)
    }

    fn find_program(&self, file_text: &str) -> Option<String> {
        let document: DocumentMut = file_text.parse().ok()?;
        let command = document.get(SECTION)?.get(PROGRAM)?.get("command")?;
        Some(command.as_str()?.to_owned())
    }
}
