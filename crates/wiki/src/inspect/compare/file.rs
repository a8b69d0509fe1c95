//! Compares one file of two wikis, and sorts what differs into structure, wording and time.

use std::collections::BTreeSet;

use project::RelPath;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use sources::frontmatter::{Entry, find};

use super::Class;
use crate::bundle::{
    log::{Log, without_commit},
    page::{self, INDEX_FILE, LOG_FILE, Page, layers::Layers},
};

/// How much of a line or block a message shows.
const MAX_SHOWN_BYTES: usize = 200;

/// One way in which two versions of a file differ.
pub(super) struct Mismatch {
    pub(super) class: Class,
    pub(super) message: String,
}

impl Mismatch {
    fn new(class: Class, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { class, message }
    }

    pub(super) fn structure(message: impl Into<String>) -> Self {
        Self::new(Class::Structure, message)
    }
}

/// Compares the bytes that two wikis have in `file`.
pub(super) fn compare(file: &RelPath, a: &[u8], b: &[u8]) -> Vec<Mismatch> {
    if a == b {
        return Vec::new();
    }
    let (Ok(a), Ok(b)) = (str::from_utf8(a), str::from_utf8(b)) else {
        return vec![Mismatch::structure("the bytes differ")];
    };
    let mut found = if file == LOG_FILE {
        compare_logs(&Log::parse(a), &Log::parse(b))
    } else if page::is_page(file) {
        compare_pages(&Page::parse(a), &Page::parse(b))
    } else {
        let what = if file == INDEX_FILE { "entry" } else { "line" };
        one_sided(what, &Vec::from_iter(a.lines()), &Vec::from_iter(b.lines()))
    };
    if found.is_empty() || a.contains('\r') != b.contains('\r') {
        found.push(Mismatch::structure("spacing or line ends differ"));
    }
    found
}

/// A structural difference for each item that only one side has, or has in that place.
fn one_sided(what: &str, a: &[impl AsRef<str>], b: &[impl AsRef<str>]) -> Vec<Mismatch> {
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
                let message = format!("{what} only in the {side}: {shown}");
                found.push(Mismatch::structure(message));
            }
        }
    }
    found
}

fn compare_pages(a: &Page, b: &Page) -> Vec<Mismatch> {
    let mut found = compare_front(&a.front, &b.front);
    found.extend(compare_bodies(&Layers::of(&a.body), &Layers::of(&b.body)));
    found
}

fn compare_bodies(a: &Layers, b: &Layers) -> Vec<Mismatch> {
    let mut found = one_sided("text", &a.structure, &b.structure);
    if a.citations != b.citations {
        // The structure holds the citations too, as `[^id] [place](…)`, and each is named once.
        found.retain(|mismatch| !mismatch.message.contains("] ["));
        let mut all = one_sided("citation", &a.citations, &b.citations);
        all.extend(found);
        return all;
    }
    for (index, (in_a, in_b)) in a.wording.iter().zip(&b.wording).enumerate() {
        if in_a != in_b {
            let subject = match index {
                0 => "the article or overview",
                _ => &a.citations[index - 1],
            };
            let message = format!("other wording for {subject}");
            found.push(Mismatch::new(Class::Wording, message));
        }
    }
    found
}

fn compare_front(a: &[Entry], b: &[Entry]) -> Vec<Mismatch> {
    let mut found = one_sided("frontmatter key", &keys(a), &keys(b));
    for in_a in a {
        if let Some(in_b) = find(b, &in_a.key)
            && in_a != in_b
        {
            let is_time = ["generated", "verified"].contains(&in_a.key.as_str())
                && without_times(&in_a.text) == without_times(&in_b.text);
            let class = if is_time {
                Class::Time
            } else {
                Class::Structure
            };
            let message = format!("frontmatter `{}` differs", in_a.key);
            found.push(Mismatch::new(class, message));
        }
    }
    found
}

fn keys(entries: &[Entry]) -> Vec<&str> {
    entries.iter().map(|entry| entry.key.as_str()).collect()
}

/// Removes each `at` key with its value.
fn without_times(yaml: &str) -> String {
    let is_part_of_time = |sign: char| sign.is_ascii_digit() || "TZ:+-.'\"".contains(sign);
    let mut parts = yaml.split("at: ");
    let mut rest = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        rest.push_str(part.trim_start_matches(is_part_of_time));
    }
    rest
}

/// Runs on other days group the same entries differently, so each log's own order is what counts.
fn compare_logs(a: &Log, b: &Log) -> Vec<Mismatch> {
    let lines_a = undated_lines(a);
    let lines_b = undated_lines(b);
    let mut found = one_sided("entry", &sorted_once(&lines_a), &sorted_once(&lines_b));
    if a.is_in_order() != b.is_in_order() || (!a.is_in_order() && lines_a != lines_b) {
        found.push(Mismatch::structure("the entries are in another order"));
    }
    if found.is_empty() {
        found.push(Mismatch::new(Class::Time, "dates or commits differ"));
    }
    found
}

/// A log's lines without blank ones, the days' headings and the commits.
fn undated_lines(log: &Log) -> Vec<&str> {
    let mut lines: Vec<_> = log.preamble().lines().collect();
    lines.extend(log.day_lines().map(|(_, line)| without_commit(line)));
    lines.retain(|line| !line.trim().is_empty());
    lines
}

fn sorted_once<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let set: BTreeSet<_> = lines.iter().copied().collect();
    Vec::from_iter(set)
}
