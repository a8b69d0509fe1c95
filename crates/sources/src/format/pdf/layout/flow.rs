//! Joins the parts of a paragraph that a column's end, a page's end or a figure has separated.
//!
//! A wrong join would put words into an author's mouth, while a missed one only leaves two halves.
//! So a part is joined only if the first half breaks off in mid-sentence at the right margin, the
//! second looks the same and starts like a continuation, and all between them is set aside.

use evidence::Language;

use super::{
    line::horizontal_overlap,
    paragraph::{Item, MIN_INDENT, Paragraph, Role, Row, WrittenTable},
};

/// The most captions, footnotes, tables and stray labels that a paragraph is followed across.
const MAX_INTERRUPTIONS: usize = 40;

pub(super) fn join(items: Vec<Item>) -> Vec<Item> {
    let mut joined: Vec<Item> = Vec::new();
    for item in items {
        match item {
            Item::Paragraph(paragraph) => match first_half(&mut joined, &paragraph) {
                Some(first_half) => first_half.rows.extend(paragraph.rows),
                None => joined.push(Item::Paragraph(paragraph)),
            },
            Item::Table(table) => match joined.last_mut() {
                Some(Item::Table(start)) if is_rest_of(&table, start) => append(start, table),
                _ => joined.push(Item::Table(table)),
            },
        }
    }
    joined
}

/// The earlier paragraph that `rest` carries on.
fn first_half<'a>(items: &'a mut [Item], rest: &Paragraph) -> Option<&'a mut Paragraph> {
    if rest.role != Role::Text || rest.first().frame.is_some() || is_label(rest) {
        return None;
    }
    let start = rest.first();
    let mut page = start.page;
    let mut has_float = false;
    let mut has_stray = false;
    let mut is_below_text = false;
    for item in items.iter_mut().rev().take(MAX_INTERRUPTIONS) {
        let paragraph = match item {
            Item::Table(table) => {
                page = table.first_page;
                has_float = true;
                continue;
            }
            Item::Paragraph(paragraph) => paragraph,
        };
        // A page without any text may be a scan that holds the missing words.
        if paragraph.last().page + 1 < page {
            return None;
        }
        page = paragraph.first().page;
        // A long footnote goes on at the foot of the next column, below that column's text.
        let line = &paragraph.first().line;
        is_below_text |= line.size > start.line.size && !line.has_size(start.line.size);
        let is_own_footnote = paragraph.role == Role::Footnote
            && is_below_text
            && line.has_size(start.line.size)
            && start.line.starts_in_lower_case();
        if !is_own_footnote && is_aside(paragraph, start) {
            has_float |= paragraph.role == Role::Caption || paragraph.first().frame.is_some();
            continue;
        }
        if is_label(paragraph) {
            has_stray = true;
            continue;
        }
        // The stray line may be a heading in disguise, unless the sentence plainly goes on.
        if has_stray && !start.line.starts_in_lower_case() {
            return None;
        }
        let end = paragraph.last();
        let is_open = matches!(paragraph.role, Role::Text | Role::Item | Role::Footnote);
        let is_separated = has_float || is_own_footnote || is_in_next_column(end, start);
        if is_open && is_separated && breaks_off(end, start) && carries_on(paragraph, rest) {
            return Some(paragraph);
        }
        return None;
    }
    None
}

/// Whether the text that `start` belongs to passes `paragraph` by.
fn is_aside(paragraph: &Paragraph, start: &Row) -> bool {
    let line = &paragraph.first().line;
    let is_smaller = line.size < start.line.size && !line.has_size(start.line.size);
    match paragraph.role {
        _ if paragraph.first().frame.is_some() => true,
        Role::Caption | Role::Footnote => true,
        // A pull quote, or a stray number.
        Role::Text => !line.has_size(start.line.size) || !line.text.contains(char::is_alphabetic),
        Role::Item | Role::Code | Role::Formula => is_smaller,
        Role::Heading(_) | Role::FrameTitle => false,
    }
}

