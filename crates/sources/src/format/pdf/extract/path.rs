//! A path under construction, reduced to the boxes and straight lines that layout needs.

use crate::format::pdf::page::{Point, Rect};

/// A line counts as horizontal or vertical if it strays by less than this many points.
const MAX_SLANT: f64 = 0.3;

#[derive(Default)]
pub(super) struct Path {
    pub(super) subpaths: Vec<Subpath>,
}

/// Connected points in page coordinates. A curve contributes its control points.
pub(super) struct Subpath {
    points: Vec<Point>,
    has_curve: bool,
}

impl Path {
    pub(super) fn move_to(&mut self, point: Point) {
        self.subpaths.push(Subpath {
            points: vec![point],
            has_curve: false,
        });
    }

    pub(super) fn line_to(&mut self, point: Point) {
        if let Some(subpath) = self.subpaths.last_mut() {
            subpath.points.push(point);
        }
    }

    pub(super) fn curve_through(&mut self, points: impl Iterator<Item = Point>) {
        if let Some(subpath) = self.subpaths.last_mut() {
            subpath.points.extend(points);
            subpath.has_curve = true;
        }
    }

    pub(super) fn close(&mut self) {
        if let Some(subpath) = self.subpaths.last_mut() {
            subpath.points.push(subpath.points[0]);
        }
    }

    pub(super) fn bounds(&self) -> Option<Rect> {
        let boxes = self.subpaths.iter().map(Subpath::bounds);
        boxes.reduce(|all, next| all.union(next))
    }

    /// Whether the path is a single rectangle, and so covers all of its bounds.
    pub(super) fn is_rectangle(&self) -> bool {
        let mut drawn = self.subpaths.iter().filter(|part| part.points.len() > 1);
        drawn.next().is_some_and(Subpath::is_rectangle) && drawn.next().is_none()
    }
}

impl Subpath {
    pub(super) fn bounds(&self) -> Rect {
        let start = Rect::from_points(self.points[0], self.points[0]);
        let points = self.points.iter();
        points.fold(start, |bounds, point| bounds.union_pt(*point))
    }

    /// The box of each line from one point to the next.
    pub(super) fn segments(&self) -> impl Iterator<Item = Rect> {
        let pairs = self.points.windows(2);
        pairs.map(|pair| Rect::from_points(pair[0], pair[1]))
    }

    /// Whether it consists of horizontal and vertical lines only.
    pub(super) fn is_rectilinear(&self) -> bool {
        let is_straight = |line: Rect| line.width().min(line.height()) < MAX_SLANT;
        !self.has_curve && self.segments().all(is_straight)
    }

    fn is_rectangle(&self) -> bool {
        (4..=6).contains(&self.points.len()) && self.is_rectilinear()
    }
}
