//! Finds where each branch's blocks stand among the ancestor's, and orders those that both have added.

use std::collections::BTreeMap;

use crate::{
    bundle::{
        conflict::Sides,
        merge::{self, Origin, Trace},
        page::Block,
    },
    compile::branches::lists,
};

/// What one branch has done with the ancestor's blocks.
pub(super) struct Branch<'a> {
    /// What stands in the place of each, if anything.
    pub(super) in_place: Vec<Option<&'a Block>>,
    /// The blocks that it has put before each. The last list ends the page.
    pub(super) added: Vec<Vec<Block>>,
}

impl<'a> Branch<'a> {
    pub(super) fn of(ancestor: &[Block], blocks: &'a [Block]) -> Self {
        let mut branch = Self {
            in_place: vec![None; ancestor.len()],
            added: vec![Vec::new(); ancestor.len() + 1],
        };
        let mut next = 0;
        for (place, block) in places(ancestor, blocks).into_iter().zip(blocks) {
            match place {
                Some(old) => {
                    branch.in_place[old] = Some(block);
                    next = old + 1;
                }
                None => branch.added[next].push(block.clone()),
            }
        }
        branch
    }

    /// Drops each run of added blocks that `other` has added in another place. Both branches may
    /// have got the same wording, on either side of a note. A run without a citation stays, since
    /// a heading or a remark can well be meant twice.
    pub(super) fn drop_runs_that_are_in(&mut self, other: &Self) {
        let are_same = |a: &[Block], b: &[Block]| {
            (a.iter().zip(b)).all(|(a, b)| a.imprint.identity() == b.imprint.identity())
        };
        let mut others_by_block: BTreeMap<_, Vec<(usize, &[Block])>> = BTreeMap::new();
        for (place, run) in other.added.iter().enumerate() {
            for (start, block) in run.iter().enumerate() {
                let rests = others_by_block.entry(block.imprint.digest).or_default();
                rests.push((place, &run[start..]));
            }
        }
        for (place, run) in self.added.iter_mut().enumerate() {
            if !run.iter().any(Block::is_cited) {
                continue;
            }
            let mut rests = others_by_block
                .get(&run[0].imprint.digest)
                .into_iter()
                .flatten();
            if rests
                .any(|(at, rest)| *at != place && rest.len() >= run.len() && are_same(run, rest))
            {
                run.clear();
            }
        }
    }
}

/// For each of `blocks`, the index of the ancestor's block whose place it has.
fn places(ancestor: &[Block], blocks: &[Block]) -> Vec<Option<usize>> {
    // A new article's sentence cites the same lines as a claim further down, and can be taken for
    // it. Without such blocks, a second look finds what stands in the claim's place.
    let is_far_edit = |it: Trace| matches!(it.origin, Origin::Edited(_)) && !it.is_in_place;
    let first_look = merge::trace(ancestor, blocks);
    let traces = merge::trace_ignoring(ancestor, blocks, |at| is_far_edit(first_look[at]));
    let place = |it: Trace| {
        if it.is_in_place {
            it.origin.base()
        } else {
            None
        }
    };
    traces.into_iter().map(place).collect()
}

/// The blocks that both branches have added in one place. What continues the section above does not
/// fall under a heading that the other branch has added, and footnotes stay at the end.
pub(super) fn added_in_one_place(ours: Vec<Block>, theirs: Vec<Block>) -> Vec<Block> {
    let parts = |mut blocks: Vec<Block>| {
        let last_of_text = blocks
            .iter()
            .rposition(|it| it.defined_footnote().is_none());
        let footnotes = blocks.split_off(last_of_text.map_or(0, |last| last + 1));
        let first_heading = blocks.iter().position(Block::is_heading);
        let sections = blocks.split_off(first_heading.unwrap_or(blocks.len()));
        [blocks, sections, footnotes]
    };
    let mut merged = Vec::new();
    for (ours, theirs) in parts(ours).into_iter().zip(parts(theirs)) {
        let added = Sides {
            ancestor: None,
            ours,
            theirs,
        };
        merged.extend(lists::merge(&added, |block| block.imprint.digest));
    }
    merged
}
