//! Chooses, for each topic, the passages that are most about it.
//!
//! Every mention gets points by counting. The best mentions are then read for a quotation, which
//! corrects their points, and the page takes the best of those from as many sources as it can.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use evidence::Passage;
use rayon::prelude::*;
use sources::document::Section;

use super::{
    Term,
    describe::Describer,
    fit::{self, Fit},
    mentions::{FOR_MENTION, Mention, TopicFinder, mentions_in},
};
use crate::{
    corpus::Source,
    plan::{quotation::Quotation, validity::Validity},
};

const MAX_PASSAGES: usize = 12;
const MAX_PASSAGES_PER_SOURCE: usize = 2;

/// Choosing a quotation costs more than counting, so only this many mentions get one.
const MAX_SHORTLISTED: usize = 10 * MAX_PASSAGES;
const MAX_SHORTLISTED_PER_SOURCE: usize = 3 * MAX_PASSAGES_PER_SOURCE;

/// A passage with fewer points mentions the term only in passing. It is taken only while the page
/// has fewer than [`MIN_PASSAGES`].
const MIN_POINTS_OF_DISCUSSION: u32 = 2 * FOR_MENTION;
const MIN_PASSAGES: usize = 4;

/// Further points for a quotation that defines the term, or has it as its subject.
const FOR_DEFINITION: u32 = 6;
const FOR_EXPLANATION: u32 = 3;

/// The percentage of its points that a passage keeps if it has no sound quotation with the term.
const PERCENT_WITHOUT_QUOTATION: u32 = 25;

/// The percentage that a passage keeps if its source has a better one. So a source's second passage
/// must be much better than another source's first.
const PERCENT_FOR_FURTHER_PASSAGE: u32 = 40;

/// A page for which passages are to be gathered.
pub(crate) struct Topic<'a> {
    /// The entries of `terms.yaml` that lead to this page.
    pub(crate) terms: &'a [&'a Term],
    /// The sources that the page cites in full anyway.
    pub(crate) own: &'a [usize],
}

/// A passage that a topic's page cites.
#[derive(Debug)]
pub(crate) struct Pick<'a> {
    pub(crate) source: usize,
    pub(crate) section: &'a Section,
    pub(crate) passage: &'a Passage,
    /// A sentence with the term in it, where the passage has a sound one.
    pub(crate) quotation: Option<Quotation>,
    /// Whether it describes an idea that its source did not take up.
    pub(crate) is_rejected_alternative: bool,
}

/// Words of one of a page's picks.
#[derive(Debug)]
pub(crate) struct Extract {
    /// The index into [`Gathered::picks`].
    pub(crate) pick: usize,
    pub(crate) quotation: Quotation,
}

/// What a page has because it is a topic's.
#[derive(Debug, Default)]
pub(crate) struct Gathered<'a> {
    /// The passages, in the order of the sources and their text.
    pub(crate) picks: Vec<Pick<'a>>,
    /// The sentence that says what the subject is, if a source has one.
    pub(crate) definition: Option<Extract>,
    /// The own summary of each source that is mainly about the subject.
    pub(crate) summaries: Vec<Extract>,
    /// What else a page without a model's article shows.
    pub(crate) excerpts: Vec<Extract>,
    /// The page's description. Every topic has one.
    pub(crate) description: Option<String>,
}

/// A mention whose passage has been read for a quotation.
struct Shortlisted<'a> {
    mention: Mention,
    pick: Pick<'a>,
}

