//! Registering `beleg mcp` in a host's settings for the project.

use std::{fs, path::PathBuf};

use diagnostic::Result;
use jsonc_parser::json;
use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{
    Change, PROGRAM, Scope,
    settings::{Settings, unusable},
};
use crate::{host::Host, project::Guard};

impl Guard<'_> {
    /// An entry named `beleg` that is there already stays as it is.
    pub fn install_server(&self, host: Host, scope: Scope) -> Result<Change> {
        let (file, section) = self.server_settings(host);
        let program = self.program_for(scope);
        let changed = self.server(host).is_none()
            && self.edit(&file, |text| match host {
                Host::Codex => with_server_in_toml(text, section, &program),
                Host::Opencode => Settings::parse(text)?.with_entry(
                    section,
                    PROGRAM,
                    json!({ "type": "local", "command": [(program.as_str()), "mcp"] }),
                ),
                _ => Settings::parse(text)?.with_entry(
                    section,
                    PROGRAM,
                    json!({ "command": (program.as_str()), "args": ["mcp"] }),
                ),
            })?;
        Ok(Change {
            host,
            file: self.show(&file),
            changed,
            notes: Vec::new(),
        })
    }

    /// The file that registers the server, and the program that it names.
    pub fn server(&self, host: Host) -> Option<(String, String)> {
        let (file, section) = self.server_settings(host);
        let text = fs::read_to_string(&file).ok()?;
        let program = if host == Host::Codex {
            text.parse::<DocumentMut>()
                .ok()?
                .get(section)?
                .get(PROGRAM)?
                .get("command")?
                .as_str()?
                .to_owned()
        } else {
            let command = &Settings::parse(&text).ok()?.value()[section][PROGRAM]["command"];
            command.as_str().or(command[0].as_str())?.to_owned()
        };
        Some((self.show(&file), program))
    }

    fn server_settings(&self, host: Host) -> (PathBuf, &'static str) {
        let (file, section) = match host {
            Host::ClaudeCode => (".mcp.json", "mcpServers"),
            Host::Codex => (".codex/config.toml", "mcp_servers"),
            Host::GeminiCli => (".gemini/settings.json", "mcpServers"),
            Host::Opencode if self.root.join("opencode.jsonc").exists() => {
                ("opencode.jsonc", "mcp")
            }
            Host::Opencode => ("opencode.json", "mcp"),
        };
        (self.root.join(file), section)
    }
}

fn with_server_in_toml(text: &str, section: &str, program: &str) -> Result<String> {
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error: toml_edit::TomlError| unusable(error.message()))?;
    let mut servers = Table::new();
    servers.set_implicit(true);
    let servers = document
        .entry(section)
        .or_insert(Item::Table(servers))
        .as_table_like_mut();
    let server = Table::from_iter([
        ("command", value(program)),
        ("args", value(Array::from_iter(["mcp"]))),
    ]);
    let servers = servers.ok_or_else(|| unusable(&format!("`{section}` is no table")))?;
    if !servers.contains_key(PROGRAM) {
        servers.insert(PROGRAM, Item::Table(server));
    }
    Ok(if text.contains("\r\n") {
        document
            .to_string()
            .replace("\r\n", "\n")
            .replace('\n', "\r\n")
    } else {
        document.to_string()
    })
}
