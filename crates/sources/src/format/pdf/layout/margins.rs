//! Removes what stands around the text: running headers and footers, page and line numbers.

use std::collections::BTreeMap;

use super::{
    line::{Line, into_rows},
    sheet::{Body, Sheet},
};

/// Headers and footers lie within this share of the page's height from its edge.
const MARGIN_SHARE: f64 = 0.2;

/// On an upright page, only a header stands within this share of the height from the top.
const HEADER_SHARE: f64 = 0.06;

/// A row of this many times the body's size is a heading.
const MIN_HEADING_RATIO: f64 = 1.25;

/// The most rows that a header or a footer has.
const MAX_ROWS: usize = 3;

/// White space of this many font sizes sets a header or a footer apart from the text.
const MIN_CLEARANCE: f64 = 0.9;

/// A running line keeps its height from page to page within this many points.
const MAX_DRIFT: f64 = 4.0;

/// How many pages before and after a page are searched for the same header. Books alternate
/// between two headers, and change them with each chapter.
const PAGES_COMPARED: usize = 6;

/// Words that stand beside a page number.
const PAGE_WORDS: &[&str] = &[
    "page", "p", "of", "seite", "von", "página", "de", "sur", "pagina",
];

/// A margin holds line numbers if at least this many count up in it.
const MIN_LINE_NUMBERS: usize = 10;

/// A page number stands this many font sizes apart from its row, which is more than a space.
const MIN_NUMBER_GAP: f64 = 0.9;

/// A row near the top or bottom edge that is set apart from the text.
struct EdgeRow {
    line: Line,
    /// Whether no other row lies between it and the edge.
    is_outermost: bool,
}

pub(super) fn remove(sheets: &mut [Sheet], body: &Body) {
    let edges: Vec<Vec<EdgeRow>> = sheets.iter().map(edge_rows).collect();
    for (index, sheet) in sheets.iter_mut().enumerate() {
        let is_landscape = sheet.bounds.width() > sheet.bounds.height();
        for row in &edges[index] {
            // A heading may well repeat, as it does on slides.
            let is_heading = row.line.size > MIN_HEADING_RATIO * body.size
                && (row.line.baseline > HEADER_SHARE * sheet.bounds.height() || is_landscape);
            let is_number = row.is_outermost && is_page_number(&row.line.text, edges.len());
            if !is_heading && (is_number || recurs(&row.line, index, &edges)) {
                sheet.lines.retain(|line| !line.is_level_with(&row.line));
            }
        }
        remove_line_numbers(&mut sheet.lines);
    }
    remove_close_page_numbers(sheets);
}

/// Removes page numbers that stand too close to the text to be set apart, as those do that a
/// publisher stamps on. They are known by counting on from page to page at one height.
fn remove_close_page_numbers(sheets: &mut [Sheet]) {
    let numbers: Vec<Vec<Line>> = sheets.iter().map(lone_edge_numbers).collect();
    for (page, sheet) in sheets.iter_mut().enumerate() {
        for number in &numbers[page] {
            let has_match = |other_page: &usize| {
                let distance = *other_page as i64 - page as i64;
                numbers[*other_page].iter().any(|other| {
                    counts_on(&number.text, &other.text, distance)
                        && (other.baseline - number.baseline).abs() < MAX_DRIFT
                })
            };
            let end = numbers.len().min(page + PAGES_COMPARED + 1);
            if (page.saturating_sub(PAGES_COMPARED)..end)
                .filter(has_match)
                .count()
                >= 3
            {
                sheet.lines.retain(|line| line.bounds() != number.bounds());
            }
        }
    }
}

/// The lines in the top and bottom margins that are a number and nothing else.
fn lone_edge_numbers(sheet: &Sheet) -> Vec<Line> {
    let inner = sheet
        .bounds
        .inflate(0.0, -MARGIN_SHARE * sheet.bounds.height());
    let mut rows = into_rows(sheet.lines.clone());
    if rows.len() > 2 * MAX_ROWS {
        rows.drain(MAX_ROWS..rows.len() - MAX_ROWS);
    }
    rows.retain(|row| row.len() <= 2);
    let is_number =
        |line: &Line| line.text.parse::<u32>().is_ok() && !inner.contains(line.bounds().center());
    rows.into_iter().flatten().filter(is_number).collect()
}

fn edge_rows(sheet: &Sheet) -> Vec<EdgeRow> {
    let mut rows: Vec<Line> = into_rows(sheet.lines.clone())
        .iter()
        .map(Line::join)
        .collect();
    let margin = MARGIN_SHARE * sheet.bounds.height();
    let mut found = rows_set_apart(&rows, |row| row.baseline < margin);
    rows.reverse();
    found.extend(rows_set_apart(&rows, |row| {
        row.baseline > sheet.bounds.height() - margin
    }));
    found
}

