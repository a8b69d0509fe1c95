//! `beleg verify`.

use diagnostic::{Diagnostic, Result};
use wiki::verify::{Verification, Verifier};

use crate::{
    Outcome, cli::VerifyArgs, environment, models, terminal::Terminal, workspace::Workspace,
};

pub(crate) fn run(
    workspace: &Workspace,
    args: &VerifyArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let exchange;
    let verifier = match &args.by {
        Some(person) => Verifier::Named(person),
        None => {
            exchange = models::exchange_with_server(workspace, &args.model, args.retry)?;
            Verifier::Model(exchange.as_ref().ok_or_else(nobody_named)?)
        }
    };
    let pages = workspace.page_names(&args.pages);
    let now = environment::now()?;
    let result = wiki::verify::verify(&workspace.project, &pages, &verifier, now, terminal)?;
    terminal.report(&result.diagnostics);
    terminal.show(&result, || describe(&result));
    Ok(Outcome::done_if(result.diagnostics.is_empty()))
}

fn nobody_named() -> Diagnostic {
    Diagnostic::error("invalid-actor", "nobody is named to verify")
        .with_hint("pass `--by human:ID`, or `--model PROVIDER/NAME`")
}

fn describe(result: &Verification) -> Vec<String> {
    if result.verified.is_empty() {
        return vec!["No page was verified.".to_owned()];
    }
    let describe_page = |page| format!("{page} is verified by {}.", result.by);
    result.verified.iter().map(describe_page).collect()
}
