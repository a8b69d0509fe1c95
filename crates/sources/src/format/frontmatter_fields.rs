//! Reads the frontmatter of a source as keys with plain text values.

use toml_edit::{DocumentMut, Item, Value};

use crate::frontmatter::{self, Entry};

/// The table in which Zola keeps tags and categories.
const TAXONOMIES: &str = "taxonomies";

/// The fields of a file's frontmatter, and the text after it. Frontmatter is YAML between `---`
/// lines or, as in Hugo and Zola, TOML between `+++` lines.
pub(super) fn split_fields(file: &str) -> (Vec<(String, String)>, &str) {
    if let Some((yaml, body)) = frontmatter::split(file, "---") {
        let entries = frontmatter::entries(yaml);
        // Without any key, the two fences are horizontal rules around ordinary text.
        if entries.iter().any(|entry| !entry.key.is_empty()) {
            return (entries.iter().filter_map(yaml_field).collect(), body);
        }
    }
    if let Some((toml, body)) = frontmatter::split(file, "+++")
        && let Some(fields) = toml_fields(toml)
    {
        return (fields, body);
    }
    (Vec::new(), file)
}

/// Nothing if the text has no key at all, because MyST parts cells with the same fences.
fn toml_fields(toml: &str) -> Option<Vec<(String, String)>> {
    if let Ok(document) = toml.parse::<DocumentMut>() {
        return Some(document_fields(&document));
    }
    // One mistake should not lose the other fields, so each line before any table is read alone.
    let lines = toml.lines().take_while(|line| !line.starts_with('['));
    let documents = lines.filter_map(|line| line.parse::<DocumentMut>().ok());
    let fields: Vec<_> = documents.flat_map(|line| document_fields(&line)).collect();
    if fields.is_empty() && !toml.contains('=') {
        return None;
    }
    Some(fields)
}

fn document_fields(document: &DocumentMut) -> Vec<(String, String)> {
    let taxonomies = document.get(TAXONOMIES).and_then(Item::as_table_like);
    document
        .iter()
        .chain(taxonomies.into_iter().flat_map(|table| table.iter()))
        .filter_map(|(key, item)| Some((key.to_owned(), toml_text(item.as_value()?)?)))
        .collect()
}

/// A value as one text. A table has none.
fn toml_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.value().clone()),
        Value::Array(items) => {
            let texts: Vec<_> = items.iter().filter_map(toml_text).collect();
            Some(texts.join(", "))
        }
        Value::InlineTable(_) => None,
        // Numbers and dates keep their spelling, so that version 1.10 does not become 1.1.
        scalar => Some(scalar.clone().decorated("", "").to_string()),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn fields(file: &str) -> Vec<String> {
        let (fields, _) = split_fields(file);
        fields
            .iter()
            .map(|(key, value)| format!("{key}: {value}"))
            .collect()
    }

    #[test]
    fn toml_values_become_plain_text() {
        let file = "+++\ntitle = \"Ferry \\\"guide\\\"\" # shown in the tab\n\
            authors = [\n  \"A. Writer\",\n  'B. Writer',\n]\n\
            date = 2031-04-05 # first\nversion = 1.10\n\
            [menu.main]\ntitle = \"Other\"\n[taxonomies]\ntags = [\"sea\"]\n+++\nText.";
        assert_eq!(
            fields(file),
            [
                "title: Ferry \"guide\"",
                "authors: A. Writer, B. Writer",
                "date: 2031-04-05",
                "version: 1.10",
                "tags: sea",
            ]
        );
    }

    #[test]
    fn a_mistake_in_toml_loses_only_its_own_line() {
        assert_eq!(
            fields("+++\ndraft = maybe\ntitle = 'A'\n+++\n"),
            ["title: A"]
        );
    }

    #[test]
    fn prose_between_plus_signs_is_no_frontmatter() {
        let file = "+++\nThe first cell.\n+++\nThe second.";
        assert_eq!(split_fields(file), (Vec::new(), file));
    }
}
