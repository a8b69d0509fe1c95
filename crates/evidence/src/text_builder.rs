//! Builds a [`Text`] from the fragments that a format's reader finds, and cleans them on the way.

use std::{mem, str::Chars};

use crate::{
    normalize,
    text::{LineStart, Mark, Style, Text},
    words::is_unspaced,
};

/// A link with only one of these as its text is the permalink that sites put beside a heading.
const PERMALINK_SIGNS: &[&str] = &["¶", "§", "#", "🔗"];

impl Text {
    /// A text without marks, whose first line has the number 1.
    pub fn from_plain(plain: &str) -> Self {
        let mut builder = TextBuilder::default();
        builder.push(plain, 1);
        builder.finish()
    }
}

/// A mark whose end has not been seen yet.
#[derive(Debug)]
struct OpenMark {
    start: usize,
    style: Style,
}

/// Collects a [`Text`] from a reader's fragments.
#[derive(Debug, Default)]
pub struct TextBuilder {
    plain: String,
    marks: Vec<Mark>,
    lines: Vec<LineStart>,
    open_marks: Vec<OpenMark>,
    /// A space is written only when a character follows it, so that none is left at the end.
    space_pending: bool,
    superscript_pending: bool,
}

impl TextBuilder {
    /// Appends a fragment that starts on the source line `line`.
    ///
    /// Each run of whitespace becomes one space, and invisible characters are dropped.
    pub fn push(&mut self, fragment: &str, mut line: u32) {
        let fragment = normalize::composed(fragment);
        let mut characters = fragment.chars();
        while let Some(character) = characters.next() {
            if character == '\x1B' && characters.as_str().starts_with('[') {
                skip_colour_code(&mut characters);
            } else if character.is_whitespace() {
                self.space_pending = true;
                if character == '\n' {
                    line += 1;
                }
            } else if !is_invisible(character) {
                self.push_visible(character, line);
            }
        }
    }

    fn push_visible(&mut self, character: char, line: u32) {
        let starts_line = self.lines.last().is_none_or(|last| last.number != line);
        if mem::take(&mut self.space_pending)
            && let Some(previous) = self.plain.chars().next_back()
        {
            // Chinese and Japanese wrap anywhere, so there a line end stands for no space.
            let is_mere_wrap = starts_line && is_unspaced(previous) && is_unspaced(character);
            if !is_mere_wrap {
                self.plain.push(' ');
            }
        }
        if starts_line {
            self.lines.push(LineStart::new(self.plain.len(), line));
        }
        let is_exponent = mem::take(&mut self.superscript_pending)
            && matches!(character, '0'..='9' | '-' | '−')
            && self.plain.ends_with(char::is_alphanumeric);
        if is_exponent {
            self.plain.push('^');
        }
        self.plain.push(character);
    }

    /// Says that a superscript follows, so that 10³ becomes `10^3` and not 103.
    pub fn start_superscript(&mut self) {
        self.superscript_pending = true;
    }

    /// Says that the last fragment ended on `line`, although it held no line end.
    ///
    /// Its last character is counted as standing on that line.
    pub fn reach(&mut self, line: u32) {
        if let Some((offset, _)) = self.plain.char_indices().next_back()
            && let Some(last) = self.lines.last()
            && last.number < line
            && last.offset() < offset
        {
            self.lines.push(LineStart::new(offset, line));
        }
    }

    /// Separates the next fragment from the last with a space.
    pub fn space(&mut self) {
        self.space_pending = true;
    }

    /// Starts a mark, unless one of its kind is open.
    pub fn open(&mut self, style: Style) {
        if self.index_of_open(&style).is_none() {
            let start = self.plain.len();
            self.open_marks.push(OpenMark { start, style });
        }
    }

    /// Ends the open mark of the same kind as `style`, if there is one.
    pub fn close(&mut self, style: &Style) {
        if let Some(index) = self.index_of_open(style) {
            let mark = self.open_marks.remove(index);
            self.end_mark(mark);
        }
    }

    /// Finds the open mark of a style's kind. All links are of one kind, whatever their targets.
    fn index_of_open(&self, style: &Style) -> Option<usize> {
        self.open_marks
            .iter()
            .position(|mark| mem::discriminant(&mark.style) == mem::discriminant(style))
    }

    fn end_mark(&mut self, OpenMark { start, style }: OpenMark) {
        let marked = self.plain[start..].trim_start();
        if matches!(style, Style::Link(_)) && PERMALINK_SIGNS.contains(&marked) {
            self.truncate(start);
        } else if !marked.is_empty() {
            let end = self.plain.len();
            let range = end - marked.len()..end;
            self.marks.push(Mark { range, style });
        }
    }

    /// Takes back everything after the first `length` bytes.
    fn truncate(&mut self, length: usize) {
        self.plain.truncate(length);
        while self
            .marks
            .last()
            .is_some_and(|mark| mark.range.end > length)
        {
            self.marks.pop();
        }
        while self
            .lines
            .last()
            .is_some_and(|line| line.offset() >= length)
        {
            self.lines.pop();
        }
        for mark in &mut self.open_marks {
            mark.start = mark.start.min(length);
        }
    }

    /// Whether no visible character has been pushed yet.
    pub fn is_empty(&self) -> bool {
        self.plain.is_empty()
    }

    /// Ends all open marks, returns the text so far, and starts anew.
    pub fn finish(&mut self) -> Text {
        while let Some(mark) = self.open_marks.pop() {
            self.end_mark(mark);
        }
        let built = mem::take(self);
        Text::new(&built.plain, built.marks, built.lines)
    }
}

/// Skips the `[1;32m` after an escape character, as found in text that was saved from a terminal.
fn skip_colour_code(characters: &mut Chars<'_>) {
    let _bracket = characters.next();
    for character in characters {
        let is_parameter = matches!(character, '0'..='9' | ';');
        if !is_parameter {
            break;
        }
    }
}

/// Whether this is a control character, a soft hyphen, a zero-width space, an override of the
/// writing direction or a byte-order mark.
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
