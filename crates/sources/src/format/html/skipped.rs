//! Decides which elements hold no text of the document: controls, navigation and hidden text.

use html5gum::StartTag;

use super::elements::attribute;

/// These elements are always skipped.
const ELEMENTS: &[&str] = &[
    "button", "iframe", "nav", "noscript", "script", "select", "style", "svg", "template",
    "textarea",
];

/// Only these elements are skipped because of an attribute, since their end is certain. An
/// `<li hidden>` without an end tag would swallow the rest of the page.
const CONTAINERS: &[&str] = &[
    "aside", "div", "footer", "form", "header", "p", "section", "span", "ul",
];

/// The ARIA roles of the site around a document.
const ROLES: &[&str] = &["banner", "contentinfo", "navigation", "search"];

/// The classes that site generators give to navigation.
const CLASSES: &[&str] = &[
    "breadcrumb",
    "breadcrumbs",
    "navbar",
    "navfooter",
    "navheader",
    "toc",
];

/// Whether the element `name`, which starts with `tag`, is left out with all that it holds.
pub(super) fn is_skipped(name: &str, tag: &StartTag<usize>) -> bool {
    if ELEMENTS.contains(&name) {
        return true;
    }
    CONTAINERS.contains(&name)
        && (is_hidden(tag) || has_any(tag, "role", ROLES) || has_any(tag, "class", CLASSES))
}

fn is_hidden(tag: &StartTag<usize>) -> bool {
    let style = attribute(tag, "style").unwrap_or_default();
    attribute(tag, "hidden").is_some() || style.replace(' ', "").contains("display:none")
}

/// Whether the attribute `key` lists one of the `wanted` words.
fn has_any(tag: &StartTag<usize>, key: &str, wanted: &[&str]) -> bool {
    attribute(tag, key).is_some_and(|value| value.split(' ').any(|word| wanted.contains(&word)))
}
