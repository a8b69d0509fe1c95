//! Ways through a syntax tree that stay linear in time and flat on the stack.
//!
//! tree-sitter finds a node's parent or sibling by searching from the root, so nothing here asks
//! for those.

use tree_sitter::{Node, TreeCursor};

/// Real code nests its declarations a few levels. Readers that recurse stop at this depth.
pub(crate) const MAX_NESTING: usize = 32;

/// Where a walk stands.
pub(crate) struct Place<'walk, 'tree> {
    pub node: Node<'tree>,
    ancestors: &'walk [Node<'tree>],
    cursor: &'walk TreeCursor<'tree>,
}

impl<'tree> Place<'_, 'tree> {
    /// The node that lies `levels` above this one. The parent is one level above.
    pub(crate) fn ancestor(&self, levels: usize) -> Option<Node<'tree>> {
        let index = self.ancestors.len().checked_sub(levels)?;
        self.ancestors.get(index).copied()
    }

    /// The kind of that node, or the empty text above the root.
    pub(crate) fn ancestor_kind(&self, levels: usize) -> &'tree str {
        self.ancestor(levels).map_or("", |node| node.kind())
    }

    /// Whether the node fills this field of its parent.
    pub(crate) fn is_field(&self, name: &str) -> bool {
        self.cursor.field_name() == Some(name)
    }
}

/// What a walk does after it has visited a node.
#[derive(PartialEq, Eq)]
pub(crate) enum Next {
    Children,
    Sibling,
}

/// Visits `root` and the named nodes below it, in source order.
pub(crate) fn walk<'tree>(root: Node<'tree>, mut visit: impl FnMut(&Place<'_, 'tree>) -> Next) {
    let mut cursor = root.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        let place = Place {
            node,
            ancestors: &ancestors,
            cursor: &cursor,
        };
        if node.is_named() && visit(&place) == Next::Children && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            ancestors.pop();
        }
    }
}

/// The offset of the first text that the parser had to skip or make up.
pub(crate) fn first_error(root: Node) -> Option<usize> {
    if !root.has_error() {
        return None;
    }
    let mut node = root;
    loop {
        let children = all_children(node);
        if let Some(faulty) = children.iter().find(|child| child.has_error()) {
            node = *faulty;
            continue;
        }
        // An error node can start with whole statements. The fault is at its first loose token.
        let loose_token = children.iter().find(|child| !child.is_named());
        return match loose_token {
            Some(token) if node.is_error() => Some(token.start_byte()),
            _ if node.is_error() => Some(node.start_byte()),
            _ => Some(node.end_byte()),
        };
    }
}

/// The named children of `node`.
pub(crate) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

/// The children of `node`, with its keywords and punctuation.
pub(crate) fn all_children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

/// The first child of this kind, which may be a keyword.
pub(crate) fn child_of_kind<'tree>(node: Node<'tree>, kind: &str) -> Option<Node<'tree>> {
    node.children(&mut node.walk())
        .find(|child| child.kind() == kind)
}

/// The child in this field.
pub(crate) fn field<'tree>(node: Node<'tree>, name: &str) -> Option<Node<'tree>> {
    node.child_by_field_name(name)
}

/// The named children in a field that can repeat.
pub(crate) fn fields<'tree>(node: Node<'tree>, name: &str) -> Vec<Node<'tree>> {
    node.children_by_field_name(name, &mut node.walk())
        .filter(Node::is_named)
        .collect()
}
