//! Finds what has become of each block of the last rendering in the new one.

use std::collections::{BTreeMap, VecDeque};

use evidence::Digest;
use similar::DiffOp;

use super::align::{Alignment, list_anchor};
use crate::bundle::page::{Block, Role, Shape};

/// What became of a base block in the new rendering. Each index is that of a new block.
#[derive(Clone, Copy)]
pub(super) enum Fate {
    Same(usize),
    /// It stands for the same passages or the same sentence of a model, in other words or marks.
    Reworded(usize),
    /// The source changed, and a block of the same kind took its place.
    Replaced(usize),
    Gone,
}

impl Fate {
    pub(super) fn successor(self) -> Option<usize> {
        match self {
            Self::Same(new) | Self::Reworded(new) | Self::Replaced(new) => Some(new),
            Self::Gone => None,
        }
    }
}

/// Only a block of the same kind can take the place of another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BlockKind<'a> {
    is_cited: bool,
    is_transient: bool,
    is_sentence: bool,
    shape: Shape,
    /// A list entry is replaced only by one with the same link.
    list_anchor: Option<&'a str>,
}

impl<'a> BlockKind<'a> {
    fn of(block: &'a Block) -> Self {
        Self {
            is_cited: block.is_cited(),
            is_transient: block.imprint.role.is_transient(),
            is_sentence: block.imprint.role == Role::Sentence,
            shape: block.imprint.shape,
            list_anchor: list_anchor(block),
        }
    }
}

/// What a cited block stands for, whatever its words. A claim stands for its passage. An article
/// can have many sentences on one passage, so each of those stands only for itself.
fn identity(block: &Block) -> (BlockKind<'_>, Option<&str>, &[Digest]) {
    let sentence = block.imprint.sentence.as_deref();
    let passages = match sentence {
        Some(_) => &[],
        None => &block.imprint.passages[..],
    };
    (BlockKind::of(block), sentence, passages)
}

/// The fate of each block of `base`.
pub(super) fn fates(base: &[Block], ours: &[Block]) -> Vec<Fate> {
    let Alignment { old_of, steps, .. } = Alignment::new(base, ours);
    let mut fates = vec![Fate::Gone; base.len()];
    let mut is_taken = vec![false; ours.len()];
    let mut by_identity: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
    for (new, old) in old_of.into_iter().enumerate() {
        let block = &ours[new];
        // A quoted lead-in stays above its listing when a model words the passage, but claims nothing then.
        if let Some(old) = old.filter(|old| base[*old].is_cited() == block.is_cited()) {
            fates[old] = Fate::Same(new);
            is_taken[new] = true;
        } else if !block.imprint.passages.is_empty() {
            by_identity
                .entry(identity(block))
                .or_default()
                .push_back(new);
        }
    }
    for (block, fate) in base.iter().zip(&mut fates) {
        if matches!(fate, Fate::Gone)
            && let Some(new) = by_identity
                .get_mut(&identity(block))
                .and_then(VecDeque::pop_front)
        {
            *fate = Fate::Reworded(new);
            is_taken[new] = true;
        }
    }
    for step in steps {
        if !matches!(step, DiffOp::Replace { .. }) {
            continue;
        }
        let mut candidates: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
        for new in step.new_range().filter(|new| !is_taken[*new]) {
            let kind = BlockKind::of(&ours[new]);
            candidates.entry(kind).or_default().push_back(new);
        }
        for old in step.old_range() {
            // An article's sentence has no fixed place, so the one that follows it may say anything.
            if matches!(fates[old], Fate::Gone)
                && !base[old].imprint.role.is_transient()
                && let Some(same_kind) = candidates.get_mut(&BlockKind::of(&base[old]))
                && let Some(new) = same_kind.pop_front()
            {
                fates[old] = Fate::Replaced(new);
            }
        }
    }
    fates
}

/// `base` with the text and the citations of the blocks that have taken its blocks' places. An edit
/// is easier to recognize by those than by an imprint.
pub(crate) fn with_todays_text(base: &[Block], ours: &[Block]) -> Vec<Block> {
    let mut filled = Vec::with_capacity(base.len());
    for (old, fate) in base.iter().zip(fates(base, ours)) {
        let mut block = old.clone();
        if let Some(new) = fate.successor()
            && old.text.is_empty()
        {
            block = ours[new].clone();
            if block.imprint.passages != old.imprint.passages {
                block.citations.clear();
            }
            block.imprint = old.imprint.clone();
        }
        filled.push(block);
    }
    filled
}
