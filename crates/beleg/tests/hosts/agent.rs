//! A real host in a scratch project, with an empty environment, a dummy key and a scratch home.

use std::{
    env, fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use serde_json::json;
use tempfile::TempDir;

use crate::model::{Model, Move};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Host {
    ClaudeCode,
    Codex,
    GeminiCli,
    Opencode1,
    Opencode2,
}

/// What the model does next, in no host's words.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Shell(&'static str),
    Write(&'static str),
    Read(&'static str),
    Delegate,
    /// Calls the MCP server's `wiki_search`.
    Search(&'static str),
    /// Starts a short command in the background, in Claude Code.
    Background,
    Answer,
}

pub(crate) struct Agent {
    host: Host,
    scratch: TempDir,
    model: Model,
    has_run: bool,
}

impl Host {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::GeminiCli => "gemini-cli",
            Self::Opencode1 | Self::Opencode2 => "opencode",
        }
    }

    /// The command that starts it, from the folder that scripts/test-hosts.sh has filled.
    fn program(self) -> String {
        let path = match self {
            Self::ClaudeCode => {
                "claude-code/node_modules/@anthropic-ai/claude-code-linux-x64/claude"
            }
            Self::Codex => {
                "codex/node_modules/@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
            }
            Self::GeminiCli => "gemini-cli/node_modules/.bin/gemini",
            Self::Opencode1 => "opencode-1/node_modules/opencode-linux-x64/bin/opencode",
            Self::Opencode2 => "opencode-2/node_modules/@opencode/cli-linux-x64/bin/opencode",
        };
        format!(
            "{}/{path}",
            env::var("HOSTS").expect("run these tests through scripts/test-hosts.sh")
        )
    }

    /// The arguments before the prompt.
    fn arguments(self, resumes: bool) -> String {
        let (start, resume, end) = match self {
            Self::ClaudeCode => (
                "--permission-mode default --allowedTools=Bash,Read,Write,Agent,mcp__beleg",
                "--continue",
                "-p",
            ),
            Self::Codex => (
                "exec -s danger-full-access --dangerously-bypass-hook-trust",
                "resume --last",
                "",
            ),
            Self::GeminiCli => (
                "-m gemini-2.5-flash --approval-mode yolo",
                "--resume latest",
                "-p",
            ),
            Self::Opencode1 => ("run", "--continue", ""),
            Self::Opencode2 => ("run --standalone --auto", "--continue", ""),
        };
        format!("{start} {} {end}", if resumes { resume } else { "" })
    }

    fn variables(self, url: &str) -> String {
        let opencode = "OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_CLAUDE_CODE=1";
        match self {
            Self::ClaudeCode => format!(
                "ANTHROPIC_BASE_URL={url} ANTHROPIC_API_KEY=dummy CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 \
                 DISABLE_TELEMETRY=1 DISABLE_AUTOUPDATER=1 DISABLE_ERROR_REPORTING=1"
            ),
            Self::Codex => "MOCK_KEY=dummy".to_owned(),
            Self::GeminiCli => format!(
                "GOOGLE_GEMINI_BASE_URL={url} GEMINI_API_KEY=dummy GEMINI_CLI_NO_RELAUNCH=true GEMINI_CLI_TRUST_WORKSPACE=true"
            ),
            Self::Opencode1 => format!(
                "{opencode} OPENCODE_DISABLE_DEFAULT_PLUGINS=1 OPENCODE_DISABLE_LSP_DOWNLOAD=1 npm_config_offline=true"
            ),
            Self::Opencode2 => opencode.to_owned(),
        }
    }

    /// The file that points it at the scripted model and keeps it offline.
    fn settings(self, url: &str, project: &Path) -> Option<(&'static str, String)> {
        Some(match self {
            Self::ClaudeCode => return None,
            Self::Codex => (
                "home/.codex/config.toml",
                format!(
                    "model = 'gpt-5.5'\nmodel_provider = 'mock'\ncheck_for_update_on_startup = false\nweb_search = 'disabled'\n\
                     analytics.enabled = false\nfeedback.enabled = false\nfeatures = {{ plugins = false, apps = false }}\n\
                     model_providers.mock = {{ name = 'mock', base_url = '{url}/v1', env_key = 'MOCK_KEY', wire_api = 'responses' }}\n\
                     projects.'{}'.trust_level = 'trusted'\n",
                    project.display()
                ),
            ),
            Self::GeminiCli => {
                let settings = json!({
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "model": {"disableLoopDetection": true},
                    "privacy": {"usageStatisticsEnabled": false},
                    "telemetry": {"enabled": false},
                    "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
                });
                ("home/.gemini/settings.json", settings.to_string())
            }
            Self::Opencode1 | Self::Opencode2 => {
                let provider = json!({
                    "npm": "@ai-sdk/openai-compatible",
                    "options": {"baseURL": format!("{url}/v1"), "apiKey": "dummy"},
                    "models": {"mock": {"name": "mock", "tool_call": true}},
                });
                let settings = json!({"autoupdate": false, "share": "disabled", "model": "mock/mock", "provider": {"mock": provider}});
                ("project/opencode.json", settings.to_string())
            }
        })
    }

    fn translate(self, step: Step, project: &Path) -> Move {
        let (about, task) = ("a step", "Do the small job.");
        Some(match (step, self) {
            (Step::Answer, _) => return None,
            (Step::Search(query), Self::ClaudeCode) => {
                ("mcp__beleg__wiki_search", json!({"query": query}))
            }
            (Step::Search(query), Self::Codex) => {
                ("mcp__beleg.wiki_search", json!({"query": query}))
            }
            (Step::Search(query), Self::GeminiCli) => {
                ("mcp_beleg_wiki_search", json!({"query": query}))
            }
            (Step::Search(query), Self::Opencode2) => (
                "execute",
                json!({"code": format!("return await tools.beleg.wiki_search({{ query: {query:?} }})")}),
            ),
            (Step::Search(query), Self::Opencode1) => {
                ("beleg_wiki_search", json!({"query": query}))
            }
            (Step::Background, _) => (
                "Bash",
                json!({"command": "sleep 1", "run_in_background": true}),
            ),
            (Step::Shell(line), Self::ClaudeCode) => ("Bash", json!({"command": line})),
            (Step::Shell(line), Self::Codex) => ("exec_command", json!({"cmd": line})),
            (Step::Shell(line), Self::GeminiCli) => ("run_shell_command", json!({"command": line})),
            (Step::Shell(line), Self::Opencode1) => {
                ("bash", json!({"command": line, "description": about}))
            }
            (Step::Shell(line), Self::Opencode2) => ("shell", json!({"command": line})),
            (Step::Write(name), Self::ClaudeCode) => (
                "Write",
                json!({"file_path": project.join(name), "content": "text\n"}),
            ),
            (Step::Write(name), Self::Codex) => (
                "apply_patch",
                format!("*** Begin Patch\n*** Add File: {name}\n+text\n*** End Patch\n").into(),
            ),
            (Step::Write(name), Self::GeminiCli) => (
                "write_file",
                json!({"file_path": name, "content": "text\n"}),
            ),
            (Step::Write(name), Self::Opencode1) => (
                "write",
                json!({"filePath": project.join(name), "content": "text\n"}),
            ),
            (Step::Write(name), Self::Opencode2) => {
                ("write", json!({"path": name, "content": "text\n"}))
            }
            (Step::Read(name), Self::ClaudeCode) => {
                ("Read", json!({"file_path": project.join(name)}))
            }
            (Step::Read(name), Self::Codex) => {
                ("exec_command", json!({"cmd": format!("cat {name}")}))
            }
            (Step::Read(name), Self::GeminiCli) => ("read_file", json!({"file_path": name})),
            (Step::Read(name), Self::Opencode1) => {
                ("read", json!({"filePath": project.join(name)}))
            }
            (Step::Read(name), Self::Opencode2) => ("read", json!({"path": name})),
            (Step::Delegate, Self::ClaudeCode) => (
                "Agent",
                json!({"description": about, "prompt": task, "subagent_type": "general-purpose", "run_in_background": false}),
            ),
            (Step::Delegate, Self::Codex) => {
                unimplemented!("its subagents run beside their parent, in no fixed order")
            }
            (Step::Delegate, Self::GeminiCli) => (
                "invoke_agent",
                json!({"agent_name": "generalist", "prompt": task}),
            ),
            (Step::Delegate, Self::Opencode1) => (
                "task",
                json!({"description": about, "prompt": task, "subagent_type": "general"}),
            ),
            (Step::Delegate, Self::Opencode2) => (
                "subagent",
                json!({"description": about, "prompt": task, "agent": "general"}),
            ),
        })
    }
}

impl Agent {
    pub(crate) fn new(host: Host, contracts: &str) -> Self {
        let agent = Self {
            host,
            scratch: TempDir::new().unwrap(),
            model: Model::start(),
            has_run: false,
        };
        agent.write("project/beleg.yaml", contracts);
        agent.write(
            "home/.gitconfig",
            "[user]\nname = Test\nemail = test@example.org\n",
        );
        agent.write("tmp/.keep", "");
        if let Some((file, text)) = host.settings(&agent.model.url, &agent.path("project")) {
            agent.write(file, &text);
        }
        // The hooks find beleg through this script, which keeps a copy of each event.
        let (events, beleg) = (agent.path("events.jsonl"), env!("CARGO_BIN_EXE_beleg"));
        agent.write_script(
            "bin/beleg",
            &format!("printf '%s\\n' \"$(cat)\" | tee -a {events:?} | {beleg:?} \"$@\""),
        );
        agent.succeeds(agent.command("git").args(["init", "-q"]));
        agent.succeeds(
            agent
                .command(beleg)
                .args(["guard", "install", host.name()])
                .args(is_recording().then_some("--shared")),
        );
        agent
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn write_script(&self, name: &str, line: &str) {
        self.write(name, &format!("#!/bin/sh\n{line}\n"));
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub(crate) fn has_made(&self, name: &str) -> bool {
        self.path("project").join(name).exists()
    }

    /// The person sends `prompt`, and the model takes `steps`. Returns the request before each step, and one more.
    pub(crate) fn prompt(&mut self, prompt: &str, steps: &[Step]) -> Vec<String> {
        self.model.play(
            steps
                .iter()
                .map(|step| self.host.translate(*step, &self.path("project"))),
        );
        let variables = self.host.variables(&self.model.url);
        let mut command = self.command("timeout");
        command
            .args(["300", &self.host.program()])
            .args(self.host.arguments(self.has_run).split_whitespace())
            .arg(prompt);
        self.succeeds(
            command.envs(
                variables
                    .split_whitespace()
                    .filter_map(|pair| pair.split_once('=')),
            ),
        );
        self.has_run = true;
        self.model.take_requests()
    }

    pub(crate) fn output_of(&self, program: &str, arguments: &[&str]) -> String {
        self.succeeds(self.command(program).args(arguments))
    }

    /// Saves the events for the default tests, if `RECORD` is set.
    pub(crate) fn record(&self) {
        if is_recording() {
            let events = fs::read_to_string(self.path("events.jsonl")).unwrap();
            let scratch = self.scratch.path().file_name().unwrap().to_str().unwrap();
            let events = events
                .replace(self.scratch.path().to_str().unwrap(), "/scratch")
                .replace(&scratch[1..], "scratch");
            let file = format!(
                "{}/tests/cli/events/{:?}.jsonl",
                env!("CARGO_MANIFEST_DIR"),
                self.host
            );
            fs::write(file, events).unwrap();
        }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let path = format!(
            "{}:{}",
            self.path("bin").display(),
            env::var("HOSTS_PATH").unwrap()
        );
        command
            .env_clear()
            .current_dir(self.path("project"))
            .stdin(Stdio::null());
        command.envs([
            ("PATH", path.as_str()),
            ("SHELL", "/bin/bash"),
            ("NO_COLOR", "1"),
        ]);
        command.envs(
            [("HOME", "home"), ("TMPDIR", "tmp"), ("PWD", "project")]
                .map(|(name, folder)| (name, self.path(folder))),
        );
        command
    }

    fn succeeds(&self, command: &mut Command) -> String {
        let output = command.output().unwrap();
        let [stdout, stderr] = [&output.stdout, &output.stderr]
            .map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        assert!(output.status.success(), "{:?}: {stdout}{stderr}", self.host);
        stdout
    }
}

fn is_recording() -> bool {
    env::var_os("RECORD").is_some()
}
