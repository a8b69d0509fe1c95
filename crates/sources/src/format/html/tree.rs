//! A light tree of a page's elements and texts, which remembers the lines that citations need.
//!
//! The nodes are stored in the order of the source, so a node's descendants are the nodes that
//! directly follow it. All names and texts share one string, which keeps a node small.

use std::{iter, ops::Range};

use evidence::Text;

use super::elements::{heading_level, is_block};

/// The position of a node in its tree. A node that starts earlier in the source has a lower one.
pub(super) type NodeId = usize;

/// The node that stands for the whole page.
pub(super) const ROOT: NodeId = 0;

/// [`Node::short_text`] stops after this many bytes, which is more than any title or name has.
const SHORT_TEXT_BYTES: usize = 400;

/// Further classes of an element are ignored, so that matching a style rule takes a bounded time.
const MAX_LIST_ENTRIES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeKind {
    Element,
    Text,
    /// An end tag without a start tag. In a fragment, it ends an element of an earlier fragment.
    StrayEndTag,
}

struct Stored {
    kind: NodeKind,
    /// The element's name, or the text, as a range of [`Tree::strings`].
    string: Range<u32>,
    attributes: Range<u32>,
    parent: u32,
    /// The first node after this one's descendants.
    end: u32,
    line: u32,
    last_line: u32,
    is_left_open: bool,
    is_removed: bool,
}

struct Attribute {
    name: Range<u32>,
    value: Range<u32>,
}

#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Stored>,
    attributes: Vec<Attribute>,
    strings: String,
}

impl Tree {
    /// Adds a node without children after all others. `string` is its name or its text.
    pub(super) fn add(
        &mut self,
        kind: NodeKind,
        string: &str,
        parent: NodeId,
        line: u32,
    ) -> NodeId {
        let id = self.nodes.len();
        let string = self.store(string);
        let next_attribute = self.attributes.len() as u32;
        self.nodes.push(Stored {
            kind,
            string,
            attributes: next_attribute..next_attribute,
            parent: parent as u32,
            end: id as u32 + 1,
            line,
            last_line: line,
            is_left_open: false,
            is_removed: false,
        });
        id
    }

    /// Gives the newest node an attribute.
    pub(super) fn add_attribute(&mut self, name: &str, value: &str) {
        let name = self.store(name);
        let value = self.store(value);
        self.attributes.push(Attribute { name, value });
        if let Some(node) = self.nodes.last_mut() {
            node.attributes.end += 1;
        }
    }

    fn store(&mut self, string: &str) -> Range<u32> {
        let start = self.strings.len() as u32;
        self.strings.push_str(string);
        start..self.strings.len() as u32
    }

    fn string(&self, range: &Range<u32>) -> &str {
        &self.strings[range.start as usize..range.end as usize]
    }

    /// Ends a node, so that all nodes that were added since are its descendants.
    pub(super) fn close(&mut self, id: NodeId, last_line: u32) {
        self.nodes[id].end = self.nodes.len() as u32;
        self.nodes[id].last_line = last_line;
    }

    /// Notes that the source ended before the element did.
    pub(super) fn mark_left_open(&mut self, id: NodeId) {
        self.nodes[id].is_left_open = true;
    }

    /// Takes nodes and their descendants out of every later walk through the tree.
    pub(super) fn remove(&mut self, ids: impl IntoIterator<Item = NodeId>) {
        for id in ids {
            self.nodes[id].is_removed = true;
        }
    }

    /// The number of nodes, removed ones included.
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    pub(super) fn root(&self) -> Node<'_> {
        self.node(ROOT)
    }
}

/// An element or a text in a [`Tree`].
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    tree: &'a Tree,
    pub(super) id: NodeId,
}

