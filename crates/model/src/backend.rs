//! What any model looks like from here.

use std::time::Duration;

use diagnostic::Diagnostic;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

impl Message {
    /// Instructions, and then data as JSON, in which no text can pass for an instruction.
    pub fn instruct(instructions: &str, data: &impl Serialize) -> Vec<Self> {
        let data =
            serde_json::to_string(data).expect("a request's data is strings, lists and structs");
        vec![
            Self {
                role: Role::System,
                content: instructions.trim().to_owned(),
            },
            Self {
                role: Role::User,
                content: data,
            },
        ]
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Prompt {
    /// What kind of request this is, such as `claims`.
    pub phase: &'static str,
    pub messages: Vec<Message>,
    /// The answer's schema, as every provider accepts it.
    pub schema: Value,
    #[serde(skip)]
    pub max_output_tokens: u64,
    /// The next request will start with this one, so a provider should cache it.
    #[serde(skip)]
    pub will_grow: bool,
}

/// Chat templates add tokens of their own, and some providers a preamble for the schema.
const OVERHEAD_TOKENS: u64 = 512;

impl Prompt {
    pub fn bytes(&self) -> usize {
        self.messages
            .iter()
            .map(|message| message.content.len())
            .sum()
    }

    /// The most that a call can use. No tokenizer makes more than one token of a byte.
    pub(crate) fn upper_bound(&self) -> Usage {
        let input = (self.bytes() + self.schema.to_string().len()) as u64 + OVERHEAD_TOKENS;
        let cache_writes = if self.will_grow { input } else { 0 };
        Usage {
            input,
            cached_input: 0,
            cache_writes,
            output: self.max_output_tokens,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// All tokens read, those from the provider's cache included.
    pub input: u64,
    pub cached_input: u64,
    /// The tokens read that Anthropic put into its cache, for a surcharge.
    #[serde(default)]
    pub cache_writes: u64,
    /// All tokens written, reasoning included.
    pub output: u64,
}

impl Usage {
    pub(crate) fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Finish {
    Complete,
    CutOff,
    /// The model or a filter declined.
    Refused,
    /// The request does not fit the model's context.
    TooLong,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    pub(crate) text: String,
    pub(crate) finish: Finish,
    /// None if the server reported none.
    pub(crate) usage: Option<Usage>,
}

impl Reply {
    pub fn complete(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            finish: Finish::Complete,
            usage: None,
        }
    }

    pub fn with_text(self, change: impl FnOnce(&str) -> String) -> Self {
        Self {
            text: change(&self.text),
            ..self
        }
    }

    pub fn is_cut_off(&self) -> bool {
        self.finish == Finish::CutOff
    }

    pub fn request_was_too_long(&self) -> bool {
        self.finish == Finish::TooLong
    }
}

/// Why a call gave no reply.
#[derive(Debug)]
pub enum Failure {
    /// The server asks for patience, and says for how long or not.
    Busy {
        wait: Option<Duration>,
        cause: String,
    },
    /// The server failed at this request, and charged nothing.
    Failed(String),
    /// The request may have been worked on, so it stays charged.
    Lost(String),
    /// No request can succeed until the user does something.
    Fatal(Diagnostic),
}

pub trait Backend: Send + Sync {
    fn call(&self, prompt: &Prompt) -> Result<Reply, Failure>;
}
