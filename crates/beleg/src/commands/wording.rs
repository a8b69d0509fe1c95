//! `beleg wording next` and `answer`: any agent with a shell can be the model.

use std::io;

use diagnostic::{Diagnostic, Result, text::read_text};
use model::{Exchange, Fault};
use serde_json::json;
use wiki::compile::{Report, Request};

use super::compile::{head_commit, point_to_next_request};
use crate::{
    Outcome,
    cli::ExtraRequests,
    config::{self, Workspace},
    terminal::{Terminal, count},
};

const MAX_ANSWER_BYTES: usize = 1 << 20;

fn compile(
    workspace: &Workspace,
    exchange: &Exchange,
    extra: &ExtraRequests,
    dry_run: bool,
    terminal: &Terminal,
) -> Result<Report> {
    let request = Request {
        dry_run,
        exchange: Some(exchange),
        retry: extra.retry,
        discover: extra.discover,
        now: config::now()?,
        baseline_commit: Some(&|| head_commit(workspace.project.root())),
        ..Request::default()
    };
    let report = wiki::compile::compile(&workspace.project, &request, terminal)?;
    exchange.failure().map_or(Ok(report), Err)
}

pub(super) fn next(
    workspace: &Workspace,
    extra: &ExtraRequests,
    terminal: &Terminal,
) -> Result<Outcome> {
    let exchange = Exchange::with_caller(None, workspace.project.answers_folder())?;
    let report = compile(workspace, &exchange, extra, true, terminal)?;
    let request = match report.next_request {
        Some(prompt) => {
            json!({"done": false, "waiting": report.waiting, "phase": prompt.phase, "messages": prompt.messages, "schema": prompt.schema})
        }
        None => json!({"done": true}),
    };
    terminal.show_json(&request);
    Ok(Outcome::Done)
}

pub(super) fn answer(
    workspace: &Workspace,
    extra: &ExtraRequests,
    terminal: &Terminal,
) -> Result<Outcome> {
    let answer =
        read_text(io::stdin(), MAX_ANSWER_BYTES).map_err(|error| error.in_file("stdin"))?;
    let exchange = Exchange::with_caller(Some(answer), workspace.project.answers_folder())?;
    let report = compile(workspace, &exchange, extra, false, terminal)?;
    let faults = exchange.callers_faults().ok_or_else(|| {
        Diagnostic::error("no-request", "no request is waiting for an answer")
            .with_hint("`beleg wording next` prints the next one")
    })?;
    let feedback: Vec<_> = faults.iter().map(Fault::to_string).collect();
    terminal.report(&report.diagnostics);
    let result = json!({"accepted": faults.is_empty(), "feedback": feedback, "waiting": report.waiting, "wording": report.wording});
    terminal.show(&result, || {
        let verdict = match (faults.is_empty(), report.wording.claims.refused) {
            (true, 0) => "Accepted.".to_owned(),
            (true, dropped) => format!(
                "Accepted, without {} that failed a check.",
                count(dropped, "claim")
            ),
            (false, _) => "Not all of it was accepted:".to_owned(),
        };
        let next = match report.waiting {
            0 => "No request is left.".to_owned(),
            waiting => point_to_next_request(waiting),
        };
        [verdict]
            .into_iter()
            .chain(feedback.iter().map(|fault| format!("  {fault}")))
            .chain([next])
            .collect()
    });
    Ok(Outcome::done_if(faults.is_empty()))
}
