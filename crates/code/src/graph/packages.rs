//! Reads the line with which each package's manifest describes it.

use std::collections::BTreeMap;

use project::{RelPath, RelPathBuf};

use super::index::toml_at;
use crate::Files;

/// The description of each package that has one, by its folder. A manifest that cannot be read has
/// none, and its language's resolver warns of it.
pub(super) fn descriptions(files: &dyn Files) -> BTreeMap<RelPathBuf, String> {
    let mut descriptions = BTreeMap::new();
    for path in files.paths() {
        if let Some(description) = description_in(path, files) {
            descriptions.insert(path.folder().to_owned(), description);
        }
    }
    descriptions
}

fn description_in(manifest: &RelPath, files: &dyn Files) -> Option<String> {
    let in_toml = |key: &str| {
        let document: toml_edit::DocumentMut = files.read(manifest).ok()?.parse().ok()?;
        Some(toml_at(document.as_item(), key)?.as_str()?.to_owned())
    };
    match manifest.file_name() {
        "Cargo.toml" => in_toml("package.description"),
        "pyproject.toml" => in_toml("project.description"),
        "package.json" => {
            let json: serde_json::Value = serde_json::from_str(&files.read(manifest).ok()?).ok()?;
            Some(json["description"].as_str()?.to_owned())
        }
        _ => None,
    }
}
