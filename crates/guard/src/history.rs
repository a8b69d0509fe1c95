//! Answers questions about the log: what was decided, and what today's contracts would decide.

use std::collections::BTreeMap;

use diagnostic::{Diagnostic, Result};
use serde::Serialize;

use crate::{
    analysis::effects_of_event,
    contract::Policy,
    guard::Guard,
    judge::Judge,
    observations::Observations,
    session::Session,
    store::{Entry, Log, session_name},
    verdict::{Decision, Finding, Verdict},
};

/// The logged verdicts.
#[derive(Debug, Serialize)]
pub struct History {
    /// The entries for calls, prompts and ends of turns, oldest first.
    pub entries: Vec<Entry>,
    /// The lines of the log that could not be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Diagnostic>,
}

impl History {
    /// Keeps only the overrides, and the entries that matched a contract.
    pub fn keep_matched(&mut self) {
        self.entries
            .retain(|entry| !entry.matches.is_empty() || entry.granted.is_some());
    }
}

/// What today's contracts would have said to the logged events.
#[derive(Default, Serialize)]
pub struct Replay {
    /// How many calls, prompts and ends of turns were judged again.
    pub judged: usize,
    /// How many got a milder verdict that proves nothing, since the log lacks some of their text.
    pub undecided: usize,
    /// The other events whose verdict differs.
    pub differences: Vec<Difference>,
    /// The lines of the log that could not be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Diagnostic>,
}

/// A logged event on which today's contracts decide otherwise.
#[derive(Serialize)]
pub struct Difference {
    /// The event, with the verdict that it got.
    pub logged: Entry,
    /// Today's decision.
    pub verdict: Decision,
    /// Today's findings.
    pub matches: Vec<Finding>,
}

impl Guard<'_> {
    /// The verdicts of the sessions whose id starts with `session`, or of all sessions.
    pub fn history(&self, session: Option<&str>) -> Result<History> {
        let Log {
            mut entries,
            warnings,
        } = self.log_of(session)?;
        // Results are logged for replays, and have no verdict of their own.
        entries.retain(|entry| !entry.is_result());
        Ok(History { entries, warnings })
    }

    /// Judges the logged events of those sessions again. Nothing is written. What a verdict has
    /// observed comes from the log, and paths are resolved on the disk as it is now.
    pub fn replay(&self, session: Option<&str>) -> Result<Replay> {
        let policy = self.policy()?;
        let Log { entries, warnings } = self.log_of(session)?;
        let mut replay = Replay {
            warnings,
            ..Replay::default()
        };
        for (logged, verdict) in self.judge_again(&policy, entries) {
            replay.judged += 1;
            if logged.partial && verdict.decision < logged.verdict {
                replay.undecided += 1;
            } else if verdict.decision != logged.verdict {
                replay.differences.push(Difference {
                    logged,
                    verdict: verdict.decision,
                    matches: verdict.findings,
                });
            }
        }
        Ok(replay)
    }

    /// The logged calls, prompts and ends of turns, each with the verdict of `policy` on it.
    pub(crate) fn judge_again(
        &self,
        policy: &Policy,
        entries: Vec<Entry>,
    ) -> Vec<(Entry, Verdict)> {
        let around = self.surroundings();
        let mut sessions = BTreeMap::<String, Session>::new();
        let mut judged = Vec::new();
        for logged in entries {
            let Some(event) = &logged.event else {
                continue;
            };
            let abilities = logged.host.spec().abilities;
            let judge = Judge {
                policy,
                around: &around,
                abilities,
                errors: &[],
            };
            let session = sessions
                .entry(session_name(logged.host, &logged.session))
                .or_default();
            let mut effects = effects_of_event(event, &around);
            effects.observations = Observations::recorded(logged.observed.clone());
            // A line that the log has cut short may end within quotes, through no fault of its own.
            if logged.partial {
                effects.doubts.clear();
            }
            let verdict = judge.judge(event, &effects, session);
            if !logged.is_result() {
                judged.push((logged, verdict));
            }
        }
        judged
    }

    fn log_of(&self, session: Option<&str>) -> Result<Log> {
        let mut log = self.store.read_log()?;
        let Some(session) = session else {
            return Ok(log);
        };
        log.entries
            .retain(|entry| entry.session.starts_with(session));
        if log.entries.is_empty() {
            let message = format!("the log has no session `{session}`");
            let mut error = Diagnostic::error("unknown-session", message);
            if let Some(warning) = log.warnings.first() {
                error =
                    error.with_hint(format!("it may be in a line that was not read: {warning}"));
            }
            return Err(error);
        }
        Ok(log)
    }
}
