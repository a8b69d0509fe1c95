//! An article while a model works on it.

use std::collections::BTreeSet;

use super::Material;
use crate::{
    bundle::lock::{Article, Section},
    wording::Outdated,
};

/// The article while it is being asked for, and what the next request is about.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) sections: Vec<Section>,
    /// The headings of the sections to revise.
    pub(super) open: BTreeSet<String>,
    /// The passages to show.
    pub(super) shown: BTreeSet<usize>,
    /// Those of them that the article was not written from.
    pub(super) new: BTreeSet<usize>,
}

impl Draft {
    /// The draft for revising `article`: its sentences that still stand, and the affected sections.
    pub(super) fn revising(material: &Material<'_>, article: &Article) -> Self {
        let Material { wording, page, .. } = *material;
        let mut draft = Self::default();
        for (index, fingerprint) in material.fingerprints().enumerate() {
            if !article.seen.contains(&fingerprint) {
                draft.new.insert(index);
            }
        }
        draft.shown = draft.new.clone();
        for stored in &article.sections {
            let cited = material.cited_by(stored);
            let is_outdated =
                wording.outdated_among(stored.sentences(), page) != Outdated::default();
            if is_outdated || !cited.is_disjoint(&draft.new) {
                draft.open.insert(stored.heading.clone());
                draft.shown.extend(cited);
            }
            let mut section = stored.clone();
            section.retain(|sentence| wording.ground(sentence, page).is_some());
            // A lead that has lost all its sentences is written again from the first passage.
            if section.heading.is_empty() && section.parts.is_empty() {
                draft.shown.insert(0);
            }
            draft.sections.push(section);
        }
        draft
    }

    pub(super) fn position_of(&self, heading: &str) -> Option<usize> {
        self.sections.iter().position(|it| it.heading == heading)
    }

    /// Puts a section in the place of its namesake, or else after the section at `after`. Returns
    /// where it stands.
    pub(super) fn place(&mut self, section: Section, after: Option<usize>) -> usize {
        if let Some(position) = self.position_of(&section.heading) {
            self.sections[position] = section;
            return position;
        }
        let position = match after {
            _ if section.heading.is_empty() => 0,
            // After a revised lead, the model has said nothing about the order.
            Some(before) if !self.sections[before].heading.is_empty() => before + 1,
            _ => self.sections.len(),
        };
        self.sections.insert(position, section);
        position
    }
}
