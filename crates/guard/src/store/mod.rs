//! The guard's files in `.beleg/guard`, which only their owner can read.

mod last_good;
mod log;
mod sessions;

use std::{
    fs::{File, OpenOptions},
    io,
    path::{Path, PathBuf},
};

use project::{FileLock, LockKind, local};

pub use self::log::Entry;
pub(crate) use self::{
    last_good::{AnchorsBytes, ContractFiles, LastGood},
    log::Log,
    sessions::{pinned_root, session_name},
};

/// The guard's folder, from the project's root.
pub(crate) const FOLDER: &str = ".beleg/guard";
const LOCK_FILE: &str = "lock";

/// The stored state of one project's guard.
pub(crate) struct Store {
    root: PathBuf,
}

impl Store {
    pub(crate) fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
        }
    }

    /// Keeps other hooks away from the sessions and the log. The methods that write to those take
    /// the lock as an argument, to prove that it is held.
    pub(crate) fn lock(&self) -> io::Result<FileLock> {
        let file = self.open(LOCK_FILE, OpenOptions::new().write(true))?;
        FileLock::acquire_on(file, LockKind::Exclusive)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.join(FOLDER).join(name)
    }

    /// Opens a file, and makes it and its folders if they are missing.
    fn open(&self, name: &str, options: &mut OpenOptions) -> io::Result<File> {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
        // The folders nearly always exist, so trying the file first saves system calls.
        match options.create(true).open(self.path(name)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                self.create_folders()?;
                options.open(self.path(name))
            }
            opened => opened,
        }
    }

    fn create_folders(&self) -> io::Result<()> {
        local::create(&self.root)?;
        local::create_private_folder(&self.path(sessions::FOLDER))
    }
}
