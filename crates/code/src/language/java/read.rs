//! Reads a Java file.

use tree_sitter::Node;

use crate::{
    ImportKind, SymbolKind, Visibility,
    module::{
        reader::{Draft, Reader},
        tree::{
            self, MAX_NESTING, Next, Place, all_children, child_of_kind, children, field, fields,
        },
    },
};

/// The type whose body is being read. It has no name at the top of a file.
#[derive(Clone, Copy, Default)]
struct Owner<'a> {
    name: &'a str,
    /// The members of an interface are public without saying so.
    is_interface: bool,
    depth: usize,
}

pub(crate) fn read(reader: &mut Reader, root: Node) {
    read_imports_and_mentions(reader, root);
    read_members(reader, root, Owner::default());

    // A Java file is its main type, so that type's comment describes it.
    let types = reader
        .drafts
        .iter()
        .filter(|it| !it.plain_name.contains('.'));
    if let Some(main_type) = types.rev().max_by_key(|draft| draft.visibility)
        && !main_type.doc.is_empty()
    {
        reader.doc = Some(main_type.doc.clone());
    }
}

fn read_imports_and_mentions(reader: &mut Reader, root: Node) {
    tree::walk(root, |place| {
        let node = place.node;
        match node.kind() {
            "identifier" | "type_identifier" if is_declared(place) => {
                reader.mentions.declare(reader.text_of(node));
            }
            "identifier" | "type_identifier" => reader.mentions.name(node.byte_range()),
            "line_comment" | "block_comment" => reader.comments.push(node.byte_range()),
            "import_declaration" => read_import(reader, node),
            "package_declaration" => reader.package = dotted_name(reader, node),
            _ => return Next::Children,
        }
        Next::Sibling
    });
    reader.mentions.retain(|start| !start.is_declared);
}

fn is_declared(place: &Place) -> bool {
    match place.ancestor_kind(1) {
        "type_parameter" => true,
        "method_invocation" | "annotation" | "marker_annotation" | "scoped_identifier" => false,
        _ => place.is_field("name"),
    }
}

fn dotted_name(reader: &Reader, statement: Node) -> Option<String> {
    let name =
        child_of_kind(statement, "scoped_identifier").or(child_of_kind(statement, "identifier"))?;
    Some(reader.text_of(name).split_whitespace().collect())
}

/// A static import needs no mark, since its source turns out to be a type and not a package.
fn read_import(reader: &mut Reader, statement: Node) {
    let Some(path) = dotted_name(reader, statement) else {
        return;
    };
    if child_of_kind(statement, "asterisk").is_some() {
        reader.import(statement, &path, ImportKind::All);
    } else if let Some((source, name)) = path.rsplit_once('.') {
        let kind = ImportKind::Name {
            name: name.to_owned(),
            alias: name.to_owned(),
        };
        reader.import(statement, source, kind);
    }
}

fn read_members(reader: &mut Reader, body: Node, owner: Owner) {
    if owner.depth > MAX_NESTING {
        return;
    }
    for node in children(body) {
        match node.kind() {
            "class_declaration" | "record_declaration" => {
                read_type(reader, node, SymbolKind::Class, owner);
            }
            "interface_declaration" | "annotation_type_declaration" => {
                read_type(reader, node, SymbolKind::Interface, owner);
            }
            "enum_declaration" => read_type(reader, node, SymbolKind::Enum, owner),
            "method_declaration"
            | "constructor_declaration"
            | "compact_constructor_declaration"
            | "annotation_type_element_declaration" => read_method(reader, node, owner),
            "field_declaration" | "constant_declaration" => read_fields(reader, node, owner),
            "enum_body_declarations" | "ERROR" => {
                let depth = owner.depth + 1;
                read_members(reader, node, Owner { depth, ..owner });
            }
            _ => {}
        }
    }
}

fn read_type(reader: &mut Reader, node: Node, kind: SymbolKind, owner: Owner) {
    let (Some(name), Some(body)) = (field(node, "name"), field(node, "body")) else {
        return;
    };
    let draft = new_draft(reader, kind, owner, name, node);
    let inner = Owner {
        name: &draft.plain_name.clone(),
        is_interface: kind == SymbolKind::Interface,
        depth: owner.depth + 1,
    };
    reader.add(draft);
    read_members(reader, body, inner);
}

fn read_method(reader: &mut Reader, node: Node, owner: Owner) {
    let Some(name) = field(node, "name") else {
        return;
    };
    let mut draft = new_draft(reader, SymbolKind::Method, owner, name, node);
    let mut types = Vec::new();
    for parameter in field(node, "parameters").map(children).unwrap_or_default() {
        let mut parts = children(parameter).into_iter();
        let Some(written) = parts.find(|part| part.kind() != "modifiers") else {
            continue;
        };
        let suffix = match parameter.kind() {
            "spread_parameter" => "...",
            _ => reader.field_text(parameter, "dimensions").unwrap_or(""),
        };
        types.push(reader.one_line(written.byte_range()) + suffix);
    }
    draft.variant = Some(types.join(", "));
    reader.add(draft);
}

/// The fields of an object are part of their type. Only those of the type itself are symbols.
fn read_fields(reader: &mut Reader, node: Node, owner: Owner) {
    if !owner.is_interface && !has_modifier(node, "static") {
        return;
    }
    let visibility = visibility(node, owner);
    for (position, declarator) in fields(node, "declarator").into_iter().enumerate() {
        let Some(name) = field(declarator, "name") else {
            continue;
        };
        let whole = if position == 0 { node } else { declarator };
        let mut draft = new_draft(reader, SymbolKind::Variable, owner, name, whole);
        draft.signature.end = name.end_byte();
        draft.visibility = visibility;
        reader.add(draft);
    }
}

fn new_draft(reader: &Reader, kind: SymbolKind, owner: Owner, name: Node, node: Node) -> Draft {
    let mut draft = reader.draft(kind, owner.name, name, node);
    draft.visibility = visibility(node, owner);
    let modifiers = child_of_kind(node, "modifiers").map(all_children);
    // The named modifiers are annotations and comments, which the signature leaves out.
    let annotations = modifiers.iter().flatten().take_while(|it| it.is_named());
    if let Some(last) = annotations.last() {
        draft.signature.start = last.end_byte();
    }
    draft
}

fn visibility(node: Node, owner: Owner) -> Visibility {
    if has_modifier(node, "private") {
        Visibility::Private
    } else if owner.is_interface || has_modifier(node, "public") {
        Visibility::Public
    } else {
        Visibility::Internal
    }
}

fn has_modifier(node: Node, keyword: &str) -> bool {
    child_of_kind(node, "modifiers").is_some_and(|list| child_of_kind(list, keyword).is_some())
}
