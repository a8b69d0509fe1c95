//! Asks git which files a merge has left unmerged, and what each branch had in them.

use std::{collections::BTreeMap, fs, path::PathBuf};

use diagnostic::{Diagnostic, Result};
use evidence::Digest;
use project::{RelPath, RelPathBuf, Stamp, git, local};

use crate::{
    bundle::conflict::{self, Sides},
    memo,
    settings::Project,
};

/// Whether git is in the middle of changing the project's files, or has stopped at a conflict.
pub fn is_git_busy(project: &Project) -> bool {
    if !git::is_in_repository(&project.root) {
        return false;
    }
    let paths = git::run(
        &project.root,
        &[
            "rev-parse",
            "--git-path",
            "index.lock",
            "--git-path",
            "rebase-merge",
        ],
    );
    let is_there = |path: &str| project.root.join(path).exists();
    paths.is_ok_and(|paths| paths.lines().any(is_there)) || !Unmerged::of(project).files.is_empty()
}

/// The unmerged files of a project.
#[derive(Default)]
pub(in crate::compile) struct Unmerged {
    root: PathBuf,
    /// For each file, the id of its content in the ancestor, in ours and in theirs.
    files: BTreeMap<RelPathBuf, [Option<String>; 3]>,
    /// A digest that tells this stop of git from any other, even from a second try at the merge.
    stop: Digest,
}

impl Unmerged {
    /// Where git cannot say, there are none, and the marks in the files have to do.
    pub(in crate::compile) fn of(project: &Project) -> Self {
        let mut unmerged = Self {
            root: project.root.clone(),
            ..Self::default()
        };
        if !git::is_in_repository(&project.root) {
            return unmerged;
        }
        let listing =
            git::run(&project.root, &["ls-files", "--unmerged", "-z"]).unwrap_or_default();
        // An entry is `MODE ID STAGE`, a tab and the path.
        for (fields, path) in listing.split('\0').filter_map(|it| it.split_once('\t')) {
            let [ancestor, ours, theirs] = unmerged.files.entry(path.into()).or_default();
            match fields.split(' ').collect::<Vec<_>>()[..] {
                [_, id, "1"] => *ancestor = Some(id.to_owned()),
                [_, id, "2"] => *ours = Some(id.to_owned()),
                [_, id, "3"] => *theirs = Some(id.to_owned()),
                _ => {}
            }
        }
        if !unmerged.files.is_empty() {
            let message = git::run(&project.root, &["rev-parse", "--git-path", "MERGE_MSG"]);
            let message = project.root.join(message.unwrap_or_default().trim_end());
            let written = fs::metadata(message).ok().map(|file| Stamp::of(&file));
            unmerged.stop = memo::key("stop", &(written, &listing));
        }
        unmerged
    }

    /// Whether an earlier compile has taken both branches' work from git's index at this stop.
    pub(super) fn was_resolved(&self) -> bool {
        fs::read_to_string(self.resolved_file()).is_ok_and(|stop| stop == self.stop.to_string())
    }

    /// If this fails, the next compile only does the work again.
    pub(in crate::compile) fn note_as_resolved(&self) {
        if !self.files.is_empty() {
            let _ = fs::write(self.resolved_file(), self.stop.to_string());
        }
    }

    fn resolved_file(&self) -> PathBuf {
        self.root.join(local::FOLDER).join("resolved-merge")
    }

    /// Fails if one of the `sources` is still in conflict. Its marks would be read as text, and the
    /// wording of the passages around them would be lost.
    pub(in crate::compile) fn check_sources<'a>(
        &self,
        sources: impl Iterator<Item = &'a RelPathBuf>,
    ) -> Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        let has_marks = |file: &RelPath| fs::read(self.root.join(file)).is_ok_and(conflict::is_in);
        for source in sources {
            if self.files.contains_key(source) && has_marks(source) {
                let error = Diagnostic::error("merge-conflict", "this source still has a conflict");
                let hint = "resolve it, or `git add` it if the marks are meant; then compile again";
                return Err(error.in_file(source).with_hint(hint));
            }
        }
        Ok(())
    }

    /// Those below `folder`, by their path from there.
    pub(super) fn files_in(&self, folder: &RelPath) -> impl Iterator<Item = &RelPath> {
        let paths = self.files.keys();
        paths.filter_map(move |file| {
            Some(RelPath::new(
                file.strip_prefix(folder.as_str())?.strip_prefix('/')?,
            ))
        })
    }

    /// The text that either branch has for a file, or else the last that this branch had. A squash
    /// and a stash do not tell git's other commands what they have merged.
    pub(super) fn last_text_of(&self, file: &RelPath) -> Option<String> {
        let text_at = |commit: &str| {
            let blob = format!("{commit}:./{file}");
            git::run(&self.root, &["cat-file", "blob", &blob]).ok()
        };
        let before_deletion = || {
            let deletion = git::run(&self.root, &["rev-list", "-1", "HEAD", "--", file]).ok()?;
            text_at(&format!("{}^", deletion.lines().next()?))
        };
        let commits = ["HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"];
        commits
            .into_iter()
            .find_map(text_at)
            .or_else(before_deletion)
    }

    /// The versions of a file, if both branches have it. Where one has deleted it, git has left the
    /// other's version in place.
    pub(super) fn sides_of(&self, file: &RelPath) -> Result<Option<Sides>> {
        let Some([ancestor, Some(ours), Some(theirs)]) = self.files.get(file) else {
            return Ok(None);
        };
        let read = |id: &String| {
            git::run(&self.root, &["cat-file", "blob", id])
                .map_err(|cause| Diagnostic::error("git", cause.to_string()))
        };
        Ok(Some(Sides {
            ancestor: ancestor.as_ref().map(read).transpose()?,
            ours: read(ours)?,
            theirs: read(theirs)?,
        }))
    }
}
