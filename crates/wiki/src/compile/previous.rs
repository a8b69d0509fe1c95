//! Reads the wiki as earlier runs and people left it.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::Result;
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;
use sources::document::Document;

use super::{Request, first_layout};
use crate::{
    bundle::{
        Folder, Snapshot,
        lock::{self, Record},
        merge::OnConflict,
        page::{self, Page},
    },
    corpus::{Corpus, Source},
    plan::concepts::PersonsPage,
    wording::StoredWording,
};

/// What a run needs to know of the wiki before it plans.
#[derive(Default)]
pub(super) struct PreviousWiki {
    /// Every page that has a file or a record.
    pub(super) pages: BTreeSet<RelPathBuf>,
    /// The pages that people wrote, sorted by path.
    pub(super) written: Vec<PersonsPage>,
    /// The lock's records, by page.
    pub(super) records: BTreeMap<RelPathBuf, Record>,
    /// Each source that a live page cites.
    sources: BTreeMap<RelPathBuf, CitedSource>,
}

#[derive(Default)]
struct CitedSource {
    /// The title that the source gave itself.
    title: Option<String>,
    pages: Vec<RelPathBuf>,
}

impl PreviousWiki {
    pub(super) fn read(folder: &Folder, snapshot: &Snapshot) -> Result<Self> {
        let mut pages = BTreeSet::new();
        for file in snapshot.files() {
            if page::is_page(file) {
                pages.insert(file.to_owned());
            } else if let Some(page) = lock::page_of(file) {
                pages.insert(page);
            }
        }
        let read: Vec<_> = pages
            .par_iter()
            .map(|path| {
                let mut record = folder.read_record(path)?;
                if let Some(record) = &mut record
                    && record.is_stored_in_first_format
                    && !record.held
                    && let Ok(Some(text)) = folder.read_text(path)
                {
                    first_layout::forget_replaced_sentences(record, &Page::parse(&text));
                }
                let written = persons_page(folder, path, record.as_ref());
                Ok((path.clone(), record, written))
            })
            .collect::<Result<_>>()?;
        let mut previous = Self {
            pages,
            ..Self::default()
        };
        for (path, record, written) in read {
            if let Some(written) = written {
                previous.written.push(written);
            }
            if let Some(record) = record {
                previous.add_record(path, record);
            }
        }
        Ok(previous)
    }

    fn add_record(&mut self, page: RelPathBuf, record: Record) {
        if !record.rendering.orphan {
            for source in &record.rendering.sources {
                let cited = self.sources.entry(source.path.clone()).or_default();
                cited.title = source.titled.then(|| source.title.clone());
                cited.pages.push(page.clone());
            }
        }
        self.records.insert(page, record);
    }

    /// All wording in the lock. That of a live page goes before that of a deprecated one.
    pub(super) fn wording(&self) -> StoredWording {
        let mut records: Vec<_> = self.records.iter().collect();
        records.sort_by_key(|(_, record)| record.rendering.orphan);
        let mut stored = StoredWording::default();
        for (page, record) in records {
            stored.add_claims(record.wording.clone());
            if let Some(article) = &record.article {
                stored.add_article(page.clone(), article.clone());
            }
        }
        stored
    }

    /// Whether the first release wrote any of the records.
    pub(super) fn needs_migration(&self) -> bool {
        let mut records = self.records.values();
        records.any(|record| record.is_stored_in_first_format)
    }

    /// Whether any of `sources` is new to the wiki.
    pub(super) fn lacks_any_of(&self, sources: &[Source]) -> bool {
        sources
            .iter()
            .any(|source| !self.sources.contains_key(&source.path))
    }

    /// The pages that a user means by `names`.
    pub(super) fn find_all(&self, names: &[String], wiki: &RelPath) -> Result<BTreeSet<&RelPath>> {
        let pages: Vec<_> = self.pages.iter().map(|page| &**page).collect();
        names
            .iter()
            .map(|name| page::find(name, wiki, &pages))
            .collect()
    }

    /// How the user wants the conflicts of each named page settled.
    pub(super) fn resolutions(
        &self,
        request: &Request<'_>,
        wiki: &RelPath,
    ) -> Result<BTreeMap<&RelPath, OnConflict>> {
        let mut resolutions = BTreeMap::new();
        for page in self.find_all(&request.keep_edits, wiki)? {
            resolutions.insert(page, OnConflict::KeepEdit);
        }
        for page in self.find_all(&request.drop_edits, wiki)? {
            resolutions.insert(page, OnConflict::DropEdit);
        }
        Ok(resolutions)
    }

    /// Adds a document with a title and no text for each source that cannot be read now, so that it
    /// keeps its place in the plan.
    pub(super) fn add_placeholders(&self, corpus: &mut Corpus) {
        for (path, cited) in &self.sources {
            if corpus.is_unreadable(path) && code::Language::of(path).is_none() {
                let document = Document {
                    title: cited.title.clone(),
                    ..Document::default()
                };
                corpus
                    .sources
                    .push(Source::of_document(path.clone(), document));
            }
        }
        corpus.sources.sort_by(|a, b| a.path.cmp(&b.path));
    }

    pub(super) fn pages_citing_unreadable(&self, corpus: &Corpus) -> BTreeSet<&RelPath> {
        self.sources
            .iter()
            .filter(|(path, _)| corpus.is_unreadable(path))
            .flat_map(|(_, cited)| &cited.pages)
            .map(|page| &**page)
            .collect()
    }
}

/// The page at `path`, if a person wrote it.
fn persons_page(folder: &Folder, path: &RelPath, record: Option<&Record>) -> Option<PersonsPage> {
    if record.is_some_and(|record| !record.adopted) {
        return None;
    }
    // A page that cannot be read still takes its name. Its own update reports what is wrong.
    let page = match folder.read_text(path) {
        Ok(Some(text)) => Page::parse(&text),
        _ => Page::default(),
    };
    if record.is_none() && page.is_generated() {
        return None;
    }
    Some(PersonsPage {
        path: path.to_owned(),
        title: page.title(path),
    })
}
