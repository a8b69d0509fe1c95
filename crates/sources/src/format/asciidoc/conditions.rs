//! Decides the conditions of `ifdef`, `ifndef` and `ifeval`.

use std::cmp::Ordering;

use super::attributes::Attributes;

/// Each operator with the orderings for which it holds. One that starts another comes after it.
const OPERATORS: &[(&str, &[Ordering])] = &[
    ("==", &[Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("<", &[Ordering::Less]),
    (">", &[Ordering::Greater]),
];

/// Whether any of `a,b` is set, or all of `a+b` are.
pub(super) fn are_set(names: &str, attributes: &Attributes) -> bool {
    let is_set = |name: &str| attributes.get(name).is_some();
    if names.contains(',') {
        names.split(',').any(is_set)
    } else {
        names.split('+').all(is_set)
    }
}

/// Whether a comparison such as `{level} > 2` holds.
pub(super) fn holds(comparison: &str, attributes: &mut Attributes) -> bool {
    for (operator, orderings) in OPERATORS {
        let Some((left, right)) = comparison.split_once(operator) else {
            continue;
        };
        let left = operand(left, attributes);
        let right = operand(right, attributes);
        let ordering = match (left.parse::<f64>(), right.parse::<f64>()) {
            (Ok(left), Ok(right)) => left.total_cmp(&right),
            // A number is neither above nor below a missing value.
            (Ok(_), _) | (_, Ok(_)) => return *operator == "!=",
            _ => left.cmp(&right),
        };
        return orderings.contains(&ordering);
    }
    false
}

/// The value of one side of a comparison. An attribute that is not set has none.
fn operand(text: &str, attributes: &mut Attributes) -> String {
    let value = attributes.expand(text.trim().trim_matches(['"', '\'']));
    if value.starts_with('{') && value.ends_with('}') {
        String::new()
    } else {
        value
    }
}
