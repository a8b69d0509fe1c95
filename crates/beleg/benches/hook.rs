//! The time of a whole `guard hook` process, beside that of `/bin/true` and of the command in
//! `PEER`, if that is set. The hook only judges the shell lines here: none of them is run.
//!
//! Usage: cargo bench --bench hook
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

mod support;

use std::{
    env,
    fs::{self, File},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use support::{BELEG, Scratch, median};

const ROUNDS: usize = 200;
const CALLS_IN_A_LONG_SESSION: usize = 10_000;
const HOOK: &[&str] = &[BELEG, "guard", "hook", "claude-code"];

/// A line such as agents often write, which no contract stops.
const ALLOWED_LINE: &str =
    "cd src && grep -rn TODO . | head -n 20 > /tmp/todo && git status --short";
const BLOCKED_LINE: &str = "git fetch && git push --force origin main";

/// A `beleg.yaml` with the built-in profiles, and five contracts for each of six kinds of trigger.
fn config() -> String {
    let mut triggers = Vec::new();
    for n in 0..5 {
        triggers.extend([
            format!("type: command, pattern: deploy{n} apply, flags: [--prod]"),
            format!("type: path, pattern: 'service{n}/**/*.{{sql,lock}}', access: write"),
            format!(r"type: content, pattern: '(?i)token{n}\s*=\s*\w{{20,}}'"),
            format!("type: tool, pattern: '*', count: 100000{n}"),
            format!("type: message, pattern: 'forbidden (word|phrase) {n}'"),
            format!("type: state, pattern: filesTouched, count: 100000{n}"),
        ]);
    }
    let mut config =
        "profiles: [safety, secrets, infrastructure, socratic]\ncontracts:\n".to_owned();
    for (n, trigger) in triggers.iter().enumerate() {
        let keys = format!("id: rule-{n}, mode: BLOCK, description: Rule {n}");
        config += &format!("  - {{ {keys}, triggers: [{{ {trigger} }}] }}\n");
    }
    config
}

/// A repository in `project/` that has those contracts, beside an empty `home/`.
struct GuardedProject(Scratch);

impl GuardedProject {
    fn new() -> Self {
        let scratch = Scratch::with_sources(&[]);
        fs::create_dir(scratch.path("home")).unwrap();
        fs::create_dir_all(scratch.path("project/.git")).unwrap();
        fs::write(scratch.path("project/beleg.yaml"), config()).unwrap();
        Self(scratch)
    }

    fn shell_event(&self, session: &str, line: &str) -> String {
        self.call_event(session, "Bash", json!({"command": line}))
    }

    /// The event for writing 2 KB of code to `file`.
    fn write_event(&self, session: &str, file: &str) -> String {
        let code = "fn main() {\n    let token = next_token();\n}\n".repeat(50);
        self.call_event(
            session,
            "Write",
            json!({"file_path": file, "content": code}),
        )
    }

    fn call_event(&self, session: &str, tool: &str, input: Value) -> String {
        let event = json!({
            "session_id": session,
            "cwd": self.0.path("project"),
            "hook_event_name": "PreToolUse",
            "tool_name": tool,
            "tool_input": input,
        });
        event.to_string()
    }

    /// Runs a program with `event` on its stdin, and returns its time.
    fn time(&self, program_and_arguments: &[&str], event: &str) -> Duration {
        let event_file = self.0.path("event.json");
        fs::write(&event_file, event).unwrap();
        let mut command = Command::new(program_and_arguments[0]);
        command
            .args(&program_and_arguments[1..])
            .env_clear()
            .env("HOME", self.0.path("home"))
            .current_dir(self.0.path("project"))
            .stdin(File::open(event_file).unwrap())
            .stdout(Stdio::null());
        let start = Instant::now();
        assert!(command.status().unwrap().success());
        start.elapsed()
    }
}

/// One line of the result: a command on an event, and its times so far.
struct Case<'a> {
    name: &'static str,
    command: &'a [&'a str],
    event: String,
    times: Vec<Duration>,
}

impl<'a> Case<'a> {
    fn new(name: &'static str, command: &'a [&'a str], event: String) -> Self {
        Self {
            name,
            command,
            event,
            times: Vec::new(),
        }
    }

    fn median_ms(&self) -> f64 {
        median(self.times.iter().copied()).as_secs_f64() * 1000.0
    }
}

fn main() {
    let project = GuardedProject::new();
    for call in 0..CALLS_IN_A_LONG_SESSION {
        project.time(
            HOOK,
            &project.write_event("long", &format!("src/file{call}.rs")),
        );
    }

    let allowed = project.shell_event("new", ALLOWED_LINE);
    let peer_line = env::var("PEER").unwrap_or_default();
    let peer: Vec<_> = peer_line.split_whitespace().collect();
    let mut cases = vec![
        Case::new("/bin/true", &["/bin/true"], String::new()),
        Case::new("an allowed line", HOOK, allowed.clone()),
        Case::new(
            "the same after 10,000 calls",
            HOOK,
            project.shell_event("long", ALLOWED_LINE),
        ),
        Case::new(
            "a blocked line",
            HOOK,
            project.shell_event("new", BLOCKED_LINE),
        ),
        Case::new(
            "writing 2 KB",
            HOOK,
            project.write_event("new", "src/main.rs"),
        ),
    ];
    if !peer.is_empty() {
        cases.push(Case::new("the peer on the allowed line", &peer, allowed));
    }

    // The cases take turns, so that a busy moment on the machine slows all of them.
    for _ in 0..ROUNDS {
        for case in &mut cases {
            // An untimed run refills the caches, which the case before this one has used.
            project.time(case.command, &case.event);
            case.times.push(project.time(case.command, &case.event));
        }
    }

    let true_ms = cases[0].median_ms();
    let allowed_ms = cases[1].median_ms();
    for case in &cases {
        let ms = case.median_ms();
        println!(
            "{:<30} {ms:>7.2} ms {:>7.2} times /bin/true {:>7.2} times the allowed line",
            case.name,
            ms / true_ms,
            ms / allowed_ms
        );
    }
}
