//! What a long case sends: a scripted model reads 6,000-character pieces of pytest's source, one a step.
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
    path::Path,
    process::Command,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use scripted_model::{Call, Response, ScriptedModel};
use serde_json::{Value, json};
use support::{
    Scratch, folders, median,
    peers::{Peer, tool_call},
};

const PIECE_BYTES: usize = 6_000;
const PIECES: usize = 84;
const CACHE_WRITE: f64 = 1.25;
const CACHE_READ: f64 = 0.1;

#[derive(Clone)]
struct Piece {
    path: String,
    line: usize,
    offset: usize,
    /// The whole lines that it touches, numbered as `read` shows them.
    shown: String,
}

fn pieces(root: &Path) -> Vec<Piece> {
    let (mut files, mut ahead) = (Vec::new(), vec![root.join("src/_pytest")]);
    while let Some(folder) = ahead.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                ahead.push(path)
            } else {
                files.extend(
                    path.extension()
                        .is_some_and(|end| end == "py")
                        .then_some(path),
                )
            }
        }
    }
    files.sort();
    let of_file = |file: &Path| {
        let (text, path) = (
            fs::read_to_string(file).unwrap(),
            file.strip_prefix(root).unwrap().display().to_string(),
        );
        let line_at = |at: usize| {
            text.as_bytes()[..at]
                .iter()
                .filter(|byte| **byte == b'\n')
                .count()
                + 1
        };
        let piece = |index: usize| {
            let (line, last) = (
                line_at(index * PIECE_BYTES),
                line_at((index + 1) * PIECE_BYTES - 1),
            );
            let lines = text.lines().zip(1..).take(last).skip(line - 1);
            Piece {
                path: path.clone(),
                line,
                offset: index * PIECE_BYTES,
                shown: lines
                    .map(|(text, number)| format!("{number}|{text}\n"))
                    .collect(),
            }
        };
        (0..text.len() / PIECE_BYTES).map(piece).collect::<Vec<_>>()
    };
    files
        .iter()
        .flat_map(|file| of_file(file))
        .take(PIECES)
        .collect()
}

