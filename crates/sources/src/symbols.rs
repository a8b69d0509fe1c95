//! Turns a file of code into a document that has a section for each symbol.
//!
//! A section has up to two passages. Its *head* is the signature with the doc comment, and its
//! *body* is the rest of the definition. So a change in a body leaves alone whatever cites only the
//! head. The section without a heading stands for the module itself.

use std::{collections::BTreeMap, ops::Range};

use code::{Definition, Module, SymbolKind};
use evidence::{Block, Content, Passage, Place, Style, Text, TextBuilder, Unit};

use crate::{
    document::{Document, Section},
    format::doc_comment,
};

/// A file in a language without a parser is cut into passages of this many lines.
const LINES_OF_PLAIN_PASSAGE: usize = 40;

/// What a comment or a docstring has around its words.
const COMMENT_SIGNS: [char; 8] = ['/', '*', '!', '#', '"', '\'', ' ', '\t'];

/// The document of `module`, which was read from `text`. `extension` names the listings' language.
pub fn document(module: &Module, text: &str, extension: &str) -> Document {
    let (of_module, own_ranges) = own_ranges(&module.symbols, text.len());
    let whole_file = lines(1, text.lines().count());
    let mut sections = Vec::with_capacity(module.symbols.len() + 1);

    let mut passages = Vec::new();
    let doc = doc_comment::read(&module.doc, module.language, place_of_doc(module, text));
    if doc.iter().any(|block| block.prose().is_some()) {
        passages.push(Passage::of_symbol("", doc));
    }
    let rest = body_text(text, &of_module, &module.doc);
    passages.extend(body("", rest, extension, whole_file));
    sections.extend(section(None, passages));

    for (symbol, ranges) in module.symbols.iter().zip(own_ranges) {
        // An `impl` block says nothing beside its members.
        if symbol.kind == SymbolKind::Impl {
            continue;
        }
        let place = lines(symbol.first_line as usize, symbol.last_line as usize);
        let mut head = vec![block(Content::Paragraph(as_code(&symbol.signature)), place)];
        head.extend(doc_comment::read(&symbol.doc, module.language, place));
        let mut passages = vec![Passage::of_symbol(&symbol.name, head)];
        let rest = body_text(text, &ranges, &symbol.doc);
        if rest.trim_end_matches([';', ':', '{', '}', ' ', '\n']) != symbol.signature {
            passages.extend(body(&symbol.name, rest, extension, place));
        }
        sections.extend(section(Some(&symbol.name), passages));
    }
    Document {
        sections,
        ..Document::default()
    }
}

/// The document of code in a language that beleg cannot parse. It serves only for searching.
pub fn plain_document(text: &str, extension: &str) -> Document {
    let all_lines: Vec<_> = text.lines().collect();
    let mut passages = Vec::new();
    for (index, piece) in all_lines.chunks(LINES_OF_PLAIN_PASSAGE).enumerate() {
        let first = index * LINES_OF_PLAIN_PASSAGE + 1;
        let place = lines(first, first + piece.len() - 1);
        passages.extend(body("", piece.join("\n"), extension, place));
    }
    Document {
        sections: Vec::from_iter(section(None, passages)),
        ..Document::default()
    }
}

/// The unique name of the symbol that a section stands for. It is empty for the module itself.
pub fn name_of(section: &Section) -> &str {
    section.headings.first().map_or("", Text::plain)
}

/// The section's head. Only the module itself can lack one.
pub fn head_of(section: &Section) -> Option<&Passage> {
    section.passages.first().filter(|passage| !is_body(passage))
}

/// Whether a passage of code is a body, and not a head.
pub fn is_body(passage: &Passage) -> bool {
    passage.prose().next().is_none()
}

type Ranges = Vec<Range<usize>>;

/// For the module, and for each symbol, the bytes that belong to no symbol within it.
fn own_ranges(symbols: &[Definition], length: usize) -> (Ranges, Vec<Ranges>) {
    let module = symbols.len();
    let end_of = |index: usize| symbols.get(index).map_or(length, |symbol| symbol.bytes.end);
    let mut order = Vec::from_iter(0..module);
    order.sort_by_key(|index| symbols[*index].bytes.start);

    let mut ranges = vec![Vec::new(); module + 1];
    let mut open = vec![module];
    let mut position = 0;
    let starts = order
        .into_iter()
        .map(|it| (symbols[it].bytes.start, Some(it)));
    for (start, next) in starts.chain([(length, None)]) {
        while let Some(&innermost) = open.last() {
            let end = end_of(innermost).min(start);
            if end > position {
                ranges[innermost].push(position..end);
                position = end;
            }
            if innermost == module || end_of(innermost) > start {
                break;
            }
            open.pop();
        }
        open.extend(next);
    }
    (ranges.remove(module), ranges)
}

