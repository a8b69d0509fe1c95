//! Reads a C or C++ file.

use std::iter::successors;

use tree_sitter::Node;

use crate::{
    ImportKind, SymbolKind, Visibility,
    module::{
        reader::{Draft, Reader, qualified},
        tree::{self, MAX_NESTING, Next, children, field, fields},
    },
};

/// Where a declaration stands.
#[derive(Clone)]
struct Context {
    /// The namespace or class around it, or the empty text.
    owner: String,
    is_in_class: bool,
    /// What the last `private:` or an unnamed namespace allows.
    visibility: Visibility,
    /// What is `static` in a header is there for every file that includes it.
    is_header: bool,
    /// The start of the `template <…>` before it.
    template_start: Option<usize>,
    depth: usize,
}

pub(crate) fn read(reader: &mut Reader, root: Node, is_header: bool) {
    read_includes_and_mentions(reader, root);
    let mut context = Context {
        owner: String::new(),
        is_in_class: false,
        visibility: Visibility::Public,
        is_header,
        template_start: None,
        depth: 0,
    };
    read_list(reader, root, &mut context);
}

fn read_includes_and_mentions(reader: &mut Reader, root: Node) {
    tree::walk(root, |place| {
        let node = place.node;
        match node.kind() {
            "identifier" if place.is_field("declarator") => {
                reader.mentions.declare(reader.text_of(node));
            }
            "identifier" | "type_identifier" | "namespace_identifier" => {
                reader.mentions.name(node.byte_range());
            }
            "field_identifier" => {
                reader.mentions.member(node.byte_range());
            }
            "comment" => reader.comments.push(node.byte_range()),
            "preproc_include" => {
                let path = reader.field_text(node, "path").unwrap_or_default();
                if path.starts_with('"') {
                    let kind = ImportKind::Whole { alias: None };
                    reader.import(node, path.trim_matches('"'), kind);
                } else if path.starts_with('<') {
                    reader.import(
                        node,
                        path.trim_matches(['<', '>']),
                        ImportKind::SystemHeader,
                    );
                }
            }
            _ => return Next::Children,
        }
        Next::Sibling
    });
    reader.mentions.retain(|start| !start.is_declared);
}

fn read_list(reader: &mut Reader, list: Node, context: &mut Context) {
    if context.depth > MAX_NESTING {
        return;
    }
    context.depth += 1;
    let tested_macro = reader.field_text(list, "name");
    for node in children(list) {
        match node.kind() {
            "access_specifier" => {
                context.visibility = match reader.text_of(node) {
                    "public" => Visibility::Public,
                    "protected" => Visibility::Internal,
                    _ => Visibility::Private,
                };
            }
            // An include guard defines the macro that it has just tested.
            "preproc_def"
                if field(node, "value").is_none()
                    && reader.field_text(node, "name") == tested_macro => {}
            "preproc_def" | "preproc_function_def" => read_macro(reader, node, context),
            "preproc_if"
            | "preproc_ifdef"
            | "preproc_else"
            | "preproc_elif"
            | "preproc_elifdef"
            | "linkage_specification"
            | "declaration_list"
            | "ERROR" => {
                read_list(reader, node, context);
            }
            "template_declaration" => {
                context.template_start = Some(node.start_byte());
                read_list(reader, node, context);
                context.template_start = None;
            }
            "namespace_definition" => read_namespace(reader, node, context),
            "alias_declaration" | "concept_definition" => {
                if let Some(name) = field(node, "name") {
                    let draft = new_draft(reader, SymbolKind::Type, name, node, context);
                    reader.add(draft);
                }
            }
            "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
                read_declaration(reader, node, context);
            }
            _ => {
                read_type(reader, node, node, context);
            }
        }
    }
    context.depth -= 1;
}

fn read_macro(reader: &mut Reader, node: Node, context: &Context) {
    let Some(name) = field(node, "name") else {
        return;
    };
    let mut draft = reader.draft(SymbolKind::Macro, "", name, node);
    draft.signature.end = field(node, "parameters").unwrap_or(name).end_byte();
    if !context.is_header {
        draft.visibility = Visibility::Private;
    }
    // A macro that is defined in each branch of an `#if` is still one symbol.
    draft.is_declaration = true;
    reader.add(draft);
}

/// A namespace is spread over many files, so it is no symbol. It only qualifies what it holds.
fn read_namespace(reader: &mut Reader, node: Node, context: &Context) {
    let mut inner = context.clone();
    match reader.field_text(node, "name") {
        Some(name) => inner.owner = qualified(&context.owner, &name.replace("::", ".")),
        None => inner.visibility = Visibility::Private,
    }
    if let Some(body) = field(node, "body") {
        read_list(reader, body, &mut inner);
    }
}

/// Reads a class, struct or enum with a body, and returns its name. `statement` holds it, and
/// names it if it is a `typedef` of a type without a name.
fn read_type(
    reader: &mut Reader,
    node: Node,
    statement: Node,
    context: &Context,
) -> Option<String> {
    let kind = match node.kind() {
        "class_specifier" => SymbolKind::Class,
        "struct_specifier" | "union_specifier" => SymbolKind::Struct,
        "enum_specifier" => SymbolKind::Enum,
        _ => return None,
    };
    let body = field(node, "body")?;
    let name = match field(node, "name") {
        Some(name) => name,
        None if statement.kind() == "type_definition" => field(statement, "declarator")?,
        None => return None,
    };
    let mut draft = new_draft(reader, kind, name, statement, context);
    draft.signature.end = body.start_byte();
    if field(node, "name").is_none() {
        draft.signature = name.byte_range();
        draft.keyword = match node.kind() {
            "enum_specifier" => "typedef enum",
            "union_specifier" => "typedef union",
            _ => "typedef struct",
        };
    }
    let mut inner = Context {
        owner: draft.plain_name.clone(),
        is_in_class: true,
        visibility: match kind {
            SymbolKind::Class => Visibility::Private,
            _ => Visibility::Public,
        },
        template_start: None,
        ..context.clone()
    };
    reader.add(draft);
    read_list(reader, body, &mut inner);
    Some(inner.owner)
}

