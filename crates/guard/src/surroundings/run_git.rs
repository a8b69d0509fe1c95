//! Asks git a question within a time limit. A host runs the call unjudged if the hook is too slow.

use std::{
    cell::Cell,
    io::Read,
    path::Path,
    process::Stdio,
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

/// How long all questions of one run may take together. Hosts wait ten seconds for the hook.
const TOTAL_TIME: Duration = Duration::from_secs(5);
/// The agent's own git must not find the index locked, its paths are patterns to git, and a
/// question must not start the program that `core.fsmonitor` names.
const OPTIONS: [&str; 4] = [
    "--no-optional-locks",
    "--no-literal-pathspecs",
    "-c",
    "core.fsmonitor=false",
];

thread_local! {
    static TIME_LEFT: Cell<Duration> = const { Cell::new(TOTAL_TIME) };
}

/// What git prints, or `None` if it is missing, fails or runs out of time.
pub(super) fn run_git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let time_left = TIME_LEFT.get();
    if time_left.is_zero() {
        return None;
    }
    let start = Instant::now();
    let mut child = project::git::command(folder, &[&OPTIONS, arguments].concat())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let mut stdout = child.stdout.take()?;
    // A read from a pipe has no timeout, so another thread does the reading.
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(stdout.read_to_end(&mut bytes).map(|_| bytes))
    });
    let output = receiver.recv_timeout(time_left);
    if output.is_err() {
        let _ = child.kill();
    }
    let status = child.wait();
    TIME_LEFT.set(time_left.saturating_sub(start.elapsed()));
    match (status, output) {
        (Ok(status), Ok(Ok(bytes))) if status.success() => {
            Some(String::from_utf8_lossy(&bytes).into_owned())
        }
        _ => None,
    }
}
