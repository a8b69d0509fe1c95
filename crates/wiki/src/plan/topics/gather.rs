//! Chooses, for each term, the passages that are most about it.

use std::collections::{BTreeMap, BTreeSet};

use evidence::{Digest, Language, Passage, Text, ends_sentence, words};
use rayon::prelude::*;
use sources::{
    document::Section,
    vocabulary::{self, Words, word_set},
};

use super::phrases::{Phrases, Tokens, phrase_key};
use crate::{
    corpus::{self, Source},
    plan::quotation::Quotation,
};

const MAX_PASSAGES: usize = 12;
const MAX_PASSAGES_A_SOURCE: usize = 2;

/// A longer list is mostly about other things.
const MAX_ITEMS: usize = 4;

/// A passage that only mentions a term in passing is taken until a page has this many.
const MIN_PASSAGES: usize = 4;

// Points for how much a passage is about a term.
const FOR_HEADING: u32 = 6;
const FOR_TITLE: u32 = 4;
const FOR_MENTION: u32 = 2;
const MAX_COUNTED_MENTIONS: u32 = 5;
const FOR_DEFINITION: u32 = 6;
const IN_PASSING: u32 = 2 * FOR_MENTION;

/// Sections of ideas that were not taken up.
const ASIDE_HEADINGS: &[&str] = &[
    "alternatives",
    "alternatives considered",
    "drawbacks",
    "open questions",
    "unresolved questions",
    "alternativen",
];
const DECISION_HEADINGS: &[&str] = &["decision", "decision outcome", "entscheidung"];
static INDEFINITE_ARTICLES: Words = word_set!("a an ein eine");
static COPULAS: Words = word_set!("are is ist sind");
static EXPLAINING_VERBS: Words = word_set!(
    "allow allows consist consists define defines enable enables let lets make makes mean means \
     provide provides represent represents bezeichnet bieten bietet definieren definiert \
     erlauben erlaubt ermöglichen ermöglicht"
);

/// A passage that a topic's page cites.
#[derive(Debug)]
pub(crate) struct Pick<'a> {
    pub(crate) source: usize,
    pub(crate) section: &'a Section,
    pub(crate) passage: &'a Passage,
    /// A sentence with the term in it, where the passage has a sound one.
    pub(crate) quotation: Option<Quotation>,
}

#[derive(Debug, Default)]
pub(crate) struct Gathered<'a> {
    /// In the order of the sources and their text.
    pub(crate) picks: Vec<Pick<'a>>,
    pub(crate) description: Option<String>,
}

/// A passage that has a term in its text, its heading or its source's title.
struct Mention {
    points: u32,
    /// Breaks ties, so that renaming a source changes no choice.
    passage: Digest,
    source: usize,
    /// The section, and the passage within it.
    position: (usize, usize),
    /// Whether it is the opening or the decision of a source with the term in its title.
    is_titled: bool,
    /// Whether it is that, or the first passage under a heading with the term in it.
    opens_subject: bool,
}

/// For each topic, given as its spellings and the sources that its page has anyway, what to add.
pub(crate) fn gather<'a>(
    sources: &'a [Source],
    titles: &[String],
    topics: &[(Vec<&str>, &[usize])],
) -> Vec<Gathered<'a>> {
    let phrases = phrases_of(
        sources,
        topics.iter().map(|(spellings, _)| spellings.as_slice()),
    );
    let mut mentions: Vec<Vec<Mention>> = topics.iter().map(|_| Vec::new()).collect();
    if !topics.is_empty() {
        let found: Vec<_> = (0..sources.len())
            .into_par_iter()
            .map(|index| mentions_in(index, &sources[index], &titles[index], &phrases))
            .collect();
        for (topic, mention) in found.into_iter().flatten() {
            if !topics[topic].1.contains(&mention.source) {
                mentions[topic].push(mention);
            }
        }
    }
    mentions
        .into_par_iter()
        .enumerate()
        .map(|(topic, mentions)| select(sources, &phrases, topic, mentions))
        .collect()
}