/// Reads the functions, variables or type names that a statement declares.
fn read_declaration(reader: &mut Reader, node: Node, context: &Context) {
    let written_type = field(node, "type");
    let defined_type = written_type.and_then(|it| read_type(reader, it, node, context));
    let is_static = has_storage_class(reader, node, "static");
    let is_extern = has_storage_class(reader, node, "extern");
    for (position, declarator) in fields(node, "declarator").into_iter().enumerate() {
        let parts: Vec<Node> = successors(Some(declarator), inner_declarator).collect();
        let (name, function) = match parts[..] {
            // A pointer to a function has further declarators between the two.
            [.., function, name] if function.kind() == "function_declarator" => {
                (name, Some(function))
            }
            [.., name] => (name, None),
            [] => continue,
        };
        let kind = match function {
            _ if node.kind() == "type_definition" => SymbolKind::Type,
            // Without a type, this is a constructor or else a macro, such as `TEST(Port, Opens)`.
            Some(_) if written_type.is_none() && is_macro_name(reader.text_of(name), context) => {
                continue;
            }
            Some(_) if context.is_in_class || name.kind() == "qualified_identifier" => {
                SymbolKind::Method
            }
            Some(_) if written_type.is_none() => continue,
            Some(_) => SymbolKind::Function,
            None if name.kind() == "operator_cast" => SymbolKind::Method,
            None if node.kind() == "function_definition" => continue,
            None if context.is_in_class && !is_static => continue,
            None => SymbolKind::Variable,
        };
        let is_alone = position == 0 && defined_type.is_none();
        let whole = if is_alone { node } else { declarator };
        let mut draft = new_draft(reader, kind, name, whole, context);
        if defined_type.as_ref() == Some(&draft.plain_name) {
            continue;
        }
        if !is_alone && kind == SymbolKind::Type {
            draft.keyword = "typedef";
        }
        draft.signature.end = declarator.end_byte();
        draft.end_signature_at(field(declarator, "value"));
        if let Some(function) = function {
            draft.variant = Some(parameter_types(reader, function));
        }
        draft.is_declaration = is_extern && kind == SymbolKind::Variable
            || (function.is_some() && node.kind() != "function_definition");
        if is_static && !context.is_header && !context.is_in_class {
            draft.visibility = Visibility::Private;
        }
        reader.add(draft);
    }
}

fn is_macro_name(name: &str, context: &Context) -> bool {
    let is_in_capitals = name
        .chars()
        .all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_');
    is_in_capitals && context.owner.rsplit('.').next() != Some(name)
}

/// The next of a declaration's nested declarators. The last one is the name: `*(*name)(int)`,
/// `(*name)(int)`, `(*name)`, `*name`, `name`.
fn inner_declarator<'tree>(outer: &Node<'tree>) -> Option<Node<'tree>> {
    match outer.kind() {
        "reference_declarator" | "parenthesized_declarator" | "attributed_declarator" => {
            outer.named_child(0)
        }
        "operator_cast" => None,
        _ => field(*outer, "declarator"),
    }
}

/// What tells overloads apart: the parameters without their names and defaults, and `const`.
fn parameter_types(reader: &Reader, function: Node) -> String {
    let mut types = Vec::new();
    for parameter in field(function, "parameters")
        .map(children)
        .unwrap_or_default()
    {
        let declarator = field(parameter, "declarator");
        let name = successors(declarator, inner_declarator).last();
        let end = match name {
            Some(name) if name.kind() == "identifier" => Some(name),
            _ => field(parameter, "default_value"),
        };
        let end = end.map_or(parameter.end_byte(), |end| end.start_byte());
        let written = reader.one_line(parameter.start_byte()..end);
        if !parameter.is_extra() && written != "void" {
            types.push(written.replace(" *", "*").replace(" &", "&"));
        }
    }
    let mut variant = types.join(", ");
    if tree::child_of_kind(function, "type_qualifier").is_some() {
        variant.push_str("; const");
    }
    variant.trim_start_matches("; ").to_owned()
}

fn has_storage_class(reader: &Reader, node: Node, keyword: &str) -> bool {
    children(node)
        .into_iter()
        .any(|part| part.kind() == "storage_class_specifier" && reader.text_of(part) == keyword)
}

fn new_draft(
    reader: &Reader,
    kind: SymbolKind,
    name: Node,
    node: Node,
    context: &Context,
) -> Draft {
    let mut draft = reader.draft(kind, "", name, node);
    draft.plain_name = qualified(&context.owner, &dotted_name(reader, name));
    draft.visibility = context.visibility;
    draft.bytes.start = context.template_start.unwrap_or(node.start_byte());
    draft.signature.start = draft.bytes.start;
    draft
}

/// A name such as `Queue<T>::push` as `Queue.push`.
fn dotted_name(reader: &Reader, mut name: Node) -> String {
    let without_arguments = |node| match field(node, "name") {
        Some(template) => reader.text_of(template),
        None => reader.text_of(node),
    };
    let mut parts = Vec::new();
    while name.kind() == "qualified_identifier"
        && let Some(rest) = field(name, "name")
    {
        parts.extend(field(name, "scope").map(without_arguments));
        name = rest;
    }
    let own_name = without_arguments(name);
    if name.kind() == "operator_cast" {
        parts.extend(own_name.split('(').next());
    } else {
        parts.push(own_name);
    }
    parts.join(".")
}
