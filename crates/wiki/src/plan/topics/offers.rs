//! Judges how much each source is about a topic, and lists what it has to give, best first.
//!
//! A passage's points depend on that passage and its headings alone, and a source's weight moves in
//! a few coarse steps. So an edit seldom changes what is gathered from anywhere else.

use std::{cmp::Reverse, collections::BTreeSet};

use evidence::Digest;

use super::{
    mentions::Mention,
    naming::Naming,
    roles::SectionRole,
    subject::{Location, Subject},
};

/// The most sources that count as mainly about a topic, that give the sections named after it, and
/// that give one passage.
const MAX_MAIN_SOURCES: usize = 12;
const MAX_SOURCES_WITH_SECTIONS: usize = 6;
const MAX_OTHER_SOURCES: usize = 16;

/// A topic with fewer passages than this is filled up with those that mention it in passing.
const MIN_PASSAGES: usize = 8;

/// A source uses a term densely if it has it this often, and once in this many bytes of prose.
/// Unless its title has the term, half of its passages must have it too.
const MIN_DENSE_MENTIONS: u32 = 5;
const BYTES_PER_DENSE_MENTION: usize = 400;

/// The weights of sources, by which they share a topic's room.
const OF_NAMESAKE: usize = 48;
const OF_TITLE_AND_DENSE_USE: usize = 24;
const OF_TITLE_OR_DENSE_USE: usize = 8;
const OF_NAMESAKE_SECTION: usize = 16;
const OF_SECTION: usize = 2;

/// The single passages of all other sources together weigh this fraction of the rest.
const OTHERS_DIVISOR: usize = 6;

/// Points for each time that a passage has the term, up to [`MAX_COUNTED_MENTIONS`] times.
const FOR_MENTION: u32 = 2;
const MAX_COUNTED_MENTIONS: u32 = 4;
/// Points for standing under a heading or a label with the term.
const FOR_NAME: u32 = 4;
const FOR_DEFINITION: u32 = 6;
/// Points for a summary, a decision or a short opening, which mention nothing in passing.
const FOR_SUMMARY: u32 = 4;
const MAX_SHORT_OPENING_BYTES: usize = 250;
/// Points for the first passage of a section, which the later ones build on.
const FOR_OPENING: u32 = 1;

/// A passage with fewer points mentions the term only in passing.
const MIN_POINTS_OF_DISCUSSION: u32 = 2 * FOR_MENTION;

/// After its summary, a main source gives the first passage with each of these roles.
const CORE_ROLES: [SectionRole; 6] = [
    SectionRole::Decision,
    SectionRole::Design,
    SectionRole::Reasons,
    SectionRole::Updates,
    SectionRole::OpenQuestions,
    SectionRole::Alternatives,
];

/// Passages that wait for room, best first.
pub(super) struct Offer {
    /// The source of them all, if it is mainly about the topic.
    pub(super) main_source: Option<usize>,
    pub(super) weight: usize,
    pub(super) passages: Vec<Location>,
}

/// How much one source is about a topic.
struct Relevance<'m> {
    source: usize,
    mentions: &'m [Mention],
    is_main: bool,
    /// Whether even its passages without the term are about the topic.
    is_wholly_about: bool,
    /// It is zero for a source that gives one passage at most.
    weight: usize,
    points: u32,
}

