//! Gives each paragraph the number by which it is cited.
//!
//! Stored citations depend on these numbers, so they do not depend on what is read: empty, hidden
//! and deleted paragraphs count too.

use evidence::{Place, Unit};

use crate::format::office::Element;

/// Paragraphs in these elements are second copies, and are not counted.
const COPIES: &[&str] = &["Fallback", "moveFrom"];

/// The numbers of the paragraphs in one part.
pub(super) struct Places {
    /// How many paragraphs the earlier parts have.
    earlier: u32,
    /// The element index of each paragraph, in rising order.
    indexes: Vec<u32>,
}

impl Places {
    pub(super) fn new(root: Element<'_>, earlier: u32) -> Self {
        let mut indexes = Vec::new();
        let mut copy_end = 0;
        for element in root.descendants() {
            if element.index < copy_end {
                continue;
            }
            if COPIES.contains(&element.name()) {
                copy_end = element.end_index();
            } else if element.name() == "p" {
                indexes.push(element.index);
            }
        }
        Self { earlier, indexes }
    }

    /// How many paragraphs this part and the earlier ones have.
    pub(super) fn total(&self) -> u32 {
        self.earlier + self.indexes.len() as u32
    }

    /// The place of a paragraph, or of all paragraphs in a table.
    pub(super) fn of(&self, element: Element<'_>) -> Place {
        let first = self.count_before(element.index) + 1;
        let last = if element.name() == "p" {
            first
        } else {
            self.count_before(element.end_index()).max(first)
        };
        Place {
            unit: Unit::Paragraph,
            first,
            last,
        }
    }

    fn count_before(&self, index: u32) -> u32 {
        self.earlier + self.indexes.partition_point(|other| *other < index) as u32
    }
}
