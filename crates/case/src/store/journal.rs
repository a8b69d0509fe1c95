//! The journal's file, and a snapshot that spares a long case most of its reading.

use std::{
    fs::{self, File, OpenOptions},
    io::{Read, Seek, SeekFrom, Write},
    time::SystemTime,
};

use diagnostic::{Diagnostic, Result};
use serde::{Deserialize, Serialize};

use super::Folder;
use crate::{
    State,
    journal::{Entry, FORMAT_VERSION},
};

const JOURNAL: &str = "journal.jsonl";
const SNAPSHOT: &str = "snapshot.json";

#[derive(Serialize, Deserialize)]
struct Snapshot<S> {
    build: String,
    /// How much of the journal it stands for.
    bytes: u64,
    state: S,
}

/// The state after `entries`, which follow `state` or else start a journal. An error is a bad entry's number.
pub(crate) fn fold(mut state: Option<State>, entries: &[Entry]) -> Result<State, u64> {
    for entry in entries {
        match (&mut state, entry) {
            (None, Entry::Opened(opening))
                if opening
                    .evidence
                    .first()
                    .is_some_and(|report| !report.pages.is_empty()) =>
            {
                state = Some(State::new(opening.clone()));
            }
            (None, _) => return Err(1),
            (Some(state), entry) => state.apply(entry).map_err(|_| state.generation + 1)?,
        }
    }
    state.ok_or(1)
}

pub(super) fn check_version(version: u64) -> Result<()> {
    if version <= u64::from(FORMAT_VERSION) {
        return Ok(());
    }
    Err(Diagnostic::error(
        "newer-format",
        format!("it has format version {version}, from a later beleg"),
    )
    .with_hint("update beleg"))
}

impl Folder {
    pub fn state(&self) -> Result<State> {
        self.state_and_length().map(|(state, _)| state)
    }

    pub fn entries(&self) -> Result<Vec<Entry>> {
        self.entries_from(0, 0).map(|(entries, _)| entries)
    }

    /// The state for the process that holds the lock. A last line that a crash has torn is cut off.
    pub(crate) fn recover(&self) -> Result<State> {
        let (state, length) = self.state_and_length()?;
        let cut = |file: File| {
            if file.metadata()?.len() > length {
                file.set_len(length)
            } else {
                Ok(())
            }
        };
        OpenOptions::new()
            .write(true)
            .open(self.path.join(JOURNAL))
            .and_then(cut)
            .map_err(|cause| self.failure("write", JOURNAL, &cause))?;
        Ok(state)
    }

    pub(crate) fn append(&self, entries: &[Entry]) -> Result<()> {
        let line = |entry| {
            serde_json::to_string(entry).expect("an entry is strings, lists and numbers") + "\n"
        };
        let lines: String = entries.iter().map(line).collect();
        let file = OpenOptions::new()
            .create(true)
            .append(true)
            .open(self.path.join(JOURNAL));
        file.and_then(|mut file| file.write_all(lines.as_bytes()))
            .map_err(|cause| self.failure("write", JOURNAL, &cause))
    }

    /// `state` is that of the whole journal.
    pub(crate) fn save_snapshot(&self, state: &State) -> Result<()> {
        let bytes = fs::metadata(self.path.join(JOURNAL))
            .map_err(|cause| self.failure("read", JOURNAL, &cause))?
            .len();
        self.save_note(
            SNAPSHOT,
            &Snapshot {
                build: self.build.clone(),
                bytes,
                state,
            },
        )
    }

    pub(super) fn changed(&self) -> Option<SystemTime> {
        fs::metadata(self.path.join(JOURNAL))
            .and_then(|file| file.modified())
            .ok()
    }

    fn state_and_length(&self) -> Result<(State, u64)> {
        let length = fs::metadata(self.path.join(JOURNAL)).map_or(0, |file| file.len());
        let snapshot = self.note::<Snapshot<State>>(SNAPSHOT).ok().flatten();
        let snapshot =
            snapshot.filter(|snapshot| snapshot.build == self.build && snapshot.bytes <= length);
        let (start, state) =
            snapshot.map_or((0, None), |snapshot| (snapshot.bytes, Some(snapshot.state)));
        let (entries, end) =
            self.entries_from(start, state.as_ref().map_or(0, |state| state.generation))?;
        let state = fold(state, &entries).map_err(|line| {
            self.damage(JOURNAL, "an entry is out of order")
                .at_line(line as u32)
        })?;
        Ok((state, end))
    }

    /// The whole lines from the byte `start` on, and where they end.
    fn entries_from(&self, start: u64, lines_before: u64) -> Result<(Vec<Entry>, u64)> {
        let mut bytes = Vec::new();
        let read = |mut file: File| {
            file.seek(SeekFrom::Start(start))
                .and_then(|_| file.read_to_end(&mut bytes))
        };
        File::open(self.path.join(JOURNAL))
            .and_then(read)
            .map_err(|cause| self.failure("read", JOURNAL, &cause))?;
        let whole = &bytes[..memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1)];
        let mut entries = Vec::new();
        for (line, number) in whole
            .split_inclusive(|byte| *byte == b'\n')
            .zip(lines_before + 1..)
        {
            if number == 1 {
                let first: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
                check_version(first["opened"]["version"].as_u64().unwrap_or_default())
                    .map_err(|error| error.in_file(self.name(JOURNAL)))?;
            }
            entries.push(
                serde_json::from_slice(line)
                    .map_err(|cause| self.damage(JOURNAL, cause).at_line(number as u32))?,
            );
        }
        Ok((entries, start + whole.len() as u64))
    }
}
