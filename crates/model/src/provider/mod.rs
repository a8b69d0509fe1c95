//! Each provider's dialect: where to send a prompt, in what form, and how to read the reply.

mod anthropic;
mod complaint;
mod gemini;
mod ollama;
mod openai;

use serde_json::Value;

pub(crate) use self::complaint::{Complaint, complaint};
use crate::{Prompt, Reply, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    OpenAi,
    Anthropic,
    Gemini,
    Ollama,
}

impl Provider {
    pub const NAMES: [(&str, Self); 4] = [
        ("openai", Self::OpenAi),
        ("anthropic", Self::Anthropic),
        ("gemini", Self::Gemini),
        ("ollama", Self::Ollama),
    ];

    /// The variables that its own SDK reads the key from, in that SDK's order.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Self::OpenAi => &["OPENAI_API_KEY"],
            Self::Anthropic => &["ANTHROPIC_API_KEY"],
            Self::Gemini => &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
            Self::Ollama => &["OLLAMA_API_KEY"],
        }
    }

    pub fn url_variable(self) -> &'static str {
        match self {
            Self::OpenAi => "OPENAI_BASE_URL",
            Self::Anthropic => "ANTHROPIC_BASE_URL",
            Self::Gemini => "GOOGLE_GEMINI_BASE_URL",
            Self::Ollama => "OLLAMA_HOST",
        }
    }

    pub(crate) fn endpoint(self, base: Option<&str>, model: &str) -> String {
        let base = base.map(|base| base.trim().trim_end_matches('/'));
        match self {
            Self::OpenAi => openai::endpoint(base.unwrap_or("https://api.openai.com")),
            Self::Anthropic => {
                format!(
                    "{}/v1/messages",
                    base.unwrap_or("https://api.anthropic.com")
                        .trim_end_matches("/v1")
                )
            }
            Self::Gemini => {
                let base = base
                    .unwrap_or("https://generativelanguage.googleapis.com")
                    .trim_end_matches("/v1beta");
                format!(
                    "{base}/v1beta/models/{}:generateContent",
                    model.trim_start_matches("models/")
                )
            }
            Self::Ollama => ollama::endpoint(base.unwrap_or("127.0.0.1")),
        }
    }

    pub(crate) fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        let key = key.map(|key| match self {
            Self::OpenAi | Self::Ollama => ("authorization", format!("Bearer {key}")),
            Self::Anthropic => ("x-api-key", key.to_owned()),
            Self::Gemini => ("x-goog-api-key", key.to_owned()),
        });
        key.into_iter()
            .chain(
                (self == Self::Anthropic).then(|| ("anthropic-version", "2023-06-01".to_owned())),
            )
            .collect()
    }

    /// No temperature is sent: newer models reject any but their own.
    pub(crate) fn body(self, model: &str, prompt: &Prompt) -> Value {
        match self {
            Self::OpenAi => openai::body(model, prompt),
            Self::Anthropic => anthropic::body(model, prompt),
            Self::Gemini => gemini::body(prompt),
            Self::Ollama => ollama::body(model, prompt),
        }
    }

    /// None if the body is not in this dialect.
    pub(crate) fn reply(self, body: &Value) -> Option<Reply> {
        match self {
            Self::OpenAi => openai::reply(body),
            Self::Anthropic => anthropic::reply(body),
            Self::Gemini => gemini::reply(body),
            Self::Ollama => ollama::reply(body),
        }
    }
}

fn contents(prompt: &Prompt, role: Role) -> impl Iterator<Item = &str> {
    prompt
        .messages
        .iter()
        .filter(move |message| message.role == role)
        .map(|message| message.content.as_str())
}

/// A count that may be left out when it is zero.
fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::{Usage, backend::Finish};

    #[test]
    fn base_urls_work_as_people_write_them() {
        for (provider, base, url) in [
            (
                Provider::OpenAi,
                "http://h:1",
                "http://h:1/v1/chat/completions",
            ),
            (
                Provider::OpenAi,
                "http://h/api/v3/",
                "http://h/api/v3/chat/completions",
            ),
            (Provider::Anthropic, "http://h/v1", "http://h/v1/messages"),
            (
                Provider::Gemini,
                "http://h",
                "http://h/v1beta/models/m:generateContent",
            ),
            (Provider::Ollama, "box", "http://box:11434/api/chat"),
            (Provider::Ollama, "http://h:1/v1", "http://h:1/api/chat"),
        ] {
            assert_eq!(provider.endpoint(Some(base), "m"), url);
        }
    }

    #[test]
    fn each_provider_sums_its_usage_in_its_own_way() {
        let openai = json!({"choices": [{"message": {"content": "a"}, "finish_reason": "length"}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 30, "prompt_tokens_details": {"cached_tokens": 60}, "completion_tokens_details": {"reasoning_tokens": 20}}});
        let anthropic = json!({"content": [{"type": "thinking", "thinking": "x"}, {"type": "text", "text": "a"}], "stop_reason": "max_tokens",
            "usage": {"input_tokens": 10, "cache_creation_input_tokens": 30, "cache_read_input_tokens": 60, "output_tokens": 30}});
        let gemini = json!({"candidates": [{"content": {"parts": [{"text": "x", "thought": true}, {"text": "a"}]}, "finishReason": "MAX_TOKENS"}],
            "usageMetadata": {"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 10, "thoughtsTokenCount": 20}});
        let expected = |cache_writes| Reply {
            text: "a".into(),
            finish: Finish::CutOff,
            usage: Some(Usage {
                input: 100,
                cached_input: 60,
                cache_writes,
                output: 30,
            }),
        };
        for (provider, body) in [
            (Provider::OpenAi, openai),
            (Provider::Anthropic, anthropic),
            (Provider::Gemini, gemini),
        ] {
            let cache_writes = if provider == Provider::Anthropic {
                30
            } else {
                0
            };
            assert_eq!(
                provider.reply(&body),
                Some(expected(cache_writes)),
                "{provider:?}"
            );
        }
    }

    #[test]
    fn a_refusal_is_no_complete_answer() {
        for (provider, body) in [
            (
                Provider::OpenAi,
                json!({"choices": [{"message": {"content": null, "refusal": "No."}, "finish_reason": "stop"}]}),
            ),
            (
                Provider::Anthropic,
                json!({"content": [{"type": "text", "text": "{}"}], "stop_reason": "schema_enforcement_failed"}),
            ),
            (
                Provider::Gemini,
                json!({"promptFeedback": {"blockReason": "SAFETY"}}),
            ),
            (
                Provider::Gemini,
                json!({"candidates": [{"finishReason": "RECITATION"}]}),
            ),
        ] {
            assert_eq!(
                provider.reply(&body).unwrap().finish,
                Finish::Refused,
                "{provider:?}"
            );
        }
    }
}
