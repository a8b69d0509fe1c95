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

    /// Reads blocks among which paragraphs with a border form boxes. A bold title starts each box.
    pub(super) fn read_with_frames(&mut self, mut blocks: &[Element<'a>]) {
        while self.box_title == BoxTitle::None
            && let Some(start) = blocks.iter().position(|block| self.heads_frame(*block))
        {
            let is_inside =
                |block: &&Element<'a>| self.is_framed(**block) && !self.heads_frame(**block);
            let end = start + 1 + blocks[start + 1..].iter().take_while(is_inside).count();
            self.read_sequence(&blocks[..start]);
            self.box_title = self.title_among(&blocks[start..end]);
            self.read_sequence(&blocks[start..end]);
            if mem::replace(&mut self.box_title, BoxTitle::None) == BoxTitle::Open {
                self.progress.blocks.close_box();
            }
            blocks = &blocks[end..];
        }
        self.read_sequence(blocks);
    }

    /// A heading ends a box even if it has a border itself.
    fn is_framed(&self, block: Element<'a>) -> bool {
        let format = self.styles.of_paragraph(block).paragraph;
        block.name() == "p"
            && format.framed == Some(true)
            && !matches!(format.role, Some(Role::Heading(_) | Role::Outlined(_)))
    }

    fn heads_frame(&self, block: Element<'a>) -> bool {
        if !self.is_framed(block) {
            return false;
        }
        let contents = self.preview(block);
        !contents.has_regular_text && self.can_be_title(block, contents.text.to_text().plain())
    }

    fn can_be_title(&self, paragraph: Element<'a>, text: &str) -> bool {
        let role = self.styles.of_paragraph(paragraph).paragraph.role;
        self.open_tables == 0
            && matches!(role, None | Some(Role::Body))
            && !self.is_item(paragraph)
            && !text.is_empty()
            && length_in_words(text) <= MAX_TITLE_WORDS
            && !text.ends_with(['.', ',', ';', '。'])
    }

    fn is_item(&self, paragraph: Element<'a>) -> bool {
        let list = self.styles.of_paragraph(paragraph).paragraph.list;
        list.is_some_and(|id| id != 0)
    }

    /// A box has a title if it starts with a few words that are no sentence, and has a sentence or
    /// a list after them. A box of short lines alone is an address or part of a drawing.
    pub(super) fn title_of(&self, contents: &[Element<'a>]) -> BoxTitle {
        let mut blocks = Vec::new();
        for content in contents {
            find_blocks(*content, &mut blocks);
        }
        self.title_among(&blocks)
    }

    fn title_among(&self, blocks: &[Element<'a>]) -> BoxTitle {
        let mut paragraphs = blocks
            .iter()
            .copied()
            .take_while(|block| block.name() == "p")
            .map(|paragraph| (paragraph, self.preview(paragraph).text.to_text()))
            .filter(|(_, text)| !text.is_empty());
        let Some((first, title)) = paragraphs.next() else {
            return BoxTitle::None;
        };
        let is_title = self.can_be_title(first, title.plain())
            && paragraphs
                .any(|(paragraph, text)| ends_sentence(text.plain()) || self.is_item(paragraph));
        if is_title {
            BoxTitle::Awaited(first.index)
        } else {
            BoxTitle::None
        }
    }

    /// What a paragraph holds, which is not counted as read.
    fn preview(&self, paragraph: Element<'a>) -> Contents<'a> {
        let mut contents = Contents::default();
        let mut reader = RunReader {
            styles: self.styles,
            paragraph_style: &self.styles.of_paragraph(paragraph),
            relationships: &Relationships::default(),
            is_on_white: self.progress.is_on_white,
            fields: &mut Fields::default(),
            contents: &mut contents,
        };
        reader.read(paragraph, None);
        contents
    }
}
