//! A body taken apart into what the sources decide and what a model may word.

use super::Block;

/// Stands where a model's overview would.
pub const DIGEST_NOTICE: &str = "*A cited digest: each claim is a quotation from its source.*";

/// Whether a block is the heading of one source's section. The overview ends at the first.
pub fn opens_source_section(markdown: &str) -> bool {
    markdown.starts_with("## From ") || markdown.starts_with("## [")
}

pub struct Layers<'a> {
    /// Each cited passage once, in order.
    pub citations: Vec<String>,
    /// Headings, facts, code, tables, links and people's text, with the citations among them.
    pub structure: Vec<String>,
    /// The wording of the overview, and then of each cited passage.
    pub wording: Vec<Vec<&'a str>>,
}

impl<'a> Layers<'a> {
    pub fn of(body: &'a [Block]) -> Self {
        let mut layers = Self {
            citations: Vec::new(),
            structure: Vec::new(),
            wording: vec![Vec::new()],
        };
        let overview_end = body
            .iter()
            .position(|block| opens_source_section(&block.text))
            .unwrap_or(0);
        let is_overview_text =
            |index: usize| index < overview_end && !body[index].footnotes().is_empty();
        for (index, block) in body.iter().enumerate() {
            if let Some(citation) = block.citation.as_ref().map(ToString::to_string)
                && layers.citations.last() != Some(&citation)
            {
                layers.structure.push(citation.clone());
                layers.citations.push(citation);
                layers.wording.push(Vec::new());
            }
            let is_overview = is_overview_text(index)
                || block.text.starts_with("## ") && is_overview_text(index + 1)
                || block.text == DIGEST_NOTICE;
            // A lead-in is left out where the claim already quotes it, so it goes with the wording.
            let is_lead_in = block.is_quotation() && body.get(index + 1).is_some_and(is_exhibit);
            match layers.wording.last_mut() {
                Some(wording) if block.citation.is_some() || is_lead_in || is_overview => {
                    wording.push(&block.text)
                }
                _ => layers.structure.push(block.text.clone()),
            }
        }
        layers
    }
}

fn is_exhibit(block: &Block) -> bool {
    block.is_code()
        || ["|", "[Code, ", "[Table, "]
            .iter()
            .any(|start| block.text.starts_with(start))
}
