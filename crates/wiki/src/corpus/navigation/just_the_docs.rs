//! Makes a menu of the `parent` and `nav_order` fields of the Jekyll theme Just the Docs.

use std::collections::BTreeMap;

use project::RelPath;

use super::{Documents, Entry, MAX_DEPTH, Menu, folders_of};

/// The documents by their parent. Those at the top have none.
type Levels<'a> = BTreeMap<Option<&'a RelPath>, Vec<&'a RelPath>>;

/// The menu, if some document has both a position and a parent. Notes of other kinds name a parent
/// too, and positions without parents order each folder by itself.
pub(super) fn menu(documents: &Documents<'_>) -> Option<Menu> {
    let mut places = documents.values().map(|document| &document.navigation);
    if !places.any(|place| place.position.is_some() && place.parent.is_some()) {
        return None;
    }
    let parents = parents(documents);
    let mut levels = Levels::new();
    for (child, parent) in &parents {
        levels.entry(Some(parent)).or_default().push(child);
    }
    for (path, document) in documents {
        let is_listed = document.navigation.position.is_some() || levels.contains_key(&Some(path));
        if is_listed && !parents.contains_key(path) {
            levels.entry(None).or_default().push(path);
        }
    }
    Some(Menu {
        title: None,
        entries: take_level(&mut levels, None, documents, 0),
    })
}

/// The parent of each document that names one. Of several with that title, the nearest counts.
fn parents<'a>(documents: &Documents<'a>) -> BTreeMap<&'a RelPath, &'a RelPath> {
    let mut by_title_and_folder = BTreeMap::new();
    let mut shallowest_first = Vec::from_iter(documents);
    shallowest_first.sort_by_key(|(path, _)| path.matches('/').count());
    for (path, document) in shallowest_first {
        if let Some(title) = document.title.as_deref() {
            for folder in folders_of(path) {
                by_title_and_folder.entry((title, folder)).or_insert(*path);
            }
        }
    }
    let mut parents = BTreeMap::new();
    for (path, document) in documents {
        if let Some(title) = document.navigation.parent.as_deref()
            && let Some(parent) =
                folders_of(path).find_map(|it| by_title_and_folder.get(&(title, it)))
        {
            parents.insert(*path, *parent);
        }
    }
    parents
}

fn take_level<'a>(
    levels: &mut Levels<'a>,
    parent: Option<&'a RelPath>,
    documents: &Documents<'_>,
    depth: usize,
) -> Vec<Entry> {
    let mut paths = levels.remove(&parent).unwrap_or_default();
    // Pages without a number follow the others in the order of their titles.
    let position = |path| documents[path].navigation.position.unwrap_or(f64::INFINITY);
    paths.sort_by(|a, b| {
        let by_position = position(*a).total_cmp(&position(*b));
        by_position.then_with(|| documents[a].title.cmp(&documents[b].title))
    });
    let mut entries = Vec::new();
    for path in paths {
        let mut entry = Entry {
            label: documents[path].title.clone(),
            file: Some(path.to_owned()),
            ..Entry::default()
        };
        if depth < MAX_DEPTH {
            entry.children = take_level(levels, Some(path), documents, depth + 1);
        }
        entries.push(entry);
    }
    entries
}
