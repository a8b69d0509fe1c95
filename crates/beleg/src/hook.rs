//! `beleg guard hook`, which runs before and after each of an agent's tool calls and so must start at once.

use std::{
    env,
    io::{self, Read, Write},
    path::Path,
};

use guard::{Host, MAX_EVENT_BYTES};

use crate::config;

/// The host, if the arguments are just `guard hook HOST`. Building the full parser would add a tenth to the run.
pub(crate) fn plain_call() -> Option<Host> {
    match &env::args_os().collect::<Vec<_>>()[..] {
        [_, guard, hook, host] if guard == "guard" && hook == "hook" => host.to_str()?.parse().ok(),
        _ => None,
    }
}

/// It has no failing exit, because the hosts disagree on what one means.
pub(crate) fn run(host: Host, directory: Option<&Path>) {
    let mut input = Vec::with_capacity(4096);
    // What could not be read is reported as a malformed event.
    let _ = io::stdin()
        .take(MAX_EVENT_BYTES as u64 + 1)
        .read_to_end(&mut input);
    // The agent may have deleted the folder that it was in.
    let setup =
        config::guard_setup(directory).or_else(|_| config::guard_setup(Some(Path::new("/"))));
    let reply = match setup {
        Ok(setup) => guard::hook(host, &input, &setup, config::clock()),
        Err(error) => serde_json::json!({ "systemMessage": format!("beleg: {error}") }).to_string(),
    };
    let _ = io::stdout().write_all(reply.as_bytes());
}
