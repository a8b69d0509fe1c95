//! The reasons why a request goes without a reply in this run.

use crate::prompt::Prompt;

/// Why a task got no further answer. It can go on in a later run.
#[derive(Debug)]
pub enum Stop {
    /// The caller is the model, and has yet to answer this prompt.
    Waiting(Box<Prompt>),
    /// The call would have to reserve this many tokens, and the limits leave no room for them.
    OverLimit(u64),
    /// Something failed, and [`Exchange::failure`](crate::Exchange::failure) says what.
    Failed,
}
