//! Proposes terms without a model: nouns from titles and headings that several sources discuss.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use evidence::{Language, Text, ends_sentence};
use rayon::prelude::*;
use sources::vocabulary::{self, Breadth};

use super::phrases::{Phrases, Tokens};
use crate::corpus::Source;

const MAX_PHRASE_WORDS: usize = 3;
const MIN_SOURCES: u32 = 3;

/// 100 sources get up to 30 topics, and 10,000 get 300.
const TOPICS_PER_ROOT: usize = 3;

/// A source discusses a phrase that it uses this often, in sentences and headings.
const MENTIONS_OF_A_DISCUSSION: u32 = 3;

const DETERMINERS: &[&str] = &[
    "a", "all", "an", "any", "its", "the", "their", "these", "this",
];
const BEFORE_VERBS: &[&str] = &[
    "be", "can", "cannot", "could", "it", "may", "must", "not", "should", "to", "we", "will",
    "would", "you",
];
const ADJECTIVE_ENDINGS: &[&str] = &["able", "ed", "ful", "ible", "less", "ly", "ous"];

struct Candidate {
    language: Language,
    key: Vec<String>,
    /// The sources that have it in their title or a heading.
    headed_in: Vec<usize>,
    /// The sources whose whole title it is.
    titles: Vec<usize>,
}

/// How a phrase is used in prose.
#[derive(Clone, Default)]
struct Usage {
    mentions: u32,
    sources: u32,
    discussions: u32,
    /// Discussions in sources whose whole title it is.
    as_subject: u32,
    /// Mentions in which the phrase ends its noun phrase, and does not qualify a next word.
    as_head: u32,
    /// Mentions that look like a verb's.
    as_verb: u32,
    /// Mentions in code style: a name, not a concept.
    as_code: u32,
    /// How it is written in mid-sentence.
    spellings: BTreeMap<String, u32>,
}

impl Usage {
    fn add(&mut self, other: Self) {
        self.mentions += other.mentions;
        self.sources += other.sources;
        self.discussions += other.discussions;
        self.as_subject += other.as_subject;
        self.as_head += other.as_head;
        self.as_verb += other.as_verb;
        self.as_code += other.as_code;
        for (spelling, count) in other.spellings {
            *self.spellings.entry(spelling).or_default() += count;
        }
    }

    fn share(&self, part: u32) -> f64 {
        f64::from(part) / f64::from(self.mentions.max(1))
    }

    /// The shortest common spelling, which is the singular if the sources use it.
    fn spelling(&self) -> Option<&str> {
        let total: u32 = self.spellings.values().sum();
        let common = self
            .spellings
            .iter()
            .filter(|(_, count)| **count * 8 >= total);
        common
            .min_by_key(|(spelling, count)| (spelling.len(), Reverse(**count)))
            .map(|(spelling, _)| spelling.as_str())
    }
}

/// The terms worth a topic page, in alphabetical order.
pub(crate) fn discover(sources: &[Source], titles: &[String]) -> Vec<String> {
    let candidates = candidates(sources, titles);
    let usages = usages(sources, &candidates);
    let mut ranked: Vec<_> = candidates
        .iter()
        .zip(&usages)
        .filter_map(|(candidate, usage)| {
            Some((
                weight(candidate, usage, sources.len())?,
                candidate,
                usage,
                usage.spelling()?,
            ))
        })
        .collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate(2 * TOPICS_PER_ROOT * sources.len().isqrt());

    // "object" goes if it mostly stands in "trait object".
    let is_fragment = |part: &Candidate, usage: &Usage| {
        let wholes = ranked.iter().filter(|(_, whole, ..)| {
            whole.key.len() > part.key.len()
                && whole
                    .key
                    .windows(part.key.len())
                    .any(|words| words == part.key)
        });
        wholes.map(|(_, _, usage, _)| usage.mentions).sum::<u32>() * 2 > usage.mentions
    };
    let kept = ranked
        .iter()
        .filter(|(_, candidate, usage, _)| !is_fragment(candidate, usage))
        .take(TOPICS_PER_ROOT * sources.len().isqrt());
    let mut terms: Vec<_> = kept.map(|(.., spelling)| (*spelling).to_owned()).collect();
    terms.sort_by_key(|term| term.to_lowercase());
    terms
}

