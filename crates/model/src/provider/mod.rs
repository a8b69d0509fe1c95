//! What differs between providers: where a prompt is sent, in what form, and how the reply is read.
//!
//! Each provider has a module with the same three functions: `endpoint`, `request_body` and
//! `read_reply`. [`Provider`] chooses between them.

mod anthropic;
mod gemini;
mod ollama;
mod openai;
mod rejection;
#[cfg(test)]
mod tests;

use serde_json::Value;

pub(crate) use self::rejection::Rejection;
use crate::{backend::Reply, prompt::Prompt};

/// An API through which models are called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    /// OpenAI's Chat Completions, which most other servers offer too.
    OpenAi,
    /// Anthropic's Messages.
    Anthropic,
    /// Gemini's `generateContent`.
    Gemini,
    /// Ollama's own chat API.
    Ollama,
}

impl Provider {
    /// Each provider with the name that stands for it in `--model PROVIDER/NAME`.
    pub const NAMES: [(&str, Self); 4] = [
        ("openai", Self::OpenAi),
        ("anthropic", Self::Anthropic),
        ("gemini", Self::Gemini),
        ("ollama", Self::Ollama),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        let (_, provider) = Self::NAMES.into_iter().find(|(known, _)| *known == name)?;
        Some(provider)
    }

    /// The variables that the provider's own SDK reads the key from, in that SDK's order.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::Gemini => &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
            Self::Ollama => &["OLLAMA_API_KEY"],
        }
    }

    /// The variable to name in a message about a missing or wrong key.
    pub(crate) fn main_key_variable(self) -> &'static str {
        self.key_variables()[0]
    }

    /// The variable that the provider's own SDK reads another address from.
    pub fn url_variable(self) -> &'static str {
        match self {
            Self::OpenAi => "OPENAI_BASE_URL",
            Self::Anthropic => "ANTHROPIC_BASE_URL",
            Self::Gemini => "GOOGLE_GEMINI_BASE_URL",
            Self::Ollama => "OLLAMA_HOST",
        }
    }

    /// The URL to send prompts to, under `base` or else under the provider's own address.
    pub(crate) fn endpoint(self, base: Option<&str>, model: &str) -> String {
        let base = base.map(|base| base.trim().trim_end_matches('/'));
        match self {
            Self::OpenAi => openai::endpoint(base),
            Self::Anthropic => anthropic::endpoint(base),
            Self::Gemini => gemini::endpoint(base, model),
            Self::Ollama => ollama::endpoint(base),
        }
    }

    pub(crate) fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        let mut headers = Vec::new();
        if let Some(key) = key {
            headers.push(match self {
                Self::OpenAi | Self::Ollama => ("authorization", format!("Bearer {key}")),
                Self::Anthropic => ("x-api-key", key.to_owned()),
                Self::Gemini => ("x-goog-api-key", key.to_owned()),
            });
        }
        if self == Self::Anthropic {
            headers.push(("anthropic-version", anthropic::API_VERSION.to_owned()));
        }
        headers
    }

    /// No body sets a temperature, because newer models reject any but their default.
    pub(crate) fn request_body(self, model: &str, prompt: &Prompt) -> Value {
        match self {
            Self::OpenAi => openai::request_body(model, prompt),
            Self::Anthropic => anthropic::request_body(model, prompt),
            Self::Gemini => gemini::request_body(prompt),
            Self::Ollama => ollama::request_body(model, prompt),
        }
    }

    /// Reads a successful response, or gives `None` if its body is not in this provider's format.
    pub(crate) fn read_reply(self, body: &Value) -> Option<Reply> {
        match self {
            Self::OpenAi => openai::read_reply(body),
            Self::Anthropic => anthropic::read_reply(body),
            Self::Gemini => gemini::read_reply(body),
            Self::Ollama => ollama::read_reply(body),
        }
    }
}

/// Reads a count of tokens that a provider may leave out when it is zero.
fn count_or_zero(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}
