//! Builds the index of pages: each page's text in chunks, and the names that lead to it.
//!
//! The index has two files. The large base is written seldom. The small one has the chunks of the
//! pages that have changed since, and says for every chunk of both whether and where it counts.

use std::ops::Range;

use evidence::Digest;
use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    entry::{Entry, OwnSource},
    names::{Serial, notes_term, source_term, title_term},
    succession::{Replaced, Succession},
};
use crate::{memo, word_index::Builder};

/// How many times a word of the title counts.
const TITLE_REPEATS: usize = 2;

/// The base is written anew once more than one in this many of its pages has changed.
const PAGES_PER_CHANGE: usize = 8;

/// What ranking needs to know of a chunk without reading it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct ChunkHead {
    /// The number of the chunk's page, unless the chunk is out of date. The chunks of a page are
    /// adjacent.
    pub(super) page: Option<u32>,
    /// The number of the source that it is from or about.
    pub(super) source: Option<u32>,
}

/// The header of the small file.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    /// The stamp of the base that goes with it.
    pub(super) base: Digest,
    /// Those of the base's chunks, and then its own.
    pub(super) heads: Vec<ChunkHead>,
    pub(super) succession: Succession,
}

/// Which chunks a file has for which pages.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Contents {
    /// The digest of each page's entry, with the numbers of its chunks.
    pages: Vec<(Digest, Range<usize>)>,
    /// For each chunk, the position of its source among those of its page.
    sources: Vec<Option<usize>>,
}

/// A base that is on the disk.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredBase {
    pub(super) stamp: Digest,
    /// A digest of what was hidden from search when it was written.
    pub(super) hidden: Digest,
    pub(super) contents: Contents,
}

/// An index that is ready to be written.
pub(crate) struct Index {
    /// The base, unless the stored one stays.
    pub(super) new_base: Option<(Builder, StoredBase)>,
    pub(super) changes: Builder,
    pub(super) header: Header,
}

impl Index {
    /// Indexes the entries that the `stored` base lacks, or all. `hidden` is a digest of what
    /// keeps files out of the index, since not even an outdated chunk of those may stay.
    pub(crate) fn build(entries: &[Entry<'_>], stored: Option<StoredBase>, hidden: Digest) -> Self {
        let digests: Vec<_> = entries.par_iter().map(Entry::digest).collect();
        let all = Vec::from_iter(entries.iter().zip(digests));
        if let Some(base) = stored.filter(|base| base.hidden == hidden) {
            let known: HashMap<_, _> = base.contents.pages.iter().cloned().collect();
            let mut changed = all.clone();
            changed.retain(|(_, digest)| !known.contains_key(digest));
            let outdated = (known.len() + changed.len()).saturating_sub(all.len());
            if changed.len().max(outdated) * PAGES_PER_CHANGE <= known.len() {
                let (changes, contents) = index_all(&changed);
                return Self {
                    new_base: None,
                    changes,
                    header: header_of(&all, &base, &contents),
                };
            }
        }
        let (chunks, contents) = index_all(&all);
        let base = StoredBase {
            stamp: memo::key("base", &contents.pages),
            hidden,
            contents,
        };
        Self {
            header: header_of(&all, &base, &Contents::default()),
            changes: Builder::default(),
            new_base: Some((chunks, base)),
        }
    }
}

fn header_of(entries: &[(&Entry<'_>, Digest)], base: &StoredBase, changes: &Contents) -> Header {
    let pages: HashMap<_, _> = (entries.iter().zip(0..))
        .map(|((entry, digest), number)| (*digest, (*entry, number)))
        .collect();
    let mut heads = Vec::new();
    for contents in [&base.contents, changes] {
        for (digest, chunks) in &contents.pages {
            let page = pages.get(digest);
            heads.extend(contents.sources[chunks.clone()].iter().map(|position| {
                page.map_or_else(ChunkHead::default, |(entry, number)| ChunkHead {
                    page: Some(*number),
                    source: position.map(|position| entry.sources[position].id),
                })
            }));
        }
    }
    let mut succession = Succession::new();
    for (entry, _) in entries {
        for own in entry.sources.iter().filter(|own| own.is_home) {
            succession.extend(replacement_of(own, entry.title).map(|it| (own.id, it)));
        }
    }
    Header {
        base: base.stamp,
        heads,
        succession,
    }
}

fn index_all(entries: &[(&Entry<'_>, Digest)]) -> (Builder, Contents) {
    // Each part stems its words anew, so there are no more parts than threads.
    let part_length = entries.len().div_ceil(rayon::current_num_threads()).max(1);
    let parts: Vec<_> = entries
        .par_chunks(part_length)
        .map(|part| {
            let mut chunks = Builder::default();
            let sources = part.iter().map(|(entry, _)| add(entry, &mut chunks));
            let sources: Vec<_> = sources.collect();
            (part, chunks, sources)
        })
        .collect();
    let (mut all, mut contents) = (Builder::default(), Contents::default());
    for (part, chunks, sources) in parts {
        if all.len() + chunks.len() > Builder::MAX_RECORDS {
            break;
        }
        all.append(chunks);
        for ((_, digest), of_page) in part.iter().zip(sources) {
            let first = contents.sources.len();
            contents.pages.push((*digest, first..first + of_page.len()));
            contents.sources.extend(of_page);
        }
    }
    (all, contents)
}

/// Adds the chunks of a page, and returns the position of each one's source.
fn add(entry: &Entry<'_>, builder: &mut Builder) -> Vec<Option<usize>> {
    let names = entry.names();
    let mut chunks = entry.text_chunks();
    // A topic's text would only repeat its sources, so such a page is found by its names alone.
    let is_text_searched = !chunks.is_empty();
    if !is_text_searched {
        chunks.push(entry.description_chunk());
    }
    let mut previous_source = None;
    for (position, chunk) in chunks.iter().enumerate() {
        let mut terms = vec![match &chunk.source {
            Some(source) => source_term(source),
            None => notes_term(&chunk.page),
        }];
        // A source's number, like a title, leads to its first chunk.
        if let Some(own) = chunk.own.map(|own| &entry.sources[own])
            && own.is_home
            && previous_source != chunk.own
        {
            terms.extend(own.serial.iter().filter_map(Serial::term));
        }
        previous_source = chunk.own;
        let mut texts = names.clone();
        if position == 0 {
            terms.extend(names.iter().copied().map(title_term));
            texts = names.repeat(TITLE_REPEATS);
        }
        if is_text_searched {
            texts.extend(chunk.pieces.iter().map(|piece| piece.text.as_str()));
        }
        builder.add(chunk, &texts, chunk.language, terms);
    }
    chunks.iter().map(|chunk| chunk.own).collect()
}

fn replacement_of(own: &OwnSource<'_>, page_title: &str) -> Option<Replaced> {
    if own.outranked_by.is_empty() {
        return None;
    }
    let titles = [Some(page_title), own.source.document.title.as_deref()];
    let mut titles: Vec<_> = titles.into_iter().flatten().map(title_term).collect();
    for (_, newer_title) in &own.outranked_by {
        titles.retain(|title| *title != title_term(newer_title));
    }
    Some(Replaced {
        successors: own.outranked_by.iter().map(|(id, _)| *id).collect(),
        titles,
        serial: own.serial.clone(),
    })
}
