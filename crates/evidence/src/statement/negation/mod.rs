//! Finds a word that the statement negates and its evidence does not, or the other way round.
//!
//! Each word of the statement is compared with the place in the evidence that has the same word, or
//! its opposite, among the most similar words. The two contradict each other only if they speak of
//! the same case, and the side without the negation has no word that could stand for one.

mod place;
mod stand_in;

use self::{
    place::{Place, SHORT_REACH, places},
    stand_in::{has_stand_in, is_affirmed},
};
use super::{
    Texts,
    clause::{Clause, Role, clauses, is_negation},
    lexemes::Kind,
    prose::{Prose, Token, stems},
    vocabulary::Sense,
};

/// Of this many content words around a compared word, at most one is not its source's.
const STEMS_PER_NEW_STEM: usize = 2;

/// The same for a pair of opposites, which a sentence on the other case has too.
const STEMS_PER_NEW_STEM_WITH_OPPOSITE: usize = 4;

/// A clause with no other content word repeats one that has all of its words, if it has this many.
const MIN_REPEATED_WORDS: usize = 3;

/// Whether the statement says the opposite of what its evidence says with the same words.
pub(super) fn is_reversed(texts: &Texts) -> bool {
    if !can_differ(texts) {
        return false;
    }
    let evidence: Vec<_> = texts.evidence.sentences().iter().map(clauses).collect();
    let statement: Vec<_> = texts.statement.sentences().iter().map(clauses).collect();
    let evidence = places(&evidence);

    let mut judged = places(&statement);
    judged.retain(|it| it.clause.role != Role::Contrast);
    judged.into_iter().any(|stated| {
        let is_match = |it: &&Place<'_>| it.stem == stated.stem || stated.is_opposite_of(**it);
        let matches: Vec<_> = evidence.iter().filter(is_match).collect();
        // Mostly no place differs, and then it does not matter which is the most similar.
        if !(matches.iter()).any(|it| differ_in_polarity(stated, **it, texts)) {
            return false;
        }
        let sources: Vec<_> = matches
            .into_iter()
            .map(|it| (stated.likeness(*it), *it))
            .collect();
        let Some(best) = sources.iter().map(|(likeness, _)| *likeness).max() else {
            return false;
        };
        // A word is seldom negated, so where the evidence does that too, a poorer likeness will do.
        let is_negated_too = |((in_clause, _), source): &((usize, usize), Place<'_>)| {
            stated.is_after_negation()
                && source.is_after_negation()
                && 2 * in_clause >= best.0.max(1)
        };
        let closest = sources
            .iter()
            .filter(|it| it.0 == best || is_negated_too(it));
        let mut closest = closest.map(|(_, source)| *source);
        closest
            .clone()
            .all(|source| differ_in_polarity(stated, source, texts))
            && closest.any(|source| is_same_case(stated, source, texts))
    })
}

/// Without a negation or a pair of opposites, the clauses need not be looked at.
fn can_differ(texts: &Texts) -> bool {
    let (stated, known) = (&texts.statement, &texts.evidence);
    let has_opposite_in = |one: &Prose, other: &Prose| {
        let mut with_opposites = one.tokens().filter(|it| it.has_opposites());
        with_opposites.any(|word| other.tokens().any(|it| word.is_opposite_of(it)))
    };
    stated.tokens().chain(known.tokens()).any(is_negation)
        || has_opposite_in(stated, known)
        || has_opposite_in(known, stated)
}

/// Whether one of two places affirms what the other denies.
fn differ_in_polarity(stated: Place<'_>, source: Place<'_>, texts: &Texts) -> bool {
    // "If it is not set" does not deny that it can be set.
    if (stated.clause.role == Role::Condition) != (source.clause.role == Role::Condition) {
        return false;
    }
    if stated.stem != source.stem {
        // "Safe" and "unsafe" contradict each other, unless one says "not safe".
        return is_affirmed(stated, source) && is_affirmed(source, stated);
    }
    // "Names that do not conform are rejected" says that names conform.
    let has_added = stated.is_head_of_negation()
        && is_unanswered(stated, source)
        && !has_stand_in(stated, source);
    let has_removed = is_unanswered(source, stated)
        && !is_denied_twice(source, stated)
        && !may_deny_in_new_words(stated, source, texts);
    has_added || has_removed
}

/// "It never returns an invalid name" says that it returns names.
fn is_denied_twice(negated: Place<'_>, plain: Place<'_>) -> bool {
    let sentence = negated.clause.sentence;
    let mut rest = negated.clause.tokens[negated.before.len() + 1..]
        .iter()
        .take(SHORT_REACH);
    rest.any(|it| sentence.has_form_of(it, Sense::Denial) && !it.is_in(plain.clause.tokens))
}

