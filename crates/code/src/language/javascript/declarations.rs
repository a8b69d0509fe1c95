//! Reads what a JavaScript or TypeScript file declares and exports.

use std::collections::HashSet;

use tree_sitter::Node;

use super::{DEFAULT, unquoted};
use crate::{
    Export, SymbolKind, Visibility,
    module::{
        reader::{Draft, Reader, qualified},
        tree::{MAX_NESTING, all_children, child_of_kind, children, field},
    },
};

/// A longer type after `type Name =` counts as a body, like that of an interface.
const MAX_ALIAS_BYTES: usize = 80;

/// Where a declaration stands.
#[derive(Clone, Copy)]
struct Context<'a, 'tree> {
    /// The namespace around it, or the empty text.
    owner: &'a str,
    /// The whole statement, with its `export` or `declare`.
    statement: Node<'tree>,
    /// Whether it is exported, or declares something global.
    is_public: bool,
    depth: usize,
}

pub(super) fn read(reader: &mut Reader, root: Node) {
    read_statements(reader, root, "", false, 0);

    let exported: HashSet<&str> = reader.exports.iter().map(|it| it.local.as_str()).collect();
    for draft in &mut reader.drafts {
        if exported.contains(draft.plain_name.as_str()) {
            draft.visibility = Visibility::Public;
        }
    }
}

fn read_statements(reader: &mut Reader, block: Node, owner: &str, is_public: bool, depth: usize) {
    for statement in children(block) {
        let context = Context {
            owner,
            statement,
            is_public,
            depth,
        };
        read_statement(reader, statement, context);
    }
}

fn read_statement(reader: &mut Reader, node: Node, mut context: Context) {
    context.depth += 1;
    if context.depth > MAX_NESTING {
        return;
    }
    match node.kind() {
        "export_statement" => read_export(reader, node, context),
        "ambient_declaration" | "expression_statement" => {
            context.is_public |= node.kind() == "ambient_declaration";
            for inner in children(node) {
                read_statement(reader, inner, context);
            }
        }
        "statement_block" | "ERROR" => {
            read_statements(
                reader,
                node,
                context.owner,
                context.is_public,
                context.depth,
            );
        }
        "lexical_declaration" | "variable_declaration" => read_variables(reader, node, context),
        "assignment_expression" => read_assignment(reader, node, context),
        _ => read_named(reader, node, context),
    }
}

fn read_export(reader: &mut Reader, statement: Node, mut context: Context) {
    if field(statement, "source").is_some() {
        return;
    }
    context.is_public = true;
    if let Some(declaration) = field(statement, "declaration") {
        let first_new = reader.drafts.len();
        read_statement(reader, declaration, context);
        let is_default = child_of_kind(statement, "default").is_some();
        for index in first_new..reader.drafts.len() {
            let local = reader.drafts[index].plain_name.clone();
            if !local.contains('.') {
                export(reader, if is_default { DEFAULT } else { &local }, &local);
            }
        }
    } else if let Some(clause) = child_of_kind(statement, "export_clause") {
        for specifier in children(clause) {
            if let Some(local) = field(specifier, "name") {
                let name = field(specifier, "alias").unwrap_or(local);
                export(reader, unquoted(reader, name), unquoted(reader, local));
            }
        }
    } else if let Some(value) = field(statement, "value") {
        read_exported_value(reader, DEFAULT, value, context);
    } else if let (Some(_), Some(value)) = (child_of_kind(statement, "="), statement.named_child(0))
    {
        read_exported_value(reader, DEFAULT, value, context);
    }
}

fn export(reader: &mut Reader, name: &str, local: &str) {
    reader.exports.push(Export {
        name: name.to_owned(),
        local: local.to_owned(),
    });
}

/// Exports an expression as `name`. Unless it only names something else, it becomes a symbol.
fn read_exported_value(reader: &mut Reader, name: &str, value: Node, context: Context) {
    if matches!(value.kind(), "identifier" | "shorthand_property_identifier") {
        return export(reader, name, reader.text_of(value));
    }
    if is_required(reader, value) {
        return;
    }
    let mut draft = new_draft(reader, SymbolKind::Variable, value, value, context);
    draft.plain_name = match reader.field_text(value, "name") {
        Some(own_name) if name == DEFAULT => qualified("", own_name),
        _ => qualified("", name),
    };
    draft.end_signature_at(Some(value));
    export(reader, name, &draft.plain_name);
    add_with_value(reader, draft, Some(value), context);
}

