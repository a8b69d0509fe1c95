//! Words, in scripts with and without spaces.

use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
    /// One character of a script whose words cannot be told apart without a dictionary.
    pub is_single_sign: bool,
}

impl Word<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// Runs of letters and digits. `C++` and `C#` keep their signs.
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let (skipped, first) = text[position..]
            .char_indices()
            .find(|(_, c)| c.is_alphanumeric())?;
        let start = position + skipped;
        let rest = &text[start..];
        let is_single_sign = is_read_by_sign(first);
        let length = if is_single_sign {
            first.len_utf8()
        } else {
            let letters = rest
                .find(|c| !is_word_character(c) || is_read_by_sign(c))
                .unwrap_or(rest.len());
            letters + sign_suffix(&rest[letters..])
        };
        position = start + length;
        Some(Word {
            text: &rest[..length],
            start,
            is_single_sign,
        })
    })
}

fn sign_suffix(after_word: &str) -> usize {
    let ends_word = |sign: &&str| {
        after_word
            .strip_prefix(*sign)
            .is_some_and(|rest| !rest.starts_with(is_word_character))
    };
    ["++", "#"].into_iter().find(ends_word).map_or(0, str::len)
}

/// A letter, a digit, or a mark that belongs to one.
pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || (!character.is_ascii() && is_combining_mark(character))
}

/// The number of words, counting two signs as one where a script has no spaces.
pub fn length_in_words(text: &str) -> usize {
    words(text)
        .map(|word| if word.is_single_sign { 1 } else { 2 })
        .sum::<usize>()
        .div_ceil(2)
}

/// About how many tokens a model would read. Four bytes a token holds roughly in every script.
pub fn estimate_tokens(bytes: usize) -> u64 {
    bytes.div_ceil(4) as u64
}

/// Thai, Lao, Khmer, Japanese and Chinese, with their punctuation.
pub(crate) fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{0E00}'..='\u{0EFF}' | '\u{1780}'..='\u{17FF}' | '\u{3001}'..='\u{30FF}'
        | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF01}'..='\u{FF0F}'
        | '\u{FF1A}'..='\u{FF1F}' | '\u{FF61}'..='\u{FF9F}' | '\u{20000}'..='\u{323AF}')
}

/// Korean has spaces, but joins particles to its words.
fn is_read_by_sign(character: char) -> bool {
    !character.is_ascii()
        && (is_unspaced(character) || matches!(character, '\u{AC00}'..='\u{D7A3}'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_by_script() {
        let found: Vec<_> = words("C++ and C#, a#b read_exact हिन्दी tar形式")
            .map(|w| w.text)
            .collect();
        assert_eq!(
            found,
            [
                "C++",
                "and",
                "C#",
                "a",
                "b",
                "read",
                "exact",
                "हिन्दी",
                "tar",
                "形",
                "式"
            ]
        );
    }
}
