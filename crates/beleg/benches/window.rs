//! What a long case sends. In each step, a scripted model reads one piece of pytest's source.
//!
//! If `PEER` is set, that shell command runs mini-swe-agent on the same pieces.
//!
//! Usage: cargo bench --bench window -- PYTEST
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

#[path = "../tests/cli/scripted_model.rs"]
mod scripted_model;
mod support;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex},
    time::Instant,
};

use scripted_model::{Call, Response, ScriptedModel};
use serde_json::{Value, json};
use support::{
    BELEG, Scratch, folder_arguments, median,
    peer::{Peer, tool_call},
};

const PIECE_BYTES: usize = 6_000;
const PIECES: usize = 84;
/// How often the long case goes through all pieces.
const LONG_CASE_ROUNDS: usize = 10;

/// The price of text that a provider writes to its cache, as a multiple of the plain price.
const CACHE_WRITE_PRICE: f64 = 1.25;
/// The price of text that it reads from there.
const CACHE_READ_PRICE: f64 = 0.1;

/// `PIECE_BYTES` of one file.
#[derive(Clone)]
struct Piece {
    /// The file's path in pytest's repository.
    path: String,
    offset: usize,
    first_line: usize,
    /// The whole lines that it touches, numbered as `read` shows them.
    numbered_lines: String,
}

fn python_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(python_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "py") {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The number of the line that has the byte at `offset`.
fn line_at(text: &str, offset: usize) -> usize {
    text.bytes()
        .take(offset)
        .filter(|byte| *byte == b'\n')
        .count()
        + 1
}

/// The first `PIECES` whole pieces of pytest's source.
fn cut_pieces(root: &Path) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for file in python_files(&root.join("src/_pytest")) {
        let text = fs::read_to_string(&file).unwrap();
        let lines: Vec<_> = text.lines().collect();
        let path = file.strip_prefix(root).unwrap().display().to_string();
        for index in 0..text.len() / PIECE_BYTES {
            let offset = index * PIECE_BYTES;
            let first_line = line_at(&text, offset);
            let last_line = line_at(&text, offset + PIECE_BYTES - 1);
            let numbered_lines = (first_line..=last_line)
                .map(|number| format!("{number}|{}\n", lines[number - 1]))
                .collect();
            pieces.push(Piece {
                path: path.clone(),
                offset,
                first_line,
                numbered_lines,
            });
        }
    }
    pieces.truncate(PIECES);
    pieces
}

fn messages(request: &Value) -> Vec<&str> {
    let messages = request["messages"].as_array().unwrap();
    messages
        .iter()
        .map(|message| message["content"].as_str().unwrap_or_default())
        .collect()
}

fn last_message(request: &Value) -> &str {
    messages(request).last().unwrap()
}

/// The scripted model's answer: it reads a piece in each of `steps` steps, and then gives up.
fn read_on(call: &Call, pieces: &[Piece], steps: usize) -> Response {
    // At a checkpoint the note is the whole working state, so it is much longer.
    let is_checkpoint = last_message(&call.body).contains("\n\nCheckpoint: ");
    let sentences = if is_checkpoint { 50 } else { 2 };
    let note = "Nothing in this piece explains the report. ".repeat(sentences);

    let next = if call.number < steps {
        let piece = &pieces[call.number % PIECES];
        // Each further round starts a line later, since a repeated read would run no tool.
        let round = call.number / PIECES;
        json!({"kind": "read", "path": piece.path, "line": piece.first_line + round})
    } else {
        json!({"kind": "give_up"})
    };
    Response::Text(json!({"note": note, "next": next}).to_string())
}

/// The requests of one case, and when each of them came.
struct Investigation {
    requests: Vec<Value>,
    arrivals: Vec<Instant>,
}

fn investigate(root: &Path, pieces: &[Piece], steps: usize) -> Investigation {
    let arrivals = Arc::new(Mutex::new(Vec::new()));
    let model = ScriptedModel::start({
        let arrivals = Arc::clone(&arrivals);
        let pieces = pieces.to_vec();
        move |call| {
            arrivals.lock().unwrap().push(Instant::now());
            read_on(call, &pieces, steps)
        }
    });

    let scratch = Scratch::with_sources(&[]);
    let copied = Command::new("cp")
        .arg("-r")
        .arg(root.join("src"))
        .arg(scratch.path("src"))
        .status();
    assert!(copied.unwrap().success());
    // A case that is given up exits with 1, so the number of calls shows that it ran.
    Command::new(BELEG)
        .env_clear()
        .env("HOME", scratch.path("home"))
        .current_dir(scratch.path(""))
        .args([
            "investigate",
            "Find the cause of the bug in pytest's fixtures.",
        ])
        .args(["--model", "openai/m", "--model-url", &model.url])
        .args(["--max-steps=9999", "--max-tools=9999"])
        .output()
        .unwrap();
    let requests: Vec<_> = model.calls().into_iter().map(|call| call.body).collect();
    assert_eq!(requests.len(), steps + 1);
    Investigation {
        requests,
        arrivals: arrivals.lock().unwrap().clone(),
    }
}

