//! Selects the lines of an included file by their numbers or by the tags around them.

use std::collections::BTreeMap;

use super::attribute_list::AttributeList;

/// The end of a region is looked for among this many of the innermost open ones.
const MAX_OVERLAPPING_REGIONS: usize = 32;

/// The lines that the attributes of an include ask for, or `None` if the file lacks a named tag.
pub(super) fn select<'t>(text: &'t str, attributes: &AttributeList) -> Option<Vec<&'t str>> {
    if let Some(ranges) = attributes.named("lines") {
        return Some(numbered(text, ranges));
    }
    match attributes.named("tags").or(attributes.named("tag")) {
        Some(tags) => tagged(text, tags),
        None => Some(text.lines().collect()),
    }
}

/// The lines that a list such as `1;5..10;20..-1` names.
fn numbered<'t>(text: &'t str, ranges: &str) -> Vec<&'t str> {
    let lines: Vec<_> = text.lines().collect();
    let mut bounds: Vec<(usize, usize)> = Vec::new();
    for range in ranges.split([';', ',']).map(str::trim) {
        let (first, last) = range.split_once("..").unwrap_or((range, range));
        if let Ok(first) = first.parse() {
            bounds.push((first, last.parse().unwrap_or(usize::MAX).min(lines.len())));
        }
    }
    bounds.sort_unstable();
    let mut selected = Vec::new();
    let mut taken = 0;
    for (first, last) in bounds {
        selected.extend(
            lines
                .get(first.saturating_sub(1).max(taken)..last)
                .unwrap_or_default(),
        );
        taken = taken.max(last);
    }
    selected
}

/// The lines in the regions that a list such as `setup;!secret` names. `*` stands for all regions,
/// and `**` for all lines.
fn tagged<'t>(text: &'t str, tags: &str) -> Option<Vec<&'t str>> {
    let mut wanted = BTreeMap::new();
    for tag in tags
        .split([';', ','])
        .map(str::trim)
        .filter(|tag| !tag.is_empty())
    {
        wanted.insert(tag.trim_start_matches('!'), !tag.starts_with('!'));
    }
    let only_excludes = wanted.values().all(|is_wanted| !is_wanted);
    let takes_untagged = wanted.remove("**").unwrap_or(only_excludes);
    let takes_other_regions = wanted.remove("*");
    let mut missing = wanted.clone();
    missing.retain(|_, is_wanted| *is_wanted);

    // Each open region has its name here, and whether its lines are taken.
    let mut regions: Vec<(&str, bool)> = Vec::new();
    let mut selected = Vec::new();
    for line in text.lines() {
        let is_taken = regions
            .last()
            .map_or(takes_untagged, |(_, is_taken)| *is_taken);
        if let Some(name) = tag_in(line, "tag::") {
            missing.remove(name);
            let is_in_excluded = !regions.is_empty() && !is_taken;
            let by_default = !is_in_excluded && takes_other_regions.unwrap_or(is_taken);
            regions.push((name, wanted.get(name).copied().unwrap_or(by_default)));
        } else if let Some(name) = tag_in(line, "end::") {
            // Regions may overlap, but only a few are ever open.
            let mut innermost = regions.iter().rev().take(MAX_OVERLAPPING_REGIONS);
            if let Some(distance) = innermost.position(|(open, _)| *open == name) {
                regions.remove(regions.len() - 1 - distance);
            }
        } else if is_taken {
            selected.push(line);
        }
    }
    missing.is_empty().then_some(selected)
}

/// The name in a line such as `// tag::setup[]`.
fn tag_in<'t>(line: &'t str, keyword: &str) -> Option<&'t str> {
    let (before, rest) = line.split_once(keyword)?;
    let (name, after) = rest.split_once("[]")?;
    let is_tag = !before.ends_with(char::is_alphanumeric)
        && !name.contains(' ')
        && (after.is_empty() || after.starts_with(' '));
    is_tag.then_some(name)
}
