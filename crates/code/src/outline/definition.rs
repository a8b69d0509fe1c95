//! Which nodes of each grammar define something, and where they keep its name.
//!
//! Matching on a node's kind costs nothing to set up, whereas a query takes longer to compile than
//! a file takes to parse.

use std::iter::successors;

use tree_sitter::Node;

use crate::{symbol::SymbolKind, syntax::Syntax};

/// A node that defines something.
pub(super) struct Definition<'tree> {
    pub kind: SymbolKind,
    pub name: Node<'tree>,
    /// The type that a Go method belongs to. Go declares methods outside their types.
    pub receiver: Option<Node<'tree>>,
}

/// What each language's function returns: the kind of a definition and the node of its name, or
/// `None` if the node defines nothing.
type KindAndName<'tree> = Option<(SymbolKind, Node<'tree>)>;

impl<'tree> Definition<'tree> {
    /// The definition that `node` makes, if it makes one.
    pub(super) fn at(node: Node<'tree>, syntax: Syntax) -> Option<Self> {
        // Most nodes are leaves, and no leaf is a definition.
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

fn rust(node: Node) -> KindAndName {
    let kind = match node.kind() {
        "function_item" | "function_signature_item" => SymbolKind::Function,
        "struct_item" | "union_item" => SymbolKind::Struct,
        "enum_item" => SymbolKind::Enum,
        "trait_item" => SymbolKind::Interface,
        "type_item" => SymbolKind::Type,
        "macro_definition" => SymbolKind::Macro,
        "const_item" | "static_item" => SymbolKind::Variable,
        "mod_item" if field(node, "body").is_some() => SymbolKind::Module,
        "impl_item" => return Some((SymbolKind::Impl, bare_type(field(node, "type")?))),
        _ => return None,
    };
    named(kind, node)
}

fn python(node: Node) -> KindAndName {
    match node.kind() {
        "function_definition" => named(SymbolKind::Function, node),
        "class_definition" => named(SymbolKind::Class, node),
        "assignment" => Some((
            SymbolKind::Variable,
            field(node, "left").filter(is_identifier)?,
        )),
        _ => None,
    }
}

fn javascript(node: Node) -> KindAndName {
    let kind = match node.kind() {
        "function_declaration" | "generator_function_declaration" => SymbolKind::Function,
        "method_definition" | "method_signature" | "abstract_method_signature" => {
            SymbolKind::Method
        }
        "class_declaration" | "abstract_class_declaration" => SymbolKind::Class,
        "interface_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        "type_alias_declaration" => SymbolKind::Type,
        "internal_module" | "module" => SymbolKind::Module,
        "variable_declarator" => {
            let kind = field(node, "value")
                .and_then(kind_of_value)
                .unwrap_or(SymbolKind::Variable);
            return Some((kind, field(node, "name").filter(is_identifier)?));
        }
        "public_field_definition" => kind_of_value(field(node, "value")?)?,
        "field_definition" => return binding(node, "property", "value"),
        "pair" => return binding(node, "key", "value"),
        "assignment_expression" => return binding(node, "left", "right"),
        _ => return None,
    };
    named(kind, node)
}

/// A function or class that gets its name from what it is assigned to.
fn binding<'tree>(node: Node<'tree>, target: &str, value: &str) -> KindAndName<'tree> {
    Some((kind_of_value(field(node, value)?)?, field(node, target)?))
}

/// The kind that a name gets when `value`, a function or class without a name, is assigned to it.
fn kind_of_value(value: Node) -> Option<SymbolKind> {
    match value.kind() {
        "arrow_function" | "function_expression" | "generator_function" => {
            Some(SymbolKind::Function)
        }
        "class" => Some(SymbolKind::Class),
        _ => None,
    }
}

fn go(node: Node) -> KindAndName {
    let kind = match node.kind() {
        "function_declaration" => SymbolKind::Function,
        "method_declaration" | "method_elem" => SymbolKind::Method,
        "const_spec" | "var_spec" => SymbolKind::Variable,
        "type_spec" | "type_alias" => match field(node, "type")?.kind() {
            "struct_type" => SymbolKind::Struct,
            "interface_type" => SymbolKind::Interface,
            _ => SymbolKind::Type,
        },
        _ => return None,
    };
    named(kind, node)
}

fn java(node: Node) -> KindAndName {
    let kind = match node.kind() {
        "class_declaration" | "record_declaration" => SymbolKind::Class,
        "interface_declaration" | "annotation_type_declaration" => SymbolKind::Interface,
        "enum_declaration" => SymbolKind::Enum,
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration" => {
            SymbolKind::Method
        }
        _ => return None,
    };
    named(kind, node)
}

fn c(node: Node) -> KindAndName {
    let has_body = || field(node, "body").is_some();
    let kind = match node.kind() {
        "function_definition" => return Some((SymbolKind::Function, declarators(node).last()?)),
        "declaration" | "field_declaration" if is_prototype(node) => {
            return Some((SymbolKind::Function, declarators(node).last()?));
        }
        "type_definition" => return Some((SymbolKind::Type, declarators(node).last()?)),
        "alias_declaration" => SymbolKind::Type,
        "class_specifier" if has_body() => SymbolKind::Class,
        "struct_specifier" | "union_specifier" if has_body() => SymbolKind::Struct,
        "enum_specifier" if has_body() => SymbolKind::Enum,
        "namespace_definition" => SymbolKind::Module,
        "preproc_function_def" => SymbolKind::Macro,
        _ => return None,
    };
    named(kind, node)
}

/// The nested declarators of a C declaration, from the outside in. The last one is the name:
/// `*(*name)(int)`, `(*name)(int)`, `(*name)`, `*name`, `name`.
fn declarators(node: Node) -> impl Iterator<Item = Node> {
    successors(field(node, "declarator"), |outer| match outer.kind() {
        "reference_declarator" | "parenthesized_declarator" => outer.named_child(0),
        _ => field(*outer, "declarator"),
    })
}

/// Whether a C declaration declares a function. Its name then lies directly inside the function
/// declarator, whereas a pointer to a function has further declarators between them.
fn is_prototype(node: Node) -> bool {
    let inside_function = declarators(node)
        .skip_while(|part| part.kind() != "function_declarator")
        .skip(1);
    inside_function.count() == 1
}

/// Strips a type down to its name: `&mut module::Name<T>` and `*Name[T]` become `Name`.
fn bare_type(node: Node) -> Node {
    let parts = successors(Some(node), |outer| match outer.kind() {
        "generic_type" | "reference_type" => field(*outer, "type"),
        "pointer_type" => field(*outer, "type").or_else(|| outer.named_child(0)),
        "scoped_type_identifier" => field(*outer, "name"),
        _ => None,
    });
    parts.last().unwrap_or(node)
}

fn named(kind: SymbolKind, node: Node) -> KindAndName {
    Some((kind, field(node, "name")?))
}

fn field<'tree>(node: Node<'tree>, name: &str) -> Option<Node<'tree>> {
    node.child_by_field_name(name)
}

fn is_identifier(node: &Node) -> bool {
    node.kind() == "identifier"
}
