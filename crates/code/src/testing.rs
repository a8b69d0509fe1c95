//! Helpers for the tests of this crate.

use std::collections::BTreeMap;

use project::{RelPath, RelPathBuf};

use crate::{File, Graph, LinkKind, Module, Visibility};

/// Reads a text that must parse.
pub(crate) fn module(path: &str, text: &str) -> Module {
    let module = Module::read(path, text).unwrap();
    assert_eq!(module.first_bad_line, None, "{path}");
    module
}

/// One line for each symbol: `+`, `~` or `-` for its visibility, its name, its kind, its signature
/// and any doc comment.
pub(crate) fn describe(module: &Module) -> Vec<String> {
    let mut lines = Vec::new();
    for symbol in &module.symbols {
        let mark = match symbol.visibility {
            Visibility::Public => '+',
            Visibility::Internal => '~',
            Visibility::Private => '-',
        };
        let mut line = format!(
            "{mark}{} {}: {}",
            symbol.name, symbol.kind, symbol.signature
        );
        if !symbol.doc.is_empty() {
            line += &format!(" // {}", symbol.doc);
        }
        lines.push(line);
    }
    lines
}

/// Files from pairs of a path and a text.
pub(crate) fn files(pairs: &[(&str, &str)]) -> BTreeMap<RelPathBuf, String> {
    let owned = |&(path, text): &(&str, &str)| (path.into(), text.to_owned());
    pairs.iter().map(owned).collect()
}

/// The graph of a project whose manifests must be valid.
pub(crate) fn graph(pairs: &[(&str, &str)]) -> Graph {
    let graph = Graph::read(&files(pairs));
    assert_eq!(graph.diagnostics, []);
    graph
}

pub(crate) fn file<'a>(graph: &'a Graph, path: &str) -> &'a File {
    graph.file(RelPath::new(path)).unwrap()
}

/// The files and folders that the imports of `path` name.
pub(crate) fn imports<'a>(graph: &'a Graph, path: &str) -> Vec<&'a str> {
    let named = file(graph, path).imports().into_iter();
    named.map(RelPath::as_str).collect()
}

/// The symbols that `path` uses outside of its own tests, each as `file#name`, sorted.
pub(crate) fn used_symbols(graph: &Graph, path: &str) -> Vec<String> {
    let mut used = Vec::new();
    for link in &file(graph, path).links {
        if let (Some(file), Some(symbol), LinkKind::Use) =
            (&link.defined_in, &link.symbol, link.kind)
        {
            used.push(format!("{file}#{symbol}"));
        }
    }
    used.sort();
    used.dedup();
    used
}
