//! Reads text boxes and framed notes, whose title labels the rest of their text.

use std::mem;

use evidence::{ends_sentence, length_in_words};

use super::{
    body::{PartReader, find_blocks},
    fields::Fields,
    runs::{Contents, RunReader},
    styles::Role,
};
use crate::format::office::{Element, Relationships};

/// The first paragraph of a box is its title only if it has at most this many words.
const MAX_TITLE_WORDS: usize = 8;

/// How far the title of the innermost box has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BoxTitle {
    None,
    /// The paragraph with this element index is the title.
    Awaited(u32),
    /// The title labels the blocks that are being read.
    Open,
}

impl<'a> PartReader<'a> {
    /// Reads the content of a text box, or the cells of a table that only frames its text.
    pub(super) fn read_box(&mut self, contents: &[Element<'a>]) {
        let title = self.title_of(contents);
        let outer = mem::replace(&mut self.box_title, title);
        for content in contents {
            self.read_story(*content);
        }
        if self.box_title == BoxTitle::Open {
            self.progress.blocks.close_box();
        }
        self.box_title = outer;
    }

    /// A box has a title if it starts with a few words that are no sentence, and has a sentence or
    /// a list after them. A box of short lines alone is an address or part of a drawing.
    pub(super) fn title_of(&self, contents: &[Element<'a>]) -> BoxTitle {
        let mut blocks = Vec::new();
        for content in contents {
            find_blocks(*content, &mut blocks);
        }
        let mut paragraphs = blocks
            .into_iter()
            .take_while(|block| block.name() == "p")
            .map(|paragraph| (paragraph, self.preview(paragraph)))
            .filter(|(_, text)| !text.is_empty());
        let Some((first, title)) = paragraphs.next() else {
            return BoxTitle::None;
        };
        let format = |paragraph| self.styles.of_paragraph(paragraph).paragraph;
        let is_item = |paragraph| format(paragraph).list.is_some_and(|id| id != 0);
        let is_title = self.open_tables == 0
            && matches!(format(first).role, None | Some(Role::Body))
            && !is_item(first)
            && length_in_words(&title) <= MAX_TITLE_WORDS
            && !title.ends_with(['.', ',', ';', '。'])
            && paragraphs.any(|(paragraph, text)| ends_sentence(&text) || is_item(paragraph));
        if is_title {
            BoxTitle::Awaited(first.index)
        } else {
            BoxTitle::None
        }
    }

    /// The plain text of a paragraph, which is not counted as read.
    fn preview(&self, paragraph: Element<'a>) -> String {
        let mut contents = Contents::default();
        let mut reader = RunReader {
            styles: self.styles,
            paragraph_style: &self.styles.of_paragraph(paragraph),
            relationships: &Relationships::default(),
            fields: &mut Fields::default(),
            contents: &mut contents,
        };
        reader.read(paragraph, None);
        contents.text.to_text().plain().to_owned()
    }
}
