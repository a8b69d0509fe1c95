//! Finds the blocks of beleg's that git has put on a page twice.
//!
//! If both branches gain the same blocks, and one has also edited the text beside them, git can take
//! the two additions for different ones. It reports no conflict, and the record has the blocks once.

use std::collections::{BTreeMap, BTreeSet};

use super::Record;
use crate::bundle::page::{Block, Page, markers::RELATED_HEADING};

impl Record {
    /// The page in `file` without such second copies. A copy that a person has put somewhere else stays.
    pub(crate) fn without_repeats(&self, file: &Page) -> Page {
        let mut repeats = self.repeated_runs(&file.body);
        repeats.extend(self.repeated_links(&file.body));
        let blocks = file.body.iter().enumerate();
        let kept = blocks.filter(|(index, _)| !repeats.contains(index));
        Page {
            front: file.front.clone(),
            body: kept.map(|(_, block)| block.clone()).collect(),
        }
    }

    /// The indices of each run of blocks that follows the same run, more often than beleg wrote it.
    fn repeated_runs(&self, file: &[Block]) -> BTreeSet<usize> {
        let identity = |index: &usize| file[*index].imprint.identity();
        let mut surplus: BTreeMap<_, isize> = BTreeMap::new();
        for imprint in self.rendered_blocks() {
            *surplus.entry(imprint.identity()).or_default() -= 1;
        }
        let mut own = Vec::from_iter(0..file.len());
        own.retain(|index| surplus.contains_key(&identity(index)));
        for index in &own {
            *surplus.entry(identity(index)).or_default() += 1;
        }

        let mut repeats = BTreeSet::new();
        let mut rest = &own[..];
        while !rest.is_empty() {
            let is_surplus = |index: &usize| surplus[&identity(index)] > 0;
            let Some(copy) = second_copy(rest, file, is_surplus) else {
                rest = &rest[1..];
                continue;
            };
            for index in copy {
                *surplus.entry(identity(index)).or_default() -= 1;
            }
            repeats.extend(copy);
            rest = &rest[2 * copy.len()..];
        }
        repeats
    }

    /// The indices of what a second "See also" repeats of the first. Each may have other links too.
    fn repeated_links(&self, file: &[Block]) -> Vec<usize> {
        let related: BTreeSet<_> = self.rendering.related.iter().map(|it| it.digest).collect();
        let digest = |index: &usize| file[*index].imprint.digest;
        let is_related = |index: &&usize| related.contains(&digest(index));
        let mut seen = BTreeSet::new();
        let mut repeats = Vec::new();
        let all = Vec::from_iter(0..file.len());
        for section in all.chunk_by(|_, next| !file[*next].is_heading()) {
            // A section of that name which has none of beleg's links is a person's.
            let own = Vec::from_iter(section.iter().filter(is_related));
            if file[section[0]].text == RELATED_HEADING && own.len() > 1 {
                repeats.extend(own.into_iter().filter(|index| !seen.insert(digest(index))));
            }
        }
        repeats
    }
}

/// If the blocks of `file` at these `indices` start with a run of surplus ones that stands twice,
/// the indices of its second copy.
fn second_copy<'a>(
    indices: &'a [usize],
    file: &[Block],
    is_surplus: impl Fn(&usize) -> bool,
) -> Option<&'a [usize]> {
    let identity = |index: &usize| file[*index].imprint.identity();
    let first = indices.first()?;
    let mut others = indices.iter().take_while(|it| is_surplus(it)).skip(1);
    let length = 1 + others.position(|it| identity(it) == identity(first))?;
    let (run, copy) = (&indices[..length], indices.get(length..2 * length)?);
    let follows_note = copy[0] > run[length - 1] + 1;
    let is_meant = follows_note && may_be_meant(&Vec::from_iter(copy.iter().map(|it| &file[*it])));
    let is_same = run.iter().map(identity).eq(copy.iter().map(identity));
    (is_same && !is_meant).then_some(copy)
}

/// After a note, a person may well quote claims or repeat a heading, but no notice or whole section.
fn may_be_meant(copy: &[&Block]) -> bool {
    let is_claim = |block: &&Block| block.is_cited() || block.is_quotation() || block.is_code();
    copy.iter().all(is_claim) || matches!(copy, [only] if only.is_heading())
}
