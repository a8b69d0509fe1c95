//! Turns written rules into contracts: what a model is asked, and how its answer is checked.
//!
//! The guard talks to no model itself. The caller sends each [`Request`], and hands back the
//! answer. Nothing here changes the configuration.

mod report;
mod request;

use std::{fs, path::PathBuf};

use diagnostic::{Diagnostic, Result, text::read_text};

pub use self::{
    report::{Proposal, ProposedContract, Rule, UnenforceableRule},
    request::{Answer, INSTRUCTIONS, Refusal, Request},
};
use crate::{effects::Use, guard::Guard};

/// The files in which teams keep their rules for agents.
const USUAL_FILES: [&str; 5] = [
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
    "QWEN.md",
    ".github/copilot-instructions.md",
];
const MAX_FILE_BYTES: usize = 1 << 20;
/// A longer file is asked about in parts, since the answer can be longer than the rules.
const PART_BYTES: usize = 16 << 10;

impl Guard<'_> {
    /// The requests for the rules in `files`, or in the project's usual files if none is named.
    pub fn proposal_requests(&self, files: &[PathBuf]) -> Result<Vec<Request>> {
        let policy = self.policy()?;
        let around = self.surroundings();
        let mut paths: Vec<PathBuf> = files
            .iter()
            .map(|file| self.setup.start.join(file))
            .collect();
        if paths.is_empty() {
            paths.extend(
                USUAL_FILES
                    .iter()
                    .map(|name| self.root.join(name))
                    .filter(|path| path.is_file()),
            );
        }
        let mut texts = Vec::new();
        let mut requests = Vec::new();
        for path in paths {
            let real = around.resolve(&path);
            let name = around.show(&real);
            if [&path, &real]
                .iter()
                .any(|path| policy.forbids_in(Use::Read, path, &around))
            {
                return Err(
                    Diagnostic::error("protected", "a contract protects it from reading")
                        .in_file(name),
                );
            }
            let file =
                fs::File::open(&real).map_err(|cause| Diagnostic::io("read", &name, &cause))?;
            let text = read_text(file, MAX_FILE_BYTES).map_err(|error| error.in_file(&name))?;
            // One of the usual files is often a copy of another, or a link to it.
            if texts.contains(&text) {
                continue;
            }
            let mut first_line = 1;
            for part in parts_of(&text) {
                if !part.trim().is_empty() {
                    requests.push(Request::new(&name, part, first_line, &policy, &around));
                }
                first_line += part.matches('\n').count();
            }
            texts.push(text);
        }
        if requests.is_empty() {
            return Err(
                Diagnostic::error("no-rules", "there is no file of rules, or it is empty")
                    .with_hint("name one, as in `beleg guard propose docs/rules.md`"),
            );
        }
        Ok(requests)
    }
}

/// Cuts `text` before a heading where it can, and else at the end of a line.
fn parts_of(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while text.len() > PART_BYTES {
        let start = &text[..text.floor_char_boundary(PART_BYTES)];
        let heading = start.rfind("\n#").filter(|at| *at > PART_BYTES / 2);
        let end = heading
            .or(start.rfind('\n'))
            .map_or(start.len(), |at| at + 1);
        let part;
        (part, text) = text.split_at(end);
        parts.push(part);
    }
    parts.push(text);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_file_is_cut_before_headings_and_loses_nothing() {
        let text = format!("# Rules\n{}", "Never do thät.\n".repeat(600)).repeat(5)
            + &"ä".repeat(PART_BYTES);
        let parts = parts_of(&text);
        assert_eq!(parts.concat(), text);
        assert!(parts.iter().all(|part| part.len() <= PART_BYTES));
        assert!(parts[1].starts_with("# Rules"));
    }
}
