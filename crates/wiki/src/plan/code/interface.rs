//! Decides which symbols a module's page shows, and describes the module in one line.
//!
//! Nothing here depends on a body or on the order of the symbols, so ordinary commits change none
//! of it.

use std::{cmp::Reverse, collections::BTreeMap};

use code::{Definition, File, Language, SymbolKind, Visibility};
use evidence::{Passage, Text, sentences};
use sources::{
    document::{Document, Section},
    symbols,
};

/// A description names at most this many symbols or files.
pub(super) const MAX_NAMED: usize = 3;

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
        first_sentence(self.head.prose().skip(1))
    }
}

/// The symbols that a module offers, sorted by name.
pub(super) fn shown_symbols<'a>(file: &'a File, document: &'a Document) -> Vec<Shown<'a>> {
    let symbols = &file.module.symbols;
    // Most of a Rust program is visible only within its crate, and is an interface all the same.
    let has_public = symbols.iter().any(Definition::is_public);
    let least = if has_public && file.module.language != Language::Rust {
        Visibility::Public
    } else {
        Visibility::Internal
    };
    let sections = document.sections.iter();
    let sections: BTreeMap<_, _> = sections.map(|it| (symbols::name_of(it), it)).collect();
    let mut shown = Vec::new();
    for symbol in symbols.iter().filter(|it| it.visibility >= least) {
        if symbol.kind != SymbolKind::Impl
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

/// The module's doc comment, if it has one.
pub(crate) fn doc_of(document: &Document) -> Option<(&Section, &Passage)> {
    let section = document.sections.first()?;
    let head = symbols::head_of(section)?;
    symbols::name_of(section)
        .is_empty()
        .then_some((section, head))
}

/// The first sentence of the module's doc comment.
pub(super) fn stated_description(document: &Document) -> Option<String> {
    let (_, doc) = doc_of(document)?;
    Some(first_sentence(doc.prose())?.with_strikes())
}

/// Describes a module without a doc comment by its main symbol, or else names its largest ones.
pub(super) fn derived_description(file: &File, shown: &[Shown<'_>]) -> Option<String> {
    let mut families = Vec::new();
    for family in shown.chunk_by(|a, b| a.family() == b.family()) {
        families.push((family[0], family.len()));
    }
    let is_value = |shown: &Shown<'_>| shown.symbol.kind == SymbolKind::Variable;
    families.sort_by_key(|(first, size)| (is_value(first), Reverse(*size)));

    let bare = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let main = match &families[..] {
        [only] => Some(only),
        all => all
            .iter()
            .find(|(it, _)| bare(it.family()) == bare(file.path.stem())),
    };
    if let Some((main, _)) = main
        && main.symbol.owner().is_none()
        && let Some(summary) = main.summary()
    {
        return Some(summary.with_strikes());
    }
    let names = Vec::from_iter(families.iter().map(|(first, _)| first.family()));
    Some(format!("Defines {}.", some_of(&names)?))
}

/// The first few `names` as a phrase. It has no count, which would change with every new name.
pub(super) fn some_of(names: &[&str]) -> Option<String> {
    match names {
        [] => None,
        [only] => Some((*only).to_owned()),
        _ if names.len() > MAX_NAMED => Some(format!("{} and more", names[..MAX_NAMED].join(", "))),
        [others @ .., last] => Some(format!("{} and {last}", others.join(", "))),
    }
}

/// A comment that starts with a tag, such as `@internal`, has none.
fn first_sentence<'a>(mut paragraphs: impl Iterator<Item = &'a Text>) -> Option<Text> {
    let paragraph = paragraphs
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
