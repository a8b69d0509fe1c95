//! Moves through the start of a line by columns, as CommonMark counts them.

const TAB_WIDTH: usize = 4;

/// What is left of one line.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    rest: &'a str,
    /// The column at which `rest` starts.
    column: usize,
    /// The columns that are left of a tab of which only a part was taken.
    spare: usize,
    /// The offset of the line's end in its text.
    pub(super) end: usize,
}

impl<'a> Cursor<'a> {
    /// The line of `text` that starts at `start`.
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        let end = super::line_end(text, start);
        Self {
            rest: &text[start..end],
            column: 0,
            spare: 0,
            end,
        }
    }

    /// The rest without its indentation.
    pub(super) fn content(self) -> &'a str {
        self.rest.trim_start_matches([' ', '\t'])
    }

    /// The offset of [`Cursor::content`] in the text.
    pub(super) fn content_start(self) -> usize {
        self.end - self.content().len()
    }

    pub(super) fn is_blank(self) -> bool {
        self.content().is_empty()
    }

    /// How many columns of whitespace come next.
    pub(super) fn indent(mut self) -> usize {
        let start = self.column - self.spare;
        self.skip_columns(usize::MAX);
        self.column - start
    }

    /// Moves past at most `count` columns of whitespace.
    pub(super) fn skip_columns(&mut self, mut count: usize) {
        loop {
            let taken = count.min(self.spare);
            self.spare -= taken;
            count -= taken;
            if count == 0 {
                return;
            }
            self.spare = match self.rest.as_bytes().first() {
                Some(b' ') => 1,
                Some(b'\t') => TAB_WIDTH - self.column % TAB_WIDTH,
                _ => return,
            };
            self.column += self.spare;
            self.rest = &self.rest[1..];
        }
    }

    /// Moves past the indentation and a marker of `length` bytes.
    pub(super) fn skip_marker(&mut self, length: usize) {
        self.skip_columns(usize::MAX);
        self.rest = &self.rest[length..];
        self.column += length;
    }

    /// Appends the rest, with its indentation, and a line end.
    pub(super) fn append_to(self, text: &mut String) {
        text.extend([&" ".repeat(self.spare), self.rest, "\n"]);
    }
}
