//! The log: one line of JSON for each event, in two files of bounded size.
//!
//! Each line states its version, since one file can hold lines from several releases. Lines are
//! written from [`Entry`], and read through the frozen types of their version. To change what is
//! written, raise [`VERSION`], add a module beside `v2`, and add it to `read::decode`.

mod entry;
mod read;
#[cfg(test)]
mod tests;
mod v1;
mod v2;

use std::{
    fs::{self, OpenOptions},
    io::{self, Read, Seek, SeekFrom, Write},
};

use project::FileLock;

pub use self::entry::Entry;
pub(crate) use self::read::Log;
use super::Store;

/// The newest version of a line.
const VERSION: u32 = 2;
/// A line has the lowest version that can hold it, so that an older beleg still reads most.
const VERSION_WITHOUT_OBSERVATIONS: u32 = 1;
const FILE: &str = "log.jsonl";
const OLDER_FILE: &str = "log.1.jsonl";
/// Once [`FILE`] is larger than this, it replaces [`OLDER_FILE`].
const MAX_FILE_BYTES: u64 = 4 << 20;

impl Store {
    pub(crate) fn append_to_log(&self, entry: &Entry, _lock: &FileLock) -> io::Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        let mut file = self.open(FILE, OpenOptions::new().read(true).append(true))?;
        let mut old_length = 0;
        // The seek fails if the file is empty.
        if let Ok(position) = file.seek(SeekFrom::End(-1)) {
            old_length = position + 1;
            let mut last_byte = [0];
            file.read_exact(&mut last_byte)?;
            // A crash may have left half a line, which must not spoil this one.
            if last_byte != *b"\n" {
                line.insert(0, b'\n');
            }
        }
        file.write_all(&line)?;
        if old_length + line.len() as u64 > MAX_FILE_BYTES {
            fs::rename(self.path(FILE), self.path(OLDER_FILE))?;
        }
        Ok(())
    }
}
