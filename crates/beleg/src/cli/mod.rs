//! The command line, as users see it in `--help`.

mod case;
mod guard;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

pub(crate) use self::{
    case::{CaseCommand, InvestigateArgs, RunArgs, SandboxArgs},
    guard::{GuardCommand, InstallArgs, LogArgs, UninstallArgs},
};

/// Compiles documents into a cited wiki, enforces contracts on coding agents, and investigates bugs on a budget.
#[derive(Parser)]
#[command(
    name = "beleg",
    version,
    after_help = "Examples:\n  beleg init                set up this repository\n  beleg search QUERY        look something up in its wiki\n  beleg investigate bug.md  find the likeliest files for a bug\n\nExit codes: 0 done, 1 findings, 2 the call or the configuration is wrong."
)]
pub(crate) struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub(crate) directory: Option<PathBuf>,

    /// Print one JSON document on stdout
    #[arg(long, global = true)]
    pub(crate) json: bool,

    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Set beleg up in this repository: configuration, wiki, hooks and the MCP server
    #[command(
        after_help = "Examples:\n  beleg init                 for the agents that you use\n  beleg init codex --shared  for one agent, in files that a team commits"
    )]
    Init(InitArgs),
    /// Try each part, and find what keeps it from working
    #[command(after_help = "Example:\n  beleg doctor --json")]
    Doctor,
    /// Compile documents into the wiki
    #[command(
        after_help = "Examples:\n  beleg compile docs     start a wiki from docs/\n  beleg compile          bring it up to date\n  beleg compile --check  fail in CI if it is not"
    )]
    Compile(CompileArgs),
    /// Find the pages about some words
    #[command(after_help = "Example:\n  beleg search retry policy -n 5")]
    Search(SearchArgs),
    /// Show each claim of a page beside its source passage
    #[command(after_help = "Example:\n  beleg why wiki/tides.md:14")]
    Why(WhyArgs),
    /// Answer a question from the sources, with checked quotes
    #[command(after_help = "Example:\n  beleg ask why was Postgres chosen --model openai/NAME")]
    Ask(AskArgs),
    /// Be the model yourself: print the next request, or answer it
    #[command(
        subcommand,
        after_help = "Examples:\n  beleg wording next\n  beleg wording answer < answer.json"
    )]
    Wording(WordingCommand),
    /// Record that a person or a second model has checked pages
    #[command(after_help = "Example:\n  beleg verify tides --by human:ada")]
    Verify(VerifyArgs),
    /// Write the wiki as a static site that opens from disk
    #[command(after_help = "Example:\n  beleg site public")]
    Site(SiteArgs),
    /// Validate a wiki or any other OKF bundle
    #[command(after_help = "Example:\n  beleg check ../other/wiki")]
    Check(CheckArgs),
    /// Tell whether two wikis hold the same knowledge
    #[command(after_help = "Example:\n  beleg compare wiki ../main/wiki")]
    Compare(CompareArgs),
    /// Enforce contracts on a coding agent's tool calls
    #[command(
        subcommand,
        after_help = "Examples:\n  beleg guard install\n  beleg guard explain 'git reset --hard'\n  beleg guard log --matched"
    )]
    Guard(GuardCommand),
    /// Open a case on a bug report: rank the suspects, and let a model find the cause
    #[command(
        after_help = "Examples:\n  beleg investigate bug.md                      rank the suspect files, with no model\n  beleg investigate bug.md --model openai/NAME --repro 'pytest tests/test_cart.py' --max-steps 30"
    )]
    Investigate(InvestigateArgs),
    /// Look at a case, go on with it, or take it elsewhere
    #[command(
        subcommand,
        after_help = "Examples:\n  beleg case show last --patch | git apply\n  beleg case answer last < answer.json\n  beleg case file last && beleg compile"
    )]
    Case(CaseCommand),
    /// Serve the wiki and investigations to an agent, over MCP on stdio
    #[command(after_help = "Example:\n  claude mcp add beleg -- beleg mcp")]
    Mcp,
    /// Print the JSON Schema of beleg.yaml
    #[command(after_help = "Example:\n  beleg schema > .beleg/schema.json")]
    Schema,
    /// Print a shell's completions
    #[command(
        after_help = "Example:\n  beleg completions bash > ~/.local/share/bash-completion/completions/beleg"
    )]
    Completions { shell: clap_complete::Shell },
    /// Internal: the child process that confines a --repro command
    #[cfg(unix)]
    #[command(name = crate::desk::SUPERVISOR, hide = true)]
    Supervise,
    /// Not a command: type it to your agent, as your whole prompt
    #[command(hide = true)]
    Allow {
        #[arg(allow_hyphen_values = true)]
        words: Vec<String>,
    },
    /// Internal: the child process that reads one PDF
    #[command(name = crate::pdf_worker::COMMAND, hide = true)]
    ReadPdf,
}

#[derive(Args)]
pub(crate) struct InitArgs {
    /// [default: those with settings here or in your home folder, or on the PATH]
    #[arg(value_name = "HOST", value_parser = guard::host())]
    pub(crate) hosts: Vec<::guard::Host>,