/// Finds each topic, given as its spellings, in each language that a source has.
fn phrases_of<'a>(sources: &[Source], topics: impl Iterator<Item = &'a [&'a str]>) -> Phrases {
    let languages = corpus::languages(sources);
    let mut phrases = Phrases::default();
    for (topic, spellings) in topics.enumerate() {
        for (spelling, language) in spellings
            .iter()
            .flat_map(|spelling| languages.iter().map(move |language| (spelling, *language)))
        {
            phrases.insert(language, phrase_key(spelling, language), topic);
        }
    }
    phrases
}

/// For each spelling, how many sources have it.
pub(crate) fn sources_using(sources: &[Source], spellings: &[&str]) -> Vec<usize> {
    let phrases = phrases_of(sources, spellings.chunks(1));
    let used_by = |source| {
        mentions_in(0, source, "", &phrases)
            .into_iter()
            .map(|(spelling, _)| spelling)
            .collect::<BTreeSet<_>>()
    };
    let mut counts = vec![0; spellings.len()];
    let used: Vec<_> = sources.par_iter().map(used_by).collect();
    for spelling in used.into_iter().flatten() {
        counts[spelling] += 1;
    }
    counts
}

fn mentions_in(
    index: usize,
    source: &Source,
    title: &str,
    phrases: &Phrases,
) -> Vec<(usize, Mention)> {
    let language = source.document.language;
    let topics_of = |text: &str| {
        phrases
            .find(&Tokens::new(text, language), language)
            .into_iter()
            .map(|(topic, _)| topic)
    };
    let in_title: BTreeSet<_> = topics_of(title).collect();
    let mut found = Vec::new();
    for (section_index, section) in source.document.sections.iter().enumerate() {
        let in_heading: BTreeSet<_> = section
            .headings
            .last()
            .into_iter()
            .flat_map(|heading| topics_of(heading.plain()))
            .collect();
        let is_aside = section
            .headings
            .iter()
            .any(|heading| vocabulary::is_one_of(heading.plain(), ASIDE_HEADINGS));
        let is_decision = section
            .headings
            .last()
            .is_some_and(|heading| vocabulary::is_one_of(heading.plain(), DECISION_HEADINGS));
        for (passage_index, passage) in section.passages.iter().enumerate() {
            let speaks_for_title = passage_index == 0 && (section_index == 0 || is_decision);
            let mut counts: BTreeMap<_, u32> = BTreeMap::new();
            if speaks_for_title {
                counts.extend(in_title.iter().map(|topic| (*topic, 0)));
            }
            if passage_index == 0 {
                counts.extend(in_heading.iter().map(|topic| (*topic, 0)));
            }
            for topic in passage.texts().flat_map(|text| topics_of(text.plain())) {
                *counts.entry(topic).or_default() += 1;
            }
            found.extend(counts.into_iter().map(|(topic, count)| {
                let points = FOR_MENTION * count.min(MAX_COUNTED_MENTIONS)
                    + FOR_HEADING * u32::from(in_heading.contains(&topic))
                        / if passage_index == 0 { 1 } else { 2 }
                    + FOR_TITLE
                        * u32::from(in_title.contains(&topic))
                        * if speaks_for_title { 3 } else { 1 };
                let points = if is_aside { points.div_ceil(2) } else { points };
                let is_titled = speaks_for_title && in_title.contains(&topic);
                let opens_subject = is_titled || passage_index == 0 && in_heading.contains(&topic);
                (
                    topic,
                    Mention {
                        points,
                        passage: passage.digest,
                        source: index,
                        position: (section_index, passage_index),
                        is_titled,
                        opens_subject,
                    },
                )
            }));
        }
    }
    found
}

