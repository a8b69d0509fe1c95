//! One function a command: it calls a library and puts the result into words.

mod case;
mod compile;
mod doctor;
mod guard;
mod init;
mod inspect;
mod judge;
mod site;
mod wording;

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
};

use clap::CommandFactory;
use diagnostic::{Diagnostic, Result};

use crate::{
    Outcome,
    cli::{Cli, Command, WordingCommand},
    config::{self, Workspace},
    desk::Desk,
    mcp, pdf_worker,
    terminal::Terminal,
};

pub(crate) fn run(cli: Cli, terminal: &Terminal) -> Result<Outcome> {
    let workspace = || Workspace::open(cli.directory.as_deref());
    match &cli.command {
        Command::Init(args) => init::init(cli.directory.as_deref(), args, terminal),
        Command::Doctor => doctor::doctor(cli.directory.as_deref(), terminal),
        Command::Mcp => mcp::serve(cli.directory.as_deref()).map(|()| Outcome::Done),
        Command::Schema => {
            terminal.show_json(&config::schema());
            Ok(Outcome::Done)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "beleg", &mut script);
            let script = String::from_utf8_lossy(&script);
            terminal.show_file(&serde_json::json!({ "script": script }), &script);
            Ok(Outcome::Done)
        }
        Command::Compile(args) => compile::compile(&workspace()?, args, terminal),
        Command::Search(args) => inspect::search(&workspace()?, args, terminal),
        Command::Why(args) => inspect::why(&workspace()?, args, terminal),
        Command::Ask(args) => judge::ask(&workspace()?, args, terminal),
        Command::Verify(args) => judge::verify(&workspace()?, args, terminal),
        Command::Wording(WordingCommand::Next(extra)) => wording::next(&workspace()?, extra, terminal),
        Command::Wording(WordingCommand::Answer(extra)) => wording::answer(&workspace()?, extra, terminal),
        Command::Site(args) => site::site(&workspace()?, args, terminal),
        Command::Check(args) => inspect::check(&workspace()?, args, terminal),
        Command::Compare(args) => inspect::compare(&workspace()?, args, terminal),
        Command::Guard(command) => guard::run(command, cli.directory.as_deref(), terminal),
        Command::Investigate(args) => case::investigate(&Desk::open(cli.directory.as_deref())?, args, terminal),
        Command::Case(command) => case::run(&Desk::open(cli.directory.as_deref())?, command, terminal),
        #[cfg(unix)]
        Command::Supervise => {
            ::case::supervise();
            Ok(Outcome::Done)
        }
        Command::Allow { .. } => Err(Diagnostic::error("not-a-command", "`beleg allow` does nothing in a shell")
            .with_hint("send `beleg allow ID REASON` to your agent as your whole prompt, so that the guard knows it is you")),
        Command::ReadPdf => pdf_worker::run().map(|()| Outcome::Done),
    }
}

/// Writes a file whole or not at all, and never through a link.
fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let mut staged = tempfile::Builder::new()
        .make_in(path.with_file_name(""), |staged| File::create_new(staged))?;
    staged.write_all(text.as_bytes())?;
    staged.persist(path).map(drop).map_err(io::Error::from)
}
