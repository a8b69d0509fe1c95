//! `guard log` and `guard replay`, which read the log.

use diagnostic::Result;
use guard::{Entry, Event, Finding, Guard, Replay, excerpt};

use crate::{
    Outcome,
    cli::LogArgs,
    terminal::{Terminal, count},
};

/// How many entries the text shows if `--limit` is not given. The JSON then has all.
const DEFAULT_LIMIT: usize = 30;

pub(super) fn log(guard: &Guard<'_>, args: &LogArgs, terminal: &Terminal) -> Result<Outcome> {
    let mut history = guard.history(args.session.as_deref())?;
    if args.matched {
        history.keep_matched();
    }
    let has_entries = !history.entries.is_empty();
    if let Some(limit) = args.limit {
        history
            .entries
            .drain(..history.entries.len().saturating_sub(limit));
    }
    terminal.report(&history.warnings);
    terminal.show(&history, || {
        if !has_entries {
            return vec!["The log has no such entry.".to_owned()];
        }
        let first = history
            .entries
            .len()
            .saturating_sub(args.limit.unwrap_or(DEFAULT_LIMIT));
        history.entries[first..]
            .iter()
            .map(describe_entry)
            .collect()
    });
    Ok(Outcome::Done)
}

pub(super) fn replay(
    guard: &Guard<'_>,
    session: Option<&str>,
    terminal: &Terminal,
) -> Result<Outcome> {
    let replay = guard.replay(session)?;
    terminal.report(&replay.warnings);
    terminal.show(&replay, || describe_replay(&replay));
    Ok(Outcome::done_if(replay.differences.is_empty()))
}

fn describe_entry(entry: &Entry) -> String {
    let Entry {
        at,
        host,
        session,
        verdict,
        ..
    } = entry;
    let event = describe_event(entry);
    let contracts = contract_tags(&entry.matches);
    format!("{at}  {host:<11}  {session:<12.12}  {verdict:<5}  {event}{contracts}")
}

fn describe_replay(replay: &Replay) -> Vec<String> {
    let mut lines = Vec::new();
    for difference in &replay.differences {
        let logged = &difference.logged;
        // If nothing matches today, the contracts that matched then explain the difference.
        let matches = if difference.matches.is_empty() {
            &logged.matches
        } else {
            &difference.matches
        };
        lines.push(format!(
            "{}  {:<5} -> {:<5}  {}{}",
            logged.at,
            logged.verdict,
            difference.verdict,
            describe_event(logged),
            contract_tags(matches)
        ));
    }
    let events = count(replay.judged, "event");
    lines.push(format!(
        "{events} replayed, {} with another verdict.",
        replay.differences.len()
    ));
    if replay.undecided > 0 {
        lines.push(format!(
            "{} more may differ, but the log does not hold their whole text.",
            replay.undecided
        ));
    }
    lines
}

fn describe_event(entry: &Entry) -> String {
    match &entry.event {
        Some(Event::Call(call) | Event::Result { call, .. }) => {
            format!("{}: {}", call.tool, call.summary())
        }
        Some(Event::Prompt { text, .. }) if entry.granted.is_some() => {
            format!("override: {}", excerpt(text))
        }
        Some(Event::Prompt { text, .. }) => format!("prompt: {}", excerpt(text)),
        Some(Event::Stop { answer }) => format!("answer: {}", excerpt(answer)),
        None => "an unreadable event".to_owned(),
    }
}

/// The id of each finding's contract in brackets, for the end of a line.
fn contract_tags(findings: &[Finding]) -> String {
    let mut tags = String::new();
    for finding in findings {
        let remark = if finding.overridden {
            ", overridden"
        } else {
            ""
        };
        tags += &format!("  [{}{remark}]", finding.contract);
    }
    tags
}
