//! The straight lines of a page, with the dashes and cell borders that form one line joined.

use crate::format::pdf::page::{Rect, Shape, ShapeKind};

/// Lines within this many points of each other touch.
pub(super) const TOUCH: f64 = 2.0;

/// A line along one axis, which runs `from` one position `to` another. `at` is its position on the
/// other axis, such as the height of a horizontal line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule {
    pub(crate) at: f64,
    pub(crate) from: f64,
    pub(crate) to: f64,
}

impl Rule {
    pub(super) fn covers(&self, position: f64) -> bool {
        (self.from..=self.to).contains(&position)
    }
}

/// Both lists are sorted by `at`.
#[derive(Default)]
pub(crate) struct Rules {
    pub(crate) horizontal: Vec<Rule>,
    pub(super) vertical: Vec<Rule>,
}

impl Rules {
    pub(crate) fn of(shapes: &[Shape]) -> Self {
        let mut rules = Self::default();
        for shape in shapes.iter().filter(|shape| shape.kind == ShapeKind::Rule) {
            let Rect { x0, y0, x1, y1 } = shape.bounds;
            let center = shape.bounds.center();
            if x1 - x0 > y1 - y0 {
                rules.horizontal.push(Rule {
                    at: center.y,
                    from: x0,
                    to: x1,
                });
            } else {
                rules.vertical.push(Rule {
                    at: center.x,
                    from: y0,
                    to: y1,
                });
            }
        }
        Self {
            horizontal: joined(rules.horizontal),
            vertical: joined(rules.vertical),
        }
    }

    /// Groups the long rules that have the same ends, the widest group first.
    pub(crate) fn stacks(&self, min_length: f64) -> Vec<Vec<Rule>> {
        let mut stacks: Vec<Vec<Rule>> = Vec::new();
        for rule in &self.horizontal {
            if rule.to - rule.from < min_length {
                continue;
            }
            let has_same_ends = |stack: &&mut Vec<Rule>| {
                (stack[0].from - rule.from).abs() < 2.0 * TOUCH
                    && (stack[0].to - rule.to).abs() < 2.0 * TOUCH
            };
            match stacks.iter_mut().find(has_same_ends) {
                Some(stack) => stack.push(*rule),
                None => stacks.push(vec![*rule]),
            }
        }
        stacks.sort_by(|a, b| (b[0].to - b[0].from).total_cmp(&(a[0].to - a[0].from)));
        stacks
    }

    /// The horizontal rules that reach into an area.
    pub(super) fn across(&self, area: Rect) -> impl Iterator<Item = &Rule> {
        let start = self.horizontal.partition_point(|rule| rule.at < area.y0);
        let rules = self.horizontal[start..].iter();
        rules
            .take_while(move |rule| rule.at <= area.y1)
            .filter(move |rule| rule.from < area.x1 && rule.to > area.x0)
    }

    /// Where vertical rules cross the height `y` between `left` and `right`, from left to right.
    pub(crate) fn walls(&self, y: f64, left: f64, right: f64) -> impl Iterator<Item = f64> {
        let start = self.vertical.partition_point(|rule| rule.at < left);
        let rules = self.vertical[start..].iter();
        rules
            .take_while(move |rule| rule.at <= right)
            .filter(move |rule| rule.covers(y))
            .map(|rule| rule.at)
    }
}

fn joined(mut rules: Vec<Rule>) -> Vec<Rule> {
    rules.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut joined: Vec<Rule> = Vec::new();
    for level in rules.chunk_by_mut(|a, b| b.at - a.at < TOUCH / 2.0) {
        let at = level[0].at;
        let start = joined.len();
        level.sort_by(|a, b| a.from.total_cmp(&b.from));
        for rule in level {
            match joined[start..].last_mut() {
                Some(last) if rule.from < last.to + TOUCH => last.to = last.to.max(rule.to),
                _ => joined.push(Rule { at, ..*rule }),
            }
        }
    }
    joined
}
