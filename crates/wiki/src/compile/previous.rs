//! Reads the wiki as earlier runs and people left it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use diagnostic::Result;
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;
use sources::document::Document;

use super::{
    first_layout,
    summaries::{RecordSummary, Summaries},
};
use crate::{
    bundle::{
        Folder, PageFiles, Snapshot,
        lock::{Article, Record},
        page::Page,
    },
    corpus::{Corpus, Source},
    plan::concepts::PersonsPage,
    wording::StoredWording,
};

/// What a run needs to know of the wiki before it plans.
pub(super) struct PreviousWiki<'a> {
    folder: &'a Folder,
    /// Every page that has a file or a record, sorted by path.
    pub(super) pages: Vec<PreviousPage>,
    /// The pages that people wrote, sorted by path.
    pub(super) written: Vec<PersonsPage>,
}

pub(super) struct PreviousPage {
    pub(super) path: RelPathBuf,
    pub(super) files: PageFiles,
    summary: Option<RecordSummary>,
    /// The whole record is read only for a page that may change. The box keeps the others small.
    record: OnceLock<Option<Box<Record>>>,
}

impl<'a> PreviousWiki<'a> {
    pub(super) fn read(
        folder: &'a Folder,
        snapshot: &Snapshot,
        summaries: &Summaries<'_>,
    ) -> Result<Self> {
        let read = |(path, files): (RelPathBuf, PageFiles)| {
            let mut page = PreviousPage {
                summary: files.record.and_then(|file| summaries.get(file)),
                record: OnceLock::new(),
                files,
                path,
            };
            if let (None, Some(file)) = (&page.summary, files.record)
                && let Some(record) = page.load(folder)?
            {
                summaries.remember(record, file);
                page.summary = Some(RecordSummary::of(record));
            }
            Ok(page)
        };
        let pages: Vec<_> = (snapshot.pages().into_par_iter())
            .map(read)
            .collect::<Result<_>>()?;
        let written = pages.par_iter().filter_map(|page| page.as_persons(folder));
        Ok(Self {
            folder,
            written: written.collect(),
            pages,
        })
    }

    pub(super) fn page(&self, path: &RelPath) -> Option<&PreviousPage> {
        let index = self.pages.binary_search_by_key(&path, |page| &*page.path);
        Some(&self.pages[index.ok()?])
    }

    /// The record of the page at `path`, if it has one.
    pub(super) fn record(&self, path: &RelPath) -> Result<Option<&Record>> {
        self.page(path).map_or(Ok(None), |it| it.load(self.folder))
    }

    /// Whether a person wrote the page at `path`.
    pub(super) fn is_written(&self, path: &RelPath) -> bool {
        let found = self.written.binary_search_by_key(&path, |it| &*it.path);
        found.is_ok()
    }

    fn summaries(&self) -> impl Iterator<Item = (&RelPath, &RecordSummary)> {
        let pages = self.pages.iter();
        pages.filter_map(|page| Some((&*page.path, page.summary.as_ref()?)))
    }

    /// Each source that a live page cites, with its own title and that page.
    pub(super) fn cited_sources(
        &self,
    ) -> impl Iterator<Item = (&RelPath, &Option<String>, &RelPath)> {
        let live = self.summaries().filter(|(_, summary)| !summary.is_orphan);
        live.flat_map(|(page, summary)| {
            let sources = summary.sources.iter();
            sources.map(move |(source, title)| (&**source, title, page))
        })
    }

    /// The pages that draw on a source within one of `paths`.
    pub(super) fn pages_with_source_in(&self, paths: &BTreeSet<RelPathBuf>) -> Vec<&RelPath> {
        let is_within = |source: &RelPath| paths.iter().any(|path| source.is_within(path));
        let mut pages = Vec::new();
        for (page, summary) in self.summaries() {
            if summary.sources.iter().any(|(source, _)| is_within(source)) {
                pages.push(page);
            }
        }
        pages
    }

    /// All wording in the lock. That of a live page goes before that of a deprecated one, and that
    /// of former passages comes last.
    pub(super) fn wording(&self) -> StoredWording {
        let mut summaries: Vec<_> = self.summaries().collect();
        summaries.sort_by_key(|(_, summary)| summary.is_orphan);
        let mut stored = StoredWording::default();
        for (page, summary) in &summaries {
            stored.add_claims(summary.wording.clone());
            let articles = summary.articles.iter();
            stored.add_versions(page, articles.filter_map(|it| Article::from_json(it)));
        }
        for (_, summary) in summaries {
            stored.add_claims(summary.former_wording.clone());
        }
        stored
    }

    /// Whether the first release wrote any of the records.
    pub(super) fn needs_migration(&self) -> bool {
        self.summaries().any(|(_, it)| it.is_in_first_format)
    }

    /// Whether any of `sources` is new to the wiki.
    pub(super) fn lacks_any_of(&self, sources: &[Source]) -> bool {
        let known: foldhash::HashSet<_> = self.cited_sources().map(|(path, ..)| path).collect();
        sources.iter().any(|source| !known.contains(&*source.path))
    }

    /// Adds a document with a title and no text for each source that cannot be read now, so that it
    /// keeps its place in the plan.
    pub(super) fn add_placeholders(&self, corpus: &mut Corpus) {
        let mut titles = BTreeMap::new();
        for (path, title, _) in self.cited_sources() {
            if corpus.is_unreadable(path) && code::Language::of(path).is_none() {
                titles.insert(path, title);
            }
        }
        for (path, title) in titles {
            let document = Document {
                title: title.clone(),
                ..Document::default()
            };
            let position = corpus.sources.partition_point(|it| *it.path < *path);
            let placeholder = Source::of_document(path.to_owned(), document);
            corpus.sources.insert(position, placeholder);
        }
    }

    pub(super) fn pages_citing_unreadable(&self, corpus: &Corpus) -> BTreeSet<&RelPath> {
        self.cited_sources()
            .filter(|(source, ..)| corpus.is_unreadable(source))
            .map(|(.., page)| page)
            .collect()
    }
}

impl PreviousPage {
    fn load(&self, folder: &Folder) -> Result<Option<&Record>> {
        if let Some(record) = self.record.get() {
            return Ok(record.as_deref());
        }
        let mut record = folder.read_record(&self.path)?;
        if let Some(record) = &mut record
            && (record.is_stored_in_first_format || !record.rivals.is_empty())
            && let Ok(Some(text)) = folder.read_text(&self.path)
        {
            let file = Page::parse(&text);
            record.choose_version_for(&file);
            if record.is_stored_in_first_format && !record.held {
                first_layout::forget_replaced_sentences(record, &file);
            }
        }
        Ok(self.record.get_or_init(|| record.map(Box::new)).as_deref())
    }

    /// The page, if a person wrote it.
    fn as_persons(&self, folder: &Folder) -> Option<PersonsPage> {
        if self.summary.as_ref().is_some_and(|it| !it.is_adopted) {
            return None;
        }
        // A page that cannot be read still takes its name. Its own update reports what is wrong.
        let page = match folder.read_text(&self.path) {
            Ok(Some(text)) => Page::parse(&text),
            _ => Page::default(),
        };
        if self.summary.is_none() && page.is_generated() {
            return None;
        }
        Some(PersonsPage {
            path: self.path.clone(),
            title: page.title(&self.path),
        })
    }
}
