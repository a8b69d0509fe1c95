//! Finds the quantities of a text: each number with its sign, its unit and its bound.

use std::ops::Range;

use super::numeral::{GROUP_DIGITS, list_items, reading_of, readings};
use crate::statement::{
    lexemes::Kind,
    prose::{Prose, Sentence, Token},
    vocabulary::{Bound, Measure, Sense},
};

const MINUS_SIGNS: &[&str] = &["-", "−", "–"];

/// After one of these, a dash is a minus sign although no space stands before it.
const SIGNS_BEFORE_MINUS: &[&str] = &["(", "[", "=", ":", ",", "\"", "'", "<", ">"];

/// These signs join numerals to one date, address or range.
const NUMERAL_JOINERS: &[&str] = &["-", "–", "/", ":"];

/// What a rate counts has at most this many words.
const MAX_THING_WORDS: usize = 2;

/// Between a bound and its number, a name of at most this many words can stand, as in "at least
/// Python version 3".
const MAX_NAME_WORDS: usize = 2;

/// How a number is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Digits,
    /// Digits within a name like `EC2`, or after the first part of a date or an address.
    Embedded,
    Words,
    /// A word that is often meant as no number, such as "one", "both" or "a day".
    Implied,
}

/// A number in its sentence.
pub(super) struct Quantity<'a> {
    pub(super) sentence: &'a Sentence,
    /// The tokens of its number and its unit.
    pub(super) span: Range<usize>,
    pub(super) form: Form,
    /// The values that it can stand for, without their sign.
    pub(super) readings: Vec<String>,
    /// The values that it holds if it is a list like `1,2,3`.
    pub(super) items: Vec<String>,
    pub(super) is_negative: bool,
    /// What its unit can mean: `m` is a minute or a metre.
    pub(super) units: Vec<Measure>,
    /// Whether the unit is that of the next number in a list, which is only a guess.
    pub(super) borrows_unit: bool,
    /// The unit that it is a rate of, as in "per second".
    pub(super) per: Option<Measure>,
    pub(super) bound: Option<Bound>,
    /// The position of its bound in the sentence, if that stands before it.
    pub(super) bound_at: Option<usize>,
}

/// All quantities of a text, in order.
pub(super) fn quantities(prose: &Prose) -> Vec<Quantity<'_>> {
    prose.sentences().iter().flat_map(in_sentence).collect()
}

fn in_sentence(sentence: &Sentence) -> Vec<Quantity<'_>> {
    let mut found: Vec<Quantity<'_>> = Vec::new();
    let mut index = 0;
    while index < sentence.tokens.len() {
        let follows_quantity = found.last().is_some_and(|last| last.span.end == index);
        let number = in_digits(sentence, index)
            .or_else(|| in_words(sentence, index))
            .or_else(|| implied(sentence, index, follows_quantity));
        match number {
            Some(mut quantity) => {
                if quantity.form != Form::Embedded {
                    quantity.is_negative = quantity.has_minus();
                    quantity.read_bound();
                }
                index = quantity.span.end;
                found.push(quantity);
            }
            None => index += 1,
        }
    }
    for later in (1..found.len()).rev() {
        if let [earlier, later] = &mut found[later - 1..=later] {
            earlier.borrow_unit(later);
        }
    }
    found
}

fn in_digits(sentence: &Sentence, start: usize) -> Option<Quantity<'_>> {
    let tokens = &sentence.tokens;
    let numeral = &tokens[start];
    if numeral.kind != Kind::Numeral {
        return None;
    }
    let form = if is_embedded(&tokens[..=start]) {
        Form::Embedded
    } else {
        Form::Digits
    };
    let mut groups = spaced_groups(&tokens[start..]);
    if form == Form::Embedded {
        groups.truncate(1);
    }
    let mut values = readings(&groups.concat());
    let mut end = start + groups.len();
    if let Some(factor) = tokens.get(end).and_then(multiplier) {
        let numbers = values.iter().filter_map(|it| it.parse::<f64>().ok());
        let products: Vec<_> = numbers.map(|it| reading_of(it * factor)).collect();
        if !products.is_empty() {
            values = products;
            end += 1;
        }
    }
    let mut quantity = Quantity::new(sentence, start..end, form, values);
    quantity.items = list_items(&numeral.written);
    // `404 500` can also be two numbers, unlike `10 000`.
    if groups.len() > 1 && groups.iter().all(|group| !group.starts_with('0')) {
        quantity.items = groups.iter().flat_map(|group| readings(group)).collect();
    }
    Some(quantity)
}

