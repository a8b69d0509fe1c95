//! Checks that the quantities of a statement are those of its evidence, however they are written.

mod bound;
mod numeral;
mod read;
mod stored;
mod surroundings;

pub(super) use self::stored::has_only_known_digits;
use self::{
    read::{Form, Quantity, quantities, units_of},
    surroundings::Surroundings,
};
use super::{
    Objection, Texts,
    prose::Prose,
    vocabulary::{Measure, Sense},
};

/// A model may count up to this many things for itself, as in "there are three options".
const MAX_OWN_COUNT: f64 = 10.0;

/// Two amounts are equal if they differ by less than this share, which allows for binary fractions.
const TOLERANCE: f64 = 1e-9;

/// The vocabulary's name for the dimension of "three times".
const REPETITIONS: &str = "factor";

/// The quantities that a statement may draw on.
struct Known<'a> {
    texts: &'a Texts,
    evidence: Vec<Quantity<'a>>,
    context: Vec<Quantity<'a>>,
    /// The units that are named anywhere. In "the timeout in seconds is 30", one stands apart.
    named_units: Vec<Measure>,
}

/// Compares each quantity's value, sign, unit and bound, and what it is said about.
pub(super) fn check(texts: &Texts) -> Result<(), Objection> {
    if !has_only_known_foreign_digits(texts) {
        return Err(Objection::Number);
    }
    if declares_other_unit(texts) {
        return Err(Objection::Unit);
    }
    let stated = quantities(&texts.statement);
    if stated.is_empty() {
        return Ok(());
    }
    let known = Known::of(texts);
    let may_count = may_count(&stated, &texts.quotes);
    for quantity in &stated {
        known.check(quantity, may_count)?;
    }
    if surroundings::has_implied_replacement(&stated, &known.evidence) {
        return Err(Objection::Misplaced);
    }
    let stated = Surroundings::of_all(&stated);
    let evidence = Surroundings::of_all(&known.evidence);
    if surroundings::has_exchange(&stated, &evidence) {
        return Err(Objection::Exchange);
    }
    if surroundings::has_replacement(&stated, &evidence, &Surroundings::of_all(&known.context)) {
        return Err(Objection::Misplaced);
    }
    Ok(())
}

impl<'a> Known<'a> {
    fn of(texts: &'a Texts) -> Self {
        let mut named_units = Vec::new();
        // On its own, a letter like the `s` of "it's" is no unit.
        let tokens = texts.known_tokens().filter(|it| it.written.len() > 1);
        for unit in tokens.flat_map(units_of) {
            if !named_units.contains(&unit) {
                named_units.push(unit);
            }
        }
        // "In seconds" settles the matter, whatever other units are named.
        let declared = declared_units(&texts.evidence);
        named_units.retain(|it| declared.contains(it) || !has_dimension_of(&declared, it));
        Self {
            texts,
            evidence: quantities(&texts.evidence),
            context: quantities(&texts.context),
            named_units,
        }
    }

    fn all(&self) -> impl Iterator<Item = &Quantity<'a>> {
        self.evidence.iter().chain(&self.context)
    }

    fn check(&self, stated: &Quantity<'_>, may_count: bool) -> Result<(), Objection> {
        let mut sources: Vec<_> = self.all().filter(|it| self.backs(it, stated)).collect();
        // A rate is not backed by the same number elsewhere, if the evidence has it as a rate too.
        let is_rate_of_it = |it: &Quantity<'_>| it.per.is_some() && has_value_of(it, stated);
        if stated.per.is_some() && self.evidence.iter().any(is_rate_of_it) {
            sources.retain(|source| source.per.is_some());
        }
        if sources.is_empty() {
            return self.check_unbacked(stated, may_count);
        }
        // Neither "13-21" nor "12-19" backs "13-19".
        if let Some(lead) = stated.lead()
            && sources.iter().all(|it| it.form == Form::Embedded)
        {
            let continues_lead = |source: &&Quantity<'_>| source.lead() == Some(lead);
            if self.all().any(|it| continues_lead(&it)) && !sources.iter().any(continues_lead) {
                return Err(Objection::Number);
            }
        }
        // A dash within a date or a range may or may not be a sign.
        sources.retain(|it| it.is_negative == stated.is_negative || stated.form == Form::Embedded);
        if sources.is_empty() && stated.form != Form::Implied {
            return Err(Objection::Sign);
        }
        if bound::differs(stated, &sources, self.texts) {
            return Err(Objection::Bound);
        }
        Ok(())
    }

    fn check_unbacked(&self, stated: &Quantity<'_>, may_count: bool) -> Result<(), Objection> {
        let has_unit = !stated.units.is_empty() && !stated.borrows_unit;
        let is_measured = |source: &Quantity<'_>| {
            let mut units = source.units.iter();
            units.any(|unit| has_dimension_of(&stated.units, unit))
        };
        let is_small = values(stated).all(|value| value <= MAX_OWN_COUNT);
        let needs_backing = match stated.form {
            Form::Digits | Form::Embedded => true,
            _ if has_unit && self.evidence.iter().any(is_measured) => true,
            Form::Words => !(is_small && may_count),
            Form::Implied => false,
        };
        if !needs_backing {
            Ok(())
        } else if (has_unit || stated.per.is_some())
            && self.all().any(|source| has_value_of(source, stated))
        {
            Err(Objection::Unit)
        } else {
            Err(Objection::Number)
        }
    }

    /// Whether `source` can be the quantity that is stated, whatever their signs and bounds.
    fn backs(&self, source: &Quantity<'_>, stated: &Quantity<'_>) -> bool {
        // The `16` of `u16` counts nothing.
        if stated.form == Form::Words && source.form == Form::Embedded && stated.units.is_empty() {
            return false;
        }
        if let (Some(from), Some(to)) = (source.per, stated.per)
            && from != to
        {
            return from.dimension == to.dimension
                && source.units == stated.units
                && is_scaled(source, to.size / from.size, stated);
        }
        if is_convertible(source, &source.units, stated) {
            return true;
        }
        let lacks_unit = |it: &Quantity<'_>| it.units.is_empty() || it.borrows_unit;
        if lacks_unit(stated) {
            return has_value_of(source, stated);
        }
        if !lacks_unit(source) {
            return false;
        }
        // A number without a unit takes one that the text names. If it names none that would fit,
        // the model may know the unit from the subject.
        let mut named = self.named_units.iter();
        let is_repetition = stated.units.iter().any(|it| it.dimension == REPETITIONS);
        if is_repetition || !named.any(|unit| has_dimension_of(&stated.units, unit)) {
            return has_value_of(source, stated);
        }
        // In "10 attempts", the number has no room for a unit.
        source.form != Form::Implied
            && !source.counts_things()
            && is_convertible(source, &self.named_units, stated)
    }
}

