//! Quotes that are known to be in their evidence.

use unicode_normalization::UnicodeNormalization;

/// Words that [`Quote::find`] has seen in the evidence. There is no other way to make one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quote(String);

impl Quote {
    /// Looks for `quoted` in `evidence`, ignoring only typography: spacing, case, closing
    /// punctuation, the shape of quotation marks and dashes, separators of thousands, and
    /// Markdown's inline signs. An ellipsis may stand for words left out.
    pub fn find(quoted: &str, evidence: &str) -> Option<Self> {
        let is_there = || {
            let (wanted, evidence) = (without_typography(quoted), without_typography(evidence));
            let parts = wanted
                .split("...")
                .map(|part| part.trim_matches(['.', ',', ';', ':', '\'', '[', ']']));
            let mut parts = parts.filter(|part| !part.is_empty()).peekable();
            parts.peek()?;
            parts
                .try_fold(evidence.as_str(), |rest, part| {
                    Some(rest.split_once(part)?.1)
                })
                .map(drop)
        };
        let found = !quoted.trim().is_empty() && evidence.contains(quoted) || is_there().is_some();
        found.then(|| Self(quoted.to_owned()))
    }

    /// Looks for `quoted` in code or a program's output, where case and every sign count, and only spacing does not.
    pub fn find_in_code(quoted: &str, evidence: &str) -> Option<Self> {
        let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let found = !quoted.trim().is_empty()
            && (evidence.contains(quoted) || spaced(evidence).contains(&spaced(quoted)));
        found.then(|| Self(quoted.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn without_typography(text: &str) -> String {
    let characters: Vec<char> = text
        .nfkc()
        .collect::<String>()
        .to_lowercase()
        .replace('ß', "ss")
        .chars()
        .collect();
    let digits_at = |at: usize| {
        characters[at..]
            .iter()
            .take(4)
            .take_while(|c| c.is_ascii_digit())
            .count()
    };
    let plain = characters
        .iter()
        .enumerate()
        .filter_map(|(at, character)| match *character {
            ',' if at > 0 && digits_at(at - 1) > 0 && digits_at(at + 1) == 3 => None,
            '*' | '_' | '`' | '~' | '\\' | '\u{AD}' => None,
            '‘' | '’' | '‚' | '“' | '”' | '„' | '«' | '»' | '"' => Some('\''),
            '‐'..='―' | '−' => Some('-'),
            other => Some(other).filter(|other| !other.is_whitespace()),
        });
    plain.collect()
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
