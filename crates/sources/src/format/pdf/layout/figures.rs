//! Removes the labels inside figures. They are scattered words that form no sentence.
//!
//! Only a page with a figure's caption is searched. Without one, a drawing may as well be a
//! decorated box, a letterhead or a page's background, whose text must stay.

use super::{
    line::{Line, horizontal_overlap, vertical_overlap},
    markers::{Caption, caption},
    sheet::{Body, Sheet},
};
use crate::format::pdf::page::{Rect, Shape, ShapeKind};

// Distances are in font sizes of the body.

/// The widest gap between a caption and its drawing. The labels of an axis lie in it.
const MAX_CAPTION_GAP: f64 = 9.0;

/// The widest gap between two parts of one drawing.
const MAX_PART_GAP: f64 = 2.5;

/// How far outside a drawing its labels may stand.
const LABEL_REACH: f64 = 2.0;

/// A picture that covers more of the page is its background.
const MAX_PICTURE_SHARE: f64 = 0.5;

/// The marks along an axis are this long, in points, and a chart has at least this many.
const TICK_LENGTHS: std::ops::Range<f64> = 1.6..6.0;
const MIN_TICKS: usize = 12;

/// A line of the body's size with this many words is text, even inside a figure.
const MIN_SENTENCE_WORDS: usize = 6;

/// Text beside a picture is its label if it is smaller than this share of the body's size.
const MAX_LABEL_SIZE_RATIO: f64 = 0.9;

/// The parts of a figure stand at most this many font sizes apart sideways.
const MAX_SIDE_GAP: f64 = 0.8;

/// Removes the labels and the shapes of each figure. Returns whether there were any labels.
pub(super) fn remove_labels(sheet: &mut Sheet, body: &Body) -> bool {
    let mut figures: Vec<Rect> = Vec::new();
    let mut has_caption = false;
    for line in &sheet.lines {
        if caption(&line.text) == Some(Caption::Figure) {
            has_caption = true;
            figures.extend(figure_above(line, sheet, body));
        }
    }
    if !has_caption {
        return false;
    }
    let is_inside = |bounds: Rect| figures.iter().any(|area| area.contains(bounds.center()));
    let count = sheet.lines.len();
    let (text, mut others) = split_off_text(std::mem::take(&mut sheet.lines), body);
    others.retain(|line| !is_inside(line.bounds()));
    // The cells of a table look like small labels.
    let has_table = text
        .iter()
        .any(|line| caption(&line.text) == Some(Caption::Other));
    if !has_table {
        remove_small_labels(&mut others, sheet, body);
    }
    sheet.lines = text;
    sheet.lines.append(&mut others);
    sheet.shapes.retain(|shape| !is_inside(shape.bounds));
    sheet.lines.len() < count
}

/// Separates paragraphs and captions, with their short lines, from all other lines.
fn split_off_text(mut lines: Vec<Line>, body: &Body) -> (Vec<Line>, Vec<Line>) {
    lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut text: Vec<Line> = Vec::new();
    let mut others = Vec::new();
    for line in lines {
        let carries_on = |before: &Line| {
            let is_beside = before.is_level_with(&line)
                && before.has_size(line.size)
                && (0.0..1.5 * line.size).contains(&(line.left - before.right));
            is_beside || is_directly_below(&line, before)
        };
        if is_text(&line, body) || text.iter().any(carries_on) {
            text.push(line);
        } else {
            others.push(line);
        }
    }
    (text, others)
}

/// A caption may also stand beside or above its figure, whose extent is then not known. Its labels
/// are the small words near a drawing, and those near such words.
fn remove_small_labels(lines: &mut Vec<Line>, sheet: &Sheet, body: &Body) {
    let is_picture = |shape: &&Shape| {
        (matches!(shape.kind, ShapeKind::Drawing | ShapeKind::Image) || is_tick(shape))
            && shape.bounds.area() < MAX_PICTURE_SHARE * sheet.bounds.area()
    };
    let reach = LABEL_REACH * body.size;
    let mut anchors: Vec<Rect> = sheet
        .shapes
        .iter()
        .filter(is_picture)
        .map(|shape| shape.bounds)
        .collect();
    while let Some(anchor) = anchors.pop() {
        let near = anchor.inflate(reach, reach);
        lines.retain(|line| {
            let is_small =
                line.size < MAX_LABEL_SIZE_RATIO * body.size || line.text.chars().count() <= 2;
            let is_label = is_small && near.overlaps(line.bounds());
            if is_label {
                anchors.push(line.bounds());
            }
            !is_label
        });
    }
}

fn is_text(line: &Line, body: &Body) -> bool {
    caption(&line.text).is_some()
        || (body.is_running_text(line) && line.words >= MIN_SENTENCE_WORDS)
        || (line.is_prose() && line.words >= 2 * MIN_SENTENCE_WORDS)
}

fn is_tick(shape: &Shape) -> bool {
    shape.kind == ShapeKind::Rule && TICK_LENGTHS.contains(&shape.bounds.size().max_side())
}

fn is_directly_below(line: &Line, above: &Line) -> bool {
    line.has_size(above.size)
        && (0.0..1.5 * line.size).contains(&(line.baseline - above.baseline))
        && horizontal_overlap(line.bounds(), above.bounds()) > 0.0
}

/// The area of the drawing that stands above a caption, with room for its labels.
fn figure_above(caption: &Line, sheet: &Sheet, body: &Body) -> Option<Rect> {
    let mut below = caption.bounds();
    // The label of a caption may stand apart from its text.
    for line in &sheet.lines {
        if line.is_level_with(caption) && (0.0..1.5 * line.size).contains(&(line.left - below.x1)) {
            below = below.union(line.bounds());
        }
    }
    let is_above =
        |line: &&Line| line.baseline < below.y0 && horizontal_overlap(line.bounds(), below) > 0.0;
    let ceiling = sheet
        .lines
        .iter()
        .filter(is_above)
        .filter(|line| is_text(line, body));
    let ceiling = ceiling.map(|line| line.baseline).fold(0.0, f64::max);

    let mut shapes: Vec<_> = sheet.shapes.iter().collect();
    shapes.retain(|shape| shape.bounds.y0 > ceiling && shape.bounds.center().y < below.y0);
    shapes.sort_by(|a, b| b.bounds.y1.total_cmp(&a.bounds.y1));
    let nearest = shapes
        .iter()
        .find(|shape| horizontal_overlap(shape.bounds, below) > 0.0)?;
    if below.y0 - nearest.bounds.y1 > MAX_CAPTION_GAP * body.size {
        return None;
    }

    let mut area = nearest.bounds;
    let mut has_picture = false;
    let mut ticks = 0;
    loop {
        let count = shapes.len();
        shapes.retain(|shape| {
            // Beyond the caption's ends, only a narrower gap than a gutter is crossed.
            let is_near = vertical_overlap(shape.bounds, area) > -MAX_PART_GAP * body.size
                && horizontal_overlap(shape.bounds, area.union(below)) > -MAX_SIDE_GAP * body.size;
            if is_near {
                area = area.union(shape.bounds);
                has_picture |= shape.kind != ShapeKind::Rule;
                ticks += usize::from(is_tick(shape));
            }
            !is_near
        });
        if shapes.len() == count {
            break;
        }
    }
    // Nothing but long rules is a table or a framed text, whatever the caption calls it.
    if !has_picture && ticks < MIN_TICKS {
        return None;
    }
    let reach = LABEL_REACH * body.size;
    let top = (area.y0 - reach).max(ceiling);
    Some(Rect::new(area.x0 - reach, top, area.x1 + reach, below.y0))
}
