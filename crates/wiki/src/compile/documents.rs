//! Finds the documents of a project that has no wiki yet.

use std::{collections::BTreeSet, fs};

use project::RelPath;

use crate::{corpus, settings::Project};

/// The names, in lower case and without an extension, under which projects keep their documents.
const USUAL_NAMES: &str = "readme architecture design contributing hacking development docs doc \
    documentation adr adrs decisions rfc rfcs proposals notes raw handbook guide guides book \
    manual specs wiki";

/// The folders and files at the project's root that hold its documents.
pub fn find_documents(project: &Project) -> Vec<String> {
    let Ok(entries) = fs::read_dir(project.root()) else {
        return Vec::new();
    };
    let mut found: Vec<String> = entries
        .flatten()
        .filter(|entry| !entry.path().is_symlink())
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| is_usual(name) && holds_sources(project, name))
        .collect();
    found.sort();
    found
}

fn is_usual(name: &str) -> bool {
    let stem = RelPath::new(name).stem();
    USUAL_NAMES
        .split_whitespace()
        .any(|usual| usual.eq_ignore_ascii_case(stem))
}

fn holds_sources(project: &Project, path: &str) -> bool {
    corpus::find(project, &BTreeSet::from([path.into()])).is_ok_and(|found| !found.files.is_empty())
}