fn select<'a>(
    sources: &'a [Source],
    phrases: &Phrases,
    topic: usize,
    mut mentions: Vec<Mention>,
) -> Gathered<'a> {
    let best_first = |mention: &Mention| {
        (
            std::cmp::Reverse(mention.points),
            mention.passage,
            mention.source,
            mention.position,
        )
    };
    mentions.sort_by_key(best_first);
    let mut seen: BTreeMap<usize, usize> = BTreeMap::new();
    let mut is_among_first = |source: usize, limit: usize| {
        *seen
            .entry(source)
            .and_modify(|count| *count += 1)
            .or_insert(1)
            <= limit
    };

    // Choosing a sentence costs more than counting, so only the best mentions are looked at
    // closely.
    let shortlist = mentions
        .into_iter()
        .filter(|mention| is_among_first(mention.source, 3 * MAX_PASSAGES_A_SOURCE));
    let mut ranked: Vec<_> = shortlist
        .take(10 * MAX_PASSAGES)
        .map(|mention| look_closely(sources, phrases, topic, mention))
        .collect();
    ranked.sort_by_key(|(mention, ..)| best_first(mention));
    let describers = ranked
        .iter()
        .filter_map(|(mention, pick, fit)| Some((*fit, mention, pick.quotation.as_ref()?)));
    let describer = describers.min_by_key(|(fit, mention, quotation)| {
        let is_about_term = *fit == Fit::Defines || *fit == Fit::Explains && mention.opens_subject;
        (
            *fit >= Fit::Titled,
            !quotation.items.is_empty(),
            !is_about_term,
            !mention.is_titled,
            *fit,
            !mention.opens_subject,
        )
    });
    let description = describer.map(|(.., quotation)| quotation.as_description());

    // A source's second passage must be much better than another source's first.
    let mut seen = BTreeSet::new();
    for (mention, ..) in ranked
        .iter_mut()
        .filter(|(mention, ..)| !seen.insert(mention.source))
    {
        mention.points = mention.points * 2 / 5;
    }
    ranked.sort_by_key(|(mention, ..)| best_first(mention));
    let mut chosen: Vec<(Mention, Pick<'a>)> = Vec::new();
    for (mention, pick, _) in ranked {
        let room = if mention.points < IN_PASSING {
            MIN_PASSAGES
        } else {
            MAX_PASSAGES
        };
        let from_its_source = chosen
            .iter()
            .filter(|(other, _)| other.source == mention.source)
            .count();
        if chosen.len() < room && from_its_source < MAX_PASSAGES_A_SOURCE {
            chosen.push((mention, pick));
        }
    }
    chosen.sort_by_key(|(mention, _)| (mention.source, mention.position));
    Gathered {
        picks: chosen.into_iter().map(|(_, pick)| pick).collect(),
        description,
    }
}

/// How well a quotation speaks of a term, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Defines,
    Explains,
    Mentions,
    /// It lacks the term, but speaks for a title that has it.
    Titled,
    Flawed,
    Silent,
}

fn look_closely<'a>(
    sources: &'a [Source],
    phrases: &Phrases,
    topic: usize,
    mut mention: Mention,
) -> (Mention, Pick<'a>, Fit) {
    let document = &sources[mention.source].document;
    let section = &document.sections[mention.position.0];
    let passage = &section.passages[mention.position.1];
    let fit_of = |quotation: &Quotation| {
        let fits = quotation
            .texts()
            .filter_map(|text| fit(text, phrases, topic, document.language));
        match fits.min() {
            Some(_) if quotation.flaws > Quotation::SOUND || quotation.items.len() > MAX_ITEMS => {
                Fit::Flawed
            }
            Some(_)
                if !quotation.items.is_empty()
                    || !quotation.texts().all(|text| ends_sentence(text.plain())) =>
            {
                Fit::Mentions
            }
            best => best.unwrap_or(Fit::Silent),
        }
    };
    // The passage's usual quotation comes first, and so wins a tie.
    let usual = Quotation::choose(passage).map(|usual| (fit_of(&usual), usual));
    let others = Quotation::candidates(passage)
        .map(|other| (fit_of(&other), other))
        .filter(|(fit, _)| *fit < Fit::Flawed);

    let best = match usual {
        // Under a title with the term in it, the opening sentence need not repeat it.
        Some((Fit::Silent, usual)) if mention.is_titled && usual.flaws <= Quotation::SOUND => {
            Some((Fit::Titled, usual))
        }
        usual => usual
            .into_iter()
            .chain(others)
            .min_by_key(|(fit, quotation)| (*fit, quotation.flaws)),
    };
    let fit = best.as_ref().map_or(Fit::Silent, |(fit, _)| *fit);
    mention.points = match fit {
        Fit::Defines => mention.points + FOR_DEFINITION,
        Fit::Explains => mention.points + FOR_DEFINITION / 2,
        Fit::Mentions | Fit::Titled => mention.points,
        Fit::Flawed | Fit::Silent => mention.points / 4,
    };
    let pick = Pick {
        source: mention.source,
        section,
        passage,
        quotation: best.map(|(_, quotation)| quotation),
    };
    (mention, pick, fit)
}

