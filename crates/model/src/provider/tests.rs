//! Each provider's addresses, and the reading of its replies.

use serde_json::json;

use super::{Provider::*, *};
use crate::backend::{Finish, Usage};

#[test]
fn base_urls_work_as_people_write_them() {
    for (provider, base, url) in [
        (OpenAi, "http://h:1", "http://h:1/v1/chat/completions"),
        (
            OpenAi,
            "http://h/api/v3/",
            "http://h/api/v3/chat/completions",
        ),
        (Anthropic, "http://h/v1", "http://h/v1/messages"),
        (
            Gemini,
            "http://h",
            "http://h/v1beta/models/m:generateContent",
        ),
        (Ollama, "box", "http://box:11434/api/chat"),
        (Ollama, "box:1", "http://box:1/api/chat"),
        (Ollama, "http://h:1/v1", "http://h:1/api/chat"),
    ] {
        assert_eq!(provider.endpoint(Some(base), "m"), url);
    }
}

/// The reply that each of the next three tests spells in its provider's format.
fn cut_off_reply(cache_writes: u64) -> Option<Reply> {
    Some(Reply {
        text: "a".into(),
        finish: Finish::CutOff,
        usage: Some(Usage {
            input: 100,
            cached_input: 60,
            cache_writes,
            output: 30,
        }),
    })
}

#[test]
fn openai_includes_cached_and_reasoning_tokens_in_its_totals() {
    let body = json!({
        "choices": [{"message": {"content": "a"}, "finish_reason": "length"}],
        "usage": {
            "prompt_tokens": 100,
            "completion_tokens": 30,
            "prompt_tokens_details": {"cached_tokens": 60},
            "completion_tokens_details": {"reasoning_tokens": 20},
        },
    });
    assert_eq!(OpenAi.read_reply(&body), cut_off_reply(0));
}

#[test]
fn anthropic_counts_cached_tokens_beside_the_input() {
    let body = json!({
        "content": [{"type": "thinking", "thinking": "x"}, {"type": "text", "text": "a"}],
        "stop_reason": "max_tokens",
        "usage": {
            "input_tokens": 10,
            "cache_creation_input_tokens": 30,
            "cache_read_input_tokens": 60,
            "output_tokens": 30,
        },
    });
    assert_eq!(Anthropic.read_reply(&body), cut_off_reply(30));
}

#[test]
fn gemini_counts_thoughts_beside_the_output() {
    let body = json!({
        "candidates": [{
            "content": {"parts": [{"text": "x", "thought": true}, {"text": "a"}]},
            "finishReason": "MAX_TOKENS",
        }],
        "usageMetadata": {
            "promptTokenCount": 100,
            "cachedContentTokenCount": 60,
            "candidatesTokenCount": 10,
            "thoughtsTokenCount": 20,
        },
    });
    assert_eq!(Gemini.read_reply(&body), cut_off_reply(0));
}

#[test]
fn a_refusal_is_no_complete_answer() {
    let openai = json!({
        "choices": [{"message": {"content": null, "refusal": "No."}, "finish_reason": "stop"}],
    });
    let anthropic = json!({
        "content": [{"type": "text", "text": "{}"}],
        "stop_reason": "schema_enforcement_failed",
    });
    for (provider, body) in [
        (OpenAi, openai),
        (Anthropic, anthropic),
        (Gemini, json!({"promptFeedback": {"blockReason": "SAFETY"}})),
        (
            Gemini,
            json!({"candidates": [{"finishReason": "RECITATION"}]}),
        ),
    ] {
        let reply = provider.read_reply(&body).unwrap();
        assert_eq!(reply.finish, Finish::Refused, "{provider:?}");
    }
}