/// The units that a text names without a number, as in "the timeout in seconds".
fn declared_units(prose: &Prose) -> Vec<Measure> {
    let pairs = prose.sentences().iter().flat_map(|it| it.tokens.windows(2));
    let declaring =
        pairs.filter(|pair| pair[0].has(Sense::BeforeUnit) && pair[1].written.len() > 1);
    declaring.flat_map(|pair| units_of(&pair[1])).collect()
}

/// Whether the statement measures something in a unit that its grounds lack, although the evidence
/// declares another for that dimension.
fn declares_other_unit(texts: &Texts) -> bool {
    let stated = declared_units(&texts.statement);
    if stated.is_empty() {
        return false;
    }
    let declared = declared_units(&texts.evidence);
    let is_named = |unit: &Measure| {
        texts
            .known_tokens()
            .flat_map(units_of)
            .any(|it| it == *unit)
    };
    stated.iter().any(|it| has_dimension_of(&declared, it)) && !stated.iter().any(is_named)
}

/// Whether two quantities are equal, if need be after converting their units.
fn is_same_amount(one: &Quantity<'_>, other: &Quantity<'_>) -> bool {
    let have_units = [one, other]
        .iter()
        .all(|it| !it.units.is_empty() && !it.borrows_unit);
    is_convertible(one, &one.units, other) || (!have_units && has_value_of(one, other))
}

fn has_value_of(source: &Quantity<'_>, stated: &Quantity<'_>) -> bool {
    let mut values = source.readings.iter().chain(&source.items);
    // `0.50` is `0.5`, but version `3.10` is not `3.1`.
    let are_fractions = !source.may_be_version() && !stated.may_be_version();
    values.any(|value| stated.readings.contains(value))
        || (are_fractions && is_scaled(source, 1.0, stated))
}

/// Whether `source`, taken in one of `units`, is as much as `stated` is in its own unit.
fn is_convertible(source: &Quantity<'_>, units: &[Measure], stated: &Quantity<'_>) -> bool {
    units.iter().any(|from| {
        let mut targets = stated.units.iter();
        targets.any(|to| {
            from.dimension == to.dimension && is_scaled(source, from.size / to.size, stated)
        })
    })
}

/// Whether `stated` is `factor` times `source`.
fn is_scaled(source: &Quantity<'_>, factor: f64, stated: &Quantity<'_>) -> bool {
    let is_stated = |value: f64| values(stated).any(|it| (value - it).abs() <= it * TOLERANCE);
    values(source).any(|value| is_stated(value * factor))
}

fn has_dimension_of(units: &[Measure], other: &Measure) -> bool {
    units.iter().any(|unit| unit.dimension == other.dimension)
}

/// The readings that are numbers, unlike a version or an address.
fn values(quantity: &Quantity<'_>) -> impl Iterator<Item = f64> {
    quantity.readings.iter().filter_map(|it| it.parse().ok())
}

/// A small number in words may be the model's own count of a list. But if the statement has none
/// of the numbers of one of its quotes, the word may have replaced one.
fn may_count(stated: &[Quantity<'_>], quotes: &[Prose]) -> bool {
    quotes.iter().all(|quote| {
        let mut quoted = quantities(quote);
        quoted.retain(|it| matches!(it.form, Form::Digits | Form::Words));
        let is_stated = |source| stated.iter().any(|it| is_same_amount(source, it));
        quoted.is_empty() || quoted.iter().any(is_stated)
    })
}

/// The digits of other scripts are not read as numbers, so each must simply occur.
fn has_only_known_foreign_digits(texts: &Texts) -> bool {
    let characters = texts.statement.tokens().flat_map(|it| it.written.chars());
    let mut digits = characters.filter(|c| c.is_numeric() && !c.is_ascii());
    digits.all(|digit| texts.known_tokens().any(|it| it.written.contains(digit)))
}
