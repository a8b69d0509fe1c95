//! Builds the index: each page's text in chunks, and a sorted list of which term is in which chunk.

use std::collections::BTreeSet;

use evidence::Language;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    entry::{Chunk, Entry, OwnSource},
    succession::{Replaced, Succession},
    terms::{Analyzer, Serial, Term, title_term},
};

/// How many times a word of the title counts.
const TITLE_REPEATS: usize = 2;

/// A term, a chunk and how often the one is in the other, packed to sort in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Posting(pub(super) u64);

impl Posting {
    const COUNT_BITS: u32 = 5;
    const CHUNK_BITS: u32 = 21;
    const TERM_SHIFT: u32 = Self::COUNT_BITS + Self::CHUNK_BITS;
    const MAX_CHUNKS: usize = 1 << Self::CHUNK_BITS;

    /// Packs a posting. The term's hash loses its low bits, and a large count is capped.
    pub(super) fn new(term: Term, chunk: usize, count: usize) -> Self {
        let count = count.min((1 << Self::COUNT_BITS) - 1) as u64;
        Self(
            term >> Self::TERM_SHIFT << Self::TERM_SHIFT
                | (chunk as u64) << Self::COUNT_BITS
                | count,
        )
    }

    /// The highest posting that a term can have.
    pub(super) fn last_of(term: Term) -> Self {
        Self::new(term, Self::MAX_CHUNKS - 1, usize::MAX)
    }

    pub(super) fn chunk(self) -> usize {
        (self.0 >> Self::COUNT_BITS) as usize % Self::MAX_CHUNKS
    }

    pub(super) fn count(self) -> u32 {
        self.0 as u32 % (1 << Self::COUNT_BITS)
    }
}

/// What ranking needs to know of a chunk without reading it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ChunkHead {
    /// The number of the chunk's page. The chunks of a page are adjacent.
    pub(super) page: u32,
    /// The number of the source that it is from or about.
    pub(super) source: Option<u32>,
    /// Its length in words that are no stop words.
    pub(super) words: u32,
    /// Where its stored form ends.
    pub(super) end: u64,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(super) languages: BTreeSet<Language>,
    pub(super) heads: Vec<ChunkHead>,
    pub(super) succession: Succession,
    pub(super) postings: Vec<Posting>,
    /// The chunks, encoded one after the other.
    pub(super) stored: Vec<u8>,
}

impl Index {
    pub(crate) fn build(entries: &[Entry<'_>]) -> Self {
        let mut index = Self::default();
        let mut analyzer = Analyzer::default();
        for (entry, page) in entries.iter().zip(0..) {
            let names = entry.names();
            let mut chunks = entry.text_chunks();
            // A topic's text would only repeat its sources, so such a page is found by its names
            // alone.
            let is_text_searched = !chunks.is_empty();
            if !is_text_searched {
                chunks.push(entry.description_chunk());
            }
            chunks.truncate(Posting::MAX_CHUNKS - index.heads.len());
            let mut homes: Vec<_> = entry.sources.iter().filter(|own| own.is_home).collect();
            for own in &homes {
                index.add_successors(own, entry.title);
            }
            for (position, chunk) in chunks.iter().enumerate() {
                let mut terms = Vec::new();
                // A source's number, like a title, leads to its first chunk.
                for own in homes.extract_if(.., |own| Some(own.id) == chunk.source_id) {
                    terms.extend(own.serial.iter().filter_map(Serial::term));
                }
                let mut texts = names.clone();
                if position == 0 {
                    terms.extend(names.iter().copied().map(title_term));
                    texts = names.repeat(TITLE_REPEATS);
                }
                if is_text_searched {
                    texts.extend(chunk.pieces.iter().map(|piece| piece.text.as_str()));
                }
                let mut words = 0;
                for text in texts {
                    for token in analyzer.tokens(text, chunk.language) {
                        terms.extend(token.terms());
                        words += u32::from(!token.is_stop_word);
                    }
                }
                index.add(chunk, page, words, terms);
            }
        }
        index.postings.par_sort_unstable();
        index
    }

    fn add_successors(&mut self, own: &OwnSource<'_>, page_title: &str) {
        if own.outranked_by.is_empty() {
            return;
        }
        let titles = [Some(page_title), own.source.document.title.as_deref()];
        let mut titles: Vec<_> = titles.into_iter().flatten().map(title_term).collect();
        for (_, newer_title) in &own.outranked_by {
            titles.retain(|title| *title != title_term(newer_title));
        }
        let replaced = Replaced {
            successors: own.outranked_by.iter().map(|(id, _)| *id).collect(),
            titles,
            serial: own.serial.clone(),
        };
        self.succession.insert(own.id, replaced);
    }

    fn add(&mut self, chunk: &Chunk, page: u32, words: u32, mut terms: Vec<Term>) {
        terms.sort_unstable();
        self.postings.extend(
            terms
                .chunk_by(|a, b| a == b)
                .map(|same| Posting::new(same[0], self.heads.len(), same.len())),
        );
        postcard::to_io(chunk, &mut self.stored)
            .expect("strings encode, and a vector takes all bytes");
        self.heads.push(ChunkHead {
            page,
            source: chunk.source_id,
            words,
            end: self.stored.len() as u64,
        });
        self.languages.insert(chunk.language);
    }
}
