//! Finds the identifiers in a text, and splits them into the words that they are made of.

use crate::words::{is_word_character, words};

/// Each run of letters, digits and underscores in `text`, with its byte offset.
pub fn find_all(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_identifier_character)?;
        end = match text[start..].find(|c| !is_identifier_character(c)) {
            Some(length) => start + length,
            None => text.len(),
        };
        Some((start, &text[start..end]))
    })
}

/// The words of an identifier in any naming style, in their own case.
///
/// `parseHTTPHeader` gives `parse`, `HTTP` and `Header`, and `read_file` gives `read` and `file`.
pub fn split(identifier: &str) -> impl Iterator<Item = &str> {
    words(identifier).flat_map(|word| split_camel_case(word.text))
}

/// Whether an identifier is spelled as no word of a sentence is, like `read_file` or `ReadFile`.
pub fn is_compound(identifier: &str) -> bool {
    identifier.contains('_') || split_camel_case(identifier).count() > 1
}

/// Whether a character can be part of an identifier.
pub fn is_identifier_character(character: char) -> bool {
    // Whole repositories pass through here, so ASCII takes the short way.
    if character.is_ascii() {
        character.is_ascii_alphanumeric() || character == '_'
    } else {
        is_word_character(character)
    }
}

/// Splits a word before each ASCII capital that starts a new part.
fn split_camel_case(word: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    std::iter::from_fn(move || {
        if start == word.len() {
            return None;
        }
        let end = (start + 1..word.len())
            .find(|at| starts_part(word.as_bytes(), *at))
            .unwrap_or(word.len());
        let part = &word[start..end];
        start = end;
        Some(part)
    })
}

fn starts_part(word: &[u8], at: usize) -> bool {
    if !word[at].is_ascii_uppercase() {
        return false;
    }
    if !word[at - 1].is_ascii_uppercase() {
        return true;
    }
    // The last capital of a run starts the next word, as in `HTTPHeader`. A lone `s` after the run
    // is only a plural, as in `URLs`.
    let rest = &word[at + 1..];
    rest.first().is_some_and(u8::is_ascii_lowercase) && rest != b"s"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_identifiers_of_every_style() {
        for (identifier, expected) in [
            ("parseHTTPHeader", "parse HTTP Header"),
            ("_is_open", "is open"),
            ("MAX_FILES", "MAX FILES"),
            ("URLs", "URLs"),
            ("utf8Decode", "utf8 Decode"),
            ("maxGröße", "max Größe"),
            ("__", ""),
        ] {
            assert_eq!(split(identifier).collect::<Vec<_>>().join(" "), expected);
        }
    }

    #[test]
    fn finds_identifiers_with_their_offsets() {
        let found: Vec<_> = find_all("a.b_c(größe”").collect();
        assert_eq!(found, [(0, "a"), (2, "b_c"), (6, "größe")]);
    }

    #[test]
    fn ordinary_words_are_no_compounds() {
        for compound in ["read_file", "readFile", "ReadFile"] {
            assert!(is_compound(compound), "{compound}");
        }
        for word in ["read", "Read", "HTTP", "URLs", ""] {
            assert!(!is_compound(word), "{word}");
        }
    }
}
