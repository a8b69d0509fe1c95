//! Orders the sources that no menu lists, as a sidebar that is made from the folders would.

use std::{cmp::Ordering, collections::BTreeMap};

use project::RelPath;
use sources::names::split_serial;

use super::{Builder, GroupName};
use crate::corpus::navigation::{folders_of, is_folder_page};

/// A group's name has at most this many labels: its own, and those of the folders above it.
const MAX_LABELS: usize = 2;

/// A file or a folder within a folder.
struct Item<'a> {
    path: &'a RelPath,
    /// It is `None` for a folder.
    source: Option<usize>,
    position: Option<f64>,
    /// A file's name has no extension here, so that `git.md` comes before `git-add.md`.
    name: &'a str,
    /// Whether it is its folder's own page.
    is_opening: bool,
}

/// The items of each folder, in order.
struct Tree<'a> {
    items: BTreeMap<&'a RelPath, Vec<Item<'a>>>,
    /// Whether a menu shows these folders. It then calls those without a label by their name.
    is_in_menu: bool,
}

/// Places the sources with these indices.
pub(super) fn add(builder: &mut Builder<'_>, indices: Vec<usize>) {
    Tree::new(builder, indices, false).add_folder(builder, RelPath::new(""), 0, &[]);
}

/// Places all in `folder` in a group of a menu, whose name is made of `labels`.
pub(super) fn add_to_menu(
    builder: &mut Builder<'_>,
    folder: &RelPath,
    group: usize,
    labels: &[String],
) {
    let tree = Tree::new(builder, builder.unplaced_in(folder), true);
    tree.add_items(builder, folder, group, labels);
}

impl<'a> Tree<'a> {
    fn new(builder: &Builder<'a>, indices: Vec<usize>, is_in_menu: bool) -> Self {
        let categories = &builder.navigation.categories;
        let mut items: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for index in indices {
            let source = &builder.sources[index];
            let mut item = Item {
                path: &source.path,
                source: Some(index),
                position: source.document.navigation.position,
                name: source.path.stem(),
                is_opening: is_folder_page(&source.path),
            };
            for folder in folders_of(&source.path) {
                item.position = item.position.or_else(|| serial_number(item.path));
                let siblings = items.entry(folder).or_default();
                siblings.push(item);
                // A folder that had an item before is already among those of its own folder.
                if siblings.len() > 1 {
                    break;
                }
                item = Item {
                    path: folder,
                    source: None,
                    position: categories.get(folder).and_then(|it| it.position),
                    name: folder.file_name(),
                    is_opening: false,
                };
            }
        }
        for siblings in items.values_mut() {
            siblings.sort_by(Item::compare);
        }
        Self { items, is_in_menu }
    }

    fn items_of(&self, folder: &RelPath) -> &[Item<'a>] {
        self.items.get(folder).map_or(&[], Vec::as_slice)
    }

    /// Makes a group of a folder. `labels` are those of the named folders right above it.
    fn add_folder(
        &self,
        builder: &mut Builder<'_>,
        folder: &RelPath,
        depth: usize,
        labels: &[String],
    ) {
        let category = builder.navigation.categories.get(folder);
        let stated = category.and_then(|it| it.label.as_deref());
        let (_, bare_name) = split_serial(folder.file_name());
        let label = stated
            .filter(|it| !it.trim().is_empty())
            .or(self.is_in_menu.then_some(bare_name));
        let (name, labels) = match label {
            Some(label) => {
                let outer = &labels[labels.len().saturating_sub(MAX_LABELS - 1)..];
                let labels = [outer, &[label.to_owned()]].concat();
                (GroupName::Given(labels.clone()), labels)
            }
            None => (GroupName::Folder(folder.to_owned()), Vec::new()),
        };
        // A folder without a name that only holds others is no group.
        let items = self.items_of(folder);
        if labels.is_empty() && items.iter().all(|item| item.source.is_none()) {
            for item in items {
                self.add_folder(builder, item.path, depth, &[]);
            }
            return;
        }
        builder.add_group(name, depth, |builder, group| {
            self.add_items(builder, folder, group, &labels);
        });
    }

    /// Places the files of a folder in `group`, and its folders in groups within that.
    fn add_items(
        &self,
        builder: &mut Builder<'_>,
        folder: &RelPath,
        group: usize,
        labels: &[String],
    ) {
        let depth = builder.order.groups[group].depth;
        for item in self.items_of(folder) {
            let is_chosen = self.is_in_menu || item.position.is_some();
            match item.source.or_else(|| self.only_page(item.path)) {
                Some(source) => builder.place(source, group, is_chosen),
                None => self.add_folder(builder, item.path, depth + 1, labels),
            }
        }
    }

    /// The source of a folder that holds nothing but its index, which a site shows as one page.
    fn only_page(&self, folder: &RelPath) -> Option<usize> {
        match self.items_of(folder) {
            [only] if only.path.stem() == "index" => only.source,
            _ => None,
        }
    }
}

impl Item<'_> {
    /// A folder's own page comes first, then whatever has a position, then files and then folders.
    fn compare(&self, other: &Self) -> Ordering {
        let position = |item: &Self| item.position.unwrap_or(f64::INFINITY);
        let is_readme = |item: &Self| item.is_opening && !item.name.ends_with("index");
        (other.is_opening, is_readme(other))
            .cmp(&(self.is_opening, is_readme(self)))
            .then_with(|| position(self).total_cmp(&position(other)))
            .then_with(|| self.source.is_none().cmp(&other.source.is_none()))
            .then_with(|| runs(self.name).cmp(runs(other.name)))
            .then_with(|| self.path.cmp(other.path))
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
