//! Finds phrases in text, in the singular or the plural.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use evidence::{Language, Word, normalize, words};
use foldhash::HashMap;

/// The words of a phrase in a form that its singular and its plural share.
pub(crate) fn phrase_key(phrase: &str, language: Language) -> Vec<String> {
    words(&normalize::plain_characters(phrase))
        .map(|word| {
            language
                .noun_key(&normalize::lowercase(word.text))
                .into_owned()
        })
        .collect()
}

/// A text's words, each with its key.
pub(super) struct Tokens<'a> {
    pub(super) text: &'a str,
    pub(super) words: Vec<Word<'a>>,
    pub(super) lowercase: Vec<Cow<'a, str>>,
    pub(super) keys: Vec<Cow<'a, str>>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str, language: Language) -> Self {
        let words: Vec<_> = words(text).collect();
        let lowercase: Vec<_> = words
            .iter()
            .map(|it| normalize::lowercase(it.text))
            .collect();
        let keys = lowercase
            .iter()
            .map(|word| match word {
                Cow::Borrowed(word) => language.noun_key(word),
                Cow::Owned(word) => language.noun_key(word).into_owned().into(),
            })
            .collect();
        Self {
            text,
            words,
            lowercase,
            keys,
        }
    }

    /// What stands between the word at `index` and the one before it.
    pub(super) fn gap_before(&self, index: usize) -> &'a str {
        let start = index
            .checked_sub(1)
            .map_or(0, |previous| self.words[previous].end());
        let end = self
            .words
            .get(index)
            .map_or(self.text.len(), |word| word.start);
        &self.text[start..end]
    }

    /// The bytes of the text that a range of words covers.
    pub(super) fn bytes_of(&self, phrase: &Range<usize>) -> Range<usize> {
        self.words[phrase.start].start..self.words[phrase.end - 1].end()
    }

    /// A range of words as it is written.
    pub(super) fn text_of(&self, phrase: &Range<usize>) -> &'a str {
        &self.text[self.bytes_of(phrase)]
    }

    /// The word before `index` in lower case, unless punctuation stands between them.
    pub(super) fn word_before(&self, index: usize) -> Option<&str> {
        if index == 0 || !matches!(self.gap_before(index), "" | " ") {
            return None;
        }
        Some(&self.lowercase[index - 1])
    }

    /// The word at `index` in lower case, unless punctuation stands before it.
    pub(super) fn continuation(&self, index: usize) -> Option<&str> {
        let word = self.lowercase.get(index)?;
        if !matches!(self.gap_before(index), "" | " ") {
            return None;
        }
        Some(word)
    }
}

/// A tree of phrases by word, for each language.
#[derive(Default)]
pub(super) struct Phrases(BTreeMap<Language, Node>);

/// The phrases that end at one word, and the words that can follow it.
#[derive(Default)]
struct Node {
    ids: Vec<usize>,
    next: HashMap<String, Node>,
}

impl Phrases {
    pub(super) fn insert(&mut self, language: Language, key: Vec<String>, id: usize) {
        let mut node = self.0.entry(language).or_default();
        for word in key {
            node = node.next.entry(word).or_default();
        }
        if !node.ids.contains(&id) {
            node.ids.push(id);
        }
    }

    /// Each phrase's id with the words at which it occurs, in order of their start.
    pub(super) fn find(
        &self,
        tokens: &Tokens<'_>,
        language: Language,
    ) -> Vec<(usize, Range<usize>)> {
        let mut found = Vec::new();
        let Some(root) = self.0.get(&language) else {
            return found;
        };
        for start in 0..tokens.keys.len() {
            let mut node = root;
            for (index, key) in tokens.keys.iter().enumerate().skip(start) {
                let gap = tokens.gap_before(index);
                // Punctuation beside a space ends a phrase, as in "hash. Map".
                if index > start && gap.len() > 1 && gap.contains(' ') {
                    break;
                }
                let Some(next) = node.next.get(key.as_ref()) else {
                    break;
                };
                found.extend(next.ids.iter().map(|id| (*id, start..index + 1)));
                node = next;
            }
        }
        found
    }
}
