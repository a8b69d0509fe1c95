//! Writes MathML on one line, so that a half is `1/2` and never `12`.

use super::tree::Node;
use crate::format::scripts::grouped;

/// The formula in a `<math>` element. It is `None` if it has a construct that one line would
/// misstate.
pub(super) fn linear(element: Node<'_>) -> Option<String> {
    let name = element.name().rsplit(':').next().unwrap_or_default();
    match name {
        "mi" | "mn" | "mo" | "ms" | "mtext" => return Some(token(element)),
        "annotation" | "annotation-xml" | "mphantom" => return Some(String::new()),
        "mspace" => return Some(" ".to_owned()),
        _ => {}
    }
    if element.child_elements().next().is_none() {
        return Some(token(element));
    }
    let parts: Vec<String> = element
        .child_elements()
        .map(linear)
        .collect::<Option<_>>()?;
    Some(match (name, parts.as_slice()) {
        ("mfrac", [above, below]) if has_no_bar(element) => format!("{above}; {below}"),
        ("mfrac", [above, below]) => format!(" {}/{} ", grouped(above), grouped(below)),
        ("msup" | "mover", [base, above]) => format!("{}^{}", grouped(base), grouped(above)),
        ("msub" | "munder", [base, below]) => format!("{}_{}", grouped(base), grouped(below)),
        ("msubsup" | "munderover", [base, below, above]) => {
            format!("{}_{}^{}", grouped(base), grouped(below), grouped(above))
        }
        ("msqrt", _) => format!("√({})", row(&parts).trim()),
        ("mroot", [base, degree]) => format!("{}^(1/{})", grouped(base), grouped(degree)),
        ("mfenced", _) => {
            let open = element.attribute("open").unwrap_or("(");
            let close = element.attribute("close").unwrap_or(")");
            format!("{open}{}{close}", parts.join(", "))
        }
        ("mtable", _) => parts.join("; "),
        ("mtr" | "mlabeledtr", _) => parts.join(", "),
        ("math" | "mpadded" | "mrow" | "mstyle" | "mtd" | "semantics", _) => row(&parts),
        _ => return None,
    })
}

/// A binomial coefficient is written as a fraction without a bar.
fn has_no_bar(fraction: Node<'_>) -> bool {
    let thickness = fraction.attribute("linethickness");
    thickness.is_some_and(|value| value.trim_end_matches(char::is_alphabetic) == "0")
}

fn token(element: Node<'_>) -> String {
    let is_invisible_operator = |c| matches!(c, '\u{2061}'..='\u{2064}');
    let text = element.raw_text();
    let text = text.trim_matches(|c: char| c.is_ascii_whitespace());
    text.replace(is_invisible_operator, " ").replace('\n', " ")
}

/// Joins parts, with a space wherever a number or a script would run into the next part.
fn row(parts: &[String]) -> String {
    let mut row = String::new();
    let mut follows_script = false;
    for part in parts {
        let joins_numbers = row.ends_with(char::is_numeric) && part.starts_with(char::is_numeric);
        if joins_numbers || (follows_script && part.starts_with(char::is_alphanumeric)) {
            row.push(' ');
        }
        row.push_str(part);
        follows_script = part.contains(['^', '_']);
    }
    row
}
