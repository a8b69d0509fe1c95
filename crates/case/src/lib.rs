//! Bug investigations: triage, tools, and the state machine of a case.
//!
//! A `Driver` does what the `State` needs: it shows the model a `window`, has its `answer` checked by
//! `judge`, and runs `tools`. Each result is an entry of the `journal`, from which alone the state is made.
//!
//! Internal to beleg: this crate has no stable interface.

mod answer;
mod driver;
mod git;
pub mod journal;
mod judge;
mod opening;
mod replay;
mod report;
mod repository;
mod sandbox;
#[cfg(test)]
mod scratch;
mod state;
mod store;
mod tools;
mod triage;
mod window;

use std::path::Path;

pub use answer::{Action, Answer, Citation, Conclusion, Edit, Phase, Rebuttal, Status, Update};
use code::{Symbol, outline};
pub use driver::{Driver, MAX_ANSWER_BYTES, Watcher};
pub use git::{Commit, History};
pub use opening::{Brief, FILED_AS, MAX_REPORT_BYTES};
pub use replay::{Replay, replay};
pub use report::{Block, Report, cost, narrate, view};
pub use repository::{Content, Protection, Refusal, Repository};
pub use sandbox::Sandbox;
#[cfg(unix)]
pub use sandbox::supervise;
pub use state::{Counter, Ending, Hypotheses, Hypothesis, Standing, State, evidence_id};
pub use store::{Cases, Folder, Spending, export::Record};
pub use triage::{Hint, Suspect, triage};
use window::MIN_CHARS;

/// `text` with `name` wherever it has the absolute path `place`, which would mean nothing on another machine.
fn portable(text: &str, place: &Path, name: &str) -> String {
    let is_in_a_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    let place = place.to_string_lossy();
    let mut pieces = text.split(&*place);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_whole =
            place.len() > 1 && !result.ends_with(is_in_a_name) && !piece.starts_with(is_in_a_name);
        result.extend([if is_whole { name } else { &place }, piece]);
    }
    result
}
