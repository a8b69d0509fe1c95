//! Serial numbers, dates and versions in titles and file names.

/// A title less a serial number such as `3. `, `2.1) ` or `0033-`. "7z" and "2024 in review" stay whole.
pub fn without_serial(title: &str) -> &str {
    let rest = title.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &title[..title.len() - rest.len()];
    let is_padded = number.len() > 1 && number.starts_with('0') && !number.contains('.');
    let is_serial = number.starts_with(|c: char| c.is_ascii_digit())
        && !starts_with_date(title)
        && (number.ends_with('.') && rest.starts_with(' ')
            || [") ", " - ", " – "]
                .iter()
                .any(|separator| rest.starts_with(separator))
            || is_padded && rest.starts_with([' ', '-', '_', ':']));
    let rest = rest.trim_start_matches([' ', ')', ':', '-', '–', '_']);
    if is_serial && !rest.is_empty() {
        rest
    } else {
        title
    }
}

pub fn starts_with_date(text: &str) -> bool {
    text.get(..10)
        .is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
}

/// A stem's leading serial number (`0033`, `ch04-01`), and the rest.
pub fn split_serial(stem: &str) -> (&str, &str) {
    const SEPARATORS: [char; 4] = ['-', '_', '.', ' '];
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut rest = stem;
    while !starts_with_date(rest)
        && let Some((first, after)) = rest.split_once(SEPARATORS)
        && is_number(first.strip_prefix("ch").unwrap_or(first))
        && !after.trim_start_matches(SEPARATORS).is_empty()
    {
        rest = after.trim_start_matches(SEPARATORS);
    }
    (
        stem[..stem.len() - rest.len()].trim_end_matches(SEPARATORS),
        rest,
    )
}

/// A stem less a suffix `-v<digits>`, and that version.
pub fn split_version(stem: &str) -> (&str, Option<u64>) {
    let split = stem
        .rsplit_once("-v")
        .filter(|(name, digits)| !name.is_empty() && !digits.starts_with('+'));
    split
        .and_then(|(name, digits)| Some((name, Some(digits.parse().ok()?))))
        .unwrap_or((stem, None))
}

/// A stem less its serial number and version.
pub fn bare_stem(stem: &str) -> &str {
    split_version(split_serial(stem).1).0
}

pub fn capitalize(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serial_numbers_go_and_other_numbers_stay() {
        for title in ["3. Plan", "2.1) Plan", "0033-Plan", "012: Plan", "01 Plan"] {
            assert_eq!(without_serial(title), "Plan");
        }
        for title in [
            "7z",
            "2to3",
            "2024 in review",
            "64-bit mode",
            "1.0 release",
            "2024-01-03: Plan",
            "404",
            "404: Not Found",
        ] {
            assert_eq!(without_serial(title), title);
        }
        assert_eq!(split_serial("ch04-01-what"), ("ch04-01", "what"));
        assert_eq!(split_serial("2024-01-03-notes"), ("", "2024-01-03-notes"));
    }
}
