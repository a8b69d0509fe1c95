//! Finds the lines in bold type that title what follows them, and how far each of them reaches.

use std::{ops::Range, sync::Arc};

use evidence::{Block, Content};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::format::Reading;

/// A longer line is a statement that its author stresses.
const MAX_BOLD_TITLE_BYTES: usize = 120;

/// How far a title reaches at most. A heading, a rule or the next title ends it sooner.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// It covers the next block, and the lists, listings and tables directly after that.
    NextBlock,
    /// It starts a quote or a box, and covers the rest of it.
    Container,
}

struct OpenTitle {
    /// The index of the title's block.
    index: usize,
    depth: usize,
    reach: Reach,
}

/// Watches the parser's events. It notes the titles in the reading, and changes no block.
#[derive(Default)]
pub(super) struct BoldTitles {
    /// How many tags are open.
    depth: usize,
    open: Option<OpenTitle>,
    /// Where the latest paragraph stands in the text.
    paragraph: Range<usize>,
    is_bold: bool,
    starts_quote: bool,
    follows_quote_start: bool,
    /// How many blocks there were when the latest paragraph or block of HTML started.
    blocks_before: usize,
}

impl BoldTitles {
    /// Takes note of an event at `range` in `text`, after its blocks were added to `reading`.
    pub(super) fn watch(
        &mut self,
        event: &Event<'_>,
        range: Range<usize>,
        text: &str,
        reading: &mut Reading,
    ) {
        match event {
            Event::Start(tag) => {
                self.start(tag, range, text, reading);
                self.depth += 1;
            }
            Event::End(tag) => {
                self.depth -= 1;
                self.end(*tag, &text[range], reading);
            }
            Event::Rule => self.close(reading),
            _ => {}
        }
        self.follows_quote_start = matches!(event, Event::Start(Tag::BlockQuote(_)));
    }

    fn start(&mut self, tag: &Tag<'_>, range: Range<usize>, text: &str, reading: &mut Reading) {
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => {
                let is_over = self.open.as_ref().is_some_and(|open| {
                    open.reach == Reach::NextBlock
                        && open.depth == self.depth
                        && reading.blocks.len() > open.index + 1
                });
                if is_over {
                    self.close(reading);
                }
                self.paragraph = range;
                self.is_bold = false;
                self.starts_quote = self.follows_quote_start;
                self.blocks_before = reading.blocks.len();
            }
            Tag::Strong if range.start == self.paragraph.start => {
                let rest = text.get(range.end..self.paragraph.end);
                self.is_bold |= rest.is_some_and(|rest| matches!(rest.trim(), "" | ":" | "："));
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, markup: &str, reading: &mut Reading) {
        if self
            .open
            .as_ref()
            .is_some_and(|open| self.depth < open.depth)
        {
            self.close(reading);
        }
        let index = self.blocks_before;
        let Some([block]) = reading.blocks.get(index..) else {
            return;
        };
        let is_bold = matches!(tag, TagEnd::Paragraph | TagEnd::HtmlBlock)
            && (self.is_bold || is_bold_in_html(markup, &block.plain()));
        if !is_bold {
            return;
        }
        let before = reading.blocks[..index].last();
        let starts_box =
            block.label.is_some() && !before.is_some_and(|last| share_box(last, block));
        let reach = if self.starts_quote || starts_box {
            Reach::Container
        } else {
            Reach::NextBlock
        };
        // A title further in, as in a list's item, stays part of what the outer one titles.
        let is_inner = (self.open.as_ref()).is_some_and(|open| open.depth < self.depth);
        if reads_as_title(block) && !is_inner {
            self.close_before(index, reading);
            self.open = Some(OpenTitle {
                index,
                depth: self.depth,
                reach,
            });
        }
    }

    /// Ends the open title after the last block so far.
    pub(super) fn close(&mut self, reading: &mut Reading) {
        self.close_before(reading.blocks.len(), reading);
    }

    fn close_before(&mut self, end: usize, reading: &mut Reading) {
        let Some(open) = self.open.take() else {
            return;
        };
        let Some([title, rest @ ..]) = reading.blocks.get(open.index..end) else {
            return;
        };
        let is_covered = |block: &&Block| block.heading().is_none() && share_box(title, block);
        let count = rest.iter().take_while(is_covered).count();
        if count > 0 {
            let key = (title.place, title.plain().into_owned());
            reading.bold_titles.insert(key, count);
        }
    }
}

/// Whether two blocks stand in the very same box, or in none. Two boxes may have equal titles.
fn share_box(one: &Block, other: &Block) -> bool {
    one.label.as_ref().map(Arc::as_ptr) == other.label.as_ref().map(Arc::as_ptr)
}

fn reads_as_title(block: &Block) -> bool {
    matches!(&block.content, Content::Paragraph(text)
        if text.plain().len() <= MAX_BOLD_TITLE_BYTES && !text.plain().ends_with(['.', '。']))
}

/// Whether `markup` has all of its `text` in one element for bold type.
fn is_bold_in_html(markup: &str, text: &str) -> bool {
    let encloses = |name: &&str| markup.contains(&format!("<{name}>{text}</{name}>"));
    ["b", "strong"].iter().any(encloses)
}
