//! One small file for each session, and a note in the user's own state of which project it belongs to.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{Lock, Store, create_private};
use crate::{
    host::Host,
    session::{Session, fingerprint},
};

pub(super) const FOLDER: &str = "sessions";
const VERSION: u8 = 1;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);
const MAX_ID: usize = 100;

#[derive(Serialize, Deserialize)]
struct Stored<S> {
    version: u8,
    session: S,
}

/// A session's file, open for an update.
pub(crate) struct SessionFile {
    file: File,
    bytes: Vec<u8>,
}

/// A file name for the session. An id is the host's text, so it never becomes a path as it is.
pub(crate) fn session_name(host: Host, id: &str) -> String {
    let is_plain = id.len() <= MAX_ID
        && id
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_plain {
        format!("{host}-{id}")
    } else {
        format!("{host}+{:08x}", fingerprint(id.as_bytes()))
    }
}

/// The root that the session had at its first event. `find` gives it then.
pub(crate) fn pinned_root(
    user_state: &Path,
    name: &str,
    find: impl FnOnce() -> PathBuf,
) -> PathBuf {
    let folder = user_state.join(FOLDER);
    let pin = folder.join(name);
    let pinned = fs::read_to_string(&pin).map(PathBuf::from);
    pinned.ok().filter(|root| root.is_dir()).unwrap_or_else(|| {
        let root = find();
        // Without a home folder to write to, each event finds the root anew.
        let _ = create_private(&folder).and_then(|()| {
            fs::write(&pin, root.as_os_str().as_encoded_bytes())?;
            remove_old_beside(&pin)
        });
        root
    })
}

fn remove_old_beside(new: &Path) -> io::Result<()> {
    let too_old = fs::metadata(new)?.modified()? - KEPT_FOR;
    for entry in fs::read_dir(new.with_file_name(""))?.flatten() {
        if entry
            .metadata()
            .and_then(|file| file.modified())
            .is_ok_and(|time| time < too_old)
        {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

impl Store {
    pub(crate) fn session(&self, name: &str, _: &Lock) -> io::Result<SessionFile> {
        let name = format!("{FOLDER}/{name}.json");
        let mut file = self.open(&name, OpenOptions::new().read(true).write(true))?;
        let mut bytes = Vec::new();
        if file.read_to_end(&mut bytes)? == 0 {
            remove_old_beside(&self.path(&name))?;
        }
        Ok(SessionFile { file, bytes })
    }

    pub(crate) fn peek_at_session(&self, name: &str) -> Option<Session> {
        parse(&fs::read(self.path(&format!("{FOLDER}/{name}.json"))).ok()?).ok()
    }
}

impl SessionFile {
    pub(crate) fn read(&self) -> io::Result<Session> {
        if self.bytes.is_empty() {
            Ok(Session::default())
        } else {
            parse(&self.bytes)
        }
    }

    /// Overwrites the file in one write. Replacing or emptying it would make the file system flush.
    pub(crate) fn write(mut self, session: &Session) -> io::Result<()> {
        let mut bytes = serde_json::to_vec(&Stored {
            version: VERSION,
            session,
        })?;
        bytes.resize(bytes.len().max(self.bytes.len()), b' ');
        if bytes == self.bytes {
            Ok(())
        } else {
            self.file
                .rewind()
                .and_then(|()| self.file.write_all(&bytes))
        }
    }
}

fn parse(bytes: &[u8]) -> io::Result<Session> {
    Ok(serde_json::from_slice::<Stored<Session>>(bytes)?.session)
}
