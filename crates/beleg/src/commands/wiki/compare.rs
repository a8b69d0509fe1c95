//! `beleg compare`.

use diagnostic::Result;
use wiki::compare::Comparison;

use crate::{
    Outcome,
    cli::CompareArgs,
    terminal::{Terminal, count},
    workspace::Workspace,
};

pub(crate) fn run(
    workspace: &Workspace,
    args: &CompareArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let first = workspace.absolute(&args.first);
    let second = workspace.absolute(&args.second);
    let comparison = wiki::compare::compare(&workspace.project, first, second, args.exact)?;
    terminal.show(&comparison, || describe(&comparison));
    Ok(Outcome::done_if(comparison.same))
}

fn describe(comparison: &Comparison) -> Vec<String> {
    let mut lines = Vec::new();
    for difference in &comparison.differences {
        lines.push(format!("{}: {}", difference.file, difference.message));
    }
    let articles = &comparison.articles;
    if !articles.is_empty() {
        let shared: usize = articles.iter().map(|it| it.shared).sum();
        let cited: usize = articles
            .iter()
            .map(|it| it.first + it.second - it.shared)
            .sum();
        lines.push(format!(
            "On {} with an article in both, {shared} of {} are cited by both.",
            count(articles.len(), "page"),
            count(cited, "cited passage")
        ));
    }
    let verdict = if comparison.same {
        "The wikis hold the same knowledge"
    } else {
        "The wikis differ"
    };
    let counts = &comparison.counts;
    lines.push(format!(
        "{verdict}. Differences: {} in structure, {} in wording, {} in time.",
        counts.structure, counts.wording, counts.time
    ));
    lines
}