/// The passages and the description for each of `topics`. `titles` has the title of each source.
pub(crate) fn gather<'a>(
    sources: &'a [Source],
    titles: &[String],
    _validities: &[Validity],
    topics: &[Topic<'_>],
) -> Vec<Gathered<'a>> {
    if topics.is_empty() {
        return Vec::new();
    }
    let mut finder = TopicFinder::new(sources);
    for (index, topic) in topics.iter().enumerate() {
        for term in topic.terms {
            finder.add(index, term);
        }
    }
    let by_source: Vec<_> = (0..sources.len())
        .into_par_iter()
        .map(|index| mentions_in(index, &sources[index], &titles[index], &finder))
        .collect();
    let mut by_topic: Vec<Vec<Mention>> = topics.iter().map(|_| Vec::new()).collect();
    for mention in by_source.into_iter().flatten() {
        by_topic[mention.topic].push(mention);
    }

    let describer = Describer {
        sources,
        titles,
        finder: &finder,
    };
    by_topic
        .into_par_iter()
        .zip(topics)
        .map(|(mut mentions, topic)| {
            let stated = topic.terms.iter().find_map(|it| it.description.clone());
            let description = stated.unwrap_or_else(|| describer.describe(&mentions, topic.own));
            mentions.retain(|mention| !topic.own.contains(&mention.source));
            Gathered {
                picks: choose(shortlist(mentions, sources, &finder)),
                description: Some(description),
                ..Gathered::default()
            }
        })
        .collect()
}

/// The key that sorts mentions from the best to the worst.
fn best_first(mention: &Mention) -> impl Ord + use<> {
    (
        Reverse(mention.points),
        mention.digest,
        mention.source,
        mention.position,
    )
}

fn shortlist<'a>(
    mut mentions: Vec<Mention>,
    sources: &'a [Source],
    finder: &TopicFinder,
) -> Vec<Shortlisted<'a>> {
    mentions.sort_by_key(best_first);
    let mut taken_from: BTreeMap<usize, usize> = BTreeMap::new();
    let mut shortlisted = Vec::new();
    for mention in mentions {
        if shortlisted.len() == MAX_SHORTLISTED {
            break;
        }
        let taken = taken_from.entry(mention.source).or_default();
        if *taken < MAX_SHORTLISTED_PER_SOURCE {
            *taken += 1;
            shortlisted.push(with_quotation(mention, sources, finder));
        }
    }
    shortlisted
}

/// Chooses the mention's quotation, and corrects its points by how well that fits.
fn with_quotation<'a>(
    mut mention: Mention,
    sources: &'a [Source],
    finder: &TopicFinder,
) -> Shortlisted<'a> {
    let (section, passage) = mention.locate(sources);
    let language = sources[mention.source].document.language;
    let (fit, quotation) = fit::best_quotation(passage, &mention, finder, language).unzip();
    mention.points = match fit.unwrap_or(Fit::Unrelated) {
        Fit::Defines => mention.points + FOR_DEFINITION,
        Fit::Explains => mention.points + FOR_EXPLANATION,
        Fit::Mentions | Fit::SpeaksForTitle => mention.points,
        Fit::Flawed | Fit::Unrelated => mention.points * PERCENT_WITHOUT_QUOTATION / 100,
    };
    let pick = Pick {
        source: mention.source,
        section,
        passage,
        quotation,
        is_rejected_alternative: false,
    };
    Shortlisted { mention, pick }
}

