//! Follows the imports of JavaScript and TypeScript through barrel files to their definitions.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
};

use super::{DEFAULT, locate::Locator};
use crate::{
    Import, ImportKind,
    graph::index::{Edge, FileId, Index, Target},
    language::{MAX_REEXPORTS, Resolver},
};

/// The exports that one search has looked for, so that a cycle of barrel files ends.
type Visited<'a> = HashSet<(FileId, &'a str)>;

pub(crate) struct JavaScriptResolver<'a> {
    index: &'a Index<'a>,
    locator: Locator<'a>,
    /// What each specifier names in each file.
    located: RefCell<HashMap<(FileId, &'a str), Option<FileId>>>,
    /// Many files ask a large barrel file for the same names.
    definitions: RefCell<HashMap<(FileId, &'a str), Option<Target>>>,
}

impl<'a> JavaScriptResolver<'a> {
    pub(crate) fn new(index: &'a Index<'a>) -> Self {
        Self {
            index,
            locator: Locator::new(index),
            located: RefCell::default(),
            definitions: RefCell::default(),
        }
    }

    fn locate(&self, file: FileId, import: &'a Import) -> Option<FileId> {
        let locate = || self.locator.locate(self.index.path(file), &import.source);
        *self
            .located
            .borrow_mut()
            .entry((file, &import.source))
            .or_insert_with(locate)
    }

    /// The definition of what `file` exports as `name`.
    fn definition(&self, file: FileId, name: &'a str) -> Option<Target> {
        let search = || self.exported(file, name, &mut Visited::new(), 0);
        *self
            .definitions
            .borrow_mut()
            .entry((file, name))
            .or_insert_with(search)
    }

    fn exported(
        &self,
        file: FileId,
        name: &'a str,
        visited: &mut Visited<'a>,
        depth: usize,
    ) -> Option<Target> {
        if depth > MAX_REEXPORTS || !visited.insert((file, name)) {
            return None;
        }
        let entry = &self.index.files[file];
        let local = entry.exported(name);
        if let Some(symbol) = local.and_then(|local| self.index.symbol(file, local)) {
            return Some(symbol);
        }
        // The name is either imported and then exported, or passed on in one statement.
        let imports = entry.imports_as(local.unwrap_or(name));
        if let Some(import) = imports.iter().find(|it| it.is_exported == local.is_none()) {
            let source = self.locate(file, import)?;
            return match &import.kind {
                ImportKind::Name { name, .. } => self.exported(source, name, visited, depth + 1),
                _ => Some(Target::whole(source)),
            };
        }
        if name == DEFAULT || !self.index.knows(name) {
            return None;
        }
        let mut sources = entry
            .globs
            .iter()
            .filter_map(|glob| self.locate(file, glob));
        sources.find_map(|source| self.exported(source, name, visited, depth + 1))
    }

    fn import_edge(&self, file: FileId, import: &'a Import) -> Option<Edge<'a>> {
        let source = self.locate(file, import)?;
        let target = match &import.kind {
            ImportKind::Name { name, .. } => self.definition(source, name),
            _ => Some(Target::whole(source)),
        };
        Some(Edge::import(self.index.path(source), target))
    }

    /// What a path such as `utils.merge` leads to, if it starts with the name of a whole module.
    fn reference(&self, file: FileId, path: &'a str) -> Option<Target> {
        let mut names = path.split('.');
        let imports = self.index.files[file].imports_as(names.next()?);
        let import = imports.iter().find(|import| !import.is_exported)?;
        let mut target = self.import_edge(file, import)?.target?;
        if target.symbol.is_some() {
            return None;
        }
        while target.symbol.is_none() {
            // In CommonJS, the module itself is often a function or a class.
            let member = names
                .next()
                .and_then(|name| self.definition(target.file, name));
            match member {
                Some(member) => target = member,
                None => return self.definition(target.file, DEFAULT),
            }
        }
        Some(target)
    }
}

impl<'a> Resolver<'a> for JavaScriptResolver<'a> {
    fn edges(&self, file: FileId) -> Vec<Edge<'a>> {
        let module = self.index.module(file);
        let imports = module
            .imports
            .iter()
            .filter_map(|it| self.import_edge(file, it));
        let references = module.references.iter();
        let used = references.filter_map(|it| self.reference(file, &it.path));
        imports.chain(used.map(Edge::to)).collect()
    }
}
