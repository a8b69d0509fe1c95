//! Writes and finds the citation that ends a claim: `[^id] [L12-18](../raw/a.md#L12-L18)`.

use std::{fmt, ops::Range};

use evidence::Place;
use project::{RelPath, RelPathBuf, link};

/// A footnote that names a source, followed by a link to a place in it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Citation {
    /// The footnote, which is also the key into the frontmatter's `sources`.
    pub(crate) id: String,
    label: String,
    target: String,
}

/// The target of a link to a place in the source at `resource`, a path from the page.
pub(crate) fn target_of(resource: &RelPath, place: Place) -> String {
    format!("{}#{}", link::from_path(resource), place.fragment())
}

impl Citation {
    pub(crate) fn new(id: &str, resource: &RelPath, place: Place) -> Self {
        Self {
            id: id.to_owned(),
            label: place.to_string(),
            target: target_of(resource, place),
        }
    }

    /// The source's path, from the page.
    pub(crate) fn resource(&self) -> RelPathBuf {
        link::to_path(&self.target)
    }

    /// The source's path from the wiki's folder, if this citation stands on `page`.
    pub(crate) fn source(&self, page: &RelPath) -> RelPathBuf {
        page.folder().join(&self.resource())
    }

    pub(crate) fn place(&self) -> Option<Place> {
        Place::from_fragment(self.target.split_once('#')?.1)
    }

    /// The last citation in a block's Markdown, and where it stands.
    pub(super) fn find(markdown: &str) -> Option<(Range<usize>, Self)> {
        footnotes(markdown)
            .into_iter()
            .rev()
            .find_map(|(start, id)| Self::parse_at(markdown, start, id))
    }

    /// Reads the citation that the footnote `id` at `start` opens, if a link to a file follows it.
    fn parse_at(markdown: &str, start: usize, id: &str) -> Option<(Range<usize>, Self)> {
        let after_footnote = &markdown[start + "[^]".len() + id.len()..];
        // A formatter may wrap the line between the footnote and the link.
        let after_bracket = after_footnote
            .trim_start_matches([' ', '\n', '>'])
            .strip_prefix('[')?;
        let (label, after_label) = after_bracket.split_once("](")?;
        let (target, rest) = after_label.split_once(')')?;
        if label.contains(['[', ']']) || link::is_url(target) {
            return None;
        }
        let citation = Self {
            id: id.to_owned(),
            label: label.to_owned(),
            target: target.to_owned(),
        };
        Some((start..markdown.len() - rest.len(), citation))
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "[^{}] [{}]({})", self.id, self.label, self.target)
    }
}

/// Each `[^id]` outside code spans, with its offset. A Markdown parser would hide undefined ones.
pub(super) fn footnotes(markdown: &str) -> Vec<(usize, &str)> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(skipped) = markdown[at..].find(['\\', '`', '[']) {
        at += skipped;
        let rest = &markdown[at..];
        if let Some(escaped) = rest.strip_prefix('\\') {
            at += 1 + escaped.chars().next().map_or(0, char::len_utf8);
        } else if rest.starts_with('`') {
            at += code_span_length(rest);
        } else {
            if let Some(id) = footnote_at_start(rest) {
                found.push((at, id));
            }
            at += 1;
        }
    }
    found
}

fn footnote_at_start(text: &str) -> Option<&str> {
    let inside = text.strip_prefix("[^")?;
    let (id, rest) = inside.split_at(inside.find([']', '[', ' ', '\n'])?);
    (!id.is_empty() && rest.starts_with(']')).then_some(id)
}

/// The length of the code span that `text` starts with, or of its backticks if they are never
/// closed.
fn code_span_length(text: &str) -> usize {
    let run_at = |at: usize| text[at..].len() - text[at..].trim_start_matches('`').len();
    let opening = run_at(0);
    let mut at = opening;
    while let Some(skipped) = text[at..].find('`') {
        let run = run_at(at + skipped);
        at += skipped + run;
        if run == opening {
            return at;
        }
    }
    opening
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_citation_reads_back_and_one_in_code_is_text() {
        let place = Place::from_fragment("L1-L2").unwrap();
        let citation = Citation::new("a", RelPath::new("../raw/a (1).md"), place);
        let (range, found) = Citation::find(&format!("Claim.{citation} Note.")).unwrap();
        assert_eq!(
            (range.start, found.resource().as_str(), found.place()),
            (6, "../raw/a (1).md", Some(place))
        );
        assert_eq!(
            Citation::find(&format!("Write ``{citation}`` or \\{citation}")),
            None
        );
    }
}
