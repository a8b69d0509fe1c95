//! Registers `beleg mcp` in a host's settings for the project.

use std::fs;

use diagnostic::Result;

use super::Change;
use crate::{
    guard::Guard,
    host::{Host, Scope},
};

/// Beleg's entry among a host's MCP servers.
pub(super) struct RegisteredServer {
    /// The settings file, as a person would write its path.
    pub(super) file: String,
    pub(super) program: String,
}

impl Guard<'_> {
    /// Adds the MCP server to the host's settings. An existing entry named `beleg` stays as it is.
    /// `variables` are those of the user that the server needs.
    pub fn install_server(&self, host: Host, scope: Scope, variables: &[&str]) -> Result<Change> {
        let settings = host.spec().server;
        let file = settings.file(&self.root);
        let mut changed = false;
        if self.registered_server(host).is_none() {
            let program = self.program_for(scope);
            changed =
                self.edit_settings(&file, |text| settings.register(text, &program, variables))?;
        }
        Ok(Change {
            host,
            file: self.show(&file),
            changed,
            notes: Vec::new(),
        })
    }

    pub(super) fn registered_server(&self, host: Host) -> Option<RegisteredServer> {
        let settings = host.spec().server;
        let file = settings.file(&self.root);
        let text = fs::read_to_string(&file).ok()?;
        Some(RegisteredServer {
            file: self.show(&file),
            program: settings.find_program(&text)?,
        })
    }
}
