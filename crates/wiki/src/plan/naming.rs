//! What one source calls its subject, judged from that source alone.

use evidence::{length_in_words, words};
use sources::names::{bare_stem, capitalize, starts_with_date, without_serial};

use crate::{corpus::Source, paths, settings::DEFAULT_SOURCES};
use sources::{slug::slug, vocabulary};

const WORDS_OF_AN_OPENING: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The document says so itself.
    Title,
    /// Only its file name does.
    Stem,
    /// "Overview" or the like, with its folder. It never shares a page.
    Generic,
}

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) term: String,
    pub(crate) basis: Basis,
}

impl Name {
    pub(crate) fn of(source: &Source) -> Self {
        let stem = bare_stem(paths::stem(&source.path));
        let stem_says_something =
            stem.contains(|c: char| !c.is_ascii_digit()) && !vocabulary::is_generic(stem);
        match source
            .document
            .title
            .as_deref()
            .map(without_serial)
            .filter(|title| !is_serial(title))
        {
            Some(title) if !vocabulary::is_generic(title) => Self {
                term: title.to_owned(),
                basis: Basis::Title,
            },
            Some(title) if stem_says_something => {
                Self::generic(title, paths::without_extension(&source.path))
            }
            Some(title) => Self::generic(title, paths::folder(&source.path)),
            None if stem_says_something => Self {
                term: from_stem(stem, source),
                basis: Basis::Stem,
            },
            None if vocabulary::is_generic(stem) => {
                Self::generic(&from_stem(stem, source), paths::folder(&source.path))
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

/// "Overview (billing)": a term with the path that tells it from its namesakes.
pub(crate) fn qualified(term: &str, path: &str) -> String {
    let path = path.trim_start_matches("../");
    let path = if paths::is_within(path, DEFAULT_SOURCES) {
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

fn is_serial(title: &str) -> bool {
    title.starts_with('0') && title.bytes().all(|byte| byte.is_ascii_digit())
}

/// The slug of the concept that a file's name points to, unless the name could be anything's.
pub(crate) fn stem_slug(path: &str) -> Option<String> {
    Some(bare_stem(paths::stem(path)))
        .filter(|stem| !vocabulary::is_generic(stem))
        .map(slug)
}

/// `remove-priv` as "Remove priv". A word that the text always writes in capitals gets them back.
fn from_stem(stem: &str, source: &Source) -> String {
    // Beside hyphens, an underscore belongs to an identifier.
    let separators: &[char] = if stem.contains('-') {
        &['-', ' ']
    } else {
        &['_', ' ']
    };
    let (date, stem) = stem.split_at(if starts_with_date(stem) { 10 } else { 0 });
    let mut parts: Vec<String> = [date]
        .into_iter()
        .chain(stem.split(separators))
        .filter(|part| !part.is_empty())
        .map(str::to_owned)
        .collect();
    let mut capitals = vec![0_i32; parts.len()];
    let prose = source
        .document
        .passages()
        .take(20)
        .flat_map(|(_, passage)| passage.prose());
    for word in prose
        .flat_map(|text| words(text.plain()))
        .filter(|word| word.text.len() > 1)
    {
        if let Some(index) = parts
            .iter()
            .position(|part| part.eq_ignore_ascii_case(word.text))
        {
            capitals[index] += if word.text.contains(char::is_lowercase) {
                -1
            } else {
                1
            };
        }
    }
    for (part, _) in parts
        .iter_mut()
        .zip(capitals)
        .filter(|(_, votes)| *votes > 0)
    {
        part.make_ascii_uppercase();
    }
    let term = evidence::Text::from_plain(&parts.join(" "))
        .plain()
        .to_owned();
    if term.is_empty() {
        stem.to_owned()
    } else {
        capitalize_phrase(&term)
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

/// The last resort, for a file like `0001.md` with no title: how its text begins.
fn opening_words(source: &Source) -> Option<String> {
    let text = source
        .document
        .passages()
        .flat_map(|(_, passage)| passage.prose())
        .next()?;
    let sentence = &text.plain()[evidence::sentences(text).into_iter().next()?];
    let mut ends = words(sentence).map(|word| word.end());
    let end = ends
        .by_ref()
        .take_while(|end| length_in_words(&sentence[..*end]) <= WORDS_OF_AN_OPENING)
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
