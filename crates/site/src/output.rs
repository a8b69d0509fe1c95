//! The site's folder. A list of digests tells the files that beleg wrote from all others.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs, io,
    path::Path,
};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;

use crate::Files;
use crate::paths;
use wiki::view::lock;

pub(crate) const LIST_FILE: &str = ".beleg-site.json";
const STAGING_FILE: &str = ".beleg-site.tmp";

/// What each file may hold. While a run is under way, that is both the old text and the new.
type Written = BTreeMap<String, BTreeSet<Digest>>;

pub(crate) struct Output<'a> {
    folder: &'a Path,
    /// The folder as the user knows it.
    name: &'a str,
    written: Written,
}

pub(crate) struct Changes {
    pub(crate) written: usize,
    pub(crate) removed: usize,
}

enum Found {
    Nothing,
    Ours(Vec<u8>),
    Foreign,
}

impl<'a> Output<'a> {
    /// Accepts a folder that is missing, empty or an earlier site.
    pub(crate) fn open(folder: &'a Path, name: &'a str) -> Result<Self> {
        let refusal = |message| {
            Diagnostic::error("not-a-site", message)
                .in_file(name)
                .with_hint("name a new or empty folder")
        };
        let is_empty = match fs::read_dir(folder) {
            Ok(mut entries) => {
                entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == STAGING_FILE))
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => true,
            Err(cause) => return Err(Diagnostic::io("list", name, &cause)),
        };
        let written = match fs::read(folder.join(LIST_FILE)) {
            Ok(list) => lock::decode(&list).map_err(|_| {
                refusal(format!("its {LIST_FILE} is damaged or from a newer beleg"))
            })?,
            Err(_) if is_empty => Written::new(),
            Err(_) => {
                return Err(refusal(
                    "it is not empty, and is no site that beleg wrote".to_owned(),
                ));
            }
        };
        Ok(Self {
            folder,
            name,
            written,
        })
    }

    /// Makes the folder hold `files`. If another's file is in the way, nothing is changed.
    pub(crate) fn replace_with(&self, files: &Files) -> Result<Changes> {
        let mut changed = Vec::new();
        for (path, text) in files {
            match self.find(path) {
                Found::Ours(bytes) if bytes == text.as_bytes() => {}
                Found::Ours(_) | Found::Nothing => changed.push((path, text)),
                Found::Foreign => {
                    return Err(Diagnostic::error(
                        "foreign-file",
                        "beleg did not write this, and needs its place",
                    )
                    .in_file(paths::join(self.name, path))
                    .with_hint("move or delete it, or name another folder"));
                }
            }
        }
        let new: Written = files
            .iter()
            .map(|(path, text)| (path.clone(), BTreeSet::from([digest(text.as_bytes())])))
            .collect();
        if changed.is_empty() && new == self.written {
            return Ok(Changes {
                written: 0,
                removed: 0,
            });
        }

        // Both lists go first, so that the run after a kill knows every file as its own.
        let mut both = self.written.clone();
        new.iter()
            .for_each(|(path, digests)| both.entry(path.clone()).or_default().extend(digests));
        self.write(LIST_FILE, &lock::encode(&both))?;
        let gone = self
            .written
            .keys()
            .filter(|path| !files.contains_key(*path));
        let gone: Vec<_> = gone
            .filter(|path| matches!(self.find(path), Found::Ours(_)))
            .collect();
        gone.iter().try_for_each(|path| self.remove(path))?;
        changed
            .iter()
            .try_for_each(|(path, text)| self.write(path, text))?;
        self.write(LIST_FILE, &lock::encode(&new))?;
        Ok(Changes {
            written: changed.len(),
            removed: gone.len(),
        })
    }

    fn find(&self, path: &str) -> Found {
        let is_inside = paths::stays_inside(path)
            && !Path::new(path)
                .ancestors()
                .any(|above| self.folder.join(above).is_symlink());
        if !is_inside {
            return Found::Foreign;
        }
        match fs::read(self.folder.join(path)) {
            Ok(bytes)
                if self
                    .written
                    .get(path)
                    .is_some_and(|known| known.contains(&digest(&bytes))) =>
            {
                Found::Ours(bytes)
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Found::Nothing,
            _ => Found::Foreign,
        }
    }

    fn write(&self, path: &str, text: &str) -> Result<()> {
        let staged = self.folder.join(STAGING_FILE);
        let _ = fs::remove_file(&staged);
        fs::create_dir_all(self.folder.join(paths::folder(path)))
            .and_then(|()| fs::write(&staged, text))
            .and_then(|()| fs::rename(&staged, self.folder.join(path)))
            .map_err(|cause| Diagnostic::io("write", paths::join(self.name, path), &cause))
    }

    /// Removes a file, and the folders that this leaves empty.
    fn remove(&self, path: &str) -> Result<()> {
        fs::remove_file(self.folder.join(path))
            .map_err(|cause| Diagnostic::io("remove", paths::join(self.name, path), &cause))?;
        let _ = Path::new(path)
            .ancestors()
            .skip(1)
            .try_for_each(|above| fs::remove_dir(self.folder.join(above)));
        Ok(())
    }
}

/// Blind to line ends, which git may change in a site that is committed.
fn digest(bytes: &[u8]) -> Digest {
    Digest::of(String::from_utf8_lossy(bytes).replace('\r', ""))
}
