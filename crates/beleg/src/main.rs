//! The `beleg` program: arguments in, the library crates do the work, and results out.

mod case_context;
mod cli;
mod commands;
mod config;
mod desk;
mod hook;
mod mcp;
mod models;
mod pdf_worker;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::{cli::Cli, terminal::Terminal};

/// How a command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Done,
    Findings,
    /// It has shown what it got done, and why it could not go on.
    Failed,
}

impl Outcome {
    fn done_if(is_clean: bool) -> Self {
        if is_clean { Self::Done } else { Self::Findings }
    }
}

fn main() -> ExitCode {
    if let Some(host) = hook::plain_call() {
        hook::run(host, None);
        return ExitCode::SUCCESS;
    }
    let cli = Cli::parse();
    let terminal = Terminal::new(cli.json);
    match commands::run(cli, &terminal) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Ok(Outcome::Failed) => ExitCode::from(2),
        Err(error) => {
            terminal.fail(&error);
            ExitCode::from(2)
        }
    }
}