/// The lines in `ranges` without those of the doc comment, blank ones and their common indentation.
fn body_text(text: &str, ranges: &[Range<usize>], doc: &str) -> String {
    // Each line of the comment is taken out only once, since an example may repeat one of the body.
    let mut doc_lines: BTreeMap<&str, usize> = BTreeMap::new();
    for line in doc.lines() {
        *doc_lines
            .entry(line.trim_matches(COMMENT_SIGNS))
            .or_default() += 1;
    }
    let mut kept = Vec::new();
    for range in ranges {
        // A definition starts after its indentation, which the later lines have too.
        let before = &text[..range.start];
        let line_start = before.trim_end_matches([' ', '\t']);
        let starts_line = line_start.is_empty() || line_start.ends_with('\n');
        let start = if starts_line {
            line_start.len()
        } else {
            range.start
        };
        for line in text[start..range.end].lines() {
            let words = line.trim_matches(COMMENT_SIGNS);
            match doc_lines.get_mut(words) {
                Some(left) if *left > 0 => *left -= 1,
                _ if words.is_empty() => {}
                _ => kept.push(line.trim_end()),
            }
        }
    }
    let indentation = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = kept.iter().map(indentation).min().unwrap_or(0);
    Vec::from_iter(kept.iter().map(|line| &line[common..])).join("\n")
}

/// The lines of the module's doc comment.
fn place_of_doc(module: &Module, text: &str) -> Place {
    let opening = module.doc.lines().next().unwrap_or_default();
    let first = text.lines().position(|line| line.contains(opening));
    let first = first.unwrap_or(0) + 1;
    lines(first, first + module.doc.lines().count().saturating_sub(1))
}

fn body(name: &str, text: String, extension: &str, place: Place) -> Option<Passage> {
    if text.trim().is_empty() {
        return None;
    }
    let content = Content::Code {
        language: extension.into(),
        text: text.into(),
    };
    Some(Passage::of_symbol(name, vec![block(content, place)]))
}

fn section(name: Option<&str>, passages: Vec<Passage>) -> Option<Section> {
    (!passages.is_empty()).then(|| Section {
        headings: Vec::from_iter(name.map(as_code)),
        passages,
        images: Vec::new(),
    })
}

fn block(content: Content, place: Place) -> Block {
    Block {
        content,
        place,
        label: None,
    }
}

fn as_code(text: &str) -> Text {
    let mut builder = TextBuilder::default();
    builder.open(Style::Code);
    builder.push(text, 1);
    builder.close(&Style::Code);
    builder.finish()
}

fn lines(first: usize, last: usize) -> Place {
    Place {
        unit: Unit::Line,
        first: first as u32,
        last: last.max(first) as u32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHIP: &str = "\"\"\"Ships of the :class:`~fleet.Fleet`.\"\"\"\nimport os\n\n\
        class Ship:\n    \"\"\"A boat.\n\n    It floats.\n    \"\"\"\n    crew = 3\n\n    \
        def sail(self):\n        if self.crew:\n            go()\n        rest()\n";

    fn read(text: &str) -> Document {
        document(&Module::read("a.py", text).unwrap(), text, "py")
    }

    fn passages(document: &Document, name: &str) -> Vec<Passage> {
        let mut sections = document.sections.iter();
        sections
            .find(|it| name_of(it) == name)
            .unwrap()
            .passages
            .clone()
    }

    #[test]
    fn a_symbol_has_a_head_and_a_body_without_its_members() {
        let document = read(SHIP);
        let texts = |name| Vec::from_iter(passages(&document, name).iter().map(Passage::plain));
        assert_eq!(texts(""), ["Ships of the Fleet.", "import os"]);
        assert_eq!(texts("Ship")[0], "class Ship\nA boat.\nIt floats.");
        assert!(!texts("Ship").concat().contains("sail"));
        assert_eq!(
            texts("Ship.sail")[1],
            "def sail(self):\n    if self.crew:\n        go()\n    rest()"
        );
    }

    #[test]
    fn indentation_changes_a_body_and_moving_changes_nothing() {
        let digests = |text: &str| {
            Vec::from_iter(
                passages(&read(text), "Ship.sail")
                    .iter()
                    .map(|it| it.digest),
            )
        };
        let before = digests(SHIP);
        assert_eq!(
            digests(&SHIP.replace("class Ship", "\n\nclass Ship")),
            before
        );
        let indented = digests(&SHIP.replace("        rest()", "            rest()"));
        assert_eq!(indented[0], before[0]);
        assert_ne!(indented[1], before[1]);
    }
}
