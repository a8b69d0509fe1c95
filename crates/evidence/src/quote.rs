//! Quotes that are known to be in their evidence.

use crate::{
    language::Language,
    normalize,
    words::{is_read_by_sign, is_word_character, length_in_words, words},
};

/// A quote with fewer words supports nothing, unless its evidence has no more.
const MIN_WORDS: usize = 2;

/// These signs at the ends of a quote, or beside an ellipsis, need not be in the evidence.
const EDGE_PUNCTUATION: &[char] = &['.', ',', ';', ':', '\'', '[', ']'];

const SOFT_HYPHEN: char = '\u{AD}';

/// Words that have been found in the evidence. Only a successful search makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote(String);

/// Why a quote cannot support a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuoteFault {
    /// It is not in the evidence, or is a single word.
    NotFound,
    /// It starts or ends within a word or a number, as "safe" does in "unsafe".
    SplitsWord,
    /// It has only words like "of the".
    NoContent,
}

impl QuoteFault {
    /// The rule that was broken, in the words that the model is told. `passage` is what to call
    /// the evidence.
    pub fn rule(self, passage: &str) -> String {
        match self {
            Self::NotFound => format!("must be several words exactly as {passage} has them"),
            Self::SplitsWord => format!("must start and end with whole words of {passage}"),
            Self::NoContent => format!("must have a word that tells what {passage} is about"),
        }
    }
}

impl Quote {
    /// Looks for `quoted` in prose, and ignores only differences of typography.
    ///
    /// Those are spacing, case, closing punctuation, the shape of quotation marks and dashes,
    /// separators of thousands, and Markdown's inline signs. An ellipsis may stand for words that
    /// are left out.
    pub fn find(quoted: &str, evidence: &str) -> Option<Self> {
        if quoted.trim().is_empty() {
            return None;
        }
        let is_found = evidence.contains(quoted)
            || Plain::of(evidence).has_parts_in_order(&Plain::of(quoted).text, |_| true);
        is_found.then(|| Self(quoted.to_owned()))
    }

    /// Like [`Self::find`], for a quote that is to support a statement. It must have several whole
    /// words, and one of them must have content.
    pub fn find_support(quoted: &str, evidence: &str) -> Result<Self, QuoteFault> {
        if length_in_words(quoted) < length_in_words(evidence).clamp(1, MIN_WORDS) {
            return Err(QuoteFault::NotFound);
        }
        let quote = Self::find(quoted, evidence).ok_or(QuoteFault::NotFound)?;
        let plain = Plain::of(evidence);
        let is_border = |at| plain.inside_words.binary_search(&at).is_err();
        if !plain.has_parts_in_order(&Plain::of(quoted).text, is_border) {
            return Err(QuoteFault::SplitsWord);
        }
        let language = Language::detect([evidence]);
        let has_content =
            |text| words(text).any(|word| !language.is_stop_word(&normalize::lowercase(word.text)));
        if !has_content(quoted) && has_content(evidence) {
            return Err(QuoteFault::NoContent);
        }
        Ok(quote)
    }

    /// Looks for `quoted` in code or in a program's output, and ignores only spacing.
    pub fn find_in_code(quoted: &str, evidence: &str) -> Option<Self> {
        if quoted.trim().is_empty() {
            return None;
        }
        let is_found = evidence.contains(quoted)
            || normalize::single_spaced(evidence).contains(&normalize::single_spaced(quoted));
        is_found.then(|| Self(quoted.to_owned()))
    }

    /// The quote as it was given, which may differ from the evidence in typography.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A text without its typography.
struct Plain {
    text: String,
    /// The offsets in `text` that lie within a word or a number, in order.
    inside_words: Vec<usize>,
}

impl Plain {
    fn of(original: &str) -> Self {
        // Folding also turns `…` into three dots.
        let folded = normalize::folded(original)
            .replace('ß', "ss")
            .replace(SOFT_HYPHEN, "");
        let mut text = String::with_capacity(folded.len());
        let mut inside_words = Vec::new();
        for (at, character) in folded.char_indices() {
            if splits_word(&folded[..at], &folded[at..]) {
                inside_words.push(text.len());
            }
            match character {
                ',' if separates_thousands(&folded[..at], &folded[at + 1..]) => {}
                // These are Markdown's inline signs.
                '*' | '_' | '`' | '~' | '\\' => {}
                '‘' | '’' | '‚' | '“' | '”' | '„' | '«' | '»' | '"' => {
                    text.push('\'')
                }
                '‐'..='―' | '−' => text.push('-'),
                _ if character.is_whitespace() => {}
                _ => text.push(character),
            }
        }
        Self { text, inside_words }
    }

