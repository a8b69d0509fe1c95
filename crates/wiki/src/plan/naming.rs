//! Finds what one source calls its subject, judging from that source alone.

use evidence::{length_in_words, words};
use project::RelPath;
use sources::{
    names::{bare_stem, capitalize, split_serial, split_version, starts_with_date, without_serial},
    slug::slug,
    vocabulary,
};

use crate::{corpus::Source, settings::DEFAULT_SOURCES};

/// A source without any name is called by up to this many of its first words.
const MAX_OPENING_WORDS: usize = 8;

/// How many passages are read to learn whether a word of a file's name is an acronym.
const PASSAGES_FOR_SPELLING: usize = 20;

/// Where a name comes from, which decides how readily sources share a page by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The document says so itself.
    Title,
    /// Only its file name does.
    Stem,
    /// "Overview" or the like, with its folder. It never shares a page.
    Generic,
}

/// The file's name without its serial number and version. A leading number stays if the text joins
/// it to the same word, so that `2-factor-login` keeps its 2.
fn named_stem(source: &Source) -> &str {
    let stem = source.path.stem();
    let (serial, rest) = split_serial(stem);
    if !serial.is_empty() && source.document.title.is_none() {
        let first_word = rest.split(['-', '_', ' ']).next().unwrap_or_default();
        let compound = format!("{serial}-{first_word}").to_lowercase();
        let opening = source
            .document
            .passages()
            .take(1)
            .flat_map(|(_, passage)| passage.prose());
        let mut words = opening.flat_map(|text| text.plain().split(' '));
        if !serial.starts_with('0') && words.any(|word| word.to_lowercase().starts_with(&compound))
        {
            return split_version(stem).0;
        }
    }
    bare_stem(stem)
}

/// What a source calls its subject.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) term: String,
    pub(crate) basis: Basis,
}

impl Name {
    pub(crate) fn of(source: &Source) -> Self {
        let path = &source.path;
        let stem = named_stem(source);
        let is_stem_specific =
            stem.contains(|c: char| !c.is_ascii_digit()) && !vocabulary::is_generic(stem);
        let title = source
            .document
            .title
            .as_deref()
            .map(without_serial)
            .filter(|title| !is_serial(title));
        match title {
            Some(title) if !vocabulary::is_generic(title) => Self {
                term: title.to_owned(),
                basis: Basis::Title,
            },
            Some(title) if is_stem_specific => Self::generic(title, path.without_extension()),
            Some(title) => Self::generic(title, path.folder()),
            None if is_stem_specific => Self {
                term: from_stem(stem, source),
                basis: Basis::Stem,
            },
            None if vocabulary::is_generic(stem) => {
                Self::generic(&from_stem(stem, source), path.folder())
            }
            None => Self {
                term: opening_words(source).unwrap_or_else(|| stem.to_owned()),
                basis: Basis::Generic,
            },
        }
    }

    fn generic(title: &str, place: &str) -> Self {
        Self {
            term: qualified(title, place),
            basis: Basis::Generic,
        }
    }
}

/// Adds to a term the path that tells it from its namesakes, as in "Overview (billing)".
pub(crate) fn qualified(term: &str, path: &str) -> String {
    let path = path.trim_start_matches("../");
    let path = if RelPath::new(path).is_within(DEFAULT_SOURCES) {
        path[DEFAULT_SOURCES.len()..].trim_start_matches('/')
    } else {
        path
    };
    if path.is_empty() {
        term.to_owned()
    } else {
        format!("{term} ({})", evidence::Text::from_plain(path).plain())
    }
}

/// Whether a title is only a number like `0042`.
fn is_serial(title: &str) -> bool {
    title.starts_with('0') && title.bytes().all(|byte| byte.is_ascii_digit())
}

