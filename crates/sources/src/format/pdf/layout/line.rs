//! A line of text, and what its look and its words say about it.

use evidence::{ends_sentence, length_in_words};

use super::span::{MIN_SPACE, Span};
use crate::format::pdf::page::{Rect, Style};

/// Sizes that differ by less than this share count as the same.
const SIZE_TOLERANCE: f64 = 0.06;

/// Scripts and small capitals are at most this share of their line's size.
const MAX_SCRIPT_RATIO: f64 = 0.83;

/// Text off the baseline is a script if it is smaller than this share of its line's size, and is
/// raised or lowered by this many font sizes.
const MAX_SHIFTED_RATIO: f64 = 0.92;
const MIN_RISE: f64 = 0.18;
const MIN_DROP: f64 = 0.08;

/// A line of running text has at least this many words, and is this many font sizes wide.
const MIN_PROSE_WORDS: usize = 3;
const MIN_PROSE_WIDTH: f64 = 7.0;

/// Tall letters reach about this many font sizes above the baseline.
const ASCENT: f64 = 0.7;

/// A line's box reaches this many font sizes below the baseline.
const DESCENT: f64 = 0.15;

/// Two lines stand side by side if their baselines differ by less than this many font sizes.
const LEVEL_TOLERANCE: f64 = 0.5;

/// Spans on one baseline, from left to right, with no gap as wide as that between two columns.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub(super) spans: Vec<Span>,
    /// The bare characters. `spelling` gives the text that is quoted.
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
    /// The traits that nearly all of its letters share.
    pub(super) style: Style,
    pub(super) words: usize,
}

impl Line {
    /// Makes a line of at least one span.
    pub(super) fn new(spans: Vec<Span>) -> Self {
        let mut text = String::new();
        for span in &spans {
            if span.follows_space && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(&span.text);
        }
        let main = main_span(&spans);
        Self {
            left: spans.iter().map(|span| span.left).fold(f64::MAX, f64::min),
            right: spans.iter().map(|span| span.right).fold(f64::MIN, f64::max),
            baseline: main.baseline,
            size: main.size,
            style: shared_style(&spans),
            words: length_in_words(&text),
            text,
            spans,
        }
    }

    /// Joins lines that stand side by side, from left to right.
    pub(super) fn join<'a>(lines: impl IntoIterator<Item = &'a Line>) -> Self {
        let mut spans: Vec<Span> = Vec::new();
        for line in lines {
            let start = spans.len();
            let right = spans.last().map_or(line.left, |last| last.right);
            spans.extend(line.spans.iter().cloned());
            spans[start].follows_space = (line.left - right).abs() > MIN_SPACE * line.size;
        }
        Self::new(spans)
    }

    /// The box from the top of the tall letters to just below the baseline.
    pub(super) fn bounds(&self) -> Rect {
        let top = self.baseline - ASCENT * self.size;
        Rect::new(
            self.left,
            top,
            self.right,
            self.baseline + DESCENT * self.size,
        )
    }

    pub(super) fn width(&self) -> f64 {
        self.right - self.left
    }

    pub(super) fn has_size(&self, size: f64) -> bool {
        (self.size - size).abs() <= SIZE_TOLERANCE * self.size.max(size)
    }

    pub(super) fn is_level_with(&self, other: &Line) -> bool {
        (self.baseline - other.baseline).abs() < LEVEL_TOLERANCE * self.size.max(other.size)
    }

    /// Whether it could be a line from the middle of a paragraph.
    pub(super) fn is_prose(&self) -> bool {
        let letters = self.text.chars().filter(|c| c.is_alphabetic()).count();
        self.words >= MIN_PROSE_WORDS
            && self.width() >= MIN_PROSE_WIDTH * self.size
            && letters * 2 > self.text.chars().count()
    }

    pub(super) fn starts_in_lower_case(&self) -> bool {
        self.text.starts_with(char::is_lowercase)
    }

    /// Whether it ends a sentence. A footnote mark may follow the full stop.
    pub(super) fn is_finished(&self) -> bool {
        let mut on_baseline = self.spans.iter().filter(|span| !self.is_raised(span));
        let last = on_baseline.next_back();
        ends_sentence(&self.text) || last.is_some_and(|span| ends_sentence(&span.text))
    }

    /// Whether it had to wrap: the first word of `next` would not have fitted before `margin`.
    pub(super) fn is_full(&self, next: &Line, margin: f64) -> bool {
        let rest = next.spans[1..].iter();
        let word_end = rest.take_while(|span| !span.follows_space).last();
        let word_width = word_end.unwrap_or(&next.spans[0]).right - next.left;
        self.right + self.size + word_width > margin
    }

    pub(super) fn is_raised(&self, span: &Span) -> bool {
        span.size < MAX_SHIFTED_RATIO * self.size
            && span.baseline < self.baseline - MIN_RISE * self.size
    }

    pub(super) fn is_lowered(&self, span: &Span) -> bool {
        span.size < MAX_SHIFTED_RATIO * self.size
            && span.baseline > self.baseline + MIN_DROP * self.size
    }
}

