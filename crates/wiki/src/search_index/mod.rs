//! Indexes the sources and people's text, and ranks pages for a query.
//!
//! A compile builds the index and keeps it in the cache. This module never builds one by itself: it
//! only reports that the cached one is stale.

mod entry;
mod file;
mod index;
mod rank;
mod snippet;
mod succession;
mod terms;

use std::{
    fs::{self, File},
    io::{self, Cursor, Read, Seek, Write},
};

use diagnostic::Result;
use evidence::Digest;
use project::{Cache, RelPath, RelPathBuf};
use serde::{Deserialize, Serialize};

use self::{file::IndexFile, terms::Query};
use crate::bundle::{Folder, lock::RECORDS_FOLDER};

pub(crate) use self::{
    entry::{Entry, OwnSource, Piece, SourceStatus},
    index::Index,
    terms::Serial,
};

pub(crate) const CACHE_KEY: &str = "search";

/// A page that a search found.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hit {
    /// The page's path from the project's root.
    pub page: String,
    /// The page's title.
    pub title: String,
    /// The sentence that matches the query best.
    pub snippet: String,
    /// The snippet's source, from the project's root. It is `None` if the words are a person's or
    /// if only the title matched.
    pub source: Option<String>,
    /// The snippet's passage in the source, as a link's fragment.
    pub place: Option<String>,
    /// How well the page matches. Scores compare only within one search.
    pub score: f32,
    /// Whether the source holds: `superseded`, `partly-superseded`, `amended`, `deprecated`,
    /// `rejected` or `withdrawn`, or else the stage that it states, such as `accepted` or `draft`.
    pub status: Option<String>,
    /// The pages of what replaces or amends the source now, from the project's root.
    pub superseded_by: Vec<String>,
    /// The pages whose article records a disagreement that involves the source.
    pub conflicts: Vec<String>,
    /// The source's date and status.
    #[serde(skip)]
    pub(crate) facts: String,
    /// The passages around the snippet.
    #[serde(skip)]
    pub(crate) pieces: Vec<Piece>,
}

/// The cached index is missing, damaged or older than the wiki.
pub(crate) struct Stale {
    /// The state of the wiki when that was found.
    stamp: Digest,
}

/// The best pages for `query` according to the cached index.
pub(crate) fn query_cache(
    folder: &Folder,
    cache: &Cache,
    query: &str,
    limit: usize,
) -> Result<Vec<Hit>, Stale> {
    let stamp = stamp(folder, cache);
    let hits = File::open(cache.path(CACHE_KEY))
        .and_then(|file| find_hits(IndexFile::open(file, stamp)?, folder, query, limit));
    hits.map_err(|cause| {
        log::debug!("cannot use the cached search index: {cause}");
        Stale { stamp }
    })
}

impl Stale {
    /// Caches a rebuilt index, and answers from it even if the cache cannot be written.
    pub(crate) fn replace_and_query(
        self,
        index: &Index,
        folder: &Folder,
        cache: &Cache,
        query: &str,
        limit: usize,
    ) -> io::Result<Vec<Hit>> {
        let mut bytes = Vec::new();
        file::write(index, self.stamp, &mut bytes)?;
        cache.put_with(CACHE_KEY, |file| file.write_all(&bytes));
        find_hits(
            IndexFile::open(Cursor::new(bytes), self.stamp)?,
            folder,
            query,
            limit,
        )
    }
}

/// Caches the index of the wiki as it is now.
pub(crate) fn save(index: &Index, folder: &Folder, cache: &Cache) {
    cache.put_with(CACHE_KEY, |file| {
        file::write(index, stamp(folder, cache), file)
    });
}

/// A digest that changes when a page or a record is added, removed or replaced, as git does it. It
/// covers only the folders' times, because looking at every file would take longer than the search.
fn stamp(folder: &Folder, cache: &Cache) -> Digest {
    let modified = |name: &RelPath| {
        fs::metadata(folder.path.join(name))
            .and_then(|folder| folder.modified())
            .ok()
    };
    Digest::of(format!(
        "{} {:?} {:?}",
        cache.build(),
        modified(RelPath::new("")),
        modified(RECORDS_FOLDER)
    ))
}

fn find_hits(
    mut index: IndexFile<impl Read + Seek>,
    folder: &Folder,
    query: &str,
    limit: usize,
) -> io::Result<Vec<Hit>> {
    let query = Query::parse(query, index.languages());
    let ranking = rank::rank(&mut index, &query, limit)?;
    let names = |pages: &[RelPathBuf]| {
        pages
            .iter()
            .map(|page| folder.name_of(page).into())
            .collect()
    };
    let mut hits = Vec::new();
    for best in ranking.best {
        let chunk = index.chunk(best.chunk)?;
        let snippet = snippet::choose(&chunk, &query, &ranking.weights);
        hits.push(Hit {
            page: folder.name_of(&chunk.page).into(),
            title: chunk.title,
            snippet: snippet.text,
            source: chunk.source.map(String::from),
            place: snippet.place,
            score: best.score,
            status: chunk.standing.status,
            superseded_by: names(&chunk.standing.superseded_by),
            conflicts: names(&chunk.conflicts),
            facts: chunk.standing.facts,
            pieces: chunk.pieces,
        });
    }
    Ok(hits)
}
