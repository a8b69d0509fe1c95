//! What planning needs to know of the wiki as earlier runs and people left it.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::Result;
use rayon::prelude::*;

use super::Request;
use crate::{
    bundle::{
        Folder, Snapshot,
        lock::{self, Record, Skipped},
        merge::OnConflict,
        page::{self, Page},
    },
    corpus::{Corpus, Source},
    plan::concepts::PersonsPage,
    wording::Known,
};
use sources::document::Document;

#[derive(Default)]
pub(super) struct Earlier {
    /// Every page that has a file or a record.
    pub(super) pages: BTreeSet<String>,
    pub(super) written: Vec<PersonsPage>,
    /// Each source that a live page cites.
    sources: BTreeMap<String, Cited>,
}

#[derive(Default)]
struct Cited {
    /// The title that the source gave itself.
    title: Option<String>,
    pages: Vec<String>,
}

impl Earlier {
    pub(super) fn read(folder: &Folder, snapshot: &Snapshot) -> Result<(Self, Known)> {
        let files = snapshot
            .files()
            .filter(|file| page::is_page(file))
            .map(str::to_owned);
        let pages: BTreeSet<_> = files
            .chain(snapshot.files().filter_map(lock::page_of))
            .collect();
        let mut surveyed: Vec<_> = pages
            .par_iter()
            .map(|page| survey(folder, page))
            .collect::<Result<_>>()?;
        let mut earlier = Self {
            written: surveyed
                .iter_mut()
                .filter_map(|(_, written, _)| written.take())
                .collect(),
            ..Self::default()
        };
        let mut known = Known::default();
        let mut records: Vec<_> = surveyed
            .into_iter()
            .filter_map(|(page, _, record)| Some((page, record?)))
            .collect();
        // A live page's wording goes before that of a deprecated one.
        records.sort_by_key(|(_, record)| record.rendering.orphan);
        for (
            page,
            Record {
                wording,
                overview,
                rendering,
                ..
            },
        ) in records
        {
            known.add(wording, overview);
            for section in rendering.sections.into_iter().filter(|_| !rendering.orphan) {
                let cited = earlier.sources.entry(section.source).or_default();
                cited.title = section.titled.then_some(section.title);
                cited.pages.push(page.to_owned());
            }
        }
        Ok((Self { pages, ..earlier }, known))
    }

    pub(super) fn lacks_any_of(&self, sources: &[Source]) -> bool {
        sources
            .iter()
            .any(|source| !self.sources.contains_key(&source.path))
    }

    /// The pages that a user means by `names`.
    pub(super) fn find_all(&self, names: &[String], wiki: &str) -> Result<BTreeSet<&str>> {
        let pages: Vec<_> = self.pages.iter().map(String::as_str).collect();
        names
            .iter()
            .map(|name| page::find(name, wiki, &pages))
            .collect()
    }

    /// How the user wants the conflicts of each named page settled.
    pub(super) fn resolutions(
        &self,
        request: &Request<'_>,
        wiki: &str,
    ) -> Result<BTreeMap<&str, OnConflict>> {
        let kept = self
            .find_all(&request.keep_edits, wiki)?
            .into_iter()
            .map(|page| (page, OnConflict::KeepEdit));
        Ok(kept
            .chain(
                self.find_all(&request.drop_edits, wiki)?
                    .into_iter()
                    .map(|page| (page, OnConflict::DropEdit)),
            )
            .collect())
    }

    /// Lets each unreadable source keep its place in the plan, as a document with a title and no text.
    pub(super) fn add_stand_ins(&self, corpus: &mut Corpus) {
        let unreadable = self
            .sources
            .iter()
            .filter(|(path, _)| corpus.is_unreadable(path));
        let stand_in = |(path, cited): (&String, &Cited)| Source {
            path: path.clone(),
            document: Document {
                title: cited.title.clone(),
                ..Document::default()
            },
        };
        let stand_ins: Vec<_> = unreadable.map(stand_in).collect();
        corpus.sources.extend(stand_ins);
        corpus.sources.sort_by(|a, b| a.path.cmp(&b.path));
    }

    pub(super) fn pages_citing_unreadable(&self, corpus: &Corpus) -> BTreeSet<&str> {
        let unreadable = self
            .sources
            .iter()
            .filter(|(path, _)| corpus.is_unreadable(path));
        unreadable
            .flat_map(|(_, cited)| &cited.pages)
            .map(String::as_str)
            .collect()
    }
}

type Surveyed<'a> = (&'a str, Option<PersonsPage>, Option<Record<Skipped>>);

fn survey<'a>(folder: &Folder, path: &'a str) -> Result<Surveyed<'a>> {
    let mut record: Option<Record<Skipped>> = folder.read_lock(&lock::record_file(path))?;
    // Planning needs neither, and all records are in memory at once.
    record
        .iter_mut()
        .for_each(|record| (record.history, record.frontmatter) = Default::default());
    let mut written = None;
    if record.as_ref().is_none_or(|record| record.adopted) {
        // A page that does not decode still takes its name; the page's own update says what is wrong.
        let page = folder
            .read_text(path)
            .ok()
            .flatten()
            .map(|text| Page::parse(&text))
            .unwrap_or_default();
        written = (record.is_some() || !page.is_generated()).then(|| PersonsPage {
            path: path.to_owned(),
            title: page.title(path),
        });
    }
    Ok((path, written, record))
}
