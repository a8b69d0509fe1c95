//! How compiling and searching scale: a folder of Markdown files once, and ten times over.
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

mod support;

use std::time::Duration;

use support::{Scratch, folders, markdown_files, median, peak_memory_mib};

const ROUNDS: usize = 5;

/// Copies that are documents of their own: each has another file name and another title.
fn copies(files: &[(String, String)], count: usize) -> impl Iterator<Item = (String, String)> {
    let copy = |copy: usize, (name, text): &(String, String)| {
        let (title, body) = text.split_once('\n').unwrap_or((text, ""));
        (
            format!("x{copy}-{name}"),
            format!("{title} x{copy}\n{body}"),
        )
    };
    (0..count).flat_map(move |index| files.iter().map(move |file| copy(index, file)))
}

fn main() {
    let Some(folder) = folders("compile -- FOLDER").pop() else {
        return;
    };
    let files = markdown_files(&folder);
    // All projects are kept to the end: a file system that has just deleted many files is slow to make new ones.
    let projects: Vec<_> = (0..ROUNDS)
        .map(|_| [1, 10].map(|count| Scratch::with_sources(copies(&files, count))))
        .collect();
    let rounds: Vec<_> = projects
        .iter()
        .map(|pair| pair.each_ref().map(|project| project.run(&["compile"]).1))
        .collect();
    let [small, large] =
        [0, 1].map(|size| median(rounds.iter().map(|times| times[size]).collect()));
    println!("cold, {} sources: {small:.2?}", files.len());
    println!(
        "cold, {} sources: {large:.2?}, {:.1} times as long",
        files.len() * 10,
        large.div_duration_f64(small)
    );
    println!("peak memory of the largest run: {} MiB", peak_memory_mib());

    for (project, cold) in projects[0].iter().zip([small, large]) {
        let runs: Vec<_> = (0..ROUNDS).map(|_| project.run(&["compile"])).collect();
        let (report, unchanged) = (
            runs[0].0.clone(),
            median(runs.into_iter().map(|(_, time)| time).collect()),
        );
        let share = unchanged.div_duration_f64(cold);
        println!(
            "nothing changed, {} sources: {unchanged:.2?}, {share:.2} of a cold run, {} parsed",
            report["sources"], report["parsed"]
        );
    }

    let project = &projects[0][1];
    let (name, text) = copies(&files, 1).next().unwrap();
    std::fs::write(
        project.path("raw").join(name),
        format!("{text}\n## Added\n\nOne more sentence stands here.\n"),
    )
    .unwrap();
    println!("one source changed: {:.2?}", project.run(&["compile"]).1);

    // Whole sentences from the sources, with all their common words, are the slowest queries.
    let queries = files
        .iter()
        .step_by(files.len().div_ceil(200))
        .filter_map(|(_, text)| text.lines().nth(2));
    let times: Vec<Duration> = queries
        .filter(|query| !query.is_empty())
        .map(|query| project.run(&["search", "--", query]).1)
        .collect();
    println!(
        "search, {} queries: slowest {:.1?}, median {:.1?}",
        times.len(),
        times.iter().max().unwrap(),
        median(times.clone())
    );
}
