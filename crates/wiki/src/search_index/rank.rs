//! Ranks chunks with BM25. A page ranks by its best chunk, and leads if the query is its title
//! or its number.

use std::{
    cmp::Reverse,
    io::{self, Read, Seek},
};

use super::{
    file::IndexFile,
    index::{ChunkHead, Posting},
    succession,
    terms::{Clause, Query},
};

/// BM25's `k1`, which says how soon further uses of a word stop counting.
const SATURATION: f32 = 1.2;

/// BM25's `b`, which says how much a chunk's length counts against it.
const LENGTH_NORMALIZATION: f32 = 0.75;

/// The share of a page's second-best chunk that is added to its best.
const SECOND_CHUNK_SHARE: f32 = 0.1;

/// A page whose title is the query gets the highest score this many times on top, so it leads.
const TITLE_BONUS: f32 = 2.0;

pub(super) struct Ranking {
    /// The best pages, best first.
    pub(super) best: Vec<RankedPage>,
    /// How much each clause of the query matters.
    pub(super) weights: Vec<f32>,
}

pub(super) struct RankedPage {
    /// The page's best chunk.
    pub(super) chunk: usize,
    pub(super) score: f32,
}

pub(super) fn rank(
    index: &mut IndexFile<impl Read + Seek>,
    query: &Query,
    limit: usize,
) -> io::Result<Ranking> {
    let chunks = index.heads().len();
    let words: f64 = index.heads().iter().map(|head| f64::from(head.words)).sum();
    let average_words = (words as f32 / chunks as f32).max(1.0);
    let mut scores = vec![0.0_f32; chunks];
    let mut weights = Vec::new();
    for clause in &query.clauses {
        let postings = postings_of(index, clause)?;
        let matches = postings.len() as f32;
        let rarity = (1.0 + (chunks as f32 - matches + 0.5) / (matches + 0.5)).ln();
        let weight = clause.weight * rarity;
        weights.push(weight);
        for posting in postings {
            let length = index.heads()[posting.chunk()].words as f32 / average_words;
            let count = posting.count() as f32;
            let damping = SATURATION * (1.0 - LENGTH_NORMALIZATION + LENGTH_NORMALIZATION * length);
            scores[posting.chunk()] += weight * count * (SATURATION + 1.0) / (count + damping);
        }
    }
    let highest = scores.iter().copied().fold(1.0, f32::max);
    for name in std::iter::once(query.title).chain(query.whole_serial) {
        for posting in index.postings(name)? {
            scores[posting.chunk()] += TITLE_BONUS * highest;
        }
    }
    let heads = index.heads();
    let ranked = rank_pages(heads, &scores);
    let best = succession::reorder(ranked, index.succession(), query, heads, &scores, limit);
    Ok(Ranking { best, weights })
}

/// One posting for each chunk that matches a clause. Of several stems, the most frequent counts.
fn postings_of(
    index: &mut IndexFile<impl Read + Seek>,
    clause: &Clause,
) -> io::Result<Vec<Posting>> {
    let mut postings = Vec::new();
    for term in &clause.terms {
        postings.extend(index.postings(*term)?);
    }
    if clause.terms.len() > 1 {
        postings.sort_by_key(|posting| (posting.chunk(), Reverse(posting.count())));
        postings.dedup_by_key(|posting| posting.chunk());
    }
    Ok(postings)
}

/// The pages that have a chunk with a score, best first.
fn rank_pages(heads: &[ChunkHead], scores: &[f32]) -> Vec<RankedPage> {
    let mut pages = Vec::new();
    let mut first = 0;
    for page in heads.chunk_by(|a, b| a.page == b.page) {
        let mut chunks: Vec<_> = (first..first + page.len())
            .filter(|chunk| scores[*chunk] > 0.0)
            .collect();
        first += page.len();
        chunks.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        if let Some(&chunk) = chunks.first() {
            let second = chunks.get(1).map_or(0.0, |second| scores[*second]);
            pages.push(RankedPage {
                chunk,
                score: scores[chunk] + SECOND_CHUNK_SHARE * second,
            });
        }
    }
    pages.sort_by(|a, b| b.score.total_cmp(&a.score));
    pages
}
