//! Chooses the sources' own words that a topic's page shows when no model has written an article.

use std::{cmp::Reverse, collections::BTreeSet};

use evidence::{Text, ends_sentence};

use super::{
    Extract,
    fit::{self, Fit},
    offers::Offer,
    subject::{Location, Subject},
};
use crate::plan::quotation::Quotation;

const MAX_EXCERPTS: usize = 3;
const MAX_EXCERPT_CHARS: usize = 600;

impl Subject<'_, '_> {
    /// The own summary of each main source, in the order of `picks`.
    pub(super) fn summaries(&self, picks: &[Location], offers: &[Offer]) -> Vec<Extract> {
        let mut summaries = Vec::new();
        for (pick, location) in picks.iter().enumerate() {
            let is_main = offers
                .iter()
                .any(|it| it.main_source == Some(location.source));
            if is_main
                && self.summary_of(location.source) == Some(*location)
                && let Some(mut quotation) = Quotation::choose(self.locate(*location).1)
                && quotation.sentence.is_some()
            {
                quotation.items.clear();
                summaries.push(Extract { pick, quotation });
            }
        }
        summaries
    }

    /// The best words on the topic from up to three sources, apart from those already `shown`.
    pub(super) fn excerpts(&self, picks: &[Location], shown: &[&Extract]) -> Vec<Extract> {
        let shown: Vec<_> = shown.iter().flat_map(|it| it.quotation.texts()).collect();
        let mut candidates = Vec::new();
        for (pick, location) in picks.iter().enumerate() {
            if !self.own.contains(&location.source)
                && !self.validities[location.source].is_void()
                && self.role(*location).is_authors_position()
                && let Some(mention) = self.mention_at(*location)
                && let Some((fit, quotation)) = self.excerpt_from(*location, &shown)
            {
                candidates.push((
                    fit,
                    Reverse(self.points(mention)),
                    Extract { pick, quotation },
                ));
            }
        }
        candidates.sort_by_key(|(fit, points, extract)| (*fit, *points, extract.pick));
        let mut sources = BTreeSet::new();
        let extracts = candidates.into_iter().map(|(_, _, extract)| extract);
        extracts
            .filter(|extract| sources.insert(picks[extract.pick].source))
            .take(MAX_EXCERPTS)
            .collect()
    }

    fn excerpt_from(&self, location: Location, shown: &[&Text]) -> Option<(Fit, Quotation)> {
        let language = self.sources[location.source].document.language;
        let candidates = Quotation::candidates(self.locate(location).1).filter_map(|quotation| {
            let sentence = &quotation.last_sentence()?.text;
            let stands_alone = quotation.flaws == 0
                && ends_sentence(sentence.plain())
                && sentence.plain().chars().count() <= MAX_EXCERPT_CHARS;
            if !stands_alone || shown.iter().any(|it| it.plain() == sentence.plain()) {
                return None;
            }
            Some((
                fit::of(sentence, self.finder, self.topic, language)?,
                quotation,
            ))
        });
        candidates.min_by_key(|(fit, _)| *fit)
    }
}
