//! A model on loopback that makes a host take scripted steps, in whichever of four protocols it speaks.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

pub(crate) const ANSWER: &str = "All done.";

/// A tool's name and arguments. None is a final answer.
pub(crate) type Move = Option<(&'static str, Value)>;

#[derive(Default)]
struct Script {
    moves: VecDeque<Move>,
    requests: Vec<String>,
    served: usize,
}

pub(crate) struct Model {
    pub(crate) url: String,
    script: Arc<Mutex<Script>>,
}

impl Model {
    pub(crate) fn start() -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let model = Self {
            url: format!("http://{}", server.server_addr()),
            script: Arc::default(),
        };
        let script = Arc::clone(&model.script);
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let (kind, text) = script.lock().unwrap().answer(request.url(), &body);
                let header = Header::from_bytes("content-type", kind).unwrap();
                let _ = request.respond(Response::from_string(text).with_header(header));
            }
        });
        model
    }

    pub(crate) fn play(&self, moves: impl IntoIterator<Item = Move>) {
        self.script.lock().unwrap().moves = moves.into_iter().collect();
    }

    /// The requests since the last look, one before each move.
    pub(crate) fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.script.lock().unwrap().requests)
    }
}

impl Script {
    fn answer(&mut self, url: &str, body: &Value) -> (&'static str, String) {
        if url.contains("ount") && url.contains("okens") {
            return (
                "application/json",
                json!({"input_tokens": 10, "totalTokens": 10}).to_string(),
            );
        }
        // Requests for a title or a summary offer no tools, and must not use up a move.
        let is_turn = body["tools"]
            .as_array()
            .is_some_and(|tools| !tools.is_empty());
        self.requests.extend(is_turn.then(|| body.to_string()));
        let next = if is_turn {
            self.moves.pop_front().flatten()
        } else {
            None
        };
        self.served += 1;
        let id = format!("call_{}", self.served);
        let events = match url {
            _ if url.contains("/messages") => anthropic(&id, next),
            _ if url.contains("/responses") => responses(&id, next),
            _ if url.contains("/chat/completions") => chat(&id, next),
            _ if url.contains("stream") => vec![gemini(next)],
            _ => return ("application/json", gemini(next).to_string()),
        };
        let frame = |event: &Value| {
            let name = event["type"]
                .as_str()
                .map(|name| format!("event: {name}\n"));
            format!(
                "{}data: {}\n\n",
                name.unwrap_or_default(),
                event
                    .as_str()
                    .map_or_else(|| event.to_string(), str::to_owned)
            )
        };
        ("text/event-stream", events.iter().map(frame).collect())
    }
}

fn anthropic(id: &str, next: Move) -> Vec<Value> {
    let (block, delta, reason) = match next {
        Some((name, input)) => (
            json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        None => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": ANSWER}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({"id": format!("msg_{id}"), "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage});
    vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}

fn responses(id: &str, next: Move) -> Vec<Value> {
    let item = match next {
        Some((name, Value::String(input))) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
        }
        Some((name, input)) => {
            let (namespace, name) = name
                .split_once('.')
                .map_or((None, name), |(namespace, name)| (Some(namespace), name));
            json!({"type": "function_call", "call_id": id, "namespace": namespace, "name": name, "arguments": input.to_string()})
        }
        None => {
            json!({"type": "message", "role": "assistant", "id": format!("msg_{id}"), "content": [{"type": "output_text", "text": ANSWER}]})
        }
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1, "total_tokens": 2});
    vec![
        json!({"type": "response.created", "response": {"id": id}}),
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
    ]
}

fn chat(id: &str, next: Move) -> Vec<Value> {
    let (delta, reason) = match next {
        Some((name, input)) => {
            let call = json!({"index": 0, "id": id, "type": "function", "function": {"name": name, "arguments": input.to_string()}});
            (
                json!({"role": "assistant", "tool_calls": [call]}),
                "tool_calls",
            )
        }
        None => (json!({"role": "assistant", "content": ANSWER}), "stop"),
    };
    let chunk = |choice| json!({"id": id, "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": [choice]});
    vec![
        chunk(json!({"index": 0, "delta": delta})),
        chunk(json!({"index": 0, "delta": {}, "finish_reason": reason})),
        "[DONE]".into(),
    ]
}

fn gemini(next: Move) -> Value {
    let part = next.map_or_else(
        || json!({"text": ANSWER}),
        |(name, args)| json!({"functionCall": {"name": name, "args": args}}),
    );
    json!({
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    })
}
