//! Describes a module or a folder in one line, in its own words where it has any.

use std::cmp::Reverse;

use code::{File, ImportKind, Language, SymbolKind};
use evidence::{Text, ends_sentence};
use project::RelPath;

use super::{
    PlannedModule, Planner, Shown,
    interface::{doc_of, first_sentence},
};
use crate::plan::quotation::describe;

/// A description names at most this many symbols, or this many parts of a folder.
const MAX_NAMED_SYMBOLS: usize = 3;
const MAX_NAMED_PARTS: usize = 6;

impl<'a> Planner<'a> {
    pub(super) fn describe_module(&self, path: &RelPath) -> Option<String> {
        let module = &self.modules[path];
        self.stated_description(path)
            .or_else(|| by_symbols(module.file, &module.shown))
            .or_else(|| by_reexports(module.file))
    }

    /// What a folder's entry, its manifest, its README or its namesake module says of it.
    pub(super) fn describe_folder(&self, folder: &'a RelPath) -> Option<String> {
        let by_manifest = || {
            let mut names = self.tree.names_of(folder);
            let stated = names.find_map(|name| self.graph.descriptions.get(name))?;
            Some(first_sentence([&Text::from_plain(stated)])?.with_strikes())
        };
        let by_entry = self
            .entry_of(folder)
            .and_then(|it| self.stated_description(it));
        by_entry
            .or_else(by_manifest)
            .or_else(|| describe(&self.sources[self.readme_of(folder)?].document))
            .or_else(|| self.by_namesake(folder))
    }

    /// What the module that is named after its folder says of itself. If it is the largest one
    /// there, its main symbol can speak for it.
    fn by_namesake(&self, folder: &RelPath) -> Option<String> {
        let mut children = self.tree.children[folder].iter();
        let path = children
            .find(|it| it.stem() == folder.file_name() && self.modules.contains_key(*it))?;
        let PlannedModule { file, shown, .. } = &self.modules[path];
        let siblings = self.tree.children[folder]
            .iter()
            .filter_map(|it| self.modules.get(it));
        let is_largest = siblings.map(|it| it.shown.len()).max() == Some(shown.len());
        let main = families_by_rank(file, shown).first().copied();
        let by_symbol = main.filter(|_| is_largest).and_then(|it| summary_of(&it));
        self.stated_description(path).or(by_symbol)
    }

    /// A sentence that names the most used parts of a folder, or of the `src` that has its code.
    pub(super) fn contents_of(&self, folder: &'a RelPath) -> Option<String> {
        let below = self.main_folders(folder).into_iter().nth(1);
        let main = below
            .filter(|it| ["src", "lib"].contains(&it.file_name()))
            .unwrap_or(folder);
        let mut parts = self.tree.children[main].clone();
        parts.retain(|part| !is_entry(part));
        parts.sort_by_cached_key(|part| Reverse(self.weight(part)));
        let name = |part: &&RelPath| {
            let slash = if self.tree.is_folder(part) { "/" } else { "" };
            format!("{}{slash}", part.relative_to(main))
        };
        // The order of use shifts with many a commit, and that of the alphabet does not.
        let named = MAX_NAMED_PARTS.min(parts.len());
        parts[..named].sort();
        let names = Vec::from_iter(parts.iter().map(name));
        let names = some_of(&names, MAX_NAMED_PARTS)?;
        if main == folder {
            Some(format!("Holds {names}."))
        } else {
            Some(format!("Its {}/ holds {names}.", main.relative_to(folder)))
        }
    }

    /// The first sentence of a module's doc comment.
    fn stated_description(&self, path: &RelPath) -> Option<String> {
        let (_, doc) = doc_of(&self.sources[self.modules[path].source].document)?;
        Some(first_sentence(doc.prose())?.with_strikes())
    }

