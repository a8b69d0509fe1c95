//! Writes and recognises the plugin, which is one file that belongs to beleg alone.

use std::path::Path;

use diagnostic::{Diagnostic, Result};
use serde_json::{Value, json};

use super::events;
use crate::{
    host::{
        shared::reply::json_reply,
        spec::{FoundHook, Hook, HookInput, PROGRAM},
    },
    verdict::Verdict,
};

/// Any change to this text makes every installed plugin count as out of date.
const SOURCE: &str = include_str!("plugin.js");
/// The start of the one line that differs between installations.
const PROGRAM_LINE_START: &str = "const PROGRAM = ";

pub(super) struct Plugin;

impl Hook for Plugin {
    fn read_event(&self, text: &str, input: &mut HookInput) -> Result<(), String> {
        events::read(text, input)
    }

    fn reply(&self, event_name: &str, verdict: &Verdict) -> String {
        json_reply(event_name, verdict)
    }

    fn sample_event(&self, line: &str, folder: &Path) -> String {
        let event = json!({
            "sessionID": "sample",
            "directory": folder.to_string_lossy(),
            "tool": "shell",
            "input": { "command": line },
        });
        event.to_string()
    }

    fn register(&self, file_text: &str, program: &str) -> Result<String> {
        if !file_text.is_empty() && !file_text.contains(PROGRAM_LINE_START) {
            let error = Diagnostic::error("foreign-file", "beleg did not write it");
            return Err(error.with_hint("move it away"));
        }
        Ok(source_for(program))
    }

    fn unregister(&self, _file_text: &str) -> Result<String> {
        Ok(String::new())
    }

    fn find(&self, file_text: &str) -> Option<FoundHook> {
        let literal = file_text
            .lines()
            .find_map(|line| line.strip_prefix(PROGRAM_LINE_START))?;
        let program: String =
            serde_json::from_str(literal.trim_end().trim_end_matches(';')).ok()?;
        let mut problems = Vec::new();
        // Git may have changed the line ends of a plugin that was committed.
        if file_text.replace('\r', "") != source_for(&program) {
            let problem = "the plugin is edited or out of date, and may not load; install it again";
            problems.push(problem.to_owned());
        }
        Some(FoundHook {
            program: Some(program),
            problems,
        })
    }
}

fn source_for(program: &str) -> String {
    SOURCE.replacen(&program_line(PROGRAM), &program_line(program), 1)
}

fn program_line(program: &str) -> String {
    format!("{PROGRAM_LINE_START}{};", Value::from(program))
}
