//! What planning needs to know of the wiki as earlier runs and people left it.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::Result;
use rayon::prelude::*;

use crate::{
    concepts::PersonsPage,
    corpus::{Corpus, Source},
    document::Document,
    lock::{self, Record, Skipped},
    page::{self, Page},
    store::{Folder, Snapshot},
};

pub(super) struct Earlier {
    /// Every page that has a file or a record.
    pub(super) pages: BTreeSet<String>,
    pub(super) written: Vec<PersonsPage>,
    /// Each source that a live page cites in full, with the title that it gave itself.
    sources: BTreeMap<String, Option<String>>,
}

impl Earlier {
    pub(super) fn read(folder: &Folder, snapshot: &Snapshot) -> Result<Self> {
        let files = snapshot.files().filter(|file| page::is_page(file)).map(str::to_owned);
        let pages: BTreeSet<_> = files.chain(snapshot.files().filter_map(lock::page_of)).collect();
        let surveyed: Vec<_> = pages.par_iter().map(|page| survey(folder, page)).collect::<Result<_>>()?;
        let (written, sources): (Vec<_>, Vec<_>) = surveyed.into_iter().unzip();
        Ok(Self {
            pages,
            written: written.into_iter().flatten().collect(),
            sources: sources.into_iter().flatten().collect(),
        })
    }

    pub(super) fn knows(&self, source: &Source) -> bool {
        self.sources.contains_key(&source.path)
    }

    /// Lets each unreadable source keep its place in the plan, as a document with a title and no text.
    pub(super) fn add_stand_ins(&self, corpus: &mut Corpus) {
        let unreadable = self.sources.iter().filter(|(path, _)| corpus.is_unreadable(path));
        let stand_in = |(path, title): (&String, &Option<String>)| Source {
            path: path.clone(),
            document: Document { title: title.clone(), ..Document::default() },
        };
        let stand_ins: Vec<_> = unreadable.map(stand_in).collect();
        corpus.sources.extend(stand_ins);
        corpus.sources.sort_by(|a, b| a.path.cmp(&b.path));
    }
}

type TitledSources = Vec<(String, Option<String>)>;

fn survey(folder: &Folder, path: &str) -> Result<(Option<PersonsPage>, TitledSources)> {
    let record: Option<Record<Skipped>> = folder.read_lock(&lock::record_file(path))?;
    let mut written = None;
    if record.as_ref().is_none_or(|record| record.adopted) {
        // A page that does not decode still takes its name; the page's own update says what is wrong.
        let page = folder.read_text(path).ok().flatten().map(|text| Page::parse(&text)).unwrap_or_default();
        written = (record.is_some() || !page.is_generated())
            .then(|| PersonsPage { path: path.to_owned(), title: page.title(path) });
    }
    let sections = record
        .map(|record| record.rendering)
        .filter(|rendering| !rendering.orphan)
        .into_iter()
        .flat_map(|rendering| rendering.sections);
    let own = sections
        .filter(|section| !section.gathered)
        .map(|section| (section.source, section.titled.then_some(section.title)));
    Ok((written, own.collect()))
}
