//! Contracts on an agent's tool calls: events in, verdicts out.
//!
//! A `host` adapter reads an event, `effects` works out what the call would do, `judge` holds that
//! against the `contract`s and the `session`, and the adapter words the verdict. `Guard` wires these to the `store`.
//!
//! Internal to beleg: this crate has no stable interface.

mod contract;
mod effects;
mod event;
mod examples;
mod hook;
mod host;
mod install;
mod judge;
mod patch;
mod project;
mod replay;
mod session;
mod shell;
mod store;
mod surroundings;
#[cfg(test)]
mod testing;
mod wildcard;

pub use self::project::{CONFIG_FILE, Guard, InForce, Setup};
pub use contract::{Contract, Mode, Policy, Total, written};
pub use effects::{Access, Effects, Use};
pub use event::{Action, Call, Event};
pub use examples::{ExampleFailure, try_examples};
pub use hook::{MAX_EVENT_BYTES, hook};
pub use host::Host;
pub use install::{Change, Registration, Scope};
pub use judge::{Decision, Finding, Verdict, explain};
pub use replay::{Difference, Replay};
pub use session::Session;
pub use store::Entry;
pub use surroundings::{Machine, Surroundings, ThisMachine};

const EXCERPT_BYTES: usize = 200;

/// Whether `name` is one of `names`, which spaces separate.
fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

/// The start of `text` on one line, for a message.
pub fn excerpt(text: &str) -> String {
    let text = text.trim();
    let start = text[..text.floor_char_boundary(EXCERPT_BYTES)]
        .lines()
        .next()
        .unwrap_or_default();
    let start = start.replace(effects::UNKNOWN, "…");
    if start.len() < text.len() {
        start + " …"
    } else {
        start
    }
}
