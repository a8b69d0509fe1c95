//! How well `search` ranks, beside a plain stemmed BM25, on labelled queries.
//!
//! Usage: cargo bench --bench ranking -- FOLDER
//!
//! The folder holds `corpus.jsonl`, with the keys `_id`, `title` and `text`, and `train.jsonl`,
//! with the keys `query` and `relevant`.
#![allow(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and may panic"
)]

mod support;

use std::{collections::BTreeMap, fs, path::Path};

use frostem::{Algorithm, Stemmer};
use serde::{Deserialize, de::DeserializeOwned};
use support::{Scratch, TextFile, folder_arguments};

/// How many hits count. It is also the number that `search` shows by default.
const RANKS: usize = 10;

/// The values of BM25's `k1` and `b` that are in common use.
const BM25_PARAMETERS: [(f64, f64); 3] = [(1.2, 0.75), (1.5, 0.75), (0.9, 0.4)];

#[derive(Deserialize)]
struct Document {
    #[serde(rename = "_id")]
    id: String,
    title: String,
    text: String,
}

#[derive(Deserialize)]
struct LabelledQuery {
    query: String,
    /// The ids of the documents that should be found.
    relevant: Vec<String>,
}

fn read_json_lines<T: DeserializeOwned>(file: &Path) -> Vec<T> {
    let text = fs::read_to_string(file).unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The stems of a text's words, without stop words.
fn stems(text: &str) -> Vec<String> {
    let stemmer = Stemmer::new(Algorithm::English);
    let stop_words = stop_words::get("en");
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && !stop_words.contains(word))
        .map(|word| stemmer.stem(word).into_owned())
        .collect()
}

/// The baseline. It knows a document by its position in the corpus.
struct Bm25<'a> {
    corpus: &'a [Document],
    /// For each stem, how often each document has it.
    counts: BTreeMap<String, BTreeMap<usize, f64>>,
    /// How many stems each document has.
    lengths: Vec<f64>,
}

impl<'a> Bm25<'a> {
    fn new(corpus: &'a [Document]) -> Self {
        let mut counts = BTreeMap::<String, BTreeMap<usize, f64>>::new();
        let mut lengths = Vec::new();
        for (position, document) in corpus.iter().enumerate() {
            let stems = stems(&format!("{} {}", document.title, document.text));
            lengths.push(stems.len() as f64);
            for stem in stems {
                *counts.entry(stem).or_default().entry(position).or_default() += 1.0;
            }
        }
        Self {
            corpus,
            counts,
            lengths,
        }
    }

    /// The ids of the best documents, best first.
    fn search(&self, query: &str, k1: f64, b: f64) -> Vec<String> {
        let documents = self.corpus.len() as f64;
        let mean_length = self.lengths.iter().sum::<f64>() / documents;
        let mut scores = vec![0.0; self.corpus.len()];
        for counts in stems(query).iter().filter_map(|stem| self.counts.get(stem)) {
            let with_stem = counts.len() as f64;
            let rarity = (1.0 + (documents - with_stem + 0.5) / (with_stem + 0.5)).ln();
            for (&position, count) in counts {
                let length_factor = 1.0 - b + b * self.lengths[position] / mean_length;
                scores[position] += rarity * count * (k1 + 1.0) / (count + k1 * length_factor);
            }
        }
        let mut ranking: Vec<_> = (0..self.corpus.len()).collect();
        ranking.sort_by(|&first, &second| scores[second].total_cmp(&scores[first]));
        ranking
            .iter()
            .take(RANKS)
            .map(|&position| self.corpus[position].id.clone())
            .collect()
    }
}

/// The ids of the documents that beleg finds, best first.
fn beleg_search(project: &Scratch, query: &str) -> Vec<String> {
    let found = project.run(&["search", "--", query]).json;
    let mut ids = Vec::new();
    for hit in found["hits"].as_array().unwrap() {
        // A hit with no source, such as a topic's page, takes up a rank and gains nothing.
        let source = hit["source"].as_str().unwrap_or_default();
        ids.push(source.replace("raw/", "").replace(".md", ""));
    }
    ids
}

/// What a relevant document is worth at a rank, counted from 0.
fn gain(rank: usize) -> f64 {
    1.0 / (rank as f64 + 2.0).log2()
}

/// The mean nDCG@10 of `search`: what its hits gain, as a share of what the best ones would.
fn mean_ndcg(queries: &[LabelledQuery], search: impl Fn(&str) -> Vec<String>) -> f64 {
    let mut sum = 0.0;
    for LabelledQuery { query, relevant } in queries {
        let mut gained = 0.0;
        for (rank, id) in search(query).iter().enumerate() {
            if relevant.contains(id) {
                gained += gain(rank);
            }
        }
        let ideal: f64 = (0..relevant.len().min(RANKS)).map(gain).sum();
        sum += gained / ideal;
    }
    sum / queries.len() as f64
}

fn main() {
    let Some(folder) = folder_arguments("ranking -- FOLDER").pop() else {
        return;
    };
    let corpus: Vec<Document> = read_json_lines(&folder.join("corpus.jsonl"));
    let queries: Vec<LabelledQuery> = read_json_lines(&folder.join("train.jsonl"));

    let baseline = Bm25::new(&corpus);
    for (k1, b) in BM25_PARAMETERS {
        let ndcg = mean_ndcg(&queries, |query| baseline.search(query, k1, b));
        println!("stemmed BM25, k1 {k1}, b {b}: nDCG@10 {ndcg:.4}");
    }

    let sources: Vec<_> = corpus
        .iter()
        .map(|document| TextFile {
            name: format!("{}.md", document.id),
            text: format!("# {}\n\n{}\n", document.title, document.text),
        })
        .collect();
    let project = Scratch::with_sources(&sources);
    project.run(&["compile"]);
    let ndcg = mean_ndcg(&queries, |query| beleg_search(&project, query));
    println!("beleg search, {} queries: nDCG@10 {ndcg:.4}", queries.len());
}
