//! Looks branches up in the files of `.git`, since starting git would take too long for a hook.

use std::path::PathBuf;

use crate::shell::walker::Walker;

/// How many folders up the search for `.git` goes.
const MAX_PARENTS: usize = 32;

impl Walker<'_> {
    /// The nearest `.git`, or for a linked worktree the folder that it names.
    fn git_folder(&self) -> Option<PathBuf> {
        let machine = self.around.machine;
        let folders = self.state.folder.ancestors().take(MAX_PARENTS);
        let dot_git = folders
            .map(|folder| folder.join(".git"))
            .find(|path| machine.exists(path))?;
        let text = machine.text_of(&dot_git).unwrap_or_default();
        match text.trim().strip_prefix("gitdir: ") {
            Some(linked) => Some(dot_git.with_file_name(linked)),
            None => Some(dot_git),
        }
    }

    pub(super) fn current_branch(&self) -> Option<String> {
        let head = self
            .around
            .machine
            .text_of(&self.git_folder()?.join("HEAD"))?;
        head.trim()
            .strip_prefix("ref: refs/heads/")
            .map(str::to_owned)
    }

    pub(super) fn is_branch(&self, name: &str) -> bool {
        let Some(git_folder) = self.git_folder() else {
            return false;
        };
        let machine = self.around.machine;
        // A linked worktree shares the branches of the folder that its `commondir` names.
        let way_to_common = machine
            .text_of(&git_folder.join("commondir"))
            .unwrap_or_default();
        let common = git_folder.join(way_to_common.trim());
        let reference = format!("refs/heads/{name}");
        let packed = machine
            .text_of(&common.join("packed-refs"))
            .unwrap_or_default();
        machine.exists(&common.join(&reference)) || packed.contains(&format!(" {reference}\n"))
    }
}
