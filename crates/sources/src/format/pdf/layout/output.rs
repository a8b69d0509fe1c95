//! Writes paragraphs and tables as text, and leaves out what cannot be quoted faithfully.

use std::collections::BTreeSet;

use evidence::{Text, sentences};

use super::{
    hyphens::Vocabulary,
    markers::{ListMarker, list_marker},
    paragraph::{Item, MIN_INDENT, Paragraph, Role, WrittenTable},
};
use crate::format::collector::MAX_LIST_DEPTH;
use crate::format::pdf::{
    content::{Content, Omission, Part, PartKind},
    page::{TANGLED, UNKNOWN},
};

/// If more of a paragraph's characters are unknown, the known ones are not trusted either.
const MAX_UNKNOWN_SHARE: f64 = 0.1;

/// Text is scrambled if a third of it is punctuation of at least this many kinds.
const MIN_SCRAMBLED_SIGNS: usize = 8;

/// No list indents an item by more font sizes than this.
const MAX_LIST_INDENT: f64 = 8.0;

/// The characters that stand for something that cannot be quoted.
const GAPS: &[char] = &[UNKNOWN, TANGLED];

/// Stands in a table for a cell that cannot be decoded, since an empty cell would mean something.
const UNREADABLE_CELL: &str = "[unreadable]";

pub(super) fn write(items: Vec<Item>, vocabulary: &Vocabulary, content: &mut Content) {
    // The indents of the lists that are open, from the outermost.
    let mut indents: Vec<f64> = Vec::new();
    let mut titled_frame: Option<(Paragraph, String)> = None;
    for item in items {
        let paragraph = match item {
            Item::Table(table) => {
                write_table(table, content);
                continue;
            }
            Item::Paragraph(paragraph) => paragraph,
        };
        if paragraph.role != Role::Item {
            indents.clear();
        }
        let text = vocabulary.join(paragraph.rows.iter().map(|row| row.text.as_str()));
        let first_part = content.parts.len();
        match (&paragraph.role, list_marker(&text)) {
            (Role::FrameTitle, _) if !text.contains(GAPS) => {
                titled_frame = Some((paragraph, text));
                continue;
            }
            (Role::Formula, _) => content.omit(Omission::Formula, paragraph.first().page),
            (Role::Code, _) => {
                write_whole(PartKind::Code, paragraph.listing(), &paragraph, content)
            }
            (Role::Heading(level), _) => {
                // These signs point to a footnote.
                let text = text.trim_end_matches(['∗', '†', '‡']).to_owned();
                write_whole(PartKind::Heading(*level), text, &paragraph, content);
            }
            (Role::Item, Some((marker, text))) => {
                let depth = list_depth(&mut indents, &paragraph);
                let number = match marker {
                    ListMarker::Number(number) => Some(number),
                    _ => None,
                };
                write_sentences(PartKind::Item { depth, number }, text, &paragraph, content);
            }
            _ => write_sentences(PartKind::Paragraph, &text, &paragraph, content),
        }
        if let Some((title, label)) = &titled_frame
            && title.first().page == paragraph.first().page
            && title.first().frame == paragraph.first().frame
        {
            for part in &mut content.parts[first_part..] {
                part.label = Some(label.clone());
            }
        }
    }
}

fn list_depth(indents: &mut Vec<f64>, item: &Paragraph) -> u8 {
    let row = item.first();
    let tolerance = 1.5 * MIN_INDENT * row.line.size;
    // An item that starts further right than any indent would is in the next column.
    if indents
        .last()
        .is_some_and(|last| row.line.left - last > MAX_LIST_INDENT * row.line.size)
    {
        indents.clear();
    }
    indents.retain(|indent| *indent < row.line.left - tolerance);
    indents.push(row.line.left);
    (indents.len() - 1).min(MAX_LIST_DEPTH.into()) as u8
}

fn add(kind: PartKind, text: String, paragraph: &Paragraph, content: &mut Content) {
    content.parts.push(Part {
        kind,
        text,
        label: None,
        first_page: paragraph.first().page,
        last_page: paragraph.last().page,
    });
}