/// The first few of `rows`, which lead inwards from an edge, up to the last wide gap among them.
fn rows_set_apart(rows: &[Line], is_in_margin: impl Fn(&Line) -> bool) -> Vec<EdgeRow> {
    let mut count = 0;
    for (index, pair) in rows.windows(2).take(MAX_ROWS).enumerate() {
        let size = pair[0].size.min(pair[1].size);
        let clearance = (pair[0].baseline - pair[1].baseline).abs() - size;
        if is_in_margin(&pair[0]) && clearance > MIN_CLEARANCE * size {
            count = index + 1;
        }
    }
    let edge_row = |(index, line): (usize, &Line)| EdgeRow {
        line: line.clone(),
        is_outermost: index == 0,
    };
    rows[..count].iter().enumerate().map(edge_row).collect()
}

/// Whether nearby pages have the same row at the same height, or one with their own page number.
fn recurs(row: &Line, page: usize, edges: &[Vec<EdgeRow>]) -> bool {
    let mut copies = 0;
    let mut numbered = 0;
    let nearby = edges.iter().enumerate().take(page + PAGES_COMPARED + 1);
    for (other_page, others) in nearby.skip(page.saturating_sub(PAGES_COMPARED)) {
        let distance = other_page as i64 - page as i64;
        for EdgeRow { line: other, .. } in others {
            if distance == 0 || (other.baseline - row.baseline).abs() > MAX_DRIFT {
                continue;
            }
            copies += usize::from(is_copy(&row.text, &other.text, distance));
            numbered += usize::from(has_next_number(row, other, distance));
        }
    }
    // Two pages of a longer document may start with the same words by chance, but hardly three.
    let needed = if edges.len() <= 5 { 1 } else { 2 };
    copies >= needed || numbered >= 2
}

/// Whether two texts are the same, but for numbers that grow with the distance between the pages.
fn is_copy(text: &str, other: &str, distance: i64) -> bool {
    let (own, others) = (tokens(text), tokens(other));
    let matches = |(a, b): (&&str, &&str)| a == b || counts_on(a, b, distance);
    own.len() == others.len() && own.iter().zip(&others).all(matches)
}

/// Whether both rows have a page number standing apart at one of their ends.
fn has_next_number(row: &Line, other: &Line, distance: i64) -> bool {
    let others = detached_ends(other);
    let mut own = detached_ends(row).into_iter();
    own.any(|a| others.iter().any(|b| counts_on(a, b, distance)))
}

fn detached_ends(row: &Line) -> Vec<&str> {
    let mut ends = Vec::new();
    if let [first, second, ..] = &row.spans[..]
        && second.left - first.right > MIN_NUMBER_GAP * row.size
    {
        ends.push(first.text.as_str());
    }
    if let [.., before, last] = &row.spans[..]
        && last.left - before.right > MIN_NUMBER_GAP * row.size
    {
        ends.push(last.text.as_str());
    }
    ends
}

fn counts_on(number: &str, other: &str, distance: i64) -> bool {
    match (number.parse::<u32>(), other.parse::<u32>()) {
        (Ok(number), Ok(other)) => i64::from(number) + distance == i64::from(other),
        _ => false,
    }
}

fn tokens(text: &str) -> Vec<&str> {
    let parts = text.split(|c: char| !c.is_alphanumeric());
    parts.filter(|part| !part.is_empty()).collect()
}

/// Whether the text is no more than "12", "iv", "– 3 –" or "Page 1 of 2".
fn is_page_number(text: &str, pages: usize) -> bool {
    let lower_case = text.to_lowercase();
    let mut numbers = tokens(&lower_case);
    numbers.retain(|token| !PAGE_WORDS.contains(token));
    let is_roman = |token: &str| token.len() <= 5 && token.chars().all(|c| "ivx".contains(c));
    match numbers[..] {
        [number] => is_roman(number) || number.parse::<u16>().is_ok(),
        [number, total] => number.parse::<u16>().is_ok() && total.parse() == Ok(pages),
        _ => false,
    }
}

/// Removes a column of numbers that count the lines of running text, as drafts and laws have.
fn remove_line_numbers(lines: &mut Vec<Line>) {
    let number = |line: &Line| line.text.parse::<u32>().ok();
    let text: Vec<&Line> = lines.iter().filter(|line| line.is_prose()).collect();
    // The rows of a numbered table start afresh, while most lines of running text carry on.
    if text
        .iter()
        .filter(|line| line.starts_in_lower_case())
        .count()
        * 3
        <= text.len()
    {
        return;
    }
    let left = text.iter().map(|line| line.left).fold(f64::MAX, f64::min);
    let right = text.iter().map(|line| line.right).fold(f64::MIN, f64::max);
    let is_outside = |line: &Line| line.right < left || line.left > right;
    let mut numbers: BTreeMap<u32, f64> = BTreeMap::new();
    for line in lines.iter().filter(|line| is_outside(line)) {
        numbers.extend(number(line).map(|number| (number, line.baseline)));
    }
    let heights: Vec<f64> = numbers.into_values().collect();
    let steps_down = heights.windows(2).filter(|pair| pair[0] < pair[1]).count();
    if steps_down >= MIN_LINE_NUMBERS && steps_down * 3 > text.len() {
        lines.retain(|line| !(is_outside(line) && number(line).is_some()));
    }
}
