//! The forms in which texts are compared.
//!
//! Each function removes one kind of difference, and a caller combines those that it wants to
//! ignore. Digests, slugs and search indexes are made from these forms, so a change to any of them
//! changes stored data.

use std::{borrow::Cow, ops::RangeInclusive};

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The accents of the Latin, Greek and Cyrillic scripts. The combining marks of other scripts are
/// often vowels, which must stay.
const ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36F}';

/// Joins letters with their accents (Unicode's NFC). The text looks the same afterwards.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfc().collect())
    }
}

/// Replaces ligatures, full-width forms and the like with plain characters (Unicode's NFKC).
pub fn plain_characters(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.nfkc().collect())
    }
}

/// Like [`str::to_lowercase`], without a copy of an ASCII text that has no capital. Most words are such.
pub fn lowercase(text: &str) -> Cow<'_, str> {
    let is_unchanged = |byte: u8| byte.is_ascii() && !byte.is_ascii_uppercase();
    if text.bytes().all(is_unchanged) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.to_lowercase())
    }
}

/// Plain characters in lower case. This is the usual form for comparing words.
pub fn folded(text: &str) -> String {
    plain_characters(text).to_lowercase()
}

/// Drops accents. What remains is decomposed (Unicode's NFD), and [`composed`] joins it again.
pub fn without_accents(text: &str) -> String {
    text.nfd().filter(|c| !ACCENTS.contains(c)).collect()
}

/// Makes each run of whitespace one space, and drops the whitespace at both ends.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Drops all whitespace.
pub fn without_whitespace(text: &str) -> String {
    text.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_removes_only_its_own_difference() {
        let text = " Gro\u{308}ße\n ﬁle ";
        assert_eq!(composed(text), " Größe\n ﬁle ");
        assert_eq!(plain_characters(text), " Größe\n file ");
        assert_eq!(folded(text), " größe\n file ");
        assert_eq!(without_accents(text), " Große\n ﬁle ");
        assert_eq!(single_spaced(text), "Gro\u{308}ße ﬁle");
        assert_eq!(without_whitespace(text), "Gro\u{308}ßeﬁle");
    }

    #[test]
    fn the_vowel_signs_of_other_scripts_are_no_accents() {
        assert_eq!(without_accents("हिन्दी"), "हिन्दी");
    }
}
