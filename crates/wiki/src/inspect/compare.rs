//! Whether two wikis hold the same knowledge. Only time and wording may differ.

use std::{collections::BTreeSet, path::PathBuf};

use diagnostic::{Diagnostic, Result};
use rayon::prelude::*;
use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::{
    Project,
    bundle::{
        Folder,
        log::{Log, without_commit},
        page::{self, INDEX_FILE, LOG_FILE, Page, layers::Layers},
    },
};
use sources::frontmatter::{Entry, find};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Structure,
    Wording,
    Time,
}

#[derive(Debug, Serialize)]
pub struct Difference {
    pub class: Class,
    /// Within the wikis.
    pub file: String,
    pub message: String,
}

#[derive(Debug, Serialize)]
pub struct Counts {
    pub structure: usize,
    pub wording: usize,
    pub time: usize,
}

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub same: bool,
    pub counts: Counts,
    /// Those that are not excused.
    pub differences: Vec<Difference>,
}

type Found = Vec<(Class, String)>;

/// Compares the wikis at two absolute paths. If `is_exact`, wording counts as well.
pub fn compare(
    project: &Project,
    first: PathBuf,
    second: PathBuf,
    is_exact: bool,
) -> Result<Comparison> {
    let (first, second) = (
        Folder::existing(project, first)?,
        Folder::existing(project, second)?,
    );
    let files: BTreeSet<_> = first.list()?.into_iter().chain(second.list()?).collect();
    if files.is_empty() {
        return Err(Diagnostic::error("no-wiki", "both folders are empty")
            .with_hint("name two wikis' folders"));
    }
    let differences_in = |file: String| {
        let found = match (first.read(&file)?, second.read(&file)?) {
            (Some(a), Some(b)) => compare_file(&file, &a, &b),
            (a, _) => vec![(
                Class::Structure,
                format!(
                    "only in {}",
                    if a.is_some() { &first } else { &second }.name_of("")
                ),
            )],
        };
        Ok(found
            .into_iter()
            .map(|(class, message)| Difference {
                class,
                file: file.clone(),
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

fn compare_file(file: &str, a: &[u8], b: &[u8]) -> Found {
    if a == b {
        return Vec::new();
    }
    let (Ok(a), Ok(b)) = (str::from_utf8(a), str::from_utf8(b)) else {
        return vec![(Class::Structure, "the bytes differ".to_owned())];
    };
    let mut found = match file {
        LOG_FILE => compare_logs(a, b),
        _ if page::is_page(file) => compare_pages(a, b),
        _ => one_sided(
            if file == INDEX_FILE { "entry" } else { "line" },
            &a.lines().collect::<Vec<_>>(),
            &b.lines().collect::<Vec<_>>(),
        ),
    };
    if found.is_empty() || a.contains('\r') != b.contains('\r') {
        found.push((Class::Structure, "spacing or line ends differ".to_owned()));
    }
    found
}

/// A structural difference for each item that only one side has, or has in that place.
fn one_sided(what: &str, a: &[impl AsRef<str>], b: &[impl AsRef<str>]) -> Found {
    let (a, b): (Vec<_>, Vec<_>) = (
        a.iter().map(AsRef::as_ref).collect(),
        b.iter().map(AsRef::as_ref).collect(),
    );
    let describe = |side: &str, item: &str| {
        let item = item.replace('\n', " ");
        (
            Class::Structure,
            format!(
                "{what} only in the {side}: {}",
                &item[..item.floor_char_boundary(200)]
            ),
        )
    };
    let steps = capture_diff_slices(Algorithm::Myers, &a, &b)
        .into_iter()
        .filter(|step| !matches!(step, DiffOp::Equal { .. }));
    steps
        .flat_map(|step| {
            a[step.old_range()]
                .iter()
                .map(|item| describe("first", item))
                .chain(
                    b[step.new_range()]
                        .iter()
                        .map(|item| describe("second", item)),
                )
        })
        .collect()
}

fn compare_pages(a: &str, b: &str) -> Found {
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

fn compare_front(a: &[Entry], b: &[Entry]) -> Found {
    let keys = |entries: &[Entry]| {
        entries
            .iter()
            .map(|entry| entry.key.clone())
            .collect::<Vec<_>>()
    };
    let mut found = one_sided("frontmatter key", &keys(a), &keys(b));
    for (a, b) in a
        .iter()
        .filter_map(|a| Some((a, find(b, &a.key).filter(|b| *b != a)?)))
    {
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
fn compare_logs(a: &str, b: &str) -> Found {
    let (a, b) = (Log::parse(a), Log::parse(b));
    let lines = |log: &Log| {
        let entries = log
            .days
            .iter()
            .flat_map(|day| &day.lines)
            .map(|(_, line)| without_commit(line));
        log.preamble
            .lines()
            .chain(entries)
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
    let is_ordered = |log: &Log| log.date_faults().is_empty() && log.order_faults().is_empty();
    if is_ordered(&a) != is_ordered(&b) || !is_ordered(&a) && lines(&a) != lines(&b) {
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