/// The span that sets a line's size and baseline: the longest of those in full-size letters.
fn main_span(spans: &[Span]) -> &Span {
    let has_letters = |span: &&Span| span.text.contains(char::is_alphanumeric);
    let lettered = spans.iter().filter(has_letters);
    let largest = lettered.clone().map(|span| span.size).fold(0.0, f64::max);
    // A heading in large type may run into the first line of its paragraph.
    if let [first, .., before, last] = spans {
        let is_text = |span: &Span| {
            span.follows_space
                && span.size < first.size
                && span.text.starts_with(char::is_lowercase)
                && (span.baseline - first.baseline).abs() < 0.05 * span.size
        };
        if is_text(before) && is_text(last) {
            return last;
        }
    }
    lettered
        .filter(|span| span.size > MAX_SCRIPT_RATIO * largest)
        .max_by_key(|span| span.text.len())
        .unwrap_or(&spans[0])
}

fn shared_style(spans: &[Span]) -> Style {
    let count = |has_trait: fn(Style) -> bool| -> usize {
        let with_trait = spans.iter().filter(|span| has_trait(span.style));
        let characters = with_trait.flat_map(|span| span.text.chars());
        characters.filter(|c| c.is_alphanumeric()).count()
    };
    let all = count(|_| true);
    // Bold and italic lines may hold a symbol or two from another font.
    let is_shared = |has_trait: fn(Style) -> bool| count(has_trait) * 10 > all * 9;
    Style {
        is_bold: is_shared(|style| style.is_bold || style.is_math) && count(|s| s.is_bold) > 0,
        is_italic: is_shared(|style| style.is_italic),
        is_monospace: is_shared(|style| style.is_monospace)
            || spans.iter().all(|span| span.style.is_monospace),
        is_math: is_shared(|style| style.is_math),
        is_struck: is_shared(|style| style.is_struck),
    }
}

/// Sorts lines into rows from top to bottom, each of them from left to right.
pub(super) fn into_rows(mut lines: Vec<Line>) -> Vec<Vec<Line>> {
    lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Vec<Line>> = Vec::new();
    for line in lines {
        match rows.last_mut() {
            Some(row) if row[0].is_level_with(&line) => row.push(line),
            _ => rows.push(vec![line]),
        }
    }
    for row in &mut rows {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    rows
}

/// How far two boxes overlap from left to right. It is negative if there is a gap between them.
pub(super) fn horizontal_overlap(one: Rect, other: Rect) -> f64 {
    one.x1.min(other.x1) - one.x0.max(other.x0)
}

/// How far two boxes overlap from top to bottom.
pub(super) fn vertical_overlap(one: Rect, other: Rect) -> f64 {
    one.y1.min(other.y1) - one.y0.max(other.y0)
}
