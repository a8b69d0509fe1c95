//! `beleg compile`.

use std::path::Path;

use diagnostic::{Diagnostic, Result};
use wiki::compile::{Operation, Report, Request};

use crate::{
    Outcome,
    cli::CompileArgs,
    config::{self, Workspace},
    models,
    terminal::{Terminal, count},
};

/// A run lists its pages up to this many. A dry run lists all.
const MAX_LISTED: usize = 12;

const VERBS: [(Operation, &str); 7] = [
    (Operation::Creation, "created"),
    (Operation::Update, "updated"),
    (Operation::Synthesis, "extended"),
    (Operation::Wording, "reworded"),
    (Operation::Orphan, "orphaned"),
    (Operation::Hold, "held"),
    (Operation::Restoration, "restored"),
];

pub(super) fn compile(
    workspace: &Workspace,
    args: &CompileArgs,
    terminal: &Terminal,
) -> Result<Outcome> {
    let from_root =
        |paths: &[std::path::PathBuf]| paths.iter().map(|path| workspace.relative(path)).collect();
    let pages = |names: &[String]| names.iter().map(|name| workspace.page_name(name)).collect();
    let exchange = models::exchange(workspace, &args.model)?;
    if exchange.is_none() && (args.extra.discover || args.extra.retry) {
        return Err(
            Diagnostic::error("invalid-model", "`--discover` and `--retry` need a model")
                .with_hint("add `--model PROVIDER/NAME`"),
        );
    }
    if !args.reword.is_empty() && (exchange.is_none() || args.model.model == models::AGENT) {
        return Err(
            Diagnostic::error("invalid-model", "`--reword` needs a model's server")
                .with_hint("add `--model PROVIDER/NAME`, or edit the claim on its page"),
        );
    }
    let dry_run = args.dry_run || args.check;
    let request = Request {
        paths: from_root(&args.paths),
        forget: from_root(&args.forget),
        keep_edits: pages(&args.keep_edits),
        drop_edits: pages(&args.drop_edits),
        dry_run,
        exchange: exchange.as_ref().filter(|_| !dry_run),
        retry: args.extra.retry,
        reword: pages(&args.reword),
        discover: args.extra.discover,
        now: config::now()?,
        baseline_commit: Some(&|| head_commit(workspace.project.root())),
    };
    let report = wiki::compile::compile(&workspace.project, &request, terminal)?;
    terminal.report(&report.diagnostics);
    let is_settled = args.check && report.up_to_date && !report.has_errors();
    terminal.show(&report, || {
        describe(&report, dry_run)
            .into_iter()
            .take(if is_settled { 1 } else { usize::MAX })
            .collect()
    });
    if exchange.is_some_and(|exchange| exchange.failure().is_some()) {
        return Ok(Outcome::Failed);
    }
    Ok(Outcome::done_if(
        !report.has_errors() && (report.up_to_date || !args.check),
    ))
}

/// The commit that the project is at, if it is under git.
pub(super) fn head_commit(root: &Path) -> Option<String> {
    root.ancestors()
        .find(|folder| folder.join(".git").exists())?;
    let repository = case::Repository::open(root, Box::new(|_| false)).ok()?;
    repository.history().head()?.get(..12).map(str::to_owned)
}

fn describe(report: &Report, is_dry: bool) -> Vec<String> {
    let wiki = &report.wiki;
    let verb = |operation| {
        VERBS
            .iter()
            .find(|(known, _)| *known == operation)
            .map_or("", |(_, verb)| verb)
    };
    let listed = report
        .changes
        .iter()
        .filter(|_| is_dry || report.changes.len() <= MAX_LISTED);
    let mut lines: Vec<_> = listed
        .map(|change| format!("{:>9}  {wiki}/{}", verb(change.operation), change.page))
        .collect();

    let size = format!(
        "{} ({}) from {}",
        count(report.pages, "page"),
        count(report.topics, "topic"),
        count(report.sources, "source")
    );
    let tally = |(operation, verb): &(Operation, &str)| {
        let pages = report
            .changes
            .iter()
            .filter(|change| change.operation == *operation)
            .count();
        (pages > 0).then(|| format!("{} {verb}", indicatif::HumanCount(pages as u64)))
    };
    let tallies: Vec<_> = VERBS.iter().filter_map(tally).collect();
    let changes = if tallies.is_empty() {
        "only the index, log or lock".to_owned()
    } else {
        tallies.join(", ")
    };
    lines.push(match (report.up_to_date, is_dry) {
        (true, _) => format!("Nothing to change in {wiki}/: {size}."),
        (false, true) => format!("{wiki}/ is out of date. It would have {size}: {changes}."),
        (false, false) => format!("Wrote {wiki}/, now {size}: {changes}."),
    });
    if !report.discovered.is_empty() {
        lines.push(format!(
            "Discovered {} for {wiki}/terms.yaml; edit that file to choose the topics.",
            count(report.discovered.len(), "term")
        ));
    }
    if report.skipped > 0 && !report.up_to_date {
        lines.push(format!(
            "Passed over {} in other formats.",
            count(report.skipped, "file")
        ));
    }
    lines.extend(describe_wording(report));
    if is_dry {
        let (passages, tokens) = (
            count(report.wording.quoted, "passage"),
            count(report.estimated_tokens as usize, "token"),
        );
        lines.push(format!(
            "A model would have {passages} to word, for about {tokens}. Nothing was written."
        ));
    }
    let errors = report
        .diagnostics
        .iter()
        .filter(|found| found.is_error())
        .count();
    lines.push(match errors {
        0 if report.waiting > 0 => point_to_next_request(report.waiting),
        0 if is_dry && !report.up_to_date => "Next: beleg compile".to_owned(),
        0 => {
            format!("Next: read {wiki}/index.md, or try `beleg search WORDS` and `beleg why PAGE`.")
        }
        _ => format!(
            "Next: mend the {} above, then `beleg compile` again.",
            count(errors, "error")
        ),
    });
    lines
}

pub(super) fn point_to_next_request(waiting: usize) -> String {
    format!(
        "Next: `beleg wording next` prints the first of {}.",
        count(waiting, "open request")
    )
}

fn describe_wording(report: &Report) -> Option<String> {
    let wording = &report.wording;
    let spent = report
        .spent
        .filter(|spent| spent.calls > 0)
        .map(|spent| format!(" This run: {}.", models::describe_spending(&spent)));
    let state = format!(
        "Wording: {} accepted, {} refused, {} still quoted.",
        count(wording.accepted, "passage"),
        wording.refused,
        wording.quoted
    );
    (report.spent.is_some() || wording.accepted + wording.refused > 0)
        .then(|| state + &spent.unwrap_or_default())
}
