//! The guard's files in `.beleg/guard`, which only their owner can read.

mod last_good;
mod log;
mod sessions;

use std::{
    fs::{DirBuilder, File, OpenOptions},
    io,
    path::{Path, PathBuf},
};

pub use self::log::Entry;
pub(crate) use self::{
    last_good::Texts,
    sessions::{pinned_root, session_name},
};

pub(crate) const FOLDER: &str = ".beleg/guard";

pub(crate) struct Store {
    root: PathBuf,
}

/// While it lives, no other hook reads or writes the project's sessions and log.
pub(crate) struct Lock(#[expect(dead_code, reason = "closing the file frees the lock")] File);

impl Store {
    pub(crate) fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
        }
    }

    pub(crate) fn lock(&self) -> io::Result<Lock> {
        let file = self.open("lock", OpenOptions::new().write(true))?;
        file.lock().map(|()| Lock(file))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.join(FOLDER).join(name)
    }

    /// Opens a file, and makes it and its folders if they are missing.
    fn open(&self, name: &str, options: &mut OpenOptions) -> io::Result<File> {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
        match options.create(true).open(self.path(name)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                self.create()?;
                options.open(self.path(name))
            }
            opened => opened,
        }
    }

    fn create(&self) -> io::Result<()> {
        ::project::local::create(&self.root)?;
        create_private(&self.path(sessions::FOLDER))
    }
}

fn create_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
