//! A content word among the clauses of its sentence, and how like its place another is.

use std::collections::BTreeSet;

use crate::statement::{
    clause::{Clause, Negation, Role, is_negation},
    prose::Token,
    vocabulary::Sense,
};

/// A word like "with" or "must" belongs to one that follows within this many tokens.
pub(super) const SHORT_REACH: usize = 3;

/// A content word in its clause.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) token: &'a Token,
    pub(super) stem: &'a str,
    /// The tokens of its clause that stand before it.
    pub(super) before: &'a [Token],
    pub(super) clause: &'a Clause<'a>,
    /// All clauses of its sentence.
    pub(super) all: &'a [Clause<'a>],
}

/// The places of all content words, given the clauses of each sentence.
pub(super) fn places<'a>(sentences: &'a [Vec<Clause<'a>>]) -> Vec<Place<'a>> {
    let mut places = Vec::new();
    for all in sentences {
        for clause in all {
            for (position, token) in clause.tokens.iter().enumerate() {
                places.extend(token.stem.as_deref().map(|stem| Place {
                    token,
                    stem,
                    before: &clause.tokens[..position],
                    clause,
                    all,
                }));
            }
        }
    }
    places
}

impl<'a> Place<'a> {
    pub(super) fn sentence_has(self, stem: &str) -> bool {
        self.all.iter().any(|clause| clause.stems.contains(stem))
    }

    pub(super) fn is_after_negation(self) -> bool {
        self.before.iter().any(is_negation)
    }

    pub(super) fn is_head_of_negation(self) -> bool {
        let mut negations = self.clause.negations.iter();
        negations.any(|it| it.head == Some(self.stem))
    }

    pub(super) fn follows(self, sense: Sense) -> bool {
        let mut nearest = self.before.iter().rev().take(SHORT_REACH);
        nearest.any(|token| token.has(sense))
    }

    /// Whether a clause leads up to this one, as "It refuses to read" does to "and write".
    pub(super) fn continues(self, earlier: &Clause<'_>) -> bool {
        let own = self.clause;
        earlier.part == own.part
            && earlier.index < own.index
            && earlier.role == Role::Main
            && matches!(own.role, Role::Main | Role::Contrast)
    }

    /// The tokens whose meaning can bear on its word: those of its clause, and of the clauses that
    /// lead up to that. A condition is read together with its consequence.
    pub(super) fn governing(self) -> impl Iterator<Item = &'a Token> {
        let own = self.clause;
        let clauses = self.all.iter().filter(move |it| {
            let is_conditional =
                it.part == own.part && [own.role, it.role].contains(&Role::Condition);
            it.index == own.index || self.continues(it) || is_conditional
        });
        clauses.flat_map(|it| it.opening.into_iter().chain(it.tokens))
    }

    /// The negation that is about this very word, if the word is compared with `other`.
    pub(super) fn negation(self, other: Self) -> Option<&'a Negation<'a>> {
        let puts_verbs_last = self.clause.sentence.vocabulary().puts_verbs_last;
        if !puts_verbs_last && !self.is_after_negation() {
            return None;
        }
        // If `other` lacks the first negated word, a new word of its own may say the opposite:
        // "does not retry failed payments" can become "gives up on failed payments".
        let has_no_new_word = other.clause.stems.is_subset(&self.clause.stems);
        let own = Some(self.stem);
        let lacks = |head: Option<&str>| head.is_none_or(|it| !other.clause.stems.contains(it));
        let mut negations = self.clause.negations.iter();
        negations
            .find(|it| it.head == own || (it.second == own && has_no_new_word && lacks(it.head)))
    }

    /// How many other words it shares with `source`: in its clause above all, and then in its
    /// sentence.
    pub(super) fn likeness(self, source: Self) -> (usize, usize) {
        let weight = |stem: &&str| {
            usize::from(source.clause.stems.contains(stem)) + usize::from(source.sentence_has(stem))
        };
        let is_other = |stem: &&&str| **stem != self.stem;
        let in_clause = self.clause.stems.iter().filter(is_other);
        let in_sentence: BTreeSet<_> = self.all.iter().flat_map(|it| &it.stems).collect();
        let in_sentence = in_sentence.into_iter().filter(is_other);
        (in_clause.map(weight).sum(), in_sentence.map(weight).sum())
    }

    /// A sentence that has both opposites speaks of both cases, so there they do not count.
    pub(super) fn is_opposite_of(self, other: Self) -> bool {
        self.token.is_opposite_of(other.token)
            && !self.sentence_has(other.stem)
            && !other.sentence_has(self.stem)
    }
}
