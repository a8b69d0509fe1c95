//! Puts a mark where words are blacked out, so that no sentence closes up over them.

use super::{
    canvas::{DrawnGlyph, Fill, Ink},
    color::Color,
};
use crate::format::pdf::page::Point;

const GAP: &str = "[…]";

// Distances are in font sizes.

/// Glyphs stand on one line if their baselines differ by less than this.
const MAX_BASELINE_SHIFT: f64 = 0.5;

/// The widest space between a blacked-out place and the word beside it.
const MAX_SPACE: f64 = 1.0;

/// A smaller black box is a sign of its own, such as a bullet.
const MIN_BAR_WIDTH: f64 = 1.0;

/// A taller black box is no part of a line.
const MAX_BAR_HEIGHT: f64 = 2.0;

/// Removes the covered glyphs. Where they carry on a line of visible text, a mark takes their place.
pub(super) fn replace_covered(
    glyphs: Vec<DrawnGlyph>,
    is_covered: impl Fn(&DrawnGlyph) -> bool,
) -> Vec<DrawnGlyph> {
    let mut visible = Vec::new();
    // Each stretch of covered glyphs, with the number of visible ones that are drawn before it.
    let mut stretches: Vec<(usize, Vec<DrawnGlyph>)> = Vec::new();
    for glyph in glyphs {
        if !is_covered(&glyph) {
            visible.push(glyph);
        } else if !glyph.is_blank() {
            match stretches.last_mut() {
                Some((index, stretch)) if *index == visible.len() => stretch.push(glyph),
                _ => stretches.push((visible.len(), vec![glyph])),
            }
        }
    }
    let mut marks = Vec::new();
    for (index, stretch) in stretches {
        let before = visible[..index].iter().rfind(|glyph| !glyph.is_blank());
        let after = visible[index..].iter().find(|glyph| !glyph.is_blank());
        if !before.is_some_and(|before| is_on_one_line(before, &stretch[0]))
            && !after.is_some_and(|after| is_on_one_line(&stretch[stretch.len() - 1], after))
        {
            continue;
        }
        for line in stretch.chunk_by(is_on_one_line) {
            let mark = mark(&line[0], line[0].start, line[line.len() - 1].end);
            // Text that is written on top of the cover is a correction, and leaves no gap.
            if !visible.iter().any(|glyph| lies_on(glyph, &mark)) {
                marks.push((index, mark));
            }
        }
    }
    insert(marks, &mut visible);
    visible
}

/// Marks each black bar that fills the room between two words. A careful redaction removes the
/// text, and leaves only such a bar.
pub(super) fn mark_bars(glyphs: &mut Vec<DrawnGlyph>, fills: &[Fill]) {
    let is_black = |fill: &&Fill| {
        fill.color
            .is_some_and(|color| color.looks_like(Color::BLACK))
    };
    let bars: Vec<&Fill> = fills.iter().filter(is_black).collect();
    let letters = glyphs
        .iter()
        .enumerate()
        .filter(|(_, glyph)| !glyph.is_blank());
    let mut marks = Vec::new();
    for ((_, before), (index, after)) in letters.clone().zip(letters.skip(1)) {
        let size = before.size;
        if after.start.x - before.end.x < MIN_BAR_WIDTH * size || !is_on_one_line(before, after) {
            continue;
        }
        let is_space = |width: f64| width.abs() < MAX_SPACE * size;
        let bar = bars.iter().map(|bar| bar.bounds).find(|bar| {
            bar.width() > MIN_BAR_WIDTH * size
                && bar.height() < MAX_BAR_HEIGHT * size
                && (bar.y0..bar.y1).contains(&before.center().y)
                && is_space(bar.x0 - before.end.x)
                && is_space(after.start.x - bar.x1)
        });
        if let Some(bar) = bar {
            let [start, end] = [bar.x0, bar.x1].map(|x| Point::new(x, before.end.y));
            marks.push((index, mark(before, start, end)));
        }
    }
    insert(marks, glyphs);
}

fn mark(model: &DrawnGlyph, start: Point, end: Point) -> DrawnGlyph {
    DrawnGlyph {
        text: GAP.to_owned(),
        start,
        end,
        ink: Ink::Other,
        ..*model
    }
}

/// Inserts each mark before the glyph with its index. The indexes rise.
fn insert(marks: Vec<(usize, DrawnGlyph)>, glyphs: &mut Vec<DrawnGlyph>) {
    for (index, mark) in marks.into_iter().rev() {
        glyphs.insert(index, mark);
    }
}

fn is_on_one_line(one: &DrawnGlyph, other: &DrawnGlyph) -> bool {
    one.direction.cross(other.start - one.start).abs() < MAX_BASELINE_SHIFT * one.size
}

fn lies_on(glyph: &DrawnGlyph, mark: &DrawnGlyph) -> bool {
    let along = |point: Point| mark.direction.dot(point - mark.start);
    is_on_one_line(mark, glyph)
        && (0.0..along(mark.end)).contains(&along(glyph.center()))
        && !glyph.is_blank()
}
