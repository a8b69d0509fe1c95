//! Finds a checked quote in its passage again, to mark it.

use std::{cell::LazyCell, ops::Range};

use unicode_normalization::UnicodeNormalization;

/// Where the `quotes` stand in `text`, in order and without overlap.
pub(crate) fn ranges<'a>(
    text: &str,
    quotes: impl IntoIterator<Item = &'a str>,
) -> Vec<Range<usize>> {
    // Most quotes stand in the text exactly, and then the folded text is not needed.
    let letters = LazyCell::new(|| Letters::of(text));
    let mut found = Vec::new();
    for quote in quotes {
        let quote = quote.trim();
        if quote.is_empty() {
            continue;
        }
        match text.find(quote) {
            Some(start) => found.push(start..start + quote.len()),
            None => found.extend(letters.find(quote)),
        }
    }
    merged(found)
}

/// Sorts ranges, and joins those that touch or overlap.
fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    let mut merged: Vec<Range<usize>> = Vec::new();
    for range in ranges {
        match merged.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => merged.push(range),
        }
    }
    merged
}

/// A text's letters and digits alone, since a quote may differ from its passage in typography.
struct Letters {
    folded: String,
    /// For each byte of `folded`, the character of the text that it comes from.
    origins: Vec<Range<usize>>,
}

impl Letters {
    fn of(text: &str) -> Self {
        let mut letters = Self {
            folded: String::new(),
            origins: Vec::new(),
        };
        for (at, character) in text.char_indices() {
            let lowercase = std::iter::once(character)
                .nfkd()
                .flat_map(char::to_lowercase);
            for letter in lowercase.filter(|letter| letter.is_alphanumeric()) {
                match letter {
                    'ß' => letters.folded.push_str("ss"),
                    _ => letters.folded.push(letter),
                }
            }
            letters
                .origins
                .resize(letters.folded.len(), at..at + character.len_utf8());
        }
        letters
    }

    /// Where the parts of a quote between its ellipses stand, each after the one before. The search
    /// ends at the first part that is missing.
    fn find(&self, quote: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        let mut end = 0;
        for part in quote.split('…').flat_map(|part| part.split("...")) {
            let part = Self::of(part).folded;
            if part.is_empty() {
                continue;
            }
            let Some(skipped) = self.folded[end..].find(&part) else {
                break;
            };
            let start = end + skipped;
            end = start + part.len();
            found.push(self.origins[start].start..self.origins[end - 1].end);
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked<'a>(text: &'a str, quotes: &[&str]) -> Vec<&'a str> {
        ranges(text, quotes.iter().copied())
            .into_iter()
            .map(|range| &text[range])
            .collect()
    }

    #[test]
    fn a_quote_is_found_in_other_typography() {
        let text = "Die „Straße“ trägt 1,000 Wagen – am Tag.";
        assert_eq!(
            marked(text, &["\"STRASSE\" trägt 1000 `Wagen`"]),
            ["Straße“ trägt 1,000 Wagen"]
        );
        assert_eq!(marked(text, &["die … am Tag"]), ["Die", "am Tag"]);
        assert_eq!(marked(text, &["1001 Wagen", " ", "**"]), [""; 0]);
    }

    #[test]
    fn overlapping_quotes_become_one_mark() {
        assert_eq!(
            marked("月が海を引く。", &["海を引く", "月が海", "が"]),
            ["月が海を引く"]
        );
    }
}
