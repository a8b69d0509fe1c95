//! What a host's folder must tell the rest of the guard.

use std::path::{Path, PathBuf};

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use crate::{
    event::Event,
    surroundings::{Machine, Surroundings},
    verdict::Verdict,
};

/// The name of beleg's own program, and of its entry among a host's MCP servers.
pub(crate) const PROGRAM: &str = "beleg";

/// Everything that the guard knows about one host.
pub(crate) struct HostSpec {
    /// Its name on the command line. Logs and settings files store it, so it never changes.
    pub(crate) name: &'static str,
    /// The command that starts the host. Finding it on the `PATH` shows that the host is in use.
    pub(crate) program: &'static str,
    /// The variable in which the host tells a hook the folder that it was started in.
    pub(crate) project_variable: Option<&'static str>,
    /// For a host that also runs Claude Code's hooks: whether an event is from this host.
    pub(crate) is_sender: Option<fn(&Envelope, &dyn Machine) -> bool>,
    /// What it can do with a verdict.
    pub(crate) abilities: Abilities,
    /// The names of its own tools. The keys of their arguments are listed in `shared::tools`.
    pub(crate) tools: ToolNames,
    /// The folder for its settings within a project.
    pub(crate) project_folder: &'static str,
    /// The folder for the user's own settings.
    pub(crate) user_folder: fn(&Surroundings<'_>) -> PathBuf,
    /// The file that registers the hook, relative to one of those two folders.
    pub(crate) hook_file: fn(Scope) -> &'static str,
    /// How it calls the guard, and how that is written into the hook's file.
    pub(crate) hook: &'static dyn Hook,
    /// How `beleg mcp` is written into its settings.
    pub(crate) server: &'static dyn ServerSettings,
    /// What the user must know or do after the hook has been installed.
    pub(crate) install_note: fn(Scope) -> Option<&'static str>,
    /// Finds the reasons why the host would skip a registered hook, as far as files and variables
    /// show them. An error means that the hook never runs, and a warning that it may not.
    pub(crate) find_gaps: fn(&HookPlace<'_>) -> Vec<Diagnostic>,
    /// Starts the host to ask whether it will run the hook, and returns what speaks against that.
    pub(crate) ask_about_hook: Option<fn(&Surroundings<'_>) -> Option<Diagnostic>>,
    /// Where the host's plugin for semantic anchors keeps its contracts, if it has such a plugin.
    pub(crate) anchors_folders: Option<AnchorsFolders>,
    /// The ways to turn its hook off, which an agent is kept from using.
    pub(crate) protection: Protection,
}

impl HostSpec {
    /// The absolute path of the file that registers the hook in `scope`.
    pub(crate) fn hook_path(&self, scope: Scope, around: &Surroundings<'_>) -> PathBuf {
        let folder = match scope {
            Scope::Project | Scope::Shared => around.root.join(self.project_folder),
            Scope::User => (self.user_folder)(around),
        };
        folder.join((self.hook_file)(scope))
    }
}

/// The fields of an event that show which host has sent it.
#[derive(Deserialize)]
pub(crate) struct Envelope {
    pub(crate) hook_event_name: Option<String>,
    pub(crate) timestamp: Option<IgnoredAny>,
    #[serde(rename = "toolName")]
    pub(crate) camel_case_tool_name: Option<IgnoredAny>,
}

/// Whose settings a hook is registered in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// This project, in the file that the host reads most reliably.
    Project,
    /// This project, in a file that a team commits.
    Shared,
    /// All projects of this user.
    User,
}

/// What a host can do, as far as verdicts depend on it.
#[derive(Clone, Copy)]
pub(crate) struct Abilities {
    /// It can ask the user to approve a call. Otherwise an `ASK` contract blocks.
    pub(crate) can_ask: bool,
    /// It can show the model a warning before the call. Otherwise the warning joins the result.
    pub(crate) warns_before_call: bool,
    /// It reports whether a shell line succeeded.
    pub(crate) tells_exit_status: bool,
    /// After the guard has refused an answer, the host puts that answer in front of the next one.
    pub(crate) repeats_refused_answer: bool,
}

impl Abilities {
    /// A host that can do all that the guard asks for.
    pub(crate) const ALL: Self = Self {
        can_ask: true,
        warns_before_call: true,
        tells_exit_status: true,
        repeats_refused_answer: false,
    };
}

/// The names of a host's own tools, by what they do.
pub(crate) struct ToolNames {
    /// These run a shell line and wait for its end.
    pub(crate) shell: &'static [&'static str],
    /// These run a shell line without waiting for its end.
    pub(crate) background_shell: &'static [&'static str],
    /// These show one file.
    pub(crate) read: &'static [&'static str],
    /// These replace a whole file.
    pub(crate) write: &'static [&'static str],
    /// These change parts of one file.
    pub(crate) edit: &'static [&'static str],
    /// These apply a patch, which can change several files.
    pub(crate) patch: &'static [&'static str],
    /// These take paths, but show only which files there are.
    pub(crate) listing: &'static [&'static str],
    /// These print the lines that match a pattern, in the files below a folder.
    pub(crate) search: &'static [&'static str],
    /// The rest, which are listed so that a contract can name them without a warning.
    pub(crate) other: &'static [&'static str],
}

