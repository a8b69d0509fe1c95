//! A first compile of a project in Python and JavaScript, beside tree-sitter's parse of it.
//!
//! Usage: cargo bench --bench code -- FOLDER
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

mod support;

use std::{fs, hint::black_box, path::Path, process::Command, time::Instant};

use rayon::prelude::*;
use support::{Scratch, folder_arguments, median, peak_memory_mib};
use tree_sitter::{Language, Parser};

const ROUNDS: usize = 5;

/// The grammar and the text of each file below `folder` that is in one of the two languages.
fn read_code(folder: &Path, found: &mut Vec<(Language, String)>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let grammar = match path.extension().and_then(|it| it.to_str()) {
            _ if path.is_dir() => {
                read_code(&path, found);
                continue;
            }
            Some("py") => tree_sitter_python::LANGUAGE,
            Some("js") => tree_sitter_javascript::LANGUAGE,
            _ => continue,
        };
        found.push((grammar.into(), fs::read_to_string(path).unwrap()));
    }
}

/// Parses texts that are in memory already, on as many threads as beleg uses.
fn only_parse(files: &[(Language, String)]) {
    files
        .par_iter()
        .for_each_init(Parser::new, |parser, (grammar, text)| {
            parser.set_language(grammar).unwrap();
            black_box(parser.parse(text, None));
        });
}

fn copy_of(folder: &Path) -> Scratch {
    let project = Scratch::empty();
    let mut copy = Command::new("cp");
    copy.arg("-R").arg(folder.join(".")).arg(project.path(""));
    assert!(copy.status().unwrap().success());
    project
}

fn main() {
    let Some(folder) = folder_arguments("code -- FOLDER").pop() else {
        return;
    };
    let mut files = Vec::new();
    read_code(&folder, &mut files);
    let projects = Vec::from_iter((0..ROUNDS).map(|_| copy_of(&folder)));

    // The two take turns, so that a busy moment on the machine slows both.
    let (mut parses, mut compiles) = (Vec::new(), Vec::new());
    for project in &projects {
        let start = Instant::now();
        only_parse(&files);
        parses.push(start.elapsed());
        compiles.push(project.run(&["compile", "--code", "."]).time);
    }
    let (parse, compile) = (median(parses), median(compiles));
    let again = projects[0].run(&["compile"]);
    println!(
        "{} files, {} pages: tree-sitter {parse:.2?}, the compile {compile:.2?}, {:.2} times as \
         long; peak memory {} MiB; nothing changed {:.2?}",
        files.len(),
        again.json["pages"],
        compile.div_duration_f64(parse),
        peak_memory_mib(),
        again.time,
    );
}