fn fit(text: &Text, phrases: &Phrases, topic: usize, language: Language) -> Option<Fit> {
    let tokens = Tokens::new(text.plain(), language);
    let (_, found) = phrases
        .find(&tokens, language)
        .into_iter()
        .find(|(id, _)| *id == topic)?;
    let bytes = tokens.bytes_of(&found);
    // "A trait" and "Traits" speak of the concept; "The trait" and `trait` speak of one case.
    let is_general = match &tokens.lowercase[..found.start] {
        [] => !text.code().any(|range| range.start == 0),
        [article] => INDEFINITE_ARTICLES.contains(article.as_str()),
        _ => false,
    };
    let rest = &text.plain()[bytes.end..];
    // A translation or abbreviation in brackets may stand between the term and its verb.
    let rest = rest
        .strip_prefix(" (")
        .and_then(|aside| aside.split_once(')'))
        .map_or(rest, |(_, rest)| rest);
    if !is_general || !rest.starts_with(' ') {
        return Some(Fit::Mentions);
    }
    let mut following = words(rest).map(|word| word.text);
    let [verb, after_verb] = std::array::from_fn(|_| following.next().unwrap_or_default());
    if COPULAS.contains(verb) && INDEFINITE_ARTICLES.contains(after_verb) {
        Some(Fit::Defines)
    } else if COPULAS.contains(verb) || EXPLAINING_VERBS.contains(verb) {
        Some(Fit::Explains)
    } else {
        Some(Fit::Mentions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gathered(texts: &[String], spellings: &[&str]) -> (Vec<usize>, Option<String>) {
        let sources: Vec<_> = texts
            .iter()
            .map(|text| Source::from_markdown("a.md", text))
            .collect();
        let found = gather(
            &sources,
            &vec![String::new(); texts.len()],
            &[(spellings.to_vec(), &[])],
        )
        .remove(0);
        (
            found.picks.iter().map(|pick| pick.source).collect(),
            found.description,
        )
    }

    #[test]
    fn plurals_and_aliases_are_found_and_a_definition_describes() {
        let texts = [
            "We rely on hash maps for the lookups.",
            "Nothing to see in this file.",
            "Lists are slow here. A dictionary is a table of keys and values.",
            "Use a hash. Map it afterwards to an index.",
        ];
        let (sources, description) =
            gathered(&texts.map(String::from), &["hash map", "dictionary"]);
        assert_eq!(sources, [0, 2]);
        assert_eq!(
            description.unwrap(),
            "A dictionary is a table of keys and values."
        );
    }

    #[test]
    fn a_source_about_the_term_gives_its_decision_too() {
        let sources = [Source::from_markdown(
            "a.md",
            "## Context\n\nPages load too slowly today.\n\n\
             ## Decision\n\nWe will keep them in memory.",
        )];
        assert_eq!(
            gather(&sources, &["Page cache".into()], &[(vec!["cache"], &[])])[0]
                .picks
                .len(),
            2
        );
    }

    #[test]
    fn a_page_is_bounded_overall_and_for_each_source() {
        let text = "## Caching\n\nThe cache holds what the cache was given.\n\n".repeat(5);
        assert_eq!(
            gathered(&vec![text.clone(); 200], &["cache"]).0.len(),
            MAX_PASSAGES
        );
        assert_eq!(gathered(&[text], &["cache"]).0.len(), MAX_PASSAGES_A_SOURCE);
    }
}
