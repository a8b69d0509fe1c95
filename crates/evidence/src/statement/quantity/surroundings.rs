//! Finds numbers that the evidence has, but says about something else.
//!
//! What a number is about is judged by the words around it.

use std::collections::BTreeSet;

use super::{
    REPETITIONS, is_same_amount,
    read::{Form, Quantity},
};
use crate::statement::{
    clause::{is_negation, last_clause_backwards},
    lexemes::Kind,
    prose::{Token, stems},
    vocabulary::Sense,
};

/// A content word tells more about a number than a preposition like "from" does.
const STEM_WEIGHT: usize = 2;

/// Among at most this many words around a number, each tells what it is about.
const FEW_STEMS: usize = 4;

/// A word like "default" among this many first tokens holds for the whole sentence.
const OPENING_TOKENS: usize = 3;

/// A numeral of this many digits that has no unit is more likely a year or a port than a count.
const MIN_LABEL_DIGITS: usize = 4;

/// A quantity with the words that belong to it.
pub(super) struct Surroundings<'a> {
    quantity: &'a Quantity<'a>,
    stems: BTreeSet<&'a str>,
    /// The word that stands directly before it.
    word_before: Option<&'a str>,
    /// The last content word before it in its clause, such as "port" or "released".
    label: Option<&'a str>,
    /// The content word that stands directly after it, which is what it counts.
    thing: Option<&'a str>,
    /// Whether one of its words is like "default".
    has_key_label: bool,
}

impl<'a> Surroundings<'a> {
    /// The surroundings of the quantities that stand for themselves. The words of a sentence are
    /// shared out among those of one dimension, since only they can be taken for each other.
    pub(super) fn of_all(quantities: &'a [Quantity<'a>]) -> Vec<Self> {
        let mut own: Vec<_> = quantities.iter().collect();
        own.retain(|it| match it.form {
            Form::Digits | Form::Words => true,
            Form::Implied => !it.units.is_empty(),
            Form::Embedded => false,
        });
        let mut groups: Vec<Vec<_>> = Vec::new();
        for sentence in own.chunk_by_mut(|a, b| std::ptr::eq(a.sentence, b.sentence)) {
            sentence.sort_by_key(|it| dimension(it));
            groups.extend(
                sentence
                    .chunk_by(|a, b| dimension(a) == dimension(b))
                    .map(Vec::from),
            );
        }
        let mut found: Vec<Self> = Vec::new();
        for group in groups {
            let tokens = &group[0].sentence.tokens;
            let mut start = 0;
            for (index, quantity) in group.iter().enumerate() {
                let end = match group.get(index + 1) {
                    Some(next) => {
                        let between = tokens.get(quantity.span.end..next.span.start);
                        quantity.span.end + border_in(between.unwrap_or_default())
                    }
                    None => tokens.len(),
                };
                let before = tokens.get(start..quantity.span.start).unwrap_or_default();
                let mut place = Self::new(quantity, before, &tokens[quantity.span.end..end]);
                // In "3600 (one hour)", both numbers are about the same thing.
                if let ([bracket], Some(last)) = (before, found.last())
                    && bracket.is_among(&["("])
                {
                    place.stems.extend(&last.stems);
                    place.has_key_label |= last.has_key_label;
                }
                found.push(place);
                start = end;
            }
            let first = found.len() - group.len();
            for list in found[first..].chunk_by_mut(|a, b| are_listed(a.quantity, b.quantity)) {
                let stems: BTreeSet<_> = list.iter().flat_map(|it| it.stems.clone()).collect();
                let has_key_label = list.iter().any(|it| it.has_key_label);
                for place in list {
                    (place.stems, place.has_key_label) = (stems.clone(), has_key_label);
                }
            }
        }
        found
    }

    fn new(quantity: &'a Quantity<'a>, before: &'a [Token], after: &'a [Token]) -> Self {
        let word_before = before.last().filter(|token| token.kind == Kind::Word);
        // A hyphen can join the two, as in "a 2-space indent".
        let thing = after
            .iter()
            .find(|it| !(it.is_attached && it.is_among(&["-"])));
        let is_key_label = |token| quantity.sentence.has_form_of(token, Sense::KeyLabel);
        Self {
            quantity,
            has_key_label: before.iter().chain(after).any(is_key_label),
            stems: stems(before).chain(stems(after)).collect(),
            word_before: word_before.map(|token| token.lowercase.as_str()),
            label: last_clause_backwards(before).find_map(|token| token.stem.as_deref()),
            thing: thing.and_then(|token| token.stem.as_deref()),
        }
    }

    fn likeness(&self, other: &Self) -> usize {
        let has_same_word = self.word_before.is_some() && self.word_before == other.word_before;
        STEM_WEIGHT * self.stems.intersection(&other.stems).count() + usize::from(has_same_word)
    }

    fn has_amount_of(&self, other: &Self) -> bool {
        is_same_amount(self.quantity, other.quantity)
    }

    /// The greatest likeness to any of `sources` that has the amount of `holder`.
    fn likeness_to_amount(&self, holder: &Self, sources: &[Self]) -> Option<usize> {
        let with_amount = sources.iter().filter(|it| it.has_amount_of(holder));
        with_amount.map(|source| self.likeness(source)).max()
    }

    /// Whether `rival` has every word that this place shares with `own`, and more.
    fn prefers(&self, rival: &Self, own: &Self) -> bool {
        let shared = |other: &Self| &self.stems & &other.stems;
        // "By default, it listens on port 80 and starts 4 workers" gives two defaults.
        let counts_same_thing = self.thing.is_some() && self.thing == own.thing;
        let default_covers_own = own.has_key_label
            || own
                .quantity
                .before()
                .iter()
                .take(OPENING_TOKENS)
                .any(|it| it.has(Sense::KeyLabel));
        let (with_rival, with_own) = (shared(rival), shared(own));
        // One more word can be there by chance, unless it is among the few that the rival has.
        let is_telling = |stem: &str| rival.label == Some(stem) || rival.stems.len() <= FEW_STEMS;
        let has_more = with_rival.is_superset(&with_own)
            && match Vec::from_iter(with_rival.difference(&with_own))[..] {
                [] => false,
                [only] => is_telling(only),
                _ => true,
            };
        let has_place = self.has_place_of(rival);
        (has_more && (has_place || !with_own.is_empty()))
            || (has_place && with_own.is_empty())
            || (self.thing.is_some() && self.thing == rival.thing && own.thing != rival.thing)
            || (self.has_key_label
                && rival.has_key_label
                && !default_covers_own
                && !counts_same_thing)
    }

    /// Whether `other` stands between the same words, and could be a value of the same thing.
    fn has_place_of(&self, other: &Self) -> bool {
        let has_same_thing = self.thing.is_some() && self.thing == other.thing;
        // A count in words is told by what it counts alone, since a model may count for itself.
        let can_have_label = self.quantity.form == Form::Digits || !self.quantity.units.is_empty();
        let has_same_label = can_have_label && self.label.is_some() && self.label == other.label;
        has_same_thing || has_same_label
    }
}

