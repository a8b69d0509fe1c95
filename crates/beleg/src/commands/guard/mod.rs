//! The subcommands of `beleg guard`. Each one asks the guard, and prints what it answers.

mod contracts;
mod hooks;
mod log;
mod propose;
mod snapshots;
mod status;

use std::path::Path;

use diagnostic::Result;
use guard::Guard;

use crate::{Outcome, cli::GuardCommand, config, hook, terminal::Terminal, workspace::Workspace};

pub(super) fn run(
    command: &GuardCommand,
    directory: Option<&Path>,
    terminal: &Terminal,
) -> Result<Outcome> {
    // The hook must answer even if there is no setup, so it makes its own.
    if let GuardCommand::Hook { host } = command {
        hook::run(*host, directory);
        return Ok(Outcome::Done);
    }
    let setup = config::guard_setup(directory)?;
    let guard = &Guard::new(&setup);
    match command {
        GuardCommand::Install(args) => hooks::install(guard, args, terminal),
        GuardCommand::Uninstall(args) => hooks::uninstall(guard, args, terminal),
        GuardCommand::Status => status::status(guard, terminal),
        GuardCommand::Test => contracts::test(guard, terminal),
        GuardCommand::Explain { line } => contracts::explain(guard, line, terminal),
        GuardCommand::Log(args) => log::log(guard, args, terminal),
        GuardCommand::Replay { session } => log::replay(guard, session.as_deref(), terminal),
        GuardCommand::Propose(args) => {
            propose::propose(guard, &Workspace::open(directory)?, args, terminal)
        }
        GuardCommand::Snapshots => snapshots::list(guard, terminal),
        GuardCommand::Undo { arguments } => snapshots::undo(guard, arguments, terminal),
        GuardCommand::Hook { .. } => unreachable!("the hook has returned above"),
    }
}
