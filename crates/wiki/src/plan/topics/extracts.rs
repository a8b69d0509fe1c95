//! Chooses the sources' own words that a topic's page shows when no model has written an article.

use std::{cmp::Reverse, collections::BTreeSet};

use evidence::{Text, ends_sentence};

use super::{
    Extract,
    fit::{self, Fit},
    naming::Naming,
    offers::Offer,
    roles::SectionRole,
    subject::{Location, Subject},
};
use crate::plan::quotation::Quotation;

const MAX_EXCERPTS: usize = 3;
const MAX_EXCERPT_CHARS: usize = 600;

/// A shorter excerpt seldom tells anything.
const MIN_EXCERPT_BYTES: usize = 50;

/// A summary is among this many first sentences of its passage.
const MAX_SUMMARY_CANDIDATES: usize = 4;

/// What an excerpt gains on its passage's points by its fit, and by opening the passage.
const FOR_EXPLAINING: u32 = 10;
const FOR_CONCERNING: u32 = 4;
const FOR_OPENING_PASSAGE: u32 = 3;
/// What it gains by opening a section or a source that is named after the topic.
const FOR_OPENING_NAMESAKE: u32 = 8;

/// An excerpt with fewer points only happens to have the term.
const MIN_EXCERPT_POINTS: u32 = 11;

impl Subject<'_, '_> {
    /// The own summary of each main source that has one, in the order of `picks`.
    pub(super) fn summaries(&self, picks: &[Location], offers: &[Offer]) -> Vec<Extract> {
        let main: BTreeSet<_> = offers.iter().filter_map(|it| it.main_source).collect();
        let mut summaries = Vec::new();
        for (pick, location) in picks.iter().enumerate() {
            if main.contains(&location.source)
                && self.summary_of(location.source) == Some(*location)
                && let Some(quotation) = self.summary_in(*location)
            {
                summaries.push(Extract { pick, quotation });
            }
        }
        summaries
    }

    fn summary_in(&self, location: Location) -> Option<Quotation> {
        // A summary starts with its point. An opening or a decision may first set the scene, so
        // there a sentence with the term is better.
        let is_summary = self.role(location) == SectionRole::Summary;
        let rank = |quotation: &Quotation| {
            let is_sound = quotation.flaws <= Quotation::SOUND;
            let has_term = quotation
                .texts()
                .take(1)
                .any(|it| self.fit(it, location).is_some());
            let is_whole = quotation
                .texts()
                .take(1)
                .any(|it| ends_sentence(it.plain()));
            Reverse((is_sound, is_summary || has_term && is_whole))
        };
        let mut best = Quotation::candidates(self.locate(location).1)
            .filter(|quotation| quotation.sentence.is_some())
            .take(MAX_SUMMARY_CANDIDATES)
            .min_by_key(rank)?;
        // A sentence such as "This RFC proposes to" says nothing without its list.
        let sentence = best.sentence.as_mut()?;
        if sentence.text.plain().len() >= MIN_EXCERPT_BYTES {
            sentence.is_cut |= !best.items.is_empty();
            best.items.clear();
        }
        sentence.is_cut |= best.items.is_empty() && evidence::introduces(sentence.text.plain());
        Some(best)
    }

    /// The best words on the topic from up to three sources, apart from those already `shown`.
    pub(super) fn excerpts(&self, picks: &[Location], shown: &[&Extract]) -> Vec<Extract> {
        let texts = shown.iter().flat_map(|it| it.quotation.texts());
        let mut shown: BTreeSet<_> = texts.map(|text| text.plain().to_owned()).collect();
        let mut candidates = Vec::new();
        for (pick, location) in picks.iter().enumerate() {
            if !self.own.contains(&location.source)
                && !self.validities[location.source].is_void()
                && self.role(*location).is_authors_position()
                && let Some((points, quotation)) = self.excerpt_in(*location, &shown)
            {
                candidates.push((points, Extract { pick, quotation }));
            }
        }
        // A weak excerpt is better only than a page without any words.
        let is_strong = |(points, extract): &(u32, Extract)| {
            let bytes: usize = extract.quotation.texts().map(|it| it.plain().len()).sum();
            *points >= MIN_EXCERPT_POINTS && bytes >= MIN_EXCERPT_BYTES
        };
        if !shown.is_empty() || candidates.iter().any(is_strong) {
            candidates.retain(is_strong);
        }
        candidates.sort_by_key(|(points, _)| Reverse(*points));

        let mut excerpts: Vec<Extract> = Vec::new();
        for (_, extract) in candidates {
            let source = picks[extract.pick].source;
            let is_new = excerpts.iter().all(|it| picks[it.pick].source != source)
                && extract
                    .quotation
                    .texts()
                    .all(|it| !shown.contains(it.plain()));
            if is_new && excerpts.len() < MAX_EXCERPTS {
                shown.extend(extract.quotation.texts().map(|it| it.plain().to_owned()));
                excerpts.push(extract);
            }
        }
        excerpts
    }

    /// The passage's best run of sentences on the topic, with its points.
    fn excerpt_in(&self, location: Location, shown: &BTreeSet<String>) -> Option<(u32, Quotation)> {
        let mention = self.mention_at(location)?;
        let (section, passage) = self.locate(location);
        let is_wanted = |sentence: &str| !shown.contains(sentence) && !fit::guides_reader(sentence);
        let is_namesake = if section.headings.is_empty() {
            mention.title > Naming::InPart
        } else {
            let language = self.sources[location.source].document.language;
            let heading = section.headings.last().map_or("", Text::plain);
            let naming = self
                .finder
                .namings_in(heading, language)
                .remove(&self.topic);
            naming > Some(Naming::InPart)
        };

        let mut runs = Vec::new();
        for (index, start) in Quotation::candidates(passage).enumerate() {
            let Some(sentence) = start.last_sentence().filter(|it| !it.is_cut) else {
                continue;
            };
            let plain = sentence.text.plain();
            if start.flaws > 0
                || (index > 0 && start.may_refer_back())
                || plain.chars().count() > MAX_EXCERPT_CHARS
                || !is_wanted(plain)
            {
                continue;
            }
            let opens_namesake = is_namesake && index == 0 && location.position.1 == 0;
            let mut points = match self.fit(&sentence.text, location) {
                Some(Fit::Explains) => FOR_EXPLAINING,
                Some(Fit::Concerns) => FOR_CONCERNING,
                Some(Fit::Mentions) => 0,
                None if opens_namesake => 0,
                None => continue,
            };
            points += FOR_OPENING_PASSAGE * u32::from(index == 0);
            points += FOR_OPENING_NAMESAKE * u32::from(opens_namesake);
            let run = start.continued(passage, MAX_EXCERPT_CHARS, is_wanted);
            let bytes: usize = run.texts().map(|text| text.plain().len()).sum();
            if run.texts().any(|it| self.fit(it, location).is_some()) {
                let points = points + self.points(mention);
                runs.push((bytes >= MIN_EXCERPT_BYTES, points, run));
            }
        }
        let (_, points, run) = runs
            .into_iter()
            .min_by_key(|(is_long, points, _)| Reverse((*is_long, *points)))?;
        Some((points, run))
    }

    fn fit(&self, sentence: &Text, location: Location) -> Option<Fit> {
        let language = self.sources[location.source].document.language;
        fit::of(sentence, self.finder, self.topic, language)
    }
}