/// The passages for the page, in the order of the sources and their text.
fn choose(mut shortlisted: Vec<Shortlisted<'_>>) -> Vec<Pick<'_>> {
    shortlisted.sort_by_key(|entry| best_first(&entry.mention));
    let mut seen_sources = BTreeSet::new();
    for Shortlisted { mention, .. } in &mut shortlisted {
        if !seen_sources.insert(mention.source) {
            mention.points = mention.points * PERCENT_FOR_FURTHER_PASSAGE / 100;
        }
    }
    shortlisted.sort_by_key(|entry| best_first(&entry.mention));

    let mut chosen: Vec<Shortlisted<'_>> = Vec::new();
    for entry in shortlisted {
        let room = if entry.mention.points < MIN_POINTS_OF_DISCUSSION {
            MIN_PASSAGES
        } else {
            MAX_PASSAGES
        };
        let from_same_source = chosen
            .iter()
            .filter(|other| other.pick.source == entry.pick.source)
            .count();
        if chosen.len() < room && from_same_source < MAX_PASSAGES_PER_SOURCE {
            chosen.push(entry);
        }
    }
    chosen.sort_by_key(|entry| (entry.mention.source, entry.mention.position));
    chosen.into_iter().map(|entry| entry.pick).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The source of each gathered passage, and the description.
    fn gathered(texts: &[&str], term: &Term) -> (Vec<usize>, String) {
        let sources: Vec<_> = texts
            .iter()
            .map(|text| Source::from_markdown("a.md", text))
            .collect();
        let titles: Vec<_> = sources
            .iter()
            .map(|source| source.document.title.clone().unwrap_or_default())
            .collect();
        let topic = Topic {
            terms: &[term],
            own: &[],
        };
        let found = gather(&sources, &titles, &[], &[topic]).remove(0);
        let picked = found.picks.iter().map(|pick| pick.source).collect();
        (picked, found.description.unwrap())
    }

    fn description(texts: &[&str], term: &str) -> String {
        gathered(texts, &Term::new(term)).1
    }

    #[test]
    fn plurals_and_aliases_are_found_and_a_definition_describes() {
        let texts = [
            "We rely on hash maps for the lookups.",
            "Nothing to see in this file.",
            "Lists are slow here. A dictionary is a table of keys and values.",
            "Use a hash. Map it afterwards to an index.",
        ];
        let mut term = Term::new("hash map");
        term.aliases.push("dictionary".into());
        let (sources, description) = gathered(&texts, &term);
        assert_eq!(sources, [0, 2]);
        assert_eq!(description, "A dictionary is a table of keys and values.");
    }

    #[test]
    fn a_mention_within_an_exception_does_not_count() {
        let texts = [
            "# Code of Conduct\n\nEveryone follows our Code of Conduct.",
            "The server answers with a code.",
            "The code of conduct has no code for that.",
        ];
        let mut term = Term::new("code");
        term.except.push("Code of Conduct".into());
        assert_eq!(gathered(&texts, &term).0, [1, 2]);
    }

    #[test]
    fn a_glossary_describes_before_any_other_definition() {
        let texts = [
            "# Buoys\n\nA buoy is a thing that the harbour master paints.",
            "# Glossary\n\n## Bell buoy\n\nIt rings.\n\n## Buoy\n\nA float that marks a channel.",
        ];
        assert_eq!(description(&texts, "buoy"), "A float that marks a channel.");
    }

    #[test]
    fn definitions_are_recognised_in_each_language() {
        for (sentence, term) in [
            ("Buoys are anchored floats that mark a channel.", "buoy"),
            (
                "Eine Boje ist ein Körper, der auf dem Wasser liegt.",
                "Boje",
            ),
            ("浮标是一种标示航道的漂浮设备。", "浮标"),
            ("灯台とは、光で船を導く建物のことです。", "灯台"),
        ] {
            assert_eq!(description(&[sentence], term), sentence);
        }
    }

    #[test]
    fn without_a_definition_the_description_says_where_to_read() {
        let mut texts = vec![
            "# Storms\n\n## Lost buoys\n\nBuoys are replaced in spring. A buoy is a good idea.",
            "# Painting buoys\n\nThe buoy is a mess after the winter.",
            "# Tides\n\nThe tide lifts every buoy.",
        ];
        let expected = "Discussed in “Painting buoys”, “Storms” and elsewhere.";
        assert_eq!(description(&texts, "buoy"), expected);
        texts.push("# Anchors\n\nOne buoy, two buoys and three buoys need more buoy chains.");
        assert_eq!(description(&texts, "buoy"), expected);
    }

    #[test]
    fn a_source_about_the_term_gives_its_decision_too() {
        let text = "# Page cache\n\n## Context\n\nPages load too slowly today.\n\n\
                    ## Decision\n\nWe will keep them in memory.";
        assert_eq!(gathered(&[text], &Term::new("cache")).0.len(), 2);
    }

    #[test]
    fn a_page_is_bounded_overall_and_for_each_source() {
        let text = "## Caching\n\nThe cache holds what the cache was given.\n\n".repeat(5);
        let term = Term::new("cache");
        assert_eq!(gathered(&[text.as_str(); 200], &term).0.len(), MAX_PASSAGES);
        assert_eq!(gathered(&[&text], &term).0.len(), MAX_PASSAGES_PER_SOURCE);
    }
}
