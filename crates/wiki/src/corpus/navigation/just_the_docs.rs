//! Makes a menu of the `parent` and `nav_order` fields of the Jekyll theme Just the Docs.

use std::collections::BTreeMap;

use project::RelPath;
use sources::document::Document;

use super::{Documents, Entry, MAX_DEPTH, Menu};

/// The documents by the title of their parent. Those at the top have none.
type Levels<'a> = BTreeMap<Option<&'a str>, Vec<(&'a RelPath, &'a Document)>>;

/// The menu, if some document has both a position and a parent. Notes of other kinds name a parent
/// too, and positions without parents order each folder by itself.
pub(super) fn menu(documents: &Documents<'_>) -> Option<Menu> {
    let mut levels = Levels::new();
    let mut uses_theme = false;
    for (path, document) in documents {
        let parent = document.navigation.parent.as_deref();
        let has_position = document.navigation.position.is_some();
        uses_theme |= has_position && parent.is_some();
        if has_position || parent.is_some() {
            levels.entry(parent).or_default().push((path, document));
        }
    }
    if !uses_theme {
        return None;
    }
    // A parent needs no field but its title.
    for (path, document) in documents {
        let is_parent = document.title.is_some() && levels.contains_key(&document.title.as_deref());
        if is_parent && document.navigation == Default::default() {
            levels.entry(None).or_default().push((path, document));
        }
    }
    Some(Menu {
        title: None,
        entries: take_level(&mut levels, None, 0),
    })
}

fn take_level<'a>(levels: &mut Levels<'a>, parent: Option<&'a str>, depth: usize) -> Vec<Entry> {
    let mut files = levels.remove(&parent).unwrap_or_default();
    // Pages without a number follow the others in the order of their titles.
    let position = |document: &Document| document.navigation.position.unwrap_or(f64::INFINITY);
    files.sort_by(|(_, a), (_, b)| {
        let by_position = position(a).total_cmp(&position(b));
        by_position.then_with(|| a.title.cmp(&b.title))
    });
    let mut entries = Vec::new();
    for (path, document) in files {
        let children = match &document.title {
            Some(title) if depth < MAX_DEPTH => take_level(levels, Some(title), depth + 1),
            _ => Vec::new(),
        };
        entries.push(Entry {
            label: document.title.clone(),
            file: Some(path.to_owned()),
            children,
        });
    }
    entries
}
