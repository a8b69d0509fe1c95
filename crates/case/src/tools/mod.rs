//! The tools that a model's actions run.
//!
//! Every tool reads through [`Repository`], which keeps it away from what is protected. A tool that
//! has to refuse says so in its text, because the model must learn why.

mod history;
pub(crate) mod patch;
pub(crate) mod read;
pub(crate) mod sandbox;
mod search;
#[cfg(test)]
mod tests;

use diagnostic::{Diagnostic, Result};
use evidence::Digest;

use self::sandbox::Sandbox;
use crate::{
    journal::{Action, Edit, Repro},
    repository::{Refusal, Repository},
};

/// What a tool has found. It becomes a piece of evidence.
pub(crate) struct Output {
    pub(crate) text: String,
    /// A digest of the tool's input, if the case must notice a later change to that.
    pub(crate) basis: Option<Digest>,
    /// Whether the command succeeded, if the tool ran one.
    pub(crate) passed: Option<bool>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self {
            text,
            basis: None,
            passed: None,
        }
    }
}

/// Runs the tool of `action`. `repro` is the case's command, if it has one.
pub(crate) fn run(
    action: &Action,
    repository: &Repository,
    sandbox: &Sandbox,
    repro: Option<&Repro>,
) -> Result<Output> {
    log::debug!("running the tool: {action}");
    match action {
        Action::Search { query, path } => Ok(search::search(repository, query, path).into()),
        Action::Read { path, line } => Ok(read::read(repository, path, *line)),
        Action::Outline { path } => Ok(read::outline(repository, path)),
        Action::History { path } => Ok(history::history(repository, path).into()),
        Action::Run { patch } => match repro {
            Some(repro) => run_command(repository, sandbox, repro, patch),
            None => Err(no_such_tool()),
        },
        Action::Recall { .. }
        | Action::Continue {}
        | Action::Conclude(_)
        | Action::GiveUp { .. } => Err(no_such_tool()),
    }
}

fn run_command(
    repository: &Repository,
    sandbox: &Sandbox,
    repro: &Repro,
    edits: &[Edit],
) -> Result<Output> {
    // The patch applied when its answer was accepted, but the files may have changed since.
    let patched = match patch::apply(repository, edits) {
        Ok(patched) => patched,
        Err(fault) => return Ok(format!("The patch no longer applies: {}.", fault.message).into()),
    };
    let outcome = sandbox.run(repository, repro, &patched)?;
    Ok(Output {
        text: outcome.text,
        basis: Some(sandbox.digest_of_inputs(repository)),
        passed: Some(outcome.passed),
    })
}

fn no_such_tool() -> Diagnostic {
    Diagnostic::error(
        "damaged-case",
        "its journal asks for a tool that the case does not have",
    )
}

/// The text of a tool that may not read its path.
fn refused(refusal: Refusal) -> String {
    format!("Nothing was read: {refusal}.")
}
