//! Rust.

mod cargo;
mod imports;
mod items;
mod macro_items;
mod module_tree;
mod resolve;
#[cfg(test)]
mod tests;

use tree_sitter::Node;

pub(super) use self::resolve::RustResolver;
use crate::module::reader::Reader;

pub(super) fn read(reader: &mut Reader, root: Node) {
    imports::read(reader, root);
    items::read(reader, root);
}

/// Whether an attribute such as `#[cfg(test)]` or `#[tokio::test]` limits its item to tests.
fn is_test_attribute(attribute: &str) -> bool {
    let inner = attribute_content(attribute).replace(' ', "");
    let name = inner.split('(').next().unwrap_or_default();
    name == "test"
        || name.ends_with("::test")
        || inner == "cfg(test)"
        || inner.starts_with("cfg(all(test,")
}

/// What stands between the brackets of an attribute.
fn attribute_content(attribute: &str) -> &str {
    let inner = attribute.trim_start_matches(['#', '!', '[']);
    inner.strip_suffix(']').unwrap_or(inner).trim()
}
