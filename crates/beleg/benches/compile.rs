//! How compiling and searching scale: a folder of Markdown files once, and ten times over.
//!
//! Usage: cargo bench --bench compile -- FOLDER
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

mod support;

use std::time::Duration;

use support::{
    Scratch, TextFile, folder_arguments, markdown_files, median, peak_memory_mib, sample,
};

const ROUNDS: usize = 5;
/// How many copies of the folder the large project has.
const LARGE_COPIES: usize = 10;
const MAX_QUERIES: usize = 200;

/// `count` copies of each file. Each is a document of its own, with another name and title.
fn copies(files: &[TextFile], count: usize) -> Vec<TextFile> {
    let mut copies = Vec::new();
    for copy in 0..count {
        for file in files {
            let (title, body) = file.text.split_once('\n').unwrap_or((&file.text, ""));
            copies.push(TextFile {
                name: format!("x{copy}-{}", file.name),
                text: format!("{title} x{copy}\n{body}"),
            });
        }
    }
    copies
}

/// Prints the time of a compile that has nothing to do, beside that of the project's first one.
fn measure_unchanged(project: &Scratch, cold: Duration) {
    let runs: Vec<_> = (0..ROUNDS).map(|_| project.run(&["compile"])).collect();
    let time = median(runs.iter().map(|run| run.time));
    let share = time.div_duration_f64(cold);
    let report = &runs[0].json;
    println!(
        "nothing changed, {} sources: {time:.2?}, {share:.2} of a cold run, {} parsed",
        report["sources"], report["parsed"]
    );
}

fn measure_one_change(project: &Scratch, source: &TextFile) {
    let longer = format!(
        "{}\n## Added\n\nOne more sentence stands here.\n",
        source.text
    );
    project.write_source(&source.name, &longer);
    println!("one source changed: {:.2?}", project.run(&["compile"]).time);
}

fn measure_search(project: &Scratch, files: &[TextFile]) {
    // Whole sentences from the sources, with all their common words, are the slowest queries. The
    // first one follows the title and a blank line.
    let times: Vec<_> = sample(files, MAX_QUERIES)
        .filter_map(|file| file.text.lines().nth(2))
        .filter(|query| !query.is_empty())
        .map(|query| project.run(&["search", "--", query]).time)
        .collect();
    let count = times.len();
    let slowest = *times.iter().max().unwrap();
    println!(
        "search, {count} queries: slowest {slowest:.1?}, median {:.1?}",
        median(times)
    );
}

fn main() {
    let Some(folder) = folder_arguments("compile -- FOLDER").pop() else {
        return;
    };
    let files = markdown_files(&folder);
    let small_sources = copies(&files, 1);
    let large_sources = copies(&files, LARGE_COPIES);

    // All projects are kept to the end, because a file system that has just deleted many files is
    // slow to make new ones.
    let mut small_projects = Vec::new();
    let mut large_projects = Vec::new();
    for _ in 0..ROUNDS {
        small_projects.push(Scratch::with_sources(&small_sources));
        large_projects.push(Scratch::with_sources(&large_sources));
    }

    // The sizes take turns, so that a busy moment on the machine slows both.
    let mut small_times = Vec::new();
    let mut large_times = Vec::new();
    for (small, large) in small_projects.iter().zip(&large_projects) {
        small_times.push(small.run(&["compile"]).time);
        large_times.push(large.run(&["compile"]).time);
    }
    let small_cold = median(small_times);
    let large_cold = median(large_times);
    println!("cold, {} sources: {small_cold:.2?}", small_sources.len());
    println!(
        "cold, {} sources: {large_cold:.2?}, {:.1} times as long",
        large_sources.len(),
        large_cold.div_duration_f64(small_cold)
    );
    println!("peak memory of the largest run: {} MiB", peak_memory_mib());

    measure_unchanged(&small_projects[0], small_cold);
    measure_unchanged(&large_projects[0], large_cold);
    measure_one_change(&large_projects[0], &large_sources[0]);
    measure_search(&large_projects[0], &files);
}