impl Subject<'_, '_> {
    /// What the sources have to give, with the main sources first.
    pub(super) fn offers(&self) -> Vec<Offer> {
        let mut offers = Vec::new();
        let mut others = Vec::new();
        let (mut main_sources, mut with_sections) = (0, 0);
        for relevance in self.relevances() {
            let mut offer = Offer {
                main_source: None,
                weight: relevance.weight,
                passages: Vec::new(),
            };
            if relevance.is_main && main_sources < MAX_MAIN_SOURCES {
                main_sources += 1;
                offer.main_source = Some(relevance.source);
                offer.passages = self.passages_of_main(&relevance);
            } else if relevance.weight > 0 && with_sections < MAX_SOURCES_WITH_SECTIONS {
                offer.passages = self.named_passages(&relevance);
                with_sections += usize::from(!offer.passages.is_empty());
            }
            if offer.passages.is_empty() {
                others.extend(
                    relevance
                        .mentions
                        .iter()
                        .min_by_key(|it| self.best_first(it)),
                );
            } else {
                offers.push(offer);
            }
        }

        others.sort_by_cached_key(|mention| self.best_first(mention));
        let discussing = others.partition_point(|it| self.points(it) >= MIN_POINTS_OF_DISCUSSION);
        others.truncate(discussing.min(MAX_OTHER_SOURCES));
        let mut passages: Vec<_> = others.into_iter().map(Mention::location).collect();
        let offered = offers.iter().flat_map(|offer| &offer.passages);
        passages.extend(self.passing_mentions(&offered.chain(&passages).copied().collect()));
        let total_weight: usize = offers.iter().map(|offer| offer.weight).sum();
        offers.push(Offer {
            main_source: None,
            weight: (total_weight / OTHERS_DIVISOR).max(1),
            passages,
        });
        offers
    }

    /// The best other passages that have the topic, as many as the `offered` ones are too few.
    fn passing_mentions(&self, offered: &BTreeSet<Location>) -> Vec<Location> {
        let lacking = MIN_PASSAGES.saturating_sub(offered.len());
        if lacking == 0 {
            return Vec::new();
        }
        let mut passing: Vec<_> = self.mentions.iter().collect();
        passing.retain(|it| !offered.contains(&it.location()));
        passing.sort_by_cached_key(|mention| self.best_first(mention));
        let passing = passing.into_iter().map(Mention::location);
        passing.take(lacking).collect()
    }

    /// The relevance of each source that has the topic or owns its page, best first.
    fn relevances(&self) -> Vec<Relevance<'_>> {
        // Where many sources have the term as a heading, each speaks of its own case of it.
        let headed = self
            .mentions
            .iter()
            .filter(|it| it.heading == Naming::Wholly);
        let headed_sources = BTreeSet::from_iter(headed.map(|it| it.source)).len();
        let of_namesake_section = (OF_NAMESAKE_SECTION / headed_sources.max(1)).max(OF_SECTION);