/// The first numeral, and those after it that can be its thousands, as in `1 500 000`.
fn spaced_groups(tokens: &[Token]) -> Vec<&str> {
    let is_plain = |token: &Token| token.written.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = vec![tokens[0].written.as_str()];
    if is_plain(&tokens[0]) && tokens[0].written.len() <= GROUP_DIGITS {
        let rest = tokens[1..].iter();
        let rest = rest.take_while(|it| is_plain(it) && it.written.len() == GROUP_DIGITS);
        groups.extend(rest.map(|token| token.written.as_str()));
    }
    groups
}

/// Whether the numeral at the end of `tokens` continues a name or another numeral.
fn is_embedded(tokens: &[Token]) -> bool {
    match tokens {
        [.., numeral] if !numeral.is_attached => false,
        // A version may have a `v` before it, and scripts without spaces attach every number.
        [.., word, _] if word.kind == Kind::Word => {
            word.written.is_ascii() && word.lowercase != "v" && !word.has(Sense::Currency)
        }
        [.., first, joiner, _] => {
            first.kind == Kind::Numeral && joiner.is_attached && joiner.is_among(NUMERAL_JOINERS)
        }
        _ => false,
    }
}

fn in_words(sentence: &Sentence, start: usize) -> Option<Quantity<'_>> {
    let tokens = &sentence.tokens[start..];
    // A lone symbol like `k` multiplies only digits.
    if tokens[0].kind != Kind::Word || tokens[0].written.len() == 1 {
        return None;
    }
    let (senses, length) = match number_sense(&tokens[0]) {
        Some(_) => number_phrase(tokens),
        None => (sentence.vocabulary().split_number(&tokens[0].lowercase)?, 1),
    };
    let value = value_of(&senses);
    // "One" and "zero" are mostly a pronoun, an article or a part of a word like "non-zero".
    let form = if value <= 1.0 {
        Form::Implied
    } else {
        Form::Words
    };
    let span = start..start + length;
    Some(Quantity::new(sentence, span, form, vec![reading_of(value)]))
}

/// The senses of the words that make one number, like "two hundred and five", and the number of
/// tokens that they take.
fn number_phrase(tokens: &[Token]) -> (Vec<Sense>, usize) {
    let sense_at = |index: usize| tokens.get(index).and_then(number_sense);
    let mut senses = Vec::from_iter(sense_at(0));
    let mut length = 1;
    while let (Some(last), Some(next)) = (senses.last(), tokens.get(length)) {
        let follows_multiplier = matches!(last, Sense::Multiplier(_));
        let is_joined =
            next.is_among(&["-"]) || (follows_multiplier && next.has(Sense::NumberJoiner));
        let at = length + usize::from(is_joined);
        let continues = match (*last, sense_at(at), sense_at(at + 1)) {
            // "One hundred and two hundred" are two numbers.
            (Sense::Multiplier(size), Some(Sense::Number(_)), Some(Sense::Multiplier(then))) => {
                then < size
            }
            (Sense::Multiplier(_), Some(Sense::Number(_)), _) => true,
            (Sense::Number(tens), Some(Sense::Number(ones)), _) => tens >= 20.0 && ones < 10.0,
            (_, Some(Sense::Multiplier(_)), _) => !next.has(Sense::NumberJoiner),
            _ => false,
        };
        if !continues {
            break;
        }
        senses.extend(sense_at(at));
        length = at + 1;
    }
    (senses, length)
}

/// Adds up the parts of a number in words. A multiplier takes all smaller parts before it.
fn value_of(senses: &[Sense]) -> f64 {
    let mut terms: Vec<f64> = Vec::new();
    for sense in senses {
        match *sense {
            Sense::Number(value) => terms.push(value),
            Sense::Multiplier(size) => {
                let larger = terms.iter().take_while(|term| **term >= size).count();
                let count: f64 = terms.drain(larger..).sum();
                terms.push(count.max(1.0) * size);
            }
            _ => {}
        }
    }
    terms.iter().sum()
}

fn number_sense(token: &Token) -> Option<Sense> {
    let mut senses = token.senses.iter().copied();
    senses.find(|sense| matches!(sense, Sense::Number(_) | Sense::Multiplier(_)))
}

fn multiplier(token: &Token) -> Option<f64> {
    match number_sense(token)? {
        Sense::Multiplier(size) => Some(size),
        _ => None,
    }
}

