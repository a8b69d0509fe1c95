//! Finds the pages that get a new name, so that people's edits can move with them.

use std::collections::BTreeSet;

use project::RelPath;

use super::previous::PreviousWiki;
use crate::{bundle::lock::Record, plan::Plan};

/// A page that loses its name, and the page that takes over all its sources.
pub(super) struct Move<'a> {
    pub(super) old: &'a RelPath,
    pub(super) new: &'a RelPath,
}

/// All moves of a run. Several can lead to one page.
pub(super) fn find<'a>(previous: &'a PreviousWiki, plan: &'a Plan<'_>) -> Vec<Move<'a>> {
    let mut moves = Vec::new();
    for (old, record) in &previous.records {
        let is_given_up = !record.rendering.orphan && !record.adopted && plan.page(old).is_none();
        if is_given_up && let Some(new) = new_home(record, plan) {
            moves.push(Move { old, new });
        }
    }
    moves
}

/// The page that now cites all the record's own sources, if there is one.
fn new_home<'a>(record: &Record, plan: &'a Plan<'_>) -> Option<&'a RelPath> {
    let mut homes = BTreeSet::new();
    for cited in record.rendering.sources.iter().filter(|it| !it.gathered) {
        homes.insert(plan.homes[plan.source_at(&cited.path)?]);
    }
    let home = homes.pop_first()?;
    if homes.is_empty() {
        Some(&plan.pages[home].path)
    } else {
        None
    }
}
