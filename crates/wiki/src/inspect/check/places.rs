//! Finds links to a place that their file does not have, such as line 9000 of a short file.
//!
//! It reads each page's Markdown, so it covers people's pages and notes, and links into any file.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::discriminant,
};

use diagnostic::{Diagnostic, text::decode};
use evidence::{Place, Unit};
use project::{RelPath, RelPathBuf, link};
use pulldown_cmark::{Event, Options, Parser, Tag};
use rayon::prelude::*;
use sources::{file::read_bytes, format::Format, frontmatter};

use crate::{bundle::Folder, corpus::SourceReader, settings::Project};

/// A link to a place in a local file.
#[derive(Debug, PartialEq, Eq)]
struct PlaceLink {
    /// The linked file, from the bundle's folder.
    target: RelPathBuf,
    place: Place,
    line: u32,
    /// The first line of the paragraph, item or row that has the link.
    block_line: u32,
}

/// The last line, page or other unit of a file. A spreadsheet has one for each sheet.
type Ends = BTreeMap<Unit, u32>;

/// Adds to `found` a warning for each such link in the bundle's `files`, in the order of the files.
/// A citation that has a finding already gets no second one.
pub(super) fn add_faults(
    mut found: Vec<Diagnostic>,
    project: &Project,
    folder: &Folder,
    files: &[RelPathBuf],
) -> Vec<Diagnostic> {
    let reported: BTreeSet<_> = found
        .iter()
        .filter(|found| found.code.ends_with("-citation"))
        .filter_map(|found| Some((found.file.as_deref()?, found.line?)))
        .collect();
    let links_of = |file: &RelPathBuf| {
        let name = folder.name_of(file);
        let text = folder.read_text(file).ok().flatten().unwrap_or_default();
        let mut links = place_links(&text, file);
        links.retain(|link| {
            let block = (name.as_str(), link.block_line)..=(name.as_str(), link.line);
            reported.range(block).next().is_none()
        });
        (name, links)
    };
    let pages: Vec<_> = files.par_iter().map(links_of).collect();

    let key = |link: &PlaceLink| (folder.name_of(&link.target), link.place.unit == Unit::Line);
    let wanted: BTreeSet<_> = pages.iter().flat_map(|(_, links)| links).map(key).collect();
    let reader = SourceReader::new(project);
    let ends: BTreeMap<_, _> = wanted
        .into_par_iter()
        .map(|(file, in_lines)| {
            let ends = measure(project, &reader, &file, in_lines).unwrap_or_default();
            ((file, in_lines), ends)
        })
        .collect();

    let count = found.len();
    for (page, links) in &pages {
        for link in links {
            let key = key(link);
            if let Some(fault) = fault(link.place, &ends[&key]) {
                let message = format!("the link to {} of `{}` {fault}", link.place, key.0);
                let warning = Diagnostic::warning("broken-place", message)
                    .with_hint("link to where the text stands now");
                found.push(warning.in_file(page).at_line(link.line));
            }
        }
    }
    if found.len() > count {
        found.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    }
    found
}

/// What is wrong with a place in a file that has these `ends`.
fn fault(place: Place, ends: &Ends) -> Option<String> {
    if place.first > place.last {
        return Some("ends before it starts".to_owned());
    }
    if place.first == 0 {
        return Some("lies before its start, since places count from 1".to_owned());
    }
    let Some(&last) = ends.get(&place.unit) else {
        // A fragment such as `page=2` may mean anything in a file that has no pages.
        let has_sheets = ends
            .keys()
            .any(|unit| discriminant(unit) == discriminant(&place.unit));
        return has_sheets.then(|| "names a sheet that is missing or empty".to_owned());
    };
    let end = Place {
        first: last,
        last,
        ..place
    };
    (place.last > last).then(|| format!("lies beyond its text, which ends at {end}"))
}

