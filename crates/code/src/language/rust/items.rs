//! Reads the items that a Rust file defines, and their doc comments.

use tree_sitter::Node;

use super::{attribute_content, is_test_attribute, macro_items};
use crate::{
    SymbolKind, Visibility,
    module::{
        comments::{self, without_licence},
        reader::{Draft, Reader, qualified},
        tree::{MAX_NESTING, child_of_kind, children, field},
    },
};

/// What encloses the items that are being read.
#[derive(Clone, Default)]
struct Owner {
    name: String,
    is_type: bool,
    /// The items of a trait and of its implementations are as visible as the trait.
    is_trait: bool,
    /// What tells this block's items from those of the same name in another block.
    variant: Option<String>,
    depth: usize,
}

pub(super) fn read(reader: &mut Reader, root: Node) {
    let doc = doc_text(reader, &children(root), "inner");
    reader.doc = Some(without_licence(&doc));
    read_items(reader, root, &Owner::default());
}

fn read_items(reader: &mut Reader, list: Node, owner: &Owner) {
    if owner.depth > MAX_NESTING {
        return;
    }
    // The attributes and doc comments that wait for their item.
    let mut preamble = Vec::new();
    for node in children(list) {
        match node.kind() {
            "attribute_item" => preamble.push(node),
            "line_comment" | "block_comment" => {
                if field(node, "outer").is_some() {
                    preamble.push(node);
                }
            }
            _ => {
                read_item(reader, node, &preamble, owner);
                preamble.clear();
            }
        }
    }
}

fn read_item(reader: &mut Reader, node: Node, preamble: &[Node], owner: &Owner) {
    let attributes: Vec<&str> = preamble
        .iter()
        .filter(|part| part.kind() == "attribute_item")
        .map(|part| attribute_content(reader.text_of(*part)))
        .collect();
    if attributes.iter().any(|it| is_test_attribute(it)) {
        return;
    }
    let mut inner = Owner {
        depth: owner.depth + 1,
        ..owner.clone()
    };
    if let Some(condition) = attributes.iter().find(|it| it.starts_with("cfg(")) {
        inner.variant = with_variant(inner.variant, &condition.replace([' ', '\n'], ""));
    }
    let body = field(node, "body");
    let mut draft = match node.kind() {
        "ERROR" | "expression_statement" => return read_items(reader, node, &inner),
        "macro_invocation" if !owner.is_type => {
            if let Some(tokens) = child_of_kind(node, "token_tree") {
                macro_items::read(reader, tokens, &owner.name, owner.depth);
            }
            None
        }
        "foreign_mod_item" => None,
        "impl_item" => describe_impl(reader, node, &mut inner),
        _ => describe_named(reader, node, &mut inner),
    };
    if let Some(draft) = &mut draft {
        if attributes.iter().any(|it| it.starts_with("macro_export")) {
            draft.visibility = Visibility::Public;
        }
        draft.variant = inner.variant.clone();
        draft.doc = doc_text(reader, preamble, "outer");
        draft.bytes.start = preamble.first().unwrap_or(&node).start_byte();
    }
    reader.drafts.extend(draft);
    if let Some(body) = body
        && body.kind() == "declaration_list"
    {
        read_items(reader, body, &inner);
    }
}

/// The symbol for an item with a name. `inner` becomes the owner of what the item holds.
fn describe_named(reader: &Reader, node: Node, inner: &mut Owner) -> Option<Draft> {
    let kind = match node.kind() {
        "function_item" | "function_signature_item" if inner.is_type => SymbolKind::Method,
        "function_item" | "function_signature_item" => SymbolKind::Function,
        "struct_item" | "union_item" => SymbolKind::Struct,
        "enum_item" => SymbolKind::Enum,
        "trait_item" => SymbolKind::Interface,
        "type_item" | "associated_type" => SymbolKind::Type,
        "const_item" | "static_item" => SymbolKind::Variable,
        "macro_definition" => SymbolKind::Macro,
        "mod_item" if field(node, "body").is_some() => SymbolKind::Module,
        _ => return None,
    };
    let name = field(node, "name")?;
    let own_name = reader.text_of(name).trim_start_matches("r#");
    if own_name == "_" {
        return None;
    }
    let mut draft = reader.draft(kind, "", name, node);
    draft.plain_name = qualified(&inner.name, own_name);
    draft.end_signature_at(field(node, "value"));
    if kind == SymbolKind::Macro {
        draft.signature.end = name.end_byte();
    }
    draft.visibility = match child_of_kind(node, "visibility_modifier") {
        Some(modifier) if reader.text_of(modifier) == "pub" => Visibility::Public,
        Some(_) => Visibility::Internal,
        None if inner.is_trait => Visibility::Public,
        None => Visibility::Private,
    };
    inner.name.clone_from(&draft.plain_name);
    inner.is_type = kind == SymbolKind::Interface;
    inner.is_trait = inner.is_type;
    Some(draft)
}

/// The symbol for the implementation of a trait. A plain `impl` block is only a place for methods.
fn describe_impl(reader: &Reader, node: Node, inner: &mut Owner) -> Option<Draft> {
    let written_type = field(node, "type")?;
    let name = bare_type(written_type);
    let mut draft = reader.draft(SymbolKind::Impl, &inner.name, name, node);
    inner.name.clone_from(&draft.plain_name);
    inner.is_type = true;

    let mut words = Vec::new();
    let written_trait = field(node, "trait");
    if let Some(written) = written_trait {
        // The trait's path is left out, so that importing it differently renames nothing.
        words.push(reader.one_line(bare_type(written).start_byte()..written.end_byte()));
    }
    if written_type != name {
        words.push(reader.one_line(written_type.byte_range()));
    }
    if !words.is_empty() {
        inner.variant = with_variant(inner.variant.take(), &words.join(" for "));
    }
    written_trait?;
    inner.is_trait = true;
    draft.name_offset = node.start_byte();
    Some(draft)
}

/// Strips a type down to its name: `&mut module::Name<T>` becomes `Name`.
fn bare_type(mut node: Node) -> Node {
    loop {
        let inner = match node.kind() {
            "generic_type" | "reference_type" | "pointer_type" => field(node, "type"),
            "scoped_type_identifier" => field(node, "name"),
            "dynamic_type" => field(node, "trait"),
            _ => None,
        };
        match inner {
            Some(inner) => node = inner,
            None => return node,
        }
    }
}

fn with_variant(outer: Option<String>, own: &str) -> Option<String> {
    let own = qualified("", own);
    Some(match outer {
        Some(outer) => format!("{outer}, {own}"),
        None => own,
    })
}

/// The text of the doc comments among `nodes` that have the marker `inner` or `outer`.
pub(super) fn doc_text(reader: &Reader, nodes: &[Node], marker: &str) -> String {
    let mut lines = Vec::new();
    for &node in nodes {
        if !node.kind().ends_with("comment") || field(node, marker).is_none() {
            continue;
        }
        if node.kind() == "block_comment" {
            return comments::clean(reader.text_of(node));
        }
        lines.push(reader.field_text(node, "doc").unwrap_or_default());
    }
    comments::dedent(&lines)
}
