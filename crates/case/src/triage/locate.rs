//! Finds the repository's file for a path from another machine, or for a module's name.

use std::sync::LazyLock;

use code::is_source_extension;
use foldhash::HashMap;
use regex::Regex;

use super::{File, pattern};

/// Folders that building and packaging add, drop or rename.
const LAYOUT_FOLDERS: [&str; 11] = [
    "", ".", "..", "src", "lib", "dist", "build", "out", "esm", "cjs", "es",
];

/// Files that stand for their folder.
const FOLDER_MODULES: [&str; 3] = ["__init__", "mod", "index"];

/// A name that more files share points to none of them.
const MAX_NAMESAKES: usize = 5;

/// How sure a match is when the folders disagree.
const NAME_ONLY: f64 = 0.3;

static RUNTIME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^node:|^/rustc/|/rustlib/|^(java|javax|jdk|sun)/|^/usr/(include|local/go|lib/go)|(?i:/lib/python[0-9.]+/|/python[0-9]+/lib/)",
    )
});

pub(super) struct Locator<'a> {
    files: &'a [File],
    by_name: HashMap<String, Vec<usize>>,
}

/// A file, and how sure it is, up to 1, that it is the one meant.
pub(super) type Match = (usize, f64);

/// A path reduced to what survives installing and compiling.
struct Shape<'a> {
    /// From the file's name outwards.
    names: Vec<String>,
    extension: &'a str,
}

impl<'a> Shape<'a> {
    fn of(path: &'a str) -> Self {
        let mut segments = path.rsplit(['/', '\\']);
        let file = segments.next().unwrap_or_default();
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        let name = Some(stem).filter(|stem| !FOLDER_MODULES.contains(stem));
        let folders = segments
            .filter(|folder| !LAYOUT_FOLDERS.contains(folder))
            .map(without_version);
        let mut names: Vec<_> = name
            .into_iter()
            .chain(folders)
            .map(|name| name.replace('-', "_"))
            .collect();
        if names.is_empty() {
            names.push(stem.to_owned());
        }
        Self { names, extension }
    }
}

/// `shop-1.2.0` and `shop@v1.2.0` become `shop`.
fn without_version(folder: &str) -> &str {
    let starts_version = |(at, _): &(usize, &str)| {
        folder[at + 1..]
            .trim_start_matches('v')
            .starts_with(|character: char| character.is_ascii_digit())
    };
    folder
        .match_indices(['-', '@'])
        .find(starts_version)
        .map_or(folder, |(at, _)| &folder[..at])
}

impl<'a> Locator<'a> {
    pub(super) fn new(files: &'a [File]) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
        for (index, file) in files.iter().enumerate() {
            by_name
                .entry(Shape::of(&file.path).names.swap_remove(0))
                .or_default()
                .push(index);
        }
        Self { files, by_name }
    }

    pub(super) fn path(&self, path: &str) -> Vec<Match> {
        let path = path
            .split(['?', '#'])
            .next()
            .unwrap_or_default()
            .replace('\\', "/");
        if RUNTIME.is_match(&path) && !path.contains("-packages/") {
            return Vec::new();
        }
        let shape = Shape::of(&path);
        let mut found = self.best(&shape.names, |extension| {
            may_come_from(shape.extension, extension)
        });
        // A shape forgets `src` and `dist`, so let the exact spelling settle a tie.
        let is_spelled_out = |(file, _): &&Match| {
            format!("/{path}").ends_with(&format!("/{}", self.files[*file].path))
        };
        if let Some((file, _)) = found
            .iter()
            .rfind(is_spelled_out)
            .filter(|_| found.len() > 1)
        {
            found = vec![(*file, 1.0)];
        }
        found
    }

    /// The file of the longest start of `a.b.c.Name` that is a module, two names at least.
    pub(super) fn module(&self, names: &[&str]) -> Vec<Match> {
        let names = names.strip_prefix(&["crate"]).unwrap_or(names);
        let of_length = |length: usize| {
            let outwards: Vec<_> = names[..length]
                .iter()
                .rev()
                .map(|name| (*name).to_owned())
                .collect();
            let mut found = self.best(&outwards, is_source_extension);
            found.retain(|(_, certainty)| *certainty > NAME_ONLY);
            found
        };
        (2..=names.len())
            .rev()
            .map(of_length)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// The files whose paths agree with `names` the longest.
    fn best(&self, names: &[String], accepts: impl Fn(&str) -> bool) -> Vec<Match> {
        let namesakes = self.by_name.get(&names[0]).into_iter().flatten();
        let agreement = |&file: &usize| {
            let own = Shape::of(&self.files[file].path);
            let shared = own
                .names
                .iter()
                .zip(names)
                .take_while(|(own, other)| own == other)
                .count();
            let is_sure = shared > 1 || shared == own.names.len().min(names.len());
            let rank = (shared, is_sure, std::cmp::Reverse(self.files[file].role));
            accepts(own.extension).then_some((rank, file))
        };
        let mut ranked: Vec<_> = namesakes.filter_map(agreement).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        ranked.retain(|(rank, _)| Some(*rank) == best);
        if ranked.len() > MAX_NAMESAKES {
            return Vec::new();
        }
        let share = 1.0 / ranked.len() as f64;
        ranked
            .into_iter()
            .map(|((_, is_sure, _), file)| (file, if is_sure { share } else { share * NAME_ONLY }))
            .collect()
    }
}

fn may_come_from(built: &str, source: &str) -> bool {
    built == source
        || matches!(
            (built, source),
            ("pyc", "py")
                | (
                    "js" | "mjs" | "cjs",
                    "js" | "jsx" | "ts" | "tsx" | "mts" | "cts"
                )
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATHS: &str = "core/src/main/java/org/shop/Cart.java crates/shop_core/src/tax/mod.rs dist/load.js \
        py/shop/cart.py py/shop/tax/__init__.py py/stock/cart.py py/shop/decoder.py src/load.ts src/option.rs";

    fn located(find: impl Fn(&Locator) -> Vec<Match>) -> String {
        let files: Vec<_> = PATHS
            .split_whitespace()
            .map(|path| File::new(path.to_owned()))
            .collect();
        let describe = |(file, certainty): Match| format!("{} {certainty}", files[file].path);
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
