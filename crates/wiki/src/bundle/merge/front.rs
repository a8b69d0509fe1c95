//! Merging frontmatter by key. Values are compared, so requoting one is no edit.

use serde_json::{Map, Value};

use super::{Conflict, OnConflict};
use sources::frontmatter::{Entry, as_list, find, scalar};

pub(super) fn merge(
    base: &[Entry],
    ours: &[Entry],
    theirs: &[Entry],
    on_conflict: OnConflict,
) -> Result<Vec<Entry>, Conflict> {
    let mut merged = Vec::new();
    for entry in theirs {
        merged.extend(merge_key(
            &entry.key,
            find(base, &entry.key),
            find(ours, &entry.key),
            Some(entry),
            on_conflict,
        )?);
    }
    for (index, entry) in ours
        .iter()
        .enumerate()
        .filter(|(_, entry)| find(theirs, &entry.key).is_none())
    {
        let position_of = |earlier: &Entry| {
            merged
                .iter()
                .position(|placed: &Entry| placed.key == earlier.key)
        };
        let place = ours[..index]
            .iter()
            .rev()
            .find_map(position_of)
            .map_or(0, |earlier| earlier + 1);
        let added = merge_key(
            &entry.key,
            find(base, &entry.key),
            Some(entry),
            None,
            on_conflict,
        )?;
        merged.splice(place..place, added);
    }
    Ok(merged)
}

fn merge_key(
    key: &str,
    base: Option<&Entry>,
    ours: Option<&Entry>,
    theirs: Option<&Entry>,
    on_conflict: OnConflict,
) -> Result<Option<Entry>, Conflict> {
    let same =
        |a: Option<&Entry>, b: Option<&Entry>| a == b || a.map(Entry::value) == b.map(Entry::value);
    let take_ours = || {
        ours.map(|entry| Entry {
            key: entry.key.clone(),
            text: format!("{}{}", theirs.map_or("", comments_of), entry.text),
        })
    };
    Ok(match key {
        _ if same(ours, theirs) => theirs.cloned(),
        _ if same(base, theirs) => take_ours(),
        "generated" if ours.is_some() => take_ours(),
        "sources" => merge_sources(base, ours, theirs),
        _ if same(base, ours) => theirs.cloned(),
        "verified" => theirs.cloned(),
        // Deleting a key asks for the sources' value.
        _ if theirs.is_none() => take_ours(),
        _ => match on_conflict {
            OnConflict::Hold => return Err(Conflict::Key(key.to_owned())),
            OnConflict::KeepEdit => theirs.cloned(),
            OnConflict::DropEdit => take_ours(),
        },
    })
}

/// The comment lines above an entry's key.
fn comments_of(entry: &Entry) -> &str {
    let comments = entry
        .text
        .split_inclusive('\n')
        .take_while(|line| line.starts_with('#') || line.trim().is_empty());
    &entry.text[..comments.map(str::len).sum()]
}

/// Our entries with the keys that people added to them, and then people's own entries.
fn merge_sources(
    base: Option<&Entry>,
    ours: Option<&Entry>,
    theirs: Option<&Entry>,
) -> Option<Entry> {
    let items =
        |entry: Option<&Entry>| as_list(&entry.map(Entry::value).unwrap_or_default()).to_vec();
    let is_same = |a: &Value, b: &Value| {
        ["id", "resource"]
            .iter()
            .any(|key| a.get(key).is_some() && a.get(key) == b.get(key))
    };
    let (base_items, their_items) = (items(base), items(theirs));
    let mut merged = items(ours);
    for item in &their_items {
        match (
            merged
                .iter_mut()
                .find(|ours| is_same(ours, item))
                .and_then(Value::as_object_mut),
            item.as_object(),
        ) {
            (Some(ours), Some(theirs)) => {
                *ours = theirs
                    .clone()
                    .into_iter()
                    .chain(std::mem::take(ours))
                    .collect()
            }
            _ if base_items.iter().any(|rendered| is_same(rendered, item)) => {}
            _ => merged.push(item.clone()),
        }
    }
    if merged == their_items {
        return theirs.cloned();
    }
    let item = |item: &Value| {
        format!(
            "\n  - {}",
            item.as_object()
                .filter(|fields| !fields.is_empty())
                .map_or_else(|| inline(item), block_mapping)
        )
    };
    (!merged.is_empty())
        .then(|| Entry::new("sources", &merged.iter().map(item).collect::<String>()))
}

fn block_mapping(fields: &Map<String, Value>) -> String {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|(key, _)| {
        ["id", "resource", "title"]
            .iter()
            .position(|first| first == key)
            .unwrap_or(usize::MAX)
    });
    fields
        .iter()
        .map(|(key, value)| format!("{}: {}", scalar(key), inline(value)))
        .collect::<Vec<_>>()
        .join("\n    ")
}

fn inline(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), scalar)
}
