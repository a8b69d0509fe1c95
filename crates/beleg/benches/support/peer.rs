//! Runs a peer, which is another program for the same job, against a model that answers at once.
//!
//! The peers speak OpenAI's protocol, with tool calls.

use std::{
    env,
    path::Path,
    process::Command,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

/// How many requests the model answers at once.
const THREADS: usize = 4;

/// A peer's shell command, with the address of the model that answers it.
pub(crate) struct Peer {
    command_line: String,
    url: String,
}

impl Peer {
    /// The peer whose command is in `PEER`, if that is set. `answer` makes the assistant's message
    /// from the body of a request.
    pub(crate) fn from_environment(
        answer: impl Fn(&Value) -> Value + Send + Sync + 'static,
    ) -> Option<Self> {
        let command_line = env::var("PEER").ok()?;
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let answer = Arc::new(answer);
        for _ in 0..THREADS {
            let server = Arc::clone(&server);
            let answer = Arc::clone(&answer);
            thread::spawn(move || {
                for request in server.incoming_requests() {
                    serve(request, &*answer);
                }
            });
        }
        Some(Self {
            command_line,
            url: format!("http://{}/v1", server.server_addr()),
        })
    }

    /// Runs the peer in `folder` with an empty environment, and returns its time.
    pub(crate) fn run(&self, folder: &Path) -> Duration {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", &self.command_line])
            .current_dir(folder)
            .env_clear()
            .env("HOME", home.path())
            .env("PATH", "/usr/bin:/bin")
            .env("OPENAI_API_KEY", "dummy")
            .env("OPENAI_BASE_URL", &self.url);
        let start = Instant::now();
        let output = command.output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        start.elapsed()
    }
}

/// An assistant's message that calls one tool.
pub(crate) fn tool_call(id: usize, name: &str, arguments: &Value) -> Value {
    let function = json!({"name": name, "arguments": arguments.to_string()});
    let call = json!({"id": format!("call{id}"), "type": "function", "function": function});
    json!({"role": "assistant", "content": "Reading on.", "tool_calls": [call]})
}

fn serve(mut request: Request, answer: &dyn Fn(&Value) -> Value) {
    let mut bytes = Vec::new();
    request.as_reader().read_to_end(&mut bytes).unwrap();
    let body: Value = serde_json::from_slice(&bytes).unwrap_or_default();

    if let Some(input) = body.get("input") {
        send(request, "application/json", embeddings(input).to_string());
    } else if body["stream"] == true {
        let chunk = json!({"choices": [{"index": 0, "delta": answer(&body)}]});
        send(
            request,
            "text/event-stream",
            format!("data: {chunk}\n\ndata: [DONE]\n\n"),
        );
    } else {
        send(
            request,
            "application/json",
            completion(answer(&body)).to_string(),
        );
    }
}

/// The same vector for each text in `input`, which is one text or a list of them.
fn embeddings(input: &Value) -> Value {
    let count = input.as_array().map_or(1, Vec::len);
    let vectors: Vec<_> = (0..count)
        .map(|index| json!({"index": index, "embedding": vec![0.0625; 256]}))
        .collect();
    json!({"object": "list", "data": vectors})
}

fn completion(message: Value) -> Value {
    json!({
        "id": "1",
        "object": "chat.completion",
        "model": "m",
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
    })
}

/// Writes a response in one piece. TCP would hold the second of two small writes back for 40 ms,
/// and that would count against the peer.
fn send(request: Request, content_type: &str, body: String) {
    let response = Response::from_string(body)
        .with_header(Header::from_bytes("content-type", content_type).unwrap())
        .with_header(Header::from_bytes("connection", "close").unwrap());
    let mut bytes = Vec::new();
    let http_version = (1, 1).into();
    response
        .raw_print(&mut bytes, http_version, &[], false, None)
        .unwrap();
    let mut writer = request.into_writer();
    // The peer may have exited meanwhile.
    let _ = writer.write_all(&bytes).and_then(|()| writer.flush());
}
