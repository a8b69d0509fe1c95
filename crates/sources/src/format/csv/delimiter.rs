//! Works out which character parts the values of a file.

use super::records::{Record, Records};

/// Of two that fit equally well, the earlier one wins, since it is rarer within values.
const DELIMITERS: &[char] = &['\t', ';', ',', '|'];

/// Only this many records are looked at.
const SAMPLE_RECORDS: usize = 500;

/// This never occurs in decoded text, so it leaves every line in one piece.
const NO_DELIMITER: char = '\0';

/// If the text starts with Excel's line `sep=;`, gives that delimiter and the text after the line.
pub(super) fn declared(text: &str) -> Option<(char, &str)> {
    let (first_line, rest) = text.split_once('\n')?;
    let (key, value) = first_line.trim_matches('"').split_once('=')?;
    let delimiter = value.chars().next()?;
    if key.eq_ignore_ascii_case("sep") && value.chars().all(|c| c == delimiter || c == ' ') {
        Some((delimiter, rest))
    } else {
        None
    }
}

/// The delimiter that splits the most records. A file with one column has none.
pub(super) fn detect(text: &str) -> char {
    let mut best = NO_DELIMITER;
    let mut best_count = 0;
    for &delimiter in DELIMITERS {
        let records = Records::new(text, 1, delimiter).map_while(Result::ok);
        let filled = records.filter(|record| !record.fields.is_empty());
        let sample: Vec<Record<'_>> = filled.take(SAMPLE_RECORDS).collect();
        let count = count_split(&sample, delimiter);
        if count > best_count {
            best = delimiter;
            best_count = count;
        }
    }
    if best == NO_DELIMITER {
        // A faulty quotation mark ends the sample early. The character before it then tells.
        let found = DELIMITERS
            .iter()
            .find(|delimiter| text.contains(&format!("{delimiter}\"")));
        return found.copied().unwrap_or(NO_DELIMITER);
    }
    best
}

/// How many records the delimiter splits, or 0 if it seems to be part of the values.
fn count_split(sample: &[Record<'_>], delimiter: char) -> usize {
    let titles = sample.iter().take_while(|record| record.width == 1).count();
    let table = &sample[titles..];
    let is_split = |record: &&Record<'_>| {
        record.width > 1 && !(delimiter == ',' && has_other_delimiter(record.written))
    };
    let count = table.iter().filter(is_split).count();
    if titles == 0 {
        return count;
    }
    // The top line is either a title or the header of a single column.
    let is_one_column = count < 2
        || count * 2 < table.len()
        || (delimiter == ',' && table.iter().all(|record| is_decimal(record.written)));
    if is_one_column { 0 } else { count }
}

/// Whether a line has semicolons or tabs, and its commas are all decimal or part of a sentence.
fn has_other_delimiter(line: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    line.contains([';', '\t'])
        && line.match_indices(',').all(|(offset, _)| {
            let after = &line[offset + 1..];
            after.starts_with(' ')
                || (after.starts_with(is_digit) && line[..offset].ends_with(is_digit))
        })
}

/// Whether a line is one number, such as `-1.200,50`.
fn is_decimal(line: &str) -> bool {
    line.matches(',').count() <= 1
        && line
            .chars()
            .all(|c| c.is_ascii_digit() || "-., ".contains(c))
}
