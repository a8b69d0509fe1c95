//! Checks the rules of the Open Knowledge Format 0.2. What it tells consumers to tolerate is only a
//! warning.

use std::collections::{BTreeMap, BTreeSet};

use diagnostic::Diagnostic;
use project::{RelPath, link};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;
use sources::frontmatter::{self, as_list};

use crate::bundle::{
    Folder,
    page::{Block, Page},
};

/// The `resource` of each entry in `sources`, by its `id`.
pub(super) type Declared = BTreeMap<String, Option<String>>;

/// The sources that a page declares, and what is wrong with its frontmatter and footnotes.
pub(super) fn page_faults(page: &Page) -> (Declared, Vec<Diagnostic>) {
    let values = match frontmatter::values(&page.front) {
        Ok(values) => values,
        Err(cause) => {
            let message = format!("the frontmatter is no valid YAML: {}", cause.message);
            return (Declared::new(), vec![Diagnostic { message, ..cause }]);
        }
    };
    let value = |key: &str| values.get(key).unwrap_or(&Value::Null);
    let mut found = Vec::new();
    if value("type")
        .as_str()
        .is_none_or(|kind| kind.trim().is_empty())
    {
        let fault = if page.front.is_empty() {
            "the page has no frontmatter"
        } else {
            "the frontmatter has no `type`"
        };
        found.push(
            Diagnostic::error("missing-type", fault)
                .at_line(1)
                .with_hint("start the page with `---`, a line like `type: Note`, and `---`"),
        );
    }
    for rule in broken_field_rules(value) {
        found.push(Diagnostic::warning("okf-field", rule));
    }
    let mut declared = Declared::new();
    for source in as_list(value("sources")) {
        if let Some(id) = as_text(&source["id"]) {
            declared.insert(id, as_text(&source["resource"]));
        }
    }
    found.extend(footnote_faults(&page.body, &declared));
    (declared, found)
}

/// The rules for optional keys that a page breaks. `value` gives null for a key that is missing.
fn broken_field_rules<'a>(value: impl Fn(&str) -> &'a Value) -> Vec<&'static str> {
    let mut broken = Vec::new();
    for key in ["generated", "verified"] {
        for event in as_list(value(key)) {
            if !event["by"].is_string() {
                broken.push("`generated` and `verified` need a `by`");
            }
            if !is_time_or_missing(&event["at"]) {
                broken.push("`at` must be a time with its offset, like 2026-06-30T14:00:00Z");
            }
        }
    }
    if !is_time_or_missing(value("stale_after")) {
        broken.push("`stale_after` must be a time with its offset, like 2026-06-30T14:00:00Z");
    }
    let status = value("status");
    if !status.is_null() && !matches!(status.as_str(), Some("draft" | "stable" | "deprecated")) {
        broken.push("`status` must be draft, stable or deprecated");
    }
    if value("type") == "Attested Computation" && value("runtime").is_null() {
        broken.push("an Attested Computation needs a `runtime`");
    }
    let sources = as_list(value("sources"));
    if sources.iter().any(|source| !source["resource"].is_string()) {
        broken.push("each entry of `sources` needs a `resource`");
    }
    broken
}

fn is_time_or_missing(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(time) => time.parse::<jiff::Timestamp>().is_ok(),
        _ => false,
    }
}

/// A string as it is. YAML reads an id such as `33` as a number, so that counts too.
fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// One warning for each footnote that is not defined or not declared, at its first use.
fn footnote_faults(body: &[Block], declared: &Declared) -> Vec<Diagnostic> {
    let defined: BTreeSet<_> = body.iter().filter_map(Block::defined_footnote).collect();
    let mut seen = BTreeSet::new();
    let mut faults = Vec::new();
    for block in body {
        for id in block.footnotes() {
            if !seen.insert(id) {
                continue;
            }
            let message = if !defined.contains(id) {
                format!("the footnote `{id}` is not defined")
            } else if !declared.is_empty() && !declared.contains_key(id) {
                format!("the footnote `{id}` is no `id` in `sources`")
            } else {
                continue;
            };
            faults.push(Diagnostic::warning("footnote", message).at_line(block.line));
        }
    }
    faults
}

pub(super) fn index_faults(index: &Page, is_at_root: bool) -> Vec<Diagnostic> {
    let is_allowed = |key: &str| key.is_empty() || (is_at_root && key == "okf_version");
    if index.front.iter().all(|entry| is_allowed(&entry.key)) {
        return Vec::new();
    }
    let message = "an index has no frontmatter, except `okf_version` at the bundle's root";
    vec![Diagnostic::error("index-frontmatter", message).at_line(1)]
}

/// Links to files that are not there. Citations have a stricter check of their own.
pub(super) fn broken_links(
    folder: &Folder,
    file: &RelPath,
    text: &str,
    page: &Page,
) -> Vec<Diagnostic> {
    let body = frontmatter::split(text, "---").map_or(text, |(_, body)| body);
    let mut seen: BTreeSet<_> = page
        .body
        .iter()
        .flat_map(|block| &block.citations)
        .map(|citation| citation.resource())
        .collect();
    let mut found = Vec::new();
    // `line` is the line at the offset `counted`, so that the text is counted through only once.
    let mut counted = 0;
    let mut line = 1;
    let parser = Parser::new_ext(body, Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES);
    for (event, range) in parser.into_offset_iter() {
        let Event::Start(Tag::Link {
            dest_url,
            link_type,
            ..
        }) = event
        else {
            continue;
        };
        let path = link::to_path(&dest_url);
        if link::is_url(&dest_url)
            || link_type == pulldown_cmark::LinkType::Email
            || path.is_empty()
            || !seen.insert(path.clone())
        {
            continue;
        }
        // A leading slash stands for the bundle's root.
        let target = if path.starts_with('/') {
            path.normalized()
        } else {
            file.folder().join(&path)
        };
        if !folder.path.join(target).exists() {
            let offset = (text.len() - body.len() + range.start).max(counted);
            line += text[counted..offset].matches('\n').count() as u32;
            counted = offset;
            found.push(
                Diagnostic::warning("broken-link", format!("the link to `{path}` leads nowhere"))
                    .at_line(line),
            );
        }
    }
    found
}
