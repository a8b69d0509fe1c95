//! A page's file name, from its term alone.

use evidence::{Digest, is_word_character};
use unicode_normalization::UnicodeNormalization;

const MAX_BYTES: usize = 96;

/// The wiki's own files, and names that Windows keeps for devices.
const RESERVED: &[&str] = &["index", "log", "con", "prn", "aux", "nul"];

/// Within a phrase, these are spelling where they touch a word.
const PHRASE_PUNCTUATION: &str = ".,:;!?'\"`()[]{}<>/’‘“”„«»…";
const WIDE_PUNCTUATION: &str = "、。「」『』【】《》・";

/// Lower-case kebab in any script. Spellings of one term give one slug. Where kebab cannot spell
/// a term (`C++`, `$`, `Log`), a tag of the term keeps it apart from all others.
pub fn slug(term: &str) -> String {
    let term: String = term
        .nfkc()
        .collect::<String>()
        .to_lowercase()
        .nfc()
        .collect();
    let is_phrase = term
        .split(is_separator)
        .filter(|chunk| chunk.contains(is_word_character))
        .count()
        > 1;
    let mut tokens = Vec::new();
    for chunk in term.split(is_separator) {
        push_tokens(chunk, is_phrase, &mut tokens);
    }
    let has_symbols = tokens
        .iter()
        .any(|token| !token.starts_with(is_word_character));
    let spelled: Vec<_> = tokens.iter().filter_map(|token| spell(token)).collect();
    let readable = spelled.join("-");
    if !has_symbols
        && !readable.is_empty()
        && readable.len() <= MAX_BYTES
        && !is_reserved(&readable)
    {
        return readable;
    }
    let identity = if tokens.is_empty() {
        Digest::of(term.trim())
    } else {
        Digest::of_parts(&tokens)
    };
    let readable = readable[..readable.floor_char_boundary(MAX_BYTES)].trim_end_matches('-');
    format!(
        "{}-{}",
        if readable.is_empty() {
            "sign"
        } else {
            readable
        },
        identity.tag()
    )
}

fn is_separator(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '-' | '_' | '‐'..='―')
        || WIDE_PUNCTUATION.contains(character)
}

/// Adds the words of a chunk, and each symbol that tells its term from another.
fn push_tokens<'a>(chunk: &'a str, is_phrase: bool, tokens: &mut Vec<&'a str>) {
    let has_word = chunk.contains(is_word_character);
    let mut rest = chunk;
    let mut follows_word = false;
    while let Some(first) = rest.chars().next() {
        let is_word = is_word_character(first);
        let length = if is_word {
            rest.find(|c| !is_word_character(c)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        let (token, after) = rest.split_at(length);
        let joins_words =
            follows_word && after.starts_with(is_word_character) && "./'’".contains(first);
        let is_full_stop = follows_word && rest == ".";
        let is_spelling = joins_words
            || is_full_stop
            || is_phrase && has_word && PHRASE_PUNCTUATION.contains(first);
        if is_word || !is_spelling {
            tokens.push(token);
        }
        (rest, follows_word) = (after, is_word);
    }
}

fn spell(token: &str) -> Option<&str> {
    match token {
        "+" => Some("plus"),
        "#" => Some("sharp"),
        "$" => Some("dollar"),
        "&" => Some("and"),
        "@" => Some("at"),
        "%" => Some("percent"),
        "." => Some("dot"),
        _ => token.starts_with(is_word_character).then_some(token),
    }
}

fn is_reserved(name: &str) -> bool {
    let is_port = name.len() == 4
        && (name.starts_with("com") || name.starts_with("lpt"))
        && name.ends_with(|c: char| c.is_ascii_digit());
    is_port || RESERVED.contains(&name)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn spellings_of_one_term_share_a_slug() {
        for spelling in [
            "Größe Übung",
            "größe-übung",
            "GRÖßE  ÜBUNG",
            "Gro\u{308}ße_U\u{308}bung",
            "Größe, Übung?",
        ] {
            assert_eq!(slug(spelling), "größe-übung");
        }
        assert_eq!(slug("量子 観測"), "量子-観測");
        assert_eq!(slug("Node.js"), "node-js");
    }

    #[test]
    fn different_terms_never_do() {
        let terms = [
            "C",
            "C++",
            "C#",
            "C sharp",
            "C plus plus",
            "$",
            "Dollar",
            "[",
            "[[",
            "-",
            "--",
            "base32",
            "base64",
            "panic",
            "panic!",
            ".NET",
            "net",
            "a < b",
            "a > b",
            "Log",
            "Index",
            "CON",
            "com1",
            "🦀",
            "🐍",
        ];
        let slugs: BTreeSet<_> = terms.into_iter().map(slug).collect();
        assert_eq!(slugs.len(), terms.len());
        assert!(slugs.iter().all(|slug| !is_reserved(slug)));
        assert_ne!(
            slug(&format!("{} a", "long ".repeat(40))),
            slug(&format!("{} b", "long ".repeat(40)))
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn every_slug_is_a_safe_file_name(term in "\\PC{0,60}|[ -~]{0,6}") {
            let slug = slug(&term);
            prop_assert!(slug.len() <= MAX_BYTES + 7);
            prop_assert!(slug.split('-').all(|part| !part.is_empty() && part.chars().all(is_word_character)));
            prop_assert_eq!(slug.to_lowercase(), slug);
        }
    }
}
