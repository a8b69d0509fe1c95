//! The kinds of box that the dialects share, and the titles that they have by default.

use crate::names::capitalize;

/// A class, component or shortcode of one of these names is a box, and not mere layout.
const KINDS: &[&str] = &[
    "attention",
    "caution",
    "danger",
    "deprecated",
    "error",
    "example",
    "hint",
    "important",
    "info",
    "note",
    "question",
    "seealso",
    "success",
    "tip",
    "todo",
    "warn",
    "warning",
];

/// These names are boxes that state their kind in an argument or a second class.
const GENERIC_NAMES: &[&str] = &["admonition", "alert", "aside", "callout", "hint", "notice"];

/// The titles that are not simply the kind with a capital letter.
const TITLES: &[(&str, &str)] = &[
    ("faq", "FAQ"),
    ("seealso", "See also"),
    ("tldr", "Summary"),
    ("warn", "Warning"),
];

/// The kind of box that `name` stands for, also in forms such as `callout-note`.
pub(super) fn kind_of(name: &str) -> Option<&'static str> {
    let kind = match name.split_once(['-', '_']) {
        Some((generic, kind)) if is_generic(generic) => kind.trim_start_matches('-'),
        _ => name,
    };
    KINDS
        .iter()
        .find(|known| known.eq_ignore_ascii_case(kind))
        .copied()
}

pub(super) fn is_generic(name: &str) -> bool {
    GENERIC_NAMES
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

/// The title of a box that has only a kind, such as "Warning" for `WARNING`.
pub(super) fn default_title(kind: &str) -> String {
    let kind = kind.to_lowercase().replace(['-', '_'], " ");
    if let Some((_, title)) = TITLES.iter().find(|(known, _)| *known == kind) {
        return (*title).to_owned();
    }
    capitalize(&kind)
}