/// Reads the assignments by which CommonJS exports, and those that give an object a method.
fn read_assignment(reader: &mut Reader, node: Node, context: Context) {
    let (Some(left), Some(mut value)) = (field(node, "left"), field(node, "right")) else {
        return;
    };
    let mut target = reader.text_of(left);
    // In `exports = module.exports = value`, the last target counts.
    while let (Some(next), Some(inner)) = (reader.field_text(value, "left"), field(value, "right"))
        && value.kind() == "assignment_expression"
    {
        (target, value) = (next, inner);
    }
    let target = target.strip_prefix("module.").unwrap_or(target);
    if target == "exports" && value.kind() == "object" {
        read_exported_object(reader, value, context);
    } else if target == "exports" {
        read_exported_value(reader, DEFAULT, value, context);
    } else if let Some(name) = target.strip_prefix("exports.") {
        read_exported_value(reader, name, value, context);
    } else if left.kind() == "member_expression" && kind_of_value(value).is_some() {
        let mut draft = new_draft(reader, SymbolKind::Method, left, node, context);
        draft.plain_name = qualified("", &target.replace(".prototype.", "."));
        if !target.contains("._") {
            draft.visibility = Visibility::Public;
        }
        draft.end_signature_at(field(value, "body"));
        reader.add(draft);
    }
}

/// Reads `module.exports = { … }`.
fn read_exported_object(reader: &mut Reader, object: Node, context: Context) {
    for statement in children(object) {
        let context = Context {
            statement,
            ..context
        };
        let (key, value) = match statement.kind() {
            "pair" => (field(statement, "key"), field(statement, "value")),
            "method_definition" => (field(statement, "name"), Some(statement)),
            "shorthand_property_identifier" => (Some(statement), Some(statement)),
            _ => continue,
        };
        if let (Some(key), Some(value)) = (key, value) {
            read_exported_value(reader, unquoted(reader, key), value, context);
        }
    }
}

fn read_named(reader: &mut Reader, node: Node, context: Context) {
    let kind = match node.kind() {
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            SymbolKind::Function
        }
        "class_declaration" | "abstract_class_declaration" => SymbolKind::Class,
        "interface_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        "type_alias_declaration" => SymbolKind::Type,
        "internal_module" | "module" => SymbolKind::Module,
        _ => return,
    };
    let Some(name) = field(node, "name") else {
        return;
    };
    let mut draft = new_draft(reader, kind, name, node, context);
    draft.is_declaration = node.kind() == "function_signature";
    if let Some(value) = field(node, "value")
        && (value.kind() == "object_type"
            || reader.one_line(value.byte_range()).len() > MAX_ALIAS_BYTES)
    {
        draft.end_signature_at(Some(value));
    }
    let owner = draft.plain_name.clone();
    reader.add(draft);
    match (kind, field(node, "body")) {
        (SymbolKind::Class | SymbolKind::Interface, Some(body)) => {
            read_members(reader, body, &owner)
        }
        (SymbolKind::Module, Some(body)) => {
            let is_ambient = child_of_kind(context.statement, "declare").is_some();
            read_statements(reader, body, &owner, is_ambient, context.depth);
        }
        _ => {}
    }
}

fn read_variables(reader: &mut Reader, declaration: Node, context: Context) {
    let keyword = match declaration.child(0).map(|keyword| keyword.kind()) {
        Some("const") => "const",
        Some("let") => "let",
        _ => "var",
    };
    for (position, declarator) in children(declaration).into_iter().enumerate() {
        let Some(pattern) = field(declarator, "name") else {
            continue;
        };
        let mut value = field(declarator, "value");
        if value.is_some_and(|value| is_required(reader, value)) {
            continue;
        }
        // In `var app = module.exports = …`, the variable is what the module exports.
        while let Some(assignment) = value
            && assignment.kind() == "assignment_expression"
        {
            if reader.field_text(assignment, "left") == Some("module.exports") {
                export(reader, DEFAULT, reader.text_of(pattern));
            }
            value = field(assignment, "right");
        }
        for name in names_in(pattern) {
            let is_alone = name == pattern;
            let mut own = context;
            if position > 0 || !is_alone {
                own.statement = if is_alone { declarator } else { name };
            }
            let node = if is_alone { declarator } else { name };
            let mut draft = new_draft(reader, SymbolKind::Variable, name, node, own);
            if own.statement != context.statement {
                draft.keyword = keyword;
            }
            draft.end_signature_at(field(node, "value"));
            add_with_value(reader, draft, if is_alone { value } else { None }, context);
        }
    }
}