/// No list has every word like "saves" in "it saves users from looking". But such a word is new, and
/// stands between the subject and the word that it denies, unless that has become the subject.
fn may_deny_in_new_words(stated: Place<'_>, source: Place<'_>, texts: &Texts) -> bool {
    // "No gate stays open long" negates its subject, so any word of "is open briefly" may do it.
    let negates_subject = matches!(source.before, [only] if is_negation(only));
    let near = if negates_subject {
        stated.clause.tokens
    } else {
        stated.before
    };
    let mut near = near.iter().filter(|it| tells_case(it, stated));
    let is_new = |token: &Token| !texts.known_tokens().any(|it| token.is_akin_to(it));
    let has_subject = |place: Place<'_>| stems(place.before).next().is_some();
    let has_become_subject =
        stated.before.is_empty() && stated.clause.index == 0 && has_subject(source);
    if !negates_subject {
        // The first word is the subject, which a model often names anew.
        near.next();
    }
    has_become_subject || near.any(is_new)
}

/// Whether the word at `negated` is negated, and affirmed in the same role at `plain`.
fn is_unanswered(negated: Place<'_>, plain: Place<'_>) -> bool {
    let Some(negation) = negated.negation(plain) else {
        return false;
    };
    // "Without a flag" denies only "with a flag", "those that do not pay" only "those that pay", and
    // "not at the proxy" not every mention of one.
    let has_same_role = if negation.is_narrow {
        plain.follows(Sense::With)
    } else if negation.is_relative {
        plain.follows(Sense::Relative)
    } else if negated.clause.role == Role::Contrast {
        stems(plain.before).any(|it| negated.sentence_has(it))
    } else {
        true
    };
    has_same_role && negated.token.is_code == plain.token.is_code && is_affirmed(plain, negated)
}

/// Whether the words around `stated` are mostly those around `source`, and none comes from another
/// place in the evidence. With such a word, a model combines two facts: "Large images are scaled.
/// Animations are left alone" supports "Animations are not scaled".
fn is_same_case(stated: Place<'_>, source: Place<'_>, texts: &Texts) -> bool {
    // Where the source says "it", or has no subject, the statement takes one from elsewhere.
    let takes_subject = source.clause.tokens.iter().any(|it| it.has(Sense::Pronoun))
        || source
            .before
            .iter()
            .all(|it| it.stem.is_none() || it.has(Sense::Light));
    let mut counts = Counts::default();
    for token in stated.governing().filter(|it| tells_case(it, stated)) {
        let is_subject = takes_subject && token.is_in(stated.before) && !token.is_number();
        let is_in_evidence = texts.evidence.tokens().any(|it| token.is_same_word(it));
        if source.governing().any(|it| token.is_akin_to(it)) || (is_subject && is_in_evidence) {
            counts.shared += 1;
        } else if texts.context.tokens().any(|it| token.is_same_word(it)) {
            counts.from_context += 1;
        } else if is_in_evidence && !is_topic(token, source, texts) {
            return false;
        } else if token.is_in(stated.clause.tokens) || stated.clause.role == Role::Condition {
            counts.new += 1;
        }
    }
    if counts.shared == 0 {
        return is_verbatim(stated, source);
    }
    let stems_per_new_stem = if stated.stem == source.stem {
        STEMS_PER_NEW_STEM
    } else {
        STEMS_PER_NEW_STEM_WITH_OPPOSITE
    };
    counts.new * stems_per_new_stem <= counts.shared + counts.from_context + counts.new + 1
}

/// Where the words around a stated one come from.
#[derive(Default)]
struct Counts {
    shared: usize,
    from_context: usize,
    new: usize,
}

/// Whether a token near `stated` helps to tell what the statement is about.
fn tells_case(token: &Token, stated: Place<'_>) -> bool {
    let is_other_word = token.stem.as_deref().is_some_and(|it| it != stated.stem);
    (is_other_word && !token.has(Sense::Light)) || token.is_number()
}

/// Whether a word is in most sentences of the evidence, or in that of `source` but in no clause that
/// sets another case apart.
fn is_topic(token: &Token, source: Place<'_>, texts: &Texts) -> bool {
    let own = source.clause;
    let has_same_case = |clause: &&Clause<'_>| {
        let mut tokens = clause.tokens.iter();
        let makes_exception = tokens.any(|it| own.sentence.has_form_of(it, Sense::Denial));
        clause.index < own.index || (clause.part == own.part && !makes_exception)
    };
    let mut near = source.all.iter().filter(has_same_case);
    let sentences = texts.evidence.sentences();
    let mentions = sentences
        .iter()
        .filter(|it| token.is_in(&it.tokens))
        .count();
    (!token.is_number() && near.any(|it| token.is_in(it.tokens)))
        || (mentions > 1 && 2 * mentions >= sentences.len())
}

fn is_verbatim(stated: Place<'_>, source: Place<'_>) -> bool {
    let mut words: Vec<_> = stated.clause.tokens.iter().collect();
    words.retain(|it| it.kind == Kind::Word && !is_negation(it));
    words.len() >= MIN_REPEATED_WORDS && words.iter().all(|it| it.is_in(source.clause.tokens))
}
