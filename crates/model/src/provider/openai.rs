//! OpenAI's Chat Completions, which most other servers speak too.

use serde_json::{Value, json};

use super::count;
use crate::{Prompt, Reply, Usage, backend::Finish};

pub(super) fn endpoint(base: &str) -> String {
    let base = base.trim_end_matches("/chat/completions");
    let has_path = base
        .split_once("://")
        .is_some_and(|(_, rest)| rest.contains('/'));
    format!(
        "{base}{}/chat/completions",
        if has_path { "" } else { "/v1" }
    )
}

pub(super) fn body(model: &str, prompt: &Prompt) -> Value {
    json!({
        "model": model,
        "messages": prompt.messages,
        "max_completion_tokens": prompt.max_output_tokens,
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": prompt.schema}},
    })
}

pub(super) fn reply(body: &Value) -> Option<Reply> {
    let choice = body["choices"].get(0)?;
    let is_refusal = choice["message"]["refusal"]
        .as_str()
        .is_some_and(|refusal| !refusal.is_empty());
    let finish = match choice["finish_reason"].as_str() {
        Some("length") => Finish::CutOff,
        Some("content_filter") => Finish::Refused,
        _ if is_refusal => Finish::Refused,
        _ => Finish::Complete,
    };
    // Cached and reasoning tokens are parts of the two totals.
    let usage = &body["usage"];
    let cached_input = count(&usage["prompt_tokens_details"]["cached_tokens"]);
    let usage = usage["prompt_tokens"]
        .as_u64()
        .zip(usage["completion_tokens"].as_u64());
    let usage = usage.map(|(input, output)| Usage {
        input,
        cached_input,
        cache_writes: 0,
        output,
    });
    Some(Reply {
        text: choice["message"]["content"]
            .as_str()
            .unwrap_or_default()
            .to_owned(),
        finish,
        usage,
    })
}
