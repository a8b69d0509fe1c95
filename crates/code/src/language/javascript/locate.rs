//! Finds the file that a specifier such as `./queue.js` or `@app/core` names.

use project::{RelPath, RelPathBuf};

use super::{
    packages::{Packages, split_specifier},
    tsconfig::Configs,
};
use crate::{
    Language,
    graph::index::{FileId, Index},
};

/// What is tried after a path that has no extension, in TypeScript's order.
const EXTENSIONS: [&str; 9] = [
    ".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts",
];

/// TypeScript imports a file by the name that it will have once it is compiled.
const COMPILED_FROM: [(&str, &[&str]); 4] = [
    (".js", &[".ts", ".tsx", ".d.ts", ".js", ".jsx"]),
    (".jsx", &[".tsx", ".ts", ".d.ts", ".jsx"]),
    (".mjs", &[".mts", ".d.mts", ".mjs"]),
    (".cjs", &[".cts", ".d.cts", ".cjs"]),
];

/// The endings of the files that a build writes.
const BUILT_ENDINGS: [&str; 7] = [".d.ts", ".d.mts", ".d.cts", ".js", ".jsx", ".mjs", ".cjs"];

/// The folders that bundlers write to, and those that they add for each format.
const OUTPUT_FOLDERS: [&str; 8] = ["dist", "build", "lib", "out", "esm", "cjs", "es", "types"];

pub(super) struct Locator<'a> {
    index: &'a Index<'a>,
    packages: Packages<'a>,
    configs: Configs<'a>,
}

impl<'a> Locator<'a> {
    pub(super) fn new(index: &'a Index<'a>) -> Self {
        let packages = Packages::new(index);
        Self {
            index,
            configs: Configs::new(index, &packages),
            packages,
        }
    }

    /// The module that `specifier` names in the file `from`.
    pub(super) fn locate(&self, from: &RelPath, specifier: &str) -> Option<FileId> {
        // Bundlers take options after a question mark.
        let specifier = specifier.split('?').next()?;
        let found = match specifier.split('/').next()? {
            "" => return None,
            "." | ".." => {
                let path = from.folder().join(specifier);
                if matches!(specifier.rsplit('/').next(), Some("" | "." | "..")) {
                    self.folder(&path, from)
                } else {
                    self.file_or_folder(&path, from)
                }
            }
            _ => self
                .by_config(from, specifier)
                .or_else(|| self.by_package(from, specifier)),
        };
        found.filter(|&file| self.index.module(file).language == Language::JavaScript)
    }

    fn by_config(&self, from: &RelPath, specifier: &str) -> Option<FileId> {
        let config = self.configs.of(from)?;
        let mut paths = config.substitutions(specifier);
        paths.extend(config.base_url.as_ref().map(|base| base.join(specifier)));
        paths
            .iter()
            .find_map(|path| self.file_or_folder(path, from))
    }

    fn by_package(&self, from: &RelPath, specifier: &str) -> Option<FileId> {
        let (package, entries) = if specifier.starts_with('#') {
            let package = self.packages.around(from)?;
            (package, self.packages.private_entries(package, specifier))
        } else {
            let (name, subpath) = split_specifier(specifier);
            let package = self.packages.find(from, name)?;
            (package, self.packages.entries(package, subpath))
        };
        let paths: Vec<RelPathBuf> = entries.iter().map(|entry| package.join(entry)).collect();
        let existing = paths
            .iter()
            .find_map(|path| self.file_or_folder(path, from));
        existing.or_else(|| {
            paths
                .iter()
                .find_map(|path| self.source_of(package, path, from))
        })
    }

    /// A package's entries usually name what its build writes, which is not in the repository.
    /// This finds the source by the package's `outDir`, or else at the same path below `src`.
    fn source_of(&self, package: &RelPath, built: &RelPath, from: &RelPath) -> Option<FileId> {
        let stem = BUILT_ENDINGS
            .iter()
            .find_map(|ending| built.strip_suffix(ending));
        let stem = RelPath::new(stem.unwrap_or(built));
        let src = package.join("src");
        let mut sources = Vec::new();
        for config in self.configs.in_folder(package) {
            for output in config.out_dir.iter().chain(&config.declaration_dir) {
                if stem.is_within(output) {
                    let inner = &stem[output.len()..];
                    match &config.root_dir {
                        Some(root) => sources.push(root.join(inner)),
                        None => sources.extend([src.join(inner), package.join(inner)]),
                    }
                }
            }
        }
        let mut inner = stem.strip_prefix(package.as_str())?.trim_start_matches('/');
        while let Some((folder, rest)) = inner.split_once('/')
            && OUTPUT_FOLDERS.contains(&folder)
        {
            sources.push(src.join(rest));
            inner = rest;
        }
        sources
            .iter()
            .find_map(|source| self.file_or_folder(source, from))
    }

    fn file_or_folder(&self, path: &RelPath, from: &RelPath) -> Option<FileId> {
        self.file(path, from).or_else(|| self.folder(path, from))
    }

    fn folder(&self, path: &RelPath, from: &RelPath) -> Option<FileId> {
        let mut names = self.packages.main_files(path).chain(["index"]);
        names.find_map(|name| {
            let main = path.join(name);
            self.file(&main, from)
                .or_else(|| self.file(&main.join("index"), from))
        })
    }

    fn file(&self, path: &str, from: &RelPath) -> Option<FileId> {
        let compiled = COMPILED_FROM
            .iter()
            .find_map(|(ending, sources)| Some((path.strip_suffix(ending)?, *sources)));
        let (stem, endings) = match compiled {
            Some(compiled) => compiled,
            None if self.index.find(path).is_some() => return self.index.find(path),
            None => (path, &EXTENSIONS[..]),
        };
        // JavaScript runs the code, and not the declarations of its types that lie beside it.
        let is_typed = from.extension().is_some_and(|it| it.contains("ts"));
        let mut endings = endings.to_vec();
        endings.sort_by_key(|ending| !is_typed && ending.starts_with(".d."));
        endings
            .iter()
            .find_map(|ending| self.index.find(&format!("{stem}{ending}")))
    }
}
