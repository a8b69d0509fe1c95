//! Checks that the numbers of a statement are those of its evidence, however they are written.
//!
//! A *numeral* is a run of digits as it is written, such as `1,000`. Its *readings* are the values
//! that it can stand for, each in one standard spelling. Two numbers match if they share a reading.

use std::collections::BTreeSet;

use crate::{language::Language, normalize, quote::Quote, words::words};

/// English and German words for numbers. "One" and "ein" are left out, since they mostly serve as
/// pronouns or articles.
const NUMBER_WORDS: [(&str, &str, u32); 18] = [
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
    ("million", "millionen", 1_000_000),
    ("billion", "milliarden", 1_000_000_000),
];

/// A model may count up to this many things for itself, as in "there are three options".
const MAX_OWN_COUNT: u32 = 10;

/// A longer numeral before a word is more likely a year or a version than a count.
const MAX_COUNT_BYTES: usize = 3;

/// A separator of thousands sets off this many digits.
const GROUP_DIGITS: usize = 3;

type Readings = BTreeSet<String>;

/// Whether every number in `statement` is backed by the evidence or by its context.
pub(super) fn are_backed(statement: &str, evidence: &str, context: &str, quotes: &[Quote]) -> bool {
    let statement = normalize::plain_characters(statement);
    if !statement.contains(char::is_numeric) && spelled_out(&statement).next().is_none() {
        return true;
    }
    let evidence = normalize::plain_characters(evidence);
    let context = normalize::plain_characters(context);
    let in_evidence = all_readings(&evidence);
    let mut known = all_readings(&context);
    known.extend(in_evidence.iter().cloned());

    has_only_known_numerals(&statement, &known)
        && has_only_known_number_words(&statement, &known, quotes)
        && has_only_known_foreign_digits(&statement, &evidence, &context)
        && !changes_a_count(&statement, &evidence, &in_evidence)
        && !adds_a_minus_sign(&statement, &evidence)
}

fn has_only_known_numerals(statement: &str, known: &Readings) -> bool {
    numerals(statement).all(|numeral| readings(numeral).any(|reading| known.contains(&reading)))
}

/// A small number in words may be the model's own count of a list. But if the statement has none
/// of the numbers of one of its quotes, the word may have replaced one, so it must be known.
fn has_only_known_number_words(statement: &str, known: &Readings, quotes: &[Quote]) -> bool {
    let stated = all_readings(statement);
    let may_count = quotes.iter().all(|quote| {
        let quoted = all_readings(quote.as_str());
        quoted.is_empty() || !quoted.is_disjoint(&stated)
    });
    spelled_out(statement)
        .all(|number| known.contains(&number.to_string()) || (may_count && number <= MAX_OWN_COUNT))
}

/// The digits of other scripts are not read as numbers, so each must simply occur.
fn has_only_known_foreign_digits(statement: &str, evidence: &str, context: &str) -> bool {
    statement
        .chars()
        .filter(|c| c.is_numeric() && !c.is_ascii())
        .all(|digit| evidence.contains(digit) || context.contains(digit))
}

/// Whether the statement counts something that the evidence counts too, with a number that the
/// evidence lacks. Otherwise "9 disks" would pass for "three disks" in a file dated September.
fn changes_a_count(statement: &str, evidence: &str, in_evidence: &Readings) -> bool {
    let counted: BTreeSet<String> = counts(evidence).map(|count| count.thing).collect();
    counts(statement).any(|count| {
        counted.contains(&count.thing) && all_readings(count.number).is_disjoint(in_evidence)
    })
}

fn adds_a_minus_sign(statement: &str, evidence: &str) -> bool {
    let is_negative_in_evidence = |numeral: &str| {
        ['-', '−', '–']
            .iter()
            .any(|sign| evidence.contains(&format!("{sign}{numeral}")))
    };
    statement
        .split([' ', '('])
        .filter_map(|word| word.strip_prefix(['-', '−']))
        .filter_map(|after_sign| numerals(after_sign).next())
        .any(|numeral| !is_negative_in_evidence(numeral))
}

