//! Tells whether two wikis hold the same knowledge. Only time and wording may differ.

use std::{collections::BTreeSet, path::PathBuf};

use diagnostic::{Diagnostic, Result};
use project::{RelPath, RelPathBuf};
use rayon::prelude::*;
use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use sources::frontmatter::{Entry, find};

use crate::{
    bundle::{
        log::{Log, without_commit},
        page::{self, INDEX_FILE, LOG_FILE, Page, layers::Layers},
    },
    settings::Project,
};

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

type FileDifferences = Vec<(Class, String)>;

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
    let differences_in = |file: RelPathBuf| {
        let found = match (first.read(&file)?, second.read(&file)?) {
            (Some(a), Some(b)) => compare_file(&file, &a, &b),
            (Some(_), None) => vec![(Class::Structure, format!("only in {}", first.name))],
            (None, _) => vec![(Class::Structure, format!("only in {}", second.name))],
        };
        Ok(found
            .into_iter()
            .map(|(class, message)| Difference {
                class,
                file: file.to_string(),
                message,
            })
            .collect::<Vec<_>>())
    };
    let found: Vec<_> = files
        .into_par_iter()
        .map(differences_in)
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
        difference.class == Class::Structure || is_exact && difference.class == Class::Wording
    });
    Ok(Comparison {
        same: differences.is_empty(),
        counts,
        differences,
    })
}

fn compare_file(file: &RelPath, a: &[u8], b: &[u8]) -> FileDifferences {
    if a == b {
        return Vec::new();
    }
    let (Ok(a), Ok(b)) = (str::from_utf8(a), str::from_utf8(b)) else {
        return vec![(Class::Structure, "the bytes differ".to_owned())];
    };
    let mut found = if file == LOG_FILE {
        compare_logs(a, b)
    } else if page::is_page(file) {
        compare_pages(a, b)
    } else {
        let what = if file == INDEX_FILE { "entry" } else { "line" };
        one_sided(what, &Vec::from_iter(a.lines()), &Vec::from_iter(b.lines()))
    };
    if found.is_empty() || a.contains('\r') != b.contains('\r') {
        found.push((Class::Structure, "spacing or line ends differ".to_owned()));
    }
    found
}

/// A structural difference for each item that only one side has, or has in that place.
fn one_sided(what: &str, a: &[impl AsRef<str>], b: &[impl AsRef<str>]) -> FileDifferences {
    const MAX_SHOWN_BYTES: usize = 200;
    let a: Vec<_> = a.iter().map(AsRef::as_ref).collect();
    let b: Vec<_> = b.iter().map(AsRef::as_ref).collect();
    let mut found = Vec::new();
    for step in capture_diff_slices(Algorithm::Myers, &a, &b) {
        if matches!(step, DiffOp::Equal { .. }) {
            continue;
        }
        for (side, items) in [
            ("first", &a[step.old_range()]),
            ("second", &b[step.new_range()]),
        ] {
            for item in items {
                let shown = item[..item.floor_char_boundary(MAX_SHOWN_BYTES)].replace('\n', " ");
                found.push((
                    Class::Structure,
                    format!("{what} only in the {side}: {shown}"),
                ));
            }
        }
    }
    found
}

fn compare_pages(a: &str, b: &str) -> FileDifferences {
    let (a, b) = (Page::parse(a), Page::parse(b));
    let mut found = compare_front(&a.front, &b.front);
    let (a, b) = (Layers::of(&a.body), Layers::of(&b.body));
    found.extend(one_sided("citation", &a.citations, &b.citations));
    let text_faults = one_sided("text", &a.structure, &b.structure).into_iter();
    // A lost citation is named once.
    found.extend(
        text_faults.filter(|(_, fault)| a.citations == b.citations || !fault.contains("] [")),
    );
    if a.citations == b.citations {
        let reworded = a
            .wording
            .iter()
            .zip(&b.wording)
            .enumerate()
            .filter(|(_, (a, b))| a != b);
        let describe = |index: usize| {
            index
                .checked_sub(1)
                .map_or("the overview".to_owned(), |index| {
                    a.citations[index].clone()
                })
        };
        found.extend(reworded.map(|(index, _)| {
            (
                Class::Wording,
                format!("other wording for {}", describe(index)),
            )
        }));
    }
    found
}

fn compare_front(a: &[Entry], b: &[Entry]) -> FileDifferences {
    let keys = |entries: &[Entry]| {
        entries
            .iter()
            .map(|entry| entry.key.clone())
            .collect::<Vec<_>>()
    };
    let mut found = one_sided("frontmatter key", &keys(a), &keys(b));
    for a in a {
        let Some(b) = find(b, &a.key) else { continue };
        if a == b {
            continue;
        }
        let is_time = ["generated", "verified"].contains(&a.key.as_str())
            && without_times(&a.text) == without_times(&b.text);
        found.push((
            if is_time {
                Class::Time
            } else {
                Class::Structure
            },
            format!("frontmatter `{}` differs", a.key),
        ));
    }
    found
}

/// Removes the value of each `at` key.
fn without_times(yaml: &str) -> String {
    let is_time = |c: char| c.is_ascii_digit() || "TZ:+-.'\"".contains(c);
    yaml.split("at: ")
        .enumerate()
        .map(|(index, part)| {
            if index == 0 {
                part
            } else {
                part.trim_start_matches(is_time)
            }
        })
        .collect()
}

/// Runs on other days group the same entries differently, so each log's own order is what counts.
fn compare_logs(a: &str, b: &str) -> FileDifferences {
    let (a, b) = (Log::parse(a), Log::parse(b));
    let lines = |log: &Log| {
        log.preamble()
            .lines()
            .chain(log.day_lines().map(|(_, line)| without_commit(line)))
            .filter(|line| !line.trim().is_empty())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let as_set = |log: &Log| {
        lines(log)
            .into_iter()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect::<Vec<_>>()
    };
    let mut found = one_sided("entry", &as_set(&a), &as_set(&b));
    if a.is_in_order() != b.is_in_order() || (!a.is_in_order() && lines(&a) != lines(&b)) {
        found.push((
            Class::Structure,
            "the entries are in another order".to_owned(),
        ));
    }
    if found.is_empty() {
        found.push((Class::Time, "dates or commits differ".to_owned()));
    }
    found
}
