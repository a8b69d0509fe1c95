//! A page's lines and shapes, and the look of a document's ordinary text.

use std::collections::BTreeMap;

use super::{assembly, line::Line, span, spelling::footnote_mark};
use crate::format::pdf::page::{Page, Rect, Shape};

/// The distance between baselines, in font sizes, where a document gives no evidence.
const USUAL_LEADING: f64 = 1.2;

/// Double spacing is the widest that the lines of one paragraph have.
const MAX_LEADING: f64 = 2.5;

/// Running text counts this many times as much as other text when the body's look is chosen.
const RUNNING_TEXT_WEIGHT: usize = 10;

/// A footnote is no larger than the body, apart from rounding.
const MAX_FOOTNOTE_RATIO: f64 = 1.02;

/// A shorter step, in font sizes, leads to a script and not to the next line.
const MIN_LEADING: f64 = 0.8;

/// Two lines of one paragraph start at most this many font sizes apart.
const MAX_INDENT: f64 = 4.0;

/// A page whose glyphs are joined into lines.
pub(super) struct Sheet {
    /// Counted from 1.
    pub(super) number: u32,
    pub(super) bounds: Rect,
    pub(super) lines: Vec<Line>,
    pub(super) shapes: Vec<Shape>,
}

impl Sheet {
    pub(super) fn new(number: u32, page: Page) -> Self {
        Self {
            number,
            bounds: page.bounds,
            lines: assembly::lines(span::spans(&page)),
            shapes: page.shapes,
        }
    }
}

/// The look of a document's ordinary text.
pub(super) struct Body {
    pub(super) size: f64,
    pub(super) is_bold: bool,
    pub(super) is_monospace: bool,
    /// The usual distance between the baselines of a paragraph, in font sizes.
    pub(super) leading: f64,
}

impl Body {
    pub(super) fn of(sheets: &[Sheet]) -> Self {
        let lines = || sheets.iter().flat_map(|sheet| &sheet.lines);
        // Running text decides, so that a long table or listing in small type does not.
        let weight = |line: &Line| {
            let is_running = line.is_prose() && !line.style.is_monospace;
            line.text.len() * if is_running { RUNNING_TEXT_WEIGHT } else { 1 }
        };
        let mut weights: BTreeMap<u32, usize> = BTreeMap::new();
        for line in lines() {
            *weights.entry((line.size * 4.0).round() as u32).or_default() += weight(line);
        }
        let commonest = weights.iter().max_by_key(|(_, weight)| **weight);
        let size = commonest.map_or(0.0, |(quarters, _)| f64::from(*quarters) / 4.0);
        let total: usize = weights.values().sum();
        let is_usual = |has_trait: fn(&&Line) -> bool| {
            lines().filter(has_trait).map(weight).sum::<usize>() * 3 > total * 2
        };
        Self {
            size,
            is_bold: is_usual(|line| line.style.is_bold),
            is_monospace: is_usual(|line| line.style.is_monospace),
            leading: leading(sheets, size),
        }
    }

    pub(super) fn starts_footnote(&self, line: &Line) -> bool {
        footnote_mark(line).is_some() && line.size < MAX_FOOTNOTE_RATIO * self.size
    }

    /// Whether `line` is running text in the ordinary size.
    pub(super) fn is_running_text(&self, line: &Line) -> bool {
        line.has_size(self.size) && line.is_prose()
    }
}

/// The median step from a line of running text to the line that carries on its sentence.
fn leading(sheets: &[Sheet], size: f64) -> f64 {
    let mut steps = Vec::new();
    for sheet in sheets {
        let mut lines: Vec<&Line> = sheet.lines.iter().collect();
        lines.retain(|line| line.has_size(size));
        lines.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
        for (index, line) in lines.iter().enumerate() {
            if !line.is_prose() || line.is_finished() {
                continue;
            }
            let step_to = |next: &Line| (next.baseline - line.baseline) / line.size;
            let below = lines[index + 1..]
                .iter()
                .take_while(|next| step_to(next) < MAX_LEADING)
                .find(|next| {
                    step_to(next) > MIN_LEADING && (next.left - line.left).abs() < MAX_INDENT * size
                });
            if let Some(next) = below
                && !next.text.starts_with(char::is_uppercase)
            {
                steps.push(step_to(next));
            }
        }
    }
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied().unwrap_or(USUAL_LEADING)
}
