//! Loads the lists in `words.txt`, and finds their phrases in a text.

use std::sync::LazyLock;

use evidence::{Style, Text, words};
use foldhash::HashMap;

/// Between two words, one of these signs starts a new clause.
const CLAUSE_SIGNS: [char; 16] = [
    ',', ';', ':', '.', '!', '?', '(', ')', '|', '/', '–', '—', '→', '>', '·', '•',
];

/// In a phrase, this stands where another document is named.
const GAP: &str = "*";

type Phrase = Vec<&'static str>;

static LISTS: LazyLock<HashMap<&str, Vec<Phrase>>> = LazyLock::new(|| {
    let mut lists: HashMap<_, Vec<_>> = HashMap::default();
    let mut name = "";
    let lines = include_str!("words.txt").lines();
    for line in lines.filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') {
            name = line.trim_matches(['[', ']']);
            continue;
        }
        let entries = line.split(',').filter(|entry| !entry.trim().is_empty());
        let phrases = entries.map(|entry| entry.split_whitespace().collect());
        lists.entry(name).or_default().extend(phrases);
    }
    lists
});

/// The entries of the list with this name in `words.txt`, each as its words.
pub(super) fn list(name: &str) -> &'static [Phrase] {
    &LISTS[name]
}

/// Whether a word in lower case is an entry of a list.
pub(super) fn is_listed(word: &str, name: &str) -> bool {
    list(name).iter().any(|phrase| phrase[..] == [word])
}

/// One word of a [`Line`].
pub(super) struct Token<'a> {
    /// In lower case.
    pub(super) word: String,
    pub(super) start: usize,
    pub(super) end: usize,
    /// The signs and spaces between the word before and this one.
    pub(super) before: &'a str,
}

/// A sentence or the value of a field, as words. Words that its author struck out are left out.
pub(super) struct Line<'a> {
    pub(super) text: &'a Text,
    pub(super) tokens: Vec<Token<'a>>,
}

impl<'a> Line<'a> {
    pub(super) fn new(text: &'a Text) -> Self {
        let is_struck = |offset: usize| {
            let mut marks = text.marks().iter();
            marks.any(|mark| mark.style == Style::Struck && mark.range.contains(&offset))
        };
        let mut tokens = Vec::new();
        let mut previous_end = 0;
        for word in words(text.plain()) {
            if !is_struck(word.start) {
                tokens.push(Token {
                    word: word.text.to_lowercase(),
                    start: word.start,
                    end: word.end(),
                    before: &text.plain()[previous_end..word.start],
                });
            }
            previous_end = word.end();
        }
        Self { text, tokens }
    }

    /// The line without remarks such as "(was rejected in 2022)", which tell of an earlier status.
    pub(super) fn without_history(mut self) -> Self {
        let mut is_history = false;
        self.tokens.retain(|token| {
            is_history &= !token.before.contains(')');
            is_history |= token.before.contains('(') && is_listed(&token.word, "formerly");
            !is_history
        });
        self
    }

    /// The number of words.
    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// The word at `at`, or nothing after the last.
    pub(super) fn word(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &token.word)
    }

    /// The word at `at` as a number.
    pub(super) fn number(&self, at: usize) -> Option<u64> {
        self.word(at).parse().ok()
    }

    /// Whether a clause starts or ends before the word at `at`.
    pub(super) fn is_break(&self, at: usize) -> bool {
        let Some(token) = self.tokens.get(at) else {
            return true;
        };
        at == 0 || token.before.contains(CLAUSE_SIGNS) || token.before.contains(" -")
    }

    /// Where the next clause after the word at `at` starts.
    pub(super) fn next_break(&self, at: usize) -> usize {
        (at + 1..self.len())
            .find(|next| self.is_break(*next))
            .unwrap_or(self.len())
    }

    /// Where the longest entry of a list ends that starts at `at`. An entry with a gap ends at that
    /// gap, and counts only if its last word follows with no negation before it.
    pub(super) fn after(&self, at: usize, name: &str) -> Option<usize> {
        let ends = list(name)
            .iter()
            .filter_map(|phrase| self.after_phrase(at, phrase));
        ends.max()
    }

    fn after_phrase(&self, at: usize, phrase: &[&str]) -> Option<usize> {
        for (offset, word) in phrase.iter().enumerate() {
            let here = at + offset;
            if *word == GAP {
                let mut rest = self.tokens.get(here..)?.iter().map(|token| &token.word);
                let last = phrase[offset + 1];
                let closing = rest.find(|word| *word == last || is_listed(word, "negation"))?;
                return (closing == last).then_some(here);
            }
            if self.word(here) != *word {
                return None;
            }
        }
        Some(at + phrase.len())
    }

    /// Whether an entry of a list starts at `at`.
    pub(super) fn has(&self, at: usize, name: &str) -> bool {
        self.after(at, name).is_some()
    }

    /// Whether the whole line is one entry of a list.
    pub(super) fn is(&self, name: &str) -> bool {
        self.after(0, name) == Some(self.len())
    }

    /// Whether an entry of a list starts at one of `positions`.
    pub(super) fn has_any(&self, mut positions: std::ops::Range<usize>, name: &str) -> bool {
        positions.any(|at| self.has(at, name))
    }

    /// The target of the link that the word at `at` is in, and the position after that link.
    pub(super) fn link(&self, at: usize) -> Option<(&'a str, usize)> {
        let start = self.tokens.get(at)?.start;
        let (range, target) = self.text.links().find(|(link, _)| link.contains(&start))?;
        Some((target, self.position_from(range.end)))
    }

    /// The position of the first word that starts at or after a byte offset.
    pub(super) fn position_from(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.start < offset)
    }
}
