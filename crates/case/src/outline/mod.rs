//! What a source file defines, and where.

mod definition;
mod syntax;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use self::{definition::Definition, syntax::Syntax};

/// Real code nests a few levels. The limit keeps qualified names short in code that is not real.
const MAX_DEPTH: usize = 16;
const MAX_NAME_CHARS: usize = 100;
const MAX_SIGNATURE_CHARS: usize = 160;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Symbol {
    /// Qualified with dots in every language: `Class.method`.
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// Counted from 1. Decorators, attributes and comments come before it.
    pub(crate) first_line: u32,
    pub(crate) last_line: u32,
    /// How many other symbols enclose it.
    pub(crate) depth: usize,
    /// The line that holds its name.
    pub(crate) signature: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Module,
    Class,
    Struct,
    Enum,
    /// Also a trait.
    Interface,
    Impl,
    Type,
    Function,
    Method,
    Macro,
    /// A constant or variable outside any function or class.
    Variable,
}

impl Symbol {
    /// The name without what qualifies it.
    pub(crate) fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub(crate) fn innermost(symbols: &[Self], line: u32) -> Option<&Self> {
        symbols
            .iter()
            .filter(|symbol| symbol.contains(line))
            .max_by_key(|symbol| symbol.depth)
    }

    pub(crate) fn contains(&self, line: u32) -> bool {
        (self.first_line..=self.last_line).contains(&line)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(out)
    }
}

/// The symbols of `text` in source order; none if `path` is of no known language.
pub(crate) fn outline(path: &str, text: &str) -> Vec<Symbol> {
    let Some(syntax) = Syntax::of(path) else {
        return Vec::new();
    };
    let Some(tree) = syntax.parse(text) else {
        return Vec::new();
    };
    let mut symbols: Vec<Symbol> = Vec::new();
    // The symbols around the cursor: the byte where each ends, and its place in `symbols`.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        while open.pop_if(|(end, _)| *end <= node.start_byte()).is_some() {}
        let parent = open.last().map(|(_, index)| &symbols[*index]);
        if let Some(symbol) =
            Definition::at(node, syntax).and_then(|found| symbol(&found, node, parent, text))
        {
            open.push((node.end_byte(), symbols.len()));
            symbols.push(symbol);
        }
        if open.len() < MAX_DEPTH && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return symbols;
            }
        }
    }
}

fn symbol(
    definition: &Definition,
    node: Node,
    parent: Option<&Symbol>,
    text: &str,
) -> Option<Symbol> {
    let is_local = parent.is_some_and(|parent| parent.kind != Kind::Module);
    let is_in_type = parent.is_some_and(|parent| {
        matches!(
            parent.kind,
            Kind::Class | Kind::Struct | Kind::Enum | Kind::Interface | Kind::Impl
        )
    });
    let written =
        |node: Node| Some(clip(text.get(node.byte_range())?, MAX_NAME_CHARS).replace("::", "."));
    let own_name = written(definition.name).filter(|name| !name.is_empty())?;
    let kind = match definition.kind {
        Kind::Variable if is_local => return None,
        Kind::Function if is_in_type || own_name.contains('.') => Kind::Method,
        kind => kind,
    };
    let owner = definition
        .receiver
        .and_then(written)
        .or_else(|| Some(parent?.name.clone()));
    let name = owner.map_or_else(|| own_name.clone(), |owner| format!("{owner}.{own_name}"));
    let name_start = definition.name.start_position();
    let line_start = definition
        .name
        .start_byte()
        .checked_sub(name_start.column)?;
    let end = node.end_position();
    Some(Symbol {
        name,
        kind,
        first_line: name_start.row as u32 + 1,
        // A C macro ends after its line break.
        last_line: (end.row + usize::from(end.column > 0)).max(name_start.row + 1) as u32,
        depth: parent.map_or(0, |parent| parent.depth + 1),
        signature: clip(text.get(line_start..)?, MAX_SIGNATURE_CHARS),
    })
}

/// The start of the first line.
fn clip(text: &str, limit: usize) -> String {
    let start: String = text
        .chars()
        .take(limit)
        .take_while(|character| *character != '\n')
        .collect();
    start.trim().to_owned()
}
