//! Reads `package.json` files: which packages see each other, and what each one exposes.

use std::collections::BTreeMap;

use glob::{MatchOptions, Pattern};
use project::RelPath;
use serde::Deserialize;
use serde_json::Value;

use crate::graph::index::{Index, folders_above};

const DEPENDENCY_KEYS: [&str; 4] = [
    "dependencies",
    "devDependencies",
    "peerDependencies",
    "optionalDependencies",
];

/// The keys that name a package's main file. Those that are likeliest to name its source are first.
const MAIN_KEYS: [&str; 5] = ["source", "types", "typings", "module", "main"];

/// The conditions under which `exports` names the file for most users. Others, such as `browser`,
/// are tried only if none of these leads to a file.
const USUAL_CONDITIONS: [&str; 6] = ["source", "types", "import", "require", "node", "default"];

#[derive(Default, Deserialize)]
struct PnpmWorkspace {
    packages: Option<Vec<String>>,
}

/// The project's npm packages.
pub(super) struct Packages<'a> {
    manifests: BTreeMap<&'a RelPath, Value>,
    /// For each workspace's folder, the folders of its members by their names.
    workspaces: BTreeMap<&'a RelPath, BTreeMap<String, &'a RelPath>>,
}

impl<'a> Packages<'a> {
    pub(super) fn new(index: &Index<'a>) -> Self {
        let paths = index.listed(|name| name == "package.json").into_iter();
        let manifests = paths.filter_map(|path| Some((path.folder(), index.json(path)?)));
        let mut packages = Self {
            manifests: manifests.collect(),
            workspaces: BTreeMap::new(),
        };
        let mut patterns: BTreeMap<&RelPath, Vec<String>> = BTreeMap::new();
        for (&folder, manifest) in &packages.manifests {
            let list = &manifest["workspaces"];
            for pattern in strings(list.get("packages").unwrap_or(list)) {
                patterns.entry(folder).or_default().push(pattern.to_owned());
            }
        }
        for path in index.listed(|name| name == "pnpm-workspace.yaml") {
            let text = index.manifest(path).unwrap_or_default();
            match diagnostic::yaml::parse::<PnpmWorkspace>(&text) {
                Ok(file) => patterns
                    .entry(path.folder())
                    .or_default()
                    .extend(file.packages.unwrap_or_default()),
                Err(error) => {
                    index.warn_of_manifest(path, error.line.map(|it| it as usize), &error.message);
                }
            }
        }
        for (folder, patterns) in patterns {
            packages
                .workspaces
                .insert(folder, packages.members(folder, &patterns));
        }
        packages
    }

