//! Reads `Cargo.toml` files: where each crate starts, and by which names it knows the others.

use std::collections::BTreeMap;

use project::{RelPath, RelPathBuf};
use toml_edit::{DocumentMut, Item};

use crate::graph::index::{FileId, Index, folders_above, toml_at, toml_tables};

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// The folders in which Cargo finds crates by itself, with their tables in the manifest.
const TARGET_FOLDERS: [(&str, &str); 4] = [
    ("src/bin", "bin"),
    ("tests", "test"),
    ("examples", "example"),
    ("benches", "bench"),
];

/// A Cargo package.
pub(super) struct Package {
    /// The name of its library, as code writes it.
    pub name: String,
    pub library: Option<FileId>,
    /// The root files of its programs, tests, examples, benchmarks and build script.
    pub other_roots: Vec<FileId>,
    /// In the edition of 2015, the path of a `use` starts at the crate's root.
    pub is_edition_2015: bool,
    /// The folder of each dependency that lies in the project, by the name that code uses.
    pub dependencies: BTreeMap<String, RelPathBuf>,
}

type Manifests<'a> = BTreeMap<&'a RelPath, DocumentMut>;

/// The project's packages, by their folders.
pub(super) fn packages<'a>(index: &Index<'a>) -> BTreeMap<&'a RelPath, Package> {
    let paths = index.listed(|name| name == "Cargo.toml").into_iter();
    let manifests: Manifests = paths
        .filter_map(|path| Some((path.folder(), index.toml(path)?)))
        .collect();
    let mut packages = BTreeMap::new();
    for (&folder, manifest) in &manifests {
        let manifest = manifest.as_item();
        let Some(name) = library_name(manifest) else {
            continue;
        };
        let library = text_at(manifest, "lib.path").unwrap_or("src/lib.rs");
        let edition = toml_at(manifest, "package.edition");
        let package = Package {
            name,
            library: index.find(&folder.join(library)),
            other_roots: other_roots(index, folder, manifest),
            is_edition_2015: edition.is_none_or(|edition| edition.as_str() == Some("2015")),
            dependencies: dependencies(&manifests, folder, manifest),
        };
        packages.insert(folder, package);
    }
    packages
}

fn text_at<'a>(item: &'a Item, path: &str) -> Option<&'a str> {
    toml_at(item, path)?.as_str()
}

fn library_name(manifest: &Item) -> Option<String> {
    let name = text_at(manifest, "lib.name").or(text_at(manifest, "package.name"))?;
    Some(name.replace('-', "_"))
}

fn other_roots(index: &Index, folder: &RelPath, manifest: &Item) -> Vec<FileId> {
    let mut declared = vec![
        "src/main.rs",
        text_at(manifest, "package.build").unwrap_or("build.rs"),
    ];
    for (_, table) in TARGET_FOLDERS {
        let targets = toml_tables(manifest.get(table)).into_iter();
        declared.extend(targets.filter_map(|target| target.get("path")?.as_str()));
    }
    let declared = declared.into_iter().map(|path| folder.join(path));
    let mut roots: Vec<FileId> = declared.filter_map(|path| index.find(&path)).collect();
    for (name, _) in TARGET_FOLDERS {
        let targets = folder.join(name);
        roots.extend(index.below(&targets).filter(|&file| {
            let path = index.path(file);
            let holder = match path.file_name() {
                "main.rs" if *path.folder() != *targets => path.folder().folder(),
                _ => path.folder(),
            };
            path.extension() == Some("rs") && *holder == *targets
        }));
    }
    roots
}

fn dependencies(
    manifests: &Manifests,
    folder: &RelPath,
    manifest: &Item,
) -> BTreeMap<String, RelPathBuf> {
    let own_manifest = folder.join("Cargo.toml");
    let workspace = folders_above(&own_manifest).find_map(|above| {
        let manifest = manifests.get(above)?.as_item();
        manifest.get("workspace").map(|_| (above, manifest))
    });
    let (top, top_manifest) = workspace.unwrap_or((folder, manifest));

    let mut found = BTreeMap::new();
    for (key, mut entry) in dependency_entries(manifest) {
        let mut base = folder;
        if entry.get("workspace").is_some()
            && let Some(shared) = toml_at(top_manifest, "workspace.dependencies")
            && let Some(shared) = shared.get(key)
        {
            (base, entry) = (top, shared);
        }
        let renamed_package = text_at(entry, "package");
        let patched = || {
            let patch =
                toml_at(top_manifest, "patch.crates-io")?.get(renamed_package.unwrap_or(key))?;
            Some(top.join(text_at(patch, "path")?))
        };
        let Some(path) = text_at(entry, "path")
            .map(|path| base.join(path))
            .or_else(patched)
        else {
            continue;
        };
        let name = match manifests.get(&*path) {
            Some(other) if renamed_package.is_none() => library_name(other.as_item()),
            _ => Some(key.replace('-', "_")),
        };
        found.extend(name.map(|name| (name, path)));
    }
    found
}

/// The entries of all tables of dependencies, also those for one platform.
fn dependency_entries(manifest: &Item) -> Vec<(&str, &Item)> {
    let platforms = manifest.get("target").and_then(Item::as_table_like);
    let platforms = platforms.into_iter().flat_map(|table| table.iter());
    let mut entries = Vec::new();
    for section in platforms.map(|(_, section)| section).chain([manifest]) {
        for name in DEPENDENCY_TABLES {
            if let Some(table) = section.get(name).and_then(Item::as_table_like) {
                entries.extend(table.iter());
            }
        }
    }
    entries
}
