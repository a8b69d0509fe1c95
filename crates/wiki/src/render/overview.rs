//! Writes an overview as paragraphs. Each sentence ends in the footnotes of its sources.

use std::collections::{BTreeMap, BTreeSet};

use evidence::with_code_spans;

use crate::bundle::{
    lock::{Rendered, Sentence, SourceSection},
    page::escape,
};

const SENTENCES_PER_PARAGRAPH: usize = 5;

pub(super) fn blocks(sentences: &[Sentence], sections: &[SourceSection]) -> Vec<Rendered> {
    let cited = sections.iter().rev().flat_map(|section| {
        section
            .blocks
            .iter()
            .filter_map(|block| Some((block.passage()?, section.id.as_str())))
    });
    let ids: BTreeMap<_, _> = cited.collect();
    let with_footnotes = |sentence: &Sentence| {
        let sources: BTreeSet<_> = sentence
            .passages
            .iter()
            .filter_map(|passage| ids.get(passage))
            .collect();
        escape::styled(&with_code_spans(&sentence.text))
            + &sources
                .into_iter()
                .map(|id| format!("[^{id}]"))
                .collect::<String>()
    };
    let mut blocks = Vec::new();
    for group in sentences
        .chunk_by(|sentence, next| next.heading.is_empty() || sentence.heading == next.heading)
    {
        let heading = &group[0].heading;
        if !heading.is_empty() {
            blocks.push(Rendered::Text(escape::heading(2, &escape::plain(heading))));
        }
        blocks.extend(group.chunks(SENTENCES_PER_PARAGRAPH).map(|paragraph| {
            Rendered::Overview {
                draws_on: paragraph
                    .iter()
                    .flat_map(|sentence| sentence.passages.iter().copied())
                    .collect(),
                text: escape::at_line_start(
                    paragraph
                        .iter()
                        .map(with_footnotes)
                        .collect::<Vec<_>>()
                        .join(" "),
                ),
            }
        }));
    }
    blocks
}
