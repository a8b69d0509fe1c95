//! Identifiers, and the terms by which prose and code can be compared.

use evidence::{Language, is_word_character, words};

/// A longer one is a hash or encoded data.
const MAX_IDENTIFIER_BYTES: usize = 80;

/// Each run of letters, digits and underscores, with its offset.
pub(super) fn identifiers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Every file passes through here, so ASCII is settled first.
    let belongs =
        |c: char| c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && is_word_character(c));
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(belongs)?;
        end = text[start..]
            .find(|c| !belongs(c))
            .map_or(text.len(), |length| start + length);
        Some((start, &text[start..end]))
    })
}

/// The words of an identifier and, if there are several, all of them as one, in lower case.
/// `read_file` and `ReadFile` thus give the same: `read`, `file` and `readfile`.
pub(super) fn forms(identifier: &str) -> Vec<String> {
    if identifier.is_ascii() && identifier.len() > MAX_IDENTIFIER_BYTES {
        return Vec::new();
    }
    let mut forms: Vec<_> = words(identifier)
        .flat_map(|word| humps(word.text))
        .map(str::to_lowercase)
        .collect();
    if forms.len() > 1 {
        forms.push(forms.concat());
    }
    forms.retain(|form| {
        form.len() > 1
            && !form.bytes().all(|byte| byte.is_ascii_digit())
            && !Language::English.is_stop_word(form)
    });
    forms
}

pub(super) fn stem(form: &str) -> String {
    Language::English.stem(form)
}

pub(super) fn terms(identifier: &str) -> impl Iterator<Item = String> + use<> {
    forms(identifier).into_iter().map(|form| stem(&form))
}

/// Splits `parseHTTPHeader` into `parse`, `HTTP` and `Header`.
fn humps(word: &str) -> impl Iterator<Item = &str> {
    let bytes = word.as_bytes();
    let starts_hump = move |at: &usize| {
        let ends_acronym =
            bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && &bytes[at + 1..] != b"s";
        bytes[*at].is_ascii_uppercase() && (!bytes[at - 1].is_ascii_uppercase() || ends_acronym)
    };
    let mut start = 0;
    (1..bytes.len())
        .filter(starts_hump)
        .chain([bytes.len()])
        .map(move |end| {
            let hump = &word[start..end];
            start = end;
            hump
        })
}

/// Whether no sentence would hold this word: `read_file`, `readFile`, `ReadFile`.
pub(super) fn is_compound(identifier: &str) -> bool {
    identifier.contains('_') || humps(identifier).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_identifiers_of_every_style() {
        assert_eq!(
            forms("parseHTTPHeader"),
            ["parse", "http", "header", "parsehttpheader"]
        );
        assert_eq!(forms("_is_open"), ["open", "isopen"]);
        assert_eq!(forms("URLs"), ["urls"]);
        assert_eq!(forms("maxGröße"), ["max", "größe", "maxgröße"]);
        assert!(terms("ReadFiles").eq(terms("read_file")));
    }

    #[test]
    fn finds_identifiers_with_their_offsets() {
        assert_eq!(
            identifiers("a.b_c(größe”").collect::<Vec<_>>(),
            [(0, "a"), (2, "b_c"), (6, "größe")]
        );
    }
}