    /// In files that a team commits; everyone needs beleg on their PATH
    #[arg(long)]
    pub(crate) shared: bool,

    /// Do not make the wiki yet
    #[arg(long)]
    pub(crate) no_compile: bool,
}

#[derive(Args)]
pub(crate) struct CompileArgs {
    /// Folders or files to add to those that the wiki remembers [default: raw]
    #[arg(value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,

    /// Show what would change, and write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,

    /// Like --dry-run, but exit 1 if the wiki is out of date
    #[arg(long)]
    pub(crate) check: bool,

    /// Stop compiling a remembered path; its pages become deprecated
    #[arg(long, value_name = "PATH")]
    pub(crate) forget: Vec<PathBuf>,

    /// Settle a held page's conflicts in favour of the person's edits
    #[arg(long, value_name = "PAGE")]
    pub(crate) keep_edits: Vec<String>,

    /// Settle a held page's conflicts in favour of the sources
    #[arg(long, value_name = "PAGE")]
    pub(crate) drop_edits: Vec<String>,

    /// Have the model write a page's claims and overview anew
    #[arg(long, value_name = "PAGE")]
    pub(crate) reword: Vec<String>,

    #[command(flatten)]
    pub(crate) extra: ExtraRequests,

    #[command(flatten)]
    pub(crate) model: ModelArgs,
}

#[derive(Args)]
pub(crate) struct ExtraRequests {
    /// Also ask the model for terms and aliases, and append them to terms.yaml
    #[arg(long)]
    pub(crate) discover: bool,

    /// Ask again for the wording that was refused
    #[arg(long)]
    pub(crate) retry: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Model")]
pub(crate) struct ModelArgs {
    /// PROVIDER/NAME (openai, anthropic, gemini, ollama), agent or none
    #[arg(
        long,
        value_name = "MODEL",
        env = "BELEG_MODEL",
        default_value = "none"
    )]
    pub(crate) model: String,

    /// The address of a server that speaks the provider's protocol
    #[arg(
        long,
        value_name = "URL",
        env = "BELEG_MODEL_URL",
        hide_env_values = true
    )]
    pub(crate) model_url: Option<String>,

    /// The longest wait for one answer
    #[arg(long, value_name = "SECONDS", default_value_t = 180, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub(crate) model_timeout: u64,

    /// How many requests to send at once
    #[arg(long, short = 'j', value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub(crate) jobs: u16,

    /// Stop before it could use more tokens, read and written
    #[arg(long, value_name = "N")]
    pub(crate) max_tokens: Option<u64>,

    /// Stop before it could cost more; needs a price
    #[arg(long, value_name = "AMOUNT")]
    pub(crate) max_cost: Option<f64>,

    /// What a million tokens cost, like 3,15
    #[arg(long, value_name = "INPUT,OUTPUT", value_parser = crate::models::parse_price)]
    pub(crate) price: Option<model::Price>,
}

#[derive(Subcommand)]
pub(crate) enum WordingCommand {
    /// Print the next request as JSON, or {"done": true}
    Next(ExtraRequests),
    /// Read the answer to that request on stdin, and update the wiki
    Answer(ExtraRequests),
}

#[derive(Args)]
pub(crate) struct AskArgs {
    #[arg(value_name = "QUESTION", required = true)]
    pub(crate) words: Vec<String>,

    /// Ask the model again, even if it has answered this before
    #[arg(long)]
    pub(crate) retry: bool,

    #[command(flatten)]
    pub(crate) model: ModelArgs,
}

#[derive(Args)]
pub(crate) struct VerifyArgs {
    #[arg(value_name = "PAGE", required = true)]
    pub(crate) pages: Vec<String>,

    /// The person who has checked them, like human:ada
    #[arg(long, value_name = "human:ID")]
    pub(crate) by: Option<String>,

    /// Ask the model again, even if it has answered this before
    #[arg(long)]
    pub(crate) retry: bool,

    #[command(flatten)]
    pub(crate) model: ModelArgs,
}

#[derive(Args)]
pub(crate) struct SearchArgs {
    #[arg(value_name = "QUERY", required = true)]
    pub(crate) words: Vec<String>,

    /// The most pages to show
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    pub(crate) limit: usize,
}

#[derive(Args)]
pub(crate) struct WhyArgs {
    /// A page's path or title, and optionally a line of it
    #[arg(value_name = "PAGE[:LINE]")]
    pub(crate) page: String,
}

#[derive(Args)]
pub(crate) struct SiteArgs {
    /// The folder to write to [default: .beleg/site]
    #[arg(value_name = "DIR")]
    pub(crate) folder: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// The bundle's folder [default: the project's wiki]
    pub(crate) wiki: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct CompareArgs {
    #[arg(value_name = "A")]
    pub(crate) first: PathBuf,

    #[arg(value_name = "B")]
    pub(crate) second: PathBuf,

    /// Excuse only time, not wording
    #[arg(long)]
    pub(crate) exact: bool,
}
