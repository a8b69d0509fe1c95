//! A compile with a model that answers at once: its time, its memory, and what it sends.
//!
//! If `PEER` is set, that shell command runs llm-wiki-compiler beside it, in a folder with the same files in `sources/`.
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

#[path = "../tests/cli/scripted_model.rs"]
mod scripted_model;
mod support;

use std::fs;

use scripted_model::{Call, ScriptedModel};
use support::{
    Scratch, folders, markdown_files, median, peak_memory_mib,
    peers::{Peer, wiki_model},
};

fn main() {
    let Some(folder) = folders("wording -- FOLDER").pop() else {
        return;
    };
    let files = markdown_files(&folder);
    let source_bytes: usize = files.iter().map(|(_, text)| text.len()).sum();
    let model = ScriptedModel::honest("The source says, in the reverse order of its words,");
    let compile = |project: &Scratch| {
        project.run(&["compile", "--model", "openai/m", "--model-url", &model.url])
    };
    let prompt_bytes = |calls: &[Call]| calls.iter().map(|call| call.prompt_bytes).sum::<usize>();

    let project = Scratch::with_sources(files.clone());
    let (report, cold) = compile(&project);
    let (calls, memory) = (model.calls(), peak_memory_mib());
    let unchanged = median((0..5).map(|_| compile(&project).1).collect());
    println!(
        "cold {cold:.2?}, nothing changed {unchanged:.2?}, peak memory {memory} MiB; {}",
        report["wording"]
    );
    println!(
        "{} calls; prompts are {:.2} times the sources' bytes",
        calls.len(),
        prompt_bytes(&calls) as f64 / source_bytes as f64
    );

    let mut costs = Vec::new();
    for (name, text) in files.iter().step_by(files.len().div_ceil(40)) {
        let before = model.calls().len();
        fs::write(
            project.path("raw").join(name),
            format!("{text}\nOne more sentence was added here.\n"),
        )
        .unwrap();
        compile(&project);
        let calls = &model.calls()[before..];
        costs.push((calls.len(), prompt_bytes(calls)));
    }
    let (calls, bytes) = costs.iter().fold((0, 0), |most, cost| {
        (cost.0.max(most.0), cost.1.max(most.1))
    });
    println!(
        "a sentence appended to each of {} sources in turn: at most {calls} calls and {} KB",
        costs.len(),
        bytes.div_ceil(1000)
    );

    let Some(peer) = Peer::from_environment(wiki_model(&files)) else {
        return;
    };
    let peers = Scratch::with_sources(files);
    fs::rename(peers.path("raw"), peers.path("sources")).unwrap();
    let run_peer = || peer.run(&peers.path(""));
    let (peer_cold, peer_unchanged) = (run_peer(), median((0..3).map(|_| run_peer()).collect()));
    println!(
        "peer: cold {peer_cold:.2?}, {:.0} times as long",
        peer_cold.div_duration_f64(cold)
    );
    println!(
        "peer: nothing changed {peer_unchanged:.2?}, {:.0} times as long",
        peer_unchanged.div_duration_f64(unchanged)
    );
    println!(
        "peer: peak memory {} MiB, {:.1} times as much",
        peak_memory_mib(),
        peak_memory_mib() as f64 / memory as f64
    );
}
