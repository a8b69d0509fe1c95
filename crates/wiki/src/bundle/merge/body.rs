//! Merges the blocks of a body. The new rendering gives the order, and people's blocks keep their
//! place among its blocks.

use std::collections::{BTreeMap, BTreeSet};

use similar::DiffOp;

use super::{
    Conflict, OnConflict,
    align::{Alignment, Origin, Trace, trace},
};
use crate::bundle::page::{Block, Citation, markers::SECTION_HEADING};

/// What became of a base block in the new rendering. Each index is that of a new block.
#[derive(Clone, Copy)]
enum Fate {
    Same(usize),
    /// Its passage is the same, and only a model has changed its words.
    Reworded(usize),
    /// The source changed, and a block of the same kind took its place.
    Replaced(usize),
    Gone,
}

impl Fate {
    fn successor(self) -> Option<usize> {
        match self {
            Self::Same(new) | Self::Reworded(new) | Self::Replaced(new) => Some(new),
            Self::Gone => None,
        }
    }
}

/// Only a block of the same kind can replace another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BlockKind {
    is_claim: bool,
    is_heading: bool,
    is_code: bool,
    is_list_item: bool,
    /// A list entry is replaced only by one with the same link.
    list_anchor: Option<String>,
}

impl BlockKind {
    fn of(block: &Block) -> Self {
        let is_list_item = block.is_list_item();
        Self {
            is_claim: block.citation.is_some(),
            is_heading: block.is_heading(),
            is_code: block.is_code(),
            is_list_item,
            list_anchor: if is_list_item { block.anchor() } else { None },
        }
    }
}

/// The fate of each block of `base`.
fn fates(base: &[Block], ours: &[Block]) -> Vec<Fate> {
    let Alignment { old_of, steps, .. } = Alignment::new(base, ours);
    let mut fates = vec![Fate::Gone; base.len()];
    let mut is_taken = vec![false; ours.len()];
    let mut by_passage = BTreeMap::new();
    for (new, old) in old_of.into_iter().enumerate() {
        if let Some(old) = old {
            fates[old] = Fate::Same(new);
            is_taken[new] = true;
        } else if let Some(passage) = ours[new].passage {
            by_passage.entry(passage).or_insert(new);
        }
    }
    for (block, fate) in base.iter().zip(&mut fates) {
        if matches!(fate, Fate::Gone)
            && let Some(passage) = block.passage
            && let Some(new) = by_passage.remove(&passage)
        {
            *fate = Fate::Reworded(new);
            is_taken[new] = true;
        }
    }
    for step in steps {
        if !matches!(step, DiffOp::Replace { .. }) {
            continue;
        }
        // The candidates are in reverse, so that `pop` gives the first.
        let mut candidates: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for new in step.new_range().rev().filter(|new| !is_taken[*new]) {
            candidates
                .entry(BlockKind::of(&ours[new]))
                .or_default()
                .push(new);
        }
        for old in step.old_range() {
            if matches!(fates[old], Fate::Gone)
                && let Some(new) = candidates
                    .get_mut(&BlockKind::of(&base[old]))
                    .and_then(Vec::pop)
            {
                fates[old] = Fate::Replaced(new);
            }
        }
    }
    fates
}

/// The headings of the sources' sections of which neither the heading nor any claim is left.
fn lost_sections(base: &[Block], fates: &[Fate]) -> BTreeSet<usize> {
    let survives = |index: usize| matches!(fates[index], Fate::Same(_) | Fate::Reworded(_));
    let mut lost = BTreeSet::new();
    let mut heading = 0;
    for section in base.chunk_by(|_, next| !next.is_section_heading()) {
        let end = heading + section.len();
        let claims: Vec<_> = (heading + 1..end)
            .filter(|index| base[*index].citation.is_some())
            .collect();
        if !claims.is_empty() && !survives(heading) && !claims.into_iter().any(survives) {
            lost.insert(heading);
        }
        heading = end;
    }
    lost
}

pub(super) fn merge(
    base: &[Block],
    ours: &[Block],
    theirs: &[Block],
    on_conflict: OnConflict,
) -> Result<Vec<Block>, Conflict> {
    let mut merger = Merger::new(base, ours, on_conflict);
    let traces = trace(base, theirs);
    let lost = lost_sections(base, &merger.fates);
    // The heading of the lost section that is being read, until its first note is set apart.
    let mut lost_heading = None;
    for (index, (block, trace)) in theirs.iter().zip(&traces).enumerate() {
        if block.is_section_heading() {
            lost_heading = match trace.origin.base() {
                Some(old) if lost.contains(&old) && !ours.is_empty() => Some(&base[old]),
                _ => None,
            };
        }
        let is_written = trace.origin == Origin::Written;
        if is_written && let Some(heading) = lost_heading.take() {
            merger.open_notes_on(heading);
        } else if let Some(new) = merger.successor(trace) {
            merger.slot = new + 1;
        } else if is_written && block.is_heading() && index > 0 {
            // A person's own section goes after what beleg writes here, so nothing new lands in it.
            let next = traces[index..]
                .iter()
                .find_map(|trace| merger.successor(trace));
            merger.slot = merger.slot.max(next.unwrap_or(ours.len()));
        }
        match trace.origin {
            Origin::Written => merger.add_written(block),
            Origin::Rendered(old) => merger.add_unedited(block, old, trace.is_in_place),
            Origin::Edited(old) => merger.add_edited(block, old, trace.is_in_place)?,
        }
    }
    Ok(merger.finish())
}

