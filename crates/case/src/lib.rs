//! Bug investigations: triage, tools, and the state machine of a case.
//!
//! Internal to beleg: this crate has no stable interface.

mod git;
mod outline;
mod repository;
#[cfg(test)]
mod scratch;
mod triage;

pub use git::{Commit, History};
pub use outline::{Kind, Symbol, outline};
pub use repository::{Content, MAX_FILE_BYTES, Protection, Refusal, Repository};
pub use triage::{Hint, Suspect, triage};
