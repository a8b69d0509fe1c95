//! Quotes that are known to be in their evidence.

use unicode_normalization::UnicodeNormalization;

/// Words that [`Quote::find`] has seen in the evidence. There is no other way to make one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote(String);

impl Quote {
    /// Looks for `quoted` in `evidence`, ignoring only typography: spacing, the shape of
    /// quotation marks and dashes, and Markdown's inline signs.
    pub fn find(quoted: &str, evidence: &str) -> Option<Self> {
        let wanted = without_typography(quoted);
        let found = !quoted.trim().is_empty() && evidence.contains(quoted)
            || !wanted.is_empty() && without_typography(evidence).contains(&wanted);
        found.then(|| Self(quoted.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn without_typography(text: &str) -> String {
    text.nfkc()
        .filter_map(|character| match character {
            '*' | '_' | '`' | '\\' | '\u{AD}' => None,
            '‘' | '’' | '‚' | '“' | '”' | '„' | '«' | '»' | '"' => Some('\''),
            '‐'..='―' | '−' => Some('-'),
            _ => Some(character).filter(|character| !character.is_whitespace()),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVIDENCE: &str = "The \"fast\" path - read_exact - takes 10 ms.";

    #[test]
    fn typography_is_excused() {
        assert!(Quote::find("The “fast” path – `read_exact` –\ntakes", EVIDENCE).is_some());
    }

    #[test]
    fn other_words_and_empty_quotes_are_not() {
        for quoted in ["takes 12 ms", "The slow path", " ", "**"] {
            assert_eq!(Quote::find(quoted, EVIDENCE), None);
        }
    }
}