/// Whether nothing but a comma or a word like "or" stands between two quantities.
fn are_listed(one: &Quantity<'_>, next: &Quantity<'_>) -> bool {
    let joins = |it: &Token| it.has(Sense::ListJoiner) || it.is_among(&[",", "/"]);
    let between = one.sentence.tokens.get(one.span.end..next.span.start);
    match between {
        Some([joiner]) => joins(joiner),
        Some([plus, joiner]) => plus.is_among(&["+"]) && joins(joiner),
        _ => false,
    }
}

/// How many of the tokens between two quantities belong to the first.
fn border_in(between: &[Token]) -> usize {
    let is_major = |pair: &[Token]| pair[0].is_among(&[","]) && pair[1].separates_parts();
    let border = between.windows(2).position(is_major);
    let border = border.or_else(|| between.iter().position(|it| it.is_among(&[",", ";"])));
    let border = border.or_else(|| between.iter().position(Token::separates_parts));
    let border = border.or_else(|| between.iter().position(Token::separates_clauses));
    // Within one clause, the first keeps only the thing that it counts.
    border.unwrap_or(usize::from(
        between.first().is_some_and(|it| it.stem.is_some()),
    ))
}

/// What a quantity measures. "Three times" is a mere count.
fn dimension(quantity: &Quantity<'_>) -> Option<&'static str> {
    let dimension = quantity.units.first().map(|unit| unit.dimension);
    dimension.filter(|it| *it != REPETITIONS)
}

/// What two quantities share if one could stand for the other.
#[derive(PartialEq)]
enum Shape {
    /// It has a unit of this dimension.
    Measure(&'static str),
    /// It looks like a version or a fraction.
    Dotted,
    /// It looks like a year or a port.
    Long,
    Count,
}

fn shape(quantity: &Quantity<'_>) -> Shape {
    let reading = quantity.readings.last().map_or("", String::as_str);
    let numeral = &quantity.sentence.tokens[quantity.span.start].written;
    match quantity.units.first() {
        Some(unit) if !quantity.borrows_unit => Shape::Measure(unit.dimension),
        _ if reading.len() >= MIN_LABEL_DIGITS && !reading.contains('.') => Shape::Long,
        _ if reading.contains('.') || numeral.contains('.') => Shape::Dotted,
        _ => Shape::Count,
    }
}

/// Whether two stated quantities fit each other's place in the evidence better than their own.
pub(super) fn has_exchange(stated: &[Surroundings<'_>], evidence: &[Surroundings<'_>]) -> bool {
    stated.iter().enumerate().any(|(index, one)| {
        let mut earlier = stated[..index].iter();
        earlier.any(|other| are_exchanged(one, other, evidence))
    })
}

fn are_exchanged(
    one: &Surroundings<'_>,
    other: &Surroundings<'_>,
    evidence: &[Surroundings<'_>],
) -> bool {
    let gain = |place: &Surroundings<'_>, rival: &Surroundings<'_>| {
        let own = place.likeness_to_amount(place, evidence)?;
        place
            .likeness_to_amount(rival, evidence)?
            .checked_signed_diff(own)
    };
    let Some((first, second)) = gain(one, other).zip(gain(other, one)) else {
        return false;
    };
    // If only one fits better, the words must be clearly its own. Within a clause, those between two
    // numbers can belong to either.
    let is_apart = !std::ptr::eq(one.quantity.clause(), other.quantity.clause())
        && !one.stems.is_empty()
        && !other.stems.is_empty();
    let word = STEM_WEIGHT.cast_signed();
    let one_fits_better = is_apart && first.min(second) > -word && first + second >= word;
    are_alike(one.quantity, other.quantity) && (first.min(second) > 0 || one_fits_better)
}

/// Whether one quantity could be taken for the other, unlike a year and a version.
fn are_alike(one: &Quantity<'_>, other: &Quantity<'_>) -> bool {
    let shapes = [shape(one), shape(other)];
    dimension(one) == dimension(other)
        && !(shapes.contains(&Shape::Long) && shapes.contains(&Shape::Dotted))
}

/// Whether a stated quantity stands where the evidence has another, which the statement leaves out.
/// Otherwise "9 disks" would pass for "three disks" in a file that is dated September.
pub(super) fn has_replacement(
    stated: &[Surroundings<'_>],
    evidence: &[Surroundings<'_>],
    context: &[Surroundings<'_>],
) -> bool {
    // "It was not the default in 1.8" puts a number in another's place on purpose.
    let is_denied = |place: &Surroundings<'_>| place.quantity.part().iter().any(is_negation);
    let mut judged = stated.iter().filter(|it| !it.quantity.borrows_unit);
    judged.any(|place| {
        let mut own: Vec<_> = evidence.iter().chain(context).collect();
        own.retain(|source| source.has_amount_of(place));
        evidence.iter().any(|rival| {
            let is_preferred = match own[..] {
                [] => place.has_place_of(rival),
                _ => own.iter().all(|own| place.prefers(rival, own)),
            };
            is_preferred
                && (!is_denied(place) || is_denied(rival))
                && (shape(place.quantity) == shape(rival.quantity)
                    || (place.has_key_label
                        && rival.has_key_label
                        && are_alike(place.quantity, rival.quantity)))
                && !stated.iter().any(|it| it.has_amount_of(rival))
        })
    })
}

/// Whether a word like "one" or "once" stands between the very words between which the evidence has
/// only other numbers. Elsewhere such a word is mostly no number at all.
pub(super) fn has_implied_replacement(stated: &[Quantity<'_>], evidence: &[Quantity<'_>]) -> bool {
    fn around<'a>(quantity: &'a Quantity<'a>) -> Surroundings<'a> {
        Surroundings::new(quantity, quantity.before(), quantity.after())
    }
    let mut implied = stated.iter().filter(|it| it.form == Form::Implied);
    implied.any(|quantity| {
        let place = around(quantity);
        let mut rivals: Vec<_> = evidence.iter().map(around).collect();
        rivals.retain(|it| {
            it.quantity.form != Form::Embedded
                && (it.label, it.word_before, it.thing)
                    == (place.label, place.word_before, place.thing)
        });
        let is_stated =
            |rival: &Surroundings<'_>| stated.iter().any(|it| is_same_amount(rival.quantity, it));
        place.label.is_some() && !rivals.is_empty() && !rivals.iter().any(is_stated)
    })
}
