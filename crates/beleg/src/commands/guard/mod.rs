//! `beleg guard …`

mod contracts;
mod hooks;
mod log;

use std::path::Path;

use diagnostic::Result;
use guard::Guard;

use crate::{Outcome, cli::GuardCommand, config, hook, terminal::Terminal};

pub(super) fn run(
    command: &GuardCommand,
    directory: Option<&Path>,
    terminal: &Terminal,
) -> Result<Outcome> {
    let with_guard = |run: &dyn Fn(&Guard<'_>) -> Result<Outcome>| {
        run(&Guard::new(&config::guard_setup(directory)?))
    };
    match command {
        GuardCommand::Install(args) => with_guard(&|guard| hooks::install(guard, args, terminal)),
        GuardCommand::Uninstall(args) => {
            with_guard(&|guard| hooks::uninstall(guard, args, terminal))
        }
        GuardCommand::Status => with_guard(&|guard| hooks::status(guard, terminal)),
        GuardCommand::Test => with_guard(&|guard| contracts::test(guard, terminal)),
        GuardCommand::Explain { line } => {
            with_guard(&|guard| contracts::explain(guard, line, terminal))
        }
        GuardCommand::Log(args) => with_guard(&|guard| log::log(guard, args, terminal)),
        GuardCommand::Replay { session } => {
            with_guard(&|guard| log::replay(guard, session.as_deref(), terminal))
        }
        GuardCommand::Hook { host } => {
            hook::run(*host, directory);
            Ok(Outcome::Done)
        }
    }
}
