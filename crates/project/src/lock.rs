//! Locks on files, which keep processes apart. The system frees a lock when its process dies.

use std::{
    fs::{File, TryLockError},
    io,
    path::Path,
};

/// Whom a lock keeps out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockKind {
    /// For a writer. It keeps everyone else out, and makes the lock's file if that is missing.
    Exclusive,
    /// For a reader. It keeps only writers out. It writes nothing, so the lock's file must exist.
    Shared,
}

/// A lock that is held until this value is dropped.
#[derive(Debug)]
pub struct FileLock(File);

impl FileLock {
    /// Waits until the lock is free, and takes it.
    pub fn acquire(path: &Path, kind: LockKind) -> io::Result<Self> {
        Self::acquire_on(open(path, kind)?, kind)
    }

    /// Like [`FileLock::acquire`], for a file that the caller has opened.
    pub fn acquire_on(file: File, kind: LockKind) -> io::Result<Self> {
        match kind {
            LockKind::Exclusive => file.lock()?,
            LockKind::Shared => file.lock_shared()?,
        }
        Ok(Self(file))
    }

    /// Takes the lock if it is free. Returns `None` if someone else holds it.
    pub fn try_acquire(path: &Path, kind: LockKind) -> io::Result<Option<Self>> {
        let file = open(path, kind)?;
        let attempt = match kind {
            LockKind::Exclusive => file.try_lock(),
            LockKind::Shared => file.try_lock_shared(),
        };
        match attempt {
            Ok(()) => Ok(Some(Self(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing the file is not enough, because a child process that another thread is just
        // starting still shares it.
        let _ = self.0.unlock();
    }
}

fn open(path: &Path, kind: LockKind) -> io::Result<File> {
    match kind {
        LockKind::Exclusive => File::options().create(true).append(true).open(path),
        LockKind::Shared => File::open(path),
    }
}

#[cfg(test)]
mod tests {
    use super::{LockKind::*, *};

    #[test]
    fn readers_share_a_lock_and_a_writer_has_it_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let is_free = |kind| FileLock::try_acquire(&path, kind).unwrap().is_some();

        let writer = FileLock::acquire(&path, Exclusive).unwrap();
        assert!(!is_free(Exclusive));
        assert!(!is_free(Shared));
        drop(writer);

        let _reader = FileLock::acquire(&path, Shared).unwrap();
        assert!(!is_free(Exclusive));
        assert!(is_free(Shared));
    }
}
