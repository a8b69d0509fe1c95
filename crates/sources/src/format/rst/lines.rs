//! Numbered lines and their indentation, which is what gives reStructuredText its structure.

use std::borrow::Cow;

/// The specification puts a tab stop at every eighth column.
const TAB_WIDTH: usize = 8;

/// A line without the spaces at its end, and without the margin of the blocks around it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) number: u32,
    pub(super) text: &'a str,
}

impl Line<'_> {
    pub(super) fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start_matches(' ').len()
    }

    pub(super) fn is_indented(&self) -> bool {
        self.text.starts_with(' ')
    }

    /// The sign that the line repeats, if it is nothing but one sign of punctuation.
    pub(super) fn adornment(&self) -> Option<u8> {
        let sign = *self.text.as_bytes().first()?;
        let is_uniform = sign.is_ascii_punctuation() && self.text.bytes().all(|b| b == sign);
        is_uniform.then_some(sign)
    }
}

/// `text` with spaces in place of tabs and form feeds.
pub(super) fn expand_tabs(text: &str) -> Cow<'_, str> {
    if !text.contains(['\t', '\x0B', '\x0C']) {
        return Cow::Borrowed(text);
    }
    let mut expanded = String::with_capacity(text.len());
    let mut column = 0;
    for character in text.chars() {
        let start = expanded.len();
        match character {
            '\t' => expanded.push_str(&" ".repeat(TAB_WIDTH - column % TAB_WIDTH)),
            '\x0B' | '\x0C' => expanded.push(' '),
            _ => expanded.push(character),
        }
        column = match character {
            '\n' => 0,
            '\t' => column + expanded.len() - start,
            _ => column + 1,
        };
    }
    Cow::Owned(expanded)
}

/// Gives each line of `text` the next of `numbers`.
pub(super) fn numbered(text: &str, numbers: impl Iterator<Item = u32>) -> Vec<Line<'_>> {
    let lines = numbers.zip(text.lines());
    lines
        .map(|(number, text)| Line {
            number,
            text: text.trim_end(),
        })
        .collect()
}

/// How many of the first lines are indented or blank.
pub(super) fn count_indented(lines: &[Line<'_>]) -> usize {
    let is_inside = |line: &&Line<'_>| line.is_blank() || line.is_indented();
    lines.iter().take_while(is_inside).count()
}

/// How many lines come before the first blank one.
pub(super) fn count_filled(lines: &[Line<'_>]) -> usize {
    lines.iter().take_while(|line| !line.is_blank()).count()
}

/// The lines without the margin that they share.
pub(super) fn dedent<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let filled = lines.iter().filter(|line| !line.is_blank());
    let margin = filled.map(Line::indent).min().unwrap_or(0);
    lines
        .iter()
        .map(|line| Line {
            number: line.number,
            text: line.text.get(margin..).unwrap_or_default(),
        })
        .collect()
}

/// The block that a marker at the start of `lines` opens: `rest`, which follows the marker, and the
/// indented lines below. It has as many lines as it covers.
pub(super) fn block_after_marker<'a>(rest: &'a str, lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let below = &lines[1..];
    let mut block = vec![Line {
        number: lines[0].number,
        text: rest.trim_start(),
    }];
    block.extend(dedent(&below[..count_indented(below)]));
    block
}

/// The lines without the blank ones at both ends.
pub(super) fn trim<'b, 'a>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    let start = lines.iter().take_while(|line| line.is_blank()).count();
    let end = lines.iter().rposition(|line| !line.is_blank());
    &lines[start..end.map_or(start, |last| last + 1)]
}

pub(super) fn join(lines: &[Line<'_>]) -> String {
    let texts: Vec<_> = lines.iter().map(|line| line.text).collect();
    texts.join("\n")
}
