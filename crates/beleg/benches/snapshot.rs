//! The time of a hook that saves 100 changed files, beside that of `git status`, in a repository
//! with as many files as Django has. The hook only judges its shell line, which is never run.
//!
//! Usage: cargo bench --bench snapshot

#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

mod support;

use std::{
    fs::{self, File},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::json;
use support::{BELEG, Scratch, median};

const FILES: usize = 7_000;
const FOLDERS: usize = 3_000;
const CHANGED_FILES: usize = 100;
const ROUNDS: usize = 30;

fn write_file(scratch: &Scratch, number: usize, line: &str) {
    let folder = number % FOLDERS;
    let folder = scratch.path(&format!("project/src/{}/{folder}", folder % 50));
    fs::create_dir_all(&folder).unwrap();
    fs::write(
        folder.join(format!("{number}.py")),
        format!("{line} {number}\n").repeat(400),
    )
    .unwrap();
}

/// Runs a program in the project with the event on its stdin, and returns its time.
fn time(scratch: &Scratch, program: &str, arguments: &str) -> Duration {
    let mut command = Command::new(program);
    command
        .args(arguments.split(' '))
        .env_clear()
        .env("HOME", scratch.path("home"))
        .current_dir(scratch.path("project"))
        .stdin(File::open(scratch.path("event.json")).unwrap())
        .stdout(Stdio::null());
    let start = Instant::now();
    assert!(command.status().unwrap().success());
    start.elapsed()
}

fn main() {
    let scratch = Scratch::with_sources(&[]);
    let event = json!({
        "session_id": "one",
        "cwd": scratch.path("project"),
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": "rm -rf src"},
    });
    fs::write(scratch.path("event.json"), event.to_string()).unwrap();
    for number in 0..FILES {
        write_file(&scratch, number, "first =");
    }
    for arguments in [
        "init -q",
        "add -A",
        "-c user.name=A -c user.email=a@example.org -c gc.auto=0 commit -qm First",
    ] {
        time(&scratch, "git", arguments);
    }
    for number in 0..CHANGED_FILES {
        write_file(&scratch, number, "changed =");
    }
    let (mut status, mut hook) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        status.push(time(&scratch, "git", "status"));
        hook.push(time(&scratch, BELEG, "guard hook claude-code"));
    }
    assert_eq!(
        scratch
            .path("home/.local/state/beleg/snapshots")
            .read_dir()
            .unwrap()
            .count(),
        ROUNDS
    );
    let [status, hook] = [status, hook].map(|times| median(times).as_secs_f64() * 1000.0);
    println!("git status  {status:6.1} ms");
    println!(
        "a snapshot  {hook:6.1} ms, {:.1} times as long",
        hook / status
    );
}