/// Builds the merged body while people's blocks are visited in order.
struct Merger<'a> {
    ours: &'a [Block],
    fates: Vec<Fate>,
    on_conflict: OnConflict,
    /// For each citation of the base, the one that the new rendering has in its place.
    renewed_citations: BTreeMap<&'a Citation, &'a Option<Citation>>,
    /// What stands in the place of each block of `ours`, if anything.
    rendered: Vec<Option<Block>>,
    /// People's blocks, by the block of `ours` that they stand before. The last list ends the page.
    inserted: Vec<Vec<Block>>,
    /// The list in `inserted` that takes the next of people's blocks.
    slot: usize,
}

impl<'a> Merger<'a> {
    fn new(base: &'a [Block], ours: &'a [Block], on_conflict: OnConflict) -> Self {
        let fates = fates(base, ours);
        let mut renewed_citations = BTreeMap::new();
        let mut rendered: Vec<_> = ours.iter().cloned().map(Some).collect();
        for (old, fate) in base.iter().zip(&fates) {
            if let (Some(citation), Some(new)) = (&old.citation, fate.successor()) {
                renewed_citations.insert(citation, &ours[new].citation);
            }
            // A block that the sources left alone appears only if people still have it, so a
            // deletion holds.
            if let Fate::Same(new) | Fate::Reworded(new) = *fate {
                rendered[new] = None;
            }
        }
        Self {
            ours,
            fates,
            on_conflict,
            renewed_citations,
            rendered,
            inserted: vec![Vec::new(); ours.len() + 1],
            slot: 0,
        }
    }

    /// The block of `ours` whose place a traced block has, unless people moved or wrote it.
    fn successor(&self, trace: &Trace) -> Option<usize> {
        if !trace.is_in_place {
            return None;
        }
        self.fates[trace.origin.base()?].successor()
    }

    /// Starts a section for people's notes on a source that has left the page. Left where they
    /// were, they would seem to be about the neighbouring source.
    fn open_notes_on(&mut self, heading: &Block) {
        let continues_section =
            |block: &&Block| !block.is_section_heading() && block.defined_footnote().is_none();
        self.slot += self.ours[self.slot..]
            .iter()
            .take_while(continues_section)
            .count();
        let name = &heading.text[SECTION_HEADING.len()..];
        let heading = format!("{SECTION_HEADING}Notes on an earlier section: {name}");
        self.inserted[self.slot].push(Block::new(heading));
    }

    /// Keeps a block that a person added. A citation that they copied follows its passage.
    fn add_written(&mut self, block: &Block) {
        let mut block = block.clone();
        if let Some(old) = &block.citation
            && let Some(&renewed) = self.renewed_citations.get(old)
        {
            block.citation = renewed.clone();
        }
        self.inserted[self.slot].push(block);
    }

    fn add_unedited(&mut self, block: &Block, old: usize, is_in_place: bool) {
        match self.fates[old] {
            Fate::Same(new) => self.keep(block, Some(new), is_in_place),
            Fate::Reworded(new) => self.rendered[new] = Some(self.ours[new].clone()),
            Fate::Replaced(_) | Fate::Gone => {}
        }
    }

    fn add_edited(&mut self, block: &Block, old: usize, is_in_place: bool) -> Result<(), Conflict> {
        match self.fates[old] {
            Fate::Same(new) | Fate::Reworded(new) => self.keep(block, Some(new), is_in_place),
            // The person and the source made the same change.
            Fate::Replaced(new) if self.ours[new].gist() == block.gist() => {}
            fate => match self.on_conflict {
                OnConflict::Hold => return Err(Conflict::Block(block.line)),
                OnConflict::DropEdit => {}
                OnConflict::KeepEdit => self.keep(block, fate.successor(), is_in_place),
            },
        }
        Ok(())
    }

    /// Keeps people's `block` instead of the `replaced` block of `ours`, whose citation it gets.
    fn keep(&mut self, block: &Block, replaced: Option<usize>, is_in_place: bool) {
        let Some(new) = replaced else {
            self.inserted[self.slot].push(block.with_citation(None));
            return;
        };
        let kept = block.with_citation(self.ours[new].citation.clone());
        if is_in_place {
            self.rendered[new] = Some(kept);
        } else {
            self.rendered[new] = None;
            self.inserted[self.slot].push(kept);
        }
    }

    fn finish(self) -> Vec<Block> {
        let mut body = Vec::new();
        let mut rendered = self.rendered.into_iter();
        for inserted in self.inserted {
            body.extend(inserted);
            if let Some(block) = rendered.next().flatten() {
                body.push(block);
            }
        }
        body
    }
}