fn report_gaps(paragraph: &Paragraph, content: &mut Content) {
    for row in &paragraph.rows {
        report_gaps_in(&row.text, row.page, content);
    }
}

fn report_gaps_in(text: &str, page: u32, content: &mut Content) {
    if text.contains(UNKNOWN) {
        content.omit(Omission::Undecodable, page);
    }
    if text.contains(TANGLED) {
        content.omit(Omission::Formula, page);
    }
}

/// Writes a heading or a listing only if all of it is known.
fn write_whole(kind: PartKind, text: String, paragraph: &Paragraph, content: &mut Content) {
    if is_scrambled(&text) && !matches!(kind, PartKind::Code) {
        content.omit(Omission::Undecodable, paragraph.first().page);
    } else if !text.contains(GAPS) {
        return add(kind, text, paragraph, content);
    }
    report_gaps(paragraph, content);
    // A heading without text still ends the section before it.
    if matches!(kind, PartKind::Heading(2..)) {
        add(kind, String::new(), paragraph, content);
    }
}

/// Writes the sentences that are wholly known. Those around a gap become separate parts, so that
/// no quotation runs across it.
fn write_sentences(mut kind: PartKind, text: &str, paragraph: &Paragraph, content: &mut Content) {
    if is_scrambled(text) {
        return content.omit(Omission::Undecodable, paragraph.first().page);
    }
    if !text.contains(GAPS) {
        return add(kind, text.to_owned(), paragraph, content);
    }
    report_gaps(paragraph, content);
    if is_mostly_unknown(text) {
        return;
    }
    let text = Text::from_plain(text);
    let sentences: Vec<&str> = sentences(&text)
        .into_iter()
        .map(|range| &text.plain()[range])
        .collect();
    for known in sentences.split(|sentence| sentence.contains(GAPS)) {
        if !known.is_empty() {
            add(kind, known.join(" "), paragraph, content);
        }
        kind = PartKind::Paragraph;
    }
}

/// Whether it reads like `!"#$%&'"(`. Some programs number a font's glyphs in the order of their
/// first use, starting with the code of `!`, and do not record which characters they are.
fn is_scrambled(text: &str) -> bool {
    let is_early_sign = |c: &char| ('!'..='/').contains(c);
    let signs: Vec<char> = text.chars().filter(is_early_sign).collect();
    let kinds: BTreeSet<&char> = signs.iter().collect();
    kinds.len() >= MIN_SCRAMBLED_SIGNS && signs.len() * 3 > text.chars().count()
}

fn is_mostly_unknown(text: &str) -> bool {
    text.matches(UNKNOWN).count() as f64 > MAX_UNKNOWN_SHARE * text.chars().count() as f64
}

/// Whether the cells are the aligned parts of a set of equations.
fn is_formula(table: &WrittenTable) -> bool {
    let cells = || table.rows.iter().flatten().filter(|cell| !cell.is_empty());
    let operators = cells().filter(|cell| cell.contains(['=', '∑', '∏', '∫', TANGLED]));
    operators.count() * 3 > cells().count()
        && cells().any(|cell| cell.contains(['∑', '∏', '∫', TANGLED]))
}

fn write_table(mut table: WrittenTable, content: &mut Content) {
    if is_formula(&table) {
        return content.omit(Omission::Formula, table.first_page);
    }
    let filled = table
        .rows
        .iter()
        .flatten()
        .filter(|cell| !cell.is_empty())
        .count();
    let mut unknown = 0;
    for cell in table
        .rows
        .iter_mut()
        .flatten()
        .filter(|cell| cell.contains(GAPS))
    {
        report_gaps_in(cell, table.first_page, content);
        *cell = UNREADABLE_CELL.to_owned();
        unknown += 1;
    }

    if unknown * 2 < filled {
        content.parts.push(Part {
            kind: PartKind::Table(table.rows),
            text: String::new(),
            label: None,
            first_page: table.first_page,
            last_page: table.last_page,
        });
    }
}
