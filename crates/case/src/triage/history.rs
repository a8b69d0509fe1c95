//! Takes clues from commits: those that the report names, those that read like it, and recent ones.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::{
    bm25::Bm25,
    bug_report::BugReport,
    clues::{Clue, FileClue, Signal, excerpt},
    file::RankedFile,
    pattern::ascii_pattern,
    scan::Scanner,
    scores::best,
};
use crate::repository::{Commit, History};

const MAX_SEARCHED_MESSAGES: usize = 5000;
const MAX_SIMILAR_COMMITS: usize = 20;
const MAX_RECENT_COMMITS: usize = 300;
const MAX_NAMED_COMMITS: usize = 5;

static COMMIT_ID: LazyLock<Regex> =
    LazyLock::new(|| ascii_pattern(r"(?-u)(?<link>blob/|tree/)?\b(?<id>[0-9a-f]{7,64})\b"));

/// The commits that bear on a report.
pub(super) struct RelatedCommits {
    named: Vec<Commit>,
    /// These are weighted by their likeness to the report.
    similar: Vec<WeightedCommit>,
    /// These all have the same weight.
    recent: Vec<WeightedCommit>,
}

struct WeightedCommit {
    commit: Commit,
    weight: f64,
}

/// How some commits have changed one file.
#[derive(Default)]
struct Changes<'a> {
    /// The file's share of the commits' weights, where the most changed file has 1.
    strength: f64,
    commits: Vec<&'a Commit>,
}

impl RelatedCommits {
    pub(super) fn read(history: History, report: &BugReport) -> Self {
        let recent = history
            .recent(MAX_RECENT_COMMITS)
            .into_iter()
            .map(|commit| WeightedCommit {
                commit,
                weight: 1.0,
            });
        Self {
            named: named_commits(history, report),
            similar: similar_commits(history, report),
            recent: recent.collect(),
        }
    }

    pub(super) fn by_named_commits(&self, files: &[RankedFile]) -> Vec<FileClue> {
        let mut file_clues = Vec::new();
        for commit in &self.named {
            let reason = format!("changed by {}, which the report names", commit.short_id());
            for (file, share) in shares(commit, files) {
                file_clues.push(FileClue {
                    file,
                    clue: Clue::new(Signal::NamedCommit, share, &reason),
                });
            }
        }
        file_clues
    }

    pub(super) fn by_similar_commits(&self, files: &[RankedFile]) -> Vec<FileClue> {
        let mut file_clues = Vec::new();
        for (file, changes) in changes_by_file(&self.similar, files) {
            let closest = changes.commits[0];
            let subject = excerpt(closest.subject());
            let reason = format!("changed by the similar {} “{subject}”", closest.short_id());
            let clue = Clue::new(Signal::SimilarCommits, changes.strength, reason);
            file_clues.push(FileClue { file, clue });
        }
        file_clues
    }

    pub(super) fn by_recent_changes(&self, files: &[RankedFile]) -> Vec<FileClue> {
        let mut file_clues = Vec::new();
        for (file, changes) in changes_by_file(&self.recent, files) {
            let reason = format!(
                "changed in {} of the last {} commits",
                changes.commits.len(),
                self.recent.len()
            );
            let clue = Clue::new(Signal::Churn, changes.strength, reason);
            file_clues.push(FileClue { file, clue });
        }
        file_clues
    }
}

fn named_commits(history: History, report: &BugReport) -> Vec<Commit> {
    COMMIT_ID
        .captures_iter(&report.text)
        // In a link to a file, the id only says which version of the file is meant.
        .filter(|captures| captures.name("link").is_none())
        .filter_map(|captures| Some(captures.name("id")?.as_str()))
        // Digits alone are far more often a number than an id.
        .filter(|id| id.contains(char::is_alphabetic))
        .take(MAX_NAMED_COMMITS)
        .filter_map(|id| history.named(id))
        .collect()
}

/// The commits whose messages resemble the report most, best first.
fn similar_commits(history: History, report: &BugReport) -> Vec<WeightedCommit> {
    let commits = history.messages(MAX_SEARCHED_MESSAGES);
    let mut scanner = Scanner::new(report);
    let scans: Vec<_> = commits
        .iter()
        .map(|commit| scanner.scan(&commit.message))
        .collect();
    let bm25 = Bm25::new(report, &scans);
    let scores = scans.iter().map(|scan| bm25.score(scan));
    let ranked = best(commits.iter().zip(scores), MAX_SIMILAR_COMMITS);

    let best_commits: Vec<&Commit> = ranked.iter().map(|(commit, _)| *commit).collect();
    let with_files = history.with_files(&best_commits);
    let mut similar = Vec::new();
    for (best_commit, score) in ranked {
        if let Some(commit) = with_files.iter().find(|commit| commit.id == best_commit.id) {
            // The square lets one close match outweigh several vague ones.
            similar.push(WeightedCommit {
                commit: commit.clone(),
                weight: score * score,
            });
        }
    }
    similar
}

/// The source files that a commit changed, each with an equal share of 1. A sweeping change thus
/// says little about any one of its files.
fn shares(commit: &Commit, files: &[RankedFile]) -> Vec<(usize, f64)> {
    let sources: Vec<usize> = commit
        .files
        .iter()
        .filter_map(|path| files.binary_search_by(|file| file.path.cmp(path)).ok())
        .filter(|file| files[*file].is_source())
        .collect();
    let share = 1.0 / sources.len() as f64;
    sources.into_iter().map(|file| (file, share)).collect()
}

fn changes_by_file<'a>(
    commits: &'a [WeightedCommit],
    files: &[RankedFile],
) -> BTreeMap<usize, Changes<'a>> {
    let mut by_file: BTreeMap<usize, Changes> = BTreeMap::new();
    for WeightedCommit { commit, weight } in commits {
        for (file, share) in shares(commit, files) {
            let changes = by_file.entry(file).or_default();
            changes.strength += weight * share;
            changes.commits.push(commit);
        }
    }
    let highest = by_file
        .values()
        .map(|changes| changes.strength)
        .fold(0.0, f64::max);
    for changes in by_file.values_mut() {
        changes.strength /= highest;
    }
    by_file
}
