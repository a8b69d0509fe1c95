//! Ollama's own chat API. Its OpenAI endpoint can neither size the context nor forbid truncation.

use serde_json::{Value, json};

use super::count;
use crate::{Prompt, Reply, Usage, backend::Finish};

/// Ollama loads the model again for each new size, so sizes start high and double.
const SMALLEST_CONTEXT: u64 = 16_384;

/// `OLLAMA_HOST` may be a bare host, which then has Ollama's port.
pub(super) fn endpoint(base: &str) -> String {
    let base = base.trim_end_matches("/v1").trim_end_matches("/api");
    let has_port = base
        .rsplit_once(':')
        .is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    if base.contains("://") {
        format!("{base}/api/chat")
    } else {
        format!(
            "http://{base}{}/api/chat",
            if has_port { "" } else { ":11434" }
        )
    }
}

pub(super) fn body(model: &str, prompt: &Prompt) -> Value {
    let context = (prompt.bytes() as u64 / 2 + prompt.max_output_tokens)
        .next_power_of_two()
        .max(SMALLEST_CONTEXT);
    json!({
        "model": model,
        "messages": prompt.messages,
        "format": prompt.schema,
        "stream": false,
        // Without these, a prompt that does not fit is cut silently.
        "truncate": false,
        "shift": false,
        "options": {"num_ctx": context, "num_predict": prompt.max_output_tokens},
    })
}

pub(super) fn reply(body: &Value) -> Option<Reply> {
    let text = body["message"]["content"].as_str()?.to_owned();
    let finish = if body["done_reason"] == "length" || body["done"] == false {
        Finish::CutOff
    } else {
        Finish::Complete
    };
    let usage = body["eval_count"].as_u64().map(|output| Usage {
        input: count(&body["prompt_eval_count"]),
        output,
        ..Usage::default()
    });
    Some(Reply {
        text,
        finish,
        usage,
    })
}
