//! The feedback that a model gets about a bad answer.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What is wrong with an answer, and where.
///
/// It never repeats anything from the answer, so rejected text cannot return in the next request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// A JSON pointer into the answer. It is empty if the fault concerns the whole answer.
    pub pointer: String,
    /// The rule that was broken.
    pub message: String,
}

impl Fault {
    /// A fault at the place that `pointer` names.
    pub fn new(pointer: impl Into<String>, message: impl Into<String>) -> Self {
        Self {
            pointer: pointer.into(),
            message: message.into(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.pointer.is_empty() {
            out.write_str(&self.message)
        } else {
            write!(out, "{}: {}", self.pointer, self.message)
        }
    }
}
