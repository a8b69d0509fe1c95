//! Holding a page's claims against its sources as they are today. `check` and `why` share this.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::Result;
use evidence::{Digest, Place, Quote};
use serde::{Deserialize, Serialize};

use crate::{
    Project,
    bundle::{
        Folder,
        lock::{Record, Rendered},
        merge::{Origin, origins},
        page::{Block, CUT_MARK, Citation, Page},
    },
    paths,
};
use sources::document::Document;

/// A source's passages by place, each with its digest and text.
pub struct Passages {
    all: Vec<(Place, Digest, String)>,
    pub facts: Digest,
    /// The source's name, date and status.
    context: String,
}

impl Passages {
    /// Reads the source at `path`, which starts at the bundle's folder.
    pub fn read(project: &Project, folder: &Folder, path: &str) -> Result<Self> {
        let name = folder.name_of(path);
        let (document, _) = sources::file::read_document(
            &project.root.join(&name),
            &name,
            &project.pdf,
            Some(&project.cache(false)),
        )?;
        Ok(Self::of(&name, &document))
    }

    pub fn of(name: &str, document: &Document) -> Self {
        let mut passages: Vec<_> = document
            .passages()
            .map(|(_, passage)| (passage.place, passage.digest, passage.plain()))
            .collect();
        passages.sort_by_key(|(place, ..)| *place);
        Self {
            all: passages,
            facts: document.facts_digest(),
            context: format!("{name}; {}", document.facts_line()),
        }
    }

    fn at(&self, place: Place) -> &[(Place, Digest, String)] {
        let rest = &self.all[self.all.partition_point(|(other, ..)| *other < place)..];
        &rest[..rest.partition_point(|(other, ..)| *other == place)]
    }

    fn overlapping(&self, place: Place) -> Option<String> {
        let overlaps = |other: &Place| {
            other.unit == place.unit && other.first <= place.last && place.first <= other.last
        };
        let texts: Vec<_> = self
            .all
            .iter()
            .filter(|(other, ..)| overlaps(other))
            .map(|(.., text)| text.as_str())
            .collect();
        let is_inside = self
            .all
            .last()
            .is_some_and(|(last, ..)| place.last <= last.last)
            && place.first <= place.last;
        (is_inside && !texts.is_empty()).then(|| texts.join("\n"))
    }
}

/// The sources that were read, by their path from the bundle's folder.
pub type Sources = BTreeMap<String, Result<Passages>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    /// The claim is a quotation.
    Source,
    Model,
    Person,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The cited passage is there, and holds what is quoted from it.
    Sound,
    /// The source has changed since the page was compiled.
    Stale,
    /// The citation leads nowhere, or not to what the claim rests on.
    Broken,
    /// A person changed a quotation into words that the passage does not hold.
    Misquoted,
    /// An overview that draws on a claim which a person has since changed or deleted.
    Overtaken,
    /// A person's text with no citation.
    Uncited,
}

pub struct Claim<'a> {
    pub block: &'a Block,
    pub author: Author,
    pub standing: Standing,
    /// What is wrong, unless it is sound.
    pub fault: Option<String>,
    /// The text at the cited place. For an overview, the claims that it draws on.
    pub passage: Option<String>,
    /// The passage that the lock has for it.
    pub digest: Option<Digest>,
    /// Its heading, and its sources' names, dates and status.
    pub context: String,
}

/// The sources that one page cites.
pub fn read_sources(project: &Project, folder: &Folder, path: &str, page: &Page) -> Sources {
    let cited: BTreeSet<_> = page
        .body
        .iter()
        .filter_map(|block| Some(source_of(path, block.citation.as_ref()?)))
        .collect();
    cited
        .into_iter()
        .map(|source| (source.clone(), Passages::read(project, folder, &source)))
        .collect()
}

/// The path of a citation's source, from the bundle's folder.
pub fn source_of(page_path: &str, citation: &Citation) -> String {
    paths::join(paths::folder(page_path), &citation.resource())
}

