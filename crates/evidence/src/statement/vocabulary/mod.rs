//! Loads the words that the checks know, from one file for each language.

use std::{borrow::Cow, cmp::Reverse, sync::LazyLock};

use foldhash::HashMap;

use super::lexemes::lexemes;
use crate::language::Language;

static ENGLISH: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::load(Language::English, include_str!("en.txt")));
static GERMAN: LazyLock<Vocabulary> =
    LazyLock::new(|| Vocabulary::load(Language::German, include_str!("de.txt")));

/// Whether a word in lower case negates, in any language that the checks know.
pub fn is_negation(word: &str) -> bool {
    let mut vocabularies = Vocabulary::LANGUAGES.into_iter().map(Vocabulary::of);
    vocabularies.any(|vocabulary| vocabulary.negations.contains(&word))
}

/// A unit of measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Measure {
    /// What it measures, such as `time`. Only units of one dimension can be converted.
    pub(super) dimension: &'static str,
    /// Its size in the dimension's base unit.
    pub(super) size: f64,
}

/// How a number limits what it describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    AtLeast,
    MoreThan,
    AtMost,
    LessThan,
    /// An upper limit that leaves open whether it includes the number.
    UpTo,
    /// Before or up to a version or a date.
    Earlier,
    /// Since or after a version or a date.
    Later,
    About,
    Exactly,
}

/// What a word or a phrase can mean. `en.txt` explains each list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sense {
    Number(f64),
    Multiplier(f64),
    ImpliedNumber(f64),
    Article,
    NumberJoiner,
    NumberEnding,
    ListJoiner,
    Minus,
    Per,
    Month(u8),
    Unit(Measure),
    Currency,
    BoundBefore(Bound),
    BoundAfter(Bound),
    Limit(Bound),
    Threshold,
    Between,
    Version,
    KeyLabel,
    BeforeUnit,
    Negation,
    NarrowNegation,
    With,
    Relative,
    Pronoun,
    Light,
    Contrast,
    Denial,
    Restriction,
    Duty,
    Coordinator,
    Subordinator,
    Condition,
    Filler,
    CommonName,
}

/// A word or a phrase, with all that it can mean.
pub(super) struct Entry {
    /// Its words and signs, in lower case unless their case matters.
    pub(super) parts: Vec<&'static str>,
    pub(super) senses: Vec<Sense>,
}

/// The words of one language, and the symbols of all.
#[derive(Default)]
pub(super) struct Vocabulary {
    /// The entries by their first word or sign, the longest first.
    entries: HashMap<&'static str, Vec<Entry>>,
    /// The words that can be joined to one number, the longest first.
    number_parts: Vec<(&'static str, Sense)>,
    /// The senses that hold for every form of a word, by its stem.
    senses_by_stem: HashMap<String, Vec<Sense>>,
    /// The opposites of each stem. A pair stands here in both orders.
    opposite_stems: HashMap<String, Vec<String>>,
    /// The words that negate by themselves. Of `'t` that is the `t`.
    negations: Vec<&'static str>,
    /// A listed word with one of these endings has no other forms.
    fixed_endings: Vec<&'static str>,
    pub(super) negating_prefixes: Vec<&'static str>,
    pub(super) capitalises_nouns: bool,
    pub(super) puts_verbs_last: bool,
}

impl Vocabulary {
    /// The languages that have a file.
    pub(super) const LANGUAGES: [Language; 2] = [Language::English, Language::German];

    pub(super) fn of(language: Language) -> &'static Self {
        match language {
            Language::German => &GERMAN,
            _ => &ENGLISH,
        }
    }

