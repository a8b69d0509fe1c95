//! What every language's resolver looks up: files by path, and a file's names.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap, HashSet},
};

use diagnostic::Diagnostic;
use project::RelPath;

use crate::{Files, Import, ImportKind, Language, LinkKind, Module, SymbolKind};

/// A search for a name tries each import of all names, so a file's further ones are passed over.
const MAX_GLOBS: usize = 1_000;

/// A module's position in [`Index::files`].
pub(crate) type FileId = usize;

/// A file, or one of its symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    pub file: FileId,
    /// The position among the module's symbols.
    pub symbol: Option<usize>,
}

impl Target {
    pub(crate) fn whole(file: FileId) -> Self {
        Self { file, symbol: None }
    }
}

/// A [`Link`](crate::Link) that does not own its names yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edge<'a> {
    pub named: Option<&'a RelPath>,
    pub target: Option<Target>,
    pub kind: LinkKind,
}

impl<'a> Edge<'a> {
    /// A use that needs no import of its own, or whose import has its own edge.
    pub(crate) fn to(target: Target) -> Self {
        Self {
            named: None,
            target: Some(target),
            kind: LinkKind::Use,
        }
    }

    /// An import of the file or folder `named`.
    pub(crate) fn import(named: &'a RelPath, target: Option<Target>) -> Self {
        Self {
            named: Some(named),
            target,
            kind: LinkKind::Use,
        }
    }
}

/// A module with its names.
pub(crate) struct Entry<'a> {
    pub path: &'a RelPath,
    pub module: &'a Module,
    /// The imports that take all names of their source.
    pub globs: Vec<&'a Import>,
    symbols: HashMap<&'a str, usize>,
    aliases: HashMap<&'a str, Vec<&'a Import>>,
    exports: HashMap<&'a str, &'a str>,
}

impl<'a> Entry<'a> {
    fn new(path: &'a RelPath, module: &'a Module) -> Self {
        let mut symbols: HashMap<&str, usize> = HashMap::new();
        for (position, symbol) in module.symbols.iter().enumerate() {
            if symbol.kind == SymbolKind::Impl {
                continue;
            }
            // Of several overloads, one must stand for all. The choice must survive moving them.
            let chosen = symbols.entry(&symbol.plain_name).or_insert(position);
            if symbol.name < module.symbols[*chosen].name {
                *chosen = position;
            }
        }
        let mut aliases: HashMap<&str, Vec<&Import>> = HashMap::new();
        for import in &module.imports {
            if let Some(alias) = import.alias() {
                aliases.entry(alias).or_default().push(import);
            }
        }
        let globs = module
            .imports
            .iter()
            .filter(|it| it.kind == ImportKind::All);
        let exports = module.exports.iter();
        Self {
            path,
            module,
            globs: globs.take(MAX_GLOBS).collect(),
            symbols,
            aliases,
            exports: exports.map(|it| (&*it.name, &*it.local)).collect(),
        }
    }

    /// The imports that define `alias` in this file.
    pub(crate) fn imports_as(&self, alias: &str) -> &[&'a Import] {
        self.aliases.get(alias).map_or(&[], Vec::as_slice)
    }

    /// The local name behind a name that the module lists as its own.
    pub(crate) fn exported(&self, name: &str) -> Option<&'a str> {
        self.exports.get(name).copied()
    }
}

/// All modules of a project, and the way to its manifests.
pub(crate) struct Index<'a> {
    /// Sorted by path.
    pub files: Vec<Entry<'a>>,
    by_path: HashMap<&'a str, FileId>,
    /// The folders that have a module somewhere below them.
    folders: BTreeSet<&'a RelPath>,
    listed: BTreeSet<&'a RelPath>,
    /// Every name that some module defines or imports.
    names: HashSet<&'a str>,
    store: &'a dyn Files,
    pub warnings: RefCell<Vec<Diagnostic>>,
}

impl<'a> Index<'a> {
    pub(super) fn new(
        modules: impl Iterator<Item = (&'a RelPath, &'a Module)>,
        store: &'a dyn Files,
    ) -> Self {
        let files: Vec<Entry> = modules.map(|(path, it)| Entry::new(path, it)).collect();
        let paths = || files.iter().map(|entry| entry.path);
        Self {
            by_path: paths().map(RelPath::as_str).zip(0..).collect(),
            folders: paths().flat_map(folders_above).collect(),
            names: files
                .iter()
                .flat_map(|entry| names_in(entry.module))
                .collect(),
            listed: store.paths().into_iter().collect(),
            files,
            store,
            warnings: RefCell::default(),
        }
    }

    /// The module at `path`.
    pub(crate) fn find(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    pub(crate) fn path(&self, file: FileId) -> &'a RelPath {
        self.files[file].path
    }

