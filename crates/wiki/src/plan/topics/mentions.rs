//! Finds the passages that mention each topic, and gives them points for how much they do.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use evidence::{Digest, Language, Passage, Text};
use rayon::prelude::*;
use sources::{
    document::Section,
    vocabulary::{self, grammar::Grammar},
};

use super::{
    Term, definition,
    phrases::{Phrases, Tokens, phrase_key},
};
use crate::corpus::{self, Source};

/// Points for each time that a passage has the term, up to [`MAX_COUNTED_MENTIONS`] times.
pub(super) const FOR_MENTION: u32 = 2;
const MAX_COUNTED_MENTIONS: u32 = 5;

/// Points for the first passage under a heading with the term, and for each later one.
const FOR_OPENING_HEADING: u32 = 6;
const FOR_HEADING: u32 = 3;

/// Points for the opening or the decision of a source with the term in its title, and for each of
/// its other passages.
const FOR_OPENING_TITLE: u32 = 12;
const FOR_TITLE: u32 = 4;

/// Headings of sections with ideas that were not taken up. Their passages get half the points.
const ASIDE_HEADINGS: &[&str] = &[
    "alternatives",
    "alternatives considered",
    "drawbacks",
    "open questions",
    "unresolved questions",
    "alternativen",
];

/// Headings of the section in which a record states its decision.
const DECISION_HEADINGS: &[&str] = &["decision", "decision outcome", "entscheidung"];

/// Finds topics in text. A topic is known by its index.
pub(super) struct TopicFinder {
    languages: BTreeSet<Language>,
    spellings: Phrases,
    exceptions: Phrases,
}

impl TopicFinder {
    /// A finder without topics, for the languages of `sources`.
    pub(super) fn new(sources: &[Source]) -> Self {
        Self {
            languages: corpus::languages(sources),
            spellings: Phrases::default(),
            exceptions: Phrases::default(),
        }
    }

    /// Makes `term` a name of `topic`.
    pub(super) fn add(&mut self, topic: usize, term: &Term) {
        for &language in &self.languages {
            for spelling in term.spellings() {
                let key = phrase_key(spelling, language);
                self.spellings.insert(language, key, topic);
            }
            for phrase in &term.except {
                let key = phrase_key(phrase, language);
                self.exceptions.insert(language, key, topic);
            }
        }
    }

    /// Each topic with the words at which it occurs, unless they lie within one of its exceptions.
    pub(super) fn find(
        &self,
        tokens: &Tokens<'_>,
        language: Language,
    ) -> Vec<(usize, Range<usize>)> {
        let mut found = self.spellings.find(tokens, language);
        if !found.is_empty() {
            for (excepted, phrase) in self.exceptions.find(tokens, language) {
                found.retain(|(topic, words)| {
                    *topic != excepted || words.start < phrase.start || words.end > phrase.end
                });
            }
        }
        found
    }

    pub(super) fn topics_in(&self, text: &str, language: Language) -> BTreeSet<usize> {
        let found = self.find(&Tokens::new(text, language), language);
        found.into_iter().map(|(topic, _)| topic).collect()
    }
}

/// A passage that has a topic in its text, its heading or its source's title.
pub(super) struct Mention {
    pub(super) topic: usize,
    pub(super) points: u32,
    /// The passage's digest breaks ties, so that renaming a source changes no choice.
    pub(super) digest: Digest,
    pub(super) source: usize,
    /// The index of the section, and that of the passage within it.
    pub(super) position: (usize, usize),
    /// Whether the source's title has the topic.
    pub(super) is_in_title: bool,
    /// Whether the section's heading has the topic.
    pub(super) is_in_heading: bool,
    /// Whether it is the opening or the decision of a source with the topic in its title.
    pub(super) speaks_for_title: bool,
    /// Whether the passage may define the topic, by a sentence or as an entry of a glossary.
    pub(super) may_define: bool,
}

impl Mention {
    pub(super) fn locate<'a>(&self, sources: &'a [Source]) -> (&'a Section, &'a Passage) {
        let (section, passage) = self.position;
        let section = &sources[self.source].document.sections[section];
        (section, &section.passages[passage])
    }
}

