//! Tells the search index what can be found of each page.

use project::RelPath;

use super::pages::UpdatedPage;
use crate::{bundle::index::Group, plan::Plan, search_index};

pub(super) fn search_index(
    plan: &Plan<'_>,
    updated: &[UpdatedPage],
    exists: impl Fn(&RelPath) -> bool,
) -> search_index::Index {
    let mut entries = Vec::new();
    for page in updated.iter().filter(|page| exists(&page.path)) {
        let Some(listing) = &page.listing else {
            continue;
        };
        let mut entry = search_index::Entry {
            page: &page.path,
            title: &listing.title,
            description: listing.description.as_deref(),
            aliases: &[],
            sources: Vec::new(),
            other_text: None,
        };
        if !page.other_text.is_empty() {
            entry.other_text = Some(&page.other_text);
        }
        if let Some(planned) = plan.page(&page.path) {
            entry.aliases = &planned.topic;
            entry.sources = planned
                .own
                .iter()
                .map(|source| &plan.sources[*source])
                .collect();
        } else if listing.group == Group::Deprecated && entry.other_text.is_none() {
            // The page's sources are gone, and nobody wrote on it.
            continue;
        }
        entries.push(entry);
    }
    search_index::Index::build(&entries)
}
