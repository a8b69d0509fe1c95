//! Reads a Go file.

use std::collections::HashSet;

use tree_sitter::Node;

use crate::{
    ImportKind, SymbolKind, Visibility,
    module::{
        reader::{Draft, Reader},
        tree::{self, MAX_NESTING, Next, Place, children, field, fields},
    },
};

pub(crate) fn read(reader: &mut Reader, root: Node) {
    read_imports_and_mentions(reader, root);
    read_declarations(reader, root, 0);
}

fn read_imports_and_mentions(reader: &mut Reader, root: Node) {
    tree::walk(root, |place| {
        let node = place.node;
        match node.kind() {
            "identifier" if is_declared(place) => reader.mentions.declare(reader.text_of(node)),
            // The key in `Port{Name: …}` is a field, though it looks like a variable.
            "identifier" if is_key(place) => {}
            "identifier" | "type_identifier" | "package_identifier" => {
                reader.mentions.name(node.byte_range());
            }
            "field_identifier" => {
                reader.mentions.member(node.byte_range());
            }
            "comment" => reader.comments.push(node.byte_range()),
            "import_spec" => read_import(reader, node),
            "package_clause" => read_package(reader, node),
            _ => return Next::Children,
        }
        Next::Sibling
    });

    // A variable often has the name of a package, as in `config := config.Load()`.
    let mut packages = HashSet::new();
    for import in &reader.imports {
        packages.extend(import.alias());
        packages.extend(import.source.split(['/', '-', '.']));
    }
    reader
        .mentions
        .retain(|start| !start.is_declared || (start.has_more && packages.contains(start.name)));
}

fn is_declared(place: &Place) -> bool {
    if place.ancestor_kind(1) != "expression_list" {
        return place.is_field("name");
    }
    let targets = match place.ancestor_kind(2) {
        "short_var_declaration" | "range_clause" | "receive_statement" => "left",
        "type_switch_statement" => "alias",
        _ => return false,
    };
    place.ancestor(2).and_then(|node| field(node, targets)) == place.ancestor(1)
}

fn is_key(place: &Place) -> bool {
    place.ancestor(2).is_some_and(|element| {
        element.kind() == "keyed_element" && element.start_byte() == place.node.start_byte()
    })
}

fn read_package(reader: &mut Reader, clause: Node) {
    let name = clause.named_child(0).map(|name| reader.text_of(name));
    reader.package = name.map(str::to_owned);
    reader.doc = reader
        .comments
        .above(clause.start_byte())
        .map(|(_, doc)| doc);
}

fn read_import(reader: &mut Reader, spec: Node) {
    let path = reader.field_text(spec, "path").unwrap_or_default();
    let kind = match reader.field_text(spec, "name") {
        Some(".") => ImportKind::All,
        alias => ImportKind::Whole {
            alias: alias.map(str::to_owned),
        },
    };
    reader.import(spec, path.trim_matches(['"', '`']), kind);
}

fn read_declarations(reader: &mut Reader, parent: Node, depth: usize) {
    for node in children(parent) {
        match node.kind() {
            "function_declaration" => read_function(reader, node, ""),
            "method_declaration" => {
                if let Some(receiver) = receiver_type(node) {
                    read_function(reader, node, reader.text_of(receiver));
                }
            }
            "type_declaration" => read_group(reader, node, "type"),
            "const_declaration" => read_group(reader, node, "const"),
            "var_declaration" => read_group(reader, node, "var"),
            "ERROR" if depth < MAX_NESTING => read_declarations(reader, node, depth + 1),
            _ => {}
        }
    }
}

fn read_function(reader: &mut Reader, node: Node, owner: &str) {
    let Some(name) = field(node, "name") else {
        return;
    };
    let kind = if owner.is_empty() {
        SymbolKind::Function
    } else {
        SymbolKind::Method
    };
    let draft = new_draft(reader, kind, owner, name, node);
    reader.add(draft);
}

/// The name in a receiver such as `(queue *Queue[T])`.
fn receiver_type(method: Node) -> Option<Node> {
    let mut node = field(field(method, "receiver")?.named_child(0)?, "type")?;
    while node.kind() != "type_identifier" {
        node = node.named_child(0)?;
    }
    Some(node)
}

/// Reads a declaration of types, constants or variables, which may be a group in parentheses.
fn read_group(reader: &mut Reader, declaration: Node, keyword: &'static str) {
    let list = tree::child_of_kind(declaration, "var_spec_list").unwrap_or(declaration);
    let is_group = tree::child_of_kind(list, "(").is_some();
    for spec in children(list) {
        let names = fields(spec, "name");
        for (position, &name) in names.iter().enumerate() {
            if reader.text_of(name) == "_" {
                continue;
            }
            let node = if position == 0 { spec } else { name };
            let mut draft = new_draft(reader, SymbolKind::Variable, "", name, node);
            draft.keyword = keyword;
            draft.end_signature_at(field(node, "value"));
            if !is_group && position == 0 {
                draft.bytes = declaration.byte_range();
            }
            match field(spec, "type") {
                Some(definition) if keyword == "type" => read_type(reader, draft, definition),
                _ => reader.add(draft),
            }
        }
    }
}

fn read_type(reader: &mut Reader, mut draft: Draft, definition: Node) {
    draft.kind = match definition.kind() {
        "struct_type" => SymbolKind::Struct,
        "interface_type" => SymbolKind::Interface,
        _ => SymbolKind::Type,
    };
    if draft.kind != SymbolKind::Type {
        // The body starts after the keyword.
        draft.end_signature_at(definition.child(1));
    }
    let owner = draft.plain_name.clone();
    reader.add(draft);
    for member in children(definition) {
        if member.kind() == "method_elem" {
            read_function(reader, member, &owner);
        }
    }
}

fn new_draft(reader: &Reader, kind: SymbolKind, owner: &str, name: Node, node: Node) -> Draft {
    let mut draft = reader.draft(kind, owner, name, node);
    if !reader.text_of(name).starts_with(char::is_uppercase) {
        draft.visibility = Visibility::Internal;
    }
    draft
}