/// Every cited block of a page, its overview, and every paragraph that a person added.
pub fn claims<'a>(
    path: &str,
    page: &'a Page,
    record: Option<&Record>,
    sources: &Sources,
) -> Vec<Claim<'a>> {
    let rendered: Vec<_> = record
        .into_iter()
        .flat_map(|record| record.rendering.blocks())
        .collect();
    let base = record
        .map(|record| record.rendering.body())
        .unwrap_or_default();
    let origins = record.map(|_| origins(&base, &page.body));
    let is_generated = page.is_generated();
    let by_footnote: BTreeMap<_, _> = page
        .body
        .iter()
        .filter_map(|block| block.citation.as_ref())
        .map(|citation| {
            (
                citation.id.as_str(),
                sources.get(&source_of(path, citation)),
            )
        })
        .collect();
    let unedited: BTreeSet<_> = origins
        .iter()
        .flatten()
        .filter(|origin| matches!(origin, Origin::Rendered(_)))
        .filter_map(|origin| base[origin.base()?].passage)
        .collect();
    let mut heading = "";
    let mut claims = Vec::new();
    for (index, block) in page.body.iter().enumerate() {
        let origin = origins.as_ref().map(|origins| origins[index]);
        let earlier = origin
            .and_then(Origin::base)
            .map(|at| (&base[at], rendered[at]));
        let author = match (origin, earlier) {
            (Some(Origin::Edited(_) | Origin::Written), _) => Author::Person,
            (None, _) if !is_generated => Author::Person,
            (_, Some((_, Rendered::Overview { .. } | Rendered::Claim { model: Some(_), .. }))) => {
                Author::Model
            }
            _ => Author::Source,
        };
        let digest = earlier.and_then(|(_, rendered)| rendered.passage());
        let found = match (&block.citation, earlier) {
            (
                cited,
                Some((
                    Block {
                        citation: Some(citation),
                        ..
                    },
                    _,
                )),
            ) if cited.as_ref() != Some(citation) => Err((
                Standing::Broken,
                format!("the citation was changed or removed; it was {citation}"),
            )),
            (Some(citation), _) => locate(
                citation,
                sources.get(&source_of(path, citation)),
                digest,
                block,
                author,
            )
            .map(Some),
            (None, Some((_, Rendered::Overview { draws_on, .. })))
                if author == Author::Model
                    && draws_on.iter().any(|passage| !unedited.contains(passage)) =>
            {
                Err((
                    Standing::Overtaken,
                    "this overview draws on a claim that a person has changed".to_owned(),
                ))
            }
            (None, Some((_, Rendered::Overview { draws_on, .. }))) => {
                let drawn_on = rendered.iter().zip(&base).filter(|(rendered, _)| {
                    rendered
                        .passage()
                        .is_some_and(|passage| draws_on.contains(&passage))
                });
                Ok(Some(
                    drawn_on
                        .map(|(_, claim)| claim.plain())
                        .collect::<Vec<_>>()
                        .join("\n"),
                ))
            }
            _ if block.is_heading() => {
                heading = &block.text;
                continue;
            }
            _ if author == Author::Person && block.defined_footnote().is_none() => Ok(None),
            _ => continue,
        };
        let (standing, fault, passage) = match found {
            Err((standing, fault)) => (standing, Some(fault), None),
            Ok(None) => (Standing::Uncited, None, None),
            Ok(Some(passage)) if is_held_by(block, &passage) => {
                (Standing::Sound, None, Some(passage))
            }
            Ok(passage) => {
                let standing = if author == Author::Person {
                    Standing::Misquoted
                } else {
                    Standing::Broken
                };
                (
                    standing,
                    Some("the cited passage does not hold this quotation".to_owned()),
                    passage,
                )
            }
        };
        let cited = block
            .footnotes()
            .into_iter()
            .filter_map(|id| by_footnote.get(id).copied()??.as_ref().ok());
        let context: BTreeSet<_> = cited
            .map(|source| source.context.as_str())
            .chain([heading])
            .collect();
        claims.push(Claim {
            block,
            author,
            standing,
            fault,
            passage,
            digest,
            context: Vec::from_iter(context).join("\n"),
        });
    }
    claims
}

/// The text that a citation leads to.
fn locate(
    citation: &Citation,
    source: Option<&Result<Passages>>,
    digest: Option<Digest>,
    block: &Block,
    author: Author,
) -> Result<String, (Standing, String)> {
    let broken = |fault: String| (Standing::Broken, fault);
    let place = citation
        .place()
        .ok_or_else(|| broken("the citation names no lines, page or paragraphs".to_owned()))?;
    let passages = match source {
        Some(Ok(passages)) => passages,
        Some(Err(cause)) => {
            return Err(broken(format!(
                "{}: {}",
                cause.file.as_deref().unwrap_or_default(),
                cause.message
            )));
        }
        None => return Err(broken("the source was not read".to_owned())),
    };
    let here = passages.at(place);
    let found = match digest {
        Some(digest) => here.iter().find(|(_, other, _)| *other == digest),
        None if author == Author::Person => {
            return passages
                .overlapping(place)
                .ok_or_else(|| broken(format!("the source has no text at {place}")));
        }
        // Several passages can share a line or a page.
        None => here
            .iter()
            .find(|(.., text)| is_held_by(block, text))
            .or(here.first()),
    };
    found.map(|(.., text)| text.clone()).ok_or_else(|| {
        match passages
            .all
            .iter()
            .find(|(_, other, _)| Some(*other) == digest)
        {
            Some((moved, ..)) => (
                Standing::Stale,
                format!("the passage has moved from {place} to {moved}"),
            ),
            None if digest.is_some() => (
                Standing::Stale,
                format!("the passage at {place} has changed"),
            ),
            None => broken(format!("the source has no passage at {place}")),
        }
    })
}

/// Whether all that a block marks as quoted is in the passage.
fn is_held_by(block: &Block, passage: &str) -> bool {
    !block.is_quotation()
        || block
            .plain_before_citation()
            .lines()
            .all(|line| Quote::find(line.trim_end_matches(CUT_MARK), passage).is_some())
}
