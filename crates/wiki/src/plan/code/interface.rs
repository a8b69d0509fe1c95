//! Decides which symbols a module's page shows.
//!
//! Nothing here depends on a body or on the order of the symbols, so ordinary commits change none
//! of it.

use std::collections::BTreeMap;

use code::{Definition, File, Language, SymbolKind, Visibility};
use evidence::{Passage, Text, sentences};
use sources::{
    document::{Document, Section},
    symbols,
};

/// A longer sentence is cut.
const MAX_SENTENCE_BYTES: usize = 300;

/// A symbol that a page shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shown<'a> {
    pub(crate) symbol: &'a Definition,
    pub(crate) section: &'a Section,
    pub(crate) head: &'a Passage,
}

impl Shown<'_> {
    /// The outermost part of its name. A type shares that with its members.
    pub(crate) fn family(&self) -> &str {
        self.symbol.plain_name.split('.').next().unwrap_or_default()
    }

    /// The first sentence of its doc comment.
    pub(crate) fn summary(&self) -> Option<Text> {
        // What follows a heading such as "Errors" is no summary.
        let has_summary = !self.symbol.doc.starts_with("# ");
        first_sentence(self.head.prose().skip(1)).filter(|_| has_summary)
    }
}

/// The symbols that a module offers, sorted by name.
pub(super) fn shown_symbols<'a>(file: &'a File, document: &'a Document) -> Vec<Shown<'a>> {
    let symbols = &file.module.symbols;
    // In Rust and Python, much that other modules import is not public outside of the package.
    let has_public = symbols.iter().any(Definition::is_public);
    let least = if has_public && !matches!(file.module.language, Language::Rust | Language::Python)
    {
        Visibility::Public
    } else {
        Visibility::Internal
    };
    let sections = document.sections.iter();
    let sections: BTreeMap<_, _> = sections.map(|it| (symbols::name_of(it), it)).collect();
    let mut shown = Vec::new();
    for symbol in symbols.iter().filter(|it| it.visibility >= least) {
        if !is_noise(symbol)
            && let Some(&section) = sections.get(symbol.name.as_str())
            && let Some(head) = symbols::head_of(section)
        {
            shown.push(Shown {
                symbol,
                section,
                head,
            });
        }
    }
    shown.sort_by_key(|it| (&it.symbol.plain_name, &it.symbol.name));
    shown
}

/// Whether a symbol would tell a reader nothing, such as a type variable or a bare `__repr__`.
fn is_noise(symbol: &Definition) -> bool {
    let name = symbol.plain_name.rsplit('.').next().unwrap_or_default();
    let is_special = name.starts_with("__") && name != "__init__";
    let is_letter = symbol.kind == SymbolKind::Variable && name.len() == 1;
    symbol.kind == SymbolKind::Impl || (symbol.doc.is_empty() && (is_special || is_letter))
}

/// The module's doc comment, if it has one.
pub(crate) fn doc_of(document: &Document) -> Option<(&Section, &Passage)> {
    let section = document.sections.first()?;
    let head = symbols::head_of(section)?;
    symbols::name_of(section)
        .is_empty()
        .then_some((section, head))
}

/// The first sentence of a comment. One that starts with a tag, such as `@internal`, has none.
pub(super) fn first_sentence<'a>(paragraphs: impl IntoIterator<Item = &'a Text>) -> Option<Text> {
    let paragraph = paragraphs
        .into_iter()
        .next()
        .filter(|it| !it.plain().starts_with('@'))?;
    let mut sentence = sentences(paragraph).into_iter().next()?;
    if sentence.len() > MAX_SENTENCE_BYTES {
        let plain = paragraph.plain();
        let limit = plain.floor_char_boundary(sentence.start + MAX_SENTENCE_BYTES);
        sentence.end = plain[..limit]
            .rfind(' ')
            .unwrap_or(limit)
            .max(sentence.start);
    }
    Some(paragraph.slice(sentence))
}
