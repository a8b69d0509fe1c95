//! Which block of one version of a page is which block of another.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use evidence::words;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::bundle::page::Block;

/// How far past its neighbour a reworded block is looked for.
const NEARBY_BLOCKS: usize = 8;

/// The blocks of a new version that say the same as blocks of the old.
pub(super) struct Alignment {
    /// For each new block, the old one.
    pub(super) old_of: Vec<Option<usize>>,
    /// For each new block, whether it has an old one and kept its order.
    pub(super) in_order: Vec<bool>,
    pub(super) steps: Vec<DiffOp>,
}

impl Alignment {
    pub(super) fn new(old: &[Block], new: &[Block]) -> Self {
        let gists = |blocks: &[Block]| blocks.iter().map(Block::gist).collect::<Vec<_>>();
        let (old_gists, new_gists) = (gists(old), gists(new));
        let steps = capture_diff_slices(Algorithm::Patience, &old_gists, &new_gists);
        let mut old_of = vec![None; new.len()];
        for step in steps
            .iter()
            .filter(|step| matches!(step, DiffOp::Equal { .. }))
        {
            step.old_range()
                .zip(step.new_range())
                .for_each(|(old, new)| old_of[new] = Some(old));
        }
        let in_order = old_of.iter().map(Option::is_some).collect();
        pair_the_rest(
            &mut old_of,
            old.len(),
            |old| Some(&old_gists[old]),
            |new| Some(&new_gists[new]),
        );
        Self {
            old_of,
            in_order,
            steps,
        }
    }
}

/// Pairs blocks that have no partner yet and share a key.
fn pair_the_rest<K: Ord>(
    old_of: &mut [Option<usize>],
    old_count: usize,
    old_key: impl Fn(usize) -> Option<K>,
    new_key: impl Fn(usize) -> Option<K>,
) {
    let taken: BTreeSet<_> = old_of.iter().flatten().copied().collect();
    let mut free: BTreeMap<K, VecDeque<usize>> = BTreeMap::new();
    for (old, key) in (0..old_count)
        .filter(|old| !taken.contains(old))
        .filter_map(|old| Some((old, old_key(old)?)))
    {
        free.entry(key).or_default().push_back(old);
    }
    for (new, partner) in old_of
        .iter_mut()
        .enumerate()
        .filter(|(_, partner)| partner.is_none())
    {
        *partner = new_key(new).and_then(|key| free.get_mut(&key)?.pop_front());
    }
}

/// Where a block in people's file came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It is this block of the text last rendered.
    Rendered(usize),
    /// It was that block, until a person changed its words.
    Edited(usize),
    Written,
}

impl Origin {
    pub(crate) fn base(self) -> Option<usize> {
        match self {
            Self::Rendered(base) | Self::Edited(base) => Some(base),
            Self::Written => None,
        }
    }
}

pub(crate) fn origins(base: &[Block], theirs: &[Block]) -> Vec<Origin> {
    trace(base, theirs)
        .into_iter()
        .map(|(origin, _)| origin)
        .collect()
}

/// Each block's origin, and whether it still stands where it was rendered.
pub(super) fn trace(base: &[Block], theirs: &[Block]) -> Vec<(Origin, bool)> {
    let Alignment {
        old_of: same,
        in_order,
        ..
    } = Alignment::new(base, theirs);
    let mut partners = same.clone();
    pair_the_rest(
        &mut partners,
        base.len(),
        |old| base[old].anchor(),
        |new| theirs[new].anchor(),
    );
    let mut taken: BTreeSet<_> = partners.iter().flatten().copied().collect();

    // For each block, the base block at which the order next holds.
    let mut gap_ends = vec![base.len(); theirs.len() + 1];
    for index in (0..theirs.len()).rev() {
        gap_ends[index] = same[index]
            .filter(|_| in_order[index])
            .unwrap_or(gap_ends[index + 1]);
    }
    let mut gap_start = 0;
    let mut traced = Vec::new();
    for (index, block) in theirs.iter().enumerate() {
        let gap = gap_start..gap_ends[index];
        let reworded = || {
            gap.clone()
                .take(NEARBY_BLOCKS)
                .find(|old| !taken.contains(old) && resembles(&base[*old], block))
        };
        let partner = partners[index].or_else(reworded);
        taken.extend(partner);
        let stays = partner.filter(|old| in_order[index] || gap.contains(old));
        gap_start = stays.map_or(gap_start, |old| old + 1);
        let origin = same[index]
            .map(Origin::Rendered)
            .or(partner.map(Origin::Edited));
        traced.push((origin.unwrap_or(Origin::Written), stays.is_some()));
    }
    traced
}

/// Whether two blocks are of one kind and share most of their words.
fn resembles(a: &Block, b: &Block) -> bool {
    let vocabulary = |block: &Block| {
        words(&block.text)
            .map(|word| word.text.to_lowercase())
            .collect::<BTreeSet<_>>()
    };
    let (in_a, in_b) = (vocabulary(a), vocabulary(b));
    let kind = |block: &Block| (block.is_heading(), block.is_code());
    kind(a) == kind(b) && in_a.intersection(&in_b).count() * 4 > in_a.len() + in_b.len()
}
