//! Anthropic's Messages.

use serde_json::{Value, json};

use super::{contents, count};
use crate::{Prompt, Reply, Role, Usage, backend::Finish};

pub(super) fn body(model: &str, prompt: &Prompt) -> Value {
    let mut body = json!({
        "model": model,
        "system": contents(prompt, Role::System).collect::<String>(),
        "messages": prompt.messages.iter().filter(|message| message.role != Role::System).collect::<Vec<_>>(),
        "max_tokens": prompt.max_output_tokens,
        "output_config": {"format": {"type": "json_schema", "schema": prompt.schema}},
    });
    if prompt.will_grow {
        body["cache_control"] = json!({"type": "ephemeral"});
    }
    body
}

pub(super) fn reply(body: &Value) -> Option<Reply> {
    let text = body["content"]
        .as_array()?
        .iter()
        .filter(|block| block["type"] == "text")
        .filter_map(|block| block["text"].as_str());
    let finish = match body["stop_reason"].as_str() {
        Some("end_turn" | "stop_sequence") => Finish::Complete,
        Some("max_tokens" | "model_context_window_exceeded") => Finish::CutOff,
        _ => Finish::Refused,
    };
    // Unlike elsewhere, `input_tokens` leaves out what was written to or read from the cache.
    let usage = &body["usage"];
    let cached_input = count(&usage["cache_read_input_tokens"]);
    let cache_writes = count(&usage["cache_creation_input_tokens"]);
    let usage = usage["input_tokens"].as_u64().map(|uncached| Usage {
        input: uncached
            .saturating_add(cache_writes)
            .saturating_add(cached_input),
        cached_input,
        cache_writes,
        output: count(&usage["output_tokens"]),
    });
    Some(Reply {
        text: text.collect(),
        finish,
        usage,
    })
}
