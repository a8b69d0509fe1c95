//! Follows `mod` items from each crate's root, which gives every file its place in a crate.

use std::collections::{BTreeMap, HashMap, VecDeque};

use project::{RelPath, RelPathBuf};

use super::cargo::Package;
use crate::{
    Import, ImportKind, Language,
    graph::index::{FileId, Index, folders_above},
    module::reader::qualified,
};

/// A position in [`ModuleTree::nodes`].
pub(super) type NodeId = usize;

/// A Rust module, which is a file or an inline module in one.
pub(super) struct Node<'a> {
    pub file: FileId,
    /// The inline modules that lead to it in that file, as in [`Import::scope`].
    pub scope: String,
    /// Its path, starting with the name of its crate.
    pub name: String,
    pub parent: Option<NodeId>,
    /// The root of its crate. A file that no `mod` leads to has none.
    pub root: Option<NodeId>,
    /// A name has several modules if each is for another configuration.
    pub children: HashMap<&'a str, Vec<NodeId>>,
    /// The folder in which the files of its submodules lie.
    folder: RelPathBuf,
    pub is_test: bool,
}

pub(super) struct ModuleTree<'a> {
    index: &'a Index<'a>,
    pub nodes: Vec<Node<'a>>,
    /// A file that several crates include keeps its place in the first.
    by_place: HashMap<(FileId, String), NodeId>,
    /// The files that the `mod` items of each file name.
    pub submodule_files: HashMap<FileId, Vec<FileId>>,
}

impl<'a> ModuleTree<'a> {
    pub(super) fn new(index: &'a Index<'a>, packages: &BTreeMap<&RelPath, Package>) -> Self {
        let mut tree = Self {
            index,
            nodes: Vec::new(),
            by_place: HashMap::new(),
            submodule_files: HashMap::new(),
        };
        for package in packages.values() {
            if let Some(library) = package.library {
                tree.add_top(library, &package.name, true);
            }
        }
        for (folder, package) in packages {
            for &file in &package.other_roots {
                let path = index.path(file);
                let name = match path.stem() {
                    "main" if *path == *folder.join("src/main.rs") => &package.name,
                    "main" => path.folder().file_name(),
                    stem => stem,
                };
                tree.add_top(file, &name.replace('-', "_"), true);
            }
        }

        // What is left has no manifest or no `mod`. Likely parents come before their children.
        let mut rest: Vec<FileId> = index.of_language(Language::Rust).collect();
        let is_root = |file| matches!(index.path(file).stem(), "lib" | "main");
        rest.sort_by_key(|&file| {
            let path = index.path(file);
            (
                !is_root(file),
                folders_above(path).count(),
                path.stem() != "mod",
            )
        });
        for file in rest {
            let name = if is_root(file) { "crate" } else { "" };
            tree.add_top(file, name, is_root(file));
        }
        tree
    }

    /// The module of `file`, or one of its inline modules.
    pub(super) fn node(&self, file: FileId, scope: &str) -> Option<NodeId> {
        self.by_place.get(&(file, scope.to_owned())).copied()
    }

    /// Adds a file without a parent and all modules below it, unless it already has a place.
    fn add_top(&mut self, file: FileId, name: &str, is_root: bool) {
        if self.node(file, "").is_some() {
            return;
        }
        let path = self.index.path(file);
        self.add(Node {
            file,
            scope: String::new(),
            name: name.to_owned(),
            parent: None,
            root: is_root.then_some(self.nodes.len()),
            children: HashMap::new(),
            folder: submodule_folder(path, is_root),
            is_test: false,
        });
        let mut pending = VecDeque::from([file]);
        while let Some(file) = pending.pop_front() {
            for import in &self.index.module(file).imports {
                pending.extend(self.add_submodule(file, import));
            }
        }
    }

    fn add(&mut self, node: Node<'a>) -> NodeId {
        let id = self.nodes.len();
        self.by_place.insert((node.file, node.scope.clone()), id);
        self.nodes.push(node);
        id
    }

    /// Adds the module that a `mod` item declares. Returns its file if that has not been seen.
    fn add_submodule(&mut self, file: FileId, import: &'a Import) -> Option<FileId> {
        let ImportKind::Submodule { path, is_inline } = &import.kind else {
            return None;
        };
        let name = import.source.as_str();
        let parent_id = self.node(file, &import.scope)?;
        let parent = &self.nodes[parent_id];
        // Outside of inline modules, a `#[path]` starts at the folder of its own file.
        let written = path.as_ref().map(|path| match import.scope.as_str() {
            "" => self.index.path(file).folder().join(path),
            _ => parent.folder.join(path),
        });
        let (child_file, scope, folder) = if *is_inline {
            let folder = written.unwrap_or_else(|| parent.folder.join(name));
            (file, qualified(&import.scope, name), folder)
        } else {
            let find = |suffix| {
                self.index
                    .find(&parent.folder.join(&format!("{name}{suffix}")))
            };
            let found = match &written {
                Some(path) => self.index.find(path)?,
                None => find(".rs").or_else(|| find("/mod.rs"))?,
            };
            let folder = submodule_folder(self.index.path(found), written.is_some());
            self.submodule_files.entry(file).or_default().push(found);
            (found, String::new(), folder)
        };

        let known = self.node(child_file, &scope);
        let node = Node {
            file: child_file,
            scope,
            name: match parent.name.as_str() {
                "" => String::new(),
                outer => format!("{outer}::{name}"),
            },
            parent: Some(parent_id),
            root: parent.root,
            children: HashMap::new(),
            folder,
            is_test: parent.is_test || import.is_test,
        };
        let child = known.unwrap_or_else(|| self.add(node));
        self.nodes[parent_id]
            .children
            .entry(name)
            .or_default()
            .push(child);
        (known.is_none() && !is_inline).then_some(child_file)
    }
}

/// A crate's root, a `mod.rs` and a file named by `#[path]` have their submodules beside them.
fn submodule_folder(path: &RelPath, owns_folder: bool) -> RelPathBuf {
    if owns_folder || path.stem() == "mod" {
        path.folder().to_owned()
    } else {
        path.without_extension().to_owned()
    }
}
