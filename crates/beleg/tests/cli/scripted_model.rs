//! A model server on loopback that speaks each provider's format and answers from a script.
//!
//! The benchmarks include this file too, so it must not depend on the rest of the tests.
#![allow(dead_code, reason = "each benchmark uses only a part")]

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

/// The output tokens that every reply claims to have used.
pub(crate) const OUTPUT_TOKENS: usize = 100;

const NEGATIONS: [&str; 5] = ["not", "no", "never", "cannot", "without"];

/// One request that the server has received.
#[derive(Clone, Default)]
pub(crate) struct Call {
    /// How many calls came before it.
    pub(crate) number: usize,
    /// The request line and the headers, in lower case.
    pub(crate) head: String,
    pub(crate) body: Value,
    /// The last message as JSON, or `null` if it is other text.
    pub(crate) data: Value,
    /// The total length of the messages.
    pub(crate) prompt_bytes: usize,
}

impl Call {
    /// A request that has reached the caller by another way than the server.
    pub(crate) fn with_data(data: Value) -> Self {
        Self {
            data,
            ..Self::default()
        }
    }

    pub(crate) fn passages(&self) -> &[Value] {
        self.data["passages"].as_array().map_or(&[], Vec::as_slice)
    }

    /// Only a request for overviews says which page each document belongs to.
    pub(crate) fn is_overview(&self) -> bool {
        self.data["documents"][0].get("page").is_some()
    }

    /// Only a request for an article has a subject.
    pub(crate) fn is_article(&self) -> bool {
        self.data.get("subject").is_some()
    }

    /// Only a request for verdicts has claims.
    pub(crate) fn is_verification(&self) -> bool {
        self.data.get("claims").is_some()
    }

    /// The input tokens that the reply to this call claims to have used.
    pub(crate) fn input_tokens(&self) -> usize {
        self.prompt_bytes / 4
    }

    fn page_of(&self, passage: &Value) -> Option<&Value> {
        let documents = self.data["documents"].as_array().unwrap();
        let document = documents
            .iter()
            .find(|document| document["id"] == passage["document"])?;
        Some(&document["page"])
    }
}

/// What a script tells the server to do about a call.
pub(crate) enum Response {
    /// Sends a complete answer.
    Text(String),
    /// Sends an answer that has reached the limit on output tokens.
    CutOff(String),
    /// Sends an HTTP error.
    Error {
        status: u16,
        /// One whole header line, or nothing.
        header: &'static str,
        /// The `error` field of the body.
        error: Value,
    },
    /// Says nothing until the client goes away.
    Stall,
}

/// A claim on a passage that says `text` and quotes the passage's first words.
pub(crate) fn claim(passage: &Value, text: &str) -> Value {
    let quote: Vec<_> = words_of(passage).take(8).collect();
    json!({"text": text, "support": [{"passage": passage["id"], "quote": quote.join(" ")}]})
}

/// An answer that consists of these claims.
pub(crate) fn claims(claims: impl IntoIterator<Item = Value>) -> Response {
    let claims: Vec<_> = claims.into_iter().collect();
    Response::Text(json!({"claims": claims}).to_string())
}

/// A verdict on each claim of a request, by whether its text passes `follows`.
pub(crate) fn verdicts(data: &Value, follows: impl Fn(&str) -> bool) -> String {
    let claims = data["claims"].as_array().unwrap().iter();
    let verdicts = claims.map(
        |claim| json!({"claim": claim["id"], "follows": follows(claim["text"].as_str().unwrap())}),
    );
    json!({"verdicts": Vec::from_iter(verdicts)}).to_string()
}

/// An answer that consists of these sections of an article.
pub(crate) fn article(sections: impl IntoIterator<Item = Value>) -> Response {
    let sections: Vec<_> = sections.into_iter().collect();
    Response::Text(json!({"sections": sections}).to_string())
}

/// A section with one paragraph.
pub(crate) fn section(heading: &str, sentences: impl IntoIterator<Item = Value>) -> Value {
    let sentences: Vec<_> = sentences.into_iter().collect();
    json!({"heading": heading, "blocks": [{"kind": "paragraph", "sentences": sentences}]})
}

