//! The format of Gemini's `generateContent` API.

use serde_json::{Value, json};

use super::count_or_zero;
use crate::{
    backend::{Finish, Reply, Usage},
    prompt::{Message, Prompt, Role},
};

pub(super) fn endpoint(base: Option<&str>, model: &str) -> String {
    let base = base.unwrap_or("https://generativelanguage.googleapis.com");
    let base = base.trim_end_matches("/v1beta");
    let model = model.trim_start_matches("models/");
    format!("{base}/v1beta/models/{model}:generateContent")
}

pub(super) fn request_body(prompt: &Prompt) -> Value {
    let instructions: Vec<_> = prompt
        .instructions()
        .map(|text| json!({"text": text}))
        .collect();
    json!({
        "systemInstruction": {"parts": instructions},
        "contents": prompt.turns().map(content_of).collect::<Vec<_>>(),
        "generationConfig": {
            "responseMimeType": "application/json",
            "responseJsonSchema": prompt.schema,
            "maxOutputTokens": prompt.max_output_tokens,
        },
    })
}

fn content_of(turn: &Message) -> Value {
    let role = if turn.role == Role::User {
        "user"
    } else {
        "model"
    };
    json!({"role": role, "parts": [{"text": turn.content}]})
}

pub(super) fn read_reply(body: &Value) -> Option<Reply> {
    // A blocked prompt gets `promptFeedback` in place of a candidate. That has no `finishReason`,
    // so it counts as a refusal below.
    let candidate = body["candidates"].get(0).or(body.get("promptFeedback"))?;
    let text = match candidate["content"]["parts"].as_array() {
        Some(parts) => parts
            .iter()
            .filter(|part| part["thought"] != true)
            .filter_map(|part| part["text"].as_str())
            .collect(),
        None => String::new(),
    };
    let finish = match candidate["finishReason"].as_str() {
        Some("STOP") => Finish::Complete,
        Some("MAX_TOKENS") => Finish::CutOff,
        _ => Finish::Refused,
    };
    Some(Reply {
        text,
        finish,
        usage: read_usage(&body["usageMetadata"]),
    })
}

/// Here the count of the answer's tokens leaves out the model's thoughts.
fn read_usage(usage: &Value) -> Option<Usage> {
    let answer = count_or_zero(&usage["candidatesTokenCount"]);
    let thoughts = count_or_zero(&usage["thoughtsTokenCount"]);
    Some(Usage {
        input: usage["promptTokenCount"].as_u64()?,
        cached_input: count_or_zero(&usage["cachedContentTokenCount"]),
        cache_writes: 0,
        output: answer.saturating_add(thoughts),
    })
}
