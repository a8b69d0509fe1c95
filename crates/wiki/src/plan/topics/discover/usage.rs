//! Counts how the prose uses each candidate, and tells from that whether it is a noun.

use std::{cmp::Reverse, collections::BTreeMap, ops::Range};

use rayon::prelude::*;
use sources::vocabulary::grammar::{Grammar, Sign, Writing};

use super::{SOURCES_PER_BATCH, runs::Runs, sentence_texts, signals::Candidate};
use crate::{corpus::Source, plan::topics::phrases::Phrases};

/// A noun ends its run in at least this share of its mentions. An adjective rarely does.
const MIN_SHARE_AS_HEAD: f64 = 0.4;

/// Chinese runs also hold every verb that no list has, so a noun starts or ends them less often.
const MIN_SHARE_AT_CHINESE_BORDER: f64 = 0.25;

/// Many nouns are verbs as well. Above this share of mentions, the verb is the main sense.
const MAX_SHARE_AS_VERB: f64 = 0.25;

/// A spelling is common if at least one mention in this many has it.
const MENTIONS_PER_COMMON_SPELLING: u32 = 8;

/// A shorter word that ends like an adjective, such as "table" or "feed", is often a noun.
const MIN_ADJECTIVE_BYTES: usize = 6;

/// How the prose uses one phrase.
#[derive(Clone, Default)]
pub(super) struct Usage {
    /// The mentions outside code.
    pub(super) mentions: u32,
    /// Each source with such mentions and their number, in the order of the sources.
    pub(super) by_source: Vec<(usize, u32)>,
    /// Mentions in code style, which are of a name and not of a concept.
    as_code: u32,
    /// Mentions that start their run.
    as_start: u32,
    /// Mentions that end their run, and so qualify no other word.
    as_head: u32,
    /// Mentions that look like a verb's.
    as_verb: u32,
    /// Mentions after a determiner.
    after_determiner: u32,
    /// How it is written in mid-sentence.
    spellings: BTreeMap<String, u32>,
}

impl Usage {
    /// The shortest common spelling, which is the singular if the sources use it.
    pub(super) fn spelling(&self) -> Option<&str> {
        let total: u32 = self.spellings.values().sum();
        self.spellings
            .iter()
            .filter(|(_, count)| **count * MENTIONS_PER_COMMON_SPELLING >= total)
            .min_by_key(|(spelling, count)| (spelling.len(), Reverse(**count)))
            .map(|(spelling, _)| spelling.as_str())
    }

    pub(super) fn mentions_in(&self, source: usize) -> u32 {
        match self.by_source.binary_search_by_key(&source, |(at, _)| *at) {
            Ok(index) => self.by_source[index].1,
            Err(_) => 0,
        }
    }

    /// Whether the phrase is mostly used as a noun in running text.
    pub(super) fn is_noun(&self, grammar: &Grammar) -> bool {
        let Some(spelling) = self.spelling() else {
            return false;
        };
        if self.as_code > self.mentions || self.share(self.as_verb) > MAX_SHARE_AS_VERB {
            return false;
        }
        let last_word = spelling.rsplit([' ', '-']).next().unwrap_or(spelling);
        match grammar.writing {
            Writing::CapitalNouns => last_word.starts_with(char::is_uppercase),
            Writing::Chinese => {
                self.share(self.as_start.min(self.as_head)) >= MIN_SHARE_AT_CHINESE_BORDER
            }
            Writing::Japanese => self.share(self.as_head) >= MIN_SHARE_AS_HEAD,
            // A name often qualifies other words, as in "Terraform module", and is a noun even so.
            Writing::Spaced if spelling.starts_with(char::is_uppercase) => true,
            Writing::Spaced => {
                self.share(self.as_head) >= MIN_SHARE_AS_HEAD
                    && !self.is_adjective(last_word, grammar)
            }
        }
    }

    /// An ending is not enough, since "variable" is a noun. Only a noun has a plural.
    fn is_adjective(&self, last_word: &str, grammar: &Grammar) -> bool {
        let has_ending = |word: &str| {
            let mut endings = grammar.adjective_endings.iter();
            endings.any(|ending| word.ends_with(ending))
        };
        last_word.len() >= MIN_ADJECTIVE_BYTES
            && self.spellings.keys().all(|spelling| has_ending(spelling))
    }

    /// The share of mentions that follow a determiner.
    pub(super) fn share_after_determiner(&self) -> f64 {
        self.share(self.after_determiner)
    }

    /// The usage of this phrase and another, as if they were one.
    pub(super) fn together_with(&self, other: &Self) -> Self {
        let mut by_source: BTreeMap<_, _> = self.by_source.iter().copied().collect();
        for (source, mentions) in &other.by_source {
            *by_source.entry(*source).or_default() += mentions;
        }
        let mut both = self.clone();
        both.add_counts(other.clone());
        both.by_source = by_source.into_iter().collect();
        both
    }

