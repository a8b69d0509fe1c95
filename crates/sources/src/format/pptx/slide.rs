//! Turns one slide and its notes into blocks.

use diagnostic::Result;
use evidence::{Content, Text, TextBuilder, ends_sentence, length_in_words};

use super::{
    diagram,
    layouts::{Layout, Purpose},
    order::Frame,
    shapes::{self, Shape, ShapeContent},
    text::{Bullets, Paragraph, paragraphs},
};
use crate::format::{
    collector::{Collector, Kind},
    office::{Element, Inline, Package, Relationships, append},
    table::Span,
};

/// The heading levels of the first slide, of one that opens a part, and of any other.
const PRESENTATION_LEVEL: u8 = 0;
const PART_LEVEL: u8 = 1;
const SLIDE_LEVEL: u8 = 2;

/// A heading with nothing under it appears on no page. So a title of this many words that is alone
/// on its slide is read as a paragraph.
const MIN_STATEMENT_WORDS: usize = 4;

/// A shape on top of another is its title only if it has at most this many words.
const MAX_BOX_TITLE_WORDS: usize = 8;

const NOTES_LABEL: &str = "Speaker notes";

pub(super) struct SlideReader<'r, 'p> {
    pub(super) package: &'r mut Package<'p>,
    pub(super) relationships: &'r Relationships,
    pub(super) blocks: &'r mut Collector,
}

impl SlideReader<'_, '_> {
    pub(super) fn read_slide(
        &mut self,
        slide: Element<'_>,
        layout: &Layout,
        page: Option<Frame>,
    ) -> Result<()> {
        let mut shapes = match slide.at(&["cSld", "spTree"]) {
            Some(tree) => shapes::visible(tree, layout, page, self.relationships),
            None => Vec::new(),
        };
        let mut title = Text::default();
        if let Some(first) = shapes.first()
            && first.purpose == Some(Purpose::Title)
            && let ShapeContent::Text(paragraphs) = &first.content
        {
            title = self.joined(paragraphs);
            shapes.remove(0);
        }
        self.add_title(title, layout, shapes.is_empty());
        self.add_shapes(&shapes)
    }

    pub(super) fn read_notes(&mut self) -> Result<()> {
        let Some(name) = self.relationships.part_of_kind("notesSlide") else {
            return Ok(());
        };
        let Some(notes) = self.package.part(name)? else {
            return Ok(());
        };
        let Some(tree) = notes.root().at(&["cSld", "spTree"]) else {
            return Ok(());
        };
        let relationships = self.package.relationships(name)?;
        self.blocks.open_titled_box(NOTES_LABEL, 1);
        for shape in shapes::visible(tree, &Layout::default(), None, &relationships) {
            if let ShapeContent::Text(paragraphs) = &shape.content {
                self.add_paragraphs(paragraphs);
            }
        }
        self.blocks.close_box();
        Ok(())
    }

    /// Adds a slide's heading. An empty one ends the section of the slide before.
    fn add_title(&mut self, text: Text, layout: &Layout, is_alone: bool) {
        let is_first = self.blocks.reading.blocks.is_empty();
        let level = if !layout.is_opening || text.is_empty() {
            SLIDE_LEVEL
        } else if is_first {
            PRESENTATION_LEVEL
        } else {
            PART_LEVEL
        };
        let is_statement = level == SLIDE_LEVEL
            && is_alone
            && length_in_words(text.plain()) >= MIN_STATEMENT_WORDS;
        if is_statement {
            let end_of_section = Content::Heading {
                level,
                text: Text::default(),
            };
            self.blocks.add(end_of_section, 1, 1);
            self.blocks.add(Content::Paragraph(text), 1, 1);
        } else if !(is_first && text.is_empty()) {
            self.blocks.add(Content::Heading { level, text }, 1, 1);
        }
    }

