//! Joins lines into running text, and decides whether a hyphen at a line's end belongs to its word.

use foldhash::HashMap;

use super::sheet::Sheet;
use crate::format::pdf::page::STRIKE;

const HYPHENS: &[char] = &['-', '‐'];
const SOFT_HYPHEN: char = '\u{AD}';

/// After "pre-" these words show that the hyphen stands for a part that is left out.
const CONJUNCTIONS: &[&str] = &["and", "or", "und", "oder", "bzw", "sowie"];

/// A shorter part of a word, such as "in" or "to", is often a word by chance.
const MIN_COMPOUND_PART: usize = 3;

/// How often a document has each word within a line, in lower case.
pub(super) struct Vocabulary {
    counts: HashMap<String, u32>,
}

impl Vocabulary {
    pub(super) fn of(sheets: &[Sheet]) -> Self {
        let mut counts: HashMap<String, u32> = HashMap::default();
        for line in sheets.iter().flat_map(|sheet| &sheet.lines) {
            // The first word of a line may be the second half of another.
            let words = line.text.split(|c| !is_word_character(c));
            for word in words.skip(usize::from(line.starts_in_lower_case())) {
                *counts.entry(word.to_lowercase()).or_default() += 1;
            }
        }
        Self { counts }
    }

    pub(super) fn join<'a>(&self, lines: impl Iterator<Item = &'a str>) -> String {
        let mut text = String::new();
        for line in lines {
            if text.ends_with(SOFT_HYPHEN) {
                text.pop();
            } else if let Some(before) = text.strip_suffix(HYPHENS)
                && before.ends_with(|c: char| !c.is_whitespace())
            {
                let head = before
                    .trim_end_matches(STRIKE)
                    .rsplit(|c| !is_word_character(c))
                    .next()
                    .unwrap_or_default();
                let tail = line
                    .trim_start_matches(STRIKE)
                    .split(|c| !is_word_character(c))
                    .next()
                    .unwrap_or_default();
                if !ends_in_address(before) && self.is_one_word(head, tail) {
                    text.pop();
                } else if CONJUNCTIONS.contains(&tail) {
                    text.push(' ');
                }
            } else if !text.is_empty() && needs_space(&text, line) {
                text.push(' ');
            }
            text.push_str(line);
        }
        text
    }

    /// Whether the hyphen between `head` and `tail` is only there because the line ended.
    fn is_one_word(&self, head: &str, tail: &str) -> bool {
        if !head.ends_with(char::is_alphabetic) || !tail.starts_with(char::is_alphabetic) {
            return false;
        }
        let count = |word: &str| self.counts.get(&word.to_lowercase()).copied().unwrap_or(0);
        let solid = count(&format!("{head}{tail}"));
        let hyphenated = count(&format!("{head}-{tail}"));
        if solid != hyphenated {
            return solid > hyphenated;
        }
        let is_word = |part: &str| part.chars().count() >= MIN_COMPOUND_PART && count(part) > 0;
        let is_compound =
            (is_word(head) && is_word(tail)) || head.contains('-') || tail.contains('-');
        let changes_case =
            head.ends_with(char::is_lowercase) != tail.starts_with(char::is_lowercase);
        !is_compound && !changes_case && !CONJUNCTIONS.contains(&tail)
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '-'
}

fn ends_in_address(text: &str) -> bool {
    let word = text.rsplit(' ').next().unwrap_or_default();
    word.contains("://") || word.contains("www.")
}

fn needs_space(text: &str, next: &str) -> bool {
    // Chinese and Japanese wrap anywhere.
    let is_unspaced = |c: char| matches!(c, '\u{3000}'..='\u{9FFF}' | '\u{FF00}'..='\u{FFEF}');
    let ends_in_closed_dash = text
        .strip_suffix(['–', '—'])
        .is_some_and(|rest| !rest.ends_with(' '));
    let first_word = next.split(' ').next().unwrap_or_default();
    let breaks_address = ends_in_address(text)
        && text.ends_with(['/', '.', '_'])
        && first_word.trim_end_matches('.').contains(['/', '.']);
    !(text.ends_with(is_unspaced) && next.starts_with(is_unspaced)
        || ends_in_closed_dash
        || breaks_address)
}
