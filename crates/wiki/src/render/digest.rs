//! Writes what stands in for an article: a definition, a table of sources, and excerpts.

use super::{
    PageWriter,
    quotation::{inline, quoted},
    table_head, validity,
};
use crate::{
    bundle::page::{
        Block, Role,
        markers::{EXCERPTS_HEADING, SUMMARIES_HEADING},
    },
    plan::topics::Extract,
    wording::Cited,
};

impl PageWriter<'_> {
    pub(super) fn definition(&self) -> Option<Block> {
        Some(self.excerpt(self.page.gathered.definition.as_ref()?))
    }

    /// What other sources than the page's own say.
    pub(super) fn digest(&self) -> Vec<Block> {
        let gathered = &self.page.gathered;
        let mut blocks = self.summaries();
        if !gathered.excerpts.is_empty() {
            blocks.push(Block::new(EXCERPTS_HEADING));
            blocks.extend(gathered.excerpts.iter().map(|it| self.excerpt(it)));
        }
        blocks
    }

    fn passage_of(&self, extract: &Extract) -> Cited<'_> {
        Cited::from(&self.page.gathered.picks[extract.pick])
    }

    fn excerpt(&self, extract: &Extract) -> Block {
        let passages = [self.passage_of(extract)];
        let quote = quoted(&extract.quotation, &|text| self.with_code_links(text));
        self.cited_block(&quote, &passages, "", Role::Excerpt)
    }

    /// A table of the other sources that are mainly about the subject, oldest first.
    fn summaries(&self) -> Vec<Block> {
        let date_of = |extract: &Extract| {
            let validity = &self.plan.validities[self.passage_of(extract).source];
            validity.date.as_deref()
        };
        let mut summaries: Vec<_> = self.page.gathered.summaries.iter().collect();
        summaries.retain(|it| !self.page.own.contains(&self.passage_of(it).source));
        if summaries.is_empty() {
            return Vec::new();
        }
        summaries.sort_by_key(|summary| (date_of(summary).is_none(), date_of(summary)));
        let has_dates = date_of(summaries[0]).is_some();

        let mut heads = vec!["Source".to_owned(), "In its own words".to_owned()];
        if has_dates {
            heads.insert(0, "Date".to_owned());
        }
        let mut blocks = vec![Block::new(SUMMARIES_HEADING), table_head(&heads)];
        for summary in summaries {
            let cited = self.passage_of(summary);
            let mut name = self.source_name(cited.source);
            if let Some(mark) = validity::source_mark(self.plan, cited.source, &self.page.path) {
                name = format!("{name}, {mark}");
            }
            let mut cells = vec![
                name.replace('|', "\\|"),
                inline(&summary.quotation, &|text| self.with_code_links(text)),
            ];
            if has_dates {
                cells.insert(0, date_of(summary).unwrap_or_default().to_owned());
            }
            blocks.push(self.cited_row(&cells, &[cited], Role::Excerpt));
        }
        blocks
    }
}