    fn share(&self, part: u32) -> f64 {
        f64::from(part) / f64::from(self.mentions.max(1))
    }

    fn add_source(&mut self, source: usize, usage: Self) {
        if usage.mentions > 0 {
            self.by_source.push((source, usage.mentions));
        }
        self.add_counts(usage);
    }

    fn add_counts(&mut self, usage: Self) {
        self.mentions += usage.mentions;
        self.as_code += usage.as_code;
        self.as_start += usage.as_start;
        self.as_head += usage.as_head;
        self.as_verb += usage.as_verb;
        self.after_determiner += usage.after_determiner;
        for (spelling, count) in usage.spellings {
            *self.spellings.entry(spelling).or_default() += count;
        }
    }

    fn add_mention(&mut self, runs: &Runs<'_>, phrase: &Range<usize>, grammar: &Grammar) {
        if runs.has_code(phrase) {
            self.as_code += 1;
            return;
        }
        let tokens = &runs.tokens;
        let previous = tokens.word_before(phrase.start);
        let next = tokens.continuation(phrase.end);
        let is_in = |word: Option<&str>, list: &[&str]| word.is_some_and(|it| list.contains(&it));
        let rest = &tokens.text[tokens.bytes_of(phrase).end..];
        let has_object = grammar.writing == Writing::Spaced && is_in(next, &grammar.determiners);
        let is_verb = has_object
            || is_in(previous, &grammar.before_verbs)
            || grammar.after_verbs.iter().any(|it| rest.starts_with(it));
        let is_head = !runs.continues_run(phrase.end) && !rest.starts_with('-');

        self.mentions += 1;
        self.as_start += u32::from(!runs.continues_run(phrase.start));
        self.as_head += u32::from(is_head);
        self.as_verb += u32::from(is_verb);
        self.after_determiner += u32::from(is_in(previous, &grammar.determiners));
        if has_form_for_title(runs, phrase, grammar) {
            let spelling = tokens.text_of(phrase).to_owned();
            *self.spellings.entry(spelling).or_default() += 1;
        }
    }
}

/// The usage of each candidate.
pub(super) fn usages(sources: &[&Source], candidates: &[Candidate]) -> Vec<Usage> {
    let mut phrases = Phrases::default();
    for (id, candidate) in candidates.iter().enumerate() {
        phrases.insert(candidate.grammar.language, candidate.key.clone(), id);
    }
    let mut usages = vec![Usage::default(); candidates.len()];
    for (batch_index, batch) in sources.chunks(SOURCES_PER_BATCH).enumerate() {
        let counted: Vec<_> = batch
            .par_iter()
            .map(|source| usages_in(source, &phrases))
            .collect();
        for (offset, of_source) in counted.into_iter().enumerate() {
            for (id, usage) in of_source {
                usages[id].add_source(batch_index * SOURCES_PER_BATCH + offset, usage);
            }
        }
    }
    usages
}

fn usages_in(source: &Source, phrases: &Phrases) -> BTreeMap<usize, Usage> {
    let grammar = Grammar::of(&source.document);
    let mut usages: BTreeMap<usize, Usage> = BTreeMap::new();
    for text in sentence_texts(source) {
        let runs = Runs::new(text, grammar);
        for (id, phrase) in phrases.find(&runs.tokens, grammar.language) {
            let mut gaps = (phrase.start + 1..phrase.end).map(|at| runs.tokens.gap_before(at));
            if runs.has_code(&phrase) || gaps.all(|gap| matches!(gap, "" | " " | "-")) {
                let usage = usages.entry(id).or_default();
                usage.add_mention(&runs, &phrase, grammar);
            }
        }
    }
    usages
}

/// Whether a mention is spelled as a title would spell the phrase.
fn has_form_for_title(runs: &Runs<'_>, phrase: &Range<usize>, grammar: &Grammar) -> bool {
    let first = runs.tokens.words[phrase.start].text;
    if first.starts_with(|sign| Sign::of(sign).is_some()) {
        return true;
    }
    // A capital at the start of a sentence says nothing about the word.
    let Some(previous) = runs.tokens.word_before(phrase.start) else {
        return false;
    };
    let starts_with_adjective = grammar.writing == Writing::CapitalNouns
        && phrase.len() > 1
        && !runs.is_capitalized(phrase.start);
    if !starts_with_adjective {
        return true;
    }
    // A German adjective has that form only where it ends in "e" and no article or other adjective
    // has put it there.
    let follows_adjective = previous.ends_with('e') && !grammar.language.is_stop_word(previous);
    first.ends_with('e') && !follows_adjective && !grammar.declining_words.contains(&previous)
}
