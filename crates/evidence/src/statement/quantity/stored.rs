//! Checks the digits of a sentence that was accepted before.

use std::collections::BTreeSet;

use super::{
    Known,
    numeral::{reading_of, readings},
    read::{Form, Quantity, quantities},
};
use crate::statement::{
    Texts,
    lexemes::Kind,
    prose::Prose,
    vocabulary::{Sense, Vocabulary},
};

/// Whether each number in digits is known in any way at all. Every release has demanded this much.
///
/// Paid wording depends on it, so it may only ever become laxer.
pub(in crate::statement) fn has_only_known_digits(texts: &Texts, known_text: &str) -> bool {
    let known = Known::of(texts);
    let mut unbacked = quantities(&texts.statement);
    unbacked.retain(|it| matches!(it.form, Form::Digits | Form::Embedded));
    unbacked.retain(|it| !known.all().any(|source| known.backs(source, it)));
    if unbacked.is_empty() {
        return true;
    }
    let mut values = BTreeSet::new();
    for language in Vocabulary::LANGUAGES {
        values.extend(loose_values(&Prose::read_as(known_text, language)));
    }
    let is_known = |numeral: &str| readings(numeral).iter().any(|it| values.contains(it));
    unbacked.iter().all(|quantity: &Quantity<'_>| {
        let tokens = quantity.sentence.tokens[quantity.span.clone()].iter();
        let mut numerals = tokens.filter(|token| token.kind == Kind::Numeral);
        numerals.all(|token| is_known(&token.written))
    })
}

/// The values of a text's numbers, and of each word and numeral in them.
fn loose_values(prose: &Prose) -> Vec<String> {
    let mut values = Vec::new();
    for quantity in quantities(prose) {
        values.extend(quantity.readings.into_iter().chain(quantity.items));
    }
    for token in prose.tokens() {
        if token.kind == Kind::Numeral {
            values.extend(readings(&token.written));
        }
        for sense in token.senses {
            if let Sense::Number(value) | Sense::Multiplier(value) = sense {
                values.push(reading_of(*value));
            }
        }
    }
    values
}