    fn members(&self, top: &RelPath, patterns: &[String]) -> BTreeMap<String, &'a RelPath> {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let mut rules = Vec::new();
        for written in patterns {
            let path = RelPath::new(written.trim_start_matches('!')).normalized();
            rules.extend(Pattern::new(&path).map(|rule| (rule, !written.starts_with('!'))));
        }
        let mut members = BTreeMap::new();
        for (&folder, manifest) in self.manifests.iter().filter(|(it, _)| it.is_within(top)) {
            let inner = folder[top.len()..].trim_start_matches('/');
            let last_rule = rules
                .iter()
                .rfind(|(rule, _)| rule.matches_with(inner, options));
            if let (Some((_, true)), Some(name)) = (last_rule, manifest["name"].as_str()) {
                members.insert(name.to_owned(), folder);
            }
        }
        members
    }

    /// The folder of the package that `file` belongs to.
    pub(super) fn around(&self, file: &RelPath) -> Option<&'a RelPath> {
        let mut folders = folders_above(file);
        folders.find_map(|folder| Some(*self.manifests.get_key_value(folder)?.0))
    }

    /// The folder of the package that `name` means in `file`, if it is one of the project's.
    pub(super) fn find(&self, file: &RelPath, name: &str) -> Option<&'a RelPath> {
        let mut name = name;
        for folder in folders_above(file) {
            if let Some((&folder, manifest)) = self.manifests.get_key_value(folder) {
                let version = DEPENDENCY_KEYS
                    .iter()
                    .find_map(|key| manifest[key][name].as_str());
                match version.and_then(|version| version.split_once(':')) {
                    Some(("file" | "link" | "portal" | "workspace", path))
                        if path.starts_with('.')
                            || self.manifests.contains_key(&*folder.join(path)) =>
                    {
                        return Some(*self.manifests.get_key_value(&*folder.join(path))?.0);
                    }
                    Some(("workspace", alias)) => {
                        name = alias.rsplit_once('@').map_or(name, |(package, _)| package);
                    }
                    Some(("npm", _)) => return None,
                    _ if version.is_none() && manifest["name"] == name => return Some(folder),
                    _ => {}
                }
            }
            if let Some(member) = self.workspaces.get(folder).and_then(|it| it.get(name)) {
                return Some(member);
            }
        }
        None
    }

    /// The paths in a package that may stand for `subpath`, the likeliest first. The empty subpath
    /// is the package itself.
    pub(super) fn entries(&self, package: &RelPath, subpath: &str) -> Vec<String> {
        let exports = &self.manifests[package]["exports"];
        let has_subpaths = exports
            .as_object()
            .is_some_and(|map| map.keys().any(|key| key.starts_with('.')));
        match subpath {
            "" if exports.is_null() => self
                .main_files(package)
                .chain(["index"])
                .map(str::to_owned)
                .collect(),
            _ if exports.is_null() => vec![subpath.to_owned()],
            "" if has_subpaths => mapped(exports, "."),
            "" => targets(exports).into_iter().map(str::to_owned).collect(),
            _ => mapped(exports, &format!("./{subpath}")),
        }
    }

    /// What a package's `imports` gives for a specifier that starts with `#`.
    pub(super) fn private_entries(&self, package: &RelPath, specifier: &str) -> Vec<String> {
        mapped(&self.manifests[package]["imports"], specifier)
    }

    /// The main files that the `package.json` in `folder` names, if there is one.
    pub(super) fn main_files(&self, folder: &RelPath) -> impl Iterator<Item = &str> {
        let manifest = self.manifests.get(folder);
        MAIN_KEYS
            .iter()
            .filter_map(move |key| manifest?[key].as_str())
    }
}

/// The targets that a map of `exports` or `imports` gives for `key`.
fn mapped(map: &Value, key: &str) -> Vec<String> {
    let Some((value, star)) = best_match(map, key) else {
        return Vec::new();
    };
    let targets = targets(value).into_iter();
    targets.map(|target| target.replace('*', star)).collect()
}

/// The value whose key is `name`, or else whose pattern matches it with the longest prefix, and
/// what the `*` stands for. `exports`, `imports` and the `paths` of a `tsconfig` share this rule.
pub(super) fn best_match<'v, 'n>(map: &'v Value, name: &'n str) -> Option<(&'v Value, &'n str)> {
    if let Some(value) = map.get(name) {
        return Some((value, ""));
    }
    let matches = map.as_object()?.iter().filter_map(|(key, value)| {
        let (prefix, suffix) = key.split_once('*')?;
        let star = name.strip_prefix(prefix)?.strip_suffix(suffix)?;
        Some(((prefix.len(), suffix.len()), value, star))
    });
    let (_, value, star) = matches.max_by_key(|(lengths, ..)| *lengths)?;
    Some((value, star))
}

/// The paths below a value of `exports`, whose objects are conditions.
fn targets(value: &Value) -> Vec<&str> {
    match value {
        Value::String(path) => vec![path],
        Value::Array(choices) => choices.iter().flat_map(targets).collect(),
        Value::Object(conditions) => {
            let mut conditions: Vec<_> = conditions.iter().collect();
            conditions.sort_by_key(|(name, _)| !USUAL_CONDITIONS.contains(&name.as_str()));
            conditions
                .into_iter()
                .flat_map(|(_, it)| targets(it))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// A string, or the strings of a list.
pub(super) fn strings(value: &Value) -> Vec<&str> {
    match value.as_array() {
        Some(list) => list.iter().filter_map(Value::as_str).collect(),
        None => value.as_str().into_iter().collect(),
    }
}

/// A specifier such as `@scope/name/sub/path` as its package's name and the rest.
pub(super) fn split_specifier(specifier: &str) -> (&str, &str) {
    let slashes_in_name = usize::from(specifier.starts_with('@'));
    match specifier.match_indices('/').nth(slashes_in_name) {
        Some((at, _)) => (&specifier[..at], &specifier[at + 1..]),
        None => (specifier, ""),
    }
}
