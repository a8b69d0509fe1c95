//! The guard's commands, and its hook.
//!
//! The shell lines in this file are only judged. None of them is run.

use serde_json::{Value, json};

use super::transcript::{Transcript, pin, pin_text};

const CONFIG: &str = "\
profiles: [safety, secrets]
contracts:
  - id: slow-build
    mode: WARN
    description: A full build is slow
    instead: Build one target
    triggers: [{ type: command, pattern: make all }]
    examples: { match: [make all], pass: [make docs] }
  - id: deploy
    mode: ASK
    description: A deployment needs a yes
    triggers: [{ type: command, pattern: make deploy }]
";

/// A line for each verdict: allow, warn, ask and block.
const SHELL_LINES: [&str; 4] = ["ls", "make all", "make deploy", "cat .env"];

/// An event in the form that Claude Code, Codex and Gemini CLI share.
fn event(transcript: &Transcript, name: &str, mut fields: Value) -> String {
    fields["hook_event_name"] = json!(name);
    fields["session_id"] = json!("one");
    fields["cwd"] = json!(transcript.path("project").canonicalize().unwrap());
    fields.to_string()
}

/// A call of the shell, in the form in which `host` sends it.
fn shell_call(transcript: &Transcript, host: &str, line: &str) -> String {
    let input = json!({"command": line});
    match host {
        "opencode" => {
            let event = json!({
                "input": {"tool": "bash", "sessionID": "one"},
                "output": {"args": input},
                "directory": transcript.path("project").canonicalize().unwrap(),
            });
            event.to_string()
        }
        "gemini-cli" => {
            let fields = json!({"tool_name": "run_shell_command", "tool_input": input});
            event(transcript, "BeforeTool", fields)
        }
        _ => event(
            transcript,
            "PreToolUse",
            json!({"tool_name": "Bash", "tool_input": input}),
        ),
    }
}

/// Fills the log with a session that has each verdict, an override and an answer.
fn run_session(transcript: &Transcript) {
    let call = |line| shell_call(transcript, "claude-code", line);
    let mut events = SHELL_LINES.map(call).to_vec();
    let prompt = json!({"prompt": "beleg allow env-files it is a sample"});
    events.push(event(transcript, "UserPromptSubmit", prompt));
    events.push(call("cat .env"));
    events.push(event(
        transcript,
        "Stop",
        json!({"last_assistant_message": "Done."}),
    ));
    for event in events {
        transcript
            .prepare_with_input("guard hook claude-code", &event)
            .exits(0);
    }
}

#[test]
fn install_and_uninstall() {
    pin("guard_install", |transcript| {
        transcript.record("guard install");
        transcript.record("guard install claude-code codex gemini-cli opencode");
        transcript.record("guard install claude-code");
        transcript.record("guard install codex --user");
        transcript.record("guard install claude-code --shared");
        transcript.record("guard uninstall");
        transcript.record("guard uninstall");
        transcript.record("guard uninstall codex --user");

        transcript.note("One host's settings are broken.");
        transcript.write("project/.codex/hooks.json", "{ \"hooks\": oops }");
        transcript.record("guard install codex opencode");
    });
}

#[test]
fn test() {
    pin("guard_test", |transcript| {
        transcript.write("project/beleg.yaml", CONFIG);
        transcript.record("guard test");

        transcript.note("An example does not hold.");
        transcript.replace("project/beleg.yaml", "match: [make all]", "match: [cmake]");
        transcript.record("guard test");

        transcript.note("A trigger's type is mistyped.");
        transcript.replace("project/beleg.yaml", "type: command", "type: comand");
        transcript.record("guard test");
    });
}

#[test]
fn explain() {
    pin("guard_explain", |transcript| {
        transcript.write("project/beleg.yaml", CONFIG);
        for line in SHELL_LINES {
            transcript.record(&format!("guard explain '{line}'"));
        }
        transcript.record("guard explain 'cd src && git reset --hard > ../out.txt'");
        transcript.record("guard explain 'echo $(ls'");

        transcript.note("A profile is mistyped.");
        transcript.replace("project/beleg.yaml", "safety", "safty");
        transcript.record("guard explain ls");
    });
}

#[test]
fn status() {
    pin("guard_status", |transcript| {
        transcript.record("guard status");

        transcript.note("There are contracts, a hook and a session.");
        transcript.write("project/beleg.yaml", CONFIG);
        transcript.prepare("guard install claude-code").exits(0);
        run_session(transcript);
        transcript.record("guard status");

        transcript.note("The hooks are turned off, and a profile is mistyped.");
        transcript.write("home/.claude/settings.json", r#"{"disableAllHooks": true}"#);
        transcript.replace("project/beleg.yaml", "safety", "safty");
        transcript.record("guard status");
    });
}

#[test]
fn log_and_replay() {
    pin("guard_log", |transcript| {
        transcript.write("project/beleg.yaml", CONFIG);
        transcript.record("guard log");
        run_session(transcript);
        transcript.record("guard log");
        transcript.record("guard log --matched -n 2 --session on");
        transcript.record("guard log --session two");
        transcript.record("guard replay");
        transcript.record("guard replay --session two");

        transcript.note("The warning has become a block.");
        transcript.replace("project/beleg.yaml", "WARN", "BLOCK");
        transcript.record("guard replay");
    });
}

#[test]
fn hook() {
    pin_text("guard_hook", |transcript| {
        transcript.write("project/beleg.yaml", CONFIG);
        for host in ["claude-code", "codex", "gemini-cli", "opencode"] {
            let hook = format!("guard hook {host}");
            for line in SHELL_LINES {
                let call = shell_call(transcript, host, line);
                transcript.record_with_input(&hook, &call);
            }
            transcript.record_with_input(&hook, "This is no event.");
        }
    });
}
