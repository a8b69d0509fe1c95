//! Which nodes of each grammar define something, and where they keep its name.
//!
//! Matching on a node's kind costs nothing to set up, whereas a query takes longer to compile than
//! a file takes to parse.

use std::iter::successors;

use tree_sitter::Node;

use super::{Kind, syntax::Syntax};

pub(super) struct Definition<'tree> {
    pub kind: Kind,
    pub name: Node<'tree>,
    /// The type of a Go method, which stands outside it.
    pub receiver: Option<Node<'tree>>,
}

type Found<'tree> = Option<(Kind, Node<'tree>)>;

impl<'tree> Definition<'tree> {
    pub(super) fn at(node: Node<'tree>, syntax: Syntax) -> Option<Self> {
        if node.child_count() == 0 {
            return None;
        }
        let (kind, name) = match syntax {
            Syntax::Rust => rust(node),
            Syntax::Python => python(node),
            Syntax::JavaScript | Syntax::TypeScript | Syntax::Tsx => javascript(node),
            Syntax::Go => go(node),
            Syntax::Java => java(node),
            Syntax::C | Syntax::Cpp => c(node),
        }?;
        let receiver = field(node, "receiver").and_then(|list| field(list.named_child(0)?, "type"));
        Some(Self {
            kind,
            name,
            receiver: receiver.map(bare_type),
        })
    }
}

fn rust(node: Node) -> Found {
    let kind = match node.kind() {
        "function_item" | "function_signature_item" => Kind::Function,
        "struct_item" | "union_item" => Kind::Struct,
        "enum_item" => Kind::Enum,
        "trait_item" => Kind::Interface,
        "type_item" => Kind::Type,
        "macro_definition" => Kind::Macro,
        "const_item" | "static_item" => Kind::Variable,
        "mod_item" if field(node, "body").is_some() => Kind::Module,
        "impl_item" => return Some((Kind::Impl, bare_type(field(node, "type")?))),
        _ => return None,
    };
    named(kind, node)
}

fn python(node: Node) -> Found {
    match node.kind() {
        "function_definition" => named(Kind::Function, node),
        "class_definition" => named(Kind::Class, node),
        "assignment" => Some((Kind::Variable, field(node, "left").filter(is_identifier)?)),
        _ => None,
    }
}

fn javascript(node: Node) -> Found {
    let kind = match node.kind() {
        "function_declaration" | "generator_function_declaration" => Kind::Function,
        "method_definition" | "method_signature" | "abstract_method_signature" => Kind::Method,
        "class_declaration" | "abstract_class_declaration" => Kind::Class,
        "interface_declaration" => Kind::Interface,
        "enum_declaration" => Kind::Enum,
        "type_alias_declaration" => Kind::Type,
        "internal_module" | "module" => Kind::Module,
        "variable_declarator" => {
            let kind = field(node, "value")
                .and_then(bound_kind)
                .unwrap_or(Kind::Variable);
            return Some((kind, field(node, "name").filter(is_identifier)?));
        }
        "public_field_definition" => bound_kind(field(node, "value")?)?,
        "field_definition" => return binding(node, "property", "value"),
        "pair" => return binding(node, "key", "value"),
        "assignment_expression" => return binding(node, "left", "right"),
        _ => return None,
    };
    named(kind, node)
}

/// A function or class that gets its name from what it is assigned to.
fn binding<'tree>(node: Node<'tree>, target: &str, value: &str) -> Found<'tree> {
    Some((bound_kind(field(node, value)?)?, field(node, target)?))
}

fn bound_kind(value: Node) -> Option<Kind> {
    match value.kind() {
        "arrow_function" | "function_expression" | "generator_function" => Some(Kind::Function),
        "class" => Some(Kind::Class),
        _ => None,
    }
}

fn go(node: Node) -> Found {
    let kind = match node.kind() {
        "function_declaration" => Kind::Function,
        "method_declaration" | "method_elem" => Kind::Method,
        "const_spec" | "var_spec" => Kind::Variable,
        "type_spec" | "type_alias" => match field(node, "type")?.kind() {
            "struct_type" => Kind::Struct,
            "interface_type" => Kind::Interface,
            _ => Kind::Type,
        },
        _ => return None,
    };
    named(kind, node)
}

fn java(node: Node) -> Found {
    let kind = match node.kind() {
        "class_declaration" | "record_declaration" => Kind::Class,
        "interface_declaration" | "annotation_type_declaration" => Kind::Interface,
        "enum_declaration" => Kind::Enum,
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration" => {
            Kind::Method
        }
        _ => return None,
    };
    named(kind, node)
}

fn c(node: Node) -> Found {
    let has_body = || field(node, "body").is_some();
    let kind = match node.kind() {
        "function_definition" => return Some((Kind::Function, declarators(node).last()?)),
        "declaration" | "field_declaration" if is_prototype(node) => {
            return Some((Kind::Function, declarators(node).last()?));
        }
        "type_definition" => return Some((Kind::Type, declarators(node).last()?)),
        "alias_declaration" => Kind::Type,
        "class_specifier" if has_body() => Kind::Class,
        "struct_specifier" | "union_specifier" if has_body() => Kind::Struct,
        "enum_specifier" if has_body() => Kind::Enum,
        "namespace_definition" => Kind::Module,
        "preproc_function_def" => Kind::Macro,
        _ => return None,
    };
    named(kind, node)
}

/// From the outside in: `*(*name)(int)`, `(*name)(int)`, `(*name)`, `*name`, `name`.
fn declarators(node: Node) -> impl Iterator<Item = Node> {
    successors(field(node, "declarator"), |outer| match outer.kind() {
        "reference_declarator" | "parenthesized_declarator" => outer.named_child(0),
        _ => field(*outer, "declarator"),
    })
}

/// In a pointer to a function, something stands between the parameters and the name.
fn is_prototype(node: Node) -> bool {
    declarators(node)
        .skip_while(|part| part.kind() != "function_declarator")
        .count()
        == 2
}

/// `&mut module::Name<T>` and `*Name[T]` become `Name`.
fn bare_type(node: Node) -> Node {
    let parts = successors(Some(node), |outer| match outer.kind() {
        "generic_type" | "reference_type" => field(*outer, "type"),
        "pointer_type" => field(*outer, "type").or_else(|| outer.named_child(0)),
        "scoped_type_identifier" => field(*outer, "name"),
        _ => None,
    });
    parts.last().unwrap_or(node)
}

fn named(kind: Kind, node: Node) -> Found {
    Some((kind, field(node, "name")?))
}

fn field<'tree>(node: Node<'tree>, name: &str) -> Option<Node<'tree>> {
    node.child_by_field_name(name)
}

fn is_identifier(node: &Node) -> bool {
    node.kind() == "identifier"
}
