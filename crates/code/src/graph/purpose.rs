//! Tells a project's own source code from its tests and from code that others wrote.
//!
//! [`Role`] goes by the path alone. A module also knows its package and its users, which correct
//! the path's word: `com/example/` holds no examples, and `django/test/` is a part of Django.

use std::{collections::BTreeMap, sync::LazyLock};

use project::{RelPath, RelPathBuf};
use regex::Regex;

use super::{Graph, LinkKind};
use crate::{Language, Module, Role, role::ascii_pattern};

/// What a module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The project's own program code.
    Source,
    /// A test, or a helper or fixture of tests.
    Test,
    /// An example, a benchmark or a part of the documentation.
    Example,
    /// A copy of another project's code.
    Vendored,
    /// Generated, minified or translated code.
    Generated,
}

/// Of the paths that are companions, those of examples. The rest are tests.
static EXAMPLE: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(
        r"(?x) (^|/)(docs?|examples?|demos?|tutorials?|samples?|bench(es|marks?)?)/
        | [._-](bench|stories)\.",
    )
});

/// Of the paths that are derived, those of copies. The rest are generated.
static VENDORED: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(
        r"(^|/)(_?vendor(ed)?|third[_-]?party|extern(al)?s?|node_modules|site-packages|venv)/",
    )
});

impl Purpose {
    /// `is_test` says that the language's own rules compile the file only for tests.
    pub(super) fn of(path: &RelPath, module: &Module, is_test: bool) -> Self {
        let path = without_java_package(path, module);
        match Role::of_module(&path) {
            Role::Derived if VENDORED.is_match(&path) => Self::Vendored,
            Role::Derived => Self::Generated,
            _ if module.is_generated => Self::Generated,
            _ if is_test => Self::Test,
            Role::Companion if EXAMPLE.is_match(&path) => Self::Example,
            Role::Companion => Self::Test,
            Role::Source | Role::Resource => Self::Source,
        }
    }
}

/// The folders that spell a Java package say nothing about what its files are for.
fn without_java_package(path: &RelPath, module: &Module) -> String {
    if module.language == Language::Java
        && let Some(package) = &module.package
        && let Some(source_root) = path.folder().strip_suffix(&package.replace('.', "/"))
    {
        return format!("{source_root}{}", path.file_name());
    }
    path.to_string()
}

/// Makes source code of each supposed test or example that source code imports, if both lie in the
/// same top folder. A script or a configuration that imports from `tests/` does not count.
pub(super) fn promote_imported(graph: &mut Graph, is_test: &[bool]) {
    let may_be_source = |graph: &Graph, file: usize| {
        matches!(graph.files[file].purpose, Purpose::Test | Purpose::Example) && !is_test[file]
    };
    // Files that are suspect only for their folder's name share the fate of their neighbours.
    let mut by_folder: BTreeMap<RelPathBuf, Vec<usize>> = BTreeMap::new();
    for (position, file) in graph.files.iter().enumerate() {
        if may_be_source(graph, position) && Role::of(file.path.file_name()) == Role::Source {
            by_folder
                .entry(file.path.folder().to_owned())
                .or_default()
                .push(position);
        }
    }

    let is_source = |&file: &usize| graph.files[file].purpose == Purpose::Source;
    let mut pending: Vec<usize> = (0..graph.files.len()).filter(is_source).collect();
    while let Some(user) = pending.pop() {
        let user = &graph.files[user];
        let mut imported = Vec::new();
        for link in user.links.iter().filter(|it| it.kind != LinkKind::TestUse) {
            for path in link.named.iter().chain(&link.defined_in) {
                if path.split('/').next() == user.path.split('/').next()
                    && !is_configuration(&user.path)
                {
                    imported.extend(graph.position(path));
                }
            }
        }
        for file in imported {
            if !may_be_source(graph, file) {
                continue;
            }
            let neighbours = by_folder.remove(graph.files[file].path.folder());
            for file in neighbours.into_iter().flatten().chain([file]) {
                if may_be_source(graph, file) {
                    graph.files[file].purpose = Purpose::Source;
                    pending.push(file);
                }
            }
        }
    }
}

/// Whether a file configures a tool, as `vitest.config.ts` does.
fn is_configuration(path: &RelPath) -> bool {
    path.stem().ends_with(".config")
}