/// An answer that passes every check. Each claim starts with `style`, so tests can recognise it.
pub(crate) fn honest(style: &str, call: &Call) -> Response {
    if call.is_article() {
        article(article_sections(style, call))
    } else if call.is_overview() {
        claims(overviews(style, call))
    } else {
        claims(call.passages().iter().map(|it| reworded(style, it)))
    }
}

/// Says some of the passage's words backwards, which neither copies it nor invents anything. It
/// leaves out sentences with a negation, which would then stand before the wrong word.
fn reworded(style: &str, passage: &Value) -> Value {
    let is_negation = |word: &str| NEGATIONS.contains(&word) || word.ends_with("n't");
    let sentences = passage["text"].as_str().unwrap().split_inclusive(". ");
    let mut words: Vec<_> = sentences
        .filter(|sentence| !sentence.split_whitespace().any(is_negation))
        .flat_map(str::split_whitespace)
        .filter(|word| word.chars().all(|c| c.is_ascii_lowercase()))
        .take(20)
        .collect();
    // A claim must share a word with its passage, and short words are mostly ones like "the".
    if words.iter().all(|word| word.len() < 4) {
        let all = words_of(passage).flat_map(|word| word.split(|c: char| !c.is_alphabetic()));
        words.extend(all.max_by_key(|word| word.len()));
    }
    words.reverse();
    claim(passage, &format!("{style} {}.", words.join(" ")))
}

/// A lead and up to six sections, with a sentence on each passage. A revision spreads the passages
/// that it is shown over the sections that it must revise.
fn article_sections(style: &str, call: &Call) -> Vec<Value> {
    let mut headings = vec![
        "", "Basics", "Uses", "Details", "Limits", "History", "Outlook",
    ];
    if let Some(sections) = call.data["article"].as_array() {
        let open = sections.iter().filter(|section| section["revise"] == true);
        headings = open.map(|it| it["heading"].as_str().unwrap()).collect();
    }
    if headings.is_empty() {
        headings.push("News");
    }
    let passages = call.passages();
    let mut groups = passages.chunks(passages.len().div_ceil(headings.len()));
    let mut sections = Vec::new();
    for heading in headings {
        let group = groups.next().unwrap_or_default();
        let sentences = group
            .iter()
            .take(40)
            .map(|it| reworded(&format!("{style} here"), it));
        sections.push(section(heading, sentences));
    }
    sections
}

/// Up to three sentences for each page. The first is the lead, and the others get a heading.
fn overviews(style: &str, call: &Call) -> Vec<Value> {
    let heading = format!("{} besides", style.split(' ').next().unwrap());
    let pages = call
        .passages()
        .chunk_by(|a, b| call.page_of(a) == call.page_of(b));
    let mut sentences = Vec::new();
    for passages in pages {
        for (index, passage) in passages.iter().take(3).enumerate() {
            // A sentence must share a word with the source, and the claims have some of those.
            let words = words_of(passage).map(|word| word.trim_end_matches('.'));
            let own = words.filter(|word| !style.contains(word));
            let longest = own.max_by_key(|word| word.len()).unwrap_or_default();
            let mut sentence = claim(passage, &format!("{style} overall {longest}."));
            sentence["heading"] = json!(if index == 0 { "" } else { &heading });
            sentences.push(sentence);
        }
    }
    sentences
}

fn words_of(passage: &Value) -> impl Iterator<Item = &str> {
    passage["text"].as_str().unwrap().split_whitespace()
}

/// A running server. It lives until the process ends.
pub(crate) struct ScriptedModel {
    pub(crate) url: String,
    calls: Arc<Mutex<Vec<Call>>>,
}

impl ScriptedModel {
    /// Starts a server that gives the [`honest`] answer to every call.
    pub(crate) fn honest(style: &'static str) -> Self {
        Self::start(move |call| honest(style, call))
    }

    /// Starts a server that asks `script` what to do about each call.
    pub(crate) fn start(script: impl Fn(&Call) -> Response + Send + Sync + 'static) -> Self {
        Self::start_behind(|stream| stream, script)
    }

    /// Like [`Self::start`], with each connection passed through `wrap`, which can add TLS.
    pub(crate) fn start_behind<Stream: Read + Write + Send + 'static>(
        wrap: impl Fn(TcpStream) -> Stream + Send + 'static,
        script: impl Fn(&Call) -> Response + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            calls: Arc::default(),
        };
        let calls = Arc::clone(&model.calls);
        let script = Arc::new(script);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // This only speeds things up, and can fail if the client has been killed.
                let _ = stream.set_nodelay(true);
                let stream = wrap(stream);
                let calls = Arc::clone(&calls);
                let script = Arc::clone(&script);
                thread::spawn(move || serve(stream, &calls, script.as_ref()));
            }
        });
        model
    }

    /// The calls so far, including those that have no answer yet.
    pub(crate) fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }
}

