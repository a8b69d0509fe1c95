//! Looks for anything on one side of a comparison that could say "not".

use super::place::Place;
use crate::statement::{
    clause::{Clause, Negation},
    prose::Token,
    vocabulary::Sense,
};

/// Whether the word at `place` is plainly affirmed, if it is compared with `other`.
pub(super) fn is_affirmed(place: Place<'_>, other: Place<'_>) -> bool {
    !has_negation(place, other) && !has_stand_in(place, other)
}

/// Whether the sentence of `place` has a negation that can be about its word. One that the sentence
/// of `other` has too, for another word, is about that.
fn has_negation(place: Place<'_>, other: Place<'_>) -> bool {
    let theirs = other.all.iter().flat_map(|clause| &clause.negations);
    let mut repeated: Vec<_> = theirs.filter_map(|it| it.head).collect();
    repeated.retain(|head| *head != other.stem);
    for clause in place.all {
        for negation in &clause.negations {
            let is_about_word = [negation.head, negation.second].contains(&Some(place.stem));
            let twin = repeated.iter().position(|it| Some(*it) == negation.head);
            if let Some(at) = twin.filter(|_| !is_about_word) {
                repeated.swap_remove(at);
            } else if is_about_word || reaches(negation, clause, place, other) {
                return true;
            }
        }
    }
    false
}

/// Whether a negation in the clause `home` can be about the word at `place`.
fn reaches(negation: &Negation<'_>, home: &Clause<'_>, place: Place<'_>, other: Place<'_>) -> bool {
    if negation.is_narrow || negation.is_relative {
        let mut own = negation.head.iter().chain(&negation.second);
        return own.any(|stem| other.clause.stems.contains(stem));
    }
    // "It runs on Linux, but not on Windows" negates for Windows what its first part says.
    let mut shared = home.stems.intersection(&other.clause.stems);
    shared.any(|stem| !place.clause.stems.contains(stem))
        || negation.head.is_none()
        || home.index == place.clause.index
        || place.continues(home)
}

/// Whether a word near `place` could stand for a negation at `other`, as "refuses" does in "refuses
/// to retry". A word that both have cannot.
pub(super) fn has_stand_in(place: Place<'_>, other: Place<'_>) -> bool {
    let sentence = place.clause.sentence;
    let is_bound = |token: &Token| token.bound_before().or(token.bound_after()).is_some();
    let mut near = place
        .governing()
        .filter(|it| !std::ptr::eq(*it, place.token));
    near.any(|token| {
        let mut theirs = other.clause.sentence.tokens.iter();
        let could_stand_in = sentence.has_form_of(token, Sense::Denial)
            || sentence.has_form_of(token, Sense::Restriction)
            // "One must log in to edit" says who cannot edit, but not that one need not log in.
            || (token.has(Sense::Duty) && !place.follows(Sense::Duty))
            // "At most 10" can stand for "not more than 10".
            || theirs.any(|it| (is_bound(token) && is_bound(it)) || token.is_opposite_of(it));
        could_stand_in && !other.governing().any(|it| token.is_akin_to(it))
    })
}
