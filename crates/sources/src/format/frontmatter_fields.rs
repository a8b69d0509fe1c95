//! Reads the frontmatter of a source as keys with plain text values.

use crate::frontmatter::{self, Entry};

/// The fields of a file's frontmatter, and the text after it. Frontmatter is YAML between `---`
/// lines or, as in Hugo and Zola, flat TOML between `+++` lines.
pub(super) fn split_fields(file: &str) -> (Vec<(String, String)>, &str) {
    if let Some((yaml, body)) = frontmatter::split(file, "---") {
        let entries = frontmatter::entries(yaml);
        // Without any key, the two fences are horizontal rules around ordinary text.
        if entries.iter().any(|entry| !entry.key.is_empty()) {
            return (entries.iter().filter_map(yaml_field).collect(), body);
        }
    }
    match frontmatter::split(file, "+++") {
        Some((toml, body)) => (toml.lines().filter_map(toml_field).collect(), body),
        None => (Vec::new(), file),
    }
}

fn toml_field(line: &str) -> Option<(String, String)> {
    let (key, value) = line.split_once('=')?;
    let value = value.trim().trim_matches(['"', '\'']);
    Some((key.trim().to_owned(), value.to_owned()))
}

fn yaml_field(entry: &Entry) -> Option<(String, String)> {
    Some((entry.key.clone(), yaml_text(entry)?))
}

/// The value of an entry as one text. A nested mapping has none.
fn yaml_text(entry: &Entry) -> Option<String> {
    if let Some(text) = entry.parse::<String>() {
        return Some(text);
    }
    if let Some(items) = entry.parse::<Vec<String>>() {
        return Some(items.join(", "));
    }
    // People write `title: Rust: a tour`, which is not valid YAML but has only one meaning.
    if entry.text.contains('\n') || entry.parse::<serde_json::Value>().is_some() {
        return None;
    }
    let (_, value) = entry.text.split_once(": ")?;
    Some(value.to_owned())
}