fn candidates(sources: &[Source], titles: &[String]) -> Vec<Candidate> {
    let mut heading_counts: BTreeMap<&str, usize> = BTreeMap::new();
    for heading in sources.iter().flat_map(distinct_headings) {
        *heading_counts.entry(heading).or_default() += 1;
    }
    let is_template = |heading: &str| {
        heading_counts[heading] > (sources.len() / 10).max(3) || vocabulary::is_generic(heading)
    };

    let mut found: BTreeMap<_, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
    for (index, source) in sources.iter().enumerate() {
        let language = source.document.language;
        for heading in distinct_headings(source)
            .into_iter()
            .filter(|heading| !is_template(heading))
            .chain([titles[index].as_str()])
        {
            let tokens = Tokens::new(heading, language);
            for phrase in content_phrases(&tokens, language) {
                let is_whole_title = phrase.len() == tokens.keys.len() && heading == titles[index];
                let (headed_in, titles) = found
                    .entry((language, tokens.keys[phrase].to_vec()))
                    .or_default();
                if headed_in.last() != Some(&index) {
                    headed_in.push(index);
                }
                if is_whole_title {
                    titles.push(index);
                }
            }
        }
    }
    found
        .into_iter()
        .map(|((language, key), (headed_in, titles))| Candidate {
            language,
            key,
            headed_in,
            titles,
        })
        .collect()
}

fn distinct_headings(source: &Source) -> BTreeSet<&str> {
    source
        .document
        .sections
        .iter()
        .flat_map(|section| &section.headings)
        .map(Text::plain)
        .collect()
}

/// The runs of up to three words that hold no stop word, and not only everyday ones.
fn content_phrases(tokens: &Tokens<'_>, language: Language) -> Vec<Range<usize>> {
    let is_content = |index: usize| {
        let word = &tokens.lowercase[index];
        word.chars().count() > 1
            && word.starts_with(char::is_alphabetic)
            && !language.is_stop_word(word)
    };
    let mut phrases = Vec::new();
    for start in 0..tokens.words.len() {
        let is_joined = |index: &usize| {
            is_content(*index)
                && (*index == start || matches!(tokens.gap_before(*index), " " | "-"))
        };
        for last in (start..tokens.words.len())
            .take(MAX_PHRASE_WORDS)
            .take_while(is_joined)
        {
            let edges = [start, last].map(|edge| vocabulary::breadth(&tokens.keys[edge], language));
            let is_too_broad =
                edges.contains(&Some(Breadth::Everyday)) || start == last && edges[0].is_some();
            if !is_too_broad {
                phrases.push(start..last + 1);
            }
        }
    }
    phrases
}

fn usages(sources: &[Source], candidates: &[Candidate]) -> Vec<Usage> {
    let mut phrases = Phrases::default();
    for (id, candidate) in candidates.iter().enumerate() {
        phrases.insert(candidate.language, candidate.key.clone(), id);
    }
    let mut usages = vec![Usage::default(); candidates.len()];
    // In batches, so that the counts of single sources never pile up.
    for batch in (0..sources.len()).collect::<Vec<_>>().chunks(512) {
        let counted: Vec<_> = batch
            .par_iter()
            .map(|index| (*index, usages_in(&sources[*index], &phrases)))
            .collect();
        for (index, (id, usage)) in counted
            .into_iter()
            .flat_map(|(index, usages)| usages.into_iter().map(move |usage| (index, usage)))
        {
            let is_headed = candidates[id].headed_in.binary_search(&index).is_ok();
            let is_discussed =
                usage.mentions - usage.as_code + u32::from(is_headed) >= MENTIONS_OF_A_DISCUSSION;
            let is_subject = is_discussed && candidates[id].titles.contains(&index);
            usages[id].add(Usage {
                sources: 1,
                discussions: is_discussed.into(),
                as_subject: is_subject.into(),
                ..usage
            });
        }
    }
    usages
}

