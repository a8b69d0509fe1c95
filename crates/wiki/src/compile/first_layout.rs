//! What the one compile needs that brings a page from the first release's layout to today's.

use std::collections::BTreeSet;

use evidence::{normalize::without_whitespace, with_code_spans};

use crate::bundle::{
    lock::{Kind, Record, Rendering},
    merge::origins,
    page::{Block, Page, Role},
};

/// Takes the sentences that people have changed or deleted out of a page's overview.
///
/// The first release wrote an overview in whole paragraphs, and today each sentence is a block. So
/// a merge would not see that these sentences are the ones that people did not want.
pub(super) fn forget_replaced_sentences(record: &mut Record, file: &Page) {
    let base = record.rendering.base();
    let kept = origins(&base, &file.body).into_iter().zip(&file.body);
    let kept_text =
        text_of(kept.filter_map(|(origin, block)| origin.is_unedited().then_some(block)));
    if let Some(article) = &mut record.article {
        for section in &mut article.sections {
            section.retain(|sentence| {
                kept_text.contains(&without_whitespace(with_code_spans(&sentence.text).plain()))
            });
        }
        article.sections.retain(|section| !section.parts.is_empty());
    }
}

/// Whether a verification of `file` holds for `rendering` too. It does if the new layout quotes the
/// same passages, and has no word of a model that the file lacks.
pub(super) fn keeps_verification(record: &Record, file: &Page, rendering: &Rendering) -> bool {
    let old = &record.rendering;
    if !old.first_layout || rendering.kind != Kind::Concept || old.sources != rendering.sources {
        return false;
    }
    let known: BTreeSet<_> = old.blocks().map(|imprint| imprint.digest).collect();
    let verified_text = text_of(file.body.iter());
    rendering
        .blocks()
        .filter(|block| matches!(block.imprint.role, Role::Claim | Role::Sentence))
        .all(|block| {
            known.contains(&block.imprint.digest)
                || verified_text.contains(&without_whitespace(&block.plain()))
        })
}

fn text_of<'a>(blocks: impl Iterator<Item = &'a Block>) -> String {
    blocks
        .map(|block| without_whitespace(&block.plain()))
        .collect()
}
