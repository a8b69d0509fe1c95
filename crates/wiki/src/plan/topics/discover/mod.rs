//! Proposes terms without a model: the subjects that a reader would look up.
//!
//! 1. [`signals`] collects the phrases that the authors point out, and those that they repeat.
//! 2. [`usage`] counts how the prose uses each of them.
//! 3. [`rank`] keeps the nouns with enough evidence, and scores them.
//! 4. [`subjects`] merges the names of one subject, and finds the phrases with another sense.

mod rank;
mod runs;
mod signals;
mod subjects;
#[cfg(test)]
mod tests;
mod usage;

use evidence::{Text, ends_sentence};
use sources::slug::slug;

use self::rank::Phrase;
use super::Term;
use crate::corpus::Source;

/// 100 sources get up to 30 topics, and 10,000 get 300.
const TOPICS_PER_ROOT: usize = 3;

/// Merging compares every two phrases, so it sees only this many for each topic that is wanted.
const PHRASES_PER_TOPIC: usize = 3;

/// Sources are counted in batches, so that the counts of single sources never pile up.
const SOURCES_PER_BATCH: usize = 512;

/// The most terms that discovery gives a wiki with this many sources.
pub(crate) fn max_discovered(sources: usize) -> usize {
    TOPICS_PER_ROOT * sources.isqrt()
}

/// The terms worth a topic page, best first. `titles` has the title of each source. Protected
/// sources do not count, since a term would show their words to everyone.
pub(crate) fn discover(sources: &[Source], titles: &[String]) -> Vec<Term> {
    let (sources, titles): (Vec<_>, Vec<_>) = sources
        .iter()
        .zip(titles.iter().map(String::as_str))
        .filter(|(source, _)| !source.is_protected)
        .unzip();
    let candidates = signals::candidates(&sources, &titles);
    let usages = usage::usages(&sources, &candidates);
    let mut phrases = Vec::new();
    for (candidate, usage) in candidates.iter().zip(&usages) {
        if let Some(spelling) = usage.spelling() {
            phrases.push(Phrase {
                candidate,
                usage,
                spelling,
            });
        }
    }

    let mut scored: Vec<_> = phrases
        .iter()
        .filter_map(|phrase| Some((phrase.score(&phrases, sources.len())?, *phrase)))
        .collect();
    log::debug!(
        "{} of {} candidates can be topics",
        scored.len(),
        candidates.len()
    );
    // The sort is stable and the candidates are in the order of their keys, which breaks ties.
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let wanted = max_discovered(sources.len());
    scored.truncate(PHRASES_PER_TOPIC * wanted);
    let ranked: Vec<_> = scored.into_iter().map(|(_, phrase)| phrase).collect();

    let page_names = titles.iter().map(|title| slug(title)).collect();
    subjects::group(&ranked, &phrases, sources.len())
        .iter()
        .take(wanted)
        .map(|subject| subject.to_term(&phrases, &page_names))
        .collect()
}

/// The paragraphs and list items of a source that have a whole sentence. Captions and the like
/// repeat words without saying anything about them.
fn sentence_texts(source: &Source) -> impl Iterator<Item = &Text> {
    source
        .document
        .passages()
        .flat_map(|(_, passage)| passage.prose())
        .filter(|text| {
            let plain = text.plain();
            ends_sentence(plain) || plain.contains(". ") || plain.contains('。')
        })
}
