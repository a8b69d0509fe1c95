//! `.beleg/`: what can be made again, and the lock that keeps two runs apart.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use diagnostic::{Diagnostic, Result};
use serde::{Serialize, de::DeserializeOwned};

use crate::Progress;

pub(crate) const LOCAL_FOLDER: &str = ".beleg";
const RUN_LOCK: &str = "compile.lock";

pub(crate) struct Cache {
    local: PathBuf,
    build: String,
    is_writable: bool,
}

impl Cache {
    pub(crate) fn new(root: &Path, build: &str, is_writable: bool) -> Self {
        Self {
            local: root.join(LOCAL_FOLDER),
            build: build.to_owned(),
            is_writable,
        }
    }

    pub(crate) fn build(&self) -> &str {
        &self.build
    }

    pub(crate) fn path(&self, key: &str) -> PathBuf {
        self.local.join("cache").join(key)
    }

    /// The value under `key`, unless it is missing, damaged or another build's.
    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let (build, value): (String, T) =
            postcard::from_bytes(&fs::read(self.path(key)).ok()?).ok()?;
        (build == self.build).then_some(value)
    }

    pub(crate) fn put(&self, key: &str, value: &impl Serialize) {
        self.put_with(key, |file| {
            file.write_all(&postcard::to_stdvec(&(&self.build, value)).map_err(io::Error::other)?)
        });
    }

    /// Replaces an entry whole. A cache that cannot be written costs only time, so that is no error.
    pub(crate) fn put_with(&self, key: &str, write: impl FnOnce(&mut File) -> io::Result<()>) {
        let path = self.path(key);
        let replace = || {
            let folder = path.parent().unwrap_or(&self.local);
            self.create(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            write(file.as_file_mut())?;
            file.persist(&path).map_err(io::Error::from)
        };
        if self.is_writable && replace().is_err() {
            let _ = fs::remove_file(&path);
        }
    }

    /// Removes the files in one of the cache's folders that are not `wanted`.
    pub(crate) fn prune(&self, folder: &str, wanted: impl Fn(&str) -> bool) {
        for entry in fs::read_dir(self.path(folder))
            .into_iter()
            .flatten()
            .flatten()
        {
            if self.is_writable && !wanted(&entry.file_name().to_string_lossy()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    fn create(&self, folder: &Path) -> io::Result<()> {
        ::project::local::create(&self.local.with_file_name(""))?;
        fs::create_dir_all(folder)
    }

    /// Waits until no other run writes, and keeps writers out until the file is dropped.
    /// The system frees the lock when a process dies.
    pub(crate) fn lock(&self, progress: &dyn Progress) -> Result<Option<File>> {
        let path = self.local.join(RUN_LOCK);
        let failed =
            |cause| Diagnostic::io("lock", format_args!("{LOCAL_FOLDER}/{RUN_LOCK}"), &cause);
        let file = match self.is_writable {
            true => self
                .create(&self.local)
                .and_then(|()| File::options().create(true).append(true).open(path))
                .map_err(failed)?,
            false if path.exists() => File::open(path).map_err(failed)?,
            false => return Ok(None),
        };
        match if self.is_writable {
            file.try_lock()
        } else {
            file.try_lock_shared()
        } {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                progress.waiting();
                if self.is_writable {
                    file.lock()
                } else {
                    file.lock_shared()
                }
                .map_err(failed)?;
            }
            Err(TryLockError::Error(cause)) => return Err(failed(cause)),
        }
        Ok(Some(file))
    }
}
