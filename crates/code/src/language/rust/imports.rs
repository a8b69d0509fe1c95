//! Reads the `use`, `mod` and `extern crate` items of a Rust file, and the paths in its code.
//!
//! Crates often wrap these items in macros such as `cfg_if!`, whose content the grammar leaves as
//! bare tokens. So the items are read from their tokens in either case.

use tree_sitter::Node;

use super::{attribute_content, is_test_attribute};
use crate::{
    ImportKind,
    module::{
        reader::{Reader, qualified},
        tree::{self, MAX_NESTING, Next, all_children, child_of_kind, field},
    },
};

/// What the walk over a file has to remember.
#[derive(Default)]
struct Walk<'text> {
    /// The attributes that wait for their item.
    attributes: Vec<&'text str>,
    /// For each inline module around the walk, its end and the scope outside it.
    open_modules: Vec<(usize, String)>,
    /// The end of the last function. Nothing in a function is an item of the module.
    function_end: usize,
}

pub(super) fn read(reader: &mut Reader, root: Node) {
    let mut walk = Walk::default();
    tree::walk(root, |place| walk.visit(reader, place.node));

    // A single name can only be from another file if a glob brought it in.
    let has_glob = reader.imports.iter().any(|it| it.kind == ImportKind::All);
    reader
        .mentions
        .retain(|start| start.has_more || (has_glob && !start.is_declared));
}

impl<'text> Walk<'text> {
    fn visit(&mut self, reader: &mut Reader<'text>, node: Node) -> Next {
        while let Some((_, outer)) = self
            .open_modules
            .pop_if(|(end, _)| *end <= node.start_byte())
        {
            reader.mentions.set_scope(outer);
        }
        let kind = node.kind();
        match kind {
            "line_comment" | "block_comment" => {
                reader.comments.push(node.byte_range());
                return Next::Sibling;
            }
            "attribute_item" => {
                self.attributes.push(reader.text_of(node));
                return Next::Sibling;
            }
            _ => {}
        }
        let attributes = std::mem::take(&mut self.attributes);
        note_test_code(reader, &attributes, node);
        match kind {
            "identifier" | "type_identifier" | "crate" | "self" | "super" => {
                reader.mentions.name(node.byte_range());
            }
            "field_identifier" => {
                reader.mentions.member(node.byte_range());
            }
            "use_declaration" => {
                let is_exported = child_of_kind(node, "visibility_modifier").is_some();
                read_use(
                    reader,
                    node,
                    field(node, "argument").as_slice(),
                    is_exported,
                );
            }
            "extern_crate_declaration" => read_extern_crate(reader, node),
            "mod_item" => return self.enter_module(reader, node, &attributes),
            "macro_invocation" if node.start_byte() >= self.function_end => {
                if let Some(tokens) = child_of_kind(node, "token_tree") {
                    read_macro_imports(reader, tokens, 0);
                }
                return Next::Children;
            }
            "function_item" => {
                self.function_end = self.function_end.max(node.end_byte());
                return Next::Children;
            }
            "parameter" | "let_declaration" | "for_expression" => {
                if let Some(pattern) = reader.field_text(node, "pattern")
                    && field(node, "pattern").is_some_and(|it| it.kind() == "identifier")
                {
                    reader.mentions.declare(pattern);
                }
                return Next::Children;
            }
            "visibility_modifier" | "lifetime" | "macro_definition" => {}
            _ => return Next::Children,
        }
        Next::Sibling
    }

    fn enter_module(&mut self, reader: &mut Reader, node: Node, attributes: &[&str]) -> Next {
        let Some(name) = field(node, "name") else {
            return Next::Sibling;
        };
        let is_inline = field(node, "body").is_some();
        add_submodule(reader, name, attributes, is_inline);
        if !is_inline || self.open_modules.len() >= MAX_NESTING {
            return Next::Sibling;
        }
        let outer = reader.mentions.scope().to_owned();
        let inner = qualified(&outer, identifier(reader, name));
        reader.mentions.set_scope(inner);
        self.open_modules.push((node.end_byte(), outer));
        Next::Children
    }
}

fn note_test_code(reader: &mut Reader, attributes: &[&str], item: Node) {
    if attributes.iter().any(|it| is_test_attribute(it)) {
        reader.mentions.test_until = reader.mentions.test_until.max(item.end_byte());
    }
}

/// A name without the prefix that lets it be a keyword.
fn identifier<'text>(reader: &Reader<'text>, node: Node) -> &'text str {
    reader.text_of(node).trim_start_matches("r#")
}

