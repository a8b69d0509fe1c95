//! Matches the blocks of two versions of a page.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, VecDeque},
};

use evidence::words;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::citations::Shifts;
use crate::bundle::page::{Block, Citation, Role, markers::EARLIER_SECTION_HEADING};

/// How far past its neighbour a reworded block is looked for.
const NEARBY_BLOCKS: usize = 8;

/// The blocks of a new version that say the same as blocks of the old.
pub(super) struct Alignment {
    /// For each new block, the old one.
    pub(super) old_of: Vec<Option<usize>>,
    /// For each new block, whether it has an old one and kept its order.
    pub(super) in_order: Vec<bool>,
    /// The diff from the old blocks to the new.
    pub(super) steps: Vec<DiffOp>,
}

impl Alignment {
    pub(super) fn new(old: &[Block], new: &[Block]) -> Self {
        let old_digests: Vec<_> = old.iter().map(|block| block.imprint.digest).collect();
        let new_digests: Vec<_> = new.iter().map(|block| block.imprint.digest).collect();
        let steps = capture_diff_slices(Algorithm::Patience, &old_digests, &new_digests);
        let mut old_of = vec![None; new.len()];
        for step in &steps {
            if matches!(step, DiffOp::Equal { .. }) {
                for (old, new) in step.old_range().zip(step.new_range()) {
                    old_of[new] = Some(old);
                }
            }
        }
        let in_order = old_of.iter().map(Option::is_some).collect();
        // The diff misses blocks that were moved.
        pair_the_rest(
            &mut old_of,
            old.len(),
            |old| Some(&old_digests[old]),
            |new| Some(&new_digests[new]),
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
    for old in 0..old_count {
        if !taken.contains(&old)
            && let Some(key) = old_key(old)
        {
            free.entry(key).or_default().push_back(old);
        }
    }
    for (new, partner) in old_of.iter_mut().enumerate() {
        if partner.is_none()
            && let Some(key) = new_key(new)
        {
            *partner = free.get_mut(&key).and_then(VecDeque::pop_front);
        }
    }
}

/// Where a block in people's file came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It is this block of the text last rendered.
    Rendered(usize),
    /// It was that block, until a person changed its words.
    Edited(usize),
    /// A person added it.
    Written,
}

impl Origin {
    pub(crate) fn is_unedited(self) -> bool {
        matches!(self, Self::Rendered(_))
    }

    /// The index of the block last rendered that this one comes from.
    pub(crate) fn base(self) -> Option<usize> {
        match self {
            Self::Rendered(base) | Self::Edited(base) => Some(base),
            Self::Written => None,
        }
    }
}

/// The origin of each block of `theirs`.
pub(crate) fn origins(base: &[Block], theirs: &[Block]) -> Vec<Origin> {
    trace(base, theirs)
        .iter()
        .map(|trace| trace.origin)
        .collect()
}

/// The blocks of `theirs` that people have written or edited.
pub(crate) fn peoples_blocks<'a>(base: &[Block], theirs: &'a [Block]) -> Vec<&'a Block> {
    let blocks = origins(base, theirs).into_iter().zip(theirs);
    let written = blocks.filter(|(origin, _)| !origin.is_unedited());
    written.map(|(_, block)| block).collect()
}

/// What people did with one block of their file.
#[derive(Clone, Copy)]
pub(crate) struct Trace {
    pub(crate) origin: Origin,
    /// Whether the block still stands where it was rendered.
    pub(crate) is_in_place: bool,
}

/// Finds each block of `theirs` in `base`: by its text, else by what it links to or cites, else as a
/// block nearby that may have been edited into it.
///
/// The blocks of `base` need only have imprints. Today's text and citations help where they are known.
pub(crate) fn trace(base: &[Block], theirs: &[Block]) -> Vec<Trace> {
    let Alignment {
        old_of: mut same_text,
        in_order,
        ..
    } = Alignment::new(base, theirs);
    choose_among_twins(&mut same_text, base, theirs);
    let mut partners = same_text.clone();
    pair_the_rest(
        &mut partners,
        base.len(),
        |old| list_anchor(&base[old]),
        |new| list_anchor(&theirs[new]),
    );
    let unedited = same_text.iter().zip(theirs);
    let shifts = Shifts::of(unedited.filter_map(|(old, block)| Some((&base[(*old)?], block))));
    // A claim may have shifted as its neighbour on either side has.
    for guess in 0..2 {
        pair_by_citation(&mut partners, base, theirs, |citation| {
            shifts.earlier_forms(citation).into_iter().nth(guess)
        });
    }
    pair_renamed_headings(&mut partners, base, theirs);
    let mut taken: BTreeSet<_> = partners.iter().flatten().copied().collect();

    // A block's gap is the range of base blocks between its neighbours that kept their order.
    let mut gap_ends = vec![base.len(); theirs.len() + 1];
    for index in (0..theirs.len()).rev() {
        gap_ends[index] = match same_text[index] {
            Some(old) if in_order[index] => old,
            _ => gap_ends[index + 1],
        };
    }
    let mut gap_start = 0;
    let mut traces = Vec::new();
    for (index, block) in theirs.iter().enumerate() {
        let gap = gap_start..gap_ends[index];
        let partner = partners[index].or_else(|| {
            let nearby = gap.clone().take(NEARBY_BLOCKS);
            let mut free = nearby.filter(|old| !taken.contains(old));
            let similar = free.clone().find(|old| resembles(&base[*old], block));
            similar.or_else(|| free.find(|old| may_cite_the_same(&base[*old], block, &shifts)))
        });
        let Some(old) = partner else {
            traces.push(Trace {
                origin: Origin::Written,
                is_in_place: false,
            });
            continue;
        };
        taken.insert(old);
        let is_in_place = in_order[index] || gap.contains(&old);
        if is_in_place {
            gap_start = old + 1;
        }
        let origin = if same_text[index].is_some() {
            Origin::Rendered(old)
        } else {
            Origin::Edited(old)
        };
        traces.push(Trace {
            origin,
            is_in_place,
        });
    }
    traces
}

