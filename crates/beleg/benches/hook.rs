//! A whole `guard hook` process beside `/bin/true`, and beside the command in `PEER` if there is one.
//!
//! Usage: cargo bench --bench hook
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

use serde_json::{Value, json};
use support::{Scratch, median};

const ROUNDS: usize = 200;
const CALLS_IN_A_LONG_SESSION: usize = 10_000;

/// The built-in profiles, and thirty contracts of all kinds.
fn contracts() -> String {
    let triggers = |n| {
        [
            format!("{{ type: command, pattern: deploy{n} apply, flags: [--prod] }}"),
            format!("{{ type: path, pattern: 'service{n}/**/*.{{sql,lock}}', access: write }}"),
            format!(r"{{ type: content, pattern: '(?i)token{n}\s*=\s*\w{{20,}}' }}"),
            format!("{{ type: tool, pattern: '*', count: 100000{n} }}"),
            format!("{{ type: message, pattern: 'forbidden (word|phrase) {n}' }}"),
            format!("{{ type: state, pattern: filesTouched, count: 100000{n} }}"),
        ]
    };
    let contract = |(n, trigger)| {
        format!(
            "  - {{ id: rule-{n}, mode: BLOCK, description: Rule {n}, triggers: [{trigger}] }}\n"
        )
    };
    let contracts: String = (0..5)
        .flat_map(triggers)
        .enumerate()
        .map(contract)
        .collect();
    format!("profiles: [safety, secrets, socratic]\ncontracts:\n{contracts}")
}

struct Bench(Scratch);

impl Bench {
    fn event(&self, session: &str, tool: &str, input: Value) -> String {
        let folder = self.0.path("project");
        json!({"session_id": session, "cwd": folder, "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input}).to_string()
    }

    fn time(&self, words: &[&str], event: &str) -> Duration {
        fs::write(self.0.path("event.json"), event).unwrap();
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .env_clear()
            .env("HOME", self.0.path("home"))
            .current_dir(self.0.path("project"));
        command
            .stdin(File::open(self.0.path("event.json")).unwrap())
            .stdout(Stdio::null());
        let start = Instant::now();
        assert!(command.status().unwrap().success());
        start.elapsed()
    }
}

fn main() {
    let bench = Bench(Scratch::with_sources([]));
    ["home", "project/.git"]
        .iter()
        .for_each(|folder| fs::create_dir_all(bench.0.path(folder)).unwrap());
    fs::write(bench.0.path("project/beleg.yaml"), contracts()).unwrap();
    let hook = [env!("CARGO_BIN_EXE_beleg"), "guard", "hook", "claude-code"];
    let peer = std::env::var("PEER").unwrap_or_default();
    let peer: Vec<&str> = peer.split_whitespace().collect();

    let code = "fn main() {\n    let token = next_token();\n}\n".repeat(50);
    let write = |session, name: &str| {
        bench.event(
            session,
            "Write",
            json!({"file_path": name, "content": code}),
        )
    };
    for call in 0..CALLS_IN_A_LONG_SESSION {
        bench.time(&hook, &write("long", &format!("src/file{call}.rs")));
    }
    let shell = |session, line| bench.event(session, "Bash", json!({"command": line}));
    let usual = "cd src && grep -rn TODO . | head -n 20 > /tmp/todo && git status --short";
    let cases = [
        ("/bin/true", &["/bin/true"][..], String::new()),
        ("an allowed line", &hook, shell("new", usual)),
        ("the same after 10,000 calls", &hook, shell("long", usual)),
        (
            "a blocked line",
            &hook,
            shell("new", "git fetch && git reset --hard origin/main"),
        ),
        ("writing 2 KB", &hook, write("new", "src/main.rs")),
        ("the peer on the allowed line", &peer, shell("new", usual)),
    ];

    // Taking turns spreads the machine's moods over all cases.
    let cases: Vec<_> = cases
        .iter()
        .filter(|(_, words, _)| !words.is_empty())
        .collect();
    let mut times = vec![Vec::new(); cases.len()];
    for _ in 0..ROUNDS {
        for ((_, words, event), times) in cases.iter().zip(&mut times) {
            // The first run warms the caches that the case before it has used.
            bench.time(words, event);
            times.push(bench.time(words, event));
        }
    }
    let medians: Vec<f64> = times
        .into_iter()
        .map(|times| median(times).as_secs_f64() * 1000.0)
        .collect();
    for ((name, ..), time) in cases.iter().zip(&medians) {
        println!(
            "{name:<30} {time:>7.2} ms {:>7.2} times /bin/true {:>7.2} times the allowed line",
            time / medians[0],
            time / medians[1]
        );
    }
}
