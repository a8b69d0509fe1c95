//! How well `search` ranks, beside a plain stemmed BM25, on labelled queries.
//!
//! The folder holds `corpus.jsonl` (`_id`, `title`, `text`) and `train.jsonl` (`query`, `relevant`).
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

mod support;

use std::{collections::BTreeMap, fs, path::Path};

use frostem::{Algorithm, Stemmer};
use serde::{Deserialize, de::DeserializeOwned};
use support::{Scratch, folders};

#[derive(Deserialize)]
struct Abstract {
    #[serde(rename = "_id")]
    id: String,
    title: String,
    text: String,
}

#[derive(Deserialize)]
struct Query {
    query: String,
    relevant: Vec<String>,
}

fn read_lines<T: DeserializeOwned>(file: &Path) -> Vec<T> {
    fs::read_to_string(file)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn stems(text: &str) -> Vec<String> {
    let (stemmer, stop_words) = (Stemmer::new(Algorithm::English), stop_words::get("en"));
    let lowercase = text.to_lowercase();
    let words = lowercase
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && !stop_words.contains(word));
    words.map(|word| stemmer.stem(word).into_owned()).collect()
}

struct Bm25 {
    /// For each stem, how often each document has it.
    counts: BTreeMap<String, BTreeMap<usize, f64>>,
    lengths: Vec<f64>,
}

impl Bm25 {
    fn new(corpus: &[Abstract]) -> Self {
        let mut index = Self {
            counts: BTreeMap::new(),
            lengths: Vec::new(),
        };
        for (number, document) in corpus.iter().enumerate() {
            let stems = stems(&format!("{} {}", document.title, document.text));
            index.lengths.push(stems.len() as f64);
            stems.into_iter().for_each(|stem| {
                *index
                    .counts
                    .entry(stem)
                    .or_default()
                    .entry(number)
                    .or_default() += 1.0
            });
        }
        index
    }

    fn best_ten(&self, query: &str, k1: f64, b: f64) -> Vec<usize> {
        let total = self.lengths.len() as f64;
        let average = self.lengths.iter().sum::<f64>() / total;
        let mut scores: Vec<_> = (0..self.lengths.len())
            .map(|number| (0.0, number))
            .collect();
        for counts in stems(query).iter().filter_map(|stem| self.counts.get(stem)) {
            let rarity =
                (1.0 + (total - counts.len() as f64 + 0.5) / (counts.len() as f64 + 0.5)).ln();
            for (number, count) in counts {
                scores[*number].0 += rarity * count * (k1 + 1.0)
                    / (count + k1 * (1.0 - b + b * self.lengths[*number] / average));
            }
        }
        scores.sort_by(|a: &(f64, usize), b| b.0.total_cmp(&a.0));
        scores
            .into_iter()
            .take(10)
            .map(|(_, number)| number)
            .collect()
    }
}

/// The mean nDCG@10 of `rank`, which gives document ids, best first.
fn ndcg(queries: &[Query], rank: impl Fn(&str) -> Vec<String>) -> f64 {
    let gain = |position: usize| 1.0 / (position as f64 + 2.0).log2();
    let score = |query: &Query| {
        let found = rank(&query.query)
            .into_iter()
            .enumerate()
            .filter(|(_, id)| query.relevant.contains(id));
        found.map(|(position, _)| gain(position)).sum::<f64>()
            / (0..query.relevant.len().min(10)).map(gain).sum::<f64>()
    };
    queries.iter().map(score).sum::<f64>() / queries.len() as f64
}

fn main() {
    let Some(folder) = folders("ranking -- FOLDER").pop() else {
        return;
    };
    let corpus: Vec<Abstract> = read_lines(&folder.join("corpus.jsonl"));
    let queries: Vec<Query> = read_lines(&folder.join("train.jsonl"));
    let baseline = Bm25::new(&corpus);
    for (k1, b) in [(1.2, 0.75), (1.5, 0.75), (0.9, 0.4)] {
        let rank = |query: &str| {
            baseline
                .best_ten(query, k1, b)
                .into_iter()
                .map(|number| corpus[number].id.clone())
                .collect()
        };
        println!(
            "stemmed BM25, k1 {k1}, b {b}: nDCG@10 {:.4}",
            ndcg(&queries, rank)
        );
    }

    let project = Scratch::with_sources(corpus.iter().map(|document| {
        (
            format!("{}.md", document.id),
            format!("# {}\n\n{}\n", document.title, document.text),
        )
    }));
    project.run(&["compile"]);
    // A hit with no source, such as a topic's page, takes up a rank and gains nothing.
    let id_of = |hit: &serde_json::Value| {
        hit["source"]
            .as_str()
            .unwrap_or_default()
            .replace("raw/", "")
            .replace(".md", "")
    };
    let rank = |query: &str| {
        project.run(&["search", "--", query]).0["hits"]
            .as_array()
            .unwrap()
            .iter()
            .map(id_of)
            .collect()
    };
    println!(
        "beleg search, {} queries: nDCG@10 {:.4}",
        queries.len(),
        ndcg(&queries, rank)
    );
}
