//! Reads what a JavaScript or TypeScript file takes from other modules.

use std::collections::HashSet;

use tree_sitter::Node;

use super::{DEFAULT, unquoted};
use crate::{
    ImportKind,
    module::{
        reader::Reader,
        tree::{self, Next, Place, child_of_kind, children, field},
    },
};

pub(super) fn read(reader: &mut Reader, root: Node) {
    tree::walk(root, |place| {
        let node = place.node;
        match node.kind() {
            "identifier" | "type_identifier" => reader.mentions.name(node.byte_range()),
            "property_identifier" => {
                reader.mentions.member(node.byte_range());
            }
            "comment" | "hash_bang_line" => reader.comments.push(node.byte_range()),
            "import_statement" => read_import(reader, node),
            "export_statement" if field(node, "source").is_some() => read_reexport(reader, node),
            "call_expression" => {
                read_call(reader, place);
                return Next::Children;
            }
            _ => return Next::Children,
        }
        Next::Sibling
    });
    let imported: HashSet<&str> = reader.imports.iter().filter_map(|it| it.alias()).collect();
    reader
        .mentions
        .retain(|start| imported.contains(start.name));
}

fn read_import(reader: &mut Reader, statement: Node) {
    let require = child_of_kind(statement, "import_require_clause");
    let Some(source) = field(require.unwrap_or(statement), "source") else {
        return;
    };
    let mut kinds = Vec::new();
    if let Some(clause) = require {
        kinds.push(whole(reader, clause.named_child(0)));
    }
    let clause = child_of_kind(statement, "import_clause");
    for part in clause.map(children).unwrap_or_default() {
        match part.kind() {
            "identifier" => kinds.push(name(DEFAULT, reader.text_of(part))),
            "namespace_import" => kinds.push(whole(reader, part.named_child(0))),
            "named_imports" => kinds.extend(specifiers(reader, part)),
            _ => {}
        }
    }
    add(reader, statement, source, kinds, false);
}

fn read_reexport(reader: &mut Reader, statement: Node) {
    let Some(source) = field(statement, "source") else {
        return;
    };
    let kinds = if let Some(clause) = child_of_kind(statement, "export_clause") {
        specifiers(reader, clause)
    } else if let Some(namespace) = child_of_kind(statement, "namespace_export") {
        vec![whole(reader, namespace.named_child(0))]
    } else {
        vec![ImportKind::All]
    };
    add(reader, statement, source, kinds, true);
}

/// Reads `require("…")` and `import("…")`, with the names that their result is given.
fn read_call(reader: &mut Reader, place: &Place) {
    let call = place.node;
    let (Some(function), Some(arguments)) = (field(call, "function"), field(call, "arguments"))
    else {
        return;
    };
    if !matches!(reader.text_of(function), "require" | "import") {
        return;
    }
    let Some(source) = children(arguments).into_iter().find(|it| !it.is_extra()) else {
        return;
    };
    let is_literal = matches!(source.kind(), "string" | "template_string")
        && child_of_kind(source, "template_substitution").is_none();
    if !is_literal {
        return;
    }

    let mut level = 1;
    if place.ancestor_kind(level) == "await_expression" {
        level += 1;
    }
    let mut member = None;
    if reader.text_of(function) == "require" && place.ancestor_kind(level) == "member_expression" {
        member = place
            .ancestor(level)
            .and_then(|access| reader.field_text(access, "property"));
        level += 1;
    }
    let user = place.ancestor(level).unwrap_or(call);
    let (kinds, is_exported) = match user.kind() {
        "variable_declarator" => (bound_names(reader, user, member), false),
        "assignment_expression" => (exported_names(reader, user, member), true),
        _ => (Vec::new(), false),
    };
    add(reader, call, source, kinds, is_exported);
}

/// What `const … = require("…")` imports, or `const … = require("…").member`.
fn bound_names(reader: &Reader, declarator: Node, member: Option<&str>) -> Vec<ImportKind> {
    let Some(pattern) = field(declarator, "name") else {
        return Vec::new();
    };
    match (pattern.kind(), member) {
        ("identifier", Some(member)) => vec![name(member, reader.text_of(pattern))],
        ("identifier", None) => vec![whole(reader, Some(pattern))],
        ("object_pattern", None) => {
            let mut kinds = Vec::new();
            for part in children(pattern) {
                if matches!(
                    part.kind(),
                    "shorthand_property_identifier_pattern" | "pair_pattern"
                ) {
                    let key = unquoted(reader, field(part, "key").unwrap_or(part));
                    kinds.push(name(key, reader.field_text(part, "value").unwrap_or(key)));
                }
            }
            kinds
        }
        _ => Vec::new(),
    }
}

/// What `module.exports = require("…")` or `exports.name = require("…")` passes on.
fn exported_names(reader: &Reader, assignment: Node, member: Option<&str>) -> Vec<ImportKind> {
    let target = reader.field_text(assignment, "left").unwrap_or_default();
    let target = target.strip_prefix("module.").unwrap_or(target);
    match (target.strip_prefix("exports."), member) {
        (Some(alias), Some(member)) => vec![name(member, alias)],
        (Some(alias), None) => vec![ImportKind::Whole {
            alias: Some(alias.to_owned()),
        }],
        (None, None) if target == "exports" => vec![ImportKind::All, name(DEFAULT, DEFAULT)],
        _ => Vec::new(),
    }
}

/// The names in `{ a, b as c }`.
fn specifiers(reader: &Reader, list: Node) -> Vec<ImportKind> {
    let mut kinds = Vec::new();
    for specifier in children(list) {
        if let Some(written) = field(specifier, "name") {
            let alias = field(specifier, "alias").unwrap_or(written);
            kinds.push(name(unquoted(reader, written), unquoted(reader, alias)));
        }
    }
    kinds
}

fn name(name: &str, alias: &str) -> ImportKind {
    ImportKind::Name {
        name: name.to_owned(),
        alias: alias.to_owned(),
    }
}

fn whole(reader: &Reader, alias: Option<Node>) -> ImportKind {
    ImportKind::Whole {
        alias: alias.map(|alias| unquoted(reader, alias).to_owned()),
    }
}

fn add(reader: &mut Reader, statement: Node, source: Node, kinds: Vec<ImportKind>, exported: bool) {
    let source = unquoted(reader, source);
    if kinds.is_empty() {
        reader.import(statement, source, ImportKind::Whole { alias: None });
    }
    for kind in kinds {
        reader.import(statement, source, kind).is_exported = exported;
    }
}
