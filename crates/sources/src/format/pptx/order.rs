//! Puts shapes in the order in which people read them. A file lists them from back to front.

use crate::format::office::Element;

/// Shapes that overlap by less than this still count as apart. It is the usual margin between a
/// shape's edge and its text, a tenth of an inch, for each of the two.
const OVERLAP_TOLERANCE: i64 = 2 * 91_440;

/// Looking for gaps takes quadratic time. More shapes than this are a drawing, and are read from
/// top to bottom.
const MAX_SHAPES_TO_CUT: usize = 100;

/// The start and the end of a shape in one direction, in 914,400ths of an inch.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub(super) start: i64,
    pub(super) end: i64,
}

impl Extent {
    fn new(start: i32, length: i32) -> Self {
        Self {
            start: start.into(),
            end: i64::from(start) + i64::from(length),
        }
    }

    fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

/// The rectangle around a shape.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    pub(super) across: Extent,
    pub(super) down: Extent,
}

impl Frame {
    pub(super) fn of_page(size: Element<'_>) -> Option<Self> {
        Some(Self {
            across: Extent::new(0, size.number("cx")?),
            down: Extent::new(0, size.number("cy")?),
        })
    }

    /// The frame of a shape, a group or a table, unless it inherits one.
    pub(super) fn of_shape(shape: Element<'_>) -> Option<Self> {
        let properties = shape.child("spPr").or(shape.child("grpSpPr"));
        let transform = properties.unwrap_or(shape).child("xfrm")?;
        let offset = transform.child("off")?;
        let size = transform.child("ext")?;
        Some(Self {
            across: Extent::new(offset.number("x")?, size.number("cx")?),
            down: Extent::new(offset.number("y")?, size.number("cy")?),
        })
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.across.overlaps(other.across) && self.down.overlaps(other.down)
    }

    /// Whether this frame sits right on top of `other`, and is as wide.
    pub(super) fn caps(self, other: Self) -> bool {
        let is_near = |a: i64, b: i64| (a - b).abs() <= OVERLAP_TOLERANCE;
        self.down.start < other.down.start
            && is_near(self.down.end, other.down.start)
            && is_near(self.across.start, other.across.start)
            && is_near(self.across.end, other.across.end)
    }
}

/// Sorts shapes by cutting the slide along its widest empty strip, and each side in the same way.
/// What stands close together, such as a column and its heading, thus stays together.
pub(super) fn sort<T>(shapes: &mut [(Frame, T)]) {
    if shapes.len() > 1 && shapes.len() <= MAX_SHAPES_TO_CUT {
        let between_columns = widest_gap(shapes, |frame| frame.across);
        let between_rows = widest_gap(shapes, |frame| frame.down);
        let mut cut = between_rows;
        if between_columns.width > between_rows.width {
            shapes.sort_by_key(|(frame, _)| frame.across.start);
            cut = between_columns;
        }
        if cut.width > -OVERLAP_TOLERANCE {
            let (before, after) = shapes.split_at_mut(cut.shapes_before);
            sort(before);
            sort(after);
            return;
        }
    }
    shapes.sort_by_key(|(frame, _)| (frame.down.start, frame.across.start));
}

#[derive(Clone, Copy)]
struct Gap {
    /// This is negative where shapes overlap.
    width: i64,
    shapes_before: usize,
}

/// Sorts two or more shapes in one direction, and finds the widest gap between them.
fn widest_gap<T>(shapes: &mut [(Frame, T)], extent: fn(&Frame) -> Extent) -> Gap {
    shapes.sort_by_key(|(frame, _)| extent(frame).start);
    let mut widest = Gap {
        width: i64::MIN,
        shapes_before: 1,
    };
    let mut reached = extent(&shapes[0].0).end;
    for (shapes_before, (frame, _)) in shapes.iter().enumerate().skip(1) {
        let width = extent(frame).start - reached;
        if width > widest.width {
            widest = Gap {
                width,
                shapes_before,
            };
        }
        reached = reached.max(extent(frame).end);
    }
    widest
}
