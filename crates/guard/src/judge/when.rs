//! A contract's `when`: whether the edits, the branch, the staged files and the folder fit.

use std::path::{Path, PathBuf};

use super::Judge;
use crate::{
    contract::{Files, When},
    effects::{Command, Effects, Use},
    session::Session,
    shell::SOME_FILES,
    text::UNKNOWN,
    wildcard,
};

/// The observation of the branch that is checked out before a call.
pub(crate) const BRANCH: &str = "branch";

/// The arguments with which git lists the files that are staged, apart from deletions.
const LIST_STAGED: &[&str] = &[
    "diff",
    "--cached",
    "--name-only",
    "--no-relative",
    "--diff-filter=d",
    "-z",
];

/// The statement that one of `files` is staged before a call.
pub(crate) fn staged_statement(files: &Files) -> String {
    format!("{} is staged", files.text)
}

/// A place in an event at which a contract may apply.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// The command that is about to run, or `None` for the event as a whole.
    pub(super) step: Option<usize>,
    /// The folder that the event starts in.
    pub(super) folder: &'a Path,
    pub(super) effects: &'a Effects,
    pub(super) session: &'a Session,
}

impl Place<'_> {
    fn folder(&self) -> &Path {
        match self.step {
            Some(step) => &self.effects.commands[step].folder,
            None => self.folder,
        }
    }

    /// The commands of the line up to this one, without it.
    fn earlier_commands(&self) -> &[Command] {
        &self.effects.commands[..self.step.unwrap_or(0)]
    }
}

impl Judge<'_> {
    /// The conditions that cost a look at the disk come last.
    pub(super) fn holds_at(&self, when: &When, place: Place<'_>) -> bool {
        let is_edited = |files: &Files| {
            place.session.last_use(Use::Write, files).is_some()
                || self.last_edit_before(place, Some(files)).is_some()
        };
        let is_in_folder =
            |folders: &Files| folders.contains(&self.around.resolve(place.folder()), self.around);
        when.edited.as_ref().is_none_or(is_edited)
            && when.folder.as_ref().is_none_or(is_in_folder)
            && (when.branch.is_empty() || self.is_on_branch(&when.branch, place))
            && when
                .staged
                .as_ref()
                .is_none_or(|files| self.is_staged(files, place))
    }

    fn is_on_branch(&self, patterns: &[String], place: Place<'_>) -> bool {
        let folder = place.folder();
        // A switch counts only if the command depends on its success, or it makes a new branch.
        let commands = &place.effects.commands;
        let after = place.step.and_then(|step| commands[step].after);
        let is_sure = |step: usize| {
            commands[step].arguments.has_any(&NEW_BRANCH_FLAGS)
                || place
                    .effects
                    .successes_up_to(after)
                    .any(|success| success == step)
        };
        let fits = |branch: &str| {
            patterns
                .iter()
                .any(|pattern| wildcard::fits(pattern, branch))
        };
        for (step, command) in place.earlier_commands().iter().enumerate().rev() {
            if command.folder == folder
                && let Some(branch) = branch_after(command)
                && (fits(branch) || is_sure(step))
            {
                return fits(branch);
            }
        }
        let question = if self.around.worktree_of(folder) == self.around.worktree_of(place.folder) {
            BRANCH.to_owned()
        } else {
            format!("{BRANCH} in {}", place.effects.show(folder, self.around))
        };
        let branch = place
            .effects
            .observations
            .ask(&question, || self.around.current_branch(folder));
        branch.is_some_and(|branch| fits(&branch))
    }

    /// Whether one of `files` is staged now, or would be by the line's `git add` or `git commit`.
    fn is_staged(&self, files: &Files, place: Place<'_>) -> bool {
        let is_wanted = |path: &PathBuf| files.contains(path, self.around);
        let is_staged_by_line = || {
            let up_to_here = &place.effects.commands[..place.step.map_or(0, |step| step + 1)];
            up_to_here
                .iter()
                .any(|command| self.files_staged_by(command).iter().any(is_wanted))
        };
        // Git cannot list a file that the line has yet to write.
        let is_written_and_added = || {
            let mut earlier = place.earlier_commands().iter();
            earlier.any(|command| command.git_subcommand() == Some("add"))
                && self.last_edit_before(place, Some(files)).is_some()
        };
        place
            .effects
            .observations
            .holds(&staged_statement(files), || {
                self.listed_files(place.folder(), LIST_STAGED)
                    .iter()
                    .any(is_wanted)
                    || is_staged_by_line()
                    || is_written_and_added()
            })
    }

    fn files_staged_by(&self, command: &Command) -> Vec<PathBuf> {
        let flags = &command.arguments;
        let mut arguments = vec!["ls-files", "-z", "--full-name", "--modified"];
        match command.git_subcommand() {
            Some("add") if flags.has("--update") => {}
            Some("add") if flags.has("--force") => arguments.push("--others"),
            Some("add") => arguments.extend(["--others", "--exclude-standard"]),
            Some("commit") if flags.has("--all") || flags.operands.len() > 1 => {}
            _ => return Vec::new(),
        }
        arguments.push("--");
        let paths = &flags.operand_texts()[1..];
        if paths.is_empty()
            || paths
                .iter()
                .any(|path| path.contains(UNKNOWN) || path.contains(SOME_FILES))
        {
            // This pathspec is the whole repository.
            arguments.push(":/");
        } else {
            arguments.extend(paths);
        }
        let mut files = self.listed_files(&command.folder, &arguments);
        files.retain(|file| self.around.machine.exists(file));
        files
    }

    /// The files that git lists from the top of the repository.
    fn listed_files(&self, folder: &Path, arguments: &[&str]) -> Vec<PathBuf> {
        let folder = self.around.resolve(folder);
        let Some(top) = self.around.worktree_of(&folder) else {
            return Vec::new();
        };
        let listed = self
            .around
            .machine
            .git(&folder, arguments)
            .unwrap_or_default();
        listed
            .split_terminator('\0')
            .map(|path| top.join(path))
            .collect()
    }
}

/// The flags of `git checkout` and `git switch` whose value is a new branch.
const NEW_BRANCH_FLAGS: [&str; 5] = ["-b", "-B", "-c", "-C", "--orphan"];

/// The branch that `command` switches to.
fn branch_after(command: &Command) -> Option<&str> {
    let arguments = &command.arguments;
    if !matches!(command.git_subcommand(), Some("checkout" | "switch")) || arguments.has("--") {
        return None;
    }
    let new = NEW_BRANCH_FLAGS
        .into_iter()
        .find_map(|flag| arguments.value(flag));
    new.or(arguments
        .operands
        .get(1)
        .map(|operand| operand.text.as_str()))
}
