//! Writes the scanner's output, and keeps each line inside the lists and quotes that it belongs to.

use super::{Scanner, containers::Shape};
use crate::format::{
    boxes::MAX_TITLE_BYTES,
    markdown::{
        box_kinds::default_title,
        rewritten::{GAP, Marker, NOTHING, escaped},
    },
};

/// The title of a box.
#[derive(Clone, Copy)]
pub(super) enum Title<'t> {
    /// The box has only a kind, such as `warning`.
    Kind(&'t str),
    /// Markdown that names what follows, as the label of a tab does.
    Name(&'t str),
    /// Markdown that may be all that the box has to say.
    Statement(&'t str),
}

impl<'t> Title<'t> {
    /// The title that the author wrote, or else the box's kind.
    pub(super) fn or_kind(written: &'t str, kind: &'t str) -> Self {
        if written.trim().is_empty() {
            Title::Kind(kind)
        } else {
            Title::Statement(written)
        }
    }

    pub(super) fn markdown(self) -> String {
        match self {
            Title::Kind(kind) => escaped(&default_title(kind)),
            Title::Name(markdown) | Title::Statement(markdown) => markdown.to_owned(),
        }
    }
}

impl Scanner<'_> {
    /// Appends CommonMark that has no line end.
    pub(super) fn write(&mut self, mut commonmark: &str) {
        let line = self.line();
        if !self.line_has_text {
            commonmark = commonmark.trim_start_matches([' ', '\t']);
            if commonmark.is_empty() {
                return;
            }
            let prefix = self.take_prefix() + &" ".repeat(self.indent);
            self.findings.rewritten.push(&prefix, line);
            self.line_has_text = true;
            self.in_paragraph = true;
        }
        self.findings.rewritten.push(commonmark, line);
    }

    /// Copies the next `length` bytes, which may cover several lines, as they are.
    pub(super) fn copy(&mut self, length: usize) {
        let end = self.at + length;
        while end > self.line_end {
            self.write(self.rest_of_line());
            if self.line_has_text && !self.is_phrase {
                self.end_line();
            } else {
                self.write(" ");
            }
            let (line, _) = self.line_in_containers(self.line_end + 1);
            self.indent = line.indent();
            self.go_to(line.content_start().min(end));
            if line.is_blank() {
                self.write_blank_line();
            }
        }
        self.write(&self.text[self.at..end]);
        self.at = end;
    }

    /// Writes `commonmark` in place of the next `length` bytes.
    pub(super) fn replace(&mut self, length: usize, commonmark: &str) {
        self.write(commonmark);
        self.skip(length);
    }

    /// Leaves out the next `length` bytes, which show a picture and no words.
    pub(super) fn skip_picture(&mut self, length: usize) {
        self.replace(length, if self.line_has_text { NOTHING } else { "" });
    }

    /// Appends Markdown of any dialect to the current line.
    pub(super) fn write_phrase(&mut self, markdown: &str) {
        if !self.line_has_text {
            // This keeps the phrase from starting a block, as "1. Step" would.
            self.write(NOTHING);
        }
        let one_line = markdown.trim().replace('\n', " ");
        if let Some(mut phrase) = self.nested(&one_line, self.file) {
            phrase.is_phrase = true;
            phrase.line_has_text = true;
            phrase.scan_inline();
        }
    }

    /// Writes Markdown as a paragraph of its own.
    pub(super) fn write_paragraph(&mut self, markdown: &str) {
        self.break_paragraph();
        self.write_phrase(markdown);
        self.break_paragraph();
    }

    /// Leaves out the next `length` bytes, whose text only the site's generator knows. Inside a
    /// sentence, a sign shows that something is missing.
    pub(super) fn leave_gap(&mut self, length: usize) {
        let output = &self.findings.rewritten.text;
        let written = if self.in_paragraph || self.line_has_text {
            output.trim_end()
        } else {
            ""
        };
        let continues_sentence = self.in_paragraph
            && !self.in_html
            && written.ends_with(|c: char| c.is_alphanumeric() || c == ',');
        let follows_sentence = written.ends_with(['.', '!', '?']) && self.line_ends_after(length);
        let next_line = self.rest()[length..].trim_start_matches([' ', '\t']);
        let starts_sentence = next_line
            .strip_prefix('\n')
            .is_some_and(|line| line.starts_with(char::is_lowercase));
        let is_apart = self.stands_alone(length) || follows_sentence;
        if !is_apart || continues_sentence || starts_sentence {
            self.note_gap();
            self.write(&escaped(GAP));
        }
        self.skip(length);
    }

    /// Counts a place for the warning about text that only the site's generator knows.
    pub(super) fn note_gap(&mut self) {
        let line = self.line();
        self.findings.gaps += 1;
        self.findings.first_gap.get_or_insert(line);
    }

    pub(super) fn end_line(&mut self) {
        if self.line_has_text && !self.is_phrase {
            self.findings.rewritten.text.push('\n');
            self.line_has_text = false;
        }
    }

    /// Ends the paragraph or the block of HTML that is open in the output.
    pub(super) fn break_paragraph(&mut self) {
        if self.is_phrase {
            self.write(" ");
            return;
        }
        self.end_line();
        self.write_blank_line();
        self.indent = 0;
    }

    pub(super) fn write_blank_line(&mut self) {
        let output = &mut self.findings.rewritten.text;
        output.push_str(&self.outer_prefix);
        for container in &self.containers {
            match &container.shape {
                Shape::Quote => output.push_str("> "),
                Shape::Item {
                    unwritten_marker: Some(_),
                    ..
                } => break,
                Shape::Item { output_width, .. } => output.push_str(&" ".repeat(*output_width)),
                _ => {}
            }
        }
        output.push('\n');
        self.in_paragraph = false;
    }

    /// What the next line of the output starts with. Each item's marker is part of it only once.
    pub(super) fn take_prefix(&mut self) -> String {
        let mut prefix = self.outer_prefix.clone();
        for container in &mut self.containers {
            match &mut container.shape {
                Shape::Quote => prefix.push_str("> "),
                Shape::Item {
                    output_width,
                    unwritten_marker,
                    ..
                } => match unwritten_marker.take() {
                    Some(marker) => prefix.push_str(&marker),
                    None => prefix.push_str(&" ".repeat(*output_width)),
                },
                _ => {}
            }
        }
        prefix
    }

    pub(super) fn write_marker(&mut self, marker: Marker) {
        self.write_marker_at(marker, self.line());
    }

    pub(super) fn write_marker_at(&mut self, marker: Marker, line: u32) {
        if !self.is_phrase {
            self.start_marker(marker, line);
            self.end_line();
        }
    }

    fn start_marker(&mut self, marker: Marker, line: u32) {
        self.break_paragraph();
        let prefix = self.take_prefix();
        self.findings.rewritten.push(&prefix, line);
        self.findings.rewritten.push_marker(marker, line);
        self.line_has_text = true;
    }

    /// Starts a box that ends with the innermost container.
    pub(super) fn open_box(&mut self, title: Title<'_>) {
        self.start_box(title);
        self.at_container_end(Marker::CloseBox);
    }

    /// Starts a box whose end the caller writes.
    pub(super) fn start_box(&mut self, title: Title<'_>) {
        if self.is_phrase {
            return;
        }
        let title_is_statement = matches!(title, Title::Statement(_));
        self.start_marker(Marker::OpenBox { title_is_statement }, self.line());
        let markdown = title.markdown();
        self.write_phrase(&markdown);
        // This keeps a `#` at the end of the title, as in "C #", from closing the heading.
        self.write(" #");
        self.end_line();
        // A label shows only the start of a long title, so such a title is also read as text.
        if title_is_statement && markdown.len() > MAX_TITLE_BYTES {
            self.write_paragraph(&markdown);
        }
    }

    /// Writes a block of code that runs from `first_line` to the current line.
    pub(super) fn write_code(&mut self, language: &str, text: String, first_line: u32) {
        let marker = Marker::Code {
            language: language.to_owned(),
            text,
            last_line: self.line(),
        };
        self.write_marker_at(marker, first_line);
    }

    pub(super) fn add_image(&mut self, target: &str, description: &str) {
        let line = self.line();
        let target = self.expand_target(target);
        self.blocks.add_image(&target, description, line);
    }
}
