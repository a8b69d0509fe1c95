//! Finds the claim that a person has reworded, by the lines that it cites.
//!
//! The lock knows no line numbers. But the lines that a passage has today are known, and the
//! unedited claims around it show how far they have shifted since the page was written.

use std::collections::BTreeMap;

use evidence::Place;
use project::RelPathBuf;

use crate::bundle::page::{Block, Citation};

/// How the page's citations differ from today's.
#[derive(Default)]
pub(super) struct Shifts<'a> {
    /// By today's source and place, the citation that the page has, and how far its lines lie from
    /// that place. It names the source by another path if that has moved since.
    written: BTreeMap<RelPathBuf, BTreeMap<Place, (&'a Citation, i64)>>,
    /// By its path on the page, whether no place of a source has shifted.
    has_stayed: BTreeMap<RelPathBuf, bool>,
}

impl<'a> Shifts<'a> {
    /// `pairs` has a block with today's citations, and the same block as the page has it.
    pub(super) fn of(pairs: impl Iterator<Item = (&'a Block, &'a Block)>) -> Self {
        let mut shifts = Self::default();
        for (today, written) in pairs {
            for (today, written) in today.citations.iter().zip(&written.citations) {
                if let (Some(now), Some(then)) = (today.place(), written.place()) {
                    let shift = i64::from(then.first) - i64::from(now.first);
                    let of_source = shifts.written.entry(today.resource()).or_default();
                    of_source.insert(now, (written, shift));
                    *shifts.has_stayed.entry(written.resource()).or_insert(true) &= shift == 0;
                }
            }
        }
        shifts
    }

    /// The citations that `today` may have had when the page was written, the likelier first.
    pub(super) fn earlier_forms(&self, today: &Citation) -> Vec<Citation> {
        let (Some(place), Some(known)) = (today.place(), self.written.get(&today.resource()))
        else {
            return vec![today.plain()];
        };
        let before = known.range(..=place).next_back();
        let after = known.range(place..).next();
        let shifted = |(_, (neighbour, shift)): (&Place, &(&Citation, i64))| {
            Some(neighbour.moved_to(Place {
                first: u32::try_from(i64::from(place.first) + shift).ok()?,
                last: u32::try_from(i64::from(place.last) + shift).ok()?,
                ..place
            }))
        };
        before
            .into_iter()
            .chain(after)
            .filter_map(shifted)
            .collect()
    }

    /// Whether the page is sure to cite the source of `citation` at today's places.
    pub(super) fn has_stayed(&self, citation: &Citation) -> bool {
        self.has_stayed.get(&citation.resource()) == Some(&true)
    }
}