    /// The module whose doc comment speaks for a folder.
    pub(super) fn entry_of(&self, folder: &RelPath) -> Option<&'a RelPath> {
        let children = self.tree.children[folder].iter();
        let beside = self
            .modules
            .get_key_value(RelPath::new(&format!("{folder}.rs")));
        let mut documented = Vec::from_iter(children.copied().chain(beside.map(|(path, _)| *path)));
        documented.retain(|path| {
            let Some(planned) = self.modules.get(path) else {
                return false;
            };
            let module = &planned.file.module;
            // In Go, any file can have the package's comment.
            let speaks_for_folder = is_entry(path)
                || (module.language == Language::Go && module.doc.starts_with("Package "))
                || path.folder() != folder;
            speaks_for_folder && !module.doc.is_empty()
        });
        documented.into_iter().min_by_key(|path| !is_entry(path))
    }

    /// The README of a folder. That of the project is about more than the code.
    pub(super) fn readme_of(&self, folder: &'a RelPath) -> Option<usize> {
        let mut names = self.tree.names_of(folder).filter(|name| !name.is_empty());
        names.find_map(|name| self.readmes.get(name)).copied()
    }
}

/// Whether a file stands for its folder in its language.
fn is_entry(path: &RelPath) -> bool {
    matches!(
        (Language::of(path), path.stem()),
        (Some(Language::Python), "__init__")
            | (Some(Language::JavaScript), "index")
            | (Some(Language::Rust), "lib" | "main" | "mod")
            | (Some(Language::Go), "doc")
            | (Some(Language::Java), "package-info")
    )
}

/// The first symbol of each family. The one that the file is named after comes first, and then
/// those with the most members and the longest doc comments.
fn families_by_rank<'a>(file: &File, shown: &[Shown<'a>]) -> Vec<Shown<'a>> {
    let bare = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let mut families = Vec::from_iter(shown.chunk_by(|a, b| a.family() == b.family()));
    families.sort_by_cached_key(|family| {
        let first = &family[0];
        let is_namesake = bare(first.family()) == bare(file.path.stem());
        let is_minor =
            first.symbol.kind == SymbolKind::Variable || first.family().ends_with("Error");
        Reverse((is_namesake, !is_minor, family.len(), first.symbol.doc.len()))
    });
    families.into_iter().map(|family| family[0]).collect()
}

/// A symbol's first sentence, with its name unless the sentence starts with that.
fn summary_of(shown: &Shown<'_>) -> Option<String> {
    let line = shown.summary()?.with_strikes();
    match shown.symbol.owner() {
        Some(_) => None,
        None if line.starts_with(shown.family()) => Some(line),
        None => Some(format!("{}: {line}", shown.family())),
    }
}

/// Names a module's main symbols, and says what the first is.
fn by_symbols(file: &File, shown: &[Shown<'_>]) -> Option<String> {
    let families = families_by_rank(file, shown);
    let name = |first: &Shown<'_>| match first.symbol.owner() {
        Some(_) => format!("methods of {}", first.family()),
        None => first.family().to_owned(),
    };
    let names = Vec::from_iter(families.iter().map(name));
    let Some(line) = summary_of(families.first()?) else {
        return Some(format!("Defines {}.", some_of(&names, MAX_NAMED_SYMBOLS)?));
    };
    let stop = if ends_sentence(&line) { "" } else { "." };
    match some_of(&names[1..], MAX_NAMED_SYMBOLS) {
        Some(others) => Some(format!("{line}{stop} Also defines {others}.")),
        None => Some(line),
    }
}

/// Names what a module without symbols passes on from others.
fn by_reexports(file: &File) -> Option<String> {
    let mut names = Vec::new();
    for import in file.module.imports.iter().filter(|it| it.is_exported) {
        match &import.kind {
            ImportKind::Name { alias, .. } => names.push(alias.clone()),
            ImportKind::All => names.push(format!("all of {}", import.source)),
            _ => {}
        }
    }
    names.sort();
    names.dedup();
    Some(format!(
        "Passes on {}.",
        some_of(&names, MAX_NAMED_SYMBOLS)?
    ))
}

/// The first few `names` as a phrase. It has no count, which would change with every new name.
fn some_of(names: &[String], most: usize) -> Option<String> {
    match names {
        [] => None,
        [only] => Some(only.clone()),
        _ if names.len() > most => Some(format!("{} and more", names[..most].join(", "))),
        [others @ .., last] => Some(format!("{} and {last}", others.join(", "))),
    }
}
