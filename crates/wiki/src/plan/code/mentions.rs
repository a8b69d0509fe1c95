//! Finds where documents name the code, and links their pages in both directions.

use std::collections::{BTreeMap, BTreeSet};

use evidence::{Text, Unit};
use project::link;
use rayon::prelude::*;
use sources::document::Section;

use super::Meaning;
use crate::{
    corpus::Source,
    plan::{PagePlan, Plan, Role},
};

/// A code span, or the path from the project's root that a link leads to.
pub(crate) struct Mention {
    pub(crate) spelled: String,
    /// Its line, in a format that has lines.
    pub(crate) line: Option<u32>,
}

impl Plan<'_> {
    /// Links each document's page to the code that it names, and that code's page back.
    pub(in crate::plan) fn link_documents_and_code(&mut self) {
        if self.code_guide.is_none() {
            return;
        }
        let found: Vec<_> = self
            .pages
            .par_iter()
            .map(|page| self.code_named_on(page))
            .collect();
        for (index, (mentions, targets)) in found.into_iter().enumerate() {
            // A protected document's title stays on its own page.
            let is_protected = self.is_protected(&self.pages[index]);
            for target in &targets {
                if !is_protected && let Role::Code(code) = &mut self.pages[*target].role {
                    code.named_by.insert(index);
                }
            }
            self.pages[index].mentions = mentions;
            self.pages[index].related.extend(targets);
        }
    }

    /// The value of [`PagePlan::mentions`], and the pages of the code that the mentions lead to.
    fn code_named_on(&self, page: &PagePlan<'_>) -> (BTreeMap<String, bool>, BTreeSet<usize>) {
        let mut mentions = BTreeMap::new();
        let mut targets = BTreeSet::new();
        for &index in page.own.iter().filter(|it| !self.sources[**it].is_code) {
            for Mention { spelled, .. } in
                mentions_in(&self.sources[index], self.own_sections(page, index))
            {
                let target = match self.code_names.resolve(&spelled) {
                    Meaning::One(path) => self.code_page(path),
                    Meaning::Nothing | Meaning::Several => None,
                };
                targets.extend(target);
                // A document that no longer holds may well name what no longer exists.
                if !self.validities[index].is_void() {
                    mentions.insert(spelled, target.is_some());
                }
            }
        }
        (mentions, targets)
    }
}

/// The mentions in some `sections` of a document, in order. A changelog has none.
pub(crate) fn mentions_in(source: &Source, sections: &[Section]) -> Vec<Mention> {
    let mut mentions = Vec::new();
    if source.is_history() {
        return mentions;
    }
    for section in sections {
        for (index, passage) in section.passages.iter().enumerate() {
            let heading = if index == 0 {
                section.headings.last()
            } else {
                None
            };
            for text in heading.into_iter().chain(passage.texts()) {
                add_mentions(
                    source,
                    text,
                    passage.place.unit == Unit::Line,
                    &mut mentions,
                );
            }
        }
    }
    mentions
}

fn add_mentions(source: &Source, text: &Text, has_lines: bool, mentions: &mut Vec<Mention>) {
    let spans = text
        .code()
        .map(|it| (it, text.plain()[it.clone()].to_owned()));
    let links = text.links().filter(|(_, target)| !link::is_url(target));
    let folder = source.path.folder();
    let paths = links.map(|(range, target)| (range, folder.join(&link::to_path(target)).into()));
    for (range, spelled) in spans.chain(paths) {
        let lines = if has_lines {
            text.slice(range.clone()).line_span()
        } else {
            None
        };
        let line = lines.map(|(first, _)| first);
        mentions.push(Mention { spelled, line });
    }
}
