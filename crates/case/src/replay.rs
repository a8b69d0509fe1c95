//! Goes through a journal again, with no model and no repository.

use diagnostic::{Diagnostic, Result};
use serde::Serialize;

use crate::{
    Record, State,
    journal::{Answered, Entry, Request, Verdict},
    judge::judge,
    store::fold,
    window::PROMPT_VERSION,
};

#[derive(Default, Serialize)]
pub struct Replay {
    pub requests: usize,
    /// Requests that were rebuilt exactly.
    pub rebuilt: usize,
    /// Requests of another prompt version, which cannot be rebuilt.
    pub other_prompt_version: usize,
    pub differences: Vec<Difference>,
}

#[derive(Serialize)]
pub struct Difference {
    pub generation: u64,
    pub message: String,
}

/// `watch` hears of each entry, with the state after it.
pub fn replay(record: &Record, mut watch: impl FnMut(&Entry, &State)) -> Result<Replay> {
    let mut replay = Replay::default();
    let mut state = None::<State>;
    for entry in &record.journal {
        if let (Some(state), Entry::Answered(answered)) = (&state, entry) {
            replay.check(state, answered, record)?;
        }
        let next = fold(state.take(), std::slice::from_ref(entry));
        watch(
            entry,
            state.insert(next.map_err(|number| {
                Diagnostic::error("damaged-case", format!("entry {number} is out of order"))
            })?),
        );
    }
    Ok(replay)
}

impl Replay {
    fn check(&mut self, state: &State, answered: &Answered, record: &Record) -> Result<()> {
        let (stored, generation) = (answered.request, state.generation + 1);
        let mut differs = |message: String| {
            self.differences.push(Difference {
                generation,
                message,
            })
        };
        let phase = state.phase().unwrap_or(stored.phase);
        let rebuilt = Request::of(phase, &state.prompt(phase, record)?);
        if stored.prompt_version != PROMPT_VERSION {
            self.other_prompt_version += 1;
        } else if rebuilt == stored {
            self.rebuilt += 1;
        } else {
            let parts = [
                ("phase", rebuilt.phase != stored.phase),
                ("schema", rebuilt.schema != stored.schema),
            ];
            let part = parts
                .iter()
                .find(|(_, differs)| *differs)
                .map_or("messages", |(part, _)| part);
            differs(format!("the request's {part} would now be different"));
        }
        self.requests += 1;

        // What only the repository could show stays as it was judged.
        match (
            &answered.verdict,
            judge(state, stored.phase, &answered.reply, record)?,
        ) {
            (Verdict::Accepted { answer, .. }, Verdict::Accepted { answer: today, .. })
                if *answer != today =>
            {
                differs("the answer would now be read as another".to_owned());
            }
            (Verdict::Accepted { .. }, Verdict::Refused { faults }) => {
                differs(format!("the answer would now be refused: {}", faults[0]))
            }
            (Verdict::Refused { .. }, Verdict::Accepted { .. }) => {
                differs("the refused answer would now be accepted".to_owned())
            }
            _ => {}
        }
        Ok(())
    }
}
