//! Ranked full-text search over the sources and people's text, with pages as the results.

mod file;
mod index;
mod rank;
mod snippet;
mod terms;

use std::{
    fs::{self, File},
    io::{self, Cursor, Read, Seek},
};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use serde::{Deserialize, Serialize};

pub(crate) use self::index::{Entry, Index};
use self::{file::IndexFile, terms::Query};
use crate::{
    Progress, Project,
    bundle::{Folder, lock::RECORDS_FOLDER},
};
use project::Cache;

pub(crate) const CACHE_KEY: &str = "search";

#[derive(Debug, Serialize, Deserialize)]
pub struct Hit {
    /// From the project's root, like `source`.
    pub page: String,
    pub title: String,
    pub snippet: String,
    /// None if the words are a person's, or only the page's title.
    pub source: Option<String>,
    /// The snippet's passage in the source, as a link's fragment.
    pub place: Option<String>,
    pub score: f32,
    /// The source's date and status.
    #[serde(skip)]
    pub(crate) facts: String,
    /// The passages around the snippet, each with its place.
    #[serde(skip)]
    pub(crate) pieces: Vec<(Option<String>, String)>,
}

/// The best pages for `query`. The index is made anew if the wiki was changed by other means than a compile.
pub fn search(
    project: &Project,
    query: &str,
    limit: usize,
    progress: &dyn Progress,
) -> Result<Vec<Hit>> {
    let folder = Folder::existing(project, project.wiki_folder())?;
    let cache = project.cache(true);
    let current = stamp(&folder, &cache);
    let cached = File::open(cache.path(CACHE_KEY))
        .and_then(|file| answer(IndexFile::open(file, current)?, project, query, limit));
    cached.or_else(|_| {
        let index = crate::compile::survey(project, progress)?;
        cache.put_with(CACHE_KEY, |file| file::write(&index, current, file));
        let mut bytes = Vec::new();
        let fresh = file::write(&index, current, &mut bytes)
            .and_then(|()| IndexFile::open(Cursor::new(bytes), current));
        fresh
            .and_then(|fresh| answer(fresh, project, query, limit))
            .map_err(|cause| Diagnostic::io("search", folder.name_of(""), &cause))
    })
}

pub(crate) fn save(index: &Index, folder: &Folder, cache: &Cache) {
    cache.put_with(CACHE_KEY, |file| {
        file::write(index, stamp(folder, cache), file)
    });
}

/// Changes when a page or a record is added, removed or replaced, as git does. Looking at every
/// file would take longer than the search.
fn stamp(folder: &Folder, cache: &Cache) -> Digest {
    let modified = |name: &str| {
        fs::metadata(folder.path.join(name))
            .and_then(|folder| folder.modified())
            .ok()
    };
    Digest::of(format!(
        "{} {:?} {:?}",
        cache.build(),
        modified(""),
        modified(RECORDS_FOLDER)
    ))
}

fn answer(
    mut index: IndexFile<impl Read + Seek>,
    project: &Project,
    query: &str,
    limit: usize,
) -> io::Result<Vec<Hit>> {
    let query = Query::parse(query, index.languages());
    let rank::Ranking { best, weights } = rank::rank(&mut index, &query, limit)?;
    let hit = |(chunk, score): (usize, f32)| {
        let chunk = index.chunk(chunk)?;
        let (place, snippet) = snippet::choose(&chunk, &query, &weights);
        Ok(Hit {
            page: project.in_wiki(&chunk.page),
            title: chunk.title,
            snippet,
            source: chunk.source,
            place,
            score,
            facts: chunk.facts,
            pieces: chunk.pieces,
        })
    };
    best.into_iter().map(hit).collect()
}
