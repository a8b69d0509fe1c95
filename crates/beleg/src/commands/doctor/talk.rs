//! A short exchange of JSON lines with a child process.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use serde_json::Value;

const PATIENCE: Duration = Duration::from_secs(20);

/// Sends `messages`, and gives the first wanted reply. A server needs its stdin open, and a hook needs it closed.
pub(super) fn talk(
    mut command: Command,
    messages: &[Value],
    closes_input: bool,
    is_wanted: fn(&Value) -> bool,
) -> Option<Value> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take())?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut replies = BufReader::new(output)
            .lines()
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_str(&line).ok());
        sender.send(replies.find(is_wanted))
    });
    let was_sent = messages
        .iter()
        .try_for_each(|message| writeln!(input, "{message}"))
        .is_ok();
    let input = (!closes_input).then_some(input);
    let reply = was_sent
        .then(|| receiver.recv_timeout(PATIENCE).ok().flatten())
        .flatten();
    drop(input);
    let _ = child.kill().and_then(|()| child.wait());
    reply
}
