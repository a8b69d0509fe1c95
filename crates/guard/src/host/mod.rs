//! One adapter for each host: its events in, and verdicts out in its own form.

mod command_hooks;
mod opencode;
mod tools;

use std::{
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::{opencode::SHIM, tools::tool_names};
use crate::{
    event::Event,
    judge::{Decision, Verdict},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    ClaudeCode,
    Codex,
    GeminiCli,
    Opencode,
}

/// What a host can do, as far as verdicts depend on it.
#[derive(Clone, Copy)]
pub(crate) struct Abilities {
    pub(crate) can_ask: bool,
    pub(crate) warns_before_call: bool,
    pub(crate) tells_exit_status: bool,
    pub(crate) repeats_refused_answer: bool,
}

impl Abilities {
    pub(crate) const ALL: Self = Self {
        can_ask: true,
        warns_before_call: true,
        tells_exit_status: true,
        repeats_refused_answer: false,
    };
}

/// What an adapter makes of a hook's input.
#[derive(Default)]
pub(crate) struct Delivery {
    /// The root session, which subagents share.
    pub(crate) session: String,
    pub(crate) folder: PathBuf,
    /// The host's name for the event, which some replies must repeat.
    pub(crate) name: String,
    /// None for events that no contract is about.
    pub(crate) event: Option<Event>,
}

impl Host {
    pub const ALL: [Self; 4] = [
        Self::ClaudeCode,
        Self::Codex,
        Self::GeminiCli,
        Self::Opencode,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::GeminiCli => "gemini-cli",
            Self::Opencode => "opencode",
        }
    }

    /// The command that starts it.
    pub(crate) fn program(self) -> &'static str {
        self.name().split('-').next().unwrap_or_default()
    }

    /// What it sends before it runs `line` in `folder`.
    pub fn sample_event(self, line: &str, folder: &Path) -> Value {
        let (folder, input) = (folder.to_string_lossy(), json!({ "command": line }));
        let tool = if self == Self::GeminiCli {
            "run_shell_command"
        } else {
            "Bash"
        };
        match self.events().first() {
            Some(name) => {
                json!({"hook_event_name": name, "session_id": "sample", "cwd": folder, "tool_name": tool, "tool_input": input})
            }
            None => {
                json!({"sessionID": "sample", "directory": folder, "tool": "shell", "input": input})
            }
        }
    }

    pub(crate) fn abilities(self) -> Abilities {
        // Codex runs a call that it should ask about, Gemini CLI ends a headless run without a word,
        // and OpenCode either cannot ask or, with `--auto`, answers for itself.
        let cannot_ask = Abilities {
            can_ask: false,
            ..Abilities::ALL
        };
        match self {
            Self::ClaudeCode => Abilities::ALL,
            Self::Codex => Abilities {
                tells_exit_status: false,
                ..cannot_ask
            },
            Self::GeminiCli => Abilities {
                warns_before_call: false,
                repeats_refused_answer: true,
                ..cannot_ask
            },
            Self::Opencode => Abilities {
                warns_before_call: false,
                ..cannot_ask
            },
        }
    }

    /// The variable in which the host names the folder that it was started in.
    pub(crate) fn project_variable(self) -> Option<&'static str> {
        match self {
            Self::ClaudeCode => Some("CLAUDE_PROJECT_DIR"),
            Self::GeminiCli => Some("GEMINI_PROJECT_DIR"),
            Self::Codex | Self::Opencode => None,
        }
    }

    /// The events that the guard registers for.
    pub(crate) fn events(self) -> &'static [&'static str] {
        match self {
            Self::ClaudeCode => &[
                "PreToolUse",
                "PostToolUse",
                "PostToolUseFailure",
                "UserPromptSubmit",
                "Stop",
            ],
            Self::Codex => &["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop"],
            Self::GeminiCli => &["BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent"],
            Self::Opencode => &[],
        }
    }

    pub(crate) fn announces_call(event_name: &str) -> bool {
        matches!(event_name, "PreToolUse" | "BeforeTool" | "call")
    }

    /// Fills in `delivery` as far as the input allows. Its folder is the default for an event that names none.
    pub(crate) fn read(self, input: &str, delivery: &mut Delivery) -> Result<(), String> {
        if self == Self::Opencode {
            opencode::read(input, delivery)
        } else {
            command_hooks::read(self, input, delivery)
        }
    }

    /// The text for stdout. It never says "allow", which would skip the host's own permission prompt.
    pub(crate) fn reply(self, event_name: &str, verdict: &Verdict) -> String {
        let specific = |mut fields: Value| {
            fields["hookEventName"] = event_name.into();
            json!({ "hookSpecificOutput": fields })
        };
        let permission = |word, reason| {
            specific(json!({ "permissionDecision": word, "permissionDecisionReason": reason }))
        };
        let mut reply = match (verdict.decision, &verdict.to_model) {
            (Decision::Block, reason) if event_name == "PreToolUse" => permission("deny", reason),
            (Decision::Block, reason) => json!({ "decision": "block", "reason": reason }),
            (Decision::Ask, reason) => permission("ask", reason),
            (_, Some(context)) if !event_name.is_empty() => {
                specific(json!({ "additionalContext": context }))
            }
            _ if verdict.to_user.is_none() => return String::new(),
            _ => json!({}),
        };
        if let Some(message) = &verdict.to_user {
            reply["systemMessage"] = message.as_str().into();
        }
        format!("{reply}\n")
    }
}

impl fmt::Display for Host {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Host {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|host| host.name() == name)
            .ok_or_else(|| format!("there is no host `{name}`"))
    }
}
