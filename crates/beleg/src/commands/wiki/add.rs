//! `beleg add`.

use std::time::Duration;

use diagnostic::Result;
use wiki::add::{Added, Request};

use crate::{Outcome, cli::AddArgs, environment, terminal::Terminal, workspace::Workspace};

pub(crate) fn run(workspace: &Workspace, args: &AddArgs, terminal: &Terminal) -> Result<Outcome> {
    let project = &workspace.project;
    let request = Request {
        url: &args.url,
        file: args
            .output
            .as_ref()
            .map(|file| project.relative(&workspace.absolute(file))),
        overwrite: args.force,
        timeout: Duration::from_secs(args.timeout),
        now: environment::now()?,
    };
    let added = wiki::add::add(project, &request)?;
    terminal.show(&added, || describe(&added));
    Ok(Outcome::Done)
}

fn describe(added: &Added) -> Vec<String> {
    let Added { url, file, .. } = added;
    let next_step = if added.is_source {
        "Next: beleg compile".to_owned()
    } else {
        format!("Next: beleg compile {file}")
    };
    vec![format!("Saved {url} as {file}."), next_step]
}
