//! Finds serial numbers, dates and versions in titles and file names.
//!
//! A stem is a file's name without its extension.

/// The signs that separate the words of a stem.
const STEM_SEPARATORS: [char; 4] = ['-', '_', '.', ' '];

/// Books number their files with this prefix, as in `ch04-01`.
const CHAPTER_PREFIX: &str = "ch";

/// A title without a serial number such as `3. `, `2.1) ` or `0033-`. A number that is part of the
/// name stays, as in "7z" and "2024 in review".
pub fn without_serial(title: &str) -> &str {
    if !title.starts_with(|c: char| c.is_ascii_digit()) || starts_with_date(title) {
        return title;
    }
    let rest = title.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &title[..title.len() - rest.len()];
    let name = rest.trim_start_matches([' ', ')', ':', '-', '–', '_']);
    if is_serial(number, rest) && !name.is_empty() {
        name
    } else {
        title
    }
}

/// Whether a title's leading `number` only counts, judging by its form and the `rest` after it.
fn is_serial(number: &str, rest: &str) -> bool {
    let is_ordinal = number.ends_with('.') && rest.starts_with(' ');
    let is_set_off = [") ", " - ", " – "]
        .iter()
        .any(|separator| rest.starts_with(separator));
    // Leading zeros make files sort in order, so after them any separator will do.
    let is_padded = number.len() > 1 && number.starts_with('0') && !number.contains('.');
    is_ordinal || is_set_off || (is_padded && rest.starts_with([' ', '-', '_', ':']))
}

/// Whether `text` starts with a date such as `2024-01-03`.
pub fn starts_with_date(text: &str) -> bool {
    text.get(.."YYYY-MM-DD".len())
        .is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
}

/// Splits a stem into its leading serial number, such as `0033` or `ch04-01`, and the rest. The
/// number is empty if there is none, and a date is none.
pub fn split_serial(stem: &str) -> (&str, &str) {
    let mut rest = stem;
    while !starts_with_date(rest)
        && let Some((first, after)) = rest.split_once(STEM_SEPARATORS)
    {
        let after = after.trim_start_matches(STEM_SEPARATORS);
        if !is_number(first.strip_prefix(CHAPTER_PREFIX).unwrap_or(first)) || after.is_empty() {
            break;
        }
        if starts_phrase(first, after) {
            break;
        }
        rest = after;
    }
    // Cutting `2031.04521v1` at its dot would leave half a number.
    if stem[..stem.len() - rest.len()].ends_with('.')
        && rest.starts_with(|c: char| c.is_ascii_digit())
    {
        return ("", stem);
    }
    let serial = stem[..stem.len() - rest.len()].trim_end_matches(STEM_SEPARATORS);
    (serial, rest)
}

/// Whether a number belongs to the words after it, as in "2-factor authentication". People who
/// write a name with spaces start it with a capital after a serial number, or pad the number.
fn starts_phrase(number: &str, after: &str) -> bool {
    is_number(number)
        && !number.starts_with('0')
        && after.contains(' ')
        && after.starts_with(char::is_lowercase)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits a stem such as `plan-v2` into its name and its version, if it has one.
pub fn split_version(stem: &str) -> (&str, Option<u64>) {
    if let Some((name, digits)) = stem.rsplit_once("-v")
        && !name.is_empty()
        && is_number(digits)
        && let Ok(version) = digits.parse()
    {
        return (name, Some(version));
    }
    (stem, None)
}

/// A stem without its serial number and version.
pub fn bare_stem(stem: &str) -> &str {
    let (_, rest) = split_serial(stem);
    let (name, _) = split_version(rest);
    name
}

/// `text` with its first letter in upper case.
pub fn capitalize(text: &str) -> String {
    let mut characters = text.chars();
    match characters.next() {
        Some(first) => first.to_uppercase().chain(characters).collect(),
        None => String::new(),
    }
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
        for stem in [
            "2-factor authentication",
            "2031.04521v1",
            "10 tips for sailors",
            "1.2.3b",
        ] {
            assert_eq!(split_serial(stem), ("", stem));
        }
        assert_eq!(split_serial("2 Getting started"), ("2", "Getting started"));
        assert_eq!(
            split_serial("01 getting started"),
            ("01", "getting started")
        );
        assert_eq!(split_serial("1.2-setup"), ("1.2", "setup"));
        assert_eq!(split_serial("ch04-01-what"), ("ch04-01", "what"));
        assert_eq!(split_serial("2024-01-03-notes"), ("", "2024-01-03-notes"));
    }
}
