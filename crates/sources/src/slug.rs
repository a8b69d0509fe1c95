//! Makes a page's file name from its term alone, so that no other page can change it.

use evidence::{Digest, is_word_character};
use unicode_normalization::UnicodeNormalization;

/// The readable part of a slug is cut here, to leave room for folders within a path's limit.
const MAX_BYTES: usize = 96;

/// The wiki's own files, and names that Windows keeps for devices.
const RESERVED: &[&str] = &["index", "log", "con", "prn", "aux", "nul"];

/// In a term of several words, these signs are mere punctuation where they stand beside a word. In
/// a term of one word they matter, as in `panic!`.
const PHRASE_PUNCTUATION: &str = ".,:;!?'\"`()[]{}<>/’‘“”„«»…";

/// The punctuation of Chinese and Japanese, which separates words as a space does.
const WIDE_PUNCTUATION: &str = "、。「」『』【】《》・";

/// Between two words, these signs only join them, as in `Node.js`.
const JOINERS: &str = "./'’";

/// The term's words in lower case, joined by hyphens, in any script. Spellings of one term give one
/// slug. Where words alone would be ambiguous, too long or reserved (`C++`, `$`, `Log`), a short
/// digest of the term is added to keep it apart from all others.
pub fn slug(term: &str) -> String {
    // A plan makes several slugs for each source, and normalising is most of that work.
    let term: String = if term.is_ascii() {
        term.to_ascii_lowercase()
    } else {
        let lowercase = term.nfkc().collect::<String>().to_lowercase();
        lowercase.nfc().collect()
    };
    let tokens = tokens(&term);
    let spelled: Vec<_> = tokens.iter().filter_map(|token| spell(token)).collect();
    let readable = spelled.join("-");

    let has_symbols = tokens
        .iter()
        .any(|token| !token.starts_with(is_word_character));
    let needs_digest =
        has_symbols || readable.is_empty() || readable.len() > MAX_BYTES || is_reserved(&readable);
    if !needs_digest {
        return readable;
    }
    let digest = if tokens.is_empty() {
        Digest::of(term.trim())
    } else {
        Digest::of_parts(&tokens)
    };
    let shortened = readable[..readable.floor_char_boundary(MAX_BYTES)].trim_end_matches('-');
    let name = if shortened.is_empty() {
        "sign"
    } else {
        shortened
    };
    format!("{name}-{}", digest.tag())
}

/// The words of a term, and each symbol that tells it from another term.
fn tokens(term: &str) -> Vec<&str> {
    let chunks = term.split(is_separator);
    let is_phrase = chunks
        .clone()
        .filter(|chunk| chunk.contains(is_word_character))
        .count()
        > 1;
    let mut tokens = Vec::new();
    for chunk in chunks {
        push_tokens(chunk, is_phrase, &mut tokens);
    }
    tokens
}

fn is_separator(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '-' | '_' | '‐'..='―')
        || (!character.is_ascii() && WIDE_PUNCTUATION.contains(character))
}

/// Adds the tokens of a chunk, which is the text between two separators.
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
        let is_punctuation = || {
            let joins_words =
                follows_word && after.starts_with(is_word_character) && JOINERS.contains(first);
            let is_full_stop = follows_word && rest == ".";
            let is_phrase_punctuation = is_phrase && has_word && PHRASE_PUNCTUATION.contains(first);
            joins_words || is_full_stop || is_phrase_punctuation
        };
        if is_word || !is_punctuation() {
            tokens.push(token);
        }
        rest = after;
        follows_word = is_word;
    }
}

/// How a token appears in the file name. A symbol without a common name does not appear.
fn spell(token: &str) -> Option<&str> {
    match token {
        "+" => Some("plus"),
        "#" => Some("sharp"),
        "$" => Some("dollar"),
        "&" => Some("and"),
        "@" => Some("at"),
        "%" => Some("percent"),
        "." => Some("dot"),
        _ if token.starts_with(is_word_character) => Some(token),
        _ => None,
    }
}

fn is_reserved(name: &str) -> bool {
    // Windows also keeps the names of its ports, such as `com1` and `lpt1`.
    let port_number = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    let is_port = port_number.is_some_and(|number| matches!(number.as_bytes(), [b'0'..=b'9']));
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
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn every_slug_is_a_safe_file_name(term in "\\PC{0,60}|[ -~]{0,6}") {
            let slug = slug(&term);
            prop_assert!(slug.len() <= MAX_BYTES + 7);
            for part in slug.split('-') {
                prop_assert!(!part.is_empty() && part.chars().all(is_word_character));
            }
            prop_assert_eq!(slug.to_lowercase(), slug);
        }
    }
}