/// Where a file ends, in lines or else in its format's own units. A file that lies outside the
/// project or is protected is not read.
fn measure(
    project: &Project,
    reader: &SourceReader<'_>,
    file: &RelPath,
    in_lines: bool,
) -> Option<Ends> {
    if file.leads_up() {
        return None;
    }
    let real = project.root().join(file).canonicalize().ok()?;
    let is_inside = real.starts_with(project.root().canonicalize().ok()?);
    if !is_inside || !real.is_file() || project.is_protected(file) {
        return None;
    }
    if in_lines {
        let bytes = read_bytes(&real, file).ok()?;
        let lines = match decode(&bytes) {
            Ok(text) => text.lines().count(),
            Err(_) => bytes.split_inclusive(|byte| *byte == b'\n').count(),
        };
        return Some(Ends::from([(Unit::Line, lines.try_into().ok()?)]));
    }
    Format::of(file)?;
    let mut ends = Ends::new();
    for section in reader.read(file).ok()?.sections {
        let passages = section.passages.iter().map(|passage| passage.place);
        for place in passages.chain(section.images.iter().map(|image| image.place)) {
            let last = ends.entry(place.unit).or_default();
            *last = place.last.max(*last);
        }
    }
    Some(ends)
}

/// The links and images in the page `file` that lead to a place in a local file.
fn place_links(text: &str, file: &RelPath) -> Vec<PlaceLink> {
    let body = frontmatter::split(text, "---").map_or(text, |(_, body)| body);
    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_at = |offset: usize| {
        let offset = text.len() - body.len() + offset;
        line_ends.partition_point(|end| *end < offset) as u32 + 1
    };
    let mut links = Vec::new();
    let mut block_start = 0;
    let parser = Parser::new_ext(body, Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES);
    for (event, range) in parser.into_offset_iter() {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                if let Some((target, place)) = local_place(&dest_url, file) {
                    links.push(PlaceLink {
                        target,
                        place,
                        line: line_at(range.start),
                        block_line: line_at(block_start),
                    });
                }
            }
            Event::Start(Tag::Paragraph | Tag::Item | Tag::TableRow | Tag::Heading { .. }) => {
                block_start = range.start;
            }
            _ => {}
        }
    }
    links
}

fn local_place(target: &str, from: &RelPath) -> Option<(RelPathBuf, Place)> {
    let place = Place::from_fragment(target.split_once('#')?.1)?;
    let path = link::to_path(target);
    if link::is_url(target) || target.starts_with("//") || path.is_empty() {
        return None;
    }
    // A leading slash stands for the bundle's root.
    let folder = if path.starts_with('/') {
        RelPath::new("")
    } else {
        from.folder()
    };
    Some((folder.join(path.trim_start_matches('/')), place))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_to_a_local_place_are_found() {
        let text = "---\ntype: Note\n---\n\nSee [a](a.md#intro), [b](https://host.example/b#L2),\n\
                    `[c](c.md#L3)` and [d][d].\n\n[d]: ../d%20d.rs?plain=1#L4-L5\n";
        let expected = PlaceLink {
            target: "d d.rs".into(),
            place: Place::from_fragment("L4-L5").unwrap(),
            line: 6,
            block_line: 5,
        };
        assert_eq!(place_links(text, RelPath::new("notes/n.md")), [expected]);
    }

    #[test]
    fn a_place_must_lie_within_its_file() {
        let ends = Ends::from([
            (Unit::Line, 9),
            (Unit::Page, 2),
            (Unit::Row { sheet: 1 }, 5),
        ]);
        let has_fault = |fragment| fault(Place::from_fragment(fragment).unwrap(), &ends).is_some();
        for fragment in ["L9", "L1-L9", "page=2", "sheet=1&row=5", "slide=7"] {
            assert!(!has_fault(fragment), "{fragment}");
        }
        for fragment in ["L0", "L10", "L8-L10", "L5-L3", "page=3", "sheet=2&row=1"] {
            assert!(has_fault(fragment), "{fragment}");
        }
    }
}
