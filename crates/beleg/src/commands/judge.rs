//! The commands that judge what the sources say: `ask` and `verify`.

use diagnostic::{Diagnostic, Result};
use model::Exchange;
use serde_json::json;
use wiki::{
    ask::{Answer, Claim},
    verify::Verifier,
};

use super::inspect::locate;
use crate::{
    Outcome,
    cli::{AskArgs, VerifyArgs},
    config::{self, Workspace},
    models,
    terminal::Terminal,
};

pub(super) fn ask(workspace: &Workspace, args: &AskArgs, terminal: &Terminal) -> Result<Outcome> {
    let exchange = models::exchange_with_server(workspace, &args.model, args.retry)?;
    let Answer {
        answered,
        model,
        claims,
    } = wiki::ask::ask(
        &workspace.project,
        &args.words.join(" "),
        exchange.as_ref(),
        terminal,
    )?;
    let spent = exchange.as_ref().map(Exchange::spent);
    terminal.show(
        &json!({"answered": answered, "model": model, "claims": claims, "spent": spent}),
        || {
            let opening = match (answered, &model) {
                (false, _) => Some("The sources do not say."),
                (true, None) => Some("Without a model, these are the closest sentences:"),
                (true, Some(_)) => None,
            };
            opening
                .map(str::to_owned)
                .into_iter()
                .chain(claims.iter().map(|claim| describe(claim, model.is_some())))
                .collect()
        },
    );
    Ok(Outcome::Done)
}

fn describe(claim: &Claim, shows_quotes: bool) -> String {
    let support = claim.support.iter().map(|support| {
        let origin = locate(
            support.source.as_ref().unwrap_or(&support.page),
            support.place.as_deref(),
        );
        if shows_quotes {
            format!("\n    {origin}: \"{}\"", support.quote)
        } else {
            format!("\n    {origin}")
        }
    });
    format!("{}{}", claim.text, support.collect::<String>())
}

pub(super) fn verify(
    workspace: &Workspace,
    args: &VerifyArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let exchange = if args.by.is_some() {
        None
    } else {
        models::exchange_with_server(workspace, &args.model, args.retry)?
    };
    let verifier = args
        .by
        .as_deref()
        .map(Verifier::Named)
        .or(exchange.as_ref().map(Verifier::Model))
        .ok_or_else(|| {
            Diagnostic::error("invalid-actor", "nobody is named to verify")
                .with_hint("pass `--by human:ID`, or `--model PROVIDER/NAME`")
        })?;
    let pages: Vec<_> = args
        .pages
        .iter()
        .map(|name| workspace.page_name(name))
        .collect();
    let result = wiki::verify::verify(
        &workspace.project,
        &pages,
        &verifier,
        config::now()?,
        terminal,
    )?;
    terminal.report(&result.diagnostics);
    terminal.show(&result, || {
        let lines = result
            .verified
            .iter()
            .map(|page| format!("{page} is verified by {}.", result.by));
        lines
            .chain(
                result
                    .verified
                    .is_empty()
                    .then(|| "No page was verified.".to_owned()),
            )
            .collect()
    });
    Ok(Outcome::done_if(result.diagnostics.is_empty()))
}
