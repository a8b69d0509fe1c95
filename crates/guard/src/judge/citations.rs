//! Tells whether a text cites something, for `requireSource`.

use crate::surroundings::Surroundings;

/// Only this many places are tried, since each costs a look at the disk.
const MAX_PLACES: usize = 100;
const URL_SCHEMES: [&str; 2] = ["http://", "https://"];
/// These can stand around a place in prose or Markdown.
const PUNCTUATION: &str = "`'\"()[]<>*,";

/// A line in a file.
struct Place<'a> {
    path: &'a str,
    line: usize,
}

/// A URL counts, and so does a `path:line` or `path#Lline` that exists.
pub(super) fn cites_a_source(text: &str, around: &Surroundings<'_>) -> bool {
    if URL_SCHEMES.iter().any(|scheme| has_url(text, scheme)) {
        return true;
    }
    text.split(|c: char| c.is_whitespace() || PUNCTUATION.contains(c))
        .filter_map(Place::parse)
        .take(MAX_PLACES)
        .any(|place| place.exists(around))
}

fn has_url(text: &str, scheme: &str) -> bool {
    text.match_indices(scheme)
        .any(|(at, _)| text[at + scheme.len()..].starts_with(|c: char| !c.is_whitespace()))
}

impl<'a> Place<'a> {
    fn parse(word: &'a str) -> Option<Self> {
        let (path, rest) = word.split_once("#L").or_else(|| word.split_once(':'))?;
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        Some(Self {
            path,
            line: digits.parse().ok()?,
        })
    }

    fn exists(&self, around: &Surroundings<'_>) -> bool {
        let file = around.root.join(around.expand_home(self.path));
        let text = around.machine.text_of(&file).unwrap_or_default();
        (1..=text.lines().count()).contains(&self.line)
    }
}