fn implied(sentence: &Sentence, start: usize, follows_quantity: bool) -> Option<Quantity<'_>> {
    let tokens = &sentence.tokens;
    let with_value = |value| {
        let readings = vec![reading_of(value)];
        Quantity::new(sentence, start..start + 1, Form::Implied, readings)
    };
    for sense in tokens[start].senses {
        match *sense {
            Sense::ImpliedNumber(value) => {
                let mut quantity = with_value(value);
                // "Half an hour" is an amount, and "the third day" is none.
                if value >= 1.0 {
                    quantity.units.clear();
                }
                return Some(quantity);
            }
            // "For a day" is an amount, unlike "twice a day", "a second try" and "a bit".
            Sense::Article if !follows_quantity => {
                let quantity = with_value(1.0);
                let is_time = quantity.units.iter().any(|it| it.dimension == "time");
                let next = tokens.get(quantity.span.end);
                let has_bound = quantity.before().last().and_then(Token::bound_before);
                if has_bound.is_some_and(|it| matches!(it, Bound::AtLeast | Bound::AtMost)) {
                    return Some(quantity);
                }
                if is_time && next.is_none_or(|next| next.stem.is_none()) {
                    return Some(quantity);
                }
            }
            _ => {}
        }
    }
    None
}

/// The units that a token can stand for.
pub(super) fn units_of(token: &Token) -> impl Iterator<Item = Measure> {
    token.senses.iter().filter_map(|sense| match sense {
        Sense::Unit(unit) => Some(*unit),
        _ => None,
    })
}

impl<'a> Quantity<'a> {
    /// The number in the tokens at `span`, with the unit that stands beside it.
    fn new(sentence: &'a Sentence, span: Range<usize>, form: Form, readings: Vec<String>) -> Self {
        let mut quantity = Self {
            sentence,
            span,
            form,
            readings,
            items: Vec::new(),
            is_negative: false,
            units: Vec::new(),
            borrows_unit: false,
            per: None,
            bound: None,
            bound_at: None,
        };
        quantity.read_unit();
        quantity.read_rate();
        quantity
    }

