//! Tells beleg's blocks from people's on a page that git may have put together from several versions.
//!
//! A page and its record are merged apart, so the page may have blocks of either branch, or of an
//! earlier time. Those must not count as people's, and what the merge has dropped must not count
//! as deleted.

use std::collections::{BTreeMap, BTreeSet};

use evidence::Digest;
use sources::frontmatter::{self, Entry};

use super::{Record, Rendering};
use crate::bundle::{
    merge::{origins, trace_ignoring, with_todays_text},
    page::{
        Block, Imprint, Location, Page,
        markers::{DIGEST_NOTICE, MODEL_NOTICE},
    },
};

impl Record {
    /// The page that people's edits in `file` started from, with only the imprints of its blocks.
    /// `today` has the blocks of the new rendering, by which an edit is easier to recognize.
    pub(crate) fn base_for(&self, location: Location<'_>, file: &Page, today: &[Block]) -> Page {
        let has_former = self.has_former_block(file);
        if self.rivals.is_empty() && !has_former {
            return Page {
                front: self.frontmatter(location),
                body: with_related_as_in(&self.rendering, &file.body),
            };
        }
        Page {
            front: self.frontmatter_in(file, location),
            body: self.blocks_in(&file.body, today, has_former),
        }
    }

    /// Whether `file` has a block from an earlier time. Only a cited block, a link or a notice counts,
    /// since people may well type a former heading or paste a former listing.
    fn has_former_block(&self, file: &Page) -> bool {
        let mut former: BTreeSet<_> = self.former_blocks().map(Imprint::identity).collect();
        for rendered in self.rendered_blocks() {
            former.remove(&rendered.identity());
        }
        let is_notice = |it: &Block| [DIGEST_NOTICE, MODEL_NOTICE].contains(&&*it.text);
        let mut telling =
            (file.body.iter()).filter(|it| it.imprint.anchor.is_some() || is_notice(it));
        telling.any(|block| former.contains(&block.imprint.identity()))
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
            let is_foreign =
                |at: usize| found[at].is_some() && !own.contains(&file[at].imprint.digest);
            let traces = trace_ignoring(&with_todays_text(&base, today), file, is_foreign);
            for (imprint, trace) in found.iter_mut().zip(traces) {
                if imprint.is_none() {
                    *imprint = trace.origin.base().map(|old| base[old].clone());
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

/// The rendering's blocks without their text, with those of "See also" where `file` has them. Links
/// that two branches have added leave no rival version, and git may have put them in any order and
/// among the other blocks. So their place is never taken for a person's choice.
fn with_related_as_in(rendering: &Rendering<Imprint>, file: &[Block]) -> Vec<Block> {
    let base = rendering.base();
    if rendering.related.is_empty() {
        return base;
    }
    let end = base.len() - rendering.footnotes.len();
    let related = end - rendering.related.len()..end;
    let in_file = origins(&base, file).into_iter().filter_map(|it| it.base());
    let in_file = Vec::from_iter(in_file);

    // Each link goes before the earliest of the other blocks that follow it in the file.
    let mut order = Vec::from_iter(0..base.len());
    let present: BTreeSet<_> = in_file.iter().filter(|it| related.contains(it)).collect();
    order.retain(|index| !present.contains(index));
    let mut position = order.len();
    for &index in in_file.iter().rev() {
        if related.contains(&index) {
            order.insert(position, index);
        } else {
            position = order[..position].partition_point(|other| *other < index);
        }
    }
    order.into_iter().map(|index| base[index].clone()).collect()
}
