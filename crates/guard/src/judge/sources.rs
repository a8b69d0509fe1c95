//! `requireSource`: whether a text cites something.

use crate::surroundings::Surroundings;

/// Each one costs a look at the disk.
const MAX_PLACES: usize = 100;

/// A URL counts, and so does a `path:line` or `path#Lline` that exists.
pub(super) fn cites_one(text: &str, around: &Surroundings<'_>) -> bool {
    let has_url = ["http://", "https://"].iter().any(|scheme| {
        text.match_indices(scheme)
            .any(|(at, _)| text[at + scheme.len()..].starts_with(|c: char| !c.is_whitespace()))
    });
    let words = text.split(|c: char| c.is_whitespace() || "`'\"()[]<>*,".contains(c));
    has_url
        || words
            .filter_map(place)
            .take(MAX_PLACES)
            .any(|(path, line)| {
                let file = around
                    .machine
                    .text_of(&around.root.join(around.expand_home(path)));
                file.is_some_and(|file| (1..=file.lines().count()).contains(&line))
            })
}

fn place(word: &str) -> Option<(&str, usize)> {
    let (path, rest) = word.split_once("#L").or_else(|| word.split_once(':'))?;
    Some((
        path,
        rest.split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()?,
    ))
}
