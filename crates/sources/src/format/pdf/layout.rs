//! Recovers paragraphs, headings, code and tables from where a PDF puts its text.

use std::collections::{BTreeMap, BTreeSet};

use evidence::{Block, Place, Unit, ends_sentence, length_in_words};
use serde::{Deserialize, Serialize};

use super::page::Glyph;
use crate::format::{
    collector::{Collector, Kind},
    plain::bullet,
};

/// A printed line. Lengths are in points, and `y` grows upwards.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Line {
    /// The text, cut wherever a gap is too wide to be a space.
    cells: Vec<String>,
    left: f32,
    right: f32,
    y: f32,
    size: f32,
    is_monospace: bool,
    is_bold: bool,
}

impl Line {
    fn text(&self) -> String {
        self.cells.join(" ")
    }

    /// The font size in half points, which is close enough to call two sizes equal.
    fn size_class(&self) -> u32 {
        (self.size * 2.0).round() as u32
    }
}

/// Joins glyphs, in the order in which they are drawn, into lines.
pub(super) fn lines(glyphs: &[Glyph]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut space_pending = false;
    for span in glyphs {
        let has_space =
            std::mem::replace(&mut space_pending, span.text.ends_with(char::is_whitespace));
        if span.text.trim().is_empty() {
            continue;
        }
        let text = span.text.trim().to_owned();
        let [left, right, y, size] =
            [span.left, span.right, -span.baseline, span.size].map(|length| length as f32);
        let (is_monospace, is_bold) = (span.style.is_monospace, span.style.is_bold);
        let Some(line) = lines
            .last_mut()
            .filter(|line| (line.y - y).abs() < 0.6 * line.size.max(size))
        else {
            lines.push(Line {
                cells: vec![text],
                left,
                right,
                y,
                size,
                is_monospace,
                is_bold,
            });
            continue;
        };
        let gap = (left - line.right) / line.size;
        match line.cells.last_mut() {
            Some(cell) if gap < 1.15 => {
                let is_spaced =
                    has_space || gap > 0.15 || span.text.starts_with(char::is_whitespace);
                let is_exponent = y > line.y + 0.2 * line.size
                    && text.starts_with(|c: char| c.is_ascii_digit())
                    && !cell
                        .rsplit(' ')
                        .next()
                        .is_some_and(|word| word.contains('^'));
                cell.extend([
                    if is_spaced {
                        " "
                    } else if is_exponent {
                        "^"
                    } else {
                        ""
                    },
                    &text,
                ]);
            }
            _ => line.cells.push(text),
        }
        (line.right, line.size) = (right, line.size.max(size));
        line.is_monospace &= is_monospace;
        line.is_bold &= is_bold;
    }
    lines
}

pub(super) fn blocks(mut pages: Vec<Vec<Line>>) -> Vec<Block> {
    drop_running_lines(&mut pages);
    pages
        .iter_mut()
        .for_each(|lines| lines.retain(|line| !has_dot_leader(line)));
    let body = Body::of(&pages);
    let mut blocks = Collector::default();
    for (lines, page) in pages.iter().zip(1..) {
        blocks.place = Some(Place {
            unit: Unit::Page,
            first: page,
            last: page,
        });
        let mut rest = lines.as_slice();
        while !rest.is_empty() {
            let taken = body
                .take_code(rest, &mut blocks)
                .or_else(|| take_table(rest, page, &mut blocks));
            rest = &rest[taken.unwrap_or_else(|| body.take_paragraph(rest, &mut blocks))..];
        }
    }
    blocks.finish()
}

