//! Lists the disagreements between sources that articles have recorded.

use std::path::PathBuf;

use diagnostic::Result;
use project::RelPath;
use rayon::prelude::*;
use serde::Serialize;

use super::{
    audit,
    why::{ExplainedCitation, ExplainedClaim},
};
use crate::{
    bundle::{
        Folder,
        lock::PartKind,
        page::{self, Page},
    },
    settings::Project,
};

/// Two or more sources that say different things.
#[derive(Debug, Serialize)]
pub struct Conflict {
    /// The page whose article records it, from the project's root.
    pub page: String,
    /// The line of that page.
    pub line: u32,
    /// A model's sentence on how the sources differ.
    pub text: String,
    /// The sources, with the words that were found in each.
    pub citations: Vec<ExplainedCitation>,
}

/// The conflicts in the wiki at the absolute `path`, in the order of its pages.
pub fn conflicts(project: &Project, path: PathBuf) -> Result<Vec<Conflict>> {
    let folder = project.existing_bundle(path)?;
    let mut pages = folder.list()?;
    pages.retain(|file| page::is_page(file));
    // A page or a record that cannot be read is for `check` to report.
    let on_page = |page: &RelPath| on_page(project, &folder, page).unwrap_or_default();
    Ok(pages.par_iter().flat_map(|page| on_page(page)).collect())
}

fn on_page(project: &Project, folder: &Folder, path: &RelPath) -> Option<Vec<Conflict>> {
    let record = folder.read_record(path).ok()??;
    let mut parts = record.article.as_ref()?.parts();
    if record.rendering.orphan || !parts.any(|part| part.kind == PartKind::Conflict) {
        return None;
    }
    let page = Page::parse(&folder.read_text(path).ok()??);
    let sources = audit::read_sources(project, folder, path, &page);
    let claims = audit::claims(folder.location(path), &page, Some(&record), &sources);
    let conflicts = claims.into_iter().filter(|it| it.is_conflict).map(|claim| {
        let explained = ExplainedClaim::new(claim, folder, path);
        Conflict {
            page: folder.name_of(path).into(),
            line: explained.line,
            text: explained.text,
            citations: explained.citations,
        }
    });
    Some(conflicts.collect())
}
