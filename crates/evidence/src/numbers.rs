//! Whether the numbers of a statement are those of its evidence, however they are written.

use std::collections::BTreeSet;

use crate::{Quote, words};

/// From two on: "one" and "ein" are mostly no numbers.
const NUMBER_WORDS: [(&str, &str, u32); 16] = [
    ("two", "zwei", 2),
    ("three", "drei", 3),
    ("four", "vier", 4),
    ("five", "fünf", 5),
    ("six", "sechs", 6),
    ("seven", "sieben", 7),
    ("eight", "acht", 8),
    ("nine", "neun", 9),
    ("ten", "zehn", 10),
    ("eleven", "elf", 11),
    ("twelve", "zwölf", 12),
    ("twenty", "zwanzig", 20),
    ("thirty", "dreißig", 30),
    ("fifty", "fünfzig", 50),
    ("hundred", "hundert", 100),
    ("thousand", "tausend", 1000),
];

pub(crate) fn agree(statement: &str, known: &str, quotes: &[Quote]) -> bool {
    let (in_digits, in_words): (Vec<_>, Vec<_>) =
        (numerals(statement).collect(), spelled_out(statement).collect());
    if in_digits.is_empty() && in_words.is_empty() {
        return true;
    }
    let (stated, known) = (all_readings(statement), all_readings(known));
    // A number word may be the model's own count of a list. It is a changed number if it stands in for the quote's.
    let quoted = || quotes.iter().map(|quote| all_readings(quote.as_str()));
    let drops_quoted = quoted().any(|quoted| !quoted.is_empty() && quoted.is_disjoint(&stated));
    in_digits.iter().all(|numeral| readings(numeral).any(|reading| known.contains(&reading)))
        && (!drops_quoted || in_words.iter().all(|number| known.contains(number)))
}

fn all_readings(text: &str) -> BTreeSet<String> {
    let in_lists = numerals(text)
        .filter(|numeral| numeral.contains(',') && ungrouped(numeral, ',').is_none())
        .flat_map(|list| list.split(','));
    numerals(text).chain(in_lists).flat_map(readings).chain(spelled_out(text)).collect()
}

/// Runs of digits, with the dots and commas between them.
fn numerals(text: &str) -> impl Iterator<Item = &str> {
    let runs =
        text.split(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | ',')).flat_map(|run| run.split(".."));
    runs.map(|run| run.trim_matches(['.', ','])).filter(|run| !run.is_empty())
}

fn spelled_out(text: &str) -> impl Iterator<Item = String> {
    words(text).filter_map(|word| {
        let is_word = |spelling: &str| word.text.eq_ignore_ascii_case(spelling);
        NUMBER_WORDS
            .iter()
            .find(|(english, german, _)| is_word(english) || is_word(german))
            .map(|(.., value)| value.to_string())
    })
}

/// What a numeral can mean: `1.000` is a thousand in German and one in English.
fn readings(numeral: &str) -> impl Iterator<Item = String> {
    let meanings = [Some(numeral.replace(',', ".")), ungrouped(numeral, ','), ungrouped(numeral, '.')];
    meanings.into_iter().flatten().map(|number| number.trim_start_matches('0').to_owned())
}

/// The numeral without `separator`, if that sets off its thousands.
fn ungrouped(numeral: &str, separator: char) -> Option<String> {
    let (whole, fraction) =
        numeral.split_once(if separator == ',' { '.' } else { ',' }).unwrap_or((numeral, ""));
    let (first, groups) = whole.split_once(separator)?;
    let is_grouped =
        first.len() <= 3 && !first.starts_with('0') && groups.split(separator).all(|group| group.len() == 3);
    is_grouped
        .then(|| format!("{}.{fraction}", whole.replace(separator, "")).trim_end_matches('.').to_owned())
}