/// Like [`trace`], where the blocks of `theirs` at some indices must not be taken for any of `base`.
pub(crate) fn trace_ignoring(
    base: &[Block],
    theirs: &[Block],
    is_ignored: impl Fn(usize) -> bool,
) -> Vec<Trace> {
    let mut blocks = theirs.to_vec();
    for index in (0..blocks.len()).filter(|index| is_ignored(*index)) {
        blocks[index] = Block::new("");
    }
    trace(base, &blocks)
}

/// Where neighbours in `base` have the same words, a diff can take either. The citations tell.
fn choose_among_twins(old_of: &mut [Option<usize>], base: &[Block], theirs: &[Block]) {
    let mut taken: BTreeSet<_> = old_of.iter().flatten().copied().collect();
    for (partner, block) in old_of.iter_mut().zip(theirs) {
        let Some(old) = *partner else { continue };
        let is_same = |it: &Block| {
            it.imprint.digest == block.imprint.digest && it.citations == block.citations
        };
        if is_same(&base[old]) {
            continue;
        }
        let mut neighbours = [old.saturating_sub(1), old + 1].into_iter();
        let is_free_twin = |it: &usize| !taken.contains(it) && base.get(*it).is_some_and(is_same);
        if let Some(twin) = neighbours.find(is_free_twin) {
            taken.remove(&old);
            taken.insert(twin);
            *partner = Some(twin);
        }
    }
}

/// Pairs blocks that start with the same citation, which a block of `base` had as `earlier_form`
/// says. An article cites one passage many times, so the block with the most words in common wins.
fn pair_by_citation(
    partners: &mut [Option<usize>],
    base: &[Block],
    theirs: &[Block],
    earlier_form: impl Fn(&Citation) -> Option<Citation>,
) {
    let taken: BTreeSet<_> = partners.iter().flatten().copied().collect();
    let mut free: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (old, block) in base.iter().enumerate() {
        if !taken.contains(&old)
            && let Some(citation) = block.citations.first().and_then(&earlier_form)
        {
            let key = (citation, block.is_table());
            free.entry(key).or_default().push(old);
        }
    }
    for (partner, block) in partners.iter_mut().zip(theirs) {
        if partner.is_none()
            && let Some(citation) = block.citations.first()
            && let Some(candidates) = free.get_mut(&(citation.plain(), block.is_table()))
        {
            let nearby = 0..candidates.len().min(NEARBY_BLOCKS);
            let best = nearby.min_by_key(|at| Reverse(shared_words(&base[candidates[*at]], block)));
            *partner = best.map(|at| candidates.remove(at));
        }
    }
}

/// Pairs a heading that stands above the same block as a heading of an article did.
fn pair_renamed_headings(partners: &mut [Option<usize>], base: &[Block], theirs: &[Block]) {
    let taken: BTreeSet<_> = partners.iter().flatten().copied().collect();
    for below in 1..theirs.len() {
        if partners[below - 1].is_none()
            && theirs[below - 1].is_section_heading()
            && let Some(old) = partners[below].and_then(|it| it.checked_sub(1))
            && !taken.contains(&old)
            && base[old].is_section_heading()
            && base[old].imprint.role == Role::Frame
        {
            partners[below - 1] = Some(old);
        }
    }
}

/// What tells an entry of a list of links from the others.
pub(super) fn list_anchor(block: &Block) -> Option<&str> {
    if block.is_list_item() && !block.is_cited() {
        block.imprint.anchor.as_deref()
    } else {
        None
    }
}

/// Whether two blocks cite the same files, and nothing shows that they cite other lines of them.
fn may_cite_the_same(old: &Block, written: &Block, shifts: &Shifts<'_>) -> bool {
    let Some(citation) = written.citations.first() else {
        return false;
    };
    let are_lines_known = !old.citations.is_empty() && shifts.has_stayed(citation);
    old.is_cited()
        && old.is_table() == written.is_table()
        && old.imprint.anchor == written.imprint.anchor
        && !are_lines_known
}

/// Whether two blocks are of one kind and share, on average, more than half of their words.
fn resembles(a: &Block, b: &Block) -> bool {
    if a.is_heading() != b.is_heading() || a.is_code() != b.is_code() {
        return false;
    }
    // That heading repeats the name of a section, which a merge may have brought back.
    if a.text.starts_with(EARLIER_SECTION_HEADING) != b.text.starts_with(EARLIER_SECTION_HEADING) {
        return false;
    }
    let mean_count = (vocabulary(a).len() + vocabulary(b).len()) / 2;
    2 * shared_words(a, b) > mean_count
}

fn shared_words(a: &Block, b: &Block) -> usize {
    vocabulary(a).intersection(&vocabulary(b)).count()
}

fn vocabulary(block: &Block) -> BTreeSet<String> {
    words(&block.text)
        .map(|word| word.text.to_lowercase())
        .collect()
}