/// A number with the word that follows it, as in "three requests".
struct Count<'a> {
    number: &'a str,
    /// What is counted, in lower case.
    thing: String,
}

fn counts(text: &str) -> impl Iterator<Item = Count<'_>> {
    neighbours(text)
        .filter(|(word, _)| could_be_count(word))
        .filter_map(|(number, next)| {
            let thing = words(next).next()?.text.to_lowercase();
            Some(Count { number, thing })
        })
        .filter(|count| !Language::English.is_stop_word(&count.thing))
        .filter(|count| !Language::German.is_stop_word(&count.thing))
}

fn could_be_count(word: &str) -> bool {
    if numerals(word).next() == Some(word) {
        word.len() <= MAX_COUNT_BYTES
    } else {
        word.chars().all(char::is_alphabetic) && spelled_out(word).next().is_some()
    }
}

/// Each space-separated part of a text, with the part after it.
fn neighbours(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(' ').zip(text.split(' ').skip(1))
}

/// Every value that a number in the text could stand for.
fn all_readings(text: &str) -> Readings {
    let mut all = Readings::new();
    for numeral in numerals(text) {
        all.extend(readings(numeral));
        // Commas that set off no thousands may separate the items of a list, as in `1,2,3`.
        if numeral.contains(',') && without_grouping(numeral, ',').is_none() {
            all.extend(numeral.split(',').flat_map(readings));
        }
    }
    all.extend(spelled_out(text).map(|number| number.to_string()));
    all.extend(neighbours(text).filter_map(|(first, second)| joined_across_space(first, second)));
    all
}

/// Reads two neighbours as one number with a space between its thousands, as in `10 000`.
fn joined_across_space(first: &str, second: &str) -> Option<String> {
    let group = numerals(second).next()?;
    if group.len() != GROUP_DIGITS || !second.starts_with(group) {
        return None;
    }
    let start = numerals(first).last()?;
    first.ends_with(start).then(|| format!("{start}{group}"))
}

/// The runs of digits, with the dots and commas between them. A range like `1..5` has two.
fn numerals(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !matches!(c, '0'..='9' | '.' | ','))
        .flat_map(|run| run.split(".."))
        .map(|run| run.trim_matches(['.', ',']))
        .filter(|run| !run.is_empty())
}

/// The values of the number words in a text.
fn spelled_out(text: &str) -> impl Iterator<Item = u32> {
    words(text).filter_map(|word| value_of(word.text))
}

fn value_of(word: &str) -> Option<u32> {
    for (english, german, value) in NUMBER_WORDS {
        if word.eq_ignore_ascii_case(english) || word.eq_ignore_ascii_case(german) {
            return Some(value);
        }
    }
    None
}

/// What a numeral can mean: `1.000` is a thousand in German and one in English.
///
/// A reading has a decimal point, no separators of thousands and no leading zeros.
fn readings(numeral: &str) -> impl Iterator<Item = String> {
    let meanings = [
        Some(numeral.replace(',', ".")),
        without_grouping(numeral, ','),
        without_grouping(numeral, '.'),
    ];
    meanings
        .into_iter()
        .flatten()
        .map(|number| number.trim_start_matches('0').to_owned())
}

/// The numeral without `separator`, or `None` if that does not set off its thousands.
fn without_grouping(numeral: &str, separator: char) -> Option<String> {
    let decimal_sign = if separator == ',' { '.' } else { ',' };
    let (whole, fraction) = numeral.split_once(decimal_sign).unwrap_or((numeral, ""));
    let (first, groups) = whole.split_once(separator)?;
    let is_grouped = first.len() <= GROUP_DIGITS
        && !first.starts_with('0')
        && groups
            .split(separator)
            .all(|group| group.len() == GROUP_DIGITS);
    if !is_grouped {
        return None;
    }
    let number = format!("{}.{fraction}", whole.replace(separator, ""));
    Some(number.trim_end_matches('.').to_owned())
}
