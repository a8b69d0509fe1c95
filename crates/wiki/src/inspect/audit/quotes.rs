//! Finds the quotes that a model gave for a block of a page.

use evidence::{Digest, normalize::without_whitespace, with_code_spans};

use crate::bundle::{
    lock::{Part, Record, Sentence},
    page::{Block, markers::CHANGE_MARK},
};

/// The quotes behind a passage's claims.
pub(super) fn of_claims(record: &Record, passage: Digest) -> Vec<String> {
    let worded = record.wording.iter().find(|it| it.passage == passage);
    let claims = worded.into_iter().flat_map(|worded| &worded.claims);
    claims.flat_map(|claim| claim.quotes.clone()).collect()
}

/// The sentence of the page's article that `block` shows, with the part that it belongs to. Of
/// several with the same words, it is the one that quotes the block's first `passage`.
pub(super) fn sentence_of<'a>(
    record: &'a Record,
    block: &Block,
    passage: Option<Digest>,
) -> Option<(&'a Part, &'a Sentence)> {
    // A row's bars are no part of its words.
    let words = |text: &str| without_whitespace(text).replace('|', "");
    let shown = words(&block.plain());
    let mark = words(&Block::new(CHANGE_MARK).plain());
    let shown = shown.strip_suffix(&mark).unwrap_or(&shown);
    let mut alike = Vec::new();
    for part in record.article.as_ref()?.parts() {
        for sentence in &part.sentences {
            if words(with_code_spans(&sentence.text).plain()) == shown {
                alike.push((part, sentence));
            }
        }
    }
    let quotes_other = |it: &Sentence| it.support.first().map(|it| it.passage) != passage;
    alike.into_iter().min_by_key(|(_, it)| quotes_other(it))
}
