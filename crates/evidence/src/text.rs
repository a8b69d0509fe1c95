//! A run of prose, free of the markup and line wrapping it came in.

use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::words::is_unspaced;

/// The formatting that changes what a text means. Emphasis does not, and is dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Style {
    Code,
    Struck,
    Link(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub range: Range<usize>,
    pub style: Style,
}

/// One line of NFC text with single spaces, its marks, and the source lines it was wrapped over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    plain: Box<str>,
    /// Sorted by start. Marks of one style never overlap.
    marks: Box<[Mark]>,
    /// The offset at which each source line begins, with that line's number.
    lines: Box<[(u32, u32)]>,
}

impl Text {
    pub fn from_plain(plain: &str) -> Self {
        let mut builder = TextBuilder::default();
        builder.push(plain, 1);
        builder.finish()
    }

    pub fn plain(&self) -> &str {
        &self.plain
    }

    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    pub fn is_empty(&self) -> bool {
        self.plain.is_empty()
    }

    pub fn links(&self) -> impl Iterator<Item = (&Range<usize>, &str)> {
        self.marks.iter().filter_map(|mark| match &mark.style {
            Style::Link(target) => Some((&mark.range, target.as_str())),
            _ => None,
        })
    }

    pub fn code(&self) -> impl Iterator<Item = &Range<usize>> {
        self.marks
            .iter()
            .filter(|mark| mark.style == Style::Code)
            .map(|mark| &mark.range)
    }

    /// The text as a model reads and writes it: plain, with backticks around code and `~~` around what is struck.
    pub fn with_backticks(&self) -> String {
        let signs = self.marks.iter().flat_map(|mark| match mark.style {
            Style::Code => vec![(mark.range.start, "`"), (mark.range.end, "`")],
            Style::Struck => vec![(mark.range.start, "~~"), (mark.range.end, "~~")],
            Style::Link(_) => Vec::new(),
        });
        let mut signs: Vec<_> = signs.collect();
        signs.sort_by_key(|(at, _)| *at);
        let (mut marked, mut position) = (String::new(), 0);
        for (at, sign) in signs {
            marked.extend([&self.plain[position..at], sign]);
            position = at;
        }
        marked + &self.plain[position..]
    }

    /// Where the source's own lines begin and end.
    pub fn source_lines(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = self.lines.iter().map(|(offset, _)| *offset as usize);
        starts
            .clone()
            .zip(starts.skip(1).chain([self.plain.len()]))
            .map(|(start, end)| start..end)
    }

    /// The numbers of the first and the last source line.
    pub fn line_span(&self) -> Option<(u32, u32)> {
        Some((self.lines.first()?.1, self.lines.last()?.1))
    }

    /// The part within `range`, less outer spaces.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let part = &self.plain[range.clone()];
        let start = range.end - part.trim_start().len();
        let end = start + part.trim().len();

        // Looking back a few marks only keeps slicing a huge paragraph linear.
        let nearby = self
            .marks
            .partition_point(|mark| mark.range.start < start)
            .saturating_sub(16);
        let marks = self.marks[nearby..]
            .iter()
            .take_while(|mark| mark.range.start < end)
            .filter(|mark| mark.range.end > start)
            .map(|mark| Mark {
                range: mark.range.start.max(start) - start..mark.range.end.min(end) - start,
                style: mark.style.clone(),
            });
        let first = self
            .lines
            .partition_point(|(at, _)| *at as usize <= start)
            .saturating_sub(1);
        let lines = self.lines[first..]
            .iter()
            .take_while(|(at, _)| (*at as usize) < end)
            .map(|(at, line)| (at.saturating_sub(start as u32), *line));
        Self {
            plain: self.plain[start..end].into(),
            marks: marks.collect(),
            lines: lines.collect(),
        }
    }
}

/// Collects a [`Text`] from a reader's fragments.
#[derive(Debug, Default)]
pub struct TextBuilder {
    plain: String,
    marks: Vec<Mark>,
    lines: Vec<(u32, u32)>,
    open: Vec<(usize, Style)>,
    space_pending: bool,
    is_raised: bool,
}

impl TextBuilder {
    /// Appends a fragment that starts on source line `line`.
    pub fn push(&mut self, fragment: &str, mut line: u32) {
        if !fragment.is_ascii() && !is_nfc(fragment) {
            return self.push(&fragment.nfc().collect::<String>(), line);
        }
        let mut characters = fragment.chars();
        while let Some(character) = characters.next() {
            if character == '\x1B' && characters.as_str().starts_with('[') {
                // A colour code in text that was saved from a terminal.
                characters
                    .by_ref()
                    .skip(1)
                    .find(|part| !matches!(part, '0'..='9' | ';'));
            } else if character.is_whitespace() {
                self.space_pending = true;
                line += u32::from(character == '\n');
            } else if !is_invisible(character) {
                self.push_visible(character, line);
            }
        }
    }