    /// The longest entry at the start of some words in `lowercase`, of which the first is `written`
    /// like that.
    pub(super) fn entry_at(&self, written: &str, lowercase: &[Cow<'_, str>]) -> Option<&Entry> {
        if written != lowercase[0]
            && let Some(entries) = self.entries.get(written)
        {
            return entries.first();
        }
        let mut entries = self.entries_at(lowercase);
        entries.find(|entry| !self.ends_in_other_bound(entry, lowercase))
    }

    /// The entries that some words start with, the longest first.
    fn entries_at(&self, lowercase: &[Cow<'_, str>]) -> impl Iterator<Item = &Entry> {
        let entries = self.entries.get(&*lowercase[0]);
        let starts_them = |it: &&Entry| lowercase.iter().take(it.parts.len()).eq(&it.parts);
        entries.into_iter().flatten().filter(starts_them)
    }

    /// In "at least 1 and below 2", the words "and below" are no phrase.
    fn ends_in_other_bound(&self, entry: &Entry, lowercase: &[Cow<'_, str>]) -> bool {
        if entry.parts.len() == 1 || !matches!(entry.senses[..], [Sense::BoundAfter(_)]) {
            return false;
        }
        let rest = &lowercase[entry.parts.len() - 1..];
        let is_numeral = |word: &Cow<'_, str>| word.starts_with(|c: char| c.is_ascii_digit());
        let mut others = self.entries_at(rest);
        others.any(|other| other.parts.len() > 1 || rest.get(1).is_some_and(is_numeral))
    }

    /// The senses of the parts of a number that is written as one word, like `einundzwanzig`.
    pub(super) fn split_number(&self, word: &str) -> Option<Vec<Sense>> {
        let mut senses = Vec::new();
        let mut rest = word;
        while !rest.is_empty() {
            let mut parts = self.number_parts.iter();
            let (part, sense) = parts.find(|(part, _)| rest.starts_with(part))?;
            senses.push(*sense);
            rest = &rest[part.len()..];
        }
        matches!(senses[..], [Sense::Number(_) | Sense::Multiplier(_), _, ..]).then_some(senses)
    }

    pub(super) fn senses_of_stem(&self, stem: &str) -> &[Sense] {
        self.senses_by_stem.get(stem).map_or(&[], Vec::as_slice)
    }

    pub(super) fn opposites_of_stem(&self, stem: &str) -> &[String] {
        self.opposite_stems.get(stem).map_or(&[], Vec::as_slice)
    }

    fn load(language: Language, file: &'static str) -> Self {
        let mut vocabulary = Self::default();
        let mut list = "";
        for line in include_str!("symbols.txt").lines().chain(file.lines()) {
            if line.starts_with('[') {
                list = line.trim_matches(['[', ']']);
                vocabulary.capitalises_nouns |= list == "capitalised nouns";
                vocabulary.puts_verbs_last |= list == "verbs last";
            } else if !line.is_empty() && !line.starts_with('#') {
                let (entries, value) = line.split_once(" = ").unwrap_or((line, ""));
                // A comma that starts a line belongs to its one entry.
                let separator = if entries.starts_with(',') { "\n" } else { ", " };
                for entry in entries.split(separator) {
                    vocabulary.add(language, list, entry, value);
                }
            }
        }
        let parts = &mut vocabulary.number_parts;
        parts.sort_by_key(|(part, _)| Reverse(part.len()));
        vocabulary
    }

    fn add(&mut self, language: Language, list: &'static str, entry: &'static str, value: &str) {
        match list {
            "negating prefix" => self.negating_prefixes.push(entry),
            "fixed ending" => self.fixed_endings.push(entry),
            "opposites" => {
                for opposite in value.split(", ") {
                    let (one, other) = (language.stem(entry), language.stem(opposite));
                    let stems = &mut self.opposite_stems;
                    stems.entry(one.clone()).or_default().push(other.clone());
                    stems.entry(other).or_default().push(one);
                }
            }
            _ => {
                let sense = sense_of(list, value);
                if sense == Sense::Negation && !entry.contains(' ') {
                    self.negations.push(entry.trim_start_matches('\''));
                }
                let has_forms = !self.fixed_endings.iter().any(|it| entry.ends_with(it));
                if has_forms
                    && let Sense::Denial | Sense::Restriction | Sense::Threshold | Sense::KeyLabel =
                        sense
                {
                    let senses = self.senses_by_stem.entry(language.stem(entry));
                    senses.or_default().push(sense);
                }
                self.add_sense(entry, sense);
            }
        }
    }

    fn add_sense(&mut self, entry: &'static str, sense: Sense) {
        // A symbol like the `k` of `10k` belongs to no word.
        let is_word = entry.len() > 1;
        if is_word
            && let Sense::Number(_)
            | Sense::Multiplier(_)
            | Sense::NumberJoiner
            | Sense::NumberEnding = sense
        {
            self.number_parts.push((entry, sense));
        }
        let parts: Vec<_> = lexemes(entry).map(|range| &entry[range]).collect();
        let entries = self.entries.entry(parts[0]).or_default();
        match entries.iter_mut().find(|known| known.parts == parts) {
            Some(known) => known.senses.push(sense),
            None => {
                let senses = vec![sense];
                entries.push(Entry { parts, senses });
                entries.sort_by_key(|entry| Reverse(entry.parts.len()));
            }
        }
    }
}

/// The sense of an entry in the list with this name. The files are part of the program, and a test
/// loads each, so a mistake in one cannot reach a user.
fn sense_of(list: &'static str, value: &str) -> Sense {
    let number = || value.parse::<f64>().expect("the line ends in a number");
    match (list, list.split_once(' ')) {
        (_, Some(("unit", dimension))) => Sense::Unit(Measure {
            dimension,
            size: number(),
        }),
        (_, Some(("before", bound))) => Sense::BoundBefore(bound_named(bound)),
        (_, Some(("after", bound))) => Sense::BoundAfter(bound_named(bound)),
        ("lower limit", _) => Sense::Limit(Bound::AtLeast),
        ("upper limit", _) => Sense::Limit(Bound::AtMost),
        ("threshold", _) => Sense::Threshold,
        ("version", _) => Sense::Version,
        ("key label", _) => Sense::KeyLabel,
        ("introduces unit", _) => Sense::BeforeUnit,
        ("duty", _) => Sense::Duty,
        ("between", _) => Sense::Between,
        ("relative pronoun", _) => Sense::Relative,
        ("pronoun", _) => Sense::Pronoun,
        ("with", _) => Sense::With,
        ("light", _) => Sense::Light,
        ("number", _) => Sense::Number(number()),
        ("multiplier", _) => Sense::Multiplier(number()),
        ("implied number", _) => Sense::ImpliedNumber(number()),
        ("month", _) => Sense::Month(number() as u8),
        ("article", _) => Sense::Article,
        ("number joiner", _) => Sense::NumberJoiner,
        ("number ending", _) => Sense::NumberEnding,
        ("list joiner", _) => Sense::ListJoiner,
        ("minus", _) => Sense::Minus,
        ("currency", _) => Sense::Currency,
        ("negation", _) => Sense::Negation,
        ("narrow negation", _) => Sense::NarrowNegation,
        ("contrast", _) => Sense::Contrast,
        ("denial", _) => Sense::Denial,
        ("restriction", _) => Sense::Restriction,
        ("per", _) => Sense::Per,
        ("coordinator", _) => Sense::Coordinator,
        ("subordinator", _) => Sense::Subordinator,
        ("condition", _) => Sense::Condition,
        ("filler", _) => Sense::Filler,
        ("common names", _) => Sense::CommonName,
        _ => panic!("no list is called `{list}`"),
    }
}

fn bound_named(name: &str) -> Bound {
    match name {
        "at least" => Bound::AtLeast,
        "more than" => Bound::MoreThan,
        "at most" => Bound::AtMost,
        "less than" => Bound::LessThan,
        "up to" => Bound::UpTo,
        "earlier" => Bound::Earlier,
        "later" => Bound::Later,
        "about" => Bound::About,
        "exactly" => Bound::Exactly,
        _ => panic!("no bound is called `{name}`"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_the_lists_of_the_english_one() {
        let lists = |file: &'static str| -> Vec<_> {
            let names = file.lines().filter(|line| line.starts_with('['));
            names.filter(|name| !name.starts_with("[unit")).collect()
        };
        let german = lists(include_str!("de.txt"));
        for list in lists(include_str!("en.txt")) {
            assert!(german.contains(&list), "{list}");
        }
        for language in Vocabulary::LANGUAGES {
            assert!(Vocabulary::of(language).number_parts.len() > 30);
        }
    }
}
