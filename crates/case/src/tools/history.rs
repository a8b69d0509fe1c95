//! The `history` tool.

use super::refused;
use crate::{repository::Repository, text::clip};

// These limits keep one result from filling the model's window.
const MAX_COMMITS: usize = 20;
const MAX_COMMITS_WITH_DIFF: usize = 5;
const MAX_SUBJECT_BYTES: usize = 200;
const MAX_MESSAGE_BYTES: usize = 1_500;
const MAX_DIFF_BYTES: usize = 6_000;

/// The latest commits that changed `path`. For a file, the newest of them follow with their diffs.
pub(super) fn history(repository: &Repository, path: &str) -> String {
    let history = repository.history();
    let commits = match history.of_path(path, MAX_COMMITS) {
        Ok(commits) => commits,
        Err(refusal) => return refused(refusal),
    };
    if commits.is_empty() {
        return "No commit that leads to HEAD has changed it.".to_owned();
    }
    let mut output = String::new();
    for commit in &commits {
        let subject = clip(commit.subject(), MAX_SUBJECT_BYTES);
        output += &format!("{} {} {subject}\n", commit.short_id(), commit.date);
    }
    for commit in commits.iter().take(MAX_COMMITS_WITH_DIFF) {
        if let Some(diff) = history.diff(commit, path) {
            let message = clip(&commit.message, MAX_MESSAGE_BYTES);
            let diff = clip(&diff, MAX_DIFF_BYTES);
            output += &format!("\ncommit {}\n{message}\n{diff}\n", commit.short_id());
        }
    }
    output
}