/// What the text of one passage has of one topic.
#[derive(Default)]
struct Uses {
    count: u32,
    has_definition: bool,
}

/// For each spelling, how many sources have it.
pub(crate) fn sources_using(sources: &[Source], spellings: &[&str]) -> Vec<usize> {
    let mut finder = TopicFinder::new(sources);
    for (index, spelling) in spellings.iter().enumerate() {
        finder.add(index, &Term::new(spelling));
    }
    let used_by_source: Vec<BTreeSet<_>> = sources
        .par_iter()
        .map(|source| {
            let mentions = mentions_in(0, source, "", &finder);
            mentions.iter().map(|mention| mention.topic).collect()
        })
        .collect();
    let mut counts = vec![0; spellings.len()];
    for spelling in used_by_source.into_iter().flatten() {
        counts[spelling] += 1;
    }
    counts
}

/// The mentions of all topics in `source`, which has this `index` and this `title`.
pub(super) fn mentions_in(
    index: usize,
    source: &Source,
    title: &str,
    finder: &TopicFinder,
) -> Vec<Mention> {
    let language = source.document.language;
    let grammar = Grammar::of(&source.document);
    let is_glossary = grammar.is_glossary(title);
    let in_title = finder.topics_in(title, language);
    let mut mentions = Vec::new();
    for (section_index, section) in source.document.sections.iter().enumerate() {
        let heading = section.headings.last().map_or("", Text::plain);
        let in_heading = finder.topics_in(heading, language);
        let is_decision = vocabulary::is_one_of(heading, DECISION_HEADINGS);
        let is_aside = section
            .headings
            .iter()
            .any(|heading| vocabulary::is_one_of(heading.plain(), ASIDE_HEADINGS));

        for (passage_index, passage) in section.passages.iter().enumerate() {
            let opens_section = passage_index == 0;
            let opens_source = opens_section && (section_index == 0 || is_decision);
            let mut uses = uses_in(passage, finder, language, grammar);
            // An opening passage speaks of its heading and its title without repeating them.
            if opens_section {
                for topic in &in_heading {
                    uses.entry(*topic).or_default();
                }
            }
            if opens_source {
                for topic in &in_title {
                    uses.entry(*topic).or_default();
                }
            }
            let is_entry = !uses.is_empty()
                && definition::glossary_term(section, passage, is_glossary, grammar).is_some();
            for (topic, uses) in uses {
                let mut mention = Mention {
                    topic,
                    points: 0,
                    digest: passage.digest,
                    source: index,
                    position: (section_index, passage_index),
                    is_in_title: in_title.contains(&topic),
                    is_in_heading: in_heading.contains(&topic),
                    speaks_for_title: opens_source && in_title.contains(&topic),
                    may_define: !is_aside && (uses.has_definition || is_entry),
                };
                mention.points = points(&mention, uses.count, is_aside);
                mentions.push(mention);
            }
        }
    }
    mentions
}

fn uses_in(
    passage: &Passage,
    finder: &TopicFinder,
    language: Language,
    grammar: &Grammar,
) -> BTreeMap<usize, Uses> {
    let mut by_topic: BTreeMap<usize, Uses> = BTreeMap::new();
    for text in passage.texts() {
        let tokens = Tokens::new(text.plain(), language);
        for (topic, words) in finder.find(&tokens, language) {
            let uses = by_topic.entry(topic).or_default();
            uses.count += 1;
            uses.has_definition |= definition::is_defined_at(&tokens, &words, grammar);
        }
    }
    by_topic
}

fn points(mention: &Mention, count: u32, is_aside: bool) -> u32 {
    let (_, passage_index) = mention.position;
    let mut points = FOR_MENTION * count.min(MAX_COUNTED_MENTIONS);
    if mention.is_in_heading && passage_index == 0 {
        points += FOR_OPENING_HEADING;
    } else if mention.is_in_heading {
        points += FOR_HEADING;
    }
    if mention.speaks_for_title {
        points += FOR_OPENING_TITLE;
    } else if mention.is_in_title {
        points += FOR_TITLE;
    }
    if is_aside { points.div_ceil(2) } else { points }
}
