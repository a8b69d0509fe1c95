//! Finds a checked quote in its passage again, to mark it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

/// Where the `quotes` stand in `text`, in order and without overlap.
pub(crate) fn ranges<'a>(
    text: &str,
    quotes: impl IntoIterator<Item = &'a str>,
) -> Vec<Range<usize>> {
    let letters = std::cell::LazyCell::new(|| Letters::of(text));
    let mut found = Vec::new();
    for quote in quotes
        .into_iter()
        .map(str::trim)
        .filter(|quote| !quote.is_empty())
    {
        match text.find(quote) {
            Some(start) => found.push(start..start + quote.len()),
            None => found.extend(letters.find(quote)),
        }
    }
    found.sort_by_key(|range| range.start);
    found.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    found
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

    /// The parts of a quote between its ellipses, each after the one before.
    fn find(&self, quote: &str) -> Vec<Range<usize>> {
        let parts = quote
            .split('…')
            .flat_map(|part| part.split("..."))
            .map(|part| Self::of(part).folded);
        let mut end = 0;
        let place = |part: String| {
            let start = end + self.folded[end..].find(&part)?;
            end = start + part.len();
            Some(self.origins[start].start..self.origins[end - 1].end)
        };
        parts
            .filter(|part| !part.is_empty())
            .map_while(place)
            .collect()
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
