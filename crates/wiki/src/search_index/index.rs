//! Builds the index: each page's text in chunks, and a sorted list of which term is in which chunk.

use std::collections::BTreeSet;

use evidence::Language;
use project::{RelPath, RelPathBuf};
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
    pub(crate) page: &'a RelPath,
    pub(crate) title: &'a str,
    pub(crate) description: Option<&'a str>,
    pub(crate) aliases: &'a [String],
    pub(crate) sources: Vec<&'a Source>,
    /// Text that no readable source has, such as people's notes.
    pub(crate) other_text: Option<&'a str>,
}

/// A stretch of one page's text. Chunks are what gets ranked.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Chunk {
    pub(super) page: RelPathBuf,
    pub(super) title: String,
    pub(super) source: Option<RelPathBuf>,
    pub(super) facts: String,
    pub(super) language: Language,
    pub(super) pieces: Vec<Piece>,
}

/// A passage or another short text of a page.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Piece {
    /// The place in the source as a link's fragment, if the text is a passage.
    pub(crate) place: Option<String>,
    pub(crate) text: String,
    /// The title of the box or entry that the passage stands in.
    pub(super) label: Option<String>,
}

impl Piece {
    fn unplaced(text: &str) -> Self {
        Self {
            place: None,
            text: text.to_owned(),
            label: None,
        }
    }
}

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
            let names = entry.names();
            let mut chunks = entry.text_chunks();
            // A topic's text would only repeat its sources, so such a page is found by its names
            // alone.
            let is_text_searched = !chunks.is_empty();
            if !is_text_searched {
                chunks.push(entry.description_chunk());
            }
            chunks.truncate(Posting::MAX_CHUNKS - index.heads.len());
            for (position, chunk) in chunks.iter().enumerate() {
                let mut terms = Vec::new();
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

impl Entry<'_> {
    /// The title, and the aliases and tags that differ from it.
    fn names(&self) -> Vec<&str> {
        let mut names = vec![self.title];
        let keywords = self
            .sources
            .iter()
            .flat_map(|source| &source.document.keywords);
        for alias in self.aliases.iter().chain(keywords) {
            if title_term(alias) != title_term(self.title) {
                names.push(alias);
            }
        }
        names
    }

    /// The chunks of the page's own sources, and then those of its other text.
    fn text_chunks(&self) -> Vec<Chunk> {
        let mut chunks = Vec::new();
        for source in &self.sources {
            let document = &source.document;
            if document.sections.is_empty() {
                continue;
            }
            let template = Chunk {
                source: Some(source.path.clone()),
                facts: document.facts_line(),
                ..self.empty_chunk(document.language)
            };
            chunks.extend(fill(&template, self.pieces_of(source)));
        }
        if let Some(text) = self.other_text {
            let template = self.empty_chunk(Language::detect([text]));
            chunks.extend(fill(&template, vec![Piece::unplaced(text)]));
        }
        chunks
    }

    fn description_chunk(&self) -> Chunk {
        let description = self.description.unwrap_or_default();
        Chunk {
            pieces: vec![Piece::unplaced(description)],
            ..self.empty_chunk(Language::detect([description]))
        }
    }

    fn empty_chunk(&self, language: Language) -> Chunk {
        Chunk {
            page: self.page.to_owned(),
            title: self.title.to_owned(),
            source: None,
            facts: String::new(),
            language,
            pieces: Vec::new(),
        }
    }

    /// A source's passages with their headings, and then its facts, description and title.
    fn pieces_of(&self, source: &Source) -> Vec<Piece> {
        let document = &source.document;
        let mut pieces = Vec::new();
        for section in &document.sections {
            for (index, passage) in section.passages.iter().enumerate() {
                let text = match section.headings.last() {
                    Some(heading) if index == 0 => {
                        format!("{}\n{}", heading.with_strikes(), passage.with_strikes())
                    }
                    _ => passage.with_strikes(),
                };
                pieces.push(Piece {
                    place: Some(passage.place.fragment()),
                    label: passage.label().map(evidence::Text::with_strikes),
                    text,
                });
            }
        }
        for fact in &document.facts {
            pieces.push(Piece::unplaced(fact.value.plain()));
        }
        if let Some(description) = &document.description {
            pieces.push(Piece::unplaced(description));
        }
        if let Some(title) = &document.title
            && !title.contains(self.title)
        {
            pieces.push(Piece::unplaced(title));
        }
        pieces
    }
}

/// Distributes `pieces` over copies of `template`, each with about [`CHUNK_BYTES`] of text.
fn fill(template: &Chunk, pieces: Vec<Piece>) -> Vec<Chunk> {
    let mut chunks: Vec<Chunk> = Vec::new();
    let mut bytes = 0;
    for Piece { place, text, label } in pieces {
        for text in cut(&text) {
            bytes += text.len();
            let piece = Piece {
                label: label.clone(),
                place: place.clone(),
                text,
            };
            match chunks.last_mut() {
                Some(chunk) if bytes <= CHUNK_BYTES => chunk.pieces.push(piece),
                _ => {
                    bytes = piece.text.len();
                    chunks.push(Chunk {
                        pieces: vec![piece],
                        ..template.clone()
                    });
                }
            }
        }
    }
    chunks
}

/// Cuts a huge table or listing at spaces.
fn cut(text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut rest = text;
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
