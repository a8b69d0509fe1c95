//! Reads `__all__`, the list of a Python module's public names.

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::module::{
    reader::Reader,
    tree::{self, Next, field},
};

pub(super) struct ListedNames<'text> {
    pub names: BTreeSet<&'text str>,
    /// Whether all names are spelled out. A list that is partly computed excludes nothing.
    pub is_complete: bool,
}

/// The names that the module assigns or adds to `__all__`, if it has that list.
pub(super) fn listed_names<'text>(
    reader: &Reader<'text>,
    root: Node,
) -> Option<ListedNames<'text>> {
    let mut values = Vec::new();
    tree::walk(root, |place| {
        let node = place.node;
        let value = match node.kind() {
            "assignment" | "augmented_assignment" => match reader.field_text(node, "left") {
                Some("__all__") => field(node, "right"),
                _ => None,
            },
            "call" => match reader.field_text(node, "function") {
                Some("__all__.extend" | "__all__.append") => field(node, "arguments"),
                _ => None,
            },
            "function_definition" | "class_definition" => None,
            _ => return Next::Children,
        };
        values.extend(value);
        Next::Sibling
    });
    if values.is_empty() {
        return None;
    }

    let mut listed = ListedNames {
        names: BTreeSet::new(),
        is_complete: true,
    };
    for value in values {
        tree::walk(value, |place| {
            match place.node.kind() {
                "list"
                | "tuple"
                | "expression_list"
                | "argument_list"
                | "binary_operator"
                | "parenthesized_expression"
                | "string" => return Next::Children,
                "string_content" => {
                    listed.names.insert(reader.text_of(place.node));
                }
                "string_start" | "string_end" | "comment" => {}
                _ => listed.is_complete = false,
            }
            Next::Sibling
        });
    }
    Some(listed)
}
