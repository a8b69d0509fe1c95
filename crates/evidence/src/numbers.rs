//! Whether the numbers of a statement are those of its evidence, however they are written.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use crate::{Grounds, Language, words};

/// From two on: "one" and "ein" are mostly no numbers.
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

/// A model may count this many things for itself.
const MAX_COUNTED: u32 = 10;

pub(crate) fn agree(statement: &str, grounds: Grounds<'_>) -> bool {
    let statement: String = statement.nfkc().collect();
    if !statement.contains(char::is_numeric) && spelled_out(&statement).next().is_none() {
        return true;
    }
    let (evidence, context): (String, String) = (
        grounds.evidence.nfkc().collect(),
        grounds.context.nfkc().collect(),
    );
    let (stated, in_evidence, in_context) = (
        all_readings(&statement),
        all_readings(&evidence),
        all_readings(&context),
    );
    let is_known = |reading: &String| in_evidence.contains(reading) || in_context.contains(reading);

    // A number word may be the model's own count of a list, unless it stands in for a number of the quote.
    let mut quoted = grounds
        .quotes
        .iter()
        .map(|quote| all_readings(quote.as_str()));
    let may_count = !quoted.any(|quoted| !quoted.is_empty() && quoted.is_disjoint(&stated));
    let is_count = |number: &String| {
        may_count
            && number
                .parse()
                .is_ok_and(|number: u32| number <= MAX_COUNTED)
    };
    // Neither a count nor a part of the date may number what the evidence numbers otherwise.
    let counted: BTreeSet<_> = counted_things(&evidence).map(|(_, thing)| thing).collect();
    let contradicts = counted_things(&statement).any(|(number, thing)| {
        counted.contains(&thing) && all_readings(number).is_disjoint(&in_evidence)
    });
    let mut other_digits = statement
        .chars()
        .filter(|c| c.is_numeric() && !c.is_ascii());
    let mut negatives = statement
        .split([' ', '('])
        .filter_map(|word| numerals(word.strip_prefix(['-', '−'])?).next());
    let has_sign = |numeral: &str| {
        ['-', '−', '–']
            .iter()
            .any(|sign| evidence.contains(&format!("{sign}{numeral}")))
    };

    numerals(&statement).all(|numeral| readings(numeral).any(|reading| is_known(&reading)))
        && spelled_out(&statement).all(|number| is_known(&number) || is_count(&number))
        && !contradicts
        && other_digits.all(|digit| evidence.contains(digit) || context.contains(digit))
        && negatives.all(has_sign)
}

/// Each number with the word that follows it, as in "three requests".
fn counted_things(text: &str) -> impl Iterator<Item = (&str, String)> {
    let pairs = text.split(' ').zip(text.split(' ').skip(1));
    let is_number = |word: &str| {
        numerals(word).next() == Some(word) && word.len() < 4
            || word.chars().all(char::is_alphabetic) && spelled_out(word).next().is_some()
    };
    pairs
        .filter(move |(word, _)| is_number(word))
        .filter_map(|(number, next)| {
            let thing = words(next).next()?.text.to_lowercase();
            [Language::English, Language::German]
                .iter()
                .all(|language| !language.is_stop_word(&thing))
                .then_some((number, thing))
        })
}

fn all_readings(text: &str) -> BTreeSet<String> {
    let in_lists = numerals(text)
        .filter(|numeral| numeral.contains(',') && ungrouped(numeral, ',').is_none())
        .flat_map(|list| list.split(','));
    // "10 000"
    let spaced = text
        .split(' ')
        .zip(text.split(' ').skip(1))
        .filter_map(|(first, second)| {
            let group = numerals(second)
                .next()
                .filter(|group| group.len() == 3 && second.starts_with(group))?;
            numerals(first)
                .last()
                .filter(|start| first.ends_with(start))
                .map(|start| format!("{start}{group}"))
        });
    numerals(text)
        .chain(in_lists)
        .flat_map(readings)
        .chain(spelled_out(text))
        .chain(spaced)
        .collect()
}

/// Runs of digits, with the dots and commas between them.
fn numerals(text: &str) -> impl Iterator<Item = &str> {
    let runs = text
        .split(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | ','))
        .flat_map(|run| run.split(".."));
    runs.map(|run| run.trim_matches(['.', ',']))
        .filter(|run| !run.is_empty())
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
    let meanings = [
        Some(numeral.replace(',', ".")),
        ungrouped(numeral, ','),
        ungrouped(numeral, '.'),
    ];
    meanings
        .into_iter()
        .flatten()
        .map(|number| number.trim_start_matches('0').to_owned())
}

/// The numeral without `separator`, if that sets off its thousands.
fn ungrouped(numeral: &str, separator: char) -> Option<String> {
    let (whole, fraction) = numeral
        .split_once(if separator == ',' { '.' } else { ',' })
        .unwrap_or((numeral, ""));
    let (first, groups) = whole.split_once(separator)?;
    let is_grouped = first.len() <= 3
        && !first.starts_with('0')
        && groups.split(separator).all(|group| group.len() == 3);
    is_grouped.then(|| {
        format!("{}.{fraction}", whole.replace(separator, ""))
            .trim_end_matches('.')
            .to_owned()
    })
}
