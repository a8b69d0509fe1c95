//! Writes an overview as paragraphs. Each sentence ends in the footnotes of its sources.

use std::collections::{BTreeMap, BTreeSet};

use evidence::{Digest, with_code_spans};

use crate::bundle::{
    lock::{Rendered, Sentence, SourceSection},
    page::escape,
};

const SENTENCES_PER_PARAGRAPH: usize = 5;

/// The headings and paragraphs of an overview, for a page with these `sections`.
pub(super) fn blocks(sentences: &[Sentence], sections: &[SourceSection]) -> Vec<Rendered> {
    let footnotes = footnotes_by_passage(sections);
    let continues_group = |sentence: &Sentence, next: &Sentence| {
        next.heading.is_empty() || sentence.heading == next.heading
    };
    let mut blocks = Vec::new();
    for group in sentences.chunk_by(continues_group) {
        let heading = &group[0].heading;
        if !heading.is_empty() {
            blocks.push(Rendered::Text(escape::heading(2, &escape::plain(heading))));
        }
        for sentences in group.chunks(SENTENCES_PER_PARAGRAPH) {
            blocks.push(paragraph(sentences, &footnotes));
        }
    }
    blocks
}

/// For each passage, the footnote label of the first section that cites it.
fn footnotes_by_passage(sections: &[SourceSection]) -> BTreeMap<Digest, &str> {
    let mut footnotes = BTreeMap::new();
    for section in sections {
        for passage in section.blocks.iter().filter_map(Rendered::passage) {
            footnotes.entry(passage).or_insert(section.id.as_str());
        }
    }
    footnotes
}

fn paragraph(sentences: &[Sentence], footnotes: &BTreeMap<Digest, &str>) -> Rendered {
    let mut draws_on = Vec::new();
    let mut texts = Vec::new();
    for sentence in sentences {
        let ids: BTreeSet<_> = sentence
            .passages
            .iter()
            .filter_map(|passage| footnotes.get(passage))
            .collect();
        let mut text = escape::styled(&with_code_spans(&sentence.text));
        for id in ids {
            text.push_str(&format!("[^{id}]"));
        }
        texts.push(text);
        draws_on.extend_from_slice(&sentence.passages);
    }
    Rendered::Overview {
        draws_on,
        text: escape::at_line_start(texts.join(" ")),
    }
}