    fn push_visible(&mut self, character: char, line: u32) {
        let starts_line = self.lines.last().is_none_or(|(_, last)| *last != line);
        if std::mem::take(&mut self.space_pending)
            && let Some(previous) = self.plain.chars().next_back()
        {
            // Chinese and Japanese wrap anywhere, so there a line end is no space.
            if !(starts_line && is_unspaced(previous) && is_unspaced(character)) {
                self.plain.push(' ');
            }
        }
        if starts_line {
            self.lines.push((self.plain.len() as u32, line));
        }
        let is_exponent = std::mem::take(&mut self.is_raised)
            && (character.is_ascii_digit() || matches!(character, '-' | '−'));
        if is_exponent && self.plain.ends_with(char::is_alphanumeric) {
            self.plain.push('^');
        }
        self.plain.push(character);
    }

    /// Says that a superscript follows, so that 10³ becomes `10^3` and not 103.
    pub fn raise(&mut self) {
        self.is_raised = true;
    }

    /// Notes that the last fragment ran on to `line`, though it showed no line end.
    pub fn reach(&mut self, line: u32) {
        if let Some((at, _)) = self.plain.char_indices().next_back()
            && self
                .lines
                .last()
                .is_some_and(|(start, last)| *last < line && (*start as usize) < at)
        {
            self.lines.push((at as u32, line));
        }
    }

    pub fn space(&mut self) {
        self.space_pending = true;
    }

    /// Starts a mark, unless one of its kind is open.
    pub fn open(&mut self, style: Style) {
        if self.position_of(&style).is_none() {
            self.open.push((self.plain.len(), style));
        }
    }

    /// Ends the open mark of the same kind as `style`, if there is one.
    pub fn close(&mut self, style: &Style) {
        let Some(position) = self.position_of(style) else {
            return;
        };
        let (start, style) = self.open.remove(position);
        let marked = self.plain[start..].trim_start();
        if matches!(style, Style::Link(_)) && matches!(marked, "¶" | "§" | "#" | "🔗") {
            // A permalink beside a heading.
            self.plain.truncate(start);
            while self.marks.pop_if(|mark| mark.range.end > start).is_some() {}
            while self
                .lines
                .pop_if(|(offset, _)| *offset as usize >= start)
                .is_some()
            {}
            self.open
                .iter_mut()
                .for_each(|(opened, _)| *opened = start.min(*opened));
        } else if !marked.is_empty() {
            self.marks.push(Mark {
                range: self.plain.len() - marked.len()..self.plain.len(),
                style,
            });
        }
    }

    fn position_of(&self, style: &Style) -> Option<usize> {
        let kind = std::mem::discriminant(style);
        self.open
            .iter()
            .position(|(_, open)| std::mem::discriminant(open) == kind)
    }

    pub fn is_empty(&self) -> bool {
        self.plain.is_empty()
    }

    /// Hands over the text so far and starts anew.
    pub fn finish(&mut self) -> Text {
        while let Some((_, style)) = self.open.last().cloned() {
            self.close(&style);
        }
        let Self {
            plain,
            mut marks,
            lines,
            ..
        } = std::mem::take(self);
        marks.sort_by_key(|mark| (mark.range.start, std::cmp::Reverse(mark.range.end)));
        Text {
            plain: plain.as_str().into(),
            marks: marks.into(),
            lines: lines.into(),
        }
    }
}

/// Controls, soft hyphens, zero-width spaces and overrides of the writing direction.
fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{AD}' | '\u{200B}' | '\u{202A}'..='\u{202E}' | '\u{FEFF}'
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_and_normal_form_leave_no_trace() {
        assert_eq!(
            Text::from_plain(" Gro\u{308}ße  und\n Maß ").plain(),
            "Größe und Maß"
        );
        assert_eq!(Text::from_plain("東京\n大学").plain(), "東京大学");
        assert_eq!(Text::from_plain("\x1B[1;32mok\x1B[0m.").plain(), "ok.");
    }

    #[test]
    fn a_slice_keeps_its_marks_and_lines() {
        let mut builder = TextBuilder::default();
        builder.push("One.\nRun ", 7);
        builder.open(Style::Code);
        builder.push("ls", 8);
        builder.close(&Style::Code);
        builder.push("\nnow.", 8);
        let second = builder.finish().slice(4..16);
        assert_eq!(second.plain(), "Run ls now.");
        assert_eq!(
            second.marks(),
            [Mark {
                range: 4..6,
                style: Style::Code
            }]
        );
        assert_eq!(second.line_span(), Some((8, 9)));
    }
}
