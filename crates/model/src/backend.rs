//! The interface to whatever answers a prompt, and the results that one call can have.

use std::time::Duration;

use diagnostic::Diagnostic;
use evidence::estimate_tokens;
use serde::{Deserialize, Serialize};

use crate::prompt::Prompt;

/// Chat templates add tokens of their own, and some providers add a preamble for the schema.
const OVERHEAD_TOKENS: u64 = 512;

/// Something that answers prompts.
pub trait Backend: Send + Sync {
    /// Makes exactly one call. Retries and limits are the caller's job.
    fn call(&self, prompt: &Prompt) -> Result<Reply, Failure>;
}

/// The tokens that one or more calls used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// All tokens read, including those from the provider's cache.
    pub input: u64,
    /// The part of `input` that came from the provider's cache.
    pub cached_input: u64,
    /// The part of `input` that Anthropic put into its cache, for a surcharge.
    #[serde(default)]
    pub cache_writes: u64,
    /// All tokens written, including reasoning.
    pub output: u64,
}

impl Usage {
    /// A usage that involves no cache.
    pub(crate) fn uncached(input: u64, output: u64) -> Self {
        Self {
            input,
            output,
            ..Self::default()
        }
    }

    /// The most that a call can use. No tokenizer makes more than one token of a byte.
    pub(crate) fn upper_bound(prompt: &Prompt) -> Self {
        let bytes = prompt.bytes() + prompt.schema.to_string().len();
        let input = bytes as u64 + OVERHEAD_TOKENS;
        Self {
            input,
            cached_input: 0,
            cache_writes: if prompt.will_grow { input } else { 0 },
            output: prompt.max_output_tokens,
        }
    }

    /// What a call probably used, judged by the lengths of its texts.
    pub(crate) fn estimate(prompt: &Prompt, reply: &Reply) -> Self {
        Self::uncached(
            estimate_tokens(prompt.bytes()),
            estimate_tokens(reply.text.len()),
        )
    }

    pub(crate) fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }

    /// Adds without overflow, because a server can report any number.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            cached_input: self.cached_input.saturating_add(other.cached_input),
            cache_writes: self.cache_writes.saturating_add(other.cache_writes),
            output: self.output.saturating_add(other.output),
        }
    }
}

/// Why a model stopped writing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Finish {
    /// The model finished its answer.
    Complete,
    /// The answer reached the limit on output tokens.
    CutOff,
    /// The model or a filter declined.
    Refused,
    /// The request does not fit the model's context.
    TooLong,
}

/// What a model sent back, before any check. Stored answers and case journals hold it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    pub(crate) text: String,
    pub(crate) finish: Finish,
    /// This is `None` if the server reported no usage.
    pub(crate) usage: Option<Usage>,
}

impl Reply {
    /// A finished answer whose usage is unknown.
    pub fn complete(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            finish: Finish::Complete,
            usage: None,
        }
    }

    /// Stands for a request that the server turned down for its length, which costs nothing.
    pub(crate) fn too_long() -> Self {
        Self {
            text: String::new(),
            finish: Finish::TooLong,
            usage: Some(Usage::default()),
        }
    }

    /// The same reply, with its text passed through `change`.
    pub fn with_text(self, change: impl FnOnce(&str) -> String) -> Self {
        Self {
            text: change(&self.text),
            ..self
        }
    }

    /// Whether the answer reached the limit on output tokens.
    pub fn is_cut_off(&self) -> bool {
        self.finish == Finish::CutOff
    }

    /// Whether the request did not fit the model's context.
    pub fn request_was_too_long(&self) -> bool {
        self.finish == Finish::TooLong
    }
}

/// Why a call gave no reply.
#[derive(Debug)]
pub enum Failure {
    /// The server is rate-limited, overloaded or not yet listening, and charged nothing.
    Busy {
        /// How long the server asks to wait, if it says.
        wait: Option<Duration>,
        /// What happened, for the user.
        cause: String,
    },
    /// The server failed at this request, and charged nothing.
    Failed(String),
    /// No reply arrived. The server may have worked on the request, so it stays charged.
    Lost(String),
    /// No request can succeed until the user does something.
    Fatal(Diagnostic),
}
