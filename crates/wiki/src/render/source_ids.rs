//! The footnote labels of a page's sources. They stand after every claim, so they are short.

use std::collections::BTreeMap;

use evidence::Digest;

use crate::paths;

const LONGEST: usize = 16;

/// An id for each path, from its file name. Only namesakes on one page get a tag.
pub(super) fn assign<'a>(sources: impl Iterator<Item = &'a str>) -> BTreeMap<String, String> {
    let mut by_id: BTreeMap<_, Vec<_>> = BTreeMap::new();
    sources.for_each(|path| by_id.entry(short_name(path)).or_default().push(path));
    let mut ids = BTreeMap::new();
    for (id, paths) in by_id {
        let is_unique = paths.len() == 1 && !id.is_empty();
        let tagged = |path: &str| {
            format!(
                "{}-{}",
                if id.is_empty() { "s" } else { &id },
                Digest::of(path).tag()
            )
        };
        ids.extend(paths.into_iter().map(|path| {
            (
                path.to_owned(),
                if is_unique { id.clone() } else { tagged(path) },
            )
        }));
    }
    ids
}

/// The serial number, or else as many words of the stem as fit.
fn short_name(path: &str) -> String {
    let (serial, rest) = sources::names::split_serial(paths::stem(path));
    let name = if serial.is_empty() { rest } else { serial }.to_lowercase();
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty() && word.is_ascii());
    let id = words.collect::<Vec<_>>().join("-");
    match id.get(..=LONGEST) {
        Some(start) => start[..start.rfind('-').unwrap_or(LONGEST)].to_owned(),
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
            .into_iter(),
        );
        let ids: Vec<_> = ids.into_values().collect();
        assert_eq!(
            (ids[0].as_str(), ids[3].as_str()),
            ("0033", "the-longest-name")
        );
        assert!(ids[1].starts_with("notes-") && ids[1] != ids[2] && ids[4].starts_with("s-"));
    }
}
