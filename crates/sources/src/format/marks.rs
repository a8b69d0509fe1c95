//! Copies a finished text into another one without losing its marks.

use evidence::{Text, TextBuilder};

/// Appends `text` with its code, its links and what is struck in it. All of it stands on `line`.
pub(super) fn push_with_marks(text: &Text, line: u32, out: &mut TextBuilder) {
    let mut edges = Vec::new();
    for mark in text.marks() {
        edges.push((mark.range.start, Edge::Start, &mark.style));
        edges.push((mark.range.end, Edge::End, &mark.style));
    }
    edges.sort_by_key(|(offset, edge, _)| (*offset, *edge));

    let mut copied = 0;
    for (offset, edge, style) in edges {
        out.push(&text.plain()[copied..offset], line);
        copied = offset;
        match edge {
            Edge::Start => out.open(style.clone()),
            Edge::End => out.close(style),
        }
    }
    out.push(&text.plain()[copied..], line);
}

/// Where two marks meet, the first ends before the second starts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    End,
    Start,
}
