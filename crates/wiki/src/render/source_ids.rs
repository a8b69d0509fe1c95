//! Chooses the footnote labels of a page's sources. They stand after every claim, so they are
//! short.

use std::collections::{BTreeMap, BTreeSet};

use evidence::Digest;
use project::{RelPath, RelPathBuf};

/// The most bytes that a label takes from a file name.
const MAX_LENGTH: usize = 16;

/// An id for each path, from its file name. Where that gives none, or the same for several paths, a
/// short digest of the path is added.
pub(super) fn assign(sources: BTreeSet<&RelPath>) -> BTreeMap<RelPathBuf, String> {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for path in sources {
        by_name.entry(short_name(path)).or_default().push(path);
    }
    let mut ids = BTreeMap::new();
    for (name, paths) in &by_name {
        for &path in paths {
            let tag = Digest::of(path.as_str()).tag();
            let id = if name.is_empty() {
                format!("s-{tag}")
            } else if paths.len() > 1 {
                format!("{name}-{tag}")
            } else {
                name.clone()
            };
            ids.insert(path.to_owned(), id);
        }
    }
    ids
}

/// The serial number, or else as many words of the stem as fit.
fn short_name(path: &RelPath) -> String {
    let (serial, rest) = sources::names::split_serial(path.stem());
    let name = if serial.is_empty() { rest } else { serial }.to_lowercase();
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && word.is_ascii());
    let id = words.collect::<Vec<_>>().join("-");
    match id.get(..=MAX_LENGTH) {
        Some(start) => start[..start.rfind('-').unwrap_or(MAX_LENGTH)].to_owned(),
        None => id,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ids_are_short_and_never_shared() {
        let ids = super::assign(
            [
                "0033-ip-ranges.md",
                "a/notes.md",
                "b/notes.md",
                "the-longest-name-here.md",
                "東京.md",
            ]
            .into_iter()
            .map(project::RelPath::new)
            .collect(),
        );
        let ids: Vec<_> = ids.into_values().collect();
        assert_eq!(
            (ids[0].as_str(), ids[3].as_str()),
            ("0033", "the-longest-name")
        );
        assert!(ids[1].starts_with("notes-") && ids[1] != ids[2] && ids[4].starts_with("s-"));
    }
}