/// The requests of the peer when its model reads the same pieces. None if there is no peer.
fn requests_of_peer(root: &Path, pieces: &[Piece]) -> Option<Vec<Value>> {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let peer = Peer::from_environment({
        let requests = Arc::clone(&requests);
        let pieces = pieces.to_vec();
        move |request| {
            let mut requests = requests.lock().unwrap();
            let command = match pieces.get(requests.len()) {
                Some(Piece { path, offset, .. }) => {
                    format!("tail -c +{} {path} | head -c {PIECE_BYTES}", offset + 1)
                }
                None => "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT".to_owned(),
            };
            requests.push(request.clone());
            tool_call(requests.len(), "bash", &json!({"command": command}))
        }
    })?;
    peer.run(root);
    Some(requests.lock().unwrap().clone())
}

/// A request in the order in which a provider's cache sees it: the schema, and then each message.
/// So two requests with different schemas have no start in common.
fn parts(request: &Value) -> Vec<String> {
    let mut parts = Vec::new();
    if let Some(schema) = request.get("response_format") {
        parts.push(schema.to_string());
    }
    parts.extend(messages(request).into_iter().map(str::to_owned));
    parts
}

fn characters(request: &Value) -> usize {
    parts(request).iter().map(|part| part.chars().count()).sum()
}

/// The characters of the parts with which both requests start.
fn characters_in_common(first: &Value, second: &Value) -> usize {
    parts(first)
        .into_iter()
        .zip(parts(second))
        .take_while(|(a, b)| a == b)
        .map(|(part, _)| part.chars().count())
        .sum()
}

/// What all requests of a case add up to, in characters.
struct Traffic {
    requests: usize,
    total: usize,
    largest: usize,
    /// Those that repeat the start of the previous request, and so come from the cache.
    repeated: usize,
}

impl Traffic {
    fn of(requests: &[Value]) -> Self {
        let pairs = requests.windows(2);
        Self {
            requests: requests.len(),
            total: requests.iter().map(characters).sum(),
            largest: requests.iter().map(characters).max().unwrap(),
            repeated: pairs
                .map(|pair| characters_in_common(&pair[0], &pair[1]))
                .sum(),
        }
    }

    /// The price with a cache, as a number of characters at the plain price.
    fn price(&self) -> f64 {
        let written = self.total - self.repeated;
        written as f64 * CACHE_WRITE_PRICE + self.repeated as f64 * CACHE_READ_PRICE
    }

    fn print(&self, who: &str) {
        let Self {
            requests,
            total,
            largest,
            repeated,
        } = *self;
        println!("{who}: {requests} requests, {total} characters, {largest} in the largest");
        println!(
            "{who}: {:.1}% repeat the previous request's start; with a cache they cost like {:.0}",
            100.0 * repeated as f64 / total as f64,
            self.price()
        );
    }
}

/// Prints what it takes to read each piece once, for beleg and for the peer.
fn measure_traffic(root: &Path, pieces: &[Piece]) {
    let requests = investigate(root, pieces, PIECES).requests;
    let shown_whole = pieces
        .iter()
        .zip(&requests[1..])
        .filter(|(piece, request)| last_message(request).contains(&piece.numbered_lines))
        .count();
    println!("{shown_whole} of {PIECES} pieces shown whole");
    let own = Traffic::of(&requests);
    own.print("beleg");

    if let Some(requests) = requests_of_peer(root, pieces) {
        let peer = Traffic::of(&requests);
        peer.print("peer");
        println!(
            "the peer sends {:.1} times as much, at {:.1} times the price",
            peer.total as f64 / own.total as f64,
            peer.price() / own.price()
        );
    }
}

/// Prints whether the steps of a long case grow or slow down.
fn measure_long_case(root: &Path, pieces: &[Piece]) {
    let case = investigate(root, pieces, LONG_CASE_ROUNDS * PIECES);
    for round in [0, 1, LONG_CASE_ROUNDS - 1] {
        let steps = round * PIECES..(round + 1) * PIECES;
        let sizes: Vec<_> = case.requests[steps.clone()]
            .iter()
            .map(characters)
            .collect();
        let mean = sizes.iter().sum::<usize>() / PIECES;
        let largest = sizes.iter().max().unwrap();
        let time = median(
            steps
                .clone()
                .map(|step| case.arrivals[step + 1] - case.arrivals[step]),
        );
        println!(
            "steps {steps:?}: {mean} characters on average, {largest} at most, {time:.1?} a step"
        );
    }
}

fn main() {
    for root in folder_arguments("window -- PYTEST") {
        let pieces = cut_pieces(&root);
        measure_traffic(&root, &pieces);
        measure_long_case(&root, &pieces);
    }
}
