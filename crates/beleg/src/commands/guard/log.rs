//! `guard log` and `guard replay`.

use diagnostic::{Diagnostic, Result};
use guard::{Entry, Event, Finding, Guard, excerpt};
use serde_json::json;

use crate::{
    Outcome,
    cli::LogArgs,
    terminal::{Terminal, count},
};

const USUAL_LIMIT: usize = 30;

pub(super) fn log(guard: &Guard<'_>, args: &LogArgs, terminal: &Terminal) -> Result<Outcome> {
    let mut entries = entries(guard, args.session.as_deref())?;
    entries.retain(|entry| !matches!(entry.event, Some(Event::Result { .. })));
    entries.retain(|entry| !args.matched || !entry.matches.is_empty() || entry.granted.is_some());
    let last = |limit: usize| &entries[entries.len().saturating_sub(args.limit.unwrap_or(limit))..];
    terminal.show(&json!({ "entries": last(usize::MAX) }), || {
        let lines = last(USUAL_LIMIT).iter().map(|entry| {
            format!(
                "{}  {:<11}  {:<12.12}  {:<5}  {}{}",
                entry.at,
                entry.host,
                entry.session,
                entry.verdict,
                subject(entry),
                ids(&entry.matches)
            )
        });
        if entries.is_empty() {
            vec!["The log has no such entry.".to_owned()]
        } else {
            lines.collect()
        }
    });
    Ok(Outcome::Done)
}

pub(super) fn replay(
    guard: &Guard<'_>,
    session: Option<&str>,
    terminal: &Terminal,
) -> Result<Outcome> {
    let replay = guard.replay(&guard.policy()?, entries(guard, session)?);
    terminal.show(&replay, || {
        let mut lines = Vec::new();
        for difference in &replay.differences {
            let (logged, now) = (&difference.logged, difference.verdict);
            let matches = if difference.matches.is_empty() {
                &logged.matches
            } else {
                &difference.matches
            };
            lines.push(format!(
                "{}  {:<5} -> {now:<5}  {}{}",
                logged.at,
                logged.verdict,
                subject(logged),
                ids(matches)
            ));
        }
        lines.push(format!(
            "{} replayed, {} with another verdict.",
            count(replay.judged, "event"),
            replay.differences.len()
        ));
        if replay.undecided > 0 {
            lines.push(format!(
                "{} more may differ, but the log does not hold their whole text.",
                replay.undecided
            ));
        }
        lines
    });
    Ok(Outcome::done_if(replay.differences.is_empty()))
}

fn entries(guard: &Guard<'_>, session: Option<&str>) -> Result<Vec<Entry>> {
    let mut entries = guard.log()?;
    let Some(session) = session else {
        return Ok(entries);
    };
    entries.retain(|entry| entry.session.starts_with(session));
    if entries.is_empty() {
        Err(Diagnostic::error(
            "unknown-session",
            format!("the log has no session `{session}`"),
        ))
    } else {
        Ok(entries)
    }
}

fn subject(entry: &Entry) -> String {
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

fn ids(findings: &[Finding]) -> String {
    let id = |finding: &Finding| {
        format!(
            "  [{}{}]",
            finding.contract,
            if finding.overridden {
                ", overridden"
            } else {
                ""
            }
        )
    };
    findings.iter().map(id).collect()
}
