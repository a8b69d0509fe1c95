//! Joins glyphs into spans, after mending the tricks with which typesetters draw them.

use foldhash::HashMap;

use crate::format::pdf::page::{Glyph, Page, Style};

// Distances are in font sizes.

/// A wider gap between two glyphs is a space. Kerning stays below it.
pub(super) const MIN_SPACE: f64 = 0.14;

/// A space character counts only if it leaves this gap, since some programs kern with spaces.
const MIN_TYPED_SPACE: f64 = 0.04;

/// A character that is drawn again within this distance makes a shadow or a bold look.
const MAX_OVERPRINT_OFFSET: f64 = 0.12;

/// The widest even spacing between the letters of one word, as in a spaced-out title.
const MAX_TRACKING: f64 = 0.5;

/// An initial that is this many times as large as the next letter spans several lines.
const MIN_DROP_CAP_RATIO: f64 = 1.8;

/// Text that steps back by more font sizes than this starts a span of its own.
const MAX_OVERLAP: f64 = 0.5;

/// Sizes that differ by less than this share are the same but for rounding.
const SAME_SIZE_TOLERANCE: f64 = 0.02;

/// Glyphs stand on one baseline if theirs differ by less than this many font sizes.
const BASELINE_TOLERANCE: f64 = 0.1;

/// An accent's baseline is within this many font sizes of its letter's.
const MAX_ACCENT_SHIFT: f64 = 0.6;

/// A drop cap reaches at least this many font sizes below its line.
const MIN_DROP: f64 = 0.8;

const CIRCLE: char = '\u{20DD}';

/// Accents that are drawn as glyphs of their own, and the combining marks that they stand for.
const ACCENTS: &[(&str, char)] = &[
    ("`", '\u{300}'),
    ("´", '\u{301}'),
    ("ˆ", '\u{302}'),
    ("^", '\u{302}'),
    ("˜", '\u{303}'),
    ("~", '\u{303}'),
    ("¯", '\u{304}'),
    ("ˉ", '\u{304}'),
    ("˘", '\u{306}'),
    ("˙", '\u{307}'),
    ("¨", '\u{308}'),
    ("˚", '\u{30A}'),
    ("˝", '\u{30B}'),
    ("ˇ", '\u{30C}'),
    ("¸", '\u{327}'),
    ("˛", '\u{328}'),
    ("\u{338}", '\u{338}'),
    ("\u{20DD}", CIRCLE),
    ("◯", CIRCLE),
    ("©", CIRCLE),
    ("\u{20D7}", '\u{20D7}'),
];

/// A word, or the part of a word that has one size, style and baseline.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub(super) text: String,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) baseline: f64,
    pub(super) size: f64,
    pub(super) style: Style,
    pub(super) follows_space: bool,
}

/// The page's spans, in the order in which they are drawn.
pub(super) fn spans(page: &Page) -> Vec<Span> {
    let mut glyphs = with_accents_attached(without_overprints(&page.glyphs));
    shrink_drop_caps(&mut glyphs);

    let mut spans: Vec<Span> = Vec::new();
    let mut has_typed_space = false;
    for (index, glyph) in glyphs.iter().enumerate() {
        if glyph.text.trim().is_empty() {
            has_typed_space = true;
            continue;
        }
        let mut span = Span {
            text: glyph.text.clone(),
            left: glyph.left,
            right: glyph.right,
            baseline: glyph.baseline,
            size: glyph.size,
            style: glyph.style,
            follows_space: has_typed_space,
        };
        has_typed_space = false;
        if let Some(last) = spans.last_mut() {
            let gap = (span.left - last.right) / span.size.max(last.size);
            if span.follows_space {
                // An OCR program only estimates where words are, so its spaces always count.
                span.follows_space = page.is_scan || gap.abs() > MIN_TYPED_SPACE;
            } else if gap > MIN_SPACE {
                span.follows_space = gap > MIN_SPACE + tracking_around(&glyphs, index);
            }
            if !span.follows_space && gap > -MAX_OVERLAP && has_same_look(last, &span) {
                last.text.push_str(&span.text);
                last.right = last.right.max(span.right);
                continue;
            }
        }
        spans.push(span);
    }
    spans
}

fn has_same_look(one: &Span, other: &Span) -> bool {
    one.style == other.style
        && (one.size - other.size).abs() < SAME_SIZE_TOLERANCE * one.size
        && (one.baseline - other.baseline).abs() < BASELINE_TOLERANCE * one.size
}