    pub(crate) fn module(&self, file: FileId) -> &'a Module {
        self.files[file].module
    }

    /// The modules of one language.
    pub(crate) fn of_language(&self, language: Language) -> impl Iterator<Item = FileId> {
        (0..self.files.len()).filter(move |&file| self.module(file).language == language)
    }

    /// The modules anywhere below a folder other than the root.
    pub(crate) fn below(&self, folder: &RelPath) -> impl Iterator<Item = FileId> {
        let prefix = format!("{folder}/");
        let first = self
            .files
            .partition_point(|it| it.path.as_str() < prefix.as_str());
        (first..self.files.len()).take_while(move |&file| self.path(file).starts_with(&prefix))
    }

    /// The symbol of `file` with this plain name.
    pub(crate) fn symbol(&self, file: FileId, plain_name: &str) -> Option<Target> {
        let symbol = Some(*self.files[file].symbols.get(plain_name)?);
        Some(Target { file, symbol })
    }

    /// Whether any module has `name`. Most names in code are local or from elsewhere, and this
    /// spares a search for them through every import of all names.
    pub(crate) fn knows(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// The folder at `path`, if a module lies somewhere below it.
    pub(crate) fn folder(&self, path: &RelPath) -> Option<&'a RelPath> {
        self.folders.get(path).copied()
    }

    /// The files that may be read and whose name `is_wanted`, sorted by path.
    pub(crate) fn listed(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&'a RelPath> {
        let paths = self.listed.iter().copied();
        paths.filter(|path| is_wanted(path.file_name())).collect()
    }

    /// Whether there is a file at `path` that may be read.
    pub(crate) fn is_listed(&self, path: &RelPath) -> bool {
        self.listed.contains(path)
    }

    /// The text of a manifest, unless it is missing, must not be read or is no text.
    pub(crate) fn manifest(&self, path: &RelPath) -> Option<String> {
        if !self.is_listed(path) {
            return None;
        }
        match self.store.read(path) {
            Ok(text) => Some(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n")),
            Err(error) => {
                self.warnings.borrow_mut().push(error.into_warning());
                None
            }
        }
    }

    /// A manifest in TOML. A faulty one gives a warning.
    pub(crate) fn toml(&self, path: &RelPath) -> Option<toml_edit::DocumentMut> {
        let text = self.manifest(path)?;
        let warn = |error: &toml_edit::TomlError| {
            let offset = error.span().map_or(0, |span| span.start);
            let breaks = text.bytes().take(offset).filter(|&byte| byte == b'\n');
            self.warn_of_manifest(path, Some(breaks.count() + 1), error.message());
        };
        text.parse().inspect_err(warn).ok()
    }

    /// A manifest in JSON, which may have comments. A faulty one gives a warning.
    pub(crate) fn json(&self, path: &RelPath) -> Option<serde_json::Value> {
        let warn = |error: &jsonc_parser::errors::ParseError| {
            self.warn_of_manifest(path, Some(error.line_display()), &error.kind().to_string());
        };
        jsonc_parser::parse_to_serde_value(&self.manifest(path)?, &Default::default())
            .inspect_err(warn)
            .ok()
    }

    pub(crate) fn warn_of_manifest(&self, path: &RelPath, line: Option<usize>, cause: &str) {
        let message = format!("cannot read this manifest: {}", cause.trim());
        let mut warning = Diagnostic::warning("invalid-manifest", message)
            .in_file(path)
            .with_hint("until it is mended, the imports that depend on it are left out");
        warning.line = line.map(|line| line as u32);
        self.warnings.borrow_mut().push(warning);
    }
}

fn names_in(module: &Module) -> impl Iterator<Item = &str> {
    let symbols = module.symbols.iter().map(|symbol| symbol.own_name());
    let exports = module.exports.iter().map(|export| export.name.as_str());
    // The source of Rust's `mod` is the name that it defines.
    let imports = module
        .imports
        .iter()
        .map(|it| it.alias().unwrap_or(&it.source));
    symbols.chain(exports).chain(imports)
}

/// The folders that hold `path`, from its own up to the root, which is the empty path.
pub(crate) fn folders_above(path: &RelPath) -> impl Iterator<Item = &RelPath> {
    std::iter::successors(Some(path.folder()), |folder| {
        (!folder.is_empty()).then(|| folder.folder())
    })
}

/// Of several files that could be meant, the one that shares the most folders with `from`. If two
/// are equally near, choosing one would be a guess.
pub(crate) fn nearest(index: &Index, from: FileId, candidates: &[FileId]) -> Option<FileId> {
    let shared_folders = |&file: &FileId| {
        let [own, other] = [from, file].map(|file| index.path(file).folder().split('/'));
        own.zip(other)
            .take_while(|(own, other)| own == other)
            .count()
    };
    let most = candidates.iter().map(shared_folders).max()?;
    let mut best = candidates
        .iter()
        .filter(|file| shared_folders(file) == most);
    let first = *best.next()?;
    best.all(|&file| file == first).then_some(first)
}

/// The item at a dotted path such as `tool.poetry.packages`.
pub(crate) fn toml_at<'a>(root: &'a toml_edit::Item, path: &str) -> Option<&'a toml_edit::Item> {
    path.split('.').try_fold(root, |item, key| item.get(key))
}

/// The tables of a list in TOML, however it is written.
pub(crate) fn toml_tables(item: Option<&toml_edit::Item>) -> Vec<&dyn toml_edit::TableLike> {
    let mut tables: Vec<&dyn toml_edit::TableLike> = Vec::new();
    for table in item
        .and_then(|it| it.as_array_of_tables())
        .into_iter()
        .flatten()
    {
        tables.push(table);
    }
    for value in item.and_then(|it| it.as_array()).into_iter().flatten() {
        if let Some(table) = value.as_inline_table() {
            tables.push(table);
        }
    }
    tables
}
