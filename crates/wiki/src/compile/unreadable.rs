//! Keeps what a page has from a source that cannot be read now, such as a file that is being saved.

use crate::{
    bundle::{
        lock::{Record, Rendering},
        page::{Block, Page},
    },
    corpus::Corpus,
};

/// Whether a live page draws on a source that cannot be read now.
pub(super) fn is_cited_by(record: &Record, corpus: &Corpus) -> bool {
    let rendering = &record.rendering;
    let mut sources = rendering.sources.iter();
    !rendering.orphan && sources.any(|source| corpus.is_unreadable(&source.path))
}

/// The page as its `file` has it, with only the sections that `fresh` has for the same sources.
pub(super) fn keep_last(record: &Record, file: &Page, fresh: Option<Rendering>) -> Rendering {
    let mut last = record.rendering.with_text_of(&file.body);
    let Some(fresh) = fresh else {
        return last;
    };
    for (source, section) in fresh.sources.into_iter().zip(fresh.sections) {
        let mut old = last.sources.iter_mut().zip(&mut last.sections);
        if let Some((old_source, old_section)) =
            old.find(|(old, _)| old.path == source.path && old.id == source.id)
        {
            *old_source = source;
            *old_section = section;
        }
    }
    last
}

/// The blocks in the sections of the sources that cannot be read.
pub(super) fn blocks(rendering: &Rendering, corpus: &Corpus) -> Vec<Block> {
    rendering
        .sections
        .iter()
        .filter(|section| corpus.is_unreadable(&section.source))
        .flat_map(|section| section.blocks.clone())
        .collect()
}
