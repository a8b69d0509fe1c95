//! How well the resolved imports agree with those of a language's own tool, and how long reading a
//! project takes beside tree-sitter's parse alone.
//!
//! Usage: cargo bench -p code --bench imports -- FOLDER [EXPECTED]
//!
//! `EXPECTED` is what one of the programs in `scripts/imports` printed for that folder.
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs,
    hint::black_box,
    path::Path,
    time::{Duration, Instant},
};

use code::{Files, Folder, Graph, Language};
use project::RelPathBuf;
use serde::Deserialize;

const RUNS: usize = 7;

/// Some files and all that they import. `go list` answers for a whole package at a time.
#[derive(Deserialize)]
struct Unit {
    files: Vec<RelPathBuf>,
    imports: BTreeSet<RelPathBuf>,
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).filter(|it| it != "--bench").collect();
    let Some(root) = arguments.first() else {
        return println!("Usage: cargo bench -p code --bench imports -- FOLDER [EXPECTED]");
    };
    let folder = Folder::open(&Path::new(root).canonicalize().unwrap(), |_| false);
    match arguments.get(1) {
        Some(expected) => {
            let units: Vec<Unit> = serde_json::from_slice(&fs::read(expected).unwrap()).unwrap();
            compare(&Graph::read(&folder), &units);
        }
        None => measure_speed(&folder),
    }
}

fn compare(graph: &Graph, units: &[Unit]) {
    let (mut agreed, mut extra, mut missed) = (0, 0, 0);
    for unit in units {
        let files = unit.files.iter().filter_map(|path| graph.file(path));
        let found = files.flat_map(|file| file.imports());
        let found: BTreeSet<RelPathBuf> = found.map(ToOwned::to_owned).collect();
        agreed += found.intersection(&unit.imports).count();
        for path in found.difference(&unit.imports) {
            println!("extra  {} -> {path}", unit.files[0]);
            extra += 1;
        }
        for path in unit.imports.difference(&found) {
            println!("missed {} -> {path}", unit.files[0]);
            missed += 1;
        }
    }
    let percent = |wrong: usize| 100.0 * agreed as f64 / (agreed + wrong) as f64;
    println!(
        "{} files, {} expected imports: precision {:.1}% ({extra} extra), \
         recall {:.1}% ({missed} missed)",
        units.iter().map(|unit| unit.files.len()).sum::<usize>(),
        agreed + missed,
        percent(extra),
        percent(missed),
    );
}

/// Both sides get their texts from memory and run on one thread, and they take turns.
fn measure_speed(folder: &Folder) {
    let mut texts = BTreeMap::new();
    for path in folder.paths() {
        texts.extend(folder.read(path).map(|text| (path.to_owned(), text)));
    }
    let one_thread = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let (mut parsing, mut reading) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        parsing.push(time(|| only_parse(&texts)));
        reading.push(time(|| {
            drop(black_box(one_thread.install(|| Graph::read(&texts))))
        }));
    }
    let (parsing, reading) = (fastest(&parsing), fastest(&reading));
    let code = || {
        texts
            .iter()
            .filter(|(path, _)| Language::of(path).is_some())
    };
    println!(
        "{} files, {:.1} MB: tree-sitter {parsing:.2} s, the graph {reading:.2} s, \
         {:.2} times as long",
        code().count(),
        code().map(|(_, text)| text.len()).sum::<usize>() as f64 / 1e6,
        reading / parsing,
    );
}

fn only_parse(texts: &BTreeMap<RelPathBuf, String>) {
    let mut parser = tree_sitter::Parser::new();
    for (path, text) in texts {
        let grammar = match (Language::of(path), path.extension()) {
            (None, _) => continue,
            (_, Some("tsx")) => tree_sitter_typescript::LANGUAGE_TSX,
            (_, Some("ts" | "mts" | "cts")) => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            (_, Some("c")) => tree_sitter_c::LANGUAGE,
            (Some(Language::C), _) => tree_sitter_cpp::LANGUAGE,
            (Some(Language::Go), _) => tree_sitter_go::LANGUAGE,
            (Some(Language::Java), _) => tree_sitter_java::LANGUAGE,
            (Some(Language::JavaScript), _) => tree_sitter_javascript::LANGUAGE,
            (Some(Language::Python), _) => tree_sitter_python::LANGUAGE,
            (Some(Language::Rust), _) => tree_sitter_rust::LANGUAGE,
        };
        parser.set_language(&grammar.into()).unwrap();
        black_box(parser.parse(text, None));
    }
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// Other work on the machine only ever adds to a time, so the least says the most.
fn fastest(times: &[Duration]) -> f64 {
    times.iter().min().unwrap().as_secs_f64()
}
