//! Keeps the wording of passages that have left a page, since they often come back.
//!
//! A person undoes an edit, moves a paragraph in two steps, or settles a conflict in a source with
//! the old text. Git has merged the record apart from that source, so it cannot bring the wording back.

use std::collections::{BTreeMap, BTreeSet};

use evidence::Digest;
use project::{RelPath, RelPathBuf};
use serde::{Deserialize, Serialize};

use super::{Record, Worded, Wording};

/// A record keeps the wording of this many former passages, or of as many as its page had.
const FORMER_PASSAGES: usize = 32;

/// The wording of a passage that its page no longer has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FormerWording {
    /// The source that had the passage. A purge and the contracts go by it.
    pub(crate) source: RelPathBuf,
    pub(crate) worded: Worded,
}

impl Record {
    /// The former wording of a page that goes from this record to the wording `next`, the latest first.
    pub(crate) fn former_wording_of(&self, next: &[Worded]) -> Vec<FormerWording> {
        let mut seen: BTreeSet<_> = next.iter().map(|it| it.passage).collect();
        let sources = self.sources_by_passage();
        // A held page and a merged one can have wording for a passage that no block of theirs cites.
        let main_source = self.rendering.sections.first().map(|it| &*it.source);
        let mut former = Vec::new();
        for worded in &self.wording {
            if worded.wording == Wording::Accepted
                && let Some(source) = sources.get(&worded.passage).copied().or(main_source)
                && seen.insert(worded.passage)
            {
                former.push(FormerWording {
                    source: source.to_owned(),
                    worded: worded.clone(),
                });
            }
        }
        // Only a new entry pushes out an old one, so a second compile changes nothing.
        let has_grown = !former.is_empty();
        let older = self.former_wording.iter();
        former.extend(older.filter(|it| seen.insert(it.worded.passage)).cloned());
        if has_grown {
            former.truncate(FORMER_PASSAGES.max(self.wording.len()));
        }
        former
    }

    /// The source of each passage that any version of the page cites in full.
    fn sources_by_passage(&self) -> BTreeMap<Digest, &RelPath> {
        let mut sources = BTreeMap::new();
        for section in self.versions().flat_map(|it| &it.rendering.sections) {
            for passage in section.blocks.iter().flat_map(|block| &block.passages) {
                sources.insert(*passage, &*section.source);
            }
        }
        sources
    }
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;
    use crate::bundle::{lock::SourceSection, page::Imprint};

    fn wording_of(passages: Range<usize>) -> Vec<Worded> {
        let worded = |number: usize| Worded {
            passage: Digest::of(number.to_string()),
            wording: Wording::Accepted,
            model: "m".to_owned(),
            rounds: 1,
            claims: Vec::new(),
        };
        passages.map(worded).collect()
    }

    /// The record after its page has come to have these passages.
    fn with_passages(record: &Record, passages: Range<usize>) -> Record {
        let wording = wording_of(passages);
        let block = Imprint {
            passages: wording.iter().map(|it| it.passage).collect(),
            ..Imprint::default()
        };
        let mut next = Record {
            former_wording: record.former_wording_of(&wording),
            wording,
            ..Record::default()
        };
        next.rendering.sections.push(SourceSection {
            source: "raw/a.md".into(),
            blocks: vec![block],
        });
        next
    }

    fn former(record: &Record) -> Vec<Worded> {
        let former = record.former_wording.iter();
        former.map(|it| it.worded.clone()).collect()
    }

    #[test]
    fn a_whole_rewritten_page_is_kept_until_later_changes_push_it_out() {
        let first = with_passages(&Record::default(), 0..100);
        let second = with_passages(&first, 100..102);
        assert_eq!(former(&second), wording_of(0..100));
        assert_eq!(with_passages(&second, 100..102), second);

        let third = with_passages(&second, 0..1);
        let kept = [wording_of(100..102), wording_of(1..FORMER_PASSAGES - 1)];
        assert_eq!(former(&third), kept.concat());
    }
}
