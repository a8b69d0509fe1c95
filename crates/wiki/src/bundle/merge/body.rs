//! Merging the blocks of a body. The new rendering gives the order, and people's blocks keep
//! their place among its blocks.

use std::collections::{BTreeMap, BTreeSet};

use similar::DiffOp;

use super::{
    Conflict, OnConflict,
    align::{Alignment, Origin, trace},
};
use crate::bundle::page::Block;

/// What became of a base block in the new rendering.
#[derive(Clone, Copy)]
enum Fate {
    Same(usize),
    /// Its passage is the same, and only a model has changed its words.
    Reworded(usize),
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

fn fates(base: &[Block], ours: &[Block]) -> Vec<Fate> {
    let Alignment { old_of, steps, .. } = Alignment::new(base, ours);
    let mut fates = vec![Fate::Gone; base.len()];
    for (new, old) in old_of
        .iter()
        .enumerate()
        .filter_map(|(new, old)| Some((new, (*old)?)))
    {
        fates[old] = Fate::Same(new);
    }
    let mut taken: Vec<_> = old_of.iter().map(Option::is_some).collect();
    let mut by_passage: BTreeMap<_, _> = (0..ours.len())
        .rev()
        .filter(|new| !taken[*new])
        .filter_map(|new| Some((ours[new].passage?, new)))
        .collect();
    for (old, fate) in base
        .iter()
        .zip(&mut fates)
        .filter(|(_, fate)| matches!(fate, Fate::Gone))
    {
        if let Some(new) = old.passage.and_then(|passage| by_passage.remove(&passage)) {
            (*fate, taken[new]) = (Fate::Reworded(new), true);
        }
    }
    // A list entry is replaced only by one with the same link.
    let kind = |block: &Block| {
        (
            block.citation.is_some(),
            block.is_heading(),
            block.is_code(),
            block.is_list_item().then(|| block.anchor()),
        )
    };
    for step in steps
        .iter()
        .filter(|step| matches!(step, DiffOp::Replace { .. }))
    {
        let mut by_kind: BTreeMap<_, Vec<_>> = BTreeMap::new();
        step.new_range()
            .rev()
            .filter(|new| !taken[*new])
            .for_each(|new| by_kind.entry(kind(&ours[new])).or_default().push(new));
        for old in step.old_range() {
            if let (Fate::Gone, Some(candidates)) = (fates[old], by_kind.get_mut(&kind(&base[old])))
            {
                fates[old] = candidates.pop().map_or(Fate::Gone, Fate::Replaced);
            }
        }
    }
    fates
}

fn is_section_heading(block: &Block) -> bool {
    block.text.starts_with("## ")
}

/// The headings of the sources' sections of which neither the heading nor any claim is left.
fn lost_sections(base: &[Block], fates: &[Fate]) -> BTreeSet<usize> {
    let mut lost = BTreeSet::new();
    let mut start = 0;
    for section in base.chunk_by(|_, next| !is_section_heading(next)) {
        let counted: Vec<_> = (start..start + section.len())
            .filter(|at| *at == start || base[*at].citation.is_some())
            .collect();
        lost.extend(
            (counted.len() > 1
                && !counted
                    .iter()
                    .any(|at| matches!(fates[*at], Fate::Same(_) | Fate::Reworded(_))))
            .then_some(start),
        );
        start += section.len();
    }
    lost
}

pub(super) fn merge(
    base: &[Block],
    ours: &[Block],
    theirs: &[Block],
    on_conflict: OnConflict,
) -> Result<Vec<Block>, Conflict> {
    let fates = fates(base, ours);
    let traced = trace(base, theirs);
    let successor =
        |(origin, stays): &(Origin, bool)| fates[origin.base().filter(|_| *stays)?].successor();
    let renewed: BTreeMap<_, _> = base
        .iter()
        .zip(&fates)
        .filter_map(|(old, fate)| Some((old.citation.as_ref()?, &ours[fate.successor()?].citation)))
        .collect();

    // A block that the sources left alone appears only as people have it, so a deletion holds.
    let mut rendered: Vec<_> = ours.iter().cloned().map(Some).collect();
    fates.iter().for_each(|fate| {
        if let Fate::Same(new) | Fate::Reworded(new) = fate {
            rendered[*new] = None
        }
    });
    // People's blocks, by the rendered block that they stand before.
    let mut inserted = vec![Vec::new(); ours.len() + 1];
    let mut slot = 0;
    let lost = lost_sections(base, &fates);
    let mut lost_heading: Option<&Block> = None;
    for (index, (block, position @ (origin, stays))) in theirs.iter().zip(&traced).enumerate() {
        if is_section_heading(block) {
            lost_heading = origin
                .base()
                .filter(|old| lost.contains(old) && !ours.is_empty())
                .map(|old| &base[old]);
        }
        if let Some(heading) = lost_heading.take_if(|_| *origin == Origin::Written) {
            // Left where it was, a note would seem to be about the neighbouring source.
            let ends_section =
                |block: &Block| is_section_heading(block) || block.defined_footnote().is_some();
            slot += ours[slot..]
                .iter()
                .take_while(|block| !ends_section(block))
                .count();
            inserted[slot].push(Block::new(format!(
                "## Notes on an earlier section: {}",
                &heading.text["## ".len()..]
            )));
        } else if let Some(new) = successor(position) {
            slot = new + 1;
        } else if *origin == Origin::Written && block.is_heading() && index > 0 {
            // A person's own section ends what beleg writes here, so that nothing new lands in it.
            slot = traced[index..]
                .iter()
                .find_map(successor)
                .unwrap_or(ours.len())
                .max(slot);
        }
        let kept_as = match (*origin, origin.base().map(|old| fates[old])) {
            (_, None) => {
                let citation = block
                    .citation
                    .as_ref()
                    .and_then(|old| renewed.get(old).copied());
                inserted[slot]
                    .push(block.with_citation(citation.unwrap_or(&block.citation).clone()));
                continue;
            }
            (Origin::Rendered(_), Some(Fate::Reworded(new))) => {
                rendered[new] = Some(ours[new].clone());
                continue;
            }
            (_, Some(Fate::Same(new) | Fate::Reworded(new))) => Some(new),
            (Origin::Rendered(_), _) => continue,
            (_, Some(Fate::Replaced(new))) if ours[new].gist() == block.gist() => continue,
            (_, Some(fate)) => match on_conflict {
                OnConflict::Hold => return Err(Conflict::Block(block.line)),
                OnConflict::DropEdit => continue,
                OnConflict::KeepEdit => fate.successor(),
            },
        };
        let kept = block.with_citation(kept_as.and_then(|new| ours[new].citation.clone()));
        match kept_as {
            Some(new) if *stays => rendered[new] = Some(kept),
            _ => {
                kept_as.inspect(|new| rendered[*new] = None);
                inserted[slot].push(kept);
            }
        }
    }
    let rendered = rendered.into_iter().chain([None]);
    Ok(inserted
        .into_iter()
        .zip(rendered)
        .flat_map(|(before, block)| before.into_iter().chain(block))
        .collect())
}
