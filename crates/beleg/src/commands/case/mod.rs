//! `beleg investigate` and `beleg case`.

mod caller;
mod drive;
mod show;
mod transfer;

use diagnostic::Result;

pub(super) use self::drive::investigate;
use crate::{Outcome, cli::CaseCommand, desk::Desk, terminal::Terminal};

/// Runs one of the subcommands of `beleg case`.
pub(super) fn run(desk: &Desk, command: &CaseCommand, terminal: &Terminal) -> Result<Outcome> {
    let find = |name: &str| desk.cases.find(name);
    match command {
        CaseCommand::List => show::list(desk, terminal),
        CaseCommand::Show {
            case,
            evidence,
            patch,
            html,
        } => {
            let folder = find(&case.id)?;
            if let Some(id) = evidence {
                show::evidence(&folder, id, terminal)?;
            } else if *html {
                show::html(&folder, terminal)?;
            } else if *patch {
                show::patch(&folder, terminal)?;
            } else {
                show::case(&folder, terminal)?;
            }
            Ok(Outcome::Done)
        }
        CaseCommand::Replay { case } => show::replay(desk, case, terminal),
        CaseCommand::Next { case, sandbox } => {
            caller::next(desk, &find(&case.id)?, sandbox, terminal)
        }
        CaseCommand::Answer { case, sandbox } => {
            caller::answer(desk, &find(&case.id)?, sandbox, terminal)
        }
        CaseCommand::Resume { case, run } => drive::resume(desk, &find(&case.id)?, run, terminal),
        CaseCommand::Release(case) => drive::release(desk, &find(&case.id)?, terminal),
        CaseCommand::Export { case, file } => {
            transfer::export(desk, &find(&case.id)?, file, terminal)
        }
        CaseCommand::Import { file } => transfer::import(desk, file, terminal),
        CaseCommand::File { case, force } => {
            transfer::file(desk, &find(&case.id)?, *force, terminal)
        }
    }
}
