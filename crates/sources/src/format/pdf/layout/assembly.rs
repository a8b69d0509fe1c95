//! Assembles spans into lines that never reach across a gutter or from one table cell to the next.
//!
//! The spans are first cut into pieces at every wide gap. Neighbouring pieces are then joined
//! again, unless the lines above and below show the same gap. Cutting too often does no harm,
//! since the lines of one row of a column are read together.

use super::{
    line::Line,
    markers::{ListMarker, caption, is_equation_number, lone_marker},
    span::Span,
};

// Distances are in font sizes.

/// A narrower gap is always a space.
const MIN_GUTTER: f64 = 0.5;

/// A wider gap is a space only between words that are drawn one after the other.
const MAX_USUAL_SPACE: f64 = 0.7;

/// A wider gap is a space only in a justified line.
const MAX_UNEVEN_SPACE: f64 = 0.95;

/// A wider gap is never taken for a space, even in justified text.
const MAX_STRETCHED_SPACE: f64 = 1.5;

/// The widest gap between the marker of a list item and its text.
const MAX_MARKER_GAP: f64 = 2.5;

/// How far above and below a gap other lines are asked whether they share it.
const GUTTER_REACH: f64 = 6.5;

/// Edges within this many points of each other are aligned.
const MAX_MISALIGNMENT: f64 = 0.4;

/// A gap in a monospaced font is a space up to this many font sizes.
const MAX_MONOSPACE_GAP: f64 = 0.9;

/// Text below this share of its line's size is a superscript or a subscript.
const MAX_SCRIPT_RATIO: f64 = 0.9;

/// The baseline may move by this many font sizes within a line.
const MAX_SHIFT: f64 = 0.55;

/// For a script or a mathematical sign, the baseline may move this far.
const MAX_SCRIPT_SHIFT: f64 = 0.95;

/// Kerning and accents may step back by this many font sizes.
const MAX_STEP_BACK: f64 = 0.7;

/// A script may step back this far, beneath what was drawn before it.
const MAX_SCRIPT_STEP_BACK: f64 = 3.0;

/// A line below this share of another's size says nothing about a gutter in that one.
const MIN_NEIGHBOUR_RATIO: f64 = 0.8;

/// Spans that are drawn one after the other with no wide gap.
struct Piece {
    line: Line,
    /// Its place in the order of drawing.
    number: usize,
}

pub(super) fn lines(spans: Vec<Span>) -> Vec<Line> {
    let mut pieces = pieces(spans);
    pieces.sort_by(|a, b| a.line.baseline.total_cmp(&b.line.baseline));
    let mut from_left: Vec<usize> = (0..pieces.len()).collect();
    from_left.sort_by(|a, b| pieces[*a].line.left.total_cmp(&pieces[*b].line.left));

    // Each chain is one line. `chain_ending_at` knows a chain by the index of its last piece.
    let mut chains: Vec<Vec<&Line>> = Vec::new();
    let mut chain_ending_at: Vec<Option<usize>> = vec![None; pieces.len()];
    for index in from_left {
        let piece = &pieces[index];
        let before = within_reach(&pieces, &piece.line, 1.0)
            .filter(|other| chain_ending_at[*other].is_some())
            .filter(|other| is_next_to(&pieces[*other].line, &piece.line))
            .max_by(|a, b| pieces[*a].line.right.total_cmp(&pieces[*b].line.right));
        let continued = match before {
            Some(before) if is_space(&pieces[before], piece, &pieces) => {
                chain_ending_at[before].take()
            }
            _ => None,
        };
        let chain = continued.unwrap_or(chains.len());
        if continued.is_none() {
            chains.push(Vec::new());
        }
        chains[chain].push(&piece.line);
        chain_ending_at[index] = Some(chain);
    }
    chains.into_iter().map(Line::join).collect()
}

fn pieces(spans: Vec<Span>) -> Vec<Piece> {
    let mut groups: Vec<Vec<Span>> = Vec::new();
    for span in spans {
        match groups.last_mut() {
            Some(group) if continues_piece(group, &span) => group.push(span),
            _ => groups.push(vec![span]),
        }
    }
    let lines = groups.into_iter().map(Line::new).enumerate();
    lines.map(|(number, line)| Piece { line, number }).collect()
}

