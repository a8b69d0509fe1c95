//! Finds the folders that a project's build files put on the compiler's include path.
//!
//! Build files are programs, and these are not run. Only folders that are spelled out count, at
//! most after a variable for the file's own folder or for the top of the project.

use std::{collections::BTreeSet, sync::LazyLock};

use project::RelPath;
use regex::Regex;

use crate::{
    graph::index::{Index, folders_above},
    role::ascii_pattern,
};

#[rustfmt::skip]
const BUILD_FILES: &[&str] = &[
    "CMakeLists.txt", "meson.build", "Makefile", "GNUmakefile", "makefile", "Makefile.am",
    "Makefile.in", "compile_flags.txt", "BUILD", "BUILD.bazel",
];

/// The arguments of CMake's and Meson's calls, Bazel's list, and the folder of a flag.
static MENTION: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(
        r#"(?x)
        (?:include_directories|INCLUDE_DIRECTORIES)\s*\(([^)]*)\)
        | includes\s*=\s*\[([^\]]*)\]
        | (?:^|[\s"'=])-(?:I|isystem|iquote)\s?([\w./${}()@-]+)"#,
    )
});

/// A variable at the start of a path, with its name.
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| ascii_pattern(r"^(?:\$<BUILD_INTERFACE:)?(?:\$[{(](\w+)[})]|@(\w+)@)?"));

const OWN_FOLDER_VARIABLES: [&str; 4] = [
    "CMAKE_CURRENT_SOURCE_DIR",
    "CMAKE_CURRENT_LIST_DIR",
    "srcdir",
    "CURDIR",
];
const TOP_FOLDER_VARIABLES: [&str; 3] = ["CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR", "top_srcdir"];

/// The folders that any build file names, and every folder called `include`.
pub(super) fn include_folders<'a>(index: &Index<'a>) -> BTreeSet<&'a RelPath> {
    let mut folders = BTreeSet::new();
    for entry in &index.files {
        folders.extend(folders_above(entry.path).filter(|it| it.file_name() == "include"));
    }
    let build_files = index.listed(|name| BUILD_FILES.contains(&name));
    let build_folders: BTreeSet<&RelPath> = build_files.iter().map(|it| it.folder()).collect();
    for file in build_files {
        let outermost = folders_above(file)
            .filter(|it| build_folders.contains(it))
            .last();
        let text = index.manifest(file).unwrap_or_default();
        for mention in MENTION.captures_iter(&text) {
            let mut list = mention.iter().skip(1).flatten().map(|it| it.as_str());
            let list = list.next().unwrap_or_default();
            let words = list
                .split([' ', '\t', '\n', ',', '"', '\'', ';'])
                .filter(|it| !it.is_empty());
            // The first argument of this call is the target, which may share a folder's name.
            let before = &text[..mention.get_match().start()];
            let has_target = before.ends_with("target_") || before.ends_with("TARGET_");
            for word in words.skip(usize::from(has_target)) {
                let top = outermost.unwrap_or(file.folder());
                folders.extend(folder_for(index, word, file.folder(), top));
            }
        }
    }
    folders
}

fn folder_for<'a>(
    index: &Index<'a>,
    word: &str,
    own: &RelPath,
    top: &RelPath,
) -> Option<&'a RelPath> {
    let prefix = VARIABLE.captures(word)?;
    let base = match prefix.get(1).or(prefix.get(2)).map(|name| name.as_str()) {
        None if word.starts_with('/') => return None,
        None => own,
        Some(name) if OWN_FOLDER_VARIABLES.contains(&name) => own,
        Some(name) if TOP_FOLDER_VARIABLES.contains(&name) => top,
        Some(_) => return None,
    };
    index.folder(&base.join(word[prefix.get_match().end()..].trim_end_matches('>')))
}
