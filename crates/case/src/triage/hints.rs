//! What related pages add: the files they name, and the files that define their identifiers.

use super::{
    File, Hint,
    clues::{Clue, Findings, Signal, excerpt},
    locate::Locator,
    places::{by_frames, by_mentions},
    report::Report,
    shortlist::Candidate,
};
use crate::repository::Repository;

const MAX_HINTS: usize = 10;

/// A name says less about where to look than a path does.
const NAME: f64 = 0.5;

pub(super) struct Hints<'a>(Vec<(&'a str, Report)>);

impl<'a> Hints<'a> {
    pub(super) fn new(hints: &'a [Hint]) -> Self {
        Self(
            hints
                .iter()
                .take(MAX_HINTS)
                .map(|hint| (hint.origin.as_str(), Report::new(&hint.text)))
                .collect(),
        )
    }

    pub(super) fn by_paths(
        &self,
        repository: &Repository,
        files: &[File],
        locator: &Locator,
    ) -> Findings {
        let mut findings = Findings::new();
        for (origin, page) in &self.0 {
            let as_hint = |(file, clue): (usize, Clue)| {
                let hint = Clue::new(
                    Signal::Hint,
                    clue.strength,
                    format!("{} names it", excerpt(origin)),
                );
                (file, hint.at(clue.spot.line, None))
            };
            // A `path:line` reads as a frame. It comes first, since of equally strong clues the first counts.
            let places = by_frames(&page.text, repository, files, locator)
                .into_iter()
                .chain(by_mentions(&page.text, locator));
            findings.extend(places.map(as_hint));
        }
        findings
    }

    /// Only among the shortlist, so a page's identifiers reorder suspects and add none.
    pub(super) fn by_names(&self, shortlist: &[Candidate]) -> Findings {
        let mut findings = Findings::new();
        for (origin, page) in &self.0 {
            let is_name = |word: &usize| page.words[*word].emphasis >= 0.5;
            let defined: Vec<Vec<_>> = shortlist
                .iter()
                .map(|file| file.defined(page).filter(is_name).collect())
                .collect();
            for (candidate, words) in shortlist.iter().zip(&defined) {
                let definers = |word: &usize| {
                    defined
                        .iter()
                        .filter(|others| others.contains(word))
                        .count()
                };
                if let Some((definers, word)) =
                    words.iter().map(|word| (definers(word), *word)).min()
                {
                    let reason =
                        format!("{} names its `{}`", excerpt(origin), page.words[word].text);
                    findings.push((
                        candidate.file,
                        Clue::new(Signal::Hint, NAME / definers as f64, reason),
                    ));
                }
            }
        }
        findings
    }
}
