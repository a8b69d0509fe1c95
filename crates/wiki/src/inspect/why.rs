//! Shows each claim of a page beside the passage that it rests on.

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use serde::{Deserialize, Serialize};

use super::audit::AuditedClaim;
use crate::{
    bundle::{
        Folder,
        page::{self, Anchor, Page},
    },
    inspect::audit,
    settings::Project,
};

pub use crate::inspect::audit::{Author, Standing};

/// The claims of one page, each with what it rests on.
#[derive(Debug, Serialize, Deserialize)]
pub struct Explanation {
    /// The page's path from the project's root.
    pub page: String,
    /// The claims in the order of the page.
    pub claims: Vec<ExplainedClaim>,
}

/// One claim and its evidence.
#[derive(Debug, Serialize, Deserialize)]
pub struct ExplainedClaim {
    /// The line of the page on which the claim starts.
    pub line: u32,
    /// The claim without markup.
    pub text: String,
    /// Whose words it has.
    pub by: Author,
    /// Whether it still agrees with its source.
    pub standing: Standing,
    /// What is wrong with it, if anything is.
    pub problem: Option<String>,
    /// The first cited source's path from the project's root.
    pub source: Option<String>,
    /// The first cited place as a link's fragment: `L12-L18`, `page=3` or `paragraph=4-6`.
    pub place: Option<String>,
    /// The text at all cited places.
    pub passage: Option<String>,
    /// What a model quoted from there in support.
    pub quotes: Vec<String>,
    /// Each citation on its own. A sentence of an article can have several.
    pub citations: Vec<ExplainedCitation>,
}

/// A place that a claim cites.
#[derive(Debug, Serialize, Deserialize)]
pub struct ExplainedCitation {
    /// The source's path from the project's root.
    pub source: String,
    /// The place as a link's fragment. That of a symbol is where it stands today.
    pub place: Option<String>,
    /// The symbol, if the source is code.
    pub symbol: Option<String>,
    /// What a model quoted from there.
    pub quotes: Vec<String>,
    /// The text at that place. JSON has it once, as a part of the claim's `passage`.
    #[serde(skip)]
    pub passage: Option<String>,
}

impl ExplainedClaim {
    /// `path` is the page that has the claim.
    pub(super) fn new(claim: AuditedClaim<'_>, folder: &Folder, path: &RelPath) -> Self {
        let mut citations = Vec::new();
        for ground in claim.grounds {
            citations.push(ExplainedCitation {
                source: folder.name_of(&ground.citation.source(path)).into(),
                place: ground.place.map(|place| place.fragment()),
                symbol: match ground.citation.anchor() {
                    Some(Anchor::Symbol(name)) if !name.is_empty() => Some(name),
                    _ => None,
                },
                quotes: ground.quotes,
                passage: ground.text,
            });
        }
        Self {
            line: claim.block.line,
            text: claim.block.with_strikes(),
            by: claim.author,
            standing: claim.standing,
            problem: claim.fault,
            source: citations.first().map(|first| first.source.clone()),
            place: citations.first().and_then(|first| first.place.clone()),
            passage: claim.passage,
            quotes: citations.iter().flat_map(|it| it.quotes.clone()).collect(),
            citations,
        }
    }
}

/// Explains the page that `name` means: all of it, or the claim that `line` belongs to.
pub fn why(project: &Project, name: &str, line: Option<u32>) -> Result<Explanation> {
    let folder = project.existing_wiki()?;
    let path = find_page(&folder, name)?;
    let text = folder.read_text(&path)?.unwrap_or_default();
    let page = Page::parse(&text);
    let record = folder.read_record(&path)?;
    let sources = audit::read_sources(project, &folder, &path, &page);
    let mut claims = audit::claims(folder.location(&path), &page, record.as_ref(), &sources);
    if let Some(line) = line {
        match claim_at(line, &page, &claims) {
            Some(index) if line as usize <= text.lines().count() => {
                claims = vec![claims.swap_remove(index)]
            }
            _ => {
                return Err(
                    Diagnostic::error("no-claim", "there is no claim on this line")
                        .in_file(folder.name_of(&path))
                        .at_line(line)
                        .with_hint("leave out the line to see all claims"),
                );
            }
        }
    }
    let explain = |claim| ExplainedClaim::new(claim, &folder, &path);
    Ok(Explanation {
        page: folder.name_of(&path).into(),
        claims: claims.into_iter().map(explain).collect(),
    })
}

/// Finds a page by its file's name, or else by reading every page's title.
fn find_page(folder: &Folder, name: &str) -> Result<RelPathBuf> {
    let files = folder.list()?;
    let pages: Vec<_> = files
        .iter()
        .map(|file| &**file)
        .filter(|file| page::is_page(file))
        .collect();
    let missing = match page::find(name, &folder.name, &pages) {
        Ok(path) => return Ok(path.to_owned()),
        Err(missing) => missing,
    };
    for path in pages {
        if let Ok(Some(text)) = folder.read_text(path)
            && Page::parse(&text).title(path) == name
        {
            return Ok(path.to_owned());
        }
    }
    Err(missing)
}

/// The claim that a line belongs to. A passage's code follows its claim, up to the next heading.
fn claim_at(line: u32, page: &Page, claims: &[AuditedClaim<'_>]) -> Option<usize> {
    let heading = page
        .body
        .iter()
        .rfind(|block| block.is_heading() && block.line <= line);
    let lines = heading.map_or(0, |block| block.line)..=line;
    claims
        .iter()
        .rposition(|claim| lines.contains(&claim.block.line))
}
