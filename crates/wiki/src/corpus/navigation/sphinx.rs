//! Joins the toctrees of Sphinx into menus.

use std::collections::{BTreeMap, BTreeSet};

use glob::{MatchOptions, Pattern};
use project::{RelPath, RelPathBuf};
use sources::document::{Document, Toctree};

use super::{Documents, Entry, MAX_DEPTH, Menu, is_folder_page};

/// The extensions of the files that Sphinx and its usual parsers take for documents.
const EXTENSIONS: [&str; 5] = ["rst", "md", "txt", "rest", "ipynb"];

const WILDCARDS: [char; 3] = ['*', '?', '['];

type File<'a> = (&'a RelPath, &'a Document);

/// The documents that no toctree has taken yet, by their path without its extension.
struct Unplaced<'a>(BTreeMap<&'a str, File<'a>>);

/// A menu for each document that has toctrees and is in none.
pub(super) fn menus(documents: &Documents<'_>) -> Vec<Menu> {
    let has_toctree = |document: &&Document| !document.navigation.toctrees.is_empty();
    if !documents.values().any(has_toctree) {
        return Vec::new();
    }
    let mut roots = Vec::new();
    let mut listed = BTreeSet::new();
    let mut unplaced = Unplaced(BTreeMap::new());
    for (path, document) in documents {
        if has_extension(path) {
            unplaced.0.insert(name_of(path), (path, document));
        }
        let toctrees = &document.navigation.toctrees;
        if !toctrees.is_empty() {
            roots.push(*path);
        }
        for entry in toctrees.iter().flat_map(|toctree| &toctree.entries) {
            listed.insert(name_of(&path.folder().join(entry)).to_owned());
        }
    }
    // The likeliest root goes first, and takes the others before their own turn comes.
    roots.sort_by_cached_key(|path| {
        let depth = path.matches('/').count();
        (depth, listed.contains(name_of(path)), !is_folder_page(path))
    });
    let mut menus = Vec::new();
    for root in roots {
        if let Some((path, document)) = unplaced.0.remove(name_of(root)) {
            let mut home = unplaced.entry((path, document), 0);
            let mut entries = std::mem::take(&mut home.children);
            let title = home.label.clone();
            entries.insert(0, home);
            menus.push(Menu { title, entries });
        }
    }
    menus
}

impl<'a> Unplaced<'a> {
    /// The entry of a document, with all that its toctrees lead to.
    fn entry(&mut self, (path, document): File<'a>, depth: usize) -> Entry {
        let mut children = Vec::new();
        if depth < MAX_DEPTH {
            // All toctrees take their documents first, so that none loses one to a deeper toctree.
            let toctrees = &document.navigation.toctrees;
            let taken: Vec<_> = toctrees.iter().map(|it| self.take(path, it)).collect();
            for (toctree, files) in toctrees.iter().zip(taken) {
                let entries = files.into_iter().map(|file| self.entry(file, depth + 1));
                match &toctree.name {
                    None => children.extend(entries),
                    Some(name) => children.push(Entry {
                        label: Some(name.clone()),
                        children: entries.collect(),
                        ..Entry::default()
                    }),
                }
            }
        }
        Entry {
            label: document.title.clone(),
            file: Some(path.to_owned()),
            children,
            folder: None,
        }
    }

    /// Takes the documents that a toctree in the document at `path` lists.
    fn take(&mut self, path: &RelPath, toctree: &Toctree) -> Vec<File<'a>> {
        let mut files = Vec::new();
        for entry in &toctree.entries {
            let names = if toctree.is_glob && entry.contains(WILDCARDS) {
                self.matching(path.folder(), entry)
            } else {
                vec![RelPathBuf::from(name_of(&path.folder().join(entry)))]
            };
            files.extend(names.iter().filter_map(|name| self.0.remove(name.as_str())));
        }
        if toctree.is_reversed {
            files.reverse();
        }
        files
    }

    /// The names that match a pattern, in the alphabetical order that Sphinx gives them.
    fn matching(&self, folder: &RelPath, pattern: &str) -> Vec<RelPathBuf> {
        let escaped = RelPathBuf::from(Pattern::escape(folder)).join(pattern);
        let Ok(compiled) = Pattern::new(&escaped) else {
            return Vec::new();
        };
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let prefix = escaped.split(WILDCARDS).next().unwrap_or_default();
        let candidates = self.0.range(prefix..).map(|(name, _)| *name);
        candidates
            .take_while(|name| name.starts_with(prefix))
            .filter(|name| compiled.matches_with(name, options))
            .map(RelPathBuf::from)
            .collect()
    }
}

fn has_extension(path: &RelPath) -> bool {
    path.extension().is_some_and(|it| EXTENSIONS.contains(&it))
}

/// What Sphinx calls the document at `path`. A toctree may give it with or without its extension.
fn name_of(path: &RelPath) -> &str {
    if has_extension(path) {
        path.without_extension()
    } else {
        path
    }
}
