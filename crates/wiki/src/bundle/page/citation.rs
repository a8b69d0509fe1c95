//! The end of a claim: `[^id] [L12-18](../raw/a.md#L12-L18)`.

use std::{fmt, ops::Range};

use evidence::Place;

use crate::paths;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Citation {
    /// The footnote, which is also the key into the frontmatter's `sources`.
    pub id: String,
    label: String,
    target: String,
}

/// The target of a link to a place in the source at `resource`, a path from the page.
pub(crate) fn target_of(resource: &str, place: Place) -> String {
    format!("{}#{}", paths::to_link(resource), place.fragment())
}

impl Citation {
    pub fn new(id: &str, resource: &str, place: Place) -> Self {
        Self {
            id: id.to_owned(),
            label: place.to_string(),
            target: target_of(resource, place),
        }
    }

    /// The source's path, from the page.
    pub fn resource(&self) -> String {
        paths::from_link(&self.target)
    }

    pub fn place(&self) -> Option<Place> {
        Place::from_fragment(self.target.split_once('#')?.1)
    }

    /// The last citation in a block's Markdown, and where it stands.
    pub(super) fn find(markdown: &str) -> Option<(Range<usize>, Self)> {
        footnotes(markdown)
            .into_iter()
            .rev()
            .find_map(|(start, id)| {
                // A formatter may wrap the line between the footnote and the link.
                let link = markdown[start + id.len() + 3..]
                    .trim_start_matches([' ', '\n', '>'])
                    .strip_prefix('[')?;
                let (label, rest) = link
                    .split_once("](")
                    .filter(|(label, _)| !label.contains(['[', ']']))?;
                let (target, after) = rest
                    .split_once(')')
                    .filter(|(target, _)| !paths::is_url(target))?;
                let citation = Self {
                    id: id.to_owned(),
                    label: label.to_owned(),
                    target: target.to_owned(),
                };
                Some((start..markdown.len() - after.len(), citation))
            })
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "[^{}] [{}]({})", self.id, self.label, self.target)
    }
}

/// Each `[^id]` outside code spans, with its offset. A Markdown parser would hide undefined ones.
pub(crate) fn footnotes(markdown: &str) -> Vec<(usize, &str)> {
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
            let id = rest
                .strip_prefix("[^")
                .and_then(|rest| rest.split_once([']', '[', ' ', '\n']))
                .map(|(id, _)| id);
            found.extend(
                id.filter(|id| !id.is_empty() && rest[2 + id.len()..].starts_with(']'))
                    .map(|id| (at, id)),
            );
            at += 1;
        }
    }
    found
}

/// The length of the code span that `text` starts with, or of its backticks if they are never closed.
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
        let citation = Citation::new("a", "../raw/a (1).md", place);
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
