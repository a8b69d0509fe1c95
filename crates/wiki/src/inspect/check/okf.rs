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
            return (
                Declared::new(),
                vec![Diagnostic {
                    message: format!("the frontmatter is no valid YAML: {}", cause.message),
                    ..cause
                }],
            );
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
    let mut advise = |is_kept: bool, rule: &str| {
        if !is_kept {
            found.push(Diagnostic::warning("okf-field", rule));
        }
    };
    let is_time = |time: &Value| {
        time.is_null()
            || time
                .as_str()
                .is_some_and(|time| time.parse::<jiff::Timestamp>().is_ok())
    };
    for event in as_list(value("generated"))
        .iter()
        .chain(as_list(value("verified")))
    {
        advise(
            event["by"].is_string(),
            "`generated` and `verified` need a `by`",
        );
        advise(
            is_time(&event["at"]),
            "`at` must be a time with its offset, like 2026-06-30T14:00:00Z",
        );
    }
    advise(
        is_time(value("stale_after")),
        "`stale_after` must be a time with its offset, like 2026-06-30T14:00:00Z",
    );
    advise(
        value("status").is_null()
            || matches!(
                value("status").as_str(),
                Some("draft" | "stable" | "deprecated")
            ),
        "`status` must be draft, stable or deprecated",
    );
    advise(
        value("type") != "Attested Computation" || !value("runtime").is_null(),
        "an Attested Computation needs a `runtime`",
    );
    let sources = as_list(value("sources"));
    advise(
        sources.iter().all(|source| source["resource"].is_string()),
        "each entry of `sources` needs a `resource`",
    );

    let text = |value: &Value| {
        value
            .as_str()
            .map(str::to_owned)
            .or_else(|| value.as_number().map(ToString::to_string))
    };
    let declared: Declared = sources
        .iter()
        .filter_map(|source| Some((text(&source["id"])?, text(&source["resource"]))))
        .collect();
    found.extend(footnote_faults(&page.body, &declared));
    (declared, found)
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
        .filter_map(|block| Some(block.citation.as_ref()?.resource()))
        .collect();
    let mut found = Vec::new();
    let (mut counted, mut line) = (0, 1);
    for (event, range) in
        Parser::new_ext(body, Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES).into_offset_iter()
    {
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
