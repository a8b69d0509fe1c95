//! `beleg check`.

use diagnostic::Result;

use crate::{
    Outcome,
    cli::CheckArgs,
    terminal::{Terminal, count},
    workspace::Workspace,
};

pub(crate) fn run(workspace: &Workspace, args: &CheckArgs, terminal: &Terminal) -> Result<Outcome> {
    let folder = match &args.wiki {
        Some(path) => workspace.absolute(path),
        None => workspace.project.wiki_folder(),
    };
    let findings = wiki::check::check(&workspace.project, folder, terminal)?;
    let diagnostics = &findings.diagnostics;
    let errors = diagnostics.iter().filter(|found| found.is_error()).count();
    let summary = format!(
        "Checked {} and {}: {}, {}.",
        count(findings.pages, "page"),
        count(findings.citations, "citation"),
        count(errors, "error"),
        count(diagnostics.len() - errors, "warning")
    );
    terminal.report(diagnostics);
    terminal.show(&findings, || vec![summary]);
    Ok(Outcome::done_if(findings.ok))
}