impl<'a> Node<'a> {
    fn stored(self) -> &'a Stored {
        &self.tree.nodes[self.id]
    }

    fn string_if(self, kind: NodeKind) -> Option<&'a str> {
        let stored = self.stored();
        (stored.kind == kind).then(|| self.tree.string(&stored.string))
    }

    /// The element's name in lower case. It is empty for all other nodes.
    pub(super) fn name(self) -> &'a str {
        self.string_if(NodeKind::Element).unwrap_or_default()
    }

    pub(super) fn as_text(self) -> Option<&'a str> {
        self.string_if(NodeKind::Text)
    }

    pub(super) fn as_stray_end_tag(self) -> Option<&'a str> {
        self.string_if(NodeKind::StrayEndTag)
    }

    pub(super) fn is_element(self) -> bool {
        self.stored().kind == NodeKind::Element
    }

    pub(super) fn is_heading(self) -> bool {
        heading_level(self.name()).is_some()
    }

    pub(super) fn is_left_open(self) -> bool {
        self.stored().is_left_open
    }

    pub(super) fn line(self) -> u32 {
        self.stored().line
    }

    pub(super) fn last_line(self) -> u32 {
        self.stored().last_line
    }

    pub(super) fn attribute(self, name: &str) -> Option<&'a str> {
        let range = &self.stored().attributes;
        self.tree.attributes[range.start as usize..range.end as usize]
            .iter()
            .find(|attribute| self.tree.string(&attribute.name) == name)
            .map(|attribute| self.tree.string(&attribute.value))
    }

    /// The entries of an attribute that is a list with spaces, such as `class` or `role`.
    pub(super) fn list(self, attribute: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let value = self.attribute(attribute).unwrap_or_default();
        value.split_ascii_whitespace().take(MAX_LIST_ENTRIES)
    }

    /// Whether the list in an attribute has the entry `wanted`.
    pub(super) fn has(self, attribute: &str, wanted: &str) -> bool {
        self.list(attribute).any(|entry| entry == wanted)
    }

    pub(super) fn parent(self) -> Option<Self> {
        (self.id != ROOT).then(|| self.tree.node(self.stored().parent as usize))
    }

    /// The parent, its parent, and so on up to the root.
    pub(super) fn ancestors(self) -> impl Iterator<Item = Self> {
        iter::successors(self.parent(), |node| node.parent())
    }

    fn end(self) -> NodeId {
        self.stored().end as usize
    }

    /// Whether `id` is this node or one of its descendants.
    pub(super) fn contains(self, id: NodeId) -> bool {
        (self.id..self.end()).contains(&id)
    }

    /// The first descendant at or after `id` that is not removed.
    fn descendant_from(self, mut id: NodeId) -> Option<Self> {
        while id < self.end() {
            let node = self.tree.node(id);
            if !node.stored().is_removed {
                return Some(node);
            }
            id = node.end();
        }
        None
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        iter::successors(self.descendant_from(self.id + 1), move |child| {
            self.descendant_from(child.end())
        })
    }

    pub(super) fn child_elements(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.is_element())
    }

    pub(super) fn next_sibling(self) -> Option<Self> {
        self.parent()?.descendant_from(self.end())
    }

    pub(super) fn following_siblings(self) -> impl Iterator<Item = Self> {
        iter::successors(self.next_sibling(), |node| node.next_sibling())
    }

    /// All nodes inside this one, in the order of the source.
    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        iter::successors(self.descendant_from(self.id + 1), move |node| {
            self.descendant_from(node.id + 1)
        })
    }

    /// All elements inside this one, in the order of the source.
    pub(super) fn elements(self) -> impl Iterator<Item = Self> {
        self.descendants().filter(|node| node.is_element())
    }

    /// The first text inside this node that is more than whitespace.
    pub(super) fn first_text(self) -> Option<Self> {
        self.descendants().find(|node| node.is_visible_text())
    }

    pub(super) fn is_visible_text(self) -> bool {
        self.as_text().is_some_and(|text| !text.trim().is_empty())
    }

    /// All text inside this element, exactly as it is written.
    pub(super) fn raw_text(self) -> String {
        self.descendants().filter_map(Node::as_text).collect()
    }

    /// The start of the text inside this element, on one line.
    pub(super) fn short_text(self) -> String {
        let mut start = String::new();
        for node in self.descendants() {
            if is_block(node.name()) || node.name() == "br" {
                start.push(' ');
            }
            let text = node.as_text().unwrap_or_default();
            if text.starts_with(char::is_whitespace) {
                start.push(' ');
            }
            let text = text.trim_start();
            start.push_str(&text[..text.floor_char_boundary(SHORT_TEXT_BYTES)]);
            if start.len() > SHORT_TEXT_BYTES {
                break;
            }
        }
        Text::from_plain(&start).plain().to_owned()
    }
}
