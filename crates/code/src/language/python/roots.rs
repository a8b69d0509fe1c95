//! Finds the folders in which Python would look for a top-level module.

use std::{collections::BTreeMap, sync::LazyLock};

use project::{RelPath, RelPathBuf};
use regex::Regex;

use crate::{
    graph::index::{Index, folders_above, toml_at, toml_tables},
    role::ascii_pattern,
};

const MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.cfg", "setup.py"];

/// The keys of `pyproject.toml` that name one or more folders of packages.
const ROOT_KEYS: [&str; 6] = [
    "tool.setuptools.packages.find.where",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
];

/// `package_dir={"": "lib"}` in `setup.py`, and `package_dir = =lib` in `setup.cfg`.
static PACKAGE_DIR: LazyLock<Regex> = LazyLock::new(|| {
    ascii_pattern(r#"package_dir\s*=\s*(?:\{\s*(?:""|'')\s*:\s*["']|=\s*)([\w./-]+)"#)
});

pub(super) struct Roots<'a> {
    index: &'a Index<'a>,
    /// The roots of each project, by its folder. The top of the repository always is a project.
    by_project: BTreeMap<&'a RelPath, Vec<RelPathBuf>>,
}

impl<'a> Roots<'a> {
    pub(super) fn new(index: &'a Index<'a>) -> Self {
        let mut by_project = BTreeMap::from([(RelPath::new(""), Vec::new())]);
        for manifest in index.listed(|name| MANIFESTS.contains(&name)) {
            // A module of a package may happen to be called `setup`.
            if manifest.file_name() == "setup.py" && is_package(index, manifest.folder()) {
                continue;
            }
            let roots = declared_roots(index, manifest);
            let known = by_project.entry(manifest.folder()).or_default();
            known.extend(roots.iter().map(|root| manifest.folder().join(root)));
        }
        for (project, roots) in &mut by_project {
            if !is_package(index, &project.join("src")) {
                roots.push(project.join("src"));
            }
            roots.push(project.normalized());
        }
        Self { index, by_project }
    }

    /// The folders that are searched for the imports of `file`, in their order.
    pub(super) fn of<'b>(&'b self, file: &'b RelPath) -> Vec<&'b RelPath> {
        let mut roots = vec![self.above_package(file)];
        roots.extend(self.of_projects_around(file));
        roots
    }

    /// The roots of all projects in the repository.
    pub(super) fn all(&self) -> impl Iterator<Item = &RelPath> {
        self.by_project.values().flatten().map(|root| &**root)
    }

    /// The folder from which the module's dotted name starts.
    pub(super) fn naming<'b>(&'b self, file: &'b RelPath) -> &'b RelPath {
        let above_package = self.above_package(file);
        // Folders between a root such as `src` and the package are namespace packages.
        self.of_projects_around(file)
            .find(|root| !self.by_project.contains_key(root) && above_package.is_within(root))
            .unwrap_or(above_package)
    }

    fn of_projects_around<'b>(&'b self, file: &'b RelPath) -> impl Iterator<Item = &'b RelPath> {
        let projects = folders_above(file).filter_map(|folder| self.by_project.get(folder));
        projects.flatten().map(|root| &**root)
    }

    /// The folder that holds the outermost package around `file`. For a script, that is its own.
    fn above_package<'b>(&self, file: &'b RelPath) -> &'b RelPath {
        let outermost = folders_above(file)
            .take_while(|folder| !self.by_project.contains_key(folder))
            .filter(|folder| is_package(self.index, folder))
            .last();
        outermost.unwrap_or(file).folder()
    }
}

pub(super) fn is_package(index: &Index, folder: &RelPath) -> bool {
    ["__init__.py", "__init__.pyi"]
        .iter()
        .any(|name| index.find(&folder.join(name)).is_some())
}

/// The roots that a manifest names, from its own folder.
fn declared_roots(index: &Index, manifest: &RelPath) -> Vec<String> {
    if manifest.extension() != Some("toml") {
        let text = index.manifest(manifest).unwrap_or_default();
        let found = PACKAGE_DIR.captures(&text);
        return found.iter().map(|it| it[1].to_owned()).collect();
    }
    let Some(document) = index.toml(manifest) else {
        return Vec::new();
    };
    let at = |path| toml_at(document.as_item(), path);
    let mut roots: Vec<&str> = ROOT_KEYS.iter().flat_map(|key| strings(at(key))).collect();
    roots.extend(strings(
        at("tool.setuptools.package-dir").and_then(|it| it.get("")),
    ));
    for package in toml_tables(at("tool.poetry.packages")) {
        roots.extend(strings(package.get("from")));
    }
    for package in strings(at("tool.hatch.build.targets.wheel.packages")) {
        roots.push(RelPath::new(package).folder());
    }
    roots.into_iter().map(str::to_owned).collect()
}

/// A string, or the strings of a list.
fn strings(item: Option<&toml_edit::Item>) -> Vec<&str> {
    match item.and_then(|item| item.as_array()) {
        Some(list) => list.iter().filter_map(|value| value.as_str()).collect(),
        None => item.and_then(|item| item.as_str()).into_iter().collect(),
    }
}
