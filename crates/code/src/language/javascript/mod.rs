//! JavaScript and TypeScript, with ES modules and with CommonJS.

mod declarations;
mod imports;
mod locate;
mod packages;
mod resolve;
#[cfg(test)]
mod tests;
mod tsconfig;

use std::borrow::Cow;

use tree_sitter::Node;

pub(super) use self::resolve::JavaScriptResolver;
use crate::module::reader::Reader;

/// The name of what a module exports without a name.
const DEFAULT: &str = "default";

pub(super) fn read(reader: &mut Reader, root: Node) {
    imports::read(reader, root);
    declarations::read(reader, root);
}

/// The grammar does not know `export type *`, and `export *` leads to the same files.
pub(super) fn blank_out(text: &str) -> Cow<'_, str> {
    const UNKNOWN: &str = "export type *";
    if text.contains(UNKNOWN) {
        text.replace(UNKNOWN, "export      *").into()
    } else {
        text.into()
    }
}

/// The text of a name, which may be written as a string.
fn unquoted<'text>(reader: &Reader<'text>, node: Node) -> &'text str {
    reader.text_of(node).trim_matches(['"', '\'', '`'])
}