fn messages(call: &Call) -> Vec<&str> {
    call.body["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|message| message["content"].as_str().unwrap())
        .collect()
}

/// Each request, and when it came.
fn investigate(root: &Path, pieces: &[Piece], steps: usize) -> (Vec<Call>, Vec<Instant>) {
    let (times, pieces) = (Arc::new(Mutex::new(Vec::new())), pieces.to_vec());
    let seen = Arc::clone(&times);
    let model = ScriptedModel::start(move |call| {
        seen.lock().unwrap().push(Instant::now());
        let is_checkpoint = messages(call).last().unwrap().contains("\n\nCheckpoint: ");
        let note = "Nothing in this piece explains the report. ".repeat(if is_checkpoint {
            50
        } else {
            2
        });
        // Each further round starts a line later, since a repeated read would run no tool.
        let (Piece { path, line, .. }, round) =
            (&pieces[call.number % PIECES], call.number / PIECES);
        let next = if call.number < steps {
            json!({"kind": "read", "path": path, "line": line + round})
        } else {
            json!({"kind": "give_up"})
        };
        Response::Text(json!({"note": note, "next": next}).to_string())
    });
    let scratch = Scratch::with_sources([]);
    assert!(
        Command::new("cp")
            .arg("-r")
            .arg(root.join("src"))
            .arg(scratch.path("src"))
            .status()
            .unwrap()
            .success()
    );
    let mut command = Command::new(env!("CARGO_BIN_EXE_beleg"));
    command
        .env_clear()
        .env("HOME", scratch.path("home"))
        .current_dir(scratch.path(""))
        .args([
            "investigate",
            "Find the cause of the bug in pytest's fixtures.",
        ]);
    command
        .args([
            "--model",
            "openai/m",
            "--model-url",
            &model.url,
            "--max-steps=9999",
            "--max-tools=9999",
        ])
        .output()
        .unwrap();
    assert_eq!(model.calls().len(), steps + 1);
    (model.calls(), times.lock().unwrap().clone())
}

/// The schema, and then each message. A change of schema thus leaves two requests nothing in common.
fn parts(request: &Value) -> Vec<String> {
    let schema = request.get("response_format").map(Value::to_string);
    let texts = request["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|message| message["content"].as_str().unwrap_or_default());
    schema.into_iter().chain(texts.map(str::to_owned)).collect()
}

fn size(request: &Value) -> usize {
    parts(request).iter().map(|part| part.chars().count()).sum()
}

/// Prints what was sent, and returns all its characters and their price with a cache.
fn sent(who: &str, requests: &[Value]) -> [f64; 2] {
    let common = |pair: &[Value]| {
        let same = parts(&pair[0])
            .into_iter()
            .zip(parts(&pair[1]))
            .take_while(|(a, b)| a == b);
        same.map(|(part, _)| part.chars().count()).sum::<usize>()
    };
    let (total, repeated) = (
        requests.iter().map(size).sum::<usize>() as f64,
        requests.windows(2).map(common).sum::<usize>() as f64,
    );
    let (largest, price) = (
        requests.iter().map(size).max().unwrap(),
        (total - repeated) * CACHE_WRITE + repeated * CACHE_READ,
    );
    println!(
        "{who}: {} requests, {total} characters, {largest} in the largest",
        requests.len()
    );
    println!(
        "{who}: {:.1}% repeat the previous request's start; with a cache they cost like {price:.0}",
        100.0 * repeated / total
    );
    [total, price]
}

fn requests_of_peer(root: &Path, pieces: &[Piece]) -> Option<Vec<Value>> {
    let (requests, pieces) = (Arc::new(Mutex::new(Vec::new())), pieces.to_vec());
    let seen = Arc::clone(&requests);
    let peer = Peer::from_environment(move |request| {
        let mut seen = seen.lock().unwrap();
        let read = |Piece { path, offset, .. }: &Piece| {
            format!("tail -c +{} {path} | head -c {PIECE_BYTES}", offset + 1)
        };
        let command = pieces.get(seen.len()).map_or_else(
            || "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT".to_owned(),
            read,
        );
        seen.push(request.clone());
        tool_call(seen.len(), "bash", &json!({ "command": command }))
    })?;
    peer.run(root);
    Some(requests.lock().unwrap().clone())
}

fn main() {
    for root in folders("window -- PYTEST") {
        let pieces = pieces(&root);
        let (calls, _) = investigate(&root, &pieces, PIECES);
        let is_shown =
            |(piece, call): &(&Piece, &Call)| messages(call).last().unwrap().contains(&piece.shown);
        println!(
            "{} of {PIECES} pieces shown whole",
            pieces.iter().zip(&calls[1..]).filter(is_shown).count()
        );
        let own = sent(
            "beleg",
            &calls.into_iter().map(|call| call.body).collect::<Vec<_>>(),
        );
        if let Some(peer) = requests_of_peer(&root, &pieces).map(|requests| sent("peer", &requests))
        {
            println!(
                "the peer sends {:.1} times as much, at {:.1} times the price",
                peer[0] / own[0],
                peer[1] / own[1]
            );
        }

        let (calls, times) = investigate(&root, &pieces, 10 * PIECES);
        let gaps: Vec<Duration> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        for round in [0, 1, 9] {
            let steps = round * PIECES..(round + 1) * PIECES;
            let sizes = || calls[steps.clone()].iter().map(|call| size(&call.body));
            let (mean, largest, time) = (
                sizes().sum::<usize>() / PIECES,
                sizes().max().unwrap(),
                median(gaps[steps.clone()].to_vec()),
            );
            println!(
                "steps {steps:?}: {mean} characters on average, {largest} at most, {time:.1?} a step"
            );
        }
    }
}
