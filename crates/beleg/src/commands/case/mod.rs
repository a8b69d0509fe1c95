//! `beleg investigate` and `beleg case …`

mod drive;
mod keep;
mod page;
mod show;

use diagnostic::Result;

pub(super) use self::drive::investigate;
use crate::{Outcome, cli::CaseCommand, desk::Desk, terminal::Terminal};

pub(super) fn run(desk: &Desk, command: &CaseCommand, terminal: &Terminal) -> Result<Outcome> {
    let find = |name: &str| desk.cases.find(name);
    match command {
        CaseCommand::List => show::list(desk, terminal),
        CaseCommand::Show {
            case,
            evidence: Some(id),
            ..
        } => show::evidence(&find(&case.id)?, id, terminal),
        CaseCommand::Show {
            case, html: true, ..
        } => show::html(&find(&case.id)?, terminal),
        CaseCommand::Show {
            case, patch: true, ..
        } => show::patch(&find(&case.id)?, terminal),
        CaseCommand::Show { case, .. } => {
            show::case(&find(&case.id)?, terminal).map(|_| Outcome::Done)
        }
        CaseCommand::Replay { case } => show::replay(desk, case, terminal),
        CaseCommand::Next { case, sandbox } => {
            drive::next(desk, find(&case.id)?, sandbox, terminal)
        }
        CaseCommand::Answer { case, sandbox } => {
            drive::answer(desk, find(&case.id)?, sandbox, terminal)
        }
        CaseCommand::Resume { case, run } => drive::resume(desk, find(&case.id)?, run, terminal),
        CaseCommand::Release(case) => drive::release(desk, find(&case.id)?, terminal),
        CaseCommand::Export { case, file } => keep::export(desk, &find(&case.id)?, file, terminal),
        CaseCommand::Import { file } => keep::import(desk, file, terminal),
        CaseCommand::File { case, force } => keep::file(desk, &find(&case.id)?, *force, terminal),
    }
}
