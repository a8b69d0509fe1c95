//! Shows a number of days as a date, a time of day or a duration.

use jiff::{
    Span,
    civil::{Date, DateTime},
};

use super::tokens::{self, Section, Token};

pub(super) const ISO_DATE: &str = "yyyy-mm-dd";

const SECONDS_PER_DAY: i64 = 24 * 60 * 60;

/// Excel's dates end with the year 9999.
const MAX_DAYS: f64 = 2_958_466.0;

/// Excel shows at most thousandths of a second.
const MAX_DECIMALS: usize = 3;

/// Excel takes 1900 for a leap year, and this is its 29 February.
const FALSE_LEAP_DAY: i64 = 60;

/// The day from which a workbook counts.
#[derive(Clone, Copy)]
pub(in crate::format::xlsx) enum DateSystem {
    From1900,
    From1904,
}

impl DateSystem {
    /// The number of days for a date that is stored as text, such as `2024-03-01T12:00:00`.
    pub(in crate::format::xlsx) fn days(self, written: &str) -> Option<f64> {
        let moment: DateTime = written.trim_end_matches('Z').parse().ok()?;
        let known_day = FALSE_LEAP_DAY + 1;
        let since = moment.duration_since(self.date(known_day)?.into());
        if since.is_negative() {
            return None;
        }
        Some(known_day as f64 + since.as_secs_f64() / SECONDS_PER_DAY as f64)
    }

    fn date(self, days: i64) -> Option<Date> {
        let day_zero = match self {
            Self::From1900 if days == 0 || days == FALSE_LEAP_DAY => return None,
            Self::From1900 if days < FALSE_LEAP_DAY => Date::constant(1899, 12, 31),
            Self::From1900 => Date::constant(1899, 12, 30),
            Self::From1904 => Date::constant(1904, 1, 1),
        };
        day_zero.checked_add(Span::new().try_days(days).ok()?).ok()
    }
}

/// Whether a section shows any part of a date, and not only a time.
pub(super) fn has_day(section: &Section) -> bool {
    let tokens = &section.tokens;
    (0..tokens.len()).any(|index| match tokens[index] {
        Token::Clock { letter: 'm', .. } => !is_minute(tokens, index),
        Token::Clock { letter, .. } => !matches!(letter, 'h' | 's'),
        _ => false,
    })
}

/// Shows a number that is not negative, or gives `None` if it is no day of the calendar.
pub(super) fn show(value: f64, section: &Section, system: DateSystem) -> Option<String> {
    if value >= MAX_DAYS {
        return None;
    }
    if section.has_other_calendar {
        return show(value, &tokens::sections(ISO_DATE)[0], system);
    }
    let tokens = &section.tokens;
    let decimals = tokens
        .iter()
        .filter(|token| token.is_digit())
        .count()
        .min(MAX_DECIMALS);
    let ticks_per_second = 10_i64.pow(decimals as u32);
    let ticks = (value * (SECONDS_PER_DAY * ticks_per_second) as f64).round() as i64;
    let seconds = ticks / ticks_per_second;
    let fraction = format!("{:0decimals$}", ticks % ticks_per_second);
    let mut fraction = fraction.chars();
    let date = system.date(seconds / SECONDS_PER_DAY);
    let hour = seconds / 3600 % 24;
    let has_twelve_hours = tokens
        .iter()
        .any(|token| matches!(token, Token::HalfOfDay { .. }));

    let mut shown = String::new();
    for (index, token) in tokens.iter().enumerate() {
        match *token {
            Token::Clock { letter, count } => {
                let number = match letter {
                    'h' if has_twelve_hours => (hour + 11) % 12 + 1,
                    'h' => hour,
                    'm' if is_minute(tokens, index) => seconds / 60 % 60,
                    's' => seconds % 60,
                    _ => {
                        shown += &part_of_date(date?, letter, count);
                        continue;
                    }
                };
                shown += &format!("{number:0width$}", width = count.min(2));
            }
            Token::Elapsed { letter, count } => {
                let number = match letter {
                    'h' => seconds / 3600,
                    'm' => seconds / 60,
                    _ => seconds,
                };
                shown += &format!("{number:0count$}");
            }
            Token::HalfOfDay { is_short } => {
                let half = if hour < 12 { "AM" } else { "PM" };
                shown += if is_short { &half[..1] } else { half };
            }
            Token::Digit(_) => shown.extend(fraction.next()),
            _ => shown.extend(token.as_literal()),
        }
    }
    Some(shown)
}

/// An `m` means minutes right after hours or right before seconds, and otherwise the month.
fn is_minute(tokens: &[Token], index: usize) -> bool {
    let letter = |token: &Token| match token {
        Token::Clock { letter, .. } | Token::Elapsed { letter, .. } => Some(*letter),
        _ => None,
    };
    matches!(tokens[index], Token::Clock { count: ..=2, .. })
        && (tokens[..index].iter().rev().find_map(letter) == Some('h')
            || tokens[index + 1..].iter().find_map(letter) == Some('s'))
}

fn part_of_date(date: Date, letter: char, count: usize) -> String {
    let pattern = match (letter, count) {
        ('y', ..=2) => return format!("{:02}", date.year() % 100),
        ('m', 5) => return date.strftime("%B").to_string()[..1].to_owned(),
        ('m', 1) => "%-m",
        ('m', 2) => "%m",
        ('m', 3) => "%b",
        ('m', _) => "%B",
        ('d', 1) => "%-d",
        ('d', 2) => "%d",
        ('d', 3) => "%a",
        ('d', _) => "%A",
        _ => "%Y",
    };
    date.strftime(pattern).to_string()
}