fn add_submodule(reader: &mut Reader, name: Node, attributes: &[&str], is_inline: bool) {
    let path = attributes.iter().find_map(|attribute| {
        let (key, value) = attribute_content(attribute).split_once('=')?;
        (key.trim() == "path").then(|| value.trim().trim_matches('"').to_owned())
    });
    let kind = ImportKind::Submodule { path, is_inline };
    let import = reader.import(name, identifier(reader, name), kind);
    import.is_test |= attributes.iter().any(|it| is_test_attribute(it));
}

fn read_extern_crate(reader: &mut Reader, node: Node) {
    let Some(name) = reader.field_text(node, "name") else {
        return;
    };
    let alias = Some(reader.field_text(node, "alias").unwrap_or(name).to_owned());
    let import = reader.import(node, name, ImportKind::Whole { alias });
    import.is_exported = child_of_kind(node, "visibility_modifier").is_some();
}

/// Reads `mod NAME;` and `use …;` among the tokens of a macro, and in the branches of `cfg_if!`.
fn read_macro_imports(reader: &mut Reader, token_tree: Node, depth: usize) {
    let tokens = all_children(token_tree);
    let mut attributes = Vec::new();
    let mut is_exported = false;
    // Braces after these words hold a body, whose items belong to something else.
    let mut expects_body = false;
    let mut position = 0;
    while let Some(&token) = tokens.get(position) {
        position += 1;
        let rest = &tokens[position..];
        match reader.text_of(token) {
            "pub" => is_exported = true,
            "mod" if rest.get(1).is_some_and(|next| next.kind() == ";") => {
                add_submodule(reader, rest[0], &attributes, false);
            }
            "mod" | "fn" | "impl" | "trait" => expects_body = true,
            "use" => {
                let length = rest.iter().take_while(|it| it.kind() != ";").count();
                if length < rest.len() {
                    read_use(reader, token, &rest[..length], is_exported);
                }
                position += length;
            }
            text if text.starts_with('[') => attributes.push(text),
            text if text == ";" || text.ends_with('}') => {
                if token.kind() == "token_tree" && !expects_body && depth < MAX_NESTING {
                    read_macro_imports(reader, token, depth + 1);
                }
                attributes.clear();
                is_exported = false;
                expects_body = false;
            }
            _ => {}
        }
    }
}

/// Adds an import for each leaf of the tree of paths that `nodes` spell.
fn read_use(reader: &mut Reader, statement: Node, nodes: &[Node], is_exported: bool) {
    let mut path: Vec<&str> = Vec::new();
    // The length of the path at each open brace.
    let mut braces: Vec<usize> = Vec::new();
    let mut alias = None;
    let mut tokens = leaves(reader, nodes).into_iter().chain([","]);
    while let Some(token) = tokens.next() {
        match token {
            // A leading `::` becomes an empty first part.
            "::" if path.is_empty() => path.push(""),
            "::" => {}
            "{" => braces.push(path.len()),
            "as" => alias = tokens.next(),
            "," | "}" => {
                let shared = braces.last().copied().unwrap_or(0);
                if path.len() > shared && path.len() <= MAX_NESTING {
                    add_use(reader, statement, &path, alias.take(), is_exported);
                }
                if token == "}" {
                    braces.pop();
                }
                path.truncate(braces.last().copied().unwrap_or(0));
            }
            name => path.push(name),
        }
    }
}

fn add_use(reader: &mut Reader, statement: Node, path: &[&str], alias: Option<&str>, public: bool) {
    let (source, kind) = match path {
        [source @ .., "*"] => (source, ImportKind::All),
        [.., name, "self"] => {
            let alias = Some(alias.unwrap_or(name).to_owned());
            (&path[..path.len() - 1], ImportKind::Whole { alias })
        }
        [source @ .., name] => {
            let kind = ImportKind::Name {
                name: (*name).to_owned(),
                alias: alias.unwrap_or(name).to_owned(),
            };
            (source, kind)
        }
        [] => return,
    };
    let source = if source == [""] {
        "::".to_owned()
    } else {
        source.join("::")
    };
    reader.import(statement, &source, kind).is_exported = public;
}

/// The tokens of `nodes` in source order, without comments.
fn leaves<'text>(reader: &Reader<'text>, nodes: &[Node]) -> Vec<&'text str> {
    let mut tokens = Vec::new();
    let mut pending: Vec<Node> = nodes.iter().rev().copied().collect();
    while let Some(node) = pending.pop() {
        if node.kind().ends_with("comment") {
            continue;
        }
        if node.child_count() == 0 {
            tokens.push(identifier(reader, node));
        } else {
            pending.extend(all_children(node).into_iter().rev());
        }
    }
    tokens
}
