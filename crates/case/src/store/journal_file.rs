//! Reads and appends to a case's journal, which has one JSON entry on each line.
//!
//! A snapshot of the state is saved at each checkpoint, so that a long case need not be read from
//! its start. The snapshot is only a cache, and the journal alone counts.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Read, Seek, SeekFrom, Write},
    path::PathBuf,
    time::SystemTime,
};

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use super::Folder;
use crate::{
    journal::{Entry, format},
    state::{OutOfOrder, State},
};

const JOURNAL_FILE: &str = "journal.jsonl";
const SNAPSHOT_FILE: &str = "snapshot.json";

/// `S` is a borrowed state for writing, and an owned one for reading.
#[derive(Serialize, Deserialize)]
struct Snapshot<S> {
    /// The build of beleg that wrote it. Another build may compute another state.
    build: String,
    /// How much of the journal it stands for.
    bytes: u64,
    state: S,
}

impl Folder {
    /// The case's state. This takes no lock, so it works while another process drives the case.
    pub fn state(&self) -> Result<State> {
        let (state, _) = self.read_state()?;
        Ok(state)
    }

    /// All entries, and the state after them.
    pub(super) fn read_journal(&self) -> Result<(Vec<Entry>, State)> {
        let entries = self.decode_journal(&self.whole_lines_from(0)?)?;
        let state = State::of(&entries).map_err(|error| self.out_of_order(error))?;
        Ok((entries, state))
    }

    /// The state for the process that holds the lock. If a crash has left half a line at the end
    /// of the journal, this cuts it off, so that the next entry starts on a line of its own.
    pub(crate) fn recover(&self) -> Result<State> {
        let (state, length) = self.read_state()?;
        self.truncate_journal(length)
            .map_err(|cause| self.io_error("write", JOURNAL_FILE, &cause))?;
        Ok(state)
    }

    /// Appends entries in the format `version`, which must be that of the case.
    pub(crate) fn append(&self, entries: &[Entry], version: u32) -> Result<()> {
        let mut lines = String::new();
        for entry in entries {
            let stored = format::encode(entry, version)?;
            lines +=
                &serde_json::to_string(&stored).expect("an entry is strings, lists and numbers");
            lines.push('\n');
        }
        OpenOptions::new()
            .create(true)
            .append(true)
            .open(self.journal_path())
            .and_then(|mut file| file.write_all(lines.as_bytes()))
            .map_err(|cause| self.io_error("write", JOURNAL_FILE, &cause))
    }

    /// Saves a snapshot of `state`, which must be the state after the whole journal.
    pub(crate) fn save_snapshot(&self, state: &State) -> Result<()> {
        let journal = fs::metadata(self.journal_path())
            .map_err(|cause| self.io_error("read", JOURNAL_FILE, &cause))?;
        let snapshot = Snapshot {
            build: self.build.clone(),
            bytes: journal.len(),
            state,
        };
        self.write_json(SNAPSHOT_FILE, &snapshot)
    }

    /// When the last entry was appended.
    pub(super) fn last_change(&self) -> Option<SystemTime> {
        fs::metadata(self.journal_path()).ok()?.modified().ok()
    }

    /// The state, and the length of the journal's whole lines.
    fn read_state(&self) -> Result<(State, u64)> {
        let Some(Snapshot { bytes, state, .. }) = self.usable_snapshot() else {
            let lines = self.whole_lines_from(0)?;
            let state = State::of(&self.decode_journal(&lines)?)
                .map_err(|error| self.out_of_order(error))?;
            return Ok((state, lines.len() as u64));
        };
        log::debug!(
            "reading the case {} from its snapshot at entry {}",
            self.id,
            state.generation
        );
        let lines = self.whole_lines_from(bytes)?;
        let entries = self.decode_lines(&lines, state.opening.version, state.generation + 1)?;
        let state = state
            .after(&entries)
            .map_err(|error| self.out_of_order(error))?;
        Ok((state, bytes + lines.len() as u64))
    }

    fn usable_snapshot(&self) -> Option<Snapshot<State>> {
        let Ok(Some(snapshot)) = self.read_json::<Snapshot<State>>(SNAPSHOT_FILE) else {
            return None;
        };
        let journal_length = fs::metadata(self.journal_path()).ok()?.len();
        if snapshot.build != self.build || snapshot.bytes > journal_length {
            return None;
        }
        Some(snapshot)
    }

    /// The journal from the byte `start` to the end of its last whole line.
    fn whole_lines_from(&self, start: u64) -> Result<Vec<u8>> {
        let cannot_read = |cause| self.io_error("read", JOURNAL_FILE, &cause);
        let mut file = File::open(self.journal_path()).map_err(cannot_read)?;
        file.seek(SeekFrom::Start(start)).map_err(cannot_read)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(cannot_read)?;
        let whole_length = memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1);
        bytes.truncate(whole_length);
        Ok(bytes)
    }

    /// Decodes a journal from its start, in the version that its first line states.
    fn decode_journal(&self, lines: &[u8]) -> Result<Vec<Entry>> {
        let first_line = lines
            .split(|byte| *byte == b'\n')
            .next()
            .unwrap_or_default();
        let version = format::check_version(format::stated_version(first_line))
            .map_err(|error| error.in_file(self.display_path(JOURNAL_FILE)))?;
        self.decode_lines(lines, version, 1)
    }

    fn decode_lines(&self, lines: &[u8], version: u32, first_number: u64) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (number, line) in (first_number..).zip(lines.split_inclusive(|byte| *byte == b'\n')) {
            let entry = format::decode(line, version)
                .map_err(|cause| self.damaged(JOURNAL_FILE, cause).at_line(number as u32))?;
            entries.push(entry);
        }
        Ok(entries)
    }

    fn truncate_journal(&self, length: u64) -> io::Result<()> {
        let file = OpenOptions::new().write(true).open(self.journal_path())?;
        if file.metadata()?.len() > length {
            log::debug!(
                "cutting a torn line off the journal of the case {}",
                self.id
            );
            file.set_len(length)?;
        }
        Ok(())
    }

    fn journal_path(&self) -> PathBuf {
        self.path.join(JOURNAL_FILE)
    }

    fn out_of_order(&self, error: OutOfOrder) -> Diagnostic {
        self.damaged(JOURNAL_FILE, "an entry is out of order")
            .at_line(error.entry as u32)
    }
}
