//! What the pages of real corpora are like: their size, their share of citations, and their topics.
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

mod support;

use std::collections::BTreeSet;

use support::{Scratch, folders, markdown_files};

/// The bytes of a body that are footnotes, their definitions, or links into a source.
fn citation_bytes(body: &str) -> usize {
    let of_line = |line: &str| match line.rfind("[^") {
        Some(start) if start == 0 || line.contains("](../raw/") => line.len() - start,
        _ if line.starts_with('[') && line.contains("](../raw/") => line.len(),
        _ => 0,
    };
    body.lines().map(of_line).sum()
}

fn main() {
    for folder in folders("pages -- FOLDER…") {
        let project = Scratch::with_sources(markdown_files(&folder));
        let (report, _) = project.run(&["compile"]);
        let (findings, _) = project.run(&["check"]);
        let mut pages = markdown_files(&project.path("wiki"));
        pages.retain(|(name, _)| name != "index.md" && name != "log.md");

        let bodies = || {
            pages
                .iter()
                .filter_map(|(_, text)| text.split_once("\n---\n"))
                .map(|(_, body)| body)
        };
        let share = bodies().map(citation_bytes).sum::<usize>() as f64
            / bodies().map(str::len).sum::<usize>() as f64;
        let topics = pages
            .iter()
            .filter(|(_, text)| text.starts_with("---\ntype: Topic"));
        let feeding: BTreeSet<_> = topics
            .flat_map(|(_, text)| {
                text.lines()
                    .filter(|line| line.starts_with("    resource: "))
            })
            .collect();
        println!(
            "{}: {} sources, {} pages, {} topics fed by {} sources; {} citations, all sound, take {:.0}% of the bodies; largest page {} KB",
            folder.file_name().unwrap().display(),
            report["sources"],
            report["pages"],
            report["topics"],
            feeding.len(),
            findings["citations"],
            share * 100.0,
            pages.iter().map(|(_, text)| text.len()).max().unwrap() / 1000,
        );
    }
}
