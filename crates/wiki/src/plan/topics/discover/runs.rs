//! Divides a text into runs of content words, which stand in for its noun phrases.
//!
//! A run ends at punctuation, code, a stop word or an everyday word. It is made of units. A unit
//! is a word or, in Chinese and Japanese, a stretch of signs in one script. This takes no
//! dictionary.

use std::ops::Range;

use evidence::Text;
use sources::vocabulary::grammar::{Breadth, Grammar, Sign, Writing};

use crate::plan::topics::phrases::Tokens;

/// No entry in the list of broad Chinese words has more signs.
const MAX_LISTED_SIGNS: usize = 4;

/// Beside one of these and without a space, a word is part of a path or an identifier.
const NAME_SEPARATORS: [&str; 5] = ["_", ".", "/", "::", "://"];

/// What a word is to the run around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Code,
    Filler,
    StartsRun,
    StartsUnit,
    ContinuesUnit,
}

/// A text's words with the runs that they form. Every range counts words.
pub(super) struct Runs<'a> {
    pub(super) tokens: Tokens<'a>,
    roles: Vec<Role>,
}

impl<'a> Runs<'a> {
    pub(super) fn new(text: &'a Text, grammar: &Grammar) -> Self {
        let tokens = Tokens::new(text.plain(), grammar.language);
        let roles = vec![Role::StartsRun; tokens.words.len()];
        let mut runs = Self { tokens, roles };
        runs.mark_filler(grammar);
        runs.mark_code(text);
        runs.join(grammar);
        runs
    }

    /// Every run, in order.
    pub(super) fn all(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..self.roles.len()).filter(|index| self.roles[*index] == Role::StartsRun);
        starts.map(|start| {
            let rest = (start + 1..).take_while(|index| self.continues_run(*index));
            start..start + 1 + rest.count()
        })
    }

    /// The index of the first word of each unit of a run, and the run's end.
    pub(super) fn unit_borders(&self, run: &Range<usize>) -> Vec<usize> {
        let mut borders: Vec<_> = run.clone().filter(|at| !self.continues_unit(*at)).collect();
        borders.push(run.end);
        borders
    }

    /// Whether the word at `index` belongs to the same run as the word before it.
    pub(super) fn continues_run(&self, index: usize) -> bool {
        let role = self.roles.get(index);
        matches!(role, Some(Role::StartsUnit | Role::ContinuesUnit))
    }

    /// Whether the sign at `index` belongs to the same unit as the sign before it.
    pub(super) fn continues_unit(&self, index: usize) -> bool {
        self.roles.get(index) == Some(&Role::ContinuesUnit)
    }

    pub(super) fn has_code(&self, phrase: &Range<usize>) -> bool {
        self.roles[phrase.clone()].contains(&Role::Code)
    }

    pub(super) fn is_capitalized(&self, index: usize) -> bool {
        self.tokens.words[index]
            .text
            .starts_with(char::is_uppercase)
    }

    fn sign(&self, index: usize) -> Option<Sign> {
        Sign::of(self.tokens.words.get(index)?.text.chars().next()?)
    }

    fn mark_filler(&mut self, grammar: &Grammar) {
        let mut start = 0;
        while start < self.roles.len() {
            let (length, is_filler) = match (self.sign(start), grammar.writing) {
                (None, _) => (1, self.is_filler_word(start, grammar)),
                (Some(Sign::Ideograph), Writing::Chinese) => self.chinese_word(start, grammar),
                (Some(_), Writing::Japanese) => self.japanese_word(start, grammar),
                (Some(_), _) => (1, true),
            };
            if is_filler {
                self.roles[start..start + length].fill(Role::Filler);
            }
            start += length;
        }
    }

    fn is_filler_word(&self, index: usize, grammar: &Grammar) -> bool {
        let word = &self.tokens.lowercase[index];
        word.chars().nth(1).is_none()
            || !word.starts_with(char::is_alphabetic)
            || grammar.language.is_stop_word(word)
            || grammar.breadth(&self.tokens.keys[index]) == Some(Breadth::Everyday)
    }

    /// The length of the longest listed word at `start`, and whether it is filler. A sign that
    /// starts no listed word is content.
    fn chinese_word(&self, start: usize, grammar: &Grammar) -> (usize, bool) {
        let longest = MAX_LISTED_SIGNS.min(self.roles.len() - start);
        for length in (1..=longest).rev() {
            let word = self.tokens.text_of(&(start..start + length));
            if let Some(breadth) = grammar.breadth(word) {
                return (length, breadth == Breadth::Everyday);
            }
        }
        (1, false)
    }

    /// The length of the stretch in one script at `start`, and whether it is filler.
    fn japanese_word(&self, start: usize, grammar: &Grammar) -> (usize, bool) {
        let sign = self.sign(start);
        let rest = (start + 1..)
            .take_while(|at| self.sign(*at) == sign && self.tokens.gap_before(*at).is_empty());
        let length = 1 + rest.count();
        let word = self.tokens.text_of(&(start..start + length));
        let is_everyday = grammar.breadth(word) == Some(Breadth::Everyday);
        (length, sign == Some(Sign::Hiragana) || is_everyday)
    }

    fn mark_code(&mut self, text: &Text) {
        let addresses = text
            .links()
            .map(|(range, _)| range)
            .filter(|range| text.plain()[(*range).clone()].contains('/'));
        for bytes in text.code().chain(addresses) {
            let words = &self.tokens.words;
            let first = words.partition_point(|word| word.end() <= bytes.start);
            let end = words.partition_point(|word| word.start < bytes.end);
            self.roles[first..end.max(first)].fill(Role::Code);
        }
        for index in 1..self.roles.len() {
            let is_spaced_script = self.sign(index - 1).is_none() && self.sign(index).is_none();
            if is_spaced_script && NAME_SEPARATORS.contains(&self.tokens.gap_before(index)) {
                self.roles[index - 1..=index].fill(Role::Code);
            }
        }
    }

    fn join(&mut self, grammar: &Grammar) {
        let is_content = |role| !matches!(role, Role::Code | Role::Filler);
        for index in 1..self.roles.len() {
            if !is_content(self.roles[index - 1]) || !is_content(self.roles[index]) {
                continue;
            }
            let gap = self.tokens.gap_before(index);
            let follows_noun = grammar.writing == Writing::CapitalNouns
                && gap == " "
                && self.is_capitalized(index - 1);
            let is_same_script =
                self.sign(index).is_some() && self.sign(index) == self.sign(index - 1);
            self.roles[index] = match gap {
                "" if is_same_script => Role::ContinuesUnit,
                "" | " " | "-" if !follows_noun && !is_same_script => Role::StartsUnit,
                _ => Role::StartsRun,
            };
        }
    }
}
