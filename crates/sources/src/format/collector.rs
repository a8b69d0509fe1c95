//! Turns a reader's stream of text and boundaries into blocks.
//!
//! A reader calls [`Collector::begin`] at each boundary and pushes text to [`Collector::text`] in
//! between. Inside a table, boundaries only separate words, so that a cell stays one text.

use diagnostic::Diagnostic;
use evidence::{Block, Content, Place, Text, TextBuilder, Unit};

use super::{
    Image, Reading,
    boxes::{MAX_TITLE_BYTES, OpenBoxes},
    code,
    marks::push_with_marks,
    table::{Layout, Span, TableBuilder},
};

/// Items that are nested deeper get this depth, so that no page is indented without bound.
pub(super) const MAX_LIST_DEPTH: u8 = 8;

/// An icon such as a tick stands for a word. A longer description is that of a picture.
pub(super) const MAX_ICON_DESCRIPTION_BYTES: usize = 20;

/// The code of the warning for text that is left out because it cannot be read with confidence.
pub(super) const UNREAD_TEXT: &str = "unread-text";

/// The kind of block that the collected text becomes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Kind {
    #[default]
    Paragraph,
    /// A heading with its level. A lower level stands further out.
    Heading(u8),
    /// A list item. The outermost list has depth 0, and a bullet has no number.
    Item { depth: u8, number: Option<u32> },
}

/// The blocks of one file so far.
#[derive(Default)]
pub(super) struct Collector {
    /// The text of the open block or table cell.
    pub(super) text: TextBuilder,
    /// The page or paragraph being read, in a format that has no lines. New blocks get this place
    /// instead of their line numbers.
    pub(super) place: Option<Place>,
    /// The blocks and everything else that was found so far.
    pub(super) reading: Reading,
    boxes: OpenBoxes,
    kind: Kind,
    /// The next number of each open list. A list with bullets has none.
    lists: Vec<Option<u32>>,
    table: Option<OpenTable>,
}

struct OpenTable {
    cells: TableBuilder,
    /// The line, paragraph or page at which the table starts.
    start: u32,
}

impl Collector {
    /// Ends the open block, and starts one of the given kind.
    pub(super) fn begin(&mut self, kind: Kind) {
        self.end_text();
        self.kind = kind;
    }

    /// Makes a block of the text so far. If there is none, the kind stays as it is, so that a list
    /// item takes the paragraph inside it as its own text.
    pub(super) fn end_text(&mut self) {
        if self.table.is_some() {
            self.text.space();
            return;
        }
        let text = self.text.finish();
        let Some((first, last)) = text.line_span() else {
            return;
        };
        let is_all_code = text.code().any(|range| range.len() == text.plain().len());
        let content = match std::mem::take(&mut self.kind) {
            Kind::Heading(_) if !self.boxes.is_empty() => {
                self.boxes.set_heading(without_anchor(text));
                return;
            }
            Kind::Heading(level) => Content::Heading {
                level,
                text: without_anchor(text),
            },
            Kind::Item { depth, number } => Content::Item {
                depth,
                number,
                text,
            },
            Kind::Paragraph if is_all_code => Content::Code {
                language: "".into(),
                text: text.plain().into(),
            },
            Kind::Paragraph => Content::Paragraph(text),
        };
        self.add(content, first, last);
    }

    /// Adds a finished block that stands on the lines from `first` to `last`.
    pub(super) fn add(&mut self, content: Content, first: u32, last: u32) {
        self.add_at(content, self.place_of(first, last));
    }

    /// Adds a finished block that has a place of its own, such as some rows of a sheet.
    pub(super) fn add_at(&mut self, content: Content, mut place: Place) {
        if let Some(title_line) = self.boxes.take_title_line()
            && place.unit == Unit::Line
        {
            place.first = place.first.min(title_line);
        }
        self.reading.blocks.push(Block {
            content,
            place,
            label: self.boxes.label(),
        });
    }

    fn place_of(&self, first: u32, last: u32) -> Place {
        self.place.unwrap_or(Place {
            unit: Unit::Line,
            first,
            last,
        })
    }

    /// Starts a box, a tab or an entry of a reference. Its title labels every block until
    /// [`Collector::close_box`]. Inside a table, the title becomes part of the cell's text.
    pub(super) fn open_box(&mut self, title: Text) {
        self.begin(Kind::Paragraph);
        if self.table.is_none() {
            self.boxes.open(title);
            return;
        }
        if let Some((line, _)) = title.line_span() {
            push_with_marks(&title, line, &mut self.text);
            self.text.push(": ", line);
        }
        self.boxes.open(Text::default());
    }

    /// Like [`Collector::open_box`], but a title that is too long for a label also becomes the
    /// box's first paragraph, so that none of it is lost.
    pub(super) fn open_box_keeping_title(&mut self, title: Text) {
        self.open_box(title.clone());
        if title.plain().len() > MAX_TITLE_BYTES
            && self.table.is_none()
            && let Some((first, last)) = title.line_span()
        {
            self.add(Content::Paragraph(title), first, last);
        }
    }

