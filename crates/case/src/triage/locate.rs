//! Finds the repository's file for a path from another machine, or for a module's name.

use std::{cmp::Reverse, sync::LazyLock};

use code::{Role, is_source_extension};
use foldhash::HashMap;
use regex::Regex;

use super::{file::RankedFile, pattern::ascii_pattern};

/// Folders that building and packaging add, drop or rename.
const LAYOUT_FOLDERS: [&str; 11] = [
    "", ".", "..", "src", "lib", "dist", "build", "out", "esm", "cjs", "es",
];

/// Files that stand for their folder.
const FOLDER_MODULES: [&str; 3] = ["__init__", "mod", "index"];

/// A name that more files share points to none of them.
const MAX_NAMESAKES: usize = 5;

/// A single name is too often a variable to be taken for a module.
const MIN_MODULE_PARTS: usize = 2;
/// The certainty of a match in which the file's name agrees, but its folders do not.
const NAME_ONLY: f64 = 0.3;

/// The paths of a language's own library, whose files are never the repository's.
static RUNTIME: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(concat!(
        r"^node:|^/rustc/|/rustlib/|^(java|javax|jdk|sun)/|^/usr/(include|local/go|lib/go)",
        r"|(?i:/lib/python[0-9.]+/|/python[0-9]+/lib/)"
    ))
});

/// Looks files up by the paths and module names that a report gives.
pub(super) struct Locator<'a> {
    files: &'a [RankedFile],
    /// The files under the first name of their [`Shape`].
    by_name: HashMap<String, Vec<usize>>,
}

/// A file that a path or a module name may mean.
pub(super) struct Match {
    pub file: usize,
    /// How sure it is that this file is meant, from 0 to 1.
    pub certainty: f64,
}

/// How well a file agrees with a path. The fields are compared in this order, and more is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Agreement {
    shared_names: usize,
    /// Whether a folder agrees as well, or one of the two has no folder that could disagree.
    is_sure: bool,
    role: Reverse<Role>,
}

/// The parts of a path that stay the same when a project is built and installed.
struct Shape<'a> {
    /// The file's name without its extension, and then its folders from the inside out.
    names: Vec<String>,
    extension: &'a str,
}

impl<'a> Shape<'a> {
    fn of(path: &'a str) -> Self {
        let mut segments = path.rsplit(['/', '\\']);
        let file = segments.next().unwrap_or_default();
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        // Packaging turns hyphens into underscores, as in the name of a crate or a Python package.
        let mut names: Vec<String> = segments
            .filter(|folder| !LAYOUT_FOLDERS.contains(folder))
            .map(|folder| without_version(folder).replace('-', "_"))
            .collect();
        if names.is_empty() || !FOLDER_MODULES.contains(&stem) {
            names.insert(0, stem.replace('-', "_"));
        }
        Self { names, extension }
    }
}

/// Drops the version from a package's folder, so `shop-1.2.0` and `shop@v1.2.0` become `shop`.
fn without_version(folder: &str) -> &str {
    for (offset, _) in folder.match_indices(['-', '@']) {
        let rest = folder[offset + 1..].trim_start_matches('v');
        if rest.starts_with(|character: char| character.is_ascii_digit()) {
            return &folder[..offset];
        }
    }
    folder
}

