//! The files that hold what the report quotes: an error message, or a piece of code.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::{
    File, Role,
    clues::{Clue, Findings, Signal, best, excerpt, saturate},
    pattern,
    report::{PHRASE_WORDS, Report},
    shortlist::Candidate,
    terms::identifiers,
};

/// So many phrases that no other file has give half strength.
const HALF_STRENGTH: f64 = 3.0;

/// A string with less fixed text than this may match by chance.
const MIN_FIXED_BYTES: usize = 12;

/// A run of phrases goes on across the few that a filled-in placeholder spoils.
const MAX_GAP: usize = PHRASE_WORDS + 2;

/// Bounds the searches through the report that one file can cause.
const MAX_STRINGS: usize = 50;

static STRING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|`(\\.|[^`\\\n])*`"#));

/// `%s`, `%(name)d`, `{}`, `{name:?}`, `${name}`, and escapes, which print as something else too.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"%(\(\w+\))?[-+#0-9.l]*[a-zA-Z]|[$#]?\{[^{}]*\}|\\."));

/// Phrases ignore punctuation, so they find a message that the source spreads over several lines,
/// and the stretches of a format string between its placeholders.
pub(super) fn by_phrases(files: &[File]) -> Findings {
    let holders = holders(files);
    let clue = |file: &File| {
        let (_, amount) = best_run(file, &holders)?;
        Some(Clue::new(
            Signal::Message,
            saturate(amount, HALF_STRENGTH),
            "holds text that the report quotes",
        ))
    };
    files
        .iter()
        .enumerate()
        .filter_map(|(index, file)| Some((index, clue(file)?)))
        .collect()
}

/// How many source files hold each phrase.
fn holders(files: &[File]) -> BTreeMap<usize, f64> {
    let mut holders = BTreeMap::new();
    for (phrase, _) in files
        .iter()
        .filter(|file| file.role == Role::Source)
        .flat_map(|file| &file.scan.phrases)
    {
        *holders.entry(*phrase).or_default() += 1.0;
    }
    holders
}

/// The offset of the file's best run of phrases, and their number, each shared among its holders.
fn best_run(file: &File, holders: &BTreeMap<usize, f64>) -> Option<(usize, f64)> {
    let share = |(phrase, _): &(usize, usize)| 1.0 / holders.get(phrase).unwrap_or(&1.0);
    let runs = file
        .scan
        .phrases
        .chunk_by(|(before, _), (after, _)| after - before <= MAX_GAP);
    best(runs.map(|run| (run[0].1, run.iter().map(share).sum())), 1).pop()
}

/// A close look that finds the line, and strings too short or too broken up to hold a phrase.
pub(super) fn by_strings(report: &Report, files: &[File], shortlist: &[Candidate]) -> Findings {
    let phrase_holders = holders(files);
    let printed: Vec<_> = shortlist
        .iter()
        .map(|candidate| printed_strings(report, &candidate.text))
        .collect();
    let mut findings = Findings::new();
    for (candidate, strings) in shortlist.iter().zip(&printed) {
        let share = |string: &Printed| {
            let holders = printed
                .iter()
                .filter(|others| others.iter().any(|other| other.text == string.text));
            (
                string.offset,
                (string.words - 1) as f64 / holders.count() as f64,
            )
        };
        let run = best_run(&files[candidate.file], &phrase_holders);
        if let Some((offset, amount)) = best(strings.iter().map(share).chain(run), 1).pop() {
            let (before, rest) = candidate.text.split_at_checked(offset).unwrap_or_default();
            let quoted = rest
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end_matches(['"', '\'', '`', ')', ',', ';']);
            let reason = format!("holds the quoted “{}”", excerpt(quoted));
            let clue = Clue::new(Signal::Message, saturate(amount, HALF_STRENGTH), reason);
            findings.push((
                candidate.file,
                clue.at(Some(before.matches('\n').count() as u32 + 1), None),
            ));
        }
    }
    findings
}

/// A string in the source that could have printed a line of the report.
struct Printed<'a> {
    text: &'a str,
    offset: usize,
    words: usize,
}

fn printed_strings<'a>(report: &Report, source: &'a str) -> Vec<Printed<'a>> {
    let with_known_words = |found: regex::Match<'a>| {
        let text = &found.as_str()[1..found.len() - 1];
        if text.len() < MIN_FIXED_BYTES || !text.contains(' ') {
            return None;
        }
        let words: Vec<_> = PLACEHOLDER
            .split(text)
            .flat_map(identifiers)
            .map(|(_, word)| word)
            .collect();
        let is_known = words.len() > 1
            && words.join(" ").len() >= MIN_FIXED_BYTES
            && words.iter().all(|word| report.word(word).is_some());
        is_known.then_some(Printed {
            text,
            offset: found.start() + 1,
            words: words.len(),
        })
    };
    let likely = STRING
        .find_iter(source)
        .filter_map(with_known_words)
        .take(MAX_STRINGS);
    likely
        .filter(|string| could_print(string.text, &report.text))
        .collect()
}

/// Whether one line of `output` holds all the fixed pieces of `format`, in order.
fn could_print(format: &str, output: &str) -> bool {
    let pieces: Vec<_> = PLACEHOLDER.split(format).collect();
    output.lines().any(|line| {
        pieces
            .iter()
            .try_fold(line, |rest, piece| Some(rest.split_once(piece)?.1))
            .is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sees_through_format_strings() {
        let report = Report::new("It says\nError: cannot convert 'x' into Price here");
        for source in [
            r#"Errorf("cannot convert %q into %s", a, b)"#,
            r#"bail!("cannot convert {value:?} into {}")"#,
            "throw `cannot convert '${a.b}' into ${type}`",
            r#"raise E('cannot convert \'%(value)s\' into %(type)s')"#,
        ] {
            assert_eq!(printed_strings(&report, source).len(), 1, "{source}");
        }
        assert!(printed_strings(&report, r#""into %s cannot convert""#).is_empty());
    }
}
