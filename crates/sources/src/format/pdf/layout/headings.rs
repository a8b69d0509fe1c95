//! Decides which paragraphs are the title and the headings, and at which levels.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    markers::{ListMarker, list_marker, section_depth},
    paragraph::{Item, Paragraph, Role},
    sheet::Body,
};
use crate::vocabulary::is_generic;

const MAX_HEADING_WORDS: usize = 20;
const MAX_TITLE_WORDS: usize = 35;
const MAX_HEADING_ROWS: usize = 3;
const MAX_LEVEL: usize = 6;

/// Text that is this many times the size of the body stands out by its size alone.
const MIN_SIZE_RATIO: f64 = 1.09;

/// Text that is this many times the size of the body is a title wherever it stands.
const MIN_HUGE_RATIO: f64 = 1.5;

/// A paragraph of this many words is the text itself. Names and addresses are shorter.
const MIN_OPENING_WORDS: usize = 40;

/// Text below this share of the body's size is a notice, which may stand above the title.
const MIN_OPENING_RATIO: f64 = 0.95;

/// Bold text below this share of the body's size is rather a caption or a table's heading.
const MIN_BOLD_RATIO: f64 = 0.94;

/// A heading that starts in lower case and has no number must be this many times the body's size.
const MIN_LOWER_CASE_RATIO: f64 = 1.25;

/// A heading in small capitals or italics may be as small as this share of the body's size.
const MIN_MARKED_RATIO: f64 = 0.75;

/// A centred line has more font sizes of room on its left than any indent gives.
const MIN_CENTERED_INDENT: f64 = 4.0;

/// How a heading looks. A look that sorts before another is of a higher level.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    /// In whole points.
    size: Reverse<u32>,
    /// How many parts its number has. Without a number it is 1.
    depth: usize,
    is_light: bool,
    is_italic: bool,
}

/// A paragraph that looks like a heading.
#[derive(Clone, Copy)]
struct Candidate {
    index: usize,
    look: Look,
}

/// Gives the title level 1, and the headings the levels below.
pub(super) fn mark(items: &mut [Item], body: &Body) {
    let title = find_title(items, body);
    let mut candidates = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if let Item::Paragraph(paragraph) = item
            && title.is_none_or(|title| index > title)
            && is_heading_like(paragraph, body)
        {
            let look = look_of(paragraph);
            candidates.push(Candidate { index, look });
        }
    }
    if let Some(title) = title {
        remove_front_matter(&mut candidates, items, title);
    }
    rank_unnumbered(&mut candidates, items);
    let candidates = with_content(candidates, items);

    let mut looks: Vec<Look> = candidates.iter().map(|candidate| candidate.look).collect();
    looks.sort();
    looks.dedup();
    let mut levels: Vec<(usize, usize)> = Vec::from_iter(title.map(|index| (index, 1)));
    for candidate in candidates {
        let rank = looks.partition_point(|look| *look < candidate.look);
        levels.push((candidate.index, (rank + 2).min(MAX_LEVEL)));
    }
    for (index, level) in levels {
        if let Item::Paragraph(paragraph) = &mut items[index] {
            paragraph.role = Role::Heading(level as u8);
        }
    }
}

fn paragraph_at(items: &[Item], index: usize) -> Option<&Paragraph> {
    match items.get(index)? {
        Item::Paragraph(paragraph) => Some(paragraph),
        Item::Table(_) => None,
    }
}