impl<'a> Locator<'a> {
    pub(super) fn new(files: &'a [RankedFile]) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for (index, file) in files.iter().enumerate() {
            by_name
                .entry(Shape::of(&file.path).names.swap_remove(0))
                .or_default()
                .push(index);
        }
        Self { files, by_name }
    }

    /// The files that a path or a URL from another machine may mean.
    pub(super) fn path(&self, path: &str) -> Vec<Match> {
        let without_query = path.split(['?', '#']).next().unwrap_or_default();
        let path = without_query.replace('\\', "/");
        // Python installs packages inside the folder of its own library.
        if RUNTIME.is_match(&path) && !path.contains("-packages/") {
            return Vec::new();
        }
        let shape = Shape::of(&path);
        let matches = self.best_matches(&shape.names, |extension| {
            may_be_built_from(shape.extension, extension)
        });

        // A shape leaves out folders such as `src` and `dist`, so the exact spelling settles a tie.
        let is_spelled_out = |found: &&Match| {
            let own_path = &self.files[found.file].path;
            path == *own_path || path.ends_with(&format!("/{own_path}"))
        };
        if matches.len() > 1
            && let Some(exact) = matches.iter().rfind(is_spelled_out)
        {
            return vec![Match {
                file: exact.file,
                certainty: 1.0,
            }];
        }
        matches
    }

    /// The files that a dotted name such as `shop.tax.Rate` may mean.
    ///
    /// The longest start of the name that is a module counts.
    pub(super) fn module(&self, names: &[&str]) -> Vec<Match> {
        let names = names.strip_prefix(&["crate"]).unwrap_or(names);
        for length in (MIN_MODULE_PARTS..=names.len()).rev() {
            let inside_out: Vec<String> = names[..length]
                .iter()
                .rev()
                .map(|name| (*name).to_owned())
                .collect();
            let mut matches = self.best_matches(&inside_out, is_source_extension);
            matches.retain(|found| found.certainty > NAME_ONLY);
            if !matches.is_empty() {
                return matches;
            }
        }
        Vec::new()
    }

    /// The files that agree best with the `names` of a shape. Files that agree equally well share
    /// the certainty.
    fn best_matches(
        &self,
        names: &[String],
        accepts_extension: impl Fn(&str) -> bool,
    ) -> Vec<Match> {
        let Some(namesakes) = self.by_name.get(&names[0]) else {
            return Vec::new();
        };
        let mut ranked = Vec::new();
        for &file in namesakes {
            let own = Shape::of(&self.files[file].path);
            if !accepts_extension(own.extension) {
                continue;
            }
            let shared_names = own
                .names
                .iter()
                .zip(names)
                .take_while(|(own, other)| own == other)
                .count();
            let agreement = Agreement {
                shared_names,
                is_sure: shared_names > 1 || shared_names == own.names.len().min(names.len()),
                role: Reverse(self.files[file].role),
            };
            ranked.push((file, agreement));
        }
        let Some(best) = ranked.iter().map(|(_, agreement)| *agreement).max() else {
            return Vec::new();
        };
        ranked.retain(|(_, agreement)| *agreement == best);
        if ranked.len() > MAX_NAMESAKES {
            return Vec::new();
        }
        let share = 1.0 / ranked.len() as f64;
        let certainty = if best.is_sure {
            share
        } else {
            share * NAME_ONLY
        };
        ranked
            .into_iter()
            .map(|(file, _)| Match { file, certainty })
            .collect()
    }
}

/// Whether a file with the extension `built` can have been made from one with the extension
/// `source`.
fn may_be_built_from(built: &str, source: &str) -> bool {
    let sources: &[&str] = match built {
        "pyc" => &["py"],
        "js" | "mjs" | "cjs" => &["js", "jsx", "ts", "tsx", "mts", "cts"],
        _ => &[],
    };
    built == source || sources.contains(&source)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATHS: [&str; 9] = [
        "core/src/main/java/org/shop/Cart.java",
        "crates/shop_core/src/tax/mod.rs",
        "dist/load.js",
        "py/shop/cart.py",
        "py/shop/tax/__init__.py",
        "py/stock/cart.py",
        "py/shop/decoder.py",
        "src/load.ts",
        "src/option.rs",
    ];

    fn located(find: impl Fn(&Locator) -> Vec<Match>) -> String {
        let files = PATHS.map(|path| RankedFile::new(path.to_owned()));
        let describe = |Match { file, certainty }| format!("{} {certainty}", files[file].path);
        find(&Locator::new(&files))
            .into_iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[test]
    fn finds_paths_from_other_machines() {
        for (path, expected) in [
            (
                r"C:\Python311\Lib\site-packages\shop\cart.py",
                "py/shop/cart.py 1",
            ),
            ("/app/node_modules/shop/dist/esm/load.mjs", "src/load.ts 1"),
            ("webpack:///./src/load.ts?a1b2", "src/load.ts 1"),
            (
                "/home/a/.cargo/registry/src/x/shop-core-1.2.0/src/tax/mod.rs",
                "crates/shop_core/src/tax/mod.rs 1",
            ),
            (
                "org/shop/Cart.java",
                "core/src/main/java/org/shop/Cart.java 1",
            ),
            ("cart.py", "py/shop/cart.py 0.5, py/stock/cart.py 0.5"),
            ("/elsewhere/decoder.py", "py/shop/decoder.py 0.3"),
            ("/usr/lib/python3.11/json/decoder.py", ""),
            ("/rustc/90b35a6/library/core/src/option.rs", ""),
        ] {
            assert_eq!(located(|locator| locator.path(path)), expected, "{path}");
        }
    }

    #[test]
    fn finds_modules() {
        assert_eq!(
            located(|locator| locator.module(&["shop", "tax", "Rate"])),
            "py/shop/tax/__init__.py 1"
        );
        assert_eq!(
            located(|locator| locator.module(&["shop_core", "tax"])),
            "crates/shop_core/src/tax/mod.rs 1"
        );
        assert_eq!(located(|locator| locator.module(&["self", "decoder"])), "");
    }
}