    /// The tokens of its sentence that stand before it.
    pub(super) fn before(&self) -> &'a [Token] {
        &self.sentence.tokens[..self.span.start]
    }

    /// The tokens of its sentence that stand after it.
    pub(super) fn after(&self) -> &'a [Token] {
        &self.sentence.tokens[self.span.end..]
    }

    /// The tokens around it up to the next "and" or "but".
    pub(super) fn part(&self) -> &'a [Token] {
        self.tokens_between(Token::separates_parts)
    }

    /// The tokens around it up to the next comma or conjunction.
    pub(super) fn clause(&self) -> &'a [Token] {
        self.tokens_between(Token::separates_clauses)
    }

    fn tokens_between(&self, is_border: fn(&Token) -> bool) -> &'a [Token] {
        let start = self
            .before()
            .iter()
            .rposition(is_border)
            .map_or(0, |at| at + 1);
        let rest = self.after().iter().take_while(|it| !is_border(it)).count();
        &self.sentence.tokens[start..self.span.end + rest]
    }

    /// Whether it follows a name or a word like "version", or has a bound that only a version has.
    pub(super) fn may_be_version(&self) -> bool {
        let is_name = |it: &Token| it.stem.is_some() && it.written.contains(char::is_uppercase);
        let word = self.before().last();
        word.is_some_and(|it| it.has(Sense::Version) || is_name(it))
            || matches!(self.bound, Some(Bound::Earlier | Bound::Later))
    }

    /// The numeral before it and the sign between them, if it continues one as in `17-4`.
    pub(super) fn lead(&self) -> Option<(&'a str, &'a str)> {
        match self.before() {
            [.., first, joiner] if self.form == Form::Embedded && first.kind == Kind::Numeral => {
                Some((&first.written, &joiner.written))
            }
            _ => None,
        }
    }

    fn read_unit(&mut self) {
        if let Some(currency) = self.before().last().filter(|it| it.has(Sense::Currency)) {
            // In code, `$1` is a variable.
            if !currency.is_code {
                self.units = units_of(currency).collect();
                self.span.start -= 1;
                return;
            }
        }
        // A hyphen can join the two, as in "a 30-second timeout".
        let hyphens = usize::from(self.after().first().is_some_and(|it| it.is_among(&["-"])));
        let Some((unit, rest)) = self.after()[hyphens..].split_first() else {
            return;
        };
        // Letters that run on into digits are a name or a hash.
        let runs_on = |next: &Token| next.is_attached && next.kind == Kind::Numeral;
        // A single letter is more likely a variable after a word than a unit.
        let is_doubtful = unit.kind == Kind::Word && unit.written.len() == 1;
        let is_spelled = matches!(self.form, Form::Words | Form::Implied);
        if rest.first().is_some_and(runs_on) || (is_doubtful && is_spelled) {
            return;
        }
        self.units = units_of(unit).collect();
        if !self.units.is_empty() {
            self.span.end += hyphens + 1;
        }
    }

    fn read_rate(&mut self) {
        // What is counted stands between, as in "100 requests per second".
        let after = self.after();
        let is_thing = |token: &&Token| token.stem.is_some() && !token.has(Sense::Per);
        let things = after.iter().take(MAX_THING_WORDS).take_while(is_thing);
        if let [per, unit, ..] = &after[things.count()..]
            && per.has(Sense::Per)
        {
            self.per = units_of(unit).next();
        }
    }

    fn read_bound(&mut self) {
        let leading = self.leading_bound();
        // In "only 2.2 or later", the second bound is the one that counts.
        let is_weak = leading.is_none_or(|(_, bound)| bound == Bound::UpTo);
        match (self.trailing_bound(), leading) {
            (Some(bound), _) if is_weak => self.bound = Some(bound),
            (_, Some((at, bound))) => (self.bound_at, self.bound) = (Some(at), Some(bound)),
            _ => {}
        }
    }

    /// The bound that stands before it, with its position.
    fn leading_bound(&self) -> Option<(usize, Bound)> {
        let before = &self.before()[..self.span.start - usize::from(self.is_negative)];
        let is_in_name = |it: &&Token| {
            let is_joiner = it.is_attached && it.is_among(&["-", "."]);
            it.bound_before().is_none()
                && (it.stem.is_some() || it.has(Sense::Version) || is_joiner)
        };
        let name: Vec<_> = before.iter().rev().take_while(is_in_name).collect();
        let at = before.len().checked_sub(name.len() + 1)?;
        let token = &before[at];

        let mut bounds = token.senses.iter().filter_map(|sense| match sense {
            Sense::BoundBefore(bound) => Some(*bound),
            _ => None,
        });
        let is_dated = |bound: &Bound| matches!(bound, Bound::Earlier | Bound::Later);
        let is_version_or_year =
            self.units.is_empty() && self.form == Form::Digits && !self.counts_things();
        let dated = bounds.clone().find(is_dated).filter(|_| is_version_or_year);
        let bound = dated.or_else(|| bounds.find(|it| !is_dated(it)))?;

        // "Under Python 3" and "about port 80" set no bound.
        let is_unmistakable = dated.is_some()
            || token.written.contains(' ')
            || matches!(bound, Bound::AtLeast | Bound::AtMost);
        let words = name.iter().filter(|it| !it.is_attached).count();
        let reaches = name.iter().all(|it| it.has(Sense::Version))
            || (is_unmistakable && token.kind == Kind::Word && words <= MAX_NAME_WORDS);
        // In `->1` and `<td>1`, the bracket compares nothing.
        let is_bracket = token.is_among(&["<", ">"]) && token.is_attached;
        (reaches && !is_bracket).then_some((at, bound))
    }

    /// Whether it is a small whole number before a word that it counts, with no unit after that.
    pub(super) fn counts_things(&self) -> bool {
        let digits = &self.sentence.tokens[self.span.start];
        let mut next = self.after().iter().take(MAX_THING_WORDS);
        let is_thing = |it: &Token| it.stem.is_some() && !it.is_code && !digits.is_code;
        self.after().first().is_some_and(is_thing)
            && next.all(|it| units_of(it).next().is_none())
            && (digits.kind == Kind::Word || digits.written.parse::<u8>().is_ok())
            && !self.may_be_version()
    }

    fn trailing_bound(&self) -> Option<Bound> {
        match self.after() {
            // In `1+2`, the sign adds.
            [plus, rest @ ..] if plus.is_among(&["+"]) => {
                let adds = rest
                    .first()
                    .is_some_and(|it| it.is_attached && it.kind != Kind::Sign);
                plus.bound_after().filter(|_| plus.is_attached && !adds)
            }
            // What is counted can stand between, as in "10 items or more".
            [thing, bound, ..] if thing.stem.is_some() && bound.kind == Kind::Word => {
                thing.bound_after().or(bound.bound_after())
            }
            [bound, ..] => bound.bound_after(),
            [] => None,
        }
    }

    fn has_minus(&self) -> bool {
        let Some((sign, earlier)) = self.before().split_last() else {
            return false;
        };
        let is_attached = self.sentence.tokens[self.span.start].is_attached;
        let stands_free = !sign.is_attached
            || earlier
                .last()
                .is_some_and(|it| it.is_among(SIGNS_BEFORE_MINUS));
        sign.has(Sense::Minus) || (sign.is_among(MINUS_SIGNS) && is_attached && stands_free)
    }

    /// In "5 to 10 minutes", the first number has the unit of the second.
    fn borrow_unit(&mut self, next: &Self) {
        let joins = |it: &Token| it.has(Sense::ListJoiner) || it.is_among(&[",", "-", "–", "/"]);
        let between = self.sentence.tokens.get(self.span.end..next.span.start);
        if self.units.is_empty() && between.is_some_and(|tokens| tokens.iter().all(joins)) {
            self.units = next.units.clone();
            self.borrows_unit = true;
        }
    }
}
