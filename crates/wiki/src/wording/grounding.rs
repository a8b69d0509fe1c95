//! Finds what the sentences of a stored article rest on today.
//!
//! A sentence stays while its passages do, wherever they have moved. If one has changed, the
//! sentence stays as long as its quotes are found in that source and it still passes the checks.

use std::{collections::BTreeMap, sync::OnceLock};

use evidence::{Digest, Grounds, Quote, Statement};

use super::cited::Cited;
use crate::{
    bundle::lock::{Sentence, Support},
    corpus::Source,
    plan::{PagePlan, Plan},
};

/// The passages that a sentence rests on today.
pub(crate) struct Grounding<'a> {
    /// The passage of each of the sentence's quotes.
    pub(crate) of_quotes: Vec<Cited<'a>>,
    /// Whether any of them has changed since the sentence was written.
    pub(crate) is_changed: bool,
}

impl<'a> Grounding<'a> {
    /// Each passage once, in the order of the quotes.
    pub(crate) fn passages(&self) -> Vec<Cited<'a>> {
        let mut passages: Vec<Cited<'a>> = Vec::new();
        for cited in &self.of_quotes {
            if !passages
                .iter()
                .any(|it| std::ptr::eq(it.passage, cited.passage))
            {
                passages.push(*cited);
            }
        }
        passages
    }
}

/// The indices of a source, of a section in it, and of a passage in that.
type Position = (usize, usize, usize);

/// Finds the passages of a plan by their digests.
pub(super) struct Locator<'a> {
    plan: &'a Plan<'a>,
    /// It is built on first use, since a wiki without articles never needs it.
    by_digest: OnceLock<BTreeMap<Digest, Vec<Position>>>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(plan: &'a Plan<'a>) -> Self {
        Self {
            plan,
            by_digest: OnceLock::new(),
        }
    }

    /// What `sentence` rests on, or `None` if it can no longer stand on `page`.
    pub(super) fn ground(&self, sentence: &Sentence, page: &PagePlan<'_>) -> Option<Grounding<'a>> {
        let mut grounding = Grounding {
            of_quotes: Vec::new(),
            is_changed: false,
        };
        for support in &sentence.support {
            let cited = self.find(support, sentence, page)?;
            grounding.is_changed |= cited.passage.digest != support.passage;
            grounding.of_quotes.push(cited);
        }
        let holds = !grounding.is_changed || self.passes_checks(sentence, &grounding);
        (holds && !grounding.of_quotes.is_empty()).then_some(grounding)
    }

    /// The passage in its own source, as it was or as it is now, or else in another source.
    fn find(
        &self,
        support: &Support,
        sentence: &Sentence,
        page: &PagePlan<'_>,
    ) -> Option<Cited<'a>> {
        let mut unchanged = self
            .with_digest(support.passage)
            .filter(|cited| self.may_cite(cited.source, page));
        let origin = self.index_of(support).filter(|it| self.may_cite(*it, page));
        let is_on_page = |cited: &Cited<'_>| {
            let mut picks = page.gathered.picks.iter();
            page.own.contains(&cited.source) || picks.any(|it| it.source == cited.source)
        };
        let in_origin = unchanged.clone().find(|cited| Some(cited.source) == origin);
        in_origin
            .or_else(|| self.changed(origin?, support, sentence))
            .or_else(|| unchanged.clone().find(is_on_page))
            .or_else(|| unchanged.next())
    }

    fn with_digest(&self, digest: Digest) -> impl Iterator<Item = Cited<'a>> + Clone {
        let sources = self.plan.sources;
        let by_digest = self.by_digest.get_or_init(|| positions_by_digest(sources));
        let positions = by_digest.get(&digest).into_iter().flatten();
        positions.map(|&(source, section, passage)| {
            let section = &sources[source].document.sections[section];
            Cited {
                source,
                section,
                passage: &section.passages[passage],
            }
        })
    }

    /// The passage of `source` that has all that the sentence quoted from the old one.
    fn changed(&self, source: usize, support: &Support, sentence: &Sentence) -> Option<Cited<'a>> {
        let mut quotes = sentence.support.clone();
        quotes.retain(|other| other.passage == support.passage);
        self.passages_of(source).find(|cited| {
            let text = cited.offered(self.plan).text;
            // A listing that an article places must be there to the letter.
            let is_listed = |quote: &str| cited.passage.blocks.iter().any(|it| it.plain() == quote);
            quotes.iter().all(|Support { quote, .. }| {
                if sentence.text.is_empty() {
                    is_listed(quote)
                } else {
                    Quote::find(quote, &text).is_some()
                }
            })
        })
    }

    /// A changed number can lie outside the quotes, and must not stay on the page.
    fn passes_checks(&self, sentence: &Sentence, grounding: &Grounding<'_>) -> bool {
        // A listing that an article places has no words of the model's.
        if sentence.text.is_empty() {
            return true;
        }
        let passages = grounding.passages().into_iter();
        let (texts, contexts): (Vec<_>, Vec<_>) = passages
            .map(|cited| cited.offered_with_fate(self.plan))
            .map(|offered| (offered.text.clone(), offered.context()))
            .unzip();
        let grounds = Grounds {
            evidence: &texts.join("\n"),
            context: &contexts.join("\n"),
            quotes: &[],
        };
        Statement::check(&Sentence::as_prose(&sentence.text), grounds).is_ok()
    }

    fn passages_of(&self, source: usize) -> impl Iterator<Item = Cited<'a>> + use<'a> {
        Cited::in_sections(source, &self.plan.sources[source].document.sections)
    }

    fn index_of(&self, support: &Support) -> Option<usize> {
        let sources = self.plan.sources;
        sources
            .binary_search_by(|it| it.path.cmp(&support.source))
            .ok()
    }

    /// A source that a contract protects stays on its own page.
    fn may_cite(&self, source: usize, page: &PagePlan<'_>) -> bool {
        !self.plan.sources[source].is_protected || page.own.contains(&source)
    }
}

fn positions_by_digest(sources: &[Source]) -> BTreeMap<Digest, Vec<Position>> {
    let mut positions: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (source_index, source) in sources.iter().enumerate() {
        for (section_index, section) in source.document.sections.iter().enumerate() {
            for (passage_index, passage) in section.passages.iter().enumerate() {
                let position = (source_index, section_index, passage_index);
                positions.entry(passage.digest).or_default().push(position);
            }
        }
    }
    positions
}
