//! `beleg guard hook`, which runs before and after each of an agent's tool calls, and so must
//! start at once.

use std::{
    env,
    io::{self, Read, Write},
    path::Path,
};

use guard::{Host, MAX_EVENT_BYTES};

use crate::{config, environment};

/// Most events fit into a buffer of this size, so they take one read.
const USUAL_EVENT_BYTES: usize = 4096;

/// The host, if the arguments are just `guard hook HOST`. Such a call skips the argument parser,
/// which would add a tenth to its time.
pub(crate) fn plain_call() -> Option<Host> {
    let arguments: Vec<_> = env::args_os().collect();
    match &arguments[..] {
        [_, guard, hook, host] if guard == "guard" && hook == "hook" => host.to_str()?.parse().ok(),
        _ => None,
    }
}

/// Answers the event on stdin. This never fails, because the hosts disagree on what a failing exit
/// status means.
pub(crate) fn run(host: Host, directory: Option<&Path>) {
    let mut input = Vec::with_capacity(USUAL_EVENT_BYTES);
    // After a failed read, the guard reports the incomplete input as a malformed event.
    let _ = io::stdin()
        .take(MAX_EVENT_BYTES as u64 + 1)
        .read_to_end(&mut input);
    // The agent may have deleted the folder that it was in.
    let setup =
        config::guard_setup(directory).or_else(|_| config::guard_setup(Some(Path::new("/"))));
    let reply = match setup {
        Ok(setup) => guard::hook(host, &input, &setup, environment::clock()),
        Err(error) => guard::setup_failure_reply(&error),
    };
    let _ = io::stdout().write_all(reply.as_bytes());
}
