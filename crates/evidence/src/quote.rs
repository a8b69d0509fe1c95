//! Quotes that are known to be in their evidence.

use crate::normalize;

/// These signs at the ends of a quote, or beside an ellipsis, need not be in the evidence.
const EDGE_PUNCTUATION: &[char] = &['.', ',', ';', ':', '\'', '[', ']'];

/// Words that have been found in the evidence. Only a successful search makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote(String);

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
            || has_parts_in_order(&without_typography(evidence), &without_typography(quoted));
        is_found.then(|| Self(quoted.to_owned()))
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

/// Whether the parts between the ellipses of `quoted` stand in `evidence`, one after the other.
fn has_parts_in_order(evidence: &str, quoted: &str) -> bool {
    let parts: Vec<&str> = quoted
        .split("...")
        .map(|part| part.trim_matches(EDGE_PUNCTUATION))
        .filter(|part| !part.is_empty())
        .collect();
    let mut rest = evidence;
    for part in &parts {
        match rest.split_once(part) {
            Some((_, after)) => rest = after,
            None => return false,
        }
    }
    !parts.is_empty()
}

fn without_typography(text: &str) -> String {
    // Folding also turns `…` into three dots.
    let folded = normalize::folded(text).replace('ß', "ss");
    let mut plain = String::with_capacity(folded.len());
    for (at, character) in folded.char_indices() {
        match character {
            ',' if separates_thousands(&folded[..at], &folded[at + 1..]) => {}
            // These are Markdown's inline signs and the soft hyphen.
            '*' | '_' | '`' | '~' | '\\' | '\u{AD}' => {}
            '‘' | '’' | '‚' | '“' | '”' | '„' | '«' | '»' | '"' => plain.push('\''),
            '‐'..='―' | '−' => plain.push('-'),
            _ if character.is_whitespace() => {}
            _ => plain.push(character),
        }
    }
    plain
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
}
