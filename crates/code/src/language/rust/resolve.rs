//! Follows Rust's paths through the module tree, `pub use` and the crates of the project.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap, HashSet},
};

use project::RelPath;

use super::{
    cargo::{self, Package},
    module_tree::{ModuleTree, NodeId},
};
use crate::{
    Import, ImportKind, Language, LinkKind, SymbolKind, Visibility,
    graph::index::{Edge, FileId, Index, Target, folders_above},
    language::{MAX_REEXPORTS, Resolver},
    module::reader::qualified,
};

/// What a name stands for.
#[derive(Clone, Copy)]
enum Value {
    Module(NodeId),
    Item(Target),
}

/// Where a path leads.
struct Found {
    /// The last module that the path spells out.
    named: NodeId,
    /// There is none if that module makes the name by a macro or takes it from another project.
    value: Option<Value>,
}

/// A name to look for in a module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Query<'a> {
    name: &'a str,
    /// Whether more of the path follows. A module and a function may share a name.
    is_prefix: bool,
    /// Whether private names count, as they do for the module itself and those below it.
    sees_private: bool,
}

/// The state of one search.
#[derive(Default)]
struct Search<'a> {
    /// The answers so far. A query that is still open has none, which ends a cycle.
    answers: HashMap<(NodeId, Query<'a>), Option<Value>>,
    /// The globs that are being followed. None of them can provide a part of its own path.
    open_globs: HashSet<(NodeId, &'a str)>,
    depth: usize,
}

pub(crate) struct RustResolver<'a> {
    index: &'a Index<'a>,
    packages: BTreeMap<&'a RelPath, Package>,
    tree: ModuleTree<'a>,
    /// `#[macro_export]` puts a macro at the root of its crate, wherever it is defined.
    exported_macros: HashMap<(NodeId, &'a str), Target>,
    /// The globs that were found. A failure is not kept, since it may be due to an open search.
    glob_sources: RefCell<HashMap<(NodeId, &'a str), NodeId>>,
}

impl<'a> RustResolver<'a> {
    pub(crate) fn new(index: &'a Index<'a>) -> Self {
        let packages = cargo::packages(index);
        let tree = ModuleTree::new(index, &packages);
        let mut exported_macros = HashMap::new();
        for file in index.of_language(Language::Rust) {
            let Some(root) = tree.node(file, "").and_then(|node| tree.nodes[node].root) else {
                continue;
            };
            for (position, symbol) in index.module(file).symbols.iter().enumerate() {
                if symbol.kind == SymbolKind::Macro && symbol.is_public() {
                    let symbol_position = Some(position);
                    exported_macros.insert(
                        (root, symbol.own_name()),
                        Target {
                            file,
                            symbol: symbol_position,
                        },
                    );
                }
            }
        }
        Self {
            index,
            packages,
            tree,
            exported_macros,
            glob_sources: RefCell::default(),
        }
    }

    fn package_of(&self, node: NodeId) -> Option<&Package> {
        let node = &self.tree.nodes[node];
        let file = node
            .root
            .map_or(node.file, |root| self.tree.nodes[root].file);
        folders_above(self.index.path(file)).find_map(|folder| self.packages.get(folder))
    }

    /// The root of the crate that is known as `name` in a module.
    fn other_crate(&self, node: NodeId, name: &str) -> Option<NodeId> {
        // An `extern crate … as …` at the root gives the name to the whole crate.
        let root_file = self.tree.nodes[node]
            .root
            .map(|root| self.tree.nodes[root].file);
        let renamed = root_file.and_then(|file| self.index.files[file].imports_as(name).first());
        let name = match renamed {
            Some(import) if matches!(import.kind, ImportKind::Whole { .. }) => &import.source,
            _ => name,
        };
        let own = self.package_of(node)?;
        let package = match own.dependencies.get(name) {
            Some(folder) => self.packages.get(&**folder)?,
            None if name == own.name || name == "self" => own,
            None => return None,
        };
        self.tree.node(package.library?, "")
    }

    /// Follows the parts of a path from the module `from`. An empty first part is a leading `::`.
    fn follow(
        &self,
        from: NodeId,
        parts: &[&'a str],
        ends_at_module: bool,
        search: &mut Search<'a>,
    ) -> Option<Found> {
        let nodes = &self.tree.nodes;
        let mut named = from;
        for (position, &name) in parts.iter().enumerate() {
            let query = Query {
                name,
                is_prefix: ends_at_module || position + 1 < parts.len(),
                sees_private: self.is_within(from, named),
            };
            let other_crate = || self.other_crate(from, name).map(Value::Module);
            let value = match name {
                "" | "self" => Some(Value::Module(named)),
                "crate" => Some(Value::Module(nodes[from].root?)),
                "super" => Some(Value::Module(nodes[named].parent?)),
                _ if position == 0 => Some(self.look_up(from, query, search).or_else(other_crate)?),
                _ if position == 1 && parts[0].is_empty() => Some(other_crate()?),
                _ => self.look_up(named, query, search),
            };
            match value {
                Some(Value::Module(module)) => named = module,
                _ => return Some(Found { named, value }),
            }
        }
        let value = Some(Value::Module(named));
        Some(Found { named, value })
    }

    fn follow_import(
        &self,
        node: NodeId,
        import: &'a Import,
        is_prefix: bool,
        search: &mut Search<'a>,
    ) -> Option<Found> {
        let mut parts: Vec<&str> = import.source.split_terminator("::").collect();
        let mut ends_at_module = true;
        if let ImportKind::Name { name, .. } = &import.kind {
            parts.push(name);
            ends_at_module = is_prefix;
        }
        let is_anchored = matches!(parts.first(), Some(&("crate" | "self" | "super")));
        if !is_anchored && self.package_of(node).is_some_and(|it| it.is_edition_2015) {
            parts.retain(|part| !part.is_empty());
            return self.follow(self.tree.nodes[node].root?, &parts, ends_at_module, search);
        }
        self.follow(node, &parts, ends_at_module, search)
    }

    fn is_within(&self, inner: NodeId, outer: NodeId) -> bool {
        std::iter::successors(Some(inner), |&node| self.tree.nodes[node].parent)
            .any(|it| it == outer)
    }

    fn look_up(&self, node: NodeId, query: Query<'a>, search: &mut Search<'a>) -> Option<Value> {
        if let Some(&answer) = search.answers.get(&(node, query)) {
            return answer;
        }
        if search.depth > MAX_REEXPORTS || !self.index.knows(query.name) {
            return None;
        }
        search.answers.insert((node, query), None);
        search.depth += 1;
        let answer = self.search_module(node, query, search);
        search.depth -= 1;
        search.answers.insert((node, query), answer);
        answer
    }

    fn search_module(
        &self,
        id: NodeId,
        query: Query<'a>,
        search: &mut Search<'a>,
    ) -> Option<Value> {
        let node = &self.tree.nodes[id];
        let entry = &self.index.files[node.file];
        let children = node.children.get(query.name);
        let child = children.map(|children| Value::Module(children[0]));
        if query.is_prefix && child.is_some() {
            return child;
        }
        if let Some(item) = self.item(id, query) {
            return Some(Value::Item(item));
        }
        let applies = |import: &&&Import| {
            import.scope == node.scope && (import.is_exported || query.sees_private)
        };
        let mut is_imported = false;
        for import in entry.imports_as(query.name).iter().filter(applies) {
            is_imported = true;
            let found = self.follow_import(id, import, query.is_prefix, search);
            if let Some(value) = found.and_then(|found| found.value) {
                return Some(value);
            }
        }
        // A name that is spelled out hides those of globs.
        if is_imported || child.is_some() {
            return child;
        }
        let mut globs = entry.globs.iter().filter(applies);
        globs.find_map(|glob| self.through_glob(id, glob, query, search))
    }

    fn item(&self, id: NodeId, query: Query) -> Option<Target> {
        let node = &self.tree.nodes[id];
        let Some(target) = self
            .index
            .symbol(node.file, &qualified(&node.scope, query.name))
        else {
            let exported = self.exported_macros.get(&(id, query.name)).copied();
            return exported.filter(|_| !query.is_prefix);
        };
        let symbol = &self.index.module(node.file).symbols[target.symbol?];
        let fits = match symbol.kind {
            SymbolKind::Module => false,
            SymbolKind::Function | SymbolKind::Variable | SymbolKind::Macro => !query.is_prefix,
            _ => true,
        };
        // A private inline module makes its items count as private, whatever they say.
        let is_hidden = symbol.visibility == Visibility::Private && node.scope.is_empty();
        (fits && (query.sees_private || !is_hidden)).then_some(target)
    }

    fn through_glob(
        &self,
        node: NodeId,
        glob: &'a Import,
        query: Query<'a>,
        search: &mut Search<'a>,
    ) -> Option<Value> {
        let source = self.glob_source(node, glob, search)?;
        let sees_private = self.is_within(node, source);
        self.look_up(
            source,
            Query {
                sees_private,
                ..query
            },
            search,
        )
    }

    /// The module whose names a glob imports.
    fn glob_source(
        &self,
        node: NodeId,
        glob: &'a Import,
        search: &mut Search<'a>,
    ) -> Option<NodeId> {
        let key = (node, glob.source.as_str());
        if let Some(&source) = self.glob_sources.borrow().get(&key) {
            return Some(source);
        }
        if !search.open_globs.insert(key) {
            return None;
        }
        let found = self.follow_import(node, glob, true, search);
        search.open_globs.remove(&key);
        let Value::Module(source) = found?.value? else {
            return None;
        };
        self.glob_sources.borrow_mut().insert(key, source);
        Some(source)
    }

    fn edge(&self, found: &Found, is_test: bool) -> Edge<'a> {
        let file_of = |node: NodeId| self.tree.nodes[node].file;
        Edge {
            named: Some(self.index.path(file_of(found.named))),
            target: found.value.map(|value| match value {
                Value::Module(node) => Target::whole(file_of(node)),
                Value::Item(target) => target,
            }),
            kind: if is_test {
                LinkKind::TestUse
            } else {
                LinkKind::Use
            },
        }
    }
}

impl<'a> Resolver<'a> for RustResolver<'a> {
    fn edges(&self, file: FileId) -> Vec<Edge<'a>> {
        let module = self.index.module(file);
        let mut edges = Vec::new();
        for &submodule in self.tree.submodule_files.get(&file).into_iter().flatten() {
            edges.push(Edge {
                named: Some(self.index.path(submodule)),
                target: None,
                kind: LinkKind::Submodule,
            });
        }
        for import in &module.imports {
            if !matches!(import.kind, ImportKind::Submodule { .. })
                && let Some(node) = self.tree.node(file, &import.scope)
                && let Some(found) = self.follow_import(node, import, false, &mut Search::default())
            {
                edges.push(self.edge(&found, import.is_test));
            }
        }
        for reference in &module.references {
            let parts: Vec<&str> = reference.path.split("::").collect();
            if let Some(node) = self.tree.node(file, &reference.scope)
                && let Some(found) = self.follow(node, &parts, false, &mut Search::default())
                // A single name that is also a module's is a variable.
                && (parts.len() > 1 || matches!(found.value, Some(Value::Item(_))))
            {
                edges.push(self.edge(&found, reference.is_test));
            }
        }
        edges
    }

    fn module_name(&self, file: FileId) -> Option<String> {
        let name = &self.tree.nodes[self.tree.node(file, "")?].name;
        (!name.is_empty()).then(|| name.clone())
    }

    fn is_test(&self, file: FileId) -> bool {
        self.tree
            .node(file, "")
            .is_some_and(|node| self.tree.nodes[node].is_test)
    }
}
