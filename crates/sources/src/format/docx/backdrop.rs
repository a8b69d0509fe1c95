//! Tells whether anything may lie behind text. White text is hidden only where nothing can.

use std::collections::BTreeSet;

use crate::format::office::{Element, Package, Relationships};

/// The colour of the page, and whatever floats or has a fill of its own. Only a layout would tell
/// which text such a thing lies behind.
const BACKDROPS: &[&str] = &["background", "anchor", "pict", "txbxContent"];

/// Whether the pages are certain to be white behind the text.
pub(super) fn has_white_pages(
    document: Element<'_>,
    package: &mut Package<'_>,
    relationships: &Relationships,
) -> bool {
    let is_bare = |root: Element<'_>| {
        !root
            .descendants()
            .any(|inner| BACKDROPS.contains(&inner.name()))
    };
    // A picture in a header or a footer may fill the whole page.
    let margins: BTreeSet<_> = document
        .descendants()
        .filter(|inner| matches!(inner.name(), "headerReference" | "footerReference"))
        .filter_map(|reference| relationships.part(&reference.relationship_id()?))
        .collect();
    is_bare(document)
        && margins
            .into_iter()
            .all(|name| matches!(package.part(name), Ok(Some(part)) if is_bare(part.root())))
}

/// Whether anything within `parent` is shaded in a colour other than white.
pub(super) fn has_shading(parent: Element<'_>) -> bool {
    parent
        .descendants()
        .filter(|inner| inner.name() == "shd")
        .any(|shading| {
            let has_pattern = shading
                .attribute("val")
                .is_some_and(|pattern| !matches!(&*pattern, "clear" | "nil"));
            let has_fill = shading
                .attribute("fill")
                .is_some_and(|fill| fill != "auto" && !is_white(&fill));
            has_pattern || has_fill || shading.attribute("themeFill").is_some()
        })
}

pub(super) fn is_white(color: &str) -> bool {
    color.eq_ignore_ascii_case("FFFFFF")
}
