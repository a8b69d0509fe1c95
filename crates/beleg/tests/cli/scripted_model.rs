//! A model server on loopback that speaks each provider's dialect and answers from a script.
#![allow(dead_code, reason = "the benchmark uses only a part")]

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Call {
    /// How many calls came before it.
    pub(crate) number: usize,
    /// The request line and the headers, in lower case.
    pub(crate) head: String,
    pub(crate) body: Value,
    /// The JSON of the last message, if it is JSON.
    pub(crate) data: Value,
    pub(crate) prompt_bytes: usize,
}

impl Call {
    pub(crate) fn passages(&self) -> &[Value] {
        self.data["passages"].as_array().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn is_overview(&self) -> bool {
        self.data["documents"][0].get("page").is_some()
    }
}

pub(crate) enum Response {
    Text(String),
    CutOff(String),
    Error {
        status: u16,
        header: &'static str,
        error: Value,
    },
    HangUp,
    /// Says nothing until the client goes away.
    Stall,
}

pub(crate) const OUTPUT_TOKENS: usize = 100;

/// A claim on a passage that quotes its first words.
pub(crate) fn claim(passage: &Value, text: &str) -> Value {
    let quote: Vec<_> = passage["text"]
        .as_str()
        .unwrap()
        .split_whitespace()
        .take(8)
        .collect();
    json!({"text": text, "support": [{"passage": passage["id"], "quote": quote.join(" ")}]})
}

pub(crate) fn claims(claims: impl IntoIterator<Item = Value>) -> Response {
    Response::Text(json!({"claims": claims.into_iter().collect::<Vec<_>>()}).to_string())
}

/// Passes every check, and says `style` in each claim. An overview has three sentences at most.
pub(crate) fn honest(style: &str, call: &Call) -> Response {
    let reworded = |passage: &Value| {
        let plain = |word: &&str| word.chars().all(|c| c.is_ascii_lowercase());
        let words: Vec<_> = passage["text"]
            .as_str()
            .unwrap()
            .split_whitespace()
            .filter(plain)
            .take(20)
            .collect();
        claim(
            passage,
            &format!(
                "{style} {}.",
                words.into_iter().rev().collect::<Vec<_>>().join(" ")
            ),
        )
    };
    if !call.is_overview() {
        return claims(call.passages().iter().map(reworded));
    }
    let page_of = |passage: &Value| {
        call.data["documents"]
            .as_array()
            .unwrap()
            .iter()
            .find(|document| document["id"] == passage["document"])
            .map(|document| &document["page"])
    };
    claims(
        call.passages()
            .chunk_by(|a, b| page_of(a) == page_of(b))
            .flat_map(|page| page.iter().take(3).enumerate())
            .map(|(index, passage)| {
                let mut sentence = claim(passage, &format!("{style} overall."));
                sentence["heading"] = if index == 0 {
                    String::new()
                } else {
                    format!("{} besides", style.split(' ').next().unwrap())
                }
                .into();
                sentence
            }),
    )
}

pub(crate) struct ScriptedModel {
    pub(crate) url: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl ScriptedModel {
    pub(crate) fn honest(style: &'static str) -> Self {
        Self::start(move |call| honest(style, call))
    }

    pub(crate) fn start(script: impl Fn(&Call) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            calls: Arc::default(),
        };
        let (calls, script) = (Arc::clone(&model.calls), Arc::new(script));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (calls, script) = (Arc::clone(&calls), Arc::clone(&script));
                thread::spawn(move || serve(stream, &calls, &*script));
            }
        });
        model
    }

    pub(crate) fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }
}

fn serve(
    mut stream: TcpStream,
    calls: &Mutex<Vec<Call>>,
    script: &dyn Fn(&Call) -> Response,
) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let mut reader = BufReader::new(stream.try_clone().ok()?);
    loop {
        let mut call = read_call(&mut reader)?;
        let mut known = calls.lock().unwrap();
        call.number = known.len();
        known.push(call.clone());
        drop(known);
        let (status, header, body) = match script(&call) {
            Response::Text(text) => (200, "", reply(&call, &text, false)),
            Response::CutOff(text) => (200, "", reply(&call, &text, true)),
            Response::Error {
                status,
                header,
                error,
            } => (status, header, json!({ "error": error })),
            Response::HangUp => return None,
            Response::Stall => return reader.read_line(&mut String::new()).map(drop).ok(),
        };
        let (body, line_end) = (
            body.to_string(),
            if header.is_empty() { "" } else { "\r\n" },
        );
        stream
            .write_all(
                format!(
                    "HTTP/1.1 {status} X\r\n{header}{line_end}content-length: {}\r\n\r\n{body}",
                    body.len()
                )
                .as_bytes(),
            )
            .ok()?;
    }
}

fn read_call(reader: &mut impl BufRead) -> Option<Call> {
    let mut head = String::new();
    while reader.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: "))?
        .parse()
        .ok()?;
    let body: Value = serde_json::from_reader(reader.take(length)).ok()?;
    let messages = body["messages"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|message| &message["content"]);
    let in_gemini = [&body["systemInstruction"], &body["contents"][0]]
        .map(|content| &content["parts"][0]["text"]);
    let texts: Vec<_> = [&body["system"]]
        .into_iter()
        .chain(messages)
        .chain(in_gemini)
        .filter_map(Value::as_str)
        .collect();
    Some(Call {
        number: 0,
        head,
        data: serde_json::from_str(texts.last()?).unwrap_or_default(),
        prompt_bytes: texts.concat().len(),
        body,
    })
}

fn reply(call: &Call, text: &str, is_cut_off: bool) -> Value {
    let (input, output) = (call.prompt_bytes / 4, OUTPUT_TOKENS);
    let finish = |complete, cut_off| if is_cut_off { cut_off } else { complete };
    match call.head.split(' ').nth(1) {
        Some("/v1/chat/completions") => {
            json!({"choices": [{"message": {"content": text}, "finish_reason": finish("stop", "length")}],
            "usage": {"prompt_tokens": input, "completion_tokens": output}})
        }
        Some("/v1/messages") => {
            json!({"content": [{"type": "text", "text": text}], "stop_reason": finish("end_turn", "max_tokens"),
            "usage": {"input_tokens": input, "output_tokens": output}})
        }
        Some("/v1beta/models/m:generatecontent") => {
            json!({"candidates": [{"content": {"parts": [{"text": text}]}, "finishReason": finish("STOP", "MAX_TOKENS")}],
            "usageMetadata": {"promptTokenCount": input, "candidatesTokenCount": output}})
        }
        Some("/api/chat") => {
            json!({"message": {"content": text}, "done": true, "done_reason": finish("stop", "length"), "prompt_eval_count": input, "eval_count": output})
        }
        path => panic!("no provider has the path {path:?}"),
    }
}
