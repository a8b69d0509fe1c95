//! Reads the `nav` of `mkdocs.yml`.

use diagnostic::{Diagnostic, Result, yaml};
use project::{RelPath, link};
use serde::Deserialize;
use serde_json::Value;

use super::{Entry, Menu};

const DEFAULT_DOCS_DIR: &str = "docs";

/// The keys that matter here. Each may hold anything, since a tag such as `!ENV` turns a list into
/// a text.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Configuration {
    site_name: Value,
    docs_dir: Value,
    nav: Value,
}

/// The menu of the configuration `text`, which lies in `folder`. It need not have one.
pub(super) fn menu(folder: &RelPath, text: &str) -> Result<Option<Menu>> {
    let configuration: Configuration = yaml::parse(text)?;
    let docs = folder.join(configuration.docs_dir.as_str().unwrap_or(DEFAULT_DOCS_DIR));
    match &configuration.nav {
        Value::Null => Ok(None),
        nav @ (Value::Array(_) | Value::Object(_)) => Ok(Some(Menu {
            title: configuration.site_name.as_str().map(str::to_owned),
            entries: entries(nav, &docs),
        })),
        _ => Err(Diagnostic::error("invalid-yaml", "`nav` is not a list")),
    }
}

/// An item of `nav` is a path, or a label with a path or with a list of further items.
fn entries(item: &Value, docs: &RelPath) -> Vec<Entry> {
    let labelled = |(label, content): (&String, &Value)| {
        let mut entry = match content {
            Value::String(target) => page(target, docs),
            section => Entry {
                children: entries(section, docs),
                ..Entry::default()
            },
        };
        entry.label = Some(label.clone());
        entry
    };
    match item {
        Value::String(target) => vec![page(target, docs)],
        Value::Array(items) => items.iter().flat_map(|it| entries(it, docs)).collect(),
        Value::Object(items) => items.iter().map(labelled).collect(),
        _ => Vec::new(),
    }
}

fn page(target: &str, docs: &RelPath) -> Entry {
    Entry {
        file: (!link::is_url(target)).then(|| docs.join(target)),
        ..Entry::default()
    }
}