        let mut relevances: Vec<_> = (self.mentions.chunk_by(|a, b| a.source == b.source))
            .map(|mentions| self.relevance(mentions[0].source, mentions, of_namesake_section))
            .collect();
        let mentioning: BTreeSet<_> = relevances.iter().map(|it| it.source).collect();
        let silent = self.own.iter().filter(|it| !mentioning.contains(it));
        relevances.extend(silent.map(|source| self.relevance(*source, &[], 0)));
        relevances.sort_by_cached_key(|it| {
            let rank = (
                it.is_main,
                self.own.contains(&it.source),
                it.weight,
                it.points,
            );
            (Reverse(rank), self.tie_breaker(it.source))
        });
        relevances
    }

    /// What tells sources of equal rank apart. It is no path, so that renaming changes no choice.
    pub(super) fn tie_breaker(&self, source: usize) -> Option<Digest> {
        let (_, opening) = self.sources[source].document.passages().next()?;
        Some(opening.digest)
    }

    fn relevance<'m>(
        &self,
        source: usize,
        mentions: &'m [Mention],
        of_namesake_section: usize,
    ) -> Relevance<'m> {
        let outline = &self.outlines[source];
        let count: u32 = mentions.iter().map(|mention| mention.count).sum();
        let is_dense = count >= MIN_DENSE_MENTIONS
            && count as usize * BYTES_PER_DENSE_MENTION >= outline.prose_bytes;
        let is_throughout = 2 * mentions.len() >= outline.passages;
        let as_whole = match mentions.first().map_or(Naming::Not, |it| it.title) {
            _ if self.own.contains(&source) => OF_NAMESAKE,
            Naming::Wholly => OF_NAMESAKE,
            // A changelog uses every term often, and explains none.
            _ if self.sources[source].is_history() => 0,
            Naming::Mostly => OF_TITLE_AND_DENSE_USE,
            Naming::InPart if is_dense => OF_TITLE_AND_DENSE_USE,
            Naming::InPart => OF_TITLE_OR_DENSE_USE,
            Naming::Not if is_dense && is_throughout => OF_TITLE_OR_DENSE_USE,
            Naming::Not => 0,
        };
        let by_section = |mention: &Mention| match mention.heading {
            _ if !self.role(mention.location()).is_authors_position() => 0,
            Naming::Wholly => of_namesake_section,
            Naming::Not if !mention.is_in_label => 0,
            _ => OF_SECTION,
        };
        let mut weight = mentions.iter().map(by_section).fold(as_whole, usize::max);
        if self.validities[source].is_void() {
            weight = weight.div_ceil(2);
        }
        Relevance {
            source,
            mentions,
            is_main: as_whole > 0,
            is_wholly_about: as_whole >= OF_TITLE_AND_DENSE_USE,
            weight,
            points: mentions.iter().map(|mention| self.points(mention)).sum(),
        }
    }

    /// A main source's summary and core, and then its substance.
    fn passages_of_main(&self, relevance: &Relevance<'_>) -> Vec<Location> {
        let all: Vec<_> = self.locations_in(relevance.source).collect();
        let mut core = Vec::from_iter(self.summary_of(relevance.source));
        for role in CORE_ROLES {
            core.extend(all.iter().find(|it| self.role(**it) == role));
        }

        let mut substance = Vec::new();
        for location in all {
            let role = self.role(location);
            let points = self.mention_at(location).map_or(0, |it| self.points(it));
            let is_wanted = match role {
                SectionRole::BackMatter => false,
                SectionRole::Alternatives | SectionRole::Aside => {
                    points >= MIN_POINTS_OF_DISCUSSION
                }
                _ => points > 0 || relevance.is_wholly_about,
            };
            if is_wanted {
                let opening = FOR_OPENING * u32::from(location.position.1 == 0);
                let is_beside = matches!(role, SectionRole::Alternatives | SectionRole::Aside);
                substance.push((is_beside, Reverse(points + opening), location));
            }
        }
        substance.sort();
        let substance = substance.into_iter().map(|(_, _, location)| location);
        let mut seen = BTreeSet::new();
        let passages = core.into_iter().chain(substance);
        passages.filter(|it| seen.insert(*it)).collect()
    }

    /// The sections and the entries of a source that are named after the topic.
    fn named_passages(&self, relevance: &Relevance<'_>) -> Vec<Location> {
        let mut named: Vec<_> = (relevance.mentions.iter())
            .filter(|it| it.heading > Naming::Not || it.is_in_label)
            .filter(|it| self.role(it.location()).is_authors_position())
            .collect();
        // Within a section, the author's order leads from the basics to the details.
        named.sort_by_key(|it| (Reverse(it.heading), it.position));
        named.into_iter().map(Mention::location).collect()
    }

    fn best_first(&self, mention: &Mention) -> impl Ord + use<> {
        let (_, passage) = self.locate(mention.location());
        (Reverse(self.points(mention)), passage.digest)
    }

    fn is_terse_summary(&self, location: Location) -> bool {
        if self.summary_of(location.source) != Some(location) {
            return false;
        }
        let prose = self.locate(location).1.prose();
        matches!(
            self.role(location),
            SectionRole::Summary | SectionRole::Decision
        ) || prose.map(|text| text.plain().len()).sum::<usize>() <= MAX_SHORT_OPENING_BYTES
    }

    /// How much a passage says about the topic.
    pub(super) fn points(&self, mention: &Mention) -> u32 {
        let mut points = FOR_MENTION * mention.count.min(MAX_COUNTED_MENTIONS);
        if mention.heading > Naming::Not || mention.is_in_label {
            points += FOR_NAME;
        }
        if mention.may_define && mention.count > 0 {
            points += FOR_DEFINITION;
        }
        if self.is_terse_summary(mention.location()) {
            points += FOR_SUMMARY;
        }
        match self.role(mention.location()) {
            SectionRole::BackMatter => 0,
            SectionRole::Alternatives | SectionRole::Aside => points / 2,
            _ => points,
        }
    }
}
