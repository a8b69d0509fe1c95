//! Remembers the parts of each record that concern other pages than its own, so that a run need
//! not read the records of the pages that it skips.

use std::collections::BTreeSet;

use evidence::Digest;
use project::RelPathBuf;
use serde::{Deserialize, Serialize};

use crate::{
    bundle::lock::{Article, Record, Worded},
    memo::{self, Memo},
};

#[derive(Serialize, Deserialize)]
pub(super) struct RecordSummary {
    pub(super) is_adopted: bool,
    pub(super) is_orphan: bool,
    pub(super) is_in_first_format: bool,
    /// Each source, with the title that it gave itself.
    pub(super) sources: Vec<(RelPathBuf, Option<String>)>,
    pub(super) wording: Vec<Worded>,
    pub(super) former_wording: Vec<Worded>,
    /// The articles as JSON. They leave out empty fields, which the memo's format cannot.
    pub(super) articles: Vec<String>,
}

impl RecordSummary {
    pub(super) fn of(record: &Record) -> Self {
        let sources = record.rendering.sources.iter();
        let former_wording = record.former_wording.iter();
        Self {
            is_adopted: record.adopted,
            is_orphan: record.rendering.orphan,
            is_in_first_format: record.is_stored_in_first_format,
            sources: sources
                .map(|it| (it.path.clone(), it.titled.then(|| it.title.clone())))
                .collect(),
            wording: record.wording.clone(),
            former_wording: former_wording.map(|it| it.worded.clone()).collect(),
            articles: record.articles().map(Article::to_json).collect(),
        }
    }
}

/// The summaries, by the digest of their record's file.
pub(super) struct Summaries<'a> {
    memo: &'a Memo,
    /// The sources whose quotes must not stay in the cache.
    protected: &'a BTreeSet<RelPathBuf>,
    protected_digest: Digest,
}

impl<'a> Summaries<'a> {
    pub(super) fn new(memo: &'a Memo, protected: &'a BTreeSet<RelPathBuf>) -> Self {
        Self {
            memo,
            protected,
            protected_digest: memo::key("protected", protected),
        }
    }

    pub(super) fn get(&self, file: Digest) -> Option<RecordSummary> {
        self.memo.get(self.key(file))
    }

    pub(super) fn remember(&self, record: &Record, file: Digest) {
        let depends_on_its_page = !record.rivals.is_empty() || record.is_stored_in_first_format;
        let is_protected = record.all_sources().any(|it| self.protected.contains(it));
        if !depends_on_its_page && !is_protected {
            self.memo.put(self.key(file), &RecordSummary::of(record));
        }
    }

    fn key(&self, file: Digest) -> Digest {
        memo::key("record", &(file, self.protected_digest))
    }
}
