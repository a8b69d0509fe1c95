//! Reads `tsconfig.json` and `jsconfig.json` files, with the files that they extend.

use std::collections::{BTreeMap, BTreeSet};

use project::{RelPath, RelPathBuf};
use serde_json::Value;

use super::packages::{Packages, best_match, split_specifier, strings};
use crate::graph::index::{Index, folders_above};

/// The options that bear on imports. Paths start at the project's root.
#[derive(Default)]
pub(super) struct Config {
    pub base_url: Option<RelPathBuf>,
    pub root_dir: Option<RelPathBuf>,
    pub out_dir: Option<RelPathBuf>,
    pub declaration_dir: Option<RelPathBuf>,
    /// The map of `paths`, and the folder of the file that has it.
    paths: Option<(Value, RelPathBuf)>,
    /// The folders and files that `include` and `files` start with.
    included: Option<Vec<RelPathBuf>>,
    references: Vec<RelPathBuf>,
    folder: RelPathBuf,
}

impl Config {
    /// The paths that `paths` gives for a specifier, in their order.
    pub(super) fn substitutions(&self, specifier: &str) -> Vec<RelPathBuf> {
        let Some((map, declaring_folder)) = &self.paths else {
            return Vec::new();
        };
        let Some((targets, star)) = best_match(map, specifier) else {
            return Vec::new();
        };
        let base = self.base_url.as_ref().unwrap_or(declaring_folder);
        let targets = strings(targets).into_iter();
        targets
            .map(|it| self.path(base, &it.replace('*', star)))
            .collect()
    }

    fn path(&self, base: &RelPath, written: &str) -> RelPathBuf {
        match written.strip_prefix("${configDir}") {
            Some(rest) => self.folder.join(rest),
            None => base.join(written),
        }
    }

    fn includes(&self, file: &RelPath) -> bool {
        match &self.included {
            Some(starts) => starts.iter().any(|start| file.is_within(start)),
            None => file.is_within(&self.folder),
        }
    }

    /// Takes the options of one file in `folder`, in place of those of the files that it extends.
    fn apply(&mut self, json: &Value, folder: &RelPath) {
        let options = &json["compilerOptions"];
        let path = |key: &str| Some(self.path(folder, options[key].as_str()?));
        let [base_url, root_dir, out_dir, declaration_dir] =
            ["baseUrl", "rootDir", "outDir", "declarationDir"].map(path);
        self.base_url = base_url.or(self.base_url.take());
        self.root_dir = root_dir.or(self.root_dir.take());
        self.out_dir = out_dir.or(self.out_dir.take());
        self.declaration_dir = declaration_dir.or(self.declaration_dir.take());
        if let Some(map) = options.get("paths") {
            self.paths = Some((map.clone(), folder.to_owned()));
        }
        if json.get("include").or(json.get("files")).is_some() {
            let patterns = [strings(&json["include"]), strings(&json["files"])].concat();
            let start = |pattern: &str| match pattern.split_once('*') {
                Some((start, _)) => self.path(folder, RelPath::new(start).folder()),
                None => self.path(folder, pattern),
            };
            self.included = Some(patterns.into_iter().map(start).collect());
        }
    }
}

/// The project's configurations, by their paths.
pub(super) struct Configs<'a>(BTreeMap<&'a RelPath, Config>);

impl<'a> Configs<'a> {
    pub(super) fn new(index: &Index<'a>, packages: &Packages) -> Self {
        let is_config = |name: &str| {
            name == "jsconfig.json" || (name.starts_with("tsconfig") && name.ends_with(".json"))
        };
        let paths = index.listed(is_config).into_iter();
        Self(
            paths
                .map(|path| (path, load(index, packages, path)))
                .collect(),
        )
    }

    /// The configuration that an editor would use for `file`: the nearest that includes it, or
    /// one that this refers to. A file that none includes takes the nearest.
    pub(super) fn of(&self, file: &RelPath) -> Option<&Config> {
        let mut nearest = None;
        for folder in folders_above(file) {
            let named = |name| self.0.get(&*folder.join(name));
            let Some(config) = named("tsconfig.json").or_else(|| named("jsconfig.json")) else {
                continue;
            };
            let referred = config
                .references
                .iter()
                .filter_map(|path| self.0.get(&**path));
            if let Some(found) = [config]
                .into_iter()
                .chain(referred)
                .find(|it| it.includes(file))
            {
                return Some(found);
            }
            nearest.get_or_insert(config);
        }
        nearest
    }

    /// The configurations that lie directly in `folder`.
    pub(super) fn in_folder(&self, folder: &RelPath) -> impl Iterator<Item = &Config> {
        self.0
            .values()
            .filter(move |config| *config.folder == *folder)
    }
}

fn load(index: &Index, packages: &Packages, path: &RelPath) -> Config {
    // Each file comes before those that it extends, and a later one of those before an earlier.
    let mut chain: Vec<(RelPathBuf, Value)> = Vec::new();
    let mut seen = BTreeSet::new();
    let mut pending = vec![path.to_owned()];
    while let Some(next) = pending.pop() {
        if !seen.insert(next.clone()) {
            continue;
        }
        if let Some(json) = index.json(&next) {
            for name in strings(&json["extends"]) {
                pending.extend(extended_file(index, packages, &next, name));
            }
            chain.push((next, json));
        }
    }

    let mut config = Config {
        folder: path.folder().to_owned(),
        ..Config::default()
    };
    for (path, json) in chain.iter().rev() {
        config.apply(json, path.folder());
    }
    let references = chain
        .first()
        .and_then(|(_, json)| json["references"].as_array());
    for reference in references
        .into_iter()
        .flatten()
        .filter_map(|it| it["path"].as_str())
    {
        let target = path.folder().join(reference);
        config
            .references
            .extend([target.join("tsconfig.json"), target]);
    }
    config
}

/// The file that `extends` names by a path, or by a package of the project.
fn extended_file(
    index: &Index,
    packages: &Packages,
    from: &RelPath,
    name: &str,
) -> Option<RelPathBuf> {
    let mut paths = Vec::new();
    if name.starts_with('.') {
        paths.push(from.folder().join(name));
    } else {
        let (package, subpath) = split_specifier(name);
        let folder = packages.find(from, package)?;
        paths.extend(
            packages
                .entries(folder, subpath)
                .iter()
                .map(|it| folder.join(it)),
        );
        paths.push(folder.join(subpath));
    }
    let spellings = |path: RelPathBuf| {
        [
            format!("{path}.json").into(),
            path.join("tsconfig.json"),
            path,
        ]
    };
    let mut files = paths.into_iter().flat_map(spellings);
    files.find(|file| file.extension() == Some("json") && index.is_listed(file))
}