/// The spacing that all letters near `index` keep from each other, which is usually none.
fn tracking_around(glyphs: &[Glyph], index: usize) -> f64 {
    let glyph = &glyphs[index];
    let nearby = &glyphs[index.saturating_sub(4)..glyphs.len().min(index + 4)];
    let is_letter_of_line = |other: &Glyph| {
        other.text.starts_with(char::is_alphabetic)
            && !other.style.is_math
            && (other.baseline - glyph.baseline).abs() < BASELINE_TOLERANCE * glyph.size
    };
    let gaps: Vec<f64> = nearby
        .windows(2)
        .filter(|pair| pair.iter().all(is_letter_of_line))
        .map(|pair| (pair[1].left - pair[0].right) / glyph.size)
        .collect();
    let narrowest = gaps.iter().copied().fold(f64::INFINITY, f64::min);
    if gaps.len() >= 3 && (0.0..MAX_TRACKING).contains(&narrowest) {
        narrowest
    } else {
        0.0
    }
}

fn without_overprints(glyphs: &[Glyph]) -> Vec<Glyph> {
    /// The side of the squares, in points, by which earlier glyphs are looked up.
    const GRID: f64 = 8.0;
    let square = |position: f64| (position / GRID).floor() as i32;
    let mut kept: Vec<Glyph> = Vec::new();
    let mut squares: HashMap<(i32, i32), Vec<usize>> = HashMap::default();
    for glyph in glyphs {
        let reach = (MAX_OVERPRINT_OFFSET * glyph.size).min(GRID);
        let is_copy_of = |index: &usize| {
            let earlier = &kept[*index];
            earlier.text == glyph.text
                && (earlier.left - glyph.left).abs() < reach.min(0.5 * (glyph.right - glyph.left))
                && (earlier.baseline - glyph.baseline).abs() < reach
        };
        let mut is_copy = false;
        for x in square(glyph.left - reach)..=square(glyph.left + reach) {
            for y in square(glyph.baseline - reach)..=square(glyph.baseline + reach) {
                is_copy |= squares.get(&(x, y)).into_iter().flatten().any(is_copy_of);
            }
        }
        if !is_copy {
            let place = (square(glyph.left), square(glyph.baseline));
            squares.entry(place).or_default().push(kept.len());
            kept.push(glyph.clone());
        }
    }
    kept
}

/// Merges each accent with the letter that is drawn under it, just before or just after.
fn with_accents_attached(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut merged: Vec<Glyph> = Vec::with_capacity(glyphs.len());
    for mut glyph in glyphs {
        if let Some(last) = merged.last_mut() {
            if let Some(mark) = mark_over(last, &glyph) {
                attach(mark, &mut glyph);
                *last = glyph;
                continue;
            }
            if let Some(mark) = mark_over(&glyph, last) {
                attach(mark, last);
                continue;
            }
        }
        merged.push(glyph);
    }
    merged
}

/// The combining mark for `accent`, if it is an accent and lies over `base`.
fn mark_over(accent: &Glyph, base: &Glyph) -> Option<char> {
    // A mark without width is anchored at the very edge of its base.
    let center = accent.left.midpoint(accent.right);
    let is_over = (base.left - 0.01..base.right).contains(&center)
        && (accent.baseline - base.baseline).abs() < MAX_ACCENT_SHIFT * base.size;
    if !is_over || base.text.trim().is_empty() {
        return None;
    }
    let (_, mark) = ACCENTS.iter().find(|(text, _)| *text == accent.text)?;
    Some(*mark)
}

fn attach(mark: char, base: &mut Glyph) {
    // An accent takes the place of the dot, so TeX puts it on a dotless i.
    if base.text == "ı" {
        base.text = "i".to_owned();
    }
    match (base.text.as_str(), mark) {
        ("c", CIRCLE) => base.text = "©".to_owned(),
        ("R", CIRCLE) => base.text = "®".to_owned(),
        _ => base.text.push(mark),
    }
}

/// Makes a large initial the first letter of the line that it starts.
fn shrink_drop_caps(glyphs: &mut [Glyph]) {
    for index in 1..glyphs.len() {
        let (initial, next) = (&glyphs[index - 1], &glyphs[index]);
        let rise = initial.baseline - next.baseline;
        if initial.size > MIN_DROP_CAP_RATIO * next.size
            && initial.text.starts_with(char::is_uppercase)
            && next.text.starts_with(char::is_alphabetic)
            && (MIN_DROP * next.size..initial.size).contains(&rise)
            && (next.left - initial.right).abs() < next.size
        {
            glyphs[index - 1] = Glyph {
                text: initial.text.clone(),
                left: initial.left,
                right: next.left,
                ..next.clone()
            };
        }
    }
}
