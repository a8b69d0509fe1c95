//! A model's claims on one passage, as the lock keeps them.

use evidence::Digest;
use serde::{Deserialize, Serialize};

/// A model's wording for one passage, or the fact that the model failed at it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Worded {
    pub(crate) passage: Digest,
    pub(crate) wording: Wording,
    pub(crate) model: String,
    /// How often the passage has been asked for. Counting makes asking again a new request, which
    /// no stored answer matches.
    pub(crate) rounds: u32,
    pub(crate) claims: Vec<WordedClaim>,
}

/// One checked sentence in a model's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WordedClaim {
    /// Plain text, with backticks around code.
    pub(crate) text: String,
    /// The words of the passage that the model gave in support.
    pub(crate) quotes: Vec<String>,
}

/// The outcome of asking a model. A passage that was never asked for has none, and is quoted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wording {
    Accepted,
    /// Three answers failed. It is asked for again only with `--retry`.
    Refused,
}
