//! Instant models for the peers, which speak OpenAI's protocol with tool calls.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    process::Command,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

const THREADS: usize = 4;

/// A peer's command from `PEER`, with the model that answers it.
pub(crate) struct Peer {
    line: String,
    url: String,
}

impl Peer {
    /// `answer` makes the assistant's message from a request.
    pub(crate) fn from_environment(
        answer: impl Fn(&Value) -> Value + Send + Sync + 'static,
    ) -> Option<Self> {
        let line = std::env::var("PEER").ok()?;
        let (server, answer) = (
            Arc::new(Server::http("127.0.0.1:0").unwrap()),
            Arc::new(answer),
        );
        for _ in 0..THREADS {
            let (server, answer) = (server.clone(), answer.clone());
            thread::spawn(move || {
                for mut request in server.incoming_requests() {
                    let mut body = Vec::new();
                    request.as_reader().read_to_end(&mut body).unwrap();
                    let (kind, text) =
                        respond(&serde_json::from_slice(&body).unwrap_or_default(), &*answer);
                    // Written in one piece, since the second of two small writes would wait 40 ms.
                    let headers = [("content-type", kind), ("connection", "close")]
                        .map(|(name, value)| Header::from_bytes(name, value).unwrap());
                    let mut bytes = Vec::new();
                    let response = headers
                        .into_iter()
                        .fold(Response::from_string(text), Response::with_header);
                    response
                        .raw_print(&mut bytes, (1, 1).into(), &[], false, None)
                        .unwrap();
                    let mut writer = request.into_writer();
                    let _ = writer.write_all(&bytes).and_then(|()| writer.flush());
                }
            });
        }
        Some(Self {
            line,
            url: format!("http://{}/v1", server.server_addr()),
        })
    }

    /// Runs it in `folder` with an empty environment, and returns the time.
    pub(crate) fn run(&self, folder: &Path) -> Duration {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", &self.line])
            .current_dir(folder)
            .env_clear()
            .env("HOME", home.path());
        command.envs([
            ("PATH", "/usr/bin:/bin"),
            ("OPENAI_API_KEY", "dummy"),
            ("OPENAI_BASE_URL", &self.url),
        ]);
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

fn respond(request: &Value, answer: &dyn Fn(&Value) -> Value) -> (&'static str, String) {
    if let Some(input) = request.get("input") {
        let vectors = (0..input.as_array().map_or(1, Vec::len))
            .map(|index| json!({"index": index, "embedding": vec![0.0625; 256]}));
        return (
            "application/json",
            json!({"object": "list", "data": vectors.collect::<Vec<_>>()}).to_string(),
        );
    }
    let message = answer(request);
    if request["stream"] == true {
        return (
            "text/event-stream",
            format!(
                "data: {}\n\ndata: [DONE]\n\n",
                json!({"choices": [{"index": 0, "delta": message}]})
            ),
        );
    }
    let choice = json!({"index": 0, "message": message, "finish_reason": "stop"});
    let usage = json!({"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2});
    (
        "application/json",
        json!({"id": "1", "object": "chat.completion", "model": "m", "choices": [choice], "usage": usage})
            .to_string(),
    )
}

pub(crate) fn tool_call(id: usize, name: &str, arguments: &Value) -> Value {
    let call = json!({"id": format!("call{id}"), "type": "function", "function": {"name": name, "arguments": arguments.to_string()}});
    json!({"role": "assistant", "content": "Reading on.", "tool_calls": [call]})
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| word.len() > 3)
        .map(str::to_lowercase)
}

/// For llm-wiki-compiler. A source gets a concept of its own, and its two most telling words that others have too.
pub(crate) fn wiki_model(sources: &[(String, String)]) -> impl Fn(&Value) -> Value + use<> {
    let (mut spread, total) = (BTreeMap::<String, f64>::new(), sources.len() as f64);
    for (_, text) in sources {
        words(text)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .for_each(|word| *spread.entry(word).or_default() += 1.0);
    }
    move |request| {
        let prompt = request["messages"][0]["content"]
            .as_str()
            .unwrap_or_default();
        let Some((_, source)) = prompt.split_once("--- SOURCE DOCUMENT ---") else {
            return json!({"role": "assistant", "content": page(prompt)});
        };
        let mut weights = BTreeMap::<String, f64>::new();
        for word in
            words(source).filter(|word| spread.get(word).is_some_and(|sources| *sources > 1.0))
        {
            *weights.entry(word.clone()).or_default() += (total / spread[&word]).ln();
        }
        let mut telling: Vec<_> = weights.into_iter().collect();
        telling.sort_by(|a, b| b.1.total_cmp(&a.1));
        let own = format!(
            "Source {:x}",
            source.bytes().fold(0_u32, |sum, byte| sum
                .wrapping_mul(31)
                .wrapping_add(byte.into()))
        );
        let concept = |name: String| json!({"summary": format!("About {name}."), "concept": name, "is_new": true});
        let concepts: Vec<_> = [own]
            .into_iter()
            .chain(telling.into_iter().take(2).map(|(word, _)| word))
            .map(concept)
            .collect();
        tool_call(0, "extract_concepts", &json!({ "concepts": concepts }))
    }
}

/// Three cited lines from each of the first six sources.
fn page(prompt: &str) -> String {
    let claims = prompt
        .split("\n--- SOURCE: ")
        .skip(1)
        .take(6)
        .flat_map(|source| {
            let (file, text) = source.split_once(" ---\n").unwrap_or_default();
            let lines = text
                .lines()
                .filter_map(|line| line.split_once(" | "))
                .filter(|(_, line)| line.len() > 25);
            lines.take(3).map(move |(number, line)| {
                format!(
                    "It says {}. ^[{file}:{1}-{1}]",
                    words(line).take(30).collect::<Vec<_>>().join(" "),
                    number.trim()
                )
            })
        });
    format!("# Page\n\n{}", claims.collect::<Vec<_>>().join("\n\n"))
}
