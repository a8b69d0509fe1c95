//! Starts another program, sends it some lines of JSON, and waits for one reply.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use serde_json::{Value, json};

/// How long a program may take to start and reply.
const TIMEOUT: Duration = Duration::from_secs(20);
const MCP_VERSION: &str = "2025-06-18";
/// The id of the request that follows the handshake.
const REQUEST_ID: u32 = 2;

/// What happens to the program's stdin once the lines are sent.
#[derive(PartialEq)]
enum Stdin {
    /// A hook reads to the end of its input before it replies.
    Close,
    /// A server stops when its input ends.
    KeepOpen,
}

/// Sends a hook one event, and returns its reply.
pub(crate) fn call_hook(command: Command, event: &str) -> Option<Value> {
    exchange(command, event, Stdin::Close, |_| true)
}

/// Returns the result of one JSON-RPC request to a server that starts with MCP's handshake.
/// `initialized` is the server's name for the notification that ends the handshake.
pub(crate) fn call_server(
    command: Command,
    initialized: &str,
    method: &str,
    parameters: Value,
) -> Option<Value> {
    let client = json!({
        "protocolVersion": MCP_VERSION,
        "capabilities": {},
        "clientInfo": { "name": "beleg", "version": env!("CARGO_PKG_VERSION") },
    });
    let messages = [
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client }),
        json!({ "jsonrpc": "2.0", "method": initialized }),
        json!({ "jsonrpc": "2.0", "id": REQUEST_ID, "method": method, "params": parameters }),
    ];
    let lines = messages.map(|message| message.to_string()).join("\n");
    let reply = exchange(command, &lines, Stdin::KeepOpen, |reply| {
        reply["id"] == REQUEST_ID
    })?;
    reply.get("result").cloned()
}

/// Returns the first wanted reply, and ends the program whether or not one came.
fn exchange(
    mut command: Command,
    lines: &str,
    stdin: Stdin,
    is_wanted: fn(&Value) -> bool,
) -> Option<Value> {
    log::debug!("starting {} to try it", command.get_program().display());
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let reply = send_and_wait(&mut child, lines, stdin, is_wanted);
    if child.kill().is_ok() {
        let _ = child.wait();
    }
    reply
}

fn send_and_wait(
    child: &mut Child,
    lines: &str,
    stdin: Stdin,
    is_wanted: fn(&Value) -> bool,
) -> Option<Value> {
    let mut input = child.stdin.take()?;
    let output = child.stdout.take()?;
    // A read from a pipe has no timeout, so another thread does the reading.
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let lines = BufReader::new(output).lines().map_while(Result::ok);
        let mut replies = lines.filter_map(|line| serde_json::from_str(&line).ok());
        sender.send(replies.find(is_wanted))
    });
    writeln!(input, "{lines}").ok()?;
    if stdin == Stdin::Close {
        drop(input);
    }
    receiver.recv_timeout(TIMEOUT).ok()?
}
