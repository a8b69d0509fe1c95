//! Selects the part of a file that the options of `include` or `literalinclude` ask for. The result
//! is `None` if the file has no such part, since any other part would be the wrong text.

/// Looks up the value of a directive's option.
pub(in crate::format) type Options<'a> = dyn Fn(&str) -> Option<&'a str> + 'a;

pub(in crate::format) fn for_include<'t>(text: &'t str, option: &Options<'_>) -> Option<&'t str> {
    let lengths: Vec<_> = text.split_inclusive('\n').map(str::len).collect();
    // These count from 0, and from the end if they are negative, as Python's slices do.
    let offset_of = |value: &str| {
        let index: isize = value.parse().ok()?;
        let index = usize::try_from(index).unwrap_or(lengths.len().saturating_add_signed(index));
        Some(lengths.iter().take(index).sum::<usize>())
    };
    let start = option("start-line").map_or(Some(0), offset_of)?;
    let end = option("end-line").map_or(Some(text.len()), offset_of)?;
    let mut text = text.get(start..end)?;
    if let Some(marker) = option("start-after") {
        (_, text) = text.split_once(marker)?;
    }
    if let Some(marker) = option("end-before") {
        (text, _) = text.split_once(marker)?;
    }
    Some(text)
}

pub(in crate::format) fn for_literalinclude(text: &str, option: &Options<'_>) -> Option<String> {
    let all_lines: Vec<_> = text.lines().collect();
    let mut lines = &all_lines[..];
    if let Some(path) = option("pyobject") {
        for name in path.split('.') {
            lines = python_object(lines, name)?;
        }
    }
    let find = |lines: &[&str], marker: &str| lines.iter().position(|line| line.contains(marker));
    if let Some(marker) = option("start-at") {
        lines = &lines[find(lines, marker)?..];
    } else if let Some(marker) = option("start-after") {
        lines = &lines[find(lines, marker)? + 1..];
    }
    if let Some(marker) = option("end-at") {
        lines = &lines[..=find(lines, marker)?];
    } else if let Some(marker) = option("end-before") {
        // Sphinx does not look for this marker in the first line.
        lines = &lines[..=find(lines.get(1..)?, marker)?];
    }
    let mut selected = Vec::new();
    selected.extend(option("prepend"));
    match option("lines") {
        Some(ranges) => selected.extend(numbered_lines(lines, ranges)?),
        None => selected.extend(lines),
    }
    selected.extend(option("append"));
    Some(selected.join("\n"))
}

/// The lines that a list such as `1,3,5-10,20-` names. No line is taken twice.
fn numbered_lines<'t>(lines: &[&'t str], ranges: &str) -> Option<Vec<&'t str>> {
    let mut bounds = Vec::new();
    for range in ranges.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let number = |text: &str, open: usize| match text.trim() {
            "" => Some(open),
            digits => digits.parse().ok(),
        };
        bounds.push((
            number(first, 1)?,
            number(last, lines.len())?.min(lines.len()),
        ));
    }
    bounds.sort_unstable();
    let mut selected = Vec::new();
    let mut taken = 0;
    for (first, last) in bounds {
        let start = first.saturating_sub(1).max(taken);
        selected.extend(lines.get(start..last).unwrap_or_default());
        taken = taken.max(last);
    }
    (!selected.is_empty()).then_some(selected)
}

/// The outermost function or class called `name`, with its decorators.
fn python_object<'l, 't>(lines: &'l [&'t str], name: &str) -> Option<&'l [&'t str]> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let declares = |line: &str| {
        let line = line.trim_start().trim_start_matches("async ");
        let declared = line.strip_prefix("def ").or(line.strip_prefix("class "));
        declared.is_some_and(|rest| rest.split(['(', ':', '[']).next() == Some(name))
    };
    let candidates = (0..lines.len()).filter(|index| declares(lines[*index]));
    let head = candidates.min_by_key(|index| indent(lines[*index]))?;
    let is_decorator = |line: &&&str| line.trim_start().starts_with('@');
    let decorators = lines[..head].iter().rev().take_while(is_decorator).count();
    let margin = indent(lines[head]);
    let is_inside = |line: &&&str| {
        line.trim().is_empty() || indent(line) > margin || line.trim_start().starts_with(')')
    };
    let body = lines[head + 1..].iter().take_while(is_inside).count();
    Some(&lines[head - decorators..=head + body])
}