fn continues_piece(piece: &[Span], span: &Span) -> bool {
    let recent = &piece[piece.len().saturating_sub(6)..];
    let last = &recent[recent.len() - 1];
    let size = recent.iter().map(|own| own.size).fold(span.size, f64::max);
    let right = recent.iter().map(|own| own.right).fold(f64::MIN, f64::max);
    // A space in a monospaced font is as wide as a letter.
    let is_monospace = last.style.is_monospace || span.style.is_monospace;
    let max_gap = if is_monospace {
        MAX_MONOSPACE_GAP
    } else {
        MIN_GUTTER
    };
    // Roots and large operators hang from a point that is far above the baseline. A subscript or a
    // denominator steps back beneath what was drawn before it.
    let is_symbol = |span: &Span| span.style.is_math && !span.text.contains(char::is_alphanumeric);
    let is_script = last.size.max(span.size) < MAX_SCRIPT_RATIO * size;
    let is_displaced = is_script || is_symbol(last) || is_symbol(span);
    let max_shift = if is_displaced {
        MAX_SCRIPT_SHIFT
    } else {
        MAX_SHIFT
    };
    let max_step_back = if is_script {
        MAX_SCRIPT_STEP_BACK
    } else {
        MAX_STEP_BACK
    };
    (-max_step_back..max_gap).contains(&((span.left - right) / size))
        && (span.baseline - last.baseline).abs() < max_shift * size
}

/// The indices of the pieces whose baselines lie within `reach` font sizes of the line's.
fn within_reach(pieces: &[Piece], line: &Line, reach: f64) -> std::ops::Range<usize> {
    let index_at = |y: f64| pieces.partition_point(|piece| piece.line.baseline < y);
    index_at(line.baseline - reach * line.size)..index_at(line.baseline + reach * line.size)
}

fn is_next_to(before: &Line, after: &Line) -> bool {
    before.is_level_with(after) && after.left > before.right - 0.5 * after.size
}

/// Whether the gap between two pieces of one row is a space between words.
fn is_space(before: &Piece, after: &Piece, pieces: &[Piece]) -> bool {
    let size = before.line.size.max(after.line.size);
    let gap = (after.line.left - before.line.right) / size;
    let is_consecutive = before.number + 1 == after.number;
    if !is_consecutive && are_two_texts(&before.line, &after.line, pieces) {
        return false;
    }
    if gap < MIN_GUTTER {
        return true;
    }
    if gap < MAX_MARKER_GAP && is_consecutive && starts_item(&before.line, &after.line) {
        return true;
    }
    if gap > MAX_STRETCHED_SPACE || (gap > MAX_USUAL_SPACE && !is_consecutive) {
        return false;
    }
    if gap > MAX_UNEVEN_SPACE && !is_stretched_space(&before.line, &after.line) {
        return false;
    }
    // Wide spaces line up by chance now and then, and narrow ones more often.
    let needed = if gap > MAX_USUAL_SPACE { 2 } else { 3 };
    lines_sharing_gap(&before.line, &after.line, pieces) < needed
}

/// A caption, a note in the margin or an overlong line may all but touch the text beside it.
fn are_two_texts(before: &Line, after: &Line, pieces: &[Piece]) -> bool {
    after.is_prose()
        && (caption(&after.text).is_some()
            || (before.is_prose() && !before.has_size(after.size))
            || lines_sharing_gap(before, after, pieces) > 0)
}

/// Justification stretches all spaces of a line alike, so that each word is a piece, and it
/// stretches those after punctuation most. The cells of a table seldom start in lower case.
fn is_stretched_space(before: &Line, after: &Line) -> bool {
    let are_words = !before.text.contains(' ') && !after.text.contains(' ');
    before.text.ends_with(['.', ':', '?', '!'])
        || after.starts_in_lower_case()
        || (are_words && before.starts_in_lower_case())
}

/// Whether `before` is only the bullet or the number of the list item `after`.
fn starts_item(before: &Line, after: &Line) -> bool {
    match lone_marker(&before.text) {
        Some(ListMarker::Bullet) => after.text.contains(char::is_alphanumeric),
        Some(_) => after.is_prose() && !is_equation_number(&before.text),
        None => false,
    }
}

/// Counts the nearby pieces that start or end at the gap, with no text across it in between.
fn lines_sharing_gap(before: &Line, after: &Line, pieces: &[Piece]) -> usize {
    let nearby = &pieces[within_reach(pieces, after, GUTTER_REACH)];
    let others = nearby.iter().map(|piece| &piece.line);
    let others = others.filter(|line| !line.is_level_with(after));
    let (mut above, below): (Vec<&Line>, Vec<&Line>) =
        others.partition(|line| line.baseline < after.baseline);
    above.reverse();

    let middle = before.right.midpoint(after.left);
    let is_clear = |line: &&&Line| line.right < middle || line.left > middle;
    let clear = above.iter().take_while(is_clear);
    let clear = clear.chain(below.iter().take_while(is_clear));
    let is_aligned = |a: f64, b: f64| (a - b).abs() < MAX_MISALIGNMENT;
    // A title may have a space just above the gutter of the smaller text beneath it.
    clear
        .filter(|line| line.size > MIN_NEIGHBOUR_RATIO * before.size.min(after.size))
        .filter(|line| is_aligned(line.left, after.left) || is_aligned(line.right, before.right))
        .count()
}
