//! Turns the paragraphs (`p`) of a document's body and notes into blocks.

use std::{collections::BTreeSet, mem};

use evidence::{Place, length_in_words};

use super::{
    boxes::BoxTitle,
    fields::Fields,
    numbering::{Marker, Numbering},
    places::Places,
    runs::{Contents, RunReader, shows_placeholder},
    styles::{Role, Style, Styles},
};
use crate::{
    format::{
        collector::{Collector, Kind, MAX_LIST_DEPTH},
        office::{Element, Inline, Relationships},
    },
    vocabulary::{self, lists::CONTENTS_HEADINGS},
};

/// Contracts give heading styles and outline levels to whole clauses, which must stay quotable. A
/// paragraph is taken for a clause if it ends like one and has at least this many words.
const MIN_CLAUSE_WORDS: usize = 6;

/// A paragraph with an outline level and more words than this is a clause however it ends.
const MAX_OUTLINED_WORDS: usize = 25;

/// What lasts from one part of a document to the next.
#[derive(Default)]
pub(super) struct Progress {
    pub(super) blocks: Collector,
    pub(super) numbering: Numbering,
    /// How many paragraphs the parts so far have.
    pub(super) paragraphs: u32,
    /// Whether a picture was met, which tells a scan from an empty document.
    pub(super) has_pictures: bool,
    /// Whether the page and the open tables are certain to be white behind the text.
    pub(super) is_on_white: bool,
    /// The index of each block that is a heading only by its outline level or a derived style.
    pub(super) outlined_headings: Vec<usize>,
    /// The element name and the id of each visible reference to a note.
    pub(super) note_references: BTreeSet<(String, String)>,
}

/// Reads the body, the footnotes or the endnotes.
pub(super) struct PartReader<'a> {
    pub(super) styles: &'a Styles,
    relationships: &'a Relationships,
    pub(super) progress: &'a mut Progress,
    pub(super) places: Places,
    fields: Fields,
    /// How many tables are open.
    pub(super) open_tables: usize,
    pub(super) box_title: BoxTitle,
}

impl<'a> PartReader<'a> {
    pub(super) fn new(
        root: Element<'_>,
        styles: &'a Styles,
        relationships: &'a Relationships,
        progress: &'a mut Progress,
    ) -> Self {
        let places = Places::new(root, progress.paragraphs);
        progress.paragraphs = places.total();
        Self {
            styles,
            relationships,
            progress,
            places,
            fields: Fields::default(),
            open_tables: 0,
            box_title: BoxTitle::None,
        }
    }

    /// Reads the body, a note or a text box. No field reaches from one of these into another.
    pub(super) fn read_story(&mut self, story: Element<'a>) {
        let outer_fields = mem::take(&mut self.fields);
        self.read_blocks(story);
        if self.fields.hide_text() {
            self.warn("the text after a field that never ends");
        }
        self.fields = outer_fields;
    }

    pub(super) fn read_blocks(&mut self, parent: Element<'a>) {
        let mut blocks = Vec::new();
        find_blocks(parent, &mut blocks);
        self.read_with_frames(&blocks);
    }