impl ToolNames {
    pub(crate) const NONE: Self = Self {
        shell: &[],
        background_shell: &[],
        read: &[],
        write: &[],
        edit: &[],
        patch: &[],
        listing: &[],
        search: &[],
        other: &[],
    };
}

/// How a host calls the guard: the format of its events and replies, and its settings file.
pub(crate) trait Hook: Sync {
    /// Fills in `input` from the text on the hook's stdin. After an error, the fields that could
    /// be read are still set, so that the reply can have the right form.
    fn read_event(&self, text: &str, input: &mut HookInput) -> Result<(), String>;

    /// The text for the hook's stdout, which is empty if there is nothing to say.
    fn reply(&self, event_name: &str, verdict: &Verdict) -> String;

    /// The event that the host sends before it runs `line` in `folder`, on one line.
    fn sample_event(&self, line: &str, folder: &Path) -> String;

    /// The text of the hook's file after `program` has been registered there. An empty text
    /// stands for a missing file, here and in the next method.
    fn register(&self, file_text: &str, program: &str) -> Result<String>;

    /// The text of the hook's file without beleg's hook.
    fn unregister(&self, file_text: &str) -> Result<String>;

    /// Beleg's hook in the text of that file, if it is there.
    fn find(&self, file_text: &str) -> Option<FoundHook>;

    /// The setting in that file that turns all hooks off, if there is one.
    fn disabling_setting(&self, _file_text: &str) -> Option<&'static str> {
        None
    }

    /// What the event of this name is about, for hosts whose events carry a name.
    fn event_kind(&self, _name: &str) -> Option<EventKind> {
        None
    }
}

/// The moments at which a host runs a hook.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EventKind {
    /// A tool is about to run.
    Call,
    /// A tool has run.
    Result,
    /// The result of a call that is known to have failed.
    Failure,
    /// A prompt is about to reach the model.
    Prompt,
    /// The agent is about to end its turn.
    Stop,
}

/// What could be read from the hook's stdin.
pub(crate) struct HookInput {
    /// The id of the root session, which subagents share.
    pub(crate) session: String,
    /// The folder that the agent is working in.
    pub(crate) folder: PathBuf,
    /// The host's name for the event, which some replies must repeat.
    pub(crate) event_name: String,
    /// This is true until the event is known to be something other than a tool call.
    pub(crate) may_be_call: bool,
    /// This is `None` for an event that cannot be read, or that no contract is about.
    pub(crate) event: Option<Event>,
}

impl HookInput {
    /// An input of which nothing has been read. `folder` applies if the event names none.
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self {
            session: String::new(),
            folder,
            event_name: String::new(),
            may_be_call: true,
            event: None,
        }
    }
}

/// Beleg's hook as a settings file has it.
pub(crate) struct FoundHook {
    /// The program that it runs, or `None` if the file is too broken to tell.
    pub(crate) program: Option<String>,
    /// What is wrong with the entry.
    pub(crate) problems: Vec<String>,
}

/// Where a hook is registered, and on which machine.
pub(crate) struct HookPlace<'a> {
    pub(crate) around: Surroundings<'a>,
    pub(crate) scope: Scope,
    pub(crate) file: &'a Path,
}

/// How a host's settings for a project list MCP servers.
pub(crate) trait ServerSettings: Sync {
    /// The settings file of the project at `root`.
    fn file(&self, root: &Path) -> PathBuf;

    /// The text of that file with an entry that runs `program mcp`. The server needs the user's
    /// `variables`, which a host that strips its environment must be told.
    fn register(&self, file_text: &str, program: &str, variables: &[&str]) -> Result<String>;

    /// The program that beleg's entry runs, if there is such an entry.
    fn find_program(&self, file_text: &str) -> Option<String>;
}

/// The folders in which a plugin looks for its file of contracts, apart from the project's root.
pub(crate) struct AnchorsFolders {
    /// This is relative to the project's root, and is tried before the root.
    pub(crate) in_project: &'static str,
    /// This is relative to the home folder, and is tried last.
    pub(crate) in_home: &'static str,
}

/// A host's part of the contract `protect-guard`: the ways in which its hook can be turned off.
pub(crate) struct Protection {
    /// Globs for the files that an agent must not change.
    pub(crate) files: &'static [&'static str],
    /// Text that an agent must not put into files that it may otherwise change.
    pub(crate) texts: &'static [ForbiddenText],
    /// Command patterns that start the host without its hooks.
    pub(crate) commands: &'static [&'static str],
    /// Patterns for arguments that an agent must not start a host with.
    pub(crate) arguments: &'static [&'static str],
    /// Shell lines that the contract must stop. `beleg guard test` tries them.
    pub(crate) matching_examples: &'static [&'static str],
    /// Shell lines that the contract must let pass.
    pub(crate) passing_examples: &'static [&'static str],
}

impl Protection {
    pub(crate) const NONE: Self = Self {
        files: &[],
        texts: &[],
        commands: &[],
        arguments: &[],
        matching_examples: &[],
        passing_examples: &[],
    };
}

/// A regular expression that must not be written to the files that a glob matches.
pub(crate) struct ForbiddenText {
    pub(crate) files: &'static str,
    pub(crate) expression: &'static str,
}

/// The error for a reason why a host does not run a registered hook.
pub(crate) fn hook_skipped(reason: impl Into<String>) -> Diagnostic {
    Diagnostic::error("hook-skipped", reason)
}
