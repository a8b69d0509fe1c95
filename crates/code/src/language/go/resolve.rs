//! Follows Go's imports to packages, and the names that a file uses to the files of a package.

use std::collections::{BTreeMap, HashMap};

use project::RelPath;

use super::modules::Modules;
use crate::{
    ImportKind, Language,
    graph::index::{Edge, FileId, Index, Target},
    language::Resolver,
};

/// The top-level names of a package. Files for different systems can define the same name.
type Names<'a> = HashMap<&'a str, Vec<Target>>;

pub(crate) struct GoResolver<'a> {
    index: &'a Index<'a>,
    modules: Modules<'a>,
    /// Each folder's packages by name. Its external tests and its scripts have their own.
    folders: BTreeMap<&'a RelPath, BTreeMap<&'a str, Names<'a>>>,
}

impl<'a> GoResolver<'a> {
    pub(crate) fn new(index: &'a Index<'a>) -> Self {
        let mut folders: BTreeMap<_, BTreeMap<_, Names>> = BTreeMap::new();
        for file in index.of_language(Language::Go) {
            let module = index.module(file);
            let packages = folders.entry(index.path(file).folder()).or_default();
            let names = packages
                .entry(module.package.as_deref().unwrap_or(""))
                .or_default();
            for (position, symbol) in module.symbols.iter().enumerate() {
                if symbol.owner().is_none() {
                    let target = Target {
                        file,
                        symbol: Some(position),
                    };
                    names.entry(&symbol.plain_name).or_default().push(target);
                }
            }
        }
        Self {
            index,
            modules: Modules::new(index),
            folders,
        }
    }

    /// The folder, the name and the names of the package that `import_path` means in `file`.
    fn package(
        &self,
        file: FileId,
        import_path: &str,
    ) -> Option<(&'a RelPath, &'a str, &Names<'a>)> {
        let folder = self.modules.locate(self.index.path(file), import_path)?;
        let (folder, packages) = self.folders.get_key_value(&*folder)?;
        let rank = |name: &str| (name.ends_with("_test"), name.is_empty() || name == "main");
        let (name, names) = packages.iter().min_by_key(|(name, _)| rank(name))?;
        Some((folder, name, names))
    }

    /// The edges to the definitions of `name`. Only a test in the same folder sees those of tests.
    fn definitions(&self, file: FileId, names: &Names, name: &str) -> Vec<Edge<'a>> {
        let folder_of = |file| self.index.path(file).folder();
        let is_visible = |target: &&Target| {
            !self.is_test(target.file)
                || (self.is_test(file) && folder_of(file) == folder_of(target.file))
        };
        let targets = names.get(name).into_iter().flatten().filter(is_visible);
        targets.copied().map(Edge::to).collect()
    }
}

impl<'a> Resolver<'a> for GoResolver<'a> {
    fn edges(&self, file: FileId) -> Vec<Edge<'a>> {
        let module = self.index.module(file);
        let own_folder = &self.folders[self.index.path(file).folder()];
        // The packages whose names need no qualifier, and those that have one.
        let mut open = vec![&own_folder[module.package.as_deref().unwrap_or("")]];
        let mut by_qualifier = HashMap::new();
        let mut edges = Vec::new();
        for import in &module.imports {
            let Some((folder, name, names)) = self.package(file, &import.source) else {
                continue;
            };
            edges.push(Edge::import(folder, None));
            if import.kind == ImportKind::All {
                open.push(names);
            } else if import.alias() == Some("_") {
                // Such an import is there only to run the package's `init` functions.
                edges.extend(self.definitions(file, names, "init"));
            } else {
                by_qualifier.insert(import.alias().unwrap_or(name), names);
            }
        }
        for reference in &module.references {
            let mut parts = reference.path.split('.');
            let first = parts.next().unwrap_or_default();
            if let Some(names) = by_qualifier.get(first) {
                edges.extend(self.definitions(file, names, parts.next().unwrap_or_default()));
            } else if self.index.symbol(file, first).is_none() {
                for names in &open {
                    edges.extend(self.definitions(file, names, first));
                }
            }
        }
        edges
    }

    fn is_test(&self, file: FileId) -> bool {
        self.index.path(file).ends_with("_test.go")
    }
}
