//! What draws on all pages at once: the index, the log and the search index.

use diagnostic::Result;

use super::pages::Updated;
use crate::{
    bundle::{
        Change, Folder, Transaction,
        index::{self, Group},
        lock::INDEX_RECORD_FILE,
        log::Log,
        page::{self, INDEX_FILE, LOG_FILE},
    },
    plan::Plan,
    search,
};

pub(super) fn stage_index(
    updated: &[Updated],
    folder: &Folder,
    transaction: &Transaction<'_>,
) -> Result<Vec<Change>> {
    let blocks = index::render(updated.iter().filter_map(|page| page.listing.as_ref()));
    let record = folder.read_text(INDEX_RECORD_FILE)?;
    let file = folder
        .read_text(INDEX_FILE)?
        .filter(|text| !text.trim().is_empty());
    let text = index::update(
        record.as_deref().map(index::decode_record).as_deref(),
        &blocks,
        file.as_deref(),
    );
    let stage = |name: &str, new: String, old: Option<String>| match old {
        Some(old) if old == new => Ok(None),
        old => transaction.stage(name, Some(&new), old.is_some()),
    };
    let changes = [
        stage(INDEX_FILE, text, file)?,
        stage(INDEX_RECORD_FILE, index::encode_record(&blocks), record)?,
    ];
    Ok(changes.into_iter().flatten().collect())
}

pub(super) fn stage_log(
    updated: &[Updated],
    folder: &Folder,
    transaction: &Transaction<'_>,
) -> Result<Option<Change>> {
    let file = folder.read_text(LOG_FILE)?;
    let merged = file.as_deref().map(page::without_conflict_markers);
    let mut log = merged.as_deref().map(Log::parse).unwrap_or_default();
    let is_in_order = file.is_some()
        && file == merged
        && log.date_faults().is_empty()
        && log.order_faults().is_empty();
    let entries: Vec<_> = updated
        .iter()
        .flat_map(|page| &page.history)
        .filter_map(|entry| entry.split_once(' '))
        .collect();
    if is_in_order && entries.is_empty() {
        return Ok(None);
    }
    entries
        .into_iter()
        .for_each(|(date, entry)| log.add(date, entry.to_owned()));
    transaction.stage(LOG_FILE, Some(&log.to_markdown()), file.is_some())
}

pub(super) fn search_index(
    plan: &Plan<'_>,
    updated: &[Updated],
    exists: impl Fn(&str) -> bool,
) -> search::Index {
    let entries = updated
        .iter()
        .filter(|page| exists(&page.page))
        .filter_map(|page| {
            let listing = page.listing.as_ref()?;
            let planned = plan.page(&page.page);
            let entry = search::Entry {
                page: &page.page,
                title: &listing.title,
                description: listing.description.as_deref(),
                aliases: planned.map_or(&[], |planned| &planned.topic),
                sources: planned
                    .into_iter()
                    .flat_map(|planned| &planned.own)
                    .map(|source| &plan.sources[*source])
                    .collect(),
                other_text: Some(page.other_text.as_str()).filter(|text| !text.is_empty()),
            };
            (listing.group != Group::Deprecated || planned.is_some() || entry.other_text.is_some())
                .then_some(entry)
        });
    search::Index::build(&entries.collect::<Vec<_>>())
}
