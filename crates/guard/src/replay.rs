//! What today's contracts would have said to the logged events.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{
    contract::Policy,
    event::Event,
    judge::{Decision, Finding, Judge, effects_of},
    project::Guard,
    session::Session,
    store::{Entry, session_name},
};

#[derive(Default, Serialize)]
pub struct Replay {
    /// Calls, prompts and ends of turns.
    pub judged: usize,
    /// Events that now pass, but whose text is not all in the log, so that this means nothing.
    pub undecided: usize,
    pub differences: Vec<Difference>,
}

#[derive(Serialize)]
pub struct Difference {
    pub logged: Entry,
    pub verdict: Decision,
    pub matches: Vec<Finding>,
}

impl Guard<'_> {
    /// Nothing is written. Paths are resolved on the disk as it is now.
    pub fn replay(&self, policy: &Policy, entries: Vec<Entry>) -> Replay {
        let around = self.surroundings();
        let mut sessions = BTreeMap::<String, Session>::new();
        let mut replay = Replay::default();
        for logged in entries {
            let Some(event) = &logged.event else { continue };
            let judge = Judge {
                policy,
                around: &around,
                abilities: logged.host.abilities(),
                errors: &[],
            };
            let session = sessions
                .entry(session_name(logged.host, &logged.session))
                .or_default();
            let mut effects = effects_of(event, &around);
            // A line that the log has cut short may end within quotes.
            effects.doubts.retain(|_| !logged.partial);
            let verdict = judge.judge(event, &effects, session);
            if matches!(event, Event::Result { .. }) {
                continue;
            }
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
        replay
    }
}
