//! `beleg why`.

use diagnostic::Result;
use wiki::why::{Author, ExplainedClaim, Explanation, Standing};

use super::source_with_place;
use crate::{Outcome, cli::WhyArgs, terminal::Terminal, workspace::Workspace};

pub(crate) fn run(workspace: &Workspace, args: &WhyArgs, terminal: &Terminal) -> Result<Outcome> {
    let (page, line) = split_line_number(&args.page);
    let explanation = wiki::why::why(&workspace.project, &workspace.page_name(page), line)?;
    terminal.show(&explanation, || describe(&explanation));
    let has_fault = explanation
        .claims
        .iter()
        .any(|claim| matches!(claim.standing, Standing::Stale | Standing::Broken));
    Ok(Outcome::done_if(!has_fault))
}

/// Takes `PAGE:LINE` apart. A title may hold a colon too, so only a number counts as a line.
fn split_line_number(argument: &str) -> (&str, Option<u32>) {
    if let Some((page, line)) = argument.rsplit_once(':')
        && let Ok(line) = line.parse()
    {
        return (page, Some(line));
    }
    (argument, None)
}

fn describe(explanation: &Explanation) -> Vec<String> {
    if explanation.claims.is_empty() {
        return vec![format!("{} makes no claim.", explanation.page)];
    }
    let mut lines = Vec::new();
    for claim in &explanation.claims {
        if !lines.is_empty() {
            lines.push(String::new());
        }
        lines.extend(describe_claim(&explanation.page, claim));
    }
    lines
}

fn describe_claim(page: &str, claim: &ExplainedClaim) -> Vec<String> {
    let author = match claim.by {
        Author::Source => "quoted from the source",
        Author::Model => "written by a model",
        Author::Person => "written by a person",
    };
    let mut lines = vec![format!("{page}:{}  {author}", claim.line)];
    lines.extend(claim.text.lines().map(|line| format!("  {line}")));
    let passage_lines = |passage: &Option<String>| -> Vec<_> {
        let lines = passage.iter().flat_map(|passage| passage.lines());
        lines.map(|line| format!("  | {line}")).collect()
    };
    for citation in &claim.citations {
        let source = source_with_place(&citation.source, citation.place.as_deref());
        lines.push(format!("  Rests on {source}"));
        for quote in &citation.quotes {
            lines.push(format!("  Quote: \"{quote}\""));
        }
        lines.extend(passage_lines(&citation.passage));
    }
    if claim.citations.is_empty() && claim.passage.is_some() {
        lines.push("  Draws on these passages:".to_owned());
        lines.extend(passage_lines(&claim.passage));
    } else if claim.citations.is_empty() {
        lines.push("  No citation.".to_owned());
    }
    if let Some(problem) = &claim.problem {
        lines.push(format!("  Problem: {problem}"));
    }
    lines
}