/// The variables that a pattern such as `{ a, b: [c] }` declares.
fn names_in(pattern: Node) -> Vec<Node> {
    let mut names = Vec::new();
    let mut pending = vec![pattern];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => names.push(node),
            "assignment_pattern" | "object_assignment_pattern" => {
                pending.extend(field(node, "left"))
            }
            "pair_pattern" => pending.extend(field(node, "value")),
            _ => pending.extend(children(node).into_iter().rev()),
        }
    }
    names
}

/// Adds a symbol whose kind and signature depend on the value that it is given.
fn add_with_value(reader: &mut Reader, mut draft: Draft, value: Option<Node>, context: Context) {
    let kind = value.and_then(kind_of_value);
    let body = value.and_then(|value| field(value, "body"));
    draft.kind = kind.unwrap_or(SymbolKind::Variable);
    if kind.is_some() {
        draft.end_signature_at(body);
    }
    let owner = draft.plain_name.clone();
    reader.add(draft);
    if let (Some(SymbolKind::Class), Some(body)) = (kind, body)
        && context.depth < MAX_NESTING
    {
        read_members(reader, body, &owner);
    }
}

/// Reads the methods of a class or an interface, also fields that hold a function.
fn read_members(reader: &mut Reader, body: Node, owner: &str) {
    let mut first_decorator = None;
    for member in children(body) {
        let function = match member.kind() {
            "decorator" => {
                first_decorator.get_or_insert(member);
                continue;
            }
            "comment" => continue,
            "method_definition" | "method_signature" | "abstract_method_signature" => Some(member),
            _ => field(member, "value").filter(|value| kind_of_value(*value).is_some()),
        };
        let start = first_decorator.take().unwrap_or(member).start_byte();
        let name = field(member, "name").or(field(member, "property"));
        let (Some(function), Some(name)) = (function, name) else {
            continue;
        };
        let mut draft = reader.draft(SymbolKind::Method, owner, name, member);
        // A computed name such as `[Symbol.iterator]` is one part of the qualified name.
        draft.plain_name = qualified(owner, &unquoted(reader, name).replace('.', ":"));
        draft.bytes.start = start;
        draft.end_signature_at(field(function, "body"));
        draft.is_declaration = field(function, "body").is_none();
        for part in all_children(member) {
            match (part.kind(), reader.text_of(part)) {
                ("decorator", _) => draft.signature.start = part.end_byte(),
                ("private_property_identifier", _) | ("accessibility_modifier", "private") => {
                    draft.visibility = Visibility::Private;
                }
                ("accessibility_modifier", "protected") => draft.visibility = Visibility::Internal,
                ("set", _) => draft.variant = Some("setter".to_owned()),
                ("static", _) => draft.variant = Some("static".to_owned()),
                _ => {}
            }
        }
        reader.add(draft);
    }
}

/// A symbol for `node`, which spans its whole statement.
fn new_draft(reader: &Reader, kind: SymbolKind, name: Node, node: Node, context: Context) -> Draft {
    let mut draft = reader.draft(kind, context.owner, name, node);
    draft.plain_name = qualified(context.owner, unquoted(reader, name));
    draft.bytes = context.statement.byte_range();
    draft.signature.start = draft.bytes.start;
    for decorated in [context.statement, node] {
        let mut cursor = decorated.walk();
        let parts = decorated.children(&mut cursor);
        if let Some(last) = parts.take_while(|part| part.kind() == "decorator").last() {
            draft.signature.start = last.end_byte();
        }
    }
    if !context.is_public {
        draft.visibility = Visibility::Private;
    }
    draft
}

/// The kind that a name gets when a function or a class is assigned to it.
fn kind_of_value(value: Node) -> Option<SymbolKind> {
    match value.kind() {
        "arrow_function" | "function_expression" | "generator_function" | "method_definition" => {
            Some(SymbolKind::Function)
        }
        "class" => Some(SymbolKind::Class),
        _ => None,
    }
}

/// Whether a value is `require("…")` or a member of it, and so an import and no definition.
fn is_required(reader: &Reader, value: Node) -> bool {
    let call = field(value, "object").unwrap_or(value);
    reader.field_text(call, "function") == Some("require")
}
