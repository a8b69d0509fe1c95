//! `beleg ask`.

use diagnostic::Result;
use model::{Exchange, Spent};
use serde::Serialize;
use wiki::ask::Answer;

use super::{search::status_mark, source_with_place};
use crate::{Outcome, cli::AskArgs, models, terminal::Terminal, workspace::Workspace};

/// What the command prints under `--json`.
#[derive(Serialize)]
struct AskOutput {
    #[serde(flatten)]
    answer: Answer,
    spent: Option<Spent>,
}

pub(crate) fn run(workspace: &Workspace, args: &AskArgs, terminal: &Terminal) -> Result<Outcome> {
    let exchange = models::exchange_with_server(workspace, &args.model, args.retry)?;
    let question = args.words.join(" ");
    let output = AskOutput {
        answer: wiki::ask::ask(&workspace.project, &question, exchange.as_ref(), terminal)?,
        spent: exchange.as_ref().map(Exchange::spent),
    };
    terminal.show(&output, || describe(&output.answer));
    Ok(Outcome::Done)
}

fn describe(answer: &Answer) -> Vec<String> {
    let mut lines = Vec::new();
    if !answer.answered {
        lines.push("The sources do not say.".to_owned());
    } else if answer.model.is_none() {
        lines.push("Without a model, these are the closest sentences:".to_owned());
    }
    for claim in &answer.claims {
        lines.push(claim.text.clone());
        for support in &claim.support {
            let source = support.source.as_ref().unwrap_or(&support.page);
            let origin = source_with_place(source, support.place.as_deref());
            let mark = status_mark(support.status.as_deref(), &support.superseded_by);
            // Without a model, the claim is its own quote.
            if answer.model.is_some() {
                lines.push(format!("    {origin}: \"{}\"{mark}", support.quote));
            } else {
                lines.push(format!("    {origin}{mark}"));
            }
        }
    }
    lines
}
