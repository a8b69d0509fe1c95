//! Decides whether a row carries on the paragraph above it or starts a new one.

use super::{
    line::{Line, horizontal_overlap},
    markers::{ListMarker, caption, list_marker, section_depth},
    paragraph::{MIN_INDENT, Paragraph, Role, Row},
    sheet::Body,
};

// Distances are in font sizes.

/// A step between lines that is this many times the usual one starts a paragraph.
const MAX_LEADING_RATIO: f64 = 1.2;

/// The lines of a title may be this far apart whatever the body's leading.
const MAX_TITLE_LEADING: f64 = 1.6;

/// The lines of a sentence that plainly goes on may be this far apart.
const MAX_SENTENCE_LEADING: f64 = 2.1;

/// Text of this many times the body's size is a title, which may be broken into lines anywhere.
const MIN_TITLE_RATIO: f64 = 1.35;

/// Text of this many times the body's size is visibly larger, as a heading is.
const MIN_LARGER_RATIO: f64 = 1.1;

/// Centred lines of different lengths start at least this far apart.
const MIN_CENTERED_SHIFT: f64 = 0.1;

/// A tighter body counts as having this leading, since its other text may be set more loosely.
const MIN_USUAL_LEADING: f64 = 1.15;

/// A step may be this many times the paragraph's last step, which allows for rounding.
const OWN_LEADING_RATIO: f64 = 1.05;

/// Whether `row` is the next line of the paragraph that stands above it.
pub(super) fn continues(open: &Paragraph, row: &Row, body: &Body) -> bool {
    let (last, next) = (&open.last().line, &row.line);
    if !is_next_line(open, next, body)
        || body.starts_footnote(next)
        || open.last().frame != row.frame
    {
        return false;
    }
    let is_full = last.is_full(next, open.last().margins.right);
    let is_mid_sentence = is_full && !last.is_finished() && !last.text.ends_with([':', ';']);
    let shift = (next.left - last.left) / last.size;
    let starts_item = match list_marker(&row.text) {
        Some((ListMarker::Bullet, _)) => true,
        Some(_) if open.role == Role::Caption => false,
        Some(_) => {
            let is_sibling = (next.left - open.first().line.left).abs() < last.size;
            !is_mid_sentence || (open.role == Role::Item && is_sibling)
        }
        None => false,
    };
    if starts_item || (caption(&row.text).is_some() && !is_mid_sentence) {
        return false;
    }
    let is_emphasised =
        last.size > MIN_LARGER_RATIO * body.size || (last.style.is_bold && !body.is_bold);
    if is_emphasised && last.style.is_bold == next.style.is_bold {
        let is_centered = (last.bounds().center().x - next.bounds().center().x).abs() < last.size;
        let is_hanging = shift > MIN_INDENT && section_depth(&open.first().text).is_some();
        let wraps = is_full
            || is_hanging
            || last.size > MIN_TITLE_RATIO * body.size
            || (is_centered && shift.abs() > MIN_CENTERED_SHIFT);
        let is_capitals = |line: &Line| !line.text.contains(char::is_lowercase);
        let is_subheading = section_depth(&next.text).is_some()
            || (last.words > 1 && is_capitals(last) && !is_capitals(next) && !is_full);
        return !is_subheading && (wraps || next.starts_in_lower_case());
    }
    if last.style.is_bold != next.style.is_bold {
        return !last.is_finished()
            && (next.starts_in_lower_case() || (is_full && last.is_prose()));
    }
    if last.is_finished() {
        // The first row of a list item or a reference may hang to the left of the others.
        let is_hanging = open.rows.len() == 1 && open.role == Role::Item;
        let is_outdented = shift < -MIN_INDENT && open.rows.len() > 1;
        return is_full && (shift < MIN_INDENT || is_hanging) && !is_outdented;
    }
    is_full || next.starts_in_lower_case() || open.role == Role::Caption || last.text.ends_with(',')
}

/// Whether `next` stands directly below the paragraph, in the same size.
fn is_next_line(open: &Paragraph, next: &Line, body: &Body) -> bool {
    let last = &open.last().line;
    let step = (next.baseline - last.baseline) / last.size;
    let mut max_step = MAX_LEADING_RATIO * body.leading.max(MIN_USUAL_LEADING);
    if let [.., before, _] = &open.rows[..] {
        let own_leading = (last.baseline - before.line.baseline) / last.size;
        max_step = max_step.max(OWN_LEADING_RATIO * own_leading);
    }
    // A sentence that plainly goes on may do so after a tall symbol, or in a style of its own.
    let goes_on = !last.is_finished()
        && next.starts_in_lower_case()
        && last.is_prose()
        && last.is_full(next, open.last().margins.right);
    if goes_on {
        max_step = max_step.max(MAX_SENTENCE_LEADING);
    } else if last.size > MIN_LARGER_RATIO * body.size {
        max_step = max_step.max(MAX_TITLE_LEADING);
    }
    last.has_size(next.size)
        && (0.0..max_step).contains(&step)
        && horizontal_overlap(last.bounds(), next.bounds()) > 0.0
}
