//! The search page and its data: one index of words, and the pages' text in shards for snippets.
//!
//! A browser has no stemmer, so the index lists the forms of each stem that the wiki uses.

use std::collections::{BTreeMap, BTreeSet};

use evidence::{Language, normalize, words};
use foldhash::HashMap;
use maud::html;
use project::RelPathBuf;
use rayon::prelude::*;
use serde_json::json;
use sources::slug::slug;
use wiki::view::Library;

use crate::{
    address,
    article::Article,
    frame::{self, Frame},
    output::Files,
    status,
};

/// A shard takes further pages until it has this much text.
const SHARD_BYTES: usize = 24_000;

/// How many times a word of the title counts.
const TITLE_WEIGHT: u32 = 5;

/// The words that share a stem, and where they occur.
#[derive(Default)]
struct Stem {
    forms: BTreeSet<String>,
    /// How often each page has it.
    pages: BTreeMap<usize, u32>,
}

pub(crate) fn files(library: &Library, articles: &[Article<'_>]) -> Files {
    let aliases: BTreeMap<_, _> = library
        .aliases
        .iter()
        .map(|(term, aliases)| (slug(term), aliases))
        .collect();
    let names = |article: &Article<'_>| {
        let mut names = vec![article.page.title.clone()];
        if let Some(aliases) = aliases.get(&slug(&article.page.title)) {
            names.extend_from_slice(aliases);
        }
        names
    };
    let counts: Vec<_> = articles
        .par_iter()
        .map(|article| count_words(article, &names(article)))
        .collect();

    let mut files = Files::from([page(library)]);
    let mut pages = Vec::new();
    for (shard, articles) in shards(articles).into_iter().enumerate() {
        let texts: Vec<_> = articles.iter().map(|article| &article.pieces).collect();
        files.insert(
            format!("data/text-{shard}.js").into(),
            frame::data_script(&texts),
        );
        for (place, article) in articles.iter().enumerate() {
            let length: u32 = counts[pages.len()].values().sum();
            let href = address::href_from_top(&article.address);
            // search.js reads these values by their position.
            pages.push(json!([
                names(article),
                href,
                length,
                shard,
                place,
                status::labels(&article.page.status)
            ]));
        }
    }
    let stems: Vec<_> = stems(articles, &counts)
        .into_values()
        .map(Stem::packed)
        .collect();
    files.insert(
        "data/search.js".into(),
        frame::data_script(&json!({ "pages": pages, "stems": stems })),
    );
    files
}

fn page(library: &Library) -> (RelPathBuf, String) {
    let frame = Frame {
        site: &library.name,
        address: address::SEARCH,
        title: "Search",
        description: None,
    };
    frame.around(html! {
        header.title { h1 { "Search" } }
        div.search {
            (frame::search_form(address::SEARCH))
            noscript {
                p.notice.quiet {
                    "Searching needs JavaScript. The "
                    a href=(address::INDEX.as_str()) { "index" }
                    " lists all pages."
                }
            }
            p.aside role="status" {}
            ol.hits {}
            button.further type="button" hidden { "Show more" }
        }
        script src="assets/search.js" defer {}
    })
}

/// Groups the pages so that a browser loads only a little text for each hit.
fn shards<'a, 'b>(articles: &'a [Article<'b>]) -> Vec<&'a [Article<'b>]> {
    let mut shards = Vec::new();
    let mut first = 0;
    let mut bytes = 0;
    for (index, article) in articles.iter().enumerate() {
        for piece in &article.pieces {
            bytes += piece.text.len();
        }
        if bytes >= SHARD_BYTES || index + 1 == articles.len() {
            shards.push(&articles[first..=index]);
            first = index + 1;
            bytes = 0;
        }
    }
    shards
}

/// How often a page has each word, in lower case.
fn count_words(article: &Article<'_>, names: &[String]) -> BTreeMap<String, u32> {
    let mut counts = BTreeMap::new();
    for name in names {
        add_words(&mut counts, name, TITLE_WEIGHT);
    }
    for piece in &article.pieces {
        add_words(&mut counts, &piece.text, 1);
    }
    counts
}

/// Scripts without spaces count by sign and by pair of signs.
fn add_words(counts: &mut BTreeMap<String, u32>, text: &str, weight: u32) {
    let text = normalize::folded(text);
    let mut last_sign: Option<evidence::Word<'_>> = None;
    for word in words(&text) {
        if let Some(before) = last_sign
            && word.is_single_sign
            && before.end() == word.start
        {
            let pair = &text[before.start..word.end()];
            *counts.entry(pair.to_owned()).or_default() += weight;
        }
        *counts.entry(word.text.to_owned()).or_default() += weight;
        last_sign = word.is_single_sign.then_some(word);
    }
}

/// Groups the words that `counts` has for each of the `articles` by their stems.
fn stems(articles: &[Article<'_>], counts: &[BTreeMap<String, u32>]) -> BTreeMap<String, Stem> {
    let mut stems: BTreeMap<String, Stem> = BTreeMap::new();
    // Stemming is slow, so each word is stemmed once.
    let mut known: HashMap<(Language, &str), String> = HashMap::default();
    for (page, (article, counts)) in articles.iter().zip(counts).enumerate() {
        for (word, count) in counts {
            let key = known.entry((article.language, word)).or_insert_with(|| {
                let key = fold(&article.language.stem(word));
                stems
                    .entry(key.clone())
                    .or_default()
                    .forms
                    .extend([fold(word), key.clone()]);
                key
            });
            if let Some(stem) = stems.get_mut(key) {
                *stem.pages.entry(page).or_default() += count;
            }
        }
    }
    stems
}

/// A lower-case word without its accents. `fold` in search.js does the same to a query.
fn fold(word: &str) -> String {
    normalize::composed(&normalize::without_accents(word)).replace('ß', "ss")
}

impl Stem {
    /// The forms and the postings, each separated by spaces. A posting is the distance from the
    /// page before, followed by `:COUNT` unless the count is 1.
    fn packed(self) -> (String, String) {
        let mut postings = Vec::new();
        let mut previous = 0;
        for (page, count) in self.pages {
            let step = page - previous;
            previous = page;
            postings.push(match count {
                1 => step.to_string(),
                _ => format!("{step}:{count}"),
            });
        }
        (Vec::from_iter(self.forms).join(" "), postings.join(" "))
    }
}
