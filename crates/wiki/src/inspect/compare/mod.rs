//! Tells whether two wikis hold the same knowledge. Only time and wording may differ.

mod file;

use std::{collections::BTreeSet, path::PathBuf};

use diagnostic::{Diagnostic, Result};
use project::RelPath;
use rayon::prelude::*;
use serde::Serialize;

use self::file::Mismatch;
use crate::{
    bundle::{
        Folder,
        page::{
            Citation, Page,
            markers::{MODEL_NOTICE, SOURCES_HEADING},
        },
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

/// How far the two wikis' articles on one page rest on the same passages.
#[derive(Debug, Serialize)]
pub struct ArticleOverlap {
    /// The page's path within the wikis.
    pub file: String,
    /// How many passages the first article cites.
    pub first: usize,
    /// How many passages the second article cites.
    pub second: usize,
    /// How many of those both cite.
    pub shared: usize,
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
    /// The pages that have an article in both wikis.
    pub articles: Vec<ArticleOverlap>,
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
        .map(|file| compare_file(&file, &first, &second))
        .collect::<Result<_>>()?;
    let (differences, articles): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let mut differences: Vec<_> = differences.into_iter().flatten().collect();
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
        articles: articles.into_iter().flatten().collect(),
    })
}

fn compare_file(
    path: &RelPath,
    first: &Folder,
    second: &Folder,
) -> Result<(Vec<Difference>, Option<ArticleOverlap>)> {
    let mut overlap = None;
    let mismatches = match (first.read(path)?, second.read(path)?) {
        (Some(a), Some(b)) => {
            overlap = article_overlap(path, &a, &b);
            file::compare(path, &a, &b)
        }
        (Some(_), None) => vec![Mismatch::structure(format!("only in {}", first.name))],
        (None, _) => vec![Mismatch::structure(format!("only in {}", second.name))],
    };
    let differences = mismatches.into_iter().map(|mismatch| Difference {
        class: mismatch.class,
        file: path.to_string(),
        message: mismatch.message,
    });
    Ok((differences.collect(), overlap))
}

fn article_overlap(path: &RelPath, first: &[u8], second: &[u8]) -> Option<ArticleOverlap> {
    let in_first = article_citations(first)?;
    let in_second = article_citations(second)?;
    Some(ArticleOverlap {
        file: path.to_string(),
        first: in_first.len(),
        second: in_second.len(),
        shared: in_first.intersection(&in_second).count(),
    })
}

/// The citations of the article in a file, if it has one. A page with a list of sources and a
/// model's notice has one, unless it opens with a source's own words.
fn article_citations(file: &[u8]) -> Option<BTreeSet<Citation>> {
    let text = str::from_utf8(file).ok()?;
    if !text.contains(MODEL_NOTICE) || !text.contains(SOURCES_HEADING) {
        return None;
    }
    let body = Page::parse(text).body;
    let opening = body.iter().take_while(|it| it.text != SOURCES_HEADING);
    let mut cited = opening.filter(|block| block.is_cited()).peekable();
    let first = cited.peek()?;
    if first.is_quotation() || first.is_table() {
        return None;
    }
    Some(cited.flat_map(|block| block.citations.clone()).collect())
}
