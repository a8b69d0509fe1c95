//! Reads `go.mod` files, which say what folder an import path stands for.

use std::collections::BTreeMap;

use project::{RelPath, RelPathBuf};

use crate::graph::index::{Index, folders_above};

#[derive(Default)]
struct GoMod {
    /// The import path of its folder.
    path: String,
    /// The folder that stands in for each replaced module. One from elsewhere has none.
    replacements: BTreeMap<String, Option<RelPathBuf>>,
}

/// The project's Go modules.
pub(super) struct Modules<'a> {
    by_folder: BTreeMap<&'a RelPath, GoMod>,
}

impl<'a> Modules<'a> {
    pub(super) fn new(index: &Index<'a>) -> Self {
        let mut by_folder = BTreeMap::new();
        for manifest in index.listed(|name| name == "go.mod") {
            let Some(text) = index.manifest(manifest) else {
                continue;
            };
            let module = parse(&text, manifest.folder());
            if module.path.is_empty() && !is_ignored_by_go(manifest) && !text.trim().is_empty() {
                index.warn_of_manifest(manifest, None, "it has no `module` line");
            }
            by_folder.insert(manifest.folder(), module);
        }
        Self { by_folder }
    }

    /// The folder that `import_path` stands for in the file `importer`.
    pub(super) fn locate(&self, importer: &RelPath, import_path: &str) -> Option<RelPathBuf> {
        let (own_folder, own) = self.around(importer)?;
        // Of the modules whose path the import starts with, the one with the longest provides it.
        let import_path = RelPath::new(import_path);
        for module_path in [import_path].into_iter().chain(folders_above(import_path)) {
            let folder = match own.replacements.get(module_path.as_str()) {
                _ if module_path.is_empty() => return None,
                _ if *module_path == *own.path => own_folder,
                Some(replacement) => replacement.as_deref()?,
                None => match self.only_module_called(module_path) {
                    Some(folder) => folder,
                    None => continue,
                },
            };
            let package = folder.join(&import_path[module_path.len()..]);
            // A folder with its own `go.mod` is cut out of the module around it.
            let holder = self
                .around(&package.join("go.mod"))
                .map(|(holder, _)| holder);
            return (holder == Some(folder)).then_some(package);
        }
        None
    }

    fn around(&self, file: &RelPath) -> Option<(&'a RelPath, &GoMod)> {
        let mut folders = folders_above(file);
        let (folder, module) = folders.find_map(|folder| self.by_folder.get_key_value(folder))?;
        Some((folder, module))
    }

    /// A module's path is its identity, so it is the same code whichever version is required.
    fn only_module_called(&self, path: &str) -> Option<&'a RelPath> {
        let modules = self.by_folder.iter();
        let mut found = modules.filter(|(folder, it)| it.path == path && !is_ignored_by_go(folder));
        let (folder, _) = found.next()?;
        found.next().is_none().then_some(folder)
    }
}

/// Go's tools pass over these folders.
fn is_ignored_by_go(path: &RelPath) -> bool {
    path.split('/')
        .any(|name| name == "testdata" || name.starts_with('_'))
}

fn parse(text: &str, folder: &RelPath) -> GoMod {
    let mut module = GoMod::default();
    // The directive whose parentheses are open.
    let mut block = None;
    for line in text.lines() {
        let line = line.split("//").next().unwrap_or_default();
        let words = line
            .split_whitespace()
            .map(|word| word.trim_matches(['"', '`']));
        let words: Vec<&str> = block.into_iter().chain(words).collect();
        match words[..] {
            [directive, "("] => block = Some(directive),
            [_, ")"] => block = None,
            ["module", path] => module.path = path.to_owned(),
            ["replace", old, "=>", new, ..] | ["replace", old, _, "=>", new, ..] => {
                let local = new.starts_with('.').then(|| folder.join(new));
                module.replacements.insert(old.to_owned(), local);
            }
            _ => {}
        }
    }
    module
}
