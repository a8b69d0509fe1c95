//! Writes a model's article or overview, with today's citations on each sentence that still holds.
//!
//! Each sentence has a line of its own. Markdown joins those of a paragraph, and git and people's
//! edits can tell them apart.

use std::collections::BTreeSet;

use evidence::{Content, with_code_spans};

use super::{PageWriter, table_head};
use crate::{
    bundle::{
        lock::{Article, Part, PartKind, Sentence},
        page::{
            Block, Role, escape,
            markers::{CHANGE_MARK, CODE_LABEL},
        },
    },
    wording::{Cited, Grounding},
};

impl PageWriter<'_> {
    /// The article's blocks. There are none if no sentence of it holds any more.
    pub(super) fn article(&self, article: &Article) -> Vec<Block> {
        let mut writer = ArticleWriter {
            page: self,
            linked: BTreeSet::new(),
            blocks: Vec::new(),
        };
        for section in &article.sections {
            let start = writer.blocks.len();
            for part in &section.parts {
                writer.part(part, start);
            }
            if writer.blocks.len() > start && !section.heading.is_empty() {
                let heading = escape::heading(2, &styled(&section.heading));
                writer.blocks.insert(start, Block::new(heading));
            }
        }
        writer.blocks
    }
}

struct ArticleWriter<'a> {
    page: &'a PageWriter<'a>,
    /// The pages that have been linked already. One link to each is enough.
    linked: BTreeSet<usize>,
    blocks: Vec<Block>,
}

impl ArticleWriter<'_> {
    /// Writes a part of the section whose first block has the index `section_start`.
    fn part(&mut self, part: &Part, section_start: usize) {
        let start = self.blocks.len();
        for sentence in &part.sentences {
            let Some(grounding) = self.page.wording.ground(sentence, self.page.page) else {
                continue;
            };
            let passages = grounding.passages();
            let mut cells = self.cells(sentence, &grounding);
            let block = match part.kind {
                PartKind::Code => return self.listing(sentence, passages[0], section_start),
                PartKind::Table => {
                    cells.iter_mut().for_each(|it| *it = it.replace('|', "\\|"));
                    self.page.cited_row(&cells, &passages, Role::Sentence)
                }
                PartKind::List => self.sentence("- ", &cells, &passages),
                PartKind::Paragraph | PartKind::Conflict if self.blocks.len() > start => {
                    self.sentence("", &cells, &passages).tight()
                }
                PartKind::Paragraph | PartKind::Conflict => self.sentence("", &cells, &passages),
            };
            self.blocks.push(block.showing(&sentence.text));
        }
        if part.kind == PartKind::Table && self.blocks.len() > start {
            let heads = part.columns.iter().map(|it| styled(it).replace('|', "\\|"));
            self.blocks
                .insert(start, table_head(&Vec::from_iter(heads)));
        }
    }

    fn sentence(&self, bullet: &str, cells: &[String], passages: &[Cited<'_>]) -> Block {
        let text = format!("{bullet}{}", escape::at_line_start(cells.join(" ")));
        self.page.cited_block(&text, passages, "", Role::Sentence)
    }

    /// The Markdown of the sentence's cells, with links and with its mark if it has one.
    fn cells(&mut self, sentence: &Sentence, grounding: &Grounding<'_>) -> Vec<String> {
        let source = grounding.of_quotes[0].source;
        let mut cells = Vec::new();
        for cell in sentence.cells() {
            cells.push(
                self.page
                    .with_all_links(&with_code_spans(cell), source, &mut self.linked),
            );
        }
        if grounding.is_changed
            && let Some(last) = cells.last_mut()
        {
            last.push_str(CHANGE_MARK);
        }
        cells
    }

    /// Copies the listing that `sentence` quotes. It gets a citation of its own, unless the block
    /// before it in its section has that one.
    fn listing(&mut self, sentence: &Sentence, cited: Cited<'_>, section_start: usize) {
        let listing = cited.find_listing(&sentence.support[0].quote);
        let Some(Content::Code { language, text }) = listing.map(|(_, it)| &it.content) else {
            return;
        };
        let before = self.blocks[section_start..].last();
        if !before.is_some_and(|it| it.imprint.passages.contains(&cited.passage.digest)) {
            let label = format!("{CODE_LABEL}:");
            let block = self.page.cited_block(&label, &[cited], "", Role::Excerpt);
            self.blocks.push(block);
        }
        self.blocks
            .push(Block::new(escape::code_block(language, text)));
    }
}

/// A model's words as Markdown.
fn styled(words: &str) -> String {
    escape::styled(&with_code_spans(words))
}
