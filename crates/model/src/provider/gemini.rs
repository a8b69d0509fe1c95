//! Gemini's generateContent.

use serde_json::{Value, json};

use super::{contents, count};
use crate::{Prompt, Reply, Role, Usage, backend::Finish};

pub(super) fn body(prompt: &Prompt) -> Value {
    let instructions: Vec<_> = contents(prompt, Role::System)
        .map(|text| json!({"text": text}))
        .collect();
    let turns = prompt.messages.iter().filter(|message| message.role != Role::System).map(|message| {
        json!({"role": if message.role == Role::User { "user" } else { "model" }, "parts": [{"text": message.content}]})
    });
    json!({
        "systemInstruction": {"parts": instructions},
        "contents": turns.collect::<Vec<_>>(),
        "generationConfig": {"responseMimeType": "application/json", "responseJsonSchema": prompt.schema, "maxOutputTokens": prompt.max_output_tokens},
    })
}

pub(super) fn reply(body: &Value) -> Option<Reply> {
    // A blocked prompt gets feedback and no candidate.
    let candidate = body["candidates"].get(0).or(body.get("promptFeedback"))?;
    let parts = candidate["content"]["parts"]
        .as_array()
        .into_iter()
        .flatten();
    let text = parts
        .filter(|part| part["thought"] != true)
        .filter_map(|part| part["text"].as_str());
    let finish = match candidate["finishReason"].as_str() {
        Some("STOP") => Finish::Complete,
        Some("MAX_TOKENS") => Finish::CutOff,
        _ => Finish::Refused,
    };
    // Thoughts are counted beside the answer, not within it.
    let usage = &body["usageMetadata"];
    let usage = usage["promptTokenCount"].as_u64().map(|input| Usage {
        input,
        cached_input: count(&usage["cachedContentTokenCount"]),
        cache_writes: 0,
        output: count(&usage["candidatesTokenCount"])
            .saturating_add(count(&usage["thoughtsTokenCount"])),
    });
    Some(Reply {
        text: text.collect(),
        finish,
        usage,
    })
}
