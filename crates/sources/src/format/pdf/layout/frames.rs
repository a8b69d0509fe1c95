//! Finds the boxes that set text apart from the main text: notes, sidebars and algorithms.

use super::{
    markers::caption,
    paragraph::{Item, Role},
    sheet::Sheet,
    table::{Rule, Rules},
};
use crate::format::pdf::page::{Rect, ShapeKind};

/// A box that covers more of the page is its border or its background.
const MAX_PAGE_SHARE: f64 = 0.5;

/// A narrower or lower box, in points, marks a word or a single line.
const MIN_WIDTH: f64 = 80.0;
const MIN_HEIGHT: f64 = 22.0;

/// The two rules around the caption of an algorithm are at most this many points apart.
const MAX_CAPTION_HEIGHT: f64 = 30.0;

const MAX_TITLE_WORDS: usize = 8;

/// The side of a frame lies within this many points of the ends of its top and bottom.
const EDGE_REACH: f64 = 3.0;

/// The page's boxes, the largest first.
pub(super) fn find(sheet: &Sheet, rules: &Rules) -> Vec<Rect> {
    let filled = sheet
        .shapes
        .iter()
        .filter(|shape| matches!(shape.kind, ShapeKind::Panel | ShapeKind::Drawing));
    let mut frames: Vec<Rect> = filled.map(|shape| shape.bounds).collect();
    for stack in rules.stacks(MIN_WIDTH) {
        let bands: Vec<Rect> = stack
            .windows(2)
            .map(|pair| band(pair[0], pair[1]))
            .collect();
        for (index, band) in bands.iter().enumerate() {
            let holds_caption = |band: Rect| {
                let mut inside = sheet
                    .lines
                    .iter()
                    .filter(|line| band.contains(line.bounds().center()));
                band.height() < MAX_CAPTION_HEIGHT
                    && inside.any(|line| caption(&line.text).is_some())
            };
            let mut left_edge =
                rules.walls(band.center().y, band.x0 - EDGE_REACH, band.x0 + EDGE_REACH);
            if left_edge.next().is_some() || (index > 0 && holds_caption(bands[index - 1])) {
                frames.push(*band);
            }
        }
    }
    frames.retain(|frame| {
        frame.width() >= MIN_WIDTH
            && frame.height() >= MIN_HEIGHT
            && frame.area() < MAX_PAGE_SHARE * sheet.bounds.area()
    });
    frames.sort_by(|a, b| b.area().total_cmp(&a.area()));
    frames
}

fn band(top: Rule, bottom: Rule) -> Rect {
    Rect::new(top.from, top.at, top.to, bottom.at)
}

/// Marks the emphasised first line of each box that has more text. As a heading it would also
/// stand over the text after the box, and as a paragraph it would be parted from its own.
pub(super) fn mark_titles(items: &mut [Item]) {
    let frame_at = |items: &[Item], index: usize| match items.get(index)? {
        Item::Paragraph(paragraph) => Some((paragraph.first().page, paragraph.first().frame?)),
        Item::Table(_) => None,
    };
    for index in 0..items.len() {
        let frame = frame_at(items, index);
        let is_first = index == 0 || frame_at(items, index - 1) != frame;
        if frame.is_none() || !is_first || frame_at(items, index + 1) != frame {
            continue;
        }
        if let Item::Paragraph(paragraph) = &mut items[index] {
            let is_emphasised = match paragraph.role {
                Role::Heading(level) => level > 1,
                Role::Text => paragraph.first().line.style.is_bold,
                _ => false,
            };
            if is_emphasised && paragraph.words() <= MAX_TITLE_WORDS {
                paragraph.role = Role::FrameTitle;
            }
        }
    }
}
