//! Reading a wiki's folder.

use std::{collections::BTreeMap, fs, io, path::PathBuf};

use diagnostic::{Diagnostic, Result, text::decode};
use evidence::Digest;
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use crate::{
    Project,
    bundle::{
        TERMS_FILE,
        lock::{self, LOCK_FOLDER},
    },
    paths,
};

/// A wiki or any other bundle. Its files go by their path within it.
#[derive(Clone, Debug)]
pub struct Folder {
    pub path: PathBuf,
    /// Its path from the project's root.
    name: String,
}

impl Folder {
    pub fn of(project: &Project) -> Self {
        Self {
            path: project.wiki_folder(),
            name: project.settings.output.clone(),
        }
    }

    /// A bundle that must exist, by its absolute path.
    pub fn existing(project: &Project, path: PathBuf) -> Result<Self> {
        let name = project.relative(&path);
        if !path.is_dir() {
            return Err(Diagnostic::error("no-wiki", "there is no such folder")
                .in_file(name)
                .with_hint("`beleg compile PATH` writes a wiki"));
        }
        Ok(Self { path, name })
    }

    /// The path of one of its files from the project's root.
    pub fn name_of(&self, file: &str) -> String {
        paths::join(&self.name, file)
    }

    pub fn read(&self, file: &str) -> Result<Option<Vec<u8>>> {
        match fs::read(self.path.join(file)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            result => result
                .map(Some)
                .map_err(|cause| Diagnostic::io("read", self.name_of(file), &cause)),
        }
    }

    pub fn read_text(&self, file: &str) -> Result<Option<String>> {
        self.read(file)?
            .map(|bytes| decode(&bytes).map_err(|error| error.in_file(self.name_of(file))))
            .transpose()
    }

    pub fn read_lock<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>> {
        self.read(file)?
            .map(|bytes| lock::decode(&bytes).map_err(|error| error.in_file(self.name_of(file))))
            .transpose()
    }

    /// All files but hidden ones, sorted.
    pub fn list(&self) -> Result<Vec<String>> {
        self.list_below("")
    }

    fn list_below(&self, start: &str) -> Result<Vec<String>> {
        let mut files = Vec::new();
        let mut folders = vec![start.to_owned()];
        while let Some(folder) = folders.pop() {
            let failed = |cause| Diagnostic::io("list", self.name_of(&folder), &cause);
            let entries = match fs::read_dir(self.path.join(&folder)) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => continue,
                result => result.map_err(failed)?,
            };
            for entry in entries {
                let entry = entry.map_err(failed)?;
                let Some(name) = entry
                    .file_name()
                    .into_string()
                    .ok()
                    .filter(|name| !name.starts_with('.'))
                else {
                    continue;
                };
                let path = if folder.is_empty() {
                    name
                } else {
                    format!("{folder}/{name}")
                };
                if entry.file_type().map_err(failed)?.is_dir() {
                    &mut folders
                } else {
                    &mut files
                }
                .push(path);
            }
        }
        files.sort_unstable();
        Ok(files)
    }
}

/// The digest of every file in the wiki that a compile depends on.
pub(crate) struct Snapshot(pub BTreeMap<String, Digest>);

impl Snapshot {
    pub(crate) fn take(folder: &Folder) -> Result<Self> {
        let (files, lock) = rayon::join(|| folder.list(), || folder.list_below(LOCK_FOLDER));
        let files = files?
            .into_iter()
            .filter(|file| file.ends_with(".md") || file == TERMS_FILE);
        let digest = |file: String| {
            folder
                .read(&file)
                .map(|bytes| bytes.map(|bytes| (file, Digest::of(bytes))))
                .transpose()
        };
        let digests: Result<Vec<_>> = lock?
            .into_iter()
            .chain(files)
            .collect::<Vec<_>>()
            .into_par_iter()
            .filter_map(digest)
            .collect();
        Ok(Self(digests?.into_iter().collect()))
    }

    pub(crate) fn digest(&self, file: &str) -> Option<Digest> {
        self.0.get(file).copied()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}
