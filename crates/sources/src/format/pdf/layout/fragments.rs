//! Deals with pieces of text that stand in a row of a paragraph without being part of its line.

use super::{formulas::ordinary_words, line::Line, markers::caption};
use crate::format::pdf::page::TANGLED;

/// A fragment within this many font sizes of a line's baseline belongs to that line.
const MAX_FRAGMENT_SHIFT: f64 = 0.9;

/// Text in another size is a stranger to a line beyond a gap of this many font sizes.
const MIN_GAP_TO_OTHER_SIZE: f64 = 1.0;

/// Text in the same size is a stranger beyond this gap, which no justified line has.
const MIN_GAP_TO_SAME_SIZE: f64 = 4.0;

/// Neighbours in a row may overlap by this many font sizes, which is about one letter.
const MAX_OVERLAP: f64 = 0.6;

/// Moves the stacked parts of formulas within sentences, such as numerators, roots and the limits
/// of sums, into their lines as a mark that the place cannot be written as text.
pub(super) fn absorb(rows: &mut Vec<Vec<Line>>) {
    for index in 0..rows.len() {
        if rows[index].iter().any(|line| ordinary_words(line) > 0) {
            continue;
        }
        for fragment in std::mem::take(&mut rows[index]) {
            let distance = |other: &usize| (rows[*other][0].baseline - fragment.baseline).abs();
            let nearby = index.saturating_sub(2)..rows.len().min(index + 3);
            let host = nearby
                .filter(|other| can_host(&rows[*other], &fragment))
                .min_by(|a, b| distance(a).total_cmp(&distance(b)));
            match host {
                Some(host) => insert_mark(&mut rows[host], &fragment),
                None => rows[index].push(fragment),
            }
        }
    }
    rows.retain(|row| !row.is_empty());
    rows.iter_mut().for_each(untangle);
}

fn can_host(row: &[Line], fragment: &Line) -> bool {
    let (Some(first), Some(last)) = (row.first(), row.last()) else {
        return false;
    };
    row.iter().map(ordinary_words).sum::<usize>() >= 2
        && (first.baseline - fragment.baseline).abs() < MAX_FRAGMENT_SHIFT * first.size
        && fragment.right > first.left - first.size
        && fragment.left < last.right + first.size
}

/// Marks where a line lies within another line of its row, since their order is not certain.
fn untangle(row: &mut Vec<Line>) {
    let mut kept: Vec<Line> = Vec::new();
    for line in std::mem::take(row) {
        let overlaps = kept
            .last()
            .is_some_and(|last| line.left < last.right - MAX_OVERLAP * last.size);
        if overlaps {
            insert_mark(&mut kept, &line);
        }
        if !overlaps || ordinary_words(&line) > 0 {
            kept.push(line);
        }
    }
    *row = kept;
}

fn insert_mark(row: &mut [Line], fragment: &Line) {
    let host = row
        .iter()
        .rposition(|line| line.left <= fragment.left)
        .unwrap_or(0);
    let host = &mut row[host];
    let mut spans = std::mem::take(&mut host.spans);
    let position = spans.iter().position(|span| span.right > fragment.left);
    let mut mark = fragment.spans[0].clone();
    mark.text = TANGLED.into();
    mark.baseline = host.baseline;
    mark.size = host.size;
    mark.follows_space = true;
    spans.insert(position.unwrap_or(spans.len()), mark);
    *host = Line::new(spans);
}

/// Splits a row into the lines of its running text and the others, such as a note in the margin or
/// the label of a picture that the text flows around.
pub(super) fn split_off_strangers(row: &[Line]) -> (Vec<Line>, Vec<Line>) {
    let longest = (0..row.len())
        .max_by_key(|index| row[*index].text.len())
        .unwrap_or(0);
    let main = &row[longest];
    let starts_caption =
        |line: &Line| line.is_prose() && line.left > row[0].left && caption(&line.text).is_some();
    let is_stranger = |line: &Line, gap: f64| {
        let min_gap = if line.has_size(main.size) {
            MIN_GAP_TO_SAME_SIZE
        } else {
            MIN_GAP_TO_OTHER_SIZE
        };
        let is_apart = gap > min_gap * main.size && line.text.chars().count() > 1;
        main.is_prose()
            && (is_apart || (line.is_prose() && (starts_caption(line) || starts_caption(main))))
    };
    let mut start = longest;
    while start > 0 && !is_stranger(&row[start - 1], row[start].left - row[start - 1].right) {
        start -= 1;
    }
    let mut end = longest + 1;
    while end < row.len() && !is_stranger(&row[end], row[end].left - row[end - 1].right) {
        end += 1;
    }
    (
        row[start..end].to_vec(),
        [&row[..start], &row[end..]].concat(),
    )
}
