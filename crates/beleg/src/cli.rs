//! The command line, as users see it in `--help`.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

/// Compiles documents into a cited, reproducible wiki.
#[derive(Parser)]
#[command(
    name = "beleg",
    version,
    after_help = "Exit codes: 0 done, 1 findings, 2 the call or the configuration is wrong."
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
    /// Compile documents into the wiki
    #[command(
        after_help = "Examples:\n  beleg compile docs     start a wiki from docs/\n  beleg compile          bring it up to date\n  beleg compile --check  fail in CI if it is not"
    )]
    Compile(CompileArgs),
    /// Find the pages about some words
    Search(SearchArgs),
    /// Show each claim of a page beside its source passage
    Why(WhyArgs),
    /// Validate a wiki or any other OKF bundle
    Check(CheckArgs),
    /// Tell whether two wikis hold the same knowledge
    Compare(CompareArgs),
    /// Internal: the child process that reads one PDF
    #[command(name = crate::pdf_worker::COMMAND, hide = true)]
    ReadPdf,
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