/// Answers the calls on one connection, until the client closes it.
fn serve(stream: impl Read + Write, calls: &Mutex<Vec<Call>>, script: &dyn Fn(&Call) -> Response) {
    let mut reader = BufReader::new(stream);
    while let Some(mut call) = read_call(&mut reader) {
        {
            let mut calls = calls.lock().unwrap();
            call.number = calls.len();
            calls.push(call.clone());
        }
        let response = match script(&call) {
            Response::Text(text) => http_response(200, "", &reply_body(&call, &text, false)),
            Response::CutOff(text) => http_response(200, "", &reply_body(&call, &text, true)),
            Response::Error {
                status,
                header,
                error,
            } => http_response(status, header, &json!({"error": error})),
            // The client sends nothing more, so the next read ends when it goes away.
            Response::Stall => continue,
        };
        if reader.get_mut().write_all(response.as_bytes()).is_err() {
            return;
        }
    }
}

fn read_call(reader: &mut impl BufRead) -> Option<Call> {
    let mut head = String::new();
    // The head ends with an empty line.
    while reader.read_line(&mut head).ok()? > "\r\n".len() {}
    let head = head.to_lowercase();
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: "))?
        .parse()
        .ok()?;
    let mut body = vec![0; length];
    reader.read_exact(&mut body).ok()?;
    let body: Value = serde_json::from_slice(&body).ok()?;
    let texts = message_texts(&body);
    Some(Call {
        number: 0,
        head,
        data: serde_json::from_str(texts.last()?).unwrap_or_default(),
        prompt_bytes: texts.concat().len(),
        body,
    })
}

/// The texts of a request's messages, wherever its provider keeps them.
fn message_texts(body: &Value) -> Vec<&str> {
    // Anthropic keeps the instructions apart from the other messages.
    let mut places = vec![&body["system"]];
    for message in body["messages"].as_array().into_iter().flatten() {
        places.push(&message["content"]);
    }
    // Gemini has its own names for both.
    places.push(&body["systemInstruction"]["parts"][0]["text"]);
    places.push(&body["contents"][0]["parts"][0]["text"]);
    places.into_iter().filter_map(Value::as_str).collect()
}

fn http_response(status: u16, header: &str, body: &Value) -> String {
    let body = body.to_string();
    let mut response = format!("HTTP/1.1 {status} X\r\n");
    if !header.is_empty() {
        response += &format!("{header}\r\n");
    }
    response + &format!("content-length: {}\r\n\r\n{body}", body.len())
}

/// A reply in the format of the provider whose path was called.
fn reply_body(call: &Call, text: &str, is_cut_off: bool) -> Value {
    let input = call.input_tokens();
    let finish = |complete, cut_off| if is_cut_off { cut_off } else { complete };
    let path = call.head.split(' ').nth(1).unwrap();
    match path {
        "/v1/chat/completions" => json!({
            "choices": [{"message": {"content": text}, "finish_reason": finish("stop", "length")}],
            "usage": {"prompt_tokens": input, "completion_tokens": OUTPUT_TOKENS},
        }),
        "/v1/messages" => json!({
            "content": [{"type": "text", "text": text}],
            "stop_reason": finish("end_turn", "max_tokens"),
            "usage": {"input_tokens": input, "output_tokens": OUTPUT_TOKENS},
        }),
        "/v1beta/models/m:generatecontent" => json!({
            "candidates": [{
                "content": {"parts": [{"text": text}]},
                "finishReason": finish("STOP", "MAX_TOKENS"),
            }],
            "usageMetadata": {"promptTokenCount": input, "candidatesTokenCount": OUTPUT_TOKENS},
        }),
        "/api/chat" => json!({
            "message": {"content": text},
            "done": true,
            "done_reason": finish("stop", "length"),
            "prompt_eval_count": input,
            "eval_count": OUTPUT_TOKENS,
        }),
        _ => panic!("no provider has the path {path}"),
    }
}
