//! Lists what a source file defines, by walking its syntax tree once.

mod definition;
#[cfg(test)]
mod tests;

use tree_sitter::Node;

use self::definition::Definition;
use crate::{
    symbol::{Symbol, SymbolKind},
    syntax::Syntax,
};

/// Real code nests a few levels. The limit keeps qualified names short in code that nests more.
const MAX_DEPTH: usize = 16;
const MAX_NAME_CHARS: usize = 100;
const MAX_SIGNATURE_CHARS: usize = 160;

/// A symbol that encloses the node at which the walk stands.
struct Enclosing {
    end_byte: usize,
    /// The symbol's index in the outline.
    index: usize,
}

/// The symbols that `text` defines, in source order.
///
/// The extension of `path` decides the language. The list is empty for an unknown language, and
/// for a text that cannot be parsed within a fixed amount of work.
pub fn outline(path: &str, text: &str) -> Vec<Symbol> {
    let Some(syntax) = Syntax::of(path) else {
        return Vec::new();
    };
    let Some(tree) = syntax.parse(text) else {
        log::debug!("gave up parsing {path}");
        return Vec::new();
    };
    let mut symbols: Vec<Symbol> = Vec::new();
    let mut enclosing: Vec<Enclosing> = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        while enclosing
            .last()
            .is_some_and(|outer| outer.end_byte <= node.start_byte())
        {
            enclosing.pop();
        }
        let parent = enclosing.last().map(|outer| &symbols[outer.index]);
        if let Some(definition) = Definition::at(node, syntax)
            && let Some(symbol) = to_symbol(&definition, node, parent, text)
        {
            enclosing.push(Enclosing {
                end_byte: node.end_byte(),
                index: symbols.len(),
            });
            symbols.push(symbol);
        }
        if enclosing.len() < MAX_DEPTH && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return symbols;
            }
        }
    }
}

/// The symbol for the definition at `node`. Local variables and nameless definitions have none.
fn to_symbol(
    definition: &Definition,
    node: Node,
    parent: Option<&Symbol>,
    text: &str,
) -> Option<Symbol> {
    let own_name = name_at(definition.name, text)?;
    if own_name.is_empty() {
        return None;
    }
    let is_local = parent.is_some_and(|parent| parent.kind != SymbolKind::Module);
    let is_in_type = parent.is_some_and(|parent| parent.kind.has_methods());
    let kind = match definition.kind {
        SymbolKind::Variable if is_local => return None,
        SymbolKind::Function if is_in_type || own_name.contains('.') => SymbolKind::Method,
        kind => kind,
    };

    let receiver = definition.receiver.and_then(|node| name_at(node, text));
    let name = match (receiver, parent) {
        (Some(receiver), _) => format!("{receiver}.{own_name}"),
        (None, Some(parent)) => format!("{}.{own_name}", parent.name),
        (None, None) => own_name,
    };

    let name_start = definition.name.start_position();
    let line_start = definition
        .name
        .start_byte()
        .checked_sub(name_start.column)?;
    let first_line = name_start.row + 1;
    // A C macro includes its line break, so it ends at the very start of the next line.
    let end = node.end_position();
    let last_line = if end.column > 0 { end.row + 1 } else { end.row };
    Some(Symbol {
        name,
        kind,
        first_line: first_line as u32,
        last_line: last_line.max(first_line) as u32,
        depth: parent.map_or(0, |parent| parent.depth + 1),
        signature: first_line_of(text.get(line_start..)?, MAX_SIGNATURE_CHARS),
    })
}

/// The name that `node` spells, with dots between its parts.
fn name_at(node: Node, text: &str) -> Option<String> {
    let written = text.get(node.byte_range())?;
    Some(first_line_of(written, MAX_NAME_CHARS).replace("::", "."))
}

/// The first line of `text`, cut to `max_chars` and trimmed.
fn first_line_of(text: &str, max_chars: usize) -> String {
    let start: String = text
        .chars()
        .take(max_chars)
        .take_while(|character| *character != '\n')
        .collect();
    start.trim().to_owned()
}
