//! Arranges the files of code in the folders that get a page.
//!
//! A folder that holds only one other folder gets none, so `src/main/java/org` is passed over.

use std::collections::{BTreeMap, BTreeSet};

use project::RelPath;

/// The files and folders. Each is known by its path from the project's root.
#[derive(Default)]
pub(super) struct Tree<'a> {
    /// The folder that holds all others.
    pub(super) top: Option<&'a RelPath>,
    /// The files and folders in each folder, sorted.
    pub(super) children: BTreeMap<&'a RelPath, Vec<&'a RelPath>>,
    parents: BTreeMap<&'a RelPath, &'a RelPath>,
    /// For each folder that was passed over, the one below it that stands for it.
    pub(super) stand_ins: BTreeMap<&'a RelPath, &'a RelPath>,
}

impl<'a> Tree<'a> {
    pub(super) fn of(files: impl Iterator<Item = &'a RelPath>) -> Self {
        let mut entries: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for file in files {
            let mut entry = file;
            while !entry.is_empty() && entries.entry(entry.folder()).or_default().insert(entry) {
                entry = entry.folder();
            }
        }
        let mut tree = Self::default();
        // Deeper folders sort later, so each one's stand-in is known before its parent needs it.
        for (&folder, below) in entries.iter().rev() {
            let mut children = Vec::from_iter(below.iter().map(|it| tree.standing_for(it)));
            children.sort();
            match children[..] {
                [only] if tree.is_folder(only) => _ = tree.stand_ins.insert(folder, only),
                _ => {
                    tree.parents.extend(children.iter().map(|it| (*it, folder)));
                    tree.children.insert(folder, children);
                }
            }
        }
        let top = tree.standing_for(RelPath::new(""));
        tree.top = tree.is_folder(top).then_some(top);
        tree
    }

    fn standing_for(&self, path: &'a RelPath) -> &'a RelPath {
        self.stand_ins.get(path).copied().unwrap_or(path)
    }

    pub(super) fn is_folder(&self, path: &RelPath) -> bool {
        self.children.contains_key(path)
    }

    pub(super) fn parent(&self, path: &RelPath) -> Option<&'a RelPath> {
        self.parents.get(path).copied()
    }

    /// The folders around `path` from the top down, and then `path` itself.
    pub(super) fn way_to(&self, path: &'a RelPath) -> Vec<&'a RelPath> {
        let mut way = Vec::from_iter(std::iter::successors(Some(path), |it| self.parent(it)));
        way.reverse();
        way
    }

    /// The folder, and then each above it that it stands for.
    pub(super) fn names_of(&self, folder: &'a RelPath) -> impl Iterator<Item = &'a RelPath> {
        std::iter::successors(Some(folder), |below| {
            let above = below.folder();
            (!below.is_empty() && self.stand_ins.contains_key(above)).then_some(above)
        })
    }

    /// All files at or below `path`.
    pub(super) fn files_in(&self, path: &'a RelPath) -> Vec<&'a RelPath> {
        let mut files = Vec::new();
        let mut waiting = vec![path];
        while let Some(next) = waiting.pop() {
            match self.children.get(next) {
                Some(children) => waiting.extend(children.iter().rev()),
                None => files.push(next),
            }
        }
        files
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_holds_only_another_is_passed_over() {
        let files = [
            "src/main/a.java",
            "src/main/x/y/b.java",
            "src/main/x-z.java",
        ];
        let tree = Tree::of(files.into_iter().map(RelPath::new));
        let top = tree.top.unwrap();
        assert_eq!(top.as_str(), "src/main");
        let names = |paths: &[&RelPath]| Vec::from_iter(paths.iter().map(|it| it.to_string()));
        assert_eq!(
            names(&tree.children[top]),
            [files[0], files[2], "src/main/x/y"]
        );
        assert_eq!(
            names(&tree.way_to(RelPath::new(files[1]))),
            ["src/main", "src/main/x/y", files[1]]
        );
        assert_eq!(
            names(&Vec::from_iter(tree.names_of(top))),
            ["src/main", "src", ""]
        );
    }
}
