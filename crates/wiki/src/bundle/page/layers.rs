//! Separates a page's structure, which the sources decide, from its wording, which a model may.

use super::{
    Block,
    markers::{DIGEST_NOTICE, is_exhibit_link, opens_source_section},
};

/// The blocks of a page's body, sorted into structure and wording.
pub(crate) struct Layers<'a> {
    /// Each cited passage once, in order.
    pub(crate) citations: Vec<String>,
    /// Headings, facts, code, tables, links and people's text, with the citations among them.
    pub(crate) structure: Vec<String>,
    /// The wording of the overview, and then of each cited passage.
    pub(crate) wording: Vec<Vec<&'a str>>,
}

impl<'a> Layers<'a> {
    pub(crate) fn of(body: &'a [Block]) -> Self {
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
            let heads_overview = block.is_section_heading() && is_overview_text(index + 1);
            let is_overview =
                is_overview_text(index) || heads_overview || block.text == DIGEST_NOTICE;
            // A lead-in is left out where the claim already quotes it, so it depends on the
            // wording.
            let is_lead_in = block.is_quotation() && body.get(index + 1).is_some_and(is_exhibit);
            if block.citation.is_some() || is_lead_in || is_overview {
                layers.wording[layers.citations.len()].push(&block.text);
            } else {
                layers.structure.push(block.text.clone());
            }
        }
        layers
    }
}

/// Whether a block is a listing, a table, or a link that stands for one.
fn is_exhibit(block: &Block) -> bool {
    block.is_code() || block.text.starts_with('|') || is_exhibit_link(&block.text)
}
