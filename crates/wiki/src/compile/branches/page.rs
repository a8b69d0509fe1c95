//! Merges two branches' versions of a page, block by block.
//!
//! Line numbers and formatting are no changes here. All that either branch has added stays, so the
//! only real conflict is a block or a key that both have changed in different ways.

use std::collections::{BTreeMap, BTreeSet};

use evidence::Digest;
use sources::frontmatter::{self, Entry};

use super::lists;
use crate::bundle::{
    conflict::Sides,
    lock::Record,
    merge::{self, OnConflict, Origin, Trace},
    page::{Block, Location, Page},
    verification,
};

const EDITED_TWICE: &str = "both branches have edited the same text, so the page has it twice";
const PASSAGE_IS_GONE: &str = "one branch has edited a claim whose passage the other has removed, so the edit stays as a note";

/// What is known of who has changed what.
#[derive(Clone, Copy)]
pub(super) enum Authors<'a> {
    /// Any change may be a person's. The merge driver knows no more.
    Unknown,
    /// What the record lacks is a person's.
    Known {
        record: Option<&'a Record>,
        /// The digests of the record's blocks.
        rendered: &'a BTreeSet<Digest>,
        location: Location<'a>,
        on_two_edits: OnTwoEdits,
    },
}

/// What to do where two people have edited one claim or key in different ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OnTwoEdits {
    Mark,
    KeepBoth,
    DropBoth,
}

#[derive(Default)]
pub(super) struct Merged {
    pub(super) text: String,
    /// Whether the text has marks around a conflict.
    pub(super) has_conflict: bool,
    /// What people should look at.
    pub(super) warnings: BTreeSet<&'static str>,
    /// Each block of beleg's that has given way to a person's edit, with the block that both replace.
    pub(super) overruled: Vec<(Digest, Digest)>,
}

pub(super) fn merge(sides: &Sides, authors: Authors<'_>) -> Merged {
    let Sides {
        ancestor,
        ours,
        theirs,
    } = sides.map(|text| Page::parse(text));
    let ancestor = match ancestor {
        Some(page) if page != Page::default() => page,
        _ => merge::shared_blocks(&ours, &theirs),
    };
    let mut merger = Merger {
        authors,
        have_same_claims: verification::claims_digest(&ours)
            == verification::claims_digest(&theirs),
        merged: Merged::default(),
    };
    let page = Page {
        front: merger.front(&ancestor.front, &ours.front, &theirs.front),
        body: merger.body(&ancestor.body, &ours.body, &theirs.body),
    };
    Merged {
        text: page.to_markdown(),
        ..merger.merged
    }
}

/// What one branch has done with the ancestor's blocks.
struct Branch<'a> {
    /// What stands in the place of each, if anything.
    in_place: Vec<Option<&'a Block>>,
    /// The blocks that it has put before each. The last list ends the page.
    added: Vec<Vec<Block>>,
}

