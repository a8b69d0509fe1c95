//! What the benchmarks share: running the release binary in a scratch project.
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    dead_code,
    reason = "each benchmark uses a part, and may panic"
)]

pub(crate) mod peers;

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

/// The folders named after `--`, or a usage message and none.
pub(crate) fn folders(usage: &str) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let named = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"));
    let folders: Vec<_> = named.map(|folder| root.join(folder)).collect();
    if folders.is_empty() {
        println!("Skipped. Usage: cargo bench --bench {usage}");
    }
    folders
}

/// The name and text of each Markdown file directly in `folder`, sorted.
pub(crate) fn markdown_files(folder: &Path) -> Vec<(String, String)> {
    let names = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let read = |name: String| (name.clone(), fs::read_to_string(folder.join(name)).unwrap());
    let mut files: Vec<_> = names
        .filter(|name| name.ends_with(".md"))
        .map(read)
        .collect();
    files.sort();
    files
}

pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn with_sources(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        fs::create_dir(scratch.path("raw")).unwrap();
        files
            .into_iter()
            .for_each(|(name, text)| fs::write(scratch.path("raw").join(name), text).unwrap());
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs beleg, which must succeed, and returns its JSON and the whole process's time.
    pub(crate) fn run(&self, arguments: &[&str]) -> (Value, Duration) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_beleg"));
        command
            .env_clear()
            .current_dir(self.0.path())
            .arg("--json")
            .args(arguments);
        let start = Instant::now();
        let output = command.output().unwrap();
        let time = start.elapsed();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        (serde_json::from_slice(&output.stdout).unwrap(), time)
    }
}

pub(crate) fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

/// The most memory that any finished child process has used. Only Linux counts it in KiB.
pub(crate) fn peak_memory_mib() -> i64 {
    use nix::sys::resource::{UsageWho, getrusage};
    getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss() / 1024
}
