//! Reads the items that a macro wraps, as `bitflags!`, `thread_local!` and `cfg_if!` do.
//!
//! The grammar leaves a macro's content as bare tokens. An item is recognised there by its keyword
//! and its name, and ends at a semicolon or at its braces. Its members are not read.

use tree_sitter::Node;

use super::{is_test_attribute, items::doc_text};
use crate::{
    SymbolKind, Visibility,
    module::{
        reader::Reader,
        tree::{MAX_NESTING, all_children},
    },
};

/// The words that can stand between an item's visibility and its keyword.
const QUALIFIERS: [&str; 3] = ["async", "unsafe", "extern"];

/// Reads the items in a macro's braces as items of the inline module `owner`.
pub(super) fn read(reader: &mut Reader, token_tree: Node, owner: &str, depth: usize) {
    let tokens = all_children(token_tree);
    let [_, content @ .., _] = &tokens[..] else {
        return;
    };
    let text = reader.text;
    let is_block = |token: &Node| text[token.start_byte()..].starts_with('{');
    for item in content.split_inclusive(|token| token.kind() == ";" || is_block(token)) {
        let words: Vec<&str> = item.iter().map(|token| reader.text_of(*token)).collect();
        if words
            .iter()
            .any(|word| word.starts_with('[') && is_test_attribute(word))
        {
            continue;
        }
        let is_preamble = |word: &&&str| word.starts_with(['#', '[', '/']);
        let preamble = words.iter().take_while(is_preamble).count();
        match (&words[preamble..], item.last()) {
            // The branches of `cfg_if!`, and a macro inside this one.
            (["if" | "else", ..] | [_, "!", _], Some(block)) if depth < MAX_NESTING => {
                read(reader, *block, owner, depth + 1);
            }
            _ => read_item(reader, item, &words, preamble, owner),
        }
    }
}

/// Reads one item from its tokens and their texts, of which `preamble` are attributes and comments.
fn read_item(reader: &mut Reader, item: &[Node], words: &[&str], preamble: usize, owner: &str) {
    let (visibility, mut rest) = match &words[preamble..] {
        ["pub", limit, rest @ ..] if limit.starts_with('(') => (Visibility::Internal, rest),
        ["pub", rest @ ..] => (Visibility::Public, rest),
        rest => (Visibility::Private, rest),
    };
    while let [first, next, ..] = rest
        && (QUALIFIERS.contains(first) || (*first == "const" && ["fn", "unsafe"].contains(next)))
    {
        rest = &rest[1..];
    }
    let (kind, rest) = match rest {
        ["fn", rest @ ..] => (SymbolKind::Function, rest),
        ["struct" | "union", rest @ ..] => (SymbolKind::Struct, rest),
        ["enum", rest @ ..] => (SymbolKind::Enum, rest),
        ["trait", rest @ ..] => (SymbolKind::Interface, rest),
        ["type", rest @ ..] => (SymbolKind::Type, rest),
        ["static", "ref" | "mut", rest @ ..] | ["static" | "const", rest @ ..] => {
            (SymbolKind::Variable, rest)
        }
        _ => return,
    };
    let [name, .., last] = item[item.len() - rest.len()..] else {
        return;
    };
    if name.kind() != "identifier" {
        return;
    }
    let mut draft = reader.draft(kind, owner, name, name);
    draft.visibility = visibility;
    draft.doc = doc_text(reader, &item[..preamble], "outer");
    draft.bytes = item[0].start_byte()..last.end_byte();
    draft.signature = item[preamble].start_byte()..last.start_byte();
    if kind == SymbolKind::Variable {
        draft.end_signature_at(item.iter().find(|token| token.kind() == "=").copied());
    }
    reader.drafts.push(draft);
}
