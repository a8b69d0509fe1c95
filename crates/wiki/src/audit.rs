//! Holding a page's claims against its sources as they are today. `check` and `why` share this.

use std::collections::BTreeMap;

use diagnostic::Result;
use evidence::{Digest, Place, Quote};
use serde::Serialize;

use crate::{
    Project, corpus,
    lock::Record,
    merge::{Origin, origins},
    page::{Block, Citation, Page},
    paths,
    render::CUT_MARK,
    store::Folder,
};

/// A source's passages by place, each with its digest and text.
pub(crate) struct Passages {
    all: Vec<(Place, Digest, String)>,
    pub(crate) facts: Digest,
}

impl Passages {
    /// Reads the source at `path`, which starts at the bundle's folder.
    pub(crate) fn read(project: &Project, folder: &Folder, path: &str) -> Result<Self> {
        let name = folder.name_of(path);
        let (document, _) = corpus::read_document(
            &project.root.join(&name),
            &name,
            &project.pdf,
            Some(&project.cache(false)),
        )?;
        let mut passages: Vec<_> = document
            .passages()
            .map(|(_, passage)| (passage.place, passage.digest, passage.plain()))
            .collect();
        passages.sort_by_key(|(place, ..)| *place);
        Ok(Self { all: passages, facts: document.facts_digest() })
    }

    fn at(&self, place: Place) -> &[(Place, Digest, String)] {
        let rest = &self.all[self.all.partition_point(|(other, ..)| *other < place)..];
        &rest[..rest.partition_point(|(other, ..)| *other == place)]
    }

    fn overlapping(&self, place: Place) -> Option<String> {
        let overlaps = |other: &Place| {
            other.unit == place.unit && other.first <= place.last && place.first <= other.last
        };
        let texts: Vec<_> =
            self.all.iter().filter(|(other, ..)| overlaps(other)).map(|(.., text)| text.as_str()).collect();
        let is_inside =
            self.all.last().is_some_and(|(last, ..)| place.last <= last.last) && place.first <= place.last;
        (is_inside && !texts.is_empty()).then(|| texts.join("\n"))
    }
}

/// The sources that were read, by their path from the bundle's folder.
pub(crate) type Sources = BTreeMap<String, Result<Passages>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    /// The claim is a quotation.
    Source,
    Person,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
    /// A person's text with no citation.
    Uncited,
}

pub(crate) struct Claim<'a> {
    pub(crate) block: &'a Block,
    pub(crate) author: Author,
    pub(crate) standing: Standing,
    /// What is wrong, unless it is sound.
    pub(crate) fault: Option<String>,
    /// The text at the cited place.
    pub(crate) passage: Option<String>,
}

/// The path of a citation's source, from the bundle's folder.
pub(crate) fn source_of(page_path: &str, citation: &Citation) -> String {
    paths::join(paths::folder(page_path), &citation.resource())
}

/// Every cited block of a page, and every paragraph that a person added.
pub(crate) fn claims<'a>(
    path: &str,
    page: &'a Page,
    record: Option<&Record>,
    sources: &Sources,
) -> Vec<Claim<'a>> {
    let base = record.map(|record| record.rendering.body());
    let digests: Vec<_> = record
        .into_iter()
        .flat_map(|record| record.rendering.blocks())
        .map(|block| block.passage())
        .collect();
    let origins = base.as_ref().map(|base| origins(base, &page.body));
    let is_generated = page.is_generated();
    let mut claims = Vec::new();
    for (index, block) in page.body.iter().enumerate() {
        let origin = origins.as_ref().map(|origins| origins[index]);
        let is_persons = origin.map_or(!is_generated, |origin| !matches!(origin, Origin::Rendered(_)));
        let author = if is_persons { Author::Person } else { Author::Source };
        let rendered = origin
            .and_then(Origin::base)
            .zip(base.as_ref())
            .and_then(|(at, base)| Some((base[at].citation.as_ref()?, digests[at]?)));
        let found = match (&block.citation, rendered) {
            (cited, Some((rendered, _))) if cited.as_ref() != Some(rendered) => {
                Err((Standing::Broken, format!("the citation was changed or removed; it was {rendered}")))
            }
            (Some(citation), _) => locate(
                citation,
                sources.get(&source_of(path, citation)),
                rendered.map(|(_, digest)| digest),
                block,
                author,
            ),
            (None, _) if is_persons && !block.is_heading() && block.defined_footnote().is_none() => {
                claims.push(Claim { block, author, standing: Standing::Uncited, fault: None, passage: None });
                continue;
            }
            (None, _) => continue,
        };
        claims.push(match found {
            Err((standing, fault)) => Claim { block, author, standing, fault: Some(fault), passage: None },
            Ok(passage) if is_held_by(block, &passage) => {
                Claim { block, author, standing: Standing::Sound, fault: None, passage: Some(passage) }
            }
            Ok(passage) => {
                let standing = if is_persons { Standing::Misquoted } else { Standing::Broken };
                Claim {
                    block,
                    author,
                    standing,
                    fault: Some("the cited passage does not hold this quotation".to_owned()),
                    passage: Some(passage),
                }
            }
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
            return Err(broken(format!("{}: {}", cause.file.as_deref().unwrap_or_default(), cause.message)));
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
        None => here.iter().find(|(.., text)| is_held_by(block, text)).or(here.first()),
    };
    found.map(|(.., text)| text.clone()).ok_or_else(|| {
        match passages.all.iter().find(|(_, other, _)| Some(*other) == digest) {
            Some((moved, ..)) => (Standing::Stale, format!("the passage has moved from {place} to {moved}")),
            None if digest.is_some() => (Standing::Stale, format!("the passage at {place} has changed")),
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
