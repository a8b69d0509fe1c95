//! Finds the folders that hold the code of a project that has no wiki yet.

use std::collections::BTreeMap;

use code::{Language, Role};
use project::RelPathBuf;

use crate::{corpus, settings::Project};

/// Folders at the top whose code serves the project's developers, and is no part of its product.
const TOOLING_FOLDERS: [&str; 6] = ["ci", "hack", "playground", "sandbox", "script", "scripts"];

/// Files at the top that configure a tool, by how their names start.
const TOOLING_FILES: [&str; 7] = [
    "build.",
    "conftest.",
    "gulpfile.",
    "manage.",
    "noxfile.",
    "setup.",
    "tasks.",
];

/// The files at the top are the project's code if they are more than one in this many of its files.
/// Otherwise they are mostly scripts.
const FILES_FOR_EACH_AT_TOP: usize = 20;

/// The value of `compile.code` for a new wiki. It is empty if the project has no code.
pub fn find_code(project: &Project) -> Vec<String> {
    choose(&corpus::all_files(project))
}

fn choose(files: &[RelPathBuf]) -> Vec<String> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let mut has_package_at_top = false;
    for file in files {
        let Some(language) = Language::of(file) else {
            continue;
        };
        // Below this folder, the names are those of Java's packages, such as `com/example`.
        if Role::of(file) != Role::Source && !file.contains("src/main/") {
            continue;
        }
        let folder = file.split_once('/').map_or("", |(folder, _)| folder);
        let is_tooling = TOOLING_FOLDERS.contains(&folder)
            || TOOLING_FILES.iter().any(|start| file.starts_with(start))
            || file.contains(".config.");
        if !is_tooling {
            *counts.entry(folder).or_default() += 1;
            has_package_at_top |= folder.is_empty() && language == Language::Go;
        }
    }
    let at_top = counts.remove("").unwrap_or(0);
    if has_package_at_top || at_top * FILES_FOR_EACH_AT_TOP > counts.values().sum() {
        return vec![".".to_owned()];
    }
    counts.into_keys().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_product_is_found_and_tests_and_tooling_are_not() {
        for (files, expected) in [
            (
                "setup.py src/a.py tests/test_a.py docs/conf.py scripts/b.py",
                "src",
            ),
            (
                "vite.config.ts apps/a/x.ts packages/b/y.ts vendor/z.js",
                "apps packages",
            ),
            ("main.go internal/a.go", "."),
            ("src/main/java/com/example/A.java", "src"),
            ("README.md", ""),
        ] {
            let files = Vec::from_iter(files.split(' ').map(RelPathBuf::from));
            assert_eq!(choose(&files).join(" "), expected);
        }
    }
}
