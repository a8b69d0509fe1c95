//! Follows `#include` to headers, and the names that a file uses to where they are defined.

use std::collections::{BTreeSet, HashMap};

use project::RelPath;

use super::{include_folders::include_folders, is_header};
use crate::{
    Import, ImportKind, Language, SymbolKind, Visibility,
    graph::index::{Edge, FileId, Index, Target, folders_above, nearest},
    language::Resolver,
};

pub(crate) struct CResolver<'a> {
    index: &'a Index<'a>,
    /// The files that each file includes itself.
    includes: HashMap<FileId, Vec<FileId>>,
    /// What the headers offer outside of classes, by the name without its namespaces.
    offered: HashMap<&'a str, Vec<Target>>,
    /// The definitions in other files, by their plain name.
    defined: HashMap<&'a str, Vec<Target>>,
}

impl<'a> CResolver<'a> {
    pub(crate) fn new(index: &'a Index<'a>) -> Self {
        let mut resolver = Self {
            index,
            includes: HashMap::new(),
            offered: HashMap::new(),
            defined: HashMap::new(),
        };
        let folders = include_folders(index);
        for file in index.of_language(Language::C) {
            let imports = index.module(file).imports.iter();
            let included = imports.filter_map(|import| locate(index, &folders, file, import));
            resolver.includes.insert(file, included.collect());
            resolver.note_symbols(file);
        }
        resolver
    }

    fn note_symbols(&mut self, file: FileId) {
        let index = self.index;
        for (position, symbol) in index.module(file).symbols.iter().enumerate() {
            let owner = symbol.owner().and_then(|owner| index.symbol(file, owner));
            let is_member = symbol.kind == SymbolKind::Method || owner.is_some();
            if is_member || symbol.visibility == Visibility::Private {
                continue;
            }
            let target = Target {
                file,
                symbol: Some(position),
            };
            if is_header(index.path(file)) {
                self.offered
                    .entry(symbol.own_name())
                    .or_default()
                    .push(target);
            } else if !symbol.is_declaration {
                self.defined
                    .entry(&symbol.plain_name)
                    .or_default()
                    .push(target);
            }
        }
    }

    /// The files that `file` includes, directly or through others.
    fn visible_from(&self, file: FileId) -> BTreeSet<FileId> {
        let mut visible = BTreeSet::new();
        let mut pending = vec![file];
        while let Some(next) = pending.pop() {
            let included = self.includes.get(&next).into_iter().flatten();
            pending.extend(included.filter(|&&header| visible.insert(header)));
        }
        visible
    }

    /// The definition of what a header only declares, if just one file has it.
    fn definition_of(&self, declared: Target) -> Option<Target> {
        let symbol = &self.index.module(declared.file).symbols[declared.symbol?];
        let definitions = self.defined.get(symbol.plain_name.as_str())?;
        let first = *definitions.first()?;
        let is_in_one_file = definitions.iter().all(|other| other.file == first.file);
        (symbol.is_declaration && symbol.kind != SymbolKind::Macro && is_in_one_file)
            .then_some(first)
    }
}

/// The file that an include names. A name in quotes is first looked up beside the file.
fn locate(
    index: &Index,
    folders: &BTreeSet<&RelPath>,
    file: FileId,
    import: &Import,
) -> Option<FileId> {
    if import.source.starts_with('/') {
        return None;
    }
    let path = index.path(file);
    let find_in = |folder: &RelPath| index.find(&folder.join(&import.source));
    let is_quoted = import.kind != ImportKind::SystemHeader;
    if is_quoted && let Some(beside) = find_in(path.folder()) {
        return Some(beside);
    }
    let mut found: Vec<FileId> = folders.iter().copied().filter_map(find_in).collect();
    // Builds nearly always put the top of the sources on the path, often through a variable.
    if is_quoted {
        found.extend(folders_above(path).filter_map(find_in));
    }
    found.retain(|&other| other != file);
    nearest(index, file, &found)
}

impl<'a> Resolver<'a> for CResolver<'a> {
    fn edges(&self, file: FileId) -> Vec<Edge<'a>> {
        let mut edges = Vec::new();
        for &header in &self.includes[&file] {
            edges.push(Edge::import(
                self.index.path(header),
                Some(Target::whole(header)),
            ));
        }
        let visible = self.visible_from(file);
        let references = self.index.module(file).references.iter();
        for name in references.flat_map(|reference| reference.path.split("::")) {
            let mut offers = self.offered.get(name).into_iter().flatten();
            let is_visible = |offer: &&Target| visible.contains(&offer.file) || offer.file == file;
            let Some(&offer) = offers.find(is_visible) else {
                continue;
            };
            // Two headers may offer a name in different namespaces or for different systems.
            if offers
                .filter(is_visible)
                .all(|other| other.file == offer.file)
            {
                edges.push(Edge::to(offer));
                edges.extend(self.definition_of(offer).map(Edge::to));
            }
        }
        edges
    }
}
