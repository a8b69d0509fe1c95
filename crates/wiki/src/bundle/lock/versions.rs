//! Keeps track of all that beleg has written on a page: today, earlier, and on other branches.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use evidence::Digest;
use sources::frontmatter::Entry;

use super::{Record, Rendering};
use crate::bundle::page::{Block, Imprint, Location, Page};

/// A record remembers this many former blocks for each block of its page, which reaches back over
/// a branch that has rewritten the page twice.
const FORMER_PER_BLOCK: usize = 2;

impl Record {
    /// The record itself, and the versions that other branches have left in it.
    pub(crate) fn versions(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.rivals)
    }

    pub(super) fn rendered_blocks(&self) -> impl Iterator<Item = &Imprint> {
        self.versions().flat_map(|it| it.rendering.blocks())
    }

    pub(super) fn former_blocks(&self) -> impl Iterator<Item = &Imprint> {
        self.versions().flat_map(|it| &it.former)
    }

    /// Every block that beleg is known to have written on the page on any branch, today's first.
    pub(crate) fn known_blocks(&self) -> impl Iterator<Item = &Imprint> {
        self.rendered_blocks().chain(self.former_blocks())
    }

    /// Whether beleg once wrote `block`, and no longer does on any branch.
    pub(crate) fn has_dropped(&self, block: &Block) -> bool {
        let is_it = |imprint: &Imprint| imprint.digest == block.imprint.digest;
        self.former_blocks().any(is_it) && !self.rendered_blocks().any(is_it)
    }

    /// Whether beleg has written this entry of the frontmatter on any branch.
    pub(crate) fn has_rendered_entry(&self, location: Location<'_>, entry: &Entry) -> bool {
        let mut rendered = self.versions().flat_map(|it| it.frontmatter(location));
        rendered.any(|it| it.key == entry.key && it.value() == entry.value())
    }

    /// The former blocks of a page that goes from this record to `next`, the latest first.
    pub(crate) fn former_blocks_of(&self, next: &Rendering<Imprint>) -> Vec<Imprint> {
        // An upgrade changes nearly every block, and would double the lock.
        if self.rendering.first_layout {
            return Vec::new();
        }
        let limit = FORMER_PER_BLOCK * next.blocks().count().max(self.rendering.blocks().count());
        let renderings = || self.versions().map(|it| &it.rendering);
        let dropped = renderings().flat_map(|it| it.beyond(next));
        let gained = renderings().flat_map(|it| next.beyond(it));
        let returned: BTreeSet<_> = gained.map(|it| it.digest).collect();
        let earlier = self
            .former_blocks()
            .filter(|it| !returned.contains(&it.digest));
        let mut seen = BTreeSet::new();
        let former = dropped.chain(earlier).filter(|it| seen.insert(it.digest));
        former.take(limit.max(self.former.len())).cloned().collect()
    }

    /// Makes the version that `file` is closest to the record's own. Of two that are equally close,
    /// a live one wins, so that notes from its branch can still follow the page to a new name.
    pub(crate) fn choose_version_for(&mut self, file: &Page) {
        let present: BTreeSet<_> = file.body.iter().map(|it| it.imprint.digest).collect();
        let distance = |version: &Self| {
            let own: BTreeSet<_> = version.rendering.blocks().map(|it| it.digest).collect();
            let differing = own.symmetric_difference(&present).count();
            (differing, version.rendering.orphan)
        };
        let closest = self
            .versions()
            .enumerate()
            .min_by_key(|(_, it)| distance(it));
        let Some(rival) = closest.and_then(|(index, _)| index.checked_sub(1)) else {
            return;
        };
        let mut chosen = self.rivals.remove(rival);
        chosen.history = mem::take(&mut self.history);
        chosen.wording = mem::take(&mut self.wording);
        chosen.former_wording = mem::take(&mut self.former_wording);
        chosen.mentions = mem::take(&mut self.mentions);
        chosen.article = self.article.take();
        chosen.rival_articles = mem::take(&mut self.rival_articles);
        chosen.rivals = mem::take(&mut self.rivals);
        let previous = mem::replace(self, chosen);
        self.rivals.push(previous);
    }

    /// Undoes beleg's change of one block. A person on another branch has edited the `earlier` one,
    /// and a compile can then treat that like any edit of a block that has changed meanwhile.
    pub(crate) fn revert(&mut self, later: Digest, earlier: Digest) {
        let Some(earlier) = self.known_blocks().find(|it| it.digest == earlier).cloned() else {
            return;
        };
        // Claims on several passages can have the same words, and then only one of them is meant.
        let is_on_same_passages = |it: &Imprint| it.passages == earlier.passages;
        let goes_by_passages = self
            .rendered_blocks()
            .any(|it| it.digest == later && is_on_same_passages(it));
        let restore = |block: &Imprint| {
            if block.digest == later && (!goes_by_passages || is_on_same_passages(block)) {
                earlier.clone()
            } else {
                block.clone()
            }
        };
        self.rendering = self.rendering.map(restore);
        for rival in &mut self.rivals {
            rival.rendering = rival.rendering.map(restore);
        }
    }
}

impl Rendering<Imprint> {
    /// The blocks that `other` lacks, or of which it has fewer copies.
    fn beyond(&self, other: &Self) -> Vec<&Imprint> {
        let mut copies_left: BTreeMap<Digest, usize> = BTreeMap::new();
        for block in other.blocks() {
            *copies_left.entry(block.digest).or_default() += 1;
        }
        let mut further = Vec::new();
        for block in self.blocks() {
            match copies_left.get_mut(&block.digest) {
                Some(copies) if *copies > 0 => *copies -= 1,
                _ => further.push(block),
            }
        }
        further
    }
}
