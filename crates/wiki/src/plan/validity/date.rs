//! Finds the date that a source gives itself, and spells it in one way.

use std::ops::RangeInclusive;

use evidence::{Text, words};
use sources::names::starts_with_date;

use super::words::{Line, list};
use crate::corpus::Source;

/// Any other number of four digits is a serial or a time of day.
const YEARS: RangeInclusive<i16> = 1800..=2199;

const MONTHS: i8 = 12;

/// The date on which `source` was written, or else that of its state or of its last change.
pub(super) fn of(source: &Source) -> Option<String> {
    let under = |wanted: &str, unwanted: &[&str]| {
        source.document.facts.iter().find_map(|fact| {
            let key = Text::from_plain(&fact.key);
            let key = Line::new(&key);
            let has = |name: &str| key.has_any(0..key.len(), name);
            if !has(wanted) || unwanted.iter().any(|name| has(name)) {
                return None;
            }
            parse(fact.value.plain())
        })
    };
    let stem = source.path.stem();
    let in_name = || {
        Some(stem)
            .filter(|stem| starts_with_date(stem))
            .and_then(parse)
    };
    // A state such as "Superseded by RFC 1974" has numbers that only look like years.
    let of_state = || under("status key", &[]).filter(|date| date.contains('-'));
    under("date key", &["revision key", "other date key"])
        .or_else(in_name)
        .or_else(of_state)
        .or_else(|| under("revision key", &["other date key"]))
}

/// The first date in `text`, as exactly as it can be told.
fn parse(text: &str) -> Option<String> {
    let lowercase = text.to_lowercase();
    // Signs such as 年 only separate the numbers.
    let parts: Vec<_> = words(&lowercase)
        .filter(|word| !word.is_single_sign)
        .map(|word| word.text)
        .collect();
    let Some(at) = parts.iter().position(|part| year(part).is_some()) else {
        let compact = parts.iter().find(|part| part.len() == "YYYYMMDD".len())?;
        return Some(compact.parse::<jiff::civil::Date>().ok()?.to_string());
    };
    let year = year(parts[at])?;
    let (month, day) = match (&parts[..at], &parts[at + 1..]) {
        ([.., first, second], _) if month_name(second).is_some() => {
            (month_name(second), small_number(first))
        }
        ([.., first, second], _) if month_name(first).is_some() => {
            (month_name(first), small_number(second))
        }
        ([only], _) if month_name(only).is_some() => (month_name(only), None),
        ([.., first, second], _) if small_number(first).and(small_number(second)).is_some() => {
            let is_dotted = lowercase.contains(&format!("{first}.{second}."));
            order(small_number(first)?, small_number(second)?, is_dotted)
        }
        (_, [month, rest @ ..]) => (
            month_name(month).or(small_number(month)),
            rest.first().and_then(|day| small_number(day)),
        ),
        _ => (None, None),
    };
    let Some(month) = month.filter(|month| (1..=MONTHS).contains(month)) else {
        return Some(year.to_string());
    };
    Some(
        match jiff::civil::Date::new(year, month, day.unwrap_or(0)) {
            Ok(date) => date.to_string(),
            Err(_) => format!("{year}-{month:02}"),
        },
    )
}

/// The month and the day among two numbers before a year. With dots the day comes first, but
/// `03/04/2020` is March in one country and April in another.
fn order(first: i8, second: i8, is_dotted: bool) -> (Option<i8>, Option<i8>) {
    if is_dotted || first > MONTHS || first == second {
        (Some(second), Some(first))
    } else if second > MONTHS {
        (Some(first), Some(second))
    } else {
        (None, None)
    }
}

fn year(word: &str) -> Option<i16> {
    word.parse().ok().filter(|year| YEARS.contains(year))
}

/// The one or two digits that start a word, as in `3rd` and in the `31t09` of a timestamp.
fn small_number(word: &str) -> Option<i8> {
    let digits = word.bytes().take_while(u8::is_ascii_digit).count();
    if digits > 2 {
        return None;
    }
    word[..digits].parse().ok()
}

fn month_name(word: &str) -> Option<i8> {
    let mut months = list("months").iter().zip(1..);
    months.find_map(|(names, month)| names.contains(&word).then_some(month))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_get_one_spelling_and_no_more_precision_than_they_have() {
        for (written, expected) in [
            ("2001-03-12", "2001-03-12"),
            ("2001-03-12T09:30:00Z", "2001-03-12"),
            ("2001/3/12", "2001-03-12"),
            ("20010312", "2001-03-12"),
            ("12-Mar-2001, 14-Apr-2002", "2001-03-12"),
            ("Monday, March 12th, 2001", "2001-03-12"),
            ("12. März 2001", "2001-03-12"),
            ("12.03.2001", "2001-03-12"),
            ("2001年3月12日", "2001-03-12"),
            ("03/25/2001", "2001-03-25"),
            ("25/03/2001", "2001-03-25"),
            ("03/04/2001", "2001"),
            ("March 2001", "2001-03"),
            ("2001-02-30", "2001-02"),
            ("2001-31-12", "2001"),
        ] {
            assert_eq!(parse(written).as_deref(), Some(expected), "{written}");
        }
        for written in ["YYYY-MM-DD", "soon", "1.2.3", "0000-00-00"] {
            assert_eq!(parse(written), None, "{written}");
        }
    }

    #[test]
    fn the_date_of_writing_comes_before_other_dates() {
        let date = |path, header: &str| {
            of(&Source::from_markdown(
                path,
                &format!("# T\n\n{header}\n\nText."),
            ))
        };
        let header = "Updated: 2022-01-01\nReview date: 2030-01-01\nStart Date: 2020-01-01";
        assert_eq!(date("a.md", header).unwrap(), "2020-01-01");
        assert_eq!(date("a.md", "Updated: 2022-01-01").unwrap(), "2022-01-01");
        assert_eq!(date("2019-05-06-a.md", "").unwrap(), "2019-05-06");
        assert_eq!(date("a.md", "Status: Superseded by RFC 1974"), None);
    }
}
