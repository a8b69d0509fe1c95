//! Merges two branches' versions of a page, block by block.
//!
//! Line numbers and formatting are no changes here. All that either branch has added stays, so the
//! only real conflict is a block or a key that both have changed in different ways. The merge driver
//! also leaves a claim to the compile if one branch has edited it and the other has dropped it.

mod front;
mod placement;

use std::collections::BTreeSet;

use evidence::Digest;

use self::placement::{Branch, added_in_one_place};
use super::lists;
use crate::bundle::{
    conflict::Sides,
    lock::Record,
    merge,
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
        /// The digests of the record's blocks, also of the former ones.
        known_digests: &'a BTreeSet<Digest>,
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

/// A person's table with the rows that each branch has added, unless one has done more than that.
fn with_rows_of_both(old: &Block, ours: &Block, theirs: &Block) -> Option<Block> {
    let sides = Sides {
        ancestor: Some(old),
        ours,
        theirs,
    };
    let rows = sides.map(|table| Vec::from_iter(table.text.lines()));
    let has_old_rows_in_order = |rows: &[&str]| {
        let mut rows = rows.iter();
        old.text.lines().all(|old| rows.any(|row| *row == old))
    };
    let is_plain_table = |block: &&Block| block.is_table() && !block.is_cited();
    let are_tables = [old, ours, theirs].iter().all(is_plain_table);
    (are_tables && has_old_rows_in_order(&rows.ours) && has_old_rows_in_order(&rows.theirs))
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
            // If it has dropped the citation, the block has become a note. New words are still a claim.
            let can_give = other.is_cited() || says_the_same(changed, old);
            if can_give && old.is_cited() && changed.citations == old.citations {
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
            (Some(_), None) | (None, Some(_)) => {
                return self.changed_and_dropped(old, ours, theirs);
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

    /// One branch has changed `old`, and the other has dropped it.
    fn changed_and_dropped(
        &mut self,
        old: &Block,
        ours: Option<&Block>,
        theirs: Option<&Block>,
    ) -> Vec<Block> {
        let mut kept = Vec::from_iter(ours.or(theirs).cloned());
        if !old.is_cited() {
            return kept;
        }
        let Authors::Known {
            record,
            known_digests,
            ..
        } = self.authors
        else {
            return self.marked(old, ours, theirs);
        };
        let edit = &mut kept[0];
        let is_persons = !known_digests.contains(&edit.imprint.digest);
        if is_persons && record.is_some_and(|record| record.has_dropped(old)) {
            // No compile could keep its citation current, or tell it from one that a person wrote.
            edit.citations.clear();
            self.merged.warnings.insert(PASSAGE_IS_GONE);
        }
        kept
    }

    fn changed_by_both(&mut self, old: &Block, ours: &Block, theirs: &Block) -> Vec<Block> {
        let both = vec![ours.clone(), theirs.clone()];
        let Authors::Known {
            known_digests,
            on_two_edits,
            ..
        } = self.authors
        else {
            // Entries of a list of links are nearly always beleg's, and two do no harm.
            let is_link = old.item_link().is_some() && !old.is_cited();
            return if is_link {
                both
            } else {
                self.marked(old, Some(ours), Some(theirs))
            };
        };
        let is_belegs = |block: &Block| known_digests.contains(&block.imprint.digest);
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
                    OnTwoEdits::Mark if old.is_cited() => {
                        self.marked(old, Some(ours), Some(theirs))
                    }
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

    fn marked(&mut self, old: &Block, ours: Option<&Block>, theirs: Option<&Block>) -> Vec<Block> {
        self.merged.has_conflict = true;
        let sides = Sides {
            ancestor: Some(Some(old)),
            ours,
            theirs,
        };
        let texts = sides.map(|block| {
            block
                .map(Block::to_markdown)
                .unwrap_or_default()
                .into_owned()
        });
        vec![Block::new(texts.to_marked())]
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
    fn a_dropped_citation_stays_off_the_old_words_but_not_off_new_ones() {
        let claim = |words: &str| format!("{words}[^a] [L1](../raw/a.md#L1)\n");
        for (theirs, expected) in [
            (claim("Ropes fray."), "Ropes fray.\n".to_owned()),
            (claim("Ropes wear."), claim("Ropes wear.")),
        ] {
            let sides = Sides {
                ancestor: Some(claim("Ropes fray.")),
                ours: "Ropes fray.\n".to_owned(),
                theirs,
            };
            assert_eq!(merge(&sides, Authors::Unknown).text, expected);
        }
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
