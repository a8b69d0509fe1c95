//! Keeps checked wording that is not in the lock yet.
//!
//! After a kill it is found by passage, as the lock's is. So it is not bought again, even if the
//! sources have changed meanwhile.

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
    sync::Mutex,
};

use project::{RelPath, RelPathBuf};
use serde::{Deserialize, Serialize};

use super::StoredWording;
use crate::{
    bundle::lock::{Article, Worded},
    settings::Project,
};

/// The version of the journal's lines. It is independent of the lock's.
const JOURNAL_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct JournalLine {
    version: u32,
    passages: Vec<Worded>,
    /// An article or an overview, with its page.
    #[serde(default)]
    article: Option<(RelPathBuf, Article)>,
}

pub(crate) struct Journal {
    path: PathBuf,
    is_writable: bool,
    /// The file is opened on first use, so that a run without a model leaves none.
    file: Mutex<Option<File>>,
}

impl Journal {
    pub(crate) fn new(project: &Project, is_writable: bool) -> Self {
        Self {
            path: project.answers_folder().join("unpublished.jsonl"),
            is_writable,
            file: Mutex::new(None),
        }
    }

    /// Adds the journal's wording to `stored`, newest first. A line that a kill cut off is skipped.
    pub(super) fn read_into(&self, stored: &mut StoredWording) {
        let bytes = fs::read(&self.path).unwrap_or_default();
        for line in bytes.rsplit(|byte| *byte == b'\n') {
            if let Ok(line) = serde_json::from_slice::<JournalLine>(line)
                && line.version == JOURNAL_VERSION
            {
                stored.add_claims(line.passages);
                if let Some((page, article)) = line.article {
                    stored.add_article(page, article);
                }
            }
        }
    }

    pub(super) fn append_claims(&self, passages: Vec<Worded>) {
        self.append(passages, None);
    }

    pub(super) fn append_article(&self, page: &RelPath, article: &Article) {
        self.append(Vec::new(), Some((page.to_owned(), article.clone())));
    }

    /// Appends a line. A failure is no error, because the answers themselves are stored already.
    fn append(&self, passages: Vec<Worded>, article: Option<(RelPathBuf, Article)>) {
        if !self.is_writable {
            return;
        }
        let Ok(mut file) = self.file.lock() else {
            return;
        };
        if file.is_none() {
            *file = File::options()
                .create(true)
                .append(true)
                .open(&self.path)
                .ok();
        }
        let line = JournalLine {
            version: JOURNAL_VERSION,
            passages,
            article,
        };
        if let Some(file) = file.as_mut()
            && let Ok(json) = serde_json::to_string(&line)
        {
            // The line end comes first, so that it also ends a line that a kill cut off.
            let _ = file.write_all(format!("\n{json}").as_bytes());
        }
    }

    /// Removes the journal, once the lock has all that is in it.
    pub(crate) fn clear(&self) {
        if self.is_writable {
            let _ = fs::remove_file(&self.path);
        }
    }
}
