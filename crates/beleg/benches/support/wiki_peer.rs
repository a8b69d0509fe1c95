//! A stand-in for the model of the peer llm-wiki-compiler.
//!
//! That program asks for the concepts of each source, and then for a page on each concept. The
//! answers here give it about as much work as a real model's would.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{TextFile, peer::tool_call};

/// How many concepts a source shares with others, beside the one that is its own.
const SHARED_CONCEPTS: usize = 2;
/// A page cites the first few lines of its first few sources, and only the start of each line.
const MAX_SOURCES_CITED: usize = 6;
const MAX_LINES_CITED: usize = 3;
const MAX_CLAIM_WORDS: usize = 30;
/// A shorter line is likely a heading.
const MIN_LINE_BYTES: usize = 26;
/// A shorter word is likely an everyday one.
const MIN_WORD_LETTERS: usize = 4;

/// Answers from what it knows of the whole corpus.
pub(crate) struct WikiModel {
    source_count: usize,
    /// For each word, the number of sources that have it.
    sources_with: BTreeMap<String, usize>,
}

impl WikiModel {
    pub(crate) fn new(sources: &[TextFile]) -> Self {
        let mut sources_with = BTreeMap::new();
        for source in sources {
            let distinct_words: BTreeSet<_> = words(&source.text).collect();
            for word in distinct_words {
                *sources_with.entry(word).or_default() += 1;
            }
        }
        Self {
            source_count: sources.len(),
            sources_with,
        }
    }

    /// The assistant's message for a request.
    pub(crate) fn answer(&self, request: &Value) -> Value {
        let prompt = request["messages"][0]["content"]
            .as_str()
            .unwrap_or_default();
        let Some((_, source)) = prompt.split_once("--- SOURCE DOCUMENT ---") else {
            return json!({"role": "assistant", "content": page(prompt)});
        };
        let mut names = vec![format!("Source {:x}", checksum(source))];
        names.extend(self.shared_words(source).into_iter().take(SHARED_CONCEPTS));
        let concepts: Vec<_> = names
            .iter()
            .map(|name| {
                let summary = format!("About {name}.");
                json!({"summary": summary, "concept": name, "is_new": true})
            })
            .collect();
        tool_call(0, "extract_concepts", &json!({"concepts": concepts}))
    }

    /// The words of `source` that another source has too, by falling TF-IDF weight.
    fn shared_words(&self, source: &str) -> Vec<String> {
        let mut weights = BTreeMap::<String, f64>::new();
        for word in words(source) {
            let sources = self.sources_with.get(&word).copied().unwrap_or(0);
            if sources > 1 {
                let rarity = (self.source_count as f64 / sources as f64).ln();
                *weights.entry(word).or_default() += rarity;
            }
        }
        let mut ranked: Vec<_> = weights.keys().cloned().collect();
        ranked.sort_by(|a, b| weights[b].total_cmp(&weights[a]));
        ranked
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_ascii_alphabetic())
        .filter(|word| word.len() >= MIN_WORD_LETTERS)
        .map(str::to_lowercase)
}

/// A number that tells sources apart, and is the same in every run.
fn checksum(text: &str) -> u32 {
    text.bytes().fold(0, |sum: u32, byte| {
        sum.wrapping_mul(31).wrapping_add(byte.into())
    })
}

/// A page of cited claims. The prompt shows each source as `--- SOURCE: NAME ---`, followed by
/// lines of the form `NUMBER | TEXT`.
fn page(prompt: &str) -> String {
    let mut claims = Vec::new();
    for source in prompt
        .split("\n--- SOURCE: ")
        .skip(1)
        .take(MAX_SOURCES_CITED)
    {
        let (file, text) = source.split_once(" ---\n").unwrap_or_default();
        let long_lines = text
            .lines()
            .filter_map(|line| line.split_once(" | "))
            .filter(|(_, line)| line.len() >= MIN_LINE_BYTES);
        for (number, line) in long_lines.take(MAX_LINES_CITED) {
            let number = number.trim();
            let start = words(line)
                .take(MAX_CLAIM_WORDS)
                .collect::<Vec<_>>()
                .join(" ");
            claims.push(format!("It says {start}. ^[{file}:{number}-{number}]"));
        }
    }
    format!("# Page\n\n{}", claims.join("\n\n"))
}