/// The title is the largest text on the first page. Unless it is huge or stands on a cover, it must
/// also come before the opening paragraph and look like no later heading.
fn find_title(items: &[Item], body: &Body) -> Option<usize> {
    let paragraphs: Vec<(usize, &Paragraph)> = (0..items.len())
        .filter_map(|index| Some((index, paragraph_at(items, index)?)))
        .collect();
    let page = paragraphs.first()?.1.first().page;
    let first_page =
        &paragraphs[..paragraphs.partition_point(|(_, other)| other.first().page == page)];
    let could_be_title = |paragraph: &Paragraph| {
        let letters = paragraph.first().text.matches(char::is_alphabetic).count();
        paragraph.words() <= MAX_TITLE_WORDS && letters > 2 && stands_out(paragraph, body)
    };
    let &(mut index, mut title) = first_page
        .iter()
        .filter(|(_, paragraph)| could_be_title(paragraph))
        .min_by_key(|(_, paragraph)| look_of(paragraph).size)?;
    // A journal may print the kind of article, in a few words, as large as the title beneath it.
    if let Some(next) = paragraph_at(items, index + 1)
        && could_be_title(next)
        && look_of(next).size == look_of(title).size
        && next.words() > 2 * title.words()
        && title.words() <= 3
    {
        index += 1;
        title = next;
    }
    if title.rows.len() == 1 && is_generic(&title.first().text) {
        return None;
    }

    let words_on_page: usize = first_page
        .iter()
        .map(|(_, paragraph)| paragraph.words())
        .sum();
    let is_cover = words_on_page < MIN_OPENING_WORDS && first_page.len() < paragraphs.len();
    if is_cover || title.first().line.size > MIN_HUGE_RATIO * body.size {
        return Some(index);
    }
    for &(other, paragraph) in &paragraphs {
        let is_opening = paragraph.words() >= MIN_OPENING_WORDS
            && paragraph.first().line.size > MIN_OPENING_RATIO * body.size;
        let is_peer = look_of(paragraph) == look_of(title) && is_heading_like(paragraph, body);
        if (other < index && is_opening) || (other > index && is_peer) {
            return None;
        }
    }
    Some(index)
}

fn stands_out(paragraph: &Paragraph, body: &Body) -> bool {
    let line = &paragraph.first().line;
    let is_bold = paragraph.rows.iter().all(|row| row.line.style.is_bold) && !body.is_bold;
    line.size > MIN_SIZE_RATIO * body.size || (is_bold && line.size > MIN_BOLD_RATIO * body.size)
}

fn is_heading_like(paragraph: &Paragraph, body: &Body) -> bool {
    let first = paragraph.first();
    let text = &first.text;
    let is_numbered = section_depth(text).is_some();
    let is_bulleted = matches!(
        list_marker(text),
        Some((ListMarker::Bullet | ListMarker::Dash, _))
    );
    let words = if is_numbered {
        text.split_once(' ').map_or("", |(_, words)| words)
    } else {
        text
    };
    let letters = words.matches(char::is_alphabetic).count();
    let is_name = matches!(paragraph.role, Role::Text | Role::Item)
        && paragraph.rows.len() <= MAX_HEADING_ROWS
        && paragraph.words() <= MAX_HEADING_WORDS
        && letters >= 2
        && letters * 2 > words.chars().count()
        && !is_bulleted
        && !first.line.style.is_math
        && (is_numbered
            || !first.line.starts_in_lower_case()
            || first.line.size > MIN_LOWER_CASE_RATIO * body.size)
        && !text.contains(['@', '='])
        && !states_something(paragraph, is_numbered);
    if !is_name {
        return false;
    }
    // Journals also set headings in capitals, in italics or centred, and no larger than the body.
    let is_capitals =
        letters > 3 && !words.contains(char::is_lowercase) && words.contains(char::is_uppercase);
    let starts_bold = first
        .line
        .spans
        .iter()
        .take(2)
        .all(|span| span.style.is_bold);
    let room_right = (first.margins.right - first.line.right) / first.line.size;
    let is_centered =
        first.indent() > MIN_CENTERED_INDENT && (first.indent() - room_right).abs() < 1.0;
    let is_marked = (is_capitals || first.line.style.is_italic || starts_bold || is_centered)
        && !words.contains(". ")
        && !paragraph.last().line.is_finished();
    let is_announced = is_numbered || (paragraph.rows.len() == 1 && is_generic(text));
    stands_out(paragraph, body)
        || (is_marked && is_announced && first.line.size > MIN_MARKED_RATIO * body.size)
}

/// Whether it is a sentence or a value, such as "Total due: 5,738 euros", that is only emphasised.
fn states_something(paragraph: &Paragraph, is_numbered: bool) -> bool {
    let last = &paragraph.last().text;
    let has_value = last.split_once(": ").is_some_and(|(_, value)| {
        value
            .split(' ')
            .take(2)
            .any(|word| word.contains(char::is_numeric))
    });
    let has_amount = last.contains(['$', '€', '£', '¥']) && last.contains(char::is_numeric);
    let is_sentence = last.ends_with(['.', '。', '!']) && !is_numbered;
    has_value || has_amount || is_sentence || last.ends_with([',', ';', ':'])
}

