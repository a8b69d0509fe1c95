//! Sending events to the hook of a scratch project.

use serde_json::{Value, json};

use crate::harness::{Project, Run};

impl Project {
    /// A repository in `project/` with this `beleg.yaml`, beside an empty `home/`.
    pub(crate) fn guarded(config: &str) -> Self {
        let scratch = Self::with(&[]);
        scratch.write("project/beleg.yaml", config);
        scratch.write("project/.git/HEAD", "");
        scratch.write("home/.profile", "");
        scratch
    }

    pub(crate) fn guard(&self, arguments: &[&str]) -> Run {
        self.guard_with_input(arguments, b"")
    }

    /// The hook's reply, which is null if it printed nothing.
    #[track_caller]
    pub(crate) fn hook(&self, host: &str, event: impl AsRef<[u8]>) -> Value {
        let run = self
            .guard_with_input(&["hook", host], event.as_ref())
            .exits(0);
        assert_eq!(run.stderr, "");
        if run.stdout.is_empty() {
            Value::Null
        } else {
            run.json()
        }
    }

    /// An event of Claude Code or Codex in the session `one`, with these further fields.
    pub(crate) fn event(&self, name: &str, fields: Value) -> String {
        let mut event =
            json!({"session_id": "one", "cwd": self.path("project"), "hook_event_name": name});
        fields
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| event[key] = value.clone());
        event.to_string()
    }

    #[track_caller]
    pub(crate) fn calls(&self, tool: &str, input: Value) -> Value {
        self.hook(
            "claude-code",
            self.event(
                "PreToolUse",
                json!({"tool_name": tool, "tool_input": input}),
            ),
        )
    }

    #[track_caller]
    pub(crate) fn tries(&self, line: &str) -> Value {
        self.calls("Bash", json!({"command": line}))
    }

    pub(crate) fn guard_log(&self) -> Vec<Value> {
        self.guard(&["log", "--json"]).exits(0).json()["entries"]
            .as_array()
            .unwrap()
            .clone()
    }

    fn guard_with_input(&self, arguments: &[&str], input: &[u8]) -> Run {
        let mut command = self.command(&[&["guard"], arguments].concat());
        command.current_dir(self.path("project"));
        Run::with_input(&mut command, input)
    }
}

/// The reason, if the reply denies the call in any host's form.
pub(crate) fn refusal(reply: &Value) -> Option<&str> {
    let specific = &reply["hookSpecificOutput"];
    let is_refused = reply["decision"] == "block" || specific["permissionDecision"] == "deny";
    reply["reason"]
        .as_str()
        .or(specific["permissionDecisionReason"].as_str())
        .filter(|_| is_refused)
}
