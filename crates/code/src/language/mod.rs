//! Everything that differs between languages, in one folder for each.
//!
//! A folder's `read` turns one syntax tree into a module. Its `resolve` follows that module's
//! imports to the other files, by the language's own rules and the project's manifests.

mod c;
mod go;
mod java;
mod javascript;
mod python;
mod rust;

use std::borrow::Cow;

use crate::{
    Language, Module,
    graph::index::{Edge, FileId, Index},
    module::{reader::Reader, tree},
    syntax::Syntax,
};

/// Real code re-exports a name a few times. A search for its definition stops at this depth.
const MAX_REEXPORTS: usize = 32;

/// Parses a file once, and has its language's reader describe it.
pub(crate) fn read(syntax: Syntax, path: &str, text: &str) -> Module {
    let language = Language::of_syntax(syntax);
    let text = match language {
        Language::C => c::macros::blank_out(text).into(),
        Language::JavaScript => javascript::blank_out(text),
        _ => Cow::from(text),
    };
    let mut reader = Reader::new(language, &text);
    let Some(tree) = syntax.parse_partly(&text) else {
        return reader.finish(Some(0));
    };
    let root = tree.root_node();
    match language {
        Language::Rust => rust::read(&mut reader, root),
        Language::Python => python::read(&mut reader, root),
        Language::JavaScript => javascript::read(&mut reader, root),
        Language::Go => go::read(&mut reader, root),
        Language::Java => java::read(&mut reader, root),
        Language::C => c::read(&mut reader, root, c::is_header(path)),
    }
    let mut first_error = tree::first_error(root);
    if first_error.is_none() && root.end_byte() < text.trim_end().len() {
        first_error = Some(root.end_byte());
    }
    reader.finish(first_error)
}

/// Follows the imports of one language's files.
pub(crate) trait Resolver<'a> {
    /// What the imports and references of `file` lead to. Those that lead nowhere are left out.
    fn edges(&self, file: FileId) -> Vec<Edge<'a>>;

    /// The name by which the language knows the module, if that is not its path.
    fn module_name(&self, _file: FileId) -> Option<String> {
        None
    }

    /// Whether the language's rules compile the file only for tests.
    fn is_test(&self, _file: FileId) -> bool {
        false
    }
}

/// The resolver for a language. Making one reads that language's manifests.
pub(crate) fn resolver<'a>(language: Language, index: &'a Index<'a>) -> Box<dyn Resolver<'a> + 'a> {
    match language {
        Language::Rust => Box::new(rust::RustResolver::new(index)),
        Language::Python => Box::new(python::PythonResolver::new(index)),
        Language::JavaScript => Box::new(javascript::JavaScriptResolver::new(index)),
        Language::Go => Box::new(go::GoResolver::new(index)),
        Language::Java => Box::new(java::JavaResolver::new(index)),
        Language::C => Box::new(c::CResolver::new(index)),
    }
}
