//! Finds the shapes of a slide that its audience sees, in reading order.

use super::{
    layouts::{Inherited, Layout, Placeholder, Purpose},
    order::{self, Frame},
    text::{Paragraph, paragraphs},
};
use crate::format::office::{Element, Relationships};

pub(super) struct Shape<'a> {
    pub(super) frame: Frame,
    /// What it is for, if it is a placeholder.
    pub(super) purpose: Option<Purpose>,
    pub(super) content: ShapeContent<'a>,
}

pub(super) enum ShapeContent<'a> {
    /// One paragraph or more.
    Text(Vec<Paragraph>),
    /// The `graphicData` of a table, a chart, a diagram or an embedded object.
    Graphic(Element<'a>),
}

/// The shapes in a group, which may be the slide's whole tree. Those that lie beside `page` are not
/// shown, and are left out.
pub(super) fn visible<'a>(
    group: Element<'a>,
    layout: &Layout,
    page: Option<Frame>,
    relationships: &Relationships,
) -> Vec<Shape<'a>> {
    // A group is sorted as one shape, so that its members stay together.
    let mut members: Vec<(Frame, Vec<Shape<'a>>)> = Vec::new();
    let alternatives = group.children().flat_map(|child| match child.name() {
        "AlternateContent" => child.first_alternative().children().collect(),
        _ => vec![child],
    });
    for element in alternatives {
        let placeholder = Placeholder::of(element);
        let purpose = placeholder.map(|placeholder| placeholder.purpose);
        let inherited = placeholder.map_or_else(Inherited::default, |own| layout.inherited(own));
        let frame = Frame::of_shape(element).or(inherited.frame);
        let is_off_page = frame
            .zip(page)
            .is_some_and(|(frame, page)| !frame.overlaps(page));
        if is_hidden(element) || is_off_page || purpose == Some(Purpose::Furniture) {
            continue;
        }
        let frame = frame.unwrap_or_default();
        let mut shapes = Vec::new();
        if element.name() == "grpSp" {
            // A group's members have coordinates of their own, which the page does not limit.
            shapes = visible(element, layout, None, relationships);
        } else if let Some(content) = content(element, &inherited, relationships) {
            shapes.push(Shape {
                frame,
                purpose,
                content,
            });
        }
        if !shapes.is_empty() {
            members.push((frame, shapes));
        }
    }
    // The title is not sorted with the others, since it would bridge the gaps between them.
    let is_title =
        |(_, shapes): &(Frame, Vec<Shape<'_>>)| shapes[0].purpose == Some(Purpose::Title);
    let (mut sorted, mut others): (Vec<_>, Vec<_>) = members.into_iter().partition(is_title);
    order::sort(&mut others);
    sorted.extend(others);
    sorted.into_iter().flat_map(|(_, shapes)| shapes).collect()
}

fn content<'a>(
    shape: Element<'a>,
    inherited: &Inherited,
    relationships: &Relationships,
) -> Option<ShapeContent<'a>> {
    if let Some(graphic) = shape.at(&["graphic", "graphicData"]) {
        return Some(ShapeContent::Graphic(graphic));
    }
    let paragraphs = paragraphs(shape.child("txBody")?, inherited.bullets, relationships);
    if paragraphs.is_empty() {
        return None;
    }
    Some(ShapeContent::Text(paragraphs))
}

/// The first child of every kind of shape holds its name and whether it is hidden.
fn is_hidden(shape: Element<'_>) -> bool {
    let properties = shape
        .children()
        .next()
        .and_then(|first| first.child("cNvPr"));
    properties.is_some_and(|properties| properties.flag("hidden") == Some(true))
}
