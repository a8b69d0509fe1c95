//! One passage on a page: its claim, then its code and tables with their lead-ins.

use evidence::{Block, Content, Passage, Text, ends_sentence};

use crate::{
    lock::{Rendered, Wording},
    page::{Citation, escape, target_of},
    quotation::{Excerpt, Quotation, is_short_exhibit, lead_in},
};

/// Ends a quotation that stops short of its sentence or list.
pub(crate) const CUT_MARK: &str = " …";

pub(super) struct PassageWriter<'a> {
    id: &'a str,
    /// The source's path, from the page.
    resource: String,
    blocks: Vec<Rendered>,
}

impl<'a> PassageWriter<'a> {
    pub(super) fn new(id: &'a str, resource: String) -> Self {
        Self { id, resource, blocks: Vec::new() }
    }

    pub(super) fn text(&mut self, markdown: String) {
        self.blocks.push(Rendered::Text(markdown));
    }

    pub(super) fn finish(self) -> Vec<Rendered> {
        self.blocks
    }

    /// The claim, and every exhibit of the passage.
    pub(super) fn whole(&mut self, passage: &Passage, quotation: Option<&Quotation>) {
        self.claim(passage, quotation);
        let mut just_shown = quotation
            .filter(|quotation| quotation.items.is_empty())
            .and_then(|quotation| quotation.sentence.clone());
        for (index, exhibit) in exhibits(passage) {
            let lead_in = lead_in(&passage.blocks[..index]);
            if let Some(lead_in) = lead_in.filter(|lead_in| Some(lead_in) != just_shown.as_ref()) {
                self.text(format!("> {}", excerpt(&lead_in)));
            }
            just_shown = None;
            self.exhibit(exhibit);
        }
    }

    /// The claim, and only an exhibit that it cannot do without.
    pub(super) fn excerpt(&mut self, passage: &Passage, quotation: Option<&Quotation>) {
        self.claim(passage, quotation);
        let sentence = quotation.and_then(|quotation| quotation.sentence.as_ref());
        let completes = |(index, _): &(usize, &Block)| match sentence {
            Some(sentence) => {
                !ends_sentence(sentence.text.plain())
                    && lead_in(&passage.blocks[..*index]).as_ref() == Some(sentence)
            }
            None => quotation.is_none(),
        };
        if let Some((_, exhibit)) = exhibits(passage).find(completes) {
            self.exhibit(exhibit);
        }
    }

    fn claim(&mut self, passage: &Passage, quotation: Option<&Quotation>) {
        let wording = quotation.map_or_else(|| format!("{}:", exhibit_name(&passage.blocks[0])), quoted);
        let text = format!("{wording}{}", Citation::new(self.id, &self.resource, passage.place));
        self.blocks.push(Rendered::Claim { passage: passage.digest, wording: Wording::Quoted, text });
    }

    fn exhibit(&mut self, block: &Block) {
        self.text(match &block.content {
            Content::Code { language, text } if is_short_exhibit(block) => escape::code_block(language, text),
            Content::Table(rows) if is_short_exhibit(block) => table(rows),
            _ => {
                let lines = block.plain().lines().count();
                let length = if lines == 1 { "one long line".to_owned() } else { format!("{lines} lines") };
                format!("[{}, {length}]({})", exhibit_name(block), target_of(&self.resource, block.place))
            }
        });
    }
}

fn exhibits(passage: &Passage) -> impl Iterator<Item = (usize, &Block)> {
    passage.blocks.iter().enumerate().filter(|(_, block)| block.is_exhibit())
}

fn exhibit_name(block: &Block) -> &'static str {
    if matches!(block.content, Content::Table(_)) { "Table" } else { "Code" }
}

fn excerpt(excerpt: &Excerpt) -> String {
    escape::at_line_start(escape::styled(&excerpt.text)) + if excerpt.is_cut { CUT_MARK } else { "" }
}

fn quoted(quotation: &Quotation) -> String {
    let mut lines: Vec<_> =
        quotation.sentence.iter().map(|sentence| format!("> {}", excerpt(sentence))).collect();
    if !lines.is_empty() && !quotation.items.is_empty() {
        lines.push(">".to_owned());
    }
    let outermost = quotation.items.first().map_or(0, |item| item.depth);
    let mut deepest_allowed = 0;
    for item in &quotation.items {
        let depth = item.depth.saturating_sub(outermost).min(deepest_allowed);
        deepest_allowed = depth + 1;
        let marker = item.number.map_or("-".to_owned(), |number| format!("{number}."));
        lines.push(format!("> {}{marker} {}", "    ".repeat(depth.into()), excerpt(&item.text)));
    }
    lines.join("\n")
}

fn table(rows: &[Vec<Text>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let cell = |row: &[Text], column: usize| {
        row.get(column).map(escape::styled).unwrap_or_default().replace('|', "\\|")
    };
    let line = |row: &Vec<Text>| {
        (0..columns).map(|column| format!("| {} ", cell(row, column))).collect::<String>() + "|"
    };
    let mut lines: Vec<_> = rows.iter().map(line).collect();
    lines.insert(1, "|---".repeat(columns) + "|");
    lines.join("\n")
}
