//! Collects what a page draws, in order, and turns it into a [`Page`].

use std::f64::consts::FRAC_PI_2;

use hayro_font::kurbo::{Affine, Vec2};

use super::{color::Color, path::Path, strikes, visibility};
use crate::format::pdf::page::{Glyph, Page, Point, Rect, Shape, ShapeKind, Style, TANGLED};

/// A filled box that is thinner than this many points is a line.
const MAX_RULE_THICKNESS: f64 = 2.5;

/// Text may lean by this many radians, as on a crooked scan, and still count as straight.
const MAX_SKEW: f64 = 0.06;

/// The signs of a formula are at most this many times as large as the text.
const MAX_SIGN_SIZE: f64 = 2.5;

pub(super) struct Canvas {
    pub(super) bounds: Rect,
    pub(super) glyphs: Vec<DrawnGlyph>,
    /// The filled areas, which text may blend into or lie beneath.
    pub(super) fills: Vec<Fill>,
    pub(super) shapes: Vec<Shape>,
    pub(super) is_damaged: bool,
}

pub(super) struct DrawnGlyph {
    pub(super) text: String,
    /// Where its baseline starts and ends.
    pub(super) start: Point,
    pub(super) end: Point,
    /// The unit vector along which its text runs.
    pub(super) direction: Vec2,
    pub(super) size: f64,
    pub(super) style: Style,
    pub(super) ink: Ink,
    /// How many of the canvas's fills were drawn before it.
    pub(super) fills_below: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ink {
    Invisible,
    Plain(Color),
    /// A pattern, a spot colour or an outline, which is taken to be visible.
    Other,
}

pub(super) struct Fill {
    pub(super) bounds: Rect,
    /// Known only if one opaque colour covers all of the bounds.
    pub(super) color: Option<Color>,
}

impl DrawnGlyph {
    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// A point in the middle of a lower-case letter.
    pub(super) fn center(&self) -> Point {
        let up = Vec2::new(self.direction.y, -self.direction.x);
        self.start.midpoint(self.end) + up * 0.3 * self.size
    }

    /// The direction in clockwise quarter turns, unless the text is slanted.
    fn quarter_turns(&self) -> Option<usize> {
        let turns = self.direction.atan2() / FRAC_PI_2;
        if (turns - turns.round()).abs() * FRAC_PI_2 > MAX_SKEW {
            return None;
        }
        Some(turns.round().rem_euclid(4.0) as usize % 4)
    }
}

impl Canvas {
    pub(super) fn new(bounds: Rect) -> Self {
        Self {
            bounds,
            glyphs: Vec::new(),
            fills: Vec::new(),
            shapes: Vec::new(),
            is_damaged: false,
        }
    }

    pub(super) fn stroke(&mut self, path: &Path, clip: Rect) {
        for subpath in &path.subpaths {
            if subpath.is_rectilinear() {
                for segment in subpath.segments() {
                    self.add_shape(segment, clip, ShapeKind::Rule);
                }
            } else {
                self.add_shape(subpath.bounds(), clip, ShapeKind::Drawing);
            }
        }
    }

    /// Fills a path. `color` is given if the paint is opaque and its colour is known.
    pub(super) fn fill(&mut self, path: &Path, clip: Rect, color: Option<Color>) {
        let solid_color = if path.is_rectangle() { color } else { None };
        let is_white = color.is_some_and(|color| color.looks_like(Color::WHITE));
        for subpath in &path.subpaths {
            let bounds = subpath.bounds();
            if bounds.width().min(bounds.height()) < MAX_RULE_THICKNESS {
                if !is_white {
                    self.add_shape(bounds, clip, ShapeKind::Rule);
                }
                continue;
            }
            self.fills.push(Fill {
                bounds: bounds.intersect(clip),
                color: solid_color,
            });
            if is_white {
                continue;
            }
            if subpath.is_rectilinear() {
                self.add_shape(bounds, clip, ShapeKind::Panel);
            } else {
                self.add_shape(bounds, clip, ShapeKind::Drawing);
            }
        }
    }

    /// Adds an image or a gradient. TeX draws some of its rules as stretched images.
    pub(super) fn image(&mut self, bounds: Rect, clip: Rect) {
        if bounds.width().min(bounds.height()) < MAX_RULE_THICKNESS {
            return self.add_shape(bounds, clip, ShapeKind::Rule);
        }
        self.add_shape(bounds, clip, ShapeKind::Image);
        self.fills.push(Fill {
            bounds: bounds.intersect(clip),
            color: None,
        });
    }

    /// Adds a one-colour bitmap. Older journals draw each sign of their formulas as one, so a
    /// bitmap of a letter's size counts as a glyph that cannot be spelled.
    pub(super) fn stencil(&mut self, bounds: Rect, clip: Rect) {
        let Some(last) = self.glyphs.last() else {
            return self.image(bounds, clip);
        };
        let is_sign = bounds.size().max_side() < MAX_SIGN_SIZE * last.size;
        if !is_sign || last.ink == Ink::Invisible || !clip.contains(bounds.center()) {
            return self.image(bounds, clip);
        }
        let is_on_line = (bounds.y0..bounds.y1 + 0.6 * last.size).contains(&last.start.y);
        let baseline = if is_on_line { last.start.y } else { bounds.y1 };
        self.glyphs.push(DrawnGlyph {
            text: TANGLED.into(),
            start: Point::new(bounds.x0, baseline),
            end: Point::new(bounds.x1, baseline),
            direction: Vec2::new(1.0, 0.0),
            size: last.size,
            style: Style {
                is_math: true,
                ..Style::default()
            },
            ink: Ink::Other,
            fills_below: self.fills.len(),
        });
    }

    fn add_shape(&mut self, bounds: Rect, clip: Rect, kind: ShapeKind) {
        if bounds.is_finite() && bounds.overlaps(clip) {
            let bounds = bounds.intersect(clip);
            self.shapes.push(Shape { bounds, kind });
        }
    }

    /// Drops hidden text, and turns the page so that most of the rest is upright.
    pub(super) fn into_page(mut self) -> Page {
        let is_scan = visibility::remove_hidden_glyphs(&mut self);
        let mut counts = [0_usize; 4];
        for turns in self.glyphs.iter().filter_map(DrawnGlyph::quarter_turns) {
            counts[turns] += 1;
        }
        let main_turns = (0..4).rev().max_by_key(|turns| counts[*turns]).unwrap_or(0);
        let upright = Affine::rotate(-FRAC_PI_2 * main_turns as f64);
        let corner = upright.transform_rect_bbox(self.bounds).origin();
        let upright = upright.then_translate(-corner.to_vec2());

        let mut page = Page {
            bounds: upright.transform_rect_bbox(self.bounds),
            shapes: self.shapes,
            is_scan,
            is_damaged: self.is_damaged,
            ..Page::default()
        };
        for shape in &mut page.shapes {
            shape.bounds = upright.transform_rect_bbox(shape.bounds);
        }
        for glyph in self.glyphs {
            let start = upright * glyph.start;
            let end = upright * glyph.end;
            if glyph.quarter_turns() != Some(main_turns) {
                page.turned.push(Rect::from_points(start, end));
                continue;
            }
            page.glyphs.push(Glyph {
                text: glyph.text,
                left: start.x.min(end.x),
                right: start.x.max(end.x),
                baseline: start.y,
                size: glyph.size,
                style: glyph.style,
            });
        }
        strikes::mark_struck_glyphs(&mut page);
        page
    }
}
