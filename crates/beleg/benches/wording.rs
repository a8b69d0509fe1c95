//! A compile with a model that answers at once: its time, its memory, and what it sends.
//!
//! If `PEER` is set, that shell command runs llm-wiki-compiler on the same files.
//!
//! Usage: cargo bench --bench wording -- FOLDER
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

#[path = "../tests/cli/scripted_model.rs"]
mod scripted_model;
mod support;

use std::{fs, time::Duration};

use scripted_model::{Call, ScriptedModel};
use support::{
    Measured, Scratch, TextFile, folder_arguments, markdown_files, median, peak_memory_mib,
    peer::Peer, sample, wiki_peer::WikiModel,
};

const ROUNDS: usize = 5;
/// The peer is slow even with nothing to do, so it gets fewer rounds.
const PEER_ROUNDS: usize = 3;
/// How many sources get a sentence appended, one after the other.
const MAX_CHANGED_SOURCES: usize = 40;

/// What is compared between beleg and the peer.
struct Figures {
    cold: Duration,
    unchanged: Duration,
    memory_mib: i64,
}

fn compile(project: &Scratch, model: &ScriptedModel) -> Measured {
    project.run(&["compile", "--model", "openai/m", "--model-url", &model.url])
}

fn prompt_bytes(calls: &[Call]) -> usize {
    calls.iter().map(|call| call.prompt_bytes).sum()
}

/// Prints the figures of a first compile, and of later ones that have nothing to do.
fn measure_compile(project: &Scratch, model: &ScriptedModel, files: &[TextFile]) -> Figures {
    let first = compile(project, model);
    let calls = model.calls();
    // All projects are kept, because a file system that has just deleted many files is slow.
    let others: Vec<_> = (1..ROUNDS).map(|_| Scratch::with_sources(files)).collect();
    let times = others.iter().map(|other| compile(other, model).time);
    let cold = median(times.chain([first.time]));
    let memory_mib = peak_memory_mib();
    let unchanged = median((0..ROUNDS).map(|_| compile(project, model).time));
    println!(
        "cold {cold:.2?}, nothing changed {unchanged:.2?}, peak memory {memory_mib} MiB; {}",
        first.json["wording"]
    );
    let source_bytes: usize = files.iter().map(|file| file.text.len()).sum();
    let articles: Vec<_> = calls.iter().filter(|it| it.is_article()).cloned().collect();
    for (name, calls) in [("articles", &articles), ("everything", &calls)] {
        println!(
            "{name}: {} calls, whose prompts are {:.2} times the sources' bytes",
            calls.len(),
            prompt_bytes(calls) as f64 / source_bytes as f64
        );
    }
    Figures {
        cold,
        unchanged,
        memory_mib,
    }
}

/// Prints what one more sentence in one source costs.
fn measure_small_changes(project: &Scratch, model: &ScriptedModel, files: &[TextFile]) {
    let mut call_counts = Vec::new();
    let mut sizes = Vec::new();
    for file in sample(files, MAX_CHANGED_SOURCES) {
        let calls_before = model.calls().len();
        let longer = format!("{}\nOne more sentence was added here.\n", file.text);
        project.write_source(&file.name, &longer);
        compile(project, model);

        let calls = &model.calls()[calls_before..];
        call_counts.push(calls.len());
        sizes.push(prompt_bytes(calls).div_ceil(1000));
    }
    println!(
        "a sentence appended to each of {} sources in turn: \
         {} calls and {} KB in the median, and at most {} calls and {} KB",
        sizes.len(),
        median(call_counts.clone()),
        median(sizes.clone()),
        call_counts.iter().max().unwrap(),
        sizes.iter().max().unwrap()
    );
}

fn measure_peer(peer: &Peer, files: &[TextFile], own: &Figures) {
    let project = Scratch::with_sources(files);
    fs::rename(project.path("raw"), project.path("sources")).unwrap();
    let cold = peer.run(&project.path(""));
    let unchanged = median((0..PEER_ROUNDS).map(|_| peer.run(&project.path(""))));
    // This is the peak of all child processes so far. The peer's is far above beleg's.
    let memory_mib = peak_memory_mib();

    println!(
        "peer: cold {cold:.2?}, {:.0} times as long",
        cold.div_duration_f64(own.cold)
    );
    println!(
        "peer: nothing changed {unchanged:.2?}, {:.0} times as long",
        unchanged.div_duration_f64(own.unchanged)
    );
    println!(
        "peer: peak memory {memory_mib} MiB, {:.1} times as much",
        memory_mib as f64 / own.memory_mib as f64
    );
}

fn main() {
    let Some(folder) = folder_arguments("wording -- FOLDER").pop() else {
        return;
    };
    let files = markdown_files(&folder);
    let model = ScriptedModel::honest("In reverse order,");
    let project = Scratch::with_sources(&files);
    let own = measure_compile(&project, &model, &files);
    measure_small_changes(&project, &model, &files);

    let peer_model = WikiModel::new(&files);
    if let Some(peer) = Peer::from_environment(move |request| peer_model.answer(request)) {
        measure_peer(&peer, &files, &own);
    }
}
