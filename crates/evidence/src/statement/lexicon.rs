//! Remembers what is known of a word, since the same words come up in passage after passage.

use std::{cell::RefCell, rc::Rc};

use foldhash::HashMap;

use super::{
    lexemes::{Kind, kind_of, lexemes},
    vocabulary::{Sense, Vocabulary},
};
use crate::language::Language;

/// What remains of a word without a negating prefix has at least this many letters, so that "unit"
/// is not the opposite of "it". A stem of this length is also akin to those that start with it.
pub(super) const MIN_BASE_LETTERS: usize = 4;

/// A thread forgets its words of a language once it has this many.
const MAX_WORDS: usize = 50_000;

/// The words of one language, by their spelling.
type Words = HashMap<String, Rc<Word>>;

thread_local! {
    static KNOWN: RefCell<HashMap<Language, Words>> = RefCell::default();
}

/// What a token is, wherever it stands.
#[derive(Debug)]
pub(super) struct Word {
    pub(super) kind: Kind,
    pub(super) written: String,
    pub(super) lowercase: String,
    /// Only a word that says something about a subject has a stem.
    pub(super) stem: Option<String>,
    /// The stems of its listed opposites, and its own without a negating prefix.
    opposite_stems: Vec<String>,
}

impl Word {
    /// The word, phrase, numeral or sign that is `written` like this.
    pub(super) fn of(written: &str, language: Language) -> Rc<Self> {
        KNOWN.with_borrow_mut(|known| {
            let words = known.entry(language).or_default();
            if let Some(word) = words.get(written) {
                return Rc::clone(word);
            }
            if words.len() == MAX_WORDS {
                words.clear();
            }
            let word = Rc::new(Self::analyze(written, language));
            words.insert(written.to_owned(), Rc::clone(&word));
            word
        })
    }

    fn analyze(written: &str, language: Language) -> Self {
        let vocabulary = Vocabulary::of(language);
        let (kind, lowercase) = (kind_of(written), written.to_lowercase());
        let entry = vocabulary.entry_at(written, &[lowercase.as_str().into()]);
        let is_content = kind == Kind::Word
            && lexemes(written).count() == 1
            && !language.is_stop_word(&lowercase)
            && !entry.is_some_and(|it| it.senses.iter().any(is_grammar));
        let stem = is_content.then(|| language.stem(&lowercase));

        let mut opposite_stems = Vec::new();
        if let Some(stem) = &stem {
            opposite_stems.extend_from_slice(vocabulary.opposites_of_stem(stem));
            for prefix in &vocabulary.negating_prefixes {
                if let Some(base) = lowercase.strip_prefix(prefix)
                    && base.len() >= MIN_BASE_LETTERS
                {
                    opposite_stems.push(language.stem(base));
                }
            }
        }
        Self {
            kind,
            written: written.to_owned(),
            lowercase,
            stem,
            opposite_stems,
        }
    }

    pub(super) fn has_opposites(&self) -> bool {
        !self.opposite_stems.is_empty()
    }

    /// Whether the two are a pair like "enabled" and "disabled", or like "safe" and "unsafe".
    pub(super) fn is_opposite_of(&self, other: &Self) -> bool {
        let denies = |one: &Self, other: &Self| {
            let stem = other.stem.as_ref();
            stem.is_some_and(|stem| one.opposite_stems.contains(stem))
        };
        denies(self, other) || denies(other, self)
    }
}

fn is_grammar(sense: &Sense) -> bool {
    matches!(
        sense,
        Sense::Filler
            | Sense::Negation
            | Sense::NarrowNegation
            | Sense::Coordinator
            | Sense::Subordinator
            | Sense::Condition
            | Sense::Number(_)
    )
}
