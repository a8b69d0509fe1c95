//! Finds the sources that have changed since the last compile, so that the log can name them.

use std::collections::BTreeSet;

use project::RelPath;

use super::previous::PreviousWiki;
use crate::{corpus::Corpus, plan::Plan, render};

/// The sources that are new or gone, or whose passages or facts differ from the lock's.
pub(super) fn find<'a>(
    previous: &'a PreviousWiki,
    plan: &Plan<'a>,
    corpus: &Corpus,
) -> BTreeSet<&'a RelPath> {
    let mut before = BTreeSet::new();
    for record in previous.records.values() {
        let rendering = &record.rendering;
        for source in &rendering.sources {
            if !rendering.orphan && !source.gathered {
                before.insert((&*source.path, source.facts, source.passages));
            }
        }
    }
    let mut now = BTreeSet::new();
    for page in &plan.pages {
        for &index in &page.own {
            let source = &plan.sources[index];
            let passages = render::digest_of_own_passages(plan, page, index);
            now.insert((&*source.path, source.document.facts_digest(), passages));
        }
    }
    before
        .symmetric_difference(&now)
        .map(|(path, ..)| *path)
        .filter(|path| !corpus.is_unreadable(path))
        .collect()
}