impl<'a> Branch<'a> {
    fn of(ancestor: &[Block], blocks: &'a [Block]) -> Self {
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
    fn drop_runs_that_are_in(&mut self, other: &Self) {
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
    let mut others = blocks.to_vec();
    for (block, trace) in others.iter_mut().zip(merge::trace(ancestor, blocks)) {
        if is_far_edit(trace) {
            *block = Block::new("");
        }
    }
    let traces = merge::trace(ancestor, &others).into_iter();
    let place = |it: Trace| {
        if it.is_in_place {
            it.origin.base()
        } else {
            None
        }
    };
    traces.map(place).collect()
}

/// The blocks that both branches have added in one place. What continues the section above does not
/// fall under a heading that the other branch has added, and footnotes stay at the end.
fn added_in_one_place(ours: Vec<Block>, theirs: Vec<Block>) -> Vec<Block> {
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

/// A person's table with the rows that each branch has added, unless one has done more than that.
fn with_rows_of_both(old: &Block, ours: &Block, theirs: &Block) -> Option<Block> {
    let sides = Sides {
        ancestor: Some(old),
        ours,
        theirs,
    };
    let rows = sides.map(|table| Vec::from_iter(table.text.lines()));
    let has_old_rows = |rows: &[&str]| old.text.lines().all(|row| rows.contains(&row));
    let is_plain_table = |block: &&Block| block.is_table() && !block.is_cited();
    let are_tables = [old, ours, theirs].iter().all(is_plain_table);
    (are_tables && has_old_rows(&rows.ours) && has_old_rows(&rows.theirs))
        .then(|| Block::new(lists::merge(&rows, |row| *row).join("\n")))
}

struct Merger<'a> {
    authors: Authors<'a>,
    have_same_claims: bool,
    merged: Merged,
}

impl Merger<'_> {
    fn body(&mut self, ancestor: &[Block], ours: &[Block], theirs: &[Block]) -> Vec<Block> {
        let (mut ours, mut theirs) = (Branch::of(ancestor, ours), Branch::of(ancestor, theirs));
        ours.drop_runs_that_are_in(&theirs);
        theirs.drop_runs_that_are_in(&ours);
        let mut body = Vec::new();
        for (index, (our_blocks, their_blocks)) in
            ours.added.into_iter().zip(theirs.added).enumerate()
        {
            body.extend(added_in_one_place(our_blocks, their_blocks));
            if let Some(old) = ancestor.get(index) {
                body.extend(self.block(old, ours.in_place[index], theirs.in_place[index]));
            }
        }
        body
    }

    /// What takes the place of the ancestor's block `old`.
    fn block(&mut self, old: &Block, ours: Option<&Block>, theirs: Option<&Block>) -> Vec<Block> {
        let says_the_same = |a: &Block, b: &Block| a.imprint.digest == b.imprint.digest;
        let is_untouched =
            |it: &Block| says_the_same(it, old) && it.imprint.style == old.imprint.style;
        // The branch that has left the words alone may have shifted or renamed their source.
        let with_citations_of = |other: &Block, changed: &Block| {
            if old.is_cited() && changed.citations == old.citations {
                changed.with_places_of(other)
            } else {
                changed.clone()
            }
        };
        let kept = match (ours, theirs) {
            (None, None) => return Vec::new(),
            (Some(only), None) | (None, Some(only)) if says_the_same(only, old) => {
                return Vec::new();
            }
            (Some(edit), None) | (None, Some(edit)) => {
                return self.changed_and_dropped(old, edit, [ours, theirs]);
            }
            (Some(ours), Some(theirs)) if is_untouched(ours) => with_citations_of(ours, theirs),
            (Some(ours), Some(theirs)) if says_the_same(theirs, old) => {
                with_citations_of(theirs, ours)
            }
            (Some(ours), Some(theirs)) if says_the_same(ours, old) => {
                with_citations_of(ours, theirs)
            }
            (Some(ours), Some(theirs)) if says_the_same(ours, theirs) => ours.clone(),
            (Some(ours), Some(theirs)) => return self.changed_by_both(old, ours, theirs),
        };
        vec![kept]
    }

    /// One branch has made `edit` of `old`, and the other has dropped that.
    fn changed_and_dropped(
        &mut self,
        old: &Block,
        edit: &Block,
        sides: [Option<&Block>; 2],
    ) -> Vec<Block> {
        let mut edit = edit.clone();
        match self.authors {
            _ if !old.is_cited() => {}
            Authors::Unknown => {
                let nothing = Block::new("");
                let [ours, theirs] = sides.map(|side| side.unwrap_or(&nothing));
                return self.marked(old, ours, theirs);
            }
            Authors::Known {
                record: Some(record),
                rendered,
                ..
            } if !rendered.contains(&edit.imprint.digest) && record.has_dropped(old) => {
                // No compile could keep its citation current, or tell it from one that a person wrote.
                edit.citations.clear();
                self.merged.warnings.insert(PASSAGE_IS_GONE);
            }
            Authors::Known { .. } => {}
        }
        vec![edit]
    }

    fn changed_by_both(&mut self, old: &Block, ours: &Block, theirs: &Block) -> Vec<Block> {
        let both = vec![ours.clone(), theirs.clone()];
        let Authors::Known {
            rendered,
            on_two_edits,
            ..
        } = self.authors
        else {
            // Entries of a list of links are nearly always beleg's, and two do no harm.
            let is_link = old.item_link().is_some() && !old.is_cited();
            return if is_link {
                both
            } else {
                self.marked(old, ours, theirs)
            };
        };
        let is_belegs = |block: &Block| rendered.contains(&block.imprint.digest);
        let (edit, rendered) = match (is_belegs(ours), is_belegs(theirs)) {
            // The compile keeps the one that still holds.
            (true, true) => return both,
            (false, true) => (ours, theirs),
            (true, false) => (theirs, ours),
            (false, false) if let Some(table) = with_rows_of_both(old, ours, theirs) => {
                return vec![table];
            }
            (false, false) => {
                return match on_two_edits {
                    OnTwoEdits::Mark if old.is_cited() => self.marked(old, ours, theirs),
                    OnTwoEdits::DropBoth if old.is_cited() => vec![old.clone()],
                    _ => {
                        self.merged.warnings.insert(EDITED_TWICE);
                        // A claim has one place, so the second edit becomes a note.
                        let mut note = theirs.clone();
                        if is_belegs(old) {
                            note.citations.clear();
                        }
                        vec![ours.clone(), note]
                    }
                };
            }
        };
        if !is_belegs(old) {
            return both;
        }
        let overruled = (rendered.imprint.digest, old.imprint.digest);
        self.merged.overruled.push(overruled);
        vec![edit.with_places_of(rendered)]
    }

    fn marked(&mut self, old: &Block, ours: &Block, theirs: &Block) -> Vec<Block> {
        self.merged.has_conflict = true;
        let sides = Sides {
            ancestor: Some(old),
            ours,
            theirs,
        };
        let texts = sides.map(|block| block.to_markdown().into_owned());
        vec![Block::new(texts.to_marked())]
    }

    /// Merges the frontmatter as a compile does, after it has decided each key that both changed.
    fn front(&mut self, ancestor: &[Entry], ours: &[Entry], theirs: &[Entry]) -> Vec<Entry> {
        let mut decided = Vec::new();
        for our_entry in ours
            .iter()
            .filter(|it| !matches!(&*it.key, "sources" | "generated"))
        {
            let old = frontmatter::find(ancestor, &our_entry.key);
            let is_changed = |entry: &Entry| old.map(Entry::value) != Some(entry.value());
            if let Some(their_entry) = frontmatter::find(theirs, &our_entry.key)
                && is_changed(our_entry)
                && is_changed(their_entry)
                && our_entry.value() != their_entry.value()
            {
                decided.push(self.key_changed_by_both(old, our_entry, their_entry));
            }
        }
        let times = [ours, theirs].map(|front| frontmatter::find(front, "generated"));
        let latest = times
            .into_iter()
            .flatten()
            .max_by_key(|it| it.value()["at"].to_string());
        decided.extend(latest.cloned());
        // A compile's merge never drops one of our sources, but the other branch may have.
        let [old_sources, our_sources, their_sources] =
            [ancestor, ours, theirs].map(|front| frontmatter::find(front, "sources"));
        if our_sources.map(Entry::value) == old_sources.map(Entry::value) {
            decided.extend(their_sources.cloned());
        }
        let mut front = merge::frontmatter(ancestor, ours, theirs, OnConflict::KeepEdit);
        for entry in front.iter_mut().flatten() {
            if let Some(decided) = frontmatter::find(&decided, &entry.key) {
                *entry = decided.clone();
            }
        }
        front.unwrap_or_default()
    }

    fn key_changed_by_both(&mut self, old: Option<&Entry>, ours: &Entry, theirs: &Entry) -> Entry {
        // Each branch's verification is about its own claims.
        if ours.key == verification::KEY && !self.have_same_claims {
            return ours.clone();
        }
        let sides = Sides {
            ancestor: old,
            ours,
            theirs,
        };
        // Two people have each added a tag, or have each verified the page.
        let values = sides.map(|entry| entry.value());
        if values.ours.is_array() && values.theirs.is_array() {
            let lists = values.map(|list| frontmatter::as_list(list).to_vec());
            let items = lists::merge(&lists, ToString::to_string);
            return Entry::new(&ours.key, &serde_json::Value::from(items).to_string());
        }
        if let Authors::Known {
            record,
            location,
            on_two_edits,
            ..
        } = self.authors
        {
            let is_belegs = |entry| record.is_some_and(|it| it.has_rendered_entry(location, entry));
            match on_two_edits {
                _ if is_belegs(ours) => return theirs.clone(),
                _ if is_belegs(theirs) => return ours.clone(),
                OnTwoEdits::Mark => {}
                OnTwoEdits::DropBoth => return old.unwrap_or(ours).clone(),
                OnTwoEdits::KeepBoth => {
                    // A key has one value, so the other stays as a comment above it.
                    let comments = theirs.text.lines().map(|line| format!("# {line}\n"));
                    let text = comments.collect::<String>() + &ours.text;
                    return Entry {
                        text,
                        ..ours.clone()
                    };
                }
            }
        }
        self.merged.has_conflict = true;
        Entry {
            key: ours.key.clone(),
            text: sides.map(|entry| entry.text.clone()).to_marked(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_that_one_branch_has_dropped_stays_out() {
        let source = |id| format!("  - id: {id}\n    resource: ../raw/{id}.md\n");
        let page = |sources: &str, body| format!("---\nsources:\n{sources}---\n\n{body}\n");
        let both = source("a") + &source("b");
        let (noted, dropped) = (page(&both, "A\n\nNote."), page(&source("a"), "A"));
        for (ours, theirs) in [(&noted, &dropped), (&dropped, &noted)] {
            let sides = Sides {
                ancestor: Some(page(&both, "A")),
                ours: ours.clone(),
                theirs: theirs.clone(),
            };
            let merged = merge(&sides, Authors::Unknown).text;
            assert_eq!(merged, page(&source("a"), "A\n\nNote."));
        }
    }

    #[test]
    fn a_new_entry_stays_in_its_list_when_the_other_branch_adds_a_section() {
        let sides = Sides {
            ancestor: Some("## Sources\n\n- a\n".to_owned()),
            ours: "## Sources\n\n- a\n\n## See also\n\n- c\n".to_owned(),
            theirs: "## Sources\n\n- a\n- b\n\n[^b]: B\n".to_owned(),
        };
        let merged = merge(&sides, Authors::Unknown).text;
        assert_eq!(
            merged,
            "## Sources\n\n- a\n- b\n\n## See also\n\n- c\n\n[^b]: B\n"
        );
    }

    #[test]
    fn the_same_wording_on_either_side_of_a_note_stands_once() {
        let overview = "## Ropes\n\nRopes fray.[^a] [L1](../raw/a.md#L1)";
        let sides = Sides {
            ancestor: Some("# A\n\nNote.\n\nEnd.\n".to_owned()),
            ours: format!("# A\n\n{overview}\n\nNote.\n\nEnd.\n"),
            theirs: format!("# A\n\nNote.\n\n{overview}\n\nEnd.\n"),
        };
        assert_eq!(merge(&sides, Authors::Unknown).text, sides.theirs);
    }

    #[test]
    fn a_moved_note_stays_although_git_has_merged_half_of_the_move() {
        let sides = Sides {
            ancestor: Some("Note.\n\nA\n\nB\n\nC\n"),
            ours: "Note.\n\nA\n\nB\n\nC\n\nMine.\n",
            theirs: "A\n\nB\n\nC\n\nNote.\n",
        };
        let marked = "A\n\nB\n\nC\n\n<<<<<<< a\nMine.\n=======\nNote.\n>>>>>>> b\n";
        for (file, start) in [
            (marked.to_owned(), ""),
            (format!("Typed.\n\n{marked}"), "Typed.\n\n"),
        ] {
            let sides = sides.map(|text| text.to_string()).behind(&file).unwrap();
            let merged = merge(&sides, Authors::Unknown).text;
            assert_eq!(merged, format!("{start}A\n\nB\n\nC\n\nMine.\n\nNote.\n"));
        }
    }
}
