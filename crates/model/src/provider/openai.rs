//! The format of OpenAI's Chat Completions API, which most other servers offer too.

use serde_json::{Value, json};

use super::count_or_zero;
use crate::{
    backend::{Finish, Reply, Usage},
    prompt::Prompt,
};

/// A base with a path names its own version of the API. A bare host gets `/v1`.
pub(super) fn endpoint(base: Option<&str>) -> String {
    let base = base.unwrap_or("https://api.openai.com");
    let base = base.trim_end_matches("/chat/completions");
    let has_path = base
        .split_once("://")
        .is_some_and(|(_, rest)| rest.contains('/'));
    if has_path {
        format!("{base}/chat/completions")
    } else {
        format!("{base}/v1/chat/completions")
    }
}

pub(super) fn request_body(model: &str, prompt: &Prompt) -> Value {
    json!({
        "model": model,
        "messages": prompt.messages,
        "max_completion_tokens": prompt.max_output_tokens,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": true, "schema": prompt.schema},
        },
    })
}

pub(super) fn read_reply(body: &Value) -> Option<Reply> {
    let choice = body["choices"].get(0)?;
    let message = &choice["message"];
    let is_refusal = message["refusal"]
        .as_str()
        .is_some_and(|refusal| !refusal.is_empty());
    let finish = match choice["finish_reason"].as_str() {
        Some("length") => Finish::CutOff,
        Some("content_filter") => Finish::Refused,
        _ if is_refusal => Finish::Refused,
        _ => Finish::Complete,
    };
    Some(Reply {
        text: message["content"].as_str().unwrap_or_default().to_owned(),
        finish,
        usage: read_usage(&body["usage"]),
    })
}

/// Here the two totals already include the cached tokens and the reasoning.
fn read_usage(usage: &Value) -> Option<Usage> {
    Some(Usage {
        input: usage["prompt_tokens"].as_u64()?,
        cached_input: count_or_zero(&usage["prompt_tokens_details"]["cached_tokens"]),
        cache_writes: 0,
        output: usage["completion_tokens"].as_u64()?,
    })
}
