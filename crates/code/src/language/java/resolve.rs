//! Follows the names of Java types to their files. Each file declares its package, so this needs
//! no manifest.

use std::collections::HashMap;

use crate::{
    ImportKind, Language,
    graph::index::{Edge, FileId, Index, Target, nearest},
    language::Resolver,
    module::reader::qualified,
};

pub(crate) struct JavaResolver<'a> {
    index: &'a Index<'a>,
    /// The files that define each top-level type, by its full name.
    types: HashMap<String, Vec<FileId>>,
}

impl<'a> JavaResolver<'a> {
    pub(crate) fn new(index: &'a Index<'a>) -> Self {
        let mut types: HashMap<String, Vec<FileId>> = HashMap::new();
        for file in index.of_language(Language::Java) {
            for symbol in &index.module(file).symbols {
                if symbol.owner().is_none() {
                    let name = qualified(package(index, file), &symbol.plain_name);
                    types.entry(name).or_default().push(file);
                }
            }
        }
        Self { index, types }
    }

    /// The symbol that a full name such as `app.Queue.Entry.of` leads to, and whether the whole
    /// name was found. A member may be inherited, and then only its type is.
    fn locate(&self, from: FileId, full_name: &str) -> Option<(Target, bool)> {
        let ends = || {
            full_name
                .match_indices('.')
                .map(|(at, _)| at)
                .chain([full_name.len()])
        };
        let (type_end, files) =
            ends().find_map(|end| Some((end, self.types.get(&full_name[..end])?)))?;
        // The parts of a large build can each have a type of the same name.
        let file = nearest(self.index, from, files)?;
        let type_start = full_name[..type_end].rfind('.').map_or(0, |dot| dot + 1);
        ends().rev().filter(|&end| end >= type_end).find_map(|end| {
            let target = self.index.symbol(file, &full_name[type_start..end])?;
            Some((target, end == full_name.len()))
        })
    }

    /// What a path in the code leads to, by Java's order of scopes.
    fn reference(&self, file: FileId, path: &str) -> Option<Target> {
        let entry = &self.index.files[file];
        let first = path.split('.').next()?;
        if !entry.imports_as(first).is_empty() {
            return None;
        }
        let find_in = |scope: &str| match self.locate(file, &qualified(scope, first))? {
            (target, true) => Some(target),
            (_, false) => None,
        };
        find_in(package(self.index, file))
            .or_else(|| entry.globs.iter().find_map(|glob| find_in(&glob.source)))
            .or_else(|| {
                let (target, _) = self.locate(file, path)?;
                // A type of the unnamed package is not visible from other packages.
                (!package(self.index, target.file).is_empty()).then_some(target)
            })
    }
}

fn package<'a>(index: &Index<'a>, file: FileId) -> &'a str {
    index.module(file).package.as_deref().unwrap_or_default()
}

impl<'a> Resolver<'a> for JavaResolver<'a> {
    fn edges(&self, file: FileId) -> Vec<Edge<'a>> {
        let module = self.index.module(file);
        let mut targets = Vec::new();
        for import in &module.imports {
            let full_name = match &import.kind {
                ImportKind::Name { name, .. } => qualified(&import.source, name),
                _ => import.source.clone(),
            };
            targets.extend(self.locate(file, &full_name).map(|(target, _)| target));
        }
        for reference in &module.references {
            targets.extend(self.reference(file, &reference.path));
        }
        // In Java, using a type of the same package is as good as importing it.
        let import = |target: Target| Edge::import(self.index.path(target.file), Some(target));
        targets.into_iter().map(import).collect()
    }

    fn module_name(&self, file: FileId) -> Option<String> {
        Some(qualified(
            package(self.index, file),
            self.index.path(file).stem(),
        ))
    }
}
