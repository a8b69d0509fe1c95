//! Holds a source's passages as they are today, and finds the text that a citation means.

use std::collections::BTreeMap;

use diagnostic::Result;
use evidence::{Digest, Place};
use project::{RelPath, RelPathBuf};
use sources::{document::Document, symbols};

use super::{Problem, Standing};
use crate::{
    bundle::{
        Folder,
        page::{Anchor, Page},
    },
    corpus::SourceReader,
    settings::Project,
};

/// What is needed of a source to check claims against it.
pub(crate) struct Passages {
    /// Sorted by place.
    all: Vec<PassageText>,
    /// The index of the first passage with each digest.
    by_digest: BTreeMap<Digest, usize>,
    /// The digest of the source's date, status and like facts.
    pub(crate) facts: Digest,
    /// The source's name, date and status, for a model that verifies.
    pub(super) context: String,
}

pub(super) struct PassageText {
    pub(super) place: Place,
    /// What a citation of it names.
    pub(super) anchor: Anchor,
    pub(super) digest: Digest,
    pub(super) text: String,
    /// Whether a later passage of the source has the same digest.
    pub(super) is_repeated: bool,
}

impl Passages {
    /// Reads the source at `path`, which starts at the bundle's folder.
    pub(crate) fn read(reader: &SourceReader<'_>, folder: &Folder, path: &RelPath) -> Result<Self> {
        let name = folder.name_of(path);
        Ok(Self::of(&name, &reader.read(&name)?))
    }

    pub(crate) fn of(name: &RelPath, document: &Document) -> Self {
        let is_code = code::Language::of(name).is_some();
        let mut all: Vec<_> = document
            .passages()
            .map(|(section, passage)| PassageText {
                place: passage.place,
                anchor: if is_code {
                    Anchor::Symbol(symbols::name_of(section).to_owned())
                } else {
                    Anchor::Place(passage.place)
                },
                digest: passage.digest,
                text: passage.with_strikes(),
                is_repeated: false,
            })
            .collect();
        all.sort_by_key(|passage| passage.place);
        let mut by_digest = BTreeMap::new();
        for index in 0..all.len() {
            let first = *by_digest.entry(all[index].digest).or_insert(index);
            all[first].is_repeated = first != index;
        }
        Self {
            all,
            by_digest,
            facts: document.facts_digest(),
            context: format!("{name}; {}", document.facts_line()),
        }
    }

    /// The first passage with this `digest`.
    pub(super) fn with_digest(&self, digest: Digest) -> Option<&PassageText> {
        Some(&self.all[*self.by_digest.get(&digest)?])
    }

    /// The passages at exactly this place. Several can share a line or a page.
    pub(super) fn at(&self, place: Place) -> &[PassageText] {
        let start = self.all.partition_point(|passage| passage.place < place);
        let end = self.all.partition_point(|passage| passage.place <= place);
        &self.all[start..end]
    }

    /// The text of all passages that `place` touches, if it lies within the source.
    pub(super) fn overlapping(&self, place: Place) -> Option<String> {
        let places = self.all.iter().map(|passage| passage.place);
        let last = places
            .filter(|it| it.unit == place.unit)
            .map(|it| it.last)
            .max()?;
        if place.first > place.last || place.last > last {
            return None;
        }
        let texts: Vec<_> = self
            .all
            .iter()
            .filter(|passage| passage.place.overlaps(place))
            .map(|passage| passage.text.as_str())
            .collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    }

    /// Today's lines and text of a symbol. With a `digest`, that part of it must be unchanged.
    pub(super) fn find_symbol(
        &self,
        anchor: &Anchor,
        digest: Option<Digest>,
    ) -> Result<(Place, String), Problem> {
        let mut parts = Vec::from_iter(self.all.iter().filter(|it| it.anchor == *anchor));
        let change = if parts.is_empty() {
            "is gone"
        } else {
            "has changed"
        };
        parts.retain(|part| digest.is_none_or(|digest| part.digest == digest));
        let Some(first) = parts.first() else {
            return Err(Problem {
                standing: if digest.is_some() {
                    Standing::Stale
                } else {
                    Standing::Broken
                },
                message: format!("the code of {anchor} {change}"),
            });
        };
        let texts = Vec::from_iter(parts.iter().map(|part| part.text.as_str()));
        Ok((first.place, texts.join("\n")))
    }

    /// The text of the passage with `digest`, if it is still at `place`.
    pub(super) fn find_unchanged(&self, place: Place, digest: Digest) -> Result<String, Problem> {
        if let Some(passage) = self
            .at(place)
            .iter()
            .find(|passage| passage.digest == digest)
        {
            return Ok(passage.text.clone());
        }
        let message = match self.with_digest(digest) {
            Some(moved) => format!("the passage has moved from {place} to {}", moved.place),
            None => format!("the passage at {place} has changed"),
        };
        Err(Problem {
            standing: Standing::Stale,
            message,
        })
    }
}

/// The sources that were read, by their path from the bundle's folder.
pub(crate) type Sources = BTreeMap<RelPathBuf, Result<Passages>>;

/// Reads the sources that one page cites.
pub(crate) fn read_sources(
    project: &Project,
    folder: &Folder,
    path: &RelPath,
    page: &Page,
) -> Sources {
    let reader = SourceReader::new(project);
    page.cited_sources(path)
        .into_iter()
        .map(|source| (source.clone(), Passages::read(&reader, folder, &source)))
        .collect()
}
