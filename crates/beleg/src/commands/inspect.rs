//! The commands that read a wiki: `search`, `why`, `check` and `compare`.

use diagnostic::{Diagnostic, Result};
use wiki::why::{Author, Claim, Standing};

use crate::{
    Outcome,
    cli::{CheckArgs, CompareArgs, SearchArgs, WhyArgs},
    config::Workspace,
    terminal::{Terminal, count},
};

pub(super) fn search(
    workspace: &Workspace,
    args: &SearchArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let query = args.words.join(" ");
    if query.trim().is_empty() {
        return Err(Diagnostic::error("empty-query", "the query is empty")
            .with_hint("give some words: `beleg search WORDS`"));
    }
    let hits = wiki::search::search(&workspace.project, &query, args.limit, terminal)?;
    terminal.show(&serde_json::json!({ "hits": hits }), || {
        let describe = |hit: &wiki::search::Hit| {
            let origin = hit
                .source
                .as_ref()
                .map(|source| format!("\n    {}", locate(source, hit.place.as_deref())));
            format!(
                "{}  {}\n    {}{}",
                hit.page,
                hit.title,
                hit.snippet,
                origin.unwrap_or_default()
            )
        };
        if hits.is_empty() {
            vec!["No page matches.".to_owned()]
        } else {
            hits.iter().map(describe).collect()
        }
    });
    Ok(Outcome::Done)
}

pub(super) fn locate(source: &str, place: Option<&str>) -> String {
    place.map_or(source.to_owned(), |place| format!("{source}#{place}"))
}

pub(super) fn why(workspace: &Workspace, args: &WhyArgs, terminal: &Terminal) -> Result<Outcome> {
    let with_line = args
        .page
        .rsplit_once(':')
        .and_then(|(page, line)| Some((page, Some(line.parse().ok()?))));
    let (page, line) = with_line.unwrap_or((&args.page, None));
    let explanation = wiki::why::why(&workspace.project, &workspace.page_name(page), line)?;
    terminal.show(&explanation, || {
        let claims: Vec<_> = explanation
            .claims
            .iter()
            .map(|claim| describe_claim(&explanation.page, claim))
            .collect();
        vec![if claims.is_empty() {
            format!("{} makes no claim.", explanation.page)
        } else {
            claims.join("\n\n")
        }]
    });
    Ok(Outcome::done_if(!explanation.claims.iter().any(|claim| {
        matches!(claim.standing, Standing::Stale | Standing::Broken)
    })))
}

fn describe_claim(page: &str, claim: &Claim) -> String {
    let author = match claim.by {
        Author::Source => "quoted from the source",
        Author::Model => "written by a model",
        Author::Person => "written by a person",
    };
    let mut lines = vec![format!("{page}:{}  {author}", claim.line)];
    lines.extend(claim.text.lines().map(|line| format!("  {line}")));
    lines.push(match (&claim.source, &claim.passage) {
        (Some(source), _) => format!("  Rests on {}", locate(source, claim.place.as_deref())),
        (None, Some(_)) => "  Draws on these claims:".to_owned(),
        (None, None) => "  No citation.".to_owned(),
    });
    lines.extend(
        claim
            .quotes
            .iter()
            .map(|quote| format!("  Quote: \"{quote}\"")),
    );
    lines.extend(
        claim
            .passage
            .iter()
            .flat_map(|passage| passage.lines())
            .map(|line| format!("  | {line}")),
    );
    lines.extend(
        claim
            .problem
            .iter()
            .map(|problem| format!("  Problem: {problem}")),
    );
    lines.join("\n")
}

pub(super) fn check(
    workspace: &Workspace,
    args: &CheckArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let folder = args.wiki.as_ref().map_or_else(
        || workspace.project.wiki_folder(),
        |path| workspace.absolute(path),
    );
    let findings = wiki::check::check(&workspace.project, folder, terminal)?;
    terminal.report(&findings.diagnostics);
    terminal.show(&findings, || {
        let errors = findings
            .diagnostics
            .iter()
            .filter(|found| found.is_error())
            .count();
        let (pages, citations) = (
            count(findings.pages, "page"),
            count(findings.citations, "citation"),
        );
        vec![format!(
            "Checked {pages} and {citations}: {}, {}.",
            count(errors, "error"),
            count(findings.diagnostics.len() - errors, "warning")
        )]
    });
    Ok(Outcome::done_if(findings.ok))
}

pub(super) fn compare(
    workspace: &Workspace,
    args: &CompareArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let (first, second) = (
        workspace.absolute(&args.first),
        workspace.absolute(&args.second),
    );
    let comparison = wiki::compare::compare(&workspace.project, first, second, args.exact)?;
    terminal.show(&comparison, || {
        let counts = &comparison.counts;
        let verdict = if comparison.same {
            "The wikis hold the same knowledge"
        } else {
            "The wikis differ"
        };
        let summary = format!(
            "{verdict}. Differences: {} in structure, {} in wording, {} in time.",
            counts.structure, counts.wording, counts.time
        );
        comparison
            .differences
            .iter()
            .map(|difference| format!("{}: {}", difference.file, difference.message))
            .chain([summary])
            .collect()
    });
    Ok(Outcome::done_if(comparison.same))
}
