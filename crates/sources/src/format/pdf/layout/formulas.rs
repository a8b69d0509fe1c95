//! Recognises displayed formulas. Their meaning lies in two dimensions, so no line of text has it.

use super::{
    line::Line,
    markers::{is_equation_number, list_marker},
    paragraph::Row,
    sheet::Body,
};
use crate::format::pdf::page::{TANGLED, UNKNOWN};

/// A displayed formula is indented by more font sizes than this, and a paragraph by fewer.
const MIN_INDENT: f64 = 1.9;

/// A row with this many ordinary words is a sentence, however many symbols it has.
const MIN_SENTENCE_WORDS: usize = 5;

/// The least share of mathematical characters in a formula, and in one that is numbered or has an
/// equals sign.
const MIN_MATH_SHARE: f64 = 0.35;
const MIN_EQUATION_MATH_SHARE: f64 = 0.1;

/// Numerators and the limits of sums lie within this many font sizes of the next row of a formula.
const MAX_PART_STEP: f64 = 1.4;

/// A wrapped line follows within this many times the body's leading. A formula has more room.
const MAX_WRAP_RATIO: f64 = 1.12;

/// A wrapped line is indented by at most this many font sizes.
const MAX_WRAP_INDENT: f64 = 2.5;

/// An equation's number stands at least this many font sizes apart from it.
const MIN_NUMBER_GAP: f64 = 0.9;

/// For each of the rows of a column, whether it belongs to a displayed formula.
pub(super) fn find(rows: &[Row], body: &Body) -> Vec<bool> {
    let mut found: Vec<bool> = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let carries_on_text =
            index > 0 && !found[index - 1] && wraps_into(&rows[index - 1], row, body);
        found.push(is_numbered_formula(&row.line) || (!carries_on_text && is_formula(row)));
    }
    let is_part = |own: usize, neighbour: usize| {
        let line = &rows[own].line;
        (line.baseline - rows[neighbour].line.baseline).abs() < MAX_PART_STEP * body.size
            && ordinary_words(line) <= 1
            && rows[own].indent() > MIN_INDENT
    };
    for index in 1..rows.len() {
        found[index] |= found[index - 1] && is_part(index, index - 1);
    }
    for index in (1..rows.len()).rev() {
        found[index - 1] |= found[index] && is_part(index - 1, index);
    }
    found
}

fn wraps_into(row: &Row, next: &Row, body: &Body) -> bool {
    ordinary_words(&row.line) > 0
        && row.line.is_full(&next.line, row.margins.right)
        && next.line.baseline - row.line.baseline < MAX_WRAP_RATIO * body.leading * row.line.size
        && next.line.left - row.line.left < MAX_WRAP_INDENT * row.line.size
}

fn is_numbered_formula(line: &Line) -> bool {
    let start = line
        .spans
        .iter()
        .rposition(|span| span.follows_space)
        .unwrap_or(0);
    let last_word: String = line.spans[start..].iter().map(|span| &*span.text).collect();
    let is_apart = start > 0
        && line.spans[start].left - line.spans[start - 1].right > MIN_NUMBER_GAP * line.size;
    is_equation_number(&last_word) && is_apart && math_share(line) > MIN_EQUATION_MATH_SHARE
}

fn is_formula(row: &Row) -> bool {
    let line = &row.line;
    let words = ordinary_words(line);
    if is_equation_number(&line.text) {
        return row.indent() > MIN_INDENT;
    }
    if words >= MIN_SENTENCE_WORDS || (words > 0 && list_marker(&line.text).is_some()) {
        return false;
    }
    let share = math_share(line);
    let is_equation = line.text.contains('=') && share > MIN_EQUATION_MATH_SHARE;
    if row.indent() > MIN_INDENT {
        share > MIN_MATH_SHARE || is_equation
    } else {
        share > MIN_MATH_SHARE && words <= 2
    }
}

/// Counts the words of three letters or more that are not set in a mathematical font.
pub(super) fn ordinary_words(line: &Line) -> usize {
    let is_word = |text: &str| {
        let letters = text.trim_matches(|c: char| c.is_ascii_punctuation());
        letters.chars().count() >= 3 && letters.chars().all(|c| c.is_alphabetic() || c == '-')
    };
    let upright = line
        .spans
        .iter()
        .filter(|span| !span.style.is_math && !line.is_lowered(span));
    upright.filter(|span| is_word(&span.text)).count()
}

/// The share of characters that are symbols, scripts, or set in a mathematical font. Arithmetic in
/// an ordinary font on one baseline reads well as text, so it counts for nothing.
fn math_share(line: &Line) -> f64 {
    let is_symbol = |c: char| matches!(c, '\u{2200}'..='\u{22FF}' | '\u{1D400}'..='\u{1D7FF}');
    let is_operator = |c: char| "=+<>|()[]{}".contains(c) || c == UNKNOWN || c == TANGLED;
    let mut certain = 0;
    let mut operators = 0;
    let mut all = 0;
    for span in &line.spans {
        let is_script = line.is_raised(span) || line.is_lowered(span);
        for character in span.text.chars() {
            all += 1;
            if (span.style.is_math && character != '•') || is_script || is_symbol(character) {
                certain += 1;
            } else if is_operator(character) {
                operators += 1;
            }
        }
    }
    if certain == 0 {
        return 0.0;
    }
    f64::from(certain + operators) / f64::from(all)
}
