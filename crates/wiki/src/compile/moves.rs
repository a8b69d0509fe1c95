//! Finds the pages that get a new name, so that people's edits can move with them.

use std::collections::{BTreeMap, BTreeSet};

use project::RelPath;

use super::previous::PreviousWiki;
use crate::{bundle::lock::Record, plan::Plan};

/// For each page that takes over all sources of a page which loses its name, that old page.
/// If several pages join into one, only the first is listed.
pub(super) fn find<'a>(
    previous: &'a PreviousWiki,
    plan: &'a Plan<'_>,
) -> BTreeMap<&'a RelPath, &'a RelPath> {
    let mut old_by_new = BTreeMap::new();
    for (old, record) in &previous.records {
        let is_given_up = !record.rendering.orphan && !record.adopted && plan.page(old).is_none();
        if is_given_up && let Some(new) = new_home(record, plan) {
            old_by_new.entry(new).or_insert(&**old);
        }
    }
    old_by_new
}

/// The page that now cites all the record's own sources, if there is one.
fn new_home<'a>(record: &Record, plan: &'a Plan<'_>) -> Option<&'a RelPath> {
    let mut homes = BTreeSet::new();
    for section in record
        .rendering
        .sections
        .iter()
        .filter(|section| !section.gathered)
    {
        let found = plan
            .sources
            .binary_search_by(|source| source.path.cmp(&section.source));
        homes.insert(plan.homes[found.ok()?]);
    }
    let home = homes.pop_first()?;
    if homes.is_empty() {
        Some(&plan.pages[home].path)
    } else {
        None
    }
}