    fn add_shapes(&mut self, mut shapes: &[Shape<'_>]) -> Result<()> {
        while let [shape, rest @ ..] = shapes {
            shapes = rest;
            match &shape.content {
                ShapeContent::Graphic(graphic) => self.add_graphic(*graphic)?,
                ShapeContent::Text(title) => {
                    if let Some(next) = rest.first()
                        && let ShapeContent::Text(body) = &next.content
                        && shape.frame.caps(next.frame)
                        && is_title_of(title, body)
                    {
                        let title = self.joined(title);
                        self.blocks.open_box(title);
                        self.add_paragraphs(body);
                        self.blocks.close_box();
                        shapes = &rest[1..];
                    } else {
                        self.add_shape_text(title);
                    }
                }
            }
        }
        Ok(())
    }

    /// Adds the text of one shape, in which a bold title labels the lines up to the next one.
    fn add_shape_text(&mut self, paragraphs: &[Paragraph]) {
        for section in paragraphs.chunk_by(|_, next| !(next.is_bold && can_be_title(next))) {
            let (title, body) = section.split_at(1);
            if title[0].is_bold && is_title_of(title, body) && !body[0].is_bold {
                let title = self.joined(title);
                self.blocks.open_box(title);
                self.add_paragraphs(body);
                self.blocks.close_box();
            } else {
                self.add_paragraphs(section);
            }
        }
    }

    fn add_graphic(&mut self, graphic: Element<'_>) -> Result<()> {
        if let Some(table) = graphic.child("tbl") {
            self.add_table(table);
        } else if let Some(parts) = graphic.child("relIds") {
            let name = parts
                .attribute("dm")
                .and_then(|id| self.relationships.part(&id));
            match self.package.part(name.unwrap_or_default())? {
                Some(data) => self.add_paragraphs(&diagram::items(data.root())),
                None => self.blocks.warn_of_unread_text("a SmartArt diagram", 1),
            }
        } else if graphic.child("chart").is_some() {
            self.blocks.warn_of_unread_text("a chart", 1);
        } else if graphic.descendant("oleObj").is_some() {
            self.blocks.warn_of_unread_text("an embedded object", 1);
        }
        Ok(())
    }

    fn add_table(&mut self, table: Element<'_>) {
        let slide = self.blocks.place.map_or(1, |place| place.first);
        self.blocks.open_table(slide);
        for row in table.children_named("tr") {
            self.blocks.begin_row();
            for cell in row.children_named("tc") {
                // A cell that another one covers is listed, but not shown.
                if cell.flag("hMerge") == Some(true) || cell.flag("vMerge") == Some(true) {
                    continue;
                }
                self.blocks.begin_spanning_cell(Span {
                    columns: cell.number("gridSpan").unwrap_or(1),
                    rows: cell.number("rowSpan").unwrap_or(1),
                    ..Span::SINGLE
                });
                if let Some(body) = cell.child("txBody") {
                    let text =
                        self.joined(&paragraphs(body, Bullets::default(), self.relationships));
                    append(&mut self.blocks.text, &text, 1);
                }
            }
        }
        self.blocks.close_table(slide);
    }

    fn add_paragraphs(&mut self, paragraphs: &[Paragraph]) {
        for paragraph in paragraphs {
            self.warn_of_unread(paragraph);
            if !Inline::says_something(&paragraph.text.to_text()) {
                continue;
            }
            self.blocks.begin(paragraph.kind);
            if let Some(label) = &paragraph.label
                && matches!(paragraph.kind, Kind::Item { number: None, .. })
            {
                self.blocks.text.push(&format!("{label} "), 1);
            }
            paragraph.text.write_to(&mut self.blocks.text);
            self.blocks.begin(Kind::Paragraph);
        }
    }

    /// Paragraphs as one text, for a title or a cell.
    fn joined(&mut self, paragraphs: &[Paragraph]) -> Text {
        let mut text = TextBuilder::default();
        for paragraph in paragraphs {
            self.warn_of_unread(paragraph);
            text.push(paragraph.label.as_deref().unwrap_or_default(), 1);
            text.space();
            paragraph.text.write_to(&mut text);
            text.space();
        }
        text.finish()
    }

    fn warn_of_unread(&mut self, paragraph: &Paragraph) {
        if let Some(what) = paragraph.text.unread {
            self.blocks.warn_of_unread_text(what, 1);
        }
    }
}

/// Whether `title` is a few words that are no sentence, and `body` has a list or a sentence.
fn is_title_of(title: &[Paragraph], body: &[Paragraph]) -> bool {
    let [title] = title else { return false };
    can_be_title(title)
        && body
            .iter()
            .any(|line| is_item(line) || ends_sentence(line.text.to_text().plain()))
}

fn can_be_title(paragraph: &Paragraph) -> bool {
    let words = paragraph.text.to_text();
    !is_item(paragraph)
        && length_in_words(words.plain()) <= MAX_BOX_TITLE_WORDS
        && !words.plain().ends_with(['.', '。'])
}

fn is_item(paragraph: &Paragraph) -> bool {
    matches!(paragraph.kind, Kind::Item { .. })
}