    /// Whether the parts between the ellipses of `quoted` stand here one after the other, each
    /// between two offsets that pass `is_border`.
    fn has_parts_in_order(&self, quoted: &str, is_border: impl Fn(usize) -> bool) -> bool {
        let parts: Vec<&str> = quoted
            .split("...")
            .map(|part| part.trim_matches(EDGE_PUNCTUATION))
            .filter(|part| !part.is_empty())
            .collect();
        let mut position = 0;
        for part in &parts {
            let found = self.text[position..].match_indices(part);
            let mut starts = found.map(|(at, _)| position + at);
            match starts.find(|start| is_border(*start) && is_border(start + part.len())) {
                Some(start) => position = start + part.len(),
                None => return false,
            }
        }
        !parts.is_empty()
    }
}

/// Whether the point between `before` and `after` lies within a word, or a number like `1.5`.
fn splits_word(before: &str, after: &str) -> bool {
    let is_letter = |c: char| is_word_character(c) && !is_read_by_sign(c);
    let is_digit = |c: char| c.is_ascii_digit();
    let before_separator = before.strip_suffix(['.', ',']).unwrap_or(before);
    let after_separator = after.strip_prefix(['.', ',']).unwrap_or(after);
    (before.ends_with(is_letter) && after.starts_with(is_letter))
        || (before_separator.ends_with(is_digit) && after.starts_with(is_digit))
        || (before.ends_with(is_digit) && after_separator.starts_with(is_digit))
}

/// Whether a comma has a digit before it and exactly three after it.
fn separates_thousands(before: &str, after: &str) -> bool {
    let digits_after = after.bytes().take_while(u8::is_ascii_digit).count();
    before.ends_with(|c: char| c.is_ascii_digit()) && digits_after == 3
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVIDENCE: &str = "The \"fast\" path - read_exact - takes 10 ms for 1,000 calls.";

    #[test]
    fn typography_is_excused() {
        assert!(Quote::find("The “fast” path – `read_exact` –\ntakes", EVIDENCE).is_some());
        assert!(Quote::find("the **\"fast\"** path … for 1000 calls,", EVIDENCE).is_some());
    }

    #[test]
    fn other_words_and_empty_quotes_are_not() {
        for quoted in [
            "takes 12 ms",
            "The slow path",
            "1000 calls … path",
            " ",
            "**",
        ] {
            assert_eq!(Quote::find(quoted, EVIDENCE), None);
        }
    }

    #[test]
    fn a_support_has_whole_words_and_content() {
        let evidence = "The gangway is unsafe to use above 1.5 knots, and it is in the rules.";
        let fault = |quoted| Quote::find_support(quoted, evidence).err();
        for quoted in ["unsafe to use", "The gangway … 1.5 knots,", "“gangway is"] {
            assert_eq!(fault(quoted), None, "{quoted}");
        }
        for quoted in [
            "safe to use",
            "t ... e",
            "gangway is un",
            "5 knots",
            "above 1",
        ] {
            assert_eq!(fault(quoted), Some(QuoteFault::SplitsWord), "{quoted}");
        }
        assert_eq!(fault("it is in the"), Some(QuoteFault::NoContent));
        assert_eq!(fault("gangway"), Some(QuoteFault::NotFound));
    }

    #[test]
    fn a_support_is_found_where_it_is_whole() {
        for (quoted, evidence) in [
            (
                "safe to use",
                "It is unsafe to use wet, and safe to use dry.",
            ),
            ("書庫を作成", "新しい書庫を作成します。"),
            ("No", "No."),
        ] {
            assert!(Quote::find_support(quoted, evidence).is_ok(), "{quoted}");
        }
    }
}
