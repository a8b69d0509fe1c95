//! Reads the line with which each package's manifest describes it.

use std::collections::BTreeMap;

use project::{RelPath, RelPathBuf};

use super::index::{Index, toml_at};

/// The description of each package that has one, by its folder.
pub(super) fn descriptions(index: &Index<'_>) -> BTreeMap<RelPathBuf, String> {
    let mut descriptions = BTreeMap::new();
    for path in index.listed(|_| true) {
        if let Some(description) = description_in(path, index) {
            descriptions.insert(path.folder().to_owned(), description);
        }
    }
    descriptions
}

fn description_in(manifest: &RelPath, index: &Index<'_>) -> Option<String> {
    let in_toml = |key: &str| {
        let document = index.toml(manifest)?;
        Some(toml_at(document.as_item(), key)?.as_str()?.to_owned())
    };
    match manifest.file_name() {
        "Cargo.toml" => in_toml("package.description"),
        "pyproject.toml" => in_toml("project.description"),
        "package.json" => Some(index.json(manifest)?["description"].as_str()?.to_owned()),
        _ => None,
    }
}
