//! Tells beleg's blocks from people's on a page that git has put together from several versions.
//!
//! A page and its record are merged apart, so the page may have blocks of either branch, or of an
//! earlier time. Those must not count as people's, and what the merge has dropped must not count
//! as deleted.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem,
};

use evidence::Digest;
use sources::frontmatter::{self, Entry};

use super::{Record, Rendering};
use crate::bundle::{
    merge::{origins, with_todays_text},
    page::{Block, Imprint, Location, Page},
};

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

    fn former_blocks(&self) -> impl Iterator<Item = &Imprint> {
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
        let dropped = self.versions().flat_map(|it| it.rendering.dropped_by(next));
        let mut seen = BTreeSet::new();
        let former = (dropped.chain(self.former_blocks())).filter(|it| seen.insert(it.digest));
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

    /// The page that people's edits in `file` started from, with only the imprints of its blocks.
    /// `today` has the blocks of the new rendering, by which an edit is easier to recognize.
    pub(crate) fn base_for(&self, location: Location<'_>, file: &Page, today: &[Block]) -> Page {
        let has_former = self.has_former_block(file);
        if self.rivals.is_empty() && !has_former {
            return Page {
                front: self.frontmatter(location),
                body: self.rendering.base_with_related_as_in(&file.body),
            };
        }
        Page {
            front: self.frontmatter_in(file, location),
            body: self.blocks_in(&file.body, today, has_former),
        }
    }

    /// Whether `file` has a block from an earlier time. Only a cited block or a link counts, since
    /// people may well type a former heading or paste a former listing.
    fn has_former_block(&self, file: &Page) -> bool {
        let mut former: BTreeSet<_> = self.former_blocks().map(Imprint::identity).collect();
        for rendered in self.rendered_blocks() {
            former.remove(&rendered.identity());
        }
        let mut anchored = file.body.iter().filter(|it| it.imprint.anchor.is_some());
        anchored.any(|block| former.contains(&block.imprint.identity()))
    }

    /// For each key, the version of it that `file` has, or else the record's own.
    fn frontmatter_in(&self, file: &Page, location: Location<'_>) -> Vec<Entry> {
        let mut all_sources = self.clone();
        for source in self.rivals.iter().flat_map(|it| &it.rendering.sources) {
            all_sources.rendering.sources.push(source.clone());
        }
        let own = all_sources.frontmatter(location);
        // A key that the file lacks is left out, since only another version may have had it.
        let mut front = Vec::new();
        for entry in &file.front {
            if entry.key != "sources" && self.has_rendered_entry(location, entry) {
                front.push(entry.clone());
            } else {
                front.extend(frontmatter::find(&own, &entry.key).cloned());
            }
        }
        front
    }

    /// The imprint behind each block of `file` that is beleg's or an edit of beleg's, and those of
    /// the blocks that people are known to have deleted.
    fn blocks_in(&self, file: &[Block], today: &[Block], has_former: bool) -> Vec<Block> {
        let mut known = BTreeMap::new();
        let mut imprints = Vec::from_iter(self.rendered_blocks());
        if has_former {
            imprints.extend(self.former_blocks());
        }
        for imprint in imprints {
            known.entry(imprint.identity()).or_insert(imprint);
        }
        let mut by_words = BTreeMap::new();
        if !self.rivals.is_empty() {
            let anchored = self.rendered_blocks().filter(|it| it.anchor.is_some());
            by_words.extend(anchored.map(|it| (it.digest, it)));
        }
        let find = |block: &Block| {
            if let Some(imprint) = known.get(&block.imprint.identity()) {
                return Some(Block::from(*imprint));
            }
            // If one branch has changed a claim and the other has renamed its source, the merged
            // claim has the words of the one and the citation of the other.
            let anchor = Some(block.imprint.anchor.clone()?);
            let same_words = (*by_words.get(&block.imprint.digest)?).clone();
            Some(Block::from(&Imprint {
                anchor,
                ..same_words
            }))
        };
        let mut found: Vec<Option<Block>> = file.iter().map(find).collect();
        for version in self.versions() {
            let base = version.rendering.base();
            // Another version's block can cite the same lines, and must not be taken for an edit.
            let own: BTreeSet<_> = version.rendering.blocks().map(|it| it.digest).collect();
            let mut candidates = file.to_vec();
            for (block, imprint) in candidates.iter_mut().zip(&found) {
                if imprint.is_some() && !own.contains(&block.imprint.digest) {
                    *block = Block::new("");
                }
            }
            let origins = origins(&with_todays_text(&base, today), &candidates);
            for (imprint, origin) in found.iter_mut().zip(origins) {
                if imprint.is_none() {
                    *imprint = origin.base().map(|old| base[old].clone());
                }
            }
        }
        let mut blocks: Vec<_> = found.into_iter().flatten().collect();
        let mut seen: BTreeSet<_> = blocks.iter().map(|it| it.imprint.digest).collect();
        let deleted = self.deleted_if_missing();
        for imprint in self.known_blocks() {
            if deleted.contains(&imprint.digest) && seen.insert(imprint.digest) {
                blocks.push(imprint.into());
            }
        }
        blocks
    }

    /// The blocks that only a person can have taken off the page: those that a version knows to be
    /// deleted, and those that all branches have always had, since no merge drops them.
    fn deleted_if_missing(&self) -> BTreeSet<Digest> {
        let digests_of =
            |version: &Self| BTreeSet::from_iter(version.rendering.blocks().map(|it| it.digest));
        let mut blocks = BTreeSet::new();
        if !self.rivals.is_empty() {
            blocks = (self.rivals.iter()).fold(digests_of(self), |all, it| &all & &digests_of(it));
        }
        // All versions share their links, whichever branch has added them. And a block can stand on
        // a page twice, so that each branch may have dropped another copy.
        for block in self.rendering.related.iter().chain(self.former_blocks()) {
            blocks.remove(&block.digest);
        }
        blocks.extend(self.versions().flat_map(|it| &it.deleted));
        blocks
    }
}

impl Rendering<Imprint> {
    /// The blocks that `next` lacks, or of which it has fewer copies.
    fn dropped_by(&self, next: &Self) -> Vec<&Imprint> {
        let mut copies_left: BTreeMap<Digest, usize> = BTreeMap::new();
        for block in next.blocks() {
            *copies_left.entry(block.digest).or_default() += 1;
        }
        let mut dropped = Vec::new();
        for block in self.blocks() {
            match copies_left.get_mut(&block.digest) {
                Some(copies) if *copies > 0 => *copies -= 1,
                _ => dropped.push(block),
            }
        }
        dropped
    }

    /// The blocks without their text, with those of "See also" where `file` has them. Links that two
    /// branches have added leave no rival version, and git may have put them in any order and among
    /// the other blocks. So their place is never taken for a person's choice.
    fn base_with_related_as_in(&self, file: &[Block]) -> Vec<Block> {
        let base = self.base();
        if self.related.is_empty() {
            return base;
        }
        let end = base.len() - self.footnotes.len();
        let related = end - self.related.len()..end;
        // A block's place is the index of the block that it stands before, and then its position in the file.
        let mut places = Vec::from_iter((0..base.len()).map(|index| (index, usize::MAX)));
        let mut following = base.len();
        for (position, origin) in origins(&base, file).into_iter().enumerate().rev() {
            match origin.base() {
                Some(index) if related.contains(&index) => places[index] = (following, position),
                Some(index) => following = following.min(index),
                None => {}
            }
        }
        let mut order = Vec::from_iter(0..base.len());
        order.sort_by_key(|index| places[*index]);
        order.into_iter().map(|index| base[index].clone()).collect()
    }
}