/// The slug of the concept that a file's name points to, unless the name is generic.
pub(crate) fn stem_slug(path: &RelPath) -> Option<String> {
    let stem = bare_stem(path.stem());
    if vocabulary::is_generic(stem) {
        return None;
    }
    Some(slug(stem))
}

/// Makes a title from a file's name: `remove-priv` gives "Remove priv".
fn from_stem(stem: &str, source: &Source) -> String {
    // Beside hyphens, an underscore belongs to an identifier.
    // Beside spaces, a hyphen joins the parts of one word.
    let separator = if stem.contains('-') && !stem.contains(' ') {
        '-'
    } else {
        '_'
    };
    let date_length = if starts_with_date(stem) {
        "2026-01-31".len()
    } else {
        0
    };
    let (date, rest) = stem.split_at(date_length);
    let mut parts = vec![date.to_owned()];
    parts.extend(rest.split([separator, ' ']).map(str::to_owned));
    parts.retain(|part| !part.is_empty());
    restore_acronyms(&mut parts, source);
    let term = evidence::Text::from_plain(&parts.join(" "));
    if term.plain().is_empty() {
        rest.to_owned()
    } else {
        capitalize_phrase(term.plain())
    }
}

/// Puts into capitals each of `parts` that the source's text mostly writes so.
fn restore_acronyms(parts: &mut [String], source: &Source) {
    let mut votes = vec![0_i32; parts.len()];
    let prose = source
        .document
        .passages()
        .take(PASSAGES_FOR_SPELLING)
        .flat_map(|(_, passage)| passage.prose());
    for word in prose.flat_map(|text| words(text.plain())) {
        if word.text.len() > 1
            && let Some(index) = parts
                .iter()
                .position(|part| part.eq_ignore_ascii_case(word.text))
        {
            if word.text.contains(char::is_lowercase) {
                votes[index] -= 1;
            } else {
                votes[index] += 1;
            }
        }
    }
    for (part, votes) in parts.iter_mut().zip(votes) {
        if votes > 0 {
            part.make_ascii_uppercase();
        }
    }
}

/// A term as a title. One with capitals or signs of its own (`iOS`, `no_std`) stays as it is.
pub(crate) fn capitalize_phrase(term: &str) -> String {
    let first_word = term.split([' ', '-']).next().unwrap_or_default();
    if first_word.chars().all(char::is_lowercase) {
        capitalize(term)
    } else {
        term.to_owned()
    }
}

/// The first words of the text. They name a file like `0001.md` that has no title.
fn opening_words(source: &Source) -> Option<String> {
    let text = source
        .document
        .passages()
        .flat_map(|(_, passage)| passage.prose())
        .next()?;
    let sentence = &text.plain()[evidence::sentences(text).into_iter().next()?];
    let end = words(sentence)
        .map(|word| word.end())
        .take_while(|end| length_in_words(&sentence[..*end]) <= MAX_OPENING_WORDS)
        .last()?;
    Some(sentence[..end].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn term(path: &str, markdown: &str) -> String {
        Name::of(&Source::from_markdown(path, markdown)).term
    }

    #[test]
    fn the_title_names_the_page_and_the_stem_is_the_fallback() {
        assert_eq!(
            term("raw/beta-v1.md", "# Quanten-Kanal\n\nText."),
            "Quanten-Kanal"
        );
        assert_eq!(
            term("raw/0132-ufcs-for-no_std.md", "## Summary\n\nAdd UFCS."),
            "UFCS for no_std"
        );
        assert_eq!(
            term("raw/0001.md", "Backups run nightly. More."),
            "Backups run nightly"
        );
    }

    #[test]
    fn generic_names_get_their_folder() {
        assert_eq!(term("raw/billing/README.md", "Text."), "README (billing)");
        assert_eq!(
            term("docs/api/index.md", "# Overview\n\nText."),
            "Overview (docs/api)"
        );
        assert_eq!(
            term("raw/billing.md", "# Einleitung\n\nText."),
            "Einleitung (billing)"
        );
    }
}