    /// Reads blocks that follow each other.
    pub(super) fn read_sequence(&mut self, blocks: &[Element<'a>]) {
        let mut contents = Contents::default();
        let mut first_number = None;
        for (index, &block) in blocks.iter().enumerate() {
            let place = self.places.of(block);
            self.progress.blocks.place = Some(place);
            match block.name() {
                "tbl" => self.read_table(block),
                "altChunk" => self.warn("an embedded document"),
                _ => {
                    let style = self.styles.of_paragraph(block);
                    self.read_runs(block, &style, &mut contents);
                    let is_followed = blocks.get(index + 1).is_some_and(|next| next.name() == "p");
                    if is_followed && runs_on(block) {
                        if !contents.text.is_empty() {
                            first_number.get_or_insert(place.first);
                        }
                        continue;
                    }
                    let first = first_number.take().unwrap_or(place.first);
                    self.progress.blocks.place = Some(Place { first, ..place });
                    self.add_paragraph(block, &style, mem::take(&mut contents));
                }
            }
        }
    }

    fn read_runs(&mut self, paragraph: Element<'a>, style: &Style, contents: &mut Contents<'a>) {
        let mut reader = RunReader {
            styles: self.styles,
            paragraph_style: style,
            relationships: self.relationships,
            is_on_white: self.progress.is_on_white,
            fields: &mut self.fields,
            contents,
        };
        reader.read(paragraph, None);
        self.fields.link = None;
    }

    fn add_paragraph(&mut self, paragraph: Element<'a>, style: &Style, contents: Contents<'a>) {
        let is_gone = contents.text.is_empty() && self.has_unseen_mark(paragraph, style);
        if self.box_title == BoxTitle::Awaited(paragraph.index) {
            self.box_title = BoxTitle::Open;
            self.progress.blocks.open_box(contents.text.to_text());
        } else if !is_gone {
            let item = self.count_item(paragraph, style);
            self.add_text(
                style.paragraph.role.unwrap_or(Role::Body),
                item,
                &contents.text,
            );
        }
        for what in contents.text.unread.iter().chain(&contents.unread_objects) {
            self.warn(what);
        }
        self.progress.has_pictures |= contents.has_pictures;
        for (name, id) in contents.note_references {
            self.progress.note_references.insert((name.to_owned(), id));
        }
        // A text box follows its paragraph, so that it splits no sentence.
        for text_box in contents.text_boxes {
            self.read_box(&[text_box]);
        }
    }

    /// Whether an empty paragraph takes up no line, and so gets no number.
    fn has_unseen_mark(&self, paragraph: Element<'a>, style: &Style) -> bool {
        let mark = self.styles.of_run(paragraph.at(&["pPr", "rPr"]), style);
        mark.hidden == Some(true)
            || has_deleted_mark(paragraph)
            || paragraph.at(&["pPr", "sectPr"]).is_some()
    }

    /// Counts a paragraph that belongs to a list.
    fn count_item(&mut self, paragraph: Element<'a>, style: &Style) -> Option<Item> {
        let list = style.paragraph.list.filter(|id| *id != 0)?;
        let numbering = &mut self.progress.numbering;
        let own_level = paragraph
            .at(&["pPr", "numPr"])
            .and_then(|own| own.number_property("ilvl"));
        let style_id = paragraph
            .child("pPr")
            .and_then(|own| own.property("pStyle"));
        let level = own_level
            .or_else(|| numbering.level_of_style(list, &style_id?))
            .or(style.paragraph.list_level)
            .unwrap_or(0);
        Some(Item {
            depth: level.min(MAX_LIST_DEPTH.into()) as u8,
            marker: numbering.count(list, level),
        })
    }

    fn add_text(&mut self, role: Role, item: Option<Item>, inline: &Inline) {
        let text = inline.to_text();
        let label = item.as_ref().and_then(|item| item.marker.label());
        // In a cell, a gap or a row's number says something on its own.
        let is_in_table = self.open_tables > 0;
        if !is_in_table && !Inline::says_something(&text) {
            return;
        }
        if role == Role::ContentsTitle && vocabulary::is_one_of(text.plain(), &CONTENTS_HEADINGS) {
            return;
        }
        if let Some(Item {
            marker: Marker::Unknown,
            ..
        }) = item
        {
            self.warn("the number of the paragraph");
        }
        let blocks = &mut self.progress.blocks;
        if role == Role::Code {
            blocks.begin(Kind::Paragraph);
            blocks.add_code("", &inline.to_code(), 1, 1);
            return;
        }
        let kind = kind_of(role, item.as_ref(), text.plain());
        blocks.begin(kind);
        let shows_number = !is_in_table
            && matches!(
                kind,
                Kind::Item {
                    number: Some(_),
                    ..
                }
            );
        if let Some(label) = label
            && !shows_number
        {
            blocks.text.push(&format!("{label} "), 1);
        }
        inline.write_to(&mut blocks.text);
        let index = blocks.reading.blocks.len();
        blocks.begin(Kind::Paragraph);
        if matches!(role, Role::Outlined(_)) && index < blocks.reading.blocks.len() {
            self.progress.outlined_headings.push(index);
        }
    }

    fn warn(&mut self, what: &str) {
        self.progress.blocks.warn_of_unread_text(what, 1);
    }
}

/// A paragraph's place in a list.
struct Item {
    depth: u8,
    marker: Marker,
}

fn kind_of(role: Role, item: Option<&Item>, text: &str) -> Kind {
    let words = length_in_words(text);
    let is_clause = words >= MIN_CLAUSE_WORDS && text.ends_with(['.', ';', ':', ',', '。']);
    let is_numbered = item.is_some_and(|item| item.marker.label().is_some());
    match (role, item) {
        (Role::Heading(level), _) if !(is_clause && is_numbered) => Kind::Heading(level),
        (Role::Outlined(level), _) if !is_clause && words <= MAX_OUTLINED_WORDS => {
            Kind::Heading(level)
        }
        (_, Some(item)) => Kind::Item {
            depth: item.depth,
            number: match item.marker {
                Marker::Number { number, .. } => Some(number),
                _ => None,
            },
        },
        (Role::Item, None) => Kind::Item {
            depth: 0,
            number: None,
        },
        _ => Kind::Paragraph,
    }
}

/// Collects the paragraphs, tables and embedded documents in `parent`, whatever wraps them.
pub(super) fn find_blocks<'a>(parent: Element<'a>, found: &mut Vec<Element<'a>>) {
    for child in parent.children().map(Element::first_alternative) {
        match child.name() {
            "p" | "tbl" | "altChunk" => found.push(child),
            "del" | "moveFrom" => {}
            "sdt" if shows_placeholder(child) => {}
            _ => find_blocks(child, found),
        }
    }
}

/// Whether a paragraph's text goes on in the next one. That is so if the mark at its end is
/// deleted, and for a large initial letter, which Word stores as a paragraph of its own.
fn runs_on(paragraph: Element<'_>) -> bool {
    let frame = paragraph.at(&["pPr", "framePr"]);
    let initial = frame.and_then(|frame| frame.attribute("dropCap"));
    has_deleted_mark(paragraph) || initial.is_some_and(|kind| kind != "none")
}

fn has_deleted_mark(paragraph: Element<'_>) -> bool {
    let mark = paragraph.at(&["pPr", "rPr"]);
    mark.is_some_and(|mark| mark.child("del").or(mark.child("moveFrom")).is_some())
}
