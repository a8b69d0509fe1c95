//! Orders the sources that no menu lists, as a sidebar that is made from the folders would.

use std::{cmp::Ordering, collections::BTreeMap};

use project::RelPath;
use sources::names::split_serial;

use super::{Builder, GroupName};
use crate::corpus::navigation::{Navigation, folders_of, is_folder_page};

/// A group's name has at most this many labels: its own, and those of the folders above it.
const MAX_LABELS: usize = 2;

/// A file or a folder within a folder.
struct Item<'a> {
    path: &'a RelPath,
    /// It is `None` for a folder.
    source: Option<usize>,
    position: Option<f64>,
}

/// The items of each folder, in order.
struct Tree<'a> {
    items: BTreeMap<&'a RelPath, Vec<Item<'a>>>,
    navigation: &'a Navigation,
}

/// Places all sources that have no place yet.
pub(super) fn add_rest(builder: &mut Builder<'_>, navigation: &Navigation) {
    let rest = (0..builder.sources.len()).filter(|source| !builder.is_placed[*source]);
    add(builder, rest.collect(), navigation);
}

/// Places the sources with these indices.
pub(super) fn add(builder: &mut Builder<'_>, indices: Vec<usize>, navigation: &Navigation) {
    let sources = builder.sources;
    let mut items: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for index in indices {
        let source = &sources[index];
        let mut item = Item {
            path: &source.path,
            source: Some(index),
            position: source.document.navigation.position,
        };
        for folder in folders_of(&source.path) {
            item.position = item.position.or_else(|| serial_number(item.path));
            let siblings = items.entry(folder).or_default();
            siblings.push(item);
            if siblings.len() > 1 {
                break;
            }
            item = Item {
                path: folder,
                source: None,
                position: navigation.categories.get(folder).and_then(|it| it.position),
            };
        }
    }
    for siblings in items.values_mut() {
        siblings.sort_by(Item::compare);
    }
    Tree { items, navigation }.add_folder(builder, RelPath::new(""), 0, &[]);
}

impl Tree<'_> {
    /// Places all in a folder. `labels` are those of the named folders right above it.
    fn add_folder(
        &self,
        builder: &mut Builder<'_>,
        folder: &RelPath,
        depth: usize,
        labels: &[String],
    ) {
        let Some(items) = self.items.get(folder) else {
            return;
        };
        let category = self.navigation.categories.get(folder);
        let label = category.and_then(|it| it.label.clone());
        let (name, labels) = match label.filter(|label| !label.trim().is_empty()) {
            Some(label) => {
                let outer = &labels[labels.len().saturating_sub(MAX_LABELS - 1)..];
                let labels = [outer, &[label]].concat();
                (GroupName::Given(labels.clone()), labels)
            }
            None => (GroupName::Folder(folder.to_owned()), Vec::new()),
        };
        // A folder without a name that only holds others is no group.
        if labels.is_empty() && items.iter().all(|item| item.source.is_none()) {
            for item in items {
                self.add_folder(builder, item.path, depth, &[]);
            }
            return;
        }
        builder.add_group(name, depth, |builder, group| {
            for item in items {
                match item.source.or_else(|| self.only_page(item.path)) {
                    Some(source) => builder.place(source, group, item.position.is_some()),
                    None => self.add_folder(builder, item.path, depth + 1, &labels),
                }
            }
        });
    }

    /// The source of a folder that holds nothing but its index, which a site shows as one page.
    fn only_page(&self, folder: &RelPath) -> Option<usize> {
        match self.items[folder].as_slice() {
            [only] if only.path.stem() == "index" => only.source,
            _ => None,
        }
    }
}

impl Item<'_> {
    /// A folder's own page comes first, then whatever has a position, then files and then folders.
    fn compare(&self, other: &Self) -> Ordering {
        let is_opening = |item: &Self| item.source.is_some() && is_folder_page(item.path);
        let position = |item: &Self| item.position.unwrap_or(f64::INFINITY);
        let is_readme = |item: &Self| is_opening(item) && !item.path.stem().ends_with("index");
        (is_opening(other), is_readme(other))
            .cmp(&(is_opening(self), is_readme(self)))
            .then_with(|| position(self).total_cmp(&position(other)))
            .then_with(|| self.source.is_none().cmp(&other.source.is_none()))
            .then_with(|| runs(self.name()).cmp(runs(other.name())))
            .then_with(|| self.path.cmp(other.path))
    }

    /// Without its extension, so that `git.md` comes before `git-add.md`.
    fn name(&self) -> &str {
        match self.source {
            Some(_) => self.path.stem(),
            None => self.path.file_name(),
        }
    }
}

/// The first number of a name such as `02-setup` or `ch04-01-what`.
fn serial_number(path: &RelPath) -> Option<f64> {
    let (serial, _) = split_serial(path.file_name());
    let mut numbers = serial.split(|sign: char| !sign.is_ascii_digit());
    numbers.find(|digits| !digits.is_empty())?.parse().ok()
}

/// A name's runs of digits and of other signs, such that `pep-8` sorts before `pep-10`. A longer
/// number is a larger one, so no number can be too large.
fn runs(name: &str) -> impl Iterator<Item = (bool, usize, &[u8])> {
    let runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| {
        if !run[0].is_ascii_digit() {
            return (true, 0, run);
        }
        let zeros = run.iter().take_while(|digit| **digit == b'0').count();
        (false, run.len() - zeros, &run[zeros..])
    })
}