fn look_of(paragraph: &Paragraph) -> Look {
    let Paragraph { rows, .. } = paragraph;
    let line = &rows[0].line;
    Look {
        size: Reverse(line.size.round() as u32),
        depth: section_depth(&rows[0].text).unwrap_or(1),
        is_light: !line.style.is_bold,
        is_italic: line.style.is_italic,
    }
}

/// Ranks a heading without a number below the numbered subsections that look like it. One that
/// looks like a numbered section, as "References" does, stays a section.
fn rank_unnumbered(candidates: &mut [Candidate], items: &[Item]) {
    let is_numbered = |candidate: &Candidate| {
        paragraph_at(items, candidate.index)
            .is_some_and(|heading| section_depth(&heading.first().text).is_some())
    };
    let numbered: BTreeSet<Look> = candidates
        .iter()
        .filter(|candidate| is_numbered(candidate))
        .map(|candidate| candidate.look)
        .collect();
    for candidate in candidates
        .iter_mut()
        .filter(|candidate| !is_numbered(candidate))
    {
        let as_subsection = Look {
            depth: 2,
            ..candidate.look
        };
        if numbered.contains(&as_subsection) && !numbered.contains(&candidate.look) {
            candidate.look.depth = MAX_LEVEL;
        }
    }
}

/// Removes the authors and their addresses, which stand between the title and the first section.
fn remove_front_matter(candidates: &mut Vec<Candidate>, items: &[Item], title: usize) {
    let page = paragraph_at(items, title).map(|title| title.first().page);
    let starts_section = |candidate: &Candidate| {
        let Some(heading) = paragraph_at(items, candidate.index) else {
            return true;
        };
        let row = heading.first();
        let heads_text = match &items.get(candidate.index + 1) {
            Some(Item::Paragraph(next)) => {
                let is_aligned =
                    (next.last().line.left - row.line.left).abs() < 2.0 * row.line.size;
                let is_text =
                    next.rows.iter().any(|row| row.line.is_finished()) && next.words() > 3;
                is_aligned && (is_text || next.role != Role::Text) && next.role != Role::Footnote
            }
            Some(Item::Table(_)) => true,
            None => false,
        };
        let is_numbered = section_depth(&row.text).is_some()
            && (row.text.starts_with(char::is_numeric) || row.text.starts_with("I. "));
        Some(row.page) != page
            || is_generic(&row.text)
            || is_numbered
            || (heads_text && !lists_names(heading))
    };
    let first_section = candidates.iter().position(starts_section);
    let end = first_section.unwrap_or(candidates.len());
    // Everything before an abstract is front matter, however it looks.
    let is_abstract = |candidate: &Candidate| {
        paragraph_at(items, candidate.index).is_some_and(|heading| {
            Some(heading.first().page) == page
                && heading.first().text.eq_ignore_ascii_case("abstract")
        })
    };
    let end = candidates.iter().position(is_abstract).unwrap_or(end);
    candidates.drain(..end);
}

/// Whether it reads like "Ann Lee, B. Roy and Cy Tan", or carries the marks of affiliations.
fn lists_names(paragraph: &Paragraph) -> bool {
    let line = &paragraph.first().line;
    let text = line.text.replace(" and ", ",").replace(" & ", ",");
    let is_name = |name: &str| {
        let parts: Vec<&str> = name.split_whitespace().collect();
        (2..=4).contains(&parts.len())
            && parts
                .iter()
                .all(|part| part.starts_with(char::is_uppercase))
    };
    let names: Vec<&str> = text
        .split(',')
        .filter(|name| !name.trim().is_empty())
        .collect();
    let has_marks = line.spans.iter().any(|span| line.is_raised(span));
    has_marks || (names.len() > 1 && names.into_iter().all(is_name))
}

/// Keeps the candidates that have text or a lower heading beneath them. An emphasised line that
/// heads nothing is text, and would be lost as a heading.
fn with_content(candidates: Vec<Candidate>, items: &[Item]) -> Vec<Candidate> {
    let mut kept: Vec<Candidate> = Vec::new();
    for candidate in candidates.into_iter().rev() {
        let is_empty = match kept.last() {
            Some(next) if next.index == candidate.index + 1 => next.look <= candidate.look,
            _ => candidate.index + 1 == items.len(),
        };
        if !is_empty {
            kept.push(candidate);
        }
    }
    kept.reverse();
    kept
}