    /// Like [`Collector::open_box`], for a title without markup that stands on `line`.
    pub(super) fn open_titled_box(&mut self, title: &str, line: u32) {
        let mut text = TextBuilder::default();
        text.push(title, line);
        self.open_box(text.finish());
    }

    pub(super) fn close_box(&mut self) {
        self.begin(Kind::Paragraph);
        self.boxes.close();
    }

    /// Notes an image. `target` is written like a link's target, as seen from the source.
    pub(super) fn add_image(&mut self, target: &str, description: &str, line: u32) {
        self.reading.images.push(Image {
            target: target.to_owned(),
            description: Text::from_plain(description).plain().to_owned(),
            place: self.place_of(line, line),
        });
    }

    /// Warns of text that cannot be read with confidence, and so is left out. The warning names
    /// the line, or the current place in a format that has no lines.
    pub(super) fn warn_of_unread_text(&mut self, what: &str, line: u32) {
        let place = self.place_of(line, line);
        let warning = if place.unit == Unit::Line {
            Diagnostic::warning(UNREAD_TEXT, format!("{what} is left out")).at_line(line)
        } else {
            Diagnostic::warning(UNREAD_TEXT, format!("{what} at {place} is left out"))
        };
        self.reading.warnings.push(warning);
    }

    /// Adds a code block. Inside a table, the code becomes part of the cell's text.
    pub(super) fn add_code(&mut self, language: &str, code: &str, first: u32, last: u32) {
        let text = code::tidy(code);
        if self.table.is_some() {
            self.text.push(&text, first);
        } else if !text.is_empty() {
            self.begin(Kind::Paragraph);
            let content = Content::Code {
                language: language.into(),
                text: text.into(),
            };
            self.add(content, first, last);
        }
    }

    /// Starts a list, which has bullets if `first_number` is `None`.
    pub(super) fn open_list(&mut self, first_number: Option<u32>) {
        self.end_text();
        self.lists.push(first_number);
    }

    /// Starts the next item of the innermost list.
    pub(super) fn begin_item(&mut self) {
        let depth = self
            .lists
            .len()
            .saturating_sub(1)
            .min(MAX_LIST_DEPTH.into()) as u8;
        let mut number = None;
        if let Some(Some(next)) = self.lists.last_mut() {
            number = Some(*next);
            *next = next.saturating_add(1);
        }
        self.begin(Kind::Item { depth, number });
    }

    pub(super) fn close_list(&mut self) {
        self.begin(Kind::Paragraph);
        self.lists.pop();
    }

    /// Starts a table at a line, paragraph or page. Inside a table, it only separates words.
    pub(super) fn open_table(&mut self, start: u32) {
        self.begin(Kind::Paragraph);
        if self.table.is_none() {
            self.table = Some(OpenTable {
                cells: TableBuilder::default(),
                start,
            });
        }
    }

    pub(super) fn begin_row(&mut self) {
        self.end_cell();
        if let Some(table) = &mut self.table {
            table.cells.begin_row();
        }
    }

    pub(super) fn begin_cell(&mut self) {
        self.begin_spanning_cell(Span::SINGLE);
    }

    /// Starts a cell that may cover several columns or rows.
    pub(super) fn begin_spanning_cell(&mut self, span: Span) {
        self.end_cell();
        if let Some(table) = &mut self.table {
            table.cells.begin_cell(span);
        }
    }

    fn end_cell(&mut self) {
        let Some(table) = &mut self.table else {
            self.end_text();
            return;
        };
        if !self.text.is_empty() {
            table.cells.set_text(self.text.finish());
        }
    }

    /// Ends the open table, if there is one, at a line, paragraph or page.
    pub(super) fn close_table(&mut self, end: u32) {
        self.end_cell();
        let Some(table) = self.table.take() else {
            return;
        };
        match table.cells.finish() {
            Layout::Grid(rows) => {
                let unit = self.place.map_or(Unit::Line, |place| place.unit);
                let place = Place {
                    unit,
                    first: table.start,
                    last: end,
                };
                self.add_at(Content::Table(rows), place);
            }
            Layout::Paragraphs(texts) => {
                for text in texts {
                    if let Some((first, last)) = text.line_span() {
                        self.add(Content::Paragraph(text), first, last);
                    }
                }
            }
        }
    }

    /// Ends the open block, and returns all that was found.
    pub(super) fn into_reading(mut self) -> Reading {
        self.end_text();
        self.reading
    }
}

/// Drops the `{#id}` that site generators allow after a heading.
fn without_anchor(heading: Text) -> Text {
    match heading.plain().rfind(" {#") {
        Some(at) if heading.plain().ends_with('}') => heading.slice(0..at),
        _ => heading,
    }
}
