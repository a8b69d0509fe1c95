//! Building the index: each page's text in chunks, and a sorted list of which term is in which.

use std::collections::BTreeSet;

use evidence::Language;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::terms::{Analyzer, Term, title_term};
use crate::corpus::Source;

/// Long sources are ranked by their best stretch of about this length.
const CHUNK_BYTES: usize = 4000;

/// How many times a word of the title counts.
const TITLE_REPEATS: usize = 2;

/// All that can be found of one page.
pub(crate) struct Entry<'a> {
    pub(crate) page: &'a str,
    pub(crate) title: &'a str,
    pub(crate) description: Option<&'a str>,
    pub(crate) aliases: &'a [String],
    pub(crate) sources: Vec<&'a Source>,
    pub(crate) other_text: Option<&'a str>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Chunk {
    pub(super) page: String,
    pub(super) title: String,
    pub(super) source: Option<String>,
    pub(super) facts: String,
    pub(super) language: Language,
    /// Stretches of text, each with its place in the source.
    pub(super) pieces: Vec<(Option<String>, String)>,
}

/// A term, a chunk and how often the one is in the other, packed to sort in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Posting(pub(super) u64);

impl Posting {
    const COUNT_BITS: u32 = 5;
    const CHUNK_BITS: u32 = 21;
    const TERM_SHIFT: u32 = Self::COUNT_BITS + Self::CHUNK_BITS;
    const MAX_CHUNKS: usize = 1 << Self::CHUNK_BITS;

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

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ChunkHead {
    pub(super) page: u32,
    /// Its length in words that are no stop words.
    pub(super) words: u32,
    /// Where its stored form ends.
    pub(super) end: u64,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(super) languages: BTreeSet<Language>,
    pub(super) heads: Vec<ChunkHead>,
    pub(super) postings: Vec<Posting>,
    /// The chunks, encoded one after the other.
    pub(super) stored: Vec<u8>,
}

impl Index {
    pub(crate) fn build(entries: &[Entry<'_>]) -> Self {
        let mut index = Self::default();
        let mut analyzer = Analyzer::default();
        for (entry, page) in entries.iter().zip(0..) {
            for (position, (chunk, counts_text)) in chunks(entry)
                .take(Posting::MAX_CHUNKS - index.heads.len())
                .enumerate()
            {
                let names = || {
                    [entry.title].into_iter().chain(
                        entry
                            .aliases
                            .iter()
                            .map(String::as_str)
                            .filter(|alias| title_term(alias) != title_term(entry.title)),
                    )
                };
                let repeats = if position == 0 { TITLE_REPEATS } else { 1 };
                let texts = chunk
                    .pieces
                    .iter()
                    .filter(|_| counts_text)
                    .map(|(_, text)| text.as_str());
                let mut terms: Vec<_> = names().filter(|_| position == 0).map(title_term).collect();
                let mut words = 0;
                for text in names()
                    .flat_map(|name| std::iter::repeat_n(name, repeats))
                    .chain(texts)
                {
                    for token in analyzer.tokens(text, chunk.language) {
                        terms.extend([token.term].into_iter().chain(token.pair));
                        words += u32::from(!token.is_stop_word);
                    }
                }
                index.add(&chunk, page, words, terms);
            }
        }
        index.postings.par_sort_unstable();
        index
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
            words,
            end: self.stored.len() as u64,
        });
        self.languages.insert(chunk.language);
    }
}

/// A page's chunks, each with whether its text is searched. A topic's text is not: it would repeat
/// its sources, so such a page is found by its name alone.
fn chunks<'a>(entry: &'a Entry<'a>) -> impl Iterator<Item = (Chunk, bool)> + 'a {
    let empty = |source: Option<&Source>, language| Chunk {
        page: entry.page.to_owned(),
        title: entry.title.to_owned(),
        source: source.map(|source| source.path.clone()),
        facts: source
            .map(|source| source.document.facts_line())
            .unwrap_or_default(),
        language,
        pieces: Vec::new(),
    };
    let readable = || {
        entry
            .sources
            .iter()
            .filter(|source| !source.document.sections.is_empty())
    };
    let from_sources = readable().flat_map(move |source| {
        let document = &source.document;
        let pieces = document.sections.iter().flat_map(|section| {
            let heading = section.headings.last().map(|heading| heading.plain());
            section
                .passages
                .iter()
                .enumerate()
                .map(move |(index, passage)| {
                    let text = heading.filter(|_| index == 0).map_or_else(
                        || passage.plain(),
                        |heading| format!("{heading}\n{}", passage.plain()),
                    );
                    (Some(passage.place.fragment()), text)
                })
        });
        let facts = document
            .facts
            .iter()
            .map(|fact| fact.value.plain())
            .chain(document.description.as_deref());
        let own_title = document
            .title
            .as_deref()
            .filter(|title| !title.contains(entry.title));
        fill(
            empty(Some(source), document.language),
            pieces.chain(facts.chain(own_title).map(|text| (None, text.to_owned()))),
        )
    });
    let from_page = entry.other_text.into_iter().flat_map(move |text| {
        fill(
            empty(None, Language::detect([text])),
            [(None, text.to_owned())].into_iter(),
        )
    });
    let by_name = (readable().next().is_none() && entry.other_text.is_none()).then(|| {
        let description = entry.description.unwrap_or_default();
        (
            Chunk {
                pieces: vec![(None, description.to_owned())],
                ..empty(None, Language::detect([description]))
            },
            false,
        )
    });
    from_sources
        .chain(from_page)
        .map(|chunk| (chunk, true))
        .chain(by_name)
}

/// Deals pieces of text into copies of `empty`.
fn fill(
    empty: Chunk,
    pieces: impl Iterator<Item = (Option<String>, String)>,
) -> impl Iterator<Item = Chunk> {
    let mut pieces = pieces
        .flat_map(|(place, text)| cut(text).into_iter().map(move |part| (place.clone(), part)))
        .peekable();
    std::iter::from_fn(move || {
        let mut chunk = Chunk {
            pieces: vec![pieces.next()?],
            ..empty.clone()
        };
        let mut bytes = chunk.pieces[0].1.len();
        while let Some(piece) = pieces.next_if(|(_, text)| bytes + text.len() <= CHUNK_BYTES) {
            bytes += piece.1.len();
            chunk.pieces.push(piece);
        }
        Some(chunk)
    })
}

/// Cuts a huge table or listing at spaces.
fn cut(text: String) -> Vec<String> {
    let mut parts = Vec::new();
    let mut rest = text.as_str();
    while rest.len() > 2 * CHUNK_BYTES {
        let limit = rest.floor_char_boundary(CHUNK_BYTES);
        let (part, after) = rest.split_at(
            rest[..limit]
                .rfind([' ', '\n'])
                .map_or(limit, |space| space + 1),
        );
        parts.push(part.to_owned());
        rest = after;
    }
    parts.push(rest.to_owned());
    parts
}
