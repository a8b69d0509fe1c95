//! Tells whether two wikis hold the same knowledge. Only time and wording may differ.

mod file;

use std::{collections::BTreeSet, path::PathBuf};

use diagnostic::{Diagnostic, Result};
use project::RelPath;
use rayon::prelude::*;
use serde::Serialize;

use self::file::Mismatch;
use crate::{bundle::Folder, settings::Project};

/// The kind of a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    /// Pages, citations, links or people's text differ.
    Structure,
    /// The same passages are put in other words.
    Wording,
    /// Only dates, times or commits differ.
    Time,
}

/// One way in which two wikis differ.
#[derive(Debug, Serialize)]
pub struct Difference {
    /// Its kind.
    pub class: Class,
    /// The file's path within the wikis.
    pub file: String,
    /// What differs.
    pub message: String,
}

/// How many differences there are of each kind.
#[derive(Debug, Serialize)]
pub struct Counts {
    /// Differences in structure.
    pub structure: usize,
    /// Differences in wording.
    pub wording: usize,
    /// Differences in time.
    pub time: usize,
}

/// The result of comparing two wikis.
#[derive(Debug, Serialize)]
pub struct Comparison {
    /// Whether no difference counts.
    pub same: bool,
    /// All differences, including those that do not count.
    pub counts: Counts,
    /// The differences that count.
    pub differences: Vec<Difference>,
}

/// Compares the wikis at two absolute paths. If `is_exact`, wording counts as well.
pub fn compare(
    project: &Project,
    first: PathBuf,
    second: PathBuf,
    is_exact: bool,
) -> Result<Comparison> {
    let first = project.existing_bundle(first)?;
    let second = project.existing_bundle(second)?;
    let files: BTreeSet<_> = first.list()?.into_iter().chain(second.list()?).collect();
    if files.is_empty() {
        return Err(Diagnostic::error("no-wiki", "both folders are empty")
            .with_hint("name two wikis' folders"));
    }
    let found: Vec<_> = files
        .into_par_iter()
        .map(|file| differences_in(&file, &first, &second))
        .collect::<Result<_>>()?;
    let mut differences: Vec<_> = found.into_iter().flatten().collect();
    let count = |class| {
        differences
            .iter()
            .filter(|difference| difference.class == class)
            .count()
    };
    let counts = Counts {
        structure: count(Class::Structure),
        wording: count(Class::Wording),
        time: count(Class::Time),
    };
    differences.retain(|difference| {
        difference.class == Class::Structure || (is_exact && difference.class == Class::Wording)
    });
    Ok(Comparison {
        same: differences.is_empty(),
        counts,
        differences,
    })
}

fn differences_in(path: &RelPath, first: &Folder, second: &Folder) -> Result<Vec<Difference>> {
    let mismatches = match (first.read(path)?, second.read(path)?) {
        (Some(a), Some(b)) => file::compare(path, &a, &b),
        (Some(_), None) => vec![Mismatch::structure(format!("only in {}", first.name))],
        (None, _) => vec![Mismatch::structure(format!("only in {}", second.name))],
    };
    let differences = mismatches.into_iter().map(|mismatch| Difference {
        class: mismatch.class,
        file: path.to_string(),
        message: mismatch.message,
    });
    Ok(differences.collect())
}