/// Page numbers, and headers and footers: edge lines that recur, set apart, at one height on most pages.
fn drop_running_lines(pages: &mut [Vec<Line>]) {
    let shape = |line: &Line| (without_page_numbers(&line.text()), line.y.round() as i32);
    let edges = |lines: &[Line]| -> BTreeSet<_> {
        let is_apart = |line: &&Line| {
            lines
                .iter()
                .filter(|other| (other.y - line.y).abs() < 2.2 * line.size)
                .count()
                == 1
        };
        let by_height = |a: &&Line, b: &&Line| a.y.total_cmp(&b.y);
        let outermost = [
            lines.iter().min_by(by_height),
            lines.iter().max_by(by_height),
        ];
        outermost
            .into_iter()
            .flatten()
            .filter(is_apart)
            .filter(|_| lines.len() > 2)
            .map(shape)
            .collect()
    };
    let mut counts = BTreeMap::new();
    for edge in pages.iter().flat_map(|lines| edges(lines)) {
        *counts.entry(edge).or_insert(0) += 1;
    }
    let most = pages.len().div_ceil(2).max(3);
    for lines in pages {
        let mut running = edges(lines);
        running.retain(|edge| edge.0.trim().is_empty() || counts[edge] >= most);
        lines.retain(|line| !running.contains(&shape(line)));
    }
}

fn without_page_numbers(line: &str) -> String {
    let words = line
        .split(' ')
        .filter(|word| !word.chars().all(|c| "ivxl/".contains(c)));
    words
        .collect::<String>()
        .replace(|c: char| c.is_ascii_digit(), "")
}

/// A line of a table of contents, with dots that lead to its page number.
fn has_dot_leader(line: &Line) -> bool {
    line.text()
        .replace(' ', "")
        .trim_end_matches(|c: char| c.is_ascii_digit())
        .ends_with("....")
}

/// The look of a document's ordinary text.
struct Body {
    size_class: u32,
    is_monospace: bool,
    /// The usual distance between lines, in font sizes.
    leading: f32,
    /// The sizes of headings, largest first.
    heading_sizes: Vec<u32>,
}

impl Body {
    fn of(pages: &[Vec<Line>]) -> Self {
        let mut characters = BTreeMap::new();
        for line in pages.iter().flatten() {
            *characters
                .entry((line.size_class(), line.is_monospace))
                .or_insert(0) += line.text().len();
        }
        let commonest = characters.iter().max_by_key(|(_, count)| **count);
        let (size_class, is_monospace) = commonest.map(|(look, _)| *look).unwrap_or_default();
        let larger: BTreeSet<_> = characters
            .keys()
            .map(|(size, _)| *size)
            .filter(|size| size * 10 > size_class * 11)
            .collect();

        let pairs = pages
            .iter()
            .flat_map(|lines| lines.windows(2))
            .filter(|pair| pair[1].size_class() == size_class);
        let mut leadings: Vec<_> = pairs
            .map(|pair| (pair[0].y - pair[1].y) / pair[1].size)
            .filter(|leading| *leading > 0.8)
            .collect();
        leadings.sort_by(f32::total_cmp);
        let leading = leadings
            .get(leadings.len() / 4)
            .copied()
            .unwrap_or(1.2)
            .min(2.4);
        Self {
            size_class,
            is_monospace,
            leading,
            heading_sizes: larger.into_iter().rev().collect(),
        }
    }

    fn take_code(&self, lines: &[Line], blocks: &mut Collector) -> Option<usize> {
        let listing = &lines[..lines
            .iter()
            .take_while(|line| line.is_monospace && !self.is_monospace)
            .count()];
        let margin = listing
            .iter()
            .map(|line| line.left)
            .min_by(f32::total_cmp)?;
        let indent = |line: &Line| {
            " ".repeat(((line.left - margin) / (0.6 * line.size)).round().min(80.0) as usize)
        };
        let code: Vec<_> = listing
            .iter()
            .map(|line| indent(line) + &line.text())
            .collect();
        blocks.add_code("", &code.join("\n"), 1, 1);
        Some(listing.len())
    }

