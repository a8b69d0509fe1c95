//! The snapshots of all of a user's projects, in one folder that only they can read.
//!
//! A snapshot is one file, named by its id. Its first line is JSON with the version and the list of
//! files, and the files' contents follow in that order. It gets its name only once it is whole.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use project::local;
use serde::{Deserialize, Serialize};

use super::Snapshot;

/// The store's name within the user's state folder.
pub(crate) const FOLDER: &str = "snapshots";
const VERSION: u32 = 1;
// Beyond any of these three limits, the oldest snapshots are removed.
const MAX_AGE: SignedDuration = SignedDuration::from_hours(14 * 24);
const MAX_BYTES: u64 = 512 << 20;
const MAX_COUNT: usize = 500;
/// This many hexadecimal digits hold the microseconds up to the year 2112.
const ID_LENGTH: usize = 13;

#[derive(Serialize, Deserialize)]
struct Header<S> {
    version: u32,
    snapshot: S,
}

/// The id of a snapshot that is taken at `time`.
pub(super) fn id_at(time: Timestamp) -> String {
    format!("{:0ID_LENGTH$x}", time.as_microsecond())
}

/// Whether `text` has the form of an id.
pub(super) fn is_id(text: &str) -> bool {
    text.len() == ID_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) struct SnapshotStore {
    folder: PathBuf,
}

impl SnapshotStore {
    pub(super) fn new(user_state: &Path) -> Self {
        Self {
            folder: user_state.join(FOLDER),
        }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn add(
        &self,
        snapshot: &Snapshot,
        content: &[u8],
        now: Timestamp,
    ) -> io::Result<()> {
        local::create_private_folder(&self.folder)?;
        let mut header = serde_json::to_vec(&Header {
            version: VERSION,
            snapshot,
        })?;
        header.push(b'\n');
        // A file that a killed hook leaves behind starts with its id too, so it goes in its turn.
        let mut file = tempfile::Builder::new()
            .prefix(&snapshot.id)
            .tempfile_in(&self.folder)?;
        file.write_all(&header)?;
        file.write_all(content)?;
        file.persist_noclobber(self.folder.join(&snapshot.id))?;
        self.remove_oldest(now)
    }

    /// All snapshots that this build can read, oldest first.
    pub(super) fn list(&self) -> io::Result<Vec<Snapshot>> {
        let ids = self.names()?.into_iter().filter(|name| is_id(name));
        Ok(ids
            .filter_map(|id| self.open(&id).ok())
            .map(|(snapshot, _)| snapshot)
            .collect())
    }

    /// A snapshot after the one named `id` that this build cannot read, with the cause.
    pub(super) fn unreadable_after(&self, id: &str) -> Option<(String, io::Error)> {
        let names = self.names().ok()?.into_iter();
        names
            .filter(|name| is_id(name) && name.as_str() > id)
            .find_map(|name| self.open(&name).err().map(|cause| (name, cause)))
    }

    /// The contents of a snapshot's files, one after another.
    pub(super) fn content(&self, id: &str) -> io::Result<Vec<u8>> {
        let (snapshot, mut reader) = self.open(id)?;
        let mut content = Vec::new();
        reader.read_to_end(&mut content)?;
        if content.len() != snapshot.files.iter().map(|file| file.bytes).sum::<usize>() {
            return Err(io::Error::other("the snapshot is damaged"));
        }
        Ok(content)
    }

    fn open(&self, id: &str) -> io::Result<(Snapshot, impl Read + use<>)> {
        let mut reader = BufReader::new(File::open(self.folder.join(id))?);
        let mut line = String::new();
        reader.read_line(&mut line)?;
        let header: Header<Snapshot> = serde_json::from_str(&line)?;
        if header.version != VERSION {
            return Err(io::Error::other("a newer beleg has written the snapshot"));
        }
        Ok((header.snapshot, reader))
    }

    fn names(&self) -> io::Result<Vec<String>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut names: Vec<String> = entries
            .flatten()
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect();
        names.sort();
        Ok(names)
    }

    fn remove_oldest(&self, now: Timestamp) -> io::Result<()> {
        let oldest_kept = id_at(now - MAX_AGE);
        let mut bytes = 0;
        for (newer, name) in self.names()?.into_iter().rev().enumerate() {
            let file = self.folder.join(&name);
            bytes += fs::metadata(&file).map_or(0, |metadata| metadata.len());
            if name < oldest_kept || bytes > MAX_BYTES || newer >= MAX_COUNT {
                // Another hook may be removing the same file.
                let _ = fs::remove_file(file);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_at(store: &SnapshotStore, time: Timestamp) {
        let snapshot = Snapshot {
            id: id_at(time),
            at: time.to_string(),
            project: String::new(),
            before: String::new(),
            files: Vec::new(),
            skipped: Vec::new(),
            more_skipped: 0,
            folders: [].into(),
        };
        store.add(&snapshot, b"", time).unwrap();
    }

    #[test]
    fn the_oldest_snapshots_go_by_number_size_and_age() {
        let state = tempfile::tempdir().unwrap();
        let store = SnapshotStore::new(state.path());
        let second = |number: usize| Timestamp::from_second(1_800_000_000 + number as i64).unwrap();
        for number in 0..=MAX_COUNT {
            add_at(&store, second(number));
        }
        assert_eq!(store.names().unwrap()[0], id_at(second(1)));

        let large = File::options()
            .write(true)
            .open(store.folder.join(id_at(second(100))));
        large.unwrap().set_len(MAX_BYTES).unwrap();
        add_at(&store, second(1000));
        assert_eq!(store.names().unwrap()[0], id_at(second(101)));

        add_at(&store, second(999) + MAX_AGE);
        assert_eq!(store.list().unwrap().len(), 2);
    }
}