/// Whether it is a lone row that is no running text and ends no sentence.
fn is_label(paragraph: &Paragraph) -> bool {
    let line = &paragraph.first().line;
    paragraph.role == Role::Text
        && paragraph.rows.len() == 1
        && !line.is_prose()
        && !line.is_finished()
        && !line.text.ends_with(':')
}

fn is_in_next_column(end: &Row, start: &Row) -> bool {
    let is_beside = horizontal_overlap(end.line.bounds(), start.line.bounds()) < 0.0;
    end.page < start.page || (is_beside && start.line.baseline < end.line.baseline + end.line.size)
}

fn breaks_off(end: &Row, start: &Row) -> bool {
    let line = &end.line;
    let is_abbreviation = start.line.starts_in_lower_case()
        && ["e.g.", "i.e.", " al."]
            .iter()
            .any(|word| line.text.ends_with(word));
    (!line.is_finished() || is_abbreviation)
        && line.words > 2
        && line.is_full(&start.line, end.margins.right)
}

fn carries_on(first_half: &Paragraph, rest: &Paragraph) -> bool {
    let (end, start) = (&first_half.last().line, &rest.first().line);
    let is_all =
        |paragraph: &Paragraph, has_trait: fn(&Row) -> bool| paragraph.rows.iter().all(has_trait);
    let differs_in = |has_trait: fn(&Row) -> bool| {
        rest.rows.len() > 1 && is_all(first_half, has_trait) != is_all(rest, has_trait)
    };
    if !end.has_size(start.size)
        || differs_in(|row| row.line.style.is_italic)
        || differs_in(|row| row.line.style.is_bold)
    {
        return false;
    }
    // A lone row that breaks off as well may be a piece of anything.
    if rest.rows.len() == 1 && !start.is_finished() && !start.text.ends_with(':') {
        return false;
    }
    if start.starts_in_lower_case() {
        return true;
    }
    // A name or a number may carry on a sentence, but "The" or "In" starts one.
    let first_word = start
        .text
        .split(' ')
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let starts_sentence = [Language::English, Language::German]
        .iter()
        .any(|language| language.is_stop_word(first_word.trim_end_matches(',')));
    let is_indented = match rest.rows.get(1) {
        Some(second) => start.left - second.line.left > MIN_INDENT * start.size,
        None => rest.first().indent() > MIN_INDENT,
    };
    let is_bold = start.spans[0].style.is_bold && !end.style.is_bold;
    let ends_openly = !end.text.ends_with(':') && (first_half.rows.len() > 1 || end.words > 5);
    let fills_line = match rest.rows.get(1) {
        Some(second) => start.is_full(&second.line, rest.first().margins.right),
        None => start.is_finished(),
    };
    ends_openly && fills_line && !starts_sentence && !is_indented && !is_bold
}

/// Whether a table that starts a page or a column carries on the one that ended the last. It then
/// repeats that one's header, or starts with values.
fn is_rest_of(table: &WrittenTable, start: &WrittenTable) -> bool {
    let is_year = |cell: &str| {
        cell.parse()
            .is_ok_and(|year: u32| (1900..2100).contains(&year))
    };
    let is_value = |cell: &String| {
        cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic) && !is_year(cell)
    };
    let first_row = &table.rows[0];
    let has_no_header = first_row.iter().any(is_value) && !first_row[0].is_empty();
    if first_row.len() != start.rows[0].len() {
        return false;
    }
    if table.first_page == start.last_page {
        return has_no_header
            && table.bounds.x0 > start.bounds.x1
            && table.bounds.y1 < start.bounds.y0;
    }
    table.first_page == start.last_page + 1 && (has_no_header || *first_row == start.rows[0])
}

fn append(start: &mut WrittenTable, mut rest: WrittenTable) {
    if rest.rows[0] == start.rows[0] {
        rest.rows.remove(0);
    }
    start.rows.extend(rest.rows);
    start.last_page = rest.last_page;
}
