//! Splits text into words, in scripts with and without spaces.

use unicode_normalization::char::is_combining_mark;

/// These signs belong to the word before them, as in `C++` and `C#`.
const WORD_SUFFIXES: &[&str] = &["++", "#"];

/// Where a script has no spaces, this many signs count as one word.
pub(crate) const SIGNS_PER_WORD: usize = 2;

/// This holds roughly in every script, since those with more meaning per sign take more bytes.
const BYTES_PER_TOKEN: usize = 4;

/// One word of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    /// The word as it is written.
    pub text: &'a str,
    /// Its byte offset in the text.
    pub start: usize,
    /// Whether this is one character of a script whose words only a dictionary could tell apart.
    pub is_single_sign: bool,
}

impl Word<'_> {
    /// The byte offset just after the word.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The runs of letters and digits in a text. `C++` and `C#` keep their signs.
///
/// In Chinese, Japanese, Korean, Thai, Lao and Khmer, each character is a word of its own.
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let (skipped, first) = text[position..]
            .char_indices()
            .find(|(_, c)| c.is_alphanumeric())?;
        let start = position + skipped;
        let is_single_sign = is_read_by_sign(first);
        let length = if is_single_sign {
            first.len_utf8()
        } else {
            length_of_first_word(&text[start..])
        };
        position = start + length;
        Some(Word {
            text: &text[start..position],
            start,
            is_single_sign,
        })
    })
}

fn length_of_first_word(text: &str) -> usize {
    // Every text passes through here several times, and bytes are quicker to test than characters.
    let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let letters = text[ascii..]
        .find(|c| !is_word_character(c) || is_read_by_sign(c))
        .map_or(text.len(), |length| ascii + length);
    for suffix in WORD_SUFFIXES {
        // In `a#b`, the sign stands between two words and belongs to neither.
        if let Some(rest) = text[letters..].strip_prefix(suffix)
            && !rest.starts_with(is_word_character)
        {
            return letters + suffix.len();
        }
    }
    letters
}

/// Whether a character is a letter, a digit, or a mark that belongs to one.
#[inline]
pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || (!character.is_ascii() && is_combining_mark(character))
}

/// The number of words, counting two signs as one where a script has no spaces.
pub fn length_in_words(text: &str) -> usize {
    let length_in_signs: usize = words(text)
        .map(|word| {
            if word.is_single_sign {
                1
            } else {
                SIGNS_PER_WORD
            }
        })
        .sum();
    length_in_signs.div_ceil(SIGNS_PER_WORD)
}

/// About how many tokens a model would make of a text with this many bytes.
pub fn estimate_tokens(bytes: usize) -> u64 {
    bytes.div_ceil(BYTES_PER_TOKEN) as u64
}

/// Whether a character belongs to a script that is written without spaces.
pub(crate) fn is_unspaced(character: char) -> bool {
    matches!(
        character,
        '\u{0E00}'..='\u{0EFF}' // Thai and Lao
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{3001}'..='\u{30FF}' // Chinese and Japanese punctuation, and kana
        | '\u{3400}'..='\u{9FFF}' // common ideographs
        | '\u{F900}'..='\u{FAFF}' // compatibility ideographs
        | '\u{FF01}'..='\u{FF0F}' | '\u{FF1A}'..='\u{FF1F}' // full-width punctuation
        | '\u{FF61}'..='\u{FF9F}' // half-width kana
        | '\u{20000}'..='\u{323AF}' // rare ideographs
    )
}

/// Whether each character of this script counts as a word.
///
/// Korean has spaces, but it joins particles to its words, so whole words would rarely match.
pub(crate) fn is_read_by_sign(character: char) -> bool {
    let is_korean = matches!(character, '\u{AC00}'..='\u{D7A3}');
    !character.is_ascii() && (is_unspaced(character) || is_korean)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_by_script() {
        let found: Vec<_> = words("C++ and C#, a#b read_exact हिन्दी tar形式")
            .map(|w| w.text)
            .collect();
        assert_eq!(found.join(" "), "C++ and C# a b read exact हिन्दी tar 形 式");
    }
}
