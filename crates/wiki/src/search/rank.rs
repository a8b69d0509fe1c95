//! BM25 over chunks. A page ranks by its best chunk, and first of all if the query is its title.

use std::io::{self, Read, Seek};

use super::{file::IndexFile, index::Posting, terms::Query};

/// BM25's `k1` and `b`.
const SATURATION: f32 = 1.2;
const LENGTH_NORMALIZATION: f32 = 0.75;

/// The share of a page's second-best chunk that is added to its best.
const SECOND_CHUNK: f32 = 0.1;

pub(super) struct Ranking {
    /// The best chunk of each of the best pages, with the page's score.
    pub(super) best: Vec<(usize, f32)>,
    /// How much each clause of the query matters.
    pub(super) weights: Vec<f32>,
}

pub(super) fn rank(
    index: &mut IndexFile<impl Read + Seek>,
    query: &Query,
    limit: usize,
) -> io::Result<Ranking> {
    let total = index.heads().len();
    let average_words = index
        .heads()
        .iter()
        .map(|head| f64::from(head.words))
        .sum::<f64>() as f32
        / total as f32;
    let mut scores = vec![0.0_f32; total];
    let mut weights = Vec::new();
    for clause in &query.clauses {
        let mut postings = Vec::new();
        for term in &clause.terms {
            postings.extend(index.postings(*term)?);
        }
        if clause.terms.len() > 1 {
            postings.sort_by_key(|posting: &Posting| {
                (posting.chunk(), std::cmp::Reverse(posting.count()))
            });
            postings.dedup_by_key(|posting| posting.chunk());
        }
        let rarity = (1.0
            + (total as f32 - postings.len() as f32 + 0.5) / (postings.len() as f32 + 0.5))
            .ln();
        weights.push(clause.weight * rarity);
        for posting in postings {
            let length = index.heads()[posting.chunk()].words as f32 / average_words.max(1.0);
            let count = posting.count() as f32;
            let damping = SATURATION * (1.0 - LENGTH_NORMALIZATION + LENGTH_NORMALIZATION * length);
            scores[posting.chunk()] +=
                clause.weight * rarity * count * (SATURATION + 1.0) / (count + damping);
        }
    }
    let highest = scores.iter().copied().fold(1.0, f32::max);
    index
        .postings(query.title)?
        .into_iter()
        .for_each(|posting| scores[posting.chunk()] += 2.0 * highest);

    let mut best = Vec::new();
    let mut first = 0;
    for page in index.heads().chunk_by(|a, b| a.page == b.page) {
        let mut chunks: Vec<_> = (first..first + page.len())
            .filter(|chunk| scores[*chunk] > 0.0)
            .collect();
        first += page.len();
        chunks.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        let second = chunks
            .get(1)
            .map_or(0.0, |chunk| SECOND_CHUNK * scores[*chunk]);
        best.extend(
            chunks
                .first()
                .map(|chunk| (*chunk, scores[*chunk] + second)),
        );
    }
    best.sort_by(|a, b| b.1.total_cmp(&a.1));
    best.truncate(limit);
    Ok(Ranking { best, weights })
}
