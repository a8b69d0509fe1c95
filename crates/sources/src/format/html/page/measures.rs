//! Measures how much text, how much of it in links, and how much prose each element holds.

use crate::format::html::{
    elements::is_block,
    tree::{Node, ROOT, Tree},
};

/// A shorter block is more likely a label or a button than a sentence.
const MIN_PROSE_BYTES: u32 = 32;

/// Amounts of text in bytes without whitespace. Bytes suit scripts that say more in a character.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    pub(super) text: u32,
    /// The text in links.
    pub(super) linked: u32,
    /// The unlinked text of blocks that are long enough to be sentences and are not mostly links.
    pub(super) prose: u32,
    /// The prose of the element itself, without that of the blocks inside it.
    pub(super) own_prose: u32,
}

impl Measure {
    /// The share of the text that is in links, from 0 to 1.
    pub(super) fn link_density(self) -> f32 {
        self.linked as f32 / self.text.max(1) as f32
    }

    /// This element's share of the prose in `whole`, from 0 to 1.
    pub(super) fn share_of(self, whole: Self) -> f32 {
        self.prose as f32 / whole.prose.max(1) as f32
    }
}

/// The measure of every node in a tree.
pub(super) struct Measures(Vec<Measure>);

/// The text that an inline element adds to the block around it.
#[derive(Default)]
struct InlineText {
    text: u32,
    linked: u32,
}

impl Measures {
    pub(super) fn of(tree: &Tree) -> Self {
        let mut measures = Self(vec![Measure::default(); tree.len()]);
        measures.measure(tree.root(), false);
        measures
    }

    pub(super) fn get(&self, node: Node<'_>) -> Measure {
        self.0[node.id]
    }

    fn measure(&mut self, node: Node<'_>, is_in_link: bool) -> InlineText {
        let mut measure = Measure::default();
        let mut inline = InlineText::default();
        if let Some(text) = node.as_text() {
            inline.text = text.split_whitespace().map(str::len).sum::<usize>() as u32;
            inline.linked = if is_in_link { inline.text } else { 0 };
            measure.text = inline.text;
            measure.linked = inline.linked;
        }
        let is_in_link = is_in_link || is_link(node);
        for child in node.children() {
            let added = self.measure(child, is_in_link);
            inline.text += added.text;
            inline.linked += added.linked;
            let inner = self.get(child);
            measure.text += inner.text;
            measure.linked += inner.linked;
            measure.prose += inner.prose;
        }
        if is_block(node.name()) || node.id == ROOT {
            let unlinked = inline.text - inline.linked;
            if unlinked >= MIN_PROSE_BYTES && unlinked >= inline.linked && !node.is_heading() {
                measure.own_prose = unlinked;
                measure.prose += unlinked;
            }
            inline = InlineText::default();
        }
        self.0[node.id] = measure;
        inline
    }
}

/// Whether this is a link. A heading that links to itself does not count as one.
fn is_link(node: Node<'_>) -> bool {
    if node.name() != "a" {
        return false;
    }
    let is_in_heading = node.parent().is_some_and(Node::is_heading);
    node.attribute("href")
        .is_some_and(|target| !(is_in_heading && target.starts_with('#')))
}