    fn take_paragraph(&self, lines: &[Line], blocks: &mut Collector) -> usize {
        let length = 1 + lines
            .windows(2)
            .take_while(|pair| self.continues(&pair[0], &pair[1]))
            .count();
        let mut text = String::new();
        for line in &lines[..length] {
            let next = line.text();
            let is_hyphenated = text
                .strip_suffix('-')
                .is_some_and(|word| word.ends_with(char::is_alphabetic));
            match is_hyphenated {
                true if next.starts_with(char::is_lowercase) => drop(text.pop()),
                true => {}
                false => text.push('\n'),
            }
            text.push_str(&next);
        }
        let (kind, text) = match (self.heading_level(&lines[0], &text), bullet(&text)) {
            (Some(level), _) => (Kind::Heading(level), text.as_str()),
            (None, Some((number, item))) => (Kind::Item { depth: 0, number }, item),
            (None, None) => (Kind::Paragraph, text.as_str()),
        };
        blocks.begin(kind);
        blocks.text.push(text, 1);
        blocks.begin(Kind::Paragraph);
        length
    }

    fn continues(&self, line: &Line, next: &Line) -> bool {
        let descent = (line.y - next.y) / line.size;
        let is_finished = ends_sentence(&line.text());
        let is_indented = next.left > line.left + 0.5 * line.size;
        let is_new_column = descent < 0.0;
        line.size_class().abs_diff(next.size_class()) <= 1
            && (line.is_bold == next.is_bold || next.text().starts_with(char::is_lowercase))
            && (!next.is_monospace || self.is_monospace)
            && descent < self.leading.max(1.15) * 1.2
            && !(is_finished && (is_indented || is_new_column))
            && bullet(&next.text()).is_none()
            && next.cells.len() < 3
    }

    fn heading_level(&self, first: &Line, text: &str) -> Option<u8> {
        let larger = self
            .heading_sizes
            .iter()
            .position(|size| *size == first.size_class());
        let is_bold_line =
            first.is_bold && first.size_class() >= self.size_class && first.cells.len() == 1;
        let rank = larger.or(is_bold_line.then_some(self.heading_sizes.len()))?;
        let reads_as_heading = length_in_words(text) <= 24
            && text.contains(char::is_alphabetic)
            && !text.ends_with(['.', ':']);
        reads_as_heading.then_some(rank.min(5) as u8 + 1)
    }
}

/// Takes lines that all have the same several cells.
fn take_table(lines: &[Line], page: u32, blocks: &mut Collector) -> Option<usize> {
    let columns = lines[0].cells.len();
    let is_row =
        |line: &&Line| columns > 1 && line.cells.len() == columns && bullet(&line.text()).is_none();
    let rows: Vec<_> = lines.iter().take_while(is_row).collect();
    if rows.len() < 3 {
        return None;
    }
    blocks.open_table(page);
    for row in &rows {
        blocks.begin_row();
        for cell in &row.cells {
            blocks.begin_cell();
            blocks.text.push(cell, 1);
        }
    }
    blocks.close_table(page);
    Some(rows.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::{Reading, outline};

    fn line(left: f32, y: f32, size: f32, text: &str) -> Line {
        let cells = text.split('|').map(str::to_owned).collect();
        Line {
            cells,
            left,
            right: 500.0,
            y,
            size,
            is_monospace: false,
            is_bold: false,
        }
    }

    #[test]
    fn size_gaps_and_indents_give_the_structure() {
        let page = vec![
            line(70.0, 700.0, 17.0, "Tides"),
            line(70.0, 660.0, 10.0, "The moon pulls the wa-"),
            line(70.0, 648.0, 10.0, "ter twice a day."),
            line(80.0, 636.0, 10.0, "The sun helps."),
            line(70.0, 600.0, 10.0, "Port|Range"),
            line(70.0, 588.0, 10.0, "Kiel|0.2"),
            line(70.0, 576.0, 10.0, "Brest|7.5"),
            line(70.0, 550.0, 10.0, "1.1 Springs . . . . . . 12"),
            line(300.0, 40.0, 10.0, "iv"),
        ];
        assert_eq!(
            outline(&Reading {
                blocks: blocks(vec![page]),
                ..Reading::default()
            }),
            [
                "p. 1 h1 Tides",
                "p. 1 p The moon pulls the water twice a day.",
                "p. 1 p The sun helps.",
                "p. 1 table Port | Range\nKiel | 0.2\nBrest | 7.5",
            ]
        );
    }
}