fn usages_in(source: &Source, phrases: &Phrases) -> BTreeMap<usize, Usage> {
    let language = source.document.language;
    let mut usages: BTreeMap<usize, Usage> = BTreeMap::new();
    let prose = source
        .document
        .passages()
        .flat_map(|(_, passage)| passage.prose());
    // Labels and captions repeat words without saying anything about them.
    for text in prose.filter(|text| ends_sentence(text.plain()) || text.plain().contains(". ")) {
        let tokens = Tokens::new(text.plain(), language);
        for (id, phrase) in phrases.find(&tokens, language) {
            let bytes = tokens.bytes_of(&phrase);
            let (before, after) = (
                tokens.gap_before(phrase.start),
                tokens.gap_before(phrase.end),
            );
            let previous = match phrase.start.checked_sub(1) {
                Some(index) if before == " " => Some(tokens.lowercase[index].as_str()),
                _ => None,
            };
            let next = match tokens.lowercase.get(phrase.end) {
                Some(word) if after == " " => Some(word.as_str()),
                _ => None,
            };
            let is_in_name = |gap: &str| {
                matches!(gap, "_" | "." | "/" | "::" | "://")
                    && phrase.start > 0
                    && phrase.end < tokens.words.len()
            };
            let addresses = text
                .links()
                .map(|(range, _)| range)
                .filter(|range| text.plain()[(*range).clone()].contains('/'));
            let is_code = text
                .code()
                .chain(addresses)
                .any(|range| range.start < bytes.end && bytes.start < range.end)
                || is_in_name(before)
                || is_in_name(after);

            let usage = usages.entry(id).or_default();
            usage.mentions += 1;
            usage.as_code += u32::from(is_code);
            usage.as_head +=
                u32::from(after != "-" && next.is_none_or(|next| language.is_stop_word(next)));
            usage.as_verb += u32::from(
                previous.is_some_and(|word| BEFORE_VERBS.contains(&word))
                    || next.is_some_and(|word| DETERMINERS.contains(&word)),
            );
            let is_citation_form = |previous: &str| {
                language != Language::German
                    || is_undeclined(previous, &tokens.words[phrase.start], phrase.len())
            };
            if previous.is_some_and(is_citation_form) && !is_code {
                *usage
                    .spellings
                    .entry(text.plain()[bytes].to_owned())
                    .or_default() += 1;
            }
        }
    }
    usages
}

/// A German adjective has the form for a title only where it ends in "e" and no "der" or "das"
/// governs it.
fn is_undeclined(previous: &str, first: &evidence::Word<'_>, length: usize) -> bool {
    let is_adjective = length > 1 && first.text.starts_with(char::is_lowercase);
    let follows_adjective = previous.ends_with('e') && !Language::German.is_stop_word(previous);
    let is_governed = follows_adjective
        || ["der", "das", "dieser", "dieses", "jeder", "jedes"].contains(&previous);
    !is_adjective || first.text.ends_with('e') && !is_governed
}

/// How much of a concept a candidate is, or `None` if it is none.
fn weight(candidate: &Candidate, usage: &Usage, sources: usize) -> Option<f64> {
    let headings = candidate.headed_in.len() as f64;
    let is_phrase = candidate.key.len() > 1;
    let spread = f64::from(usage.sources) / sources as f64;
    let is_everywhere = sources >= 20 && spread > 0.6;
    // In a large corpus two headings share a word by chance, unless it is widely discussed as well.
    let fewest_headings = if usage.discussions as usize * 20 >= sources {
        2.0
    } else {
        3.0
    };
    let is_shared = usage.discussions >= MIN_SOURCES && (is_phrase || headings >= fewest_headings);
    // The command `top` has the word as its name only. Its page must not collect the other uses.
    let is_homonym = usage.as_subject == 0 && !candidate.titles.is_empty();
    if !is_shared || is_everywhere || is_homonym || !is_noun(candidate, usage) {
        return None;
    }
    // A concept comes in bursts: a source that uses it at all uses it again.
    let burstiness = f64::from(usage.mentions) / f64::from(usage.sources);
    Some(
        (headings * f64::from(usage.discussions)).sqrt()
            * burstiness
            * (1.0 - spread)
            * if is_phrase { 3.0 } else { 1.0 },
    )
}

fn is_noun(candidate: &Candidate, usage: &Usage) -> bool {
    let Some(spelling) = usage.spelling() else {
        return false;
    };
    let last_word = spelling.rsplit([' ', '-']).next().unwrap_or(spelling);
    let is_noun = match candidate.language {
        Language::German => last_word.starts_with(char::is_uppercase),
        Language::English => {
            let is_adjective = last_word.len() > 5
                && ADJECTIVE_ENDINGS
                    .iter()
                    .any(|ending| last_word.ends_with(ending));
            !is_adjective && usage.share(usage.as_head) >= 0.4 && usage.share(usage.as_verb) <= 0.15
        }
        _ => usage.share(usage.as_head) >= 0.4,
    };
    is_noun && usage.share(usage.as_code) <= 0.5
}
