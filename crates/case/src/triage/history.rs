//! What the past says: a commit that the report names, commits that read like it, and busy files.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::{
    File, Role,
    bm25::Bm25,
    clues::{Clue, Findings, Signal, best, excerpt},
    pattern,
    report::Report,
    scan::Scanner,
};
use crate::repository::{Commit, History};

const MESSAGES_SEARCHED: usize = 5000;
const SIMILAR_COMMITS: usize = 20;
const RECENT_COMMITS: usize = 300;
const MAX_NAMED_COMMITS: usize = 5;

static COMMIT_ID: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)(blob/|tree/)?\b(?<id>[0-9a-f]{7,64})\b"));

/// The commits that bear on a report.
pub(super) struct Past {
    named: Vec<Commit>,
    /// Each with its likeness to the report.
    similar: Vec<(Commit, f64)>,
    recent: Vec<Commit>,
}

impl Past {
    pub(super) fn read(history: History, report: &Report) -> Self {
        Self {
            named: named(history, report),
            similar: similar(history, report),
            recent: history.recent(RECENT_COMMITS),
        }
    }

    pub(super) fn findings(&self, files: &[File]) -> Findings {
        let mut findings = Findings::new();
        for commit in &self.named {
            let reason = format!("changed by {}, which the report names", commit.short_id());
            let clue = |share| Clue::new(Signal::NamedCommit, share, &reason);
            findings.extend(shares(commit, files).map(|(file, share)| (file, clue(share))));
        }
        let similar = self
            .similar
            .iter()
            .map(|(commit, likeness)| (commit, *likeness));
        findings.extend(tally(similar, files).map(|(file, strength, commits)| {
            let reason = format!(
                "changed by the similar {} “{}”",
                commits[0].short_id(),
                excerpt(commits[0].subject())
            );
            (file, Clue::new(Signal::SimilarCommits, strength, reason))
        }));
        findings.extend(
            tally(self.recent.iter().map(|commit| (commit, 1.0)), files).map(
                |(file, strength, commits)| {
                    let reason = format!(
                        "changed in {} of the last {} commits",
                        commits.len(),
                        self.recent.len()
                    );
                    (file, Clue::new(Signal::Churn, strength, reason))
                },
            ),
        );
        findings
    }
}

fn named(history: History, report: &Report) -> Vec<Commit> {
    // In a link to a file, the id only says which version is meant.
    let found = COMMIT_ID
        .captures_iter(&report.text)
        .filter(|found| found.get(1).is_none());
    let ids = found.filter_map(|found| Some(found.name("id")?.as_str()));
    let ids = ids.filter(|id| id.contains(char::is_alphabetic));
    ids.take(MAX_NAMED_COMMITS)
        .filter_map(|id| history.named(id))
        .collect()
}

fn similar(history: History, report: &Report) -> Vec<(Commit, f64)> {
    let commits = history.messages(MESSAGES_SEARCHED);
    let mut scanner = Scanner::new(report);
    let scans: Vec<_> = commits
        .iter()
        .map(|commit| scanner.scan(&commit.message))
        .collect();
    let model = Bm25::new(report, &scans);
    let ranked = best(
        commits
            .iter()
            .zip(scans.iter().map(|scan| model.score(scan))),
        SIMILAR_COMMITS,
    );
    let complete =
        history.with_files(&ranked.iter().map(|(commit, _)| *commit).collect::<Vec<_>>());
    // Squared, so that one close match outweighs several vague ones.
    let with_files = |(commit, score): (&Commit, f64)| {
        Some((
            complete.iter().find(|other| other.id == commit.id)?.clone(),
            score * score,
        ))
    };
    ranked.into_iter().filter_map(with_files).collect()
}

/// The source files that a commit changed, each with its share: a sweeping change says little of any.
fn shares(commit: &Commit, files: &[File]) -> impl Iterator<Item = (usize, f64)> + use<> {
    let present = commit
        .files
        .iter()
        .filter_map(|path| files.binary_search_by(|file| file.path.cmp(path)).ok());
    let sources: Vec<_> = present
        .filter(|file| files[*file].role == Role::Source)
        .collect();
    let share = 1.0 / sources.len() as f64;
    sources.into_iter().map(move |file| (file, share))
}

/// Each changed file, with its total as a share of the highest, and the commits that changed it.
fn tally<'a>(
    commits: impl Iterator<Item = (&'a Commit, f64)>,
    files: &[File],
) -> impl Iterator<Item = (usize, f64, Vec<&'a Commit>)> {
    let mut totals: BTreeMap<usize, (f64, Vec<_>)> = BTreeMap::new();
    for (commit, weight) in commits {
        for (file, share) in shares(commit, files) {
            let (total, changes) = totals.entry(file).or_default();
            *total += weight * share;
            changes.push(commit);
        }
    }
    let highest = totals.values().map(|(total, _)| *total).fold(0.0, f64::max);
    totals
        .into_iter()
        .map(move |(file, (total, changes))| (file, total / highest, changes))
}
