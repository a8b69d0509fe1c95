//! `beleg site`.

use diagnostic::Result;

use crate::{
    Outcome,
    cli::SiteArgs,
    config::Workspace,
    terminal::{Terminal, count},
};

pub(super) fn site(workspace: &Workspace, args: &SiteArgs, terminal: &Terminal) -> Result<Outcome> {
    let folder = args
        .folder
        .as_ref()
        .map(|folder| workspace.absolute(folder));
    let site = site::build(&workspace.project, folder.as_deref(), terminal)?;
    terminal.report(&site.diagnostics);
    terminal.show(&site, || {
        let (pages, written) = (count(site.pages, "page"), count(site.written, "file"));
        let mut lines = vec![format!(
            "The site has {pages}: {written} written, {} removed.",
            site.removed
        )];
        if site.stale > 0 {
            lines.push(format!(
                "Marked as stale, because sources have changed since the compile: {}.",
                count(site.stale, "page")
            ));
        }
        lines.push(format!(
            "Open {}",
            workspace.project.root().join(&site.index).display()
        ));
        lines
    });
    Ok(Outcome::Done)
}
