//! Checked wording that is not in the lock yet. After a kill it is found by passage, as the lock's
//! is, so it is not bought again even if the sources have changed meanwhile.

use std::{
    fs::{self, File},
    io::Write,
    path::PathBuf,
    sync::Mutex,
};

use serde::{Deserialize, Serialize};

use crate::{
    Project,
    bundle::lock::{Overview, Worded},
};

/// The version of the journal's lines. It is independent of the lock's.
const JOURNAL_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Line {
    version: u32,
    passages: Vec<Worded>,
    overview: Option<Overview>,
}

pub(crate) struct Journal {
    path: PathBuf,
    is_writable: bool,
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

    /// Newest first. A torn line is passed over.
    pub(super) fn read(&self) -> Vec<(Vec<Worded>, Option<Overview>)> {
        let bytes = fs::read(&self.path).unwrap_or_default();
        let lines = bytes
            .rsplit(|byte| *byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Line>(line).ok());
        lines
            .filter(|line| line.version == JOURNAL_VERSION)
            .map(|line| (line.passages, line.overview))
            .collect()
    }

    /// A failure here is no error: the answers themselves are stored already.
    pub(super) fn append(&self, passages: Vec<Worded>, overview: Option<Overview>) {
        let Some(mut file) = self.file.lock().ok().filter(|_| self.is_writable) else {
            return;
        };
        if file.is_none() {
            *file = File::options()
                .create(true)
                .append(true)
                .open(&self.path)
                .ok();
        }
        if let (Some(file), Ok(line)) = (
            file.as_mut(),
            serde_json::to_string(&Line {
                version: JOURNAL_VERSION,
                passages,
                overview,
            }),
        ) {
            let _ = file.write_all(format!("\n{line}").as_bytes());
        }
    }

    /// For when the lock has it all.
    pub(crate) fn clear(&self) {
        if self.is_writable {
            let _ = fs::remove_file(&self.path);
        }
    }
}
