//! Each claim of a page beside the passage that it rests on.

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

pub use crate::inspect::audit::{Author, Standing};
use crate::{
    Project,
    bundle::{
        Folder,
        lock::{self, Record},
        page::{self, Page},
    },
    inspect::audit,
};

#[derive(Debug, Serialize, Deserialize)]
pub struct Explanation {
    /// From the project's root.
    pub page: String,
    pub claims: Vec<Claim>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Claim {
    pub line: u32,
    pub text: String,
    pub by: Author,
    pub standing: Standing,
    pub problem: Option<String>,
    pub source: Option<String>,
    /// As a link's fragment: `L12-L18`, `page=3` or `paragraph=4-6`.
    pub place: Option<String>,
    /// For an overview, the claims that it draws on.
    pub passage: Option<String>,
    /// What a model quoted from the passage in support.
    pub quotes: Vec<String>,
}

/// Explains the page that `name` means: all of it, or the claim that `line` belongs to.
pub fn why(project: &Project, name: &str, line: Option<u32>) -> Result<Explanation> {
    let folder = Folder::existing(project, project.wiki_folder())?;
    let files = folder.list()?;
    let pages: Vec<_> = files
        .iter()
        .map(String::as_str)
        .filter(|file| page::is_page(file))
        .collect();
    let has_title = |path: &&str| {
        folder
            .read_text(path)
            .ok()
            .flatten()
            .is_some_and(|text| Page::parse(&text).title(path) == name)
    };
    let path = page::find(name, &project.settings.output, &pages)
        .or_else(|missing| pages.iter().copied().find(has_title).ok_or(missing))?;
    let text = folder.read_text(path)?.unwrap_or_default();
    let page = Page::parse(&text);
    let record: Option<Record> = folder.read_lock(&lock::record_file(path))?;

    let sources = audit::read_sources(project, &folder, path, &page);
    let mut claims = audit::claims(path, &page, record.as_ref(), &sources);
    if let Some(line) = line {
        // A passage's code follows its claim, up to the next heading.
        let heading = page
            .body
            .iter()
            .rfind(|block| block.is_heading() && block.line <= line)
            .map_or(0, |block| block.line);
        let at = claims
            .iter()
            .rposition(|claim| (heading..=line).contains(&claim.block.line))
            .filter(|_| line as usize <= text.lines().count());
        let missing = Diagnostic::error("no-claim", "there is no claim on this line")
            .with_hint("leave out the line to see all claims");
        claims =
            vec![claims.swap_remove(
                at.ok_or_else(|| missing.in_file(folder.name_of(path)).at_line(line))?,
            )];
    }
    let explain = |claim: audit::Claim<'_>| {
        let citation = claim.block.citation.as_ref();
        let worded = record
            .iter()
            .flat_map(|record| &record.wording)
            .find(|worded| claim.author == Author::Model && Some(worded.passage) == claim.digest);
        Claim {
            line: claim.block.line,
            text: claim.block.plain(),
            by: claim.author,
            standing: claim.standing,
            problem: claim.fault,
            source: citation.map(|citation| folder.name_of(&audit::source_of(path, citation))),
            place: citation
                .and_then(|citation| citation.place())
                .map(|place| place.fragment()),
            passage: claim.passage,
            quotes: worded
                .into_iter()
                .flat_map(|worded| &worded.claims)
                .flat_map(|claim| claim.quotes.clone())
                .collect(),
        }
    };
    Ok(Explanation {
        page: folder.name_of(path),
        claims: claims.into_iter().map(explain).collect(),
    })
}
