//! Reads a SmartArt diagram as the nested list that its author typed.

use std::collections::BTreeMap;

use super::text::{Bullets, Paragraph, paragraphs};
use crate::format::{
    collector::{Kind, MAX_LIST_DEPTH},
    office::{Element, Relationships},
};

/// The items of a diagram's data, which lists points and the connections between them.
pub(super) fn items(data: Element<'_>) -> Vec<Paragraph> {
    let mut points = BTreeMap::new();
    let mut children: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut unvisited = Vec::new();
    for element in data.descendants() {
        let attribute = |name| element.attribute(name).unwrap_or_default();
        match (element.name(), &*attribute("type")) {
            ("pt", "doc") => unvisited.push((attribute("modelId"), 0_u8)),
            ("pt", "" | "node" | "asst") => {
                points.insert(attribute("modelId"), element);
            }
            ("cxn", "" | "parOf") => {
                let position = element.number::<u32>("srcOrd");
                let siblings = children.entry(attribute("srcId")).or_default();
                siblings.push((position, attribute("destId")));
            }
            _ => {}
        }
    }
    let mut items = Vec::new();
    // Each point and connection is taken out when it is used, so a circle of them ends.
    while let Some((id, depth)) = unvisited.pop() {
        let mut inner_depth = depth;
        if let Some(body) = points.remove(&id).and_then(|point| point.child("t")) {
            for paragraph in paragraphs(body, Bullets::default(), &Relationships::default()) {
                let kind = Kind::Item {
                    depth,
                    number: None,
                };
                items.push(Paragraph { kind, ..paragraph });
                inner_depth = (depth + 1).min(MAX_LIST_DEPTH);
            }
        }
        let mut inner = children.remove(&id).unwrap_or_default();
        inner.sort();
        unvisited.extend(inner.into_iter().rev().map(|(_, id)| (id, inner_depth)));
    }
    items
}
