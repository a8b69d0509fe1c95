//! Merges the blocks of a body. The new rendering gives the order, and people's blocks keep their
//! place among its blocks.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Conflict, OnConflict,
    align::{Origin, Trace, trace},
    fate::{Fate, fates, with_todays_text},
};
use crate::bundle::page::{
    Block, Citation, Role,
    markers::{EARLIER_SECTION_HEADING, SECTION_HEADING},
};

/// The headings of the sources' sections of which neither the heading nor any claim is left.
fn lost_sections(base: &[Block], fates: &[Fate]) -> BTreeSet<usize> {
    let survives = |index: usize| matches!(fates[index], Fate::Same(_) | Fate::Reworded(_));
    let mut lost = BTreeSet::new();
    let mut heading = 0;
    for section in base.chunk_by(|_, next| !next.is_section_heading()) {
        let end = heading + section.len();
        let claims: Vec<_> = (heading + 1..end)
            .filter(|index| base[*index].is_cited())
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
    let traces = trace(&with_todays_text(base, ours), theirs);
    let mut merger = Merger::new(base, ours, on_conflict);
    merger.note_citations(theirs, &traces);
    let lost = lost_sections(base, &merger.fates);
    // The heading of the lost section that is being read, until its first note is set apart.
    let mut lost_heading = None;
    for (index, (block, trace)) in theirs.iter().zip(&traces).enumerate() {
        if block.is_section_heading() {
            lost_heading = match trace.origin.base() {
                Some(old) if lost.contains(&old) && !ours.is_empty() => Some(block),
                _ => None,
            };
        }
        let is_written = trace.origin == Origin::Written;
        if merger.becomes_note(trace.origin)
            && let Some(heading) = lost_heading.take()
        {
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
    base: &'a [Block],
    ours: &'a [Block],
    fates: Vec<Fate>,
    on_conflict: OnConflict,
    /// For each citation that beleg wrote into the file, the one that stands in its place now.
    renewed_citations: BTreeMap<&'a Citation, &'a Citation>,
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
        let mut rendered: Vec<_> = ours.iter().cloned().map(Some).collect();
        for fate in &fates {
            // A block that the sources left alone appears only if people still have it, so a
            // deletion holds.
            if let Fate::Same(new) | Fate::Reworded(new) = *fate {
                rendered[new] = None;
            }
        }
        Self {
            base,
            ours,
            fates,
            on_conflict,
            renewed_citations: BTreeMap::new(),
            rendered,
            inserted: vec![Vec::new(); ours.len() + 1],
            slot: 0,
        }
    }

    fn note_citations(&mut self, theirs: &'a [Block], traces: &[Trace]) {
        for (block, trace) in theirs.iter().zip(traces) {
            if let Some(old) = trace.origin.base()
                && let Some(new) = self.fates[old].successor()
            {
                let pairs = block.citations.iter().zip(&self.ours[new].citations);
                self.renewed_citations.extend(pairs);
            }
        }
    }

    /// The block of `ours` whose place a traced block has, unless people moved or wrote it.
    fn successor(&self, trace: &Trace) -> Option<usize> {
        if !trace.is_in_place {
            return None;
        }
        self.fates[trace.origin.base()?].successor()
    }

    /// Whether one of people's blocks stays on the page without a block of beleg's behind it.
    fn becomes_note(&self, origin: Origin) -> bool {
        match origin {
            Origin::Written => true,
            Origin::Rendered(_) => false,
            Origin::Edited(old) => {
                let block = &self.base[old];
                block.is_cited()
                    && block.imprint.role.is_transient()
                    && matches!(self.fates[old], Fate::Gone)
            }
        }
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
        let heading = format!("{EARLIER_SECTION_HEADING}{name}");
        self.inserted[self.slot].push(Block::new(heading));
    }

    /// Keeps a block that a person added. A citation that they copied follows its passage.
    fn add_written(&mut self, block: &Block) {
        let mut block = block.clone();
        for citation in &mut block.citations {
            if let Some(&renewed) = self.renewed_citations.get(citation) {
                *citation = renewed.clone();
            }
        }
        self.insert(block);
    }

    /// Puts one of people's blocks at the current slot, but never a paragraph into a table.
    fn insert(&mut self, block: Block) {
        let is_row = |block: &Block| block.is_table() && block.imprint.is_tight;
        while !is_row(&block) && self.ours.get(self.slot).is_some_and(is_row) {
            self.slot += 1;
        }
        self.inserted[self.slot].push(block);
    }

    fn add_unedited(&mut self, block: &Block, old: usize, is_in_place: bool) {
        match self.fates[old] {
            // A formatter's work stays, until beleg has a formatting of its own to change.
            Fate::Same(new) if self.ours[new].imprint.style != self.base[old].imprint.style => {
                self.keep(&self.ours[new], old, new, is_in_place);
            }
            Fate::Same(new) => self.keep(block, old, new, is_in_place),
            Fate::Reworded(new) => self.rendered[new] = Some(self.ours[new].clone()),
            Fate::Replaced(_) | Fate::Gone => {}
        }
    }

    fn add_edited(&mut self, block: &Block, old: usize, is_in_place: bool) -> Result<(), Conflict> {
        let fate = self.fates[old];
        // A page is not held for what comes and goes with a model's work.
        let on_conflict = if self.base[old].imprint.role.is_transient() {
            OnConflict::KeepEdit
        } else {
            self.on_conflict
        };
        match (fate, on_conflict) {
            // The person and the source made the same change.
            (Fate::Replaced(new), _) if self.ours[new].imprint.digest == block.imprint.digest => {}
            (Fate::Same(new) | Fate::Reworded(new), _)
            | (Fate::Replaced(new), OnConflict::KeepEdit) => {
                self.keep(block, old, new, is_in_place);
            }
            (Fate::Gone, OnConflict::KeepEdit) => self.keep_as_note(block),
            (_, OnConflict::Hold) => return Err(Conflict::Block(block.line)),
            (_, OnConflict::DropEdit) => {}
        }
        Ok(())
    }

    /// Keeps people's `block` instead of the block `new` of `ours`, whose citations it gets.
    fn keep(&mut self, block: &Block, old: usize, new: usize, is_in_place: bool) {
        let mut kept = block.with_places_of(&self.ours[new]);
        if self.ours[new].imprint.role == Role::Sentence {
            kept.take_change_mark_of(&self.ours[new]);
        }
        if is_in_place {
            if kept.imprint.is_tight == self.base[old].imprint.is_tight {
                kept.imprint.is_tight = self.ours[new].imprint.is_tight;
            }
            self.rendered[new] = Some(kept);
        } else {
            self.rendered[new] = None;
            self.insert(kept);
        }
    }

    /// Keeps an edit whose block is gone, with the citations that the page still has elsewhere.
    fn keep_as_note(&mut self, block: &Block) {
        let mut note = block.clone();
        let renewed = |citation| self.renewed_citations.get(citation).copied().cloned();
        note.citations = block.citations.iter().filter_map(renewed).collect();
        self.insert(note);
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
