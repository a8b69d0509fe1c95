//! What all readers share: turning a stream of text and boundaries into blocks.

use evidence::{Block, Content, Place, Text, TextBuilder, Unit};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Kind {
    #[default]
    Paragraph,
    Heading(u8),
    Item {
        depth: u8,
        number: Option<u32>,
    },
}

#[derive(Default)]
pub(super) struct Collector {
    pub(super) text: TextBuilder,
    /// Where blocks lie in a format that has no lines.
    pub(super) place: Option<Place>,
    blocks: Vec<Block>,
    kind: Kind,
    /// The next number of each open list; bullets have none.
    lists: Vec<Option<u32>>,
    table: Option<Table>,
}

struct Table {
    rows: Vec<Vec<Text>>,
    start: u32,
}

impl Collector {
    pub(super) fn begin(&mut self, kind: Kind) {
        self.end_text();
        self.kind = kind;
    }

    /// Ends the text so far. A list item that has none yet takes the next paragraph as its own.
    pub(super) fn end_text(&mut self) {
        if self.table.is_some() {
            return self.text.space();
        }
        let text = self.text.finish();
        let Some((first, last)) = text.line_span() else {
            return;
        };
        let is_command = text.code().any(|range| range.len() == text.plain().len());
        let content = match std::mem::take(&mut self.kind) {
            Kind::Heading(level) => Content::Heading {
                level,
                text: without_anchor(text),
            },
            Kind::Item { depth, number } => Content::Item {
                depth,
                number,
                text,
            },
            Kind::Paragraph if is_command => Content::Code {
                language: "".into(),
                text: text.plain().into(),
            },
            Kind::Paragraph => Content::Paragraph(text),
        };
        self.add(content, first, last);
    }

    pub(super) fn add(&mut self, content: Content, first: u32, last: u32) {
        let place = match self.place {
            Some(place) => place,
            None => Place {
                unit: Unit::Line,
                first,
                last,
            },
        };
        self.blocks.push(Block { content, place });
    }

    pub(super) fn add_code(&mut self, language: &str, code: &str, first: u32, last: u32) {
        let lines: Vec<_> = code
            .lines()
            .map(str::trim_end)
            .skip_while(|line| line.is_empty())
            .collect();
        let joined = lines.join("\n");
        let text: String = joined
            .trim_end()
            .nfc()
            .filter(|c| !c.is_control() || c.is_whitespace())
            .collect();
        if self.table.is_some() {
            self.text.push(&text, first);
        } else if !text.is_empty() {
            self.begin(Kind::Paragraph);
            self.add(
                Content::Code {
                    language: language.into(),
                    text: text.into(),
                },
                first,
                last,
            );
        }
    }

    pub(super) fn open_list(&mut self, first_number: Option<u32>) {
        self.end_text();
        self.lists.push(first_number);
    }

    pub(super) fn begin_item(&mut self) {
        let depth = self.lists.len().saturating_sub(1).min(8) as u8;
        let number = self
            .lists
            .last_mut()
            .and_then(|next| next.replace((*next)?.saturating_add(1)));
        self.begin(Kind::Item { depth, number });
    }

    pub(super) fn close_list(&mut self) {
        self.begin(Kind::Paragraph);
        self.lists.pop();
    }

    /// Starts a table at a line or paragraph. Within a table it only separates words.
    pub(super) fn open_table(&mut self, start: u32) {
        self.begin(Kind::Paragraph);
        self.table.get_or_insert(Table {
            rows: Vec::new(),
            start,
        });
    }

    pub(super) fn begin_row(&mut self) {
        self.end_cell();
        self.table
            .iter_mut()
            .for_each(|table| table.rows.push(Vec::new()));
    }

    pub(super) fn begin_cell(&mut self) {
        self.end_cell();
        if let Some(row) = self.table.as_mut().and_then(|table| table.rows.last_mut()) {
            row.push(Text::default());
        }
    }

    fn end_cell(&mut self) {
        let Some(table) = &mut self.table else {
            return self.end_text();
        };
        if !self.text.is_empty() {
            let text = self.text.finish();
            match table.rows.last_mut().and_then(|row| row.last_mut()) {
                Some(cell) => *cell = text,
                None => table.rows.push(vec![text]),
            }
        }
    }

    pub(super) fn close_table(&mut self, end: u32) {
        self.end_cell();
        let Some(Table { mut rows, start }) = self.table.take() else {
            return;
        };
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        // A box around a note has one filled cell in each of its few rows.
        if rows.len() <= 2
            && rows
                .iter()
                .all(|row| row.iter().filter(|cell| !cell.is_empty()).count() == 1)
        {
            for text in rows.into_iter().flatten() {
                text.line_span().inspect(|(first, last)| {
                    self.add(Content::Paragraph(text.clone()), *first, *last)
                });
            }
        } else {
            let unit = self.place.map_or(Unit::Line, |place| place.unit);
            self.blocks.push(Block {
                content: Content::Table(rows),
                place: Place {
                    unit,
                    first: start,
                    last: end,
                },
            });
        }
    }

    /// Forgets the blocks so far.
    pub(super) fn restart(&mut self) {
        *self = Self::default();
    }

    pub(super) fn finish(mut self) -> Vec<Block> {
        self.end_text();
        self.blocks
    }
}

/// Drops the `{#id}` that site generators allow after a heading.
fn without_anchor(heading: Text) -> Text {
    match heading.plain().rfind(" {#") {
        Some(at) if heading.plain().ends_with('}') => heading.slice(0..at),
        _ => heading,
    }
}

/// Finds the line of a byte offset.
pub(super) struct LineIndex(Vec<u32>);

impl LineIndex {
    pub(super) fn new(text: &str) -> Self {
        Self(
            text.match_indices('\n')
                .map(|(offset, _)| offset as u32)
                .collect(),
        )
    }

    pub(super) fn line_at(&self, offset: usize) -> u32 {
        self.0
            .partition_point(|line_end| (*line_end as usize) < offset) as u32
            + 1
    }
}
